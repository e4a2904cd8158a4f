"""Findings about balance: who wins, under which options, how games are lost, and which cards decide them."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from etchdsl.diagnostics import Place, counted
from etchdsl.playtest.estimates import RISK, Column, Estimate, paired_mean, paired_rate, share
from etchdsl.playtest.report import weights
from etchdsl.playtest.report.remarks import (
    Opinion,
    Rank,
    Remark,
    agrees,
    opens,
    points,
    quoted,
    second_opinion,
    value_name,
)
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study, Value, Varied
from etchdsl.playtest.report.weights import Weight
from etchdsl.playtest.wording import listed, percent, plain, span

LOPSIDED = 0.08  # a gap between two seats' win rates that players would notice
MANY_DRAWS = 0.1


def balance(study: Study) -> Iterator[Remark]:
    for job, diagnostic, first, games in study.faults():
        headline = f"The rules could not go on in {counted(games, 'game')}: {diagnostic.message}."
        detail = f"{diagnostic.hint} Such games are left out of the win rates."
        yield Remark(Rank.FAULT, "endings", headline, detail, opens(study, job, first), diagnostic.place)
    if not study.main.outcomes.finished.any():
        return
    yield from _seats(study) if study.rivals else _win_rate(study)
    yield from _skill(study)
    for varied in study.varied:
        for axis in range(len(varied.values)):
            yield from _option(study, varied, axis)
    yield from _losses(study)
    yield from _weights(study)


def _win_rate(study: Study) -> Iterator[Remark]:
    run = study.main.outcomes
    rate = run.win_rate()
    others = [
        f"{percent(other.outcomes.win_rate().value)} of {other.games:,} for {bot}"
        for bot, other in study.by_bot.items()
        if bot != study.bot
    ]
    detail = f"The true rate is probably {span(rate)}. It is {listed(others)}."

    def judge(bot: str, other: Run) -> Opinion | None:
        differs = _against(study.main, other).clear
        return Opinion(True, "A player's win rate will follow their skill.") if differs else None

    rank = Rank.LOPSIDED if rate.high < 0.05 or rate.low > 0.95 else Rank.OVERVIEW
    headline = f"The {study.bot} bot wins {percent(rate.value)} of games."
    commands = opens(study, run.job, run.example(run.finished)) if rank is Rank.LOPSIDED else ()
    yield Remark(rank, "wins", headline, detail, commands, opinion=second_opinion(study, judge, random_too=True))


def _against(one: Run, other: Run, risk: float = RISK) -> Estimate:
    """Seat 1's win rate in the other run, less that in the one, over the deals that both played."""
    deals = min(one.games, other.games)
    both = one.outcomes.finished[:deals] & other.outcomes.finished[:deals]
    return paired_rate(one.outcomes.won(1)[:deals][both], other.outcomes.won(1)[:deals][both], risk)


