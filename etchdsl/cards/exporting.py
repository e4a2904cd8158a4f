"""The files that hold a game's cards in another format."""

import re
from dataclasses import replace
from typing import NamedTuple

from etchdsl.cards import writing
from etchdsl.cards.json_schema import as_json_schema
from etchdsl.cards.model import CardSet
from etchdsl.cards.reading import read_cards
from etchdsl.diagnostics import Report, UsageFault
from etchdsl.language.schema import CardSource, Schema
from etchdsl.sources import Bundle, Sources

WORKBOOK = "cards.xlsx"


class Exported(NamedTuple):
    """Where the cards of one type went."""

    type: str
    file: str
    tab: str | None
    cards: int


def export_files(schema: Schema, cards: CardSet, format: str) -> tuple[dict[str, bytes], list[Exported]]:
    """The content of each file by name. Raises UsageFault if the format cannot hold these cards exactly."""
    files: dict[str, bytes] = {}
    tabs: dict[str, list[list[writing.Cell]]] = {}
    listing: list[Exported] = []
    for name, type in schema.card_types.items():
        of_type, tab = cards.by_type[name], None
        stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
        stem += f"_{len(listing)}" * any(file.startswith(f"{stem}.") for file in files)
        if format == "schema":
            files[file := f"{stem}.schema.json"] = as_json_schema(schema, type)
        elif format == "yaml":
            files[file := f"{stem}.yaml"] = writing.as_yaml(schema, type, of_type)
        elif format == "csv":
            files[file := f"{stem}.csv"] = writing.as_csv(writing.as_rows(schema, type, of_type))
        elif format == "xlsx":
            file, tab = WORKBOOK, name[:31]  # the longest that Excel allows
            if tab.lower() in map(str.lower, tabs):
                tab = f"{name[:26]} {len(tabs) + 1}"
            tabs[tab] = writing.as_rows(schema, type, of_type)
        else:
            raise UsageFault(f"there is no format `{format}`. Use one of: csv, xlsx, yaml, schema.")
        listing.append(Exported(name, file, tab, len(of_type)))
    if tabs:
        files[WORKBOOK] = writing.as_workbook(tabs)
    if format != "schema":
        _check_round_trip(schema, cards, files, listing, format)
    return files, listing


def _check_round_trip(
    schema: Schema, cards: CardSet, files: dict[str, bytes], listing: list[Exported], format: str
) -> None:
    """A few figures do not survive a format, such as text longer than a cell holds. That must not pass in silence."""
    types = {}
    for exported in listing:
        type = schema.card_types[exported.type]
        types[type.name] = replace(type, sources=[CardSource(exported.file, exported.tab, False, type.place)])
    report = Report()
    again = read_cards(replace(schema, card_types=types), Sources.from_bundle(Bundle("", "", files)), report)
    instead = f"Nothing was written. Try --format {'xlsx' if format == 'yaml' else 'yaml'}."
    if report.failed:
        raise UsageFault(f"as {format}, these cards would not read back: {report.in_order()[0].message}. {instead}")
    for name, originals in cards.by_type.items():
        copies = {card.id: card for card in again.by_type[name]}
        for card in originals:
            if card.id not in copies or copies[card.id]._replace(place=card.place) != card:
                raise UsageFault(f"{format} cannot hold the card `{card.id}` exactly. {instead}")
