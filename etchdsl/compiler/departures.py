"""What reactions and lasting effects make of a card that moves: they let go of it, and see it as it last was."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from etchdsl.compiler import entries, own_pasts, queue, uses
from etchdsl.compiler.bit_sets import each_member
from etchdsl.compiler.code import Buffer, Mask, function_of
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import Cell, marked_cards
from etchdsl.compiler.pasts import AS_IT_WAS, FROZEN, GONE, IN_THE_BLOW, JUST_LEFT, MOVED, WAS_IN_FORCE, Past
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.stocks import at_spot
from etchdsl.compiler.traits import each_in_force
from etchdsl.language import checked
from etchdsl.language.formulas import unfiltered
from etchdsl.language.schema import Field
from etchdsl.language.secrecy import PAST
from etchdsl.language.timing import WHERE
from etchdsl.language.types import Type
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Function, Op, Operand, Region
from etchdsl.machine.program import QUEUE_USED


def leave(code: Expressions, cards: checked.Expr, card: Operand, destination: Operand) -> None:
    """One of these cards is about to move to a spot, or to NOTHING."""
    b, type, past = code.b, cards.type, code.layout.pasts.get(cards.type.name)
    if past:
        stock = code.layout.stocks[type.name]
        is_in_play = at_spot(b, stock, past.in_play, card) if _may_be_in_play(code, cards) else 0
        with b.when(b.load(QUEUE_USED) | b.load(past.flags, card) | is_in_play):  # most moves concern nobody
            b.call(code.plan.want(f"leave {type.name}", partial(_write_leave, code.plan, type.item)), card, destination)


def _may_be_in_play(code: Expressions, cards: checked.Expr) -> bool:
    match unfiltered(cards)[0] if cards.type.many else cards:
        case checked.Apply(operator="first" | "last" | "item" | "top", arguments=[among, *_]):
            return _may_be_in_play(code, among)
        case checked.Held(holding=checked.Zone() as zone):
            return zone in code.plan.timing.in_play
    return True


class _Move(NamedTuple):
    """What one move means for a card."""

    rise: Operand  # above 0 toward play, or else into sight; below 0 away from them
    enters_play: Operand
    returns: Operand  # to the place that it last left
    is_remembered: Operand  # of a card that leaves a hand or a deck, or comes into play, there is nothing to remember
    has_just_left: Operand


def _judge(code: Expressions, type: Type, card: Operand, spot: Operand, destination: Operand) -> _Move:
    b, past = code.b, code.layout.pasts[type.name]
    columns, in_a_blow = (past.in_play, code.layout.stocks[type.name].face_up), b.ne(past.has(b, card, IN_THE_BLOW), 0)
    was_in_play, was_face_up = (b.load(column, spot) for column in columns)
    is_in_play, is_face_up = ((destination >= 0) & b.load(column, b.max(destination, 0)) for column in columns)
    is_remembered = was_face_up & (is_in_play <= was_in_play)
    return _Move(
        rise=2 * (is_in_play - was_in_play) + is_face_up - was_face_up,
        enters_play=is_in_play > was_in_play,
        returns=b.eq(destination, b.load(past.last[WHERE], card)) if WHERE in past.last else 0,
        is_remembered=is_remembered,
        has_just_left=is_remembered & ((was_in_play > is_in_play) | in_a_blow),
    )


def _write_leave(plan: Plan, type: Type, name: str) -> Function:
    code = Expressions(plan, name, 2)
    b, past, (card, destination) = code.b, plan.layout.pasts[type.name], code.b.parameters
    spot, flags = b.load(plan.layout.stocks[type.name].where, card), b.load(past.flags, card)
    with b.when((spot < 0) | b.eq(spot, destination)):
        past.change(b, card, lowered=FROZEN | JUST_LEFT)
        b.give()
    move = _judge(code, type, card, spot, destination)
    is_needed = b.variable(move.has_just_left)
    with _each_keeper(code, type, card) as (entry, position):
        is_needed.set(is_needed | move.is_remembered & b.eq(entries.marks(b, plan, entry, position) & AS_IT_WAS, 0))
    with b.when(is_needed):  # while what lasts on the card still does
        b.call(own_pasts.hand_out(plan, plan.layout.stocks[type.name]), card)
        with b.when(b.eq(flags & FROZEN, 0)):
            _remember_figures(code, past, card, type)
        _remember_the_rest(code, past, card, type)
    with _each_keeper(code, type, card) as (entry, position):
        marks = _marks_after(b, move, entries.marks(b, plan, entry, position), _lets_go(code, type, card, entry))
        entries.set_marks(b, plan, entry, position, marks)
    past.change(b, card, lowered=FROZEN | JUST_LEFT | b.select(move.enters_play, AS_IT_WAS, 0))
    with b.when(move.has_just_left):
        past.change(b, card, raised=JUST_LEFT)
        b.store(past.has_left, 0, 1)
        past.flagged.put(b, card, 1)
    return b.finish()


def _lets_go(code: Expressions, type: Type, card: Operand, entry: Operand) -> Operand:
    """A block that was left for later does so at any move, unless its moment has come and names the card."""
    b, plan, cells = code.b, code.plan, code.layout.queue
    reaction = b.load(cells, entry + Cell.REACTION)
    followed = plan.program.constants([(1 << each.brought) - 1 if each.waits else -1 for each in code.layout.reactions])
    lets_go = b.variable(1)
    with b.bits(b.load(_positions(plan, type), reaction) & b.load(followed, reaction)) as (position, _):
        lets_go.set(lets_go & b.ne(b.load(cells, entry + Cell.NAMES + position), card))
    return lets_go | (b.load(cells, entry + Cell.STATE) > entries.READY)


def _marks_after(b: Builder, move: _Move, before: Operand, lets_go: Operand) -> Operand:
    """A reaction that does not let go follows the card until it comes back."""
    is_gone = b.ne(before & GONE, 0)
    comes_back = is_gone & (move.rise > 0) | b.ne(before & AS_IT_WAS, 0) & move.returns
    goes = b.eq(is_gone | lets_go, 0) & (move.rise < 0)
    after = before | (lets_go | comes_back) * MOVED | goes * GONE | move.is_remembered * AS_IT_WAS
    # `Past.last` is about to describe the card that came back, which is not the one that this entry knew.
    is_another_cards_leaving = move.has_just_left & b.eq(before & (MOVED | GONE), MOVED)
    return b.select(is_another_cards_leaving, MOVED, after)


@contextmanager
def _each_keeper(code: Expressions, type: Type, card: Operand) -> Iterator[tuple[Operand, Operand]]:
    """Each entry of the queue that keeps a card, with the card's position among its names."""
    b, cells = code.b, code.layout.queue
    with entries.each_entry(b, code.plan) as (entry, _):
        positions = b.load(_positions(code.plan, type), b.load(cells, entry + Cell.REACTION))
        with b.bits(positions) as (position, other):
            b.jump_if(b.ne(b.load(cells, entry + Cell.NAMES + position), card), other.again)
            yield entry, position


