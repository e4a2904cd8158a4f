"""Spread a job's games over the cores, and hand back the results in order."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from typing import TypeVar

from etchdsl.bots.batches import Batch, Job, play, runner

T = TypeVar("T")

BATCH_SECONDS = 0.05  # Ctrl-C waits for the batches under way, and their events wait in memory
PROCESS_SECONDS = 3.0  # a process must load the game again, so it needs this much work to earn its start
WARMING = 50  # the first games are slow, and say little about the rest
AHEAD = 3  # batches handed out for each worker, so that one long game does not leave the others idle


def spread(
    job: Job,
    games: int,
    jobs: int,
    digest: Callable[[Batch], T],
    first: int = 0,
    pool: Executor | None = None,
    seconds: float | None = None,
) -> Generator[T, None, None]:
    """Yield `digest(batch)` for batches that cover games `first` to `first + games - 1`. Close it to stop early.

    The digest runs beside the games, perhaps in another process, so it must be picklable. The batches' sizes follow
    the clock, so nothing should depend on them. `pool`, with `jobs` workers, replaces this machine's cores.
    `seconds` is how long a batch should take, where a far pool needs longer ones.
    """
    workers, size, played, end = jobs, 1, 0, first + games
    in_python = pool is None and _holds_the_gil(job)
    waiting: deque[Future[tuple[T, int, float]]] = deque()
    with ExitStack() as stack:
        if pool is None:
            runner(job)
            jobs = min(jobs, os.cpu_count() or 1)
            workers = 1 if in_python else jobs
            pool = ThreadPoolExecutor(workers)
            stack.callback(pool.shutdown, cancel_futures=True)
        pools = cycle([pool])
        stack.callback(lambda: [future.cancel() for future in waiting])
        while waiting or first < end:
            while first < end and len(waiting) < AHEAD * workers:
                count = min(size, -(-(end - first) // workers))
                waiting.append(next(pools).submit(_work, job, first, count, digest))
                first += count
            result, count, seconds_a_game = waiting.popleft().result()
            yield result
            played += count
            size = min(4 * size, max(1, int((seconds or BATCH_SECONDS) / seconds_a_game)))
            worthwhile = min(jobs, int((end - first) * seconds_a_game / PROCESS_SECONDS))
            if in_python and played > WARMING and worthwhile > 1:
                in_python, workers, others = False, worthwhile, _processes(worthwhile - 1)
                stack.callback(others.shutdown, cancel_futures=True)
                pools = cycle([pool] + [others] * (workers - 1))


def _holds_the_gil(job: Job) -> bool:
    """If so, only processes add speed. Native play frees it, but reading events takes far longer than random play."""
    return job.engine == "interpreter" or (job.channels != 0 and set(job.bots) == {"random"})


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
