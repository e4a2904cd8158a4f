"""Play two versions of a game on the same deals, and say what moved."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from etchdsl.bots.batches import CHOICES, LINES, Batch, Job, job_for
from etchdsl.compiler import sites
from etchdsl.diagnostics import Place, UsageFault, counted
from etchdsl.game import Game
from etchdsl.game.differences import rule_differences
from etchdsl.playtest import estimates
from etchdsl.playtest.estimates import Bounds, Column, Estimate
from etchdsl.playtest.jackpots import scout
from etchdsl.playtest.outcomes import Outcomes
from etchdsl.playtest.progress import Advance, progress
from etchdsl.playtest.sizes import MANY, Deadline, round_games, seconds_a_game
from etchdsl.playtest.usage import Usage, card_ids, clocks, usage
from etchdsl.playtest.wording import plain
from etchdsl.playtest.workers import Workers

CORE_SECONDS = 100  # a default run, leaving time to compile
ROUNDS = 20  # the versions take turns, so that a run can end after any round
# Events are read until there have been so many. That takes far longer than random play.
EVENTS, EVENTS_AT_RANDOM = 1_000_000, 30_000

# Together they make 1 in 20: the chance of any false claim, in the verdict or in what else moved.
VERDICT_RISK, OTHERS_RISK, CARDS_RISK = 0.045, 0.004, 0.001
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
    card_use: Sequence[Measure] = ()  # picks a game, by card id
    in_play: Sequence[tuple[Place, float]] = ()  # each changed statement, and the share of deals in which it ran
    watched: int = 0  # the first deals, on which these two rest


class _Side:
    """One version's games. The events of the first deals are read, and the rest are played in silence."""

    def __init__(self, game: Game, job: Job, other: Game) -> None:
        self.game, self.job, self.lines = game, job, _changed_lines(other, game)
        self.batches: list[Batch] = []
        self.usages: list[Usage] = []
        self.events = 0
        self.ran: Counter[Place] = Counter()  # in how many of the deals that were read

    def play(self, workers: Workers, first: int, end: int, is_read: bool, advance: Advance) -> None:
        job = self.job._replace(muted=0 if is_read else self.job.channels)
        digest = partial(_digest, card_ids(self.game), is_read)
        for batch, usages, events in workers.play(job, end - first, digest, first, advance):
            self.batches.append(batch._replace(reached={}))
            if is_read:
                self.usages += usages
                self.events += events
                self.ran.update({place: len(numbers) for place, numbers in batch.reached.items()})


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
        job_for(before, options[0], seed, bots, engine, CHOICES | LINES, games or MANY),
        job_for(after, options[1], seed, bots, engine, CHOICES | LINES, games or MANY),
    )


