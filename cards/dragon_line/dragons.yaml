# The 35 dragons of Dragon Line, seven of each breed. The rulebook lists no cards, so every name and figure
# here is invented. The auras are traits in rules/dragon_line.rules.

- {id: zephyr, name: Zephyr, breed: air, health: 2, damage: 7}
- {id: gale, name: Gale, breed: air, health: 3, damage: 6}
- {id: squall, name: Squall, breed: air, health: 4, damage: 6}
- {id: cirrus, name: Cirrus, breed: air, health: 2, damage: 6}
- {id: tempest, name: Tempest, breed: air, health: 1, damage: 9}
- {id: mistral, name: Mistral, breed: air, health: 3, damage: 7}
- {id: sirocco, name: Sirocco, breed: air, health: 1, damage: 8}

- {id: granite, name: Granite, breed: earth, health: 6, damage: 6}
- {id: basalt, name: Basalt, breed: earth, health: 5, damage: 7}
- {id: flint, name: Flint, breed: earth, health: 4, damage: 9}
- {id: boulder, name: Boulder, breed: earth, health: 7, damage: 5}
- {id: slate, name: Slate, breed: earth, health: 5, damage: 6}
- {id: quartz, name: Quartz, breed: earth, health: 5, damage: 8}
- {id: shale, name: Shale, breed: earth, health: 6, damage: 7}

- {id: cinder, name: Cinder, breed: fire, health: 2, damage: 5}
- {id: blaze, name: Blaze, breed: fire, health: 2, damage: 6}
- {id: ember, name: Ember, breed: fire, health: 5, damage: 4}
- {id: pyre, name: Pyre, breed: fire, health: 3, damage: 5}
- {id: scorch, name: Scorch, breed: fire, health: 4, damage: 4}
- {id: flare, name: Flare, breed: fire, health: 1, damage: 7}
- {id: ash, name: Ash, breed: fire, health: 4, damage: 3}

- {id: glacier, name: Glacier, breed: ice, health: 7, damage: 6}
- {id: rime, name: Rime, breed: ice, health: 6, damage: 5}
- {id: hail, name: Hail, breed: ice, health: 5, damage: 10}
- {id: frost, name: Frost, breed: ice, health: 6, damage: 4}
- {id: sleet, name: Sleet, breed: ice, health: 6, damage: 8}
- {id: floe, name: Floe, breed: ice, health: 7, damage: 5}
- {id: blizzard, name: Blizzard, breed: ice, health: 8, damage: 7}

- {id: fury, name: Fury, breed: spirit, health: 4, auras: [strengthen 3]}
- {id: warden, name: Warden, breed: spirit, health: 3, auras: [protect 3]}
- {id: seer, name: Seer, breed: spirit, health: 4, auras: [reform_range]}
- {id: oracle, name: Oracle, breed: spirit, health: 3, auras: [reform_range, strengthen 1]}
- {id: wraith, name: Wraith, breed: spirit, health: 4, auras: [wither 3]}
- {id: lull, name: Lull, breed: spirit, health: 3, auras: [weaken 2]}
- {id: muse, name: Muse, breed: spirit, health: 3, auras: [strengthen 2, protect 1]}
