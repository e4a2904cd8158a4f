"""Draw grids, side by side if each player has one: from framed squares down to a few letters for each."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, count, groupby
from typing import NamedTuple, TypeAlias

from rich.text import Text

from etchdsl.cards.looks import looks
from etchdsl.game.names import counter_words
from etchdsl.game.parts import CounterView, GridView, ZoneView
from etchdsl.terminal import lettering
from etchdsl.terminal.cards import worded
from etchdsl.terminal.fitting import Part, part_of
from etchdsl.terminal.lettering import ACCENT, DOT, FRAME, MARK, QUIET, STRONG, Lines, text, tinted, widest
from etchdsl.terminal.pictures import Picture

_BACK = "░░░"
_ARROWS = {"north": "↑", "east": "→", "south": "↓", "west": "←"}  # figures of these names are drawn on their sides
_SEAT_STYLES = ("bold cyan", "bold yellow", "bold magenta", "bold green", "bold red", "bold bright_blue")
_WHOLE = 144  # of a grid with more squares, only the parts in use are drawn
_SLIMMEST, _BRIEFEST = 2, 9  # the letters for a square in the last form
_APART = 3
_EDGE = " \t"  # sets a side's figure apart. No text of a game has a tab


class Square(NamedTuple):
    zones: list[tuple[ZoneView, list[Picture]]]
    counters: list[CounterView]
    standing: str  # the counters that point at it


class _Thing(NamedTuple):
    """A card on a square, some backs that lie together, or the square's own counters."""

    name: Text
    sides: dict[str, Text]
    figures: list[Text]


_Cells: TypeAlias = dict[str, Lines]  # by member


def part(
    grids: Sequence[GridView],
    titles: Mapping[int, Text],
    squares: Mapping[str, Square],
    offered: Collection[str],
    width: int,
) -> Part:
    """`titles` are by seat. `squares` has those that are not empty, and `offered` those that the menu is about."""
    things = {member: _things(square) for member, square in squares.items()}
    stacks = any(len(each) > 2 for each in things.values())
    lines = {member: _in_a_line(each) for member, each in things.items()}

    def laid_out(reach: int) -> _Sheet:
        shown = [_Shown(grid, titles.get(grid.owner or 0), *_cropped(grid, squares, offered, reach)) for grid in grids]
        return _Sheet(shown, offered, width)

    sheet = laid_out(reach=1)

    def framed(drawing: Callable[[_Thing, int], Lines]) -> Lines | None:
        room = sheet.framed_room
        if any(piece.cell_len > room for each in chain(*things.values()) for piece in [each.name, *each.figures]):
            return None
        cells = {member: [line for thing in each for line in drawing(thing, room)] for member, each in things.items()}
        return sheet.framed(cells, stacks)

    def bare(sheet: _Sheet) -> Lines:
        coded, legend = _coded(lines, sheet.bare_room)
        return sheet.bare(coded) + lettering.flow(legend, width, DOT)

    return part_of(
        (0, framed(_compass)),
        (35, framed(_run_together)),
        (60, sheet.framed({member: [line] for member, line in lines.items()}, stacks)),
        (86, bare(sheet)),
        (87, bare(laid_out(reach=0))),
    )


# What lies on a square


def _things(square: Square) -> list[_Thing]:
    things = [thing for zone, pictures in square.zones for thing in _lying(zone, pictures)]
    marks = lettering.present(*map(_counter, square.counters), text(square.standing, MARK))
    return [*things, _Thing(text(" ").join(marks), {}, [])] if marks else things


def _counter(counter: CounterView) -> Text:
    name = counter_words(counter.name)
    if counter.type == "Player":
        return _seat(counter)
    if counter.type == "flag":
        return text(name, MARK)
    return lettering.labelled(name, counter.text) if counter.type == "number" else tinted(counter.text)


def _seat(counter: CounterView) -> Text:
    seat = counter.value
    return text(f"P{seat}", _SEAT_STYLES[(seat - 1) % len(_SEAT_STYLES)]) if isinstance(seat, int) else text("nobody")


