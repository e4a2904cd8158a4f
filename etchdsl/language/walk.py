"""The one walk over the checked rules, for every analysis.

It steps into expressions, statements and clauses, and stops at the things that names stand for: values, phases,
zones and traits. `walk_into` goes on into some of those.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from etchdsl.language import checked

T = TypeVar("T")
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

_STEPS = {each for each in _PARTS if issubclass(each, checked.Statement | checked.Branch)}
_LEAVES = {checked.Const, checked.Design, checked.Local}


def children(part: Part) -> list[Part]:
    """The parts directly inside this one."""
    return _among(vars(part).values(), _PARTS, [])


def walk(*roots: object, sorts: Container[type] = _PARTS) -> Iterator[Part]:
    """The roots and all inside them, each before its children. A root is a part, a list of parts or None."""
    waiting = _among(roots, sorts, [])[::-1]
    while waiting:
        part = waiting.pop()
        yield part
        if type(part) not in _LEAVES:
            waiting += _among(vars(part).values(), sorts, [])[::-1]


def steps_in(*roots: object) -> Iterator[checked.Statement]:
    """The statements of a `walk`, without the time that it spends in formulas."""
    return (part for part in walk(*roots, sorts=_STEPS) if isinstance(part, checked.Statement))


def blocks_in(holders: Iterable[Part | checked.Body]) -> Iterator[checked.Block]:
    """The lists of statements that these hold directly."""
    for holder in holders:
        if not isinstance(holder, checked.Expr):
            lists = (each for each in vars(holder).values() if isinstance(each, list))
            yield from (each for each in lists if each and isinstance(each[0], checked.Statement))


def walk_into(
    roots: Iterable[object], onward: Callable[[Part], Iterable[object]], each: Callable[[object], Iterator[Part]] = walk
) -> Iterator[Part]:
    """A walk, or `steps_in`, that goes on, once for each, into the further roots that some part leads to."""
    waiting, seen = list(roots), dict[int, object]()
    while waiting:
        for part in each(waiting.pop()):
            yield part
            for root in onward(part):
                if id(root) not in seen:
                    seen[id(root)] = root
                    waiting.append(root)


def walk_rules(rules: checked.Rules) -> Iterator[Part]:
    """Every part that play or the table can reach. The examples and the hints for bots are left out."""
    return walk(roots_of(rules))


def roots_of(rules: checked.Rules) -> list[object]:
    return [
        [value.formula for value in [*rules.values.values(), *rules.standing_forces]],
        [value.changes for value in rules.all_values],
        [body.parts for body in [*rules.routines.values(), *rules.all_reactions, *rules.all_offers]],
        rules.all_permits,
        rules.shows,
    ]


def reach(start: Iterable[T], onward: Callable[[T], Iterable[T]]) -> list[T]:
    """These things, and all that they lead to, the nearest first."""
    found = list(seen := dict.fromkeys(start))
    for thing in found:
        for other in onward(thing):
            if other not in seen:
                seen[other] = None
                found.append(other)
    return found


def _among(things: Iterable[Any], sorts: Container[type], found: list[Part]) -> list[Part]:
    for thing in things:
        if (sort := type(thing)) in sorts:
            found.append(thing)
        elif sort is list or sort is dict:
            _among(thing if sort is list else thing.values(), sorts, found)
    return found
