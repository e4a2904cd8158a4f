"""Walk, remove and reorder the entries of the queue, whatever they hold."""

from collections.abc import Iterator
from contextlib import contextmanager

from etchdsl import limits
from etchdsl.compiler.layout import Cell, marked_cards
from etchdsl.compiler.pasts import GONE, MARK_BITS, MOVED
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.language.checked import BORROWED, BORROWER
from etchdsl.language.types import Base, Type
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reg, Region
from etchdsl.machine.program import QUEUE_USED

# In an entry's STATE. Above 0 is the number of the moment that it waits for, and below RUNNING
# that of the statement which is about to run it at once.
READY, SPENT, RUNNING = 0, -1, -2


@contextmanager
def each_entry(b: Builder, plan: Plan) -> Iterator[tuple[Reg, int]]:
    """Yields where each starts, and a label that skips it."""
    with b.count(0, b.load(QUEUE_USED), plan.layout.queue_stride) as (entry, loop):
        yield entry, loop.again


def marks(b: Builder, plan: Plan, entry: Operand, position: Operand) -> Operand:
    """Of the card that an entry keeps at a position among its names."""
    return b.load(plan.layout.queue, entry + Cell.MARKS) >> MARK_BITS * position & (1 << MARK_BITS) - 1


def set_marks(b: Builder, plan: Plan, entry: Operand, position: Operand, new: Operand) -> None:
    changes = (marks(b, plan, entry, position) ^ new) << MARK_BITS * position
    b.store(plan.layout.queue, entry + Cell.MARKS, b.load(plan.layout.queue, entry + Cell.MARKS) ^ changes)


def latest_borrower(b: Builder, plan: Plan, card: Operand, type: Type) -> Operand:
    """Of the card's loans that have not ended. NOTHING if there is none."""
    layout, found = plan.layout, b.variable(NOTHING)
    with each_entry(b, plan) as (entry, ended):
        b.jump_unless(b.load(layout.queue, entry + Cell.STATE) > READY, ended)
        for loan in plan.rules.waiting:
            for position, name in marked_cards(layout, loan):
                if (name.name, name.type.name) == (BORROWED, type.name):
                    borrower = [each.name for each in loan.parameters].index(BORROWER)
                    is_open = b.eq(b.load(layout.queue, entry + Cell.REACTION), layout.reaction_numbers[loan])
                    is_open &= b.eq(b.load(layout.queue, entry + Cell.NAMES + position), card)
                    with b.when(is_open & b.eq(marks(b, plan, entry, position) & (MOVED | GONE), 0)):
                        found.set(b.load(layout.queue, entry + Cell.NAMES + borrower))
    return found


@routine(2)
def drop(plan: Plan, b: Builder, state: Reg, start: Reg) -> None:
    """Take out the entries in a state, from one on."""
    stride = plan.layout.queue_stride
    with b.count(b.load(QUEUE_USED) - stride, start - 1, -stride) as (entry, loop):
        b.jump_if(b.ne(b.load(plan.layout.queue, entry + Cell.STATE), state), loop.again)
        b.call(remove(plan), entry)


@routine(1)
def remove(plan: Plan, b: Builder, entry: Reg) -> None:
    stride, state = plan.layout.queue_stride, b.load(plan.layout.queue, entry + Cell.STATE)
    used = b.increase(QUEUE_USED, 0, -stride)
    for cells in _columns(plan):
        b.copy(cells, entry, cells, entry + stride, used - entry)
    with b.when((state > READY) | b.eq(state, SPENT)):
        b.call(find_affected(plan))


@routine(0)
def find_affected(plan: Plan, b: Builder) -> None:
    """It must follow any change to the lasting effects, or to the cards that they name."""
    layout, affected = plan.layout, b.variable(0)
    if not layout.affected:
        return
    lasting = [each for each in layout.reactions if each.effect]
    with each_entry(b, plan) as (entry, _):
        number = b.load(layout.queue, entry + Cell.REACTION)
        for reaction in lasting:
            with b.when(b.eq(number, layout.reaction_numbers[reaction])):
                for offset, name in list(enumerate(reaction.parameters, Cell.NAMES))[reaction.brought :]:
                    if name.type.base is Base.CARD:
                        affected.set(affected | 1 << b.load(layout.queue, entry + offset))
    b.store(layout.affected, 0, affected)


def _columns(plan: Plan) -> list[Region]:
    return [plan.layout.queue, plan.layout.queue_words] if plan.secrecy.needs_replay else [plan.layout.queue]


@routine(2)
def sink(plan: Plan, b: Builder, start: Reg, rank: Reg) -> None:
    """Move the newest entry forward, past those from `start` on that rank after it."""
    stride, ranks = plan.layout.queue_stride, plan.scratch("ranks", limits.WAITING)
    entry = b.variable(b.load(QUEUE_USED) - stride)
    with b.loop() as loop:
        b.jump_unless(entry > start, loop.done)
        b.jump_unless((earlier := b.load(ranks, entry // stride - 1)) > rank, loop.done)
        b.store(ranks, entry // stride, earlier)
        for cells in _columns(plan):
            with b.count(entry, entry + plan.layout.own_pasts_start) as (cell, _):  # the rest of a new entry is empty
                own, other = b.load(cells, cell), b.load(cells, cell - stride)
                b.store(cells, cell, other)
                b.store(cells, cell - stride, own)
        entry.set(entry - stride)
    b.store(ranks, entry // stride, rank)
