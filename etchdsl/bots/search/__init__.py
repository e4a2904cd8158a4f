"""The searching bots, as a kernel, so that their inner loops are native code.

A bot keeps no plan: its answer follows from what the seat knows and from the seed, however the
position came about. For each choice, `kernel` takes these steps.

guesses     put a guess in place of the real position
candidates  narrow the answers by a strategy, shuffle them, and sift them if they are very many
plans       list the most promising plans on that guess, by the two ways through `trees`
race        compare them on more guesses. The winner's first answer is given

rollouts    play on from the end of a plan
worth       say what the position that they reach is worth
workspace   the memory and the small routines that all of these share
"""
