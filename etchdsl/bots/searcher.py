"""Run the search: for one position, or for the seats of a batch."""

import threading
from collections.abc import Sequence
from operator import add
from typing import NamedTuple
from weakref import WeakKeyDictionary

from etchdsl.bots.batch_kernel import extendable
from etchdsl.bots.learning.lore import Lore, lore_of
from etchdsl.bots.loops import LATELY, LoopWatch, fault_at
from etchdsl.bots.search.kernel import SearchKernel
from etchdsl.bots.search.race import MOST_GUESSES
from etchdsl.diagnostics import UsageFault
from etchdsl.game import past
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.parts import Choice
from etchdsl.game.state import PlayFault, State
from etchdsl.machine.backend import Effort, Memory
from etchdsl.machine.engines import backend
from etchdsl.machine.instructions import FAULT_CULPRIT, FAULT_SITE, FAULTED, Operand, Region, signed
from etchdsl.machine.program import CHOICES, DICE, MENU, MENU_SIZE, SEAT, Channel, Program

_searchers: "WeakKeyDictionary[CompiledGame, Searcher]" = WeakKeyDictionary()
_preparing = threading.Lock()


class Searches(NamedTuple):
    """How many choices were put to searching bots."""

    made: int = 0
    telling: int = 0  # in which some plan fared better than another
    stumped: int = 0  # that were answered at random, as no guess fitted what the seat had seen

    def plus(self, other: "Searches") -> "Searches":
        return Searches(*map(add, self, other))


class Decision(NamedTuple):
    choice: Choice
    stumped: bool = False


def _kernel(program: Program, game: CompiledGame, lore: Lore | None) -> SearchKernel:
    if lore is None or not lore.weights:
        return SearchKernel(program, game)
    from etchdsl.bots.learning.forecast import LearntForecast  # numpy is slow to load

    return SearchKernel(program, game, LearntForecast(program, game.plan, [lore]))


class Choosers:
    """Adds to a program what a batch needs for any bot in any seat. `counts` gathers their Searches."""

    def __init__(self, program: Program, game: CompiledGame, lore: Lore | None, counts: Region) -> None:
        self._kernel = kernel = _kernel(program, game, lore)
        self._seated = program.scratch(game.plan.layout.seats)
        space, watch = kernel.space, LoopWatch(kernel.space, kernel.guesses)
        with space.function("bot", 1) as b:
            (asked,) = b.parameters
            space.call(b, "watch", asked)
            with b.when(b.eq(asked, 0)):  # an earlier game may have had the same seed, and other cards
                kernel.intentions.memo.clear(b)
            dice = b.load(DICE)
            b.store(DICE, 0, dice + 1)  # as a random answer does, so that one seed holds for a whole game
            answer = space.call(b, "decide", b.load(self._seated, b.load(SEAT)), dice - b.load(CHOICES), asked)
            tallies: list[Operand] = [1, b.load(space.telling), b.load(kernel.guesses.stumped)]
            for column, more in enumerate(tallies):
                b.store(counts, column, b.load(counts, column) + more)
            watch.note(b, answer)
            b.give(answer)
        self.by_seat = dict.fromkeys(range(self._seated.size), space.name("bot"))

    def seat(self, scratch: Memory, bots: Sequence[str], haste: int) -> None:
        scratch[self._kernel.haste.start] = haste
        for cell, bot in enumerate(bots, self._seated.start):
            if bot != "random":
                scratch[cell] = self._kernel.bots.index(bot)


def searcher(game: CompiledGame) -> "Searcher":
    """Compiles at the first call for a game."""
    with _preparing:
        if game not in _searchers:
            _searchers[game] = Searcher(game)
        return _searchers[game]


class Searcher:
    def __init__(self, game: CompiledGame, engine: str = "native", effort: Effort = Effort.PLAIN) -> None:
        self.program = program = extendable(game.program)  # a published page runs the same
        self.kernel = _kernel(program, game, lore_of(game))
        self.watch = LoopWatch(self.kernel.space, self.kernel.guesses)
        self._keeps_diary = bool(program.to_guess & Channel.DIARY)
        searches = map(self.kernel.space.name, ("decide", "appraise", "watch"))
        self.entries = [*searches, *(past.ENTRIES if self._keeps_diary else [])]
        self.channels = program.to_guess if self._keeps_diary else 0
        self._backend = backend(program, engine, self.entries, self.channels, effort)
        self._scratch = self._backend.zeros(program.scratch_cells)
        self._busy = threading.Lock()

    def decide(self, state: State, bot: str, seed: int) -> Decision:
        with self._busy:
            self._lay_out(state, state.choices)
            lately = state.answered[-LATELY:]
            self._write(self.watch.sites, [answer.site for answer in lately])
            self._write(self.watch.answers, [answer.answer for answer in lately])
            self._call("watch", state)
            answer = self._call("decide", state, self.kernel.bots.index(bot), signed(seed))
            stumped = bool(self._scratch[self.kernel.guesses.stumped.start])
        return Decision(next(choice for choice in state.choices if choice.answer == answer), stumped)

    def appraise(self, state: State, bot: str, seed: int, choice: Choice) -> list[int]:
        """The worth of the best plan that starts with a choice, on each of some guesses. All choices meet the same."""
        race = self.kernel.race
        with self._busy:
            self._lay_out(state, [choice])
            plan = self._call("appraise", state, self.kernel.bots.index(bot), signed(seed))
            if self._scratch[self.kernel.guesses.stumped.start]:
                raise UsageFault(
                    "The bot finds no way that the hidden things could be, so it cannot judge this choice."
                )
            start = race.samples.start + plan * MOST_GUESSES
            return list(self._scratch[start : start + self._scratch[race.sampled.start]])

    def _lay_out(self, state: State, choices: Sequence[Choice]) -> None:
        if self._keeps_diary:
            past.write_diary(state.game.program, self._backend, self._scratch, state.past)
        self._write(MENU_SIZE, [len(choices)])
        self._write(MENU, [choice.answer for choice in choices])

    def _write(self, region: Region, cells: list[int]) -> None:
        self._scratch[region.start : region.start + len(cells)] = self._backend.memory(cells)

    def _call(self, name: str, state: State, *arguments: int) -> int:
        """Each entry's last argument is the number of the seat's earlier answers."""
        assert state.question
        scratch, asked = self._scratch, sum(answer.seat == state.question.seat for answer in state.answered)
        entry = self.kernel.space.name(name)
        result = self._backend.call(entry, self._backend.memory(state.cells), scratch, *arguments, asked)
        if result == FAULTED:
            raise PlayFault([fault_at(state.game, scratch[FAULT_SITE.start], scratch[FAULT_CULPRIT.start], False)])
        return result
