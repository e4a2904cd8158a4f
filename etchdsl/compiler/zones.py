"""The routines that move and shuffle cards, and keep track of who knows them. Each gives its function's name."""

from collections.abc import Callable

from etchdsl.compiler.layout import Stock, start_of
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.tables import WORD_SHIFT
from etchdsl.language.checked import Zone
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reg, Region
from etchdsl.machine.program import BLIND, SURPRISE

ZONE, PILE = 0, 1  # as in Stock.shapes
CARD_BITS = 15  # a sort key ends in its card's number


def see(b: Builder, stock: Stock, card: Operand, viewers: Operand) -> None:
    before = b.load(stock.seen, card)
    b.store(stock.seen, card, before | viewers)
    b.store(SURPRISE, 0, b.load(SURPRISE) | viewers & ~before)


def each_card(b: Builder, stock: Stock, spot: Operand, visit: Callable[[Operand], None]) -> None:
    """Visit the cards at a spot, from the top or the front."""
    start, shape = b.load(stock.offsets, spot), b.load(stock.shapes, spot)
    with b.block() as end:
        with b.when(b.eq(shape, ZONE)):
            with b.count(0, stock.words) as (word, _), b.bits(b.load(stock.all, start + word)) as (bit, _):
                visit((word << WORD_SHIFT) + bit)
            b.jump(end)
        length = b.load(stock.all, start)
        with b.count(0, length) as (index, _):
            visit(b.load(stock.all, start + b.select(b.eq(shape, PILE), length - index, index + 1)))


def flip_bit(b: Builder, stock: Stock, start: Operand, card: Operand) -> None:
    """Put a card in a zone, or take it out."""
    word, bit = (start, card) if stock.words == 1 else (start + (card >> WORD_SHIFT), card & (1 << WORD_SHIFT) - 1)
    b.store(stock.all, word, b.load(stock.all, word) ^ 1 << bit)


def clear_counters(plan: Plan, b: Builder, stock: Stock, card: Operand) -> None:
    for counter in plan.layout.card_counters(stock.name):
        b.store(plan.layout.counters[counter], card, start_of(counter))
        if counter in plan.layout.shown_to:
            b.store(plan.layout.shown_to[counter], card, 0)


def _find(b: Builder, stock: Stock, start: Operand, card: Operand) -> Reg:
    """The cell of a card in a pile or a line."""
    index = b.variable(start + b.load(stock.all, start))
    with b.loop() as loop:
        b.jump_if(b.eq(b.load(stock.all, index), card), loop.done)
        index.set(index - 1)
    return index


def shows_tops(stock: Stock) -> bool:
    return any(zone.visibility == "top" for zone in stock.zones)


@routine(0)
def show_tops(plan: Plan, b: Builder, stock: Stock) -> None:
    for zone in (zone for zone in stock.zones if zone.visibility == "top"):
        with b.count(0, plan.layout.owners(zone)) as (owner, _):
            start = b.load(stock.offsets, owner + stock.first_spot[zone])
            with b.when(length := b.load(stock.all, start)):
                see(b, stock, b.load(stock.all, start + length), plan.layout.everyone)


@routine(2)
def take(plan: Plan, b: Builder, stock: Stock, packet: bool, card: Reg, spot: Reg) -> None:
    start = b.load(stock.offsets, spot)
    with b.when(b.eq(b.load(stock.shapes, spot), ZONE)):
        flip_bit(b, stock, start, card)
        b.give()
    length = b.load(stock.all, start)
    end = start + length
    with b.count(_find(b, stock, start, card), end) as (index, _):
        b.store(stock.all, index, b.load(stock.all, index + 1))
    b.store(stock.all, end, NOTHING)
    b.store(stock.all, start, length - 1)
    if shows_tops(stock) and not packet:
        with b.when(b.load(stock.shows_top, spot) & (length > 1)):
            see(b, stock, b.load(stock.all, end - 1), plan.layout.everyone)


