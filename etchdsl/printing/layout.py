"""Lay out each side of each card once, for paper and for images alike, or say why some card cannot be printed."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from math import ceil
from pathlib import Path
from typing import IO, NamedTuple

from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from etchdsl import limits
from etchdsl.cards.pictures import BadPicture
from etchdsl.cards.text import few, quote, shortened
from etchdsl.diagnostics import Diagnostic, Faults, Place, UsageFault
from etchdsl.game import Game
from etchdsl.printing.backs import back_side
from etchdsl.printing.boxes import Box, NoRoom
from etchdsl.printing.charts import chart_sides
from etchdsl.printing.designs import Design
from etchdsl.printing.fonts import STAND_IN, Fonts
from etchdsl.printing.pictures import Gallery
from etchdsl.printing.sides import Sides

_SAFE, _SAFE_WITH_BLEED = 2.6, 3.2  # print shops ask for an eighth of an inch
rl_config.useA85 = 0  # or each picture is spelt out in letters, slowly, and the PDF is a quarter larger


class Cut(NamedTuple):
    """In millimetres."""

    size: tuple[float, float] = (63, 88)
    bleed: float = 0  # printed beyond each edge, and cut off
    safe: float | None = None  # inside each edge, for a cut that strays


class Piece(NamedTuple):
    """One piece of card. A design with many levels or rows needs several."""

    design: Design
    number: int  # among those, from 1
    front: Box
    reverse: Box | None  # if levels or rows go on to the back
    cover: Box  # the back, but for those

    @property
    def back(self) -> Box:
        return self.reverse or self.cover


class Made(NamedTuple):
    files: dict[str, bytes]
    contents: str  # in words
    advice: str  # what to do with them


class Layout:
    """Lays everything out before anything is drawn, and gathers the faults."""

    def __init__(self, game: Game, cut: Cut, fonts: Sequence[Path] = (), dpi: int = 300) -> None:
        self.game, self.fonts, self.dpi, self.bleed = game, Fonts(fonts), dpi, cut.bleed * mm
        self.size = (cut.size[0] * mm + 2 * self.bleed, cut.size[1] * mm + 2 * self.bleed)
        self.gallery = Gallery(game.sources, self.size, dpi)
        safe = (_SAFE_WITH_BLEED if cut.bleed else _SAFE) if cut.safe is None else cut.safe
        self._sides = Sides(self.fonts, self.gallery, self.size, self.bleed, safe * mm)
        self._faults: dict[str, Diagnostic] = {}  # by their cause, since one picture may be on every card
        self._unprinted: dict[tuple[str, Place], list[str]] = {}  # characters, by what has them

    def pieces(self, wanted: list[Design]) -> list[Piece]:
        """Raises Faults for text that does not fit, and for pictures that cannot be read."""
        total = sum(design.copies * ceil(len(design.panels) / (2 if design.keeps_back else 4)) for design in wanted)
        if total > limits.PRINTED:
            message = f"that is {total:,} cards, and one print holds at most {limits.PRINTED:,}."
            raise UsageFault(f"{message} Choose some with --only.")
        covers: dict[tuple[str, str], Box] = {}
        found: list[Piece] = []
        for design in wanted:
            card, sort = design.card, "chart" if design.rows else "card"
            with self.watching(f"the {sort} {shortened(card.name)} ({quote(card.id)})", card.place):
                self._sides.check_room(design)
                faces = chart_sides(self._sides, design) if design.rows else self._sides.faces(design)
                if (alike := (card.type, repr(design.back))) not in covers:
                    covers[alike] = _drawn_once(back_side(self._sides, card.type, design.back), f"cover{len(covers)}")
                drawn = [_drawn_once(face, f"face{len(found)}.{at}") for at, face in enumerate(faces)]
                fronts, reverses = (drawn, []) if design.keeps_back else (drawn[::2], drawn[1::2])
                for number, (front, reverse) in enumerate(zip_longest(fronts, reverses), 1):
                    found.append(Piece(design, number, front, reverse, covers[alike]))
        self.raise_faults()
        return found

    def canvas(self, file: IO[bytes]) -> Canvas:
        # Left to itself, ReportLab names Helvetica without embedding it, which print shops refuse.
        canvas = Canvas(file, invariant=True, initialFontName=self.fonts.usual)  # type: ignore[arg-type]
        canvas.setTitle(self.game.title)
        canvas.setCreator("Etch")
        return canvas

    @contextmanager
    def watching(self, what: str, place: Place) -> Iterator[None]:
        self.fonts.lacking.clear()
        source = self.game.report.source(place)
        try:
            yield
        except NoRoom:
            hint = "Shorten its text, or choose a larger --size, such as tarot."
            message = f"{what} has more on it than fits, even in the smallest type"
            self._faults[message] = Diagnostic(place, message, hint, "error", source)
        except BadPicture as bad:
            message = f"{what} has a picture that cannot be printed: {bad.problem}"
            self._faults.setdefault(bad.problem, Diagnostic(place, message, bad.hint, "error", source))
        if self.fonts.lacking:
            self._unprinted[what, place] = list(self.fonts.lacking)
        if len(self._faults) >= limits.CARD_FAULTS:
            self.raise_faults()

    def raise_faults(self) -> None:
        if self._faults:
            raise Faults(list(self._faults.values()))

    def warnings(self) -> list[Diagnostic]:
        """Each character is reported where it first stands, since an icon may be on every card."""
        found: list[Diagnostic] = []
        said: set[str] = set()
        for (what, place), characters in self._unprinted.items():
            if (new := [one for one in characters if one not in said]) and len(found) < limits.CARD_FAULTS:
                said.update(new)
                others = [other for (other, _), held in self._unprinted.items() if other != what and {*new} & {*held}]
                where = f"here and in {few(others, 10)}" if others else "instead"
                lacking = few([*map(_described, new)], 5)
                message = f"{what} has {lacking}, which the font lacks, so {STAND_IN} is printed {where}"
                hint = "Change the text, or add --font FILE with a TrueType font that has it."
                found.append(Diagnostic(place, message, hint, "warning", self.game.report.source(place)))
        return found


def _described(character: str) -> str:
    code = f"U+{ord(character):04X}"
    return code if unicodedata.category(character).startswith("C") else f"`{character}` ({code})"


def _drawn_once(box: Box, name: str) -> Box:
    """Its copies refer to one drawing in the file."""

    def draw(canvas: Canvas, x: float, top: float) -> None:
        if not canvas.hasForm(name):
            canvas.beginForm(name, 0, 0, box.width, box.height)
            box.draw(canvas, 0, box.height)
            canvas.endForm()
        canvas.saveState()
        canvas.translate(x, top - box.height)
        canvas.doForm(name)
        canvas.restoreState()

    return box._replace(draw=draw)
