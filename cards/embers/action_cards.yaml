# Every figure in this folder is invented.

- id: red_tinder
  name: Tinder
  color: red
  talent: kindling 2
  levels:
    1: {upgrade_cost: 2, initiative: 2, boost: 1, neutral: move 2, ether: attack 4 red, armor: 1, encounter: enemy, encounter_number: 2}
    2: {upgrade_cost: 3, initiative: 3, boost: 1, neutral: move 3, ether: attack 5 red, armor: 1, encounter: journey, encounter_number: 3}
    3: {upgrade_cost: 5, initiative: 4, boost: 2, neutral: move 4, ether: attack 7 red, armor: 2, encounter: enemy, encounter_number: 3}
    4: {initiative: 6, boost: 3, neutral: move 5, ether: attack 9 red, armor: 3, encounter: journey, encounter_number: 2}
