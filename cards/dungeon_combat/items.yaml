# The items of Dungeon Combat. They are invented: the rulebook lists none.

- {id: short_sword, name: Short Sword, quantity: 1, price: 3, effect: weapon 1}
- {id: runed_axe, name: Runed Axe, quantity: 1, price: 7, effect: weapon 2}
- {id: buckler, name: Buckler, quantity: 1, price: 2, effect: armor 1}
- {id: chain_mail, name: Chain Mail, quantity: 1, price: 5, effect: armor 2}
- {id: fire_flask, name: Fire Flask, quantity: 2, price: 2, effect: blast 3}
- {id: thunderstone, name: Thunderstone, quantity: 1, price: 4, effect: blast 6}
- {id: smoke_bomb, name: Smoke Bomb, quantity: 2, price: 2, effect: cover 5}
- {id: battle_scroll, name: Battle Scroll, quantity: 2, price: 3, effect: insight 2}
