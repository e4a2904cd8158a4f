"""Changes for one run: `CARD.FIELD=VALUE`, or `CARD@LEVEL.FIELD=VALUE` for one level."""

from collections.abc import Mapping

from etchdsl.cards.drafts import Draft
from etchdsl.cards.figures import Figures
from etchdsl.cards.validation import Group, Listed, Read
from etchdsl.cards.written import Entry, Keys, Numbered, Text, Written, fold, quote
from etchdsl.diagnostics import Place, UsageFault, suggest
from etchdsl.language.schema import Field
from etchdsl.language.types import NUMBER, TEXT, Base, Type

PLACE = Place("--set")


def apply_change(change: str, drafts: Mapping[str, Draft], figures: Figures) -> Draft:
    """Lays the change over its card. A wrong card or field raises UsageFault; a wrong value goes to the faults."""
    target, equals, value = change.partition("=")
    steps = target.strip().split(".")
    if not equals or len(steps) < 2:
        raise UsageFault("write a change as CARD.FIELD=VALUE, or CARD@LEVEL.FIELD=VALUE for one level.")
    # An id may hold dots itself.
    cut = next((n for n in range(len(steps) - 1, 1, -1) if fold(".".join(steps[:n]).split("@")[0]) in drafts), 1)
    cut = next((n for n, step in enumerate(steps[:cut], 1) if "@" in step), cut)
    id, at, level = ".".join(steps[:cut]).partition("@")
    if not (draft := drafts.get(fold(id))):
        raise UsageFault(f"there is no card {quote(id)}. {suggest(id, (other.id for other in drafts.values()))}")
    type, path = draft.type, steps[cut:]
    types = {"name": TEXT} | ({type.copies_column: NUMBER} if type.copies_column else {}) | _types(type.fields)
    name = _find(path[0], types, type.name)
    if at and not (name in type.fields and type.fields[name].levelled):
        raise UsageFault(f"`{name}` does not change with a card's level. Leave out `@{level}`.")
    faces = [face for number, face in draft.faces.items() if not at or str(number) == level.strip()]
    written = _nest(path[1:], Text(PLACE, value), name, types[name], [face.parts.get(name) for face in faces], figures)
    keys = Keys(PLACE, {fold(name): (Text(PLACE, name), written)})
    draft.take([Entry(keys, Text(PLACE, level) if at else None)], figures)
    return draft


def _types(fields: Mapping[str, Field]) -> dict[str, Type]:
    return {name: field.type for name, field in fields.items()}


def _find(step: str, types: Mapping[str, Type], owner: str) -> str:
    for name in types:
        if fold(name) == fold(step):
            return name
    raise UsageFault(f"{owner} has no field {quote(step)}. {suggest(fold(step), types)}")


def _nest(path: list[str], value: Text, name: str, type: Type, now: list[Read | None], figures: Figures) -> Written:
    """The value as a card file would give it at the end of this path. `now` is what the changed levels hold."""
    if not path:
        return value
    if type.many:
        lists = [old.items if isinstance(old, Listed) else [] for old in now]
        count = min(map(len, lists), default=0)
        if path[0] not in map(str, range(1, count + 1)):
            hint = f"Name one by its position, from 1 to {count}." if count else "It is empty, so set the whole list."
            raise UsageFault(f"the list `{name}` has no item {quote(path[0])}. {hint}")
        at = int(path[0])
        return Numbered(PLACE, {at: _nest(path[1:], value, name, type.item, [old[at - 1] for old in lists], figures)})
    if type.base is not Base.GROUP:
        raise UsageFault(f"`{name}` is {type}, so it has no part {quote(path[0])}.")
    types = _types(figures.schema.groups[type.name])
    inner = _find(path[0], types, f"`{name}`")
    now = [old.parts.get(inner) if isinstance(old, Group) else None for old in now]
    return Keys(PLACE, {fold(inner): (Text(PLACE, inner), _nest(path[1:], value, inner, types[inner], now, figures))})
