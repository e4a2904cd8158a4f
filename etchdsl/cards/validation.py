"""Pydantic models built from the rules' declarations. They check presence and bounds, and fill in defaults."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import pydantic
from pydantic_core import ErrorDetails

from etchdsl.cards.model import Face, Figure
from etchdsl.cards.written import Complaints, Faulty
from etchdsl.diagnostics import Place
from etchdsl.language.schema import Field, Schema
from etchdsl.language.types import Base


class Value(NamedTuple):
    place: Place
    value: Figure


class Blank(NamedTuple):
    """No value: the field takes its default, if it has one."""

    place: Place
    left_out: bool = False  # from the end of a short form


class Listed(NamedTuple):
    place: Place
    items: list["Read"]


class Positions(NamedTuple):
    """Some items of a list, counted from 1."""

    place: Place
    items: dict[int, "Read"]


class Group(NamedTuple):
    place: Place
    parts: dict[str, "Read"]


# A figure that is read but not validated. It keeps its places, and a later file may still change it.
Read: TypeAlias = Value | Blank | Listed | Positions | Group | Faulty


class Owner(NamedTuple):
    """Whose figures are validated, for the messages."""

    name: str
    level: int | None = None
    complete: bool = True  # if not, a reported fault may be why a figure is missing


def overlay(old: Read | None, new: Read) -> Read:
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


def plain(read: Read) -> Any:
    """Without places. Pydantic refuses the Ellipsis that stands for a fault."""
    if isinstance(read, Value):
        return read.value
    if isinstance(read, Group):
        return {name: plain(part) for name, part in read.parts.items() if not isinstance(part, Blank)}
    if isinstance(read, Listed):
        return [plain(item) for item in read.items]
    return ...


def is_required(field: Field) -> bool:
    type = field.type
    return field.default is None and not (type.optional or type.many or type.base in (Base.FLAG, Base.UNKNOWN))


class Models:
    """Builds each model when it is first needed."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._built: dict[str, type[pydantic.BaseModel]] = {}

    def model(self, name: str, fields: Mapping[str, Field]) -> type[pydantic.BaseModel]:
        if name not in self._built:
            # Fields go by alias, because a designer may call one `copy` or `json`, as pydantic calls its methods.
            definitions: dict[str, Any] = {f"f{at}": self._field(field) for at, field in enumerate(fields.values())}
            self._built[name] = pydantic.create_model(name, **definitions)
        return self._built[name]

    def _field(self, field: Field) -> tuple[Any, Any]:
        base, name = field.type.base, field.type.name
        annotation: Any = {Base.FLAG: bool, Base.TEXT: str, Base.CARD: str}.get(base, Any)
        if base is Base.NUMBER:
            bounded = field.least is not None or field.most is not None
            annotation = pydantic.conint(ge=field.least, le=field.most) if bounded else int
        elif base is Base.KIND and self.schema.kinds.get(name):
            annotation = Literal[tuple(self.schema.kinds[name])]
        elif base is Base.GROUP:
            annotation = self.model(name, self.schema.groups[name])
        if field.type.many:
            return list[annotation], pydantic.Field(default_factory=list, alias=field.name)
        default: Any = ... if is_required(field) else field.default
        if field.type.optional:
            annotation = annotation | None
        elif base is Base.FLAG:
            default = bool(default)
        return annotation, pydantic.Field(default, alias=field.name)

    def validate(self, name: str, fields: Mapping[str, Field], given: Group, owner: Owner, faults: Complaints) -> Face:
        """Every field's figure or, after a fault, only the sound numbers, flags and words."""
        try:
            face = self._dump(self.model(name, fields).model_validate(plain(given)), fields)
            return {name: figure for name, figure in face.items() if figure is not ...}
        except pydantic.ValidationError as failure:
            errors = failure.errors(include_url=False)
        for error in errors:
            if owner.complete or error["type"] != "missing":
                self._explain(error, fields, given, owner, faults)
        failed = {error["loc"][0] for error in errors}
        return {n: part.value for n, part in given.parts.items() if isinstance(part, Value) and n not in failed}

    def _dump(self, model: pydantic.BaseModel, fields: Mapping[str, Field]) -> dict[str, Any]:
        face = dict(zip(fields, vars(model).values(), strict=True))
        for name, field in fields.items():
            if field.type.base is Base.GROUP and face[name] is not None:
                inner, value = self.schema.groups[field.type.name], face[name]
                face[name] = [self._dump(v, inner) for v in value] if field.type.many else self._dump(value, inner)
            elif field.type.base is Base.TRAIT and field.type.many:
                face[name] = [use for use in face[name] if use is not ...]
        return face

    def _explain(
        self, error: ErrorDetails, fields: Mapping[str, Field], given: Group, owner: Owner, faults: Complaints
    ) -> None:
        read: Read = given
        path: list[Field] = []
        siblings = fields
        for step in error["loc"]:
            if isinstance(step, str) and isinstance(read, Group):
                siblings = self.schema.groups[path[-1].type.name] if path else fields
                path.append(siblings[step])
                read = read.parts.get(step, Blank(read.place))
            elif isinstance(step, int) and isinstance(read, Listed):
                read = read.items[step]
        field, place = path[-1], read.place
        if isinstance(read, Blank):
            hint = f"Give it {field.type}, or make `{field.name}` optional in the rules."
            if read.left_out:
                hint = f"It takes, in order: {', '.join(siblings)}."
            elif field.type.base is Base.NUMBER:
                hint = f"A blank is not zero. Give it a number, or make `{field.name}` optional in the rules."
            whose = f"`{path[-2].name}`" if len(path) > 1 else owner.name
            when = f" at level {owner.level}" if field.levelled and owner.level is not None else ""
            faults.error(place, f"{whose} has no value for `{field.name}`{when}", hint)
        elif isinstance(read, Value):
            bound = f"at least {field.least}" if error["type"] == "greater_than_equal" else f"at most {field.most}"
            message = f"`{field.name}` must be {bound}, but it is {read.value}"
            faults.error(place, message, "Change the figure, or its limit.", (field.place, "the rules set the limit"))
