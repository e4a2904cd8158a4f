"""Predictable slips: from word processors, from plain English and from programming languages."""

import re
import unicodedata
from itertools import pairwise

from etchdsl.language.parser.lexer import Token
from etchdsl.language.parser.rulebook import RULEBOOK

# A sign that Etch spells another way.
RESPELT = {
    **dict.fromkeys(("==", "==="), "is"),
    **dict.fromkeys(("!=", "!==", "<>", "≠", "/="), "is not"),
    **dict.fromkeys(("&&", "&"), "and"),
    **dict.fromkeys(("||", "|"), "or"),
    **dict.fromkeys(("=>", "≥"), ">="),
    **dict.fromkeys(("=<", "≤"), "<="),
    **dict.fromkeys(("..", "...", "…"), "to"),
    "!": "not",
    "×": "*",
    "÷": "/",
    "：": ":",
    "，": ",",
}

_STRAIGHT = 'Type straight quotes: "like this". A plain-text editor will leave them as they are.'
_CHANGE = "Write `increase NAME by AMOUNT` or `reduce NAME by AMOUNT`."

# Matched against a token that no rule accepts: pattern, message, hint.
_STRAYS = (
    (r'[“”„«].*|".*[“”].*', "this text has curly quotes, as a word processor makes them", _STRAIGHT),
    (r'".*', 'this `"` has no partner on its line', 'A text starts and ends with `"`, on one line.'),
    (r"['’]s", "Etch does not read `'s`", "Join a thing and its part with a dot: `player.hand`."),
    (
        r"['’](t|re|ll|ve|d|m)",
        "a name cannot hold an apostrophe",
        "Leave it out, or write the words in full: `is not`.",
    ),
    (r"['‘’].*", "a text needs double quotes, not single ones", _STRAIGHT),
    (r"[‐‑‒–—−]", "this is a word processor's dash, not a minus sign", "Type `-` in its place."),
    (
        r"\d+\.\d+",
        "Etch counts in whole numbers only",
        "Multiply first and then divide, as in `x * 3 / 2`, or count in smaller units.",
    ),
    (r"\d+,[\d,]+", "a number has no commas in it", "Write the digits alone. Between two numbers, add a space."),
    (r"\d+d\d+", "Etch does not read dice written this way", "Roll each die in a step: `roll die from 1 to 6`."),
    (
        r"\d+_\w+",
        "a name cannot start with a digit",
        "Spell the number out, as in `two_of_...`. If a card's id does start with a digit, put it in double quotes.",
    ),
    (r"\d\w+", "a name cannot start with a digit", "Start it with a letter. To multiply, write `2 * x`."),
    (r"//.*", "a comment starts with `#`", "Write `#` in place of `//`. To divide, write one `/`."),
    (r"[+*-]=+", "Etch changes a number with words", _CHANGE),
    (r";", "Etch has no use for `;`", "Write one step on each line, with nothing after it."),
    (r"[{}]", "braces belong only inside a text", "A block is a colon and indented lines. A list goes `[a, b]`."),
    (r"%", "Etch has no `%`", "For a share, write `x * 25 / 100`. For a remainder, write `remainder(x, 3)`."),
    (r"\*\*|\^", "Etch has no powers", "Multiply instead: `x * x`."),
    (r"\\", "a `\\` belongs only inside a text", "To go on with a long line, break it after a comma or an operator."),
    (r"[@~]", "this sign needs a card before it and a number after it", "Write `CARD@2` or `CARD~2`, without spaces."),
)

_TARGET = r"\w+(?: \. \w+| \( [^()]* \))*"
_WORDS = r"(\w+(?: (?:- )?[^\W\d]\w*)+)"
_ONE_WORD = ("a name is a single word", "Join its parts with `_`, as in `end_of_round`.")
_DECLARES = r"(?:replace |extend )?(?:phase|to|value|trait|kind|card|group|moment|variant|rule|option|let)"

