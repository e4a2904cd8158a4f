"""A sweep as a table and a chart in the terminal, and as JSON or rows for a spreadsheet."""

import shutil
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len

from etchdsl import shipped
from etchdsl.diagnostics import Place, counted, printable
from etchdsl.game import Game
from etchdsl.game.differences import card_differences
from etchdsl.playtest.sweep import Point, Sweep, version
from etchdsl.playtest.wording import about, bold, conditions, figures, span, table, wrapped

CHART_WIDTHS = range(21, 52, 10)  # so that 0%, 50% and 100% each fall on a character


def result(sweep: Sweep, game: Game) -> Iterator[str]:
    varied = {axis.name for axis in sweep.axes}
    fixed = {name: value for name, value in sweep.job.options.items() if name not in varied}
    given = conditions(sweep.job._replace(options=fixed))
    whose = "win rate" if len(sweep.job.bots) == 1 else f"seat {sweep.seat}'s win rate"
    yield bold(printable(f"{game.title}: {whose} on the same {_deals(sweep.points, 'deal')} ({given})"))
    yield ""
    yield from _chart(sweep) if sweep.together else _grid(sweep)
    if sweep.confirmed:
        yield ""
        yield from _target(sweep, game)


def _deals(points: list[Point], noun: str) -> str:
    """They differ only if the time ran out."""
    fewest, most = (end(point.totals.games for point in points) for end in (min, max))
    return counted(most, noun) if fewest == most else f"{fewest:,} to {counted(most, noun)}"


def _marked(sweep: Sweep, axis: int, value: str) -> str:
    return printable(f"{value} (now)" if value == sweep.axes[axis].now else value)


def _rate(point: Point, digits: int = 1) -> str:
    return f"{point.win_rate.value:.{digits}%}" if point.totals.finished_games else "-"


def _chart(sweep: Sweep) -> Iterator[str]:
    columns = {
        "": [", ".join(_marked(sweep, *each) for each in enumerate(point.values)) for point in sweep.points],
        "Wins": [_rate(point) for point in sweep.points],
        "95% interval": [span(point.win_rate, 1) for point in sweep.points],
    }
    if any(point.totals.unfinished_games for point in sweep.points):
        columns["Unfinished"] = [f"{point.totals.unfinished_games:,}" for point in sweep.points]
    yield bold(printable(", ".join(axis.name for axis in sweep.axes)))
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    yield from _with_bars(sweep, [list(columns), *rows], labels=1)
    yield ""
    means = [["", "Mean score", "Choices a game"]]
    for label, point in zip(columns[""], sweep.points, strict=True):
        means.append([label, about(point.mean_score), about(point.totals.mean_length())])
    yield from table(means if any(point.mean_score for point in sweep.points) else [row[::2] for row in means])


def _grid(sweep: Sweep) -> Iterator[str]:
    down, across = sweep.axes
    yield bold(printable(f"{down.name} down the side, {across.name} across"))
    cells = iter(sweep.points)
    rows = [["", *(_marked(sweep, 1, value) for value in across.values)]]
    for value in down.values:
        rows.append([_marked(sweep, 0, value), *(_rate(next(cells), 0) for _ in across.values)])
    yield from table(rows)
    yield ""
    rows = [["", "", "Wins", "95% interval"]]
    for point in sweep.points:
        first = _marked(sweep, 0, point.values[0]) if point.values[1] == across.values[0] else ""
        rows.append([first, printable(point.values[1]), _rate(point), span(point.win_rate)])
    yield from _with_bars(sweep, rows, labels=2)


