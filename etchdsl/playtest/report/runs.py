"""Play some games for a report, within its time, and keep both their outcomes and their counts."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from etchdsl.bots.batches import Batch, Job, runner
from etchdsl.game import Game
from etchdsl.playtest.breakdown import Breakdown
from etchdsl.playtest.outcomes import Outcomes
from etchdsl.playtest.progress import Advance
from etchdsl.playtest.report.counts import Counts, counted_batch
from etchdsl.playtest.sizes import Deadline
from etchdsl.playtest.usage import card_ids
from etchdsl.playtest.workers import Workers

TICKS = 1_000_000  # of the progress bar, in a second of work
_SPARE_SECONDS = 10  # a run may take this much beyond its share


class Run(Outcomes):
    def __init__(self, game: Game, job: Job, batches: Sequence[Batch], counts: Counts) -> None:
        super().__init__(game, job, batches)
        self.counts = counts


@dataclass
class Player:
    """Plays runs under one progress bar. Their games differ in cost, so it counts TICKS of work."""

    workers: Workers
    game: Game
    seconds_left: float
    deadline: Deadline
    stopping: Callable[[], bool]
    advance: Advance
    played: int = 0
    cut_short: bool = False

    @property
    def must_stop(self) -> bool:
        return self.stopping() or self.deadline.has_passed()

    def run(
        self, job: Job, games: int, seconds_a_game: float, records: Breakdown | None = None, first: int = 0
    ) -> Run | None:
        """It may have fewer games than were asked for, or be left out. Its records are added to `records`."""
        if not games:
            return None
        share = games * seconds_a_game / max(self.seconds_left, games * seconds_a_game)
        self.seconds_left -= games * seconds_a_game
        batches, counts = [], Counts()
        if not self.must_stop or not self.played:
            self.workers.prepare(job)
            is_late = self.deadline.for_part(share, _SPARE_SECONDS)
            digest = partial(counted_batch, card_ids(self.game), records and records.blank())
            with closing(self.workers.play(job, games, digest, first, stopping=self.stopping)) as results:
                for batch, more, more_records in results:
                    batches.append(batch)
                    counts.add(more)
                    if records and more_records:
                        records.add(more_records)
                    self.advance(round(batch.games * seconds_a_game * TICKS))
                    if self.stopping() or is_late():
                        break
        done = sum(batch.games for batch in batches)
        self.played, self.cut_short = self.played + done, self.cut_short or done < games
        # A job with rules of its own numbers its endings in its own way.
        is_own = job.bundle == self.game.sources.bundle()
        return Run(self.game if is_own else runner(job).game, job, batches, counts) if batches else None
