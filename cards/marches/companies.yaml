# The companies of Marches. Every name and figure is invented. The skills are traits in rules/marches.rules.

- {id: pikes,    north: 8, east: 3, south: 2, west: 6}
- {id: axes,     north: 6, east: 8, south: 3, west: 2}
- {id: shields,  north: 2, east: 6, south: 8, west: 3}
- {id: swords,   north: 3, east: 2, south: 6, west: 8}
- {id: guards,   north: 5, east: 5, south: 5, west: 5}
- {id: riders,   north: 7, east: 2, south: 7, west: 3}
- {id: scouts,   north: 3, east: 7, south: 2, west: 7}
- {id: giant,    north: 9, east: 1, south: 1, west: 7}
- {id: troll,    north: 1, east: 7, south: 9, west: 1}
- {id: militia,  north: 4, east: 6, south: 4, west: 5}
- {id: archers,  north: 3, east: 6, south: 3, west: 4, skills: [range]}
- {id: slingers, north: 4, east: 3, south: 3, west: 6, skills: [range]}
- {id: herald,   north: 3, east: 4, south: 4, west: 3, skills: [rally 1]}
- {id: drummer,  north: 2, east: 2, south: 3, west: 2, skills: [rally 2]}
- {id: raiders,  north: 6, east: 4, south: 2, west: 5, skills: [rout]}
- {id: wolves,   north: 2, east: 5, south: 6, west: 4, skills: [rout]}
