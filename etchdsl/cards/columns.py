"""Which figure a sheet's column or a YAML key holds, going by its heading."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from etchdsl.cards.conversion import whole_number
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.grids import letters
from etchdsl.cards.nodes import Path
from etchdsl.cards.text import fold, quote
from etchdsl.diagnostics import Place, Suggestion, nearest
from etchdsl.language.schema import CardType, Field, Schema
from etchdsl.language.types import Base, Type

NTH = 0  # in a path: the position that the heading gives
_MOST_HEADINGS = 5_000  # groups within groups multiply
_NUMBER = re.compile(r"\d{1,5}")
_NAME: Path = ("name",)
# Ordinary headings, squashed, with the likeliest first.
NAMES = ("name", "cardname", "title", "cardtitle", "names", "nom", "nombre", "nome", "naam", "titel", "titre", "card")
COUNTS = (
    "copies",
    "quantity",
    "qty",
    "count",
    "cardcount",
    "numberofcopies",
    "numcopies",
    "ofcopies",
    "ofcards",
    "duplication",
)
NOTES = re.compile(r"(^|[\W_])(notes?|comments?|remarks?)($|[\W_])", re.IGNORECASE)
# What designers commonly keep beside a card, and no slip for a field.
ASIDES = re.compile(
    r"(^|_)(art|artist|artwork|author|background|credits?|date|designer|flavou?r|icon|illustrat(ion|or)|image|img|"
    r"lore|picture|set|source|status|to_?do|url|version)($|_)"
)
# The name of a file, an address or a colour code: what a layout program needs, and no player reads.
ARTWORK = re.compile(r"https?://.*|.*\.(png|jpe?g|svg|gif|bmp|webp|tiff?|psd|pdf)|(#|0x)[\da-f]{6,8}", re.IGNORECASE)


def squash(heading: str) -> str:
    return re.sub(r"[\W_]+", "", fold(heading[:200]))


def lettered(at: int) -> str:
    """How the rules name a column whose heading is blank, or the same as another's."""
    return f"column {letters(at)}"


def has_words(cells: Sequence[str]) -> bool:
    return 2 * sum(any(map(str.isalpha, cell[:50])) for cell in cells) > len(cells)


def _is_short_for(one: str, other: str) -> bool:
    """Either way round: `def` and `defence`, `atk` and `attack`."""
    short, full = sorted((one, other), key=len)
    if len(short) < 3 or not (short + full).isalpha():
        return False
    has_vowels = re.search("[aeiou]", short[1:])
    return full.startswith(short) if has_vowels else bool(re.match(".*?".join(short[:5]), full[:20]))


def _singulars(name: str) -> list[str]:
    endings = ("ies", "y"), ("s", ""), ("es", "")
    return [name.removesuffix(plural) + singular for plural, singular in endings]


