"""Work out who is in the dark. Each read of something hidden adds those seats to DARK."""

from etchdsl.compiler.layout import Stock, owned_by_player
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.language.checked import Counter
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg
from etchdsl.machine.program import DARK, PLAYERS, UNFORESEEN


def everyone(b: Builder) -> Operand:
    return (1 << b.load(PLAYERS)) - 1


@routine(1)
def unseen(plan: Plan, b: Builder, stock: Stock, card: Reg) -> Operand:
    """The seats that do not know a card."""
    with b.when(card < 0):
        b.give(0)
    return everyone(b) & ~b.load(stock.seen, card)


@routine(1)
def unshown(plan: Plan, b: Builder, counter: Counter, owner: Reg) -> Operand:
    """The seats that may not read a counter."""
    stock = plan.layout.stocks.get(counter.owner.name) if counter.owner else None
    dark = b.call(unseen(plan, stock), owner) if stock else 0
    if counter not in plan.layout.shown_to:
        return dark
    knowing = b.variable(b.load(plan.layout.shown_to[counter], owner))
    if counter.visibility == "owner" and owned_by_player(counter):
        knowing.set(knowing | 1 << owner)
    elif counter.visibility == "owner" and stock:
        with b.when((spot := b.load(stock.where, owner)) >= 0), b.when((seat := b.load(stock.players, spot)) >= 0):
            knowing.set(knowing | 1 << seat)
    return dark | everyone(b) & ~knowing


def _darken(b: Builder, seats: Operand) -> None:
    b.store(DARK, 0, b.load(DARK) | seats)
    b.store(UNFORESEEN, 0, b.load(UNFORESEEN) | seats)


@routine(0)
def begin(plan: Plan, b: Builder) -> None:
    b.store(DARK, 0, 0)


@routine(0)
def answered(plan: Plan, b: Builder) -> None:
    b.store(UNFORESEEN, 0, 0)


@routine(1)
def look(plan: Plan, b: Builder, stock: Stock, card: Reg) -> None:
    _darken(b, b.call(unseen(plan, stock), card))


@routine(1)
def look_at_many(plan: Plan, b: Builder, stock: Stock, cards: Reg) -> None:
    with b.bits(cards) as (card, _):
        b.call(look(plan, stock), card)


@routine(2)
def compare(plan: Plan, b: Builder, stock: Stock, one: Reg, other: Reg) -> None:
    _darken(b, b.call(unseen(plan, stock), one) & b.call(unseen(plan, stock), other))


@routine(1)
def read_counter(plan: Plan, b: Builder, counter: Counter, owner: Reg) -> None:
    _darken(b, b.call(unshown(plan, counter), owner))
