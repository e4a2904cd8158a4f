"""Write the declarations that fit a designer's cards."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from etchdsl.cards.columns import ARTWORK, COUNTS, NAMES, NOTES, are_names, has_words, likeliest_names, squash
from etchdsl.cards.conversion import FLAGS, NOTHING, whole_number
from etchdsl.cards.identity import ID
from etchdsl.cards.nodes import Faulty, Items, Keys, Node, Text, is_blank
from etchdsl.cards.sampling import Column, Sample, columns_of
from etchdsl.cards.text import claim, fold, snake
from etchdsl.language.checker.scope import BUILT_IN_NAMES
from etchdsl.language.grids import DIRECTION
from etchdsl.language.parser.cursor import RESERVED

_WORD = re.compile(r"[^\W\d]\w*")
_MOST_MEMBERS = 12  # with more, a column is likelier to be free text than a fixed set


class Line(NamedTuple):
    """A field of a card type."""

    name: str
    column: Column
    type: str


class Declared(NamedTuple):
    name: str
    tabs: list[str | None]
    own: list[str]  # the lines about names and copies
    fields: list[Line]
    ignored: dict[str, str]  # why, by heading
    levels: range | None
    cards: int


def quoted(text: str) -> str:
    """As the rules write a text."""
    return '"' + re.sub(r'([\\"{}])', r"\\\1", " ".join(text.split())) + '"'


def _texts(column: Column) -> list[str]:
    return [cell.text.strip() if isinstance(cell, Text) else "" for cell in column.cells]


def _word(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFC", snake(heading[:60])).replace("'", "")).strip("_")


class Declarer:
    def __init__(self, samples: list[Sample]) -> None:
        self.shapes: dict[str, str] = {}  # the declaration of each kind and group
        self.type_names = {"player", "team", fold(DIRECTION)}
        self.kinds: dict[frozenset[str], str] = {}  # by their members
        self.ids: set[str] = set()
        families = _families(samples)
        names = [self._type_name(_singular(one[0].tab) if families[1:] and not one[1:] else "") for one in families]
        self.types = [self._card_type(name, family) for name, family in zip(names, families, strict=True)]

    def text(self, file: str) -> str:
        used = " ".join(line.type for type in self.types for line in type.fields).split()
        for name in reversed(self.shapes):  # a group comes after those that it holds
            used += self.shapes[name].split()[2:] if name in used else []
        blocks = [shape for name, shape in self.shapes.items() if name in used]
        return "\n\n".join([*blocks, *("\n".join(_declaration(type, file)) for type in self.types)])

    def _type_name(self, heading: str) -> str:
        name = _word(heading).title().replace("_", "")
        return claim(name if _WORD.fullmatch(name) else f"Card{name}", self.type_names)

    def _card_type(self, name: str, family: list[Sample]) -> Declared:
        columns = _joined(family)
        type = Declared(name, [one.tab for one in family], [], [], {}, family[0].levels, len(columns[0].cells))
        type.ignored.update((row, "rows that are no cards") for one in family for row in one.other_rows)
        names, ids, counts = _names(columns), self._ids(columns), _counts(columns)
        if names and squash(names.address) != "name":
            type.own.append(f"name from {quoted(names.address)}")
        if counts:
            blank = " otherwise 1" if "" in _texts(counts) else ""
            type.own.append(f"copies from {quoted(counts.address)}{blank}")
        seen = [_texts(names)] if names else []
        taken = {*RESERVED, "id", "name", "owner", "copies", "levels"}
        for column in columns:
            if any(column is one for one in (names, ids, counts)):
                continue
            why = _why_not(column, seen, has_names=bool(names or ids))
            if not why and (of := self._type(column)):
                word = _word(column.heading) or ("number" if column.heading == "#" else _word(column.address))
                word = word if _WORD.fullmatch(word) and word not in taken else f"card_{word}".rstrip("_")
                type.fields.append(Line(claim(word, taken), column, of))
                seen.append(_texts(column))
            else:
                type.ignored[column.address] = why or "no one type fits"
        return type

    def _ids(self, columns: list[Column]) -> Column | None:
        column = next((one for one in columns if squash(one.address) == "id"), None)
        if column is None:
            return None
        ids = [fold(text) for text in _texts(column) if text]
        if not ids or not all(map(ID.fullmatch, ids)) or len({*ids} - self.ids) < len(ids):
            return None
        self.ids.update(ids)
        return column

    def _type(self, column: Column) -> str | None:
        """None if no one type fits all of its values."""
        column = column._replace(cells=[cell for cell in column.cells if not isinstance(cell, Faulty)])
        given = [cell for cell in column.cells if not is_blank(cell)]
        if any(isinstance(cell, Items) for cell in given):
            items = [item for cell in given for item in (cell.items if isinstance(cell, Items) else [cell])]
            is_nested = any(isinstance(item, Items) for item in items)
            of = None if is_nested or not items else self._type(column._replace(cells=items))
            return of and f"list of {of.removeprefix('optional ')}"
        optional = "optional " if len(given) < len(column.cells) else ""
        if all(isinstance(cell, Keys) for cell in given):
            group = self._group(column.heading, [cell for cell in given if isinstance(cell, Keys)])
            return group and optional + group
        if not all(isinstance(cell, Text) for cell in given):
            return None
        words = [text for text in _texts(column) if text]
        real = [word for word in words if fold(word) not in NOTHING]
        if real and all(whole_number(word) is not None for word in real):
            return "number" if len(real) == len(column.cells) else "optional number"
        spellings = set(map(fold, words))
        # Costs of `1` and `X` would both read as yes, and so would `x` and `y`.
        if spellings <= FLAGS.keys() - {"0", "1"} and not spellings >= {"x", "y"}:
            return "flag"
        members = list(dict.fromkeys(map(fold, real)))
        if 2 <= len(members) <= min(_MOST_MEMBERS, len(real) // 2) and all(map(_may_be_a_member, members)):
            if not (kind := self.kinds.get(frozenset(members))):
                kind = self.kinds[frozenset(members)] = self._type_name(_singular(column.heading))
                self.shapes[kind] = f"kind {kind}: {', '.join(members)}"
            return kind if len(real) == len(column.cells) else f"optional {kind}"
        return f"{optional}text"

    def _group(self, heading: str, values: list[Keys]) -> str | None:
        lines = []
        for column in columns_of(values):
            name = fold(column.heading)
            of = "optional text" if all(map(is_blank, column.cells)) else self._type(column)
            if not of or not _WORD.fullmatch(name) or name in RESERVED:
                return None
            lines.append(f"\n    {name}: {of}")
        if not lines:
            return None
        group = self._type_name(_singular(heading))
        self.shapes[group] = f"group {group}:{''.join(lines)}"
        return group


def _may_be_a_member(word: str) -> bool:
    is_free = word not in RESERVED and word not in BUILT_IN_NAMES
    return is_free and bool(_WORD.fullmatch(word)) and len(word) <= 24 and word.count("_") <= 1


def _singular(heading: str | None) -> str:
    return re.sub(r"(?<![su])s$", "", re.sub("ies$", "y", heading or ""))


def _families(samples: list[Sample]) -> list[list[Sample]]:
    """Tabs or keys with the same headings hold one type of card."""
    families: dict[object, list[Sample]] = {}
    for sample in samples:
        shape = frozenset((fold(column.address), column.levelled) for column in sample.columns), sample.levels
        families.setdefault(shape, []).append(sample)
    return [family for family in families.values() if family[0].columns]


def _joined(family: list[Sample]) -> list[Column]:
    cells: dict[str, list[Node]] = {}
    for column in (column for sample in family for column in sample.columns):
        cells.setdefault(fold(column.address), []).extend(column.cells)
    return [column._replace(cells=cells[fold(column.address)]) for column in family[0].columns]


def _names(columns: list[Column]) -> Column | None:
    """An ordinary heading, or else the first column of short words that mostly tells the cards apart."""
    plain = [one for one in columns if not one.levelled and all(isinstance(cell, Text) for cell in one.cells)]
    for word in NAMES:
        for column in plain:
            if squash(column.heading) == word and (word == "name" or has_words(_texts(column))):
                return column
    designs = len(set(zip(*map(_texts, plain), strict=False)))
    fit = [one for one in plain if has_words(_texts(one)) and are_names(one.heading, _texts(one))]
    fit = [one for one in fit if 2 * len(set(_texts(one))) > designs]
    if not fit:
        return None
    best = fit[likeliest_names([(one.heading, _texts(one)) for one in fit])]
    return None if squash(best.heading) == "id" else best


def _counts(columns: list[Column]) -> Column | None:
    def are_counts(column: Column) -> bool:
        counts = [whole_number(text) for text in _texts(column) if text]
        return 2 * sum(count is not None for count in counts) > len(counts)  # the rest are then reported

    return next((one for word in COUNTS for one in columns if squash(one.heading) == word and are_counts(one)), None)


def _why_not(column: Column, seen: list[list[str]], has_names: bool) -> str:
    """Why a column should be no field."""
    texts = _texts(column)
    if all(map(is_blank, column.cells)):
        return "empty"
    if all(is_blank(cell) or isinstance(cell, Faulty) for cell in column.cells):
        return "dates"
    if NOTES.search(column.heading) or re.match(r"#.*\w", column.heading) or squash(column.heading) == "artist":
        return "notes"
    if squash(column.address) == "id":
        return "not all are words of their own, as ids must be"
    # Without names, a picture may be all that sets a card apart.
    if has_names and any(texts) and all(ARTWORK.fullmatch(text) for text in texts if text):
        return "artwork"
    if has_words(texts) and len(set(texts)) > 2 and texts in seen:
        return "the same as another column"
    return ""


def odd_one(line: Line) -> str | None:
    """The value that made text of a column that is mostly numbers."""
    words = [text for text in _texts(line.column) if text and fold(text) not in NOTHING]
    odd = [word for word in words if whole_number(word) is None]
    return odd[0] if odd and 2 * len(odd) <= len(words) and line.type.endswith("text") else None


def _declaration(type: Declared, file: str) -> Iterator[str]:
    def source(tab: str | None) -> str:
        return f"card {type.name} from {quoted(file)}" + (f" tab {quoted(tab)}" if tab else "")

    def field(line: Line) -> str:
        is_plain = squash(line.column.heading) == squash(line.column.address) == squash(line.name)
        heading = "" if is_plain else f" from {quoted(line.column.address)}"
        why = f"  # {quoted(odd[:40])} is no whole number" if (odd := odd_one(line)) else ""
        return f"{line.name}{heading}: {line.type}{why}"

    lines = [*type.own, *(field(line) for line in type.fields if not line.column.levelled)]
    if type.levels and (levelled := [f"    {field(line)}" for line in type.fields if line.column.levelled]):
        lines += [f"for each level from {type.levels[0]} to {type.levels[-1]}:", *levelled]
    for why in dict.fromkeys(type.ignored.values()):
        headings = [quoted(heading) for heading, reason in type.ignored.items() if reason == why]
        lines += [f"ignore {', '.join(headings[at : at + 4])}  # {why}" for at in range(0, len(headings), 4)]
    yield source(type.tabs[0]) + (":" if lines else "")
    yield from (f"    {line}" for line in lines)
    yield from (f"extend {source(tab)}" for tab in type.tabs[1:])
