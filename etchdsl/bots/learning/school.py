"""Play games to learn from, and games that test what has been learnt."""

import copy
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from etchdsl.bots.batch_kernel import DICE_STREAM, driving_aside, extendable
from etchdsl.bots.catalog import DEFAULT
from etchdsl.bots.learning.curiosity import ALWAYS, Curiosity
from etchdsl.bots.learning.features import LARGEST, Ints
from etchdsl.bots.learning.forecast import LearntForecast
from etchdsl.bots.learning.lore import Lore
from etchdsl.bots.learning.network import scrambled
from etchdsl.bots.search.kernel import SearchKernel
from etchdsl.bots.search.workspace import below
from etchdsl.compiler.secrets.guess import GUESS
from etchdsl.game.game import Game
from etchdsl.game.options import Options
from etchdsl.machine.backend import Effort
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import CHANNELS, FAULTED, NOTHING, Operand, Region, mix
from etchdsl.machine.metering import meter
from etchdsl.machine.native import Native
from etchdsl.machine.program import (
    ASKED,
    AUTO,
    BLIND,
    CHOICES,
    MENU,
    MENU_SIZE,
    PLAYERS,
    SEAT,
    SEED,
    STATUS,
    STOP_AT_HORIZON,
    STRATEGY,
    Channel,
    Status,
)

LEARNT, EARLIER, UNTAUGHT = range(3)  # who may take a seat. All search as `quick` does
_SEED = 0x1EA54  # so that the deals are not those on which the bots will be measured
_MOST_CHOICES = 1000  # a game is cut short there, since early bots may never end it
_MOST_WORK = 40 * 10**9  # or here, which haste halves
_MOST_POSITIONS = 300  # in one game, for each seat. Later ones are not kept
_ENOUGH_POSITIONS = 24  # of those. Neighbours teach nearly the same
_MOST_CHANGES = 2**22  # cells for those of one game. With thousands of cards, the worst case would take gigabytes
_WATCHED = 2  # seats in each game. More would teach little that is new
_SOON_COMPILED = 25_000  # instructions in the rules, which then take under ten seconds to compile thoroughly
_STEP_WORK = 100  # the least that a step of a search costs. The meter misses those that end in a fault
_GAME_WORK, _ROW_WORK, _FEATURE_WORK = 10**6, 2000, 60  # in Python: for a game, and what it keeps


class Manner(NamedTuple):
    """How a game is played. The seat whose trail comes first goes round with the game's number."""

    own: int = LEARNT  # in that seat and its partners'
    rivals: int = LEARNT
    haste: int = 0
    whim: int = 0  # the chance of a random answer
    curiosity: int = 0  # that of each answer which is new to a seat, where players build decks


class Trail(NamedTuple):
    """One game, as one seat went through it."""

    positions: NDArray[np.int16]  # the features of each
    length: int  # how many there were, before they were thinned out
    outcome: int
    standing: int
    margin: int
    ending: int  # its site, or -1 if the game was cut short, which counts as a loss for all


class Played(NamedTuple):
    trails: list[Trail]  # none after a fault, or the bots would learn to hide it from the designer
    work: int  # in instructions


