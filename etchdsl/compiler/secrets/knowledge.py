"""Keep track of which cards each seat knows, and of which it cannot tell apart."""

from functools import partial

from etchdsl.compiler.layout import ZONE, Stock
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import diary, masks
from etchdsl.compiler.stocks import at_spot, card_of, each_card, sort, sort_key, sorting_space
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reg, Region
from etchdsl.machine.program import DARK, SEAT, SEED, SURPRISE, Channel

FACE_UP = -1  # in `Stock.facing`. A face-down card has a number from 1, in the order of turning


def see(plan: Plan, b: Builder, stock: Stock, card: Operand, viewers: Operand) -> None:
    before = b.load(stock.seen, card)
    b.store(stock.seen, card, before | viewers)
    b.include(SURPRISE, 0, viewers & ~before)
    if plan.secrecy.needs_replay:
        b.aside(Channel.DIARY.value, diary.sight(plan, stock), card, viewers)


def watchers(b: Builder, stock: Stock, card: Operand) -> Operand:
    """The seats that see a card for as long as it lies as it does, but for the top of a pile."""
    viewers = at_spot(b, stock, stock.viewers, card)
    if not stock.facing:
        return viewers
    facing = b.load(stock.facing, card)
    return b.select(facing, b.select(facing < 0, -1, 0), viewers)


def _relabel(b: Builder, stock: Stock, seat: Operand, old: Operand, new: Operand) -> None:
    row = seat * stock.size
    with b.count(row, row + stock.size) as (cell, _), b.when(b.eq(b.load(stock.labels, cell), old)):
        b.store(stock.labels, cell, new)


@routine(2)
def blur(plan: Plan, b: Builder, stock: Stock, spot: Reg, seats: Reg) -> None:
    """For these seats, the cards at a spot and those already confused with them become one group."""
    count = b.variable(0)
    with b.count(0, stock.size) as (card, _):
        count.set(count + b.eq(b.load(stock.where, card), spot))
    with b.when(count > 1):
        b.call(merge(plan, stock), spot, seats, b.increase(plan.layout.label_count, 0, 1))


@routine(3)
def merge(plan: Plan, b: Builder, stock: Stock, spot: Reg, seats: Reg, label: Reg) -> None:
    _mix_first_owners(b, stock, spot, seats)
    with b.bits(seats) as (seat, _), b.count(0, stock.size) as (card, loop):
        b.jump_if(b.ne(b.load(stock.where, card), spot), loop.again)
        if stock.facing:
            b.jump_if(watchers(b, stock, card) >> seat & 1, loop.again)
        cell, seen = seat * stock.size + card, b.load(stock.seen, card)
        old = b.load(stock.labels, cell)
        b.store(stock.labels, cell, label)
        for known in (stock.seen, *stock.told.values()):
            b.store(known, card, b.load(known, card) & ~(1 << seat))
        for ruled_out in stock.ruled_out.values():
            b.store(ruled_out, card, 0)
        b.jump_if(seen >> seat & 1 | b.eq(old, label), loop.again)
        _relabel(b, stock, seat, old, label)


def _mix_first_owners(b: Builder, stock: Stock, spot: Reg, seats: Reg) -> None:
    first_owners, mixed_up = stock.first_owners, stock.mixed_up
    if first_owners and mixed_up:
        owners = b.variable(0)
        with b.count(0, stock.size) as (card, _), b.when(b.eq(b.load(stock.where, card), spot)):
            owners.set(owners | 1 << b.max(b.load(first_owners, card), -1) + 1)
        with b.when(owners & owners - 1), b.count(0, stock.size) as (card, _):
            b.include(mixed_up, card, b.select(b.eq(b.load(stock.where, card), spot), seats, 0))


