"""Lay out the backs of cards. They have no name, stamp or title, so that a reprint cannot be told from behind."""

from reportlab.pdfgen.canvas import Canvas

from etchdsl.printing.boxes import Box, column, flow, on_plate, over, padded, within
from etchdsl.printing.colors import NEUTRAL, PARCHMENT, tint
from etchdsl.printing.designs import Back
from etchdsl.printing.figures import Typesetter
from etchdsl.printing.sides import Sides, type_name


def back_side(sides: Sides, card_type: str, back: Back) -> Box:
    """A picture runs to the edges, and takes the place of the pattern and of the type's name."""
    look, room = back.panel.look, sides.width * 0.7
    slots = [slot._replace(sort="number") if slot.sort == "key" else slot for slot in back.panel.slots]

    def label(setter: Typesetter) -> Box:
        parts = []
        if not back.pictures and (name := type_name(card_type) or ("" if slots else "❖")):
            parts.append(sides.paragraph(name, setter.style(15, "title", NEUTRAL), room, 0.5))
        if tags := [setter.tag(slot, back.panel.emblem) for slot in slots if slot.sort == "tag"]:
            parts.append(flow(tags, room, 0.5, 2))
        content = column(parts + setter.blocks(slots), setter.gap, 0.5)
        inner = padded(within(content, room, content.height), 6 * sides.scale, 12 * sides.scale)
        return within(on_plate(inner, PARCHMENT, NEUTRAL, 5), sides.width, sides.height)

    if back.pictures:
        layers = [sides.gallery.covering(name, *sides.size) for name in back.pictures]
        return over(*layers, *([within(sides.fitted(label, width=room), *sides.size)] if slots else []))
    pattern = _lattice(sides.width, sides.height, tint(look.color, 0.8) if look and look.color else tint(NEUTRAL, 0.35))
    return sides.framed(over(pattern, sides.fitted(label, width=room)))


def _lattice(width: float, height: float, color: str) -> Box:
    """Its lines run over the edges, for a frame to trim."""

    def draw(canvas: Canvas, x: float, top: float) -> None:
        canvas.setStrokeColor(color)
        canvas.setLineWidth(0.6)
        reach, step = int(width + height) // 22 + 1, 11
        middles = [x + width / 2 + at * step for at in range(-reach, reach + 1)]
        for lean in (height / 2, -height / 2):
            canvas.lines([(at - lean, top, at + lean, top - height) for at in middles])

    return Box(width, height, draw)
