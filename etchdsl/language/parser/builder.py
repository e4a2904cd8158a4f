"""Turn Lark's tree into syntax nodes. It may be thousands deep, so nothing here recurses."""

import re
from collections.abc import Callable
from typing import Any

import lark

from etchdsl import limits
from etchdsl.diagnostics import Place
from etchdsl.language import syntax
from etchdsl.language.parser.grammar import Inlined
from etchdsl.language.parser.lexer import Token
from etchdsl.language.parser.nodes import Several, builder_of

_PIECE = re.compile(r"\\(?P<escaped>.)|\{(?P<hole>[^{}]*)\}|(?P<open>\{)|[^\\{]+")
_CARD = re.compile(r"(\w+)(?:~(\d+))?(?:@(\d+))?")
_NESTS = (syntax.Expr, syntax.Statement)


class Builder:
    """`hole` parses the text between braces, given its line and column."""

    def __init__(
        self, file: str, error: Callable[[Place, str, str], None], hole: Callable[[str, int, int], syntax.Expr | None]
    ) -> None:
        self.file, self.error, self.hole = file, error, hole

    def build(self, tree: lark.Tree[lark.Token], tokens: list[Token]) -> Any:
        """The tree's nodes, or None after reporting that it is too deep for the passes that recurse."""
        row_ends = {token.line: token.end for token in tokens if token.text}
        built: list[Any] = []  # nodes that await their parent
        depths: list[int] = []  # of each of those
        waiting: list[Any] = [tree]
        while waiting:
            part = waiting.pop()
            if part is None or isinstance(part, lark.Token):
                built.append(None if part is None else self._leaf(part))
                depths.append(0)
            elif isinstance(part, Inlined):
                waiting += reversed(part.parts)
            elif isinstance(part, lark.Tree):
                waiting.append((part, len(built)))  # comes up again once its children are built
                waiting += reversed(part.children)
            else:
                tree, first_child = part
                place = self._place(tree, row_ends)
                node, depth = _node(tree.data, place, built[first_child:], max(depths[first_child:], default=0))
                if depth > limits.CHAIN:
                    message = f"this is over the limit of {limits.CHAIN} operators, cases or `else if`s in a row"
                    hint = "Split it into values or procedures with names of their own."
                    self.error(place, message, hint)
                    return None
                nodes = node if isinstance(node, Several) else [node]
                built[first_child:], depths[first_child:] = nodes, [depth] * len(nodes)
        return built[0]

    def _place(self, tree: lark.Tree[lark.Token], row_ends: dict[int, int]) -> Place:
        span = tree.meta
        end = span.end_column if span.end_line == span.line else row_ends[span.line]
        return Place(self.file, span.line, span.column, end - span.column)

    def _leaf(self, token: lark.Token) -> syntax.Expr:
        assert token.line and token.column
        text = token.value
        place = Place(self.file, token.line, token.column, len(text))
        if token.type == "NUMBER":
            return syntax.Number(place, self._number(text, place))
        if token.type == "STRING":
            return self._text(text[1:-1], place)
        if token.type == "CARD" and (card := _CARD.fullmatch(text)):
            copy = self._number(card[2], place) if card[2] else None
            level = self._number(card[3], place) if card[3] else None
            return syntax.CardName(place, card[1], copy, level)
        return syntax.Name(place, text)

    def _number(self, digits: str, place: Place) -> int:
        digits = digits.lstrip("0") or "0"
        if len(digits) < 20 and int(digits) <= limits.NUMBER:
            return int(digits)
        message = f"this number is over the limit of {limits.NUMBER:,}"
        self.error(place, message, "Count in larger units.")
        return 1

    def _text(self, inside: str, place: Place) -> syntax.Text:
        parts: list[str | syntax.Expr] = []
        raw: list[str] = []
        plain_from = 0
        for piece in _PIECE.finditer(inside):
            column = place.column + 1 + piece.start()
            if piece["open"]:
                message = "this `{` is never closed"
                hint = "Close the formula with `}`. For a brace that is only text, write `\\{`."
                self.error(place._replace(column=column, length=1), message, hint)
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


def _node(rule: str, place: Place, children: list[Any], depth: int) -> tuple[Any, int]:
    """What a rule builds, and how deeply formulas and steps nest in it, given how deeply they do in its children."""
    node = builder_of(rule)(place, *children)
    if rule == "value":
        depth += len(children) - 3  # each case nests in the one before
    elif isinstance(node, _NESTS) and not (children and node is children[0]):
        depth += 1
    return node, depth
