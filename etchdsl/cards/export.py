"""Turn a game's cards into files of another format."""

from dataclasses import replace
from typing import NamedTuple

from etchdsl.cards import writing
from etchdsl.cards.abilities import without_abilities
from etchdsl.cards.json_schema import as_json_schema
from etchdsl.cards.model import CardSet
from etchdsl.cards.reading import read_cards
from etchdsl.cards.text import claim, snake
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
    schema, cards = without_abilities(schema, cards)
    # The files have the fields' own names for headings.
    schema = replace(schema, card_types={name: replace(type, headings=()) for name, type in schema.card_types.items()})
    stems: set[str] = set()
    files: dict[str, bytes] = {}
    tabs: dict[str, list[list[writing.Cell]]] = {}
    menus: dict[str, dict[int, writing.Menu]] = {}
    listing: list[Exported] = []
    for name, type in schema.card_types.items():
        of_type, tab = cards.by_type[name], None
        if not type.copies_column:  # then a card's copies were rows that repeat
            of_type = [card for card in of_type for _ in range(card.copies // max(1, type.copies_each) or 1)]
        file = f"{claim(snake(name), stems)}.{format}"
        if format == "schema":
            file += ".json"
            files[file] = as_json_schema(schema, type)
        elif format == "yaml":
            files[file] = writing.as_yaml(schema, type, of_type)
        elif format == "csv":
            files[file] = writing.as_csv(writing.as_rows(schema, type, of_type))
        else:
            file, tab = WORKBOOK, name[:31]  # the longest that Excel allows
            if tab.lower() in map(str.lower, tabs):
                tab = f"{name[:26]} {len(tabs) + 1}"
            tabs[tab] = writing.as_rows(schema, type, of_type)
            menus[tab] = writing.menus(schema, type, tabs[tab][0])
        listing.append(Exported(name, file, tab, len(cards.by_type[name])))
    if tabs:
        files[WORKBOOK] = writing.as_workbook(tabs, menus)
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
    sources = Sources.from_bundle(Bundle("", "", files))
    again = read_cards(replace(schema, card_types=types), sources, report)
    instead = f"Nothing was written. Try --format {'xlsx' if format == 'yaml' else 'yaml'}."
    if report.failed:
        reason = report.in_order()[0].message
        raise UsageFault(f"as {format}, these cards would not read back: {reason}. {instead}")
    for name, read in again.by_type.items():
        copies = {card.id: card for card in read}
        for card in cards.by_type[name]:
            if card.id not in copies or copies[card.id].unplaced != card.unplaced:
                raise UsageFault(f"{format} cannot hold the card `{card.id}` exactly. {instead}")
