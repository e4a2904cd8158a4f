"""A game at the table, for any front end: history, undo, saves, reload and keep."""