@routine(3)
def put(plan: Plan, b: Builder, zone: Zone, under: bool, packet: bool, card: Reg, owner: Reg, singly: Reg) -> None:
    """`singly` is 0 when a whole zone moves, so that nobody is left to wonder which card went.

    The cards of a `packet` move together, so none shows on top of a pile on the way. `show_tops` must follow.
    """
    stock, everyone = plan.layout.stocks[zone.type.name], plan.layout.everyone
    index = owner if zone.owner else 0
    spot = index + stock.first_spot[zone]
    start = index * stock.stride(zone) + (stock.regions[zone].start - stock.all.start)
    viewers: Operand = 1 << index if zone.visibility == "owner" else 0
    if zone.visibility == "visible" or (zone.visibility == "top" and not under and not packet):
        viewers = everyone
    source = b.load(stock.where, card)
    with b.when(source >= 0):
        if not (isinstance(viewers, int) and viewers == everyone):
            unaware = b.load(stock.unaware, source) & ~viewers
            with b.when(b.ne(unaware, 0) & singly & b.eq(b.load(BLIND), 0)):
                b.call(blur(plan, stock), source, unaware)
        b.call(take(plan, stock, packet), card, source)
    if plan.layout.card_counters(stock.name):
        with b.when(b.ne(source, spot)):
            clear_counters(plan, b, stock, card)
    b.store(stock.where, card, spot)
    if zone.shape == "zone":
        flip_bit(b, stock, start, card)
    else:
        length = b.load(stock.all, start)
        if under:
            b.copy(stock.all, start + 2, stock.all, start + 1, length)
        b.store(stock.all, start + 1 if under else start + length + 1, card)
        b.store(stock.all, start, length + 1)
        if under and zone.visibility == "top" and not packet:
            viewers = b.select(length, 0, everyone)
    if not (isinstance(viewers, int) and viewers == 0):
        see(b, stock, card, viewers)


@routine(2)
def blur(plan: Plan, b: Builder, stock: Stock, spot: Reg, seats: Reg) -> None:
    """For these seats, the cards at a spot and those already confused with them become one group."""
    count = b.variable(0)
    with b.count(0, stock.size) as (card, _):
        count.set(count + b.eq(b.load(stock.where, card), spot))
    with b.when(count < 2):
        b.give()
    label = b.load(plan.layout.label_count) + 1
    b.store(plan.layout.label_count, 0, label)
    with b.bits(seats) as (seat, _), b.count(0, stock.size) as (card, loop):
        b.jump_if(b.ne(b.load(stock.where, card), spot), loop.again)
        row, seen = seat * stock.size, b.load(stock.seen, card)
        old = b.load(stock.labels, row + card)
        b.store(stock.labels, row + card, label)
        b.store(stock.seen, card, seen & ~(1 << seat))
        b.jump_if(seen >> seat & 1 | b.eq(old, label), loop.again)
        with b.count(row, row + stock.size) as (cell, _), b.when(b.eq(b.load(stock.labels, cell), old)):
            b.store(stock.labels, cell, label)


def sorting_space(plan: Plan) -> tuple[Region, Region]:
    """Where `sort` finds its keys, and where it leaves them."""
    size = max(stock.size for stock in plan.layout.stocks.values())
    return plan.scratch("keys", size), plan.scratch("sorted", size)


def sort_key(scrambled: Operand, card: Operand) -> Operand:
    return scrambled >> CARD_BITS << CARD_BITS | card


def card_of(key: Operand) -> Operand:
    return key & (1 << CARD_BITS) - 1


