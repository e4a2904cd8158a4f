"""The learnt aim, as a kernel. Its weights lie in the table, so new ones need no compiling."""

from array import array
from collections.abc import Sequence

import numpy as np

from etchdsl.bots.learning.features import Features, Ints
from etchdsl.bots.learning.lore import ONE, ONE_BITS, UNITS, Lore
from etchdsl.bots.learning.tally import Tally
from etchdsl.bots.search.worth import WON
from etchdsl.compiler import Plan
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Region
from etchdsl.machine.program import Program

_CELLS = UNITS // 2  # two units share a cell, so that one addition serves both
_OUTPUTS, _WIN, _SPAN, _HEAD = _CELLS, _CELLS + UNITS, _CELLS + UNITS + 1, _CELLS + UNITS + 2  # after the biases
_FINE = 24  # bits, in a forecast


class LearntForecast:
    """It uses the lore that `current` named at the last `start`. Only blank ones can be replaced."""

    def __init__(self, program: Program, plan: Plan, lores: Sequence[Lore]) -> None:
        self.program, self.features = program, Features(plan, lores[0].prices)
        self._size, self.current = _HEAD + self.features.rows * _CELLS, program.scratch()
        by_lore = [self._rows(lore) for lore in lores]
        self._cells = program.constants([cell for each in map(_packed, lores, by_lore) for cell in each])
        seats = plan.layout.seats
        self._sums, self._started = program.scratch(seats * _CELLS), program.scratch()  # a bit for each seat
        watches = self.features.watches
        if all(lore.weights for lore in lores):  # most counters are always the same at a horizon, and so have no weight
            weighty = np.any([each.any(axis=1) for each in by_lore], axis=0)
            watches = [
                each for each in watches if any(weighty[at : at + max(1, each.rows)].any() for at in set(each.firsts))
            ]
        self.tally = Tally(program, watches, seats, self._add)
        for type, rows in self.features.by_face:
            start = self._cells.start + _HEAD + rows.start * _CELLS
            program.opinions.append((type, Region(self._cells.space, start, len(rows) * _CELLS)))

    def replace(self, table: "array[int]", lores: Sequence[Lore]) -> None:
        for place, lore in enumerate(lores):
            start = self._cells.start + place * self._size
            table[start : start + self._size] = _packed(lore, self._rows(lore))

    def _rows(self, lore: Lore) -> Ints:
        return self.features.fold(
            np.array([lore.weights.get(name, (0,) * UNITS) for name in self.features.names], np.int64)
        )

    def start(self, b: Builder) -> None:
        b.store(self._started, 0, 0)

    def _add(self, b: Builder, seat: Operand, row: Operand, times: Operand) -> None:
        at, own = b.load(self.current) * self._size + _HEAD + row * _CELLS, seat * _CELLS
        for sums, weights in zip(_staggered(self._sums), _staggered(self._cells), strict=True):
            b.store(sums, own, b.load(sums, own) + b.load(weights, at) * times)

    def of_position(self, b: Builder, seat: Operand) -> Operand:
        start, own = b.load(self.current) * self._size, seat * _CELLS
        with b.when(~b.load(self._started) >> seat & 1):
            b.store(self._started, 0, b.load(self._started) | 1 << seat)
            b.copy(self._sums, own, self._cells, start, _CELLS)
            self.tally.empty(b, seat)
        self.tally.update(b, seat)
        sums = [b.load(cells, own) for cells in _staggered(self._sums)]
        units = [unit for pair in sums for unit in (pair << 32 >> 32, pair + 2**31 >> 32)]
        total: Operand = 0
        for number, (unit, outputs) in enumerate(zip(units, _staggered(self._cells, UNITS), strict=True)):
            total += (b.max(unit, 0) if number else unit) * b.load(outputs, start + _OUTPUTS)
        total = b.max(-(2**38), b.min(total >> 2 * ONE_BITS - _FINE, 2**38))
        return (total << _FINE) // (b.max(total, 0 - total) + (1 << _FINE)) * (WON >> _FINE)

    def of_ending(self, b: Builder, outcome: Operand, standing: Operand) -> Operand:
        start = b.load(self.current) * self._size
        win, span = b.load(self._cells, start + _WIN), b.load(self._cells, start + _SPAN)
        share = b.max(-2 * ONE, b.min((standing << ONE_BITS) // span, 2 * ONE))
        return (outcome * win * ONE + share * (ONE - win)) * (WON >> 2 * ONE_BITS)


def _packed(lore: Lore, rows: Ints) -> "array[int]":
    rows = np.vstack([lore.biases, rows])
    pairs = rows[:, 0::2] + (rows[:, 1::2] << 32)
    return array("q", [*pairs[0], *lore.outputs, lore.win, lore.span]) + array("q", pairs[1:].tobytes())


def _staggered(cells: Region, count: int = _CELLS) -> list[Region]:
    """One index finds neighbouring cells in them. As they are of one size, it needs only one check of the bounds."""
    return [Region(cells.space, cells.start + cell, cells.size - count + 1) for cell in range(count)]
