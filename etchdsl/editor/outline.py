"""What one file shows without its game: its declarations, and what sort of thing each word is."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from etchdsl.diagnostics import Place, Report
from etchdsl.editor.analysis import Analysis
from etchdsl.editor.mending import FILLER, passages
from etchdsl.language import syntax
from etchdsl.language.parser import parse
from etchdsl.language.parser.grammar import spellings
from etchdsl.language.parser.lexer import Token, scan

COLORS = ("keyword", "variable", "string", "number", "comment")
_OUTSIDE_HOLES = re.compile(r"\{[^{}]*\}|((?:\\.|[^{\\])+)")


class Heading(NamedTuple):
    name: str
    word: str  # such as phase, value or field
    place: Place  # of the name
    last_line: int
    inner: list["Heading"]


def of_rules(file: str, rows: list[str]) -> Iterator[Heading]:
    for above, passage in passages(rows):
        is_written = passage.lines and passage.lines[0].kinds  # and not only a filler
        for node in _parsed("\n".join(passage.rows)) if is_written else []:
            node = node.declaration if isinstance(node, syntax.Replace) else node
            first, last = passage.lines[0].tokens, passage.lines[-1].tokens[-1].line + above
            word = first[first[0].text == "replace"].text
            name = getattr(node, "name", None)
            if isinstance(node, syntax.Title | syntax.Example):
                title, at = node.title.raw.strip() or word, node.title.place
            elif isinstance(name, syntax.Name) and name.text != FILLER:
                title, at = name.text, name.place
            else:
                title, at = re.split("[:#]", rows[above])[0].strip(), first[0].place(file)
            inner = [_inner(file, above, part, sort) for part, sort in _parts(node) if part.text != FILLER]
            yield Heading(title, word, at._replace(file=file, line=at.line + above), last, inner)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> list[syntax.Node]:
    return parse("", text, Report())


def _parts(node: syntax.Node) -> list[tuple[syntax.Name, str]]:
    if isinstance(node, syntax.Kind):
        return [(member, "member") for member in node.members if isinstance(member, syntax.Name)]
    lines = syntax.walk([part for role, part in vars(node).items() if role not in ("parameters", "field")])
    fields = [line.name for line in lines if isinstance(line, syntax.Field)]
    return [(name, "field") for name in sorted(fields, key=lambda name: name.place)]


def _inner(file: str, above: int, name: syntax.Name, word: str) -> Heading:
    place = name.place._replace(file=file, line=name.place.line + above)
    return Heading(name.text, word, place, place.line, [])


def of_cards(file: str, game: Analysis) -> Iterator[Heading]:
    for card in game.checked.cards.all:
        if (place := game.located(card.place)).file == file:
            yield Heading(card.id, "card", place, place.line, [])


def colored(file: str, rows: list[str]) -> list[tuple[Place, str]]:
    """Stretches in order, each with one of COLORS. Only the parser can tell a keyword from a name spelt like one."""
    found: list[tuple[Place, str]] = []
    for above, passage in passages(rows):
        for line in passage.lines:
            for token, kind in zip(line.tokens, line.kinds, strict=False):
                found += _colors(file, token._replace(line=token.line + above), kind)
    for number, row in enumerate(rows, 1):
        if "#" in row:
            tokens = scan(row, number)
            if (start := row.find("#", tokens[-1].end - 1 if tokens else 0)) >= 0:
                found.append((Place(file, number, start + 1, len(row) - start), "comment"))
    return sorted(found)


def _colors(file: str, token: Token, kind: str) -> Iterator[tuple[Place, str]]:
    if kind == "STRING":
        for words in filter(lambda match: match[1], _OUTSIDE_HOLES.finditer(token.text)):
            yield Place(file, token.line, token.column + words.start(), len(words[0])), "string"
    elif kind == "NUMBER":
        yield token.place(file), "number"
    elif token.kind == "NAME" and token.text in spellings():
        yield token.place(file), "variable" if kind == "NAME" else "keyword"
