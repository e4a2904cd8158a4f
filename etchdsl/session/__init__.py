"""A game at the table, for any front end. `start` makes a `Session`, and a front end drives that."""
