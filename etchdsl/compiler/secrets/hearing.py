"""Decide who hears of a choice or a roll. Those who do not are left in DARK.

`hearers` has a bit for each seat, or is -1 if an onlooker hears too.
"""

from etchdsl.compiler.layout import Stock
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.stocks import at_spot
from etchdsl.language.secrecy import SKIPPED
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg, Region
from etchdsl.machine.program import DARK, SEAT, UNFORESEEN


def _all_but(b: Builder, seats: Operand) -> Operand:
    return b.select(seats, masks.everyone(b) & ~seats, -1)


@routine(5)
def answered(plan: Plan, b: Builder, secret: Reg, quiet: Reg, recognisable: Reg, unheard: Reg, forced: Reg) -> Operand:
    """Gives the hearers. The `unheard` seats cannot see the card that offered the answer.

    A `forced` choice is not asked, so it does not show even its chooser that play has come here.
    """
    others, secretly = masks.others(b), secret | b.load(plan.layout.secret)
    deaf = b.select(secretly | quiet, others, unheard & others)
    learning = b.select(recognisable, b.select(forced, others, masks.everyone(b)) & ~deaf, 0)
    lost = b.call(masks.lost(plan), learning)
    b.call(masks.disclose(plan), skipped := plan.layout.slot(SKIPPED), learning & ~lost)
    b.store(DARK, 0, b.select(secretly, masks.both(others), masks.unannounced(deaf) | unheard & others))
    b.store(UNFORESEEN, 0, lost | masks.unknown(b.load(plan.layout.slots, skipped)))
    b.call(masks.act_in_secret(plan))
    return _all_but(b, deaf | b.select(forced, lost, lost & ~(1 << b.load(SEAT))))


@routine(2)
def covered(plan: Plan, b: Builder, stock: Stock, card: Reg, by_place: Reg) -> Operand:
    """The seats that cannot see which card the acting player picks out."""
    unaware: Operand = at_spot(b, stock, stock.unaware, card)
    if stock.facing:
        unaware = b.select(b.load(stock.facing, card), 0, unaware)
    return (unaware | b.select(by_place, 0, b.call(masks.unseen(plan, stock), card))) & masks.everyone(b)


def latest_covered(plan: Plan) -> Region:
    """The seats that could not see the card of the latest answer."""
    return plan.scratch("covered", 1)


@routine(0)
def cover(plan: Plan, b: Builder) -> None:
    b.include(DARK, 0, masks.both(b.load(latest_covered(plan))))


@routine(3)
def rolled(plan: Plan, b: Builder, secret: Reg, blind: Reg, quiet: Reg) -> Operand:
    """Gives the hearers. DARK holds those who do not know the list that was rolled from."""
    secretly = secret | b.load(plan.layout.secret)
    hidden = b.select(blind, masks.everyone(b), b.select(secretly, masks.others(b), 0))
    untold = b.select(quiet & b.eq(secretly, 0), masks.everyone(b), 0)
    b.call(masks.darken(plan), masks.both(hidden) | masks.unannounced(untold))
    b.call(masks.act_in_secret(plan))
    return _all_but(b, masks.unknown(b.load(DARK)) | b.call(masks.lost(plan), 0))


@routine(2)
def rolled_card(plan: Plan, b: Builder, stock: Stock, card: Reg, named: Reg) -> None:
    """Nobody sees which card is drawn from a hand, a bag or outside the game."""
    unseen = b.select(named, b.call(masks.unseen(plan, stock), card), 0)
    seats = at_spot(b, stock, stock.unaware, card, masks.everyone(b)) | unseen
    b.call(masks.darken(plan), masks.both(seats & masks.everyone(b)))


@routine(1)
def seen_rolled(plan: Plan, b: Builder, stock: Stock, card: Reg) -> Operand:
    """Gives the hearers of a rolled card."""
    deaf = masks.unknown(b.load(DARK)) | b.call(masks.unseen(plan, stock), card)
    return _all_but(b, deaf | b.call(masks.lost(plan), 0))


def of_a_text(plan: Plan, b: Builder) -> Operand:
    return b.select(b.load(plan.layout.secret), 1 << b.load(SEAT), -1)
