# The combat cards of Dungeon Combat. They are invented: the rulebook lists none.
# A card gives its attack if you strike with it, and otherwise its defense.

- {id: slash, name: Slash, quantity: 3, style: blade, attack: 3, defense: 1, combo: chain blade 1}
- {id: heavy_blow, name: Heavy Blow, quantity: 2, style: blade, attack: 4, defense: 0}
- {id: whirlwind, name: Whirlwind, quantity: 2, style: blade, attack: 2, defense: 2, combo: sweep 1}

- {id: block, name: Block, quantity: 2, style: shield, attack: 1, defense: 4}
- {id: parry, name: Parry, quantity: 2, style: shield, attack: 2, defense: 2, combo: riposte 1}
- {id: shield_bash, name: Shield Bash, quantity: 2, style: shield, attack: 2, defense: 3, combo: bane martial 2}

- {id: firebolt, name: Firebolt, quantity: 2, style: flame, attack: 3, defense: 1, combo: bane magical 1}
- {id: burning_edge, name: Burning Edge, quantity: 2, style: flame, attack: 2, defense: 2, combo: chain blade 3}
- {id: fireball, name: Fireball, quantity: 1, style: flame, attack: 3, defense: 0, combo: sweep 2}

- {id: ice_wall, name: Ice Wall, quantity: 2, style: frost, attack: 1, defense: 3, combo: wall shield 2}
- {id: shatter, name: Shatter, quantity: 2, style: frost, attack: 2, defense: 2, combo: chain flame 3}
- {id: ice_lance, name: Ice Lance, quantity: 2, style: frost, attack: 3, defense: 2, combo: wall frost 2}
