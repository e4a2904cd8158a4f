"""Bots that know no game. Their answers follow from what their seat knows and from a seed, and from nothing else."""

from typing import NamedTuple

from etchdsl.bots.searcher import BOTS as NAMES
from etchdsl.bots.searcher import Outlook, at_random, searcher, seed_for
from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game.parts import Choice
from etchdsl.game.state import State

__all__ = ["NAMES", "Estimate", "choose", "hint", "seed_for"]

MOST_HINTS = 60


class Estimate(NamedTuple):
    choice: Choice
    text: str  # such as "wins 62%" or "aim 412"
    outlook: Outlook


def choose(state: State, bot: str, seed: int) -> Choice:
    """One seed can serve a whole game. With `seed_for(seed, number)`, the bots answer as they do in that simulation."""
    _check(state, bot)
    return at_random(state, seed) if bot == "random" else searcher(state.game).decide(state, bot, seed)


def hint(state: State, seed: int, bot: str = "quick") -> list[Estimate]:
    """The choices, best first. Of more than MOST_HINTS, it weighs the bot's own and an even spread of the others."""
    bot = "quick" if bot == "random" else bot
    own, choices = choose(state, bot, seed), state.choices
    weighed = [own, *(choice for choice in choices[:: -(-len(choices) // MOST_HINTS)] if choice.key != own.key)]
    outlooks = [(choice, searcher(state.game).appraise(state, bot, seed, choice)) for choice in weighed]
    outlooks.sort(key=lambda pair: -pair[1].worth)
    return [Estimate(choice, _in_words(outlook), outlook) for choice, outlook in outlooks]


def _in_words(outlook: Outlook) -> str:
    if outlook.lead is not None:
        if round(outlook.lead, 1) == 0:
            return "about level"
        return f"{'trails' if outlook.lead < 0 else 'leads'} by {abs(outlook.lead):,.1f}"
    if outlook.score is not None:
        return f"scores {outlook.score:,.1f}"
    if outlook.aim is None:
        return f"wins {outlook.won:.0%}"
    shares = {"wins": outlook.won, "loses": outlook.lost}
    ends = [f"{word} {max(share, 0.01):.0%}" for word, share in shares.items() if share]
    return ", ".join([f"aim {outlook.aim:,.0f}", *ends])


def _check(state: State, bot: str) -> None:
    if bot not in NAMES:
        raise UsageFault(f"there is no bot `{bot}`. {suggest(bot, NAMES)}")
    if state.question is None:
        raise UsageFault("the game is over, so there is nothing to answer")
