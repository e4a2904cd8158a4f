"""Cut one line of text into tokens."""

import re
from functools import cache
from typing import NamedTuple

from etchdsl.language.parser.table import table

NEWLINE, INDENT, DEDENT, END = "_NL", "_INDENT", "_DEDENT", "$END"
STRAY = "STRAY"  # text that no rule of the grammar accepts


class Token(NamedTuple):
    kind: str  # a terminal of the grammar; every word starts out as a NAME
    text: str
    line: int
    column: int

    @property
    def end(self) -> int:
        return self.column + len(self.text)


@cache
def _scanner() -> re.Pattern[str]:
    patterns = table().patterns
    choices = {
        "SKIP": r"#.*",
        # Habits from other languages stay in one piece, so that a message can speak of the whole.
        "HABIT": r"[0-9]+(?:\.[0-9]+|[^\W\d]\w*)|[=!+*/-]=|<>|=[<>]|&&|\|\||//|\.\.+",
        **{name: patterns[name] for name in ("CARD", "NAME", "NUMBER", "STRING", "COMPARE")},
        "SIGN": r"[^ \t]",
    }
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in choices.items()))


def scan(text: str, line: int, column: int = 1) -> list[Token]:
    """The tokens of `text`, which starts at this line and column."""
    spellings = table().spellings
    tokens = []
    for match in _scanner().finditer(text):
        kind, found = match.lastgroup or "", match.group()
        if kind in ("SIGN", "HABIT"):
            kind = spellings.get(found, STRAY)
        if kind != "SKIP":
            tokens.append(Token(kind, found, line, column + match.start()))
    return tokens
