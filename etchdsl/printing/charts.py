"""Lay out cards as the rows of a chart. Each type starts a side, and goes on to more if it must."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from math import ceil

from etchdsl.cards.faces import Slot, Token
from etchdsl.printing.boxes import Box, NoRoom, column, on_plate, padded, plate, row, within
from etchdsl.printing.colors import NEUTRAL, PAPER, RULE, TILE
from etchdsl.printing.designs import Design
from etchdsl.printing.figures import Typesetter, centred, shared_out
from etchdsl.printing.sides import Sides, type_name

_MOST_ROWS = 20  # on one side
_IN_COLUMNS = ("key", "tag", "number", "phrase", "list")  # the rest stand under their row


def chart_sides(sides: Sides, chart: Design) -> list[Box]:
    found = []
    for card_type, of_type in groupby(chart.rows, lambda each: each.card.type):
        rows = sorted(of_type, key=_keys)
        shared = _shared_name(rows)
        name = shared if shared and _slots(chart) else chart.card.name
        is_told = name.casefold().endswith(type_name(card_type).casefold())
        heading = chart._replace(card=chart.card._replace(name=name, type="Card" if is_told else card_type))
        found += _spread(sides, heading, rows if shared else list(map(_with_name, rows)))
    return found


def _slots(card: Design) -> list[Slot]:
    return card.panels[0].slots


def _keys(card: Design) -> list[tuple[str, object]]:
    return [(slot.field, card.card.faces[None][slot.field]) for slot in _slots(card) if slot.sort == "key"]


def _shared_name(rows: Sequence[Design]) -> str:
    """Names that differ only in the number by which each row is found need not be repeated."""
    stems = set()
    for each in rows:
        stem, _, last = each.card.name.rpartition(" ")
        stems.add(stem if any(last == str(number) for _, number in _keys(each)) else "")
    return stems.pop() if len(stems) == 1 else ""


def _with_name(card: Design) -> Design:
    name = Slot("name", "phrase", [[Token("word", card.card.name)]])
    return card._replace(panels=[card.panels[0]._replace(slots=[name, *_slots(card)])])


def _spread(sides: Sides, chart: Design, rows: list[Design]) -> list[Box]:
    """Evenly, over as few sides as will do."""

    def with_at_most(most: int) -> list[Box]:
        parts = (rows[start : start + most] for start in range(0, len(rows), most))
        return [sides.framed(sides.fitted(partial(_side, sides, chart, part))) for part in parts]

    for most in dict.fromkeys(ceil(len(rows) / ceil(len(rows) / most)) for most in range(_MOST_ROWS, 1, -1)):
        with suppress(NoRoom):
            return with_at_most(most)
    return with_at_most(1)


def _side(sides: Sides, chart: Design, rows: list[Design], whole: Typesetter) -> Box:
    header, footer = sides.header(chart, chart.panels[0], whole, []), sides.footer(chart, chart.panels[0], whole)
    setter = whole.resized(sides.width - 4 * whole.scale, compact=True)
    labels, *lines = _table(rows, setter)
    entries = [_entry(card, line, setter) for card, line in zip(rows, lines, strict=True)]
    spare = sides.height - sum(box.height for box in (header, labels, *entries, footer))
    if (rim := min(spare / len(rows) / 2, 14 * setter.scale)) < setter.scale:
        raise NoRoom
    strips = [within(entry, sides.width, entry.height + 2 * rim) for entry in entries]
    striped = [on_plate(strip, PAPER if at % 2 else TILE) for at, strip in enumerate(strips)]
    body = column([within(labels, sides.width, labels.height), *striped])
    return column([header, within(body, sides.width, sides.height - header.height - footer.height, down=0), footer])


def _table(rows: list[Design], setter: Typesetter) -> list[Box]:
    """A line of labels, and one for each row.

    To make the columns fit, colours go by their shapes alone, and then figures are broken over lines. If that is not
    enough, each row has its own labels.
    """
    by_field = [{slot.field: slot for slot in _slots(card) if slot.sort in _IN_COLUMNS} for card in rows]
    slots = {field: slot for each in by_field for field, slot in each.items()}
    declared = ["name", *rows[0].card.faces[None]]
    fields = sorted(slots, key=lambda field: (slots[field].sort != "key", declared.index(field)))
    if not fields:
        return [Box(0, 0)] * (len(rows) + 1)
    labels, margins = [setter.label(slots[field].label) for field in fields], 4 * setter.scale
    for worded, unbroken in ((True, True), (False, True), (False, False)):
        figures = [[_cell(each.get(field), setter, worded, unbroken) for field in fields] for each in by_field]
        needs = [max(box.width for box in chain(*cells)) + margins for cells in zip(labels, *figures, strict=True)]
        if sum(needs) <= setter.width:
            widths = shared_out(needs, setter.width)
            heading, *lines = (_ruled(centred(cells, widths, margins)) for cells in (labels, *figures))
            return [padded(heading, 0, 2), *lines]
    return [Box(0, 0), *(setter.labelled(labels, cells) for cells in figures)]


def _cell(slot: Slot | None, setter: Typesetter, worded: bool, unbroken: bool) -> list[Box]:
    if slot and slot.sort == "key":
        number = padded(setter.line(slot.text, setter.style(10, "bold", PAPER), 1.1), 3 * setter.scale, setter.scale)
        return [on_plate(number, NEUTRAL, radius=2 * setter.scale)._replace(space=3)]
    items = slot.items if slot else [[]]
    if not worded:
        items = [[each._replace(text="") if each.look and each.look.color else each for each in item] for item in items]
    if unbroken and all(len(item) > 1 for item in items):  # such items need no commas between them
        return [row(setter.tokens(item, 12))._replace(space=setter.width) for item in items]
    return setter.tokens(slot._replace(items=items).tokens if slot else [], 12)


def _ruled(cells: list[Box]) -> Box:
    rule = plate(0.4, cells[0].height, RULE)._replace(width=0)
    return row([box for cell in cells for box in (rule, cell)][1:])


def _entry(card: Design, line: Box, setter: Typesetter) -> Box:
    inner = setter.resized(setter.width - 6 * setter.scale, compact=True)
    below = inner.blocks([slot for slot in _slots(card) if slot.sort not in _IN_COLUMNS], labelled=False)
    return column([line, *(within(box, inner.width, box.height, 0) for box in below)], 1.5 * setter.scale, 0.5)
