"""Read a YAML card file. Only the parser's events are used, so YAML never guesses a type or builds an object."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError

from etchdsl import limits
from etchdsl.cards.written import Complaints, Entry, Faulty, Items, Keys, Text, Written, fold, quote
from etchdsl.diagnostics import Place

# YAML refuses most of these, and takes the rest for line ends that editors do not show.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_CARD_START = re.compile(r"^( *)-(?:\s|$)", re.MULTILINE)
_TOO_MANY_CARDS = f"a file may hold at most {limits.CARDS:,} cards"
_LIST_HINT = "Start each card with a dash, as in `- id: my_card`, and line its other keys up under `id`."


class _PastLimit(Exception):
    pass


def read_yaml(file: str, text: str, faults: Complaints) -> list[Entry] | None:
    """The file's cards, or None if they cannot even be named."""
    if unseen := _UNSEEN.search(text):
        at = unseen.start()
        place = Place(file, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
        faults.error(place, f"there is an invisible character here (U+{ord(unseen[0]):04X})", "Delete it.")
        text = _UNSEEN.sub(" ", text)
    lines = text.split("\n")
    first = _CARD_START.search(text)
    dash = f"{first[1] if first else ''}-"
    starts = [at for at, line in enumerate(lines) if line.startswith(dash) and not line[len(dash) :][:1].strip()]
    try:
        if len(starts) > limits.CARDS:
            raise _PastLimit(Place(file, starts[limits.CARDS] + 1), _TOO_MANY_CARDS)
        if len(lines) + sum(map(text.count, ",;:")) > limits.FIGURES:
            raise _PastLimit(Place(file), f"a card file may hold at most {limits.FIGURES:,} lines, keys and values")
        try:
            return _Composer(file, lines, faults).entries(0, len(lines))
        except MarkedYAMLError:
            return _card_by_card(_Composer(file, lines, faults), starts)
    except _PastLimit as past:
        faults.error(past.args[0], past.args[1], "That is far more than a game needs. Simplify or split the file.")
        return None


def _card_by_card(composer: "_Composer", starts: list[int]) -> list[Entry]:
    """Parsing each card alone finds every card's syntax fault in one run, and keeps the sound cards."""
    from etchdsl.cards.yaml_faults import explain, salvage

    entries: list[Entry] = []
    for start, end in pairwise([0, *starts[1:], len(composer.lines)]):
        try:
            entries += composer.entries(start, end)
        except MarkedYAMLError as fault:
            composer.faults.error(*explain(fault, composer.file, composer.lines, start, end))
            entries += salvage(composer.file, composer.lines, start, end)
            for name in re.findall(r"&([\w-]+)", "\n".join(composer.lines[start:end])):
                composer.anchors.setdefault(name, (Faulty(Place(composer.file, start + 1)), 1, 0))
    return entries


def _slow_events(text: str) -> Iterator[Any]:
    for event in YAML(typ="base", pure=True).parse(text):
        getattr(event, "value", "").encode()  # refuses half a surrogate pair, as the C parser does
        yield event


class _Composer:
    def __init__(self, file: str, lines: list[str], faults: Complaints) -> None:
        self.file, self.lines, self.faults = file, lines, faults
        self.anchors: dict[str, tuple[Written, int, int]] = {}  # each with its size and its height
        self.size = self.deepest = self.offset = 0
        self.next: Callable[[], Any]

    def entries(self, start: int, end: int) -> list[Entry]:
        text, self.offset = "\n".join(self.lines[start:end]) + "\n", start
        try:
            documents = self._documents(CParser(text).get_event)
        except MarkedYAMLError as fault:
            # The C parser is many times faster, but it predates YAML 1.2, which allows `{trade: 3:2}`.
            if fault.problem != "found unexpected ':'" or len(text) > 50_000:
                raise
            try:
                documents = self._documents(_slow_events(text).__next__)
            except (ValueError, OverflowError, AssertionError):  # an escape that is no character, or a %YAML line
                raise fault from None
        return [entry for document in documents for entry in self._cards(document)] + self.run_on

    def _documents(self, next_event: Callable[[], Any]) -> list[Written]:
        self.next, size = next_event, self.size
        self.pending: list[tuple[Any, ...]] = []  # a syntax fault further on would explain these better
        self.run_on: list[Entry] = []
        documents = []
        try:
            while not isinstance(event := next_event(), events.StreamEndEvent):
                if isinstance(event, events.DocumentStartEvent):
                    documents.append(self._node(next_event(), 0))
                    if len(documents) > limits.CARDS:
                        raise _PastLimit(documents[-1].place, _TOO_MANY_CARDS)
        except MarkedYAMLError:
            self.size = size
            raise
        for fault in self.pending:
            self.faults.error(*fault)
        return documents

    def _cards(self, document: Written) -> list[Entry]:
        if isinstance(document, Text) and not document.text:
            return []
        if isinstance(document, Keys) and not document.pairs.keys() & {"id", "name"}:
            self.faults.error(document.place, "a card file must be a list of cards", _LIST_HINT)
            return [Entry(Keys(key.place, {"id": (key, key)}), broken=True) for key, _ in document.pairs.values()]
        entries = []
        for card in document.items if isinstance(document, Items) else [document]:
            if isinstance(card, Keys):
                entries.append(Entry(card, broken="<<" in card.pairs))
            elif isinstance(card, Items) or (isinstance(card, Text) and card.text):
                self.faults.error(card.place, "a card should be here, with keys such as `id:`", _LIST_HINT)
        return entries

    def _node(self, event: Any, depth: int) -> Written:
        start, end, kind = event.start_mark, event.end_mark, type(event)
        line = start.line + self.offset
        place = Place(self.file, line + 1, start.column + 1, max(1, end.column - start.column))
        before, outer = self.size, self.deepest
        self.size += 1
        self.deepest = depth
        node: Written
        if kind is events.ScalarEvent:
            text = event.value
            if len(text) > 8:  # it may be a list in itself
                self.size += len(text) // 64 + sum(map(text.count, ",;\n"))
            rest = "" if event.style else self._rest(end)
            node = Text(place, text, bool(event.style), rest if rest.lstrip().startswith("#") else "")
        elif kind is events.AliasEvent:
            node = self._alias(event.anchor, place, depth)
        elif depth >= limits.NESTING:
            raise _PastLimit(place, f"lists and keys may nest at most {limits.NESTING} deep")
        elif kind is events.SequenceStartEvent:
            node = Items(place, [])
            while type(inner := self.next()) is not events.SequenceEndEvent:
                node.items.append(self._node(inner, depth + 1))
                if not depth and len(node.items) > limits.CARDS:
                    raise _PastLimit(node.items[-1].place, _TOO_MANY_CARDS)
        else:
            node = self._keys(place, depth + 1)
        if self.size > limits.FIGURES:
            raise _PastLimit(place, f"a card file may hold at most {limits.FIGURES:,} values, aliases written out")
        if kind is not events.AliasEvent:
            if event.ctag is not None and event.tag != "tag:yaml.org,2002:str":
                self.pending.append((place, "YAML takes a word that starts with `!` for a tag", "Put it in quotes."))
                node = Faulty(place)
            if event.anchor and self._loses_text(event.anchor, node):
                message = "YAML takes a word that starts with `&` for a mark, and nothing uses this one"
                self.pending.append((place, message, "If it is text, put it in quotes."))
            if event.anchor:
                self.anchors[event.anchor] = node, self.size - before, self.deepest - depth
        self.deepest = max(outer, self.deepest)
        return node

    def _rest(self, mark: Any) -> str:
        """How the line goes on after a mark."""
        line = mark.line + self.offset
        return self.lines[line][mark.column : mark.column + 80] if line < len(self.lines) else ""

    def _loses_text(self, anchor: str, node: Written) -> bool:
        return isinstance(node, Text) and not (node.quoted or node.text.isdecimal() or anchor in self._aliases)

    @cached_property
    def _aliases(self) -> set[str]:
        return {name for line in self.lines for name in re.findall(r"\*([^\s,\]}*]+)", line)}

    def _alias(self, name: str, place: Place, depth: int) -> Written:
        if name not in self.anchors:
            hint = "Mark what it repeats with `&` further up. If this is text, put it in quotes."
            hint = self.faults.suggest(name, self.anchors, hint) if len(self.pending) < limits.CARD_FAULTS else hint
            self.pending.append((place, f"nothing above is marked {quote('&' + name)}", hint))
            return Faulty(place)
        node, size, height = self.anchors[name]
        self.size += size
        self.deepest = depth + height
        if self.deepest > limits.NESTING:
            raise _PastLimit(place, f"lists and keys may nest at most {limits.NESTING} deep")
        return node

    def _keys(self, place: Place, depth: int) -> Keys:
        pairs: dict[str, tuple[Text, Written]] = {}
        merged: dict[str, tuple[Text, Written]] = {}
        run_on = False  # into the next card, which lacks its dash
        while type(event := self.next()) is not events.MappingEndEvent:
            key, value = self._node(event, depth), self._node(self.next(), depth)
            if not isinstance(key, Text):
                self.pending.append((key.place, "a key must be a plain word", "If this is text, put it in quotes."))
            elif key.text == "<<":
                for other in value.items if isinstance(value, Items) else [value]:
                    if isinstance(other, Keys):
                        for name, pair in other.pairs.items():
                            merged.setdefault(name, pair)
                        continue
                    merged["<<"] = key, Faulty(key.place)
                    if not isinstance(other, Faulty):
                        self.pending.append((key.place, "`<<` needs keys to copy", "Write it as `<<: *name`."))
            elif (name := fold(key.text)) in pairs:
                if not run_on:
                    hint = "Keep one of them. If a new card starts here, put a dash before it."
                    first = pairs[name][0].place, "it is first given here"
                    self.pending.append((key.place, f"{quote(key.text)} is given twice", hint, first))
                run_on |= name == next(iter(pairs))
                if name == "id":
                    self.run_on.append(Entry(Keys(key.place, {name: (key, value)}), broken=True))
            else:
                if isinstance(value, Text) and not value.text:
                    key = key._replace(lone=not self._rest(event.end_mark).lstrip().startswith(":"))
                pairs[name] = key, value
        return Keys(next(iter(pairs.values()))[0].place if pairs else place, merged | pairs)
