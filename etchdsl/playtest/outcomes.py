"""How each of a run's games ended, in columns that line up deal by deal with another run's."""

from collections.abc import Callable, Sequence

import numpy as np

from etchdsl.bots.batches import Batch, Job
from etchdsl.diagnostics import UsageFault, printable
from etchdsl.game import Game
from etchdsl.playtest.estimates import Column, Estimate, share
from etchdsl.playtest.replays import Fault
from etchdsl.playtest.simulation import Stoppage, Tally
from etchdsl.playtest.workers import Workers

Advance = Callable[[int], None]  # hears of more games done


class Outcomes:
    """Seats count from 1. An unfinished game has no winner, no ending and scores of 0."""

    def __init__(self, game: Game, job: Job, batches: Sequence[Batch]) -> None:
        self.job, self.first, self.seats = job, batches[0].first, range(1, len(job.bots) + 1)
        self.winners = np.concatenate([batch.winners for batch in batches])
        self.drawn = np.concatenate([batch.drawn for batch in batches]) != 0
        self.choices = np.concatenate([batch.choices for batch in batches])
        self._scores = np.concatenate([batch.scores for batch in batches], axis=1)
        self.games, self.finished = len(self.winners), np.ones(len(self.winners), bool)
        self.finished[[number - self.first for batch in batches for number in batch.faults]] = False
        tally = Tally(len(job.bots))
        for batch in (batch for batch in batches if batch.faults):
            tally.add(Tally.of(batch))
        self.stoppages: list[Stoppage] = sorted(tally.stoppages.values(), key=lambda stoppage: -stoppage.games)
        sites = np.concatenate([batch.endings for batch in batches])
        self.endings: dict[str, Column] = {}  # by the reason, as the rules write it
        for site in np.unique(sites[self.finished]):
            reason = printable(game.ending(int(site)))
            self.endings[reason] = self.ended(reason) | (self.finished & (sites == site))

    def won(self, seat: int) -> Column:
        return np.asarray(self.winners >> (seat - 1) & 1, bool)

    def score(self, seat: int) -> Column:
        return np.asarray(self._scores[seat - 1])

    def ended(self, reason: str) -> Column:
        return self.endings.get(reason, np.zeros(self.games, bool))

    def win_rate(self, seat: int = 1) -> Estimate:
        return share(self.won(seat)[self.finished])

    @property
    def scored(self) -> bool:
        return bool(self._scores.any())

    def example(self, which: Column) -> int | None:
        """The number of the first of these games."""
        return self.first + int(which.argmax()) if which.any() else None

    def faults(self) -> list[Fault]:
        return [Fault(self.job, *stoppage) for stoppage in self.stoppages]


def check_seat(job: Job, seat: int) -> None:
    if seat > len(job.bots):
        raise UsageFault(f"there is no seat {seat}. The seats are numbered from 1 to {len(job.bots)}.")


def outcomes(workers: Workers, game: Game, job: Job, games: int, advance: Advance, first: int = 0) -> Outcomes:
    batches = []
    for batch in workers.play(job, games, _whole, first):
        batches.append(batch)
        advance(batch.games)
    return Outcomes(game, job, batches)


def _whole(batch: Batch) -> Batch:
    return batch
