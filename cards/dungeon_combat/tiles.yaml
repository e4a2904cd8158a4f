# The map tiles of Dungeon Combat. They are invented: the rulebook lists none.
# A tile's color picks the column of the chart. Red is mostly martial, and blue mostly magical.

- {id: red_barracks, name: Red Barracks, color: red}
- {id: green_grotto, name: Green Grotto, color: green}
- {id: blue_crypt, name: Blue Crypt, color: blue}
