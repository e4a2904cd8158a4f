"""Deal the cards that a seat cannot tell apart among their places again.

The places are put in an order that follows only from what the seat knows, and the cards in an
order that follows from the seed. So two positions that the seat cannot tell apart give the very
same deal.
"""

from collections.abc import Callable

from etchdsl.compiler import entries
from etchdsl.compiler.layout import Cell, Stock, start_of
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import masks, proven, wondering
from etchdsl.compiler.secrets.diary import Diaries
from etchdsl.compiler.stocks import card_of, figure_bit, flip_bit, sort, sort_key, sorting_space
from etchdsl.language.timing import kept_by
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reach, Reg, Region
from etchdsl.machine.program import QUEUE_USED, SEED, Channel

_MENDING_ROUNDS = 1000  # a round moves a fitting card to each place that lacks one


def swap_space(plan: Plan) -> tuple[Region, Region]:
    """The cards that `swap` is to change, and by card what each becomes."""
    size = sorting_space(plan)[0].size
    return plan.scratch("by place", size), plan.scratch("becomes", size)


@routine(3)
def deal_afresh(plan: Plan, b: Builder, seat: Reg, seed: Reg, reach: Reg) -> None:
    b.store(SEED, 0, b.hash(seed, -1))
    if plan.secrecy.needs_replay:
        b.call(wondering.tidy(plan), seat)
    b.store(plan.layout.forced_roll, 0, 0)  # nobody at the table knows an example's next rolls
    for number, stock in enumerate(plan.layout.stocks.values()):
        b.call(redeal(plan, stock), seat, b.hash(seed, number), reach)


@routine(3)
def redeal(plan: Plan, b: Builder, stock: Stock, seat: Reg, seed: Reg, reach: Reg) -> None:
    (keys, result), (by_place, becomes) = sorting_space(plan), swap_space(plan)
    places = plan.scratch("places", keys.size)
    _describe_places(plan, b, stock, seat, reach, places)
    count = b.variable(0)
    with b.count(0, stock.size) as (card, loop):
        b.store(becomes, card, card)
        b.jump_if(b.load(stock.seen, card) >> seat & 1, loop.again)
        b.store(keys, count, sort_key(b.load(places, card), card))
        count.set(count + 1)
    b.call(sort(plan), count)
    with b.count(0, count) as (index, _):
        b.store(by_place, index, card_of(b.load(result, index)))
        unseen = card_of(b.load(keys, index))
        b.store(keys, index, sort_key(b.hash(seed, unseen), unseen))
    b.call(sort(plan), count)
    _match_groups(plan, b, stock, seat, count, places)
    if plan.secrecy.needs_replay:
        b.aside(Channel.DIARY.value, _make_swaps(plan, stock), seat, count)
    if stock.told:
        _fit_figures(plan, b, stock, seat, count, seed)
    proven.fit_deal(plan, b, stock, swap_space(plan), seat, count, seed)
    b.call(swap(plan, stock), count, reach)
    for counter in plan.layout.card_counters(stock.name):
        if counter in plan.layout.trait_counters and not counter.stays:  # it would tell which trait was there
            with b.count(0, count) as (index, _):
                b.store(plan.layout.counters[counter], b.load(by_place, index), start_of(counter))


def _each_reference(
    plan: Plan, b: Builder, stock: Stock, reach: Reg, visit: Callable[[Region, Operand, Reg], None]
) -> None:
    """Visit each cell within reach that holds the number of one of these cards."""

    def cell(region: Region, index: Operand) -> None:
        with b.when((card := b.load(region, index)) >= 0):
            visit(region, index, card)

    for region, tag in plan.program.card_cells:
        if tag.card_type == stock.name and not tag.is_mask:
            with b.when(reach >= tag.reach.value), b.count(0, region.size) as (index, _):
                cell(region, index)
    with b.count(0, len(stock.spots)) as (spot, _), b.when(b.load(stock.shapes, spot)):
        start = b.load(stock.offsets, spot)
        with b.count(start + 1, start + 1 + b.load(stock.all, start)) as (index, _):
            cell(stock.all, index)
    queue = plan.layout.queue
    with entries.each_entry(b, plan) as (entry, _):
        for number, reaction in enumerate(plan.layout.reactions):
            for offset, variable in enumerate(kept_by(reaction), Cell.NAMES):
                if variable.type.name == stock.name and not variable.any_copy:
                    least = Reach.SECRET if plan.secrecy.is_secret(variable) else Reach.KNOWN
                    with b.when(b.eq(b.load(queue, entry + Cell.REACTION), number) & (reach >= least.value)):
                        cell(queue, entry + offset)


