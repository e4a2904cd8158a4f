"""Find the seats for which a guess must do more than deal the cards afresh."""

from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.stocks import at_spot
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg
from etchdsl.machine.program import QUEUE_USED


@routine(1)
def doubters(plan: Plan, b: Builder, word: Reg) -> Operand:
    """The seats for whom dealing the cards afresh would not replace the thing."""
    with b.when(b.ne(word & masks.IS_CARD, 0) & (masks.witness(word) >= 0)):
        for stock in plan.layout.stocks.values():
            with b.when((card := masks.witness(word) - stock.first_card) < stock.size):
                seats = b.call(masks.unseen(plan, stock), card)
                with b.when(b.call(masks.valid(plan), word)):
                    b.give(seats & at_spot(b, stock, stock.unaware, card))
                b.give(seats | masks.unknown(word))
    return masks.unknown(b.call(masks.lapsed(plan), word))


def _unsure_of_first_owners(plan: Plan, b: Builder) -> Operand:
    seats = b.variable(0)
    for stock in plan.layout.stocks.values():
        if stock.mixed_up:
            with b.count(0, stock.size) as (card, _):
                seats.set(seats | b.load(stock.mixed_up, card) & ~b.load(stock.seen, card))
    return seats & masks.everyone(b)


@routine(0)
def who(plan: Plan, b: Builder) -> Operand:
    """The seats from whom the position keeps a secret in some other form than a card's place."""
    layout, seats = plan.layout, b.variable(_unsure_of_first_owners(plan, b))
    with masks.each_in_use(plan, b, layout.lasting_slots) as slot:
        seats.set(seats | b.call(doubters(plan), b.load(layout.slots, slot)))
    with b.count(0, b.load(QUEUE_USED)) as (cell, _):
        seats.set(seats | b.call(doubters(plan), b.load(layout.queue_words, cell)))
    return seats


@routine(0)
def of_the_course(plan: Plan, b: Builder) -> Operand:
    """The seats that may not know where in the rules play stands, how long a kept list is, or whose a card was.

    Only a replay can make those up. A rough guess leaves them true.
    """
    layout, seats = plan.layout, b.variable(b.call(masks.lost(plan), 0) | _unsure_of_first_owners(plan, b))
    for slot in layout.list_slots():
        seats.set(seats | b.call(doubters(plan), b.load(layout.slots, slot)))
    return seats


@routine(1)
def tidy(plan: Plan, b: Builder, seat: Reg) -> None:
    """Before a guess, clear what no longer matters, since it would tell of the real cards."""
    layout, kept = plan.layout, plan.scratch("lasting words", plan.layout.slots.size)
    b.copy(kept, 0, layout.slots, 0, kept.size)
    b.call(masks.forget(plan), 0, kept.size)
    with b.count(1, b.load(layout.lasting_slots) + 1) as (index, _):
        b.store(layout.slots, slot := b.load(layout.lasting_slots, index), b.load(kept, slot))
    for stock in layout.stocks.values():
        with b.count(0, stock.size) as (card, _):
            in_a_hand = at_spot(b, stock, stock.unaware, card, -1) & ~b.load(stock.seen, card)
            with b.when(in_a_hand >> seat & 1):
                b.store(layout.origins, card + stock.first_card, -1)
