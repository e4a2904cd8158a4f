"""Lay a study out as one HTML page. Every text goes through the template, which escapes it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import jinja2
import numpy as np

from etchdsl.diagnostics import Place, counted, printable
from etchdsl.playtest.estimates import Column
from etchdsl.playtest.report import charts
from etchdsl.playtest.report.balance_findings import endings
from etchdsl.playtest.report.card_findings import weight_commands
from etchdsl.playtest.report.charts import Chart, Row
from etchdsl.playtest.report.counts import Role, Use, usual_rate
from etchdsl.playtest.report.finding import ENOUGH, Finding
from etchdsl.playtest.report.inventory import Card
from etchdsl.playtest.report.rule_findings import answer_name
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study, Varied
from etchdsl.playtest.report.summary import headlines
from etchdsl.playtest.wording import conditions, listed, percent, plain, span, unfilled

WEIGHTS_DRAWN = 40


def page(study: Study, found: list[Finding]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    for helper in (percent, plain, counted, span, unfilled):
        environment.filters[helper.__name__] = helper
    environment.filters["at"] = _at
    main = study.main
    context: dict[str, Any] = {
        "study": study,
        "title": study.game.title,
        "conditions": conditions(main.job),
        "headlines": headlines(found),
        "findings": found,
        "finished": main.finished_games,
    }
    if main.finished_games:
        context |= {
            "figures": list(_figures(study)),
            "shared_wins": study.rivals and (main.winners & (main.winners - 1)).any(),
            "wins": list(_wins(study)),
            "options": [_option(study, varied) for varied in study.varied],
            "shapes": list(_shapes(study)),
            "endings": endings(study),
            "timing": _timing(study),
            "records": _records(study),
            "weights": list(_weights(study)),
            "weighed": [(weight, weight_commands(study, weight)) for weight in study.weights],
            "unweighed": list(_unweighed(study)),
            "card_tables": list(_card_tables(study)),
            "menus": list(_menus(study)),
            "skill": list(_skill(study)),
        }
    lines = environment.get_template("page.html").render(context).split("\n")
    return "".join(f"{line.strip()}\n" for line in lines if line.strip())


def _at(place: Place) -> str:
    file = place.file.rpartition("/")[2]
    return f"{file}, {place.cell}" if place.cell else f"{file}:{place.line}"


def _figures(study: Study) -> Iterator[tuple[str, str]]:
    run = study.main
    if study.rivals:
        yield " · ".join(percent(run.win_rate(seat).value) for seat in run.seats), "wins, by seat"
    else:
        yield percent(run.win_rate().value), f"wins for the {study.bot} bot"
    if run.drawn.any():
        yield percent(run.draw_rate().value), "draws"
    if run.scores.any() and not study.rivals:
        yield f"{run.mean_score():,.1f}", "mean score"
    yield f"{run.mean_length():,.0f}", "choices a game"
    yield f"{study.played:,}", "games played for this page"


def _wins(study: Study) -> Iterator[Chart]:
    run = study.main
    if study.rivals:
        rows = [Row(f"Seat {seat}", run.win_rate(seat)) for seat in run.seats]
        if run.draws:
            rows.append(Row("Drawn", run.draw_rate(), marked=False))
        yield charts.rates(f"By seat, in {counted(run.games, 'game')}", rows, wide=True)


def _option(study: Study, varied: Varied) -> Chart:
    names = list(varied.values)
    labels = [[_label(study, name, value) for value in varied.values[name]] for name in names]
    wins = [run.win_rate() for run in varied.runs.values()]
    title = f"{'Seat 1, by' if study.rivals else 'By'} {listed([plain(name) for name in names])}"
    if len(names) == 1:
        runs = zip(labels[0], varied.runs.values(), strict=True)
        return _win_rates(title, runs, wide=sum(len(each.values) == 1 for each in study.varied) == 1)
    title += f", in {counted(next(iter(varied.runs.values())).games, 'game')} each"
    down, across = labels
    cells = [wins[start : start + len(across)] for start in range(0, len(wins), len(across))]
    if len(across) > 8:
        down, across, cells = across, down, [list(column) for column in zip(*cells, strict=True)]
    return charts.grid(title, down, across, cells)


def _label(study: Study, option: str, value: object) -> str:
    name = study.name_of(value)
    return f"{name} (now)" if value == study.value_of(option) else name


def _win_rates(title: str, runs: Iterable[tuple[str, Run]], wide: bool) -> Chart:
    rows = [Row(label, run.win_rate(), f" of {run.games:,}") for label, run in runs]
    return charts.rates(title, rows, wide)


def _by_result(study: Study, column: Column, among: Column) -> dict[str, Column]:
    run = study.main
    won = ~run.drawn if study.rivals else run.won(1)
    results = {"Decided" if study.rivals else "Won": won, "Lost": ~won & ~run.drawn, "Drawn": run.drawn}
    return {name: column[among & which] for name, which in results.items() if (among & which).any()}


def _shapes(study: Study) -> Iterator[Chart]:
    run = study.main
    if run.scores.any():
        yield _scores(study)
    low, high = np.percentile(run.choices[run.finished], [5, 95], method="nearest")
    usual = f"{low:,} choices" if low == high else f"{low:,} to {high:,} choices in 9 games of 10"
    lengths = _by_result(study, run.choices, run.finished)
    yield charts.histogram(f"Length: {usual}", lengths, "Choices in a game", not run.scores.any())


def _scores(study: Study) -> Chart:
    run = study.main
    seats = run.seats if study.rivals else [1]
    scores = np.concatenate([run.score(seat)[run.finished] for seat in seats])
    won = np.concatenate([run.won(seat)[run.finished] for seat in seats])
    drawn = np.tile(run.drawn[run.finished], len(seats))
    groups = {"Won": scores[won], "Lost": scores[~won & ~drawn], "Drawn": scores[drawn]}
    means = [f"{run.mean_score(seat):,.1f}" for seat in seats]
    title = f"Score: {listed(means, len(means))} on average"
    if study.rivals:
        title += ", by seat"
    return charts.histogram(title, {name: each for name, each in groups.items() if len(each)}, "Score")


def _timing(study: Study) -> Chart | None:
    """When games end, counted in the outermost phase that repeats, if most of them end inside one."""
    stacks, finished = study.main.counts.stacks, study.main.finished
    repeated = {name for stack in stacks for name, number in stack if number > 1}
    clocks = Counter(next((name for name, _ in stack if name in repeated), "") for stack in stacks)
    clock, games = clocks.most_common(1)[0]
    numbers = np.array([dict(stack).get(clock, 0) for stack in stacks])
    among = finished & (numbers > 0)
    if not clock or games < len(stacks) / 2 or len(set(numbers[among])) < 2:
        return None
    title = f"The {plain(clock)} in which the game ends"
    groups = _by_result(study, numbers, among)
    return charts.histogram(title, groups, f"Number of the {plain(clock)}", wide=True)


class Record(NamedTuple):
    name: str
    a_game: float
    share: float
    wins_with: float | None  # None among rivals, and where too few games lie on one side
    wins_without: float | None


def _records(study: Study) -> list[Record]:
    counts, games, found = study.main.counts, study.main.games, []
    wins = study.main.wins[1]
    for (name,), count in counts.each("recorded"):
        won, without = counts.of("recorded in a win", name).games, games - count.games
        split = not study.rivals and min(count.games, without) >= ENOUGH
        rates = (won / count.games, (wins - won) / without) if split else (None, None)
        found.append(Record(name, count.times / games, count.games / games, *rates))
    return sorted(found, key=lambda record: (-record.a_game, record.name))


def _weights(study: Study) -> Iterator[Chart]:
    cards = study.inventory.cards
    for type in dict.fromkeys(cards[weight.card].type for weight in study.weights):
        of_type = [weight for weight in study.weights if cards[weight.card].type == type]
        drawn = sorted(of_type[:WEIGHTS_DRAWN], key=lambda weight: -weight.worth.value)
        rows = []
        for weight in drawn:
            note = "  rechecked" if weight.fresh else ""
            rows.append(Row(cards[weight.card].title, weight.worth, note, weight.sure.clear))
        title = type
        if len(drawn) < len(of_type):
            title += f": the heaviest {len(drawn)} of {len(of_type)}"
        yield charts.swings(title, rows, "Points of win rate lost when the card is weakened")


def _unweighed(study: Study) -> Iterator[str]:
    """Which cards were not weighed, and why."""
    weighed, weighable = {weight.card for weight in study.weights}, set(study.weighable)
    offered = {card for holders in study.main.counts.holders for card in holders}
    in_options = {str(value) for option in study.game.options.values() for value in option.values}
    groups: dict[str, list[Card]] = {}
    for id, card in study.inventory.cards.items():
        if id in weighed:
            continue
        if id in in_options:
            reason = "as an option picks them"
        elif id not in weighable:
            reason = "as they have no numbers to cut, prices and labels aside"
        elif study.rivals and id not in offered:
            reason = "as no choice offered them, so they are no seat's own"
        else:
            reason = "for want of games, which a larger --games gives"
        groups.setdefault(reason, []).append(card)
    for reason, cards in groups.items():
        names = [card.title for card in cards]
        if len(cards) > 5:
            types = Counter(card.type for card in cards)
            names = [f"{count:,} of the type {type}" for type, count in types.items()]
        yield f"Not weighed, {reason}: {listed(names)}."


class CardTable(NamedTuple):
    type: str
    roles: list[tuple[Role, str, float]]  # with its prompt and the usual rate
    rows: list[tuple[str, list[Use | None]]]
    never_offered: str


def _card_tables(study: Study) -> Iterator[CardTable]:
    roles, cards = study.main.counts.roles(), study.inventory.cards
    for type in dict.fromkeys(card.type for card in cards.values()):
        own = {role: uses for role, uses in roles.items() if cards[next(iter(uses))].type == type}
        of_type = {id: card.title for id, card in cards.items() if card.type == type}
        rows = [(title, [uses.get(id) for uses in own.values()]) for id, title in of_type.items()]
        heads = [(role, study.inventory.menus[role.place].prompt, usual_rate(own[role])) for role in own]
        if own:
            left = [title for title, uses in rows if not any(uses)]
            never = listed(left, 12) if len(left) <= len(rows) / 2 else ""
            yield CardTable(type, heads, [row for row in rows if any(row[1])], never)


class MenuRow(NamedTuple):
    prompt: str
    place: Place
    a_game: float
    forced: float
    favourite: str
    part: float


def _menus(study: Study) -> Iterator[MenuRow]:
    counts = study.main.counts
    for place, menu in study.inventory.menus.items():
        if reached := counts.of("reached", place).times:
            asked, usual = counts.of("asked", place).times, counts.favourite(place)
            name = answer_name(study, usual.branch, usual.subject) if usual else ""
            part = usual.times / counts.of("contested", place).times if usual else 0
            yield MenuRow(menu.prompt, place, asked / study.main.games, 1 - asked / reached, name, part)


def _skill(study: Study) -> Iterator[Chart]:
    if study.rivals:
        yield _win_rates(f"Seat 1, against {study.bot} bots", study.duels.items(), wide=False)
        yield _win_rates("Seat 1, with that bot in every seat", study.by_bot.items(), wide=False)
    else:
        yield _win_rates("By bot", study.by_bot.items(), wide=True)
