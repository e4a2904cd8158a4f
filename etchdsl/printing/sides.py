"""Lay out the faces of cards."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise

from reportlab.lib.units import mm

from etchdsl.cards.faces import Panel
from etchdsl.cards.looks import Look
from etchdsl.printing import boxes, lettering
from etchdsl.printing.boxes import Box, NoRoom, column, flow, on_plate, over, padded, plate, row, turned, within
from etchdsl.printing.colors import INK, NEUTRAL, PAPER, PARCHMENT, QUIET, ink_on, tint
from etchdsl.printing.designs import Design
from etchdsl.printing.figures import SMALLEST_LABEL, Typesetter
from etchdsl.printing.fonts import Fonts
from etchdsl.printing.lettering import Style
from etchdsl.printing.pictures import Gallery

_SHRINKING = (1, 0.94, 0.88, 0.82, 0.76, 0.7, 0.62)
_NAMES = [(13, 1), (11.5, 1), (10.5, 2), (9, 2), (8, 3)]  # a size, and the most lines at that size
_COMPACT_NAMES = [(9, 1), (8, 1), (7, 2)]
_LEAST_AREA = 6  # in square points: less than the narrowest letter takes in the smallest type
_PICTURE = 0.3  # of the height, at least. It shrinks faster than the type does
# For each number: how many pips an outer column has, and how far down those in the middle stand.
_PIPS: dict[int, tuple[int, list[float]]] = {
    1: (0, [0.5]), 2: (0, [0, 1]), 3: (0, [0, 0.5, 1]), 4: (2, []), 5: (2, [0.5]),
    6: (3, []), 7: (3, [0.25]), 8: (3, [0.25, 0.75]), 9: (4, [0.5]), 10: (4, [1 / 6, 5 / 6]),
}  # fmt: skip


class Sides:
    def __init__(self, fonts: Fonts, gallery: Gallery, size: tuple[float, float], bleed: float, safe: float) -> None:
        """The size includes the bleed. The frame, and all within it, keeps the safe margin."""
        self.fonts, self.gallery, self.size = fonts, gallery, size
        width, height = (side - 2 * bleed for side in size)
        self.width, self.height = width - 2 * safe, height - 2 * safe
        self.scale: float = min(width / (63 * mm), height / (88 * mm), 1.5) ** 0.8

    def check_room(self, design: Design) -> None:
        """Spares the work of setting what could never fit."""
        for card in design.rows or [design]:
            for panel in (*card.panels, card.back.panel):
                texts = [token.text for slot in panel.slots for token in chain(*slot.items)]
                texts += [trait.text for slot in panel.slots for trait in slot.traits]
                if len(card.card.name + "".join(texts)) * _LEAST_AREA > self.width * self.height:
                    raise NoRoom

    def faces(self, design: Design) -> list[Box]:
        """Fronts and backs in turn, or else fronts alone, with two levels each.

        The third level lies behind the second, so each is one turn or flip from the next.
        """
        sides = (self._side(design, design.panels[start : start + 2]) for start in range(0, len(design.panels), 2))
        return [turned(side, 2) if at % 2 and not design.keeps_back else side for at, side in enumerate(sides)]

    def _side(self, design: Design, panels: list[Panel]) -> Box:
        if len(panels) == 1:
            return self.framed(self._whole(design, panels[0]))
        layouts = (partial(self._layout, design, panel, self.height / 2) for panel in panels)
        upper, lower = (self.fitted(layout, compact=True) for layout in layouts)
        divider = within(plate(self.width, 0.8, INK), self.width, self.height)
        return self.framed(over(column([upper, turned(lower, 2)]), divider))

    def _whole(self, design: Design, panel: Panel) -> Box:
        figures = [design.card.faces[panel.level][slot.field] for slot in panel.slots if slot.sort != "tag"]
        is_ranked = len(panel.slots) == 2 and [type(figure) for figure in figures] == [int]
        if panel.look and panel.look.sort == "suit" and is_ranked and panel.level is None:
            with suppress(NoRoom):
                return self.fitted(partial(self._pip_card, design, panel, panel.look))
        layout = partial(self._layout, design, panel, self.height)
        with suppress(NoRoom):
            return self.fitted(layout)
        return self.fitted(layout, compact=True)

    def fitted(self, lay_out: Callable[[Typesetter], Box], compact: bool = False, width: float = 0) -> Box:
        def at(shrinking: float) -> Box:
            room = width or self.width - 2 * self._inset(compact)
            return lay_out(Typesetter(self.fonts, self.gallery, self.scale * shrinking, room, compact))

        with suppress(NoRoom):
            return at(1)
        smallest = at(_SHRINKING[-1])  # tried early, so that what can never fit is soon refused
        for shrinking in _SHRINKING[1:-1]:
            with suppress(NoRoom):
                return at(shrinking)
        return smallest

    def paragraph(self, text: str, style: Style, room: float, align: float = 0) -> Box:
        return flow(lettering.words(self.fonts, text, style, room), room, align)

    def _inset(self, compact: bool) -> float:
        return (3.5 if compact else 6) * self.scale

    def framed(self, box: Box) -> Box:
        return within(boxes.rounded(box, 2 * mm, INK), *self.size)

    def _layout(self, design: Design, panel: Panel, height: float, setter: Typesetter) -> Box:
        tags = [setter.tag(slot, panel.emblem) for slot in panel.slots if slot.sort in ("key", "tag")]
        in_header = []
        if setter.compact and tags and tags[0].width < self.width / 3:
            in_header.append(tags.pop(0))
        header = self.header(design, panel, setter, in_header)
        footer = self.footer(design, panel, setter)
        pictures = design.pictures[panel.level]
        blocks = [flow(tags, setter.width, gap=2)] if tags else []
        blocks += (setter.resized(setter.width, compact=True) if pictures else setter).blocks(panel.slots)
        body = column(blocks, setter.gap)
        body = padded(within(body, setter.width, body.height, 0), self._inset(setter.compact), setter.gap)
        spare = height - header.height - body.height - footer.height
        if pictures:
            if spare < _PICTURE * height * (setter.scale / self.scale) ** 2:
                raise NoRoom
            shown = self._pictures(pictures, setter.width, spare - setter.gap)
            return column([header, within(shown, self.width, spare, down=1), body, footer])
        if spare < -setter.gap:  # the gap under the body may go
            raise NoRoom
        roomy = spare > 44 * self.scale and not setter.compact
        middle = self._watermark(panel.look, setter, spare) if roomy and panel.look else Box(0, spare)
        return column([header, body, middle, footer])._replace(height=height)

    def header(self, design: Design, panel: Panel, setter: Typesetter, tags: list[Box]) -> Box:
        """The index, in the corner that shows in a fanned hand, and then the name."""
        scale = setter.scale
        color = panel.look.color if panel.look and panel.look.color else NEUTRAL
        corner = _corner(design, panel, setter, ink_on(color))
        side = max(corner.width, 30 * scale) if corner.width and not setter.compact else corner.width
        room = self.width - side - sum(tag.width + 3 * scale for tag in tags) - 9 * scale
        title = self._name(design.card.name, setter, room)
        if not setter.compact and type_name(design.card.type):
            title = column([title, flow(setter.label(type_name(design.card.type)), room)])
        height = max(corner.height, title.height + 4 * scale, (18 if setter.compact else 40) * scale)
        index = on_plate(within(corner, side, height), color)
        name = padded(within(title, room, height, 0), 4.5 * scale, 0)
        band = plate(self.width, height, PARCHMENT if color == NEUTRAL else tint(color, 0.2))
        underline = plate(self.width, 0.8, INK if color == PAPER else color)
        return column([over(band, row([index, name, *tags], 0)), underline])

    def _name(self, name: str, setter: Typesetter, room: float) -> Box:
        """Smaller sooner than on many lines, and broken within a word only at the last."""
        for size, most in _COMPACT_NAMES if setter.compact else _NAMES:
            with suppress(NoRoom):
                words = lettering.words(self.fonts, name, setter.style(size, "title"))
                if len(boxes.lines(words, room)) <= most:
                    return flow(words, room)
        return self.paragraph(name, setter.style(7, "title"), room)

    def footer(self, design: Design, panel: Panel, setter: Typesetter) -> Box:
        style, onward = Style(max(SMALLEST_LABEL, 4.8 * setter.scale), color=QUIET), ""
        if panel.level is not None and panel is not design.panels[-1]:
            ways = "turn", "next card" if design.keeps_back else "flip", "turn", "next card"
            way = ways[design.panels.index(panel) % 4]
            lead = "for level" if self.scale > 0.85 else "for"
            onward = f"{way} {lead} {panel.level + 1}"
        right = setter.line(onward, style)
        left = self.paragraph(design.imprint, style, setter.width - right.width - 4)
        line = row([within(left, setter.width - right.width, left.height, 0), right], 0, 1)
        return padded(line, self._inset(setter.compact), 1.5 if setter.compact else 3)

    def _watermark(self, look: Look, setter: Typesetter, height: float) -> Box:
        """Pale, so that the room can be drawn or written in."""
        color = tint(look.color, 0.3) if look.color else PARCHMENT
        mark = setter.line(look.symbol, Style(min(height * 0.8, self.width * 0.55), "symbol", color), 1)
        return within(mark, self.width, height)

    def _pictures(self, names: list[str], width: float, height: float) -> Box:
        return row([self.gallery.inside(name, width / len(names), height) for name in names])

    def _pip_card(self, design: Design, panel: Panel, look: Look, setter: Typesetter) -> Box:
        """A card that has only a suit and a number is drawn as in the standard pack."""
        (number,) = [slot for slot in panel.slots if slot.sort != "tag"]
        value, scale = str(design.card.faces[None][number.field]), setter.scale
        rank = _rank_letter(design.card.name) or value

        def mark(text: str, size: float, weight: str = "symbol") -> Box:
            return setter.line(text, Style(size * scale, weight, look.color), 0.9)

        index = column([mark(rank, 19, "bold"), mark(look.symbol, 20)], 3 * scale, 0.5)
        corner = within(padded(index, 4 * scale, 6 * scale), self.width, self.height, 0, 0)
        width, height = self.width * 0.6, self.height * 0.64
        if design.pictures[None]:
            picture = self._pictures(design.pictures[None], width, height)
        elif spots := _pips(int(value)):
            pip = mark(look.symbol, 90 if len(spots) == 1 else 40)
            pips = [within(turned(pip, 2) if y > 0.5 else pip, width, height, x, y) for x, y in spots]
            picture = over(*pips)
        else:
            large = column([mark(rank, 64, "title"), mark(look.symbol, 50)], 14 * scale, 0.5)
            picture = on_plate(within(large, width, height), tint(look.color, 0.07), look.color, 4)
        room = self.width - 2 * index.width - 16 * scale
        name = self.paragraph(design.card.name, setter.style(8, "title"), room, 0.5)
        told = row([*setter.label(number.label), *setter.tokens(number.tokens, 8)])
        stamp = self.paragraph(design.imprint, Style(SMALLEST_LABEL, color=QUIET), room, 0.5)
        edge = (self.height - height) / 2
        above = within(name, self.width, edge)
        below = within(column([told, stamp], 3, 0.5), self.width, edge)
        return over(column([above, picture, below], align=0.5), corner, turned(corner, 2))


def _pips(number: int) -> list[tuple[float, float]]:
    """How far across and down each stands, from 0 to 1."""
    outer, middle = _PIPS.get(number, (0, []))
    sides = [(x, at / (outer - 1)) for x in (0.0, 1.0) for at in range(outer)]
    return sides + [(0.5, y) for y in middle]


def _rank_letter(name: str) -> str:
    """What the standard pack prints in place of a number, if anything."""
    lettered = (word for word in name.lower().split() if word in ("ace", "jack", "queen", "king"))
    return next(lettered, "")[:1].upper()


def _corner(design: Design, panel: Panel, setter: Typesetter, ink: str) -> Box:
    label, index = _index(design, panel)
    marks, scale = [], setter.scale
    if index:
        marks.append(setter.line(index, setter.style(13 if setter.compact else 16, "bold", ink), 1))
    if panel.look:
        size = 7 if setter.compact and index else 11
        marks.append(setter.line(panel.look.symbol, setter.style(size, "symbol", ink), 1))
    if not marks:
        return Box(0, 0)
    caption, levelled = setter.label(label, ink), panel.level is not None
    if setter.compact:
        corner = row(caption + marks if levelled else marks, 2 * scale)
    elif label and (levelled or row(caption).width <= 31 * scale):
        corner = column([row(caption), row(marks, scale)], 0.5 * scale, 0.5)
    else:
        corner = column(marks, 2 * scale, 0.5)
    return padded(corner, 3.5 * scale, 2 * scale)


def _index(design: Design, panel: Panel) -> tuple[str, str]:
    """A label and a few characters: the level, or the card's keys, or its first number."""
    if panel.level is not None:
        return "level", str(panel.level)
    if panel.look and panel.look.sort == "suit" and _rank_letter(design.card.name):
        return "", _rank_letter(design.card.name)
    keys = [slot for slot in panel.slots if slot.sort == "key"]
    slots = keys or [slot for slot in panel.slots if slot.sort == "number"][:1]
    index = "·".join(slot.tokens[0].text for slot in slots)
    if len(index) > 5:
        return "", ""
    return slots[0].label if len(slots) == 1 else "", index


def type_name(name: str) -> str:
    """CamelCase in words. That a card is a Card goes without saying."""
    if name == "Card":
        return ""
    rest = (f" {this}" if before.islower() and this.isupper() else this for before, this in pairwise(name))
    return (name[0] + "".join(rest)).replace("_", " ")
