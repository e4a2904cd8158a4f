"""A sheet as rows of text, whatever kind of file it came from."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from etchdsl import limits
from etchdsl.cards.fault_log import FaultLog
from etchdsl.diagnostics import Place

TITLE_ROWS = 50  # the header is looked for among this many filled rows
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]
    places: Callable[[], list[Place]]


class Grid(NamedTuple):
    place: Place
    rows: list[Row]  # the filled ones
    unreadable: dict[tuple[int, int], tuple[str, str]]  # a message and a hint, by row number and column index
    separator: str = ""


def letters(column: int) -> str:
    """A, B, ... for the column indexes 0, 1, ..."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def defuse(text: str) -> str:
    """Text for a CSV cell that no spreadsheet takes for a formula. Reading drops the apostrophe again."""
    return f"'{text}" if _FORMULA.match(text) else text


def too_many_cells(place: Place, faults: FaultLog) -> None:
    hint = "Delete stray cells far below or beside the cards, or split the sheet."
    faults.error(place, f"a sheet may span at most {limits.FIGURES:,} cells", hint)


def read_separated(
    file: str, text: str, score: Callable[[list[str]], int], most_rows: int, faults: FaultLog
) -> Grid | None:
    """CSV or TSV, up to one row past `most_rows`. Its separator is the one that gives the best `score` of a row."""
    if "\0" in text:
        hint = 'Save it again with the encoding UTF-8. In Excel, choose the file type "CSV UTF-8".'
        faults.report.lines.pop(file, None)
        faults.error(Place(file), "this file is not saved as UTF-8 text", hint)
        return None
    lines = text.split("\n")
    top = [line[:20_000] for line in lines[:1000] if line.strip(',;|\t "')][:TITLE_ROWS]
    separator = max(",;\t|", key=lambda mark: max((score(_cells(line, mark)) for line in top), default=0))
    if len(lines) + sum(map(text.count, {separator, ",", ";"})) > limits.FIGURES:
        too_many_cells(Place(file), faults)
        return None

    def row(number: int, cells: list[str], start: int, end: int) -> Row:
        clean = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in map(str.strip, cells)]
        return Row(number, clean, lambda: list(_places(file, number, cells, lines[start:end], start, separator)))

    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = [], 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                rows.append(row(number, cells, start, reader.line_num))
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
    return Grid(Place(file), rows, {}, separator)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _places(file: str, number: int, cells: list[str], lines: list[str], start: int, separator: str) -> Iterator[Place]:
    """Where each cell stands in the text, which the csv module does not tell."""
    line, at = 0, 0
    for column, cell in enumerate(cells):
        yield Place(file, start + line + 1, at + 1, max(1, len(cell)), f"cell {letters(column)}{number}")
        if "\n" in cell:
            line, at, cell = min(line + cell.count("\n"), len(lines) - 1), 0, cell.rpartition("\n")[2]
        quotes = cell.count('"') if lines[line][at : at + 1] == '"' else 0
        at = lines[line].find(separator, at + len(cell) + quotes) + 1
