"""The settings in which a line can stand, so that it can be judged without the lines around it."""

from functools import cache

from etchdsl.diagnostics import nearest
from etchdsl.language.parser.cursor import Cursor
from etchdsl.language.parser.lexer import DEDENT, INDENT, NEWLINE, Token, scan

# The start of a file that leads to each setting. `{` opens a block, `}` closes one and `;` ends a line.
_OPENINGS = {
    "file": "",
    "card": "card x: ; {",
    "value": "value x: ; { x if x ;",
    "steps": "to x: ; { if x: ; { x ; }",
    "trait": "rule x: ; {",
    "menu": 'to x: ; { choose "": ; {',
    "requirements": 'to x: ; { choose x from x "": ; {',
    "example": 'example "": ; {',
    "strategy": "strategy x: ; {",
}
# A token that can start a line there, and none in the settings after it.
_SIGNS = {"GAME": "file", "PREFER": "strategy", "WHEN": "trait", "GIVEN": "example", "EXPECT": "example"}
_SIGNS |= {"LET": "steps", "LSQB": "value", "STRING": "menu", "REQUIRE": "requirements"}
_MARKS = {"{": INDENT, "}": DEDENT, ";": NEWLINE}
_STEPS = ("steps", "menu", "requirements")
_CLAUSE_WORDS = (
    *("set", "increase", "reduce", "multiply", "divide", "limit", "forbid", "allow", "offer"),
    *("when", "instead", "prevent", "give", "take", "make"),
)
_WITHIN = {
    **dict.fromkeys(("card", "extend", "change", "group", "the", "each"), ("card",)),
    **dict.fromkeys(("trait", "variant", "rule", "ability"), ("trait", *_STEPS)),
    **dict.fromkeys(("phase", "to", "before", "after"), _STEPS),
    "value": ("value",),
    "strategy": ("strategy",),
    "example": ("example", *_STEPS),
}


@cache
def cursor_in(setting: str) -> Cursor:
    tokens = scan(_OPENINGS[setting], 1)
    tokens = [token._replace(kind=_MARKS.get(token.text, token.kind)) for token in tokens]
    cursor = Cursor.before("start").read(tokens)
    assert isinstance(cursor, Cursor)
    return cursor


def setting_for(tokens: list[Token]) -> str | None:
    """The first setting in which this whole line makes sense."""
    for setting in _OPENINGS:
        if isinstance(cursor_in(setting).read(tokens), Cursor):
            return setting
    return None


def may_be_a_clause(tokens: list[Token]) -> bool:
    """Whether a line reads as a part of a trait, or starts like one and is no step."""
    if isinstance(cursor_in("trait").read(tokens), Cursor):
        return True
    return setting_for(tokens) != "steps" and nearest(tokens[0].text, _CLAUSE_WORDS) is not None


def setting_of(cursor: Cursor) -> str:
    """The setting of the line that comes next."""
    return next((setting for kind, setting in _SIGNS.items() if cursor.accepts(kind)), "card")


def settings_within(declaration: str) -> tuple[str, ...]:
    """The settings inside a declaration that starts with this word, which may be misspelt."""
    return _WITHIN.get(nearest(declaration, _WITHIN) or "", (*_STEPS, "trait"))
