"""Where a study's games are played, and how many of them fit its time."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from etchdsl.bots.batches import Batch, Job
from etchdsl.playtest.spreading import spread

T = TypeVar("T")

# Counted instructions stand in for the clock, so that a default run is the same size everywhere.
WORK_A_SECOND = 10_000_000_000  # on one core; the shipped games all come within a third of this
WORK_A_GAME = 20_000  # for adding it up
WORK_AN_EVENT = 150_000  # Python reads events, on one core however many there are
PILOT_GAMES, PILOT_SECONDS = 64, 0.3
MANY = 100_000  # the most games in a default run; they fix a win rate to a third of a point


class Workers(NamedTuple):
    pool: Executor | None
    size: int
    batch_seconds: float | None = None

    def play(self, job: Job, games: int, digest: Callable[[Batch], T], first: int = 0) -> Generator[T, None, None]:
        return spread(job, games, self.size, digest, first, self.pool, self.batch_seconds)

    def seconds_a_game(self, job: Job) -> float:
        """What one game costs a core. It comes from counting the work in the first few, so it is the same anywhere."""
        games = work = 0
        while games < PILOT_GAMES and work < PILOT_SECONDS * WORK_A_SECOND:
            more = max(2, games)
            work += sum(self.play(job.for_metering(), more, _work, games))
            games += more
        return work / games / WORK_A_SECOND


@contextmanager
def workers(jobs: int, engine: str = "native", cluster: str | None = None) -> Iterator[Workers]:
    """This machine's cores, or a Dask cluster's."""
    if cluster is not None:
        from etchdsl.playtest.cluster import BATCH_SECONDS, connect

        with connect(cluster) as (far, threads):
            yield Workers(far, threads, BATCH_SECONDS)
    elif engine == "native":  # threads share one compiled game, where each process would hold its own
        with ThreadPoolExecutor(jobs) as pool:
            yield Workers(pool, jobs)
    else:
        yield Workers(None, jobs)


def _work(batch: Batch) -> int:
    return batch.work + WORK_A_GAME * batch.games + WORK_AN_EVENT * sum(map(len, batch.events))


def round_games(games: float, least: int = 1, most: int = MANY) -> int:
    """The nearest number that is easy to say."""
    power = 10 ** (len(str(int(games))) - 1)
    steps = (int(step * power) for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return max(least, min(most, min(steps, key=lambda step: abs(step - games))))
