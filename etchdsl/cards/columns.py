"""Which figure a sheet's column holds, going by its heading."""

import re
from collections import deque
from typing import TypeAlias

from etchdsl.cards.written import fold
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
    return [name.removesuffix(plural) + ending for plural, ending in (("ies", "y"), ("s", ""), ("es", ""))]


class Columns:
    def __init__(self, schema: Schema, type: CardType) -> None:
        own = ["id", "name", *["level"] * bool(type.levels), *filter(None, [type.copies_column])]
        # A heading for each path, with `#` for a position. Of two paths with one heading, the shorter has it.
        self.headings: dict[str, Path] = {fold(name): (name,) for name in own}
        self._dotted: dict[str, Path] = {}
        waiting: deque[tuple[str, Path, Type]] = deque((fold(n), (n,), field.type) for n, field in type.fields.items())
        bare: dict[str, list[Path]] = {}
        for _ in range(_MOST_HEADINGS):
            if not waiting:
                break
            heading, path, of = waiting.popleft()
            self.headings.setdefault(heading, path)
            self._dotted[".".join("#" if step == NTH else fold(str(step)) for step in path)] = path
            parts = schema.groups[of.name].values() if of.base is Base.GROUP else ()
            if not of.many:
                waiting += [(f"{heading}_{fold(part.name)}", (*path, part.name), part.type) for part in parts]
                continue
            for stem in dict.fromkeys([heading, *_singulars(heading)]):
                waiting.append((f"{stem}_#", (*path, NTH), of.item))
                bare.setdefault(stem, []).append(path)
                for part in parts:
                    bare.setdefault(f"{stem}_{fold(part.name)}", []).append((*path, 1, part.name))
                    bare.setdefault(f"{stem}_{fold(part.name)}_#", []).append((*path, NTH, part.name))
            for part in parts if len(path) == 1 else ():
                bare.setdefault(f"{fold(part.name)}_#", []).append((*path, NTH, part.name))
        self.headings = {h: paths[0] for h, paths in bare.items() if len(paths) == 1} | self.headings
        self._squashed = {re.sub(r"[^\w#]|_", "", heading): path for heading, path in self.headings.items()}

    def path(self, heading: str) -> Path | None:
        heading = fold(heading[:200])
        if heading.startswith("#"):  # a note
            return None if NTH in (path := self.headings.get(heading, (NTH,))) else path
        for table, key in (self._dotted, heading), (self.headings, heading), (self._squashed, _squash(heading)):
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
        fields = (known for known in free if known not in ("id", "name"))
        return nearest(folded, free) or next((known for known in fields if folded.startswith(f"{known}_")), None)