def _seats(study: Study) -> Iterator[Remark]:
    run = study.main.outcomes
    worst, *_, best = sorted(run.seats, key=lambda seat: run.won(seat).sum())

    def edge(of: Run, risk: float = RISK) -> Estimate:
        finished = of.outcomes.finished
        return paired_rate(of.outcomes.won(worst)[finished], of.outcomes.won(best)[finished], risk)

    gap = edge(study.main, RISK / len(list(combinations(run.seats, 2))))
    most, least = (percent(run.win_rate(seat).value) for seat in (best, worst))
    rates = f"Seat {best} wins {most} of games and seat {worst} wins {least}"

    def judge(bot: str, other: Run) -> Opinion | None:
        theirs = edge(other)
        if theirs.high < gap.low or theirs.low > gap.high:
            figures = (percent(other.outcomes.win_rate(seat).value) for seat in (best, worst))
            return Opinion(True, f"Between {bot} bots, they win {' and '.join(figures)}.")
        return agrees(bot) if gap.clear and theirs.verdict == gap.verdict else None

    opinion = second_opinion(study, judge, random_too=True)
    if gap.clear:
        rank, size = (Rank.LOPSIDED, "an") if gap.value >= LOPSIDED else (Rank.OVERVIEW, "a slight")
        detail = f"{rates}. The gap is probably {gap.low * 100:.0f} to {gap.high * 100:.0f} points."
        commands = opens(study, run.job, run.example(run.won(best) & ~run.won(worst)))
        yield Remark(rank, "wins", f"Seat {best} has {size} advantage.", detail, commands, opinion=opinion)
    else:
        detail = f"{rates}, which could be luck. Any true gap is probably under {points(gap.high)}."
        close = gap.high < 2 * LOPSIDED
        headline = "No seat has a clear advantage." if close else "Can't tell whether a seat has an advantage."
        yield Remark(Rank.OVERVIEW, "wins", headline, detail, opinion=opinion)
    if (draws := share(run.drawn[run.finished])).low > MANY_DRAWS:
        reason = max(run.endings, key=lambda reason: (run.ended(reason) & run.drawn).sum())
        commands = opens(study, run.job, run.example(run.drawn & run.ended(reason)))
        headline, detail = f"{percent(draws.value)} of games are drawn.", f"The usual cause is {quoted(reason)}"
        place, opinion = study.inventory.endings.get(reason), _same_share(study, draws, None)
        yield Remark(Rank.LOSSES, "endings", headline, detail, commands, place, opinion)


def _same_share(study: Study, ours: Estimate, reason: str | None) -> Opinion | None:
    """About the share of games that are drawn or, given a reason, the share of losses that it causes."""

    def judge(bot: str, other: Run) -> Opinion | None:
        run = other.outcomes
        flags = run.ended(reason)[lost_games(study, other)] if reason else run.drawn[run.finished]
        theirs = share(flags)
        if theirs.high < ours.low or theirs.low > ours.high:
            return Opinion(True, f"For the {bot} bot it is {percent(theirs.value)}.")
        return agrees(bot) if theirs.high - theirs.low < 0.35 else None

    return second_opinion(study, judge)


def _skill(study: Study) -> Iterator[Remark]:
    if not study.main.outcomes.choices.any():
        yield Remark(Rank.NO_SKILL, "skill", "No player ever has a choice, so luck decides every game.")
        return
    runs = study.duels or study.by_bot
    random, quick, strong = (f"{percent(run.outcomes.win_rate().value)} of {run.games:,}" for run in runs.values())
    thought, depth = (
        _against(runs[one], runs[other], RISK / 2) for one, other in combinations(runs, 2) if "quick" in (one, other)
    )
    where = f"In seat 1 against {study.bot} bots, random" if study.rivals else "Random"
    detail = f"{where} play wins {random} games, the quick bot {quick} and the strong bot {strong}."
    if thought.verdict == "higher":
        headline = "Skill matters, and deeper thought pays further." if depth.verdict == "higher" else "Skill matters."
        yield Remark(Rank.OVERVIEW if study.rivals else Rank.NOTE, "skill", headline, detail)
    elif thought.high < 0.15:
        detail += (
            " Either the choices make little difference, or the bots cannot tell good play from bad, and the rest of"
            " this page says little. A good `bots aim for` line in the rules tells them what to want."
        )
        yield Remark(
            Rank.NO_SKILL,
            "skill",
            "The bots do not clearly beat random play.",
            detail,
            opens(study, runs["quick"].job, 0),
        )
    else:
        yield Remark(Rank.NOTE, "skill", "These games are too few to tell how far skill matters.", detail)


def _margins(varied: Varied, axis: int) -> dict[Value, Column]:
    """For each value of one option, each deal's share of wins over the other option's values."""
    deals = min(run.games for run in varied.runs.values())
    whole = np.all([run.outcomes.finished[:deals] for run in varied.runs.values()], axis=0)
    cells: dict[Value, list[Column]] = {}
    for key, run in varied.runs.items():
        cells.setdefault(key[axis], []).append(run.outcomes.won(1)[:deals][whole])
    return {value: wins[0] if len(wins) == 1 else np.mean(wins, axis=0) for value, wins in cells.items()}


