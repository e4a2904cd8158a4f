"""Join the lines of a file into logical lines: one statement or heading each."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from etchdsl.language.parser.lexer import ODD_SPACES, QUOTES, Token, ending, scan

_LEADING = {"and", "or", "where", "with", "else", "otherwise", "+", "-", "*", "/"}
_TRAILING = _LEADING | {",", "=", "<", "<=", ">", ">=", "if", "is", "in", "not"}


class Line(NamedTuple):
    indent: int
    tokens: list[Token]

    def ended(self) -> list[Token]:
        return [*self.tokens, ending(self.tokens)]


def physical_lines(rows: list[str]) -> Iterator[Line]:
    for number, row in enumerate(rows, 1):
        if row and (tokens := scan(row, number)):
            yield Line(len(row[: tokens[0].column - 1].expandtabs(4)), tokens)


def logical_lines(physical: list[Line]) -> list[Line]:
    closes = _closing_lines(physical)
    lines: list[Line] = []
    bracketed_to = 0
    for line in physical:
        number = line.tokens[0].line
        if number <= bracketed_to or (line.indent > _margin(lines) and _goes_on(lines[-1], line)):
            lines[-1].tokens.extend(line.tokens)
        else:
            lines.append(line)
        bracketed_to = max(bracketed_to, closes.get(number, 0))
    return lines


def _margin(lines: list[Line]) -> float:
    """The depth beyond which a line may go on with the last of these."""
    if not lines:
        return math.inf
    after_a_heading = len(lines) > 1 and lines[-2].tokens[-1].text == ":"
    if after_a_heading and lines[-1].indent <= lines[-2].indent:
        # The first line of a block lacks its indentation, so the deeper lines are its fellows.
        return math.inf
    return lines[-1].indent


def _closing_lines(lines: list[Line]) -> dict[int, int]:
    """For each line, the last line that closes one of its brackets.

    A bracket that never closes joins nothing.
    """
    opened: list[Line] = []
    closes = {}
    last = ""
    for line in lines:
        attached = last in _TRAILING or last in ("(", "[") or line.tokens[0].text in (")", "]", *_LEADING)
        if opened and line.indent <= opened[0].indent and not attached:
            opened.clear()
        for token in line.tokens:
            if token.text in ("(", "["):
                opened.append(line)
            elif token.text in (")", "]") and opened:
                closes[opened.pop().tokens[0].line] = token.line
        last = line.tokens[-1].text
    return closes


def _goes_on(line: Line, deeper: Line) -> bool:
    head, last = [token.text for token in line.tokens[:2]], line.tokens[-1].text
    first, *rest = (token.text for token in deeper.tokens)
    if last == ":":
        return head[0] == "kind" or head in (["extend", "kind"], ["in", "force"])
    if last in _TRAILING and len(head) > 1:
        return True
    if first.startswith(QUOTES):  # unless these are the answers of a menu that lacks its colon
        is_menu = head[0] == "choose" and len(head) > 1 and head[1].startswith(QUOTES)
        return head[0] != "offer" and not is_menu
    if head[0] in ("value", "else", "repeat", "trait") and len(line.tokens) < 3:
        return False  # a heading that lacks its colon
    if first == "if":
        return ":" not in rest
    if first == "for":
        return rest[:1] == ["each"] and head[0].startswith(QUOTES)
    return (first in (*_LEADING, "then") or rest[:1] == ["by"]) and rest[:1] != [":"]


def tabs(rows: list[str], lines: list[Line]) -> dict[int, int]:
    """By line, the column of the first tab in its indentation."""
    found = {}
    for line in lines:
        first = line.tokens[0]
        indentation = rows[first.line - 1][: first.column - 1]
        if "\t" in indentation:
            found[first.line] = indentation.index("\t") + 1
    return found


def odd_spaces(rows: list[str], lines: list[Line]) -> dict[int, int]:
    """By line, the column of the first odd space that is not in a text or a comment."""
    if all(row.isascii() for row in rows):
        return {}
    odd_space = re.compile(f"[{ODD_SPACES}]")
    found: dict[int, int] = {}
    number = end = 0
    for line in lines:
        for token in line.tokens:
            start = end - 1 if token.line == number else 0
            if space := odd_space.search(rows[token.line - 1], start, token.column - 1):
                found.setdefault(token.line, space.start() + 1)
            number, end = token.line, token.end
    return found
