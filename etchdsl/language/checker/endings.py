"""Check `win`, `lose` and `tie`."""

from etchdsl.language import checked, syntax
from etchdsl.language.checker import moves
from etchdsl.language.checker.expressions import text
from etchdsl.language.checker.scope import Scope
from etchdsl.language.types import FLAG, NUMBER


def ending(scope: Scope, source: syntax.Ending) -> checked.Statement:
    winners = moves.players(scope, source.winners) if source.winners else None
    if isinstance(winners, checked.Over) and winners.operator in ("highest", "lowest"):
        winners = _with_equals(winners)
    rules = scope.world.rules
    if not winners and source.verb != "tie" and rules.seats[-1] > 1 and not rules.together:
        who = "player" if source.verb == "win" else "every Player where it is not player"
        hint = f"Say who wins: `win for {who} ...`. If all play on one side, end the `game` line with `together`."
        scope.world.error(source, f"this would make every player {source.verb}", hint)
    scope.seen_by_all(source)
    scope.body.pauses = True
    return checked.Ending(source.place, source.verb, winners, text(scope, source.reason))


def _with_equals(best: checked.Over) -> checked.Expr:
    """All who measure the same as the best one, since they share the win."""
    place, variable, items, measure = best.place, best.variable, best.source, best.item
    operator = "max" if best.operator == "highest" else "min"
    figure = checked.Over(place, NUMBER, operator, variable, items, measure)
    reaches_it = checked.Apply(place, FLAG, "is", [measure, figure])
    return checked.Over(place, items.type, "where", variable, items, reaches_it)
