"""Make half-typed rules readable, so that the checker can still say what the names around them mean.

A line that does not fit is cut where it breaks and finished with a filler, or else left blank. No word moves.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from etchdsl import limits
from etchdsl.language.parser import phrases
from etchdsl.language.parser.cursor import Cursor, Stuck
from etchdsl.language.parser.lexer import CLOSERS, DEDENT, INDENT, Token, ending, scan
from etchdsl.language.parser.lines import Line, logical_lines, physical_lines

FILLER = "_"
_TAILS = ("", ":", '""', f": {FILLER}", '"":')
# Each repair takes up to some hundreds of readings of its line.
_MOST_REPAIRS, _LONGEST_REPAIRED = 5, 100


class ReadLine(NamedTuple):
    start: Cursor
    tokens: list[Token]  # as they are written
    kinds: list[str]  # what the grammar took them for, as far as the line is kept


class Passage(NamedTuple):
    """A declaration, and the rows up to the next. Its lines count from its own first row."""

    rows: list[str]
    lines: list[ReadLine]


def mended(rows: list[str]) -> str:
    return "\n".join(row for _, passage in passages(rows) for row in passage.rows)


def passages(rows: list[str]) -> Iterator[tuple[int, Passage]]:
    """Each with the number of rows above it."""
    if sum(map(len, rows)) > limits.RULES_CHARACTERS:
        return
    starts = [line.tokens[0].line - 1 for line in logical_lines(list(physical_lines(rows))) if not line.indent]
    for start, end in pairwise(sorted({0, *starts, len(rows)})):
        yield start, _passage(tuple(rows[start:end]))


@lru_cache(maxsize=4096)
def _passage(written: tuple[str, ...]) -> Passage:
    rows, read, repairs = list(written), [], 0
    cursor, indents = Cursor.before("start"), [0]
    lines = logical_lines(list(physical_lines(rows)))
    for line, following in pairwise([*lines, None]):
        assert line
        start = _at_depth(cursor, indents, line) if len(line.tokens) <= limits.LINE_WORDS else None
        opens = following is not None and following.indent > line.indent
        kept, addition = line.tokens, ""
        after = start and _read(start, kept, opens)
        if start and not after and repairs < _MOST_REPAIRS and len(kept) < _LONGEST_REPAIRED:
            repairs += 1
            kept, addition, after = _repaired(start, line, opens)
        if start:
            read.append(ReadLine(start, line.tokens, after.kinds[: len(kept)] if after else []))
        if after:
            cursor, indents = after, [*(indent for indent in indents if indent < line.indent), line.indent]
        if addition or not after or kept != line.tokens:
            _cut(rows, line, kept if after else [], addition)
    if len(indents) > 1 and not cursor.accepts(DEDENT) and not rows[-1].strip():
        rows[-1] = f"{' ' * indents[-1]}otherwise {FILLER}"  # only a value's cases can be unfinished in this way
    return Passage(rows, read)


def _at_depth(cursor: Cursor, indents: list[int], line: Line) -> Cursor | None:
    if line.indent < indents[-1] and line.indent not in indents:
        return None
    marks = [INDENT] if line.indent > indents[-1] else [DEDENT for indent in indents if indent > line.indent]
    result = cursor.read([line.tokens[0]._replace(kind=mark, text="") for mark in marks])
    return result if isinstance(result, Cursor) else None


def _read(start: Cursor, tokens: list[Token], opens: bool) -> Cursor | None:
    """The cursor after a whole line, if it fits and opens a block just where one follows."""
    result = start.read([*tokens, ending(tokens)]) if tokens else None
    return result if isinstance(result, Cursor) and result.accepts(INDENT) == opens else None


def _repaired(start: Cursor, line: Line, opens: bool) -> tuple[list[Token], str, Cursor | None]:
    result = start.read(line.tokens)
    sound = result.at if isinstance(result, Stuck) else len(line.tokens)
    for length in dict.fromkeys([*range(sound, max(0, sound - 3), -1), 0]):
        kept = line.tokens[:length]
        for addition in _additions(start, kept):
            if after := _read(start, [*kept, *scan(addition, 1)], opens):
                return kept, addition, after
    return [], "", None


def _additions(start: Cursor, kept: list[Token]) -> Iterator[str]:
    """Ways to finish a line, the shortest first."""
    closers: list[str] = []
    for token in kept:
        if token.text in CLOSERS:
            closers.insert(0, CLOSERS[token.text])
        elif token.text in closers[:1]:
            del closers[0]
    for operand in ("", FILLER):
        closed = " ".join([operand, *closers])
        if isinstance(so_far := start.read([*kept, *scan(closed, 1)]), Cursor):
            onward = ["", *(f"{word} {FILLER}" for word in phrases.spelt(so_far.expected()))]
            yield from (f"{closed} {words} {tail}".strip() for words, tail in product(onward, _TAILS))


def _cut(rows: list[str], line: Line, kept: list[Token], addition: str) -> None:
    first = line.tokens[0]
    number, column = (kept[-1].line, kept[-1].end) if kept else (first.line, first.column)
    rows[number - 1] = rows[number - 1][: column - 1] + (f" {addition}" if kept else addition)
    for later in range(number, line.tokens[-1].line):
        rows[later] = ""
