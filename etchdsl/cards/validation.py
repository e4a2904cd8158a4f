"""Pydantic models built from the rules' declarations. They check presence and bounds, and fill in defaults."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from pydantic_core import ErrorDetails, SchemaValidator, ValidationError, core_schema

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


def _for_a_column(field: Field) -> str:
    """The hint for many blank cells."""
    declared = f"{field.name}: {field.type.name}"
    optional = f"`{field.name}: optional {field.type.name}`"
    if field.type.base is Base.NUMBER:
        default = field.least if (field.least or 0) > 0 else min(0, field.most or 0)
        return f"A blank is not zero. Fill them in, or in the rules write `{declared} = {default}` or {optional}."
    if field.type.base in (Base.KIND, Base.TEXT):
        return f"Fill them in, or in the rules write {optional}, or give a default: `{declared} = ...`."
    return f"Fill them in, or in the rules write {optional}."


class Models:
    """Builds each model when it is first needed.

    They are pydantic's core schemas: its model classes would double the time that reading a game's cards takes.
    """

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._validators: dict[str, SchemaValidator] = {}
        self._groups: dict[str, core_schema.CoreSchema] = {}

    def _validator(self, name: str, fields: Mapping[str, Field]) -> SchemaValidator:
        if name not in self._validators:
            model = self._model(fields)
            self._validators[name] = SchemaValidator(core_schema.definitions_schema(model, [*self._groups.values()]))
        return self._validators[name]

    def _model(self, fields: Mapping[str, Field], name: str | None = None) -> core_schema.CoreSchema:
        parts = {
            key: core_schema.typed_dict_field(self._field(f), required=is_required(f)) for key, f in fields.items()
        }
        return core_schema.typed_dict_schema(parts, ref=name)

    def _field(self, field: Field) -> core_schema.CoreSchema:
        one = self._item(field)
        if field.type.many:
            return core_schema.with_default_schema(core_schema.list_schema(one), default_factory=list)
        if is_required(field):
            return one
        if field.type.optional:
            return core_schema.with_default_schema(core_schema.nullable_schema(one), default=field.default)
        default = bool(field.default) if field.type.base is Base.FLAG else field.default
        return core_schema.with_default_schema(one, default=default)

    def _item(self, field: Field) -> core_schema.CoreSchema:
        name = field.type.name
        match field.type.base:
            case Base.NUMBER:
                return core_schema.int_schema(ge=field.least, le=field.most)
            case Base.FLAG:
                return core_schema.bool_schema()
            case Base.TEXT | Base.CARD:
                return core_schema.str_schema()
            case Base.KIND if self.schema.kinds.get(name):
                return core_schema.literal_schema(list(self.schema.kinds[name]))
            case Base.GROUP:  # by reference, since groups within groups would multiply
                if name not in self._groups:
                    self._groups[name] = self._model(self.schema.groups[name], name)
                return core_schema.definition_reference_schema(name)
        return core_schema.any_schema()

    def validate(self, name: str, fields: Mapping[str, Field], given: Group, owner: Owner, faults: Complaints) -> Face:
        """Every field's figure or, after a fault, only the sound numbers, flags and words."""
        try:
            face = self._dump(self._validator(name, fields).validate_python(plain(given)), fields)
            return {name: figure for name, figure in face.items() if figure is not ...}
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
        for error in errors:
            if owner.complete or error["type"] != "missing":
                self._explain(error, fields, given, owner, faults)
        failed = {error["loc"][0] for error in errors}
        return {n: part.value for n, part in given.parts.items() if isinstance(part, Value) and n not in failed}

    def _dump(self, face: dict[str, Any], fields: Mapping[str, Field]) -> dict[str, Any]:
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
            message = f"{whose} has no value for `{field.name}`{when}"
            if read.left_out:
                faults.error(place, message, hint)
            else:
                faults.blank(place, field.name, (message, hint), _for_a_column(field))
        elif isinstance(read, Value):
            bound = f"at least {field.least}" if error["type"] == "greater_than_equal" else f"at most {field.most}"
            message = f"`{field.name}` must be {bound}, but it is {read.value}"
            faults.error(place, message, "Change the figure, or its limit.", (field.place, "the rules set the limit"))
