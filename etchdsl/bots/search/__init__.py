"""The searching bots, as a kernel, so that their inner loops are native code.

An answer follows from the seed, from what the seat knows and from the plan that it has just made.
For each choice, `kernel` takes these steps.

guesses     put a guess in place of the real position
candidates  narrow the answers by a strategy, shuffle them, and sift them if they are very many
intentions  give the next answer of that plan, if all has gone as foreseen. Otherwise:
plans       list the most promising plans on that guess, by the two ways through `trees`
race        compare them on more guesses. The winner's first answer is given

rollouts    play on from the end of a plan
worth       say what the position that they reach is worth
workspace   the memory and the small routines that all of these share
"""
