"""Join the lines of a file into logical lines: one statement or heading each."""

from typing import NamedTuple

from etchdsl.language.parser.tokens import Token, scan

_LEADING = {"and", "or", "where", "with", "else", "otherwise", "+", "-", "*", "/"}
_TRAILING = _LEADING | {",", "=", "<", "<=", ">", ">=", "if", "is", "in", "not"}


class Line(NamedTuple):
    indent: int
    tokens: list[Token]


def logical_lines(rows: list[str]) -> list[Line]:
    physical = [
        Line(len(row[: tokens[0].column - 1].expandtabs(4)), tokens)
        for number, row in enumerate(rows, 1)
        if (tokens := scan(row, number))
    ]
    closes = _closing_lines(physical)
    lines: list[Line] = []
    bracketed_to = 0
    for line in physical:
        number = line.tokens[0].line
        if number <= bracketed_to or (lines and line.indent > lines[-1].indent and _goes_on(lines[-1], line)):
            lines[-1].tokens.extend(line.tokens)
        else:
            lines.append(line)
        bracketed_to = max(bracketed_to, closes.get(number, 0))
    return lines


def _closing_lines(lines: list[Line]) -> dict[int, int]:
    """For each line, the last line that closes one of its brackets. A bracket that never closes joins nothing."""
    opened: list[int] = []
    closes = {}
    for line in lines:
        for token in line.tokens:
            if token.text in ("(", "["):
                opened.append(token.line)
            elif token.text in (")", "]") and opened:
                closes[opened.pop()] = token.line
    return closes


def _goes_on(line: Line, deeper: Line) -> bool:
    head, last = [token.text for token in line.tokens[:2]], line.tokens[-1].text
    first, *rest = (token.text for token in deeper.tokens)
    if last == ":":
        return head[0] == "kind" or head in (["extend", "kind"], ["in", "force"])
    if last in _TRAILING and len(head) > 1:
        return True
    if first.startswith('"'):  # unless these are the answers of a menu that lacks its colon
        return head[0] != "offer" and not (head[0] == "choose" and head[-1].startswith('"'))
    if first == "if":
        return ":" not in rest
    return first in _LEADING and rest[:1] != [":"]