def _each_mask(plan: Plan, b: Builder, stock: Stock, reach: Reg, visit: Callable[[Region], None]) -> None:
    for region, tag in plan.program.card_cells:
        if tag.card_type == stock.name and tag.is_mask:
            with b.when(reach >= tag.reach.value):
                visit(region)


def _describe_places(plan: Plan, b: Builder, stock: Stock, seat: Reg, reach: Reg, places: Region) -> None:
    """Hash everything about each card's place, and nothing about who it is."""
    layout = plan.layout
    counters = [each for each in layout.card_counters(stock.name) if each not in layout.trait_counters]
    columns = [layout.shown_to.get(counter, layout.counters[counter]) for counter in counters if not counter.stays]
    with b.count(0, stock.size) as (card, _):
        seen = b.load(stock.seen, card)
        key = b.hash(b.load(stock.where, card), seen)
        for other in range(layout.seats):
            label = b.load(stock.labels, card + other * stock.size)
            key = b.hash(key, b.select(seen >> other & 1, -1, label))
        for region in [*columns, *filter(None, [stock.facing, stock.first_owners]), *stock.ruled_out.values()]:
            key = b.hash(key, b.load(region, card))
        for field, told in stock.told.items():
            figure = b.load(plan.tables.column(field), card)
            key = b.hash(key, b.select(b.load(told, card) >> seat & 1, figure, -1))
        b.store(places, card, key)

    def referred(region: Region, index: Operand, card: Reg) -> None:
        b.store(places, card, b.hash(b.load(places, card), index + region.start))

    def listed(region: Region) -> None:
        with b.bits(b.load(region)) as (card, _):
            referred(region, 0, card)

    _each_reference(plan, b, stock, reach, referred)
    _each_mask(plan, b, stock, reach, listed)


def _match_groups(plan: Plan, b: Builder, stock: Stock, seat: Reg, count: Reg, done: Region) -> None:
    """Within each group, the nth place gets the nth card."""
    (by_place, becomes), by_seed, row = swap_space(plan), sorting_space(plan)[1], seat * stock.size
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
                new = card_of(b.load(by_seed, cursor))
                cursor.set(cursor + 1)
                b.jump_if(b.eq(b.load(stock.labels, row + new), label), search.done)
            b.store(becomes, old, new)


@routine(2)
def _make_swaps(plan: Plan, b: Builder, stock: Stock, seat: Reg, count: Reg) -> None:
    """Those that a replay makes in its first deal, where the seat could not tell the two apart."""
    diaries, (by_place, becomes) = Diaries.of(plan), swap_space(plan)
    with b.when(b.load(diaries.guesser)), diaries.each_swap(b, stock, 0) as (one, other, skip):
        b.jump_if((b.load(stock.seen, one) | b.load(stock.seen, other)) >> seat & 1, skip)
        row = seat * stock.size
        b.jump_if(b.ne(b.load(stock.labels, row + one), b.load(stock.labels, row + other)), skip)
        with b.count(0, count) as (index, _):
            new = b.load(becomes, old := b.load(by_place, index))
            b.store(becomes, old, b.select(b.eq(new, one), other, b.select(b.eq(new, other), one, new)))


def _fit_figures(plan: Plan, b: Builder, stock: Stock, seat: Reg, count: Reg, seed: Reg) -> None:
    """A place whose figure the seat was told takes a card with that figure, or with none that was ruled out."""
    (by_place, becomes), row = swap_space(plan), seat * stock.size
    dice = b.variable(seed)

    def fits(old: Operand, new: Operand) -> Operand:
        fit: Operand = 1
        for field, told in stock.told.items():
            figures = plan.tables.column(field)
            fit &= b.eq(b.load(figures, old), b.load(figures, new)) | ~b.load(told, old) >> seat
        for field, ruled_out in stock.ruled_out.items():
            fit &= b.eq(b.load(ruled_out, old) & figure_bit(b, field, b.load(plan.tables.column(field), new)), 0)
        return fit

    with b.count(0, _MENDING_ROUNDS) as (_, rounds):
        mended = b.variable(0)
        with b.count(0, count) as (index, places):
            old = b.load(by_place, index)
            b.jump_if(fits(old, b.load(becomes, old)), places.again)
            chosen, candidates = b.variable(old), b.variable(0)
            label = b.load(stock.labels, row + old)
            with b.count(0, count) as (each, others):
                other = b.load(by_place, each)
                b.jump_if(b.ne(b.load(stock.labels, row + other), label), others.again)
                b.jump_unless(fits(old, b.load(becomes, other)), others.again)
                candidates.set(candidates + 1)
                dice.set(b.hash(dice, 0))
                chosen.set(b.select(dice % candidates, chosen, other))
            misfit = b.load(becomes, old)
            b.store(becomes, old, b.load(becomes, chosen))
            b.store(becomes, chosen, misfit)
            mended.set(1)
        b.jump_unless(mended, rounds.done)


