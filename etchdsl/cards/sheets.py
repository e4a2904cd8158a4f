"""Find a sheet's header, and turn the rows below it into cards."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from etchdsl import limits
from etchdsl.cards.columns import Columns, Path
from etchdsl.cards.csv_reader import read_csv
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.grids import NO_RESULT, TITLE_ROWS, Grid, Row, letters
from etchdsl.cards.nodes import Faulty, Keys, Node, Numbered, Record, Text, is_blank
from etchdsl.cards.text import few, fold, quote
from etchdsl.cards.validation import is_required
from etchdsl.diagnostics import Place, nearest
from etchdsl.language.schema import CardSource, CardType, Field, Schema
from etchdsl.language.types import Base
from etchdsl.sources import Sources

_COUNTS = ("copies", "count", "quantity", "qty")
_TOTALS = ("total", "totals", "sum", "grand_total")
_FIGURE = re.compile(r"-?[\d.,]+%?")


def read_sheet(
    schema: Schema, type: CardType, source: CardSource, sources: Sources, faults: FaultLog
) -> tuple[list[Record] | None, list[str]]:
    """The sheet's rows, or None if its cards cannot even be named; and phrases for what was skipped."""
    columns = Columns(schema, type)

    def score(cells: list[str]) -> int:
        return len({columns.path(cell) for cell in cells[: limits.COLUMNS] if cell} - {None})

    grid = None
    most_rows = limits.CARDS * len(type.levels or [None]) + TITLE_ROWS
    if source.file.lower().endswith((".csv", ".tsv")):
        if (text := sources.text(source.file, source.place, faults.report)) is not None:
            grid = read_csv(source.file, text, score, most_rows, faults)
    elif (data := sources.read(source.file, source.place, faults.report)) is not None:
        from etchdsl.cards.workbooks import read_workbook

        grid = read_workbook(source, type.name, data, faults)
    if grid is None:
        return None, []
    if not grid.rows:
        return [], []
    if len(grid.rows) > most_rows:
        message = f"a sheet may hold at most {limits.CARDS:,} cards"
        faults.error(grid.place, message, "That is more than a game needs.")
        return None, []
    top = max(range(min(TITLE_ROWS, len(grid.rows))), key=lambda at: score(grid.rows[at].cells))
    table = _Table(schema, type, source, grid, top, faults)
    records = list(table.records()) if table.read_header(columns) else None
    return records, table.skipped


