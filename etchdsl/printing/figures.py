"""Set a card's figures: numbers in tiles, and under them phrases, lists, tables, traits and text."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from math import ceil

from etchdsl.cards.faces import Slot, Token
from etchdsl.cards.wording import sentence_case
from etchdsl.language.notation import Run
from etchdsl.printing import boxes, lettering, marks
from etchdsl.printing.boxes import Box, NoRoom, column, flow, on_plate, padded, prose, row, spaced, within
from etchdsl.printing.colors import INK, PAPER, QUIET, RULE, TILE, ink_on
from etchdsl.printing.fonts import Fonts
from etchdsl.printing.lettering import Style
from etchdsl.printing.pictures import Gallery

SMALLEST_TEXT, SMALLEST_LABEL = 5.5, 4.5  # in points


class Typesetter:
    """Sets things at one scale. A `compact` layout is for half a card, or for a crowded one."""

    def __init__(self, fonts: Fonts, gallery: Gallery, scale: float, width: float, compact: bool) -> None:
        self.fonts, self.gallery, self.scale, self.width, self.compact = fonts, gallery, scale, width, compact
        self.gap = (3 if compact else 5) * scale
        self.body = self.style(7.4 if compact else 9)

    def resized(self, width: float, compact: bool, shrinking: float = 1) -> "Typesetter":
        return Typesetter(self.fonts, self.gallery, self.scale * shrinking, width, compact)

    def style(self, size: float, weight: str = "plain", color: str = INK) -> Style:
        return Style(max(SMALLEST_TEXT, size * self.scale), weight, color)

    def line(self, text: str, style: Style, leading: float = 1.22) -> Box:
        return lettering.line(self.fonts, text, style, leading)

    def words(self, text: str, style: Style) -> list[Box]:
        return lettering.words(self.fonts, text, style, self.width)

    def paragraphs(self, runs: Sequence[Run], style: Style) -> list[list[Box]]:
        return marks.paragraphs(self.fonts, self.gallery, runs, style, self.width)

    def label(self, text: str, color: str = QUIET) -> list[Box]:
        style = Style(max(SMALLEST_LABEL, (5 if self.compact else 6) * self.scale), "plain", color)
        return spaced(self.words(text.upper(), style), 3 * self.scale)

    def chip(self, token: Token, symbol: bool = False) -> Box:
        """A colour or a suit always has its symbol."""
        color = token.look.color if token.look else ""
        ink, style = ink_on(color or PAPER), self.style(6 if self.compact else 7.6, "bold")
        parts = [self.line(token.text, style._replace(color=ink))] if token.text else []
        if token.look and (color or symbol):
            parts.insert(0, self.line(token.look.symbol, Style(style.size, "symbol", ink)))
        inner = padded(row(parts, style.size / 4), style.size / 2.2, style.size / 7)
        return on_plate(inner, color or PAPER, QUIET if ink == INK else "", inner.height / 2)

    def tokens(self, tokens: Sequence[Token], number: float) -> list[Box]:
        """`number` is the size of the numbers."""
        found: list[Box] = []
        for token in tokens:
            if token.sort == "number":
                digits = self.line(token.text.replace("-", "−"), self.style(number, "bold"), 1.02)
                parts = [digits._replace(text="0", set_again=None)]  # its sign stays at its left in any script
            elif token.sort == "label":
                parts = self.label(token.text)
            elif token.look and token.look.color:
                parts = [self.chip(token)]
            else:
                lines = self.paragraphs(token.runs or [Run(token.text)], self.style(7 if self.compact else 9.5))
                parts = [box for line in lines for box in spaced(line, 2.4 * self.scale)]
            found += spaced(parts, 2.4 * self.scale)
        return found or [self.line("–", self.body)]

    def tag(self, slot: Slot, emblem: Token | None) -> Box:
        token = slot.tokens[0]
        value = self.chip(token, token == emblem) if slot.sort == "tag" else self.tokens([token], 11)[0]
        label = [] if slot.obvious else self.label(slot.label)
        return row([*label, value])._replace(space=4 * self.scale)

    def blocks(self, slots: Sequence[Slot], labelled: bool = True) -> list[Box]:
        """Traits and texts can do without their labels."""

        def of(sort: str) -> list[Slot]:
            return [slot for slot in slots if slot.sort == sort]

        if not self.compact:
            found = self._tiles(of("number"), 26 if len(of("number")) < 4 else 20)
            found += map(self._beside_label, of("phrase"))
        else:
            only_numbers = all(slot.sort in ("number", "tag", "key") for slot in slots)
            found = self._tiles(of("number"), 21 if only_numbers else 16)
            found += self._tiles(of("phrase"), 11.5)
        found += map(self._beside_label, of("list"))
        found += self._tables(of("table"))
        texts = [(slot, self._traits(slot)) for slot in of("traits")]
        texts += [(slot, self.paragraphs(slot.runs, self.body)) for slot in of("prose")]
        return found + [self._text(slot, paragraphs, labelled) for slot, paragraphs in texts]

    def labelled(self, labels: list[list[Box]], figures: list[list[Box]]) -> Box:
        """A row of a table as a paragraph."""
        pairs = (_together(label + figure, self.width) for label, figure in zip(labels, figures, strict=True))
        return flow([box for pair in pairs for box in spaced(pair, 6 * self.scale)], self.width)

    def _tiles(self, slots: Sequence[Slot], number: float) -> list[Box]:
        """A little smaller, if that saves a row."""
        if not slots:
            return []
        rows = self._tile_rows(slots, number, self.compact)
        for part, unbroken in ((0.93, self.compact), (0.85, self.compact), (0.85, False)):
            if len(rows) > 1:
                smaller = self.resized(self.width, self.compact, part)
                rows = min(rows, smaller._tile_rows(slots, number, unbroken), key=len)
        return [column(rows, self.gap * 0.7)]

    def _tile_rows(self, slots: Sequence[Slot], number: float, unbroken: bool) -> list[Box]:
        """As few as will do, evenly filled. An `unbroken` tile has one line of label and one of figure."""
        gap, margin = self.gap * 0.7, 1.5 * self.scale
        labels = [self.label(slot.label) for slot in slots]
        values = [self.tokens(slot.tokens, number) for slot in slots]
        needs = []
        for label, value in zip(labels, values, strict=True):
            pieces = [row(label), row(value)] if unbroken else label + value
            needs.append(min(self.width, max(box.width for box in pieces) + 2 * margin))
        for most in range(5 if self.compact else 4, 0, -1):
            across = ceil(len(slots) / ceil(len(slots) / most))
            rows = [slice(start, start + across) for start in range(0, len(slots), across)]
            if all(sum(needs[each]) + gap * (len(needs[each]) - 1) <= self.width for each in rows):
                break
        found = []
        for each in rows:
            widths = shared_out(needs[each], self.width - gap * (len(needs[each]) - 1))
            tops = centred(labels[each], widths, 2 * margin)
            bodies = centred(values[each], widths, 2 * margin, down=0.5 if self.compact else 0)
            rim = (2 if self.compact else 4) * self.scale
            tiles = [padded(column(pair), 0, rim) for pair in zip(tops, bodies, strict=True)]
            found.append(row([on_plate(tile, TILE, "", 3 * self.scale) for tile in tiles], gap))
        return found

    def _beside_label(self, slot: Slot) -> Box:
        label = flow(self.label(slot.label), self.width)
        indent = max(label.width + 4 * self.scale, 0 if self.compact else 0.2 * self.width)
        room = self.width - indent if indent < self.width / 2 else self.width
        pieces: list[Box] = []
        for position, item in enumerate(slot.items, 1):
            parts = self.tokens(item, 10 if self.compact else 14)
            if position < len(slot.items):
                parts[-1] = row([parts[-1]._replace(space=0), self.line(",", self.body)], align=0.8)
            pieces += spaced(_together(parts, room), 5 * self.scale)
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
        paragraphs = [flow(self.label(slot.label), self.width)] if self.compact else []
        labels = [self.tokens([Token("label", heading)], 10) for heading in slot.headings]
        for cells in slot.rows:
            line = self.labelled(labels, [self.tokens(cell, 10) for cell in cells])
            paragraphs += [line, boxes.plate(self.width, 0.4, RULE)]
        return self._under_label(slot, paragraphs[:-1])

    def _table(self, slot: Slot, width: float) -> Box:
        headings = [[Token("label", heading)] for heading in slot.headings]
        size = 8.5 if self.compact else 12
        rows = [[self.tokens(cell, size) for cell in cells] for cells in [headings, *slot.rows]]
        needs = [max(box.width for box in chain(*cells)) + 5 for cells in zip(*rows, strict=True)]
        if sum(needs) > width:
            raise NoRoom
        widths = shared_out(needs, width)
        strips = [padded(flow(self.label(slot.label, INK), width - 2, 0.5), 0, self.gap / 2)]
        for cells in rows:
            line = row(centred(cells, widths, 2))
            strips += [boxes.plate(width, 0.4, RULE), padded(line, 0, self.gap * 0.35)]
        return on_plate(column(strips, align=0.5), TILE, "", 3 * self.scale)

    def _traits(self, slot: Slot) -> list[list[Box]]:
        """A text that opens with its trait's name is not named again."""
        paragraphs = []
        for trait in slot.traits:
            title, runs = sentence_case(trait.title), list(trait.runs)
            if not trait.text:
                runs = [Run(title, bold=True)]
            elif trait.text.casefold().startswith(f"{title.casefold()}:"):
                first, at = runs[0], len(title) + 1
                runs[:1] = [first._replace(text=first.text[:at], bold=True), first._replace(text=first.text[at:])]
            elif not trait.is_own:
                runs.insert(0, Run(f"{title}: ", bold=True))
            paragraphs += self.paragraphs(runs, self.body)
        return paragraphs

    def _text(self, slot: Slot, paragraphs: list[list[Box]], labelled: bool) -> Box:
        if not labelled or (slot.traits and all(trait.is_own for trait in slot.traits)):
            return column([column(prose(each, self.width)) for each in paragraphs], self.gap / 3)
        if self.compact and paragraphs:
            paragraphs = [self.label(slot.label) + paragraphs[0], *paragraphs[1:]]
        return self._under_label(slot, [column(prose(each, self.width)) for each in paragraphs])

    def _under_label(self, slot: Slot, paragraphs: list[Box]) -> Box:
        if self.compact:
            return column(paragraphs, self.gap / 3)
        label = flow(self.label(slot.label), self.width)
        heading = row([label, boxes.plate(max(0, self.width - label.width - 3), 0.4, RULE)], 3)
        return column([heading._replace(width=self.width), *paragraphs], self.gap / 2)


def centred(contents: list[list[Box]], widths: list[float], margins: float, down: float = 0.5) -> list[Box]:
    """Each centred in its width, and all of one height."""
    flowed = [(flow(each, width - margins, 0.5), width) for each, width in zip(contents, widths, strict=True)]
    height = max(box.height for box, _ in flowed)
    return [within(box, width, height, down=down) for box, width in flowed]


def _together(parts: list[Box], room: float) -> list[Box]:
    """As one box, if a line can hold it."""
    return [row(parts)] if row(parts).width <= room else parts


def shared_out(needs: list[float], room: float) -> list[float]:
    """Equal widths, but for those that need more."""
    left, sharing = room, len(needs)
    for need in sorted(needs, reverse=True)[:-1]:
        if need > left / sharing:
            left, sharing = left - need, sharing - 1
    return [max(need, left / sharing) for need in needs]
