"""Lower the statements that move, turn and show cards, and those that leave things to chance."""

from collections.abc import Iterator

from etchdsl.compiler import departures, sites, zones
from etchdsl.compiler.code import HIGHEST, Buffer, Fault, Mask
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import Stock
from etchdsl.compiler.lists import zone_of
from etchdsl.compiler.secrets import knowledge, masks
from etchdsl.compiler.stocks import figure_bit
from etchdsl.compiler.texts import hear
from etchdsl.language import checked
from etchdsl.language.checked import Apply, Counter, Expr, Figure, Held, Local
from etchdsl.language.formulas import is_found_by_place
from etchdsl.language.types import Base
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import BLIND, SURPRISE, Channel

SHORT = Fault("the pile is too short for `WORDS`", "To take as many as there are, end the line with `if able`.")
NO_SPARE = Fault("too few copies are left outside the game for `WORDS`", SHORT.hint)
GIVEN_AWAY = Fault(
    "another player would see this card move, which gives a secret choice away",
    "In secret, move cards only between places that no other player sees. Or set a hidden counter, and move it after.",
)


def put(code: Expressions, statement: checked.Put, unwatched: int) -> None:
    """`unwatched` is the slot of a secret that decides it, or -1."""
    b, owner = code.b, code.b.variable(code.owner(statement.zone))
    stock = code.layout.stocks[statement.zone.type.name]
    zone = zone_of(statement.zone)
    assert zone
    facing = statement.facing or ("kept" if statement.as_it_is and stock.facing else "")
    packet = zones.shows_tops(stock) and (len(statement.cards) > 1 or any(each.type.many for each in statement.cards))
    in_secret = statement in code.secrecy.publicity.in_secret

    def move(cards: Expr, card: Operand, mixed: Operand = 0) -> None:
        singly = mixed | int(not cards.type.many or not (isinstance(cards, Held) or _is_spare(cards)))
        if in_secret:
            _check_unseen(code, statement, stock, card, owner + stock.first_spot[zone])
        may_muddle = in_secret or unwatched >= 0 or not is_found_by_place(cards)
        if may_muddle and code.hideable(cards.type) and code.secrecy.needs_replay:
            code.track(knowledge.muddle, card, singly, unwatched, about=(stock,))
        _handle(code, cards, card)
        function = zones.put(code.plan, statement.zone.holding, statement.under, packet, facing, statement.as_it_is)
        if not statement.as_it_is:
            departures.leave(code, cards, card, owner + stock.first_spot[zone])
        b.call(function, card, owner, singly)

    for cards in statement.cards:
        code.track(masks.begin)
        if not cards.type.many:
            with b.block() as absent:
                code.skip_if_let_go(card := code.get(cards, absent if statement.if_able else None), cards, absent)
                code.locate(card, cards)
                move(cards, card)
        elif isinstance(cards, Apply) and _is_spare(cards):
            left = b.variable(code.get(cards.arguments[1]))
            with code.each(cards.arguments[0]) as (card, _), b.when((left > 0) & (b.load(stock.where, card) < 0)):
                move(cards, card)
                left.set(left - 1)
            if not statement.if_able:
                code.check(left, -HIGHEST, 0, cards.place, NO_SPARE)
        else:
            if isinstance(cards, Apply) and cards.operator == "top" and not statement.if_able:
                code.check(code.get(cards.arguments[1]), -HIGHEST, code.count(cards.arguments[0]), cards.place, SHORT)
            with code.as_a_whole(cards):
                kept, mixed = _in_order(code, cards, statement)
            if not statement.as_it_is:
                departures.freeze(code, cards, kept)
            with code.each_kept(kept, cards) as (card, loop):
                code.skip_if_let_go(card, cards, loop.again)
                move(cards, card, mixed)
            code.refresh(cards)
    if packet:
        b.call(zones.show_tops(code.plan, stock))
    if in_secret:
        code.track(masks.act_in_secret)


def _in_order(code: Expressions, cards: Expr, statement: checked.Put) -> tuple[Mask | Buffer, Operand]:
    """And whether they were mixed. Those who knew some of them cannot then say where each has gone."""
    if not (code.is_unordered(cards) and code.plan.ordering.keeps_an_order(statement)):
        return code.hold(cards), 0
    kept = code.buffer(code.room(cards))
    return kept, code.fill_arranged(kept, cards, code.layout.everyone)


