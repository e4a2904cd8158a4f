# Every figure in this folder is invented.

- id: ashwing
  color: red
  initiative: 11
  initial_damage: 6
  armor: [red 3, gray 2]
  journey_tiers:
    - {mp: 19, time: 4}
    - {mp: 24, time: 3}
    - {mp: 29, time: 2}
  enemy_tiers:
    - {hp: 22, damage: 26}
    - {hp: 27, damage: 22}
    - {hp: 33, damage: 14}