@routine(1)
def sort(plan: Plan, b: Builder, count: Reg) -> None:
    """The keys are hashes, so dealing them into buckets leaves them almost in order."""
    keys, result = sorting_space(plan)
    starts = plan.scratch("buckets", keys.size + 1)

    def bucket(key: Reg) -> Operand:
        return (key >> 32) * count >> 30

    with b.count(0, count + 1) as (index, _):
        b.store(starts, index, 0)
    with b.count(0, count) as (index, _):
        after = bucket(b.load(keys, index)) + 1
        b.store(starts, after, b.load(starts, after) + 1)
    total = b.variable(0)
    with b.count(0, count) as (index, _):
        total.set(total + b.load(starts, index))
        b.store(starts, index, total)
    with b.count(0, count) as (index, _):
        own = bucket(key := b.load(keys, index))
        b.store(result, place := b.load(starts, own), key)
        b.store(starts, own, place + 1)
    with b.count(1, count) as (index, _):
        key, place = b.load(result, index), b.variable(index)
        with b.loop() as loop:
            b.jump_unless(place, loop.done)
            b.jump_unless(key < (before := b.load(result, place - 1)), loop.done)
            b.store(result, place, before)
            place.set(place - 1)
        b.store(result, place, key)


@routine(2)
def shuffle(plan: Plan, b: Builder, stock: Stock, spot: Reg, seed: Reg) -> None:
    """A card's place depends on the seed and on who it is, not on the order before."""
    keys, result = sorting_space(plan)
    card_keys = plan.tables.shuffle_keys(stock.name)
    start = b.load(stock.offsets, spot) + 1
    length = b.load(stock.all, start - 1)
    with b.count(0, length) as (index, _):
        card = b.load(stock.all, start + index)
        b.store(keys, index, sort_key(b.hash(seed, b.load(card_keys, card)), card))
    b.call(sort(plan), length)
    with b.when(b.eq(b.load(BLIND), 0)):
        b.call(blur(plan, stock), spot, plan.layout.everyone)
    viewers = b.load(stock.viewers, spot)
    with b.count(0, length) as (index, _):
        moved = card_of(b.load(result, index))
        b.store(stock.all, start + index, moved)
        clear_counters(plan, b, stock, moved)
        with b.when(viewers):
            see(b, stock, moved, viewers)
    with b.when(b.load(stock.shows_top, spot) & (length > 0)):
        see(b, stock, b.load(stock.all, start + length - 1), plan.layout.everyone)


@routine(0)
def forget(plan: Plan, b: Builder, stock: Stock) -> None:
    """After an example has laid out its cards, each seat knows only those that it can see."""
    with b.count(0, stock.size) as (card, loop):
        spot = b.load(stock.where, card)
        b.jump_if(spot < 0, loop.again)
        b.store(stock.seen, card, b.load(stock.viewers, spot))
        with b.when(b.load(stock.shows_top, spot)) as covered:
            start = b.load(stock.offsets, spot)
            b.jump_if(b.ne(b.load(stock.all, start + b.load(stock.all, start)), card), covered)
            b.store(stock.seen, card, plan.layout.everyone)


def _ordered_spot(b: Builder, stock: Stock, card: Reg) -> tuple[Reg, Operand]:
    """The start of a card's pile or line, and whether it is a pile. Anywhere else, the function gives NOTHING."""
    spot = b.load(stock.where, card)
    with b.when(spot < 0):
        b.give(NOTHING)
    shape = b.load(stock.shapes, spot)
    with b.when(b.eq(shape, ZONE)):
        b.give(NOTHING)
    return b.load(stock.offsets, spot), b.eq(shape, PILE)


@routine(1)
def position(plan: Plan, b: Builder, stock: Stock, card: Reg) -> Operand:
    start, is_pile = _ordered_spot(b, stock, card)
    place = _find(b, stock, start, card) - start
    return b.select(is_pile, b.load(stock.all, start) + 1 - place, place)


@routine(2)
def neighbour(plan: Plan, b: Builder, stock: Stock, card: Reg, steps: Reg) -> Operand:
    start, is_pile = _ordered_spot(b, stock, card)
    index = _find(b, stock, start, card) + b.select(is_pile, 0 - steps, steps)
    with b.when((index <= start) | (index > start + b.load(stock.all, start))):
        b.give(NOTHING)
    return b.load(stock.all, index)
