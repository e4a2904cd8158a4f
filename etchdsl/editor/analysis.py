"""One run of the checker over a game, with all that it said about the names."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from etchdsl.cards.model import CardSet
from etchdsl.cards.text import fold
from etchdsl.diagnostics import Diagnostic, Hint, Place, Report
from etchdsl.editor.mending import mended
from etchdsl.game.loading import Checked, check_gathered
from etchdsl.game.recursion import room_to_recurse
from etchdsl.language import syntax
from etchdsl.language.checker import TooManyFaults
from etchdsl.language.checker.scope import BUILT_IN, quote
from etchdsl.language.layers import gather
from etchdsl.sources import Sources

Reader = Callable[[str], bytes]


class Symbol(NamedTuple):
    """What a name stands for. See `Report.mention`."""

    name: str
    home: Place | str

    @property
    def sort(self) -> str:
        """Such as card, member or entry. It is empty for what has a place for its home."""
        return self.home.partition(" of ")[0] if isinstance(self.home, str) else ""


class Mention(NamedTuple):
    place: Place
    symbol: Symbol
    guessed: bool = False  # an example's answer, which gets its meaning only in play


def real(name: str) -> str:
    """The one name by which the server knows a file."""
    return name if "\0" in name else os.path.realpath(name).replace(os.sep, "/")


def is_rules(file: str) -> bool:
    return file.lower().endswith((".rules", ".examples"))


def covers(place: Place, spot: Place) -> bool:
    """Its end counts, since a cursor often stands just after a word."""
    return place.line == spot.line and place.file == spot.file and 0 <= spot.column - place.column <= place.length


class Notes(Report):
    def __init__(self) -> None:
        super().__init__()
        self.mentions: dict[tuple[Place, Symbol], object] = {}  # each with its type
        self.known: list[tuple[Place, list[str]]] = []  # the words that could stand where one is unknown

    def mention(self, place: Place, name: str, home: Place | str, type: object = None) -> None:
        self.mentions.setdefault((place, Symbol(name, home)), type)

    def offer(self, place: Place, words: Iterable[str]) -> None:
        self.known.append((place, list(words)))

    def error(self, place: Place, message: str, hint: str, *notes: tuple[Place, str]) -> None:
        super().error(place, message, hint, *notes)
        if isinstance(hint, Hint) and hint.known:
            self.offer(place, hint.known)


class Analysis:
    """`faults` are those of `etch check`. Where that stops at a syntax error, the names come from mended text."""

    def __init__(self, main: str, read: Reader, build: bool = True) -> None:
        self.main, self.sources, self.notes = main, Sources(main, read), Notes()
        self.real = cache(real)
        self.checked = Checked(self.notes, None, CardSet({}, []))
        self._left_out: set[str] = set()  # the words of the lines that were mended
        with room_to_recurse(), suppress(TooManyFaults):
            self.declarations = gather(self.sources, self.notes, True)
            self._unreadable = self.notes.in_order() if self.notes.failed else []
            if self._unreadable:
                texts = self._mended({fault.place.file for fault in self._unreadable})
                self.sources, self.notes = Sources(main, lambda name: texts.get(name) or read(name)), Notes()
                self.declarations = gather(self.sources, self.notes, True)
            build = build and not self._unreadable
            self.checked = check_gathered(self.sources, self.declarations, self.notes, (), build)

    def _mended(self, files: set[str]) -> dict[str, bytes]:
        texts = {}
        for file in files & self.notes.lines.keys():
            text = mended(rows := self.notes.lines[file])
            changed = set(rows) - set(text.split("\n"))
            self._left_out.update(re.findall(r"\w+", " ".join(changed)))
            texts[file] = text.encode() or b"\n"
        return texts

    @cached_property
    def faults(self) -> list[Diagnostic]:
        """Beside a syntax error only misspellings are sure, since the rest may come from what the line lacks."""
        if not self._unreadable:
            return self.notes.in_order()
        broken = {fault.place[:2] for fault in self._unreadable}
        slips = [fault for fault in self.notes.in_order() if fault.replacement and fault.place[:2] not in broken]
        return self._unreadable + [each for each in slips if quote(self.notes, each.place) not in self._left_out]

    @property
    def errors(self) -> list[Diagnostic]:
        return [fault for fault in self.faults if fault.severity == "error"]

    @cached_property
    def files(self) -> set[str]:
        return set(map(self.real, self.sources.files))

    def located(self, place: Place) -> Place:
        return place._replace(file=self.real(place.file))

    def shown_at(self, place: Place) -> Place:
        """An editor cannot show a sheet's cell, so the line that names the sheet stands in for it."""
        if place.cell or (place.file in self.sources.files and place.file not in self.notes.lines):
            for card in self.declarations:
                if isinstance(card, syntax.Card) and card.path:
                    named = Sources.beside(card.place.file, card.path.raw)
                    if self.real(named) == self.real(place.file) and (not card.tab or card.tab.raw in place.cell):
                        return self.located(card.path.place)
        return self.located(place)

    @cached_property
    def mentions(self) -> list[Mention]:
        """In the order in which they were checked, each narrowed to the name itself."""
        found = [
            Mention(self.located(spot), self._symbol(symbol))
            for place, symbol in self.notes.mentions
            for spot in self._spelt(place, symbol.name)
        ]
        return [*dict.fromkeys(found), *self._answers()]

    @cached_property
    def named(self) -> dict[str, list[Mention]]:
        found: dict[str, list[Mention]] = defaultdict(list)
        for mention in self.mentions:
            found[mention.symbol.name].append(mention)
        return found

    @cached_property
    def types(self) -> dict[Symbol, str]:
        return {self._symbol(symbol): str(type) for (_, symbol), type in reversed(self.notes.mentions.items()) if type}

    def at(self, spot: Place) -> Mention | None:
        """Of two meanings in one word the first wins, so `total` in `record done(total)` is the value."""
        here = [mention for mention in self.mentions if covers(mention.place, spot)]
        return max(here, key=lambda mention: mention.place.column, default=None)

    def definition(self, symbol: Symbol) -> Place | None:
        if isinstance(symbol.home, Place):
            # A lasting effect keeps `foe` under its own name, so that declaration is a use as well.
            earlier = self.at(symbol.home)
            is_use = earlier and earlier.symbol.name == symbol.name and earlier.symbol.home != symbol.home
            return self._first(earlier.symbol) if earlier and is_use else symbol.home
        return self._first(symbol)

    def _first(self, symbol: Symbol) -> Place | None:
        """It need not spell the name: a grid makes up those of its squares."""
        if isinstance(symbol.home, Place):
            return symbol.home
        place = next((place for place, each in self.notes.mentions if each == symbol and each.home != BUILT_IN), None)
        return place and self.located(next(self._spelt(place, symbol.name), place))

    def _symbol(self, symbol: Symbol) -> Symbol:
        return Symbol(symbol.name, self.located(symbol.home)) if isinstance(symbol.home, Place) else symbol

    def _spelt(self, place: Place, name: str) -> Iterator[Place]:
        """A place may hold more than the name, as `"wolf~2"` does, and a card file may write it as `Dire Wolf`."""
        text = self.notes.source(place)[place.column - 1 : place.column - 1 + place.length]
        if place.cell or text == name or (not is_rules(place.file) and fold(text) == fold(name)):
            yield place
            return
        pattern = re.escape(name)
        if not is_rules(place.file):
            pattern = "(?i:" + r"[\W_]+".join("['’]?".join(map(re.escape, word)) for word in name.split("_")) + ")"
        # Beside a hole that holds the name, the same word is prose. So is a heading that a field is read from.
        pattern = rf"(?<=\{{){pattern}(?=\}})" if re.search(rf"\{{{pattern}\}}", text) else pattern
        text = text.partition(' from "')[0] if is_rules(place.file) else text
        for match in re.finditer(rf"(?<![\w&*]){pattern}(?!\w)", text):
            yield place._replace(column=place.column + match.start(), length=len(match[0]))

    def _answers(self) -> Iterator[Mention]:
        """The cards and members that examples seem to answer with."""
        symbols = {fold(each.name): each for _, each in self.notes.mentions if each.sort in ("card", "member")}
        for step in syntax.walk([each.script for each in self.declarations if isinstance(each, syntax.Example)]):
            if isinstance(step, syntax.Answer | syntax.ExpectChoice):
                words = list(re.finditer(r"\w+", quote(self.notes, step.place)))
                del words[: 2 if isinstance(step, syntax.ExpectChoice) else 0]
                while words:
                    runs = (words[:length] for length in range(min(len(words), 8), 0, -1))
                    run = next((run for run in runs if _joined(run) in symbols), words[:1])
                    if symbol := symbols.get(_joined(run)):
                        start, end = run[0].start(), run[-1].end()
                        place = step.place._replace(column=step.place.column + start, length=end - start)
                        yield Mention(self.located(place), symbol, guessed=True)
                    del words[: len(run)]


def _joined(words: list[re.Match[str]]) -> str:
    return fold(words[0].string[words[0].start() : words[-1].end()])
