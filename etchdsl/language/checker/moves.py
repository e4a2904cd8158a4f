"""Check the statements that move or show cards."""

from etchdsl import limits
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import idioms
from etchdsl.language.checker.expressions import expect, expression
from etchdsl.language.checker.mismatches import fit
from etchdsl.language.checker.scope import Scope, World
from etchdsl.language.schema import Field
from etchdsl.language.types import PLAYER, Base, Presence


def _zone(scope: Scope, source: syntax.Expr) -> checked.Held | None:
    zone = expression(scope, source)
    if isinstance(zone, checked.Held) and isinstance(zone.holding, checked.Zone):
        if zone.owner:
            fit(scope.world, zone.owner, zone.owner.type.item)
        if zone.owner or not zone.holding.owner:
            return zone
    if zone.type.base is not Base.UNKNOWN:
        hint = "Name one zone, pile or line from a `has` block."
        owned = scope.world.owned.get(zone.type.name, {}) if not zone.type.many else {}
        if zones := [name for name, holding in owned.items() if isinstance(holding, checked.Zone)]:
            hint = f"Say which of its places, as in `{scope.world.quote(source)}.{zones[0]}`."
        scope.world.error(source, f"`{scope.world.quote(source)}` is not a place for cards", hint)
    return None


def put(scope: Scope, source: syntax.Put) -> checked.Block:
    zone = _zone(scope, source.zone)
    card_type = zone.type if zone else types.UNKNOWN
    cards = []
    for card_source in source.cards:
        if len(parts := idioms.operands(card_source, "and")) > 1:
            hint = f"Write `put {', '.join(map(scope.world.quote, parts))} in ...`."
            scope.world.error(card_source, "`put` takes commas between its cards, not `and`", hint)
            continue
        expr = expression(scope, card_source, card_type)
        single = card_type.item.being(Presence.OPTIONAL if source.if_able else Presence.SURE)
        cards.append(fit(scope.world, expr, card_type if expr.type.many else single))
    if not zone:
        return []
    if source.under and _shape(zone) != "pile":
        message = f"`{zone.holding.name}` is not a pile"
        scope.world.error(source.zone, message, "Write `in` in place of `under`.")
    visibility = zone.holding.visibility
    # To say how the cards of a place lie anyway is no reason to keep track of it.
    facing = "" if (visibility, source.facing) in (("hidden", "down"), ("visible", "up")) else source.facing
    if facing:
        scope.world.rules.turned.add(card_type.name)
    return [checked.Put(source.place, cards, zone, source.under, source.if_able, facing, source.as_it_is)]


def remove(scope: Scope, source: syntax.Remove) -> checked.Statement:
    return checked.Remove(source.place, _cards(scope, source.cards, "removed from the game"))


def _cards(scope: Scope, sources: list[syntax.Expr], what: str) -> list[checked.Expr]:
    cards = []
    for thing in (expression(scope, each) for each in sources):
        if thing.type.base not in (Base.CARD, Base.UNKNOWN):
            scope.world.error(thing, f"{thing.type} cannot be {what}", "Name a card, or a list of cards.")
        cards.append(thing if thing.type.many else fit(scope.world, thing, thing.type.item))
    return cards


def turn(scope: Scope, source: syntax.Turn) -> checked.Statement:
    cards = _cards(scope, source.cards, "turned over")
    scope.world.rules.turned.update(each.type.name for each in cards)
    return checked.Turn(source.place, cards, source.facing)


def _shape(zone: checked.Held) -> str:
    return zone.holding.shape if isinstance(zone.holding, checked.Zone) else ""


def pass_on(scope: Scope, source: syntax.Pass) -> checked.Block:
    zone, receiver = _zone(scope, source.zone), expect(scope, source.receiver, PLAYER)
    if zone and not zone.owner:
        message = "only a place that each player has can be passed"
        scope.world.error(source.zone, message, "Use `put` for this one.")
    return [checked.Pass(source.place, zone, receiver)] if zone else []


def shuffle(scope: Scope, source: syntax.Shuffle) -> checked.Block:
    zone = _zone(scope, source.zone)
    if zone and _shape(zone) == "zone":
        message = "the cards of a zone have no order to shuffle"
        scope.world.error(source.zone, message, "Declare it as a pile.")
    return [checked.Shuffle(source.place, zone)] if zone else []


def reveal(scope: Scope, source: syntax.Reveal) -> checked.Statement:
    things = [expression(scope, thing) for thing in source.things]
    for thing in things:
        if thing.type.base in (Base.CARD, Base.UNKNOWN) or isinstance(thing, checked.Held):
            continue
        if isinstance(thing, checked.Figure) and _is_plain_figure(thing):
            if thing.field not in scope.world.rules.revealed:
                scope.world.rules.revealed.append(thing.field)
        elif not isinstance(thing, checked.Local) or thing.type.many:
            hint = "Reveal cards, a hidden counter, or one figure of a card. For a formula, first name it with `let`."
            scope.world.error(thing, f"`{scope.world.quote(thing)}` cannot be revealed", hint)
    return checked.Reveal(source.place, things, players(scope, source.viewer) if source.viewer else None)


def whether(scope: Scope, source: syntax.Whether) -> checked.Statement:
    world, figure = scope.world, expression(scope, source.figure)
    if isinstance(figure, checked.Figure) and _is_plain_figure(figure) and _has_few_values(world, figure.field):
        for fields in (world.rules.revealed, world.rules.ruled_out):
            fields += [] if figure.field in fields else [figure.field]
    elif figure.type.base is not Base.UNKNOWN:
        hint = f"Ask about a card's figure: a kind, or a number with bounds, of at most {limits.RULED_OUT} values."
        figure = world.error(figure, f"nothing can be ruled out for `{world.quote(figure)}`", hint)
    return checked.Reveal(
        source.place, [figure], None, fit(world, expression(scope, source.asked, figure.type), figure.type.item)
    )


def _has_few_values(world: World, field: Field) -> bool:
    if field.least is not None and field.most is not None:
        return field.most - field.least < limits.RULED_OUT
    return 0 < len(world.schema.kinds.get(field.type.name, [])) <= limits.RULED_OUT


def _is_plain_figure(figure: checked.Figure) -> bool:
    field = figure.field
    return figure.base.type.base is Base.CARD and not (
        field.levelled or field.type.many or field.type.base is Base.GROUP
    )


def players(scope: Scope, source: syntax.Expr) -> checked.Expr:
    """A player or a team, or a list of either."""
    who = expression(scope, source, PLAYER)
    one = who.type.item if who.type.name == "Team" and scope.world.rules.teams else PLAYER
    return fit(scope.world, who, one.listed if who.type.many else one)