@routine(3)
def muddle(plan: Plan, b: Builder, stock: Stock, card: Reg, singly: Reg, branch: Reg) -> None:
    """A card is about to leave a place where seats could have followed it, and now they cannot.

    Either they do not know how it was found, or the move is made in secret: in a secret block, or
    in a `branch` whose slot this is.
    """
    spot = b.load(stock.where, card)
    # A single card from a hand is blurred in any case.
    following = ~(watchers(b, stock, card) | b.select(singly, at_spot(b, stock, stock.unaware, card), 0))
    following &= masks.everyone(b)
    unwatched = b.variable(b.select(b.load(plan.layout.secret), masks.others(b), 0))
    with b.when(branch >= 0):
        unwatched.set(unwatched | masks.unknown(b.load(plan.layout.slots, branch)))
    with b.when(seats := unwatched & following):
        b.call(merge(plan, stock), spot, seats, -1 - b.load(SEAT))
    with b.when(spot >= 0), b.when(picking := masks.unknown(b.load(DARK)) & following):
        b.call(blur(plan, stock), spot, picking)
    with b.when((spot >= 0) & b.ne(seats | masks.unknown(b.load(DARK)) & following, 0)):
        b.call(masks.lose_track(plan, stock), spot)


@routine(2)
def show_from_hand(plan: Plan, b: Builder, stock: Stock, card: Reg, viewers: Reg) -> None:
    """Those who could not tell a hand's cards apart learn what this one is, and not which it was."""
    spot = b.load(stock.where, card)
    with b.when(spot >= 0), b.bits(viewers & b.load(stock.unaware, spot)) as (seat, seats):
        if stock.facing:  # a card that was turned lies apart from the others
            b.jump_if(b.load(stock.facing, card), seats.done)
        if stock.has_copies:
            _confuse_copies(plan, b, stock, card, spot, seat)
        for field, told in stock.told.items():
            _forget_figure(b, stock, told, plan.tables.column(field), card, seat)
        for ruled_out in stock.ruled_out.values():  # which mark went would show which card this was
            each_card(b, stock, spot, partial(_clear, b, ruled_out))


def _clear(b: Builder, column: Region, card: Operand) -> None:
    b.store(column, card, 0)


def spoken_for(plan: Plan) -> Region:
    """By card, 1 while it is being shown together with others, so that none is taken for it."""
    return plan.scratch("spoken for", sorting_space(plan)[0].size)


def _confuse_copies(plan: Plan, b: Builder, stock: Stock, card: Reg, spot: Reg, seat: Reg) -> None:
    originals, row = plan.tables.originals(stock.name), seat * stock.size
    first, label, twin = b.load(originals, card), b.variable(NOTHING), b.variable(NOTHING)
    with b.count(first, stock.size) as (copy, copies):
        b.jump_if(b.ne(b.load(originals, copy), first), copies.done)
        with b.when(b.load(stock.seen, copy) >> seat & 1):
            is_free = b.eq(b.load(stock.where, copy), spot) & b.eq(b.load(spoken_for(plan), copy), 0)
            twin.set(b.select((twin < 0) & is_free, copy, twin))
            b.jump(copies.again)
        # Which group it came from would show which copy it is.
        own, may_be_here = b.load(stock.labels, row + copy), b.variable(0)

        def compare(held: Operand) -> None:
            unknown = ~b.load(stock.seen, held) >> seat & 1
            may_be_here.set(may_be_here | unknown & b.eq(b.load(stock.labels, row + held), own))

        each_card(b, stock, spot, compare)
        b.jump_unless(may_be_here, copies.again)
        with b.when(b.ne(label, NOTHING) & b.ne(label, own)):
            _relabel(b, stock, seat, own, label)
            b.jump(copies.again)
        label.set(own)
    # If the seat knew of a copy there, it takes this card for that one.
    with b.when((twin >= 0) & ~b.load(stock.seen, card) >> seat & 1):
        b.store(stock.labels, row + twin, b.load(stock.labels, row + card))
        for each in (twin, card):
            b.store(stock.seen, each, b.load(stock.seen, each) ^ 1 << seat)


def _forget_figure(b: Builder, stock: Stock, told: Region, figures: Region, card: Reg, seat: Reg) -> None:
    def forget(held: Operand) -> None:
        with b.when(b.eq(b.load(figures, held), b.load(figures, card))):
            b.store(told, held, b.load(told, held) & ~(1 << seat))

    each_card(b, stock, b.load(stock.where, card), forget)


