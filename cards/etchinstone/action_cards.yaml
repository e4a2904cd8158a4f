# The Action Cards of Dragons of Etchinstone, a game by Joe Klipfel, published by Chip Theory Games.
# This file is unofficial. Its figures come from three fan transcriptions on GitHub:
# beamer159/etchinstone, talf301/etchinstone and dangervalentine/dragons-of-etchinstone.
#
# An action is its kind, its value and, for an Ether Action, its color. `either` is the "/" action.
# `upgrade_cost` buys the next level. Armor with no `armor_color` is Neutral.

- id: blue_destruction
  name: Destruction
  color: blue
  levels:
    1:
      initiative: 1
      boost: 1
      neutral: attack 2
      ether: attack 6 red
      armor: 1
      encounter: enemy
      encounter_number: 1
      circumstance: hazardous_environment
      upgrade_cost: 2
    2:
      initiative: 1
      boost: 2
      neutral: attack 3
      ether: attack 8 red
      armor: 1
      encounter: enemy
      encounter_number: 1
      upgrade_cost: 4
    3:
      initiative: 2
      boost: 2
      neutral: attack 5
      ether: attack 10 red
      armor: 2
      armor_color: red
      encounter: enemy
      encounter_number: 3
      upgrade_cost: 5
    4:
      initiative: 3
      boost: 3
      neutral: attack 6
      ether: attack 13 red
      armor: 3
      armor_color: red
      encounter: enemy
      encounter_number: 4

- id: blue_sword_of_light
  name: Sword of Light
  color: blue
  levels:
    1:
      initiative: 4
      boost: 2
      neutral: attack 2
      ether: attack 4 yellow
      armor: 1
      encounter: journey
      encounter_number: 2
      upgrade_cost: 2
    2:
      initiative: 6
      boost: 2
      neutral: attack 3
      ether: attack 6 yellow
      armor: 2
      encounter: journey
      encounter_number: 1
      circumstance: night_travel
      upgrade_cost: 3
    3:
      initiative: 8
      boost: 3
      neutral: attack 4
      ether: attack 7 yellow
      armor: 3
      encounter: journey
      encounter_number: 3
      upgrade_cost: 4
    4:
      initiative: 10
      boost: 4
      neutral: attack 6
      ether: attack 10 yellow
      armor: 4
      encounter: journey
      encounter_number: 1

- id: blue_brute_force
  name: Brute Force
  color: blue
  levels:
    1:
      initiative: 1
      boost: 2
      neutral: move 2
      ether: attack 4 gray
      armor: 1
      encounter: enemy
      encounter_number: 1
      circumstance: ambush
      upgrade_cost: 1
    2:
      initiative: 1
      boost: 3
      neutral: move 3
      ether: attack 5 gray
      armor: 2
      encounter: enemy
      encounter_number: 3
      upgrade_cost: 3
    3:
      initiative: 2
      boost: 4
      neutral: move 5
      ether: attack 9 gray
      armor: 2
      armor_color: gray
      encounter: enemy
      encounter_number: 1
      upgrade_cost: 4
    4:
      initiative: 3
      boost: 5
      neutral: move 6
      ether: attack 11 gray
      armor: 3
      armor_color: gray
      encounter: enemy
      encounter_number: 2

- id: blue_ice_wall
  name: Ice Wall
  color: blue
  levels:
    1:
      initiative: 4
      boost: 1
      neutral: attack 2
      ether: attack 3 blue
      armor: 2
      encounter: journey
      encounter_number: 2
      upgrade_cost: 1
    2:
      initiative: 5
      boost: 2
      neutral: attack 3
      ether: attack 5 blue
      armor: 2
      armor_color: blue
      encounter: journey
      encounter_number: 2
      circumstance: storm
      upgrade_cost: 3
    3:
      initiative: 6
      boost: 4
      neutral: attack 4
      ether: attack 7 blue
      armor: 4
      armor_color: blue
      encounter: journey
      encounter_number: 1
      upgrade_cost: 4
    4:
      initiative: 7
      boost: 5
      neutral: attack 6
      ether: attack 10 blue
      armor: 6
      armor_color: blue
      encounter: journey
      encounter_number: 3

- id: yellow_rain_of_blood
  name: Rain of Blood
  color: yellow
  levels:
    1:
      initiative: 2
      boost: 1
      neutral: attack 3
      ether: attack 6 red
      armor: 2
      encounter: enemy
      encounter_number: 3
      circumstance: hazardous_environment
      upgrade_cost: 1
    2:
      initiative: 3
      boost: 1
      neutral: attack 5
      ether: attack 8 red
      armor: 2
      encounter: enemy
      encounter_number: 2
      upgrade_cost: 3
    3:
      initiative: 3
      boost: 2
      neutral: attack 6
      ether: attack 11 red
      armor: 3
      encounter: enemy
      encounter_number: 4
      upgrade_cost: 4
    4:
      initiative: 4
      boost: 3
      neutral: attack 7
      ether: attack 14 red
      armor: 5
      encounter: enemy
      encounter_number: 4

