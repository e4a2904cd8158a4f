"""Give a name another spelling everywhere, or refuse. The edits are tried on every game that they touch first."""

import posixpath
import re
from collections.abc import Iterator

from etchdsl import shipped
from etchdsl.diagnostics import Place, Report
from etchdsl.editor.analysis import Analysis, Mention, Reader, Symbol, covers, is_rules
from etchdsl.editor.project import Project, is_shipped, stretch
from etchdsl.examples import run_example
from etchdsl.game import Game
from etchdsl.language import syntax
from etchdsl.language.checker.scope import BUILT_IN
from etchdsl.language.parser import parse
from etchdsl.language.parser.lexer import scan
from etchdsl.sources import Sources

Edits = dict[Place, str]


class Refusal(Exception):
    """Says why, to the designer."""


class Renaming:
    """Raises Refusal for a name that could not be given any other spelling."""

    def __init__(self, project: Project, spot: Place) -> None:
        game = project.game_of(spot.file)
        if not game or not (mention := game.at(spot)):
            raise Refusal("There is no name here that Etch knows.")
        self.project, self.mention, self.old = project, mention, mention.symbol.name
        if mention.symbol.home == BUILT_IN:
            raise Refusal(f"`{self.old}` is built into Etch.")
        if (home := game.definition(mention.symbol)) and home not in [each.place for each in game.named[self.old]]:
            raise Refusal(f"Etch makes the name `{self.old}` from what stands in {_where(home)}.")
        self.related = project.related(game, mention)
        self._places = {each.place for mentions in self.related.values() for each in mentions}
        for file in sorted({place.file for place in self._places}):
            # Only in a checkout of Etch, and from one of its own games, are the shipped files someone's to edit.
            if is_shipped(file) and (shipped.INSTALLED or not is_shipped(game.main)):
                raise Refusal(f"`{self.old}` is in {posixpath.basename(file)}, which ships with Etch.")
        for fault in (fault for each in self.related for fault in each.errors):
            raise Refusal(f"Mend the fault in {_where(fault.place)} first: {fault.message}.")

    def _unchecked(self) -> Iterator[Place]:
        """The name in rules that were never checked, such as a block that an expansion replaces."""
        known = {mention.place[:3] for game in self.related for mention in game.mentions}
        for file in sorted({file for game in self.related for file in game.files if is_rules(file)}):
            text = "\n".join(self.project.rows(file))
            if self.old in text and (not is_shipped(file) or is_shipped(self.mention.place.file)):
                declarations = [each for each in parse(file, text, Report()) if not isinstance(each, syntax.Use)]
                for node in syntax.walk(declarations):
                    if isinstance(node, syntax.Name) and node.text == self.old and node.place[:3] not in known:
                        yield node.place

    def edits(self, new: str) -> Edits:
        """With each place, what to write there. It is not yet tried."""
        edits = {}
        for game, mentions in self.related.items():
            entries = {each.place for each in game.named[self.old] if each.symbol.sort == "entry"}
            values = {each.place for each in game.named[self.old] if each.symbol.sort != "entry"}
            rows = {file: self.project.rows(file) for file in {each.place.file for each in mentions}}
            for place, symbol, _ in (each for each in mentions if not each.place.cell):
                if place in entries and place in values:  # `record done(total)` is `record done(total: total)`
                    edits[place] = f"{new}: {self.old}" if symbol.sort == "entry" else f"{self.old}: {new}"
                else:
                    row = rows[place.file][place.line - 1]
                    edits[place] = _in_the_style_of(row[place.column - 1 :][: place.length], self.old, new)
        return edits

    def to(self, new: str) -> Edits:
        if [(token.kind, token.text) for token in scan(new, 1)] != [("NAME", new)]:
            raise Refusal("A name is one word of letters, digits and underscores, and starts with a letter.")
        if new == self.old:
            return {}
        for place in self._unchecked():
            raise Refusal(f"Etch cannot tell what `{self.old}` means in {_where(place)}, as no game uses that line.")
        edits = self.edits(new)
        for game in self.related:
            after = Analysis(game.main, reader_after(self.project, edits), build=False)
            if why := self._difference(game, after, new):
                for place in sorted(place for place in self._places if place.cell):
                    raise Refusal(f"`{self.old}` is also in {_where(place)}, and Etch does not edit spreadsheets.")
                raise Refusal(why)
        guesses = {each.place for mentions in self.related.values() for each in mentions if each.guessed}
        while failure := next((each for game in self.related for each in self._new_failures(game, edits, new)), None):
            # An answer may only look like the name, and mean the words of a branch.
            name, place = failure
            if not (wrong := [guess for guess in guesses & edits.keys() if covers(place, guess)]):
                raise Refusal(
                    f'The example "{name}" would then fail in {_where(place)}. It may answer with a part of the '
                    "name, or count on a shuffle, which depends on the names of phases, piles and cards."
                )
            del edits[min(wrong)]
        return edits

    def _difference(self, before: Analysis, after: Analysis, new: str) -> str:
        for fault in after.errors:
            return f"That would make a fault in {_where(fault.place)}: {fault.message}."
        if _figures(before, self.old, new) != _figures(after, self.old, new):
            return f"The cards would change, as a card file has `{self.old}` or `{new}` in some other form."
        if _bindings(before) != _bindings(after):
            return f"`{new}` already means something, so the rules would change. Choose another name."
        return ""

    def _new_failures(self, game: Analysis, edits: Edits, new: str) -> Iterator[tuple[str, Place]]:
        """Each example that the edits break, with the place in the text as it is now."""
        readers = self.project.read, reader_after(self.project, edits)
        before, after = (Game(Sources(game.main, read), examples=True) for read in readers)
        if _steps(before) != _steps(after):
            raise Refusal(f"The game would change: `{self.old}` or `{new}` means more to Etch than a name does.")
        for name, example in after.examples.items():
            if (failures := run_example(after, name).failures) and not run_example(before, name).failures:
                steps = [step.place for step in example.script]
                at = failures[0].place
                place = before.examples[name].script[steps.index(at)].place if at in steps else at
                yield name, game.located(place)


