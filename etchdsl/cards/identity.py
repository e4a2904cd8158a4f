"""Tell which records are one card, and give each card an id."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import filterfalse

from etchdsl.cards.conversion import Converter
from etchdsl.cards.drafts import Draft, slug
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.model import Figure
from etchdsl.cards.nodes import Faulty, Record, Text
from etchdsl.cards.parsed import plain
from etchdsl.cards.text import claim, fold, quote, snake
from etchdsl.cards.wording import figure_text
from etchdsl.diagnostics import Place, Report
from etchdsl.language.schema import CardType, Schema

Entry = list[Record]  # a card as it is written once: one record, or a row for each level
ID = re.compile(r"\w[\w.-]*")
MAKE_IDS = 'To have ids made from the names, write `ignore "id"` under the card in the rules.'


class Design:
    """A card, and each time that one file writes it."""

    def __init__(self, id: str, is_given: bool, place: Place) -> None:
        self.id, self.is_given, self.place = id, is_given, place
        self.entries: list[Entry] = []


def written(records: list[Record], faults: FaultLog) -> list[Design]:
    """A design for each entry. Its id is as given, or is made from its name, or else is empty."""
    designs: list[Design] = []
    rows: dict[str, list[Design]] = defaultdict(list)
    for record in records:
        if design := _design(record, faults):
            design.entries.append([record])
            designs.append(design)
            rows[fold(design.id)].append(design)
    for same in rows.values():
        if same[1:] and any(row.entries[0][0].level for row in same):
            _join_levels(same)
    return [design for design in designs if design.entries]


def _design(record: Record, faults: FaultLog) -> Design | None:
    given, name = record.keys.value("id"), record.keys.value("name")
    if isinstance(given, Text) and given.text.strip():
        id = "_".join(unicodedata.normalize("NFC", given.text).split())
        if ID.fullmatch(id):
            return Design(id, True, given.place)
        if not record.broken:
            hint = f"Use letters, digits and underscores, as in {quote(slug(id) or 'my_card')}. {MAKE_IDS}"
            faults.error(given.place, f"{quote(given.text)} cannot be an id", hint)
        return Design(slug(id), True, given.place) if slug(id) else None
    if given is not None and not isinstance(given, Text | Faulty):
        faults.error(given.place, "an id must be one word", "Write it as `id: my_card`.")
    elif isinstance(name, Text) and name.text.strip():
        return Design(slug(name.text), False, name.place)
    elif not record.broken and not isinstance(given, Faulty):
        return Design("", False, record.keys.place)
    return None


def _join_levels(rows: list[Design]) -> None:
    """Rows with one name are one card, unless they give each of several levels equally often."""
    levels = [fold(cell.text) if (cell := row.entries[0][0].level) else "" for row in rows]
    are_several = len(set(levels)) > 1 and len(set(Counter(levels).values())) == 1
    firsts: dict[int, Design] = {}
    seen: Counter[str] = Counter()
    for row, level in zip(rows, levels, strict=True):
        seen[level] += are_several
        if (first := firsts.setdefault(seen[level], row)) is not row:
            first.entries[0] += row.entries.pop()


class Namer:
    """Joins equal entries as copies, and gives the others ids that differ."""

    def __init__(self, schema: Schema, given: Iterable[str], faults: FaultLog) -> None:
        self.faults = faults
        self.taken = set(map(fold, given))
        # Entries are compared before any id is known, and their faults are reported when they are read in earnest.
        self.trial = Converter(schema, FaultLog(Report()))
        self.trial.unread.update(schema.card_types)

    def settle(self, designs: list[Design], type: CardType) -> list[Design]:
        namesakes: dict[tuple[str, bool], list[Design]] = defaultdict(list)
        for design in designs:
            namesakes[fold(design.id), design.is_given].append(design)
        if any(map(_has_name, designs)):
            for design in filterfalse(_has_name, designs):
                hint = "It is numbered instead. Give it a name, or delete it if it is no card."
                self.faults.warning(design.place, "this card has no name, though others do", hint)
        for (id, is_given), same in namesakes.items():
            figures = self._join_copies(same, type) if same[1:] else {same[0]: {}}
            if not id:
                for number, design in enumerate(figures, 1):
                    design.id = f"{snake(type.name)}_{number}"
            elif not is_given and len(figures) > 1:
                _tell_apart(figures)
        kept = [design for design in designs if design.entries]
        for design in kept:
            if not design.is_given:  # a card in another file may have the id already
                wanted = f"{design.id}_{snake(type.name)}" if fold(design.id) in self.taken else design.id
                design.id = claim(wanted, self.taken)
        return kept

    def _join_copies(self, same: list[Design], type: CardType) -> dict[Design, dict[str, Figure]]:
        """The designs that differ, with their figures."""
        firsts: dict[str, Design] = {}
        figures = {}
        for design in same:
            found = self._figures(design, type)
            if (first := firsts.setdefault(repr(found), design)) is design:
                figures[design] = found
            else:
                first.entries.append(design.entries.pop())
        return figures

    def _figures(self, design: Design, type: CardType) -> dict[str, Figure]:
        draft = Draft(design.id, type, design.place, self.trial)
        draft.take(design.entries[0])
        figures: dict[str, Figure] = {}
        for level, face in draft.finish().faces.items():
            for name in type.fields:  # a face is not whole if it waits for a file of changes
                part = draft.faces[level].parts.get(name)
                figures[f"{name} {level}"] = face[name] if name in face else part and plain(part)
        return figures | {"name": fold(draft.name)}


def _has_name(design: Design) -> bool:
    return any(label.text for label in design.entries[0][0].keys.labels().values())


def _tell_apart(figures: dict[Design, dict[str, Figure]]) -> None:
    """Each id gains the figures that set its card apart, so that sorting the rows changes none of them."""
    for field in next(iter(figures.values())):
        words = {design: slug(figure_text(found[field])) for design, found in figures.items()}
        ids = {design: f"{design.id}_{word}".rstrip("_") for design, word in words.items()}
        helps = len(set(ids.values())) > len({design.id for design in figures})
        if helps and field != "name" and max(map(len, words.values())) <= 20:
            for design, id in ids.items():
                design.id = id
    uses, numbers = Counter(design.id for design in figures), Counter[str]()
    for design in sorted(figures, key=lambda design: repr(figures[design])):
        if uses[design.id] > 1:
            numbers[design.id] += 1
            design.id += f"_{numbers[design.id]}"
