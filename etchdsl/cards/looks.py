"""Give the members of a kind their colours and symbols. A colour never comes without a shape."""

from itertools import cycle
from typing import Literal, NamedTuple

_COLOR_SHAPES = "▲●■◆◗⬟✖○□△◇◐"
_PLAIN_SHAPES = "✦✿★❖✚◉✱⬢✪☗♞☾"
BLACK, _RED = "#1c1c1e", "#c62828"
_SUITS = {"club": ("♣", BLACK), "diamond": ("♦", _RED), "heart": ("♥", _RED), "spade": ("♠", BLACK)}
# CSS's own values for the commonest colours are too harsh for a card.
_SOFTENED = {
    "red": _RED, "blue": "#1f66b8", "yellow": "#f4c62b", "green": "#2e7d3a", "orange": "#f08c1d",
    "purple": "#74399b", "brown": "#7a4e2d", "pink": "#f29bbb", "gray": "#9a9da1", "grey": "#9a9da1",
    "black": BLACK,
}  # fmt: skip


class Look(NamedTuple):
    """How a member of a kind is marked."""

    sort: Literal["color", "suit", "plain"]
    symbol: str
    color: str  # as #rrggbb; empty for a plain member


def looks(members: list[str]) -> dict[str, Look]:
    """A kind is of suits or colours only if most of its members are: gold among goods is no colour."""
    plain, suits, colors = {}, {}, {}
    for member, shape, color_shape in zip(members, cycle(_PLAIN_SHAPES), cycle(_COLOR_SHAPES)):
        plain[member] = Look("plain", shape, "")
        if suit := _SUITS.get(member.lower().removesuffix("s")):
            suits[member] = Look("suit", *suit)
        if color := _css_color(member.lower().replace("_", "")):
            colors[member] = Look("color", color_shape, color)
    for marked in (suits, colors):
        if 2 * len(marked) > len(members):
            return plain | marked
    return plain


def _css_color(name: str) -> str:
    from PIL import ImageColor  # a simulation imports this module, but shows no card

    try:
        return _SOFTENED.get(name) or f"#{bytes(ImageColor.getrgb(name)).hex()}"
    except ValueError:
        return ""
