"""Play games to learn from, and games that test what has been learnt."""

import copy
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from etchdsl.bots.batch_kernel import DICE_STREAM, driving_aside, extendable
from etchdsl.bots.catalog import DEFAULT, step_cost
from etchdsl.bots.learning.forecast import LearntForecast
from etchdsl.bots.learning.lore import Lore
from etchdsl.bots.search.kernel import SearchKernel
from etchdsl.bots.search.workspace import below
from etchdsl.compiler.secrets.guess import GUESS
from etchdsl.game.game import Game
from etchdsl.game.options import Options
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import CHANNELS, FAULTED, NOTHING, Operand, Region, mix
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
    Status,
)

PUPIL, LEARNT, EARLIER, UNTAUGHT = range(4)  # who may take a seat. All but the pupil search as `quick` does
ALWAYS = 1000  # as a chance
_SEED = 0x1EA54  # so that the deals are not those on which the bots will be measured
_MOST_CHOICES, _MOST_STEPS = 1000, 600_000  # a pupil's game is cut short at either, since early bots may never end it
_MOST_POSITIONS = 300  # in one game, for each seat. Later ones are not kept
_WATCHED = 2  # seats in each game. More would teach little that is new
_CHOICE_STEPS, _KEEPING_STEPS = 100, 60  # about what a choice costs beside its search, and a position that is kept


class Trail(NamedTuple):
    """One game, as one seat went through it."""

    positions: NDArray[np.int16]  # the features of each
    outcome: int
    standing: int
    margin: int
    ending: int  # its site, or -1 if the game was cut short, which counts as a loss for all


class Played(NamedTuple):
    trails: list[Trail]  # none after a fault, or the bots would learn to hide it from the designer
    work: int  # steps, weighed by the size of a position


