"""Figures that are read but not yet validated. They keep their places, and a later file may change them."""

from typing import Any, NamedTuple, TypeAlias

from etchdsl.cards.model import Figure
from etchdsl.cards.nodes import Faulty
from etchdsl.diagnostics import Place


class Value(NamedTuple):
    place: Place
    value: Figure


class Blank(NamedTuple):
    """No value: the field takes its default, if it has one."""

    place: Place
    left_out: bool = False  # from the end of a short form


class Listed(NamedTuple):
    place: Place
    items: list["Parsed"]


class Positions(NamedTuple):
    """Some items of a list, counted from 1."""

    place: Place
    items: dict[int, "Parsed"]


class Group(NamedTuple):
    place: Place
    parts: dict[str, "Parsed"]


Parsed: TypeAlias = Value | Blank | Listed | Positions | Group | Faulty


def overlay(old: Parsed | None, new: Parsed) -> Parsed:
    """`old` with the parts that `new` gives. Neither is changed, since levels share them."""
    if isinstance(new, Group):
        if isinstance(old, Faulty):
            return old
        base = old if isinstance(old, Group) else Group(new.place, {})
        return Group(base.place, base.parts | {n: overlay(base.parts.get(n), part) for n, part in new.parts.items()})
    if isinstance(new, Positions):
        items = dict(enumerate(old.items, 1)) if isinstance(old, Listed) else {}
        items |= {at: overlay(items.get(at), item) for at, item in new.items.items()}
        return Listed(new.place, [items[at] for at in sorted(items) if not isinstance(items[at], Blank)])
    return new


def plain(read: Parsed) -> Any:
    """Without places. Pydantic refuses the Ellipsis that stands for a fault."""
    if isinstance(read, Value):
        return read.value
    if isinstance(read, Group):
        return {name: plain(part) for name, part in read.parts.items() if not isinstance(part, Blank)}
    if isinstance(read, Listed):
        return [plain(item) for item in read.items]
    return ...
