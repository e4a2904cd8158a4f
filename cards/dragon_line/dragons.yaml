# The 35 dragons of Dragon Line, seven of each breed. The rulebook lists no cards, so every name and figure
# here is invented. The auras are traits in rules/dragon_line.rules.

- {id: zephyr, name: Zephyr, breed: air, health: 2, damage: 5}
- {id: gale, name: Gale, breed: air, health: 3, damage: 4}
- {id: squall, name: Squall, breed: air, health: 4, damage: 3}
- {id: cirrus, name: Cirrus, breed: air, health: 3, damage: 3}
- {id: tempest, name: Tempest, breed: air, health: 1, damage: 6}
- {id: mistral, name: Mistral, breed: air, health: 5, damage: 2}
- {id: sirocco, name: Sirocco, breed: air, health: 4, damage: 4}

- {id: granite, name: Granite, breed: earth, health: 8, damage: 3}
- {id: basalt, name: Basalt, breed: earth, health: 7, damage: 4}
- {id: flint, name: Flint, breed: earth, health: 4, damage: 7}
- {id: boulder, name: Boulder, breed: earth, health: 9, damage: 2}
- {id: slate, name: Slate, breed: earth, health: 6, damage: 5}
- {id: quartz, name: Quartz, breed: earth, health: 5, damage: 6}
- {id: shale, name: Shale, breed: earth, health: 6, damage: 4}

- {id: cinder, name: Cinder, breed: fire, health: 3, damage: 4}
- {id: blaze, name: Blaze, breed: fire, health: 2, damage: 5}
- {id: ember, name: Ember, breed: fire, health: 5, damage: 3}
- {id: pyre, name: Pyre, breed: fire, health: 4, damage: 4}
- {id: scorch, name: Scorch, breed: fire, health: 6, damage: 2}
- {id: flare, name: Flare, breed: fire, health: 3, damage: 5}
- {id: ash, name: Ash, breed: fire, health: 4, damage: 3}

- {id: glacier, name: Glacier, breed: ice, health: 10, damage: 4}
- {id: rime, name: Rime, breed: ice, health: 8, damage: 5}
- {id: hail, name: Hail, breed: ice, health: 4, damage: 9}
- {id: frost, name: Frost, breed: ice, health: 9, damage: 5}
- {id: sleet, name: Sleet, breed: ice, health: 7, damage: 6}
- {id: floe, name: Floe, breed: ice, health: 11, damage: 3}
- {id: blizzard, name: Blizzard, breed: ice, health: 8, damage: 7}

- {id: fury, name: Fury, breed: spirit, health: 4, auras: [strengthen 2]}
- {id: warden, name: Warden, breed: spirit, health: 4, auras: [protect 2]}
- {id: seer, name: Seer, breed: spirit, health: 5, auras: [reform_range]}
- {id: oracle, name: Oracle, breed: spirit, health: 3, auras: [reform_range, strengthen 1]}
- {id: wraith, name: Wraith, breed: spirit, health: 5, auras: [wither 2]}
- {id: lull, name: Lull, breed: spirit, health: 5, auras: [weaken 2]}
- {id: muse, name: Muse, breed: spirit, health: 3, auras: [strengthen 1, protect 1]}
