"""Set a card's figures: numbers in tiles, and under them phrases, lists, tables, traits and text."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from math import ceil

from etchdsl.printing import boxes
from etchdsl.printing.boxes import Box, NoRoom, Style, column, flow, on_plate, padded, row, spaced, within
from etchdsl.printing.designs import Atom, Slot
from etchdsl.printing.fonts import Fonts
from etchdsl.printing.looks import INK, PAPER, QUIET, RULE, TILE, ink_on

SMALLEST_TEXT, SMALLEST_LABEL = 5.5, 4.5  # in points


class Setter:
    """Sets things at one scale. A `compact` layout is for half a card, or for a crowded one."""

    def __init__(self, fonts: Fonts, scale: float, width: float, compact: bool) -> None:
        self.fonts, self.scale, self.width, self.compact = fonts, scale, width, compact
        self.gap = (3 if compact else 5) * scale
        self.body = self.style(7.4 if compact else 9)

    def style(self, size: float, weight: str = "plain", color: str = INK) -> Style:
        return Style(max(SMALLEST_TEXT, size * self.scale), weight, color)

    def line(self, text: str, style: Style, leading: float = 1.22) -> Box:
        return boxes.lettering(self.fonts, text, style, leading)

    def words(self, text: str, style: Style) -> list[Box]:
        return boxes.words(self.fonts, text, style, self.width)

    def label(self, text: str, color: str = QUIET) -> list[Box]:
        style = Style(max(SMALLEST_LABEL, (5 if self.compact else 6) * self.scale), "plain", color)
        return spaced(self.words(text.upper(), style), 3 * self.scale)

    def chip(self, atom: Atom, symbol: bool = False) -> Box:
        """A colour or a suit always has its symbol."""
        color = atom.look.color if atom.look else ""
        ink, style = ink_on(color or PAPER), self.style(6 if self.compact else 7.6, "bold")
        parts = [self.line(atom.text, style._replace(color=ink))]
        if atom.look and (color or symbol):
            parts.insert(0, self.line(atom.look.symbol, Style(style.size, "symbol", ink)))
        inner = padded(row(parts, style.size / 4), style.size / 2.2, style.size / 7)
        return on_plate(inner, color or PAPER, QUIET if ink == INK else "", inner.height / 2)

    def atoms(self, atoms: Sequence[Atom], number: float) -> list[Box]:
        """`number` is the size of the numbers."""
        found: list[Box] = []
        for atom in atoms:
            if atom.sort == "number":
                parts = [self.line(atom.text.replace("-", "−"), self.style(number, "bold"), 1.02)]
            elif atom.sort == "label":
                parts = self.label(atom.text)
            elif atom.look and atom.look.color:
                parts = [self.chip(atom)]
            else:
                parts = self.words(atom.text, self.style(7 if self.compact else 9.5))
            found += spaced(parts, 2.4 * self.scale)
        return found or [self.line("–", self.body)]

    def tag(self, slot: Slot, emblem: Atom | None) -> Box:
        atom = slot.items[0][0]
        value = self.chip(atom, atom == emblem) if slot.sort == "tag" else self.atoms([atom], 11)[0]
        return row([*self.label(slot.label), value])._replace(space=4 * self.scale)

    def blocks(self, slots: Sequence[Slot]) -> list[Box]:
        def of(sort: str) -> list[Slot]:
            return [slot for slot in slots if slot.sort == sort]

        few, alone = len(of("number")) < 4, all(slot.sort in ("number", "tag", "key") for slot in slots)
        found = self._tiles(of("number"), (21 if alone else 16) if self.compact else (26 if few else 20))
        if self.compact:
            found += self._tiles(of("phrase"), 11.5)
        found += [self._beside_label(slot) for slot in ([] if self.compact else of("phrase")) + of("list")]
        found += self._tables(of("table"))
        return found + [self._traits(slot) for slot in of("traits")] + [self._prose(slot) for slot in of("prose")]

    def _tiles(self, slots: Sequence[Slot], number: float) -> list[Box]:
        """A little smaller, if that saves a row."""
        if not slots:
            return []
        rows = self._tile_rows(slots, number, self.compact)
        for part, unbroken in ((0.93, self.compact), (0.85, self.compact), (0.85, False)):
            if len(rows) > 1:
                smaller = Setter(self.fonts, self.scale * part, self.width, self.compact)
                rows = min(rows, smaller._tile_rows(slots, number, unbroken), key=len)
        return [column(rows, self.gap * 0.7)]

    def _tile_rows(self, slots: Sequence[Slot], number: float, unbroken: bool) -> list[Box]:
        """As few as will hold the tiles, evenly filled. An `unbroken` tile has a line of label and a line of figure."""
        gap, margin = self.gap * 0.7, 1.5 * self.scale
        values = [self.atoms(slot.items[0], number) for slot in slots]
        labels = [self.label(slot.label) for slot in slots]
        pieces = ([row(v), row(label)] if unbroken else v + label for v, label in zip(values, labels, strict=True))
        needs = [min(self.width, max(box.width for box in each) + 2 * margin) for each in pieces]
        for most in range(5 if self.compact else 4, 0, -1):
            across = ceil(len(slots) / ceil(len(slots) / most))
            rows = [slice(start, start + across) for start in range(0, len(slots), across)]
            if all(sum(needs[each]) + gap * (len(needs[each]) - 1) <= self.width for each in rows):
                break
        found = []
        for each in rows:
            widths = _shared_out(needs[each], self.width - gap * (len(needs[each]) - 1))
            tops = [flow(label, w - 2 * margin, 0.5) for label, w in zip(labels[each], widths, strict=True)]
            bodies = [flow(value, w - 2 * margin, 0.5) for value, w in zip(values[each], widths, strict=True)]
            upper, lower = (max(box.height for box in part) for part in (tops, bodies))
            tiles = [
                column([within(top, w, upper), within(body, w, lower, down=0.5 if self.compact else 0)])
                for top, body, w in zip(tops, bodies, widths, strict=True)
            ]
            rim = (2 if self.compact else 4) * self.scale
            found.append(row([on_plate(padded(tile, 0, rim), TILE, "", 3 * self.scale) for tile in tiles], gap))
        return found

    def _beside_label(self, slot: Slot) -> Box:
        label = flow(self.label(slot.label), self.width)
        indent = max(label.width + 4 * self.scale, 0 if self.compact else 0.2 * self.width)
        room = self.width - indent if indent < self.width / 2 else self.width
        pieces: list[Box] = []
        for position, item in enumerate(slot.items, 1):
            parts = self.atoms(item, 10 if self.compact else 14)
            if position < len(slot.items):
                parts[-1] = row([parts[-1], self.line(",", self.body)], 0, 0.8)
            pieces += spaced([row(parts)] if row(parts).width <= room else parts, 5 * self.scale)
        value = flow(pieces, room, gap=1)
        if room == self.width:
            return column([label, value], 1)
        return row([within(label, indent, label.height, 0), value], 0)

    def _tables(self, slots: Sequence[Slot]) -> list[Box]:
        """Two abreast where they fit."""
        with suppress(NoRoom):
            halves = [self._table(slot, (self.width - self.gap) / 2) for slot in slots]
            if len(halves) > 1:
                return [row(halves[start : start + 2], self.gap, 0) for start in range(0, len(halves), 2)]
        return [self._table_or_lines(slot) for slot in slots]

    def _table_or_lines(self, slot: Slot) -> Box:
        """With too many columns, each row is a paragraph that repeats the headings."""
        with suppress(NoRoom):
            return self._table(slot, self.width)
        paragraphs = []
        for start in range(slot.columns, len(slot.items), slot.columns):
            pieces: list[Box] = []
            for heading, cell in zip(slot.items[: slot.columns], slot.items[start : start + slot.columns], strict=True):
                parts = self.atoms(heading, 10) + self.atoms(cell, 10)
                pieces += spaced([row(parts)] if row(parts).width <= self.width else parts, 6 * self.scale)
            paragraphs += [flow(pieces, self.width), boxes.plate(self.width, 0.4, RULE)]
        return self._under_label(slot, [flow(self.label(slot.label), self.width)] * self.compact + paragraphs[:-1])

    def _table(self, slot: Slot, width: float) -> Box:
        cells = [self.atoms(cell, 8.5 if self.compact else 12) for cell in slot.items]
        needs = [max(box.width for cell in cells[at :: slot.columns] for box in cell) + 5 for at in range(slot.columns)]
        if sum(needs) > width:
            raise NoRoom
        widths, rows = _shared_out(needs, width), []
        for start in range(0, len(cells), slot.columns):
            parts = [
                flow(cell, w - 2, 0.5) for cell, w in zip(cells[start : start + slot.columns], widths, strict=True)
            ]
            height = max(part.height for part in parts) + self.gap * 0.7
            rows += [
                boxes.plate(width, 0.4, RULE),
                row([within(p, w, height) for p, w in zip(parts, widths, strict=True)]),
            ]
        heading = padded(flow(self.label(slot.label, INK), width - 2, 0.5), 0, self.gap / 2)
        return on_plate(column([heading, *rows], align=0.5), TILE, "", 3 * self.scale)

    def _traits(self, slot: Slot) -> Box:
        """A text that opens with its trait's name is not named again."""
        bold, paragraphs = self.body._replace(weight="bold"), []
        pieces = self.label(slot.label) if self.compact else []
        for title, text in ((title.text, text.text) for title, text in slot.items):
            if text.casefold().startswith(f"{title.casefold()}:"):
                title, text = text[: len(title)], text[len(title) + 1 :]
            pieces += spaced(self.words(title + ":" * bool(text), bold), bold.size / 3) + self.words(text, self.body)
            paragraphs.append(flow(pieces, self.width))
            pieces = []
        return self._under_label(slot, paragraphs)

    def _prose(self, slot: Slot) -> Box:
        paragraphs = [self.words(line, self.body) for line in slot.items[0][0].text.splitlines() if line.strip()]
        if self.compact and paragraphs:
            paragraphs[0] = self.label(slot.label) + paragraphs[0]
        return self._under_label(slot, [flow(paragraph, self.width) for paragraph in paragraphs])

    def _under_label(self, slot: Slot, paragraphs: list[Box]) -> Box:
        if self.compact:
            return column(paragraphs, self.gap / 3)
        label = flow(self.label(slot.label), self.width)
        heading = row([label, boxes.plate(max(0, self.width - label.width - 3), 0.4, RULE)], 3)
        return column([heading._replace(width=self.width), *paragraphs], self.gap / 2)


def _shared_out(needs: list[float], room: float) -> list[float]:
    """Equal widths, but for those that need more."""
    left, sharing = room, len(needs)
    for need, same in groupby(sorted(needs, reverse=True)):
        if need > left / sharing and (count := len(list(same))) < sharing:
            left, sharing = left - need * count, sharing - count
    return [max(need, left / sharing) for need in needs]
