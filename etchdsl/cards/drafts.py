"""Gather what the files say about each card, lay changes over it, and validate the result."""

import re

from etchdsl import limits
from etchdsl.cards.figures import Figures
from etchdsl.cards.model import Card, Face
from etchdsl.cards.validation import Blank, Group, Owner, Read, Value, is_required, overlay, plain
from etchdsl.cards.written import Entry, Faulty, Keys, Text, Written, fold, quote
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
    return ["id", "name", *["levels"] * bool(type.levels), *([fold(type.copies_column)] if type.copies_column else [])]


def _differ(first: Read, second: Read) -> bool:
    one, other = plain(first), plain(second)
    return one is not ... and other is not ... and one != other


class Draft:
    """A card while its files are read."""

    def __init__(self, id: str, type: CardType, place: Place) -> None:
        self.id, self.type, self.place = id, type, place
        self.name, self.count = title(id), 1
        self.broken = False  # a reported fault may hide some of its fields
        self.faces: dict[int | None, Group] = {level: Group(place, {}) for level in type.levels or [None]}
        self.levels_given: set[int] = set()

    def take(self, entries: list[Entry], figures: Figures) -> None:
        """Lay one file's word on this card over what it has. Several entries are a sheet's rows, one a level."""
        shared: dict[str, Read] = {}
        levels: dict[int, Group] = {}
        for entry in entries:
            self.broken |= entry.broken
            given = self._read(entry.keys, figures)
            if entry.level is not None:
                fields = self.type.fields
                own = {n: given.pop(n) for n in list(given) if n in fields and fields[n].levelled}
                self._add_level(entry.level, Group(entry.level.place, own), levels, figures)
            elif self.type.levels and "levels" in entry.keys.pairs:
                self._read_levels(entry.keys.pairs["levels"][1], levels, figures)
            for name, read in given.items():
                first = shared.get(name)
                if first is None or isinstance(first, Blank):
                    shared[name] = read
                elif _differ(first, read):
                    message = f"`{name}` differs between the rows of `{self.id}`, but it is the same at every level"
                    hint = "Make the rows agree, or leave it blank in all but one."
                    figures.faults.error(read.place, message, hint, (first.place, "the other row"))
        if isinstance(name_given := shared.pop("name", None), Value):
            self.name = str(name_given.value)
        if (column := self.type.copies_column) and (count := shared.get(column)):
            self._count(count, figures)
        common = Group(self.place, {name: read for name, read in shared.items() if name in self.type.fields})
        for level, face in self.faces.items():
            if level in levels and level not in self.levels_given:
                self.levels_given.add(level)
                face = Group(levels[level].place, face.parts)
            changed = overlay(face, common)
            changed = overlay(changed, levels[level]) if level in levels else changed
            assert isinstance(changed, Group)
            self.faces[level] = changed

    def _read(self, keys: Keys, figures: Figures) -> dict[str, Read]:
        type = self.type
        given = figures.fields(keys, type.fields, type.name, own_keys(type)).parts
        if "name" in keys.pairs:
            given["name"] = figures.read(keys.pairs["name"][1], TEXT, "name")
        if (column := type.copies_column) and fold(column) in keys.pairs:
            given[column] = figures.read(keys.pairs[fold(column)][1], NUMBER, column)
        if type.levels and "levels" not in keys.pairs:  # perhaps it is misspelt
            known = [fold(name) for name in type.fields]
            self.broken |= any(isinstance(value, Keys) and key not in known for key, (_, value) in keys.pairs.items())
        return given

    def _read_levels(self, written: Written, levels: dict[int, Group], figures: Figures) -> None:
        if not isinstance(written, Keys):
            self.broken = True
            if not isinstance(written, Faulty):
                hint = f"Under it, write `{next(iter(self.faces))}:` and indent that level's fields below."
                figures.faults.error(written.place, "`levels` must give each level by its number", hint)
            return
        levelled = {name: field for name, field in self.type.fields.items() if field.levelled}
        fixed = [fold(name) for name in [*self.type.fields, *own_keys(self.type)] if name not in levelled]
        for key, face in written.pairs.values():
            if isinstance(face, Text) and not face.text:
                face = Keys(key.place, {})
            if not isinstance(face, Keys):
                self.broken = True
                if not isinstance(face, Faulty):
                    hint = "Write a level's number, a colon, and its fields indented below."
                    figures.faults.error(key.place, f"{quote(key.text)} is not a level with fields", hint)
                continue
            for name in face.pairs.keys() & fixed:
                self.broken = True
                message = f"`{name}` is the same at every level"
                figures.faults.error(face.pairs[name][0].place, message, "Move it up, beside the card's id.")
            group = figures.fields(face, levelled, self.type.name, fixed)
            self._add_level(key, Group(key.place, group.parts), levels, figures)

    def _add_level(self, key: Text, group: Group, levels: dict[int, Group], figures: Figures) -> None:
        number = re.fullmatch(r"(?:level_?|lvl?_?|l)?(\d{1,9})(?:[.,]0+)?", fold(key.text))
        level = int(number[1]) if number else -1
        if level not in self.faces:
            self.broken = True
            message = f"{self.type.name} has no level {quote(key.text)}" if key.text else "this row has no level"
            figures.faults.error(key.place, message, f"The levels are {', '.join(map(str, self.faces))}.")
        elif level in levels:
            self.broken = True
            first = levels[level].place, "it is first given here"
            figures.faults.error(key.place, f"`{self.id}` has level {level} twice", "Keep one of them.", first)
        else:
            levels[level] = group

    def _count(self, count: Read, figures: Figures) -> None:
        if isinstance(count, Blank):
            message = f"`{self.id}` has no value for `{self.type.copies_column}`"
            hint = "Write how many copies there are, or 0 for none."
            figures.faults.blank(count.place, str(self.type.copies_column), (message, hint), hint)
        elif isinstance(count, Value) and isinstance(count.value, int):
            if 0 <= count.value * self.type.copies_each <= limits.COPIES:
                self.count = count.value
            else:
                message = f"`{self.id}` cannot have {count.value * self.type.copies_each:,} copies"
                figures.faults.error(count.place, message, f"A card may have from 0 to {limits.COPIES:,}.")

    def finish(self, figures: Figures) -> Card:
        type, faults = self.type, figures.faults
        absent = [level for level in self.faces if level is not None and level not in self.levels_given]
        # A card may leave a level out if it gives every figure once for all levels.
        needed = [name for name, field in type.fields.items() if field.levelled and is_required(field)]
        lacking = [level for level in absent if any(name not in self.faces[level].parts for name in needed)]
        if (
            lacking
            and not self.broken
            and (self.levels_given or len(self.faces[lacking[0]].parts.keys() & needed) == 0)
        ):
            self.broken = True
            message = f"`{self.id}` has no level {' or '.join(map(str, lacking))}"
            faults.error(self.place, message, "Give its figures at every level: under `levels:`, or in a row a level.")
        # What all levels lack is reported once, at the card.
        blanks: dict[str, Read] = {name: Blank(self.place) for name, field in type.fields.items() if not field.levelled}
        faces: dict[int | None, Face] = {}
        for level, given in self.faces.items():
            given = Group(given.place, blanks | given.parts)
            owner = Owner(f"`{self.id}`", None if level in absent else level, complete=not self.broken)
            faces[level] = figures.models.validate(type.name, type.fields, given, owner, faults)
        return Card(self.id, self.name, type.name, self.count * type.copies_each, faces, self.place)
