# The guests of Midnight. Every name and figure is invented. What each may do is in rules/midnight.rules.

- {id: banker,    coins: 3, power: Take coins}
- {id: cutpurse,  coins: 2, power: Steal coins}
- {id: seer,      coins: 1, power: Take and watch}
- {id: gossip,    coins: 3, power: Pay to unmask}
- {id: chaperone, coins: 0, power: Stop theft or gossip}
