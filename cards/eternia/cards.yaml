# The two decks of Eternia, 36 cards each. The rulebook lists no cards, so every name and figure here is invented.
#
# The abilities are traits in rules/eternia.rules, and a new card can mix them freely. A spell's effects happen in
# order as it is cast. A monster's effects need on_entering, on_dying or activated, to say when they happen.

# ---- Ember: hits hard and early

- {id: ember_mana, name: Ember Mana, realm: ember, type: mana, quantity: 12}

- {id: cinder_imp, name: Cinder Imp, realm: ember, type: monster, quantity: 3,
   cost: 1, attack: 15, defense: 0, life: 15, abilities: [on_dying, damage 15]}
- {id: ash_hound, name: Ash Hound, realm: ember, type: monster, quantity: 3,
   cost: 2, attack: 25, defense: 0, life: 30}
- {id: forge_guard, name: Forge Guard, realm: ember, type: monster, quantity: 3,
   cost: 2, attack: 20, defense: 10, life: 35, abilities: [intercept]}
- {id: spark_witch, name: Spark Witch, realm: ember, type: monster, quantity: 2,
   cost: 3, attack: 10, defense: 0, life: 30, abilities: [activated 1, damage 20]}
- {id: war_drummer, name: War Drummer, realm: ember, type: monster, quantity: 2,
   cost: 3, attack: 15, defense: 5, life: 35, abilities: [inspire 10]}
- {id: magma_ogre, name: Magma Ogre, realm: ember, type: monster, quantity: 2,
   cost: 4, attack: 40, defense: 5, life: 50}
- {id: sun_drake, name: Sun Drake, realm: ember, type: monster, quantity: 1,
   cost: 6, attack: 50, defense: 10, life: 60, abilities: [on_entering, damage 30]}

- {id: firebolt, name: Firebolt, realm: ember, type: spell, quantity: 3, cost: 2, abilities: [damage 35]}
- {id: battle_fury, name: Battle Fury, realm: ember, type: spell, quantity: 2, cost: 1,
   abilities: [combat_only, empower 30]}
- {id: blood_pact, name: Blood Pact, realm: ember, type: spell, quantity: 2, cost: 2,
   abilities: [drain_both 20, draw_cards 2]}
- {id: meteor, name: Meteor, realm: ember, type: spell, quantity: 1, cost: 5, abilities: [damage 70]}

# ---- Tide: guards, heals and outlasts

- {id: tide_mana, name: Tide Mana, realm: tide, type: mana, quantity: 12}

- {id: reef_crab, name: Reef Crab, realm: tide, type: monster, quantity: 3,
   cost: 1, attack: 10, defense: 10, life: 30, abilities: [intercept]}
- {id: pearl_diver, name: Pearl Diver, realm: tide, type: monster, quantity: 3,
   cost: 2, attack: 15, defense: 0, life: 30, abilities: [on_entering, draw_cards 1]}
- {id: razor_eel, name: Razor Eel, realm: tide, type: monster, quantity: 3,
   cost: 2, attack: 30, defense: 0, life: 20}
- {id: spring_nymph, name: Spring Nymph, realm: tide, type: monster, quantity: 2,
   cost: 2, attack: 10, defense: 5, life: 30, abilities: [activated 1, heal 20]}
- {id: coral_warden, name: Coral Warden, realm: tide, type: monster, quantity: 2,
   cost: 3, attack: 20, defense: 5, life: 45, abilities: [shelter 10]}
- {id: elder_turtle, name: Elder Turtle, realm: tide, type: monster, quantity: 2,
   cost: 4, attack: 25, defense: 15, life: 55, abilities: [intercept, on_dying, heal 20]}
- {id: leviathan, name: Leviathan, realm: tide, type: monster, quantity: 1,
   cost: 6, attack: 55, defense: 10, life: 80}

- {id: riptide, name: Riptide, realm: tide, type: spell, quantity: 3, cost: 3, abilities: [damage 30, heal 15]}
- {id: ice_shell, name: Ice Shell, realm: tide, type: spell, quantity: 2, cost: 1,
   abilities: [combat_only, shield 30, draw_cards 1]}
- {id: healing_rain, name: Healing Rain, realm: tide, type: spell, quantity: 1, cost: 2, abilities: [heal 60]}
- {id: deep_insight, name: Deep Insight, realm: tide, type: spell, quantity: 2, cost: 2, abilities: [draw_cards 2]}
