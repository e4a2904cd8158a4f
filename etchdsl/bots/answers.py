"""Ask a bot about one position: for its answer, or for how it rates each choice."""

import math
from typing import NamedTuple

from etchdsl.bots.batch_kernel import DICE_STREAM
from etchdsl.bots.catalog import BUDGETS, DEFAULT, check_name
from etchdsl.bots.outlooks import Outlook, in_words, is_behind, outlook_of
from etchdsl.bots.searcher import Decision, searcher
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
    is_best: bool  # the guesses show no answer to be better. Several may be


def seed_for(seed: int, number: int = 0) -> int:
    """The bots' seed in game `number` of a simulation."""
    return mix(mix(seed, number), DICE_STREAM)


def choose(state: State, bot: str, seed: int) -> Choice:
    """One seed can serve a whole game. With `seed_for`, the bots answer as in a simulation."""
    return decide(state, bot, seed).choice


def decide(state: State, bot: str, seed: int) -> Decision:
    check_name(bot, state.game.rules.strategies)
    if state.question is None:
        raise UsageFault("the game is over, so there is nothing to answer")
    if bot == "random":
        return Decision(_at_random(state, seed))
    return searcher(state.game).decide(state, bot, seed)


def hint(state: State, seed: int, bot: str = DEFAULT) -> list[Estimate]:
    """The choices, best first. Of very many, it weighs the bot's own and an even spread."""
    check_name(bot, state.game.rules.strategies)
    if bot not in BUDGETS:
        bot = DEFAULT
    own = choose(state, bot, seed)
    stride = math.ceil(len(state.choices) / MOST_HINTS)
    others = [choice for choice in state.choices[::stride] if choice.key != own.key]
    weighed = [own, *others]
    worths = [searcher(state.game).appraise(state, bot, seed, choice) for choice in weighed]
    outlooks = [outlook_of(state, each) for each in worths]
    texts = in_words(outlooks)
    best = max(range(len(weighed)), key=lambda place: outlooks[place].worth)
    estimates = []
    for choice, samples, outlook, text in zip(weighed, worths, outlooks, texts, strict=True):
        is_best = text == texts[best] or not is_behind(samples, worths[best])
        estimates.append(Estimate(choice, text, outlook, is_best))
    # The bot's own answer leads its equals.
    return sorted(
        estimates, key=lambda each: (not (each.is_best and each.choice is own), not each.is_best, -each.outlook.worth)
    )


def _at_random(state: State, seed: int) -> Choice:
    """The answer that the machine's own dice would give."""
    roll = mix(seed + state.cells[CHOICES.start] + 1, 0) % 2**32
    return state.choices[roll * len(state.choices) >> 32]
