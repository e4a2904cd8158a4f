"""Play two versions of a game on the same deals, and say what moved."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from etchdsl.bots.batches import Batch, Job, job_for
from etchdsl.diagnostics import UsageFault, counted
from etchdsl.game import Game
from etchdsl.playtest import estimates
from etchdsl.playtest.estimates import Column, Estimate
from etchdsl.playtest.outcomes import Outcomes
from etchdsl.playtest.progress import progress
from etchdsl.playtest.sizes import MANY, round_games, seconds_a_game
from etchdsl.playtest.workers import Workers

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
        name = setting.partition("=")[0]
        if before.option_named(name):
            options[0] |= before.options_from([setting])
        if after.option_named(name) or not before.option_named(name):
            options[1] |= after.options_from([setting])
    seats, later_seats = before.players(options[0]), after.players(options[1])
    if seats != later_seats:
        raise UsageFault(
            f"one version has {counted(seats, 'seat')} and the other {later_seats}, so their deals"
            " cannot match. Give both the same number, with -o players=N."
        )
    return (
        job_for(before, options[0], seed, bots, engine, games=games or MANY),
        job_for(after, options[1], seed, bots, engine, games=games or MANY),
    )


def compare(
    workers: Workers, games: tuple[Game, Game], jobs: tuple[Job, Job], deals: int | None, seat: int
) -> Comparison:
    """Without a number of deals, it plays as many as two cores manage in about a minute."""
    if deals is None:
        seconds = sum(seconds_a_game(workers, job) for job in jobs)
        deals = round_games(CORE_SECONDS / seconds, least=20)
    runs = []
    with progress(2 * deals) as advance:
        for game, job in zip(games, jobs, strict=True):
            batches = list(workers.play(job, deals, _whole, advance=advance))
            runs.append(Outcomes(game, job, batches))
    return judge(runs[0], runs[1], seat)


def _whole(batch: Batch) -> Batch:
    return batch


def judge(before: Outcomes, after: Outcomes, seat: int = 1) -> Comparison:
    both = before.finished & after.finished
    was, now = before.won(seat)[both], after.won(seat)[both]
    name = "Win rate" if len(before.seats) == 1 else f"Seat {seat}'s win rate"
    win_rate = _measure(name, was, now, VERDICT_RISK)
    columns = [(name, old[both], new[both]) for name, old, new in _other_columns(before, after, seat)]
    if not both.all():
        columns.append(("Unfinished games", ~before.finished, ~after.finished))
    # A figure that only repeats another, or its opposite, is no new test.
    kept = [(win_rate.name, was, now)]
    for name, old, new in columns:
        if (old.any() or new.any()) and not any(_repeats((old, new), (a, b)) for _, a, b in kept):
            kept.append((name, old, new))
    settled = win_rate.difference.clear or np.array_equal(was, now)
    return Comparison(
        before=before,
        after=after,
        seat=seat,
        pairs=len(was),
        win_rate=win_rate,
        others=[_measure(*column, OTHERS_RISK / len(kept[1:])) for column in kept[1:]],
        gained=both & after.won(seat) & ~before.won(seat),
        lost=both & before.won(seat) & ~after.won(seat),
        pairing_gain=estimates.pairing_gain(was, now),
        advice=None if settled else _advice(was, now, win_rate.difference),
        identical=len(was) > 0 and all(np.array_equal(old, new) for _, old, new in kept),
    )


def _other_columns(before: Outcomes, after: Outcomes, seat: int) -> Iterator[tuple[str, Column, Column]]:
    for other in before.seats:
        yield f"Seat {other}'s win rate", before.won(other), after.won(other)
    yield "Draws", before.drawn, after.drawn
    for other in sorted(before.seats, key=lambda other: other != seat):
        name = "Score" if len(before.seats) == 1 else f"Seat {other}'s score"
        yield name, before.score(other), after.score(other)
    yield "Length, in choices", before.choices, after.choices
    reasons = before.endings | after.endings
    if len(reasons) > 1:
        for reason in sorted(reasons, key=lambda reason: -before.ended(reason).sum()):
            yield f'Ends "{reason}"', before.ended(reason), after.ended(reason)


def _repeats(pair: tuple[Column, Column], earlier: tuple[Column, Column]) -> bool:
    if pair[0].dtype != earlier[0].dtype:
        return False
    opposite = tuple(~column if column.dtype == bool else -column for column in earlier)
    return any(all(map(np.array_equal, pair, known)) for known in (earlier, opposite))


def _measure(name: str, old: Column, new: Column, risk: float) -> Measure:
    is_rate = old.dtype == bool
    paired = estimates.paired_rate if is_rate else estimates.paired_mean
    deals = max(1, len(old))
    means = float(old.sum() / deals), float(new.sum() / deals)
    return Measure(name, is_rate, *means, paired(old, new, risk))


def _advice(was: Column, now: Column, difference: Estimate) -> Advice:
    step = max(abs(difference.value), min(SMALLEST_STEP, (difference.high - difference.low) / 4))
    needed = max(estimates.deals_to_tell(was, now, step, VERDICT_RISK), 2 * len(was))
    return Advice(step, round_games(needed, most=10**12))
