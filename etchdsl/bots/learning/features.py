"""Describe a position to a seat in numbers with names, such as "my hand: cost" for the sum of that figure.

A position is a sum of rows: one for each card as it lies, and one or two for each counter. A row
holds a few features. So a forecast adds up one row of weights for each, however many figures a card has.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from etchdsl import limits
from etchdsl.cards.model import Figure, TraitUse
from etchdsl.compiler import Plan
from etchdsl.compiler.bit_sets import BitSet, cells_for, each_word
from etchdsl.compiler.code import function_of
from etchdsl.compiler.layout import Stock, owned_by_player
from etchdsl.compiler.stocks import each_card
from etchdsl.compiler.tables import INDEXED
from etchdsl.language import checked, progress
from etchdsl.language.types import FLAG, NUMBER, Base, Type
from etchdsl.language.walk import walk_rules
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Op, Operand, Region, Space
from etchdsl.machine.program import FUEL, PHASE, PLAYERS, SEAT, STATUS, Status

Row = dict[str, int]
Read = Callable[[Builder, Operand], Operand]  # writes the code that gives a number for the thing at a place
Labels = Callable[[int, int], list[str]]  # for a seat, those of the thing at a place
Ints = NDArray[np.int64]

LARGEST = 2**15 - 1  # a figure or a counter counts as no more than this
_HOW_MANY = "how many"  # no figure can have this name
_STEPS = range(1, 13)  # a number is also told as "at least" each, since the last life counts for most
_AT_LEAST = [{f"at least {step}": int(count >= step) for step in _STEPS} for count in range(_STEPS[-1] + 1)]
_MOST_TESTS = 4  # of the rules' own, as each is worked out in every position
_MOST_NAMED = 64  # with more members than this, there are too few games to learn of each by name


class Watch(NamedTuple):
    """Like things in a position, such as the cards of one type. Each is one row, or none if it reads NOTHING."""

    size: int
    read: Read
    firsts: list[int]  # by seat, and then by thing or by its `where`: the first of its rows
    rows: int  # the reading picks one of so many. With 0 there is one, and the reading says how often it counts
    where: Region | None = None
    source: Region | None = None  # a few cells from which all the readings follow
    is_own: bool = False  # the one thing is the seat's own, so `read` is given the seat


class Features:
    """A card keeps any of these `prices` through later edits.

    Dear cards tend to be good, and bots learn that. But a card that is made cheaper is no worse to have.
    """

    def __init__(self, plan: Plan, prices: Mapping[str, int]) -> None:
        self.prices, self._priced = dict(prices), progress.prices(plan.rules)
        self.plan, self.layout, self.seats = plan, plan.layout, range(plan.layout.seats)
        parts = list(walk_rules(plan.rules))
        self._read = {part.field for part in parts if isinstance(part, checked.Figure)}
        self._named = {(part.type.name, part.value) for part in parts if isinstance(part, checked.Const)}
        self._numbers: dict[str, int] = {}
        self._starts, self._entries = [0, 0], list[tuple[int, int]]()  # row 0 is empty
        self._blocks: dict[tuple[object, ...], int] = {}
        self.by_face: list[tuple[str, range]] = []  # the blocks with a row for each face of a type
        self._unseen: set[str] = set()
        self._faces = {name: list(self._describe(name)) for name in plan.tables.pieces}
        self.watches = [*self._on_progress(), *self._on_counters()]
        for stock in plan.layout.stocks.values():
            self.watches += [*self._on_cards(stock), *self._on_zones(stock)]
        self.deck_watches = [watch for deck in progress.own_decks(plan.rules) for watch in self._on_deck(deck)]
        self.watches += self.deck_watches
        self.names, self.rows = list(self._numbers), len(self._starts) - 1
        self._row_starts = np.array(self._starts)
        self._columns, self._values = np.array(self._entries).T

    @property
    def details(self) -> list[str]:
        """Which of a player's cards are in the hand or the deck is mostly luck, and an id adds little to figures."""
        parts = (name.partition(": ") for name in self.names)
        return [
            f"{label}: {what}"
            for label, _, what in parts
            if (label in self._unseen and what != _HOW_MANY) or what.startswith("id ")
        ]

    # The rows

    def _block(self, labels: Sequence[str], rows: Sequence[Row], is_shared: bool = True) -> int:
        """Gives the first of the rows. Each counts under every label."""
        if (key := (*labels, *rows[0], len(rows))) not in self._blocks or not is_shared:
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
        """Each face. A figure that no rule reads is left out, and so is an id that no rule names."""
        pieces, fields = self.plan.tables.pieces[card_type], self.plan.rules.schema.card_types[card_type].fields
        named = {card.id for number, (card, _) in enumerate(pieces) if (card_type, number) in self._named}
        for card, _ in pieces:
            for level, face in card.faces.items():
                row = {_HOW_MANY: 1, "level": level or 0, f"id {card.id}": int(card.id in named)}
                for field in fields.values():
                    if field in self._read or field.type.base is Base.TRAIT:
                        figure = face[field.name]
                        if field in self._priced and isinstance(figure, int):
                            key = f"{card_type} {card.id}{f' at level {level}' if level else ''}: {field.name}"
                            figure = self.prices.setdefault(key, max(-LARGEST, min(int(figure), LARGEST)))
                        for name, value in self._parts(field.name, figure, field.type):
                            row[name] = row.get(name, 0) + value
                yield row

    def _parts(self, name: str, figure: Figure, type: Type) -> Iterator[tuple[str, int]]:
        match figure:
            case int():
                yield name, int(figure)
            case str():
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

    def _whose(self, holding: checked.Holding, owner: int, seat: int) -> list[str]:
        """What a member of a kind has also counts as any member's, so that each teaches of the others."""
        if holding.owner is None:
            return ["the"]
        if holding.owner.base is Base.PLAYER:
            return [self._side(owner, seat)]
        if self.plan.rules.teams and holding.owner.name == "Team":
            return ["our" if owner == seat % self.plan.rules.teams else "their"]
        if (holder := self.layout.seat_of(holding, owner)) != NOTHING:
            side, square = self._side(holder, seat), owner % self.plan.rules.grids[holding.owner.name].size
            return [f"{side} square {square}'s", f"{side} squares'"]
        members = self.plan.rules.schema.kinds[holding.owner.name]
        pooled = f"any {holding.owner.name}'s"
        return [f"{members[owner]}'s", pooled] if len(members) <= _MOST_NAMED else [pooled]

    def _labels(self, holding: checked.Holding, what: str = "") -> Labels:
        return lambda seat, owner: [f"{whose} {holding.name}{what}" for whose in self._whose(holding, owner, seat)]

    # What is watched

    def _picked(self, count: int, read: Read, labels: Labels, rows: Sequence[Row]) -> Watch:
        firsts = [self._block(labels(seat, place), rows) for seat, place in product(self.seats, range(count))]
        return Watch(count, read, firsts, len(rows))

    def _counted(self, count: int, read: Read, labels: Labels) -> list[Watch]:
        plain = self._picked(count, read, labels, [{"number": 1}])._replace(rows=0)
        return [plain, self._picked(count, read, labels, _AT_LEAST)]

    def _players(self, cells: Region, labels: Labels) -> Watch:
        firsts = []
        for seat in self.seats:
            rows = [{self._side(other, seat): 1} for other in self.seats]
            firsts += [self._block(labels(seat, place), rows, is_shared=False) for place in range(cells.size)]
        return Watch(cells.size, _cell(cells), firsts, len(self.seats))

    def _cards(self, count: int, read: Read, labels: Labels, card_type: str) -> Watch:
        face = partial(_face, read, self.layout.faces.get(card_type))
        return self._picked(count, face, labels, self._faces[card_type])

    def _on_progress(self) -> Iterator[Watch]:
        program = self.plan.program
        yield self._picked(1, _cell(PHASE, -1), _as("phase"), _one_of(["none", *program.phases]))
        yield self._picked(1, _cell(STATUS, Status.ASKING.value), _as("turn"), _one_of(["goes on", "is over"]))
        yield self._players(SEAT, _as("acting"))
        for name, cell in {"players": PLAYERS, **program.rounds}.items():
            yield from self._counted(1, _cell(cell), _as(name))

    def _on_counters(self) -> Iterator[Watch]:
        for counter, cells in self.layout.counters.items():
            if counter.owner and counter.owner.base is Base.CARD:
                continue
            read, labels = _cell(cells), self._labels(counter)
            match counter.type.base:
                case Base.NUMBER:
                    yield from self._counted(cells.size, read, labels)
                case Base.FLAG:
                    yield self._picked(cells.size, read, labels, [{"yes": 0}, {"yes": 1}])
                case Base.KIND if 0 < len(members := self.plan.rules.schema.kinds[counter.type.name]) <= _MOST_NAMED:
                    yield self._picked(cells.size, read, labels, _one_of(members))
                case Base.PLAYER:
                    yield self._players(cells, labels)
                case Base.CARD if self._faces[counter.type.name]:
                    yield self._cards(cells.size, read, labels, counter.type.name)

    def _by_spot(self, stock: Stock, what: str, read: Read, rows: Sequence[Row]) -> Watch:
        """A card also counts among all those of its owner, so that what is learnt of it holds wherever it goes."""
        firsts = []
        for seat, (zone, owner) in product(self.seats, stock.spots):
            whose, labels = self._whose(zone, owner, seat)[-1], self._labels(zone, what)(seat, owner)
            if sum(other.owner == zone.owner for other in stock.zones) > 1:
                labels.append(f"{whose} {stock.name}s{what}")
            firsts.append(self._block(labels, rows))
            unseen = [each for each in stock.zones if each.owner == zone.owner and each.visibility != "visible"]
            if zone.owner and zone in unseen and len(unseen) > 1:
                self._unseen.update(self._labels(zone)(seat, owner))
        return Watch(stock.size, read, firsts, len(rows) if rows is self._faces[stock.name] else 0, stock.where)

    def _on_cards(self, stock: Stock) -> Iterator[Watch]:
        if not stock.size:
            return
        levels = self.layout.faces.get(stock.name)
        yield self._by_spot(stock, "", _cell(levels) if levels else lambda _, card: card, self._faces[stock.name])
        for counter in self.layout.card_counters(stock.name):
            if counter.type.base in (Base.NUMBER, Base.FLAG):
                yield self._by_spot(stock, f"'s {counter.name}", _cell(self.layout.counters[counter]), [{"sum": 1}])
        # Where figures are revealed one by one, it matters of which cards. The rules' own tests tell cards apart.
        flags = (value for value in self.plan.rules.values.values() if value.formula.type == FLAG)
        tests = [flag for flag in flags if [each.type for each in flag.parameters] == [Type(Base.CARD, stock.name)]]
        for fields in dict.fromkeys([*((field,) for field in stock.told), tuple(stock.told)] if stock.told else []):
            for test in [None, *tests[:_MOST_TESTS]]:
                what = f" with {' and '.join(field.name for field in fields)} told{f', if {test.name}' if test else ''}"
                read = partial(_is_told, [stock.told[field] for field in fields], test)
                yield self._by_spot(stock, what, read, [{"sum": 1}])

    def _on_zones(self, stock: Stock) -> Iterator[Watch]:
        for zone in stock.zones if stock.size else []:
            owners, run = self.layout.owners(zone), (stock.regions[zone], stock.stride(zone))
            if zone.shape != "zone":
                yield from self._counted(owners, partial(_length, *run), self._labels(zone, "'s length"))
            elif zone.owner is None or owned_by_player(zone):
                yield from (watch for owner in range(owners) for watch in self._on_sets(stock, zone, owner))
            if zone.shape == "line":
                yield self._cards(owners, partial(_first, *run), self._labels(zone, "'s first"), stock.name)
            elif zone.visibility == "top":
                yield self._cards(owners, partial(_top, *run), self._labels(zone, "'s top"), stock.name)

    def _on_sets(self, stock: Stock, zone: checked.Zone, owner: int) -> Iterator[Watch]:
        """How many cards of a suit, say, lie together. A flag that suits have may change what they are worth."""
        held = Region(Space.STATE, stock.regions[zone].start + owner * stock.stride(zone), stock.stride(zone))
        for field in self.plan.rules.schema.card_types[stock.name].fields.values():
            if field not in self._read or field.type.base is not Base.KIND:
                continue
            if not (sets := self.plan.tables.sets_by_figure(field)):
                continue
            flags = [each for each in self.layout.counters if each.type == FLAG and each.owner == field.type]
            for flag in [None, *flags[:_MOST_TESTS]]:
                labels = self._labels(zone, f" by {field.name}{f', if {flag.name}' if flag else ''}")
                read = partial(
                    _set_size, BitSet(held, 0, stock.size), sets, self.layout.counters[flag] if flag else None
                )
                members = min(INDEXED, self.plan.tables.size(field.type))
                watch = self._picked(members, read, lambda seat, _: labels(seat, owner), _AT_LEAST)  # noqa: B023
                yield watch._replace(source=None if flag else held)

    def _on_deck(self, zones: list[checked.Zone]) -> Iterator[Watch]:
        """What the cards that a seat will draw give on average. Sums hardly show that a thin deck is better."""
        stock = self.layout.stocks[zones[0].type.name]
        for field in self.plan.rules.schema.card_types[stock.name].fields.values() if stock.size else []:
            if field in self._read - self._priced and field.type == NUMBER and not field.levelled:
                read = partial(_in_a_hundred, stock, zones, self.plan.tables.column(field))
                watch = self._picked(1, read, _as(f"100 cards of my {zones[0].name}"), [{field.name: 1}])
                yield watch._replace(rows=0, is_own=True)

    # Between rows and features

    def gather(self, positions: Ints, rows: Ints, times: Ints, count: int) -> Ints:
        """The features of some positions, from a list of their rows."""
        sizes = self._row_starts[rows + 1] - self._row_starts[rows]
        entries = np.repeat(self._row_starts[rows] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        cells = np.repeat(positions, sizes) * len(self.names) + self._columns[entries]
        sums = np.bincount(cells, np.repeat(times, sizes) * self._values[entries], count * len(self.names))
        return sums.astype(np.int64).reshape(count, len(self.names))

    def fold(self, weights: Ints) -> Ints:
        """From weights by feature to weights by row."""
        running = np.zeros((len(self._values) + 1, weights.shape[1]), np.int64)
        np.cumsum(weights[self._columns] * self._values[:, None], axis=0, out=running[1:])
        folded: Ints = np.diff(running[self._row_starts], axis=0)
        return folded


def _as(label: str) -> Labels:
    return lambda seat, place: [label]


def _one_of(names: Sequence[str]) -> list[Row]:
    return [{name: 1} for name in names]


def _cell(cells: Region, lowest: int = 0) -> Read:
    return lambda b, place: b.load(cells, place) - lowest


def _length(cells: Region, stride: int, b: Builder, owner: Operand) -> Operand:
    return b.load(cells, owner * stride)


def _first(cells: Region, stride: int, b: Builder, owner: Operand) -> Operand:
    return b.load(cells, owner * stride + 1)


def _top(cells: Region, stride: int, b: Builder, owner: Operand) -> Operand:
    length = _length(cells, stride, b, owner)
    return b.select(length, b.load(cells, owner * stride + length), NOTHING)


def _face(read: Read, faces: Region | None, b: Builder, place: Operand) -> Operand:
    card = b.variable(read(b, place))
    if faces:
        with b.when(b.ne(card, NOTHING)):
            card.set(b.load(faces, card))
    return card


def _set_size(held: BitSet, sets: Region, flags: Region | None, b: Builder, member: Operand) -> Operand:
    size = b.variable(0)
    with each_word(b, [held, BitSet(sets, member * cells_for(held.cards), held.cards)]) as (_, bits, _):
        size.set(size + b.result(Op.COUNT_BITS, (bits,)))
    return b.select(b.eq(b.load(flags, member), 1), size, 0) if flags else size


def _in_a_hundred(stock: Stock, zones: Sequence[checked.Zone], figures: Region, b: Builder, seat: Operand) -> Operand:
    total, cards = b.variable(0), b.variable(0)

    def add(card: Operand) -> None:
        total.set(total + b.max(-LARGEST, b.min(b.load(figures, card), LARGEST)))
        cards.set(cards + 1)

    for zone in zones:
        each_card(b, stock, seat + stock.first_spot[zone], add)
    return total * 100 // b.max(cards, 1)


def _is_told(figures: Sequence[Region], test: checked.Value | None, b: Builder, card: Operand) -> Operand:
    is_so = b.variable(1)
    for knowers in figures:
        is_so.set(is_so & b.ne(b.load(knowers, card), 0))
    if test:
        with b.when(is_so):
            b.store(FUEL, 0, limits.STEPS)
            is_so.set(b.eq(b.result(Op.TRY, (card,), function_of(test)), 1))
    return is_so
