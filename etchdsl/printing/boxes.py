"""Measure first and draw later. Lengths are in points, and a box is drawn from its top left corner.

Text goes to the canvas as plain strings, so nothing in it can be taken for markup.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from etchdsl.printing.colors import INK
from etchdsl.printing.fonts import Fonts, tidy

CAPITAL = 0.73  # the height of a capital letter, in sizes
SPACE = 0.32  # the width between words
# Chinese and Japanese break between any two characters.
_WIDE = "\u2e80-\u2fff\u3001-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING = "、。，．：；！？」』）ー"
_WORD = re.compile(rf"(?:[{_WIDE}][{_CLOSING}]*|(?:[^\s{_WIDE}]|[\xa0\u202f])+)(\s*)")


class NoRoom(Exception):
    """Something does not fit at this size."""


class Box(NamedTuple):
    width: float
    height: float
    draw: Callable[[Canvas, float, float], None] = lambda canvas, x, top: None
    space: float = 0  # after it, if another box follows in the line


class Style(NamedTuple):
    size: float
    weight: str = "plain"  # or bold, italic, bold italic, title or symbol
    color: str = INK


def lettering(fonts: Fonts, text: str, style: Style, leading: float = 1.22) -> Box:
    """One line, with its capitals midway up the box."""
    size, weight, color = style
    runs = [(font, run, font.stringWidth(run, size)) for font, run in fonts.runs(tidy(text), weight)]

    def draw(canvas: Canvas, x: float, top: float) -> None:
        baseline = top - size * (leading + CAPITAL) / 2
        canvas.setFillColor(color)
        for font, run, width in runs:
            canvas.setFont(font.fontName, size)
            if weight != "plain" and font in fonts.given:  # it comes in one weight, so it is thickened or leant
                canvas.saveState()
                canvas.setStrokeColor(color)
                canvas.setLineWidth(size / 32)
                canvas.transform(1, 0, 0.2 if "italic" in weight else 0, 1, x, baseline)
                canvas.drawString(0, 0, run, mode=None if weight == "italic" else 2)
                canvas.restoreState()
            else:
                canvas.drawString(x, baseline, run)
            x += width

    return Box(sum(width for *_, width in runs), size * leading, draw)


def words(fonts: Fonts, text: str, style: Style, widest: float | None = None) -> list[Box]:
    """For `flow`. With `widest`, a longer word comes in single characters."""
    found = []
    for match in _WORD.finditer(text):
        word = match[0].rstrip()
        boxes = [lettering(fonts, word, style)]
        if widest is not None and boxes[0].width > widest:
            boxes = [lettering(fonts, character, style) for character in tidy(word)]
        found += [*boxes[:-1], boxes[-1]._replace(space=SPACE * style.size if match[1] else 0)]
    return found


def spaced(boxes: list[Box], space: float) -> list[Box]:
    return [*boxes[:-1], *(box._replace(space=space) for box in boxes[-1:])]


def placed(width: float, height: float, parts: Iterable[tuple[float, float, Box]]) -> Box:
    """Each part lies so far across and so far down."""
    kept = list(parts)

    def draw(canvas: Canvas, x: float, top: float) -> None:
        for across, down, box in kept:
            box.draw(canvas, x + across, top - down)

    return Box(width, height, draw)


def row(boxes: Sequence[Box], gap: float | None = None, align: float = 0.5) -> Box:
    """`align` runs from 0 for the top to 1 for the bottom."""
    height, x, end, parts = max((box.height for box in boxes), default=0), 0.0, 0.0, []
    for box in boxes:
        parts.append((x, (height - box.height) * align, box))
        end = x + box.width
        x = end + (box.space if gap is None else gap)
    return placed(end, height, parts)


def column(boxes: Sequence[Box], gap: float = 0, align: float = 0) -> Box:
    """`align` runs from 0 for the left to 1 for the right."""
    width, down, parts = max((box.width for box in boxes), default=0), 0.0, []
    for box in boxes:
        parts.append(((width - box.width) * align, down, box))
        down += box.height + gap
    return placed(width, max(0, down - gap), parts)


def lines(boxes: Iterable[Box], width: float) -> list[Box]:
    found: list[list[Box]] = []
    x = 0.0
    for box in boxes:
        if box.width > width + 0.01:
            raise NoRoom
        if not found or x + box.width > width + 0.01:
            found.append([])
            x = 0
        found[-1].append(box)
        x += box.width + box.space
    return [row(line) for line in found]


def flow(boxes: Iterable[Box], width: float, align: float = 0, gap: float = 0) -> Box:
    return column(lines(boxes, width), gap, align)


def within(box: Box, width: float, height: float, across: float = 0.5, down: float = 0.5) -> Box:
    if box.width > width + 0.01 or box.height > height + 0.01:
        raise NoRoom
    return placed(width, height, [((width - box.width) * across, (height - box.height) * down, box)])


def padded(box: Box, across: float, down: float) -> Box:
    return within(box, box.width + 2 * across, box.height + 2 * down)


def over(*boxes: Box) -> Box:
    """One on top of another, at the size of the first."""
    return placed(boxes[0].width, boxes[0].height, [(0, 0, box) for box in boxes])


def plate(width: float, height: float, fill: str = "", edge: str = "", radius: float = 0, line: float = 0.5) -> Box:
    def draw(canvas: Canvas, x: float, top: float) -> None:
        canvas.setFillColor(fill or INK)
        canvas.setStrokeColor(edge or INK)
        canvas.setLineWidth(line)
        if radius:
            canvas.roundRect(x, top - height, width, height, radius, stroke=bool(edge), fill=bool(fill))
        else:
            canvas.rect(x, top - height, width, height, stroke=bool(edge), fill=bool(fill))

    return Box(width, height, draw)


def on_plate(box: Box, fill: str = "", edge: str = "", radius: float = 0) -> Box:
    return over(plate(box.width, box.height, fill, edge, radius), box)


def rounded(box: Box, radius: float, edge: str) -> Box:
    """In a frame that trims the corners of its plates."""

    def draw(canvas: Canvas, x: float, top: float) -> None:
        canvas.saveState()
        outline = canvas.beginPath()
        outline.roundRect(x, top - box.height, box.width, box.height, radius)
        canvas.clipPath(outline, stroke=0)
        box.draw(canvas, x, top)
        canvas.restoreState()

    return over(Box(box.width, box.height, draw), plate(box.width, box.height, "", edge, radius, 0.8))


def turned(box: Box, quarters: int) -> Box:
    """Anticlockwise."""
    width, height = (box.height, box.width) if quarters % 2 else (box.width, box.height)

    def draw(canvas: Canvas, x: float, top: float) -> None:
        canvas.saveState()
        canvas.translate(x + width / 2, top - height / 2)
        canvas.rotate(90 * quarters)
        box.draw(canvas, -box.width / 2, box.height / 2)
        canvas.restoreState()

    return Box(width, height, draw) if quarters % 4 else box
