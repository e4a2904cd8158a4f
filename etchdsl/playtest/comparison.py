"""Play two versions of a game on the same deals, and say what moved."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from etchdsl.bots.batches import Job, job_for
from etchdsl.diagnostics import UsageFault, counted
from etchdsl.game import Game
from etchdsl.playtest import estimates
from etchdsl.playtest.estimates import Column, Estimate
from etchdsl.playtest.outcomes import Outcomes, outcomes
from etchdsl.playtest.progress import progress
from etchdsl.playtest.workers import MANY, Workers, round_games

CORE_SECONDS = 100  # a default run, leaving time to compile

# Together they make 1 in 20: the chance of any false claim, in the verdict or in what else moved.
VERDICT_RISK, OTHERS_RISK = 0.045, 0.005
SMALLEST_STEP = 0.01  # advice on more games never aims at less, unless the run could already see it


class Measure(NamedTuple):
    name: str
    is_rate: bool
    before: float
    after: float
    difference: Estimate


class Advice(NamedTuple):
    difference: float
    games: int


class Comparison(NamedTuple):
    before: Outcomes
    after: Outcomes
    seat: int
    pairs: int  # the deals that both versions finished
    win_rate: Measure
    others: list[Measure]
    gained: Column  # the deals that only the later version wins
    lost: Column
    pairing_gain: float | None
    advice: Advice | None  # if the verdict is unclear, and some deals turned
    identical: bool  # every deal has the same winners, scores, length and ending


def jobs_for(
    before: Game, after: Game, settings: Sequence[str], seed: int, bots: Sequence[str], engine: str, games: int | None
) -> tuple[Job, Job]:
    """An option that only one version has is set there alone."""
    options: list[dict[str, int | bool | str]] = [{}, {}]
    for setting in settings:
        taken = False
        for game, given in zip((before, after), options, strict=True):
            if _has_option(game, setting) or (game is after and not taken):
                given |= game.options_from([setting])
                taken = True
    if (seats := before.players(options[0])) != after.players(options[1]):
        message = f"one version has {counted(seats, 'seat')} and the other {after.players(options[1])}"
        raise UsageFault(f"{message}, so their deals cannot match. Give both the same number, with -o players=N.")
    return (
        job_for(before, options[0], seed, bots, engine, games=games or MANY),
        job_for(after, options[1], seed, bots, engine, games=games or MANY),
    )


def _has_option(game: Game, setting: str) -> bool:
    return game.option_named(setting.partition("=")[0]) is not None


def compare(
    workers: Workers, games: tuple[Game, Game], jobs: tuple[Job, Job], deals: int | None, seat: int
) -> Comparison:
    """Without a number of deals, it plays as many as two cores manage in about a minute."""
    deals = deals or round_games(CORE_SECONDS / sum(map(workers.seconds_a_game, jobs)), least=20)
    with progress(2 * deals) as advance:
        before, after = (outcomes(workers, game, job, deals, advance) for game, job in zip(games, jobs, strict=True))
    return judge(before, after, seat)


def judge(before: Outcomes, after: Outcomes, seat: int = 1) -> Comparison:
    both = before.finished & after.finished
    was, now = before.won(seat)[both], after.won(seat)[both]
    win_rate = _measure("Win rate" if len(before.seats) == 1 else f"Seat {seat}'s win rate", was, now, VERDICT_RISK)
    columns = [(name, old[both], new[both]) for name, old, new in _other_columns(before, after, seat)]
    if not both.all():
        columns.append(("Unfinished games", ~before.finished, ~after.finished))
    # A figure that only repeats another, or its opposite, is no new test.
    kept = [(win_rate.name, was, now)]
    for name, old, new in columns:
        if (old.any() or new.any()) and not any(_repeats((old, new), (a, b)) for _, a, b in kept):
            kept.append((name, old, new))
    others = [_measure(name, old, new, OTHERS_RISK / len(kept[1:])) for name, old, new in kept[1:]]
    identical = len(was) > 0 and all(np.array_equal(old, new) for _, old, new in kept)
    advice = None if win_rate.difference.clear or np.array_equal(was, now) else _advice(was, now, win_rate.difference)
    gained, lost = (both & one.won(seat) & ~other.won(seat) for one, other in ((after, before), (before, after)))
    gain = estimates.pairing_gain(was, now)
    return Comparison(before, after, seat, len(was), win_rate, others, gained, lost, gain, advice, identical)


def _other_columns(before: Outcomes, after: Outcomes, seat: int) -> Iterator[tuple[str, Column, Column]]:
    for other in before.seats:
        yield f"Seat {other}'s win rate", before.won(other), after.won(other)
    yield "Draws", before.drawn, after.drawn
    for other in sorted(before.seats, key=lambda other: other != seat):
        yield "Score" if len(before.seats) == 1 else f"Seat {other}'s score", before.score(other), after.score(other)
    yield "Length, in choices", before.choices, after.choices
    reasons = before.endings | after.endings
    for reason in sorted(reasons, key=lambda reason: -before.ended(reason).sum()) if len(reasons) > 1 else ():
        yield f'Ends "{reason}"', before.ended(reason), after.ended(reason)


def _repeats(pair: tuple[Column, Column], earlier: tuple[Column, Column]) -> bool:
    if pair[0].dtype != earlier[0].dtype:
        return False
    opposite = tuple(~column if column.dtype == bool else -column for column in earlier)
    return any(all(map(np.array_equal, pair, known)) for known in (earlier, opposite))


def _measure(name: str, old: Column, new: Column, risk: float) -> Measure:
    is_rate = old.dtype == bool
    difference = (estimates.paired_rate if is_rate else estimates.paired_mean)(old, new, risk)
    return Measure(name, is_rate, float(old.sum() / max(1, len(old))), float(new.sum() / max(1, len(new))), difference)


def _advice(was: Column, now: Column, difference: Estimate) -> Advice:
    step = max(abs(difference.value), min(SMALLEST_STEP, (difference.high - difference.low) / 4))
    needed = max(estimates.deals_to_tell(was, now, step, VERDICT_RISK), 2 * len(was))
    return Advice(step, round_games(needed, most=10**12))
