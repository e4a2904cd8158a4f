"""Find where a trait is in force."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from etchdsl.compiler import entries, orders, queue, sites
from etchdsl.compiler.bit_sets import WORD_SHIFT, BitSet, cells_for, each_member, words_for
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import WAS_IN_FORCE, Cell
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.uses import each_use
from etchdsl.language.checked import Apply, Basis, Expr, Held, Trait
from etchdsl.language.types import PLAYER, Type
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import Channel

# Writes what the trait does. It gets the card, the number of the trait's use on it, and a label to jump to when done.
# A lasting effect has no card, and its use is its place in the queue.
Clause = Callable[[Operand, Operand, int], None]


@contextmanager
def carried_by(code: Expressions, trait: Trait, card: Operand, use: Operand, slot: int = -1) -> Iterator[None]:
    """Inside, `this` and the trait's own figures have their meaning. `slot` is that of `this`."""
    if trait.lasting:
        with queue.opened(code, trait.lasting, use * code.layout.queue_stride):
            yield
        return
    with code.binding(None, 0):
        if trait.this:
            for position, parameter in enumerate(trait.parameters):
                column = code.tables.trait_argument(trait.this.type.name, trait.name, position)
                code.names[parameter] = code.b.load(column, use)
            code.slots[trait.this] = slot
            code.names[trait.this] = code.keep(card, trait.this)
        yield


def if_carried(
    code: Expressions,
    trait: Trait,
    card: Operand,
    clause: Clause,
    basis: Basis = Basis.CHANGED,
    face: Operand | None = None,
) -> None:
    """Write the clause for each use of the trait on a card's face, by default the one that it shows now."""
    assert trait.this
    with (
        each_use(code, trait.this.type, card, frozenset([trait.name]), basis, face) as (use, onward),
        carried_by(code, trait, card, use),
    ):
        clause(card, use, onward)


def while_lasting(code: Expressions, clauses: list[tuple[Trait, Clause]]) -> None:
    """Write the clauses of lasting effects, to run from the oldest effect on."""
    queue.recall_waiting(code, [effect.lasting for effect, _ in clauses if effect.lasting])
    with entries.each_entry(code.b, code.plan) as (entry, _):
        for effect, clause in clauses:
            assert effect.lasting
            with queue.if_waiting(code, effect.lasting, entry) as end:
                if effect.lasting.so_long_as:
                    with code.b.when(code.b.eq(queue.in_a_blow(code), 0)):  # then it held at the start
                        code.b.jump_unless(queue.still_holds(code, effect.lasting.so_long_as, entry), end)
                clause(NOTHING, entry // code.layout.queue_stride, end)


def owner_of_effect(code: Expressions, use: Operand) -> Operand:
    return code.b.load(code.layout.queue, use * code.layout.queue_stride + Cell.OWNER)


def wherever_in_force(
    code: Expressions,
    trait: Trait,
    clause: Clause,
    basis: Basis = Basis.CHANGED,
    by_id: bool = False,
    mine: bool = False,
) -> None:
    """A card counts once, however many lines put it in force. During a blow, so do those that it has moved.

    With `mine`, the clause ignores other players' cards, so they may be left out.
    """
    b, rules, this = code.b, code.rules, trait.this
    if trait.lasting:
        while_lasting(code, [(trait, clause)])
        return
    if this is None:
        with b.when(b.load(code.layout.counters[trait.option]) if trait.option else 1) as end:
            clause(NOTHING, 0, end)
        return
    forces = [force for force in code.layout.forces if rules.covers(force, trait)]
    standing = {
        number: force.formula for number, force in enumerate(rules.standing_forces) if rules.covers(force, trait)
    }
    past = code.layout.pasts.get(this.type.name)
    leaving = past if standing and past and past.together else None
    may_repeat = any(cards.type.many and code.may_repeat(cards) for cards in standing.values())
    is_new = _first_meetings(code, this.type) if len(forces) + len(standing) > 1 or may_repeat or leaving else None

    def visit(card: Operand, face: Operand | None = None) -> None:
        with b.when(is_new(card) if is_new else 1):
            if_carried(code, trait, card, clause, basis, face)

    for force in forces:
        held = code.layout.forces[force]
        if code.secrecy.is_secret(force):
            code.track(masks.recall, code.layout.slot(force))
        with b.count(0, held.cards.size) as (index, loop):
            b.jump_if((face := b.load(held.faces, index)) < 0, loop.done)
            visit(b.load(held.cards, index), face)
    for cards in standing.values():
        if mine and isinstance(cards, Held) and cards.holding.owner == PLAYER and not cards.owner:
            cards = replace(cards, owner=Apply(cards.place, PLAYER, "player", []))
        with (_each_by_id if by_id and orders.has_no_order(code, cards) else each_in_force)(code, cards, trait) as card:
            visit(card)
    if leaving and leaving.together:
        bits = sum(WAS_IN_FORCE << number for number in standing)
        with b.when(queue.in_a_blow(code)), each_member(b, [leaving.flagged]) as (card, loop):
            b.jump_unless(b.load(leaving.flags, card) & bits, loop.again)
            visit(card)


@contextmanager
def each_in_force(code: Expressions, cards: Expr, trait: Trait | None = None) -> Iterator[Operand]:
    """The cards of an `in force` line at the margin. With a trait, it may skip those that cannot have it."""
    if not cards.type.many:
        with code.b.block() as absent:
            code.peek(single := code.get(cards, absent), cards)
            yield single
        return
    sieves, grants = [], code.rules.grants.get(cards.type.name)
    if trait and not (grants and (grants.model or any(name == trait.name for name, _ in grants.given))):
        sieves.append(code.sieve(code.tables.carriers(cards.type.name, trait.name), cards.type, 0))
    with code.each(cards, tuple(sieves)) as (card, _):
        code.peek_at_item(card, cards)
        yield card


@contextmanager
def _each_by_id(code: Expressions, cards: Expr, trait: Trait) -> Iterator[Operand]:
    found, length = code.buffer(code.room(cards)), code.b.variable(0)
    with each_in_force(code, cards, trait) as card:
        code.push(found, length, card, cards)
    code.b.store(found.length, 0, length)
    orders.sort(code, found, cards.type, goes_round=False)
    with code.b.count(0, length) as (index, _):
        yield code.b.load(found.items, index)


def _first_meetings(code: Expressions, type: Type) -> Callable[[Operand], Operand]:
    """A test that holds the first time that it is given each card."""
    b, size = code.b, code.tables.size(type)
    if words_for(size) == 1:
        bits = b.variable(0)

        def is_new_bit(card: Operand) -> Operand:
            before = b.variable(bits)
            bits.set(before | 1 << card)
            return b.ne(before, bits)

        return is_new_bit
    met = BitSet(code.plan.program.scratch(cells_for(size)), 0, size)
    met.clear(b)

    def is_new(card: Operand) -> Operand:
        before = met.word(b, card >> WORD_SHIFT)
        met.put(b, card, 1)
        return ~before >> (card & 63) & 1

    return is_new


def acted(code: Expressions, trait: Trait, card: Operand) -> None:
    if not trait.lasting:  # whatever began it has acted already
        code.note(Channel.CHOICES, sites.Acted(trait.place, trait.name, trait.this.type if trait.this else None), card)
