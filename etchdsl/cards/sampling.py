"""Read a card file that no rules describe yet, as columns of values."""

import posixpath
import re
from typing import NamedTuple

from etchdsl import limits
from etchdsl.cards.columns import NAMES, lettered, squash
from etchdsl.cards.documents import entries, is_of_cards, sections, without_templates
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.grids import FIGURE, NO_RESULT, TITLE_ROWS, Grid
from etchdsl.cards.nodes import Keys, Node, Record, Text, is_blank
from etchdsl.cards.reading import SHEET_ENDINGS, YAML_ENDINGS
from etchdsl.cards.rows import sort_rows
from etchdsl.cards.sheets import read_grid
from etchdsl.cards.text import fold
from etchdsl.cards.workbooks import filled_tabs
from etchdsl.cards.yaml_reader import read_yaml
from etchdsl.diagnostics import Place, Report, UsageFault
from etchdsl.language.schema import CardSource
from etchdsl.sources import Sources


class Column(NamedTuple):
    heading: str
    address: str  # how the rules can name it
    cells: list[Node]  # one for each card, or for each of their levels
    levelled: bool = False


class Sample(NamedTuple):
    """The cards of one tab, or under one key."""

    tab: str | None
    columns: list[Column]
    other_rows: list[str]  # how the rows start that are no cards
    levels: range | None = None


def samples(file: str, sources: Sources, report: Report) -> list[Sample]:
    faults, ending, place = FaultLog(report), posixpath.splitext(file)[1].lower(), Place(file)
    if ending in YAML_ENDINGS:
        text = sources.text(file, place, report)
        documents = [] if text is None else read_yaml(file, text, faults) or []
        return _of_documents([one for one in documents if not isinstance(one, Record)], faults)
    if ending not in SHEET_ENDINGS:
        known = ", ".join(SHEET_ENDINGS + YAML_ENDINGS)
        raise UsageFault(f"Etch cannot read cards from {file}. Save them as one of: {known}.")
    tabs: list[str | None] = [None]
    if ending in (".xlsx", ".ods"):
        tabs = [*filled_tabs(sources.read(file, place, report) or b"")] or tabs
    found = []
    for tab in tabs:
        source = CardSource(file, tab, False, place)
        grid = read_grid(source, "", sources, _likeness_to_header, limits.CARDS + TITLE_ROWS, faults)
        sample = _of_grid(grid, tab, faults) if grid and grid.rows else None
        if sample and (len(sample.columns) > 1 or len(tabs) == 1):  # one column among other tabs is a page of notes
            found.append(sample)
    return found


def _likeness_to_header(cells: list[str]) -> int:
    labels = sum(0 < len(cell) <= 40 and not re.search(r"[\t;|]", cell) for cell in cells)
    return 2 * labels - sum(bool(FIGURE.fullmatch(cell)) for cell in cells)


def _of_grid(grid: Grid, tab: str | None, faults: FaultLog) -> Sample | None:
    rows = grid.rows[:TITLE_ROWS]
    scores = [_likeness_to_header(row.cells) for row in rows]
    likely = [at for at, score in enumerate(scores) if 2 * score > max(scores)] or [0]
    # A row that heads groups of columns may stand above the header. It has gaps.
    fuller = (at for at in likely[:3] if at == likely[0] or scores[at] > scores[likely[0]])
    top = next((at for at in fuller if {*map(squash, rows[at].cells)} & {"id", *NAMES}), likely[0])
    header, body = rows[top], grid.rows[top + 1 :]
    headings = header.cells[: limits.COLUMNS]
    naming = [at for at, heading in enumerate(headings) if squash(heading) in ("id", *NAMES)][:2]
    cards, other_rows = [], []
    for row, sort, label in sort_rows(header, body, range(len(headings)), naming, ignores=lambda label: False):
        if sort in ("card", "bare"):
            cards.append(row)
        elif sort != "skipped":
            other_rows.append(label)
    columns, unheard = [], FaultLog(Report())  # most faults wait until the rules say which columns are read
    for at, heading in enumerate(headings):
        is_unique = heading.replace("\n", "").isprintable() and [*map(fold, headings)].count(fold(heading)) == 1
        cells: list[Node] = [grid.cell(row, at, grid.place, False, unheard) for row in cards]
        filled = [row for row in body if any(row.cells[at : at + 1])]
        failed = [grid.unreadable.get((row.number, at)) for row in filled if row.cells[at] == NO_RESULT]
        if len(failed) == len(filled) and failed and failed[0]:  # nothing shows what type they would have
            faults.error(filled[0].places()[at], *failed[0])
        if heading or not all(map(is_blank, cells)):
            columns.append(Column(heading, heading if heading and is_unique else lettered(at), cells))
    return Sample(tab, columns, other_rows) if cards else None


def _of_documents(documents: list[Node], faults: FaultLog) -> list[Sample]:
    holders: dict[str | None, list[Node]] = {None: documents}
    if len(documents) == 1 and (parts := sections(documents[0])):
        if wanted := [key for key in parts if fold(key) == "cards"]:
            holders = {None: [parts[wanted[0]]]}
        elif not is_of_cards(documents[0]):
            holders = {key: [part] for key, part in parts.items()}
    found = []
    for tab, nodes in holders.items():
        cards = [card for node in nodes for card in ([node] if _is_a_card(node) else entries(node, faults))]
        if kept := without_templates([card for card in cards if isinstance(card, Keys)]):
            found.append(_of_cards(tab, kept))
    return found


def _is_a_card(node: Node) -> bool:
    return isinstance(node, Keys) and not is_of_cards(node) and len(sections(node)) < len(node.pairs)


def _of_cards(tab: str | None, cards: list[Keys]) -> Sample:
    numbers = {number for card in cards for number in card.levels()}
    if not numbers or not all(re.fullmatch(r"\d\d?", number) for number in numbers):
        return Sample(tab, columns_of(cards), [])
    faces = [Keys(face.place, card.pairs | face.pairs) for card in cards for face in card.levels().values()]
    varying = {key for card in cards for face in card.levels().values() for key in face.pairs}
    fixed = [column for column in columns_of(cards) if fold(column.heading) not in {*varying, "levels"}]
    levelled = [column._replace(levelled=True) for column in columns_of(faces) if fold(column.heading) in varying]
    return Sample(tab, fixed + levelled, [], range(min(map(int, numbers)), max(map(int, numbers)) + 1))


def columns_of(holders: list[Keys]) -> list[Column]:
    """A column for each key that any of them has."""
    headings = {folded: key.text for holder in holders for folded, (key, _) in holder.pairs.items() if folded}
    return [
        Column(text, text, [one.value(folded) or Text(one.place, "") for one in holders])
        for folded, text in list(headings.items())[: limits.COLUMNS]
    ]
