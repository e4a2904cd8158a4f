"""Remember faultless cards between runs: reading and validating them takes half of a check's time."""

import json
from collections.abc import Sequence
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from etchdsl.cache import Entry
from etchdsl.cards.model import Card, CardSet, Figure, TraitUse
from etchdsl.diagnostics import Place, Report
from etchdsl.language.schema import Schema
from etchdsl.sources import Sources


def cached_cards(schema: Schema, sources: Sources, report: Report, changes: Sequence[str] = ()) -> CardSet:
    """The same as `read_cards`."""
    files = {source.file: source.place for type in schema.card_types.values() for source in type.sources}
    entry = None
    if not changes and not report.failed and all(sources.read(*file, Report()) is not None for file in files.items()):
        entry = Entry("cards", [*_code(), _described(schema), *(sources.files[name] for name in files)])
        if saved := entry.load():
            by_type, notes, quotable = saved
            for name in quotable:
                sources.text(name, files[name], report)
            return CardSet({type: [_card(*card) for card in cards] for type, cards in by_type.items()}, notes)

    from etchdsl.cards.reading import read_cards

    said = len(report.diagnostics)
    read = read_cards(schema, sources, report, changes)
    if entry and len(report.diagnostics) == said:
        by_type = {type: [_plain_card(card) for card in cards] for type, cards in read.by_type.items()}
        entry.save([by_type, read.notes, [name for name in files if name in report.lines]])
    return read


@cache
def _code() -> list[bytes]:
    here = Path(__file__).parent
    return [path.read_bytes() for path in sorted([*here.glob("*.py"), *here.parent.glob("*.py")])]


def _described(schema: Schema) -> bytes:
    """All of the schema but its places, which move with every edit to the rules and show only in faults."""

    def parts(thing: object) -> object:
        if not is_dataclass(thing):
            return repr(thing)
        return [part for part in vars(thing).values() if not isinstance(part, Place)]

    return json.dumps(schema, default=parts).encode()


def _plain_card(card: Card) -> tuple[Any, ...]:
    return (*card[:4], [(level, _plain(face)) for level, face in card.faces.items()], card.place)


def _card(id: str, name: str, type: str, copies: int, faces: list[Any], place: list[Any]) -> Card:
    return Card(id, name, type, copies, {level: _figure(face) for level, face in faces}, Place(*place))


def _plain(figure: Figure) -> Any:
    match figure:
        case TraitUse():
            return {"": figure}  # no field has an empty name
        case dict():
            return {name: _plain(part) for name, part in figure.items()}
        case list():
            return [_plain(item) for item in figure]
    return figure


def _figure(plain: Any) -> Any:
    match plain:
        case {"": [name, arguments]}:
            return TraitUse(name, tuple(arguments))
        case dict():
            return {name: _figure(part) for name, part in plain.items()}
        case list():
            return [_figure(item) for item in plain]
    return plain
