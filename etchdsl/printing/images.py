"""Make a PNG of each side. It is drawn as a page of a PDF and then rendered, so it is just what would be printed."""

import io
import re
from collections.abc import Mapping

import pypdfium2
from reportlab.lib.units import inch

from etchdsl import limits
from etchdsl.cards.text import claim
from etchdsl.cards.writing import as_csv
from etchdsl.diagnostics import UsageFault, counted
from etchdsl.printing.boxes import Box
from etchdsl.printing.layout import Layout, Made
from etchdsl.printing.selection import Selection


def file_name(wanted: str, taken: set[str]) -> str:
    """One that suits any system."""
    return claim(re.sub(r"[^\w-]+", "_", wanted)[:50], taken)


def each_side(layout: Layout, selection: Selection) -> Made:
    width, height = pixels(layout)
    if width * height > limits.PIXELS:
        raise UsageFault(f"an image may have at most {limits.PIXELS:,} pixels. Choose a lower --dpi.")
    pieces, names = layout.pieces(selection.wanted), set[str]()
    of_types = {card_type: f"{file_name(card_type, names)}-back.png" for card_type in sorted(selection.usual_backs)}
    sides: dict[str, Box] = {}
    rows: list[list[str | int]] = [["name", "type", "copies", "front", "back"]]
    for piece in pieces:
        card = piece.design.card
        name = file_name(card.id if piece.number == 1 else f"{card.id}-{piece.number}", names)
        front, back = f"{name}-front.png", f"{name}-back.png"
        if not piece.reverse and piece.design.back == selection.usual_backs.get(card.type):
            back = of_types[card.type]
        sides |= {front: piece.front, back: piece.back}
        rows.append([card.name, card.type, piece.design.copies, front, back])
    files = rendered(layout, sides) | {"cards.csv": as_csv(rows)}
    contents = f"{counted(len(sides), 'image')} of {width} × {height} pixels"
    return Made(files, contents, "cards.csv gives each card's name, copies, front and back.")


def pixels(layout: Layout) -> tuple[int, int]:
    """Of one card."""
    return round(layout.size[0] / inch * layout.dpi), round(layout.size[1] / inch * layout.dpi)


def rendered(layout: Layout, boxes: Mapping[str, Box]) -> dict[str, bytes]:
    """Each box is so many cards across and down, and each card gets the same whole number of pixels."""
    across, down = (count / length for count, length in zip(pixels(layout), layout.size, strict=True))
    canvas = layout.canvas(pdf := io.BytesIO())
    for box in boxes.values():
        canvas.setPageSize((round(box.width * across), round(box.height * down)))
        canvas.scale(across, down)
        box.draw(canvas, 0, box.height)
        canvas.showPage()
    canvas.save()
    found = {}
    document = pypdfium2.PdfDocument(pdf.getvalue())
    for name, page in zip(boxes, document, strict=True):
        page.render().to_pil().save(png := io.BytesIO(), "PNG", dpi=(layout.dpi, layout.dpi))
        page.close()
        found[name] = png.getvalue()
    document.close()
    return found