- id: yellow_fleet_footed
  name: Fleet Footed
  color: yellow
  levels:
    1:
      initiative: 5
      boost: 1
      neutral: move 3
      ether: move 5 yellow
      armor: 2
      encounter: journey
      encounter_number: 4
      upgrade_cost: 2
    2:
      initiative: 5
      boost: 2
      neutral: move 5
      ether: move 9 yellow
      armor: 3
      encounter: journey
      encounter_number: 3
      circumstance: night_travel
      upgrade_cost: 4
    3:
      initiative: 6
      boost: 4
      neutral: move 6
      ether: move 11 yellow
      armor: 3
      armor_color: yellow
      encounter: journey
      encounter_number: 4
      upgrade_cost: 6
    4:
      initiative: 7
      boost: 5
      neutral: move 8
      ether: move 14 yellow
      armor: 4
      armor_color: yellow
      encounter: journey
      encounter_number: 2

- id: yellow_adapt
  name: Adapt
  color: yellow
  levels:
    1:
      initiative: 2
      boost: 2
      neutral: either 2
      ether: either 3 gray
      armor: 1
      encounter: enemy
      encounter_number: 3
      upgrade_cost: 2
    2:
      initiative: 3
      boost: 3
      neutral: either 3
      ether: either 5 gray
      armor: 2
      encounter: enemy
      encounter_number: 4
      upgrade_cost: 3
    3:
      initiative: 4
      boost: 4
      neutral: either 4
      ether: either 7 gray
      armor: 3
      encounter: enemy
      encounter_number: 2
      upgrade_cost: 4
    4:
      initiative: 4
      boost: 5
      neutral: either 6
      ether: either 9 gray
      armor: 3
      armor_color: gray
      encounter: enemy
      encounter_number: 2
      circumstance: hazardous_environment

- id: yellow_river_swiftness
  name: River Swiftness
  color: yellow
  levels:
    1:
      initiative: 5
      boost: 1
      neutral: move 2
      ether: move 4 blue
      armor: 2
      encounter: journey
      encounter_number: 4
      upgrade_cost: 2
    2:
      initiative: 6
      boost: 2
      neutral: move 3
      ether: move 6 blue
      armor: 2
      encounter: journey
      encounter_number: 1
      upgrade_cost: 4
    3:
      initiative: 8
      boost: 3
      neutral: move 5
      ether: move 9 blue
      armor: 5
      encounter: journey
      encounter_number: 2
      upgrade_cost: 5
    4:
      initiative: 9
      boost: 5
      neutral: move 8
      ether: move 12 blue
      armor: 5
      armor_color: blue
      encounter: journey
      encounter_number: 4
      circumstance: storm

- id: red_burning_bridges
  name: Burning Bridges
  color: red
  levels:
    1:
      initiative: 1
      boost: 1
      neutral: move 2
      ether: move 4 red
      armor: 1
      encounter: enemy
      encounter_number: 2
      circumstance: hazardous_environment
      upgrade_cost: 2
    2:
      initiative: 1
      boost: 2
      neutral: move 3
      ether: move 5 red
      armor: 1
      encounter: enemy
      encounter_number: 1
      upgrade_cost: 4
    3:
      initiative: 2
      boost: 2
      neutral: move 4
      ether: move 7 red
      armor: 2
      armor_color: red
      encounter: enemy
      encounter_number: 3
      upgrade_cost: 5
    4:
      initiative: 3
      boost: 3
      neutral: move 5
      ether: move 9 red
      armor: 3
      armor_color: red
      encounter: enemy
      encounter_number: 4

- id: red_motivated_flight
  name: Motivated Flight
  color: red
  levels:
    1:
      initiative: 4
      boost: 1
      neutral: move 2
      ether: move 4 yellow
      armor: 2
      encounter: journey
      encounter_number: 3
      upgrade_cost: 1
    2:
      initiative: 5
      boost: 2
      neutral: move 4
      ether: move 8 yellow
      armor: 2
      armor_color: yellow
      encounter: journey
      encounter_number: 3
      upgrade_cost: 3
    3:
      initiative: 7
      boost: 3
      neutral: move 5
      ether: move 10 yellow
      armor: 3
      armor_color: yellow
      encounter: journey
      encounter_number: 4
      circumstance: night_travel
      upgrade_cost: 4
    4:
      initiative: 9
      boost: 5
      neutral: move 6
      ether: move 12 yellow
      armor: 5
      armor_color: yellow
      encounter: journey
      encounter_number: 1

