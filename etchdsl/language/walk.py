"""The one walk over the checked rules, for every analysis.

It steps into expressions, statements and clauses, and stops at the things that names stand for: values, phases,
zones and traits. `checker.graph` follows those.
"""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from etchdsl.language import checked

Part: TypeAlias = (
    checked.Expr
    | checked.Statement
    | checked.Text
    | checked.Branch
    | checked.Require
    | checked.Change
    | checked.Permit
    | checked.Show
)


# Most things are no part, and looking their class up in a set is the quickest way to see it.
_PARTS = {each for each in vars(checked).values() if isinstance(each, type) and issubclass(each, Part)}


def children(part: Part) -> list[Part]:
    """The parts directly inside this one."""
    return _parts_in(vars(part).values())


def walk(*roots: object) -> Iterator[Part]:
    """The roots and all inside them, each before its children. A root is a part, a list of parts or None."""
    waiting = _parts_in(roots)[::-1]
    while waiting:
        part = waiting.pop()
        yield part
        waiting += _parts_in(vars(part).values())[::-1]


def walk_rules(rules: checked.Rules) -> Iterator[Part]:
    """Every part that play or the table can reach. The examples and the hints for bots are left out."""
    values = [*rules.values.values(), *rules.standing_forces]
    bodies = [*rules.routines.values(), *rules.reactions, *rules.waiting]
    return walk(
        [value.formula for value in values],
        [value.changes for value in rules.all_values],
        [body.statements for body in bodies],
        [[reaction.condition, reaction.so_long_as] for reaction in [*rules.reactions, *rules.waiting]],
        [offer.branch for offers in rules.offers.values() for offer in offers],
        list(rules.permits.values()),
        rules.shows,
    )


def _parts_in(things: Iterable[Any]) -> list[Part]:
    found = []
    for thing in things:
        if (sort := type(thing)) in _PARTS:
            found.append(thing)
        elif sort is list:
            found += _parts_in(thing)
        elif sort is dict:
            found += _parts_in(thing.values())
    return found
