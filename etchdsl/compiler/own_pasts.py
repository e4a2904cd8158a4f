"""`Past.last` describes a card's latest leaving. An entry that knew an earlier one keeps its own copy of that.

The copy is made only as `Past.last` is about to change, which seldom happens while such an entry waits.
After its names, an entry has a row for each of its cards: a 1 if the copy is there, and then the copy.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from etchdsl.compiler import entries
from etchdsl.compiler.layout import Cell, Stock, looked_back_on
from etchdsl.compiler.pasts import AS_IT_WAS, MARK_BITS
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Op, Operand, Reg


@contextmanager
def _each_row(plan: Plan, b: Builder, stock: Stock, entry: Operand) -> Iterator[tuple[Operand, Operand, Operand]]:
    """Yields the position of a card among the entry's names, the card, and where its row starts."""
    layout = plan.layout
    reaction = b.load(layout.queue, entry + Cell.REACTION)

    def positions(types: list[str]) -> Operand:
        cards = (looked_back_on(layout, each) for each in layout.reactions)
        masks = [sum(1 << at for at, name in kept if name.type.name in types) for kept in cards]
        return b.load(plan.program.constants(masks), reaction)

    with b.bits(positions([stock.name])) as (position, _):
        before = b.result(Op.COUNT_BITS, (positions(list(layout.pasts)) & (1 << position) - 1,))
        row = entry + layout.own_pasts_start + before * layout.own_past_size
        yield position, b.load(layout.queue, entry + Cell.NAMES + position), row


@routine(1)
def hand_out(plan: Plan, b: Builder, stock: Stock, card: Reg) -> None:
    """`Past.last` is about to change for a card."""
    queue = plan.layout.queue
    with entries.each_entry(b, plan) as (entry, other):
        b.jump_unless(b.load(queue, entry + Cell.MARKS), other)
        with _each_row(plan, b, stock, entry) as (position, kept, row), b.when(b.eq(kept, card)) as end:
            b.jump_unless(entries.marks(b, plan, entry, position) & AS_IT_WAS, end)
            b.jump_if(b.load(queue, row), end)
            b.store(queue, row, 1)
            for cell, last in enumerate(plan.layout.pasts[stock.name].last.values(), 1):
                b.store(queue, row + cell, b.load(last, card))


@routine(1)
def bring_back(plan: Plan, b: Builder, entry: Reg) -> None:
    """The entry is about to run."""
    queue = plan.layout.queue
    for name, past in plan.layout.pasts.items():
        stock = plan.layout.stocks[name]
        with _each_row(plan, b, stock, entry) as (position, card, row), b.when(b.load(queue, row)):
            b.call(hand_out(plan, stock), card)
            b.include(queue, entry + Cell.MARKS, AS_IT_WAS << MARK_BITS * position)
            for cell, last in enumerate(past.last.values(), 1):
                b.store(last, card, b.load(queue, row + cell))
