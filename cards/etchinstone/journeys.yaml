# The journeys of Dragons of Etchinstone, a game by Joe Klipfel, published by Chip Theory Games.
# This file is unofficial. Its figures come from three fan transcriptions on GitHub:
# beamer159/etchinstone, talf301/etchinstone and dangervalentine/dragons-of-etchinstone.
#
# The transcriptions differ on journey_4_4: two of the three make it Steep.

- id: journey_1_1
  name: Jade Mountains journey 1
  region: 1
  number: 1
  mp: 12
  color: yellow
  time_penalty: 2
  xp: 5

- id: journey_1_2
  name: Jade Mountains journey 2
  region: 1
  number: 2
  mp: 8
  color: blue
  time_penalty: 1
  xp: 3

- id: journey_1_3
  name: Jade Mountains journey 3
  region: 1
  number: 3
  mp: 11
  color: red
  time_penalty: 2
  xp: 4

- id: journey_1_4
  name: Jade Mountains journey 4
  region: 1
  number: 4
  mp: 10
  color: gray
  time_penalty: 1
  xp: 3

- id: journey_2_1
  name: Living Marshes journey 1
  region: 2
  number: 1
  mp: 10
  color: red
  time_penalty: 2
  perils: [treacherous]
  xp: 4

- id: journey_2_2
  name: Living Marshes journey 2
  region: 2
  number: 2
  mp: 13
  color: blue
  time_penalty: 2
  xp: 7

- id: journey_2_3
  name: Living Marshes journey 3
  region: 2
  number: 3
  mp: 11
  color: yellow
  time_penalty: 3
  xp: 5

- id: journey_2_4
  name: Living Marshes journey 4
  region: 2
  number: 4
  mp: 9
  color: gray
  time_penalty: 2
  perils: [steep]
  xp: 4

- id: journey_3_1
  name: Burning Basin journey 1
  region: 3
  number: 1
  mp: 14
  color: blue
  time_penalty: 2
  perils: [steep]
  xp: 7

- id: journey_3_2
  name: Burning Basin journey 2
  region: 3
  number: 2
  mp: 12
  color: yellow
  time_penalty: 3
  xp: 6

- id: journey_3_3
  name: Burning Basin journey 3
  region: 3
  number: 3
  mp: 10
  color: red
  time_penalty: 3
  perils: [treacherous]
  xp: 5

- id: journey_3_4
  name: Burning Basin journey 4
  region: 3
  number: 4
  mp: 11
  color: gray
  time_penalty: 2
  xp: 5

- id: journey_4_1
  name: Forest of Gath journey 1
  region: 4
  number: 1
  mp: 14
  color: blue
  time_penalty: 2
  perils: [treacherous]
  xp: 7

- id: journey_4_2
  name: Forest of Gath journey 2
  region: 4
  number: 2
  mp: 13
  color: gray
  time_penalty: 3
  xp: 6

- id: journey_4_3
  name: Forest of Gath journey 3
  region: 4
  number: 3
  mp: 12
  color: red
  time_penalty: 2
  xp: 5

- id: journey_4_4
  name: Forest of Gath journey 4
  region: 4
  number: 4
  mp: 11
  color: yellow
  time_penalty: 3
  perils: [steep]
  xp: 5
