"""Write down what each seat is shown, from the last position that held no secret from it.

That position is the seat's anchor. An entry is a tag and a value. In a replay nothing is written:
each entry is compared with the guessing seat's next one, and the first that differs is kept.
All of this lies in the scratch space, and runs only on the channel DIARY.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from etchdsl.compiler.layout import ZONE, Stock
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.stocks import each_card, find
from etchdsl.compiler.tables import name_key
from etchdsl.language.checked import Counter
from etchdsl.language.types import Base
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg, Region
from etchdsl.machine.program import MENU, PHASE, PLAYERS, SEAT

ROOM = 8192  # entries in one seat's diary. A longer one is given up
GIVEN_UP = -1  # as a diary's length
DECISIONS = 512  # the hidden choices and rolls that a replay can vary one by one
SWAPS = 512  # the swaps of cards that it can make
KIND_BITS = 3
HEARD = 1 << 12  # of a compound answer's subject, the remainder by this is no secret


class Kind(IntEnum):
    """The low bits of a tag. The others say which stock, text or question it is about."""

    CARD = 0
    ANSWER = 1
    BRANCH = 2  # of a choice whose card was not seen
    ROLL = 3
    WORDS = 4  # a text, or a thing that fills one
    VIEW = 5
    LAST_VIEW = 6


def tag(kind: Kind, about: Operand = 0) -> Operand:
    return about << KIND_BITS | kind.value


def topic(prompt: str) -> int:
    """Choices that are worded alike cannot be told apart by a player."""
    return name_key(prompt) >> 8


def menu_cards(plan: Plan) -> Region:
    """Beside MENU, the card of each answer that goes by place."""
    return plan.scratch("menu cards", MENU.size)


class Diaries:
    """The scratch cells. `of(plan)` gives the game's one set."""

    def __init__(self, plan: Plan) -> None:
        scratch, seats, cards = plan.program.scratch, plan.layout.seats, plan.layout.origins.size
        self.lengths, self.tags, self.values = scratch(seats), scratch(seats * ROOM), scratch(seats * ROOM)
        self.guesser = scratch()  # 0 while they are written, and in a replay the seat's number from 1
        self.cursor = scratch()  # the guesser's entries that have been met
        self.differs = scratch()  # whether the next one was not
        self.got = scratch()  # what came in its place
        # A replay follows from these. Each swap is of two cards, straight after one of the deals.
        self.genes = scratch(2 + DECISIONS + 3 * SWAPS)
        self.seed, self.swap_count = self._gene(0, 1), self._gene(1, 1)
        self.salts, self.swaps = self._gene(2, DECISIONS), self._gene(2 + DECISIONS, 3 * SWAPS)
        self.decisions, self.deals = scratch(), scratch()  # how many there have been. Deal 0 is the anchor's
        self.dealt = scratch(cards)  # each card's latest deal, or -1 - the decision that rolled it
        self.dealt_as = scratch(cards)  # which copy it was then
        self.becomes = scratch(cards)  # which copy it must become, to be the one that the seat saw

    def _gene(self, start: int, size: int) -> Region:
        return Region(self.genes.space, self.genes.start + start, size)

    @staticmethod
    def of(plan: Plan) -> "Diaries":
        return plan.once("diaries", lambda: Diaries(plan))

    @contextmanager
    def each_swap(self, b: Builder, stock: Stock, deal: Operand) -> Iterator[tuple[Operand, Operand, int]]:
        """Of two of these cards after a deal. Yields them, and the label that skips it."""
        with b.count(0, b.load(self.swap_count) * 3, 3) as (swap, loop):
            b.jump_if(b.ne(b.load(self.swaps, swap), deal), loop.again)
            one, other = (b.load(self.swaps, swap + side) - stock.first_card for side in (1, 2))
            b.jump_unless((b.min(one, other) >= 0) & (b.max(one, other) < stock.size), loop.again)
            yield one, other, loop.again

    def next_entry(self, b: Builder, ahead: Operand = 0) -> tuple[Reg, Reg]:
        """The guesser's, with a tag of -1 past the end."""
        seat, at = b.load(self.guesser) - 1, b.load(self.cursor) + ahead
        found, value = b.variable(-1), b.variable(0)
        with b.when(at < b.load(self.lengths, seat)):
            found.set(b.load(self.tags, seat * ROOM + at))
            value.set(b.load(self.values, seat * ROOM + at))
        return found, value