class School:
    """It plays with the default options, unless it is `under` others."""

    def __init__(self, game: Game, has_untaught: bool) -> None:
        self.game, self._opening = game, game.opening()
        program = self._program = extendable(game.program)
        self._forecast = LearntForecast(program, game.plan, [Lore(), Lore()])
        self.features, self._kernel = self._forecast.features, SearchKernel(program, game, self._forecast)
        self._untaught = SearchKernel(program, game) if has_untaught else None
        self._seated, self._watched = program.scratch(game.plan.layout.seats), program.scratch(_WATCHED)
        self._steps, self._kept, self._used = program.scratch(), program.scratch(), program.scratch()
        self._rows = program.scratch(3 * _WATCHED * _MOST_POSITIONS * self.features.most_rows)  # position, row, times
        self._results = program.scratch(3 * _WATCHED)
        space = self._kernel.space
        self._position = space.shelf()
        space.define("keep", 0, self._keep)
        space.define("look on", 1, self._look_on)
        space.define("lesson", 1, self._lesson)
        self._machine = Native(program, [space.name("lesson")], program.to_guess)
        self._local = threading.local()

    def under(self, options: Options) -> "School":
        school = copy.copy(self)
        school._opening = self.game.opening(options=options)
        return school

    @property
    def has_rivals(self) -> bool:
        return self._opening[PLAYERS.start] > 1 and not self.game.rules.together

    def seated(self, lores: Sequence[Lore]) -> Callable[[int, int, int, int], Played]:
        """Gives `play(own, rivals, whim, number)`, which threads may call at once. The second lore is EARLIER's.

        The seat whose trail comes first goes round with the game's number. It and its partners are
        `own`. `whim` is the chance of a random answer.
        """
        machine, table = self._machine.fork()
        self._forecast.replace(table, lores)
        return partial(self._play, machine)

    def _play(self, machine: Native, own: int, rivals: int, whim: int, number: int) -> Played:
        if not hasattr(self._local, "scratch"):
            self._local.scratch = machine.zeros(self._program.scratch_cells)
        scratch, state, players = self._local.scratch, machine.memory(self._opening), self._opening[PLAYERS.start]
        side = self.game.plan.layout.team(number % players) if self.has_rivals else -1
        for seat in range(players):
            scratch[self._seated.start + seat] = own if side >> seat & 1 else rivals
        for place in range(_WATCHED):
            scratch[self._watched.start + place] = (number + place) % players
        state[SEED.start], scratch[CHANNELS.start] = mix(_SEED, number), self._program.to_guess.value
        ending = machine.call(self._kernel.space.name("lesson"), state, scratch, whim)
        work = int(scratch[self._steps.start] * step_cost(self._program.fixed_cells))
        if ending == FAULTED:
            return Played([], work)

        def triples(region: Region, cells: int) -> NDArray[np.int64]:
            return np.frombuffer(scratch[region.start : region.start + cells], np.int64).reshape(-1, 3)

        owners, rows, times = triples(self._rows, scratch[self._used.start]).T
        positions = self.features.gather(owners, rows, times, scratch[self._kept.start])
        watched = min(_WATCHED, players)
        ends = triples(self._results, 3 * watched).tolist() if ending >= 0 else [(-1, 0, 0)] * watched
        trails = [
            Trail(positions[place::watched], outcome, standing, margin, ending)
            for place, (outcome, standing, margin) in enumerate(ends)
        ]
        return Played(trails, work)

    def _lesson(self, b: Builder) -> None:
        """Play the game in the state, and give the site of its ending."""
        space, (whim,) = self._kernel.space, b.parameters
        for cell in (self._steps, self._kept, self._used, AUTO, BLIND, STOP_AT_HORIZON, STRATEGY):
            b.store(cell, 0, 0)
        seed, answer = b.hash(b.load(SEED), DICE_STREAM), b.variable(NOTHING)
        is_pupils = b.eq(b.load(self._seated), PUPIL)
        with b.count(0, _MOST_CHOICES) as (asked, choices):
            b.jump_if(b.load(self._steps) > b.select(is_pupils, _MOST_STEPS, 10 * _MOST_STEPS), choices.done)
            with b.when(b.eq(b.call("run", answer), Status.OVER.value)):
                for place in range(_WATCHED):
                    seat = b.load(self._watched, place)
                    results = space.call(b, "outcome", seat), space.call(b, "standing", seat), space.call(b, "margin")
                    for part, result in enumerate(results):
                        b.store(self._results, 3 * place + part, result)
                b.give(b.load(ASKED))
            dice = b.hash(seed, asked)
            answer.set(b.load(MENU, below(dice, b.load(MENU_SIZE))))
            b.store(self._steps, 0, b.load(self._steps) + _CHOICE_STEPS)
            with b.when((dice >> 32) % ALWAYS >= whim):
                answer.set(self._decide(b, seed, asked))
            space.call(b, "look on", answer)
        b.give(-1)

    def _decide(self, b: Builder, seed: Operand, asked: Operand) -> Operand:
        who, answer, bots = b.load(self._seated, b.load(SEAT)), b.variable(), self._kernel.bots
        b.store(self._forecast.current, 0, b.eq(who, EARLIER))
        bot = b.select(b.eq(who, PUPIL), len(bots), bots.index(DEFAULT))
        for kernel, is_its in (self._kernel, b.ne(who, UNTAUGHT)), (self._untaught, b.eq(who, UNTAUGHT)):
            if kernel:
                with b.when(is_its):
                    answer.set(kernel.space.call(b, "decide", bot, seed, asked))
                    b.store(self._steps, 0, b.load(self._steps) + b.load(kernel.space.spent))
        return answer

    def _look_on(self, b: Builder) -> None:
        """On a copy, keep the positions after an answer at which a search would have asked for a forecast."""
        space, guesses, seat = self._kernel.space, self._kernel.guesses, b.load(SEAT)
        guesses.save_real(b)
        with driving_aside(b):
            b.store(STOP_AT_HORIZON, 0, 1)
            space.call(b, "step", b.parameters[0])
            passes_on = b.ne(b.load(SEAT), seat) & b.eq(b.load(space.secret), 0) if space.has_horizon else 1
            with b.when(b.eq(b.load(STATUS), Status.ASKING.value) & passes_on):
                space.call(b, "keep")
            with b.loop() as loop:
                b.jump_unless(b.eq(b.load(STATUS), Status.HORIZON.value), loop.done)
                b.jump_unless(space.call(b, "keep"), loop.done)
                space.call(b, "step", NOTHING)
        guesses.restore_real(b)

    def _keep(self, b: Builder) -> None:
        """A seat learns from a guess, as it will be shown nothing else. Gives 0 if there is no room."""
        space, watched = self._kernel.space, b.min(_WATCHED, b.load(PLAYERS))
        with b.when(b.load(self._kept) >= watched * _MOST_POSITIONS):
            b.give(0)
        space.save(b, self._position)
        b.store(self._steps, 0, b.load(self._steps) + _KEEPING_STEPS)

        def add(row: Operand, times: Operand) -> None:
            b.store(self._used, 0, (used := b.load(self._used)) + 3)
            for part, number in enumerate((b.load(self._kept), row, times)):
                b.store(self._rows, used + part, number)

        with b.count(0, watched) as (place, _):
            seat = b.load(self._watched, place)
            b.call(GUESS, seat, b.hash(b.load(SEED), b.load(CHOICES)), 0)
            self.features.write(self._program, b, seat, add)
            b.store(self._kept, 0, b.load(self._kept) + 1)
            space.restore(b, self._position)
        b.give(1)
