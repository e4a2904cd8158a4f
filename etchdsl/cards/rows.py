"""Tell a sheet's cards from its other rows: notes, ruled lines, the headings of sections, and totals."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Literal, TypeAlias

from etchdsl.cards.grids import FIGURE, Row
from etchdsl.cards.sections import judge_lone_rows
from etchdsl.cards.text import fold

_RULED = re.compile(r"[-–—_=*`~ ]{3,}|-")
# These two are for folded words.
_TOTAL = re.compile(r"((grand_|sub_?)?totals?|sum):?")
_TOTAL_OF = re.compile(r"(.*_)?(sub)?totals?([_:].*)?")  # "Total cards", but also a card called "Total War"

# A bare row is a card that might be a heading. The last two only seem so: the rules must say.
Sort: TypeAlias = Literal["card", "bare", "skipped", "totals", "heading"]


def _filled(row: Row) -> dict[int, str]:
    """A column of boxes to tick often runs on past the cards."""
    return {at: cell for at, cell in enumerate(row.cells) if cell not in ("", "FALSE")}


def _is_note(cells: Collection[str]) -> bool:
    return all(map(_RULED.fullmatch, cells)) or (len(cells) == 1 and min(cells).startswith("#"))


def sort_rows(
    header: Row, body: list[Row], read: Collection[int], naming: Collection[int], ignores: Callable[[str], bool]
) -> Iterator[tuple[Row, Sort, str]]:
    """Each comes with the label by which the rules can `ignore` it.

    `read` are the columns that hold anything of a card, and `naming` those of its id, its name and its level.
    """

    def is_spare(row: Row) -> bool:
        cells = _filled(row)
        is_header = all(fold(cells.get(at, "")) == fold(header.cells[at]) for at in read)
        return is_header or cells.keys().isdisjoint(read) or _is_note(cells.values())

    rows = [row for row in body if not is_spare(row)]
    # A running number or a count in a column that is not read may stand beside a heading too.
    filled = {
        row.number: {at: cell for at, cell in _filled(row).items() if at in read or not FIGURE.fullmatch(cell)}
        for row in rows
    }
    lone, last = judge_lone_rows(header, rows, filled, naming), max(filled, default=0)
    sums = _Sums(read, naming)
    for row in body:
        cells = _filled(row)
        first, *others = [*cells.values()] or [""]
        label = next((cell for cell in cells.values() if not FIGURE.fullmatch(cell)), first)
        is_plain = label == first and all(map(FIGURE.fullmatch, others)) and not (others and FIGURE.fullmatch(first))
        is_plain |= row.number in lone
        sort: Sort
        # A card may be named like a column that is ignored.
        if row.number not in filled or (is_plain and ignores(label) and fold(label) not in map(fold, header.cells)):
            sort = "skipped"
        else:
            sort = sums.judge(cells, is_last=row.number == last)
            sort = lone.get(row.number, sort) if sort == "card" else sort
        if sort in ("card", "bare"):
            sums.add(cells)
        else:
            sums.section = _Tally()
        yield row, "skipped" if sort in ("totals", "heading") and ignores(label) else sort, label


class _Sums:
    """Of each column: over all the cards so far, and over those since the last row that was no card."""

    def __init__(self, read: Collection[int], naming: Collection[int]) -> None:
        self.read, self.naming = read, naming
        self.whole, self.section = _Tally(), _Tally()

    def add(self, cells: dict[int, str]) -> None:
        for tally in (self.whole, self.section):
            tally.cards += 1
            for at in self.read:
                if cells.get(at, "").isdecimal() and (number := int(cells[at][:20])):
                    tally.sums[at] += number
                    tally.terms[at] += 1

    def judge(self, cells: dict[int, str], is_last: bool) -> Sort:
        names = [at for at in self.naming if at in cells]
        if names[1:]:
            return "card"
        figures = [at for at in self.read if at in cells and FIGURE.fullmatch(cells[at])]
        words = [at for at in self.read if at in cells and at not in figures]
        adding_up = {at: terms for at in figures if (terms := self._terms(at, cells[at])) is not None}
        first, *_ = folded = [fold(cell[:60]) for cell in cells.values()]
        if self.naming and not names and all(map(FIGURE.fullmatch, cells.values())):
            if len(adding_up) == len(figures) and (is_last or len(figures) > 1):
                return "skipped"
        elif set(words) <= {min(cells)}:
            if _TOTAL.fullmatch(first):
                return "skipped" if is_last and (adding_up or not figures) else "totals"
            is_mean = first.strip(":") in ("average", "mean") and any(self._is_mean(at, cells[at]) for at in figures)
            if is_mean or (adding_up and _TOTAL_OF.fullmatch(first)):
                return "totals"
        if adding_up and any(map(_TOTAL.fullmatch, folded)):
            return "totals"
        # With no word for it that Etch knows, only the figures tell. Two terms prove little: 3 follows 1 and 2.
        proven = sum(terms > 2 for terms in adding_up.values())
        least = 1 if is_last and not words and not names else 2
        return "totals" if len(words) <= 1 and proven >= max(least, len(figures) / 2) else "card"

    def _terms(self, at: int, cell: str) -> int | None:
        """How many numbers above this cell add up to it. None if they do not."""
        tallies = (one for one in (self.whole, self.section) if one.cards > 1 and cell.isdecimal())
        return next((one.terms[at] for one in tallies if one.sums[at] == int(cell[:20])), None)

    def _is_mean(self, at: int, cell: str) -> bool:
        whole, digits = self.whole, re.match(r"\d{1,20}", cell)
        return bool(digits and whole.cards > 1 and abs(int(digits[0]) - whole.sums[at] / whole.cards) < 1)


class _Tally:
    def __init__(self) -> None:
        self.cards = 0
        self.sums: dict[int, int] = defaultdict(int)
        self.terms: dict[int, int] = defaultdict(int)  # those that are not zero
