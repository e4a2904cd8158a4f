"""Play some games for a report, within its time, and keep both their outcomes and their counts."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from etchdsl.bots.batches import Batch, Job, runner
from etchdsl.game import Game
from etchdsl.playtest.breakdown import Breakdown
from etchdsl.playtest.outcomes import Outcomes
from etchdsl.playtest.progress import Advance, progress
from etchdsl.playtest.report.counts import Counts, counted_batch
from etchdsl.playtest.sizes import Deadline
from etchdsl.playtest.usage import card_ids
from etchdsl.playtest.workers import Workers

_TICKS = 1_000_000  # of the progress bar, in a second of work
_OVERRUN, _SPARE_SECONDS = 1.3, 10  # a run may take so many times its share of the time left, and this much more


class Run(Outcomes):
    def __init__(self, game: Game, job: Job, batches: Sequence[Batch], counts: Counts) -> None:
        super().__init__(game, job, batches)
        self.counts = counts


class Player:
    """Plays runs under one progress bar. Their games differ in cost, so it counts seconds of work."""

    def __init__(
        self,
        workers: Workers,
        game: Game,
        seconds: float,
        deadline: Deadline,
        stopping: Callable[[], bool],
        advance: Advance,
    ) -> None:
        self.workers, self.game, self.deadline, self.stopping, self.advance = workers, game, deadline, stopping, advance
        self.seconds_left, self.played, self.cut_short = seconds, 0, False

    @property
    def must_stop(self) -> bool:
        return self.stopping() or self.deadline.has_passed()

    def run(self, job: Job, games: int, seconds_a_game: float, records: Breakdown | None = None) -> Run | None:
        """It may have fewer games than were asked for, or be left out. Its records are added to `records`."""
        share = games * seconds_a_game / max(self.seconds_left, games * seconds_a_game)
        self.seconds_left -= games * seconds_a_game
        batches, counts = [], Counts()
        if not self.must_stop or not self.played:
            self.workers.prepare(job)
            end = time.monotonic() + _OVERRUN * share * (self.deadline.end - time.monotonic()) + _SPARE_SECONDS
            digest = partial(counted_batch, card_ids(self.game), records and records.blank())
            with closing(self.workers.play(job, games, digest, stopping=self.stopping)) as results:
                for batch, more, more_records in results:
                    batches.append(batch)
                    counts.add(more)
                    if records and more_records:
                        records.add(more_records)
                    self.advance(round(batch.games * seconds_a_game * _TICKS))
                    if self.must_stop or time.monotonic() > end:
                        break
        done = sum(batch.games for batch in batches)
        self.played, self.cut_short = self.played + done, self.cut_short or done < games
        # A job with rules of its own numbers its endings in its own way.
        is_own = job.bundle == self.game.sources.bundle()
        return Run(self.game if is_own else runner(job).game, job, batches, counts) if batches else None


@contextmanager
def playing(
    workers: Workers, game: Game, seconds: float, deadline: Deadline, stopping: Callable[[], bool]
) -> Iterator[Player]:
    with progress(round(seconds * _TICKS), in_games=False) as advance:
        yield Player(workers, game, seconds, deadline, stopping, advance)