def _with_bars(sweep: Sweep, rows: list[list[str]], labels: int) -> Iterator[str]:
    used = sum(max(map(cell_len, column)) + 2 for column in zip(*rows, strict=True))
    room = shutil.get_terminal_size().columns - used - 1
    width = max((width for width in CHART_WIDTHS if width <= room), default=CHART_WIDTHS[0])
    scale = "0%".ljust(width // 2 - 1) + "50%".ljust(width // 2 - 2) + "100%"
    bars = [scale, *(_bar(point, sweep.target, width) for point in sweep.points)]
    yield from table([[*row, bar] for row, bar in zip(rows, bars, strict=True)], labels, notes=1)
    yield ""
    key = "o is the win rate, and --- its interval."
    yield key if sweep.target is None else f"{key} | is the target."


def _bar(point: Point, target: float | None, width: int) -> str:
    marks = ["." if at % (width // 2) == 0 else " " for at in range(width)]
    value, low, high = (round(each * (width - 1)) for each in point.win_rate)
    if point.totals.finished_games:
        marks[low : high + 1] = "-" * (high + 1 - low)
    if target is not None:
        marks[round(target * (width - 1))] = "|"
    if point.totals.finished_games:
        marks[value] = "o"
    return "".join(marks)


def _setting(sweep: Sweep, point: Point) -> str:
    pairs = zip(sweep.axes, point.values, strict=True)
    return printable(", ".join(f"{axis.name}={value}" for axis, value in pairs))


def _fits(sweep: Sweep, point: Point) -> bool:
    return sweep.target is not None and point.win_rate.holds(sweep.target)


def _target(sweep: Sweep, game: Game) -> Iterator[str]:
    assert sweep.target is not None
    target, best = f"{sweep.target * 100:g}%", sweep.confirmed[0]
    heading = f"Nearest to {target}, on {_deals(sweep.confirmed, 'fresh deal')}"
    rows = [[heading, "Wins", "95% interval", ""]]
    for point in sweep.confirmed:
        miss = "too low" if point.win_rate.value < sweep.target else "too high"
        note = "fits" if _fits(sweep, point) else miss
        rows.append([_setting(sweep, point), _rate(point), span(point.win_rate, 1), note])
    yield from table(rows, notes=1)
    yield ""
    rates = [point.win_rate.value for point in sweep.points if point.totals.finished_games]
    fitting = sum(_fits(sweep, point) for point in sweep.confirmed)
    fresh_rates = {point.win_rate.value for point in sweep.confirmed}
    if len(rates) > 1 and len(set(rates)) == len(fresh_rates) == 1:
        yield f"Every setting gave the same win rate, so this will not steer it to {target}."
        return
    if fitting:
        tie = f" {fitting} settings fit, and more --games may tell them apart." if fitting > 1 else ""
        yield from wrapped(f"{_setting(sweep, best)} comes nearest to {target}.{tie}")
    else:
        within = min(rates) <= sweep.target <= max(rates)
        advice = "The target lies between two settings." if within else "Try a wider range, or another figure."
        yield from wrapped(f"No setting gives {target}. The nearest is {_setting(sweep, best)}. {advice}")
    if suggested := edits(sweep, game):
        yield "Nothing has been changed. To adopt it:"
        yield from (f"  {edit}" for edit in suggested)
    else:
        yield "That is how the game stands now."


def edits(sweep: Sweep, game: Game) -> list[str]:
    """What a designer would do to make the best setting the game's own."""
    found = []
    for axis, value in zip(sweep.axes, sweep.confirmed[0].values, strict=True):
        if value == axis.now:
            continue
        if axis.is_option:
            option = game.rules.options.get(axis.name)
            default = f", or make that its default ({option.place.file}:{option.place.line})" if option else ""
            found.append(f"Play with -o {axis.name}={value}{default}.")
            continue
        for change in card_differences(game, version(game, sweep.job, [axis], [value])[0])[:1]:
            cards = game.cards.by_type[change.type]
            where = _where(next(card.place for card in cards if card.id == change.id))
            found.append(f"Set {axis.name} to {value}. {where}")
    return list(map(printable, found))


def _where(card: Place) -> str:
    if shipped.is_installed(card.file):
        return "The card ships with Etch: use --set, or edit a copy from `etch new FOLDER --from GAME`."
    return f"The card is at {card.file}" + (f", {card.cell}." if card.cell else f":{card.line}.")


def _figures(point: Point, seat: int) -> dict[str, int | float | None]:
    value, low, high = point.win_rate if point.totals.finished_games else (None, None, None)
    return {
        "games": point.totals.games,
        "unfinished": point.totals.unfinished_games,
        "wins": point.totals.wins[seat],
        "win_rate": value,
        "low": low,
        "high": high,
        **figures("mean_score", point.mean_score),
        **figures("mean_choices", point.totals.mean_length()),
    }


def _typed(word: str) -> int | str:
    return int(word) if word.removeprefix("-").isdecimal() else word


def summary(sweep: Sweep, game: Game) -> dict[str, Any]:
    def entry(point: Point) -> dict[str, Any]:
        values = {axis.name: _typed(value) for axis, value in zip(sweep.axes, point.values, strict=True)}
        return {"values": values} | _figures(point, sweep.seat)

    return {
        "varied": [axis.name for axis in sweep.axes],
        "points": list(map(entry, sweep.points)),
        "target": sweep.target,
        "nearest": [entry(point) | {"fits": _fits(sweep, point)} for point in sweep.confirmed],
        "edits": edits(sweep, game) if sweep.confirmed else [],
        "seat": sweep.seat,
        "seed": sweep.job.seed,
        "bots": sweep.job.bots,
        "options": sweep.job.options,
        "changes": sweep.job.changes,
    }


def rows(sweep: Sweep) -> list[list[int | float | str | None]]:
    """With a target, the rows of the fresh deals come last."""
    names = [axis.name for axis in sweep.axes]
    found: list[list[int | float | str | None]] = [[*names, *_figures(sweep.points[0], sweep.seat), "deals"]]
    for deals, points in (("first", sweep.points), ("fresh", sweep.confirmed)):
        for point in points:
            found.append([*map(_typed, point.values), *_figures(point, sweep.seat).values(), deals])
    return found
