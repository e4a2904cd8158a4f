"""Measure first and draw later. Lengths are in points, and a box is drawn from its top left corner."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from etchdsl.printing import directions
from etchdsl.printing.colors import INK

_OBJECT = "\ufffc"  # stands in a text for a picture


class NoRoom(Exception):
    """Something does not fit at this size."""


class Box(NamedTuple):
    width: float
    height: float
    draw: Callable[[Canvas, float, float], None] = lambda canvas, x, top: None
    space: float = 0  # after it, if another box follows in the line
    # What a line needs in order to run from right to left:
    has_backwards: bool = False  # some of its text does
    parts: tuple["Box", ...] = ()  # of a row of words, in the order in which they are read
    text: str = _OBJECT
    set_again: Callable[[str, bool], "Box"] | None = None  # some of its text, backwards or not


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
    """`align` runs from 0 for the top to 1 for the bottom. Without `gap`, the boxes are words with their spaces."""
    if gap is None:
        return _in_reading_order([boxes], align)[0]
    return _abreast(boxes, [gap] * len(boxes), align)


def _abreast(boxes: Sequence[Box], gaps: Iterable[float], align: float) -> Box:
    height, x, end, parts = max((box.height for box in boxes), default=0), 0.0, 0.0, []
    for box, gap in zip(boxes, gaps, strict=True):
        parts.append((x, (height - box.height) * align, box))
        end = x + box.width
        x = end + gap
    return placed(end, height, parts)


def _in_reading_order(lines: Sequence[Sequence[Box]], align: float = 0.5) -> list[Box]:
    """The lines of one paragraph."""
    rows = [_abreast(line, (box.space for box in line), align)._replace(parts=tuple(line)) for line in lines]
    if not any(box.has_backwards for line in lines for box in line):
        return rows
    pieces = [list(_pieces(line)) for line in lines]
    orders = directions.left_to_right([[box.text for box in line] for line in pieces])
    found = []
    for whole, line, order in zip(rows, pieces, orders, strict=True):
        boxes = [
            again(stretch.text, stretch.is_backwards) if (again := line[stretch.at].set_again) else line[stretch.at]
            for stretch in order
        ]
        found.append(whole._replace(draw=row(boxes, 0, align).draw, has_backwards=True))
    return found


def _pieces(words: Sequence[Box]) -> Iterator[Box]:
    """With a box for each space between them."""
    for at, box in enumerate(words, 1):
        yield from _pieces(box.parts) if box.parts else [box]
        if box.space and at < len(words):
            yield Box(box.space, 0, text=" ")


def _starts_at_right(lines: Sequence[Box]) -> bool:
    if not any(line.has_backwards for line in lines):
        return False
    return directions.starts_at_right(" ".join("".join(box.text for box in _pieces([line])) for line in lines))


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
    return _in_reading_order(found)


def prose(boxes: Iterable[Box], width: float) -> list[Box]:
    """Lines that start at the edge from which they are read."""
    found = lines(boxes, width)
    return [within(line, width, line.height, 1) for line in found] if _starts_at_right(found) else found


def flow(boxes: Iterable[Box], width: float, align: float = 0, gap: float = 0) -> Box:
    found = lines(boxes, width)
    return column(found, gap, align or _starts_at_right(found))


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
