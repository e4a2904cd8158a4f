"""Say a loan, `put CARDS in ZONE as it is until ...`, in plainer steps: a move, and a `next time` block to move back.

A card on loan may be borrowed again. So it keeps its first lender in a counter, and when a loan ends, the
blocks that still wait tell who has it next.
"""

from dataclasses import replace

from etchdsl.language import checked, syntax, types
from etchdsl.language.checker.expressions import expression
from etchdsl.language.checker.scope import Scope
from etchdsl.language.types import Base, Presence, Type

# With a space, as in the names below, so that no name in the rules is the same.
_LENT_BY = "lent by"


def steps(scope: Scope, source: syntax.Put, until: syntax.Awaited | syntax.Expr, cards: syntax.Name) -> syntax.Block:
    """`cards` already names the card or the list that is borrowed."""
    world, at, type = scope.world, source.place, scope.variables[cards.text].type
    zone = expression(scope, source.zone)
    if Base.UNKNOWN in (type.base, zone.type.base):
        return []
    is_a_loan = (
        source.as_it_is and not source.if_able and not any(isinstance(each, syntax.Spare) for each in source.cards)
    )
    if not (is_a_loan and isinstance(zone, checked.Held) and zone.type.many and zone.holding.owner == types.PLAYER):
        hint = "Write `put CARD in army as it is until ...`. For other moves, move it back under `next time ...:`."
        world.error(source, "a loan takes a card from one player's place to the same place of another", hint)
        return []
    if type.base is not Base.CARD:
        return [replace(source, until=None)]  # which says what is wrong
    _declare(scope, source, type.item)
    card, borrower, heir = (syntax.Name(at, text) for text in (checked.BORROWED, checked.BORROWER, "who has it next"))
    owner, lent_by, lent_to = (
        syntax.Dot(at, card, syntax.Name(at, text)) for text in ("owner", _LENT_BY, checked.LENT_TO)
    )
    is_lent, lender = syntax.Unary(at, "exists", lent_by), syntax.Name(at, "the lender")
    there, place = replace(source, cards=[card], until=None), syntax.Name(at, zone.holding.name)

    def back_to(who: syntax.Expr) -> syntax.Statement:
        return replace(there, zone=syntax.Dot(at, who, place), facing="")

    has_it, keeps_it = (syntax.Binary(at, "is", owner, who) for who in (borrower, heir))
    passing_on = syntax.If(at, has_it, [syntax.If(at, keeps_it, [], [back_to(heir)])], [])
    going_home = [back_to(lent_by), syntax.Change(at, "set", lent_by, syntax.Name(at, "nothing"))]
    returning: syntax.Block = [
        syntax.Let(at, heir, lent_to),
        syntax.If(at, syntax.Unary(at, "exists", heir), [passing_on], [syntax.If(at, is_lent, going_home, [])]),
    ]
    lending: syntax.Block = [
        syntax.Let(at, lender, owner),
        there,
        syntax.Let(at, borrower, owner),
        syntax.If(at, is_lent, [], [syntax.Change(at, "set", lent_by, lender)]),
        syntax.NextTime(at, _singling_out(scope, until) if isinstance(until, syntax.Awaited) else until, returning),
    ]
    if type.many:
        return [syntax.ForEach(at, syntax.Each(at, card, cards), lending)]
    return [syntax.Let(at, card, cards), *lending]


def _declare(scope: Scope, source: syntax.Put, card: Type) -> None:
    owned = scope.world.owned.setdefault(card.name, {})
    if _LENT_BY not in owned:
        type = types.PLAYER.being(Presence.OPTIONAL)
        owned[_LENT_BY] = checked.Counter(_LENT_BY, type, card, "visible", source.place)
        scope.world.rules.holdings.append(owned[_LENT_BY])


def _singling_out(scope: Scope, until: syntax.Awaited) -> syntax.Awaited:
    """After `until`, a name from outside means that very thing. `next time` needs an `if` to say so."""
    words, condition = [], until.condition
    for word in until.occasion.arguments:
        words.append(word)
        if word.text != "this" and (word.text in scope.variables or word.text in scope.world.cards):
            words[-1] = syntax.Name(word.place, f"any {word.text}")
            test = syntax.Binary(word.place, "is", words[-1], word)
            condition = syntax.Binary(word.place, "and", test, condition) if condition else test
    return replace(until, occasion=replace(until.occasion, arguments=words), condition=condition)
