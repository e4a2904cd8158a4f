"""Draw the places of a ring: clockwise from the top left, joined up."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from etchdsl.terminal.lettering import FRAME, STRONG, Lines, beside, box, flow, headed, text, widest

_LINK = 2
_SLIMMEST, _WIDE = 12, 25


class Place(NamedTuple):
    name: str
    cards: list[Text]
    counts: list[Text]
    standing: Text  # who or what is there


def loop(places: Sequence[Place], width: int) -> Lines | None:
    """None if it has too many places for the width."""
    across = -(-len(places) // 2)
    room = (width - _LINK * (across - 1)) // across
    if room < _SLIMMEST or len(places) < 3:
        return None
    each = min(room, max(_WIDE, *(widest([text(place.name), *place.cards]) + 4 for place in places)))
    upper, lower = places[:across], places[: across - 1 : -1]
    sides = text(" " * (each // 2) + "│" + " " * ((across - 1) * (each + _LINK) - 1) + "│", FRAME)
    return [*_row(upper, across, each), sides, *_row(lower, across, each)]


def _row(places: Sequence[Place], across: int, width: int) -> Lines:
    bodies = [
        flow(cards, width - 3, ", ") + flow(counts + [standing] * (standing.cell_len > width - 2), width - 3)
        for _, cards, counts, standing in places
    ]
    height = max(1, *map(len, bodies))
    blocks: list[Lines] = []
    if len(places) < across:  # an odd ring turns its last corner without a place
        upright = text(" " * (width // 2) + "│", FRAME)
        blocks.append([upright, text(" " * (width // 2) + "╰" + "─" * (width - width // 2 - 1), FRAME)])
    for (name, _, _, standing), body in zip(places, bodies, strict=True):
        if blocks:
            blocks.append([Text(), text("─" * _LINK, FRAME)])
        foot = standing if standing.cell_len <= width - 2 else None
        blocks.append(box(text(name, STRONG), body, width, foot, height))
    return beside(blocks)


def chain(places: Sequence[Place], width: int) -> Lines:
    """As running text that ends where it began."""
    pieces = []
    for name, cards, counts, standing in places:
        things = text(", ").join(cards + counts + [standing] * bool(standing))
        pieces.append(text(name, STRONG) + (text(" (") + things + ")" if things else ""))
    return flow([*pieces, text(places[0].name, FRAME)], width, text(" › ", FRAME), " ›")


def unrolled(places: Sequence[Place], width: int) -> Lines:
    """A line for each place, with a bracket that leads from the last back to the first."""
    rows = [
        line
        for name, cards, counts, standing in places
        for line in headed(text(name, STRONG), cards + counts + [standing] * bool(standing), width - 2)
    ]
    edges = ["╭ ", *["│ "] * (len(rows) - 2), "╰ "]
    return [text(edge, FRAME) + row for edge, row in zip(edges, rows, strict=False)]
