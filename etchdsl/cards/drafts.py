"""Gather what the files say about each card, lay changes over it, and validate the result."""

import re
from collections.abc import Iterator

from etchdsl import limits
from etchdsl.cards.conversion import Converter
from etchdsl.cards.model import Card, Face
from etchdsl.cards.nodes import Faulty, Keys, Node, Record, Text, is_blank
from etchdsl.cards.parsed import Blank, Group, Listed, Parsed, Value, overlay, plain
from etchdsl.cards.text import fold, quote
from etchdsl.cards.validation import Owner, is_required
from etchdsl.diagnostics import Place
from etchdsl.language.schema import CardType
from etchdsl.language.types import NUMBER, TEXT


def title(id: str) -> str:
    """The name of a card that gives none."""
    return " ".join(word[:1].upper() + word[1:] for word in id.split("_") if word) or id


def slug(name: str) -> str:
    """The id of a card that gives none."""
    return re.sub(r"[\W_]+", "_", re.sub(r"['’]", "", fold(name))).strip("_")


def own_keys(type: CardType) -> list[str]:
    """The folded keys that a card may have beside its fields."""
    keys = ["id", "name"]
    if type.levels:
        keys.append("levels")
    if type.copies_column:
        keys.append(fold(type.copies_column))
    return keys


def _differ(first: Parsed, second: Parsed) -> bool:
    one, other = plain(first), plain(second)
    return one is not ... and other is not ... and one != other


