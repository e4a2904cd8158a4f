"""The words of syntax errors: what could come next, how each kind of line goes, and where it belongs."""

from etchdsl.language.parser.grammar import spellings
from etchdsl.language.parser.lexer import END, NEWLINE, Token

SPLIT_THE_FILE = "Split it, and bring the parts together with `use`."

# By its first word: how a line goes.
FORMS = {
    "game": '`game "Title" for 1 player` or `game "Title" for 2 to 4 players`',
    "use": '`use NAME` for a game that ships with Etch, or `use "other.rules"` for a file',
    "replace": "`replace value NAME = FORMULA` or `replace phase NAME:`",
    "extend": '`extend kind NAME: MEMBER, MEMBER` or `extend card NAME from "more.yaml"`',
    "change": '`change card NAME from "changes.yaml"`',
    "kind": "`kind Color: red, green, blue`",
    "group": "`group NAME:`, with its fields indented below",
    "card": '`card NAME from "cards.yaml":`, with its fields indented below',
    "copies": "`copies from COLUMN`",
    "the": "`the table has:`, with its zones and counters indented below",
    "each": "`each Player has:`, `each player in turn:` or `each player in secret:`",
    "option": '`option rounds: number = 3 "What it means."`',
    "value": "`value NAME = FORMULA` or `value NAME(PARAMETER: TYPE) = FORMULA`",
    "phase": "`phase NAME:` or `phase NAME(PARAMETER: TYPE):`, with its steps indented below",
    "to": "`to NAME:` or `to NAME(PARAMETER: TYPE):`, with its steps indented below",
    "moment": "`moment NAME` or `moment NAME(PARAMETER: TYPE)`",
    "in": "`in force: traits of CARD, traits of ZONE`",
    "show": "`show THING` or `show THING if CONDITION`",
    "score": "`score FORMULA` or `score FORMULA, lowest wins`",
    "bots": "`bots aim for FORMULA` or `bots look ahead to the end of PHASE`",
    "trait": "`trait NAME: FAMILY`, with what it does indented below",
    "variant": "`variant NAME:`, with what it does indented below",
    "rule": "`rule NAME:`, with what it does indented below",
    "text": '`text "What the card says."`',
    "set": "`set NAME to FORMULA`",
    "increase": "`increase NAME by AMOUNT`",
    "reduce": "`reduce NAME by AMOUNT` or `reduce NAME by AMOUNT, not below 0`",
    "multiply": "`multiply VALUE by AMOUNT`",
    "divide": "`divide VALUE by AMOUNT`",
    "limit": "`limit VALUE to at most AMOUNT` or `limit VALUE to at least AMOUNT`",
    "forbid": '`forbid CHOICE if CONDITION "Why not."`',
    "allow": "`allow CHOICE if CONDITION`",
    "offer": "`offer in CHOICE:`, with the answers indented below",
    "when": "`when MOMENT:` or `when PHASE begins if CONDITION:`",
    "let": "`let NAME = FORMULA`",
    "reset": "`reset NAME, NAME`",
    "put": "`put CARDS in ZONE` or `put CARDS under PILE`",
    "pass": "`pass ZONE to PLAYER`, such as `pass hand to after(player)`",
    "shuffle": "`shuffle PILE`",
    "reveal": "`reveal CARDS` or `reveal CARDS to PLAYER`",
    "roll": "`roll NAME from 1 to 6`",
    "play": "`play PHASE` or `play PHASE, PHASE`",
    "record": '`record EVENT(NAME: FORMULA) "What to tell the players."`',
    "say": '`say "What to tell the players."` or `say "A secret." to PLAYER`',
    "announce": "`announce MOMENT` or `announce MOMENT(THING)`",
    "resolve": "`resolve reactions`",
    "settle": "`settle VALUE, VALUE`",
    "win": '`win "Why."` or `win for PLAYER "Why."`',
    "lose": '`lose "Why."`',
    "tie": '`tie "Why."`',
    "if": "`if CONDITION:`, with its steps indented below",
    "else": "`else:` or `else if CONDITION:`",
    "repeat": "`repeat 3 times:`, `repeat while CONDITION:` or `repeat:`",
    "for": "`for each NAME in LIST:` or, in a card, `for each level from 1 to 3:`",
    "as": "`as PLAYER:`, with the steps indented below",
    "next": "`next time MOMENT:` or `next time PHASE begins:`",
    "choose": '`choose NAME from LIST "Question?"`, or `choose "Question?":` with the answers indented below',
    "require": '`require CONDITION "Why not."` or `require CONDITION if CASE "Why not."`',
    "example": '`example "What it shows":`, with its lines indented below',
    "given": "`given NAME is FORMULA` or `given ZONE is CARD, CARD`",
    "answer": '`answer CARD, "Text of an answer", 3`',
    "expect": "`expect CONDITION`, `expect record EVENT` or `expect refused ANSWER`",
    "otherwise": "`otherwise FORMULA`",
}

# By setting: what its lines are, and how they go.
LINES = {
    "file": ("a declaration", "At the margin, a line starts with a word such as `card`, `value`, `phase` or `trait`."),
    "card": ("a field", "A field has a name, a colon and a type, as in `cost: number, at least 1`."),
    "value": ("a case", "Each case goes `FORMULA if CONDITION`, and the last one `otherwise FORMULA`."),
    "trait": ("a part of a trait", "Start with `text`, `set`, `increase`, `reduce`, `forbid`, `offer` or `when`."),
    "steps": (
        "a step",
        "A step starts with a word such as `put`, `set`, `choose`, `if` or `play`, or calls a procedure: `deal(3)`.",
    ),
    "menu": ("an answer in double quotes", 'An answer goes `"Its text":`, with its steps indented below.'),
    "requirements": ("`require`", 'Under this `choose`, each line goes `require CONDITION "Why not."`.'),
    "example": ("a line of an example", "An example has `given` lines, then steps, then `answer` and `expect` lines."),
    "formula": ("a formula", "A formula is a name, a number or a calculation, such as `count(hand) + 1`."),
}

# By the setting in which a misplaced line would make sense.
HOMES = {
    "file": "A declaration starts at the left margin: take away the spaces before it.",
    "card": "A field belongs under a `card`, a `group`, a `trait`, `the table has:` or `each Player has:`.",
    "value": "A case belongs under `value NAME:`, before its `otherwise`. For steps, write `if CONDITION:`.",
    "trait": "It belongs directly under a `trait`, a `variant` or a `rule`.",
    "steps": "A step belongs under a `phase`, a `to` or a trait's `when`, and is indented.",
    "menu": 'An answer belongs under `choose "Question?":`. To tell the players something, write `say "Text."`.',
    "requirements": "A `require` comes first under an answer, or under a `choose` that ends in a colon.",
    "example": "It belongs in an `example`: first `given` lines, then steps, then `answer` and `expect` lines.",
}

_OPERATORS = {"+", "-", "*", "/", ".", "(", "to", "otherwise", "and", "or", "is", "has", "exists", "where", "with"}
_OPENERS = {"(", "[", "-", "not", "printed", "top", "every", "during"}
_PLAIN = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a text in double quotes",
    NEWLINE: "the end of the line",
    END: "the end of the formula",
}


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
        words -= _OPERATORS | {"if"}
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
