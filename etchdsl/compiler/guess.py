"""Lower `guess`: deal the cards that a seat cannot tell apart among their places again, and refill hidden counters.

The places are put in an order that follows only from what the seat knows, and the cards in an order that follows
from the seed. So two positions that the seat cannot tell apart give the very same guess.
"""

from collections.abc import Callable

from etchdsl.compiler import zones
from etchdsl.compiler.code import Code
from etchdsl.compiler.layout import QUEUE_ARGUMENTS, QUEUE_REACTION, Stock, owned_by_player, queued
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.language.checked import Counter
from etchdsl.language.types import Base
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg, Region
from etchdsl.machine.program import QUEUE_USED, SEED


def write(plan: Plan) -> None:
    code = Code(plan, "guess", 2)
    b, (seat, seed) = code.b, code.b.parameters
    b.store(SEED, 0, b.hash(seed, -1))
    for number, stock in enumerate(plan.layout.stocks.values()):
        b.call(redeal(plan, stock), seat, b.hash(seed, number))
    for counter in plan.layout.shown_to:
        _refill(code, counter, seat, seed)
    plan.program.add(b.finish())


def _refill(code: Code, counter: Counter, seat: Reg, seed: Reg) -> None:
    b, cells = code.b, code.layout.counters[counter]
    low, span = (
        counter.least or 0,
        2 if counter.type.base is Base.FLAG else (counter.most or 0) - (counter.least or 0) + 1,
    )
    choices = code.population(counter.type) if counter.type.base in (Base.KIND, Base.PLAYER) else span
    with b.count(0, cells.size) as (owner, loop):
        b.jump_if(b.load(code.layout.shown_to[counter], owner) >> seat & 1, loop.again)
        if counter.visibility == "owner" and counter.owner:
            b.jump_if(
                b.eq(owner if owned_by_player(counter) else code.owner_of(owner, counter.owner), seat), loop.again
            )
        b.store(cells, owner, b.hash(seed, -2 - cells.start - owner) % choices + low)


def _each_reference(plan: Plan, b: Builder, stock: Stock, visit: Callable[[Region, Operand, Reg], None]) -> None:
    """Visit each cell that holds the number of one of these cards."""

    def cell(region: Region, index: Operand) -> None:
        with b.when((card := b.load(region, index)) >= 0):
            visit(region, index, card)

    for region, tag in plan.program.card_cells:
        if tag.card_type == stock.name and not tag.is_mask:
            with b.count(0, region.size) as (index, _):
                cell(region, index)
    with b.count(0, len(stock.spots)) as (spot, _), b.when(b.load(stock.shapes, spot)):
        start = b.load(stock.offsets, spot)
        with b.count(start + 1, start + 1 + b.load(stock.all, start)) as (index, _):
            cell(stock.all, index)
    queue = plan.layout.queue
    with b.count(0, b.load(QUEUE_USED), plan.layout.queue_stride) as (entry, _):
        for number, reaction in enumerate(plan.layout.reactions):
            for offset, variable in enumerate(queued(reaction), QUEUE_ARGUMENTS):
                if variable.type.name == stock.name:
                    with b.when(b.eq(b.load(queue, entry + QUEUE_REACTION), number)):
                        cell(queue, entry + offset)


def _masks(plan: Plan, stock: Stock) -> list[Region]:
    return [region for region, tag in plan.program.card_cells if tag.card_type == stock.name and tag.is_mask]


def _describe_places(plan: Plan, b: Builder, stock: Stock, places: Region) -> None:
    """Hash everything about each card's place, and nothing about who it is."""
    layout = plan.layout
    counters = [layout.shown_to.get(counter, layout.counters[counter]) for counter in layout.card_counters(stock.name)]
    with b.count(0, stock.size) as (card, _):
        seen = b.load(stock.seen, card)
        key = b.hash(b.load(stock.where, card), seen)
        for other in range(layout.seats):
            key = b.hash(key, b.select(seen >> other & 1, -1, b.load(stock.labels, card + other * stock.size)))
        for region in counters:
            key = b.hash(key, b.load(region, card))
        b.store(places, card, key)

    def referred(region: Region, index: Operand, card: Reg) -> None:
        b.store(places, card, b.hash(b.load(places, card), index + region.start))

    _each_reference(plan, b, stock, referred)
    for region in _masks(plan, stock):
        with b.bits(b.load(region)) as (card, _):
            referred(region, 0, card)


