"""The table in the terminal: `etch play`."""
