"""Make the PDF."""

import io
from collections import Counter
from functools import partial
from math import ceil

from reportlab.lib import pagesizes

from etchdsl.cards.text import shortened
from etchdsl.cards.wording import agreeing
from etchdsl.printing import sheets
from etchdsl.printing.last_page import LastPage, definitions
from etchdsl.printing.layout import Layout, Made
from etchdsl.printing.selection import Selection

_PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}


def on_sheets(layout: Layout, selection: Selection, name: str, paper: str, backs: bool, fold: bool) -> Made:
    """With `backs`, even if all are plain."""
    grid = sheets.grid_for(_PAPERS[paper], layout.size, layout.bleed, fold)
    pieces = [piece for piece in layout.pieces(selection.wanted) for _ in range(piece.design.copies)]
    backed = backs or fold or selection.two_sided or any(piece.reverse for piece in pieces)
    duplex = backed and not fold
    sides = "on both sides, flipping on the long edge" if duplex else "on one side"
    advice = f"Print at actual size, {sides}."
    if fold:
        advice += " Cut out each pair, fold it on the dashed line, and glue it."
    last = _last_page(layout, selection, grid.paper, advice)
    pairs = [(piece.front, piece.back if backed else None) for piece in pieces]

    canvas = layout.canvas(file := io.BytesIO())
    canvas.setPageSize(grid.paper)
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge" if duplex else "Simplex")
    for page in (*sheets.pages(grid, pairs, layout.fonts), *last.pages()):
        page.draw(canvas, 0, page.height)
        canvas.showPage()
    canvas.save()
    cards = agreeing(f"{len(pieces)} card(s) on {ceil(len(pieces) / grid.room)} sheet(s) of {paper.title()}")
    return Made({name: file.getvalue()}, f"{cards}, and a last page of traits and options,", advice)


def page_by_page(layout: Layout, selection: Selection, name: str) -> Made:
    """For a print shop, which makes up its own sheets."""
    pieces = [piece for piece in layout.pieces(selection.wanted) for _ in range(piece.design.copies)]
    (width, height), bleed = layout.size, layout.bleed
    canvas = layout.canvas(file := io.BytesIO())
    canvas.setPageSize(layout.size)
    canvas.setBleedBox((0, 0, width, height))
    canvas.setTrimBox((bleed, bleed, width - bleed, height - bleed))
    for side in (side for piece in pieces for side in (piece.front, piece.back)):
        side.draw(canvas, 0, height)
        canvas.showPage()
    canvas.save()
    contents = agreeing(f"{len(pieces)} card(s), a side to a page,")
    return Made({name: file.getvalue()}, contents, "Each front is followed by its back.")


def _last_page(layout: Layout, selection: Selection, paper: tuple[float, float], advice: str) -> LastPage:
    page, rules = LastPage(layout.fonts, layout.gallery, paper), layout.game.rules
    fewest, most = rules.seats[0], rules.seats[-1]
    players = f"{fewest} to {most}" if fewest < most else most
    with layout.watching("the game's title", rules.place):
        page.title(rules.title, agreeing(f"For {players} player(s)."))
    for note in definitions(layout.game):
        with layout.watching(f"the entry for {shortened(note.title)} on the last page", note.place):
            page.entry(note.heading, note.title, note.text)
    counts: Counter[str] = Counter()
    for design in selection.wanted:
        counts[design.card.type] += design.copies
    about = partial(page.entry, "This print")
    with layout.watching("the list of cards on the last page", rules.place):
        about("Cards", ", ".join(f"{n}\xa0×\xa0{name}" for name, n in counts.items()) + ".")
        if selection.withdrawn:
            about("Take out", ", ".join(selection.withdrawn) + ".")
    if any(len(design.panels) > 1 for design in selection.wanted):
        told = "A card is at the level that stands upright. To reach the next, turn it half round"
        about("Levels", f"{told}, flip it like the page of a book or swap it for its next card, as the card says.")
    about("Stamps", "The code after a card's id changes whenever what is on that card changes.")
    about("Printing", advice)
    page.ruler()
    layout.raise_faults()
    return page