def _lying(zone: ZoneView, pictures: list[Picture]) -> list[_Thing]:
    """From the front of a line, and from the bottom of a pile."""
    counters = (card.counters if card else [] for card in zone.cards)
    cards = list(zip(pictures, counters, strict=True))
    if zone.visibility == "top":
        top = _card(*cards[0])
        return [top._replace(name=top.name + text(f" +{len(cards) - 1}", QUIET)) if cards[1:] else top]
    things = []
    from_below = cards[::-1] if zone.shape == "pile" else cards
    for is_blank, together in groupby(from_below, lambda card: not card[0].key and not card[0].marks):
        run = [_card(*card) for card in together]
        things += [_Thing(run[0].name + f" {len(run)}", {}, [])] if is_blank and run[1:] else run
    return things


def _card(picture: Picture, counters: list[CounterView]) -> _Thing:
    seats = {f"{counter_words(each.name)} {each.text}": _seat(each) for each in counters if each.type == "Player"}
    marks = [seats.get(mark) or text(mark, MARK) for mark in picture.marks if mark != "face up"]
    slots = [slot for slot in picture.slots if slot.text != picture.name]
    figures = [worded(slot) for slot in slots if slot.field not in _ARROWS]
    sides = {slot.field: tinted(slot.text) for slot in slots if slot.field in _ARROWS}
    return _Thing(text(" ").join([name(picture), *marks]), sides, figures)


def name(picture: Picture) -> Text:
    """As short as a square needs it."""
    if not picture.key:
        return text(_BACK, QUIET)
    if picture.family and (look := looks([picture.family.kind])[picture.family.kind]).sort == "suit":
        return text(picture.family.rest + look.symbol, "bold red" if look.symbol in "♦♥" else STRONG)
    return picture.title(short=True)


def _compass(thing: _Thing, room: int) -> Lines:
    if not thing.sides:
        return [thing.name, *lettering.flow(thing.figures, room)]
    north, east, south, west = (thing.sides.get(side, Text()) for side in _ARROWS)
    return [north, west + _EDGE + thing.name + _EDGE + east, south, *lettering.flow(thing.figures, room)]


def _run_together(thing: _Thing, room: int) -> Lines:
    return lettering.flow([thing.name, *thing.figures], room, " ") + lettering.flow(_arrowed(thing), room, " ")


def _in_a_line(things: list[_Thing]) -> Text:
    return text(" › ", QUIET).join(text(" ").join([each.name, *_arrowed(each), *each.figures]) for each in things)


def _arrowed(thing: _Thing) -> list[Text]:
    return [text(_ARROWS[side], QUIET) + figure for side, figure in thing.sides.items()]


def _coded(lines: Mapping[str, Text], room: int) -> tuple[_Cells, list[Text]]:
    """What is too long for a square goes by its first letters, which a legend explains."""
    codes = {line.plain: line for line in lines.values() if line.cell_len <= room}
    legend = []
    for line in sorted(lines.values(), key=lambda line: line.plain):
        if line.plain not in codes:
            taken = {code.plain for code in codes.values()}
            tries = (_cut(line, room - len(end)) + end for end in (str(number or "") for number in count()))
            codes[line.plain] = code = next(code for code in tries if code.plain not in taken)
            legend.append(code + text(" = ", QUIET) + line)
    return {member: [codes[line.plain]] for member, line in lines.items()}, legend


def _cut(line: Text, room: int) -> Text:
    line = line.split(" ")[0]
    line.truncate(max(room, 0))
    return line


# The grids


class _Shown(NamedTuple):
    """The rows and columns of a grid that are drawn, each counted from 0."""

    grid: GridView
    title: Text | None
    rows: list[int]
    columns: list[int]


