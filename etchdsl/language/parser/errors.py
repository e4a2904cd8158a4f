"""Explain a line that cannot be read, mostly by finding a small edit that mends it."""

from collections.abc import Iterator
from typing import NamedTuple

from etchdsl.diagnostics import Fix, Place, Suggestion, nearest
from etchdsl.language.parser import habits, phrases
from etchdsl.language.parser.cursor import RESERVED, Cursor, Stuck
from etchdsl.language.parser.grammar import spellings
from etchdsl.language.parser.lexer import CLOSERS, END, STRAY, Token, scan
from etchdsl.language.parser.phrases import quoted

_ARTICLES = {"the", "a", "an", "my", "your", "their"}
# A text comes next.
_TELLERS = {"game", "example", "text", "say", "win", "lose", "tie", "from", "tab"}


class Mistake(NamedTuple):
    place: Place
    message: str
    hint: str
    declares: str = ""  # a reserved word that this line makes a name of
    # Reserved words, any of which would mend this line by being a name.
    uses: frozenset[str] = frozenset()


class Effort:
    """Tokens still to be spent on trying edits, so that a file full of mistakes is refused soon."""

    left = 200_000


def reserved_word(place: Place, word: str) -> Mistake:
    hint = f"Choose another name, such as `{word}_` followed by a second word."
    return Mistake(place, f"`{word}` is a reserved word, so it cannot be a name", hint, declares=word)


