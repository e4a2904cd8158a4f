"""Spread a job's games over the cores, and hand back the results in order."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import TypeVar

from etchdsl.game.batches import Batch, Job, play, runner

T = TypeVar("T")

BATCH_SECONDS = 0.05  # Ctrl-C waits for the batches under way, and their events wait in memory
PROCESS_SECONDS = 3.0  # a process must load the game again, so it needs this much work to earn its start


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
    # Native play frees the GIL. Events and the interpreter hold it, so for them only processes add speed.
    in_python = pool is None and (job.channels != 0 or job.engine == "interpreter")
    workers, size, end = 1 if in_python else jobs, 1, first + games
    waiting: deque[Future[tuple[T, float]]] = deque()
    with ExitStack() as stack:
        if pool is None:
            runner(job)
            pool = stack.enter_context(ThreadPoolExecutor(workers))
        stack.callback(lambda: [future.cancel() for future in waiting])
        while waiting or first < end:
            while first < end and len(waiting) < 2 * workers:
                count = min(size, -(-(end - first) // workers))
                waiting.append(pool.submit(_work, job, first, count, digest))
                first += count
            result, seconds_a_game = waiting.popleft().result()
            yield result
            fitting = max(1, int((seconds or BATCH_SECONDS) / seconds_a_game))
            warm, size = fitting <= 4 * size, min(fitting, 4 * size)
            worthwhile = min(jobs, int((end - first) * seconds_a_game / PROCESS_SECONDS))
            if in_python and warm and worthwhile > 1 and games - (end - first) > 20:
                in_python, workers = False, worthwhile
                pool = _processes(workers)
                stack.callback(pool.shutdown, cancel_futures=True)


def _work(job: Job, first: int, count: int, digest: Callable[[Batch], T]) -> tuple[T, float]:
    runner(job)
    start = time.perf_counter()
    result = digest(play(job, first, count))
    return result, max(time.perf_counter() - start, 1e-6) / count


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