# Matched against a line that cannot be read, with one space between its tokens: the settings in which the habit
# shows ("" for all), a pattern whose plain group is the part to mark, message, hint. In the hint, `$name` stands for
# the line's own words in the group of that name.
_HABITS = (
    ("", r"^(elif|elsif|elseif)\b", "Etch spells this in two words", "Write `else if`."),
    ("steps", r"^(otherwise) (?::|if\b|$)", "`otherwise` does not follow an `if` block", "Write `else`."),
    ("value", r"^(else|otherwise :)", "the last case is not written this way", "Write `otherwise FORMULA`."),
    (
        "value",
        r"^(if|return)\b",
        "a value's cases put the result first",
        "Write `FORMULA if CONDITION` on each line, and `otherwise FORMULA` on the last.",
    ),
    ("steps", r"^(while)\b", "a loop starts with `repeat`", "Write `repeat while CONDITION:`."),
    ("steps", r"^(?:repeat )?(until)\b", "Etch has no `until`", "Write `repeat while not CONDITION:`."),
    (
        "steps",
        r"\b(then|do)(?: :)?$|^(?:else )?if .* (then) ",
        "a colon opens a block",
        "Write `:` in place of this word.",
    ),
    ("file", r"^value \w+(?: \(.*\))? (:) ", "a value on one line takes `=`", "Write `value NAME = FORMULA`."),
    ("steps", r"^(unless)\b", "Etch has no `unless`", "Write `if not CONDITION:`."),
    (
        "steps",
        r"^(for \w+ in|for every|for all)\b",
        "a loop over a list says `for each`",
        "Write `for each NAME in LIST:`.",
    ),
    (
        "steps",
        r"^(return)\b",
        "Etch has no `return`",
        "`finish` leaves a phase or procedure early. To work something out, declare `value NAME = FORMULA`.",
    ),
    ("steps", r"^(end \w+|endif)\b", "a block needs no end mark", "Remove this line: the indentation ends the block."),
    (
        "file",
        r"^(def|define|function|func|fn|procedure)\b",
        "a procedure starts with `to`",
        "Write `to NAME:` for steps, or `value NAME = FORMULA` for something to work out.",
    ),
    ("file", r"^(import|include)\b", "another file is brought in with `use`", 'Write `use "other.rules"`.'),
    ("file", r"^use (\w+ [./] .*)", "a file's name needs double quotes", 'Write `use "other.rules"`.'),
    ("file", r"^(let|var|const|\w+(?= =))\b", "a named formula starts with `value`", "Write `value NAME = FORMULA`."),
    (
        "file",
        r"^(zone|pile|counter)\b",
        "zones and counters belong to the table or to a player",
        "Write `the table has:` or `each Player has:`, and under it a line such as `deck: pile of Card`.",
    ),
    ("steps", r"^(var|const|value) \w+ =", "a name inside a block starts with `let`", "Write `let NAME = FORMULA`."),
    (
        "steps trait example",
        rf"(?:^|: ){_TARGET} (=) ",
        "Etch changes a thing with `set`",
        "Write `set NAME to FORMULA`. To give a name to something new, write `let NAME = FORMULA`.",
    ),
    ("steps trait", rf"^{_TARGET} (\+ \+|- -)$", "Etch changes a number with words", _CHANGE),
    (
        "steps trait",
        r"^(add|subtract|decrease|increment|decrement|gain) [^(:]",
        "Etch has other words for this",
        _CHANGE,
    ),
    ("steps", r"^(print|tell|log) \"", "the players are told things with `say`", 'Write `say "Text."`.'),
    (
        "steps",
        r"^(move|draw|deal|discard|place|take) \w",
        "cards are moved with `put`",
        "Write `put top 2 of deck in hand`. To call a procedure of your own, use brackets: `deal(2)`.",
    ),
    (
        "steps",
        r"^(?!if\b|else\b|require\b|choose\b|let\b|when\b|\").+ (if) (?!able\b)(?!.*\belse\b)",
        "a step cannot end in a condition",
        "Write `if CONDITION:` above it, and indent the step. To pick a value, write `A if CONDITION else B`.",
    ),
    (
        "card",
        r"^\w+ (?:: (\d+|\".*)|(=))",
        "a field needs a type here, not a figure",
        "Write `cost: number`, or `cost: number = 3` for a default. Each card's own figures go in the card file.",
    ),
    (
        "",
        r"\b((?:is )?(?:(?:greater|more|less|fewer|higher|lower) than|equal to|equals)"
        r"|is at (?:least|most)|is [<>]=?) ",
        "Etch does not compare this way",
        "Use one of `is`, `is not`, `<`, `<=`, `>` and `>=` alone, as in `count(hand) >= 3`.",
    ),
    ("", r"[<>]=? [\w .]+? ([<>]=?) ", "comparisons cannot be chained", "Join two with `and`: `1 < x and x < 5`."),
    ("", r"\w (\( \))", "these brackets are empty", "Remove them: a name that takes nothing stands alone."),
    ("", r"\b(has (?:not|no)) \w", "Etch puts `not` before the whole test", "Write `not CARD has TRAIT`."),
    ("", r"\w (\[ \w+ \])", "Etch does not pick from a list by number", "Write `item(LIST, 2)` or `top of PILE`."),
    ("file steps", rf"^{_DECLARES} (?!\w+ (?:in|from|is|be|to)\b){_WORDS} [:=(]", *_ONE_WORD),
    ("card", rf"^(?!for |copies ){_WORDS} : \w", *_ONE_WORD),
)


def stray(token: Token) -> tuple[str, str]:
    """The message and hint for a token that no rule accepts."""
    if token.text in RESPELT:
        return f"Etch does not use `{token.text}`", f"Write `{RESPELT[token.text]}`."
    for pattern, message, hint in _STRAYS:
        if re.fullmatch(pattern, token.text):
            return message, hint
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

    for settings, pattern, message, hint in (*RULEBOOK, *_HABITS):
        if (not settings or setting in settings) and (found := re.search(pattern, line)):
            named = found.re.groupindex
            plain = [n for n in range(1, found.re.groups + 1) if found[n] and n not in named.values()]
            marked = stretch(found, plain[-1] if plain else 0)
            own = {name: _as_written(stretch(found, name)) for name in named}
            return marked[0], marked[-1], message, re.sub(r"\$(\w+)", lambda name: own[name[1]], hint)  # noqa: B023
    return None


def _as_written(tokens: list[Token]) -> str:
    text = tokens[0].text
    for before, token in pairwise(tokens):
        text += token.text if before.end == token.column else f" {token.text}"
    return text