def _is_spare(cards: Expr) -> bool:
    return isinstance(cards, Apply) and cards.operator == "spare"


def _check_unseen(code: Expressions, statement: checked.Put, stock: Stock, card: Operand, to: Operand) -> None:
    """The checker keeps a secret block from filling a visible place. Where a card comes from shows only in play."""
    b, layout = code.b, code.layout
    with b.when(b.load(layout.secret)):
        watching, spot = b.variable(layout.everyone), b.load(stock.where, card)
        with b.when(spot >= 0):
            watching.set(b.select(b.load(stock.shows_top, spot), layout.everyone, b.load(stock.viewers, spot)))
            watching.set(watching | knowledge.watchers(b, stock, card))
        code.check((watching | b.load(stock.viewers, to)) & masks.others(b), 0, 0, statement.place, GIVEN_AWAY)


def pass_on(code: Expressions, statement: checked.Pass) -> None:
    """Every card's way is settled before any card moves."""
    b, zone, type = code.b, zone_of(statement.zone), statement.zone.type
    assert zone
    cards, receivers = (code.plan.program.scratch(code.tables.size(type)) for _ in range(2))
    length = b.variable(0)
    with b.count(0, code.players()) as (seat, _), code.asking(seat):
        receiver = code.get(statement.receiver)
        with code.as_a_whole(statement.zone), code.each(statement.zone) as (card, _):
            b.store(cards, length, card)
            b.store(receivers, length, receiver)
            length.set(length + 1)
    under = zone.shape == "pile"  # so that tops stay tops
    function = zones.put(code.plan, zone, under, zone.visibility == "top", "kept", False)
    with b.count(0, length) as (index, _):
        card, receiver = b.load(cards, index), b.load(receivers, index)
        departures.leave(code, statement.zone, card, receiver + code.layout.stocks[type.name].first_spot[zone])
        b.call(function, card, receiver, 0)


def _taken(code: Expressions, cards: Expr, absent: int | None = None) -> Mask | Buffer:
    with code.as_a_whole(cards):
        return code.hold(cards) if cards.type.many else code.list_of_one(code.get(cards, absent))


def _handle(code: Expressions, cards: Expr, card: Operand) -> None:
    if stock := code.hideable(cards.type):
        code.track(masks.handle, card, code.slot_of(cards), about=(stock,))


def _each_list(code: Expressions, lists: list[Expr]) -> Iterator[tuple[Expr, Stock]]:
    """Those whose cards have places."""
    for cards in lists:
        code.track(masks.begin)
        if stock := code.layout.stocks.get(cards.type.name):
            yield cards, stock
            code.refresh(cards)


def remove(code: Expressions, statement: checked.Remove) -> None:
    for cards, stock in _each_list(code, statement.cards):
        departures.freeze(code, cards, kept := _taken(code, cards))
        with code.each_kept(kept, cards) as (card, loop):
            code.skip_if_let_go(card, cards, loop.again)
            _handle(code, cards, card)
            departures.leave(code, cards, card, NOTHING)
            code.b.call(zones.remove(code.plan, stock), card)


def turn(code: Expressions, statement: checked.Turn) -> None:
    for cards, stock in _each_list(code, statement.cards):
        is_mixed = cards.type.many and statement.facing == "down" and code.is_unordered(cards)
        with code.as_a_whole(cards):
            kept = code.arranged(cards, code.layout.everyone) if is_mixed else _taken(code, cards)
        with code.each_kept(kept, cards) as (card, loop):
            code.skip_if_let_go(card, cards, loop.again)
            _handle(code, cards, card)
            code.b.call(zones.turn(code.plan, stock, statement.facing), card)


def reveal(code: Expressions, statement: checked.Reveal) -> None:
    viewers = code.seats(statement.viewer) if statement.viewer else code.layout.everyone
    for thing in statement.things:
        code.track(masks.begin)
        with code.b.block() as absent:
            match thing:
                case Held(holding=Counter() as counter) if counter in code.layout.shown_to:
                    _show_counter(code, counter, code.owner(thing, absent), viewers)
                case Figure(base=card) if statement.asked:
                    _show_whether(code, thing, code.get(card, absent), code.get(statement.asked))
                case Figure(base=card) if thing.field in code.rules.revealed:
                    _show_figure(code, thing, code.get(card, absent), viewers)
                case Local() if thing.type.base is not Base.CARD or thing.variable.any_copy:
                    _show_name(code, thing, viewers)
                case _ if thing.type.base is Base.CARD:
                    _show_cards(code, thing, viewers, absent)


