"""Take cards in an order that owes nothing to seat numbers or to the card file."""

from etchdsl.compiler.arranging import merge_sort
from etchdsl.compiler.code import Buffer
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import ZONE
from etchdsl.compiler.lists import zone_of
from etchdsl.compiler.stocks import CARD_BITS, at_spot, card_of
from etchdsl.language import checked
from etchdsl.language.formulas import opened, origins, unfiltered
from etchdsl.language.types import Type
from etchdsl.machine.instructions import Operand
from etchdsl.machine.program import SEAT


def has_no_order(code: Expressions, cards: checked.Expr) -> bool:
    """Whether the order of a list is only that of the seats or of the card file."""
    source = unfiltered(cards)[0]
    if isinstance(source, checked.Local) and source.variable in code.sources:
        return has_no_order(code, code.sources[source.variable])
    if isinstance(source, checked.Use):
        return has_no_order(code, opened(source))
    if isinstance(source, checked.Apply) and source.operator == "if":
        return all(has_no_order(code, each) for each in origins(source))
    if isinstance(source, checked.Held):
        zone = zone_of(source)
        return zone is None or zone.shape == "zone"
    return isinstance(source, checked.Apply) and source.operator == "every"


def rank_in_its_place(code: Expressions, card: Operand, type: Type) -> Operand:
    """By its id; but 0 in a pile or a line, whose own order then holds."""
    b, stock = code.b, code.layout.stocks.get(type.name)
    has_no_place = b.eq(at_spot(b, stock, stock.shapes, card, ZONE), ZONE) if stock else 1
    return b.select(has_no_place, b.load(code.tables.by_id(type.name), card), 0)


def sort(code: Expressions, cards: Buffer, type: Type, goes_round: bool) -> None:
    """By their ids. If it `goes_round`, as they would react: round the table, and then by their places or ids."""
    b, room = code.b, cards.items.size
    count, keys = b.load(cards.length), code.plan.program.scratch(2 * room)
    with b.count(0, count) as (index, _):
        card = b.load(cards.items, index)
        rank = rank_in_its_place(code, card, type) if goes_round else b.load(code.tables.by_id(type.name), card)
        if goes_round:
            owner = code.owner_of(card, type)
            seats = b.select(owner >= 0, (owner - b.load(SEAT)) % code.players(), 0)
            rank = (seats << CARD_BITS) + rank
        b.store(keys, index, (rank << CARD_BITS) + card)
    merge_sort(b, keys, count, lambda one, other: (one >> CARD_BITS) - (other >> CARD_BITS))
    with b.count(0, count) as (index, _):
        b.store(cards.items, index, card_of(b.load(keys, index)))
