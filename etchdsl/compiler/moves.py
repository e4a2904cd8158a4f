"""Lower the statements that move cards: `put` and `pass`."""

from etchdsl.compiler import zones
from etchdsl.compiler.code import HIGHEST, Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.lists import zone_of
from etchdsl.language import checked
from etchdsl.language.checked import Apply, Held
from etchdsl.machine.instructions import Operand
from etchdsl.machine.program import SEAT

SHORT = Fault("the pile is too short for `WORDS`", "To take as many as there are, end the line with `if able`.")
NO_SPARE = Fault("too few copies are left outside the game for `WORDS`", SHORT.hint)
GIVEN_AWAY = Fault(
    "another player would see this card move, which gives a secret choice away",
    "In secret, move cards only between places that no other player sees. Or set a hidden counter, and move it after.",
)


def put(code: Expressions, statement: checked.Put) -> None:
    b, owner = code.b, code.b.variable(code.owner(statement.zone))
    stock = code.layout.stocks[statement.zone.type.name]

    def move(card: Operand, singly: bool, packet: bool = False) -> None:
        _check_unseen(code, statement, card, owner)
        b.call(zones.put(code.plan, statement.zone.holding, statement.under, packet), card, owner, int(singly))

    for cards in statement.cards:
        operator = cards.operator if isinstance(cards, Apply) else ""
        given = cards.arguments if isinstance(cards, Apply) else []
        if not cards.type.many:
            with b.block() as absent:
                move(code.get(cards, absent if statement.if_able else None), True)
        elif operator == "spare":
            left, where = b.variable(code.get(given[1])), stock.where
            with code.each(given[0]) as (card, _), b.when((left > 0) & (b.load(where, card) < 0)):
                move(card, False)
                left.set(left - 1)
            if not statement.if_able:
                code.check(left, -HIGHEST, 0, cards.place, NO_SPARE)
        else:
            if operator == "top" and not statement.if_able:
                code.check(code.get(given[1]), -HIGHEST, code.count(given[0]), cards.place, SHORT)
            with code.each_kept(code.hold(cards), cards) as (card, _):
                move(card, not isinstance(cards, Held), zones.shows_tops(stock))
            if zones.shows_tops(stock):
                b.call(zones.show_tops(code.plan, stock))


def _check_unseen(code: Expressions, statement: checked.Put, card: Operand, owner: Operand) -> None:
    """The checker keeps a secret block from filling a visible place. Where a card comes from shows only in play."""
    b, layout, zone = code.b, code.layout, statement.zone.holding
    if not code.rules.has_secret or zone.visibility in ("visible", "top"):
        return
    stock = layout.stocks[zone.type.name]
    with b.when(b.load(layout.secret)):
        watching, spot = b.variable(layout.everyone), b.load(stock.where, card)
        with b.when(spot >= 0):
            watching.set(b.select(b.load(stock.shows_top, spot), layout.everyone, b.load(stock.viewers, spot)))
        receiving = 1 << owner if zone.visibility == "owner" else 0
        code.check((watching | receiving) & ~(1 << b.load(SEAT)), 0, 0, statement.place, GIVEN_AWAY)


def pass_on(code: Expressions, statement: checked.Pass) -> None:
    """Every card's way is settled before any card moves."""
    b, zone, type = code.b, zone_of(statement.zone), statement.zone.type
    assert zone
    cards, receivers = (code.plan.program.scratch(code.tables.size(type)) for _ in range(2))
    acting, length = b.load(SEAT), b.variable(0)
    with b.count(0, code.players()) as (seat, _):
        b.store(SEAT, 0, seat)
        receiver = code.get(statement.receiver)
        with code.each(statement.zone) as (card, _):
            b.store(cards, length, card)
            b.store(receivers, length, receiver)
            length.set(length + 1)
    b.store(SEAT, 0, acting)
    function = zones.put(code.plan, zone, zone.shape == "pile", zone.visibility == "top")  # each top stays a top
    with b.count(0, length) as (index, _):
        b.call(function, b.load(cards, index), b.load(receivers, index), 0)