def _show_counter(code: Expressions, counter: Counter, owner: Operand, viewers: Operand) -> None:
    b, shown_to = code.b, code.layout.shown_to[counter]
    before = b.load(shown_to, owner)
    b.store(shown_to, owner, before | viewers)
    is_own = counter.visibility == "owner" and code.layout.seat_of(counter, 0) != NOTHING
    known = before | b.load(code.layout.viewers(counter), owner) if is_own else before
    b.include(SURPRISE, 0, viewers & ~known)
    code.track(masks.disclose, owner + code.layout.slot(counter), viewers)
    hear(code, viewers & ~known, b.load(code.layout.counters[counter], owner))


def _show_figure(code: Expressions, figure: Figure, card: Operand, viewers: Operand) -> None:
    b = code.b
    if stock := code.layout.stocks.get(figure.base.type.name):
        before = b.load(told := stock.told[figure.field], card)
        b.store(told, card, before | viewers)
        b.include(SURPRISE, 0, viewers & ~before & ~b.load(stock.seen, card))
        hear(code, viewers & ~before, b.load(code.tables.column(figure.field), card))


def _show_whether(code: Expressions, figure: Figure, card: Operand, asked: Operand) -> None:
    b, everyone = code.b, code.layout.everyone
    if stock := code.layout.stocks.get(figure.base.type.name):
        is_so = b.eq(b.load(code.tables.column(figure.field), card), asked)
        with b.when(is_so):
            _show_figure(code, figure, card, everyone)
        with b.when(b.eq(is_so, 0)):
            before, bit = b.load(ruled_out := stock.ruled_out[figure.field], card), figure_bit(b, figure.field, asked)
            b.store(ruled_out, card, before | bit)
            unaware = everyone & ~b.load(stock.seen, card) & ~b.load(stock.told[figure.field], card)
            b.include(SURPRISE, 0, b.select(bit & ~before, unaware, 0))
            hear(code, everyone, 0 - bit)


def _show_name(code: Expressions, name: Local, viewers: Operand) -> None:
    b, slot, value = code.b, code.slot_of(name), code.scalar(name.variable)
    if slot >= 0:
        b.include(SURPRISE, 0, viewers)
        code.track(masks.disclose, slot, viewers)
        hear(code, viewers, value)
    if name not in code.secrecy.publicity.narrated:
        hearers = b.select(b.eq(viewers & masks.everyone(b), masks.everyone(b)), -1, viewers)
        code.note(Channel.TEXT, sites.Revealed(name.place, name.variable.name, name.type), value, hearers)


def _show_cards(code: Expressions, cards: Expr, viewers: Operand, absent: int) -> None:
    b, layout, stock = code.b, code.layout, code.layout.stocks.get(cards.type.name)
    kept = _taken(code, cards, absent)
    if stock and not (isinstance(cards, Held) and cards.type.many):
        _confuse(code, stock, kept, cards, viewers)
    with code.each_kept(kept, cards) as (card, _):
        if stock:
            _handle(code, cards, card)
            knowledge.see(code.plan, b, stock, card, viewers)
        for counter in layout.card_counters(cards.type.name):
            if counter in layout.shown_to:
                _show_counter(code, counter, card, viewers)
    if code.slot_of(cards) >= 0 and not cards.type.many:
        code.track(masks.disclose, code.slot_of(cards), viewers)
    code.refresh(cards)


def _confuse(code: Expressions, stock: Stock, kept: Mask | Buffer, cards: Expr, viewers: Operand) -> None:
    """Each card that is shown from a hand is taken for a copy that was known there, if one is left."""
    b = code.b
    if stock.has_hands and (stock.has_copies or stock.told):
        with b.when(b.eq(b.load(BLIND), 0)), code.each_kept(kept, cards) as (card, _):
            b.call(knowledge.show_from_hand(code.plan, stock), card, viewers)
            b.store(knowledge.spoken_for(code.plan), card, 1)
        with code.each_kept(kept, cards) as (card, _):
            b.store(knowledge.spoken_for(code.plan), card, 0)
