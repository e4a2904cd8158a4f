# The dragons of Dragons of Etchinstone, a game by Joe Klipfel, published by Chip Theory Games.
# This file is unofficial. Its figures come from three fan transcriptions on GitHub:
# beamer159/etchinstone, talf301/etchinstone and dangervalentine/dragons-of-etchinstone.
#
# A dragon's color is the color of its Final Journey and of all its damage.
# Tiers run from the lowest to the highest.

- id: rodving
  name: Rodving
  color: red
  initiative: 9
  initial_damage: 9
  armor: [red 4]
  journey_tiers:
    - {mp: 20, time: 3}
    - {mp: 23, time: 2}
    - {mp: 28, time: 1}
  enemy_tiers:
    - {hp: 22, damage: 27}
    - {hp: 27, damage: 24}
    - {hp: 32, damage: 15}

- id: vuurhast
  name: Vuurhast
  color: yellow
  initiative: 13
  initial_damage: 8
  armor: [yellow 4, red 1]
  journey_tiers:
    - {mp: 17, time: 4}
    - {mp: 21, time: 3}
    - {mp: 25, time: 2}
  enemy_tiers:
    - {hp: 16, damage: 23}
    - {hp: 21, damage: 20}
    - {hp: 29, damage: 13}

- id: grimroch
  name: Grimroch
  color: blue
  initiative: 10
  initial_damage: 4
  armor: [blue 5, yellow 3, gray 2]
  journey_tiers:
    - {mp: 15, time: 4}
    - {mp: 21, time: 3}
    - {mp: 27, time: 1}
  enemy_tiers:
    - {hp: 22, damage: 26}
    - {hp: 25, damage: 20}
    - {hp: 31, damage: 11}

- id: helsang
  name: Helsang
  color: gray
  initiative: 12
  initial_damage: 6
  armor: [gray 4, blue 3]
  journey_tiers:
    - {mp: 19, time: 3}
    - {mp: 23, time: 2}
    - {mp: 29, time: 1}
  enemy_tiers:
    - {hp: 21, damage: 26}
    - {hp: 26, damage: 20}
    - {hp: 30, damage: 12}