def _positions(plan: Plan, type: Type) -> Region:
    """By reaction: a bit for each of its names that holds a card of this type."""
    layout = plan.layout
    marked = [
        [at for at, name in marked_cards(layout, each) if name.type.name == type.name] for each in layout.reactions
    ]
    return plan.program.constants([sum(1 << position for position in positions) for positions in marked])


@contextmanager
def _aside_from_the_move(code: Expressions) -> Iterator[None]:
    """What is read here is as dark as it was, whenever it is looked back on."""
    with code.unnoticed():
        yield
        if code.secrecy.is_secret(PAST):
            code.track(masks.add_to, code.layout.slot(PAST))


def _remember_figures(code: Expressions, past: Past, card: Operand, type: Type) -> None:
    """One that cannot be worked out is kept as FAULTED, and worked out afresh if it is asked for."""
    with _aside_from_the_move(code):
        for field in (fact for fact in past.last if isinstance(fact, Field)):
            figure = code.b.result(Op.TRY, (card,), function_of(code.rules.changed_fields[field]))
            code.b.store(past.last[field], card, figure)
        for asked in (fact for fact in past.last if isinstance(fact, tuple)):
            name = code.plan.want(f"trait {code.plan.number_of(asked)}", partial(_write_trait, code.plan, type, *asked))
            code.b.store(past.last[asked], card, code.b.result(Op.TRY, (card,), name))


def _write_trait(plan: Plan, type: Type, trait: checked.Trait, position: int | None, name: str) -> Function:
    code = Expressions(plan, name, 1)
    return code.b.finish(uses.read(code, type, code.b.parameters[0], trait, position))


