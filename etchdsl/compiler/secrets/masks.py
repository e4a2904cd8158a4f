"""Work out who is in the dark about each thing that the rules read, keep or act on.

Each read of something hidden adds to DARK. Whatever is kept has a slot, which takes DARK over and
gives it back at each read. DARK and the slots hold one word, with these parts:

    hidden    a bit for each seat that may not be told the thing
    unknown   the same, and also the seats that only the rules' own texts may tell
    witness   the one card from which all of it came, if there is one
    origin    how that card was come by

Each card also has an origin, which changes whenever some seat loses track of it. While the two
agree the word is `valid`, and a seat that comes to see the witness is no longer in the dark.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from etchdsl import limits
from etchdsl.compiler import sites
from etchdsl.compiler.layout import Stock
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.stocks import at_spot, each_card
from etchdsl.language.checked import Counter
from etchdsl.language.schema import Field
from etchdsl.language.secrecy import SKIPPED
from etchdsl.language.types import Base
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg, Region
from etchdsl.machine.program import DARK, PLAYERS, SEAT, UNFORESEEN, Channel

HIDDEN = (1 << limits.SEATS) - 1
SEATS = (1 << 2 * limits.SEATS) - 1
IS_CARD = SEATS + 1  # the thing is its witness. Of a list: it was picked in the dark
_WITNESS_SHIFT = 2 * limits.SEATS + 1
_WITNESSES = (1 << 20) - 1
_ORIGIN_SHIFT = _WITNESS_SHIFT + 20
_ORIGINS = (1 << 17) - 1


def everyone(b: Builder) -> Operand:
    return (1 << b.load(PLAYERS)) - 1


def others(b: Builder) -> Operand:
    return everyone(b) & ~(1 << b.load(SEAT))


def onlooker(b: Builder, is_in_the_dark: Operand) -> Operand:
    """The bit after the last seat's.

    Which seats know where a named card lies depends on where it lies. What all are shown must not, so it goes by this.
    """
    return b.select(is_in_the_dark, everyone(b) + 1 & HIDDEN, 0)


def both(seats: Operand) -> Operand:
    """The word of a thing that is hidden from these seats."""
    return seats * (1 + (1 << limits.SEATS))


def unannounced(seats: Operand) -> Operand:
    """The word of a thing that these seats do not know until a text tells it."""
    return seats << limits.SEATS


def unknown(word: Operand) -> Operand:
    return word >> limits.SEATS & HIDDEN


def witness(word: Operand) -> Operand:
    """Its number among the cards of all stocks, or -1."""
    return (word >> _WITNESS_SHIFT & _WITNESSES) - 1


def with_witness(word: Operand, card: Operand) -> Operand:
    return word & ~(_WITNESSES << _WITNESS_SHIFT) | card + 1 << _WITNESS_SHIFT


def _origin(word: Operand) -> Operand:
    return word >> _ORIGIN_SHIFT


def _about(stock: Stock, card: Operand, origin: Operand) -> Operand:
    return card + (stock.first_card + 1) << _WITNESS_SHIFT | origin << _ORIGIN_SHIFT


def fresh_origin(plan: Plan, b: Builder) -> Operand:
    b.store(plan.layout.clock, 0, origin := b.load(plan.layout.clock) + 1 & _ORIGINS)
    return origin


def _origin_of(plan: Plan, b: Builder, stock: Stock, card: Operand) -> Reg:
    return b.load(plan.layout.origins, card + stock.first_card)


# What each seat sees


@routine(1)
def unseen(plan: Plan, b: Builder, stock: Stock, card: Reg) -> Operand:
    """The seats that do not know a card."""
    with b.when(card < 0):
        b.give(0)
    return everyone(b) & ~b.load(stock.seen, card)


@routine(1)
def unshown(plan: Plan, b: Builder, counter: Counter, owner: Reg) -> Operand:
    """The seats that may not read a counter, even where they know its owner."""
    layout = plan.layout
    stock = layout.stocks.get(counter.owner.name) if counter.owner else None
    # A trait's counter would give the trait away.
    dark = b.call(unseen(plan, stock), owner) if stock and counter in layout.trait_counters else 0
    if counter not in layout.shown_to:
        return dark
    viewers = layout.viewers(counter)
    knowing = b.variable(b.load(layout.shown_to[counter], owner))
    if stock:
        with b.when((holder := at_spot(b, stock, stock.players, owner, -1)) >= 0):
            knowing.set(knowing | b.load(viewers, holder))
    elif counter.owner and counter.owner.base is not Base.CARD:
        knowing.set(knowing | b.load(viewers, owner))
    return dark | everyone(b) & ~knowing


def _unwatched_in_secret(plan: Plan, b: Builder, stock: Stock, spot: Operand) -> Operand:
    if not plan.rules.has_secret:
        return 0
    return b.select(b.load(plan.layout.secret), b.load(stock.veiled, spot) & everyone(b), 0)


# Words


@routine(1)
def valid(plan: Plan, b: Builder, word: Reg) -> Operand:
    with b.when(witness(word) < 0):
        b.give(0)
    return b.eq(b.load(plan.layout.origins, witness(word)), _origin(word))


@routine(1)
def lapsed(plan: Plan, b: Builder, word: Reg) -> Operand:
    """The word without the seats that have since seen its witness."""
    with b.when(b.call(valid(plan), word)):
        for stock in plan.layout.stocks.values():
            card = witness(word) - stock.first_card
            with b.when(card < stock.size):
                b.give(word & (both(b.call(unseen(plan, stock), card)) | ~SEATS))
    return word


@routine(2)
def joined(plan: Plan, b: Builder, one: Reg, other: Reg) -> Operand:
    with b.when(b.eq(other & SEATS, 0)):
        b.give(one)
    with b.when(b.eq(one & SEATS, 0)):
        b.give(other & ~IS_CARD)
    same_witness = b.eq(one >> _WITNESS_SHIFT, other >> _WITNESS_SHIFT)
    return (one | other) & b.select(same_witness, ~IS_CARD, SEATS)


# Reads


@routine(0)
def begin(plan: Plan, b: Builder) -> None:
    b.store(DARK, 0, 0)


@routine(1)
def darken(plan: Plan, b: Builder, word: Reg) -> None:
    b.store(DARK, 0, b.call(joined(plan), b.load(DARK), word))
    b.include(UNFORESEEN, 0, unknown(word))


def looked_at(plan: Plan) -> Region:
    """By card, 1 if the rules have read it while it was hidden. A replay tries swapping those."""
    return plan.scratch("looked", plan.layout.origins.size)


def _darken_by(plan: Plan, b: Builder, stock: Stock, card: Reg, seats: Operand) -> None:
    with b.when(seats):
        b.store(looked_at(plan), card + stock.first_card, 1)
        b.call(darken(plan), both(seats) | _about(stock, card, _origin_of(plan, b, stock, card)))


@routine(1)
def look(plan: Plan, b: Builder, stock: Stock, card: Reg) -> None:
    """At which card this is."""
    _darken_by(plan, b, stock, card, b.call(unseen(plan, stock), card))


@routine(1)
def look_at_figure(plan: Plan, b: Builder, stock: Stock, field: Field, card: Reg) -> None:
    _darken_by(plan, b, stock, card, b.call(unseen(plan, stock), card) & ~b.load(stock.told[field], card))


@routine(1)
def look_at_many(plan: Plan, b: Builder, stock: Stock, cards: Reg) -> None:
    with b.bits(cards) as (card, _):
        b.call(look(plan, stock), card)


@routine(1)
def unsure(plan: Plan, b: Builder, stock: Stock, spot: Reg) -> Operand:
    """The seats that do not know just which cards lie at a spot."""
    seats = b.variable(_unwatched_in_secret(plan, b, stock, spot))
    each_card(b, stock, spot, lambda card: seats.set(seats | ~b.load(stock.seen, card)))
    return seats & everyone(b)


@routine(1)
def look_through(plan: Plan, b: Builder, stock: Stock, spot: Reg) -> None:
    """At all the cards of a spot. In a zone, even their order would tell something of them."""
    with b.when(seats := b.call(unsure(plan, stock), spot)):
        each_card(b, stock, spot, lambda card: b.store(looked_at(plan), card + stock.first_card, 1))
        b.call(darken(plan), both(seats))


@routine(1)
def fish_out(plan: Plan, b: Builder, stock: Stock, card: Reg) -> None:
    """Nobody knows which card lies where in a zone that nobody sees, even if they know them all."""
    with b.when(card >= 0), b.when(b.eq(at_spot(b, stock, stock.viewers, card), 0)):
        b.call(darken(plan), both(at_spot(b, stock, stock.unaware, card) & everyone(b)))


@routine(1)
def count_at(plan: Plan, b: Builder, stock: Stock, spot: Reg) -> None:
    b.call(darken(plan), both(_unwatched_in_secret(plan, b, stock, spot)))


@routine(2)
def locate(plan: Plan, b: Builder, stock: Stock, card: Reg, slot: Reg) -> None:
    """At where a card lies. It is known by who it is or, if `slot` is not -1, perhaps by its place."""
    with b.when(card >= 0):
        seats = b.call(astray(plan, stock), card, slot)
        b.call(darken(plan), both(seats | onlooker(b, seats)))


@routine(2)
def astray(plan: Plan, b: Builder, stock: Stock, card: Reg, slot: Reg) -> Operand:
    seats = b.variable(b.call(unseen(plan, stock), card))
    with b.when(slot >= 0), b.when(_is_followed(plan, b, b.load(plan.layout.slots, slot))):
        seats.set(seats & at_spot(b, stock, stock.unaware, card))
    with b.when((spot := b.load(stock.where, card)) >= 0):
        seats.set(seats | _unwatched_in_secret(plan, b, stock, spot))
    return seats


@routine(3)
def seek(plan: Plan, b: Builder, stock: Stock, card: Reg, slot: Reg, spot: Reg) -> None:
    """At whether a card lies at a spot."""
    seats = _unsure_of_both(b, b.call(astray(plan, stock), card, slot), b.call(unsure(plan, stock), spot))
    b.call(darken(plan), both(seats | _unwatched_in_secret(plan, b, stock, spot)))


@routine(2)
def compare(plan: Plan, b: Builder, stock: Stock, one: Reg, other: Reg) -> None:
    b.call(darken(plan), both(_unsure_of_both(b, *(b.call(unseen(plan, stock), card) for card in (one, other)))))


def _unsure_of_both(b: Builder, one: Operand, other: Operand) -> Operand:
    return one & other | onlooker(b, b.ne(one, 0) & b.ne(other, 0))


@routine(1)
def read_counter(plan: Plan, b: Builder, counter: Counter, owner: Reg) -> None:
    b.call(darken(plan), both(b.call(unshown(plan, counter), owner)))


# Slots


@contextmanager
def each_in_use(plan: Plan, b: Builder, slots: Region) -> Iterator[Reg]:
    """Those in one of the layout's lists of slots that hold anything."""
    with b.count(1, b.load(slots) + 1) as (index, _), b.when(b.load(plan.layout.slots, slot := b.load(slots, index))):
        yield slot