def compare(
    workers: Workers, games: tuple[Game, Game], jobs: tuple[Job, Job], deals: int | None, seat: int
) -> Comparison:
    """Without a number of deals, it plays as many as two cores manage in about a minute."""
    deadline = Deadline(workers, CORE_SECONDS if deals is None else math.inf)
    if deals is None:
        seconds = sum(seconds_a_game(workers, job._replace(muted=job.channels)) for job in jobs)
        deals = round_games(CORE_SECONDS / seconds, least=20)
    old, new = sides = list(map(_Side, games, jobs, reversed(games)))
    most_events, first = EVENTS_AT_RANDOM if jobs[0].is_random else EVENTS, 0
    with progress(2 * deals) as advance:
        while first < deals and not (first and deadline.has_passed()):
            is_read, step = old.events + new.events < most_events, max(20, deals // ROUNDS)
            end = min(deals, first + (min(step, 2 + first // 2) if is_read else step))
            for side in sides:
                side.play(workers, first, end, is_read, advance)
            first = end
    before, after = (Outcomes(side.game, side.job, side.batches) for side in sides)
    scout(workers, old.game, before)
    scout(workers, new.game, after)
    both = before.shared_deals(after)
    was, now = ([side.usages[deal] for deal in both if deal < len(old.usages)] for side in sides)
    comparison = judge(before, after, seat, list(_lengths(was, now)))
    changed = new if new.lines else old
    in_play = [(line, changed.ran[line] / len(old.usages)) for line in changed.lines]
    return comparison._replace(card_use=_card_use(was, now), in_play=in_play, watched=len(old.usages))


def _digest(cards: frozenset[str], is_read: bool, batch: Batch) -> tuple[Batch, list[Usage], int]:
    usages = [usage(cards, events) for events in batch.events] if is_read else []
    return batch._replace(events=[]), usages, batch.games + sum(map(len, batch.events))


def _changed_lines(other: Game, game: Game) -> list[Place]:
    """The statements of a game that the other version lacks."""
    lines = {(rule.place.file, line) for rule in rule_differences(other, game) for line in rule.lines}
    places = {site.place for site in game.plan.sites if isinstance(site, sites.Line)}
    return sorted(place for place in places if (place.file, place.line) in lines)


def _lengths(was: list[Usage], now: list[Usage]) -> Iterator[tuple[str, Column, Column]]:
    for phase in clocks([game.phases for game in now]):
        old, new = (np.array([game.phases[phase] for game in games]) for games in (was, now))
        yield f"Length, in {plain(phase)}s", old, new


def _card_use(was: list[Usage], now: list[Usage]) -> list[Measure]:
    """The surest change first."""
    cards, found = sorted({card for game in was + now for card in game.picks}), []
    for card in cards:
        old, new = (np.array([game.picks[card] for game in games]) for games in (was, now))
        found.append(_measure(card, old, new, CARDS_RISK / len(cards)))
    return sorted(found, key=lambda measure: -measure.difference.surely)


def judge(
    before: Outcomes, after: Outcomes, seat: int = 1, more: Sequence[tuple[str, Column, Column]] = ()
) -> Comparison:
    both = before.finished & after.finished
    was, now = before.won(seat)[both], after.won(seat)[both]
    name = "Win rate" if len(before.seats) == 1 else f"Seat {seat}'s win rate"
    win_rate = _measure(name, was, now, VERDICT_RISK)
    columns = [(name, old[both], new[both]) for name, old, new in _other_columns(before, after, seat)]
    columns += more
    if not both.all():
        columns.append(("Unfinished games", ~before.finished, ~after.finished))
    # A figure that only repeats another, or its opposite, is no new test.
    kept = [(win_rate.name, was, now)]
    for name, old, new in columns:
        if (old.any() or new.any()) and not any(_repeats((old, new), (a, b)) for _, a, b in kept):
            kept.append((name, old, new))
    bounds = min(before.bounds[0], after.bounds[0]), max(before.bounds[1], after.bounds[1])
    scores = {_score_name(before, other) for other in before.seats}
    others = [
        _measure(name, old, new, OTHERS_RISK / len(kept[1:]), bounds if name in scores else (0, 0))
        for name, old, new in kept[1:]
    ]
    settled = win_rate.difference.clear or np.array_equal(was, now)
    return Comparison(
        before=before,
        after=after,
        seat=seat,
        pairs=len(was),
        win_rate=win_rate,
        others=others,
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
        yield _score_name(before, other), before.score(other), after.score(other)
    yield "Length, in choices", before.choices, after.choices
    reasons = before.endings | after.endings
    if len(reasons) > 1:
        for reason in sorted(reasons, key=lambda reason: -before.ended(reason).sum()):
            yield f'Ends "{reason}"', before.ended(reason), after.ended(reason)


def _score_name(run: Outcomes, seat: int) -> str:
    return "Score" if len(run.seats) == 1 else f"Seat {seat}'s score"


def _repeats(pair: tuple[Column, Column], earlier: tuple[Column, Column]) -> bool:
    if pair[0].dtype != earlier[0].dtype:
        return False
    opposite = tuple(~column if column.dtype == bool else -column for column in earlier)
    return any(all(map(np.array_equal, pair, known)) for known in (earlier, opposite))


def _measure(name: str, old: Column, new: Column, risk: float, bounds: Bounds = (0, 0)) -> Measure:
    is_rate = old.dtype == bool
    step = estimates.paired_rate(old, new, risk) if is_rate else estimates.paired_mean(old, new, risk, bounds)
    deals = max(1, len(old))
    means = float(old.sum() / deals), float(new.sum() / deals)
    return Measure(name, is_rate, *means, step)


def _advice(was: Column, now: Column, difference: Estimate) -> Advice:
    step = max(abs(difference.value), min(SMALLEST_STEP, (difference.high - difference.low) / 4))
    needed = max(estimates.deals_to_tell(was, now, step, VERDICT_RISK), 2 * len(was))
    return Advice(step, round_games(needed, most=10**12))
