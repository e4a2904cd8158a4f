"""Predictable slips: from word processors, from plain English and from programming languages."""

import re
import unicodedata
from itertools import pairwise
from string import Template

from etchdsl.diagnostics import Fix
from etchdsl.language.parser.grammar import advice
from etchdsl.language.parser.lexer import Token

_WITH_STEPS = ("steps", "menu", "trait", "example")


def stray(token: Token) -> tuple[str, str]:
    """The message and hint for a token that no rule accepts."""
    if spelling := advice("strays")["respelt"].get(token.text):
        return f"Etch does not use `{token.text}`", Fix(f"Write `{spelling}`.", spelling)
    for known in advice("strays")["strays"]:
        if re.fullmatch(known["pattern"], token.text):
            return known["message"], known["hint"]
    sign = f"`{token.text}`"
    if not token.text.isascii() or not token.text.isprintable():
        sign = f"the character {unicodedata.name(token.text[0], '').lower() or f'U+{ord(token.text[0]):04X}'}"
    return f"{sign} has no meaning here", "Remove it. Text goes in double quotes, and a comment starts with `#`."


def habit(tokens: list[Token], setting: str) -> tuple[Token, Token, str, str] | None:
    """The first and last token to mark, the message and the hint, if the line shows a known habit."""
    if len(tokens) > 200:  # the patterns are not linear
        return None
    words = ['""' if token.kind == "STRING" else token.text[:40].lower() for token in tokens]
    line = " ".join(words)

    def stretch(found: re.Match[str], group: int | str) -> list[Token]:
        first, last = (line.count(" ", 0, at) for at in found.span(group))
        return tokens[first : last + 1]

    for known in advice("habits")["habits"]:
        if setting not in known.get("settings", _WITH_STEPS if known["pattern"].startswith("{STEP}") else [setting]):
            continue
        if found := re.search(known["pattern"].format_map(advice("habits")["pieces"]), line):
            named = found.re.groupindex
            plain = [n for n in range(1, found.re.groups + 1) if found[n] and n not in named.values()]
            marked = stretch(found, plain[-1] if plain else 0)
            own = {name: _as_written(stretch(found, name)) for name in named}
            return marked[0], marked[-1], known["message"], Template(known["hint"]).substitute(own)
    return None


def _as_written(tokens: list[Token]) -> str:
    text = tokens[0].text
    for before, token in pairwise(tokens):
        text += token.text if before.end == token.column else f" {token.text}"
    return text
