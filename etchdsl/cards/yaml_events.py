"""The events of ruamel.yaml's parser, for the YAML that people type."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, StreamMark
from ruamel.yaml.parser import Parser
from ruamel.yaml.scanner import Scanner

_STARTS_NODE = re.compile(r"-\s|.*:(\s|$)")
_COLON = re.compile(" *:")
_ANCHOR_AND_TAG = re.compile(r"(?:[&!]\S*\s*(?:#.*\s+)*)*")


class _Scanner(Scanner):
    """The parser asks about each token some six times, and the plain scanner looks ahead afresh for each."""

    reader: Any = None
    _next: Any = None

    def __init__(self, loader: YAML) -> None:
        self.reader = loader.reader
        super().__init__(loader)

    def peek_token(self) -> Any:
        self._next = self._next or super().peek_token()
        return self._next

    def check_token(self, *choices: Any) -> bool:
        token = self._next or self.peek_token()
        return isinstance(token, choices) if choices else token is not None

    def get_token(self) -> Any:
        self._next = None
        return super().get_token()


class _Parser(Parser):
    """The plain one asks the loader for its scanner at every use, as the plain scanner does for its reader."""

    scanner: Any = None

    def __init__(self, loader: YAML) -> None:
        self.scanner = loader.scanner
        super().__init__(loader)


def parse(text: str) -> Iterator[Any]:
    """Raises MarkedYAMLError for every fault."""
    spaced = "\n".join(map(_without_tabs, text.split("\n"))) if "\t" in text else text
    mark = end = StreamMark("", 0, 0, 0)
    try:
        for event in _events(spaced):
            mark = event.start_mark
            if isinstance(event, events.ScalarEvent):
                source = text[mark.index : event.end_mark.index]
                if "\t" in source:
                    event.value = _with_tabs(source, event)
                if "\\" in source:  # JSON writes an emoji as two escapes. One of them alone is no character.
                    event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16")
                if not source and (colon := _COLON.match(spaced, end.index)):
                    # The parser places a blank value at whatever follows, which may be lines below its key.
                    after = StreamMark("", colon.end(), end.line, end.column + len(colon[0]))
                    event.start_mark = event.end_mark = after
            end = event.end_mark
            yield event
    except (ValueError, OverflowError) as fault:
        raise MarkedYAMLError(problem="an escape is no character", problem_mark=mark) from fault
    except AssertionError as fault:
        raise MarkedYAMLError(problem="unknown version of YAML", problem_mark=mark) from fault


def _without_tabs(line: str) -> str:
    """YAML allows a tab wherever it does not indent, but the parser takes one only in some places."""
    rest = line.lstrip(" \t")
    indents = rest and not rest.startswith("#") and (line.startswith("\t") or _STARTS_NODE.match(rest))
    start = len(line) - len(rest) if indents else 0
    return line[:start] + line[start:].replace("\t", " ")


def _events(text: str) -> Iterator[Any]:
    # The optional C parser knows only an older YAML, so a file would load on some computers and not on others.
    yaml = YAML(typ="base", pure=True)
    yaml.Scanner, yaml.Parser = _Scanner, _Parser
    yield from yaml.parse(text)


def _with_tabs(source: str, scalar: Any) -> str:
    """The text of a scalar, with the tabs that belong to it."""
    source = _ANCHOR_AND_TAG.sub("", source, count=1)
    if not scalar.style:
        lines = "\n".join(line.strip(" \t") for line in source.split("\n"))
        return re.sub(r"\n(\n*)", lambda breaks: breaks[1] or " ", lines)
    if scalar.style in "|>":
        return _block_with_tabs(source, scalar.value)
    (alone,) = (event for event in _events(source) if isinstance(event, events.ScalarEvent))
    return str(alone.value)


def _block_with_tabs(source: str, value: str) -> str:
    """A block holds each of its lines letter for letter, less the indentation."""
    spaced, pieces, done = value.replace("\t", " "), [], 0
    for line in source.split("\n")[1:]:
        if words := line.lstrip(" \t"):
            start = spaced.index(words.replace("\t", " "), done)
            gap = spaced[done:start]
            kept = min(len(gap) - len(gap.rstrip(" ")), len(line) - len(words))  # of the line's own indentation
            pieces += [value[done : start - kept], line[-len(words) - kept :]]
            done = start + len(words)
    return "".join(pieces) + value[done:]
