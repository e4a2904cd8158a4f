"""The searching bots, as a kernel, so that their inner loops are native code.

On one guess, a bot lists its best plans (plans.py, trees.py). It compares them on more guesses
(race.py), playing on from the end of each (rollouts.py) to a position that has a worth (worth.py).
Then it gives the winner's first answer. It keeps no plan: its answer follows from what the seat
knows and from the seed, however the position came about.
"""
