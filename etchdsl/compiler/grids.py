"""Lower the two things about squares that no chart holds. See `checker.grids`."""

from etchdsl.language.grids import DIRECTIONS, Grid
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Op, Operand


def heading(square: Operand, direction: Operand) -> Operand:
    """The place of the two together in a chart."""
    return square * len(DIRECTIONS) + direction


def distance(b: Builder, grid: Grid, one: Operand, other: Operand) -> Operand:
    """In steps along rows and columns."""
    one, other = (b.compute(Op.MOD, square, grid.size) for square in (one, other))
    down, across = (b.compute(op, one, grid.columns) - b.compute(op, other, grid.columns) for op in (Op.DIV, Op.MOD))
    return b.max(down, 0 - down) + b.max(across, 0 - across)
