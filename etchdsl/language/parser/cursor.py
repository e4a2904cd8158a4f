"""Feed lines to Lark's interactive parser, trying each word as a keyword and then as a name."""

from typing import NamedTuple, cast

import lark
from lark.parsers.lalr_interactive_parser import InteractiveParser

from etchdsl.language.parser.grammar import grammar, spellings
from etchdsl.language.parser.lexer import Token

# These would make a formula ambiguous. They can still name a field, before a colon or after a dot.
RESERVED = frozenset(
    {"and", "or", "not", "if", "else", "is", "in", "for", "otherwise", "where", "with", "exists", "printed"}
)
# The line would also read with the first word as a keyword, and the second as the name that it takes.
_NAME_BEFORE = {("new", "to"), ("your", "begins"), ("your", "ends")}
# In one line. Each copies the parser's stack, which can be as deep as the line is long.
_MOST_FORKS = 500


class Cursor:
    """A point in the grammar. Reading gives a new cursor, so one can be tried with many lines."""

    def __init__(self, parser: InteractiveParser, kinds: list[str] | None = None) -> None:
        self._parser = parser
        self.kinds = kinds or []  # what each token of the last reading was taken for

    @classmethod
    def before(cls, rule: str) -> "Cursor":
        return cls(grammar().parse_interactive(start=rule))

    @property
    def tree(self) -> lark.Tree[lark.Token]:
        """All that was read, once the end has been."""
        return cast(lark.Tree[lark.Token], self._parser.result)

    def expected(self) -> set[str]:
        """The terminals that can come next."""
        return set(self._parser.accepts())

    def accepts(self, kind: str) -> bool:
        if kind not in self._parser.choices():  # a quick test, which lets some wrong ones through
            return False
        return _feed(_copy(self._parser), Token(kind, "", 1, 1), kind)

    def read(self, tokens: list[Token], reserved: frozenset[str] = RESERVED) -> "Cursor | Stuck":
        """Where both readings of a word fit, a copy of the parser is kept to go back to."""
        parser = _copy(self._parser)
        kinds: list[str] = []  # what each token so far was taken for
        furthest: list[str] = []
        forks: list[tuple[int, InteractiveParser]] = []  # at keywords that might be names
        copies, keywords = 0, spellings()
        patience = 8 * len(tokens) + 100  # keeps a line made of nothing but keywords linear
        while (at := len(kinds)) < len(tokens):
            choices, kind = parser.choices(), tokens[at].kind
            may_be_name = False
            if kind == "NAME" and tokens[at].text in keywords:
                kind, may_be_name = _reading(tokens, at, reserved)
            if may_be_name and kind not in choices:
                kind = "NAME"
            elif may_be_name and "NAME" in choices and copies < _MOST_FORKS:
                copies += 1
                forks.append((at, _copy(parser)))
            patience -= 1
            while not (kind in choices and _feed(parser, tokens[at], kind)):
                if at > len(furthest):
                    furthest = kinds.copy()
                if not forks or patience < 0:
                    return Stuck(self._parser, tokens, furthest)
                at, parser = forks.pop()
                del kinds[at:]
                kind, choices = "NAME", parser.choices()
            kinds.append(kind)
        return Cursor(parser, kinds)


class Stuck(NamedTuple):
    """A line that cannot be read. `kinds` is the first reading of those that went furthest."""

    start: InteractiveParser
    tokens: list[Token]
    kinds: list[str]

    @property
    def at(self) -> int:
        return len(self.kinds)

    def expected(self) -> set[str]:
        parser = _copy(self.start)
        for token, kind in zip(self.tokens, self.kinds, strict=False):
            _feed(parser, token, kind)
        return set(parser.accepts())


def _reading(tokens: list[Token], at: int, reserved: frozenset[str]) -> tuple[str, bool]:
    """The terminal to try first for a word that is spelt like a keyword, and whether to try a name after it."""
    word = tokens[at].text
    if (word, _text_at(tokens, at + 1)) in _NAME_BEFORE:
        return "NAME", False
    return spellings()[word], word not in reserved or _names_a_field(tokens, at)


def _names_a_field(tokens: list[Token], at: int) -> bool:
    before, after = _text_at(tokens, at - 1), _text_at(tokens, at + 1)
    return before == "." or (before in ("", "(", ",") and after == ":")


def _text_at(tokens: list[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def _copy(parser: InteractiveParser) -> InteractiveParser:
    """Copies can share their trees, since none is changed once built: see `grammar.Inlined`."""
    return cast(InteractiveParser, parser.copy(deepcopy_values=False))


def _feed(parser: InteractiveParser, token: Token, kind: str) -> bool:
    """Whether the token fits. If it does not, the parser is of no more use."""
    end_line = token.line if token.text else None  # a line's end or an indent takes up no place
    fed = lark.Token(kind, token.text, None, token.line, token.column, end_line, token.end)
    try:
        parser.result = parser.feed_token(fed)
    except lark.UnexpectedToken:
        return False
    return True
