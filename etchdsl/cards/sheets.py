"""Find a sheet's header, and turn the rows below it into cards."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from etchdsl import limits
from etchdsl.cards.columns import Columns, Path, lettered
from etchdsl.cards.csv_reader import read_csv
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.grids import NO_RESULT, TITLE_ROWS, Grid, Row, letters
from etchdsl.cards.nodes import Faulty, Keys, Node, Record, Text, is_blank, joined
from etchdsl.cards.text import few, fold, quote
from etchdsl.cards.validation import is_required
from etchdsl.diagnostics import Place
from etchdsl.language.schema import CardSource, CardType, Field, Schema
from etchdsl.language.types import Base
from etchdsl.sources import Sources

SUMMARY = re.compile(r"((grand_|sub_?)?totals?|sum):?")  # folded
_TOTAL_OF = re.compile(r"(.*_)?(sub)?totals?([_:].*)?")  # "Total cards", but also a card called "Total War"
_RULED = re.compile(r"[-–—_=*`~ ]{3,}|-")
FIGURE = re.compile(r"[-+]?[\d.,]+%?")


def read_sheet(
    schema: Schema, type: CardType, source: CardSource, sources: Sources, faults: FaultLog
) -> tuple[list[Record] | None, list[str]]:
    """The sheet's rows, or None if its cards cannot even be named; and phrases for what was skipped."""
    columns = Columns(schema, type)

    def score(cells: list[str]) -> int:
        return len({at for _, at in columns.assign(cells[: limits.COLUMNS])})

    most_rows = limits.CARDS * len(type.levels or [None]) + TITLE_ROWS
    grid = read_grid(source, type.name, sources, score, most_rows, faults)
    if grid is None:
        return None, []
    if not grid.rows:
        return [], []
    if len(grid.rows) > most_rows:
        message = f"a sheet may hold at most {limits.CARDS:,} cards"
        faults.error(grid.place, message, "That is more than a game needs.")
        return None, []
    top = max(range(min(TITLE_ROWS, len(grid.rows))), key=lambda at: score(grid.rows[at].cells))
    table = Table(schema, columns, source.changes, grid, top, faults)
    records = list(table.records()) if table.read_header() else None
    return records, table.skipped


def read_grid(
    source: CardSource, type: str, sources: Sources, score: Callable[[list[str]], int], most_rows: int, faults: FaultLog
) -> Grid | None:
    """`score` tells how like the header a row is."""
    if source.file.lower().endswith((".csv", ".tsv")):
        text = sources.text(source.file, source.place, faults.report)
        return None if text is None else read_csv(source.file, text, score, most_rows, faults)
    from etchdsl.cards.workbooks import read_workbook

    data = sources.read(source.file, source.place, faults.report)
    return None if data is None else read_workbook(source, type, data, faults)


