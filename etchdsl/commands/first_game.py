"""Make a small game around a designer's own card file."""

from bisect import bisect_left
from typing import NamedTuple

import jinja2

from etchdsl import shipped
from etchdsl.cards.declaring import Declarer, odd_one, quoted
from etchdsl.cards.sampling import samples
from etchdsl.cards.text import quote
from etchdsl.cards.wording import figure_text
from etchdsl.diagnostics import Faults, Report, UsageFault
from etchdsl.game import Game, load
from etchdsl.game.loading import check
from etchdsl.printing.layout import Cut, Layout
from etchdsl.printing.selection import select
from etchdsl.sources import Bundle, Sources

_HEAD = (
    "# Written to fit your cards. Change a type or take out a line as you like: a heading with no field is skipped.\n\n"
)
_TRIED = 5  # of the fullest cards of a type, to see whether all would print


class FirstGame(NamedTuple):
    files: dict[str, bytes]  # all but the card file
    advice: list[str]


def first_game(stem: str, title: str, file: str, content: bytes) -> FirstGame:
    """`file` is the cards' path from the rules. Raises Faults if it cannot be read at all."""
    report = Report()
    declarer = Declarer(samples(file, Sources.from_bundle(Bundle("", "", {file: content})), report))
    report.raise_if_failed()
    if not declarer.types:
        raise UsageFault(
            f"there are no cards in {file}. A sheet needs a row of headings, with a card in each row below."
        )
    maker = _Maker(stem, title, file, content, declarer)
    advice = []
    if not check(Sources.from_bundle(maker.bundle())).report.failed:
        advice = [line for at in range(len(declarer.types)) for line in maker.make_room(at)]
    for line in (line for type in declarer.types for line in type.fields):
        if odd := odd_one(line):
            advice.append(f"`{line.name}` is text, with which the rules cannot count, since one card has {quote(odd)}.")
    return FirstGame(maker.files(), advice)


class _Maker:
    def __init__(self, stem: str, title: str, file: str, content: bytes, declarer: Declarer) -> None:
        self.stem, self.title, self.file, self.content, self.declarer = stem, title, file, content, declarer
        loader = jinja2.FileSystemLoader(shipped.STARTER.with_name("own_cards"))
        self.templates = jinja2.Environment(loader=loader, trim_blocks=True, keep_trailing_newline=True)

    def files(self) -> dict[str, bytes]:
        played = max(self.declarer.types, key=lambda type: type.cards)
        numbers = [line for line in played.fields if line.type.endswith("number") and "list" not in line.type]
        measure = next((line.name + (" otherwise 0" if "optional" in line.type else "") for line in numbers), None)
        declarations = f"{self.stem}_cards.rules"
        words = {"title": quoted(self.title), "declarations": declarations, "type": played.name, "measure": measure}
        texts = {
            f"{self.stem}.rules": self.templates.get_template("game.rules.jinja").render(words),
            f"{self.stem}.examples": self.templates.get_template("game.examples.jinja").render(words),
            declarations: _HEAD + self.declarer.text(self.file) + "\n",
        }
        return {name: text.encode() for name, text in texts.items()}

    def bundle(self) -> Bundle:
        return Bundle(f"{self.stem}.rules", "", self.files() | {self.file: self.content})

    def make_room(self, at: int) -> list[str]:
        """Leaves out a type's last fields if its cards could not be printed with them all."""
        whole = self.declarer.types[at]

        def is_crowded(count: int) -> bool:
            spare = {line.column.address: "no room on the card" for line in whole.fields[count:]}
            self.declarer.types[at] = whole._replace(fields=whole.fields[:count], ignored=whole.ignored | spare)
            return not _prints(load(self.bundle()), whole.name)

        if not is_crowded(len(whole.fields)):
            return []
        count = bisect_left(range(1, len(whole.fields)), True, key=is_crowded)
        is_crowded(count)
        if not whole.fields[count:]:
            return []
        first = whole.fields[count].column.address
        return [f"A printed {whole.name} has no room for the columns from {quoted(first)} on, so they are skipped."]


def _prints(game: Game, type: str) -> bool:
    cards = [card for card in game.cards.by_type[type] if card.copies]
    cards.sort(key=lambda card: -sum(len(figure_text(face)) for face in card.faces.values()))
    try:
        return not cards or bool(Layout(game, Cut()).pieces(select(game, [card.id for card in cards[:_TRIED]]).wanted))
    except Faults:
        return False
