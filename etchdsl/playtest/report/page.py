"""Lay a study out as one HTML page. Every text goes through the template, which escapes it."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import jinja2
import numpy as np

from etchdsl.diagnostics import Place, counted, printable
from etchdsl.playtest.estimates import Column, rate
from etchdsl.playtest.inventory import CardEntry
from etchdsl.playtest.report import charts, findings, oddities
from etchdsl.playtest.report.charts import Chart, Row
from etchdsl.playtest.report.counting import Role
from etchdsl.playtest.report.oddities import Use
from etchdsl.playtest.report.remarks import Rank, Remark, opens, value_name
from etchdsl.playtest.report.study import Study, Varied
from etchdsl.playtest.wording import conditions, listed, percent, plain, span, unfilled

OF_A_RANK = {Rank.DEAD_RULE: 6, Rank.OPTION: 4, Rank.NO_CHOICE: 3, Rank.CARD_USE: 2}  # the most among the findings
WEIGHTS_DRAWN = 40


def remarks(study: Study) -> list[Remark]:
    return sorted([*findings.balance(study), *oddities.oddities(study)], key=lambda remark: remark.rank)


def headlines(said: list[Remark]) -> list[Remark]:
    """The findings that open the page. The rest stand in their sections."""
    ranks = groupby((remark for remark in said if remark.rank < Rank.NOTE), lambda remark: remark.rank)
    return [remark for rank, group in ranks for remark in list(group)[: OF_A_RANK.get(rank)]]


def page(study: Study, said: list[Remark]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"percent": percent, "plain": plain, "counted": counted, "span": span, "at": _at}
    environment.filters["unfilled"] = unfilled
    main, top = study.main.outcomes, headlines(said)
    context: dict[str, Any] = {
        "study": study,
        "title": study.game.title,
        "conditions": conditions(main.job),
        "findings": top,
        "said": said,
        "finished": int(main.finished.sum()),
    }
    if main.finished.any():
        context |= {
            "figures": list(_figures(study)),
            "shared_wins": study.rivals and (main.winners & (main.winners - 1)).any(),
            "wins": list(_wins(study)),
            "options": [_option(study, varied) for varied in study.varied],
            "shapes": list(_shapes(study)),
            "endings": [(ending, opens(study, main.job, ending.example)) for ending in findings.endings(study)],
            "timing": _timing(study),
            "records": _records(study),
            "weights": list(_weights(study)),
            "weighed": [(weight, findings.weight_commands(study, weight)) for weight in study.weights],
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
    run = study.main.outcomes
    if study.rivals:
        yield " · ".join(percent(run.win_rate(seat).value) for seat in run.seats), "wins, by seat"
    else:
        yield percent(run.win_rate().value), f"wins for the {study.bot} bot"
    if run.drawn.any():
        yield percent(float(run.drawn[run.finished].mean())), "draws"
    if run.scored and not study.rivals:
        yield f"{run.score(1)[run.finished].mean():,.1f}", "mean score"
    yield f"{run.choices[run.finished].mean():,.0f}", "choices a game"
    yield f"{study.played:,}", "games played for this page"


def _wins(study: Study) -> Iterator[Chart]:
    run = study.main.outcomes
    if study.rivals:
        rows = [Row(f"Seat {seat}", run.win_rate(seat)) for seat in run.seats]
        rows += [Row("Drawn", rate(int(run.drawn.sum()), int(run.finished.sum())), marked=False)] * bool(
            run.drawn.any()
        )
        yield charts.rates(f"By seat, in {counted(run.games, 'game')}", rows, wide=True)


def _option(study: Study, varied: Varied) -> Chart:
    names = list(varied.values)
    labels = [
        [value_name(study, value) + " (now)" * (value == study.value_of(name)) for value in values]
        for name, values in varied.values.items()
    ]
    wins = [run.outcomes.win_rate() for run in varied.runs.values()]
    title = f"{'Seat 1, by' if study.rivals else 'By'} {listed([plain(name) for name in names])}"
    sizes = [run.games for run in varied.runs.values()]
    if len(names) == 1:
        rows = [Row(label, won, f" of {games:,}") for label, won, games in zip(labels[0], wins, sizes, strict=True)]
        return charts.rates(title, rows, wide=sum(len(each.values) == 1 for each in study.varied) == 1)
    title += f", in {counted(sizes[0], 'game')} each"
    down, across = labels
    cells = [wins[start : start + len(across)] for start in range(0, len(wins), len(across))]
    if len(across) > 8:
        down, across, cells = across, down, [list(column) for column in zip(*cells, strict=True)]
    return charts.grid(title, down, across, cells)


def _by_result(study: Study, column: Column, among: Column) -> dict[str, Column]:
    run = study.main.outcomes
    won = ~run.drawn if study.rivals else run.won(1)
    results = {"Decided" if study.rivals else "Won": won, "Lost": ~won & ~run.drawn, "Drawn": run.drawn}
    return {name: column[among & which] for name, which in results.items() if (among & which).any()}


def _shapes(study: Study) -> Iterator[Chart]:
    run = study.main.outcomes
    if run.scored:
        scores = _by_result(study, run.score(1), run.finished)
        if study.rivals:
            results = {
                seat: {"Won": run.won(seat), "Lost": ~run.won(seat) & ~run.drawn, "Drawn": run.drawn}
                for seat in run.seats
            }
            scores = {
                name: np.concatenate([run.score(seat)[run.finished & results[seat][name]] for seat in run.seats])
                for name in results[1]
            }
        means = [f"{run.score(seat)[run.finished].mean():,.1f}" for seat in (run.seats if study.rivals else [1])]
        title = f"Score: {listed(means, len(means))} on average" + ", by seat" * study.rivals
        yield charts.histogram(title, {name: column for name, column in scores.items() if len(column)}, "Score")
    lengths = run.choices[run.finished]
    low, high = np.percentile(lengths, [5, 95], method="nearest")
    title = f"Length: {low:,} choices" if low == high else f"Length: {low:,} to {high:,} choices in 9 games of 10"
    yield charts.histogram(title, _by_result(study, run.choices, run.finished), "Choices in a game", not run.scored)


def _timing(study: Study) -> Chart | None:
    """When games end, counted in the outermost phase that repeats, if most of them end inside one."""
    stacks, finished = study.main.counts.stacks, study.main.outcomes.finished
    repeated = {name for stack in stacks for name, number in stack if number > 1}
    clocks = Counter(next((name for name, _ in stack if name in repeated), "") for stack in stacks)
    clock, games = clocks.most_common(1)[0]
    numbers = np.array([dict(stack).get(clock, 0) for stack in stacks])
    among = finished & (numbers > 0)
    if not clock or games < len(stacks) / 2 or len(set(numbers[among])) < 2:
        return None
    title = f"The {plain(clock)} in which the game ends"
    return charts.histogram(title, _by_result(study, numbers, among), f"Number of the {plain(clock)}", wide=True)


class Record(NamedTuple):
    name: str
    a_game: float
    share: float
    wins_with: float | None  # None among rivals, and where too few games lie on one side
    wins_without: float | None


def _records(study: Study) -> list[Record]:
    counts, games, found = study.main.counts, study.main.games, []
    wins = int(study.main.outcomes.won(1).sum())
    for (name,), count in counts.each("recorded"):
        won, without = counts.of("recorded in a win", name).games, games - count.games
        split = not study.rivals and min(count.games, without) >= oddities.ENOUGH
        rates = (won / count.games, (wins - won) / without) if split else (None, None)
        found.append(Record(name, count.times / games, count.games / games, *rates))
    return sorted(found, key=lambda record: (-record.a_game, record.name))


def _weights(study: Study) -> Iterator[Chart]:
    cards = study.inventory.cards
    for type in dict.fromkeys(cards[weight.card].type for weight in study.weights):
        of_type = [weight for weight in study.weights if cards[weight.card].type == type]
        drawn = sorted(of_type[:WEIGHTS_DRAWN], key=lambda weight: -weight.worth.value)
        rows = [Row(cards[each.card].title, each.worth, "  rechecked" * each.fresh, each.sure.clear) for each in drawn]
        title = type + f": the heaviest {len(drawn)} of {len(of_type)}" * (len(drawn) < len(of_type))
        yield charts.swings(title, rows, "Points of win rate lost when the card is weakened")


def _unweighed(study: Study) -> Iterator[str]:
    """Which cards were not weighed, and why."""
    weighed, weighable = {weight.card for weight in study.weights}, set(study.weighable)
    offered = {card for holders in study.main.counts.holders for card in holders}
    in_options = {str(value) for option in study.game.options.values() for value in option.values}
    groups: dict[str, list[CardEntry]] = {}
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
        types = [f"{count:,} of the type {type}" for type, count in Counter(card.type for card in cards).items()]
        yield f"Not weighed, {reason}: {listed(types if cards[5:] else [card.title for card in cards])}."


class CardTable(NamedTuple):
    type: str
    roles: list[tuple[Role, str, float]]  # with its prompt and the usual rate
    rows: list[tuple[str, list[Use | None]]]
    never_offered: str


def _card_tables(study: Study) -> Iterator[CardTable]:
    roles, cards = oddities.roles(study.main.counts), study.inventory.cards
    for type in dict.fromkeys(card.type for card in cards.values()):
        own = {role: uses for role, uses in roles.items() if cards[next(iter(uses))].type == type}
        rows = [
            (card.title, [uses.get(id) for uses in own.values()]) for id, card in cards.items() if card.type == type
        ]
        heads = [
            (role, study.inventory.menus[role.place].prompt, oddities.usual_rate(uses)) for role, uses in own.items()
        ]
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
            asked, usual = counts.of("asked", place).times, oddities.favourite(counts, place)
            name = oddities.answer_name(study, *usual[0]) if usual else ""
            part = usual[1].times / counts.of("contested", place).times if usual else 0
            yield MenuRow(menu.prompt, place, asked / study.main.games, 1 - asked / reached, name, part)


def _skill(study: Study) -> Iterator[Chart]:
    titles = ("Seat 1, with that bot in every seat" if study.rivals else "By bot", f"Seat 1, against {study.bot} bots")
    for title, runs in zip(reversed(titles), (study.duels, study.by_bot), strict=True):
        if runs:
            rows = [Row(bot, run.outcomes.win_rate(), f" of {run.games:,}") for bot, run in runs.items()]
            yield charts.rates(title, rows, wide=not study.rivals)


def summary(study: Study, said: list[Remark]) -> dict[str, Any]:
    """The remarks and the weights, as `etch report --json` writes them."""

    def entry(remark: Remark) -> dict[str, Any]:
        return {
            "section": remark.section,
            "headline": remark.headline,
            "detail": remark.detail,
            "place": remark.place and str(remark.place),
            "depends_on_bot": remark.opinion and remark.opinion.differs,
            "commands": remark.commands,
        }

    top = headlines(said)
    weights = [
        {"card": each.card, "weight": each.worth.value, "low": each.worth.low, "high": each.worth.high}
        | {"clear": each.sure.clear, "deals": each.deals, "changes": each.changes}
        for each in study.weights
    ]
    return {
        "games": study.main.games,
        "played": study.played,
        "findings": list(map(entry, top)),
        "notes": [entry(remark) for remark in said if remark not in top],
        "weights": weights,
    }