@routine(0)
def forget(plan: Plan, b: Builder, stock: Stock) -> None:
    """After an example has laid out its cards, each seat knows only those that it can see."""
    with b.count(0, stock.size) as (card, loop):
        spot = b.load(stock.where, card)
        b.jump_if(spot < 0, loop.again)
        b.store(stock.seen, card, watchers(b, stock, card) & plan.layout.everyone)
        with b.when(b.load(stock.shows_top, spot)) as covered:
            start = b.load(stock.offsets, spot)
            b.jump_if(b.ne(b.load(stock.all, start + b.load(stock.all, start)), card), covered)
            b.store(stock.seen, card, plan.layout.everyone)


@routine(4)
def arrange(plan: Plan, b: Builder, stock: Stock, count: Reg, seats: Reg, unviewed: Reg, salt: Reg) -> Operand:
    """Put the cards in the sorting space into an order that tells these seats nothing of them.

    Cards in a zone are listed as in the card file. If a seat does not know them all, or they lie
    where nobody looks and `unviewed` is set, they are mixed. Face-down cards go last, as turned.
    Gives whether they were mixed.
    """
    keys, result = sorting_space(plan)
    card_keys, originals = plan.tables.shuffle_keys(stock.name), plan.tables.originals(stock.name)
    seed, mixed, unlike = b.variable(b.load(SEED) + salt), b.variable(0), b.variable(0)
    with b.count(0, count) as (index, loop):
        card = b.load(keys, index)
        seed.set(seed ^ b.load(card_keys, card))
        unlike.set(unlike | b.ne(b.load(originals, card), b.load(originals, b.load(keys))))
        b.jump_if(b.ne(at_spot(b, stock, stock.shapes, card, -1), ZONE), loop.again)
        viewers = at_spot(b, stock, stock.viewers, card)
        doubt = seats & ~viewers & ~b.load(stock.seen, card)
        held_out = b.ne(salt, 0) & b.ne(seats & ~viewers, 0)
        mixed.set(mixed | b.ne(doubt, 0) | unviewed & b.eq(viewers, 0) | held_out)
    with b.count(0, count) as (index, _):
        card = b.load(keys, index)
        rank = b.variable(index)
        if stock.facing:
            in_a_zone = b.eq(at_spot(b, stock, stock.shapes, card, -1), ZONE)
            down = b.select(in_a_zone, b.load(stock.facing, card), 0)
            rank.set(b.select(down > 0, count + down, index))
        scrambled = b.hash(seed, b.load(card_keys, card))
        b.store(keys, index, sort_key(b.select(mixed & unlike, scrambled, rank << 16), card))
    b.call(sort(plan), count)
    with b.count(0, count) as (index, _):
        b.store(keys, index, card_of(b.load(result, index)))
    return mixed


@routine(0)
def remember_table(plan: Plan, b: Builder) -> None:
    """At the start of a secret block: the table as the others will see it until the end."""
    layout = plan.layout
    with b.when(b.eq(b.load(layout.secret), 0)):
        b.copy(layout.before_secret, 0, layout.table, 0, layout.table.size)


@routine(1)
def veil(plan: Plan, b: Builder, eyes: Reg) -> None:
    """In a secret block, put back all that these eyes have not seen move. It spoils the position."""
    layout = plan.layout
    with b.when(b.eq(b.load(layout.secret), 0)):
        b.give()

    def put_back(region: Region, index: Operand, count: Operand = 1) -> None:
        b.copy(region, index, layout.before_secret, index + (region.start - layout.table.start), count)

    for stock in layout.stocks.values():
        counters = [layout.counters[counter] for counter in layout.card_counters(stock.name)]
        with b.count(0, stock.size) as (card, loop):
            b.jump_unless(at_spot(b, stock, stock.veiled, card) & eyes, loop.again)
            before = b.load(layout.before_secret, card + (stock.where.start - layout.table.start))
            b.jump_if(before < 0, loop.again)
            b.jump_unless(b.load(stock.veiled, before) & eyes, loop.again)
            for column in (*stock.columns, *layout.past_columns(stock), *counters):
                put_back(column, card)
        for spot, (zone, _) in enumerate(stock.spots):
            if zone in plan.secrecy.publicity.secret_zones:
                with b.when(b.load(stock.veiled, spot) & eyes):
                    put_back(stock.all, b.load(stock.offsets, spot), stock.stride(zone))
