"""Put pieces on upright sheets of paper, edge to edge or bleed to bleed, with marks to cut by."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import ceil
from typing import NamedTuple

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from etchdsl.diagnostics import UsageFault
from etchdsl.printing import lettering
from etchdsl.printing.boxes import Box, over, placed, row, turned
from etchdsl.printing.colors import INK, QUIET
from etchdsl.printing.fonts import Fonts
from etchdsl.printing.lettering import Style

_MARGINS = (10 * mm, 6 * mm)  # the least at the sides, and at the top and the foot


class Grid(NamedTuple):
    """It is centred on the paper, so its mirror image falls on itself."""

    paper: tuple[float, float]
    cell: tuple[float, float]
    bleed: float  # within each edge of a cell
    columns: int
    rows: int
    sideways: bool
    folded: bool  # a cell holds a front and its back, side by side
    left: float
    top: float

    @property
    def room(self) -> int:
        return self.columns * self.rows


def grid_for(paper: tuple[float, float], size: tuple[float, float], bleed: float, folded: bool) -> Grid:
    """The cards lie sideways if more of them fit so."""
    upright, grids = (size[0] * (2 if folded else 1), size[1]), []
    for sideways, cell in ((False, upright), (True, upright[::-1])):
        columns, rows = (int((paper[way] - 2 * _MARGINS[way]) / cell[way] + 1e-6) for way in (0, 1))
        left, top = (paper[0] - columns * cell[0]) / 2, (paper[1] - rows * cell[1]) / 2
        grids.append(Grid(paper, cell, bleed, columns, rows, sideways, folded, left, top))
    best = max(grids, key=lambda grid: grid.room)
    if not best.room:
        what = "a card of that size does not fit"
        if folded:
            what = "a front and a back of that size do not fit side by side"
        raise UsageFault(f"{what} on the paper. Choose a smaller --size.")
    return best


def pages(grid: Grid, pieces: Sequence[tuple[Box, Box | None]], fonts: Fonts) -> Iterator[Box]:
    """All the pieces have backs, or none. Unless they are folded, backs follow on the next page."""
    starts = range(0, len(pieces), grid.room)
    for number, start in enumerate(starts, 1):
        fronts = [front for front, _ in pieces[start : start + grid.room]]
        backs = [back for _, back in pieces[start : start + grid.room] if back]
        caption = f"Sheet {number} of {len(starts)}. Print at actual size"
        if grid.folded:
            fronts, backs = [row(pair, 0) for pair in zip(fronts, backs, strict=True)], []
            caption += ". Cut out each pair, fold it on the dashed line, and glue it"
        elif backs:
            caption += ", on both sides, flipping on the long edge"
        marks = _marks(grid, len(fronts))
        yield over(_laid(grid, fronts, False), marks, _caption(grid, f"{caption}.", fonts))
        if backs:
            yield over(_laid(grid, backs, True), _caption(grid, f"The back of sheet {number}.", fonts))


def _laid(grid: Grid, sides: Sequence[Box], mirrored: bool) -> Box:
    parts = []
    for at, side in enumerate(sides):
        down, across = divmod(at, grid.columns)
        across = grid.columns - 1 - across if mirrored else across
        box = turned(side, -1 if mirrored else 1) if grid.sideways else side
        parts.append((grid.left + across * grid.cell[0], grid.top + down * grid.cell[1], box))
    return placed(*grid.paper, parts)


def _marks(grid: Grid, count: int) -> Box:
    """Ticks in the margins, and without bleed a cross at each corner for when the margins are off."""
    width, height = grid.cell
    rows, columns = ceil(count / grid.columns), min(count, grid.columns)

    def draw(canvas: Canvas, x: float, top: float) -> None:
        xs = [x + grid.left + across * width for across in range(columns + 1)]
        ys = [top - grid.top - down * height for down in range(rows + 1)]
        near, far, arm = 1.5 * mm, 5 * mm, 1.5 * mm
        canvas.saveState()
        canvas.setStrokeColor(INK)
        canvas.setLineWidth(0.3)
        for end, way in ((0, 1), (-1, -1)):
            canvas.lines([(at, ys[end] + way * near, at, ys[end] + way * far) for at in _cuts(xs, grid.bleed)])
            canvas.lines([(xs[end] - way * near, at, xs[end] - way * far, at) for at in _cuts(ys, grid.bleed)])
        for across, up in () if grid.bleed else product(xs, ys):
            canvas.lines([(across - arm, up, across + arm, up), (across, up - arm, across, up + arm)])
        if grid.folded:
            canvas.setStrokeColor(QUIET)
            canvas.setDash(2, 3)
            if grid.sideways:
                folds = [(xs[0] - far, y - height / 2, xs[-1] + far, y - height / 2) for y in ys]
            else:
                folds = [(x + width / 2, ys[0] + far, x + width / 2, ys[-1] - far) for x in xs]
            canvas.lines(folds[:-1])
        canvas.restoreState()

    return Box(*grid.paper, draw)


def _cuts(edges: list[float], bleed: float) -> list[float]:
    pairs = pairwise(sorted(edges))
    return sorted({cut for start, end in pairs for cut in (start + bleed, end - bleed)})


def _caption(grid: Grid, text: str, fonts: Fonts) -> Box:
    """In the wider margin, beyond the marks."""
    line, clear = lettering.line(fonts, text, Style(6, color=QUIET)), 5.3 * mm
    if grid.top >= grid.left:
        return placed(*grid.paper, [(grid.left, grid.paper[1] - grid.top + clear, line)])
    across, down = grid.left - clear - line.height, (grid.paper[1] - line.width) / 2
    return placed(*grid.paper, [(across, down, turned(line, 1))])
