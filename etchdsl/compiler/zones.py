"""The routines that move, turn and shuffle cards. A routine gives its function's name."""

from collections.abc import Iterator
from contextlib import contextmanager

from etchdsl.compiler.layout import PILE, ZONE, Stock, start_of
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import diary, knowledge, masks
from etchdsl.compiler.secrets.knowledge import FACE_UP, see
from etchdsl.compiler.secrets.proven import Proven
from etchdsl.compiler.stocks import card_of, find, flip_bit, sort, sort_key, sorting_space
from etchdsl.language.checked import Zone
from etchdsl.language.types import Type
from etchdsl.machine.builder import Builder, Loop
from etchdsl.machine.instructions import NOTHING, Operand, Reg
from etchdsl.machine.program import BLIND, Channel


def clear_counters(plan: Plan, b: Builder, stock: Stock, card: Operand, all_of_them: bool = False) -> None:
    layout = plan.layout
    for counter in (each for each in layout.card_counters(stock.name) if all_of_them or not each.stays):
        b.store(layout.counters[counter], card, start_of(counter))
        if counter in layout.shown_to:
            b.store(layout.shown_to[counter], card, 0)
        if plan.has_slots(counter):
            b.aside(Channel.SECRETS.value, masks.forget(plan), card + layout.slot(counter), 1)


def shows_tops(stock: Stock) -> bool:
    return any(zone.visibility == "top" for zone in stock.zones)


def _show_top(plan: Plan, b: Builder, stock: Stock, card: Operand) -> None:
    with b.when(b.load(stock.facing, card) <= 0 if stock.facing else 1):
        see(plan, b, stock, card, plan.layout.everyone)


@routine(0)
def show_tops(plan: Plan, b: Builder, stock: Stock) -> None:
    for zone in (zone for zone in stock.zones if zone.visibility == "top"):
        with b.count(0, plan.layout.owners(zone)) as (owner, _):
            start = b.load(stock.offsets, owner + stock.first_spot[zone])
            with b.when(length := b.load(stock.all, start)):
                _show_top(plan, b, stock, b.load(stock.all, start + length))


@routine(2)
def take(plan: Plan, b: Builder, stock: Stock, packet: bool, card: Reg, spot: Reg) -> None:
    start = b.load(stock.offsets, spot)
    with b.when(b.eq(b.load(stock.shapes, spot), ZONE)):
        flip_bit(b, stock, start, card)
        b.give()
    length = b.load(stock.all, start)
    end = start + length
    with b.when(b.ne(b.load(stock.all, end), card)):
        index = find(b, stock, start, card)
        b.copy(stock.all, index, stock.all, index + 1, end - index)
    b.store(stock.all, end, NOTHING)
    b.store(stock.all, start, length - 1)
    if shows_tops(stock) and not packet:
        with b.when(b.load(stock.shows_top, spot) & (length > 1)):
            _show_top(plan, b, stock, b.load(stock.all, end - 1))