- id: red_adapt
  name: Adapt
  color: red
  levels:
    1:
      initiative: 2
      boost: 2
      neutral: either 2
      ether: either 3 gray
      armor: 1
      encounter: enemy
      encounter_number: 2
      circumstance: ambush
      upgrade_cost: 2
    2:
      initiative: 3
      boost: 3
      neutral: either 3
      ether: either 5 gray
      armor: 2
      encounter: enemy
      encounter_number: 3
      upgrade_cost: 3
    3:
      initiative: 4
      boost: 4
      neutral: either 4
      ether: either 7 gray
      armor: 3
      encounter: enemy
      encounter_number: 1
      upgrade_cost: 4
    4:
      initiative: 4
      boost: 5
      neutral: either 6
      ether: either 9 gray
      armor: 3
      armor_color: gray
      encounter: enemy
      encounter_number: 2

- id: red_ice_wall
  name: Ice Wall
  color: red
  levels:
    1:
      initiative: 4
      boost: 1
      neutral: attack 2
      ether: attack 3 blue
      armor: 2
      encounter: journey
      encounter_number: 3
      circumstance: storm
      upgrade_cost: 1
    2:
      initiative: 5
      boost: 2
      neutral: attack 3
      ether: attack 5 blue
      armor: 2
      armor_color: blue
      encounter: journey
      encounter_number: 4
      upgrade_cost: 3
    3:
      initiative: 6
      boost: 4
      neutral: attack 4
      ether: attack 7 blue
      armor: 4
      armor_color: blue
      encounter: journey
      encounter_number: 2
      upgrade_cost: 4
    4:
      initiative: 7
      boost: 5
      neutral: attack 6
      ether: attack 10 blue
      armor: 6
      armor_color: blue
      encounter: journey
      encounter_number: 3

- id: gray_rain_of_blood
  name: Rain of Blood
  color: gray
  levels:
    1:
      initiative: 2
      boost: 1
      neutral: attack 3
      ether: attack 6 red
      armor: 2
      encounter: enemy
      encounter_number: 4
      upgrade_cost: 1
    2:
      initiative: 3
      boost: 1
      neutral: attack 5
      ether: attack 8 red
      armor: 2
      encounter: enemy
      encounter_number: 2
      upgrade_cost: 3
    3:
      initiative: 3
      boost: 2
      neutral: attack 6
      ether: attack 11 red
      armor: 3
      encounter: enemy
      encounter_number: 4
      circumstance: ambush
      upgrade_cost: 4
    4:
      initiative: 4
      boost: 3
      neutral: attack 7
      ether: attack 14 red
      armor: 5
      encounter: enemy
      encounter_number: 1

- id: gray_fleet_footed
  name: Fleet Footed
  color: gray
  levels:
    1:
      initiative: 5
      boost: 1
      neutral: move 3
      ether: move 5 yellow
      armor: 2
      encounter: journey
      encounter_number: 1
      upgrade_cost: 2
    2:
      initiative: 5
      boost: 2
      neutral: move 5
      ether: move 9 yellow
      armor: 3
      encounter: journey
      encounter_number: 4
      upgrade_cost: 4
    3:
      initiative: 6
      boost: 4
      neutral: move 6
      ether: move 11 yellow
      armor: 3
      armor_color: yellow
      encounter: journey
      encounter_number: 1
      upgrade_cost: 6
    4:
      initiative: 7
      boost: 5
      neutral: move 8
      ether: move 14 yellow
      armor: 4
      armor_color: yellow
      encounter: journey
      encounter_number: 2
      circumstance: night_travel

- id: gray_determined_march
  name: Determined March
  color: gray
  levels:
    1:
      initiative: 2
      boost: 2
      neutral: attack 3
      ether: move 5 gray
      armor: 2
      encounter: enemy
      encounter_number: 4
      upgrade_cost: 2
    2:
      initiative: 3
      boost: 3
      neutral: attack 4
      ether: move 7 gray
      armor: 3
      encounter: enemy
      encounter_number: 4
      upgrade_cost: 3
    3:
      initiative: 4
      boost: 5
      neutral: attack 5
      ether: move 9 gray
      armor: 3
      encounter: enemy
      encounter_number: 2
      circumstance: ambush
      upgrade_cost: 5
    4:
      initiative: 5
      boost: 6
      neutral: attack 5
      ether: move 12 gray
      armor: 4
      armor_color: gray
      encounter: enemy
      encounter_number: 2

- id: gray_river_swiftness
  name: River Swiftness
  color: gray
  levels:
    1:
      initiative: 5
      boost: 1
      neutral: move 2
      ether: move 4 blue
      armor: 2
      encounter: journey
      encounter_number: 1
      upgrade_cost: 2
    2:
      initiative: 6
      boost: 2
      neutral: move 3
      ether: move 6 blue
      armor: 2
      encounter: journey
      encounter_number: 2
      upgrade_cost: 4
    3:
      initiative: 8
      boost: 3
      neutral: move 5
      ether: move 9 blue
      armor: 5
      encounter: journey
      encounter_number: 3
      circumstance: storm
      upgrade_cost: 5
    4:
      initiative: 9
      boost: 5
      neutral: move 8
      ether: move 12 blue
      armor: 5
      armor_color: blue
      encounter: journey
      encounter_number: 4
