"""Work out which optional things a condition shows to exist."""

from collections.abc import Hashable

from etchdsl.language import checked, types
from etchdsl.language.formulas import identity

# The identity of a faulty expression. A condition that shows it to exist may have meant anything.
ANYTHING = (types.UNKNOWN.name, 0)


def _with_bases(expr: checked.Expr | None) -> list[Hashable]:
    found = []
    while expr:
        found.append(identity(expr))
        if isinstance(expr, checked.Figure):
            expr = expr.base
        elif isinstance(expr, checked.Held):
            expr = expr.owner
        else:
            break
    return found


def shown_present(condition: checked.Expr | None, holds: bool = True) -> list[Hashable]:
    """What exists, given that the condition holds, or that it does not."""
    if not isinstance(condition, checked.Apply):
        return _with_bases(condition.card) if holds and isinstance(condition, checked.Has) else []
    match condition.operator, holds:
        case "not", _:
            return shown_present(condition.arguments[0], not holds)
        case ("and", True) | ("or", False):
            return [thing for part in condition.arguments for thing in shown_present(part, holds)]
        case "or", True:
            left, right = (shown_present(part) for part in condition.arguments)
            return list(set(left) & set(right))
        case "exists" | "is" | "is in" | "copy of", True:
            return [thing for part in condition.arguments for thing in _with_bases(part)]
    return []