def _is_followed(plan: Plan, b: Builder, word: Reg) -> Operand:
    return b.ne(word & IS_CARD, 0) & b.call(valid(plan), word)


@routine(1)
def recall(plan: Plan, b: Builder, slot: Reg) -> None:
    with b.when((word := b.load(plan.layout.slots, slot)) & SEATS):
        b.call(darken(plan), b.call(lapsed(plan), word))


@routine(1)
def recall_place(plan: Plan, b: Builder, slot: Reg) -> None:
    """Everyone may know which card is meant, and still not know its face."""
    with b.when(b.eq(_is_followed(plan, b, b.load(plan.layout.slots, slot)), 0)):
        b.call(recall(plan), slot)


def _store(plan: Plan, b: Builder, slot: Operand, word: Operand, value: Operand) -> None:
    b.store(plan.layout.slots, slot, word)
    b.store(plan.samples, slot, value)


@routine(2)
def keep(plan: Plan, b: Builder, slot: Reg, value: Reg) -> None:
    _store(plan, b, slot, b.load(DARK), value)


@routine(1)
def keep_from_all(plan: Plan, b: Builder, slot: Reg) -> None:
    b.store(plan.layout.slots, slot, both(everyone(b)))


@routine(3)
def keep_card(plan: Plan, b: Builder, stock: Stock, slot: Reg, card: Reg, named: Reg) -> None:
    """A card that is `named` is known by who it is, and any other by its place."""
    seats = b.load(DARK) & SEATS
    with b.when(card < 0):
        _store(plan, b, slot, b.load(DARK), card)
        b.give()
    origin = b.variable(_origin_of(plan, b, stock, card))
    with b.when(seats | named):
        origin.set(fresh_origin(plan, b))
    face = b.select(named, 0, both(b.call(unseen(plan, stock), card)))
    _store(plan, b, slot, seats | face | IS_CARD | _about(stock, card, origin), card)


