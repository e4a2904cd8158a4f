"""Print a game's cards: `selection` picks, `layout` sets, and `document`, `images` or `tabletop` makes the files."""