def _option(study: Study, varied: Varied, axis: int) -> Iterator[Remark]:
    name, margins = list(varied.values)[axis], _margins(varied, axis)
    if (name == "players" and study.rivals) or not len(next(iter(margins.values()))):
        return
    hardest, runner_up, *_ = order = sorted(margins, key=lambda value: float(margins[value].mean()))
    easiest = order[-1]
    tests = len(list(combinations(margins, 2))) * sum(len(each.values) for each in study.varied)
    rate = {value: percent(float(wins.mean())) for value, wins in margins.items()}
    if len(varied.values) == 1:  # as the chart has it, from all the games that each value was played for
        rate = {value: percent(run.outcomes.win_rate().value) for (value,), run in varied.runs.items()}
    called = {value: value_name(study, value) for value in margins}

    def gap(lower: Value, higher: Value, among: int) -> Estimate:
        compare = paired_rate if margins[lower].dtype == bool else paired_mean
        return compare(margins[lower], margins[higher], RISK / among)

    who, option = "Seat 1" if study.rivals else f"The {study.bot} bot", plain(name)
    averaged = "".join(f", on average over {plain(other)}" for other in varied.values if other != name)
    cell = varied.runs[tuple(hardest if each == name else study.value_of(each) for each in varied.values)].outcomes
    commands = opens(study, cell.job, cell.example(cell.finished & ~cell.won(1)))
    place = study.game.rules.options[name].place if name in study.game.rules.options else None
    at = "with it" if isinstance(hardest, bool) else "with" if str(hardest) in study.inventory.cards else "at"
    by_value = listed([f"{rate[value]} {at} {called[value]}" for value in margins], 8)
    if not gap(hardest, easiest, tests).clear:
        detail = f"{who} wins {by_value}{averaged}. The gaps could be luck."
        detail += " For more games on it, use etch sweep."
        yield Remark(
            Rank.NOTE, "options", f"Can't tell whether the option “{option}” moves the win rate.", detail, (), place
        )
        return
    for_whom = " for seat 1" * study.rivals
    if isinstance(hardest, bool):
        flipped = not study.value_of(name)
        way = "harder" if flipped == hardest else "easier"
        headline = f"Turning “{option}” {plain(flipped)} makes the game {way}{for_whom}."
        detail = f"{who} wins {rate[flipped]} with it {plain(flipped)}, against {rate[not flipped]}."
    elif str(hardest) in study.inventory.cards and gap(hardest, runner_up, 1).clear:
        headline = f"{called[hardest]} is the hardest {option}{for_whom}."
        rest = listed([f"{rate[value]} with {called[value]}" for value in order[1:]], 6)
        detail = f"{who} wins {rate[hardest]} with {called[hardest]}, against {rest}{averaged}."
    else:
        headline = f"The option “{option}” moves the win rate{for_whom} from {rate[hardest]} to {rate[easiest]}."
        detail = f"{who} wins {by_value}{averaged}."
    yield Remark(Rank.OPTION, "options", headline, detail, commands, place)


def lost_games(study: Study, run: Run) -> Column:
    """Among rivals, every game that is not drawn is lost by someone."""
    outcomes = run.outcomes
    return np.asarray(outcomes.finished & ~outcomes.drawn & (study.rivals | ~outcomes.won(1)))


class Ending(NamedTuple):
    reason: str
    result: str
    games: int
    phase: str  # in which most of them happen
    place: Place | None
    example: int | None


def endings(study: Study) -> list[Ending]:
    """Commonest first."""
    run, found = study.main.outcomes, []
    for reason, which in run.endings.items():
        phases = Counter(
            stack[-1][0] for stack, hit in zip(study.main.counts.stacks, which, strict=True) if hit and stack
        )
        lost = lost_games(study, study.main)[which].any()
        result = "draw" if run.drawn[which].all() else "win" if study.rivals or not lost else "loss"
        phase = plain(phases.most_common(1)[0][0]) if phases else ""
        found.append(
            Ending(reason, result, int(which.sum()), phase, study.inventory.endings.get(reason), run.example(which))
        )
    return sorted(found, key=lambda ending: -ending.games)