@routine(2)
def point(plan: Plan, b: Builder, stock: Stock, slot: Reg, card: Reg) -> None:
    """For a visible counter. It keeps no secret but where its card lies, as far as DARK says so."""
    b.store(plan.layout.slots, slot, 0)
    with b.when(card >= 0):
        origin = b.variable(_origin_of(plan, b, stock, card))
        with b.when(unknown(b.load(DARK)) & b.call(unseen(plan, stock), card)):
            origin.set(fresh_origin(plan, b))
        b.store(plan.layout.slots, slot, IS_CARD | _about(stock, card, origin))


@routine(2)
def keep_counter(plan: Plan, b: Builder, counter: Counter, owner: Reg, value: Reg) -> None:
    """Those who can read a hidden counter need not wonder about it."""
    word = b.load(DARK) & (both(b.call(unshown(plan, counter), owner)) | ~SEATS)
    _store(plan, b, plan.layout.slot(counter) + owner, word, value)


@routine(2)
def taint_counter(plan: Plan, b: Builder, counter: Counter, cause: Reg, whole: Reg) -> None:
    """For all its owners. The cause is a slot if `whole`, and otherwise DARK."""
    layout = plan.layout
    word = b.variable(b.load(DARK))
    with b.when(whole):
        word.set(b.call(lapsed(plan), b.load(layout.slots, cause)))
    with b.when(word & SEATS), b.count(0, layout.counters[counter].size) as (owner, _):
        slot = layout.slot(counter) + owner
        unread = word & (both(b.call(unshown(plan, counter), owner)) | ~SEATS)
        b.store(layout.slots, slot, b.call(joined(plan), b.load(layout.slots, slot), unread))


