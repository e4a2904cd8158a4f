"""Find a sheet's header, and turn the rows below it into cards."""

import re
from collections.abc import Callable, Iterator, Mapping

from etchdsl import limits
from etchdsl.cards.columns import Columns, lettered
from etchdsl.cards.csv_reader import read_csv
from etchdsl.cards.drafts import slug
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.grids import NO_RESULT, TITLE_ROWS, Grid, Row, letters
from etchdsl.cards.nodes import Keys, Node, Path, Record, Text, is_blank, nested
from etchdsl.cards.rows import sort_rows
from etchdsl.cards.text import few, quote
from etchdsl.cards.validation import is_required
from etchdsl.diagnostics import Place
from etchdsl.language.schema import CardSource, CardType, Field, Schema
from etchdsl.language.types import Base
from etchdsl.sources import Sources

_IF_A_CARD = "put something in another of its cells, if only a note"
_DOUBTS = {
    "totals": ("this may be a row of totals", "give it both an id and a name"),
    "heading": ("this may be the heading of a section", _IF_A_CARD),
}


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
    table = _Table(schema, columns, source.changes, sources.is_saved, grid, top, faults)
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


class _Table:
    def __init__(
        self, schema: Schema, known: Columns, changes: bool, is_saved: bool, grid: Grid, top: int, faults: FaultLog
    ) -> None:
        self.schema, self.known, self.type, self.changes = schema, known, known.type, changes
        self.grid, self.faults = grid, faults
        self.is_saved = is_saved  # then nobody can settle a doubt, and the sheet reads as it was played
        self.header, self.body = grid.rows[top], grid.rows[top + 1 :]
        self.full_rows = [row for row in self.body if sum(map(bool, row.cells)) > 1]  # no notes
        self.skipped_rows = [row.number for row in grid.rows[:top]]
        self.skipped: list[str] = []
        self.columns: dict[Path, int] = {}
        self.taken: set[Path] = set()  # the columns' paths, and every start of one
        self.texts: set[Path] = set()  # these read as the sheet shows them
        self.broken = False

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
            is_list = len(path) == 1 and (held := self.known.held(path)) and held[1].many
            if is_list and [other for other, _ in found].count(path) > 1:  # each gives an item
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
        if self.known.holds_text(path):
            self.texts.add(path)

    def _is_typo(self, at: int, places: list[Place]) -> bool:
        heading = self.header.cells[at]
        if self.is_saved or heading == NO_RESULT or self.known.ignores(heading) or self.known.ignores(lettered(at)):
            return False
        if meant := self.known.nearly(heading, self.taken):
            self.known.refuse(heading, meant, places[at], self.faults)
            if path := self.known.path(meant):
                self._add_column(path, at, places)
            return True
        self.known.check_unread(heading, self._cells(at), places[at], self.faults)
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
        naming: dict[Path, int] = {path: at for path, at in self.columns.items() if path in (("id",), ("name",))}
        read = self.columns.values()
        labels = [
            at for path, at in self.columns.items() if path in naming or (self.type.levels and path == ("level",))
        ]
        bare: list[tuple[Place, str]] = []
        for row, sort, label in sort_rows(self.header, self.body, read, labels, self.known.ignores):
            if sort == "skipped":
                self.skipped_rows.append(row.number)
                continue
            places = row.places()
            for at in range(len(places), len(self.header.cells)):
                places.append(places[-1]._replace(cell=f"cell {letters(at)}{row.number}"))
            if sort in ("bare", "heading") and slug(label) in self.schema.unknown_words():
                sort = "card"  # the rules name it
            if sort == "bare":
                bare.append((places[min(read)], label))
            elif sort != "card" and not self.is_saved:
                message, otherwise = _DOUBTS[sort]
                hint = f'If it is, write `ignore "{label}"` in the rules. If it is a card, {otherwise}.'
                self.faults.error(places[min(read)], message, hint)
                continue
            is_spilt = self._is_spilt(row, places)
            pairs = self._pairs(row, places, naming if is_spilt else self.columns)
            level = self._level(pairs)
            own = {key: pair for key, pair in pairs.items() if (key,) in naming and not is_blank(pair[1])}
            if level is not None and "id" not in own and _name(own) in ("", _name(above)):
                pairs |= above  # the card is named only in its first row
            else:
                above = own
            yield Record(Keys(places[min(read)], pairs), level, self.broken or is_spilt)
        self._skip("row", [str(number) for number in self.skipped_rows])
        if bare and not self.changes:
            self._warn_of_bare(bare)

    def _warn_of_bare(self, bare: list[tuple[Place, str]]) -> None:
        (place, first), labels = bare[0], few([quote(label) for _, label in bare], 12)
        message = f"a row with one filled cell is read as a card, but may be the heading of a section: {labels}"
        hint = f'For a heading, write `ignore "{first}"` in the rules. For a card, {_IF_A_CARD}.'
        self.faults.warning(place, message, hint)

    def _is_spilt(self, row: Row, places: list[Place]) -> bool:
        """Reports cells beyond the header. Blank ones count if a comma in a sentence may have pushed them there."""
        beyond = range(len(self.header.cells), len(row.cells))
        spilt = [at for at in beyond if row.cells[at]]
        if beyond and self.grid.separator == ",":
            line, top = (self.faults.report.source(place) for place in (places[0], self.header.places()[0]))
            if ", " not in top and re.search(r"\w, \w", re.sub(r'"[^"]*("|$)', "", line)):
                spilt += beyond
        if spilt:
            hint = f"Put quotes around a cell that holds `{self.grid.separator}`, or give this column a heading."
            self.faults.error(places[spilt[0]], "this row has more cells than the header", hint)
        return bool(spilt)

    def _pairs(self, row: Row, places: list[Place], columns: dict[Path, int]) -> dict[str, tuple[Text, Node]]:
        parts = []
        for path, at in columns.items():
            node = self.grid.cell(row, at, places[at], path in self.texts, self.faults)
            if not (self.changes and is_blank(node)):  # there, a blank cell changes nothing
                parts.append((path, Text(node.place, str(path[-1])), node))
        return nested(parts, clash=lambda key: None)  # `_add_column` has left such columns out

    def _level(self, pairs: dict[str, tuple[Text, Node]]) -> Text | None:
        if not self.type.levels or "level" not in pairs:
            return None
        level = pairs.pop("level")[1]
        return level if isinstance(level, Text) else Text(level.place, "")


def _name(naming: Mapping[str, tuple[Text, Node]]) -> str:
    name = naming["name"][1] if "name" in naming else None
    return name.text if isinstance(name, Text) else ""