@routine(2)
def redeal(plan: Plan, b: Builder, stock: Stock, seat: Reg, seed: Reg) -> None:
    keys, result = zones.sorting_space(plan)
    places, by_place, becomes = (plan.scratch(name, keys.size) for name in ("places", "by place", "becomes"))
    _describe_places(plan, b, stock, places)
    count = b.variable(0)
    with b.count(0, stock.size) as (card, loop):
        b.store(becomes, card, card)
        b.jump_if(b.load(stock.seen, card) >> seat & 1, loop.again)
        b.store(keys, count, zones.sort_key(b.load(places, card), card))
        count.set(count + 1)
    b.call(zones.sort(plan), count)
    with b.count(0, count) as (index, _):
        b.store(by_place, index, zones.card_of(b.load(result, index)))
        unseen = zones.card_of(b.load(keys, index))
        b.store(keys, index, zones.sort_key(b.hash(seed, unseen), unseen))
    b.call(zones.sort(plan), count)
    _match_groups(b, stock, seat, count, by_place, result, becomes, places)
    _swap(plan, b, stock, count, by_place, becomes, places)


def _match_groups(
    b: Builder, stock: Stock, seat: Reg, count: Reg, by_place: Region, by_seed: Region, becomes: Region, done: Region
) -> None:
    """Within each group, the nth place gets the nth card."""
    row = seat * stock.size
    with b.count(0, count) as (index, _):
        b.store(done, index, 0)
    with b.count(0, count) as (first, groups):
        b.jump_if(b.load(done, first), groups.again)
        label, cursor = b.load(stock.labels, row + b.load(by_place, first)), b.variable(0)
        with b.count(first, count) as (index, members):
            old = b.load(by_place, index)
            b.jump_if(b.ne(b.load(stock.labels, row + old), label), members.again)
            b.store(done, index, 1)
            with b.loop() as search:
                new = zones.card_of(b.load(by_seed, cursor))
                cursor.set(cursor + 1)
                b.jump_if(b.eq(b.load(stock.labels, row + new), label), search.done)
            b.store(becomes, old, new)


def _swap(plan: Plan, b: Builder, stock: Stock, count: Reg, moved: Region, becomes: Region, spare: Region) -> None:
    layout = plan.layout

    def flip_zone_bits() -> None:
        with b.count(0, count) as (index, loop):
            spot = b.load(stock.where, card := b.load(moved, index))
            b.jump_if(spot < 0, loop.again)
            b.jump_if(b.load(stock.shapes, spot), loop.again)
            zones.flip_bit(b, stock, b.load(stock.offsets, spot), card)

    counters = layout.card_counters(stock.name)
    columns = [(region, 0) for region in (stock.where, stock.seen, *(layout.counters[c] for c in counters))]
    columns += [(layout.shown_to[counter], 0) for counter in counters if counter in layout.shown_to]
    columns += [(stock.labels, seat * stock.size) for seat in range(layout.seats)]
    flip_zone_bits()
    for region, start in columns:
        b.copy(spare, 0, region, start, stock.size)
        with b.count(0, count) as (index, _):
            card = b.load(moved, index)
            b.store(region, b.load(becomes, card) + start, b.load(spare, card))
    flip_zone_bits()
    _each_reference(plan, b, stock, lambda region, index, card: b.store(region, index, b.load(becomes, card)))
    for region in _masks(plan, stock):
        bits = b.variable(0)
        with b.bits(b.load(region)) as (card, _):
            bits.set(bits | 1 << b.load(becomes, card))
        b.store(region, 0, bits)
