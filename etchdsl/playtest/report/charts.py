"""The report's charts, each as a picture that the page holds within itself."""

import base64
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from etchdsl.playtest.estimates import Column, Estimate
from etchdsl.playtest.wording import percent

INK, FAINT, GRID = "#22262b", "#69717b", "#e4e2dc"
BLUE, PALE, ORANGE, GRAY = "#1f6596", "#9dbdd6", "#d9822b", "#a8adb3"
WIDE, HALF = 8.8, 4.3  # inches, of 100 pixels on the page
ROW = 0.27
LABEL = 34  # letters
BINS = 40
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "etch",  # the same games give the same file
    "text.parse_math": False,  # a card's name may hold dollar signs
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9.5,
    "text.color": INK,
    "axes.labelcolor": FAINT,
    "axes.edgecolor": GRID,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "xtick.color": FAINT,
    "ytick.color": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": GRID,
    "legend.frameon": False,
}
# Matplotlib trusts its cached list of fonts, and fails if that has lost even its own.
fontManager.addfont(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf")


class Chart(NamedTuple):
    title: str
    source: str  # a data address
    alt: str  # the same in words
    wide: bool


class Row(NamedTuple):
    label: str
    estimate: Estimate
    note: str = ""
    marked: bool = True


@contextmanager
def _axes(wide: bool, height: float, picture: io.BytesIO) -> Iterator[Axes]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with its own fonts
        figure = Figure((WIDE if wide else HALF, height), layout="constrained")
        yield figure.add_subplot()
        figure.savefig(picture, format="svg", transparent=True, metadata={"Date": None, "Creator": None})


def _chart(title: str, picture: io.BytesIO, alt: str, wide: bool) -> Chart:
    encoded = base64.b64encode(picture.getvalue()).decode()
    return Chart(title, f"data:image/svg+xml;base64,{encoded}", alt, wide)


def _in_words(rows: Sequence[Row], texts: Sequence[str]) -> str:
    return "; ".join(f"{row.label}: {text}" for row, text in zip(rows, texts, strict=True))


def _short(label: str, most: int = LABEL) -> str:
    return label if len(label) <= most else label[: most - 1] + "…"


def _rows(axes: Axes, rows: Sequence[Row], texts: Sequence[str], colours: list[str], most: int) -> None:
    """A dot for each, with its interval as a line."""
    values, lows, highs = zip(*(row.estimate for row in rows), strict=True)
    axes.hlines(range(len(rows)), lows, highs, colors=colours, linewidth=1.6)
    axes.scatter(values, range(len(rows)), 22, colours, zorder=3, clip_on=False)
    axes.set_yticks(range(len(rows)), [_short(row.label, most) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.grid(axis="x")
    for at, text in enumerate(texts):
        anchor = "axes fraction", "data"
        axes.annotate(text, (1, at), (8, 0), anchor, textcoords="offset points", va="center")


def rates(title: str, rows: Sequence[Row], wide: bool = False) -> Chart:
    texts = [f"{percent(row.estimate.value)}{row.note}" for row in rows]
    picture = io.BytesIO()
    with _axes(wide, 0.4 + (ROW + 0.05) * len(rows), picture) as axes:
        colours = [PALE if row.marked else GRID for row in rows]
        axes.barh(range(len(rows)), [row.estimate.value for row in rows], 0.62, color=colours)
        axes.set_xlim(0, 1)
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        _rows(axes, rows, texts, [BLUE] * len(rows), LABEL if wide else LABEL * 2 // 3)
    return _chart(title, picture, _in_words(rows, texts), wide)


def swings(title: str, rows: Sequence[Row], label: str) -> Chart:
    """Of differences between rates."""
    texts = [f"{round(row.estimate.value * 100)}".replace("-", "−") + row.note for row in rows]
    picture = io.BytesIO()
    with _axes(True, 0.6 + ROW * len(rows), picture) as axes:
        axes.axvline(0, color=FAINT, linewidth=0.8)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value * 100:g}".replace("-", "−")))
        axes.set_xlabel(label)
        _rows(axes, rows, texts, [BLUE if row.marked else GRAY for row in rows], LABEL)
    return _chart(title, picture, _in_words(rows, texts), wide=True)


def grid(title: str, down: Sequence[str], across: Sequence[str], cells: Sequence[Sequence[Estimate]]) -> Chart:
    """Rates as shaded squares."""
    picture = io.BytesIO()
    shades = LinearSegmentedColormap.from_list("wins", ["#f6e3cd", "#e9eef2", PALE, BLUE])
    with _axes(True, 0.35 + 0.5 * len(down), picture) as axes:
        values = [[cell.value for cell in row] for row in cells]
        axes.pcolormesh(values, cmap=shades, vmin=0, vmax=1, edgecolors="white", linewidth=2)
        for y, row in enumerate(cells):
            for x, cell in enumerate(row):
                style = {"ha": "center", "va": "center", "color": "white" if cell.value > 0.84 else INK}
                axes.text(x + 0.5, y + 0.38, f"{cell.value:.0%}", style, size=11, weight="bold")
                axes.text(x + 0.5, y + 0.73, f"{cell.low * 100:.0f}–{cell.high * 100:.0f}", style, size=8)
        headings = [_short(name, 110 // len(across)) for name in across]
        axes.set_xticks(np.arange(len(across)) + 0.5, headings, color=INK)
        axes.set_yticks(np.arange(len(down)) + 0.5, list(map(_short, down)))
        axes.xaxis.tick_top()
        axes.invert_yaxis()
        axes.spines["bottom"].set_visible(False)
    alt = "; ".join(
        f"{one}, {other}: {value:.0%}"
        for one, row in zip(down, values, strict=True)
        for other, value in zip(across, row, strict=True)
    )
    return _chart(title, picture, alt, True)


def histogram(title: str, groups: Mapping[str, Column], label: str, wide: bool = False) -> Chart:
    """Whole numbers, with the groups stacked. Each bar covers the same count of them."""
    everything, picture = np.concatenate(list(groups.values())), io.BytesIO()
    low, high = int(everything.min()), int(everything.max())
    step = (high - low) // BINS + 1
    colours = [{"Lost": ORANGE, "Drawn": GRAY}.get(name, BLUE) for name in groups]
    with _axes(wide, 2.3, picture) as axes:
        edges = np.arange(low, high + step + 1, step) - 0.5
        shares = [np.full(len(column), 1 / len(everything)) for column in groups.values()]
        columns, names = list(groups.values()), list(groups)
        axes.hist(columns, edges.tolist(), weights=shares, stacked=True, color=colours, label=names, rwidth=0.86)
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.tick_params(axis="y", colors=FAINT)
        axes.grid(axis="y")
        axes.set_xlim(min(edges[0], (low + high) / 2 - 2), max(edges[-1], (low + high) / 2 + 2))
        axes.set_xlabel(label)
        if len(groups) > 1:
            axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0, borderpad=0, handlelength=1)
    alt = f"{label}: from {low:,} to {high:,}, and {everything.mean():,.1f} on average"
    return _chart(title, picture, alt, wide)