@routine(3)
def hear(plan: Plan, b: Builder, seats: Reg, about: Reg, value: Reg) -> None:
    diaries = Diaries.of(plan)
    with b.when(guesser := b.load(diaries.guesser)):
        with b.when(seats >> guesser - 1 & b.eq(b.load(diaries.differs), 0)):
            expected = diaries.next_entry(b)
            same = b.eq(expected[0], about) & b.eq(expected[1], value)
            b.increase(diaries.cursor, 0, same)
            b.store(diaries.differs, 0, 1 - same)
            b.store(diaries.got, 0, b.select(b.eq(expected[0], about), value, -1))
        b.give()
    with b.bits(seats & masks.everyone(b)) as (seat, loop):
        length = b.load(diaries.lengths, seat)
        b.jump_if(b.eq(length, GIVEN_UP), loop.again)
        b.store(diaries.tags, seat * ROOM + length, about)
        b.store(diaries.values, seat * ROOM + length, value)
        b.store(diaries.lengths, seat, b.select(length + 2 < ROOM, length + 1, GIVEN_UP))


@routine(2)
def sight(plan: Plan, b: Builder, stock: Stock, card: Reg, viewers: Reg) -> None:
    """In a replay, any copy will do for the one that was seen."""
    diaries, about = Diaries.of(plan), tag(Kind.CARD, stock.first_card)
    if stock.has_copies:
        guesser, originals = b.load(diaries.guesser), plan.tables.originals(stock.name)
        with b.when(b.ne(guesser, 0) & viewers >> guesser - 1 & b.eq(b.load(diaries.differs), 0)) as end:
            expected, wanted = diaries.next_entry(b)
            b.jump_if(b.ne(expected, about), end)
            b.jump_if(b.ne(first := b.load(originals, wanted), b.load(originals, card)), end)
            with b.count(first + stock.first_card, diaries.becomes.size) as (copy, copies):
                b.jump_if(b.ne(b.load(diaries.becomes, copy), wanted), copies.again)
                b.store(diaries.becomes, copy, b.load(diaries.becomes, card + stock.first_card))
                b.store(diaries.becomes, card + stock.first_card, wanted)
                b.jump(copies.done)
            card.set(wanted)
    b.call(hear(plan), viewers, about, card)


@routine(5)
def answer(plan: Plan, b: Builder, hearers: Reg, covered: Reg, about: Reg, given: Reg, branch: Reg) -> None:
    b.call(hear(plan), hearers & ~covered, tag(Kind.ANSWER, about), given)
    b.call(hear(plan), hearers & covered, tag(Kind.BRANCH, about), branch)


@routine(0)
def dice(plan: Plan, b: Builder) -> Operand:
    """In a replay, the hash that settles the next choice or roll that the guesser did not see."""
    diaries = Diaries.of(plan)
    b.store(diaries.decisions, 0, (number := b.load(diaries.decisions)) + 1)
    return b.hash(b.hash(b.load(diaries.seed), number), b.load(diaries.salts, number % DECISIONS))


@routine(3)
def roll(plan: Plan, b: Builder, offset: Reg, count: Reg, hearers: Reg) -> Operand:
    """Gives the place of the result in its list, which a replay decides afresh."""
    diaries = Diaries.of(plan)
    with b.when(guesser := b.load(diaries.guesser)):
        expected, value = diaries.next_entry(b)
        with b.when(hearers >> guesser - 1 & 1 ^ 1):
            b.give(b.call(dice(plan)) % count)
        with b.when(b.eq(expected, tag(Kind.ROLL)) & (value < count)):
            offset.set(value)
    b.call(hear(plan), hearers, tag(Kind.ROLL), offset)
    return offset


@routine(1)
def rolled_card(plan: Plan, b: Builder, stock: Stock, card: Reg) -> None:
    diaries = Diaries.of(plan)
    with b.when(b.load(diaries.decisions)):
        b.store(diaries.dealt, card + stock.first_card, 0 - b.load(diaries.decisions))


