# The guests of Midnight. Every name and figure is invented. What each may do is in rules/midnight.rules.

- {id: banker,    power: Take 3 coins.}
- {id: cutpurse,  power: Steal 2 coins.}
- {id: gossip,    power: Pay 3 to unmask.}
- {id: seer,      power: 1 coin and a look.}
- {id: chaperone, power: Stop theft or gossip.}
