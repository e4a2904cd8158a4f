"""Read one tab of an xlsx or ods workbook."""

import io
import zipfile
import zlib
from functools import partial
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook

from etchdsl import limits
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.grids import Grid, Row, letters, too_many_cells
from etchdsl.cards.text import fold, quote
from etchdsl.cards.workbook_xml import Survey, TooLarge, survey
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
        return _grid(source.file, tab, [list(row) for row in values], surveys[tab])
    except TooLarge as fault:
        faults.error(Place(source.file), str(fault), "Delete stray cells and tabs, or save the cards' tab as CSV.")
    except BaseException as fault:
        # A panic in calamine's Rust comes as an exception that cannot be imported.
        if not isinstance(fault, _DAMAGE) and type(fault).__name__ != "PanicException":
            raise
        hint = "Open it in your spreadsheet program, and save it again as xlsx or ods with no password."
        faults.error(Place(source.file), "this file is damaged, or is not a workbook", hint)
    return None


def _choose(source: CardSource, type_name: str, surveys: dict[str, Survey], faults: FaultLog) -> str | None:
    filled = [tab for tab, found in surveys.items() if found.span] or list(surveys)[:1]
    if source.tab is None and len(filled) == 1:
        return filled[0]
    stem = fold(type_name).replace("_", "")
    for tab in sorted(surveys, key=lambda tab: tab != (source.tab or type_name)):
        if source.tab is not None and fold(tab) == fold(source.tab):
            return tab
        if source.tab is None and fold(tab).replace("_", "") in (stem, f"{stem}s", f"{stem[:-1]}ies"):
            return tab
    if source.tab is None:
        hint = f'Add `tab "NAME"` after the file\'s name. The tabs are: {", ".join(filled[:12])}.'
        faults.error(source.place, "this workbook has several tabs, and the rules do not say which to read", hint)
    else:
        faults.error(source.place, f"the workbook has no tab {quote(source.tab)}", faults.suggest(source.tab, surveys))
    return None


def _grid(file: str, tab: str, values: list[list[object]], found: Survey) -> Grid:
    values += [[] for _ in range(found.height - len(values))]
    for cells in values:
        cells += [""] * (found.width - len(cells))
    for top, left, bottom, right in found.merges:  # a cell merged down a column speaks for each of its rows
        if left == right and top < len(values) and left < found.width:
            for cells in values[top + 1 : bottom + 1]:
                cells[left] = values[top][left]
    unreadable = {}
    for row, column in found.errors:
        values[row][column] = "#"
        unreadable[row + 1, column] = (
            "this cell's formula has no result",
            "Mend the formula, or open the workbook and save it again so that it is worked out.",
        )

    def places(number: int, width: int) -> list[Place]:
        return [Place(file, number, at + 1, 1, f'tab "{tab}", cell {letters(at)}{number}') for at in range(width)]

    rows = []
    for number, cells in enumerate(values, 1):
        for column, value in enumerate(cells):
            if not isinstance(value, str | int | float):
                unreadable[number, column] = (
                    f"the spreadsheet has turned this cell into a date or a time ({value})",
                    "Format the column as text, and type the value again.",
                )
        if any(texts := [_text(value) for value in cells]):
            rows.append(Row(number, texts, partial(places, number, len(texts))))
    return Grid(Place(file, cell=f'tab "{tab}"'), rows, unreadable)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet shows, so that 0.1 * 30 is 3
    return str(value).upper() if isinstance(value, bool) else str(value).replace("\r\n", "\n").strip()
