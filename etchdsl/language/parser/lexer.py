"""Cut one line of text into tokens."""

import re
from functools import cache
from typing import NamedTuple

from etchdsl.diagnostics import Place
from etchdsl.language.parser.grammar import grammar, spellings

NEWLINE, INDENT, DEDENT, END = "_NL", "_INDENT", "_DEDENT", "$END"
STRAY = "STRAY"  # text that no rule of the grammar accepts
# For a [...] in a pattern.
ODD_SPACES = "\v\f\x85\xa0\u2000-\u200b\u2028\u2029\u202f\u205f\u2060\u3000\ufeff"
CLOSERS = {"(": ")", "[": "]"}
QUOTES = tuple("\"“”„«'‘’")


class Token(NamedTuple):
    kind: str  # a terminal of the grammar; every word starts out as a NAME
    text: str
    line: int
    column: int

    @property
    def end(self) -> int:
        return self.column + len(self.text)

    def place(self, file: str) -> Place:
        return Place(file, self.line, self.column, len(self.text) or 1)


@cache
def _scanner() -> re.Pattern[str]:
    terminals = ("CARD", "NAME", "NUMBER", "STRING", "COMPARE")
    choices = {
        "SKIP": r"#.*",
        # Slips and habits stay in one piece, so that one message can speak of the whole.
        "HABIT": r"[0-9]+(?:\.[0-9]+|(?:,0[0-9][0-9])+\b|[^\W\d]\w*)|[=!+*/-]=+|<>|=[<>]|&&|\|\||\*\*|//.*|\.\.+",
        **{name: grammar().get_terminal(name).pattern.value for name in terminals},
        "QUOTED": r"""(?<=\w)['’]\w+|".*|[“”„«][^“”»"]*.?|['‘’][^'‘’]*.?""",
        "SIGN": f"[^ \t{ODD_SPACES}]",
    }
    any_token = "|".join(f"(?P<{name}>{pattern})" for name, pattern in choices.items())
    return re.compile(f"(?! )(?:{any_token})")  # or each space would be tried as every one of them


def scan(text: str, line: int, column: int = 1) -> list[Token]:
    """The tokens of `text`, which starts at this line and column."""
    tokens = []
    for match in _scanner().finditer(text):
        kind, found = match.lastgroup or "", match.group()
        if kind in ("SIGN", "HABIT", "QUOTED"):
            kind = spellings().get(found, STRAY)
        if kind != "SKIP":
            tokens.append(Token(kind, found, line, column + match.start()))
    return tokens


def ending(tokens: list[Token], kind: str = NEWLINE) -> Token:
    """A token without text that stands just after these."""
    return Token(kind, "", tokens[-1].line, tokens[-1].end)