class Table:
    def __init__(self, schema: Schema, known: Columns, changes: bool, grid: Grid, top: int, faults: FaultLog) -> None:
        self.schema, self.known, self.type, self.changes = schema, known, known.type, changes
        self.grid, self.faults = grid, faults
        self.header, self.body = grid.rows[top], grid.rows[top + 1 :]
        self.full_rows = [row for row in self.body if sum(map(bool, row.cells)) > 1]  # no notes
        self.last_row = max((row.number for row in self.body if not _is_note(row.cells)), default=0)
        self.skipped_rows = [row.number for row in grid.rows[:top]]
        self.skipped: list[str] = []
        self.doubtful_rows: list[str] = []  # the first cell of each that may hold totals
        self.columns: dict[Path, int] = {}
        self.taken: set[Path] = set()  # the columns' paths, and every start of one
        self.layout: dict[Any, Any] = {}  # the same as a tree, with a column's index and whether it is text for leaves
        self.broken = False
        # By column, with the number of cards under None: of all the cards so far, and of those in this section.
        self.sums: tuple[Counter[int | None], Counter[int | None]] = Counter(), Counter()

    def read_header(self) -> bool:
        """Whether the rows can be told apart."""
        if sum(map(bool, self.header.cells)) > limits.COLUMNS:
            message = f"a sheet may have at most {limits.COLUMNS:,} columns"
            self.faults.error(self.grid.place, message, "Delete some.")
            return False
        places, headings = self.header.places(), self.header.cells
        for at, heading in enumerate(headings):
            if heading == NO_RESULT and (fault := self.grid.unreadable.get((self.header.number, at))):
                self.faults.error(places[at], *fault)
        found = self.known.assign(headings, self._cells)
        for path, at in found:
            if [other for other, _ in found].count(path) > 1 and self._is_list(path):  # each gives an item
                path = (*path, 1 + sum(known[:-1] == path for known in self.columns))
            self._add_column(path, at, places)
        if not self.columns:
            hint = f"Above the cards, add a row that names the columns: {few(['name', *self.type.fields], 8)}."
            hint += ' If they have other headings, say so in the rules: `name from "Heading"`.'
            self.faults.error(places[0], f"no row here names the fields of {self.type.name}", hint)
            return False
        unread = sorted(set(range(len(headings))) - {at for _, at in found})
        notes = [headings[at] for at in unread if headings[at] and not self._is_typo(at, places)]
        notes += [letters(at) for at in unread if not headings[at] and any(self._cells(at))]
        self._skip("column", [quote(note) for note in notes])
        self.known.check_names(self.taken, headings, places[0], self.faults)
        self._check_missing(places[0], notes)
        if not self.changes:
            absent = [f"`{name}`" for name in self.type.fields if (name,) not in self.taken]
            self._skip("field", absent, " (no column)")
        return True

    def _cells(self, at: int) -> list[str]:
        return ["".join(row.cells[at : at + 1]) for row in self.full_rows]

    def _is_list(self, path: Path) -> bool:
        field = self.type.fields.get(str(path[0]))
        return len(path) == 1 and field is not None and field.type.many > 0

    def _skip(self, noun: str, names: list[str], reason: str = "") -> None:
        if names:
            nouns = noun if len(names) == 1 else f"{noun}s"
            self.skipped.append(f"{nouns} {few(names, 12)}{reason}")

    def _check_missing(self, place: Place, unread: list[str]) -> None:
        missing: list[Path] = []
        if not any(source.changes for source in self.type.sources):  # such a file may supply the rest
            missing += self._missing(self.type.fields, ())
        if len(self.type.sources) == 1:  # a default would hide a slip in the heading, unless it is for another file
            named = (said.path for said in self.type.headings if said.path and said.path[0] in self.type.fields)
            missing += [path for path in named if path not in {*self.taken, *missing} and path[:1] not in self.columns]
        if (count := self.type.copies_column) and (count,) not in self.taken and not self.changes:
            missing.append((count,))
        for path in missing:
            self.broken = True
            said = (one.text for one in self.type.headings if one.path == path)
            name = "copies" if path == (count,) else ".".join(map(str, path))
            hint = "Add it to this row."
            if unread:
                hint += f' Or say in the rules which column it is, as in `{name} from "{unread[0][:60]}"`.'
                hint += f" Not read: {few(unread, 5)}." if unread[1:] else ""
            self.faults.error(place, f"this sheet has no column `{next(said, self.known.heading(path))}`", hint)

    def _add_column(self, path: Path, at: int, places: list[Place]) -> None:
        starts = [path[:length] for length in range(1, len(path) + 1)]
        if path in self.taken or any(start in self.columns for start in starts):
            clashing = (known for known in self.columns if known in starts or known[: len(path)] == path)
            other = self.columns[next(clashing)]
            message = f"two columns give `{'_'.join(map(str, path))}`"
            hint = f'To skip this one, write `ignore "{lettered(at)}"` under the card in the rules.'
            self.faults.error(places[at], message, hint, (places[other], "the other column"))
            return
        self.columns[path] = at
        self.taken.update(starts)
        branch = self.layout
        for step in path[:-1]:
            branch = branch.setdefault(step, {})
        branch[path[-1]] = at, self.known.holds_text(path)

    def _is_typo(self, at: int, places: list[Place]) -> bool:
        heading = self.header.cells[at]
        if heading == NO_RESULT or self.known.ignores(heading) or self.known.ignores(lettered(at)):
            return False
        if meant := self.known.nearly(heading, self.taken):
            self.known.refuse(heading, meant, places[at], self.faults)
            if path := self.known.path(meant):
                self._add_column(path, at, places)
            return True
        self.known.warn_unread(heading, places[at], self.faults)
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
                self.sums[1].clear()
                continue
            for at in range(len(places), width):
                places.append(places[-1]._replace(cell=f"cell {letters(at)}{row.number}"))
            start = places[min(self.columns.values())]
            if self._totals(cells):
                self.doubtful_rows.append(word := next(filter(None, cells)))
                hint = (
                    f'If it is, write `ignore "{word}"` in the rules. If it is a card, give it both an id and a name.'
                )
                self.faults.error(start, "this may be a row of totals", hint)
                self.sums[1].clear()
                continue
            for sums in self.sums:
                sums.update({at: int(cells[at][:20]) for at in self.columns.values() if cells[at].isdecimal()})
                sums[None] += 1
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
        """A note, a section's heading, a ruled line, unticked boxes alone, the header again, or a row of totals."""
        used = [at for at in self.columns.values() if cells[at]]
        filled = [cell for cell in cells if cell]
        if all(cells[at] == "FALSE" for at in used) or all(map(_RULED.fullmatch, filled)) or _is_note(cells):
            return True
        if self.known.ignores(filled[0]) and all(map(FIGURE.fullmatch, filled[1:])):
            return fold(filled[0]) not in map(fold, self.header.cells)  # a card may be named like a column
        if all(fold(cells[at]) == fold(self.header.cells[at]) for at in self.columns.values()):
            return True
        is_last = row.number >= self.last_row
        label = self.columns.get(("name",), self.columns.get(("id",)))
        if label is not None and not cells[label] and all(map(FIGURE.fullmatch, filled)):
            return (is_last or len(used) > 1) and all(self._adds_up(at, cells) for at in used)
        if not is_last or not SUMMARY.fullmatch(fold(filled[0])):
            return False
        totals = self._totals(cells)
        return totals == [] or any(self._adds_up(at, cells) for at in totals or ())

    def _totals(self, cells: list[str]) -> list[int] | None:
        """The columns with a number, if the row holds only numbers after a word such as Total."""
        first = next(at for at, cell in enumerate(cells) if cell)
        totals = [at for at in self.columns.values() if cells[at] and at != first]
        label = fold(cells[first][:60])
        if not all(FIGURE.fullmatch(cells[at]) for at in totals):
            return None
        is_sum = _TOTAL_OF.fullmatch(label) and any(self._adds_up(at, cells) for at in totals)
        is_mean = label.strip(":") in ("average", "mean") and any(self._is_mean(at, cells[at]) for at in totals)
        return totals if is_sum or is_mean or SUMMARY.fullmatch(label) else None

    def _is_mean(self, at: int, cell: str) -> bool:
        sums, whole = self.sums[0], re.match(r"\d{1,20}", cell)
        return bool(whole and sums[None] > 1 and abs(int(whole[0]) - sums[at] / sums[None]) < 1)

    def _adds_up(self, at: int, cells: list[str]) -> bool:
        return cells[at].isdecimal() and any(sums[None] > 1 and sums[at] == int(cells[at][:20]) for sums in self.sums)

    def _cell(self, number: int, at: int, as_shown: bool, text: str, place: Place) -> Text | Faulty:
        if fault := self.grid.unreadable.get((number, at)):
            return self.faults.error(place, *fault)
        if not as_shown or (number, at) not in self.grid.shown:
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
            if isinstance(inner, tuple):
                at, as_shown = inner
                node = self._cell(number, at, as_shown, cells[at], places[at])
            elif parts := self._pairs(inner, number, cells, places):
                node = joined(parts)
            else:
                continue
            if not (self.changes and is_blank(node)):
                key = step if isinstance(step, int) else fold(step)
                pairs[key] = Text(node.place, str(step)), node
        return pairs


def _is_note(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) == 1 and filled[0].startswith("#")


def _name(naming: Mapping[str, tuple[Text, Node]]) -> str:
    name = naming["name"][1] if "name" in naming else None
    return name.text if isinstance(name, Text) else ""
