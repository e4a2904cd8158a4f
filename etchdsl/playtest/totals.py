"""The sums of a run of games. They hardly grow with the number played."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from etchdsl.bots.batches import Batch, Job
from etchdsl.bots.searcher import Searches
from etchdsl.diagnostics import Diagnostic, UsageFault
from etchdsl.game import Game
from etchdsl.language import checked
from etchdsl.language.walk import walk_rules
from etchdsl.playtest.estimates import Bounds, Estimate, mean_of, rate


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


def whole(batch: Batch) -> Batch:
    """The digest that keeps all."""
    return batch


class Totals:
    """Seats count from 1. Rates and means are those of the finished games."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.seats = range(1, len(job.bots) + 1)
        self.games = self.draws = 0
        self.wins: Counter[int] = Counter()  # by seat
        self.lengths: Counter[int] = Counter()  # the finished games, by their number of choices
        self.scores_by_seat: dict[int, Counter[int]] = defaultdict(Counter)  # likewise
        self.bounds: Bounds = 0, 0  # of the score, as other games have shown
        self.searches = Searches()
        self._faults: list[Fault] = []

    def add_batch(self, batch: Batch) -> None:
        self.games += batch.games
        self.draws += sum(batch.drawn)
        winners = Counter(batch.winners)
        for seat, scores in zip(self.seats, batch.scores, strict=True):
            bit = 1 << (seat - 1)
            self.wins[seat] += sum(games for mask, games in winners.items() if mask & bit)
            self.scores_by_seat[seat].update(scores)
            self.scores_by_seat[seat][0] -= len(batch.faults)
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
        for seat, scores in later.scores_by_seat.items():
            self.scores_by_seat[seat].update(scores)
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

    def mean_score(self, seat: int = 1) -> Estimate | None:
        return mean_of(self.scores_by_seat[seat], self.bounds) if self.finished_games else None

    def mean_length(self) -> Estimate | None:
        return mean_of(self.lengths) if self.finished_games else None


def are_rivals(game: Game, seats: int) -> bool:
    """Whether seats can win apart from each other."""
    endings = (part for part in walk_rules(game.rules) if isinstance(part, checked.Ending))
    return seats > 1 and (bool(game.rules.best) or any(ending.winners for ending in endings))


def check_seat(job: Job, seat: int) -> None:
    if seat > len(job.bots):
        hint = f"The seats are numbered from 1 to {len(job.bots)}."
        raise UsageFault(f"there is no seat {seat}. {hint}")
