"""What a formula is made from."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, TypeAlias

from etchdsl.diagnostics import Place
from etchdsl.language import checked
from etchdsl.language.effects import with_values
from etchdsl.language.schema import Field
from etchdsl.language.types import FLAG, PLAYER, Base, Presence
from etchdsl.language.walk import walk

Holder: TypeAlias = checked.Variable | checked.Holding | checked.Value | Field

_LOGIC = ("is", "and", "or", "not")
_FROM_ONE_LIST = ("first", "last", "item", "top", "one_of_each", "combinations", "splits")


def acting_player(place: Place) -> checked.Expr:
    return checked.Apply(place, PLAYER, "player", [])


def negated(condition: checked.Expr) -> checked.Expr:
    return checked.Apply(condition.place, FLAG, "not", [condition])


def is_player(expr: object) -> bool:
    """Whether it is just `player`."""
    return isinstance(expr, checked.Apply) and expr.operator == "player"


def identity(expr: checked.Expr | None) -> Hashable:
    """Equal for two expressions that spell the same thing."""
    match expr:
        case checked.Const():
            return expr.type.name, expr.value
        case checked.Local():
            return expr.variable
        case checked.Held():
            return expr.holding, identity(expr.owner)
        case checked.Figure():
            return expr.field, identity(expr.base)
        case checked.Use():
            return expr.value, identity(expr.player), *map(identity, expr.arguments)
        case checked.Apply():
            return expr.operator, *map(identity, expr.arguments)
    return expr


def holder_of(expr: checked.Expr) -> Holder | None:
    """What a name stands for."""
    match expr:
        case checked.Local():
            return expr.variable
        case checked.Held():
            return expr.holding
        case checked.Use():
            return expr.value
        case checked.Figure():
            return expr.field
    return None


def alternatives(expr: checked.Expr) -> list[checked.Expr]:
    """Those of which an `if` or an `otherwise` gives one."""
    if isinstance(expr, checked.Apply) and expr.operator in ("if", "otherwise"):
        return expr.arguments[-2:]
    return []


def origins(expr: checked.Expr) -> list[checked.Expr]:
    """The formulas whose things this one hands on: all or some, and in any order. A name has none."""
    match expr:
        case checked.Over(operator="sum" | "min" | "max" | "any" | "all"):
            return []
        case checked.Over():
            return [expr.origin]
        case checked.Apply(operator="items"):
            return expr.arguments
        case checked.Apply() if expr.operator in _FROM_ONE_LIST:
            return expr.arguments[:1]
    return alternatives(expr)


def names_behind(cards: checked.Expr) -> list[checked.Variable]:
    """The names whose cards a formula may give, as opposed to those that it finds where they lie."""
    if isinstance(cards, checked.Local):
        return [cards.variable]
    inner = origins(cards)
    if isinstance(cards, checked.Use) and cards.type.base is Base.CARD and cards.arguments:
        own = names_behind(cards.value.formula)
        inner = [each for name, each in zip(cards.value.parameters, cards.arguments, strict=True) if name in own]
    return [name for each in inner for name in names_behind(each)]


def put_in(expr: checked.Expr, given: dict[checked.Variable, checked.Expr]) -> checked.Expr:
    """With other formulas in place of some names."""

    def inside(thing: object) -> Any:
        if isinstance(thing, list):
            return list(map(inside, thing))
        return put_in(thing, given) if isinstance(thing, checked.Expr) else thing

    if isinstance(expr, checked.Local):
        return given.get(expr.variable, expr)
    return replace(expr, **{name: inside(value) for name, value in vars(expr).items()})


def opened(use: checked.Use) -> checked.Expr:
    """The formula of a value, with its arguments put in."""
    return put_in(use.value.formula, dict(zip(use.value.parameters, use.arguments, strict=True)))


def spelt_out(use: checked.Use) -> checked.Expr | None:
    """A value `opened`, if it only compares figures and nothing changes it."""
    simple = checked.Local, checked.Const
    is_plain = all(
        isinstance(part, (*simple, checked.Figure)) or isinstance(part, checked.Apply) and part.operator in _LOGIC
        for part in walk(use.value.formula)
    )
    are_sure = all(isinstance(each, simple) and each.type.presence is Presence.SURE for each in use.arguments)
    return opened(use) if is_plain and are_sure and not (use.value.changes or use.player) else None


def unfiltered(items: checked.Expr) -> tuple[checked.Expr, list[checked.Over]]:
    """A list without its closing `where`s, and those in the order in which they apply."""
    filters: list[checked.Over] = []
    while True:
        match items:
            case checked.Over(operator="where"):
                filters.insert(0, items)
                items = items.source
            case checked.Use(arguments=[], player=None):
                items = items.value.formula
            case _:
                return items, filters


def must_be_known(items: checked.Expr) -> bool:
    """Whether a chooser must know all that a list rests on. Cards that are only taken from places may be hidden."""
    picks_out = (isinstance(part, checked.Over) and part.type.many for part in with_values(items))
    return items.type.base is not Base.CARD or any(picks_out)


def is_found_by_place(cards: checked.Expr) -> bool:
    """Whether it is a whole place, or cards that are counted off in a pile or a line."""
    match cards:
        case checked.Apply(operator="first" | "last" | "item" | "top", arguments=[checked.Held() as held, *rest]):
            plain = all(isinstance(each, checked.Const) for each in rest) or cards.operator == "top"
            return plain and isinstance(held.holding, checked.Zone) and held.holding.shape != "zone"
        case checked.Use() if not cards.arguments and not cards.value.changes and not cards.value.settled:
            return is_found_by_place(cards.value.formula)
    return isinstance(cards, checked.Held) and isinstance(cards.holding, checked.Zone)
