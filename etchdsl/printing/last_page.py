"""Set the page of traits and options, which runs on if it must."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from reportlab.lib.units import mm

from etchdsl.cards.faces import Faces
from etchdsl.cards.wording import sentence_case, words
from etchdsl.diagnostics import Place
from etchdsl.game import Game
from etchdsl.language.notation import Run
from etchdsl.printing import boxes, lettering, marks
from etchdsl.printing.boxes import Box, column, placed, plate, row, within
from etchdsl.printing.colors import INK, QUIET, RULE
from etchdsl.printing.fonts import Fonts
from etchdsl.printing.lettering import Style
from etchdsl.printing.pictures import Gallery

_MARGIN, _TITLES = 18 * mm, 46 * mm


class Definition(NamedTuple):
    heading: str
    title: str
    text: Sequence[Run]
    place: Place


def definitions(game: Game) -> Iterator[Definition]:
    """The traits, family by family, and then the options."""
    faces = Faces(game.schema, game.cards)
    forms = [form for form in game.schema.traits.values() if not form.card]
    families = [form.family for form in forms]
    for form in sorted(forms, key=lambda form: families.index(form.family)):
        trait = faces.trait_in_general(form.name)
        yield Definition(f"Traits: {form.family}", sentence_case(trait.title), trait.runs, form.place)
    for name, option in game.options.items():
        text = " ".join(filter(None, [option.help, *_settings(game, faces, name)]))
        place = game.rules.options.get(name, game.rules).place
        yield Definition("Options", sentence_case(words(name)), [Run(text)], place)


def _settings(game: Game, faces: Faces, name: str) -> Iterator[str]:
    """An option's default and what else it may be. Only the number of players has no counter."""
    option, counter = game.options[name], game.rules.options.get(name)
    if isinstance(option.default, bool):
        yield "Default: on." if option.default else "Default: off."
    elif counter and isinstance(option.default, str):
        yield f"Default: {faces.text(option.default, counter.type)}."
        yield f"One of: {faces.text(list(option.values), counter.type)}."
    else:
        seats = game.rules.seats
        least, most = (counter.least, counter.most) if counter else (seats[0], seats[-1])
        yield f"Default: {option.default}."
        if least is not None:
            yield f"At least {least}."
        if most is not None:
            yield f"At most {most}."


class LastPage:
    def __init__(self, fonts: Fonts, gallery: Gallery, paper: tuple[float, float]) -> None:
        self.fonts, self.gallery, self.paper, self.width = fonts, gallery, paper, paper[0] - 2 * _MARGIN
        self._strips: list[Box] = []  # a page may break between any two
        self._heading = ""

    def title(self, title: str, subtitle: str) -> None:
        self._strips += self._lines(title, Style(20, "title"), self.width)
        self._strips += self._lines(subtitle, Style(9, color=QUIET), self.width)

    def entry(self, heading: str, title: str, text: str | Sequence[Run]) -> None:
        titles = self._lines(title, Style(8.5, "bold"), _TITLES - 8)
        runs, room = [Run(text)] if isinstance(text, str) else text, self.width - _TITLES
        paragraphs = marks.paragraphs(self.fonts, self.gallery, runs, Style(8.5), room)
        texts = [line for paragraph in paragraphs for line in boxes.prose(paragraph, room)]
        pairs = zip_longest(titles, texts, fillvalue=Box(0, 0))
        strips = [row([within(left, _TITLES, left.height, 0), right], 0) for left, right in pairs]
        if heading != self._heading:
            self._heading = heading
            above = self._lines(heading, Style(11, "title"), self.width)
            strips[0] = column([Box(0, 9), *above, plate(self.width, 0.5, RULE), strips[0]], 3)
        self._strips += [*strips, Box(0, 3)]

    def ruler(self) -> None:
        bar = row([plate(0.6, 6, INK), plate(50 * mm - 1.2, 0.6, INK), plate(0.6, 6, INK)], 0)
        told = lettering.line(self.fonts, "At actual size this line is 50 mm long.", Style(7.5, color=QUIET))
        self._strips.append(column([Box(0, 12), row([bar, told], 8)]))

    def pages(self) -> Iterator[Box]:
        parts: list[tuple[float, float, Box]] = []
        down = _MARGIN
        for strip in self._strips:
            if down + strip.height > self.paper[1] - _MARGIN:
                yield placed(*self.paper, parts)
                parts, down = [], _MARGIN
            parts.append((_MARGIN, down, strip))
            down += strip.height
        yield placed(*self.paper, parts)

    def _lines(self, text: str, style: Style, width: float) -> list[Box]:
        return boxes.lines(lettering.words(self.fonts, text, style, width), width)
