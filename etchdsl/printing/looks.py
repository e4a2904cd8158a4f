"""Give the members of a kind their colours and symbols. A colour never comes without a word and a shape."""

from itertools import cycle

from reportlab.lib.colors import HexColor, getAllNamedColors

from etchdsl.printing.designs import Look

INK, QUIET, RULE, PAPER, NEUTRAL = "#1c1c1e", "#55555a", "#b4b4b8", "#ffffff", "#463a2e"
PARCHMENT, TILE = "#ece3d3", "#f1efeb"

_COLOR_SHAPES, _PLAIN_SHAPES = "▲●■◆◗⬟✖○□△◇◐", "✦✿★❖✚◉✱⬢✪☗♞☾"
_SUITS = {"club": ("♣", INK), "diamond": ("♦", "#c62828"), "heart": ("♥", "#c62828"), "spade": ("♠", INK)}
# The colours that CSS names, with the commonest of them softened for paper.
_COLORS = {name: f"#{color.hexval()[2:]}" for name, color in getAllNamedColors().items()} | {
    "red": "#c62828", "blue": "#1f66b8", "yellow": "#f4c62b", "green": "#2e7d3a", "orange": "#f08c1d",
    "purple": "#74399b", "brown": "#7a4e2d", "pink": "#f29bbb", "gray": "#9a9da1", "grey": "#9a9da1", "black": INK,
}  # fmt: skip
_LETTERED = ("ace", "jack", "queen", "king")


def looks(members: list[str]) -> dict[str, Look]:
    """A kind is of suits or colours only if most of its members are: gold among goods is no colour."""
    plain = {member: Look("plain", shape, "") for member, shape in zip(members, cycle(_PLAIN_SHAPES))}
    suits = {m: Look("suit", *_SUITS[key]) for m in members if (key := m.lower().removesuffix("s")) in _SUITS}
    colors = {
        member: Look("color", shape, _COLORS[key])
        for member, shape in zip(members, cycle(_COLOR_SHAPES))
        if (key := member.lower().replace("_", "")) in _COLORS
    }
    return plain | next((found for found in (suits, colors) if 2 * len(found) > len(members)), {})


def rank_letter(name: str) -> str:
    """What the standard pack prints in place of a number, if anything."""
    return next((word[0].upper() for word in name.lower().split() if word in _LETTERED), "")


def tint(color: str, strength: float) -> str:
    return "#" + "".join(f"{round(255 * (1 - strength * (1 - part))):02x}" for part in HexColor(color).rgb())


def ink_on(color: str) -> str:
    red, green, blue = HexColor(color).rgb()
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 else PAPER
