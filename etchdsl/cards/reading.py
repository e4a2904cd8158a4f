"""Read all of a game's cards."""

import gc
import posixpath
import re
import unicodedata
from collections.abc import Sequence

from etchdsl import limits
from etchdsl.cards.changes import apply_change
from etchdsl.cards.conversion import Converter
from etchdsl.cards.drafts import Draft, slug
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.model import Card, CardSet
from etchdsl.cards.nodes import Faulty, Record, Text
from etchdsl.cards.ranges import spread
from etchdsl.cards.text import few, fold, quote
from etchdsl.diagnostics import Report, UsageFault, counted, nearest
from etchdsl.language.schema import CardSource, CardType, Schema
from etchdsl.sources import Sources

YAML_ENDINGS = (".yaml", ".yml")
SHEET_ENDINGS = (".csv", ".tsv", ".xlsx", ".ods")


def read_cards(schema: Schema, sources: Sources, report: Report, changes: Sequence[str] = ()) -> CardSet:
    """Reports every fault and returns what it could read. A faulty card keeps its id, but may lack figures.

    `changes` are those of `--set`; a wrong one raises UsageFault.
    """
    reader = _Reader(schema, sources, report)
    # Reading makes many small objects that all stay in use. Collecting among them would cost more than linear time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        cards = reader.read()
    finally:
        if collecting:
            gc.enable()
    if changes and not report.failed:
        reader.change(changes, cards)
    by_type: dict[str, list[Card]] = {name: [] for name in schema.card_types}
    for card in cards.values():
        by_type[card.type].append(card)
    for name, of_type in by_type.items():
        total = max(len(of_type), sum(card.copies for card in of_type))
        if total > limits.CARDS:
            message = f"there are {total:,} cards of the type {name}, copies included"
            report.error(schema.card_types[name].place, message, f"The limit is {limits.CARDS:,}.")
    return CardSet(by_type, reader.notes)


def _note(type: CardType, source: CardSource, cards: list[Card], skipped: list[str]) -> str:
    """What one file gave."""
    if source.changes:
        what = f"changes to {counted(len(cards), 'card')}"
    else:
        copies = sum(card.copies for card in cards)
        what = counted(copies, "card")
        if copies != len(cards):
            what += f", {counted(len(cards), 'kind')}"
        if unused := [card.id for card in cards if not card.copies]:
            skipped = [*skipped, f"{few(unused, 5)} (0 copies)"]
    note = f"{type.name}: {what} from {posixpath.basename(source.file)}"
    if source.tab:
        note += f', tab "{source.tab}"'
    return f"{note}. Skipped {'; '.join(skipped)}." if skipped else f"{note}."


