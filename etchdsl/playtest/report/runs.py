"""Play some games for a report, and keep both their outcomes and their counts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from etchdsl.bots.batches import Batch, Job
from etchdsl.game import Game
from etchdsl.playtest.outcomes import Outcomes
from etchdsl.playtest.progress import Advance, progress
from etchdsl.playtest.report.counts import Counts, counted_batch
from etchdsl.playtest.workers import Workers

_TICKS = 1_000_000  # of the progress bar, in a second of work


class Run(Outcomes):
    def __init__(self, game: Game, job: Job, batches: Sequence[Batch], counts: Counts) -> None:
        super().__init__(game, job, batches)
        self.counts = counts


class Player:
    """Plays runs under one progress bar. Their games differ in cost, so it counts seconds of work."""

    def __init__(self, workers: Workers, advance: Advance) -> None:
        self.workers, self.advance, self.played = workers, advance, 0

    def run(self, game: Game, job: Job, games: int, seconds_a_game: float, first: int = 0) -> Run:
        batches, counts = [], Counts()
        for batch, more in self.workers.play(job, games, counted_batch, first):
            batches.append(batch)
            counts.add(more)
            self.advance(round(batch.games * seconds_a_game * _TICKS))
        self.played += games
        return Run(game, job, batches, counts)


@contextmanager
def playing(workers: Workers, seconds: float, label: str = "Playing") -> Iterator[Player]:
    with progress(round(seconds * _TICKS), label, in_games=False) as advance:
        yield Player(workers, advance)
