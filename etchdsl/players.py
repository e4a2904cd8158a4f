"""The words that `--bot` knows in every game. A game's strategies add to them."""

BOTS = ("random", "quick", "strong")  # `bots/catalog.py` says how each plays
PEOPLE = ("human", "you", "me")
