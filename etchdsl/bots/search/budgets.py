"""How much each bot may spend. A step is one answer tried, so nothing depends on the clock."""

from typing import NamedTuple

MOST_PLANS = 128
MOST_GUESSES = 1024


class Budget(NamedTuple):
    walk: int  # steps for trying every plan
    climb: int  # steps for sampling plans, where there are too many to try
    inner_walk: int  # the same two, for each later choice within a rollout
    inner_climb: int
    settled_plans: int  # how many enter the race, of those whose end the seat can foresee
    open_plans: int  # and of those that lead to a reveal, a roll or another player's turn
    secret_plans: int  # among secret choices, so many open plans all enter it
    race: int  # steps for comparing them over fresh guesses
    least_guesses: int  # before a plan can drop out for being clearly behind
    certainty: int  # what "clearly" means: the square of Student's t
    finalists: int  # how many plans go on to a race with longer rollouts
    beyond: int  # how many more horizons those rollouts pass
    final: int  # steps for that race


BUDGETS = {
    "quick": Budget(4000, 10_000, 1000, 600, 2, 8, 24, 3000, 3, 4, 0, 0, 0),
    "strong": Budget(20_000, 60_000, 2500, 2500, 6, 12, 100, 40_000, 12, 6, 6, 1, 150_000),
}
