"""Keep the rows of the latest position that each seat was shown. The next differs from it in only a few."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from etchdsl.bots.learning.features import LARGEST, Watch
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import FAULTED, NOTHING, Operand, Region
from etchdsl.machine.program import Program

Add = Callable[[Builder, Operand, Operand, Operand], None]  # writes the code that adds for a seat a row, so many times

_EXCHANGE = "tally: exchange"


class Tally:
    """Each thing that is watched has a slot for each seat."""

    def __init__(self, program: Program, watches: Sequence[Watch], seats: int, add: Add) -> None:
        self.program, self.watches, self._seats = program, watches, seats
        self.slots = sum(watch.size + bool(watch.source) for watch in self.watches)
        self._seen, self.rows, self.times = (program.scratch(self.slots * seats) for _ in range(3))
        b = Builder(_EXCHANGE, 4)
        seat, slot, row, times = b.parameters
        with b.when(earlier := b.load(self.times, slot)):
            add(b, seat, b.load(self.rows, slot), 0 - earlier)
        with b.when(times):
            add(b, seat, row, times)
        b.store(self.rows, slot, row)
        b.store(self.times, slot, times)
        program.add(b.finish())

    def empty(self, b: Builder, seat: Operand) -> None:
        with b.count(seat * self.slots, seat * self.slots + self.slots) as (slot, _):
            b.store(self._seen, slot, FAULTED)  # which nothing reads as
            b.store(self.times, slot, 0)

    def update(self, b: Builder, seat: Operand) -> None:
        """To the position in the state."""
        start = 0
        for watch in self.watches:
            first = seat * self.slots + start
            if watch.source:
                with self._if_new(b, first + watch.size, _hashed(b, watch.source)):
                    self._look_at_all(b, watch, seat, first)
            else:
                self._look_at_all(b, watch, seat, first)
            start += watch.size + bool(watch.source)

    def _look_at_all(self, b: Builder, watch: Watch, seat: Operand, first: Operand) -> None:
        if watch.size == 1:
            self._look(b, watch, seat, 0, first)
            return
        with b.count(0, watch.size) as (place, _):
            self._look(b, watch, seat, place, first + place)

    def _look(self, b: Builder, watch: Watch, seat: Operand, place: Operand, slot: Operand) -> None:
        number = watch.read(b, seat if watch.is_own else place)
        spot = b.load(watch.where, place) if watch.where else place
        with self._if_new(b, slot, number + (spot << 48) if watch.where else number):
            first = b.load(
                self.program.constants(watch.firsts), seat * (len(watch.firsts) // self._seats) + b.max(spot, 0)
            )
            row = first + b.max(0, b.min(number, watch.rows - 1)) if watch.rows else first
            times = 1 if watch.rows else b.max(-LARGEST, b.min(number, LARGEST))
            b.call(_EXCHANGE, seat, slot, row, b.select(b.eq(number, NOTHING) | (spot < 0), 0, times))

    @contextmanager
    def _if_new(self, b: Builder, slot: Operand, seen: Operand) -> Iterator[None]:
        with b.when(b.ne(seen, b.load(self._seen, slot))):
            b.store(self._seen, slot, seen)
            yield


def _hashed(b: Builder, cells: Region) -> Operand:
    total = b.variable(0)
    with b.count(0, cells.size) as (place, _):
        total.set(b.hash(total, b.load(cells, place)))
    return total