class _Reader:
    def __init__(self, schema: Schema, sources: Sources, report: Report) -> None:
        self.schema, self.sources, self.faults = schema, sources, FaultLog(report)
        self.converter = Converter(schema, self.faults)
        self.drafts: dict[str, Draft] = {}  # by folded id
        self.notes: list[str] = []

    def read(self) -> dict[str, Card]:
        # Cards may name one another, so every id must be known before any figure is read.
        files = []
        for type in self.schema.card_types.values():
            self.converter.words[type.name] = {}
            for source in sorted(type.sources, key=lambda source: source.changes):
                records, skipped = self._records(type, source)
                records = spread(records, type, self.converter)
                files.append((type, source, self._identify(type, source, records), skipped))
        for _, _, found, _ in files:
            for draft, records in found.items():
                draft.take(records)
        cards = {id: draft.finish() for id, draft in self.drafts.items()}
        for type, source, found, skipped in files:
            self.notes.append(_note(type, source, [cards[fold(draft.id)] for draft in found], skipped))
        self.faults.close()
        return cards

    def change(self, changes: Sequence[str], cards: dict[str, Card]) -> None:
        report = Report()
        self.converter.faults = FaultLog(report)
        touched: dict[Draft, list[str]] = {}

        def refuse_if_failed(blamed: list[str]) -> None:
            self.converter.faults.close()
            for fault in report.diagnostics:
                raise UsageFault(f"--set {' --set '.join(blamed)}: {fault.message}. {fault.hint}")

        for change in changes:
            try:
                touched.setdefault(apply_change(change, self.drafts, self.schema), []).append(change)
            except UsageFault as fault:
                raise UsageFault(f"--set {change}: {fault}") from None
            refuse_if_failed([change])
        for draft, made in touched.items():
            cards[fold(draft.id)] = draft.finish()
            refuse_if_failed(made)

    def _records(self, type: CardType, source: CardSource) -> tuple[list[Record], list[str]]:
        """The file's cards, and phrases for what was skipped."""
        name = posixpath.basename(source.file)
        ending = posixpath.splitext(name)[1].lower()
        records: list[Record] | None = None
        skipped: list[str] = []
        if source.tab is not None and ending in (*YAML_ENDINGS, ".csv", ".tsv"):
            self.faults.error(source.place, f"a {ending} file has no tabs", "Leave out the tab.")
        if ending in YAML_ENDINGS:
            from etchdsl.cards.yaml_reader import read_yaml

            if (text := self.sources.text(source.file, source.place, self.faults.report)) is not None:
                records = read_yaml(source.file, text, self.faults)
        elif ending in SHEET_ENDINGS:
            from etchdsl.cards.sheets import read_sheet

            records, skipped = read_sheet(self.schema, type, source, self.sources, self.faults)
        else:
            hint = f"Save the cards as one of: {', '.join(YAML_ENDINGS + SHEET_ENDINGS)}."
            self.faults.error(source.place, f"Etch cannot read cards from {name}", hint)
        if records is None:
            self.converter.unread.add(type.name)
        elif not records and not source.changes and not self.faults:
            self.faults.warning(source.place, f"{name} holds no cards", "Add some.")
        return records or [], skipped

    def _identify(self, type: CardType, source: CardSource, records: list[Record]) -> dict[Draft, list[Record]]:
        found: dict[Draft, list[Record]] = {}
        ids = self.converter.words[type.name]
        for record in records:
            if (id := self._id(record)) is None:
                continue
            draft = self.drafts.get(fold(id.text))
            self.faults.report.mention(id.place, draft.id if draft else id.text, "card")
            if draft in found and (record.level is not None or found[draft][0].level is not None):
                found[draft].append(record)
            elif source.changes and fold(id.text) not in ids:
                if type.name not in self.converter.unread and not record.broken:
                    otherwise = "This file may only change cards that exist."
                    hint = self.faults.suggest(id.text, ids.values(), otherwise)
                    self.faults.error(id.place, f"there is no {type.name} {quote(id.text)} to change", hint)
            elif draft is None:
                draft = self.drafts[fold(id.text)] = Draft(id.text, type, id.place, self.converter)
                ids[fold(id.text)] = id.text
                found[draft] = [record]
            elif source.changes and draft not in found:
                found[draft] = [record]
            elif not record.broken:
                first = found[draft][0].keys.place if source.changes else draft.place
                place = record.keys.place if id.place == first else id.place  # a merge copied the id
                hint = "Give each card an `id` of its own. Their names may be the same."
                message = f"two cards have the id {quote(id.text)}"
                self.faults.error(place, message, hint, (first, "the first is here"))
        return found

    def _id(self, record: Record) -> Text | None:
        pairs = record.keys.pairs
        given, name = (pairs[key][1] if key in pairs else None for key in ("id", "name"))
        if given is None and name is None:
            # A misspelt key is reported with the card's other keys.
            given = next((pairs[key][1] for key in list(pairs)[:2] if nearest(key, ["id"])), None)
            name = next((pairs[key][1] for key in list(pairs)[:2] if nearest(key, ["name"])), None)
        if isinstance(given, Text) and given.text.strip():
            id = "_".join(unicodedata.normalize("NFC", given.text).split())
            if re.fullmatch(r"\w[\w.-]{0,199}", id):
                return Text(given.place, id)
            if not record.broken:
                hint = f"Use letters, digits and underscores, as in {quote(slug(id) or 'my_card')}."
                self.faults.error(given.place, f"{quote(given.text)} cannot be an id", hint)
            return Text(given.place, slug(id)) if slug(id) else None
        if given is not None and not isinstance(given, Text | Faulty):
            self.faults.error(given.place, "an id must be one word", "Write it as `id: my_card`.")
        elif isinstance(name, Text) and slug(name.text):
            return Text(name.place, slug(name.text))
        elif not record.broken and not isinstance(given, Faulty):
            hint = "Give it an `id`, or a `name` to make one from."
            self.faults.error(record.keys.place, "this card has no id", hint)
        return None
