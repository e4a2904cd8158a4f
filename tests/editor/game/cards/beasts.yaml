- name: Dire Wolf
  color: Dark Green
  size: 3
  bite: 3 red
  prey: cub
  knacks: [fierce 2]

- id: cub
  name: "🐾"
  count: 3
  Color: "red"
  size: 1
  bite: {power: 1, shade: dark-green}
  knacks:
    - shy
    - fierce: {bonus: 1}