def _swap_forces(plan: Plan, b: Builder, stock: Stock, reach: Reg) -> None:
    """A card in force is kept with its face, which must follow it."""
    becomes, tags = swap_space(plan)[1], dict(plan.program.card_cells)
    faces = len(plan.tables.levels(stock.name) or [0])
    for held in plan.layout.forces.values():
        if (tag := tags.get(held.cards)) and tag.card_type == stock.name:
            with b.when(reach >= tag.reach.value), b.count(0, held.cards.size) as (index, loop):
                b.jump_if((card := b.load(held.cards, index)) < 0, loop.done)
                b.increase(held.faces, index, (b.load(becomes, card) - card) * faces)


def swap_column(plan: Plan, b: Builder, stock: Stock, count: Reg, region: Region, start: int) -> None:
    moved, becomes = swap_space(plan)
    b.copy(spare := plan.scratch("places", moved.size), 0, region, start, stock.size)
    with b.count(0, count) as (index, _):
        card = b.load(moved, index)
        b.store(region, b.load(becomes, card) + start, b.load(spare, card))


@routine(2)
def swap(plan: Plan, b: Builder, stock: Stock, count: Reg, reach: Reg) -> None:
    """Each card takes over all that belonged to the place of the one that becomes it."""
    layout, (moved, becomes) = plan.layout, swap_space(plan)
    spare, followed = plan.scratch("places", moved.size), plan.scratch("followed", moved.size)
    pasts = layout.past_columns(stock)

    def flip_zone_bits() -> None:
        with b.count(0, count) as (index, loop):
            spot = b.load(stock.where, card := b.load(moved, index))
            b.jump_if(spot < 0, loop.again)
            b.jump_if(b.load(stock.shapes, spot), loop.again)
            flip_bit(b, stock, b.load(stock.offsets, spot), card)

    def redirect(region: Region, index: Operand, card: Reg) -> None:
        b.store(region, index, b.load(becomes, card))
        if pasts and region is not stock.all:
            b.store(followed, card, 1)

    def relist(region: Region) -> None:
        bits = b.variable(0)
        with b.bits(b.load(region)) as (card, _):
            bits.set(bits | 1 << b.load(becomes, card))
        b.store(region, 0, bits)

    counters = [counter for counter in layout.card_counters(stock.name) if not counter.stays]
    columns = [(region, 0) for region in (*stock.columns, *(layout.counters[c] for c in counters))]
    columns += [(layout.shown_to[counter], 0) for counter in counters if counter in layout.shown_to]
    columns += [(stock.labels, seat * stock.size) for seat in range(layout.seats)]
    if plan.secrecy.needs_replay:
        columns += [(layout.slots, layout.slot(counter)) for counter in counters if plan.has_slots(counter)]
        columns.append((layout.origins, stock.first_card))
    flip_zone_bits()
    for region, start in columns:
        swap_column(plan, b, stock, count, region, start)
    flip_zone_bits()
    if past := layout.pasts.get(stock.name):
        with b.count(0, count) as (index, _):
            past.reindex(b, b.load(moved, index))
    _swap_forces(plan, b, stock, reach)
    with b.count(0, count if pasts else 0) as (index, _):
        b.store(followed, b.load(moved, index), reach >= Reach.KNOWN.value)
    _each_reference(plan, b, stock, reach, redirect)
    for region in pasts:  # how a card last was goes with the name that keeps it, and not with its place
        b.copy(spare, 0, region, 0, stock.size)
        with b.count(0, count) as (index, _), b.when(b.load(followed, card := b.load(moved, index))):
            b.store(region, b.load(becomes, card), b.load(spare, card))
    _each_mask(plan, b, stock, reach, relist)
    b.call(entries.find_affected(plan))
    if plan.secrecy.needs_replay:
        for words, size in ((layout.slots, layout.slots.size), (layout.queue_words, b.load(QUEUE_USED))):
            with b.count(0, size) as (index, _):
                witness = masks.witness(word := b.load(words, index)) - stock.first_card
                with b.when((witness >= 0) & (witness < stock.size)):
                    new = b.load(becomes, witness) + stock.first_card
                    b.store(words, index, masks.with_witness(word, new))
