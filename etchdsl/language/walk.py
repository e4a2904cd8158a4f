"""The one walk over the checked rules, for every analysis.

It steps into expressions, statements and clauses, and stops at the things that names stand for: values, phases,
zones and traits. `checker.graph` follows those.
"""

from collections.abc import Iterator
from typing import TypeAlias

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


def children(part: Part) -> Iterator[Part]:
    """The parts directly inside this one."""
    return _parts_in(list(vars(part).values()))


def walk(*roots: object) -> Iterator[Part]:
    """The roots and all inside them, each before its children. A root is a part, a list of parts or None."""
    waiting = list(_parts_in(list(roots)))[::-1]
    while waiting:
        part = waiting.pop()
        yield part
        waiting += reversed(list(children(part)))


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


def _parts_in(thing: object) -> Iterator[Part]:
    if isinstance(thing, Part):
        yield thing
    elif isinstance(thing, list | dict):
        for item in thing.values() if isinstance(thing, dict) else thing:
            yield from _parts_in(item)
