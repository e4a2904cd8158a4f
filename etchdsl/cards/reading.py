"""Read all of a game's cards."""

import gc
import posixpath
import re
import unicodedata
from collections.abc import Sequence

from etchdsl import limits
from etchdsl.cards.drafts import Draft, slug
from etchdsl.cards.figures import Figures
from etchdsl.cards.model import Card, CardSet
from etchdsl.cards.written import Complaints, Entry, Faulty, Text, few, fold, quote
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
        if (total := sum(card.copies for card in of_type)) > limits.CARDS or len(of_type) > limits.CARDS:
            message = f"there are {max(total, len(of_type)):,} cards of the type {name}, copies included"
            report.error(schema.card_types[name].place, message, f"The limit is {limits.CARDS:,}.")
    return CardSet(by_type, reader.notes)


class _Reader:
    def __init__(self, schema: Schema, sources: Sources, report: Report) -> None:
        self.schema, self.sources, self.faults = schema, sources, Complaints(report)
        self.figures = Figures(schema, self.faults)
        self.drafts: dict[str, Draft] = {}  # by folded id
        self.notes: list[str] = []

    def read(self) -> dict[str, Card]:
        # Cards may name one another, so every id must be known before any figure is read.
        files = []
        for type in self.schema.card_types.values():
            self.figures.words[type.name] = {}
            for source in sorted(type.sources, key=lambda source: source.changes):
                entries, skipped = self._entries(type, source)
                files.append((type, source, self._identify(type, source, entries), skipped))
        for type, source, found, skipped in files:
            for draft, entries in found.items():
                draft.take(entries, self.figures)
            what = f"changes to {counted(len(found), 'card')}"
            if not source.changes:
                copies = sum(draft.count for draft in found) * type.copies_each
                what = counted(copies, "card") + (f", {counted(len(found), 'kind')}" if copies != len(found) else "")
                if none := [draft.id for draft in found if not draft.count]:
                    skipped.append(f"{few(none, 5)} (0 copies)")
            where = posixpath.basename(source.file) + (f', tab "{source.tab}"' if source.tab else "")
            self.notes.append(f"{type.name}: {what} from {where}." + f" Skipped {'; '.join(skipped)}." * bool(skipped))
        cards = {id: draft.finish(self.figures) for id, draft in self.drafts.items()}
        self.faults.close()
        return cards

    def change(self, changes: Sequence[str], cards: dict[str, Card]) -> None:
        from etchdsl.cards.changes import apply_change

        report = Report()
        self.figures.faults = Complaints(report)
        touched: dict[Draft, list[str]] = {}

        def refuse_if_failed(blamed: list[str]) -> None:
            self.figures.faults.close()
            for fault in report.diagnostics:
                raise UsageFault(f"--set {' --set '.join(blamed)}: {fault.message}. {fault.hint}")

        for change in changes:
            try:
                touched.setdefault(apply_change(change, self.drafts, self.figures), []).append(change)
            except UsageFault as fault:
                raise UsageFault(f"--set {change}: {fault}") from None
            refuse_if_failed([change])
        for draft, made in touched.items():
            cards[fold(draft.id)] = draft.finish(self.figures)
            refuse_if_failed(made)

    def _entries(self, type: CardType, source: CardSource) -> tuple[list[Entry], list[str]]:
        """The file's cards, and phrases for what was skipped."""
        ending = posixpath.splitext(source.file)[1].lower()
        entries: list[Entry] | None = None
        skipped: list[str] = []
        if source.tab is not None and ending in (*YAML_ENDINGS, ".csv", ".tsv"):
            self.faults.error(source.place, f"a {ending} file has no tabs", "Leave out the tab.")
        if ending in YAML_ENDINGS:
            from etchdsl.cards.yaml_file import read_yaml

            if (text := self.sources.text(source.file, source.place, self.faults.report)) is not None:
                entries = read_yaml(source.file, text, self.faults)
        elif ending in SHEET_ENDINGS:
            from etchdsl.cards.sheets import read_sheet

            entries, skipped = read_sheet(self.schema, type, source, self.sources, self.faults)
        else:
            hint = f"Save the cards as one of: {', '.join(YAML_ENDINGS + SHEET_ENDINGS)}."
            self.faults.error(source.place, f"Etch cannot read cards from {posixpath.basename(source.file)}", hint)
        if entries is None:
            self.figures.unread.add(type.name)
        elif not entries and not source.changes and not self.faults:
            self.faults.warning(source.place, f"{posixpath.basename(source.file)} holds no cards", "Add some.")
        return entries or [], skipped

    def _identify(self, type: CardType, source: CardSource, entries: list[Entry]) -> dict[Draft, list[Entry]]:
        found: dict[Draft, list[Entry]] = {}
        ids = self.figures.words[type.name]
        for entry in entries:
            if (id := self._id(entry)) is None:
                continue
            draft = self.drafts.get(fold(id.text))
            if draft in found and (entry.level is not None or found[draft][0].level is not None):
                found[draft].append(entry)
            elif source.changes and fold(id.text) not in ids:
                if type.name not in self.figures.unread and not entry.broken:
                    hint = self.faults.suggest(id.text, ids.values(), "This file may only change cards that exist.")
                    self.faults.error(id.place, f"there is no {type.name} {quote(id.text)} to change", hint)
            elif draft is None:
                draft = self.drafts[fold(id.text)] = Draft(id.text, type, id.place)
                ids[fold(id.text)] = id.text
                found[draft] = [entry]
            elif source.changes and draft not in found:
                found[draft] = [entry]
            elif not entry.broken:
                first = found[draft][0].keys.place if source.changes else draft.place
                place = entry.keys.place if id.place == first else id.place  # a merge copied the id
                hint = "Give each card an `id` of its own. Their names may be the same."
                self.faults.error(place, f"two cards have the id {quote(id.text)}", hint, (first, "the first is here"))
        return found

    def _id(self, entry: Entry) -> Text | None:
        pairs = entry.keys.pairs
        given, name = (pairs[key][1] if key in pairs else None for key in ("id", "name"))
        if given is None and name is None:
            # A misspelt key is reported with the card's other keys.
            given = next((pairs[key][1] for key in list(pairs)[:2] if nearest(key, ["id"])), None)
            name = next((pairs[key][1] for key in list(pairs)[:2] if nearest(key, ["name"])), None)
        if isinstance(given, Text) and given.text.strip():
            id = "_".join(unicodedata.normalize("NFC", given.text).split())
            if re.fullmatch(r"\w[\w.-]{0,199}", id):
                return Text(given.place, id)
            if not entry.broken:
                hint = f"Use letters, digits and underscores, as in {quote(slug(id) or 'my_card')}."
                self.faults.error(given.place, f"{quote(given.text)} cannot be an id", hint)
            return Text(given.place, slug(id)) if slug(id) else None
        if given is not None and not isinstance(given, Text | Faulty):
            self.faults.error(given.place, "an id must be one word", "Write it as `id: my_card`.")
        elif isinstance(name, Text) and slug(name.text):
            return Text(name.place, slug(name.text))
        elif not entry.broken and not isinstance(given, Faulty):
            self.faults.error(entry.keys.place, "this card has no id", "Give it an `id`, or a `name` to make one from.")
        return None
