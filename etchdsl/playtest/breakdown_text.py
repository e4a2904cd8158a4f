"""A breakdown as people read it, and as rows for a spreadsheet or a program."""

from collections.abc import Mapping

from etchdsl.diagnostics import printable
from etchdsl.language.types import Base
from etchdsl.playtest.breakdown import WHOLE, Breakdown, Row, Value
from etchdsl.playtest.estimates import Estimate
from etchdsl.playtest.wording import about, figures, plain, roughly

MOST_ROWS = 60  # a field with more values than this has no table on a page
Table = list[list[str]]  # the headings come first


def cells(breakdown: Breakdown, record: str, field: str, titles: Mapping[str, str]) -> Table:
    rows, owner = breakdown.rows(record, field), whose(breakdown, record)
    wins = f"{plain(owner).capitalize()} wins" if owner else "Wins"
    columns = {
        plain(field or "record"): [_label(breakdown, record, field, row.value, titles) for row in rows],
        "Times a game": [_mean(row.a_game, WHOLE in row.steady, 2) for row in rows],
        f"{wins} with it": [roughly(row.wins) for row in rows],
    }
    if any(row.firsts < row.cases for row in rows):
        columns[f"{wins} if first"] = [roughly(row.wins_if_first) for row in rows]
    if len(rows) > 1:
        columns["Last in losses"] = [roughly(row.last_in_losses) for row in rows]
    for number in _numbers(breakdown, record, rows):
        columns[f"Mean {plain(number)}"] = [_mean(row.means.get(number), number in row.steady, 1) for row in rows]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def whose(breakdown: Breakdown, record: str) -> str | None:
    """Among rivals, whose wins and losses the figures are."""
    return breakdown.owner(record) or breakdown.stand_in if breakdown.rivals else None


def _mean(mean: Estimate | None, is_steady: bool, digits: int) -> str:
    """Its interval would only be room for games unlike any that were played."""
    return f"{mean.value:,.0f} each time" if mean and is_steady else about(mean, digits)


def tables(breakdown: Breakdown, titles: Mapping[str, str]) -> dict[str, dict[str, Table]]:
    """For a page: by record and then by field, of those that came up."""
    found = {}
    for record, shape in breakdown.shapes.items():
        if breakdown.rows(record, WHOLE):
            every = {field: cells(breakdown, record, field, titles) for field in (WHOLE, *shape)}
            found[record] = {field: table for field, table in every.items() if len(table) <= MOST_ROWS + 1}
    return found


def _numbers(breakdown: Breakdown, record: str, rows: list[Row]) -> list[str]:
    return [name for name in breakdown.shapes[record] if any(name in row.means for row in rows)]


def _label(breakdown: Breakdown, record: str, field: str, value: Value, titles: Mapping[str, str]) -> str:
    if value is None:
        return "nothing" if field else plain(record)
    type = breakdown.shapes[record][field]
    if type.base is Base.CARD:
        return printable(titles.get(str(value), str(value)))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if type.base is Base.NUMBER and isinstance(value, int):
        return plain(type.word(value))
    return f"Player {value}" if type.base is Base.PLAYER else printable(plain(value))


def entries(breakdown: Breakdown, record: str, field: str) -> list[dict[str, Value | float]]:
    rows, found = breakdown.rows(record, field), []
    for row in rows:
        entry: dict[str, Value | float] = {"value": row.value, "times": row.times, "games": row.cases}
        entry |= figures("times_a_game", row.a_game) | figures("win_rate", row.wins)
        entry |= figures("win_rate_if_first", row.wins_if_first if row.firsts else None)
        entry |= figures("last_in_losses", row.last_in_losses)
        for number in _numbers(breakdown, record, rows):
            entry |= figures(f"mean_{number}", row.means.get(number))
        found.append(entry)
    return found