def _cropped(
    grid: GridView, used: Collection[str], offered: Collection[str], reach: int
) -> tuple[list[int], list[int]]:
    """The rows and columns within `reach` of a square in use, and those of the offered ones unless most are."""
    rows, columns = range(len(grid.rows)), range(len(grid.letters))
    places = {grid.rows[row][column]: (row, column) for row in rows for column in columns}
    if len(places) <= _WHOLE:
        return list(rows), list(columns)
    centres = [places[member] for member in used if member in places] or [(len(rows) // 2, len(columns) // 2)]
    wanted = [(row + step, column + step) for row, column in centres for step in range(-reach, reach + 1)]
    if len(open_to_choose := places.keys() & offered) < len(places) // 2:
        wanted += [places[member] for member in open_to_choose]
    in_rows, in_columns = zip(*wanted, strict=True)
    return sorted(set(rows).intersection(in_rows)), sorted(set(columns).intersection(in_columns))


class _Sheet:
    """Lays out the grids of one kind."""

    def __init__(self, grids: list[_Shown], offered: Collection[str], width: int) -> None:
        self.grids, self.offered, self.width = grids, offered, width
        across = max(len(each.columns) for each in grids)
        self.has_rows = len(grids[0].grid.rows) > 1
        self.margin = len(str(len(grids[0].grid.rows))) + 1 if self.has_rows else 0
        # The letters in a square. Without frames, a grid leaves room for another player's beside it.
        self.framed_room = (width - self.margin - 1) // across - 1
        share = (width - _APART) // 2 if grids[1:] else width
        self.bare_room = max(_SLIMMEST, min(_BRIEFEST, (share - self.margin) // across - 1))

    def framed(self, cells: _Cells, stacks: bool) -> Lines | None:
        """None if it is too wide. Only with `stacks` may the rows differ in height."""
        needed = max(3, widest(line for lines in cells.values() for line in lines))
        if needed > self.framed_room:
            return None
        size = needed if self.grids[1:] else min(self.framed_room, needed + 2)
        least = 1 if stacks else max(map(len, cells.values()), default=1)
        return self._side_by_side([self._framed(each, cells, size, least) for each in self.grids])

    def _framed(self, shown: _Shown, cells: _Cells, size: int, least: int) -> Lines:
        def rule(left: str, joint: str, right: str, captions: list[str]) -> Text:
            pieces = ((f" {each} " if each else "").center(size, "─") for each in captions)
            return text(" " * self.margin + left + joint.join(pieces) + right, FRAME)

        blank, side = [""] * len(shown.columns), text("│", FRAME)
        lines = [rule("╭", "┬", "╮", [shown.grid.letters[column] for column in shown.columns])]
        for row in shown.rows:
            squares = [self._square(shown, row, column, cells, size) for column in shown.columns]
            height = max(least, *map(len, squares))
            if height > 1 and len(lines) > 1:
                lines.append(rule("├", "┼", "┤", blank))
            for at, pieces in enumerate(zip(*(lettering.filled(each, height) for each in squares), strict=True)):
                inside = side.join(_centred(piece, size) for piece in pieces)
                lines.append(Text.assemble(self._number(row if at == 0 else None), side, inside, side))
        return [*filter(None, [shown.title]), *lines, rule("╰", "┴", "╯", blank)]

    def bare(self, cells: _Cells) -> Lines:
        """A grid that is too wide even so is drawn in bands."""
        size = max(_SLIMMEST, widest(lines[0] for lines in cells.values()))
        band, blocks = (self.width - self.margin) // (size + 1), []
        for shown in self.grids:
            for start in range(0, len(shown.columns), band):
                columns = shown.columns[start : start + band]
                letters = (text(shown.grid.letters[column], QUIET) for column in columns)
                lines = [self._number(None) + text(" ").join(_centred(each, size) for each in letters)]
                for row in shown.rows:
                    squares = (self._square(shown, row, column, cells, size)[0] for column in columns)
                    lines.append(self._number(row) + text(" ").join(_centred(each, size) for each in squares))
                blocks.append([*filter(None, [shown.title]), *lines])
        return self._side_by_side(blocks)

    def _square(self, shown: _Shown, row: int, column: int, cells: _Cells, size: int) -> Lines:
        member = shown.grid.rows[row][column]
        if member in cells or member not in self.offered:
            return cells.get(member) or [text("·", QUIET)]
        label = shown.grid.label(row, column)
        return [text(label if len(label) < size else "+", ACCENT)]

    def _number(self, row: int | None) -> Text:
        return (
            text(f"{row + 1} ".rjust(self.margin), QUIET)
            if row is not None and self.has_rows
            else text(" " * self.margin)
        )

    def _side_by_side(self, blocks: list[Lines]) -> Lines:
        across = max(1, (self.width + _APART) // (max(map(widest, blocks)) + _APART))
        rows = (blocks[start : start + across] for start in range(0, len(blocks), across))
        return [line for row in rows for line in lettering.beside(row, " " * _APART)]


def _centred(line: Text, size: int) -> Text:
    if _EDGE in line.plain:
        west, middle, east = line.split(_EDGE, allow_blank=True)
        return west + _centred(middle, size - west.cell_len - east.cell_len) + east
    return lettering.padded(text(" " * ((size - line.cell_len) // 2)) + line, size)
