"""Draw the places of a ring: clockwise from the top left, joined up."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from rich.text import Text

from etchdsl.terminal import lettering
from etchdsl.terminal.lettering import FRAME, STRONG, Lines, flow, text, widest

_LINK = 2
_SLIMMEST, _WIDE = 12, 25


class Place(NamedTuple):
    name: str
    cards: list[Text]
    counts: list[Text]
    standing: Text  # who or what is there


def loop(places: Sequence[Place], width: int) -> Lines | None:
    """None if it has too many places for the width."""
    across = ceil(len(places) / 2)
    room = (width - _LINK * (across - 1)) // across
    if room < _SLIMMEST or len(places) < 3:
        return None
    longest = widest(line for place in places for line in [text(place.name), *place.cards])
    each = min(room, max(_WIDE, longest + 4))
    upper, lower = places[:across], places[: across - 1 : -1]
    sides = text(" " * (each // 2) + "│" + " " * ((across - 1) * (each + _LINK) - 1) + "│", FRAME)
    return [*_row(upper, across, each), sides, *_row(lower, across, each)]


def _row(places: Sequence[Place], across: int, width: int) -> Lines:
    bodies, feet = [], []
    for _, cards, counts, standing in places:
        if standing.cell_len > width - 2:
            counts, standing = [*counts, standing], Text()
        bodies.append(flow(cards, width - 3, ", ") + flow(counts, width - 3))
        feet.append(standing)
    height = max(1, *map(len, bodies))
    blocks: list[Lines] = []
    if len(places) < across:  # an odd ring turns its last corner without a place
        left, right = " " * (width // 2), "─" * (width - width // 2 - 1)
        blocks.append([text(f"{left}│", FRAME), text(f"{left}╰{right}", FRAME)])
    for place, body, foot in zip(places, bodies, feet, strict=True):
        if blocks:
            blocks.append([Text(), text("─" * _LINK, FRAME)])
        blocks.append(lettering.box(text(place.name, STRONG), lettering.filled(body, height), width, foot))
    return lettering.beside(blocks)


def chain(places: Sequence[Place], width: int) -> Lines:
    """As running text that ends where it began."""
    pieces = []
    for place in places:
        things = text(", ").join([*place.cards, *place.counts, *lettering.present(place.standing)])
        pieces.append(text(place.name, STRONG) + (text(" (") + things + ")" if things else ""))
    return flow([*pieces, text(places[0].name, FRAME)], width, *lettering.ONWARD)
