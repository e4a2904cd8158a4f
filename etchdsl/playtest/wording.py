"""Figures and lists as a sentence says them."""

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
    shown = [*words[: most - 1], f"{len(words) - most + 1} more"] if len(words) > most else list(words)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def percent(rate: float) -> str:
    """Whole, unless that would say never or always of what sometimes happens."""
    if 0 < rate < 0.001 or 0.999 < rate < 1:
        return "under 0.1%" if rate < 0.5 else "over 99.9%"
    return f"{rate:.1%}" if 0 < rate < 0.01 or 0.99 < rate < 1 else f"{rate:.0%}"


def span(rate: Estimate, digits: int = 0) -> str:
    return f"{rate.low:.{digits}%} to {rate.high:.{digits}%}"


def steps(difference: Estimate, scale: float = 100) -> tuple[str, str, str]:
    """A difference and its interval, signed, with enough digits that none of them looks like a zero that it is not."""
    smallest = min((abs(each * scale) for each in difference if each and math.isfinite(each)), default=1.0)
    digits = min(4, max(1, -math.floor(math.log10(smallest))))
    value, low, high = (f"{each * scale:+,.{digits}f}" if each else "0" for each in difference)
    return value, low, high


def plain(name: object) -> str:
    """An option, a role or a trait, in words."""
    return ("on" if name else "off") if isinstance(name, bool) else str(name).replace("_", " ")


def unfilled(text: str) -> str:
    """One of the rules' texts, outside any game: "{foe.name} hits for {2 * power}" is "[name] hits for [...]"."""

    def blank(hole: re.Match[str]) -> str:
        named = re.fullmatch(r"(?:\w+\.)*(\w+)", hole[1].strip())
        return f"[{plain(named[1]) if named else '...'}]"

    return printable(re.sub(r"\{([^{}]*)\}", blank, text))


def aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """A table for the terminal, with its first row in bold. `sides` has < or > for each column."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (cell + gap if side == "<" else gap + cell for cell, gap, side in zip(row, gaps, sides, strict=True))
        lines.append("  ".join(cells).rstrip())
    return [bold(lines[0]), *lines[1:]]


def bold(text: str) -> str:
    return click.style(text, bold=True)


def wrapped(text: str, first: str = "") -> list[str]:
    width = min(100, shutil.get_terminal_size().columns - 1)
    return textwrap.wrap(text, width, initial_indent=first, subsequent_indent=" " * len(first), break_on_hyphens=False)


def conditions(job: Job) -> str:
    """What a run was played under, for its heading."""
    bots = f"{job.bots[0]} bot{'s' * (len(job.bots) > 1)}" if len(set(job.bots)) == 1 else ",".join(job.bots)
    return printable(", ".join([bots, f"seed {job.seed}", *settings(job.options), *job.changes]))
