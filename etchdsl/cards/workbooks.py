"""Read one tab of an xlsx or ods workbook."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook

from etchdsl import limits
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.grids import NO_RESULT, Grid, Row, letters, too_many_cells
from etchdsl.cards.number_formats import general, is_percentage, show_number, show_text
from etchdsl.cards.text import fold, is_plural_of, quote
from etchdsl.cards.workbook_xml import Position, Survey, TooLarge, survey
from etchdsl.diagnostics import Place
from etchdsl.language.schema import CardSource

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    EOFError,
    LookupError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)


class _Cell(NamedTuple):
    text: str
    shown: str | None = None
    fault: tuple[str, str] | None = None


def read_workbook(source: CardSource, type_name: str, data: bytes, faults: FaultLog) -> Grid | None:
    try:
        surveys = survey(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            if (tab := _choose(source, type_name, surveys, faults)) is None:
                return None
            if surveys[tab].span > limits.FIGURES:
                too_many_cells(Place(source.file, cell=f'tab "{tab}"'), faults)
                return None
            values = workbook.get_sheet_by_name(tab, load_merged_cells=False).to_python(skip_empty_area=False)
        return _grid(source.file, tab, values, surveys[tab])
    except TooLarge as fault:
        hint = "Delete stray cells and tabs, or save the cards' tab as CSV."
        faults.error(Place(source.file), str(fault), hint)
    except BaseException as fault:
        # A panic in calamine's Rust comes as an exception that cannot be imported.
        if not isinstance(fault, _DAMAGE) and type(fault).__name__ != "PanicException":
            raise
        hint = "Open it in your spreadsheet program, and save it again as xlsx or ods with no password."
        faults.error(Place(source.file), "this file is damaged, or is not a workbook", hint)
    return None


def filled_tabs(data: bytes) -> list[str]:
    """None of a damaged file, which `read_workbook` explains."""
    try:
        return _filled(survey(data))
    except (TooLarge, *_DAMAGE):
        return []


def _filled(surveys: dict[str, Survey]) -> list[str]:
    return [tab for tab, found in surveys.items() if found.span and not found.is_hidden]


def _choose(source: CardSource, type_name: str, surveys: dict[str, Survey], faults: FaultLog) -> str | None:
    filled = _filled(surveys) or list(surveys)[:1]
    if source.tab is None and len(used := [tab for tab in surveys if surveys[tab].span] or filled) == 1:
        return used[0]
    for tab in sorted(surveys, key=lambda tab: tab != (source.tab or type_name)):
        if source.tab is not None and fold(tab) == fold(source.tab):
            return tab
        if source.tab is None and is_plural_of(tab, type_name):
            return tab
    if source.tab is None and len(tables := [tab for tab in filled if surveys[tab].width > 1] or filled) == 1:
        return tables[0]  # the others are hidden, or pages of notes
    if source.tab is None:
        hint = f'Add `tab "NAME"` after the file\'s name. The tabs are: {", ".join(filled[:12])}.'
        message = "this workbook has several tabs, and the rules do not say which to read"
    else:
        hint = faults.suggest(source.tab, surveys)
        message = f"the workbook has no tab {quote(source.tab)}"
    faults.error(source.place, message, hint)
    return None


def _grid(file: str, tab: str, values: Sequence[Sequence[object]], found: Survey) -> Grid:
    def places(number: int, width: int) -> list[Place]:
        names = (f'tab "{tab}", cell {letters(at)}{number}' for at in range(width))
        return [Place(file, number, column, 1, name) for column, name in enumerate(names, 1)]

    merged: dict[Position, Position] = {}  # a cell merged down a column speaks for each of its rows
    for top, left, bottom, right in found.merges:
        if left == right or left:  # a wide block from the first column is a title
            merged |= {(row, left): (top, left) for row in range(top + 1, min(bottom + 1, found.height))}
    banners = {top + 1 for top, left, _, right in found.merges if left < right}

    grid = Grid(Place(file, cell=f'tab "{tab}"'), [], {}, {})
    for number in range(1, found.height + 1):
        cells = []
        for column in range(found.width):
            position = merged.get((number - 1, column), (number - 1, column))
            cell = _read_cell(_value_at(values, position), position, found)
            cells.append(cell.text)
            if cell.fault:
                grid.unreadable[number, column] = cell.fault
            elif cell.shown != cell.text:
                grid.shown[number, column] = cell.shown
        if any(cells):
            grid.rows.append(Row(number, cells, partial(places, number, len(cells)), number in banners))
    return grid


def _value_at(values: Sequence[Sequence[object]], position: Position) -> object:
    row, column = position
    return values[row][column] if row < len(values) and column < len(values[row]) else ""


def _read_cell(value: object, position: Position, found: Survey) -> _Cell:
    code, shown = found.formats.get(position), found.shown.get(position)
    if position in found.errors:
        hint = "Mend the formula, or open the workbook, recalculate it and save it again."
        return _Cell(NO_RESULT, fault=("this cell's formula has no result", hint))
    if isinstance(value, bool):
        text = str(value).upper()
    elif isinstance(value, str):
        text = value.replace("\r\n", "\n").strip() or shown or ""
        if code and text and shown is None:
            return _Cell(text, show_text(text, code))
    elif shown in ("TRUE", "FALSE"):  # LibreOffice keeps a tick from another program as a number
        text = shown
    elif isinstance(value, int | float):
        # The sign stays on a percentage, since 100% may stand for 1 or for 100.
        text = f"{general(value * 100)}%" if code and is_percentage(code) else general(value)
        if code and shown is None:
            return _Cell(text, show_number(value, code))
    else:
        message = f"the spreadsheet has turned this cell into a date or a time ({value})"
        return _Cell(str(value), fault=(message, "Format the column as text, and type the value again."))
    return _Cell(text, text if shown is None else shown)
