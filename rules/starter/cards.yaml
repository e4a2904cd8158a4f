# One entry for each card. All of these figures are invented.

- id: squire
  copies: 4
  power: 2

- id: archer
  copies: 4
  power: 3

- id: knight
  copies: 3
  power: 5

- id: rebel
  copies: 3
  power: 2
  abilities: [underdog 4]

- id: giant
  copies: 2
  power: 7
