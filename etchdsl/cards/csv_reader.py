"""Read a CSV or TSV file."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from etchdsl import limits
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.grids import TITLE_ROWS, Grid, Row, letters, too_many_cells
from etchdsl.diagnostics import Place

_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")
_WRAPPED_CELL = re.compile(r'(?<![^\t\n]) *"((?:[^"]|"")*+)"(?![^\t\n])')


def defuse(text: str) -> str:
    """Text for a CSV cell that no spreadsheet takes for a formula. Reading drops the apostrophe again."""
    return f"'{text}" if _FORMULA.match(text) else text


def _clean(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def read_csv(file: str, text: str, score: Callable[[list[str]], int], most_rows: int, faults: FaultLog) -> Grid | None:
    """CSV or TSV, up to one row past `most_rows`. Its separator is the one that gives the best `score` of a row."""
    if "\0" in text:
        hint = 'Save it again with the encoding UTF-8. In Excel, choose the file type "CSV UTF-8".'
        faults.report.lines.pop(file, None)
        faults.error(Place(file), "this file is not saved as UTF-8 text", hint)
        return None
    lines = text.split("\n")
    separator, header = _find_header(lines, score)
    if len(lines) + sum(map(text.count, {separator, ",", ";"})) > limits.FIGURES:
        too_many_cells(Place(file), faults)
        return None

    wrapped = _wraps_cells(file, text, header, faults) if separator == "\t" else True
    if wrapped is None:
        return None

    def places(number: int, cells: list[str], start: int) -> list[Place]:
        return list(_places(file, number, cells, lines, start, separator, wrapped))

    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if wrapped else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, start = [], 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                rows.append(Row(number, list(map(_clean, cells)), partial(places, number, cells, start)))
            start = reader.line_num
            if len(rows) > most_rows:
                break
    except csv.Error as fault:
        place = Place(file, start + 1, lines[start].find('"') + 1 or 1)
        if "limit" in str(fault):
            message = f"a cell in this row is over the limit of {csv.field_size_limit():,} characters"
            faults.error(place, message, "Look for a quote that is never closed.")
        else:
            hint = 'A cell that starts with a quote must end with one, and a quote inside it is written twice: "".'
            faults.error(place, "the quotes in this row do not pair up", hint)
        return None
    if len(rows) * max((len(row.cells) for row in rows), default=0) > limits.FIGURES:
        too_many_cells(Place(file), faults)
        return None
    return Grid(Place(file), rows, {}, {}, separator)


def _find_header(lines: list[str], score: Callable[[list[str]], int]) -> tuple[str, str]:
    """The separator and the line that together give the best score."""

    def rate(choice: tuple[str, str]) -> int:
        separator, line = choice
        return score(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))

    top = [line[:20_000] for line in lines[:1000] if line.strip(',;|\t "')][:TITLE_ROWS]
    return max(product(",;\t|", top), key=rate, default=(",", ""))


def _wraps_cells(file: str, text: str, header: str, faults: FaultLog) -> bool | None:
    """Whether quotes wrap cells in this TSV file, as Excel writes it, or are text, as Google Sheets does.

    None after a fault.
    """
    lines, tabs = text.split("\n"), header.count("\t")
    whole_rows = [not line or line.count("\t") == tabs for line in lines]
    proven = bool(_WRAPPED_CELL.search(header))
    plain = '"' in _WRAPPED_CELL.sub("", text)  # a program that wraps cells leaves no quote outside them
    across_rows: list[Place] = []
    around_commas: list[Place] = []
    ragged = False
    row = passed = 0
    for match in _WRAPPED_CELL.finditer(text):
        row += text.count("\n", passed, match.start())
        passed, cell = match.start(), match[1]
        place = Place(file, row + 1, lines[row].find('"', 0, 1000) + 1 or 1)
        broken_up = "\t" in cell or "\n" in cell
        if broken_up and all(whole_rows[row : row + cell.count("\n") + 1]):
            plain = True
            if "\n" in cell:
                across_rows.append(place)
        elif "\t" in cell and "\n" in cell:
            across_rows.append(place)
            ragged = True
        elif broken_up or '""' in cell:
            proven = True
        elif "," in cell or ";" in cell:
            around_commas.append(place)
        elif cell:  # nothing in it needs wrapping
            plain = True
    if across_rows and (proven or ragged):
        hint = "Close the quote in its own cell, or save the sheet as xlsx or CSV."
        faults.error(across_rows[0], "a quote in this row may swallow the rows below it", hint)
        return None
    if around_commas and not plain and not proven:
        hint = "Excel adds them, but they may be your own. Save the sheet as xlsx or CSV to leave no doubt."
        faults.warning(around_commas[0], "the quotes around whole cells are left out of the text", hint)
    return proven or not plain


def _places(
    file: str, number: int, cells: list[str], lines: list[str], line: int, separator: str, wrapped: bool
) -> Iterator[Place]:
    """Where each cell of a row stands in the text, which the csv module does not tell."""
    at = 0
    for column, cell in enumerate(cells):
        yield Place(file, line + 1, at + 1, max(1, len(cell)), f"cell {letters(column)}{number}")
        if "\n" in cell:
            line = min(line + cell.count("\n"), len(lines) - 1)
            at, cell = 0, cell.rpartition("\n")[2]
        doubled = cell.count('"') if wrapped and lines[line].startswith('"', at) else 0
        at = lines[line].find(separator, at + len(cell) + doubled) + 1