class _Table:
    def __init__(
        self, schema: Schema, type: CardType, source: CardSource, grid: Grid, top: int, faults: FaultLog
    ) -> None:
        self.schema, self.type, self.grid, self.faults = schema, type, grid, faults
        self.changes = source.changes
        self.header, self.body = grid.rows[top], grid.rows[top + 1 :]
        self.skipped_rows = [row.number for row in grid.rows[:top]]
        self.skipped: list[str] = []
        self.columns: dict[Path, int] = {}
        self.taken: set[Path] = set()  # the columns' paths, and every start of one
        self.layout: dict[Any, Any] = {}  # the same as a tree, with column indexes for leaves
        self.texts: set[int] = set()  # the columns that are read as the sheet shows them
        self.broken = False

    def read_header(self, columns: Columns) -> bool:
        """Whether the rows can be told apart."""
        if sum(map(bool, self.header.cells)) > limits.COLUMNS:
            message = f"a sheet may have at most {limits.COLUMNS:,} columns"
            self.faults.error(self.grid.place, message, "Delete some.")
            return False
        places, unknown = self.header.places(), []
        for at, heading in enumerate(self.header.cells):
            if heading == NO_RESULT and (fault := self.grid.unreadable.get((self.header.number, at))):
                self.faults.error(places[at], *fault)
            elif heading and (path := columns.path(heading)):
                self._add_column(path, at, places)
            elif heading:
                unknown.append(at)
        self.texts = {at for path, at in self.columns.items() if columns.holds_text(path)}
        if not self.columns:
            hint = f"Above the cards, add a row that names the columns: {few(['name', *self.type.fields], 8)}."
            self.faults.error(places[0], f"no row here names the fields of {self.type.name}", hint)
            return False
        notes = [self.header.cells[at] for at in unknown if not self._is_typo(columns, at, places)]
        nameless = [at for at, heading in enumerate(self.header.cells) if not heading]
        notes += [letters(at) for at in nameless if any(any(row.cells[at : at + 1]) for row in self.body)]
        self._skip("column", [quote(note) for note in notes])
        if not self.taken & {("id",), ("name",)}:
            hint = "Add one, to tell the cards apart."
            self.faults.error(places[0], "this sheet has no `id` or `name` column", hint)
            return False
        self._check_missing(columns, places[0], notes)
        if not self.changes:
            absent = [f"`{name}`" for name in self.type.fields if (name,) not in self.taken]
            self._skip("field", absent, " (no column)")
        return True

    def _skip(self, noun: str, names: list[str], reason: str = "") -> None:
        if names:
            nouns = noun if len(names) == 1 else f"{noun}s"
            self.skipped.append(f"{nouns} {few(names, 12)}{reason}")

    def _check_missing(self, columns: Columns, place: Place, unread: list[str]) -> None:
        missing: list[Path] = []
        if not any(source.changes for source in self.type.sources):  # such a file may supply the rest
            missing += self._missing(self.type.fields, ())
        if (count := self.type.copies_column) and (count,) not in self.taken and not self.changes:
            missing.append((count,))
        hint = "Add it to this row."
        if unread:
            hint += f" Or rename a column that is not read: {few(unread, 5)}."
        for path in missing:
            self.broken = True
            self.faults.error(place, f"this sheet has no column `{columns.heading(path)}`", hint)

    def _add_column(self, path: Path, at: int, places: list[Place]) -> None:
        starts = [path[:length] for length in range(1, len(path) + 1)]
        if path in self.taken or any(start in self.columns for start in starts):
            clashing = (known for known in self.columns if known in starts or known[: len(path)] == path)
            other = self.columns[next(clashing)]
            message = f"two columns give `{'_'.join(map(str, path))}`"
            hint = "Rename or delete one. Columns for the items of a list are numbered: `tag 1`, `tag 2`."
            self.faults.error(places[at], message, hint, (places[other], "the other column"))
            return
        self.columns[path] = at
        self.taken.update(starts)
        branch = self.layout
        for step in path[:-1]:
            branch = branch.setdefault(step, {})
        branch[path[-1]] = at

    def _is_typo(self, columns: Columns, at: int, places: list[Place]) -> bool:
        heading = self.header.cells[at]
        keep = "To keep a column of notes, start its heading with `#`."
        message = f"{self.type.name} has no field {quote(heading)}"
        if meant := columns.nearly(heading, self.taken):
            self.faults.error(places[at], message, f"Did you mean `{meant}`? {keep}")
            if path := columns.path(meant):
                self._add_column(path, at, places)
            return True
        if fold(heading) in _COUNTS and not self.type.copies_column:
            hint = f"Copies come only from a column that the rules name. {keep}"
            self.faults.warning(places[at], f"the column {quote(heading)} is not read", hint)
        elif len(heading) > 4 and heading[0] != "#" and (twin := nearest(fold(heading[:200]), self.type.fields)):
            self.faults.warning(places[at], f"the column {quote(heading)} is not read; `{twin}` is", keep)
        return False

    def _missing(self, fields: Mapping[str, Field], above: Path) -> Iterator[Path]:
        for field in filter(is_required, fields.values()):
            path = (*above, field.name)
            if path not in self.taken:
                yield path
            elif field.type.base is Base.GROUP and path not in self.columns:
                yield from self._missing(self.schema.groups[field.type.name], path)

    def records(self) -> Iterator[Record]:
        above: dict[str, tuple[Text, Node]] = {}  # the id and the name of the card in the row above
        width = len(self.header.cells)
        for row in self.body:
            places = row.places()
            cells = row.cells + [""] * (width - len(row.cells))
            if self._is_no_card(row, cells):
                self.skipped_rows.append(row.number)
                continue
            for at in range(len(places), width):
                places.append(places[-1]._replace(cell=f"cell {letters(at)}{row.number}"))
            start = places[min(self.columns.values())]
            if self._totals(cells):
                hint = "If it is, delete it or move it to another tab. If it is a card, give it both an id and a name."
                self.faults.error(start, "this may be a row of totals", hint)
                continue
            spilt = next((at for at in range(width, len(cells)) if cells[at]), None)
            layout = self.layout
            if spilt is not None:
                hint = f"Put quotes around a cell that holds `{self.grid.separator}`, or give this column a heading."
                self.faults.error(places[spilt], "this row has more cells than the header", hint)
                layout = {step: layout[step] for step in ("id", "name") if step in layout}
            pairs = self._pairs(layout, row.number, cells, places)
            level = self._level(pairs)
            naming = {key: pairs[key] for key in ("id", "name") if key in pairs and not is_blank(pairs[key][1])}
            if level is not None and "id" not in naming and _name(naming) in ("", _name(above)):
                pairs |= above  # the card is named only in its first row
            else:
                above = naming
            broken = self.broken or spilt is not None
            yield Record(Keys(start, pairs), level, broken)
        self._skip("row", [str(number) for number in self.skipped_rows])

    def _level(self, pairs: dict[str, tuple[Text, Node]]) -> Text | None:
        if not self.type.levels or "level" not in pairs:
            return None
        level = pairs.pop("level")[1]
        return level if isinstance(level, Text) else Text(level.place, "")

    def _is_no_card(self, row: Row, cells: list[str]) -> bool:
        """A note, unticked boxes alone, the header again, or a row of totals."""
        used = [at for at in self.columns.values() if cells[at]]
        filled = [cell for cell in cells if cell]
        if all(cells[at] == "FALSE" for at in used) or (len(filled) == 1 and filled[0].startswith("#")):
            return True
        if all(fold(cells[at]) == fold(self.header.cells[at]) for at in self.columns.values()):
            return True
        if row is not self.body[-1] or len(self.body) < 3 or (totals := self._totals(cells)) is None:
            return False
        return not totals or any(self._adds_up(at) for at in totals if cells[at].isdecimal())

    def _totals(self, cells: list[str]) -> list[int] | None:
        """The columns with a number, if the row holds only numbers after a word such as Total."""
        first = next(at for at, cell in enumerate(cells) if cell)
        if fold(cells[first]).strip(":") not in _TOTALS:
            return None
        totals = [at for at in self.columns.values() if cells[at] and at != first]
        return totals if all(_FIGURE.fullmatch(cells[at]) for at in totals) else None

    def _adds_up(self, at: int) -> bool:
        cells = [row.cells[at][:20] for row in self.body if at < len(row.cells)]
        numbers = [int(cell) for cell in cells if cell.isdecimal()]
        return sum(numbers[:-1]) == numbers[-1]

    def _cell(self, number: int, at: int, text: str, place: Place) -> Text | Faulty:
        if fault := self.grid.unreadable.get((number, at)):
            return self.faults.error(place, *fault)
        if at not in self.texts or (number, at) not in self.grid.shown:
            return Text(place, text)
        if (shown := self.grid.shown[number, at]) is None:
            hint = "Format the column as text, and type the value as it should read."
            return self.faults.error(place, "Etch cannot tell how this cell's format shows it", hint)
        # A comma that the format adds does not split a list.
        return Text(place, shown, quoted=shown.count(",") > text.count(","))

    def _pairs(
        self, layout: dict[Any, Any], number: int, cells: list[str], places: list[Place]
    ) -> dict[Any, tuple[Text, Node]]:
        """A branch of the layout, filled from one row. In a sheet of changes, a blank cell changes nothing."""
        pairs: dict[Any, tuple[Text, Node]] = {}
        for step, inner in layout.items():
            node: Node
            if isinstance(inner, int):
                node = self._cell(number, inner, cells[inner], places[inner])
            elif not (parts := self._pairs(inner, number, cells, places)):
                continue
            else:
                place = next(iter(parts.values()))[1].place
                if all(is_blank(part) for _, part in parts.values()):
                    node = Text(place, "")
                elif isinstance(next(iter(parts)), int):
                    node = Numbered(place, {at: part for at, (_, part) in parts.items()})
                else:
                    node = Keys(place, parts)
            if not (self.changes and is_blank(node)):
                key = step if isinstance(step, int) else fold(step)
                pairs[key] = Text(node.place, str(step)), node
        return pairs


def _name(naming: Mapping[str, tuple[Text, Node]]) -> str:
    name = naming["name"][1] if "name" in naming else None
    return name.text if isinstance(name, Text) else ""