class School:
    """It plays with the default options, unless it is `under` others. If it `is_lasting`, slow compiling pays."""

    def __init__(self, game: Game, prices: dict[str, int], has_untaught: bool, is_lasting: bool = False) -> None:
        self.game, self._opening = game, game.opening()
        program = self._program = extendable(game.program)
        self._forecast = LearntForecast(program, game.plan, [Lore(prices=prices), Lore()])
        self.features, self._kernel = self._forecast.features, SearchKernel(program, game, self._forecast)
        self._untaught = SearchKernel(program, game) if has_untaught else None
        self._seated, self._watched = program.scratch(game.plan.layout.seats), program.scratch(_WATCHED)
        self._steps, self._kept, self._used = program.scratch(), program.scratch(), program.scratch()
        slots = _WATCHED * self._forecast.tally.slots
        self._last_rows, self._last_times = program.scratch(slots), program.scratch(slots)
        self._room = 2 * 3 * slots  # for one `keep`. A slot may lose one row and gain another
        cells = min(self._room * _MOST_POSITIONS, self._room + _MOST_CHANGES)
        self._changes = program.scratch(cells)  # each is a position, a row and its times
        self._results = program.scratch(3 * _WATCHED)
        space = self._kernel.space
        self._position = space.shelf()
        space.define("keep", 0, self._keep)
        space.define("look on", 1, self._look_on)
        self._curiosity = Curiosity(space, game.plan) if self.features.deck_watches else None
        self._work = program.scratch()
        space.define("lesson", 2, self._lesson)
        meter(program, self._work)
        size = sum(len(block) for function in game.program.functions.values() for block in function.blocks)
        self._effort = Effort.THOROUGH if is_lasting and size < _SOON_COMPILED else Effort.PLAIN
        self._machine = Native(program, [space.name("lesson")], program.to_guess, self._effort)
        self._local = threading.local()

    def under(self, options: Options) -> "School":
        school = copy.copy(self)
        school._opening = self.game.opening(options=options)
        return school

    @property
    def has_rivals(self) -> bool:
        return self._opening[PLAYERS.start] > 1 and not self.game.rules.together

    def seated(self, lores: Sequence[Lore]) -> Callable[[Manner, int], Played]:
        """Gives `play(manner, number)`, which threads may call at once. The second lore is EARLIER's."""
        machine, table = self._machine.fork()
        self._forecast.replace(table, lores)
        return partial(self._play, machine)

    def _play(self, machine: Native, manner: Manner, number: int) -> Played:
        if not hasattr(self._local, "scratch"):
            self._local.scratch = machine.zeros(self._program.scratch_cells)
        scratch, state, players = self._local.scratch, machine.memory(self._opening), self._opening[PLAYERS.start]
        side = self.game.plan.layout.team(number % players) if self.has_rivals else -1
        for seat in range(players):
            scratch[self._seated.start + seat] = manner.own if side >> seat & 1 else manner.rivals
        for place in range(_WATCHED):
            scratch[self._watched.start + place] = (number + place) % players
        state[SEED.start], scratch[CHANNELS.start] = mix(_SEED, number), self._program.to_guess.value
        scratch[self._kernel.haste.start] = manner.haste
        ending = machine.call(self._kernel.space.name("lesson"), state, scratch, manner.whim, manner.curiosity)
        work = max(scratch[self._work.start], scratch[self._steps.start] * _STEP_WORK)
        work += 0 if self._effort is Effort.THOROUGH else work // 3
        work += _GAME_WORK + scratch[self._used.start] // 3 * _ROW_WORK
        work += scratch[self._kept.start] * len(self.features.names) * _FEATURE_WORK
        if ending == FAULTED:
            return Played([], work)

        def triples(region: Region, cells: int) -> NDArray[np.int64]:
            return np.frombuffer(scratch[region.start : region.start + cells], np.int64).reshape(-1, 3)

        owners, rows, times = triples(self._changes, scratch[self._used.start]).T
        changes = self.features.gather(owners, rows, times, scratch[self._kept.start])
        watched = min(_WATCHED, players)
        ends = triples(self._results, 3 * watched).tolist() if ending >= 0 else [(-1, 0, 0)] * watched
        trails = [
            Trail(*_positions(changes[place::watched], number), outcome, standing, margin, ending)
            for place, (outcome, standing, margin) in enumerate(ends)
        ]
        return Played(trails, work)

    def _lesson(self, b: Builder) -> None:
        """Play the game in the state, and give the site of its ending."""
        space, (whim, curiosity) = self._kernel.space, b.parameters
        for cell in (self._steps, self._work, self._kept, self._used, AUTO, BLIND, STOP_AT_HORIZON, STRATEGY):
            b.store(cell, 0, 0)
        self._forecast.start(b)
        with b.count(0, self._last_times.size) as (slot, _):
            b.store(self._last_times, slot, 0)
        for kernel in filter(None, (self._kernel, self._untaught)):
            kernel.intentions.memo.clear(b)
        if self._curiosity:
            self._curiosity.start(b)
        seed, answer = b.hash(b.load(SEED), DICE_STREAM), b.variable(NOTHING)
        with b.count(0, _MOST_CHOICES) as (asked, choices):
            work = b.max(b.load(self._work), b.load(self._steps) * _STEP_WORK)
            b.jump_if(work > _MOST_WORK >> b.load(self._kernel.haste), choices.done)
            with b.when(b.eq(b.call("run", answer), Status.OVER.value)):
                for place in range(_WATCHED):
                    seat = b.load(self._watched, place)
                    results = space.call(b, "outcome", seat), space.call(b, "standing", seat), space.call(b, "margin")
                    for part, result in enumerate(results):
                        b.store(self._results, 3 * place + part, result)
                b.give(b.load(ASKED))
            dice = b.hash(seed, asked)
            answer.set(b.load(MENU, below(dice, b.load(MENU_SIZE))))
            with b.when((dice >> 32) % ALWAYS >= whim) as answered:
                if self._curiosity:
                    answer.set(self._curiosity.novelty(b, seed, asked, curiosity))
                    b.jump_if(b.ne(answer, NOTHING), answered)
                    self._curiosity.narrow(b, seed, asked)
                answer.set(self._decide(b, seed, asked))
            space.call(b, "look on", answer)
        b.give(-1)

    def _decide(self, b: Builder, seed: Operand, asked: Operand) -> Operand:
        who, answer, bots = b.load(self._seated, b.load(SEAT)), b.variable(), self._kernel.bots
        b.store(self._forecast.current, 0, b.eq(who, EARLIER))
        for kernel, is_its in (self._kernel, b.ne(who, UNTAUGHT)), (self._untaught, b.eq(who, UNTAUGHT)):
            if kernel:
                with b.when(is_its):
                    answer.set(kernel.space.call(b, "decide", bots.index(DEFAULT), seed, asked))
                    b.store(self._steps, 0, b.load(self._steps) + b.load(kernel.space.spent))
        return answer

    def _look_on(self, b: Builder) -> None:
        """On a copy, keep the positions after an answer at which a search would have asked for a forecast."""
        space, guesses, seat = self._kernel.space, self._kernel.guesses, b.load(SEAT)
        guesses.save_real(b)
        with driving_aside(b):
            b.store(STOP_AT_HORIZON, 0, 1)
            self._step(b, b.parameters[0])
            passes_on = b.ne(b.load(SEAT), seat) & b.eq(b.load(space.secret), 0) if space.has_horizon else 1
            with b.when(b.eq(b.load(STATUS), Status.ASKING.value) & passes_on):
                space.call(b, "keep")
            with b.loop() as loop:
                b.jump_unless(b.eq(b.load(STATUS), Status.HORIZON.value), loop.done)
                b.jump_unless(space.call(b, "keep"), loop.done)
                self._step(b, NOTHING)
        guesses.restore_real(b)

    def _step(self, b: Builder, answer: Operand) -> None:
        """Without its mask, what this step puts in a hidden counter would stay true in a guess."""
        has_hidden_counters = bool(self.game.plan.layout.shown_to)
        if has_hidden_counters:
            b.store(CHANNELS, 0, Channel.SECRETS.value)
        self._kernel.space.call(b, "step", answer)
        if has_hidden_counters:
            b.store(CHANNELS, 0, 0)

    def _keep(self, b: Builder) -> None:
        """A seat learns from a guess, as it will be shown nothing else. Gives 0 if there is no room."""
        space, tally, watched = self._kernel.space, self._forecast.tally, b.min(_WATCHED, b.load(PLAYERS))
        with b.when(b.load(self._kept) >= watched * _MOST_POSITIONS):
            b.give(0)
        if self._changes.size < self._room * _MOST_POSITIONS:
            with b.when(b.load(self._used) > _MOST_CHANGES):
                b.give(0)
        space.save(b, self._position)
        with b.count(0, watched) as (place, _):
            seat = b.load(self._watched, place)
            b.call(GUESS, seat, b.hash(b.load(SEED), b.load(CHOICES)), 0)
            space.call(b, "worth", seat)  # which brings the tally up to date
            with b.count(0, tally.slots) as (slot, _):
                own, last = seat * tally.slots + slot, place * tally.slots + slot
                row, times = b.load(tally.rows, own), b.load(tally.times, own)
                last_row, last_times = b.load(self._last_rows, last), b.load(self._last_times, last)
                with b.when(b.ne(times, last_times) | b.ne(times, 0) & b.ne(row, last_row)):
                    self._note(b, last_row, 0 - last_times)
                    self._note(b, row, times)
                    b.store(self._last_rows, last, row)
                    b.store(self._last_times, last, times)
            b.store(self._kept, 0, b.load(self._kept) + 1)
            space.restore(b, self._position)
        b.give(1)

    def _note(self, b: Builder, row: Operand, times: Operand) -> None:
        with b.when(times):
            b.store(self._used, 0, (used := b.load(self._used)) + 3)
            for part, number in enumerate((b.load(self._kept), row, times)):
                b.store(self._changes, used + part, number)


def _positions(changes: Ints, number: int) -> tuple[NDArray[np.int16], int]:
    """Each is taken at random from its own stretch of the game, as even steps might always meet the same phase."""
    count = min(len(changes), _ENOUGH_POSITIONS)
    starts = np.arange(count + 1) * len(changes) // max(count, 1)
    picked = starts[:-1] + (scrambled(count, abs(number)) >> 1).astype(np.int64) % np.diff(starts)
    return changes.cumsum(axis=0)[picked].clip(-LARGEST, LARGEST).astype(np.int16), len(changes)