def _remember_the_rest(code: Expressions, past: Past, card: Operand, type: Type) -> None:
    b = code.b
    with _aside_from_the_move(code):
        for fact, cells in past.last.items():
            if isinstance(fact, checked.Counter):
                if fact in code.layout.shown_to:
                    code.track(masks.read_counter, card, about=(fact,))
                b.store(cells, card, b.load(code.layout.counters[fact], card))
            elif fact == WHERE:
                b.store(cells, card, b.load(code.layout.stocks[type.name].where, card))
            elif isinstance(fact, str):
                b.store(cells, card, code.owner_of(card, type, fact))


def freeze(code: Expressions, cards: checked.Expr, kept: Mask | Buffer) -> None:
    """Cards that leave play together each keep the figures that they had while all were there."""
    b, past = code.b, code.layout.pasts.get(cards.type.name)
    if past and any(isinstance(fact, Field | tuple) for fact in past.last):
        with code.each_kept(kept, cards) as (card, loop):
            b.jump_unless(at_spot(b, code.layout.stocks[cards.type.name], past.in_play, card), loop.again)
            b.jump_if(past.has(b, card, FROZEN), loop.again)
            code.skip_if_let_go(card, cards, loop.again)
            b.call(own_pasts.hand_out(code.plan, code.layout.stocks[cards.type.name]), card)
            _remember_figures(code, past, card, cards.type)
            past.change(b, card, raised=FROZEN)


def set_counter(code: Expressions, counter: checked.Counter, card: Operand, value: Operand) -> None:
    """A reaction reads what it has set, and figures that were taken early may no longer hold."""
    b, past = code.b, code.layout.pasts.get(counter.owner.name) if counter.owner else None
    if past and counter in past.last:
        with b.when(past.has(b, card, AS_IT_WAS | JUST_LEFT)):
            b.store(past.last[counter], card, value)
    if past and past.blows and counter in code.plan.timing.behind_figures:
        past.change(b, card, lowered=FROZEN)


def begin_blow(code: Expressions, loop: checked.ForEach, kept: Mask | Buffer) -> None:
    """Those of a loop's cards that are in force now will hear all that it announces."""
    b, type = code.b, loop.variable.type
    past = code.layout.pasts[type.name]
    assert past.blows
    queue.after_a_move(code)
    b.increase(past.blows, 0, 1)
    with b.when(kept.bits if isinstance(kept, Mask) else b.load(kept.length)):
        b.store(past.struck, 0, 1)
        with code.each_kept(kept, loop.source) as (card, _):
            past.change(b, card, raised=IN_THE_BLOW)
            past.flagged.put(b, card, 1)
        with code.unnoticed():
            _note_in_force(code, type, past)
        freeze(code, loop.source, kept)


def _note_in_force(code: Expressions, type: Type, past: Past) -> None:
    for number, force in enumerate(code.rules.standing_forces):
        if force.formula.type.name == type.name:
            with each_in_force(code, force.formula, past.flagged) as card:
                is_in_the_blow = code.b.ne(past.has(code.b, card, IN_THE_BLOW), 0)
                past.change(code.b, card, raised=is_in_the_blow * (WAS_IN_FORCE << number))


def end_blow(code: Expressions, loop: checked.ForEach) -> None:
    b, past = code.b, code.layout.pasts[loop.variable.type.name]
    assert past.blows
    depth = b.increase(past.blows, 0, -1)
    with b.when(b.eq(depth, 0) & b.load(past.struck)):
        b.store(past.struck, 0, 0)
        with each_member(b, [past.flagged]) as (card, _):
            past.change(b, card, lowered=~(MOVED | AS_IT_WAS | JUST_LEFT))
            past.reindex(b, card)
    queue.after_a_move(code)


def let_settle(code: Expressions) -> None:
    """Reactions have run, so no card has just left. During a blow, its cards still have."""
    b = code.b
    for past in code.layout.pasts.values():
        with b.when(b.load(past.has_left)) as end:
            if past.blows:
                b.jump_if(b.load(past.blows), end)
            b.store(past.has_left, 0, 0)
            with each_member(b, [past.flagged]) as (card, _):
                past.change(b, card, lowered=JUST_LEFT)
            past.flagged.clear(b)
