# The monsters of Dungeon Combat. They are invented: the rulebook lists none.
# A monster's levels are its three tiers. The reward is in gold, and the penalty in life.

- id: goblin_captain
  name: Goblin Captain
  archetype: martial
  levels:
    1: {attack: 2, health: 4, reward: 2, penalty: 1}
    2: {attack: 4, health: 8, reward: 3, penalty: 2}
    3: {attack: 7, health: 14, reward: 4, penalty: 3}

- id: giant_spider
  name: Giant Spider
  archetype: martial
  levels:
    1: {attack: 3, health: 4, reward: 2, penalty: 2}
    2: {attack: 5, health: 7, reward: 3, penalty: 4}
    3: {attack: 8, health: 13, reward: 4, penalty: 5}

- id: orc_berserker
  name: Orc Berserker
  archetype: martial
  levels:
    1: {attack: 4, health: 3, reward: 3, penalty: 1}
    2: {attack: 7, health: 6, reward: 4, penalty: 2}
    3: {attack: 11, health: 11, reward: 5, penalty: 3}

- id: cave_troll
  name: Cave Troll
  archetype: martial
  levels:
    1: {attack: 2, health: 6, reward: 3, penalty: 2}
    2: {attack: 3, health: 10, reward: 4, penalty: 3}
    3: {attack: 5, health: 16, reward: 5, penalty: 4}

- id: marsh_wisp
  name: Marsh Wisp
  archetype: magical
  levels:
    1: {attack: 1, health: 5, reward: 2, penalty: 1}
    2: {attack: 3, health: 8, reward: 3, penalty: 1}
    3: {attack: 6, health: 14, reward: 4, penalty: 2}

- id: bog_witch
  name: Bog Witch
  archetype: magical
  levels:
    1: {attack: 3, health: 4, reward: 3, penalty: 3}
    2: {attack: 6, health: 8, reward: 4, penalty: 4}
    3: {attack: 9, health: 13, reward: 5, penalty: 6}

- id: wraith
  name: Wraith
  archetype: magical
  levels:
    1: {attack: 5, health: 2, reward: 3, penalty: 2}
    2: {attack: 8, health: 5, reward: 4, penalty: 3}
    3: {attack: 12, health: 10, reward: 5, penalty: 4}

- id: rune_golem
  name: Rune Golem
  archetype: magical
  levels:
    1: {attack: 1, health: 7, reward: 3, penalty: 1}
    2: {attack: 2, health: 11, reward: 4, penalty: 2}
    3: {attack: 4, health: 17, reward: 5, penalty: 3}
