"""Describe a position to a seat in numbers with names, such as "my hand: cost" for the sum of that figure.

A position is a sum of rows: one for each card as it lies, and one or two for each counter. A row
holds a few features. So a forecast adds up one row of weights for each, however many figures a card has.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from etchdsl import limits
from etchdsl.cards.model import Figure, TraitUse
from etchdsl.compiler import Plan
from etchdsl.compiler.code import function_of
from etchdsl.compiler.layout import Stock
from etchdsl.language import checked
from etchdsl.language.types import FLAG, Base, Type
from etchdsl.language.walk import walk_rules
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Op, Operand, Region, Space
from etchdsl.machine.program import FUEL, PHASE, PLAYERS, SEAT, STATUS, Program, Status

Row = dict[str, int]
Add = Callable[[Operand, Operand], None]  # writes the code that takes in a row, so many times
Ints = NDArray[np.int64]

LARGEST = 2**15 - 1  # a figure or a counter counts as no more than this
_STEPS = (1, 2, 3, 4, 6, 8, 12)  # a number is also told as "at least" each, since the last life counts for most
_MOST_TESTS = 4  # of the rules' own, as each is worked out in every position
_MOST_NAMED = 64  # with more designs or members than this, there are too few games to learn of each by name


class _Probe(NamedTuple):
    """A cell. Its number, kept within `rows`, picks a row."""

    cell: int
    first: int
    rows: int
    unit: int = 0  # a row that is taken as many times as the number says. Row 0 is empty
    lowest: int = 0  # the number that picks the first row
    faces: int = 0  # for a card with levels, the cell at which its type's faces start


class _Mark(NamedTuple):
    """Something that each card has. It counts apart for each place."""

    read: Callable[[Builder, Operand], Operand]
    firsts: list[int]  # by seat and spot


class Features:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.layout, self.seats = plan, plan.layout, range(plan.layout.seats)
        self._read = {part.field for part in walk_rules(plan.rules) if isinstance(part, checked.Figure)}
        self._numbers: dict[str, int] = {}
        self._starts, self._entries = [0, 0], list[tuple[int, int]]()
        self._blocks: dict[tuple[str, ...], int] = {}
        self.by_face: list[tuple[str, range]] = []  # the blocks with a row for each face of a type
        self._unseen: set[str] = set()
        self._faces = {name: list(self._describe(name)) for name in plan.tables.pieces}
        self._probes = [list(self._probes_for(seat)) for seat in self.seats]
        self._spots = {
            stock: self._by_spot(stock, "", self._faces[stock.name]) for stock in plan.layout.stocks.values()
        }
        self._marks = {stock: list(self._marks_on(stock)) for stock in self._spots}
        self.names, self.rows = list(self._numbers), len(self._starts) - 1
        self._row_starts = np.array(self._starts)
        self._columns, self._values = np.array(self._entries).T

    @property
    def details(self) -> list[str]:
        """Which of a player's cards are in the hand or the deck is mostly luck, though some would seem to count."""
        parts = (name.partition(": ") for name in self.names)
        return [f"{label}: {what}" for label, _, what in parts if label in self._unseen and what != "cards"]

    # The rows

    def _block(self, labels: Sequence[str], rows: Sequence[Row]) -> int:
        """Gives the first of the rows. Each counts under every label."""
        if (key := tuple(labels)) not in self._blocks:
            first = self._blocks[key] = len(self._starts) - 1
            self.by_face += [
                (type, range(first, first + len(rows))) for type, own in self._faces.items() if own is rows
            ]
            for row in rows:
                for name, value in row.items():
                    for label in labels if value else ():
                        number = self._numbers.setdefault(f"{label}: {name}", len(self._numbers))
                        self._entries.append((number, max(-LARGEST, min(value, LARGEST))))
                self._starts.append(len(self._entries))
        return self._blocks[key]

    def _describe(self, card_type: str) -> Iterator[Row]:
        """Each face. A figure that no rule reads is left out, so that a change to it changes nothing."""
        pieces, fields = self.plan.tables.pieces[card_type], self.plan.rules.schema.card_types[card_type].fields
        has_few = len({card.id for card, _ in pieces}) <= _MOST_NAMED
        for card, _ in pieces:
            for level, face in card.faces.items():
                row = {"cards": 1, "level": level or 0, f"id {card.id}": int(has_few)}
                for field in fields.values():
                    if field in self._read or field.type.base is Base.TRAIT:
                        for name, value in self._parts(field.name, face[field.name], field.type):
                            row[name] = row.get(name, 0) + value
                yield row

    def _parts(self, name: str, figure: Figure, type: Type) -> Iterator[tuple[str, int]]:
        match figure:
            case int():
                yield name, int(figure)
            case str() if type.base is Base.KIND:
                yield f"{name} is {figure}", 1
            case TraitUse():
                yield f"has {figure.name}", 1
                yield f"{figure.name} by", sum(each for each in figure.arguments if isinstance(each, int))
            case list():
                for item in figure:
                    yield from self._parts(name, item, type)
            case dict():  # a group's numbers mean most together with its kinds, as in an attack of 3
                fields = [field for field in self.plan.rules.schema.groups[type.name].values() if field in self._read]
                kinds = [figure[field.name] for field in fields if field.type.base is Base.KIND and not field.type.many]
                for field in fields:
                    for sort in ["", *(f" of {kind}" for kind in kinds if field.type.base is Base.NUMBER)]:
                        yield from self._parts(f"{name}.{field.name}{sort}", figure[field.name], field.type)

    def _side(self, other: int, seat: int) -> str:
        if other == seat:
            return "my"
        return "partner's" if self.plan.rules.together or self.layout.team(seat) >> other & 1 else "rival's"

    def _whose(self, holding: checked.Holding, owner: int, seat: int) -> str:
        if holding.owner is None:
            return "the"
        if holding.owner.base is Base.PLAYER:
            return self._side(owner, seat)
        if self.plan.rules.teams and holding.owner.name == "Team":
            return "our" if owner == seat % self.plan.rules.teams else "their"
        if (holder := self.layout.seat_of(holding, owner)) != NOTHING:
            return f"{self._side(holder, seat)} square {owner % self.plan.rules.grids[holding.owner.name].size}'s"
        members = self.plan.rules.schema.kinds[holding.owner.name]
        return f"{members[owner]}'s" if len(members) <= _MOST_NAMED else f"any {holding.owner.name}'s"

    def _by_spot(self, stock: Stock, what: str, rows: Sequence[Row]) -> list[int]:
        """A card also counts among all those of its owner, so that what is learnt of it holds wherever it goes."""
        firsts = []
        for seat, (zone, owner) in product(self.seats, stock.spots):
            whose = self._whose(zone, owner, seat)
            firsts.append(self._block([f"{whose} {zone.name}{what}", f"{whose} {stock.name}s{what}"], rows))
            if zone.owner and zone.visibility != "visible":
                self._unseen.add(f"{whose} {zone.name}")
        return firsts

    def _marks_on(self, stock: Stock) -> Iterator[_Mark]:
        def firsts(what: str) -> list[int]:
            return self._by_spot(stock, what, [{"sum": 1}])

        for counter in self.layout.card_counters(stock.name):
            if counter.type.base in (Base.NUMBER, Base.FLAG):
                yield _Mark(partial(_counted, self.layout.counters[counter]), firsts(f"'s {counter.name}"))
        # Where figures are revealed one by one, it matters of which cards. The rules' own tests tell cards apart.
        flags = (value for value in self.plan.rules.values.values() if value.formula.type == FLAG)
        tests = [flag for flag in flags if [each.type for each in flag.parameters] == [Type(Base.CARD, stock.name)]]
        for fields in dict.fromkeys([*((field,) for field in stock.told), tuple(stock.told)] if stock.told else []):
            for test in [None, *tests[:_MOST_TESTS]]:
                what = f" with {' and '.join(field.name for field in fields)} told{f', if {test.name}' if test else ''}"
                yield _Mark(partial(_is_told, [stock.told[field] for field in fields], test), firsts(what))

    def _probes_for(self, seat: int) -> Iterator[_Probe]:
        def pick(cell: int, label: str, names: Sequence[str], lowest: int = 0) -> _Probe:
            return _Probe(cell, self._block([label], [{name: 1} for name in names]), len(names), 0, lowest)

        def number(cell: int, label: str) -> _Probe:
            rows = [{f"at least {step}": int(count >= step) for step in _STEPS} for count in range(_STEPS[-1] + 1)]
            first = self._block([label], [*rows, {"number": 1}])
            return _Probe(cell, first, len(rows), first + len(rows))

        def player(cell: int, label: str) -> _Probe:
            sides = [self._side(other, seat) for other in self.seats]
            self._blocks.pop((label,), None)  # its rows differ from seat to seat
            return pick(cell, label, sides)

        layout, program = self.layout, self.plan.program
        yield pick(PHASE.start, "phase", ["none", *program.phases], -1)
        yield pick(STATUS.start, "turn", ["goes on", "is over"], Status.ASKING.value)
        yield player(SEAT.start, "acting")
        yield number(PLAYERS.start, "players")
        yield from (number(cell.start, name) for name, cell in program.rounds.items())
        for stock in layout.stocks.values():
            for zone, owner in stock.spots:
                label, length = f"{self._whose(zone, owner, seat)} {zone.name}", stock.regions[zone].start
                if zone.shape != "zone":
                    yield number(length := length + owner * stock.stride(zone), f"{label}'s length")
                if zone.shape == "line" and stock.size:
                    yield self._card(length + 1, f"{label}'s first", stock.name)
        for counter, cells in layout.counters.items():
            for owner in range(0 if counter.owner and counter.owner.base is Base.CARD else cells.size):
                cell, label = cells.start + owner, f"{self._whose(counter, owner, seat)} {counter.name}"
                match counter.type.base:
                    case Base.NUMBER:
                        yield number(cell, label)
                    case Base.FLAG:
                        yield pick(cell, label, ["no", "yes"])
                    case Base.KIND if (
                        0 < len(members := self.plan.rules.schema.kinds[counter.type.name]) <= _MOST_NAMED
                    ):
                        yield pick(cell, label, members)
                    case Base.PLAYER:
                        yield player(cell, label)
                    case Base.CARD if self._faces[counter.type.name]:
                        yield self._card(cell, label, counter.type.name)

    def _card(self, cell: int, label: str, card_type: str) -> _Probe:
        rows, faces = self._faces[card_type], self.layout.faces.get(card_type)
        return _Probe(cell, self._block([label], rows), len(rows), faces=faces.start if faces else 0)

    # A position's rows

    def write(self, program: Program, b: Builder, seat: Operand, add: Add) -> None:
        """Code that goes through the rows of the position in the state."""
        state, width = Region(Space.STATE, 0, program.fixed_cells), len(_Probe._fields)
        probes = program.constants([cell for probes in self._probes for probe in probes for cell in probe])
        each = probes.size // len(self.seats)
        with b.count(seat * each, seat * each + each, width) as (at, loop):
            b.jump_if(b.eq(number := b.load(state, b.load(probes, at)), NOTHING), loop.again)
            first, rows, unit, lowest, faces = (b.load(probes, at + part) for part in range(1, width))
            with b.when(faces):
                number.set(b.load(state, faces + number))
            add(first + b.max(0, b.min(number - lowest, rows - 1)), 1)
            with b.when(b.select(unit, number, 0)):
                add(unit, _limited(b, number))
        for stock, firsts in self._spots.items():
            levels = self.layout.faces.get(stock.name)
            with b.count(0, stock.size) as (card, loop):
                b.jump_if((spot := b.load(stock.where, card)) < 0, loop.again)
                place = seat * len(stock.spots) + spot
                add(b.load(program.constants(firsts), place) + (b.load(levels, card) if levels else card), 1)
                for mark in self._marks[stock]:
                    with b.when(count := mark.read(b, card)):
                        add(b.load(program.constants(mark.firsts), place), count)

    @property
    def most_rows(self) -> int:
        """In one position."""
        return 2 * len(self._probes[0]) + sum(stock.size * (1 + len(marks)) for stock, marks in self._marks.items())

    def gather(self, positions: Ints, rows: Ints, times: Ints, count: int) -> NDArray[np.int16]:
        """The features of some positions, from a list of their rows."""
        sizes = self._row_starts[rows + 1] - self._row_starts[rows]
        entries = np.repeat(self._row_starts[rows] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        cells = np.repeat(positions, sizes) * len(self.names) + self._columns[entries]
        sums = np.bincount(cells, np.repeat(times, sizes) * self._values[entries], count * len(self.names))
        return sums.clip(-LARGEST, LARGEST).astype(np.int16).reshape(count, len(self.names))

    def fold(self, weights: Ints) -> Ints:
        """From weights by feature to weights by row."""
        running = np.zeros((len(self._values) + 1, weights.shape[1]), np.int64)
        np.cumsum(weights[self._columns] * self._values[:, None], axis=0, out=running[1:])
        folded: Ints = np.diff(running[self._row_starts], axis=0)
        return folded


def _counted(cells: Region, b: Builder, card: Operand) -> Operand:
    number = b.load(cells, card)
    return b.select(b.eq(number, NOTHING), 0, _limited(b, number))


def _is_told(figures: Sequence[Region], test: checked.Value | None, b: Builder, card: Operand) -> Operand:
    is_so = b.variable(1)
    for knowers in figures:
        is_so.set(is_so & b.ne(b.load(knowers, card), 0))
    if test:
        with b.when(is_so):
            b.store(FUEL, 0, limits.STEPS)
            is_so.set(b.eq(b.result(Op.TRY, (card,), function_of(test)), 1))
    return is_so


def _limited(b: Builder, number: Operand) -> Operand:
    return b.max(-LARGEST, b.min(number, LARGEST))
