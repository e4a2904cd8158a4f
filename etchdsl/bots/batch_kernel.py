"""A kernel that plays many whole games in one call, since a step through Python costs more than most choices."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from etchdsl.machine.backend import ALL
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import (
    CHANNELS,
    FAULT_CULPRIT,
    FAULT_SITE,
    FAULTED,
    NOTHING,
    Function,
    Op,
    Operand,
    Region,
    Space,
)
from etchdsl.machine.program import (
    ASKED,
    AUTO,
    BLIND,
    CHOICES,
    DICE,
    DRAWN,
    SEAT,
    SEED,
    STATUS,
    STOP_AT_HORIZON,
    STRATEGY,
    WINNERS,
    Program,
    Status,
)

ROWS = 4096  # the most games in one call
GAME_ENDED = -2  # the site of the NOTE that closes each game's notes; its word is 1 after a fault
DICE_STREAM = -1  # sets the random players' stream apart from the game's own
_DRIVING = CHANNELS, AUTO, DICE, BLIND, STOP_AT_HORIZON, STRATEGY


def extendable(program: Program) -> Program:
    """A copy to which kernels can be added."""
    extended = copy.copy(program)
    extended.functions, extended.table = dict(program.functions), list(program.table)
    extended.opinions = list(program.opinions)
    return extended


@contextmanager
def driving_aside(b: Builder) -> Iterator[None]:
    """Inside, nobody listens, and every choice pauses."""
    with b.restoring(*_DRIVING):
        for cell in _DRIVING:
            b.store(cell, 0, 0)
        yield


class BatchKernel:
    """Adds `batch(seed, first, count)`, which starts each game from `opening` and gives how many faulted.

    `choosers` names, by seat, a function that answers the choice being asked. It is told how many
    answers the seat has given before, and must leave the state as it found it. Other seats answer
    at random, and so do those with a bit in `at_random`. The outcomes are left in the scratch
    columns below, a row a game.
    """

    def __init__(self, program: Program, choosers: Mapping[int, str]) -> None:
        self.opening = program.scratch(program.fixed_cells)
        self.at_random = program.scratch()
        self.winners = program.scratch(ROWS)
        self.drawn = program.scratch(ROWS)
        self.choices = program.scratch(ROWS)
        self.sites = program.scratch(ROWS)  # of the ending, or of the fault
        self.scores = [program.scratch(ROWS) for _ in range(program.scores.size)]
        self.faulted_rows = program.scratch(ROWS)  # one for each fault
        self.culprits = program.scratch(ROWS)  # likewise
        program.add(_whole_game(choosers))
        program.add(self._batch(program, choosers))

    def _batch(self, program: Program, choosers: Mapping[int, str]) -> Function:
        b = Builder("batch", 3)
        seed, first, count = b.parameters
        faults = b.variable(0)
        end = len(program.opening) if (program.to_guess if choosers else program.to_play) else program.proven_cells
        beyond = Region(Space.STATE, program.position_cells, end - program.position_cells)
        random_seats = b.load(self.at_random) | ~sum(1 << seat for seat in choosers)
        blind = int(not choosers and not program.to_play)
        driving: dict[Region, Operand] = {CHANNELS: b.load(CHANNELS), AUTO: random_seats, BLIND: blind}

        def drive() -> None:
            for cell in _DRIVING:
                b.store(cell, 0, driving.get(cell, 0))

        drive()
        with b.count(0, count) as (row, _):
            b.copy(Region(Space.STATE, 0, program.fixed_cells), 0, self.opening, 0, program.fixed_cells)
            if beyond.size and (choosers or program.to_play):
                b.copy(beyond, 0, program.constants([0] * beyond.size), 0, beyond.size)
            b.store(SEED, 0, deal := b.hash(seed, first + row))
            b.store(DICE, 0, b.hash(deal, DICE_STREAM))
            faulted = b.eq(b.result(Op.TRY, (), "whole game"), FAULTED)
            b.store(self.sites, row, b.select(faulted, b.load(FAULT_SITE), b.load(ASKED)))
            b.store(self.choices, row, b.load(CHOICES))
            results = [(self.winners, WINNERS, 0), (self.drawn, DRAWN, 0)]
            results += [(column, program.scores, seat) for seat, column in enumerate(self.scores)]
            for column, cells, index in results:
                b.store(column, row, b.select(faulted, 0, b.load(cells, index)))
            with b.when(faulted):
                b.store(self.faulted_rows, faults, row)
                b.store(self.culprits, faults, b.load(FAULT_CULPRIT))
                faults.set(faults + 1)
                drive()  # the fault may have cut a search short
            b.note(ALL, GAME_ENDED, faulted)
        return b.finish(faults)


def _whole_game(choosers: Mapping[int, str]) -> Function:
    b = Builder("whole game")
    answer, asked = b.variable(NOTHING), {seat: b.variable(0) for seat in choosers}
    with b.loop() as loop:
        b.call("run", answer)
        b.jump_if(b.eq(b.load(STATUS), Status.OVER.value) if choosers else 1, loop.done)
        for seat, chooser in choosers.items():
            with b.when(b.eq(b.load(SEAT), seat)):
                answer.set(b.call(chooser, asked[seat]))
                asked[seat].set(asked[seat] + 1)
                b.jump(loop.again)
    return b.finish()
