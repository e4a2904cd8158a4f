"""Bots that know no game. Their answers follow from what their seat knows and from a seed, and from nothing else."""

from typing import NamedTuple

from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game import search
from etchdsl.game.parts import Choice
from etchdsl.game.search import seed_for
from etchdsl.game.state import State

__all__ = ["NAMES", "Estimate", "choose", "hint", "seed_for"]

NAMES = ("random", "quick", "strong")


class Estimate(NamedTuple):
    choice: Choice
    text: str  # such as "wins 62%" or "aim 412"


def choose(state: State, bot: str, seed: int) -> Choice:
    """One seed can serve a whole game. With `seed_for(seed, number)`, the bots answer as they do in that simulation."""
    _check(state, bot)
    if bot == "random":
        return search.at_random(state, seed)
    return hint(state, seed, bot)[0].choice


def hint(state: State, seed: int, bot: str = "quick") -> list[Estimate]:
    """The choices, best first."""
    _check(state, bot)
    wins = {choice.key: search.wins(state, choice, seed) for choice in state.choices}
    ranked = sorted(state.choices, key=lambda choice: -wins[choice.key])
    return [Estimate(choice, f"wins {wins[choice.key]:.0%}") for choice in ranked]


def _check(state: State, bot: str) -> None:
    if bot not in NAMES:
        raise UsageFault(f"there is no bot `{bot}`. {suggest(bot, NAMES)}")
    if state.question is None:
        raise UsageFault("the game is over, so there is nothing to answer")
