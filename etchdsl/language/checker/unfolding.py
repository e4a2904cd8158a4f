"""Refuse values that are lists, if writing them out where they are used would go too far.

Each such value may double the one before it. The compiler would find that out only after seconds
of work, and could not say which value is to blame.
"""

from collections.abc import Iterator
from functools import cache

from etchdsl import limits
from etchdsl.diagnostics import Place, Report
from etchdsl.language import checked
from etchdsl.language.effects import bodies_of
from etchdsl.language.walk import Part, walk


def check_unfolding(rules: checked.Rules, report: Report) -> None:
    if _chains_fit(rules, report):
        _check_growth(rules, report)


def _chains_fit(rules: checked.Rules, report: Report) -> bool:
    @cache
    def steps(items: checked.Expr) -> int:
        """How many lie between a list and the furthest one that it is made from."""
        match items:
            case checked.Use():
                return steps(items.value.formula)
            case checked.Over():
                return 1 + max(steps(items.source), steps(items.origin))
            case checked.Apply():
                lists = [each for each in items.arguments if each.type.many]
                return max((1 + steps(each) for each in lists), default=0)
        return 0

    for value in rules.values.values():
        if value.formula.type.many and steps(value.formula) > limits.CHAIN:
            message = f"with the lists that it uses, `{value.name}` is over the limit of {limits.CHAIN} steps in a row"
            hint = "Join conditions with `and`, or keep a list with `let`."
            report.error(value.place, message, hint)
            return False
    return True


def _check_growth(rules: checked.Rules, report: Report) -> None:
    def gain(part: Part) -> int:
        if isinstance(part, checked.Use) and part.type.many:
            return words(part.value)
        return 0

    @cache
    def words(value: checked.Value) -> int:
        return sum(1 + gain(part) for part in walk(value.formula))

    gains = [(sum(map(gain, walk(roots))), name, place) for name, place, roots in _compiled(rules)]
    if sum(gained for gained, _, _ in gains) > limits.UNFOLDED:
        _, name, place = max(gains, key=lambda each: each[0])
        message = f"with their lists written out, these rules grow past the limit of {limits.UNFOLDED:,} words"
        hint = (
            "A value that is a list is written out wherever it is used, "
            f"and `{name}` uses the most. Keep long ones with `let`."
        )
        report.error(place, message, hint)


def _compiled(rules: checked.Rules) -> Iterator[tuple[str, Place, object]]:
    """Each piece that the compiler writes: its name, its place and its parts."""
    values = [value for value in [*rules.all_values, rules.aim] if value and not value.formula.type.many]
    for body in [*values, *rules.standing_forces, *bodies_of(rules)]:
        if not body.depth:
            yield body.name, body.place, body.parts
    for name, strategy in rules.strategies.items():
        yield name, strategy.place, strategy.formulas
    for show in rules.shows:
        yield "show", show.place, show
    for label, permits in rules.permits.items():
        yield label, permits[0].place, permits
