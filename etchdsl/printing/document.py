"""Make the PDF, or say why some card cannot be printed whole."""

import io
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

from reportlab.lib import pagesizes
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from etchdsl import limits
from etchdsl.cards.wording import agreeing
from etchdsl.diagnostics import Diagnostic, Faults, Place, UsageFault
from etchdsl.game import Game
from etchdsl.printing import sheets
from etchdsl.printing.boxes import Box, NoRoom
from etchdsl.printing.designs import Design
from etchdsl.printing.fonts import STAND_IN, Fonts, needs_shaping
from etchdsl.printing.last_page import LastPage, definitions
from etchdsl.printing.selection import Selection
from etchdsl.printing.sides import Sides

_PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}


class Settings(NamedTuple):
    paper: str = "a4"
    size: tuple[float, float] = (63, 88)  # in millimetres
    backs: bool = False  # even if no card has levels there
    fold: bool = False
    fonts: Sequence[Path] = ()


class Document(NamedTuple):
    pdf: bytes
    cards: int
    sheets: int
    advice: str  # how to print it
    warnings: list[Diagnostic]  # of characters that could not be printed


def document(game: Game, selection: Selection, settings: Settings) -> Document:
    """Raises Faults for text that does not fit."""
    paper, size = _PAPERS[settings.paper], (settings.size[0] * mm, settings.size[1] * mm)
    grid = sheets.grid_for(paper, size, settings.fold)
    total = sum(design.copies * ceil(len(design.panels) / 4) for design in selection.wanted)
    if total > limits.PRINTED:
        message = f"that is {total:,} cards, and a PDF holds at most {limits.PRINTED:,}."
        raise UsageFault(f"{message} Choose some with --only.")
    backed = settings.backs or settings.fold or selection.two_sided
    duplex = backed and not settings.fold
    sides = "on both sides, flipping on the long edge" if duplex else "on one side"
    advice = f"Print at actual size, {sides}."
    if settings.fold:
        advice += " Cut out each pair, fold it on the dashed line, and glue it."
    layout = _Layout(game, Fonts(settings.fonts))
    pieces = layout.pieces(selection.wanted, size, backed)
    last = layout.last_page(selection, paper, advice)
    if layout.faults:
        raise Faults(layout.faults)

    file = io.BytesIO()
    # Left to itself, ReportLab names Helvetica without embedding it, which print shops refuse.
    canvas = Canvas(file, paper, invariant=True, initialFontName=layout.fonts.usual)  # type: ignore[arg-type]
    canvas.setTitle(game.title)
    canvas.setCreator("Etch")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge" if duplex else "Simplex")
    for page in (*sheets.pages(grid, pieces, layout.fonts), *last.pages()):
        page.draw(canvas, 0, paper[1])
        canvas.showPage()
    canvas.save()
    return Document(file.getvalue(), total, ceil(total / grid.room), advice, layout.warnings())


class _Layout:
    """Lays everything out before anything is drawn, and gathers the faults."""

    def __init__(self, game: Game, fonts: Fonts) -> None:
        self.game, self.fonts = game, fonts
        self.faults: list[Diagnostic] = []
        self.unprinted: dict[tuple[str, Place], list[str]] = {}  # characters, by what has them

    def pieces(self, wanted: list[Design], size: tuple[float, float], backed: bool) -> list[tuple[Box, Box | None]]:
        sides = Sides(self.fonts, size)
        plain: dict[str, Box] = {}
        found: list[tuple[Box, Box | None]] = []
        for card_type in dict.fromkeys(design.card.type for design in wanted) if backed else ():
            with self._watching(f"the back of a {card_type}", self.game.schema.card_types[card_type].place):
                plain[card_type] = _drawn_once(sides.plain_back(card_type), f"plain{len(plain)}")
        for design in wanted:
            card = design.card
            what = f"the card {_shortened(card.name)} (`{_shortened(card.id)}`)"
            with self._watching(what, card.place):
                for front, back in sides.pieces(design):
                    behind = _drawn_once(back, f"back{len(found)}") if back else plain.get(card.type)
                    found += [(_drawn_once(front, f"front{len(found)}"), behind)] * design.copies
        return found

    def last_page(self, selection: Selection, paper: tuple[float, float], advice: str) -> LastPage:
        page, rules = LastPage(self.fonts, paper), self.game.rules
        fewest, most = rules.seats[0], rules.seats[-1]
        players = f"{fewest} to {most}" if fewest < most else most
        with self._watching("the game's title", rules.place):
            page.title(rules.title, agreeing(f"For {players} player(s)."))
        for note in definitions(self.game):
            with self._watching(f"the entry for {_shortened(note.title)} on the last page", note.place):
                page.entry(note.heading, note.title, note.text)
        counts: Counter[str] = Counter()
        for design in selection.wanted:
            counts[design.card.type] += design.copies
        about = partial(page.entry, "This print")
        with self._watching("the list of cards on the last page", rules.place):
            about("Cards", ", ".join(f"{n}\xa0×\xa0{name}" for name, n in counts.items()) + ".")
            if selection.withdrawn:
                about("Take out", ", ".join(selection.withdrawn) + ".")
        if any(len(design.panels) > 1 for design in selection.wanted):
            told = "A card is at the level that stands upright. To reach the next, turn it half round"
            about("Levels", f"{told} or flip it like the page of a book, as the card says.")
        about("Stamps", "The code after a card's id changes whenever what is on that card changes.")
        about("Printing", advice)
        page.ruler()
        return page

    @contextmanager
    def _watching(self, what: str, place: Place) -> Iterator[None]:
        self.fonts.lacking.clear()
        try:
            yield
        except NoRoom:
            hint = "Shorten its text, or choose a larger --size, such as tarot."
            message = f"{what} has more on it than fits, even in the smallest type"
            self.faults.append(Diagnostic(place, message, hint, "error", self.game.report.source(place)))
        if self.fonts.lacking:
            self.unprinted[what, place] = list(self.fonts.lacking)
        if len(self.faults) >= limits.CARD_FAULTS:
            raise Faults(self.faults)

    def warnings(self) -> list[Diagnostic]:
        """Each character is reported where it first stands, since an icon may be on every card."""
        found: list[Diagnostic] = []
        said: set[str] = set()
        for (what, place), characters in self.unprinted.items():
            if (new := [one for one in characters if one not in said]) and len(found) < limits.CARD_FAULTS:
                said.update(new)
                why, hint = "the font lacks", "Change the text, or add --font FILE with a TrueType font that has it."
                if any(map(needs_shaping, new)):
                    why = "would print wrongly"
                    hint = "Etch prints only scripts whose letters stand one after another from left to right."
                others = sum(not set(new).isdisjoint(each) for each in self.unprinted.values()) - 1
                where = agreeing(f"here and in {others} other place(s)") if others else "instead"
                message = f"{what} has {_listed(new)}, which {why}, so {STAND_IN} is printed {where}"
                found.append(Diagnostic(place, message, hint, "warning", self.game.report.source(place)))
        return found


def _listed(characters: list[str]) -> str:
    shown = []
    for character in characters[:5]:
        code = f"U+{ord(character):04X}"
        invisible = unicodedata.category(character).startswith("C")
        shown.append(code if invisible else f"`{character}` ({code})")
    more = f" and {len(characters) - 5} more" if characters[5:] else ""
    return ", ".join(shown) + more


def _shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."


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
