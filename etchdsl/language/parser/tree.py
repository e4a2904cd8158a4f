"""Turn the automaton's steps into syntax nodes, without recursion."""

import re
from collections.abc import Callable
from typing import Any

from etchdsl import limits
from etchdsl.diagnostics import Place
from etchdsl.language import syntax
from etchdsl.language.parser.automaton import Step
from etchdsl.language.parser.nodes import BUILDERS, Several
from etchdsl.language.parser.table import table
from etchdsl.language.parser.tokens import Token

_PIECE = re.compile(r"\\(?P<escaped>.)|\{(?P<hole>[^{}]*)\}|(?P<open>\{)|[^\\{]+")
_CARD = re.compile(r"(\w+)(?:~(\d+))?(?:@(\d+))?")
_NESTS = (syntax.Expr, syntax.Statement)

# What was built, its first token, the last token on that line, and the depth of the tree beneath it.
_Built = tuple[Any, Token, Token, int]


class Builder:
    """`hole` parses the text between braces, given its line and column."""

    def __init__(
        self, file: str, error: Callable[[Place, str, str], None], hole: Callable[[str, int, int], syntax.Expr | None]
    ) -> None:
        self.file, self.error, self.hole = file, error, hole

    def build(self, steps: list[Step]) -> Any:
        """What the steps reduce to, or None after reporting that it is too deep for the passes that recurse."""
        row_ends = {step.line: step.end for step in steps if not isinstance(step, int) and step.text}
        rules = table().rules
        stack: list[_Built] = []
        for step in steps:
            if not isinstance(step, int):
                stack.append((self._leaf(step) if step.text else None, step, step, 0))
                continue
            _, size, builder, positions, transparent = rules[step]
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
                built = BUILDERS[builder](place, *children)
                if builder == "value":
                    depth += len(children) - 3  # each case nests in the one before
                elif isinstance(built, _NESTS) and not (children and built is children[0]):
                    depth += 1
                if depth > limits.CHAIN:
                    message = f"this is over the limit of {limits.CHAIN} operators, cases or `else if`s in a row"
                    self.error(place, message, "Split it into values or procedures with names of their own.")
                    return None
                stack.append((built, first, last, depth))
        return stack[0][0]

    def _leaf(self, token: Token) -> syntax.Expr:
        place = token.place(self.file)
        if token.kind == "NUMBER":
            return syntax.Number(place, self._number(token.text, place))
        if token.kind == "STRING":
            return self._text(token.text[1:-1], place)
        if token.kind == "CARD" and (card := _CARD.fullmatch(token.text)):
            copy, level = (self._number(digits, place) if digits else None for digits in card.group(2, 3))
            return syntax.CardName(place, card[1], copy, level)
        return syntax.Name(place, token.text)

    def _number(self, digits: str, place: Place) -> int:
        digits = digits.lstrip("0") or "0"
        if len(digits) < 20 and int(digits) <= limits.NUMBER:
            return int(digits)
        self.error(place, f"this number is over the limit of {limits.NUMBER:,}", "Count in larger units.")
        return 1

    def _text(self, inside: str, place: Place) -> syntax.Text:
        parts: list[str | syntax.Expr] = []
        raw: list[str] = []
        plain_from = 0
        for piece in _PIECE.finditer(inside):
            column = place.column + 1 + piece.start()
            if piece["open"]:
                hint = "Close the formula with `}`. For a brace that is only text, write `\\{`."
                self.error(place._replace(column=column, length=1), "this `{` is never closed", hint)
                break
            if piece["hole"] is not None:
                if not (formula := self.hole(piece["hole"], place.line, column + 1)):
                    break
                parts += ["".join(raw[plain_from:]), formula]
                plain_from = len(raw) + 1
            # Any other backslash is the designer's own, as in a Windows path.
            raw.append(piece["escaped"] if piece["escaped"] in ("{", "}", '"', "\\") else piece[0])
        parts.append("".join(raw[plain_from:]))
        return syntax.Text(place, [part for part in parts if part], "".join(raw))
