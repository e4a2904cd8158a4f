"""Find the lists that say which cards there are, and not where they lie: `every Card`, or `[wolf, drake]`.

To take a card from such a catalogue is to name it, through whatever names, values and filters the list has come.
"""

from collections.abc import Iterator

from etchdsl.language import checked
from etchdsl.language.checker.copies import goes_by_faces, is_in_sight
from etchdsl.language.checker.flows import Flows
from etchdsl.language.effects import variables_in
from etchdsl.language.formulas import holder_of, is_player, origins, unfiltered
from etchdsl.language.types import Base
from etchdsl.language.walk import reach


def catalogue(flows: Flows, cards: checked.Expr, to_choose_from: bool = False) -> list[checked.Expr]:
    """The formulas that a catalogue is made of. Any other list gives none."""

    def behind(expr: checked.Expr) -> list[checked.Expr]:
        holder = holder_of(expr)
        return flows.given.get(holder, []) if holder and expr.type.many else origins(expr)

    if cards.type.base is not Base.CARD:
        return []
    # A chooser knows their own hand, so they can name a card that is not in it.
    last_filters = unfiltered(cards)[1]
    places = (each for each in flows.world.rules.holdings if isinstance(each, checked.Zone))
    may_hide = any(place.type.name == cards.type.name and place.visibility != "visible" for place in places)
    formulas = reach([cards], behind)
    for expr in formulas:
        match expr:
            case checked.Over():
                rest = [test for test in _tests(expr.item) if not goes_by_faces(test, expr.variable)]
                only_leaves_out = all(_leaves_out(test, expr, expr in last_filters) for test in rest)
                fits = not rest or (to_choose_from and may_hide and only_leaves_out)
            case checked.Const() | checked.Figure() | checked.Apply(operator="every"):
                fits = True
            case _:
                fits = bool(behind(expr))
        if not fits:
            return []
    return formulas


def _tests(condition: checked.Expr) -> Iterator[checked.Expr]:
    if isinstance(condition, checked.Apply) and condition.operator == "and":
        for side in condition.arguments:
            yield from _tests(side)
    else:
        yield condition


def _leaves_out(test: checked.Expr, search: checked.Over, knows_own: bool) -> bool:
    """To leave out the copies that are seen to be elsewhere does not say which of the hidden ones is meant."""
    match test:
        case checked.Apply(
            operator="not",
            arguments=[checked.Apply(operator="is" | "is in", arguments=[checked.Local() as it, others])],
        ) if it.variable is search.variable and it.variable not in variables_in(others):
            return is_in_sight(others) or (knows_own and _is_own_place(others))
    return False


def _is_own_place(cards: checked.Expr) -> bool:
    return isinstance(cards, checked.Held) and is_player(cards.owner) and cards.holding.visibility in ("owner", "team")
