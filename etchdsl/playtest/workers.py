"""Play a job's games on this machine's cores or on a cluster, and hand back the results in order."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from itertools import cycle
from typing import NamedTuple, TypeVar

from etchdsl.bots.batches import Batch, Job, play, runner
from etchdsl.playtest.progress import Advance

T = TypeVar("T")

BATCH_SECONDS = 0.05  # Ctrl-C waits for the batches under way, and their events wait in memory
CLUSTER_BATCH_SECONDS = 0.5  # far longer than a task takes to send
PROCESS_SECONDS = 3.0  # a process must load the game again, so it needs this much work to pay
PROCESSES = 61  # the most that a pool may have on Windows
WARMING = 50  # the first games are slow, and say little about the rest
WATCH_SECONDS = 0.25  # between looks at the cluster and at Ctrl-C, which on Windows cannot end a wait
AHEAD = 3  # batches handed out for each worker, so that one long game leaves nobody idle


class Workers(NamedTuple):
    size: int = 1
    cluster: Executor | None = None
    watch: Callable[[], None] = lambda: None  # raises if waiting for a batch has become hopeless

    @property
    def threads(self) -> int:
        """For work that stays on this machine."""
        return min(self.size, os.cpu_count() or 1)

    def prepare(self, job: Job) -> None:
        """Load and compile now, if the games are to be played here."""
        if self.cluster is None:
            runner(job)

    def play(
        self,
        job: Job,
        games: int,
        digest: Callable[[Batch], T],
        first: int = 0,
        advance: Advance | None = None,
        stopping: Callable[[], bool] = lambda: False,
    ) -> Generator[T, None, None]:
        """Yield `digest(batch)` for batches that cover the games in order. Close it to stop early.

        The digest runs beside the games, perhaps in another process, so it must be picklable. The
        batches' sizes follow the clock, so nothing should depend on them.
        """
        self.prepare(job)
        cores = self.threads
        wants_processes = self.cluster is None and _holds_the_gil(job)
        waiting: deque[Future[tuple[T, int, float]]] = deque()
        with ExitStack() as stack:
            if self.cluster is None:
                busy, batch_seconds = 1 if wants_processes else cores, BATCH_SECONDS
                pool: Executor = ThreadPoolExecutor(busy)  # threads share one compiled game
                stack.callback(pool.shutdown, cancel_futures=True)
            else:
                pool, busy, batch_seconds = self.cluster, self.size, CLUSTER_BATCH_SECONDS
            stack.callback(lambda: [future.cancel() for future in waiting])
            pools = cycle([pool])
            size, played, end = 1, 0, first + games
            while waiting or first < end:
                while first < end and len(waiting) < AHEAD * busy:
                    count = min(size, (end - first + busy - 1) // busy)
                    waiting.append(next(pools).submit(_work, job, first, count, digest))
                    first += count
                while not wait([waiting[0]], WATCH_SECONDS).done:
                    if self.cluster and stopping():  # here, the batches under way must end in any case
                        return
                    self.watch()
                result, count, seconds_a_game = waiting.popleft().result()
                if advance:
                    advance(count)
                yield result
                played += count
                size = min(4 * size, max(1, int(batch_seconds / seconds_a_game)))
                worthwhile = min(cores, PROCESSES, int((end - first) * seconds_a_game / PROCESS_SECONDS))
                if wants_processes and played > WARMING and worthwhile > 1:
                    wants_processes, busy = False, worthwhile
                    processes = _processes(busy - 1)
                    stack.callback(processes.shutdown, cancel_futures=True)
                    pools = cycle([pool] + [processes] * (busy - 1))


@contextmanager
def open_workers(jobs: int, cluster: str | None = None) -> Iterator[Workers]:
    """So many of this machine's cores, or the Dask cluster at an address."""
    if cluster is None:
        yield Workers(jobs)
        return
    from etchdsl.playtest.cluster import connect

    with connect(cluster) as (pool, threads, watch):
        yield Workers(threads, pool, watch)


def _holds_the_gil(job: Job) -> bool:
    """If so, only processes add speed. Reading events takes far longer than native random play."""
    return job.engine == "interpreter" or (job.channels != job.muted and job.is_random)


def _work(job: Job, first: int, count: int, digest: Callable[[Batch], T]) -> tuple[T, int, float]:
    runner(job)
    start = time.perf_counter()
    result = digest(play(job, first, count))
    return result, count, max(time.perf_counter() - start, 1e-6) / count


def _processes(workers: int) -> Executor:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends if the parent is killed."""
    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