@routine(3)
def copy_slot(plan: Plan, b: Builder, slot: Reg, source: Reg, value: Reg) -> None:
    _store(plan, b, slot, b.load(plan.layout.slots, source), value)


@routine(2)
def forget(plan: Plan, b: Builder, slot: Reg, count: Reg) -> None:
    with b.count(slot, slot + count) as (index, _):
        b.store(plan.layout.slots, index, 0)


@routine(2)
def disclose(plan: Plan, b: Builder, slot: Reg, seats: Reg) -> None:
    told = seats & HIDDEN | onlooker(b, b.eq(everyone(b) & ~seats, 0))
    b.store(plan.layout.slots, slot, b.load(plan.layout.slots, slot) & ~both(told))


@routine(1)
def add_to(plan: Plan, b: Builder, slot: Reg) -> None:
    before = b.call(lapsed(plan), b.load(plan.layout.slots, slot))
    b.store(plan.layout.slots, slot, b.call(joined(plan), before, b.load(DARK)))


@routine(2)
def taint(plan: Plan, b: Builder, slot: Reg, cause: Reg) -> None:
    """That something was changed, or was not, tells of what decided it."""
    slots = plan.layout.slots
    with b.when((word := b.call(lapsed(plan), b.load(slots, cause))) & SEATS):
        b.store(slots, slot, b.call(joined(plan), b.call(lapsed(plan), b.load(slots, slot)), word))


@routine(0)
def act_in_secret(plan: Plan, b: Builder) -> None:
    """Until the block ends, the others must wonder what the acting player has done."""
    slot = plan.layout.slot(plan.layout.secret)
    with b.when(b.load(plan.layout.secret)):
        b.include(plan.layout.slots, slot, both(others(b)))


@routine(1)
def end_preview(plan: Plan, b: Builder, slot: Reg) -> None:
    """For those who are in the dark about a slot."""
    with b.when(seats := unknown(b.call(lapsed(plan), b.load(plan.layout.slots, slot)))):
        b.note(Channel.LINES.value, plan.site(sites.Brink()))
        b.include(UNFORESEEN, 0, seats)


@routine(1)
def end_secret(plan: Plan, b: Builder, within_another: Reg) -> None:
    slot = plan.layout.slot(plan.layout.secret)
    with b.when(b.eq(within_another, 0)):
        b.call(end_preview(plan), slot)  # what the others did now shows
        b.store(plan.layout.slots, slot, 0)


@routine(2)
def end_decision(plan: Plan, b: Builder, way: Reg, going_on: Reg) -> None:
    with b.when(b.load(plan.layout.slots, way)):
        b.call(act_in_secret(plan))
    for slot in (way, going_on):
        b.store(plan.layout.slots, slot, 0)


# Lists of cards. One slot serves them all, and each card is its own witness.


