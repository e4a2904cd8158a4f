# The cards of Duel. Every name and figure is invented. Each player's deck has one of each unit and spell.
# The abilities are traits in rules/duel.rules, which also has those that belong to one card alone.

# ---- Units

- {id: odd_egg,       type: unit, quantity: 2, cost: 1, attack: 0, health: 1, leaves: drake}
- {id: squire,        type: unit, quantity: 2, cost: 1, attack: 1, health: 1, abilities: [ward]}
- {id: revenant,      type: unit, quantity: 2, cost: 2, attack: 1, health: 1}
- {id: tortoise,      type: unit, quantity: 2, cost: 2, attack: 1, health: 3, abilities: [guard, armor 1]}
- {id: slinger,       type: unit, quantity: 2, cost: 2, attack: 2, health: 1, abilities: [bolt 1]}
- {id: rust_beetle,   type: unit, quantity: 2, cost: 2, attack: 2, health: 2}
- {id: captain,       type: unit, quantity: 2, cost: 3, attack: 2, health: 3, abilities: [rally 1]}
- {id: jailer,        type: unit, quantity: 2, cost: 3, attack: 2, health: 3}
- {id: bodyguard,     type: unit, quantity: 2, cost: 3, attack: 1, health: 6, abilities: [devotion]}
- {id: echo,          type: unit, quantity: 2, cost: 5, attack: 3, health: 3}
- {id: huntress,      type: unit, quantity: 2, cost: 4, attack: 2, health: 2, abilities: [summon wolf 2]}
- {id: mimic,         type: unit, quantity: 2, cost: 4, attack: 1, health: 1}
- {id: war_idol,      type: unit, quantity: 2, cost: 4, attack: 1, health: 4, abilities: [fury]}
- {id: iron_knight,   type: unit, quantity: 2, cost: 5, attack: 3, health: 3, abilities: [armor 2]}
- {id: colossus,      type: unit, quantity: 2, cost: 5, attack: 9, health: 9, abilities: [guard]}
- {id: siren,         type: unit, quantity: 2, cost: 7, attack: 2, health: 2}

# ---- Spells

- {id: war_cry,       type: spell, quantity: 2, cost: 1}
- {id: blessing,      type: spell, quantity: 2, cost: 1}
- {id: hush,          type: spell, quantity: 2, cost: 1}
- {id: firebolt,      type: spell, quantity: 2, cost: 2, abilities: [bolt 3]}
- {id: homesickness,  type: spell, quantity: 2, cost: 2}
- {id: truce,         type: spell, quantity: 2, cost: 2, abilities: [peace]}
- {id: beguile,       type: spell, quantity: 2, cost: 3}
- {id: looking_glass, type: spell, quantity: 2, cost: 4}
- {id: stolen_hour,   type: spell, quantity: 2, cost: 7}

# ---- Tokens, which wait outside the game

- {id: wolf,          type: token, quantity: 8, cost: 0, attack: 1, health: 1}
- {id: drake,         type: token, quantity: 4, cost: 0, attack: 3, health: 2}
- {id: reflection,    type: token, quantity: 2, cost: 0, attack: 0, health: 1}
