# The dungeon cards of Dungeon Combat. They are invented: the rulebook lists none.
# One is turned up in each fight, in place of the cards that other players would play.

- {id: all_quiet, name: All Quiet, quantity: 2}
- {id: war_drums, name: War Drums, quantity: 2, twist: reinforcements 1}
- {id: ambush, name: Ambush, quantity: 1, twist: reinforcements 2}
- {id: cold_feet, name: Cold Feet, quantity: 2, twist: desertion 1}
- {id: blood_rage, name: Blood Rage, quantity: 1, twist: frenzy 2}
- {id: stone_skin, name: Stone Skin, quantity: 1, twist: toughness 2}
- {id: wanted_poster, name: Wanted Poster, quantity: 2, twist: bounty 2}
- {id: snuffed_torch, name: Snuffed Torch, quantity: 1, twist: darkness}
