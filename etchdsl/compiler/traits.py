"""Find where a trait is in force."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from etchdsl.compiler import orders, queue, sites
from etchdsl.compiler.bit_sets import each_member
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import Cell
from etchdsl.compiler.pasts import WAS_IN_FORCE
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.sieves import Sieve
from etchdsl.compiler.uses import each_use
from etchdsl.language.checked import Apply, Basis, Change, Expr, Grants, Held, Local, Reaction, Trait
from etchdsl.language.types import PLAYER, Base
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

    def apply(effect: Reaction, clause: Clause, entry: Operand, end: int) -> None:
        if effect.so_long_as:
            with code.b.when(code.b.eq(queue.in_a_blow(code), 0)):  # then it held at the start
                code.b.jump_unless(queue.still_holds(code, effect.so_long_as, entry), end)
        clause(NOTHING, entry // code.layout.queue_stride, end)

    blocks = [(trait.lasting, partial(apply, trait.lasting, clause)) for trait, clause in clauses if trait.lasting]
    queue.recall_waiting(code, [effect for effect, _ in blocks])
    queue.each_waiting(code, blocks)


def owner_of_effect(code: Expressions, use: Operand) -> Operand:
    return code.b.load(code.layout.queue, use * code.layout.queue_stride + Cell.OWNER)


def wherever_in_force(
    code: Expressions,
    trait: Trait,
    clause: Clause,
    basis: Basis = Basis.CHANGED,
    by_id: bool = False,
    mine: bool = False,
    only: Operand | None = None,
) -> None:
    """A card counts once, however many lines put it in force. During a blow, so do those that it has moved.

    With `mine`, the clause ignores other players' cards, so they may be left out. Or it ignores all but `only`.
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
    leaving = past if standing and past and past.blows else None
    may_repeat = any(cards.type.many and code.may_repeat(cards) for cards in standing.values())
    is_new = code.first_meetings(this.type) if len(forces) + len(standing) > 1 or may_repeat or leaving else None

    def visit(card: Operand, face: Operand | None = None) -> None:
        with b.when(1 if only is None else b.eq(card, only)), b.when(is_new(card) if is_new else 1):
            if_carried(code, trait, card, clause, basis, face)

    end = b.label()
    if only is not None and standing:  # most cards cannot have the trait, wherever they lie
        b.jump_unless(_possible_carriers(code, trait).has(b, b.max(only, 0)), end)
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
        each = _each_by_id if by_id and orders.has_no_order(code, cards) else each_in_force
        with each(code, cards, _possible_carriers(code, trait)) as card:
            visit(card)
    if leaving and leaving.blows:
        bits = sum(WAS_IN_FORCE << number for number in standing)
        with b.when(queue.in_a_blow(code)), each_member(b, [leaving.flagged]) as (card, loop):
            b.jump_unless(leaving.has(b, card, bits), loop.again)
            visit(card)
    b.place(end)


def reach_of(code: Expressions, changes: Iterable[Change]) -> Operand:
    """A word like `Layout.affected`, for the cards to which these changes may apply."""
    if not code.layout.affected or not all(map(_is_for_a_taken_card, changes)):
        return -1
    # That an effect is not about a card may be a secret, or part of an explanation.
    return code.b.load(code.layout.affected) | 0 - code.b.listening((Channel.SECRETS | Channel.READS).value)


def _is_for_a_taken_card(change: Change) -> bool:
    """Whether it lasts, and its value's first parameter must be a card that it took along."""
    first = change.condition
    while isinstance(first, Apply) and first.operator == "and":
        first = first.arguments[0]
    match first:
        case Apply(operator="is", arguments=[Local(variable=card), Local(variable=taken)]) if change.trait.lasting:
            return card.type.base is Base.CARD and [card] == change.parameters[:1] and taken in change.trait.parameters
    return False


def _possible_carriers(code: Expressions, trait: Trait) -> Sieve:
    """The cards that print a trait, with those that may copy it or be given it."""
    assert trait.this
    type, grants = trait.this.type, code.rules.grants.get(trait.this.type.name) or Grants()
    granting = [grants.step, *(value for (name, _), value in grants.given.items() if name == trait.name)]
    changes = [change for value in granting if value for change in value.changes]
    printing = code.sieve(code.tables.carriers(type.name, trait.name), type, 0)
    return printing._replace(besides=reach_of(code, changes)) if changes else printing


@contextmanager
def each_in_force(code: Expressions, cards: Expr, sieve: Sieve) -> Iterator[Operand]:
    """The cards of an `in force` line at the margin. It may pass over those that are not in the sieve."""
    if cards.type.many:
        with code.each(cards, (sieve,)) as (card, _):
            code.peek_at_item(card, cards)
            yield card
    else:
        with code.b.block() as absent:
            code.peek(single := code.get(cards, absent), cards)
            yield single


@contextmanager
def _each_by_id(code: Expressions, cards: Expr, sieve: Sieve) -> Iterator[Operand]:
    with code.filling(found := code.buffer(code.room(cards))) as length, each_in_force(code, cards, sieve) as card:
        code.push(found, length, card, cards)
    orders.sort(code, found, cards.type, goes_round=False)
    with found.each(code.b) as (card, _):
        yield card


def acted(code: Expressions, trait: Trait, card: Operand) -> None:
    if not trait.lasting:  # whatever began it has acted already
        code.note(Channel.CHOICES, sites.Acted(trait.place, trait.name, trait.this.type if trait.this else None), card)
