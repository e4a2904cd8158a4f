"""The words of syntax errors: what could come next, how each kind of line goes, and where it belongs."""

from etchdsl.language.parser.grammar import advice, spellings
from etchdsl.language.parser.lexer import END, NEWLINE, Token

SPLIT_THE_FILE = "Split it, and bring the parts together with `use`."

_OPERATORS = {"+", "-", "*", "/", ".", "(", "to", "otherwise", "and", "or", "is", "has", "exists", "where", "with"}
_OPERATORS |= {"sorted", "grouped"}
_OPENERS = {"(", "[", "-", "not", "printed", "top", "every", "new", "during"}
_PLAIN = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a text in double quotes",
    NEWLINE: "the end of the line",
    END: "the end of the formula",
}


def forms() -> dict[str, str]:
    """By its first word: how a line goes."""
    return dict(advice("forms")["forms"])


def about(setting: str) -> dict[str, str]:
    """What a setting's `line` is called, its `form`, and its `home`."""
    return dict(advice("forms")["settings"][setting])


def not_a_loop(word: str) -> tuple[str, str]:
    """The message and hint for steps under `while` or `until`."""
    return f"`{word}` makes an effect last, and cannot hold steps", advice("forms")["loops"][word]


def spelt(kinds: set[str]) -> list[str]:
    """The keywords and signs among these terminals."""
    return sorted(text for text, kind in spellings().items() if kind in kinds)


def describe(kinds: set[str]) -> str:
    """What can come next, leaving out the many ways in which any formula could start or go on."""
    words = set(spelt(kinds))
    things = [plain for kind, plain in _PLAIN.items() if kind in kinds]
    if {"NAME", "NUMBER", "CARD"} <= kinds and "(" in words:
        words -= _OPENERS
        things = ["a name, number or formula", *things[3:]]
    elif "NAME" in kinds and {"list", "optional"} <= words:
        return "a type, such as `number`, `text` or `list of Color`"
    elif "*" in words:
        words -= _OPERATORS | {"if"} | ({"in", "without"} if "without" in words else set())
        if not words and not things:
            things = ["more of the formula"]
    elif "." in words:
        words -= {".", "("}
    elif {"let", "put"} <= words:
        return "a step or the end of the line"
    *others, last = [f"`{word}`" for word in sorted(words)] + things or ["nothing more"]
    return f"{', '.join(others)} or {last}" if others else last


def quoted(token: Token) -> str:
    return f"`{token.text}`" if len(token.text) <= 30 else f"`{token.text[:27]}...`"
