"""Bots teach themselves what a position is worth, by playing. The same files always teach them the same.

lore        what they have learnt, and its file
features    describe any game's positions, in numbers with names
tally       follow those numbers from one position to the next
forecast    the learnt aim, as a kernel, in whole numbers
school      play games, and keep the positions on the way
curiosity   have them try the cards that they would pass over
results     say how well each game went
network     fit the weights to those games
course      how much to play, when to stop, and whether it beats random playouts
"""