class Columns:
    def __init__(self, schema: Schema, type: CardType) -> None:
        self.type = type
        own = filter(None, ["id", "name", "level" if type.levels else None, type.copies_column])
        # A heading for each path, with `#` for a position. Of two paths with one heading, the shorter has it.
        self.headings: dict[str, Path] = {fold(name): (name,) for name in own}
        self._dotted: dict[str, Path] = {}
        self._held: dict[Path, tuple[Field, Type]] = {}  # the type is that of one item, where the path gives a position
        short: dict[str, list[Path]] = defaultdict(list)  # these count only where they have one meaning
        waiting: deque[tuple[str, Path, Field, Type]] = deque()
        waiting += [(fold(name), (name,), field, field.type) for name, field in type.fields.items()]
        for said in type.headings:  # `abilities from "Skill"` also finds `Skill 1`
            if len(said.path) == 1 and (field := type.fields.get(said.path[0])) and "#" not in said.text:
                waiting.append((fold(said.text), said.path, field, field.type))
        for _ in range(_MOST_HEADINGS):
            if not waiting:
                break
            heading, path, field, of = waiting.popleft()
            self.headings.setdefault(heading, path)
            self._dotted[".".join("#" if step == NTH else fold(str(step)) for step in path)] = path
            self._held[path] = field, of
            parts = schema.groups[of.name] if of.base is Base.GROUP else {}
            if not of.many:
                for name, part in parts.items():
                    waiting.append((f"{heading}_{fold(name)}", (*path, name), part, part.type))
                continue
            for stem in dict.fromkeys([heading, *_singulars(heading)]):
                waiting.append((f"{stem}_#", (*path, NTH), field, of.item))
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
        lookups = (self._dotted, heading), (self.headings, heading), (self._squashed, squash(heading))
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

    def ignores(self, heading: str) -> bool:
        return any(not said.path and fold(said.text) == fold(heading) for said in self.type.headings)

    def assign(
        self, headings: Sequence[str], cells: Callable[[int], list[str]] | None = None
    ) -> list[tuple[Path, int]]:
        """What each heading of one file holds. `cells` gives a column's, from which to tell whether they are names."""
        ignored = {at for at, text in enumerate(headings) if self.ignores(text) or self.ignores(lettered(at))}
        said: dict[Path, list[int]] = {}
        for one in self.type.headings:
            if one.path and (matches := _matches(one.text, headings)):
                said.setdefault(one.path, matches)
        found = [(path, at) for path, matches in said.items() for at in matches]
        spoken_for = {at for _, at in found}
        for at, heading in enumerate(headings):
            path = self.path(heading) if heading and at not in ignored else None
            # A column of names may be a field as well. Otherwise what the rules say is all that a column holds.
            is_free = at not in spoken_for or (path != ("id",) and at in said.get(_NAME, ()))
            if path and path not in said and (is_free or path == _NAME):
                found.append((path, at))
        paths = {path for path, _ in found}
        if _NAME not in paths and not any(one.path == _NAME for one in self.type.headings):
            # A text may give the names too, but not in place of those that ids give.
            busy = {at for path, at in found if ("id",) in paths or not self.holds_text(path)}
            free = [at for at in range(len(headings)) if at not in busy and at not in ignored]
            if (names := self._ordinary_names(headings, free)) is not None:
                found.append((_NAME, names))
            elif cells and paths and ("id",) not in paths:
                wordy = [at for at in range(len(headings)) if has_words(cells(at))]
                fit = [at for at in wordy if at in free and are_names(headings[at], cells(at))]
                if fit and fit[0] == wordy[0] and not self.nearly(headings[fit[0]], paths):
                    found.append((_NAME, fit[likeliest_names([(headings[at], cells(at)) for at in fit])]))
        return sorted(found, key=lambda pair: pair[1])

    def _ordinary_names(self, headings: Sequence[str], free: list[int]) -> int | None:
        squashed = {squash(headings[at]): at for at in reversed(free) if not headings[at].startswith("#")}
        own = squash(self.type.name)
        return next((squashed[word] for word in (f"{own}name", *NAMES, own) if word in squashed), None)

    def check_names(self, taken: set[Path], headings: Sequence[str], place: Place, faults: FaultLog) -> None:
        """Cards without names are numbered, which would hide a slip in the heading that the rules give."""
        for said in self.type.headings:
            wanted = {said.path} if len(self.type.sources) == 1 else {("id",), _NAME}
            if said.path in (("id",), _NAME) and not taken & wanted:
                hint = faults.suggest(said.text, filter(None, headings))
                faults.error(place, f"there is no heading {quote(said.text)}", hint, (said.place, "the rules name it"))

    def refuse(self, heading: str, meant: str, place: Place, faults: FaultLog) -> None:
        hint = Suggestion(heading, meant, if_notes(heading))
        faults.error(place, f"{self.type.name} has no field {quote(heading)}", hint)

    def check_unread(self, heading: str, cells: Iterable[str], place: Place, faults: FaultLog) -> None:
        """Of a heading that is skipped, where that may be a slip. It is a fault if the deck would differ."""
        if squash(heading) in COUNTS and not self.type.copies_column:
            hint = f'Copies come only from what the rules name: write `copies from "{heading}"`. {if_notes(heading)}'
            if all(whole_number(cell) in (None, 1) for cell in cells):
                faults.warning(place, f"{quote(heading)} is not read", hint)
            else:
                faults.error(place, f"{quote(heading)} may count the copies, and the rules do not say", hint)
        elif len(heading) > 4 and (twin := self.twin(heading)):
            faults.warning(place, f"{quote(heading)} is not read; `{twin}` is", if_notes(heading))

    def twin(self, heading: str) -> str | None:
        """The field that is spelt almost like this heading, whether or not the file has that one too."""
        if is_aside(heading) or self.path(heading):
            return None
        known = [*self.type.fields, *(said.text for said in self.type.headings if said.path)]
        return nearest(fold(heading[:200]), known)

    def held(self, path: Path) -> tuple[Field, Type] | None:
        return self._held.get(tuple(NTH if isinstance(step, int) else step for step in path))

    def holds_text(self, path: Path) -> bool:
        held = self.held(path)
        return held[1].base in (Base.TEXT, Base.CARD) if held else path in (("id",), _NAME)

    def heading(self, path: Path) -> str:
        """A heading that reads back as this path."""
        joined = "_".join(map(str, path))
        return joined if self.path(joined) == path else ".".join(map(str, path))

    def nearly(self, heading: str, taken: set[Path]) -> str | None:
        """The heading that this unknown one probably means. `taken` holds the other columns' paths and their starts."""
        folded = re.sub(r"[\W_]+", "_", fold(heading[:200])).strip("_")
        if heading.startswith("#") or NOTES.search(folded):
            return None
        number = match[0] if (match := _NUMBER.search(folded)) else "1"
        free = [
            known.replace("#", number)
            for known, path in self.headings.items()
            if tuple(int(number) if step == NTH else step for step in path) not in taken
        ]
        longer = (known for known in free if known not in ("id", "name") and folded.startswith(f"{known}_"))
        short = (known for known in free if not is_aside(heading) and _is_short_for(folded, known))
        return nearest(folded, free) or next(longer, None) or next(short, None)


def is_aside(heading: str) -> bool:
    return heading.startswith("#") or bool(NOTES.search(heading) or ASIDES.search(fold(heading[:200])))


def if_notes(heading: str) -> str:
    return f'If it holds notes, write `ignore "{heading[:60]}"` under the card in the rules.'


def _matches(text: str, headings: Sequence[str]) -> list[int]:
    """The headings that the rules mean by this text."""
    for spell in (str, fold, squash):
        if spell(text) and (found := [at for at, heading in enumerate(headings) if spell(heading) == spell(text)]):
            return found
    return [at for at in range(len(headings)) if fold(lettered(at)) == fold(text)]


def are_names(heading: str, cells: Sequence[str]) -> bool:
    if heading.startswith("#") or NOTES.search(heading):
        return False
    return all(0 < len(cell) <= 60 and not ARTWORK.fullmatch(cell) for cell in cells)


def likeliest_names(columns: Sequence[tuple[str, Sequence[str]]]) -> int:
    """The first, unless another tells more cards apart and holds no sentences: the first may be of factions."""
    rivals = (at for at, (heading, cells) in enumerate(columns) if not is_aside(heading) and "." not in "".join(cells))
    return max([0, *rivals], key=lambda at: len(set(columns[at][1])))