def reader_after(project: Project, edits: Edits) -> Reader:
    rows = {file: project.saved_rows(file) for file in {place.file for place in edits}}
    for place, text in sorted(edits.items(), reverse=True):
        row = rows[place.file][place.line - 1]
        span = stretch(row, place)
        rows[place.file][place.line - 1] = row[: span.start] + text + row[span.stop :]
    return project.reader_with({file: "\n".join(lines) for file, lines in rows.items()})


def _in_the_style_of(written: str, old: str, new: str) -> str:
    """Where `dire_wolf` is written `Dire Wolf`, `cave_bear` is written `Cave Bear`."""
    if written == old:
        return new
    gap = re.search(r"[ _-]", written)
    words = new.split("_")
    if written.isupper() and len(written) > 1:
        words = [word.upper() for word in words]
    elif written[0].isupper():
        words = [word[:1].upper() + word[1:] for word in words]
    return (gap[0] if gap else " ").join(words) if all(words) else new


def _bindings(game: Analysis) -> set[frozenset[int]]:
    """Which mentions go together, each known only by its turn in the text."""

    def turn(mention: Mention) -> tuple[Place, bool]:
        return mention.place, mention.symbol.sort != "entry"

    mentions = [mention for mention in game.mentions if not mention.guessed]
    numbers = {key: number for number, key in enumerate(sorted(set(map(turn, mentions))))}
    together: dict[Symbol, set[int]] = {}
    for mention in mentions:
        together.setdefault(mention.symbol, set()).add(numbers[turn(mention)])
    return set(map(frozenset, together.values()))


def _figures(game: Analysis, *names: str) -> str:
    """The cards, with these names struck out."""
    figures = [(card.copies, card.faces) for card in game.checked.cards.all]
    return re.sub("|".join(map(re.escape, sorted(names, key=len, reverse=True))), "", repr(figures))


def _steps(game: Game) -> list[list[str]]:
    """The program without its operands, some of which are made from names."""
    functions = game.program.functions.values()
    return sorted([step.op.name for block in function.blocks for step in block] for function in functions)


def _where(place: Place) -> str:
    return f"{posixpath.basename(place.file)}, {place.cell or f'line {place.line}'}"