class Explainer:
    """`tokens` ends with the end of the line.

    `cursors` has the settings in which the line may stand.
    """

    def __init__(self, file: str, tokens: list[Token], cursors: dict[str, Cursor], effort: Effort) -> None:
        self.file, self.tokens, self.cursors, self.effort = file, tokens, cursors, effort
        results = {setting: cursor.read(tokens) for setting, cursor in cursors.items()}
        failures = {name: result for name, result in results.items() if isinstance(result, Stuck)}
        self.setting = max(failures, key=lambda name: failures[name].at)
        self.at = failures[self.setting].at
        self.token, self.before = tokens[self.at], tokens[self.at - 1]
        self.expected = failures[self.setting].expected()

    def mistake(self) -> Mistake:
        words = RESERVED.intersection(token.text for token in self.tokens)
        uses = frozenset(word for word in words if self._fits(self.tokens, RESERVED - {word}))
        finders = [self._stray, self._bracket, self._doubled, self._habit, self._article]
        finders += [self._misspelling, self._small_edit]
        findings = filter(None, (find() for find in finders))
        found = self._reserved(uses) or next(findings, None) or self._unexpected()
        return found if found.declares else found._replace(uses=uses)

    def is_a_slip(self) -> bool:
        """Whether a line that would make sense elsewhere was more likely meant for here, and miswritten."""
        return self.at > 1 or bool(self._habit() or self._misspelling())

    def _fits(self, tokens: list[Token], reserved: frozenset[str] = RESERVED) -> bool:
        for cursor in self.cursors.values():
            if self.effort.left < 0:
                return False
            self.effort.left -= len(tokens)
            if isinstance(cursor.read(tokens, reserved), Cursor):
                return True
        return False

    def _mends(self, at: int, removed: int, text: str) -> bool:
        return self._fits([*self.tokens[:at], *scan(text, 1), *self.tokens[at + removed :]])

    def _helps(self, word: str) -> bool:
        """Whether starting with this word takes the line well past where it broke, to a second mistake."""
        result = self.cursors[self.setting].read([*scan(word, 1), *self.tokens[1:8]])
        return self.at < 2 and len(word) > 3 and isinstance(result, Stuck) and result.at > self.at

    def _say(self, token: Token, message: str, hint: str) -> Mistake:
        return Mistake(token.place(self.file), message, hint)

    def _reserved(self, words: frozenset[str]) -> Mistake | None:
        if self.at and self.token.text in words and "NAME" in self.expected and "LSQB" not in self.expected:
            return reserved_word(self.token.place(self.file), self.token.text)
        return None

    def _stray(self) -> Mistake | None:
        strays = [token for token in self.tokens if token.kind == STRAY]
        # Without its opening quote a text is full of strays, so the quotes are the ones to blame.
        quotes = [token for token in strays if token.text[0] in '"“”']
        bare = self.token.kind == "NAME" and self.before.text in _TELLERS
        if bare and "STRING" in self.expected and "NAME" not in self.expected and not self._misspelling():
            message = 'this text lacks its opening `"`' if quotes else "this text needs double quotes around it"
            return self._say(self.token, message, self._form())
        return next((self._say(token, *habits.stray(token)) for token in quotes + strays), None)

    def _bracket(self) -> Mistake | None:
        opened: list[Token] = []
        for token in self.tokens:
            if token.text in CLOSERS:
                opened.append(token)
            elif token.text in CLOSERS.values():
                if not opened:
                    message = f"this `{token.text}` closes nothing"
                    return self._say(token, message, "Remove it, or add its partner.")
                opener = opened.pop().text
                if token.text != CLOSERS[opener]:
                    message = f"`{token.text}` cannot close `{opener}`"
                    return self._say(token, message, Fix(f"Write `{CLOSERS[opener]}`.", CLOSERS[opener]))
        if opened:
            opener = opened[-1].text
            message = f"this `{opener}` is never closed"
            return self._say(opened[-1], message, f"Add a `{CLOSERS[opener]}` where it ends.")
        return None

    def _doubled(self) -> Mistake | None:
        for at in range(max(1, self.at - 1), self.at + 1):
            before, token = self.tokens[at - 1], self.tokens[at]
            if token.text and token.text == before.text and self._mends(at, 1, ""):
                return self._say(token, f"{quoted(token)} is written twice", Fix("Remove one."))
        return None

    def _habit(self) -> Mistake | None:
        if not (found := habits.habit(self.tokens[:-1], self.setting)):
            return None
        first, last, message, hint = found
        end = last.end if last.line == first.line else first.end
        return Mistake(Place(self.file, first.line, first.column, end - first.column), message, hint)

    def _article(self) -> Mistake | None:
        for at in range(max(1, self.at - 1), self.at + 1):
            if (token := self.tokens[at]).text in _ARTICLES and self._mends(at, 1, ""):
                return self._say(token, f"Etch does not say {quoted(token)} here", Fix("Leave it out."))
        return None

    def _misspelling(self) -> Mistake | None:
        """A misspelt keyword passes for a name, so it may lie well before the token at which the line broke."""
        for at in dict.fromkeys([*range(self.at, max(-1, self.at - 8), -1), 0]):
            token = self.tokens[at]
            for word in _respellings(token.text) if token.kind == "NAME" else ():
                if not self._mends(at, 1, word) and not (at == 0 and self._helps(word)):
                    continue
                if word == token.text.lower():
                    message = f"{quoted(token)} must be in small letters"
                    return self._say(token, message, Fix(f"Write `{word}`.", word))
                message = f"Etch does not know {quoted(token)} here"
                return self._say(token, message, Suggestion(token.text, word))
        return None

    def _small_edit(self) -> Mistake | None:
        at, token, before = self.at, self.token, self.before
        if at == 0:
            return None
        if token.text == "=" and "is" in phrases.spelt(self.expected):
            message = "Etch says `is` here, not `=`"
            return self._say(token, message, Fix("Write `is`, or `is not` for the opposite.", "is"))
        if self._mends(at, 0, ":"):
            gap = Token("", "", before.line, before.end)
            return self._say(gap, f"a colon is missing after {quoted(before)}", Fix("Add `:` there.", ":{}"))
        if not token.text:
            if before.text == "," and self._mends(at - 1, 1, ""):
                message = "nothing follows this comma"
                return self._say(before, message, "Remove it, or indent the line that goes on.")
            return None
        words = [word for word in phrases.spelt(self.expected) if word != "exists"]
        missing = [word for word in words if self._mends(at, 0, word)]
        if len(missing) == 1:
            message = f"`{missing[0]}` is missing before {quoted(token)}"
            return self._say(token, message, Fix(self._form(), missing[0] + " {}"))
        if "NAME" in self.expected:  # too much could stand here to single out one word
            return None
        # These fit between almost any two words, so their fitting shows nothing.
        joiners = (",", ".", "is")
        wanted = [word for word in words if word not in joiners and self._mends(at, 1, word)]
        if len(wanted) == 1:
            message = f"expected `{wanted[0]}` in place of {quoted(token)}"
            return self._say(token, message, Fix(self._form(), wanted[0]))
        return None

    def _unexpected(self) -> Mistake:
        token, before = self.token, self.before
        about = phrases.about(self.setting)
        line, hint = about["line"], about["form"]
        starts_with_a_name = self.setting in ("steps", "trait", "example") and before.text not in phrases.forms()
        if self.at == 0 and not token.text:
            return self._say(token, "a formula is missing here", hint)
        if self.at == 0 or (self.at == 1 and starts_with_a_name):
            message = f"expected {line}, but found {quoted(self.tokens[0])}"
            return self._say(self.tokens[0], message, hint)
        if self.setting == "value" and "IF" in self.expected and not token.text:
            return self._say(token, "this case has no `if`", hint)
        ends = "the formula ends" if token.kind == END else "the line ends"
        found = f"found {quoted(token)}" if token.text else ends
        message = f"expected {phrases.describe(self.expected)} after {quoted(before)}, but {found}"
        return self._say(token, message, self._form())

    def _form(self) -> str:
        """How the line goes; in a line that holds a step after its colon, how that step goes."""
        word = self.tokens[0].text
        if self.setting not in ("file", "card"):
            for before, token in zip(self.tokens, self.tokens[1 : self.at], strict=False):
                if before.text == ":" and token.text in phrases.forms():
                    word = token.text
        is_field = self.tokens[1].text == ":" and word not in ("repeat", "else") and self.tokens[0].kind == "NAME"
        if is_field and self.setting in ("card", "trait"):
            return phrases.about("card")["form"]
        is_formula = self.setting == "formula" or (self.setting == "value" and word != "otherwise")
        if word in phrases.forms() and not is_formula:
            return f"This goes {phrases.forms()[word]}."
        return phrases.about(self.setting)["form"]


def _respellings(word: str) -> Iterator[str]:
    """The keywords that a word may stand for, likeliest first, and pairs of them run together."""
    keywords = [keyword for keyword in spellings() if keyword.isalpha()]
    if len(word) > 20 or word in keywords:
        return
    for first in keywords:
        if (second := word.removeprefix(first)) in keywords:
            yield f"{first} {second}"
    while close := nearest(word, keywords):
        keywords.remove(close)
        if len(word) > 1 or len(close) > 1:
            yield close
