"""Check what lists are ranked by, and the functions that make lists of lists.

A key is a number or a list of numbers. Of two lists, the first place at which they differ decides.
"""

from etchdsl import limits
from etchdsl.language import checked, syntax
from etchdsl.language.checker.mismatches import fit
from etchdsl.language.checker.scope import World
from etchdsl.language.types import FLAG, NUMBER, Base

NUMBERS = NUMBER.listed
_RANKED = (Base.FLAG, Base.KIND, Base.PLAYER)  # true is above false, and the others go by their order


def measure(world: World, expr: checked.Expr) -> checked.Expr:
    if expr.type.is_numbers:
        return expr
    if expr.type.base not in _RANKED or expr.type.many:
        return fit(world, expr, NUMBER)
    return _as_number(fit(world, expr, expr.type.item))


def _as_number(expr: checked.Expr) -> checked.Expr:
    """The greatest of one thing is the number that stands for it, and a fault if it is missing."""
    return checked.Apply(expr.place, NUMBER, "max", [expr])


def key(measures: list[tuple[checked.Expr, bool]]) -> checked.Expr:
    """Each measure comes with whether it counts the other way round."""
    parts = []
    for expr, backwards in measures:
        parts.append(_negated(expr) if backwards else _surely(expr))
        if expr.type.many and (backwards or measures[1:]):  # so that a list counts for less than one that goes on
            parts.append(checked.Const(expr.place, NUMBER, (limits.NUMBER + 1) * (1 if backwards else -1)))
    return checked.Apply(parts[0].place, NUMBERS, "items", parts) if parts[1:] else parts[0]


def _surely(expr: checked.Expr) -> checked.Expr:
    """A list would leave a missing number out, and the next one would take its place."""
    return _as_number(expr) if expr.type.presence else expr


def _negated(expr: checked.Expr) -> checked.Expr:
    place = expr.place
    if not expr.type.many:
        return checked.Apply(place, NUMBER, "-", [checked.Const(place, NUMBER, 0), expr])
    number = checked.Variable("it", NUMBER, named=True)
    return checked.Over(place, NUMBERS, "each", number, expr, _negated(checked.Local(place, NUMBER, number)))


def compared(at: syntax.Node | checked.Expr, operator: str, left: checked.Expr, right: checked.Expr) -> checked.Expr:
    """Two numbers, or two lists of them."""
    sides = [left, right]
    if left.type.many:
        sides = [checked.Apply(at.place, NUMBER, "difference", sides), checked.Const(at.place, NUMBER, 0)]
    return checked.Apply(at.place, FLAG, operator, sides)


def grouped(world: World, items: checked.Expr, variable: checked.Variable, by: checked.Expr) -> checked.Expr:
    if by.type.base is Base.CARD and not by.type.many:
        return world.error(by, "each card would make a group of its own", f"Write `{world.quote(by)}.name`.")
    if by.type.base is not Base.TEXT or by.type.many:
        by = measure(world, by)
    key = by if by.type.many else fit(world, by, by.type.item)
    return checked.Over(items.place, items.type.in_a_list, "grouped", variable, items, key)


def combinations(world: World, at: syntax.Node, items: checked.Expr, sizes: list[checked.Expr]) -> checked.Expr:
    if sizes and not sizes[0].type.is_numbers:
        sizes = [checked.Apply(at.place, NUMBERS, "items", [_surely(fit(world, sizes[0], NUMBER))])]
    return checked.Apply(at.place, items.type.in_a_list, "combinations", [items, *sizes])


def splits(world: World, at: syntax.Node, lists: checked.Expr, size: list[checked.Expr]) -> checked.Expr:
    if lists.type.base is Base.UNKNOWN:
        return lists
    if lists.type.many != 2 or lists.type.base not in (Base.CARD, Base.KIND, Base.PLAYER):
        message = f"`{world.quote(lists)}` is {lists.type}, where lists of cards are needed"
        hint = "Give it the melds to choose from, as in `splits(combinations(hand, 3 to 4) where is_meld(it))`."
        return world.error(lists, message, hint)
    return checked.Apply(at.place, lists.type.in_a_list, "splits", [lists, *size])
