"""The learnt aim, as a kernel. Its weights lie in the table, so new ones need no compiling."""

from array import array
from collections.abc import Sequence

import numpy as np

from etchdsl.bots.learning.features import Features
from etchdsl.bots.learning.lore import ONE, ONE_BITS, UNITS, Lore
from etchdsl.bots.search.worth import WON
from etchdsl.compiler import Plan
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Region
from etchdsl.machine.program import Program

_CELLS = UNITS // 2  # two units share a cell, so that one addition serves both
_OUTPUTS, _WIN, _SPAN, _HEAD = _CELLS, _CELLS + UNITS, _CELLS + UNITS + 1, _CELLS + UNITS + 2  # after the biases
_FINE = 24  # bits, in a forecast


class LearntForecast:
    """It has room for as many lores as it starts with, and uses the one that `current` names."""

    def __init__(self, program: Program, plan: Plan, lores: Sequence[Lore]) -> None:
        self.program, self.features = program, plan.once("features", lambda: Features(plan))
        self._size, self.current = _HEAD + self.features.rows * _CELLS, program.scratch()
        self._cells = program.constants([cell for lore in lores for cell in self._folded(lore)])
        for type, rows in self.features.by_face:
            start = self._cells.start + _HEAD + rows.start * _CELLS
            program.opinions.append((type, Region(self._cells.space, start, len(rows) * _CELLS)))

    def replace(self, table: "array[int]", lores: Sequence[Lore]) -> None:
        for place, lore in enumerate(lores):
            start = self._cells.start + place * self._size
            table[start : start + self._size] = self._folded(lore)

    def _folded(self, lore: Lore) -> "array[int]":
        weights = np.array([lore.weights.get(name, (0,) * UNITS) for name in self.features.names], np.int64)
        rows = np.vstack([lore.biases, self.features.fold(weights)])
        pairs = rows[:, 0::2] + (rows[:, 1::2] << 32)
        return array("q", [*pairs[0], *lore.outputs, lore.win, lore.span]) + array("q", pairs[1:].tobytes())

    def of_position(self, b: Builder, seat: Operand) -> Operand:
        start = b.load(self.current) * self._size
        sums = [b.variable(b.load(self._cells, start + cell)) for cell in range(_CELLS)]

        def add(row: Operand, times: Operand) -> None:
            at = start + _HEAD + row * _CELLS
            for cell, total in enumerate(sums):  # regions of one size need only one check of the bounds
                cells = Region(self._cells.space, self._cells.start + cell, self._cells.size - _CELLS + 1)
                total.set(total + b.load(cells, at) * times)

        self.features.write(self.program, b, seat, add)
        units = [unit for pair in sums for unit in (pair << 32 >> 32, pair + 2**31 >> 32)]
        total: Operand = 0
        for number, unit in enumerate(units):
            total += (b.max(unit, 0) if number else unit) * b.load(self._cells, start + (_OUTPUTS + number))
        total = b.max(-(2**38), b.min(total >> 2 * ONE_BITS - _FINE, 2**38))
        return (total << _FINE) // (b.max(total, 0 - total) + (1 << _FINE)) * (WON >> _FINE)

    def of_ending(self, b: Builder, outcome: Operand, standing: Operand) -> Operand:
        start = b.load(self.current) * self._size
        win, span = b.load(self._cells, start + _WIN), b.load(self._cells, start + _SPAN)
        share = b.max(-2 * ONE, b.min((standing << ONE_BITS) // span, 2 * ONE))
        return (outcome * win * ONE + share * (ONE - win)) * (WON >> 2 * ONE_BITS)