@routine(3)
def put(
    plan: Plan,
    b: Builder,
    zone: Zone,
    under: bool,
    packet: bool,
    facing: str,
    same: bool,
    card: Reg,
    owner: Reg,
    singly: Reg,
) -> None:
    """`singly` is 0 when a whole zone moves, so that nobody is left to wonder which card went.

    The cards of a `packet` move together, so none shows on top of a pile on the way. `show_tops`
    must follow. `facing` is up, down, kept, or empty for the way of the place. A card that stays the
    `same` keeps its counters.
    """
    stock, everyone = plan.layout.stocks[zone.type.name], plan.layout.everyone
    index = owner if zone.owner else 0
    spot = index + stock.first_spot[zone]
    start = index * stock.stride(zone) + (stock.regions[zone].start - stock.all.start)
    on_top = zone.visibility == "top" and not packet
    viewers: Operand
    if facing == "down" or (zone.visibility in ("hidden", "top") and facing != "up"):
        viewers = everyone if on_top and not under and facing != "down" else 0
    else:
        viewers = everyone if zone.visibility == "visible" or facing == "up" else b.load(stock.viewers, spot)
    if stock.facing and facing == "kept":
        viewers = b.select(b.load(stock.facing, card), 0, viewers)
    source = b.load(stock.where, card)
    with b.when(source >= 0):
        _leave(plan, b, stock, card, source, viewers, singly)
        b.call(take(plan, stock, packet), card, source)
    if stock.first_owners and plan.layout.seat_of(zone, 0) != NOTHING:
        with b.when(b.load(stock.first_owners, card) < 0):
            b.store(stock.first_owners, card, b.load(stock.players, spot))
    if plan.layout.card_counters(stock.name) and not same:
        with b.when(b.ne(source, spot)):
            clear_counters(plan, b, stock, card)
    b.store(stock.where, card, spot)
    if stock.facing and facing != "kept":
        _face(plan, b, stock, card, facing)
    if zone.shape == "zone":
        flip_bit(b, stock, start, card)
    else:
        length = b.load(stock.all, start)
        if under:
            b.copy(stock.all, start + 2, stock.all, start + 1, length)
        b.store(stock.all, start + 1 if under else start + length + 1, card)
        b.store(stock.all, start, length + 1)
        if under and on_top and not facing:
            viewers = b.select(length, 0, everyone)
    if not (isinstance(viewers, int) and viewers == 0):
        see(plan, b, stock, card, viewers)
    Proven.of(plan, stock).follow(b, card, source, zone, everyone)


@routine(1)
def remove(plan: Plan, b: Builder, stock: Stock, card: Reg) -> None:
    """Everyone knows the cards outside the game, so it is shown as it goes."""
    with b.when((source := b.load(stock.where, card)) >= 0):
        _leave(plan, b, stock, card, source, plan.layout.everyone, 1)
        b.call(take(plan, stock, False), card, source)
        b.store(stock.where, card, NOTHING)
        clear_counters(plan, b, stock, card, all_of_them=True)
        if stock.facing:
            b.store(stock.facing, card, 0)
        _set_first_owner(b, stock, card, NOTHING)
        see(plan, b, stock, card, plan.layout.everyone)
        Proven.of(plan, stock).follow(b, card, source, None, plan.layout.everyone)


def _set_first_owner(b: Builder, stock: Stock, card: Operand, owner: Operand) -> None:
    if stock.first_owners and stock.mixed_up:
        b.store(stock.first_owners, card, owner)
        b.store(stock.mixed_up, card, 0)


def _leave(plan: Plan, b: Builder, stock: Stock, card: Reg, spot: Reg, viewers: Operand, singly: Operand) -> None:
    """What those who cannot see into a hand make of a card that leaves it."""
    in_sight = isinstance(viewers, int) and viewers == plan.layout.everyone
    may_confuse = stock.has_copies or bool(stock.told)
    if not stock.has_hands or (in_sight and not may_confuse):
        return
    with b.when(singly & b.eq(b.load(BLIND), 0)) as end:
        if stock.facing:
            b.jump_if(b.load(stock.facing, card), end)
        if may_confuse:
            b.call(knowledge.show_from_hand(plan, stock), card, viewers)
        with b.when(unaware := b.load(stock.unaware, spot) & ~viewers):
            b.call(knowledge.blur(plan, stock), spot, unaware)


def _face(plan: Plan, b: Builder, stock: Stock, card: Operand, facing: str) -> None:
    assert stock.facing
    if facing != "down":
        b.store(stock.facing, card, FACE_UP if facing == "up" else 0)
        return
    last, spot = b.variable(0), b.load(stock.where, card)
    with b.count(0, stock.size) as (other, _), b.when(b.eq(b.load(stock.where, other), spot) & b.ne(other, card)):
        last.set(b.max(last, b.load(stock.facing, other)))
    b.store(stock.facing, card, last + 1)


def _is_watched(b: Builder, stock: Stock, spot: Operand) -> Operand:
    return b.ne(b.load(stock.viewers, spot) | b.load(stock.shows_top, spot), 0)


