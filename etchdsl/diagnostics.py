"""One record for every fault: its place, a message and a hint."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple


class Place(NamedTuple):
    """A stretch of one line, or a sheet's row and column. Both count from 1."""

    file: str
    line: int = 1
    column: int = 1
    length: int = 1
    cell: str = ""  # in a sheet, such as 'tab "Enemies", cell C7'

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Sort(Enum):
    """What a diagnostic is about, where more than its words depend on that."""

    SPARE = auto()  # something that no rule needs, so it changes no result
    RUNAWAY = auto()  # rules that never come to a choice
    REPEATED = auto()  # an answer that the bots would give for ever


class Diagnostic(NamedTuple):
    place: Place
    message: str
    hint: str = ""
    severity: str = "error"  # or "warning", or "note" for a second place of another diagnostic
    source: str = ""  # the text of the place's line
    notes: tuple["Diagnostic", ...] = ()
    replacement: str | None = None  # what was probably meant, to write over the place's stretch
    sort: Sort | None = None

    def render(self) -> str:
        cell = f"{self.place.cell}: " if self.place.cell else ""
        lines = [f"{self.place}: {self.severity}: {cell}{self.message}"]
        if self.source.strip():
            skip = max(0, self.place.column - 80)
            shown = self.source[skip : skip + 160].replace("\t", " ")
            start = self.place.column - 1 - skip
            width = max(1, min(self.place.length, len(shown) - start))
            lines += [f"    {shown}", "    " + " " * start + "^" * width]
        lines = [printable(line) for line in lines]
        lines += [note.render() for note in self.notes]
        if self.hint:
            lines.append(printable(f"  hint: {self.hint}"))
        return "\n".join(lines)


class Hint(str):
    """A hint that an editor can act on."""

    known: Sequence[str] = ()  # the words that could stand at the place

    def applied_to(self, text: str) -> str | None:
        """The place's text once it is mended. `Report` makes it the diagnostic's `replacement`."""
        return None


class Fix(Hint):
    """A hint with one sure way to follow it. In `mended`, {} stands for what is written now."""

    mended: str

    def __new__(cls, words: str, mended: str = "") -> "Fix":
        hint = super().__new__(cls, words)
        hint.mended = mended
        return hint

    def applied_to(self, text: str) -> str:
        return self.mended.replace("{}", text)


class Suggestion(Hint):
    """A hint that offers another spelling."""

    written: str
    meant: str

    def __new__(cls, written: str, meant: str, otherwise: str = "") -> "Suggestion":
        hint = super().__new__(cls, f"Did you mean `{meant}`? {otherwise}".rstrip())
        hint.written, hint.meant = written, meant
        return hint

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return Suggestion, (self.written, self.meant)

    def applied_to(self, text: str) -> str | None:
        """The text with its slip mended, if it is clear which word that is."""
        pieces = re.split(rf"(?<!\w){re.escape(self.written)}(?!\w)", text)
        return self.meant.join(pieces) if len(pieces) == 2 else None


class Faults(Exception):
    """A game's files are at fault."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(diagnostic.render() for diagnostic in self.diagnostics)


class UsageFault(ValueError):
    """A game name, option, card change or answer that the caller gave does not fit the game."""


class Report:
    """Collects the diagnostics of one run, so that every pass can go on after a fault."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.lines: dict[str, list[str]] = {}  # the lines of each text file, for quoting
        self._said: set[tuple[Place, str]] = set()

    def source(self, place: Place) -> str:
        lines = self.lines.get(place.file, [])
        return lines[place.line - 1] if 0 < place.line <= len(lines) else ""

    def mention(self, place: Place, name: str, home: Place | str, type: object = None) -> None:
        """Hears what a name stands for. Only an editor's report keeps this.

        `home` is the place that declares it, or else what tells it from its namesakes, such as "card" or
        "member of Color". Then its first mention declares it.
        """

    def offer(self, place: Place, words: Iterable[str]) -> None:
        """Hears what could stand where a word is unknown, but is no fault. Only an editor's report keeps this."""

    def error(self, place: Place, message: str, hint: str, *notes: tuple[Place, str]) -> None:
        self._add("error", place, message, hint, notes)

    def warning(self, place: Place, message: str, hint: str, *notes: tuple[Place, str]) -> None:
        self._add("warning", place, message, hint, notes)

    def spare(self, place: Place, message: str, hint: str) -> None:
        self._add("warning", place, message, hint, (), Sort.SPARE)

    def _add(
        self,
        severity: str,
        place: Place,
        message: str,
        hint: str,
        notes: Iterable[tuple[Place, str]],
        sort: Sort | None = None,
    ) -> None:
        if (place, message) in self._said:
            return
        self._said.add((place, message))
        source, replacement = self.source(place), None
        if isinstance(hint, Hint):
            start = place.column - 1
            replacement = hint.applied_to(source[start : start + place.length])
        others = tuple(Diagnostic(at, text, "", "note", self.source(at)) for at, text in notes)
        found = Diagnostic(place, message, str(hint), severity, source, others, replacement, sort)
        self.diagnostics.append(found)

    @property
    def failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)

    def in_order(self) -> list[Diagnostic]:
        return sorted(self.diagnostics, key=lambda diagnostic: (diagnostic.severity, diagnostic.place))

    def raise_if_failed(self) -> None:
        if self.failed:
            raise Faults(self.in_order())


# Beside the line end: spaces of other widths, and the joiners and marks that Persian and Hebrew are typed with.
_HARMLESS = "\n\xa0\u2009\u202f\u3000\u200c\u200d\u200e\u200f"


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters become question marks."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _HARMLESS else "?" for c in text)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` most likely misspells."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    allowed = 1 if len(word) < 5 else 2 if len(word) < 10 else 3
    found = process.extract(
        word, list(known), scorer=OSA.distance, processor=str.lower, score_cutoff=allowed, limit=None
    )
    # Among equals, the word with the same letters is likelier: two were swapped, or one doubled.
    best = min(found, key=lambda match: (match[1], len(set(match[0]) ^ set(word))), default=None)
    return None if best is None else str(best[0])


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint for an unknown word: the nearest spelling, or else `otherwise`, or else what there is."""
    words = list(dict.fromkeys(known))
    if close := nearest(word, words):
        hint: Hint = Suggestion(word, close)
    elif otherwise or not words:
        hint = Hint(otherwise or "There are none.")
    else:
        hint = Hint("Use one of: " + ", ".join(words[:12]) + (", ..." if len(words) > 12 else "."))
    hint.known = words
    return hint
