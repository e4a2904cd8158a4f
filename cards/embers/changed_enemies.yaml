# Invented: two enemies gain an ability.

- id: enemy_1_2
  abilities: [burning 1]
- id: enemy_3_1
  abilities: [burning 2]
