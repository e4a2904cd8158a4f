# A joker has no suit and no rank.

- {id: joker, quantity: 2}
