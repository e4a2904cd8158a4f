"""Run the search: for one position, or for the seats of a batch."""

import math
import threading
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from etchdsl.bots.batch_kernel import extendable, signed
from etchdsl.bots.catalog import BUDGETS
from etchdsl.bots.search.kernel import APPRAISE, DECIDE, SearchKernel
from etchdsl.bots.search.race import MOST_GUESSES
from etchdsl.bots.search.worth import POINT, WON
from etchdsl.diagnostics import UsageFault
from etchdsl.game import past
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.parts import Choice
from etchdsl.game.state import PlayFault, State
from etchdsl.machine.backend import Effort
from etchdsl.machine.engines import backend
from etchdsl.machine.instructions import FAULT_SITE, FAULTED, Region
from etchdsl.machine.program import MENU, MENU_SIZE, Channel, Program

_searchers: "WeakKeyDictionary[CompiledGame, Searcher]" = WeakKeyDictionary()
_preparing = threading.Lock()


class Outlook(NamedTuple):
    """How the best plan that starts with some choice fared over the guesses."""

    worth: float  # higher is better
    won: float  # the shares of the guesses in which the game ended so
    lost: float
    aim: float | None  # the mean, over the guesses in which it went on
    lead: float | None  # where the bots go by the score: the mean lead over the others, or
    score: float | None  # for a player alone, the mean score


def choosers(program: Program, game: CompiledGame, bots: Sequence[str], counts: Region) -> dict[int, str]:
    """Add to a program what a batch needs for these bots, one a seat."""
    searching = [bot for bot in BUDGETS if bot in bots]
    if not searching:
        return {}
    kernel = SearchKernel(program, game.plan)
    functions = {bot: kernel.chooser(bot, counts) for bot in searching}
    return {seat: functions[bot] for seat, bot in enumerate(bots) if bot in functions}


def searcher(game: CompiledGame) -> "Searcher":
    """Compiles at the first call for a game."""
    with _preparing:
        if game not in _searchers:
            _searchers[game] = Searcher(game)
        return _searchers[game]


class Searcher:
    def __init__(self, game: CompiledGame, engine: str = "native", effort: Effort = Effort.PLAIN) -> None:
        program = extendable(game.program)
        self._kernel = SearchKernel(program, game.plan)
        self._keeps_diary = bool(program.to_guess & Channel.DIARY)
        entries = [DECIDE, APPRAISE, *(past.ENTRIES if self._keeps_diary else [])]
        self._backend = backend(program, engine, entries, program.to_guess if self._keeps_diary else 0, effort)
        self._scratch = self._backend.zeros(program.scratch_cells)
        self._busy = threading.Lock()

    def decide(self, state: State, bot: str, seed: int) -> Choice:
        with self._busy:
            answer = self._call(DECIDE, state, bot, seed)
        return next(choice for choice in state.choices if choice.answer == answer)

    def appraise(self, state: State, bot: str, seed: int, choice: Choice) -> Outlook:
        race = self._kernel.race
        with self._busy:
            plan = self._call(APPRAISE, state, bot, seed, choice.answer)
            if self._scratch[race.stumped.start]:
                raise UsageFault(
                    "The bot finds no way that the hidden things could be, so it cannot judge this choice."
                )
            start = race.samples.start + plan * MOST_GUESSES
            worths = self._scratch[start : start + self._scratch[race.guesses.start]]
        mean = sum(worths) / len(worths)
        won = sum(worth > WON / 2 for worth in worths) / len(worths)
        lost = sum(worth < -WON / 2 for worth in worths) / len(worths)
        aims = [math.ceil(worth / POINT) for worth in worths if abs(worth) < WON / 2]
        aim = sum(aims) / len(aims) if aims else None
        program = state.game.program
        if aim is None or not self._kernel.by_margin:
            return Outlook(mean, won, lost, aim if program.has_aim else None, None, None)
        if state.players == 1:
            return Outlook(mean, won, lost, None, None, -aim if program.lowest_wins else aim)
        return Outlook(mean, won, lost, None, aim / (state.players - 1), None)

    def _call(self, name: str, state: State, bot: str, seed: int, *more: int) -> int:
        scratch = self._scratch
        if self._keeps_diary:
            past.write_diary(state.game.program, self._backend, scratch, state.past)
        answers = self._backend.memory(choice.answer for choice in state.choices)
        scratch[MENU_SIZE.start] = len(answers)
        scratch[MENU.start : MENU.start + len(answers)] = answers
        cells = self._backend.memory(state.cells)
        number = list(BUDGETS).index(bot)
        result = self._backend.call(name, cells, scratch, number, signed(seed), *more)
        if result == FAULTED:
            raise PlayFault([state.game.fault(scratch[FAULT_SITE.start])])
        return result
