"""A sheet as rows of text, whatever kind of file it came from."""

import re
from collections.abc import Callable
from typing import NamedTuple

from etchdsl import limits
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.nodes import Faulty, Text
from etchdsl.diagnostics import Place

TITLE_ROWS = 50  # the header is looked for among this many filled rows
NO_RESULT = "="  # the text of a cell whose formula gave nothing
FIGURE = re.compile(r"[-+]?[\d.,]+%?")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]
    places: Callable[[], list[Place]]
    is_banner: bool = False  # it has a cell that is merged across columns


class Grid(NamedTuple):
    place: Place
    rows: list[Row]  # the filled ones
    # These two are by row number and column index.
    unreadable: dict[tuple[int, int], tuple[str, str]]  # a message and a hint
    shown: dict[tuple[int, int], str | None]  # where a format changes how a value looks; None if Etch cannot tell how
    separator: str = ""

    def cell(self, row: Row, at: int, place: Place, as_shown: bool, faults: FaultLog) -> Text | Faulty:
        text = row.cells[at] if at < len(row.cells) else ""
        if fault := self.unreadable.get((row.number, at)):
            return faults.error(place, *fault)
        if not as_shown or (row.number, at) not in self.shown:
            return Text(place, text)
        if (shown := self.shown[row.number, at]) is None:
            hint = "Format the column as text, and type the value as it should read."
            return faults.error(place, "Etch cannot tell how this cell's format shows it", hint)
        # A comma that the format adds does not split a list.
        return Text(place, shown, quoted=shown.count(",") > text.count(","))


def letters(column: int) -> str:
    """A, B, ... for the column indexes 0, 1, ..."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def too_many_cells(place: Place, faults: FaultLog) -> None:
    hint = "Delete stray cells far below or beside the cards, or split the sheet."
    faults.error(place, f"a sheet may span at most {limits.FIGURES:,} cells", hint)
