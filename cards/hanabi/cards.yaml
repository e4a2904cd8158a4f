# Ten cards of each color.

- {name: "{color} {number}", color: every Color, number: 1, copies: 3}
- {name: "{color} {number}", color: every Color, number: 2 to 4, copies: 2}
- {name: "{color} {number}", color: every Color, number: 5}