class Draft:
    """A card while its files are read."""

    def __init__(self, id: str, type: CardType, place: Place, converter: Converter) -> None:
        self.id, self.type, self.place, self.converter = id, type, place, converter
        self.name, self.count = title(id), 1
        if type.copies_if_blank is not None:
            self.set_count(type.copies_if_blank, place)
        self.broken = False  # a reported fault may hide some of its fields
        self.faces: dict[int | None, Group] = {level: Group(place, {}) for level in type.levels or [None]}
        self.levels_given: set[int] = set()
        self.levelled = {name: field for name, field in type.fields.items() if field.levelled}

    def take(self, records: list[Record]) -> None:
        """Lay one file's word on this card over what it has. Several records are a sheet's rows, one a level."""
        shared: dict[str, Parsed] = {}
        levels: dict[int, Group] = {}
        for record in records:
            self.broken |= record.broken
            given = self._read(record.keys)
            if record.level is not None:
                own = {name: given.pop(name) for name in list(given) if name in self.levelled}
                self._add_level(record.level, Group(record.level.place, own), levels)
            elif self.type.levels and "levels" in record.keys.pairs:
                self._read_levels(record.keys.pairs["levels"][1], levels)
            self._share(given, shared)
        if isinstance(name_given := shared.pop("name", None), Value):
            self.name = str(name_given.value)
        if (column := self.type.copies_column) and (count := shared.get(column)):
            self._count(count)
        common = Group(self.place, {name: read for name, read in shared.items() if name in self.type.fields})
        for level, face in self.faces.items():
            if level in levels and level not in self.levels_given:
                self.levels_given.add(level)
                face = Group(levels[level].place, face.parts)
            changed = overlay(face, common)
            changed = overlay(changed, levels[level]) if level in levels else changed
            assert isinstance(changed, Group)
            self.faces[level] = changed

    def take_copy(self, records: list[Record]) -> None:
        """The same card, written again."""
        copy = Draft(self.id, self.type, records[0].keys.place, self.converter)
        copy.take(records)
        self.set_count(self.count + copy.count, self.place)

    def _share(self, given: dict[str, Parsed], shared: dict[str, Parsed]) -> None:
        """Adds what one row says of every level to what the other rows said."""
        for name, figure in given.items():
            first = shared.get(name)
            if first is None or isinstance(first, Blank):
                shared[name] = figure
            elif _differ(first, figure):
                message = f"`{name}` differs between the rows of `{self.id}`, but it is the same at every level"
                hint = "Make the rows agree, or leave it blank in all but one."
                self.converter.faults.error(figure.place, message, hint, (first.place, "the other row"))

    def _read(self, keys: Keys) -> dict[str, Parsed]:
        type = self.type
        given = self.converter.fields(keys, type.fields, type.name, own_keys(type)).parts
        if name := keys.value("name"):
            given["name"] = self.converter.read(name, TEXT, "name")
        if (column := type.copies_column) and (count := keys.value(fold(column))):
            given[column] = self.converter.read(count, NUMBER, column)
        return given

    def _read_levels(self, written: Node, levels: dict[int, Group]) -> None:
        if not isinstance(written, Keys):
            self.broken = True
            if not isinstance(written, Faulty):
                hint = f"Under it, write `{next(iter(self.faces))}:` and indent that level's fields below."
                self.converter.faults.error(written.place, "`levels` must give each level by its number", hint)
            return
        names = [*self.type.fields, *own_keys(self.type)]
        fixed = [fold(name) for name in names if name not in self.levelled]
        for key, face in written.pairs.values():
            if is_blank(face):
                face = Keys(key.place, {})
            if not isinstance(face, Keys):
                self.broken = True
                if not isinstance(face, Faulty):
                    hint = "Write a level's number, a colon, and its fields indented below."
                    self.converter.faults.error(key.place, f"{quote(key.text)} is not a level with fields", hint)
                continue
            for name in face.pairs.keys() & fixed:
                self.broken = True
                message = f"`{name}` is the same at every level"
                self.converter.faults.error(face.pairs[name][0].place, message, "Move it up, beside the card's id.")
            group = self.converter.fields(face, self.levelled, self.type.name, fixed)
            self._add_level(key, Group(key.place, group.parts), levels)

    def _add_level(self, key: Text, group: Group, levels: dict[int, Group]) -> None:
        number = re.fullmatch(r"(?:level_?|lvl?_?|l)?(\d{1,9})(?:[.,]0+)?", fold(key.text))
        level = int(number[1]) if number else -1
        if level not in self.faces:
            self.broken = True
            message = "this row has no level"
            if key.text:
                message = f"{self.type.name} has no level {quote(key.text)}"
            self.converter.faults.error(key.place, message, f"The levels are {', '.join(map(str, self.faces))}.")
        elif level in levels:
            self.broken = True
            first = levels[level].place, "it is first given here"
            self.converter.faults.error(key.place, f"`{self.id}` has level {level} twice", "Keep one of them.", first)
        else:
            levels[level] = group

    def _count(self, count: Parsed) -> None:
        if isinstance(count, Blank) and self.type.copies_if_blank is not None:
            count = Value(count.place, self.type.copies_if_blank)
        if isinstance(count, Blank):
            message = f"`{self.id}` has no value for `{self.type.copies_column}`"
            hint = "Write how many copies there are, or 0 for none. Or end the rules' `copies from` with `otherwise 1`."
            self.converter.faults.blank(count.place, str(self.type.copies_column), (message, hint), hint)
        elif isinstance(count, Value) and isinstance(count.value, int):
            self.set_count(count.value, count.place)

    def set_count(self, count: int, place: Place) -> None:
        if 0 <= count * self.type.copies_each <= limits.COPIES:
            self.count = count
        else:
            message = f"`{self.id}` cannot have {count * self.type.copies_each:,} copies"
            self.converter.faults.error(place, message, f"A card may have from 0 to {limits.COPIES:,}.")

    def finish(self) -> Card:
        type, models, faults = self.type, self.converter.models, self.converter.faults
        absent = [level for level in self.faces if level is not None and level not in self.levels_given]
        self._check_absent(absent)
        # What all levels lack is reported once, at the card.
        blanks = {name: Blank(self.place) for name in type.fields if name not in self.levelled}
        faces: dict[int | None, Face] = {}
        for level, given in self.faces.items():
            given = Group(given.place, {**blanks, **given.parts})
            owner = Owner(f"`{self.id}`", None if level in absent else level, complete=not self.broken)
            faces[level] = models.validate(type.name, type.fields, given, owner, faults)
        figures = ((face.get(field), among) for field, among in type.left_out for face in faces.values())
        is_left_out = any(figure is not None and figure in among for figure, among in figures)
        copies = 0 if is_left_out else self.count * type.copies_each
        return Card(self.id, self.name, type.name, copies, faces, self.place, dict(self._repictured()))

    def _repictured(self) -> Iterator[tuple[tuple[int | None, str, str], str]]:
        """A picture's path starts from the file that gives it."""
        changers = [source.file for source in self.type.sources if source.changes]
        for level, face in self.faces.items() if changers else ():
            for name, given in face.parts.items():
                for one in given.items if isinstance(given, Listed) else [given]:
                    if isinstance(one, Value) and self.type.fields[name].is_picture and one.place.file in changers:
                        yield (level, name, str(one.value)), one.place.file

    def _check_absent(self, absent: list[int]) -> None:
        """A card may leave a level out if it gives every figure once for all levels."""
        needed = {name for name, field in self.levelled.items() if is_required(field)}
        lacking = [level for level in absent if needed - self.faces[level].parts.keys()]
        if self.broken or not lacking:
            return
        if self.levels_given or needed.isdisjoint(self.faces[lacking[0]].parts):
            self.broken = True
            hint = "Give its figures at every level: under `levels:`, or in a row a level."
            self.converter.faults.error(self.place, f"`{self.id}` has no level {' or '.join(map(str, lacking))}", hint)
