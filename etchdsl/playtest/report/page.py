"""Lay a study out as one HTML page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from etchdsl.cards.model import Card
from etchdsl.diagnostics import Place, counted
from etchdsl.playtest import breakdown_text, tournament
from etchdsl.playtest.estimates import Column
from etchdsl.playtest.report import charts
from etchdsl.playtest.report.balance_findings import endings
from etchdsl.playtest.report.card_findings import figures_that_matter
from etchdsl.playtest.report.charts import Chart, Row
from etchdsl.playtest.report.counts import Use, usual_rate
from etchdsl.playtest.report.finding import Finding
from etchdsl.playtest.report.rule_findings import answer_name
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study, Varied
from etchdsl.playtest.report.summary import haste, headlines, shortfall, wins_with
from etchdsl.playtest.report.template import render
from etchdsl.playtest.usage import Role, lengths
from etchdsl.playtest.wording import about, conditions, listed, plain, roughly, swing

WEIGHTS_DRAWN = 40


def page(study: Study, found: list[Finding]) -> str:
    main = study.main
    context: dict[str, Any] = {
        "study": study,
        "title": study.game.title,
        "conditions": conditions(main.job),
        "headlines": headlines(found),
        "findings": found,
        "shortfall": shortfall(study),
        "haste": haste(study),
        "finished": main.finished_games,
    }
    if main.finished_games:
        context |= {
            "figures": list(_figures(study)),
            "shared_wins": study.rivals and (main.winners & (main.winners - 1)).any(),
            "wins": [_wins(main)] if study.rivals else [],
            "options": [_option(study, varied) for varied in study.varied],
            "shapes": list(_shapes(study)),
            "endings": endings(study),
            "timing": _timing(study),
            "records": breakdown_text.tables(study.records, study.game.naming.titles),
            "weights": list(_weights(study)),
            "has_supply": any(weight.factor.is_in_supply for weight in study.weights),
            "matches": study.tournament and (tournament.key(study.tournament), tournament.cells(study.tournament)),
            "unweighed": list(_unweighed(study)),
            "card_tables": list(_card_tables(study)),
            "menus": list(_menus(study)),
            "skill": list(_skill(study)),
        }
    return render("page.html", context)


def _figures(study: Study) -> Iterator[tuple[str, str]]:
    run = study.main
    for seat in run.seats if study.rivals else [1]:
        yield roughly(run.win_rate(seat)), f"wins for seat {seat}" if study.rivals else f"wins for the {study.bot} bot"
    if run.drawn.any():
        yield roughly(run.draw_rate()), "draws"
    if run.scores.any() and not study.rivals:
        yield about(run.mean_score()), "mean score"
    games = [phases for phases, finished in zip(run.counts.phases, run.finished, strict=True) if finished]
    for clock, length in lengths(games).items():
        yield about(length), f"{plain(clock)}s a game"
    yield about(run.mean_length(), 0), "choices a game"


def _wins(run: Run) -> Chart:
    rows = [Row(f"Seat {seat}", run.win_rate(seat)) for seat in run.seats]
    rows += [Row("Drawn", run.draw_rate(), marked=False)] if run.draws else []
    return charts.rates(f"By seat, in {counted(run.games, 'game')}", rows, wide=True)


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
    groups = _by_result(study, run.choices, run.finished)
    yield charts.histogram(f"Length: {usual}", groups, "Choices in a game", not run.scores.any())


def _scores(study: Study) -> Chart:
    run = study.main
    seats = run.seats if study.rivals else [1]
    scores = np.concatenate([run.score(seat)[run.finished] for seat in seats])
    won = np.concatenate([run.won(seat)[run.finished] for seat in seats])
    drawn = np.tile(run.drawn[run.finished], len(seats))
    groups = {"Won": scores[won], "Lost": scores[~won & ~drawn], "Drawn": scores[drawn]}
    means = [about(run.mean_score(seat)) for seat in seats]
    title = f"Mean score{', by seat' if study.rivals else ''}: {listed(means, len(means))}"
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


class Weights(NamedTuple):
    """Of one type's cards."""

    chart: Chart
    alike: str  # those that cannot be told from the usual
    table: breakdown_text.Table


def _weights(study: Study) -> Iterator[Weights]:
    for type in study.game.schema.card_types:
        own = [weight for weight in study.weights if weight.factor.type == type]
        if not own:
            continue
        drawn = own if len(own) <= WEIGHTS_DRAWN else own[: WEIGHTS_DRAWN // 2] + own[-WEIGHTS_DRAWN // 2 :]
        rows = [Row(study.name_of(weight.factor.card), weight.worth, marked=weight.stands_out) for weight in drawn]
        title = type if drawn is own else f"{type}: the best and the worst of {len(own)}"
        chart = charts.swings(title, rows, "Points of win rate beside the usual card of its kind")
        alike = [study.name_of(weight.factor.card) for weight in own if not weight.stands_out]
        table = [["Card", "Kind", "Worth", "Figures that matter", "Wins when offered", "Wins when taken"]]
        for factor, worth, *_ in own:
            weighty = figures_that_matter(study, factor.card)
            parts = [f"{plain(each.factor.figure)} {swing(each.worth)}" for each in weighty]
            rates = [roughly(each) if each else "" for each in wins_with(study, factor.card)]
            kind = factor.kind.removeprefix(type).removeprefix(" with").strip()
            table.append([study.name_of(factor.card), kind, swing(worth), ", ".join(parts), *rates])
        filled = [column for column in zip(*table, strict=True) if any(column[1:])]
        yield Weights(chart, listed(alike, 16), list(map(list, zip(*filled, strict=True))))


def _unweighed(study: Study) -> Iterator[str]:
    """Which cards were not weighed, and why."""
    groups: dict[str, list[Card]] = {}
    for id, reason in study.unweighed.items():
        groups.setdefault(reason, []).append(study.inventory.cards[id])
    for reason, cards in groups.items():
        names = [study.name_of(card.id) for card in cards]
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
        rows = [(study.name_of(id), [uses.get(id) for uses in own.values()]) for id in cards if cards[id].type == type]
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