@routine(1)
def begin_list(plan: Plan, b: Builder, slot: Reg) -> None:
    """Add DARK to a list that is empty, or that grows by one choice at a time."""
    word, seats = b.variable(b.load(plan.layout.slots, slot)), b.load(DARK) & SEATS
    with b.when(b.ne(seats, 0) & b.eq(word & IS_CARD, 0)):
        word.set(word & SEATS | IS_CARD | fresh_origin(plan, b) << _ORIGIN_SHIFT)
    b.store(plan.layout.slots, slot, word | seats)


@routine(2)
def add_card(plan: Plan, b: Builder, stock: Stock, slot: Reg, card: Reg) -> None:
    word = b.variable(b.load(plan.layout.slots, slot))
    with b.when(card < 0):
        b.give()
    with b.when(b.eq(word & (SEATS | IS_CARD), 0)):
        word.set(_origin_of(plan, b, stock, card) << _ORIGIN_SHIFT)
    b.store(plan.layout.slots, slot, word | both(b.call(unseen(plan, stock), card)))


@routine(2)
def still_dark(plan: Plan, b: Builder, stock: Stock, slot: Reg, card: Reg) -> Operand:
    """The seats that one card of a list leaves in the dark. IS_CARD is set if its place is too."""
    followed = b.eq(_origin_of(plan, b, stock, card), _origin(b.load(plan.layout.slots, slot)))
    return b.select(followed, both(b.call(unseen(plan, stock), card)), SEATS | IS_CARD)


@routine(3)
def take_from_list(plan: Plan, b: Builder, stock: Stock, slot: Reg, source: Reg, card: Reg) -> None:
    word = b.load(plan.layout.slots, source)
    _store(plan, b, slot, word & SEATS | IS_CARD | _about(stock, card, _origin(word)), card)


@routine(2)
def handle(plan: Plan, b: Builder, stock: Stock, card: Reg, slot: Reg) -> None:
    """A card is about to be moved or shown, as DARK has found it or by way of a slot.

    It then stays true to that slot's word, and to no other that a seat could not follow.
    """
    origins, number = plan.layout.origins, card + stock.first_card
    with b.when(slot >= 0):
        word = b.load(plan.layout.slots, slot)
        is_card, agrees = b.ne(word & IS_CARD, 0), b.eq(_origin(word), b.load(origins, number))
        is_list = (witness(word) < 0) & (is_card | agrees)
        with b.when(is_list | is_card & b.eq(witness(word), number)):
            b.store(origins, number, _origin(word))
            b.give()
    from_a_hand = at_spot(b, stock, stock.unaware, card) & b.call(unseen(plan, stock), card)
    with b.when(b.load(DARK) & SEATS | from_a_hand):
        b.store(origins, number, fresh_origin(plan, b))


@routine(1)
def lose_track(plan: Plan, b: Builder, stock: Stock, spot: Reg) -> None:
    origin = fresh_origin(plan, b)
    each_card(b, stock, spot, lambda card: b.store(plan.layout.origins, card + stock.first_card, origin))


# The queue of reactions has a word for each of its cells.


@routine(2)
def stash(plan: Plan, b: Builder, cell: Reg, slot: Reg) -> None:
    """An entry may outlast its card's origin. Those who have seen the card by now must not be left in the dark then."""
    word = b.variable(0)
    with b.when(slot >= 0):
        word.set(b.call(lapsed(plan), b.load(plan.layout.slots, slot)))
    b.store(plan.layout.queue_words, cell, word)


@routine(2)
def unstash(plan: Plan, b: Builder, slot: Reg, cell: Reg) -> None:
    b.store(plan.layout.slots, slot, b.load(plan.layout.queue_words, cell))


# The way that play has taken


@routine(1)
def lost(plan: Plan, b: Builder, hearers: Reg) -> Operand:
    """The seats that do not know how play came here.

    The `hearers` of a choice learn that the loops around it have gone on.
    """
    layout, seats = plan.layout, b.variable(0)
    with each_in_use(plan, b, layout.branch_slots) as slot:
        seats.set(seats | b.call(lapsed(plan), b.load(layout.slots, slot)))
    hearers.set(hearers & ~unknown(seats))
    with each_in_use(plan, b, layout.going_on_slots) as slot:
        b.call(disclose(plan), slot, hearers)
        seats.set(seats | b.call(lapsed(plan), b.load(layout.slots, slot)))
    return unknown(seats)


def adrift(plan: Plan, b: Builder) -> Operand:
    """The seats that are `lost`, or that cannot tell whether play has passed by a choice."""
    return b.call(lost(plan), 0) | unknown(b.load(plan.layout.slots, plan.layout.slot(SKIPPED)))
