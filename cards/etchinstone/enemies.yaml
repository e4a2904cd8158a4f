# The enemies of Dragons of Etchinstone, a game by Joe Klipfel, published by Chip Theory Games.
# This file is unofficial. Its figures come from three fan transcriptions on GitHub:
# beamer159/etchinstone, talf301/etchinstone and dangervalentine/dragons-of-etchinstone.
#
# Each piece of armor is a color and a value.

- id: enemy_1_1
  name: Jade Mountains enemy 1
  region: 1
  number: 1
  hp: 7
  initiative: 8
  attack: 1
  attack_color: yellow
  armor: [yellow 1]
  xp: 4

- id: enemy_1_2
  name: Jade Mountains enemy 2
  region: 1
  number: 2
  hp: 11
  initiative: 4
  attack: 2
  attack_color: red
  armor: [red 1]
  xp: 7

- id: enemy_1_3
  name: Jade Mountains enemy 3
  region: 1
  number: 3
  hp: 9
  initiative: 6
  attack: 2
  attack_color: blue
  armor: [blue 2]
  xp: 5

- id: enemy_1_4
  name: Jade Mountains enemy 4
  region: 1
  number: 4
  hp: 13
  initiative: 2
  attack: 3
  attack_color: gray
  armor: [gray 3]
  xp: 8

- id: enemy_2_1
  name: Living Marshes enemy 1
  region: 2
  number: 1
  hp: 9
  initiative: 6
  attack: 2
  attack_color: gray
  armor: [gray 1]
  abilities: [ranged]
  xp: 5

- id: enemy_2_2
  name: Living Marshes enemy 2
  region: 2
  number: 2
  hp: 10
  initiative: 8
  attack: 2
  attack_color: yellow
  armor: [yellow 1]
  xp: 4

- id: enemy_2_3
  name: Living Marshes enemy 3
  region: 2
  number: 3
  hp: 15
  initiative: 2
  attack: 4
  attack_color: red
  armor: [red 3]
  abilities: [slow]
  xp: 8

- id: enemy_2_4
  name: Living Marshes enemy 4
  region: 2
  number: 4
  hp: 13
  initiative: 5
  attack: 3
  attack_color: blue
  armor: [blue 2]
  abilities: [freeze]
  xp: 7

- id: enemy_3_1
  name: Burning Basin enemy 1
  region: 3
  number: 1
  hp: 17
  initiative: 5
  attack: 3
  attack_color: gray
  armor: [gray 3]
  xp: 9

- id: enemy_3_2
  name: Burning Basin enemy 2
  region: 3
  number: 2
  hp: 14
  initiative: 4
  attack: 3
  attack_color: blue
  armor: [blue 3]
  abilities: [slow]
  xp: 8

- id: enemy_3_3
  name: Burning Basin enemy 3
  region: 3
  number: 3
  hp: 11
  initiative: 9
  attack: 2
  attack_color: red
  armor: [red 2]
  abilities: [poison]
  xp: 7

- id: enemy_3_4
  name: Burning Basin enemy 4
  region: 3
  number: 4
  hp: 9
  initiative: 7
  attack: 2
  attack_color: yellow
  armor: [yellow 2]
  abilities: [ranged]
  xp: 5

- id: enemy_4_1
  name: Forest of Gath enemy 1
  region: 4
  number: 1
  hp: 13
  initiative: 6
  attack: 2
  attack_color: gray
  armor: [gray 3, blue 2]
  abilities: [poison]
  xp: 7

- id: enemy_4_2
  name: Forest of Gath enemy 2
  region: 4
  number: 2
  hp: 9
  initiative: 10
  attack: 3
  attack_color: red
  armor: [red 1]
  abilities: [ranged]
  xp: 5

- id: enemy_4_3
  name: Forest of Gath enemy 3
  region: 4
  number: 3
  hp: 14
  initiative: 8
  attack: 4
  attack_color: yellow
  armor: [yellow 2, red 2]
  abilities: [freeze]
  xp: 8

- id: enemy_4_4
  name: Forest of Gath enemy 4
  region: 4
  number: 4
  hp: 17
  initiative: 7
  attack: 5
  attack_color: blue
  armor: [blue 3, gray 2]
  xp: 9
