"""Pydantic models built from the rules' declarations. They check presence and bounds, and fill in defaults."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

import pydantic

from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.model import Face
from etchdsl.cards.parsed import Blank, Group, Listed, Parsed, Value, plain
from etchdsl.language.schema import Field, Schema
from etchdsl.language.types import Base

Fields = Mapping[str, Field]


class Owner(NamedTuple):
    """Whose figures are validated, for the messages."""

    name: str
    level: int | None = None
    complete: bool = True  # if not, a reported fault may be why a figure is missing


def is_required(field: Field) -> bool:
    type = field.type
    return field.default is None and not (type.optional or type.many or type.base in (Base.FLAG, Base.UNKNOWN))


def _hint_for_cell(field: Field) -> str:
    otherwise = f"make `{field.name}` optional in the rules"
    if field.type.base is Base.NUMBER:
        return f"A blank is not zero. Give it a number, or {otherwise}."
    return f"Give it {field.type}, or {otherwise}."


def _hint_for_column(field: Field) -> str:
    declared = f"{field.name}: {field.type.name}"
    optional = f"`{field.name}: optional {field.type.name}`"
    if field.type.base is Base.NUMBER:
        default = field.least if (field.least or 0) > 0 else min(0, field.most or 0)
        return f"A blank is not zero. Fill them in, or in the rules write `{declared} = {default}` or {optional}."
    if field.type.base in (Base.KIND, Base.TEXT):
        return f"Fill them in, or in the rules write {optional}, or give a default: `{declared} = ...`."
    return f"Fill them in, or in the rules write {optional}."


class Models:
    """Builds each model when it is first needed."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._models: dict[str, type[pydantic.BaseModel]] = {}

    def validate(self, name: str, fields: Fields, given: Group, owner: Owner, faults: FaultLog) -> Face:
        """Every field's figure or, after a fault, only the sound numbers, flags and words."""
        try:
            return _face(self._model(name, fields).model_validate(plain(given)), fields, self.schema)
        except pydantic.ValidationError as failure:
            errors = failure.errors(include_url=False)
        for error in errors:
            if owner.complete or error["type"] != "missing":
                self._explain(error, fields, given, owner, faults)
        failed = {error["loc"][0] for error in errors}
        sound = {key: part for key, part in given.parts.items() if key not in failed}
        return {key: part.value for key, part in sound.items() if isinstance(part, Value)}

    def _model(self, name: str, fields: Fields) -> type[pydantic.BaseModel]:
        if name not in self._models:
            # A designer's names are only aliases, since `copy` or `json` would clash with pydantic's own.
            attributes: dict[str, Any] = {
                f"field_{at}": self._attribute(field) for at, field in enumerate(fields.values())
            }
            self._models[name] = pydantic.create_model(name, **attributes)
        return self._models[name]

    def _attribute(self, field: Field) -> tuple[Any, Any]:
        annotation = self._annotation(field)
        if field.type.many:
            return list[annotation], pydantic.Field(alias=field.name, default_factory=list)  # type: ignore[valid-type]
        if is_required(field):
            return annotation, pydantic.Field(alias=field.name)
        default = field.default
        if field.type.optional:
            annotation |= None
        elif field.type.base is Base.FLAG:
            default = bool(default)
        return annotation, pydantic.Field(alias=field.name, default=default)

    def _annotation(self, field: Field) -> Any:
        """Of the field, or of one item if it is a list."""
        name = field.type.name
        match field.type.base:
            case Base.NUMBER:
                return Annotated[int, pydantic.Field(ge=field.least, le=field.most)]
            case Base.FLAG:
                return bool
            case Base.TEXT | Base.CARD:
                return str
            case Base.KIND if self.schema.kinds.get(name):
                return Literal[tuple(self.schema.kinds[name])]
            case Base.GROUP:
                return self._model(name, self.schema.groups[name])
        return Any

    def _explain(self, error: Mapping[str, Any], fields: Fields, given: Group, owner: Owner, faults: FaultLog) -> None:
        found: Parsed = given
        whose, siblings = owner.name, fields
        field = None
        for step in error["loc"]:
            if isinstance(step, str) and isinstance(found, Group):
                if field:
                    whose, siblings = f"`{field.name}`", self.schema.groups[field.type.name]
                field = siblings[step]
                found = found.parts.get(step, Blank(found.place))
            elif isinstance(step, int) and isinstance(found, Listed):
                found = found.items[step]
        assert field
        if isinstance(found, Blank):
            message = f"{whose} has no value for `{field.name}`"
            if field.levelled and owner.level is not None:
                message += f" at level {owner.level}"
            if found.left_out:
                faults.error(found.place, message, f"It takes, in order: {', '.join(siblings)}.")
            else:
                alone = message, _hint_for_cell(field)
                faults.blank(found.place, field.name, alone, _hint_for_column(field))
        elif isinstance(found, Value):
            too_small = error["type"] == "greater_than_equal"
            bound = f"at least {field.least}" if too_small else f"at most {field.most}"
            message = f"`{field.name}` must be {bound}, but it is {found.value}"
            note = field.place, "the rules set the limit"
            faults.error(found.place, message, "Change the figure, or its limit.", note)


def _face(model: pydantic.BaseModel, fields: Fields, schema: Schema) -> Face:
    """The figures by their own names, less the faulty ones. `model_dump` would make traits into bare tuples."""

    def figure(value: Any, field: Field) -> Any:
        if isinstance(value, list):
            return [figure(item, field) for item in value if item is not ...]
        if isinstance(value, pydantic.BaseModel):
            return _face(value, schema.groups[field.type.name], schema)
        return value

    pairs = zip(fields.values(), vars(model).values(), strict=True)
    return {field.name: figure(value, field) for field, value in pairs if value is not ...}
