"""Learn about a game by letting bots play it many times.

Every command takes one path. `workers` play batches of games, and `totals` adds them up. Where two
runs are set side by side, `outcomes` also keeps each game. `estimates` gives every interval, and
`wording` every table.
"""
