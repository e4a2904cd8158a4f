# The figures are those of Dominion, second edition, by Donald X. Vaccarino. The names and words are ours.
# What a card does beyond its figures is in rules/deckbuilder.rules.

# ---- In every game

- {id: penny,    type: money,  quantity: 60, cost: 0, coins: 1}
- {id: shilling, type: money,  quantity: 40, cost: 3, coins: 2}
- {id: guinea,   type: money,  quantity: 30, cost: 6, coins: 3}

- {id: cottage,  type: land,   quantity: 24, cost: 2, points: 1}
- {id: manor,    type: land,   quantity: 12, cost: 5, points: 3}
- {id: shire,    type: land,   quantity: 12, cost: 8, points: 6}

- {id: blight,   type: burden, quantity: 30, cost: 0, points: -1}

# ---- The kingdom of a first game

- {id: sieve,    type: action, quantity: 10, cost: 2, actions: 1}
- {id: hedge,    type: action, quantity: 10, cost: 2, cards: 2}
- {id: broker,   type: action, quantity: 10, cost: 3, cards: 1, actions: 1}
- {id: tavern,   type: action, quantity: 10, cost: 3, cards: 1, actions: 2}
- {id: joiner,   type: action, quantity: 10, cost: 3}
- {id: bailiff,  type: action, quantity: 10, cost: 4, coins: 2}
- {id: mason,    type: action, quantity: 10, cost: 4}
- {id: sawmill,  type: action, quantity: 10, cost: 4, cards: 3}
- {id: quay,     type: action, quantity: 10, cost: 5, cards: 1, actions: 1, buys: 1, coins: 1}
- {id: assayer,  type: action, quantity: 10, cost: 5}

# ---- Five more for the kingdom

- {id: kiln,     type: action, quantity: 10, cost: 2}
- {id: foreman,  type: action, quantity: 10, cost: 4}
- {id: meadow,   type: land,   quantity: 12, cost: 4}
- {id: crow,     type: action, quantity: 10, cost: 5, cards: 2}
- {id: almanac,  type: action, quantity: 10, cost: 5}
