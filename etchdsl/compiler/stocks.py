"""Instructions that walk, find and sort the cards of a stock."""

from collections.abc import Callable

from etchdsl import limits
from etchdsl.compiler.bit_sets import BitSet, each_member
from etchdsl.compiler.layout import PILE, ZONE, Stock
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.language.schema import Field
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg, Region

CARD_BITS = 15  # a sort key ends in its card's number
_FEW = 8


def each_card(b: Builder, stock: Stock, spot: Operand, visit: Callable[[Operand], None]) -> None:
    """Visit the cards at a spot, from the top or the front."""
    start, shape = b.load(stock.offsets, spot), b.load(stock.shapes, spot)
    with b.block() as end:
        with b.when(b.eq(shape, ZONE)):
            with each_member(b, [BitSet(stock.all, start, stock.size)]) as (card, _):
                visit(card)
            b.jump(end)
        length = b.load(stock.all, start)
        with b.count(0, length) as (index, _):
            visit(b.load(stock.all, start + b.select(b.eq(shape, PILE), length - index, index + 1)))


def at_spot(b: Builder, stock: Stock, column: Region, card: Operand, outside: Operand = 0) -> Reg:
    """What a table by spot says of the place where a card lies."""
    found = b.variable(outside)
    with b.when((spot := b.load(stock.where, card)) >= 0):
        found.set(b.load(column, spot))
    return found


def flip_bit(b: Builder, stock: Stock, start: Operand, card: Operand) -> None:
    """Put a card in a zone, or take it out."""
    BitSet(stock.all, start, stock.size).flip(b, card)


def figure_bit(b: Builder, field: Field, figure: Operand) -> Operand:
    """A member's bit or a number's, from the lowest. One that is missing or out of bounds has none."""
    place = figure - (field.least or 0)
    return b.select((place >= 0) & (place < limits.RULED_OUT), 1 << (place & 63), 0)


def find(b: Builder, stock: Stock, start: Operand, card: Operand) -> Reg:
    """The cell of a card in a pile or a line. It is found at once at either end."""
    index = b.variable(b.select(b.eq(b.load(stock.all, start + 1), card), 1, b.load(stock.all, start)) + start)
    with b.loop() as loop:
        b.jump_if(b.eq(b.load(stock.all, index), card), loop.done)
        index.set(index - 1)
    return index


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

    with b.when(count <= _FEW):  # counting the smaller keys takes more steps, and no branch that may be mispredicted
        with b.count(0, count) as (index, _):
            key, place = b.load(keys, index), b.variable(0)
            with b.count(0, count) as (other, _):
                place.set(place + (b.load(keys, other) < key + (other < index)))
            b.store(result, place, key)
        b.give()

    def bucket(key: Reg) -> Operand:
        return (key >> 32) * count >> 30

    with b.count(0, count + 1) as (index, _):
        b.store(starts, index, 0)
    with b.count(0, count) as (index, _):
        after = bucket(b.load(keys, index)) + 1
        b.increase(starts, after, 1)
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
