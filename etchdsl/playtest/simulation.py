"""Play a job's games, and add up what happened."""

import json
import math
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from typing import Any, NamedTuple, TextIO

from etchdsl.bots.batches import RECORDS, Batch, Job, runner
from etchdsl.diagnostics import Diagnostic
from etchdsl.playtest.workers import Workers

Z95 = 1.959964


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate. Unlike the usual plus or minus, it stays honest near 0% and 100%."""
    if not games:
        return 0.0, 1.0
    middle, reach = wins + Z95**2 / 2, Z95 * math.sqrt(wins * (games - wins) / games + Z95**2 / 4)
    low, high = ((middle + step) / (games + Z95**2) for step in (-reach, reach))
    return low if wins else 0.0, high if wins < games else 1.0


class Stoppage(NamedTuple):
    """The games that one line of the rules left unfinished."""

    fault: Diagnostic  # as the first of them met it
    first: int
    games: int


class Tally:
    """Totals for some games. Wins, scores and lengths are those of the finished ones."""

    def __init__(self, seats: int) -> None:
        self.games = self.draws = self.searches = self.telling = 0
        self.wins, self.scores = [0] * seats, [0] * seats
        self.lengths: Counter[int] = Counter()  # games by their number of choices
        self.stoppages: dict[object, Stoppage] = {}

    @classmethod
    def of(cls, batch: Batch) -> "Tally":
        tally, winners = cls(len(batch.scores)), Counter(batch.winners)
        tally.games, tally.draws, tally.scores = batch.games, sum(batch.drawn), list(map(sum, batch.scores))
        tally.searches, tally.telling = batch.searches, batch.telling
        tally.wins = [sum(n for mask, n in winners.items() if mask >> seat & 1) for seat in range(len(batch.scores))]
        tally.lengths = Counter(batch.choices) - Counter(batch.choices[number - batch.first] for number in batch.faults)
        for number, fault in batch.faults.items():
            tally._note(Stoppage(fault, number, 1))
        return tally

    def _note(self, stoppage: Stoppage) -> None:
        key = stoppage.fault.place, stoppage.fault.hint  # the message also names the card
        earlier = self.stoppages.get(key)
        self.stoppages[key] = earlier._replace(games=earlier.games + stoppage.games) if earlier else stoppage

    def add(self, later: "Tally") -> None:
        self.games += later.games
        self.draws += later.draws
        self.searches += later.searches
        self.telling += later.telling
        self.wins = [mine + theirs for mine, theirs in zip(self.wins, later.wins, strict=True)]
        self.scores = [mine + theirs for mine, theirs in zip(self.scores, later.scores, strict=True)]
        self.lengths.update(later.lengths)
        for stoppage in later.stoppages.values():
            self._note(stoppage)

    @property
    def finished(self) -> int:
        return self.lengths.total()

    @property
    def unfinished(self) -> int:
        return self.games - self.finished

    @property
    def aimless(self) -> float | None:
        """The share of the searching bots' choices in which all their plans looked alike."""
        return 1 - self.telling / self.searches if self.searches else None

    def mean(self, total: int) -> float | None:
        return total / self.finished if self.finished else None


class Simulation(NamedTuple):
    job: Job
    tally: Tally
    seconds: float  # spent playing, without loading and compiling
    interrupted: bool

    def summary(self) -> dict[str, Any]:
        """As `etch simulate --json` writes it, but for the faults."""
        tally, seats = self.tally, []
        for bot, wins, score in zip(self.job.bots, tally.wins, tally.scores, strict=True):
            low, high = wilson(wins, tally.finished)
            rates = {"win_rate": tally.mean(wins), "low": low, "high": high, "mean_score": tally.mean(score)}
            seats.append({"bot": bot, "wins": wins} | rates)
        return {
            "games": tally.games,
            "unfinished": tally.unfinished,
            "draws": tally.draws,
            "seconds": self.seconds,
            "games_per_second": tally.games / self.seconds,
            "seats": seats,
            "choices": {
                "mean": tally.mean(sum(length * games for length, games in tally.lengths.items())),
                "fewest": min(tally.lengths, default=None),
                "most": max(tally.lengths, default=None),
            },
            "aimless": tally.aimless,
            "seed": self.job.seed,
            "options": self.job.options,
            "changes": list(self.job.changes),
            "interrupted": self.interrupted,
        }


def simulate(
    job: Job,
    games: int,
    jobs: int = 1,
    log: TextIO | None = None,
    advance: Callable[[int], None] = lambda games: None,
    stopping: Callable[[], bool] = lambda: False,
    far: Workers | None = None,
) -> Simulation:
    """Play games 0 to `games` - 1, or until `stopping` says so. The log gets each record as a line of JSON.

    `far` is a cluster, which takes the place of this machine's `jobs`.
    """
    job = job._replace(channels=RECORDS if log else 0)
    if far is None:
        runner(job)
    tally, start = Tally(len(job.bots)), time.perf_counter()
    with closing((far or Workers(None, jobs)).play(job, games, _digest)) as results:
        for part, lines in results:
            tally.add(part)
            if log:
                log.write(lines)
                log.flush()
            advance(part.games)
            if stopping():
                break
        seconds = time.perf_counter() - start
    return Simulation(job, tally, seconds, tally.games < games)


def _digest(batch: Batch) -> tuple[Tally, str]:
    return Tally.of(batch), log_lines(batch)


def log_lines(batch: Batch) -> str:
    lines: list[dict[str, Any]] = []
    for number, events in enumerate(batch.events, batch.first):
        records = (event for event in events if event.kind == "record" and event.name)
        lines += [{"game": number, "event": event.name, **event.fields} for event in records]
        if fault := batch.faults.get(number):
            lines.append({"game": number, "event": "fault", "place": str(fault.place), "message": fault.message})
    return "".join(json.dumps(line) + "\n" for line in lines)
