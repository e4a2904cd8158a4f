"""Turn the automaton's steps into syntax nodes, without recursion."""

import re
from collections.abc import Callable
from typing import Any

from etchdsl import limits
from etchdsl.diagnostics import Place, Report
from etchdsl.language import syntax
from etchdsl.language.parser.automaton import Step
from etchdsl.language.parser.nodes import BUILDERS, Several
from etchdsl.language.parser.table import table
from etchdsl.language.parser.tokens import Token

_PIECE = re.compile(r"\\(?P<escaped>.)|\{(?P<hole>[^{}]*)\}|(?P<open>\{)|[^\\{]+")
_CARD = re.compile(r"(\w+)(?:~(\d+))?(?:@(\d+))?")

# What was built, its first token, the last token on that line, and the depth of the tree beneath it.
_Built = tuple[Any, Token, Token, int]


class Builder:
    def __init__(self, file: str, report: Report, hole: Callable[[str, int, int], syntax.Expr | None]) -> None:
        self.file, self.report, self.hole = file, report, hole

    def build(self, steps: list[Step], row_ends: dict[int, int]) -> Any:
        """`row_ends` has the column after the last token of each line."""
        rules = table().rules
        stack: list[_Built] = []
        for step in steps:
            if not isinstance(step, int):
                stack.append((self._leaf(step) if step.text else None, step, step, 0))
                continue
            _, size, builder, positions, transparent = rules[step]
            if size == 0:
                return []  # only a file can be empty
            if size == 1 and transparent:
                continue
            parts = stack[-size:]
            del stack[-size:]
            first, last = parts[0][1], parts[-1][2]
            children = Several()
            for position in positions:
                child = None if position is None else parts[position][0]
                if type(child) is not Several:
                    children.append(child)
                elif children:
                    children += child
                else:
                    children = child  # no copy, so that a long list grows in linear time
            depth = max(part[3] for part in parts)
            if not builder:
                stack.append((children, first, last, depth))
            elif transparent and len(children) == 1:
                stack.append((children[0], first, last, depth))
            else:
                end = last.end if last.line == first.line and last.text else row_ends[first.line]
                place = Place(self.file, first.line, first.column, end - first.column)
                stack.append((BUILDERS[builder](place, *children), first, last, depth))
        return stack[0][0]

    def _leaf(self, token: Token) -> syntax.Expr:
        place = Place(self.file, token.line, token.column, len(token.text))
        if token.kind == "NUMBER":
            return syntax.Number(place, self._number(token.text, place))
        if token.kind == "STRING":
            return self._text(token.text[1:-1], place)
        if token.kind == "CARD" and (card := _CARD.fullmatch(token.text)):
            copy, level = (digits and self._number(digits, place) for digits in card.group(2, 3))
            return syntax.CardName(place, card[1], copy, level)
        return syntax.Name(place, token.text)

    def _number(self, digits: str, place: Place) -> int:
        digits = digits.lstrip("0") or "0"
        if len(digits) < 20 and int(digits) <= limits.NUMBER:
            return int(digits)
        self.report.error(place, f"this number is over the limit of {limits.NUMBER:,}", "Count in larger units.")
        return 1

    def _text(self, inside: str, place: Place) -> syntax.Text:
        parts: list[str | syntax.Expr] = []
        raw = ""
        for piece in _PIECE.finditer(inside):
            column = place.column + 1 + piece.start()
            # Any other backslash is the designer's own, as in a Windows path.
            plain = piece["escaped"] if piece["escaped"] in ("{", "}", '"', "\\") else piece[0]
            raw += plain
            if piece["open"]:
                hint = "Close the formula with `}`. For a brace that is only text, write `\\{`."
                self.report.error(place._replace(column=column, length=1), "this `{` is never closed", hint)
                break
            if piece["hole"] is not None:
                if formula := self.hole(piece["hole"], place.line, column + 1):
                    parts.append(formula)
            elif parts and isinstance(parts[-1], str):
                parts[-1] += plain
            else:
                parts.append(plain)
        return syntax.Text(place, parts, raw)
