"""Which figure a sheet's column holds, going by its heading."""

import re
from collections import defaultdict, deque
from typing import TypeAlias

from etchdsl.cards.text import fold
from etchdsl.diagnostics import nearest
from etchdsl.language.schema import CardType, Schema
from etchdsl.language.types import Base, Type

Path: TypeAlias = tuple[str | int, ...]  # field names, and positions in lists from 1
NTH = 0  # in a path: the position that the heading gives
_MOST_HEADINGS = 5_000  # groups within groups multiply
_NUMBER = re.compile(r"\d{1,5}")


def _squash(heading: str) -> str:
    return re.sub(r"[\W_]+", "", fold(heading))


def _singulars(name: str) -> list[str]:
    endings = ("ies", "y"), ("s", ""), ("es", "")
    return [name.removesuffix(plural) + singular for plural, singular in endings]


class Columns:
    def __init__(self, schema: Schema, type: CardType) -> None:
        own = ["id", "name"]
        if type.levels:
            own.append("level")
        if type.copies_column:
            own.append(type.copies_column)
        # A heading for each path, with `#` for a position. Of two paths with one heading, the shorter has it.
        self.headings: dict[str, Path] = {fold(name): (name,) for name in own}
        self._dotted: dict[str, Path] = {}
        self._texts: set[Path] = {("id",), ("name",)}
        short: dict[str, list[Path]] = defaultdict(list)  # these count only where they have one meaning
        waiting: deque[tuple[str, Path, Type]] = deque()
        waiting += [(fold(name), (name,), field.type) for name, field in type.fields.items()]
        for _ in range(_MOST_HEADINGS):
            if not waiting:
                break
            heading, path, of = waiting.popleft()
            self.headings.setdefault(heading, path)
            self._dotted[".".join("#" if step == NTH else fold(str(step)) for step in path)] = path
            if of.base in (Base.TEXT, Base.CARD):
                self._texts.add(path)
            parts = schema.groups[of.name] if of.base is Base.GROUP else {}
            if not of.many:
                for name, part in parts.items():
                    waiting.append((f"{heading}_{fold(name)}", (*path, name), part.type))
                continue
            for stem in dict.fromkeys([heading, *_singulars(heading)]):
                waiting.append((f"{stem}_#", (*path, NTH), of.item))
                short[stem].append(path)
                for name in parts:
                    short[f"{stem}_{fold(name)}"].append((*path, 1, name))
                    short[f"{stem}_{fold(name)}_#"].append((*path, NTH, name))
            if len(path) == 1:
                for name in parts:
                    short[f"{fold(name)}_#"].append((*path, NTH, name))
        unique = {heading: paths[0] for heading, paths in short.items() if len(paths) == 1}
        self.headings = unique | self.headings
        self._squashed = {re.sub(r"[^\w#]|_", "", known): path for known, path in self.headings.items()}

    def path(self, heading: str) -> Path | None:
        heading = fold(heading[:200])
        if heading.startswith("#"):  # a note
            path = self.headings.get(heading)
            return path if path and NTH not in path else None
        lookups = (self._dotted, heading), (self.headings, heading), (self._squashed, _squash(heading))
        for table, key in lookups:
            if key in table and "#" not in key:
                return table[key]
            # The last numbers are positions; earlier ones may be part of a field's name.
            numbers = list(_NUMBER.finditer(key))[-4:]
            for at, first in enumerate(numbers):
                found = table.get(key[: first.start()] + _NUMBER.sub("#", key[first.start() :]), ())
                positions = [int(number[0]) for number in numbers[at:]]
                if found.count(NTH) == len(positions) and all(positions):
                    return tuple(positions.pop(0) if step == NTH else step for step in found)
        return None

    def holds_text(self, path: Path) -> bool:
        return tuple(NTH if isinstance(step, int) else step for step in path) in self._texts

    def heading(self, path: Path) -> str:
        """A heading that reads back as this path."""
        joined = "_".join(map(str, path))
        return joined if self.path(joined) == path else ".".join(map(str, path))

    def nearly(self, heading: str, taken: set[Path]) -> str | None:
        """The heading that this unknown one probably means. `taken` holds the other columns' paths and their starts."""
        folded = re.sub(r"[\W_]+", "_", fold(heading[:200])).strip("_")
        if heading.startswith("#") or re.search(r"(^|_)(notes?|comments?)($|_)", folded):
            return None
        number = match[0] if (match := _NUMBER.search(folded)) else "1"
        free = [
            known.replace("#", number)
            for known, path in self.headings.items()
            if tuple(int(number) if step == NTH else step for step in path) not in taken
        ]
        longer = (known for known in free if known not in ("id", "name") and folded.startswith(f"{known}_"))
        return nearest(folded, free) or next(longer, None)
