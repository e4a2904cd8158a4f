"""Every bot, by name. The commands' help reads this list, so it imports nothing heavy.

A bot that only searches more or less is one more entry in BUDGETS, and in `players.BOTS`.
A bot of another kind also needs its answer at the table, in `answers.decide`, and its chooser for
batches, in `searcher.Choosers`.
"""

from collections.abc import Collection
from typing import NamedTuple

from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.players import BOTS


class Budget(NamedTuple):
    """What a searching bot may spend on one choice. A step is one answer tried, so the clock plays no part."""

    sift: int  # steps for thinning out a wide menu, though every answer is judged once in any case
    sift_guesses: int  # the most guesses for that
    walk: int  # steps for trying every plan
    climb: int  # steps for sampling plans, where there are too many to try
    inner_walk: int  # the same two, for each later choice within a rollout
    inner_climb: int
    settled_plans: int  # how many enter the race, of those whose end the seat can foresee
    open_plans: int  # and of those that lead to a reveal, a roll or another player's turn
    secret_plans: int  # among secret choices, so many open plans all enter it
    race: int  # steps for comparing them over fresh guesses
    overtime: int  # it takes so many times those steps for a gamble that may end the game
    least_guesses: int  # before a plan can drop out for being clearly behind
    certainty: int  # what "clearly" means: the square of Student's t
    finalists: int  # how many plans go on to a race with longer rollouts
    beyond: int  # how many more horizons those rollouts pass
    final: int  # steps for that race
    resolute: int  # 1 if it keeps to a plan while all goes as foreseen, and 0 if it searches at every choice


BUDGETS = {
    # Cheap enough for the thousands of games in a comparison.
    "quick": Budget(
        sift=200_000,  # few choices are so wide
        sift_guesses=16,  # only answers that keep faring alike need so many
        walk=4000,  # a turn with more plans than this is sampled instead
        climb=10_000,  # more than the walk, as only the hardest turns come to it
        inner_walk=200,  # small, as every plan pays for it on every guess
        inner_climb=100,  # likewise
        settled_plans=2,  # one guess ranks these well
        open_plans=8,  # one guess says little about these
        secret_plans=24,  # as many as in any other choice with few plans
        race=3000,  # enough to part plans that clearly differ
        overtime=8,  # a game has few of those, and they decide it
        least_guesses=3,  # two guesses agree too often by luck
        certainty=4,  # two standard errors
        finalists=0,  # a second race would cost many times all the rest
        beyond=0,
        final=0,
        resolute=1,  # which halves the cost of a turn with many choices
    ),
    # Some thirty times the work, which a person at the table still does not wait for.
    "strong": Budget(
        sift=2_000_000,
        sift_guesses=100,
        walk=20_000,  # so that more turns are tried in full
        climb=60_000,  # room to start afresh several times
        inner_walk=2500,  # better later choices judge a plan more fairly
        inner_climb=2500,  # likewise
        settled_plans=6,  # enough to fill the final
        open_plans=12,  # the longer race can sort out more of them
        secret_plans=100,  # nearly all that the shortlist has room for
        race=40_000,  # it only picks the finalists
        overtime=1,  # it has steps enough
        least_guesses=12,  # so that a run of bad luck does not end a good plan
        certainty=6,  # about two and a half standard errors
        finalists=6,  # few, as each of their rollouts plays a further turn
        beyond=1,  # it sees what a plan leaves for the next turn
        final=150_000,  # the most, as this race decides
        resolute=0,  # each new search looks more closely at what is left of the turn
    ),
}
# The parts that haste cuts, each with how much of it halves them. A walk that is cut short is wasted.
STEPS = {"sift": 1, "walk": 2, "climb": 1, "inner_walk": 1, "inner_climb": 1, "race": 1, "final": 1}
NAMES = BOTS
DEFAULT = "quick"


def check_name(bot: str, strategies: Collection[str]) -> None:
    if bot not in NAMES and bot not in strategies:
        raise UsageFault(f"there is no bot or strategy `{bot}`. {suggest(bot, [*NAMES, *strategies])}")