@routine(1)
def shuffled(plan: Plan, b: Builder, stock: Stock, spot: Reg) -> None:
    """In a replay, make the swaps that belong to this deal."""
    diaries = Diaries.of(plan)
    with b.when(b.eq(b.load(diaries.guesser), 0)):
        b.give()
    deal = b.increase(diaries.deals, 0, 1)
    start = b.load(stock.offsets, spot)
    with diaries.each_swap(b, stock, deal) as (*cards, skip):
        for card in cards:
            b.jump_if(b.ne(b.load(stock.where, card), spot), skip)
        cells = [find(b, stock, start, card) for card in cards]
        for cell, card in zip(cells, reversed(cards), strict=True):
            b.store(stock.all, cell, card)

    def mark(card: Operand) -> None:
        b.store(diaries.dealt, card + stock.first_card, deal)
        b.store(diaries.dealt_as, card + stock.first_card, card + stock.first_card)

    each_card(b, stock, spot, mark)


@routine(1)
def digest(plan: Plan, b: Builder, seat: Reg) -> Operand:
    """A hash of the table as a seat sees it. In a secret block, of the places that it watches."""
    phase = b.select(masks.adrift(plan, b) >> seat & 1, -1, b.load(PHASE))
    layout, total = plan.layout, b.variable(b.hash(phase, b.load(SEAT)))
    for stock in layout.stocks.values():
        with b.count(0, len(stock.spots)) as (spot, spots):
            b.jump_if(b.load(layout.secret) & b.load(stock.veiled, spot) >> seat & 1, spots.again)
            _digest_spot(plan, b, stock, spot, seat, total)
    for counter, cells in layout.counters.items():
        if not counter.is_option and not (counter.owner and counter.owner.name in layout.stocks):
            by_player = counter.owner and counter.owner.base is Base.PLAYER
            with b.count(0, b.load(PLAYERS) if by_player else cells.size) as (owner, _):
                total.set(b.hash(total, b.call(_counter_seen(plan, counter), owner, seat)))
    return total


def _digest_spot(plan: Plan, b: Builder, stock: Stock, spot: Reg, seat: Reg, total: Reg) -> None:
    place, step = b.variable(b.hash(spot, stock.first_card)), b.ne(b.load(stock.shapes, spot), ZONE)

    def add(card: Operand) -> None:
        place.set(place + step)
        total.set(total + b.hash(place, b.call(_card_seen(plan, stock), card, seat)))

    each_card(b, stock, spot, add)


@routine(2)
def _card_seen(plan: Plan, b: Builder, stock: Stock, card: Reg, seat: Reg) -> Operand:
    layout, known = plan.layout, b.load(stock.seen, card) >> seat & 1
    face = b.load(layout.faces[stock.name], card) if stock.name in layout.faces else card
    seen = b.hash(b.select(known, face, -1), 0)
    if stock.facing:
        seen = b.hash(seen, b.load(stock.facing, card))
    for field, told in stock.told.items():
        shown = b.load(told, card) >> seat & ~known & 1
        seen = b.hash(seen, b.select(shown, b.load(plan.tables.column(field), card), -1))
    for ruled_out in stock.ruled_out.values():
        seen = b.hash(seen, b.select(known, 0, b.load(ruled_out, card)))
    for counter in layout.card_counters(stock.name):
        seen = b.hash(seen, b.call(_counter_seen(plan, counter), card, seat))
    return seen


@routine(2)
def _counter_seen(plan: Plan, b: Builder, counter: Counter, owner: Reg, seat: Reg) -> Operand:
    value = b.load(plan.layout.counters[counter], owner)
    dark: Operand = b.call(masks.unshown(plan, counter), owner)
    if stock := plan.layout.stocks.get(counter.type.name):
        dark |= b.call(masks.unseen(plan, stock), value)
    return b.select(dark >> seat & 1, -1 << 40, value)


@routine(0)
def show_table(plan: Plan, b: Builder) -> None:
    with b.count(0, b.load(PLAYERS)) as (seat, _):
        b.call(hear(plan), 1 << seat, tag(Kind.VIEW), b.call(digest(plan), seat))
