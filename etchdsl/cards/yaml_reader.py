"""Read YAML or JSON. Only the parser's events are used, so YAML never guesses a type or builds an object."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ruamel.yaml import events
from ruamel.yaml.error import MarkedYAMLError

from etchdsl import limits
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.nodes import Faulty, Items, Keys, Node, Record, Text, is_blank
from etchdsl.cards.text import fold, quote
from etchdsl.cards.yaml_events import parse
from etchdsl.cards.yaml_faults import explain, salvage
from etchdsl.diagnostics import Place

# YAML refuses most of these, and takes the rest for line ends that editors do not show.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_CARD_START = re.compile(r"^( *)-(?:\s|$)", re.MULTILINE)
_TOO_MANY_CARDS = f"a file may hold at most {limits.CARDS:,} cards"
_TOO_DEEP = f"lists and keys may nest at most {limits.NESTING} deep"
_QUOTE_HINT = "If this is text, put it in quotes."
_NULLS = ("null", "Null", "NULL", "~")
_STANDARD = "tag:yaml.org,2002:"
# These change nothing, since the declared type decides.
_TAGS = {f"{_STANDARD}{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map", "merge")}

Pairs = dict[str, tuple[Text, Node]]


class _PastLimit(Exception):
    """Holds a place and a message. It ends the reading of the file."""


class _Anchor(NamedTuple):
    node: Node
    size: int  # values in it, aliases written out
    height: int


def read_yaml(file: str, text: str, faults: FaultLog) -> list[Node | Record] | None:
    """The file's documents, and the cards that are known only by name after a fault. None if it cannot be read."""
    if file.lower().endswith(".json") and not _is_json(file, text, faults):
        return None
    if unseen := _UNSEEN.search(text):
        at = unseen.start()
        place = Place(file, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
        faults.error(place, f"there is an invisible character here (U+{ord(unseen[0]):04X})", "Delete it.")
        text = _UNSEEN.sub(" ", text)
    lines = text.split("\n")
    starts = _card_starts(text, lines)
    try:
        _check_size(file, text, lines, starts)
        try:
            return _Composer(file, lines, faults).documents(0, len(lines))
        except MarkedYAMLError:
            return _Composer(file, lines, faults).card_by_card(starts)
    except _PastLimit as past:
        place, message = past.args
        faults.error(place, message, "That is far more than a game needs. Simplify or split the file.")
        return None


def _is_json(file: str, text: str, faults: FaultLog) -> bool:
    """YAML would take some slips in JSON, such as a comment, for text."""
    try:
        json.loads(text, parse_int=str, strict=False)
    except json.JSONDecodeError as fault:
        hint = "Look for a missing or stray comma, quote or bracket. JSON has no comments."
        faults.error(Place(file, fault.lineno, fault.colno), "this cannot be read as JSON", hint)
        return False
    except RecursionError:
        faults.error(Place(file), _TOO_DEEP, "Simplify the file.")
        return False
    return True


def _check_size(file: str, text: str, lines: list[str], starts: list[int]) -> None:
    """What can be refused without parsing, which would take many seconds."""
    if len(starts) > limits.CARDS:
        raise _PastLimit(Place(file, starts[limits.CARDS] + 1), _TOO_MANY_CARDS)
    if len(lines) + sum(map(text.count, ",;:")) > limits.FIGURES:
        message = f"a card file may hold at most {limits.FIGURES:,} lines, keys and values"
        raise _PastLimit(Place(file), message)
    for number, line in enumerate(lines, 1):
        # An escape takes up to six characters for one. Shorter values are measured once they are parsed.
        if len(line) > limits.TEXT and max(map(len, line.split(","))) > 7 * limits.TEXT:
            message = f"a value here is over the limit of {limits.TEXT:,} characters"
            raise _PastLimit(Place(file, number), message)


def _card_starts(text: str, lines: list[str]) -> list[int]:
    """The lines whose dash is indented like the file's first."""
    first = _CARD_START.search(text)
    dash = re.compile(rf"{first[1] if first else ''}-(\s|$)")
    return [at for at, line in enumerate(lines) if dash.match(line)]


def _bracket_depth(text: str) -> int:
    steps = (1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", text))
    return max(accumulate(steps), default=0)


def _as_word(text: Text) -> Text:
    return text._replace(text=text.null, null="") if text.null else text


class _Composer:
    """Builds nodes from events, and measures them as it goes."""

    def __init__(self, file: str, lines: list[str], faults: FaultLog) -> None:
        self.file, self.lines, self.faults = file, lines, faults
        self.anchors: dict[str, _Anchor] = {}
        self.size = 0  # values so far, aliases written out
        self.deepest = 0

    def card_by_card(self, starts: list[int]) -> list[Node | Record]:
        """Parsing each card alone finds every card's syntax fault in one run, and keeps the sound cards."""
        found: list[Node | Record] = []
        for start, end in pairwise([0, *starts[1:], len(self.lines)]):
            size = self.size
            try:
                found += self.documents(start, end)
            except MarkedYAMLError as fault:
                self.size = size
                place, text = Place(self.file, start + 1), "\n".join(self.lines[start:end])
                if _bracket_depth(text) > limits.NESTING:  # the parser is slow on each such card
                    raise _PastLimit(place, _TOO_DEEP) from None
                self.faults.error(*explain(fault, self.file, self.lines, start, end))
                found += salvage(self.file, self.lines, start, end)
                for name in re.findall(r"&([^\s,\]}]+)", text):
                    self.anchors.setdefault(name, _Anchor(Faulty(place), 1, 0))
        return found

    def documents(self, start: int, end: int) -> list[Node | Record]:
        self.events: Iterator[Any] = parse("\n".join(self.lines[start:end]) + "\n")
        self.offset = start
        self.pending: list[tuple[Any, ...]] = []  # a syntax fault further on would explain these better
        self.run_on: list[Record] = []  # cards that lack their dash
        documents = []
        for event in self.events:
            if isinstance(event, events.DocumentStartEvent):
                documents.append(self._node(next(self.events), 0))
                if len(documents) > limits.CARDS:
                    raise _PastLimit(documents[-1].place, _TOO_MANY_CARDS)
        for fault in self.pending:
            self.faults.error(*fault)
        return [*documents, *self.run_on]

    def _node(self, event: Any, depth: int) -> Node:
        start, end = event.start_mark, event.end_mark
        length = max(1, end.column - start.column)
        place = Place(self.file, start.line + self.offset + 1, start.column + 1, length)
        size_before, deepest_before = self.size, self.deepest
        self.size += 1
        self.deepest = depth
        node: Node
        if isinstance(event, events.ScalarEvent):
            node = self._text(event, place)
        elif isinstance(event, events.AliasEvent):
            node = self._alias(event.anchor, place, depth)
        elif depth >= limits.NESTING:
            raise _PastLimit(place, _TOO_DEEP)
        elif isinstance(event, events.SequenceStartEvent):
            node = self._items(place, depth + 1)
        else:
            node = self._keys(place, depth + 1)
        if self.size > limits.FIGURES:
            message = f"a card file may hold at most {limits.FIGURES:,} values, aliases written out"
            raise _PastLimit(place, message)
        if not isinstance(event, events.AliasEvent) and (event.anchor or event.tag):
            node = self._check_marks(event, place, node)
            if event.anchor:
                node = node._replace(is_model=True) if isinstance(node, Keys) else node
                self.anchors[event.anchor] = _Anchor(node, self.size - size_before, self.deepest - depth)
        self.deepest = max(deepest_before, self.deepest)
        return node

    def _text(self, event: Any, place: Place) -> Text:
        text = event.value
        if len(text) > 8:  # it may be a list in itself
            self.size += len(text) // 64 + sum(map(text.count, ",;\n"))
        if event.style:
            return Text(place, text, quoted=True)
        rest = self._rest(event.end_mark)
        comment = rest if rest.lstrip().startswith("#") else ""
        if text in _NULLS and event.tag != f"{_STANDARD}str":
            return Text(place, "", comment=comment, null=text)
        return Text(place, text, comment=comment)

    def _items(self, place: Place, depth: int) -> Items:
        items: list[Node] = []
        while not isinstance(event := next(self.events), events.SequenceEndEvent):
            items.append(self._node(event, depth))
            if depth == 1 and len(items) > limits.CARDS:
                raise _PastLimit(items[-1].place, _TOO_MANY_CARDS)
            if len(items) > limits.MENU:
                raise _PastLimit(place, f"a list may hold at most {limits.MENU:,} items")
        return Items(place, items)

    def _check_marks(self, event: Any, place: Place, node: Node) -> Node:
        """A tag or an anchor may be the first word of some text, which would be lost."""
        if isinstance(node, Text) and event.tag is not None and event.tag not in _TAGS:
            message = "YAML takes a word that starts with `!` for a tag"
            self.pending.append((place, message, "Put it in quotes."))
            return Faulty(place)
        if event.anchor and self._loses_text(event.anchor, node):
            message = "YAML takes a word that starts with `&` for a mark, and nothing uses this one"
            self.pending.append((place, message, "If it is text, put it in quotes."))
        return node

    def _rest(self, mark: Any) -> str:
        """How the line goes on after a mark."""
        line = mark.line + self.offset
        return self.lines[line][mark.column : mark.column + 80] if line < len(self.lines) else ""

    def _loses_text(self, anchor: str, node: Node) -> bool:
        if not isinstance(node, Text) or node.quoted:
            return False
        if node.text.isdecimal() and re.match(r"\w", anchor):
            return False
        return anchor not in self._aliases

    @cached_property
    def _aliases(self) -> set[str]:
        return {name for line in self.lines for name in re.findall(r"\*([^\s,\]}*]+)", line)}

    def _alias(self, name: str, place: Place, depth: int) -> Node:
        if name not in self.anchors:
            hint = f"Mark what it repeats with `&` further up. {_QUOTE_HINT}"
            if len(self.pending) < limits.CARD_FAULTS:
                hint = self.faults.suggest(name, self.anchors, hint)
            self.pending.append((place, f"nothing above is marked {quote('&' + name)}", hint))
            return Faulty(place)
        node, size, height = self.anchors[name]
        self.size += size
        self.deepest = depth + height
        if self.deepest > limits.NESTING:
            raise _PastLimit(place, _TOO_DEEP)
        return node

    def _keys(self, place: Place, depth: int) -> Keys:
        pairs: Pairs = {}
        merged: Pairs = {}
        run_on = False  # into the next card, which lacks its dash
        while not isinstance(event := next(self.events), events.MappingEndEvent):
            key = self._node(event, depth)
            value = self._node(next(self.events), depth)
            if isinstance(key, Text):
                key = _as_word(key)
                if isinstance(value, Text) and value.null.startswith("N") and fold(key.text) in ("id", "name"):
                    value = _as_word(value)  # a card may well be called Null
            if not isinstance(key, Text):
                self.pending.append((key.place, "a key must be a plain word", _QUOTE_HINT))
            elif not key.text and not key.quoted:
                raise MarkedYAMLError(problem="a colon has no key", problem_mark=event.start_mark)
            elif key.text == "<<":
                self._merge(key, value, merged)
            elif (name := fold(key.text)) in pairs:
                if not run_on:
                    hint = "Keep one of them. If a new card starts here, put a dash before it."
                    first = pairs[name][0].place, "it is first given here"
                    self.pending.append((key.place, f"{quote(key.text)} is given twice", hint, first))
                run_on |= name == next(iter(pairs))
                if name == "id":
                    self.run_on.append(Record(Keys(key.place, {name: (key, value)}), broken=True))
            else:
                if is_blank(value):
                    key = key._replace(lone=not self._rest(event.end_mark).lstrip().startswith(":"))
                pairs[name] = key, value
        if pairs:
            first_key, _ = next(iter(pairs.values()))
            place = first_key.place
        return Keys(place, merged | pairs)

    def _merge(self, key: Text, value: Node, merged: Pairs) -> None:
        """A merge that fails leaves the key `<<`, so that the card's missing fields are no further faults."""
        for other in value.items if isinstance(value, Items) else [value]:
            if isinstance(other, Keys):
                for name, pair in other.pairs.items():
                    merged.setdefault(name, pair)
                continue
            merged["<<"] = key, Faulty(key.place)
            if not isinstance(other, Faulty):
                self.pending.append((key.place, "`<<` needs keys to copy", "Write it as `<<: *name`."))
