"""Findings about balance: who wins, under which options, and how games are lost."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from etchdsl.bots.goals import Goal, goal_of
from etchdsl.diagnostics import Place, counted
from etchdsl.playtest import tournament
from etchdsl.playtest.doubts import advice
from etchdsl.playtest.estimates import RISK, Column, Estimate, mean_share, paired_mean, paired_rate, rate
from etchdsl.playtest.report.finding import Finding, Opinion, Rank, agrees, opinion_on_share, second_opinion
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import CLAIM_RISK, Study, Value, Varied
from etchdsl.playtest.wording import about, listed, percent, plain, points, quoted, roughly, sentences

LOPSIDED = 0.08  # a gap between two seats' win rates that players would notice
MANY_DRAWS = 0.1
LITTLE_SKILL = 0.15  # bots that surely gain less than this on random play hardly play better


def faults(study: Study) -> Iterator[Finding]:
    for job, fault, first, games in study.faults():
        headline = f"The rules could not go on in {counted(games, 'game')}: {fault.message}."
        detail = f"{fault.hint} Such games are left out of the win rates."
        yield Finding(Rank.FAULT, "endings", headline, detail, study.opens(first, job), fault.place)


def find(study: Study) -> Iterator[Finding]:
    if study.rivals:
        yield _seats(study)
        yield from _draws(study)
    else:
        yield _win_rate(study)
    if skill := _skill(study):
        yield skill
    if study.tournament:
        rank = Rank.STRATEGY if study.tournament.dominant else Rank.NOTE
        yield Finding(rank, "skill", f"Among the strategies: {tournament.verdict(study.tournament)}")
    doubts = study.doubts._replace(weakness="") if skill and skill.rank is Rank.NO_SKILL else study.doubts
    for doubt in doubts.said:
        headline, _, detail = doubt.partition(". ")
        yield Finding(Rank.NO_SKILL, "skill", f"{headline}.", detail, study.opens(0))
    for varied in study.varied:
        for name in varied.values:
            yield from _option(study, varied, name)
    yield from _losses(study)


def _win_rate(study: Study) -> Finding:
    run, wins = study.main, study.main.win_rate()
    others = [f"{_wins_of(other)} for {bot}" for bot, other in study.by_bot.items() if bot != study.bot]
    headline = f"The {study.bot} bot wins {roughly(wins)} of games."
    detail = f"It is {listed(others)}." if others else ""

    def judge(bot: str, other: Run) -> Opinion | None:
        differs = other.gain_over(run).clear
        return Opinion(True, "A player's win rate will follow their skill.") if differs else None

    opinion = second_opinion(study, judge, random_too=True)
    if wins.high < 0.05 or wins.low > 0.95:
        return Finding(Rank.LOPSIDED, "wins", headline, detail, study.opens(run.example(run.finished)), opinion=opinion)
    return Finding(Rank.OVERVIEW, "wins", headline, detail, opinion=opinion)


def _wins_of(run: Run) -> str:
    return f"{roughly(run.win_rate())} of {run.games:,}"


def _seats(study: Study) -> Finding:
    run = study.main
    worst, *_, best = sorted(run.seats, key=lambda seat: run.wins[seat])

    def edge(of: Run, risk: float = RISK) -> Estimate:
        return paired_rate(of.won(worst)[of.finished], of.won(best)[of.finished], risk)

    def rates(of: Run) -> list[str]:
        return [roughly(of.win_rate(seat)) for seat in (best, worst)]

    def judge(bot: str, other: Run) -> Opinion | None:
        theirs = edge(other)
        if not theirs.overlaps(gap):
            return Opinion(True, f"Between {bot} bots, they win {listed(rates(other))}.")
        return agrees(bot) if gap.clear and theirs.verdict == gap.verdict else None

    gap = edge(run, CLAIM_RISK / math.comb(len(run.seats), 2))
    opinion = second_opinion(study, judge, random_too=True)
    most, least = rates(run)
    detail = f"Seat {best} wins {most} of games and seat {worst} wins {least}"
    if gap.clear:
        rank, size = (Rank.LOPSIDED, "an") if gap.value >= LOPSIDED else (Rank.OVERVIEW, "a slight")
        headline = f"Seat {best} has {size} advantage."
        detail += f". The gap is probably {gap.low * 100:.0f} to {gap.high * 100:.0f} points."
        commands = study.opens(run.example(run.won(best) & ~run.won(worst)))
        return Finding(rank, "wins", headline, detail, commands, opinion=opinion)
    detail += f", which could be luck. Any true gap is probably under {points(gap.high)}."
    is_small = gap.high < 2 * LOPSIDED
    headline = "No seat has a clear advantage." if is_small else "Can't tell whether a seat has an advantage."
    return Finding(Rank.OVERVIEW, "wins", headline, detail, opinion=opinion)


def _draws(study: Study) -> Iterator[Finding]:
    run, draws = study.main, study.main.draw_rate()
    if draws.low > MANY_DRAWS:
        reason = max(run.endings, key=lambda reason: (run.ended(reason) & run.drawn).sum())
        headline, detail = f"{roughly(draws)} of games are drawn.", f"The usual cause is {quoted(reason)}"
        commands, place = study.opens(run.example(run.drawn & run.ended(reason))), study.inventory.endings.get(reason)
        yield Finding(Rank.LOSSES, "endings", headline, detail, commands, place, opinion_on_share(study, Run.draw_rate))


def _skill(study: Study) -> Finding | None:
    if not study.main.choices.any():
        return Finding(Rank.NO_SKILL, "skill", "No player ever has a choice, so luck decides every game.")
    runs = study.duels or study.by_bot
    if not {"random", "quick"} <= runs.keys():
        return None
    random, quick, strong = runs["random"], runs["quick"], runs.get("strong")
    thought, depth = quick.gain_over(random, CLAIM_RISK / 2), (strong or quick).gain_over(quick, CLAIM_RISK / 2)
    where = f"In seat 1 against {study.bot} bots, random" if study.rivals else "Random"
    detail = f"{where} play wins {_wins_of(random)} games, and the quick bot {_wins_of(quick)}."
    if strong:
        detail += f" The strong bot wins {_wins_of(strong)}."
    if thought.verdict == "higher":
        further = ", and deeper thought pays further" if depth.verdict == "higher" else ""
        rank = Rank.OVERVIEW if study.rivals else Rank.NOTE
        return Finding(rank, "skill", f"Skill matters{further}.", detail)
    if goal_of(study.game) is Goal.SCORE:  # a good player may well win less often
        scores = [about(run.mean_score(), 2) for run in (random, quick, strong) if run]
        detail += f" Their mean scores are {listed(scores)}."
        return Finding(Rank.NOTE, "skill", "The bots play for the score, and not to win often.", detail)
    if thought.high >= LITTLE_SKILL:
        return Finding(Rank.NOTE, "skill", "These games are too few to tell how far skill matters.", detail)
    headline = "The bots do not clearly beat random play."
    detail += f" {advice(study.game)}"
    return Finding(Rank.NO_SKILL, "skill", headline, detail, study.opens(0, quick.job))


def _wins_by_value(varied: Varied, name: str) -> dict[Value, Column]:
    """For each value of one option, each deal's share of wins over the other option's values."""
    axis = list(varied.values).index(name)
    deals = min(run.games for run in varied.runs.values())
    finished = np.all([run.finished[:deals] for run in varied.runs.values()], axis=0)
    cells: dict[Value, list[Column]] = {}
    for key, run in varied.runs.items():
        cells.setdefault(key[axis], []).append(run.won(1)[:deals][finished])
    if len(varied.values) == 1:
        return {value: wins[0] for value, wins in cells.items()}
    return {value: np.mean(wins, axis=0) for value, wins in cells.items()}


def _option(study: Study, varied: Varied, name: str) -> Iterator[Finding]:
    wins = _wins_by_value(varied, name)
    if (name == "players" and study.rivals) or not any(map(len, wins.values())):
        return
    order = sorted(wins, key=lambda value: float(wins[value].mean()))
    hardest, easiest = order[0], order[-1]
    tests = math.comb(len(wins), 2) * sum(len(each.values) for each in study.varied)
    is_alone = len(varied.values) == 1  # then its rates are the chart's, from all the games that each value got
    rates = {value: roughly(varied.runs[value,].win_rate() if is_alone else mean_share(wins[value])) for value in wins}
    paired = paired_rate if is_alone else paired_mean
    called = {value: study.name_of(value) for value in wins}
    is_card = str(hardest) in study.inventory.cards

    option = plain(name)
    who, for_whom = ("Seat 1", " for seat 1") if study.rivals else (f"The {study.bot} bot", "")
    averaged = "".join(f", on average over {plain(other)}" for other in varied.values if other != name)
    at = "with it" if isinstance(hardest, bool) else "with" if is_card else "at"
    by_value = listed([f"{rates[value]} {at} {called[value]}" for value in wins], 8)
    detail = f"{who} wins {by_value}{averaged}."
    place = study.game.rules.options[name].place if name in study.game.rules.options else None
    if not paired(wins[hardest], wins[easiest], CLAIM_RISK / tests).clear:
        headline = f"Can't tell whether the option “{option}” moves the win rate."
        detail += " The gaps could be luck. For more games on it, use etch sweep."
        yield Finding(Rank.NOTE, "options", headline, detail, place=place)
        return
    if isinstance(hardest, bool):
        flipped = not study.value_of(name)
        way = "harder" if flipped == hardest else "easier"
        headline = f"Turning “{option}” {plain(flipped)} makes the game {way}{for_whom}."
        detail = f"{who} wins {rates[flipped]} with it {plain(flipped)}, against {rates[not flipped]}."
    elif is_card and paired(wins[hardest], wins[order[1]], RISK / len(wins)).clear:
        headline = f"{called[hardest]} is the hardest {option}{for_whom}."
        first, *rest = [f"{rates[value]} with {called[value]}" for value in order]
        detail = f"{who} wins {first}, against {listed(rest, 6)}{averaged}."
    else:
        headline = f"The option “{option}” moves the win rate{for_whom} from {rates[hardest]} to {rates[easiest]}."
    key = tuple(hardest if each == name else study.value_of(each) for each in varied.values)
    cell = varied.runs[key]
    commands = study.opens(cell.example(cell.finished & ~cell.won(1)), cell.job)
    yield Finding(Rank.OPTION, "options", headline, detail, commands, place)


def _lost_games(study: Study, run: Run) -> Column:
    """Among rivals, every game that is not drawn is lost by someone."""
    decided = run.finished & ~run.drawn
    return np.asarray(decided if study.rivals else decided & ~run.won(1))


class Ending(NamedTuple):
    reason: str
    result: str
    games: int
    phase: str  # in which most of them happen
    place: Place | None
    commands: tuple[str, ...]


def endings(study: Study) -> list[Ending]:
    """Commonest first."""
    run, found = study.main, []
    for reason, which in run.endings.items():
        stacks = (run.counts.stacks[game] for game in np.flatnonzero(which))
        phases = Counter(stack[-1][0] for stack in stacks if stack)
        phase = plain(phases.most_common(1)[0][0]) if phases else ""
        is_loss = not study.rivals and _lost_games(study, run)[which].any()
        result = "draw" if run.drawn[which].all() else "loss" if is_loss else "win"
        place, commands = study.inventory.endings.get(reason), study.opens(run.example(which))
        found.append(Ending(reason, result, int(which.sum()), phase, place, commands))
    return sorted(found, key=lambda ending: -ending.games)


def _losses(study: Study) -> Iterator[Finding]:
    lost = _lost_games(study, study.main)
    causes = [ending for ending in endings(study) if (study.main.ended(ending.reason) & lost).any()]
    is_obvious = len(causes) < 2 and (study.rivals or len(study.inventory.endings) < 3)
    if not causes or not causes[0].place or is_obvious:
        return
    main = causes[0]

    def share_in(run: Run) -> Estimate:
        which = _lost_games(study, run)
        return rate(int(run.ended(main.reason)[which].sum()), int(which.sum()))

    what = "decided games" if study.rivals else "losses"
    headline = f"{roughly(share_in(study.main))} of {what} end with {quoted(main.reason)}"
    where = "" if main.phase in ("", "game") else f"That mostly happens in the {main.phase} phase."
    runner_up = [f"Next, at {percent(each.games / lost.sum())}, is {quoted(each.reason)}" for each in causes[1:2]]
    detail, opinion = sentences(where, *runner_up), opinion_on_share(study, share_in)
    yield Finding(Rank.LOSSES, "endings", headline, detail, main.commands, main.place, opinion)
