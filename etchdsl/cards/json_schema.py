"""JSON Schema for a YAML card file, with which an editor completes and checks it as it is typed.

The pydantic models describe figures once they are read. This describes them as they are written, short forms included.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from etchdsl import limits
from etchdsl.cards.conversion import FLAGS
from etchdsl.cards.validation import is_required
from etchdsl.language.schema import CardType, Field, Schema
from etchdsl.language.types import Base, Type

Json = dict[str, Any]
_SCALAR: Json = {"type": ["string", "number", "boolean"]}  # an editor's YAML guesses types, though Etch does not


def as_json_schema(schema: Schema, type: CardType) -> bytes:
    # A file of changes gives only some fields, and may supply some that the other files lack.
    builder = _Builder(schema, strict=not any(source.changes for source in type.sources))
    levelled = {name: field for name, field in type.fields.items() if field.levelled}
    card = builder.keys(type.fields)
    card["required"] = [name for name in card["required"] if name not in levelled]
    card["properties"] = {"id": _SCALAR, "name": _SCALAR} | card["properties"]
    card["anyOf"] = [{"required": ["id"]}, {"required": ["name"]}]
    if type.copies_column:
        card["properties"][type.copies_column] = {"type": "integer", "minimum": 0, "maximum": limits.COPIES}
    if type.levels:
        builder.definitions["one level"] = builder.keys(levelled) | {"required": [], "type": ["object", "null"]}
        levels = {str(level): {"$ref": "#/definitions/one%20level"} for level in type.levels}
        card["properties"]["levels"] = {"type": "object", "properties": levels, "additionalProperties": False}
    document = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"{type.name} cards",
        "type": "array",
        "items": card,
        "definitions": builder.definitions,
    }
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def _spellings(words: Iterable[str]) -> str:
    """A pattern for these words in any letter case, with any gap. JSON Schema's patterns have no flag for that."""

    def letter(c: str) -> str:
        if c == "_":
            return "[ _-]"
        return f"[{c.lower()}{c.upper()}]" if c.isalpha() else re.escape(c)

    return f"({'|'.join(''.join(map(letter, word)) for word in words)})"


class _Builder:
    def __init__(self, schema: Schema, strict: bool) -> None:
        self.schema, self.strict = schema, strict
        self.definitions: dict[str, Json] = {}

    def keys(self, fields: Mapping[str, Field]) -> Json:
        return {
            "type": "object",
            "properties": {name: self._field(field) for name, field in fields.items()} | {"<<": {}},
            "required": [name for name, field in fields.items() if self.strict and is_required(field)],
            "additionalProperties": False,
        }

    def _field(self, field: Field) -> Json:
        one = self._one(field.type)
        if field.type.base is Base.NUMBER:
            bounds = {"minimum": field.least, "maximum": field.most}
            one |= {key: bound for key, bound in bounds.items() if bound is not None}
        forms = [one]
        if field.type.many:
            forms = [{"type": "array", "items": one}, one, {"type": "string", "pattern": "[,;\\n]"}]
        if not is_required(field):
            forms.append({"type": "null"})
        if not field.type.many and field.type.base in (Base.NUMBER, Base.KIND):  # a line for several cards
            forms += [{"type": "array"}, {"type": "string", "pattern": "^every | to |[,;]"}]
        if field.type.names:
            forms.append({"type": "string", "pattern": f"^{_spellings(dict(field.type.names))}$"})
        if field.type.many or field.type.optional:
            forms.append({"type": "string", "pattern": f"^{_spellings(['none', 'nothing', 'n/a', '_'])}$"})
        about: Json = {"description": str(field.type)}
        if field.default is not None:
            about["default"] = field.default
        if len(forms) > 1:
            return about | {"anyOf": forms}
        # Draft 7 ignores whatever stands beside a reference.
        return about | ({"allOf": forms} if "$ref" in one else one)

    def _one(self, type: Type) -> Json:
        if type.base is Base.NUMBER:
            return {"type": "integer"}
        if type.base is Base.FLAG:
            return {"anyOf": [{"type": "boolean"}, {"enum": [*FLAGS, 0, 1]}]}
        if type.base in (Base.TEXT, Base.CARD):
            return _SCALAR
        if type.name not in self.definitions:
            self.definitions[type.name] = {"anyOf": self._forms(type)}
        return {"$ref": f"#/definitions/{type.name}"}

    def _forms(self, type: Type) -> list[Json]:
        if type.base is Base.KIND:
            members = self.schema.kinds[type.name]
            return [{"enum": members}, {"type": "string", "pattern": f"^{_spellings(members)}$"}]
        if type.base is Base.GROUP:
            fields = self.schema.groups[type.name]
            short = {"type": ["string", "integer", "array"], "description": f"In order: {', '.join(fields)}."}
            first = next(iter(fields.values()), None)
            if first and first.type.base is Base.KIND and is_required(first):
                short["pattern"] = f"^{_spellings(self.schema.kinds[first.type.name])}([ ,]|$)"
            return [self.keys(fields), short]
        traits = [trait for trait in self.schema.traits.values() if trait.family == type.name]
        forms: list[Json] = [
            {"const": trait.name, "description": trait.text} for trait in traits if not trait.parameters
        ]
        names = _spellings(trait.name for trait in traits)
        forms.append({"type": "string", "pattern": f"^{names}([ (].*)?$"})
        named = {trait.name: {"description": trait.text} for trait in traits if trait.parameters}
        forms.append({"type": "object", "properties": named, "additionalProperties": False, "maxProperties": 1})
        return forms
