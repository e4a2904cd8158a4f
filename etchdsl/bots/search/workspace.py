"""The memory that a search works in, and the small routines that all its parts share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from etchdsl import limits
from etchdsl.bots.catalog import Budget
from etchdsl.compiler import Plan, sites
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import FAULTED, Op, Operand, Reg, Region, Space
from etchdsl.machine.program import (
    FUEL,
    MENU,
    MENU_SIZE,
    POSITION_START,
    QUEUE_USED,
    SEAT,
    STATUS,
    SURPRISE,
    Program,
    Status,
)

STUCK = Status.FRESH.value  # the status that a search gives to a position after a fault
LOWEST = -(2**61)  # below the worth of any position
WIDE = 100  # more answers than this would not all find a place in the shortlist
_DEEPEST = 40  # answers in one plan
_STACK_CELLS = 1_000_000  # a game with a huge position gets shorter plans instead of more memory
_FUEL_BITS = 8  # as a power of two: the loop turns that take about as long as a search's step
_LANES, _STRIDE = 4, 16
_MULTIPLIER = 0x5851F42D4C957F2D  # Knuth's, for MMIX
_FOLD = 19  # a few cells are folded into one by shifting, which is quicker than a multiplication for each


class Workspace:
    def __init__(self, program: Program, plan: Plan, is_learnt: bool = False) -> None:
        self.program, self.secret, self.is_learnt = program, plan.layout.secret, is_learnt
        self.has_aim = is_learnt or program.has_aim
        self.has_horizon = self.has_aim and program.has_horizon
        self.branches = program.constants(  # by site: how many its choice has. An answer ends in its branch's number
            [len(site.options) if isinstance(site, sites.Choice) else 1 for site in plan.sites]
        )
        self.state = Region(Space.STATE, 0, program.position_cells)
        self.depth = max(2, min(_DEEPEST, _STACK_CELLS // self.state.size))
        self.budget = program.scratch(len(Budget._fields))
        self.spent = program.scratch()  # in steps
        self.first_points = program.scratch()  # of the first plan judged on this guess
        self.telling = program.scratch()  # 1 once two plans have fared differently on one guess
        self.rollouts = Memo(program, 14, 2)  # the worth and the steps of each
        self._write_step()
        self._write_fingerprint()
        self._write_offered()

    def name(self, name: str) -> str:
        """A program may hold a search of each sort."""
        return f"learnt search: {name}" if self.is_learnt else f"search: {name}"

    @contextmanager
    def function(self, name: str, parameters: int = 0) -> Iterator[Builder]:
        b = Builder(self.name(name), parameters)
        yield b
        self.program.add(b.finish())

    def define(self, name: str, parameters: int, write: Callable[[Builder], None]) -> None:
        with self.function(name, parameters) as b:
            write(b)

    def call(self, b: Builder, name: str, *arguments: Operand) -> Reg:
        return b.call(self.name(name), *arguments)

    def allowed(self, b: Builder, what: str) -> Reg:
        return b.load(self.budget, Budget._fields.index(what))

    def spend(self, b: Builder, steps: Operand) -> None:
        b.store(self.spent, 0, b.load(self.spent) + steps)

    def contrast(self, b: Builder, points: Operand) -> None:
        """Note how a plan has fared, for `telling`."""
        first = b.load(self.first_points)
        b.store(self.first_points, 0, first_known := b.select(b.eq(first, LOWEST), points, first))
        b.store(self.telling, 0, b.load(self.telling) | b.ne(first_known, points))

    # Positions

    def shelf(self, positions: int = 1) -> Region:
        return self.program.scratch(positions * self.state.size)

    def save(self, b: Builder, shelf: Region, place: Operand = 0) -> None:
        start = place * self.state.size
        b.copy(shelf, start, self.state, 0, b.load(QUEUE_USED) + self.program.fixed_cells)

    def restore(self, b: Builder, shelf: Region, place: Operand = 0) -> None:
        start = place * self.state.size
        cells = b.load(shelf, start + QUEUE_USED.start) + self.program.fixed_cells
        b.copy(self.state, 0, shelf, start, cells)

    def asks(self, b: Builder, seat: Operand) -> Operand:
        return b.eq(b.load(STATUS), Status.ASKING.value) & b.eq(b.load(SEAT), seat)

    def surprised(self, b: Builder, seat: Operand) -> Operand:
        """Whether the last step showed the seat something new."""
        return b.load(SURPRISE) >> seat & 1

    def _write_step(self) -> None:
        with self.function("step", 1) as b:
            b.store(SURPRISE, 0, 0)
            self.spend(b, 1)
            with b.when(b.eq(b.result(Op.TRY, (b.parameters[0],), "run"), FAULTED)):
                b.store(STATUS, 0, STUCK)
                # Or a search would sit through the same endless loop thousands of times.
                self.spend(b, limits.STEPS - b.load(FUEL) >> _FUEL_BITS)

    def _write_fingerprint(self) -> None:
        """A hash of the position. Several sums run side by side, so that no multiplication waits for another."""
        with self.function("fingerprint") as b:
            sums = [b.variable(0) for _ in range(_LANES)]
            even = (self.program.fixed_cells - POSITION_START) // _STRIDE * _STRIDE
            if even:
                with b.count(0, even, _STRIDE) as (index, _):
                    for number, lane in enumerate(sums):
                        folded: Operand = 0
                        for offset in range(number, _STRIDE, _LANES):
                            cells = Region(Space.STATE, POSITION_START + offset, even - offset)
                            folded = (folded ^ folded << _FOLD) + b.load(cells, index)
                        lane.set(lane * _MULTIPLIER + folded)
            end = b.load(QUEUE_USED) + self.program.fixed_cells
            with b.count(POSITION_START + even, end) as (index, _):
                sums[0].set(sums[0] * _MULTIPLIER + b.load(self.state, index))
            left = b.hash(b.hash(sums[0], 0), sums[1])
            right = b.hash(b.hash(sums[2], 1), sums[3])
            b.give(b.hash(left, right))

    def _write_offered(self) -> None:
        with (
            self.function("offered", 1) as b,
            b.count(0, b.load(MENU_SIZE)) as (index, _),
            b.when(b.eq(b.load(MENU, index), b.parameters[0])),
        ):
            b.give(1)


class Memo:
    """Remembers a few cells for each of some fingerprints. A newcomer may push out an older entry."""

    def __init__(self, program: Program, bits: int, cells: int) -> None:
        self.mask, self.width = (1 << bits) - 1, cells + 1
        self.cells, self.era = program.scratch(self.width << bits), program.scratch()

    def clear(self, b: Builder) -> None:
        b.store(self.era, 0, b.load(self.era) + _MULTIPLIER)

    def find(self, b: Builder, key: Reg) -> tuple[Operand, Operand]:
        """The key's entry, and whether it holds this key."""
        entry = (key & self.mask) * self.width
        return entry, b.eq(b.load(self.cells, entry), key + b.load(self.era))

    def read(self, b: Builder, entry: Operand, cell: int = 0) -> Reg:
        return b.load(self.cells, entry + (cell + 1))

    def write(self, b: Builder, entry: Operand, key: Reg, *values: Operand) -> None:
        for cell, value in enumerate((key + b.load(self.era), *values)):
            b.store(self.cells, entry + cell, value)


def below(scrambled: Operand, count: Operand) -> Operand:
    """A number from 0 to `count` - 1, out of a hash."""
    return (scrambled & 2**32 - 1) * count >> 32
