"""Read all of a game's cards."""

import gc
import posixpath
from collections.abc import Sequence
from dataclasses import replace

from etchdsl import limits
from etchdsl.cards.changes import apply_change
from etchdsl.cards.columns import Columns
from etchdsl.cards.conversion import Converter
from etchdsl.cards.documents import Document
from etchdsl.cards.drafts import Draft
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.identity import MAKE_IDS, Design, Namer, written
from etchdsl.cards.model import Card, CardSet
from etchdsl.cards.nodes import Record
from etchdsl.cards.ranges import spread
from etchdsl.cards.text import few, fold, quote
from etchdsl.diagnostics import Place, Report, UsageFault, counted
from etchdsl.language.schema import CardSource, CardType, Schema
from etchdsl.sources import Sources

YAML_ENDINGS = (".yaml", ".yml", ".json")
SHEET_ENDINGS = (".csv", ".tsv", ".xlsx", ".ods")


def read_cards(schema: Schema, sources: Sources, report: Report, changes: Sequence[str] = ()) -> CardSet:
    """Reports every fault and returns what it could read. A faulty card keeps its id, but may lack figures.

    `changes` are those of `--set`; a wrong one raises UsageFault.
    """
    reader = _Reader(_as_exported(schema, sources.cards) if sources.cards else schema, sources, report)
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


def _as_exported(schema: Schema, files: dict[str, str]) -> Schema:
    """An exported file holds all of a type's cards, under the fields' own names."""
    types = {
        name: replace(type, headings=(), sources=[CardSource(files.get(name, ""), None, False, type.place)])
        for name, type in schema.card_types.items()
    }
    return replace(schema, card_types=types)


def _note(type: CardType, source: CardSource, cards: list[Card], skipped: list[str]) -> str:
    """What one file gave."""
    if source.changes:
        what = f"changes to {counted(len(cards), 'card')}"
    else:
        copies = sum(card.copies for card in cards)
        what = counted(copies, "card")
        unused = [card.id for card in cards if not card.copies]
        if copies != (kinds := len(cards) - len(unused)):
            what += f", {counted(kinds, 'kind')}"
        if unused:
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
                files.append((type, source, written(spread(records, type, self.converter), self.faults), skipped))
        given = (one.id for _, source, designs, _ in files for one in designs if one.is_given and not source.changes)
        namer = Namer(self.schema, given, self.faults)
        drafted = [self._drafts(type, source, designs, namer) for type, source, designs, _ in files]
        for draft, design in (pair for found in drafted for pair in found.items()):
            draft.take(design.entries[0])
            for entry in design.entries[1:]:
                draft.take_copy(entry)
        cards = {id: draft.finish() for id, draft in self.drafts.items()}
        for (type, source, _, skipped), found in zip(files, drafted, strict=True):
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
        if source.tab is not None and ending in (".csv", ".tsv"):
            self.faults.error(source.place, f"a {ending} file has no tabs", "Leave out the tab.")
        if ending in YAML_ENDINGS:
            from etchdsl.cards.yaml_reader import read_yaml

            text = self.sources.text(source.file, source.place, self.faults.report)
            if text is not None and (parts := read_yaml(source.file, text, self.faults)) is not None:
                records, skipped = Document(Columns(self.schema, type), source, self.faults).read(parts)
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

    def _drafts(self, type: CardType, source: CardSource, designs: list[Design], namer: Namer) -> dict[Draft, Design]:
        found: dict[Draft, Design] = {}
        for design in designs if source.changes else namer.settle(designs, type):
            if draft := self._to_change(type, design, found) if source.changes else self._draft(type, design):
                self.faults.report.mention(design.place, draft.id, "card")
                found[draft] = design
        return found

    def _draft(self, type: CardType, design: Design) -> Draft | None:
        if first := self.drafts.get(fold(design.id)):
            self._repeated(design, first.place)
            return None
        draft = self.drafts[fold(design.id)] = Draft(design.id, type, design.place, self.converter)
        self.converter.words[type.name][fold(design.id)] = design.id
        return draft

    def _to_change(self, type: CardType, design: Design, changed: dict[Draft, Design]) -> Draft | None:
        ids, record = self.converter.words[type.name], design.entries[0][0]
        if not design.id:
            self.faults.error(design.place, "this does not say which card to change", "Give its `id` or its `name`.")
        elif fold(design.id) not in ids:
            if type.name not in self.converter.unread and not record.broken:
                hint = self.faults.suggest(design.id, ids.values(), "This file may only change cards that exist.")
                self.faults.error(design.place, f"there is no {type.name} {quote(design.id)} to change", hint)
        elif (draft := self.drafts[fold(design.id)]) in changed:
            self._repeated(design, changed[draft].place)
        else:
            return draft
        return None

    def _repeated(self, design: Design, first: Place) -> None:
        if not (record := design.entries[0][0]).broken:
            place = record.keys.place if design.place == first else design.place  # a merge copied the id
            hint = f"Give each card an `id` of its own. {MAKE_IDS}"
            self.faults.error(place, f"two cards have the id {quote(design.id)}", hint, (first, "the first is here"))