@routine(1)
def turn(plan: Plan, b: Builder, stock: Stock, facing: str, card: Reg) -> None:
    assert stock.facing
    if facing == "up":
        b.call(knowledge.show_from_hand(plan, stock), card, plan.layout.everyone)
        _face(plan, b, stock, card, facing)
        see(plan, b, stock, card, plan.layout.everyone)
        return
    with b.when((b.load(stock.facing, card) <= 0) & ((spot := b.load(stock.where, card)) >= 0)):
        with b.when(b.eq(_is_watched(b, stock, spot), 0)):
            b.store(stock.facing, card, 0)  # it lies like the others there, and must not stand out
            b.give()
        with b.when(b.eq(b.load(stock.facing, card), 0)), b.when(unaware := b.load(stock.unaware, spot)):
            b.call(knowledge.blur(plan, stock), spot, unaware)
        _face(plan, b, stock, card, facing)


@routine(1)
def is_face_up(plan: Plan, b: Builder, stock: Stock, card: Reg) -> Operand:
    """Whether it lies where everyone can see its face."""
    spot = b.load(stock.where, card)
    with b.when(spot < 0):
        b.give(0)
    if stock.facing:
        with b.when(facing := b.load(stock.facing, card)):
            b.give(b.eq(facing, FACE_UP))
    with b.when(b.load(stock.shows_top, spot)):
        start = b.load(stock.offsets, spot)
        b.give(b.eq(b.load(stock.all, start + b.load(stock.all, start)), card))
    return b.load(stock.face_up, spot)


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
        if stock.facing:  # the order of turning would give the cards away
            b.store(stock.facing, card, b.min(b.max(b.load(stock.facing, card), 0), _is_watched(b, stock, spot)))
        _set_first_owner(b, stock, card, b.load(stock.players, spot))  # so would that
    b.call(sort(plan), length)
    with b.when(b.eq(b.load(BLIND), 0)):
        b.call(knowledge.blur(plan, stock), spot, plan.layout.everyone)
    with b.count(0, length) as (index, _):
        b.store(stock.all, start + index, moved := card_of(b.load(result, index)))
        clear_counters(plan, b, stock, moved)
        for known in (*stock.told.values(), *stock.ruled_out.values()):  # the rules may ask, even in random play
            b.store(known, moved, 0)
    b.aside(Channel.SECRETS.value, masks.lose_track(plan, stock), spot)
    if plan.secrecy.needs_replay:
        b.aside(Channel.DIARY.value, diary.shuffled(plan, stock), spot)
    with b.when(b.load(stock.viewers, spot)), b.count(start, start + length) as (cell, _):
        card = b.load(stock.all, cell)
        see(plan, b, stock, card, knowledge.watchers(b, stock, card))
    with b.when(b.load(stock.shows_top, spot) & (length > 0)):
        _show_top(plan, b, stock, b.load(stock.all, start + length - 1))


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
    place = find(b, stock, start, card) - start
    return b.select(is_pile, b.load(stock.all, start) + 1 - place, place)


@routine(2)
def neighbour(plan: Plan, b: Builder, stock: Stock, card: Reg, steps: Reg) -> Operand:
    start, is_pile = _ordered_spot(b, stock, card)
    index = find(b, stock, start, card) + b.select(is_pile, 0 - steps, steps)
    with b.when((index <= start) | (index > start + b.load(stock.all, start))):
        b.give(NOTHING)
    return b.load(stock.all, index)


@routine(1)
def next_in_run(plan: Plan, b: Builder, stock: Stock, card: Reg) -> Operand:
    """The card behind it in a line, or on top of it in a pile."""
    _, is_pile = _ordered_spot(b, stock, card)
    return b.call(neighbour(plan, stock), card, b.select(is_pile, -1, 1))


@contextmanager
def each_in_run(plan: Plan, b: Builder, type: Type, first: Operand) -> Iterator[tuple[Operand, Loop]]:
    stock, following = plan.layout.stocks.get(type.name), b.variable(first)
    with b.loop() as loop:
        b.jump_if(b.eq(card := b.variable(following), NOTHING), loop.done)
        following.set(b.call(next_in_run(plan, stock), card) if stock else NOTHING)
        yield card, loop
