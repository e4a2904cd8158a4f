"""The sums of a run of games. They take the same room however many were played."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from etchdsl.bots.batches import Batch, Job
from etchdsl.bots.searcher import Searches
from etchdsl.diagnostics import Diagnostic, UsageFault
from etchdsl.playtest.estimates import Estimate, rate


class Fault(NamedTuple):
    """The games that one line of the rules left unfinished."""

    job: Job
    diagnostic: Diagnostic  # as the first of them met it
    first: int
    games: int

    @property
    def cause(self) -> Hashable:
        """Not the message, which also names the card."""
        return self.diagnostic.place, self.diagnostic.hint


def merged(faults: Iterable[Fault]) -> list[Fault]:
    """The first fault of each cause, with the games of them all."""
    found: dict[Hashable, Fault] = {}
    for fault in faults:
        if earlier := found.get(fault.cause):
            fault = earlier._replace(games=earlier.games + fault.games)
        found[fault.cause] = fault
    return list(found.values())


class Totals:
    """Seats count from 1. Rates and means are those of the finished games."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.seats = range(1, len(job.bots) + 1)
        self.games = self.draws = 0
        self.wins: Counter[int] = Counter()  # by seat
        self.lengths: Counter[int] = Counter()  # the finished games, by their number of choices
        self._scores: Counter[int] = Counter()  # by seat
        self.searches = Searches()
        self._faults: list[Fault] = []

    def add_batch(self, batch: Batch) -> None:
        self.games += batch.games
        self.draws += sum(batch.drawn)
        winners = Counter(batch.winners)
        for seat, scores in zip(self.seats, batch.scores, strict=True):
            bit = 1 << (seat - 1)
            self.wins[seat] += sum(games for mask, games in winners.items() if mask & bit)
            self._scores[seat] += sum(scores)
        self.lengths.update(batch.choices)
        self.lengths -= Counter(batch.choices[number - batch.first] for number in batch.faults)
        self.searches = self.searches.plus(batch.searches)
        faults = (Fault(self.job, fault, number, 1) for number, fault in batch.faults.items())
        self._faults = merged([*self._faults, *faults])

    def add(self, later: "Totals") -> None:
        self.games += later.games
        self.draws += later.draws
        self.wins.update(later.wins)
        self.lengths.update(later.lengths)
        self._scores.update(later._scores)
        self.searches = self.searches.plus(later.searches)
        self._faults = merged(self._faults + later._faults)

    @property
    def finished_games(self) -> int:
        return self.lengths.total()

    @property
    def unfinished_games(self) -> int:
        return self.games - self.finished_games

    @property
    def faults(self) -> list[Fault]:
        """Commonest first."""
        return sorted(self._faults, key=lambda fault: -fault.games)

    @property
    def aimless(self) -> float | None:
        """The share of the searching bots' choices in which all their plans looked alike."""
        return 1 - self.searches.telling / self.searches.made if self.searches.made else None

    def win_rate(self, seat: int = 1) -> Estimate:
        return rate(self.wins[seat], self.finished_games)

    def draw_rate(self) -> Estimate:
        return rate(self.draws, self.finished_games)

    def mean_score(self, seat: int = 1) -> float | None:
        return self._mean(self._scores[seat])

    def mean_length(self) -> float | None:
        return self._mean(sum(length * games for length, games in self.lengths.items()))

    def _mean(self, total: int) -> float | None:
        return total / self.finished_games if self.finished_games else None


def check_seat(job: Job, seat: int) -> None:
    if seat > len(job.bots):
        hint = f"The seats are numbered from 1 to {len(job.bots)}."
        raise UsageFault(f"there is no seat {seat}. {hint}")
