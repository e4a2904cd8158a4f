"""What could be written at the cursor.

The grammar gives the keywords. For the names, a word that no game knows is put at the cursor, and the checker's
complaint about it lists what it would have accepted.
"""

import re
from typing import NamedTuple

from etchdsl.diagnostics import Place
from etchdsl.editor.analysis import Analysis, covers, is_rules
from etchdsl.editor.mending import FILLER, mended, passages
from etchdsl.editor.project import Project
from etchdsl.language.parser import phrases
from etchdsl.language.parser.cursor import Cursor
from etchdsl.language.parser.lexer import Token, scan

_PROBE = "zq_unwritten_qz"
_IN_A_HOLE = re.compile(r"(?<!\\)\{[^{}]*$")


class Completion(NamedTuple):
    word: str
    sort: str  # keyword, or that of a symbol
    detail: str


def complete(project: Project, spot: Place) -> list[Completion]:
    rows, game = project.rows(spot.file), project.game_of(spot.file)
    if not game:
        return []
    row = rows[spot.line - 1]
    head = row[: spot.column - 1]
    head = head[: len(head) - len(re.split(r"\W", head)[-1])]
    tail = re.sub(r"^\w*", "", row[spot.column - 1 :])
    probe = _Probe(project, game, rows, spot._replace(column=len(head) + 1), head)
    keywords, names = probe.in_rules(tail) if is_rules(spot.file) else ([], probe.in_cards(tail))
    symbols = {mention.symbol.name: mention.symbol for mention in reversed(game.mentions)}
    found = {
        word: Completion(word, "", "") for word in names if word != FILLER and _PROBE not in word and " " not in word
    }
    for word in found.keys() & symbols.keys():
        found[word] = Completion(word, symbols[word].sort, game.types.get(symbols[word], symbols[word].sort))
    return [*found.values(), *(Completion(word, "keyword", "") for word in keywords if word not in found)]


class _Probe(NamedTuple):
    project: Project
    game: Analysis
    rows: list[str]
    spot: Place
    head: str  # the row up to the word

    def _rows(self, tail: str) -> list[str]:
        return [*self.rows[: self.spot.line - 1], self.head + _PROBE + tail, *self.rows[self.spot.line :]]

    def _accepted(self, text: str, *spots: Place) -> list[list[str]]:
        """For each spot, the words that the checker would take there if the file had this text."""
        run = Analysis(self.game.main, self.project.reader_with({self.spot.file: text}), build=False)
        known = [(run.located(place), words) for place, words in run.notes.known]
        return [[word for place, words in known if covers(place, spot) for word in words] for spot in spots]

    def in_cards(self, tail: str) -> list[str]:
        if re.search(r"(^|\s)#", self.head):
            return []
        unclosed = re.findall(r"[\[{](?![^\[{]*[\]}])", self.head + tail)
        tail += "".join("]" if bracket == "[" else "}" for bracket in reversed(unclosed))
        if re.search(r"(^[\s-]*|\{\s*|\{[^\[]*,\s*)$", self.head) and not tail.startswith(":"):  # a new key
            tail = f": 0{tail}"
        return self._accepted("\n".join(self._rows(tail)), self.spot)[0]

    def in_rules(self, tail: str) -> tuple[list[str], list[str]]:
        """The keywords and the names."""
        token = next((each for each in scan(self.head + _PROBE + tail, 1) if each.end > self.spot.column), None)
        if token is None:  # a comment
            return [], []
        if token.text == _PROBE:
            start, before = self._line(tail)
        elif token.text.startswith('"') and (hole := _IN_A_HOLE.search(self.head, token.column)):
            start, before = Cursor.before("hole"), scan(hole[0][1:], 1)
            tail = '}"' if token.kind != "STRING" else tail if re.match(r'[^{"]*\}', tail) else "}" + tail
        else:
            return [], []
        if not start or not isinstance(cursor := start.read(before), Cursor):
            return [], []
        expected = cursor.expected()
        keywords = [word for word in phrases.spelt(expected) if word.isalpha()]
        if "NAME" not in expected:
            return keywords, []
        if "CARD" in expected and "LPAR" not in expected:  # an example's answer, which is not checked until play
            symbols = (mention.symbol for mention in self.game.mentions)
            return keywords, [symbol.name for symbol in symbols if symbol.sort in ("card", "member")]
        names = self._names(tail, before)
        if isinstance(start.read([*before, *scan(f"{_PROBE} begins", 1)]), Cursor) and self.game.checked.rules:
            names += [name for name, routine in self.game.checked.rules.routines.items() if routine.is_phase]
        return keywords, names

    def _line(self, tail: str) -> tuple[Cursor | None, list[Token]]:
        """The start of the probe's logical line, and its tokens before the probe."""
        for _, passage in passages(self._rows(tail)):
            for line in passage.lines:
                if _PROBE in (texts := [token.text for token in line.tokens]):
                    return line.start, line.tokens[: texts.index(_PROBE)]
        return None, []

    def _names(self, tail: str, before: list[Token]) -> list[str]:
        texts = [token.text for token in before]
        caller = f"value {_PROBE}_too = "  # the same run finds the functions, from a call on a line of its own
        call = Place(self.spot.file, len(self.rows) + 1, len(caller) + 1)
        # What stands in brackets is checked only once there is the right number of things.
        for more in range(4 if texts.count("(") > texts.count(")") else 1):
            text = mended(self._rows(f", {FILLER}" * more + tail))
            names, functions = self._accepted(f"{text}\n{caller}{_PROBE}(0)", self.spot, call)
            if names:
                return names + functions if "true" in names else names
        return []