def _losses(study: Study) -> Iterator[Remark]:
    run, lost = study.main.outcomes, lost_games(study, study.main)
    causes = [ending for ending in endings(study) if (run.ended(ending.reason) & lost).any()]
    if not causes or not causes[0].place or (len(causes) < 2 and (study.rivals or len(study.inventory.endings) < 3)):
        return
    main = causes[0]
    part = share(run.ended(main.reason)[lost])
    headline = (
        f"{percent(part.value)} of {'decided games' if study.rivals else 'losses'} end with {quoted(main.reason)}"
    )
    detail = f"That mostly happens in the {main.phase} phase." * (main.phase not in ("", "game"))
    if len(causes) > 1:
        detail += f" Next, at {percent(causes[1].games / lost.sum())}, is {quoted(causes[1].reason)}"
    commands, opinion = opens(study, run.job, main.example), _same_share(study, part, main.reason)
    yield Remark(Rank.LOSSES, "endings", headline, detail.strip(), commands, main.place, opinion)


def weight_commands(study: Study, weight: Weight) -> tuple[str, ...]:
    """One deal, with the card as it stands and then weakened."""
    return opens(study, study.main.job, weight.example) + opens(study, weight.weakened, weight.example)


def _weights(study: Study) -> Iterator[Remark]:
    titles = {id: card.title for id, card in study.inventory.cards.items()}
    towering = [
        weight for weight in study.weights if weights.towers(weight, study.weights, study.inventory, study.rivals)
    ]
    for weight in towering:
        worth, usual = weight.worth, weights.usual_weight(weights.peers(weight, study.weights, study.inventory))
        who = "the seat that is offered it first" if study.rivals else f"the {study.bot} bot"
        detail = (
            f"In {counted(weight.deals, 'deal')}, {who} won {percent(weight.with_it)}, against"
            f" {percent(weight.weakened_wins)} with the card weakened. That is a swing of {points(worth.value)},"
            f" where a typical card swings {points(usual)}."
        )
        claim = "is far stronger" if worth.value > 0 else "costs far more wins"
        headline = f"{titles[weight.card]} {claim} than the other cards."
        place = study.inventory.cards[weight.card].place
        yield Remark(
            Rank.TOWERING, "weights", headline, detail, weight_commands(study, weight), place, _reweighed(study, weight)
        )
    heavy = [weight for weight in study.weights if weight.fresh and weight.sure.clear and weight not in towering][:3]
    if heavy:
        names = listed([titles[weight.card] for weight in heavy])
        headline = (
            f"{names} {'are' if heavy[1:] else 'is'} among the {'other ' * bool(towering)}cards that matter most."
        )
        costs = listed([f"{weight.worth.value * 100:.0f}" for weight in heavy]).replace("-", "−")
        whom = "the seat that is offered it first" if study.rivals else f"the {study.bot} bot"
        detail = f"Weakening {'each' if heavy[1:] else 'it'} costs {whom} {costs} points of win rate."
        detail += " No card clearly towers over the rest." * (not towering)
        yield Remark(Rank.WEIGHT, "weights", headline, detail, weight_commands(study, heavy[0]))


def _reweighed(study: Study, weight: Weight) -> Opinion | None:
    def judge(bot: str, run: Run) -> Opinion | None:
        theirs = study.reweighed.get(weight.card, {}).get(bot)
        if not theirs or not 0 < run.outcomes.win_rate().value < 1 and not study.rivals:
            return None
        sign = 1 if weight.worth.value > 0 else -1
        if (theirs.worth if sign > 0 else -theirs.worth).high < abs(weight.worth.value) / 2:
            return Opinion(True, f"For the {bot} bot, the swing is only {points(theirs.worth.value)}.")
        return agrees(bot) if theirs.worth.verdict == weight.worth.verdict else None

    return second_opinion(study, judge, random_too=True)
