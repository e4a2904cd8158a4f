"""The inks of the printed cards."""

from reportlab.lib.colors import HexColor

from etchdsl.cards.looks import BLACK

INK, QUIET, RULE, PAPER, NEUTRAL = BLACK, "#55555a", "#b4b4b8", "#ffffff", "#463a2e"
PARCHMENT, TILE = "#ece3d3", "#f1efeb"


def tint(color: str, strength: float) -> str:
    paler = (round(255 * (1 - strength * (1 - part))) for part in HexColor(color).rgb())
    return f"#{bytes(paler).hex()}"


def ink_on(color: str) -> str:
    red, green, blue = HexColor(color).rgb()
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 else PAPER
