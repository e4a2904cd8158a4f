# The minions of Dungeon Combat. They are invented: the rulebook lists none.
# Each figure adds to the monster's.

- {id: rat_swarm, name: Rat Swarm, quantity: 3, attack: 1, health: 1, reward: 1, penalty: 0}
- {id: kobold_slinger, name: Kobold Slinger, quantity: 3, attack: 2, health: 0, reward: 1, penalty: 0}
- {id: skeleton, name: Skeleton, quantity: 4, attack: 1, health: 2, reward: 2, penalty: 1}
- {id: shieldbearer, name: Shieldbearer, quantity: 2, attack: 0, health: 3, reward: 2, penalty: 1}
- {id: ghoul, name: Ghoul, quantity: 3, attack: 2, health: 1, reward: 2, penalty: 1}
- {id: ogre, name: Ogre, quantity: 1, attack: 3, health: 3, reward: 4, penalty: 2}
