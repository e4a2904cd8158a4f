"""What a long run owes the person waiting: a progress bar, and a clean stop."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 0.5  # a run shorter than this shows no bar


@contextmanager
def progress(total: int, label: str = "Playing", in_games: bool = True) -> Iterator[Callable[[int], None]]:
    """Yields a function to tell of more games done. The bar is on standard error, if that is a terminal.

    A run of unlike games counts in some other unit, and shows only a percentage.
    """
    start, done = time.monotonic(), 0
    show: Callable[[int], None] | None = None

    def advance(games: int) -> None:
        nonlocal done, show
        done += games
        if show is None and sys.stderr.isatty() and time.monotonic() - start > QUIET_SECONDS and done < total:
            show = stack.enter_context(_bar(total, done, label, in_games))
        if show:
            show(done)

    with ExitStack() as stack:
        yield advance


@contextmanager
def _bar(total: int, done: int, label: str, in_games: bool) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    columns = (
        "{task.description}",
        BarColumn(),
        "{task.completed:,} of {task.total:,} games" if in_games else "{task.percentage:.0f}%",
        TimeRemainingColumn(),
        "left",
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total, completed=done)
        yield lambda completed: bar.update(task, completed=completed)


def _quit(*_: object) -> None:
    if sys.stderr.isatty():
        os.write(sys.stderr.fileno(), b"\x1b[?25h\n")  # the bar hides the cursor
    os._exit(128 + signal.SIGINT)


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """The first Ctrl-C only sets the event, so that the caller can stop between batches. A second one ends the
    process, since a game in native code cannot be interrupted."""
    requested = threading.Event()

    def request(*_: object) -> None:
        requested.set()
        signal.signal(signal.SIGINT, _quit)

    ours = threading.current_thread() is threading.main_thread()
    ours = ours and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if ours:
        signal.signal(signal.SIGINT, request)
    try:
        yield requested
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
