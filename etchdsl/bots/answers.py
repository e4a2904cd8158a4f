"""Ask a bot about one position: for its answer, or for how it rates each choice."""

import math
from typing import NamedTuple

from etchdsl.bots.batch_kernel import DICE_STREAM
from etchdsl.bots.catalog import BUDGETS, DEFAULT, check_name
from etchdsl.bots.searcher import Outlook, searcher
from etchdsl.diagnostics import UsageFault
from etchdsl.game.parts import Choice
from etchdsl.game.state import State
from etchdsl.machine.instructions import mix
from etchdsl.machine.program import CHOICES

MOST_HINTS = 60


class Estimate(NamedTuple):
    choice: Choice
    text: str  # such as "wins 62%" or "aim 412"
    outlook: Outlook


def seed_for(seed: int, number: int = 0) -> int:
    """The bots' seed in game `number` of a simulation."""
    return mix(mix(seed, number), DICE_STREAM)


def choose(state: State, bot: str, seed: int) -> Choice:
    """One seed can serve a whole game. With `seed_for`, the bots answer as in a simulation."""
    check_name(bot)
    if state.question is None:
        raise UsageFault("the game is over, so there is nothing to answer")
    if bot == "random":
        return _at_random(state, seed)
    return searcher(state.game).decide(state, bot, seed)


def hint(state: State, seed: int, bot: str = DEFAULT) -> list[Estimate]:
    """The choices, best first. Of very many, it weighs the bot's own and an even spread."""
    check_name(bot)
    if bot not in BUDGETS:
        bot = DEFAULT
    own = choose(state, bot, seed)
    stride = math.ceil(len(state.choices) / MOST_HINTS)
    others = [choice for choice in state.choices[::stride] if choice.key != own.key]
    estimates = []
    for choice in [own, *others]:
        outlook = searcher(state.game).appraise(state, bot, seed, choice)
        estimates.append(Estimate(choice, _in_words(outlook), outlook))
    return sorted(estimates, key=lambda estimate: -estimate.outlook.worth)


def _at_random(state: State, seed: int) -> Choice:
    """The answer that the machine's own dice would give."""
    roll = mix(seed + state.cells[CHOICES.start] + 1, 0) % 2**32
    return state.choices[roll * len(state.choices) >> 32]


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
