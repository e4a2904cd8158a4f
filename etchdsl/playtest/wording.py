"""Figures, lists and tables, as people read them."""

import math
import re
import shutil
import textwrap
from collections.abc import Sequence

import click
from rich.cells import cell_len

from etchdsl.bots.batches import Job
from etchdsl.diagnostics import printable
from etchdsl.playtest.estimates import Estimate
from etchdsl.playtest.replays import settings


def listed(words: Sequence[str], most: int = 5) -> str:
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def sentences(*parts: str) -> str:
    """Those that are not empty, as one text."""
    return " ".join(part for part in parts if part)


def percent(rate: float) -> str:
    """Whole, unless that would say never or always of what sometimes happens."""
    if 0 < rate < 0.001 or 0.999 < rate < 1:
        return "under 0.1%" if rate < 0.5 else "over 99.9%"
    return f"{rate:.1%}" if 0 < rate < 0.01 or 0.99 < rate < 1 else f"{rate:.0%}"


def span(rate: Estimate, digits: int = 0) -> str:
    return f"{rate.low:.{digits}%} to {rate.high:.{digits}%}"


def roughly(rate: Estimate) -> str:
    """A rate with its interval, if any game bears on it."""
    if (rate.low, rate.high) == (0, 1):
        return "-"
    return f"{rate.value:.0%} ({rate.low * 100:.0f} to {rate.high * 100:.0f})"


def about(mean: Estimate | None, digits: int = 1) -> str:
    """A mean with its interval, unless that would say no more."""
    if mean is None:
        return "-"
    value, low, high = (f"{each:z,.{digits}f}" for each in mean)
    return value if low == high else f"{value} ({low} to {high})"


def figures(name: str, mean: Estimate | None) -> dict[str, float | None]:
    """A figure and its interval, for JSON or a spreadsheet."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), mean or (None, None, None), strict=True))


def steps(difference: Estimate, scale: float = 100) -> tuple[str, str, str]:
    """A difference and its interval, signed, with digits enough that only a zero looks like one."""
    sizes = [abs(each * scale) for each in difference if each and math.isfinite(each)]
    smallest = min(sizes, default=1.0)
    digits = min(4, max(1, -math.floor(math.log10(smallest))))
    value, low, high = (f"{each * scale:+,.{digits}f}" if each else "0" for each in difference)
    return value, low, high


def swing(difference: Estimate) -> str:
    """In points, with its interval."""
    return "{:+z.1f} ({:+z.1f} to {:+z.1f})".format(*(each * 100 for each in difference))


def points(difference: float) -> str:
    size = abs(difference) * 100
    return f"{size:.0f} points" if size >= 3 else f"{size:.1f} points"


def plain(name: object) -> str:
    """An option, a role or a trait, in words."""
    return ("on" if name else "off") if isinstance(name, bool) else str(name).replace("_", " ")


def unfilled(text: str) -> str:
    """A text outside any game: "{foe.name} hits for {2 * power}" is "[name] hits for [...]"."""

    def blank(hole: re.Match[str]) -> str:
        named = re.fullmatch(r"(?:\w+\.)*(\w+)", hole[1].strip())
        return f"[{plain(named[1]) if named else '...'}]"

    return printable(re.sub(r"\{([^{}]*)\}", blank, text))


def quoted(text: str) -> str:
    """A prompt or an answer of the rules."""
    return f"“{unfilled(text)}”"


def table(rows: Sequence[Sequence[str]], labels: int = 1, notes: int = 0, gap: int = 2) -> list[str]:
    """For the terminal: so many columns of labels, then figures to the right, then any of notes."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    figures = range(labels, len(widths) - notes)
    lines = []
    for row in rows:
        cells = []
        for column, cell in enumerate(row):
            padding = " " * (widths[column] - cell_len(cell))
            cells.append(padding + cell if column in figures else cell + padding)
        lines.append((" " * gap).join(cells).rstrip())
    return [bold(lines[0]), *lines[1:]]


def folded(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table that may be too wide for the terminal, as several that repeat its first column."""
    labels, *columns = zip(*rows, strict=True)
    parts = [[labels]]
    for column in columns:
        width = sum(max(map(cell_len, each)) + 2 for each in [*parts[-1], column])
        if parts[-1][1:] and width > shutil.get_terminal_size().columns:
            parts.append([labels])
        parts[-1].append(column)
    return [line for part in parts for line in ["", *table(list(zip(*part, strict=True)))]][1:]


def bold(text: str) -> str:
    return click.style(text, bold=True)


def wrapped(text: str, first: str = "") -> list[str]:
    width = min(100, shutil.get_terminal_size().columns - 1)
    rest = " " * len(first)
    return textwrap.wrap(text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def conditions(job: Job) -> str:
    """What a run was played under, for its heading."""
    bots = ",".join(job.bots)
    if len(set(job.bots)) == 1:
        bots = f"{job.bots[0]} {'bots' if len(job.bots) > 1 else 'bot'}"
    return printable(", ".join([bots, f"seed {job.seed}", *settings(job.options), *job.changes]))
