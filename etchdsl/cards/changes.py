"""Changes for one run: `CARD.FIELD=VALUE`, or `CARD@LEVEL.FIELD=VALUE` for one level."""

from collections.abc import Mapping

from etchdsl.cards.drafts import Draft
from etchdsl.cards.nodes import Keys, Node, Numbered, Record, Text
from etchdsl.cards.parsed import Group, Listed, Parsed
from etchdsl.cards.text import fold, quote
from etchdsl.diagnostics import Place, UsageFault, suggest
from etchdsl.language.schema import Field, Schema
from etchdsl.language.types import NUMBER, TEXT, Base, Type

PLACE = Place("--set")


def apply_change(change: str, drafts: Mapping[str, Draft], schema: Schema) -> Draft:
    """Lays the change over its card. A wrong card or field raises UsageFault; a wrong value goes to the faults."""
    target, equals, value = change.partition("=")
    steps = target.strip().split(".")
    if not equals or len(steps) < 2:
        raise UsageFault("write a change as CARD.FIELD=VALUE, or CARD@LEVEL.FIELD=VALUE for one level.")
    cut = _end_of_id(steps, drafts)
    id, at, level = ".".join(steps[:cut]).partition("@")
    if not (draft := drafts.get(fold(id))):
        hint = suggest(id, (other.id for other in drafts.values()))
        raise UsageFault(f"there is no card {quote(id)}. {hint}")
    type = draft.type
    types = {"name": TEXT}
    if type.copies_column:
        types[type.copies_column] = NUMBER
    types |= _types(type.fields)
    name = _find(steps[cut], types, type.name)
    if at and not (name in type.fields and type.fields[name].levelled):
        raise UsageFault(f"`{name}` does not change with a card's level. Leave out `@{level}`.")
    faces = [face for number, face in draft.faces.items() if not at or str(number) == level.strip()]
    now = [face.parts.get(name) for face in faces]
    node = _nest(steps[cut + 1 :], Text(PLACE, value), name, types[name], now, schema)
    draft.take([Record(_one_key(name, node), Text(PLACE, level) if at else None)])
    return draft


def _end_of_id(steps: list[str], drafts: Mapping[str, Draft]) -> int:
    """How many of the steps name the card, since an id may hold dots itself."""
    lengths = range(len(steps) - 1, 1, -1)
    longest = next((n for n in lengths if fold(".".join(steps[:n]).split("@")[0]) in drafts), 1)
    return next((n for n, step in enumerate(steps[:longest], 1) if "@" in step), longest)


def _one_key(name: str, node: Node) -> Keys:
    return Keys(PLACE, {fold(name): (Text(PLACE, name), node)})


def _types(fields: Mapping[str, Field]) -> dict[str, Type]:
    return {name: field.type for name, field in fields.items()}


def _find(step: str, types: Mapping[str, Type], owner: str) -> str:
    for name in types:
        if fold(name) == fold(step):
            return name
    raise UsageFault(f"{owner} has no field {quote(step)}. {suggest(fold(step), types)}")


def _nest(path: list[str], value: Text, name: str, type: Type, now: list[Parsed | None], schema: Schema) -> Node:
    """The value as a card file would give it at the end of this path. `now` is what the changed levels hold."""
    if not path:
        return value
    if type.many:
        lists = [old.items if isinstance(old, Listed) else [] for old in now]
        count = min(map(len, lists), default=0)
        if path[0] not in map(str, range(1, count + 1)):
            hint = f"Name one by its position, from 1 to {count}."
            if not count:
                hint = "It is empty, so set the whole list."
            raise UsageFault(f"the list `{name}` has no item {quote(path[0])}. {hint}")
        at = int(path[0])
        now = [old[at - 1] for old in lists]
        return Numbered(PLACE, {at: _nest(path[1:], value, name, type.item, now, schema)})
    if type.base is not Base.GROUP:
        raise UsageFault(f"`{name}` is {type}, so it has no part {quote(path[0])}.")
    types = _types(schema.groups[type.name])
    inner = _find(path[0], types, f"`{name}`")
    now = [old.parts.get(inner) if isinstance(old, Group) else None for old in now]
    return _one_key(inner, _nest(path[1:], value, inner, types[inner], now, schema))
