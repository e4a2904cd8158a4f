"""What a long run owes the person waiting: a progress bar, and a clean stop."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

Advance = Callable[[int], None]  # hears of more games done

QUIET_SECONDS = 0.5  # a run shorter than this shows no bar


@contextmanager
def progress(total: int, label: str = "Playing", in_games: bool = True) -> Iterator[Advance]:
    """The bar is on standard error, if that is a terminal.

    A run of unlike games counts in some other unit, and shows only a percentage.
    """
    start, done = time.monotonic(), 0
    show: Callable[[int], None] | None = None

    def advance(games: int) -> None:
        nonlocal done, show
        done += games
        is_long = time.monotonic() - start > QUIET_SECONDS and done < total
        if show is None and is_long and sys.stderr.isatty():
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
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total, completed=done)
        yield lambda completed: bar.update(task, completed=completed)


@contextmanager
def stop_requests(save: Callable[[], None]) -> Iterator[threading.Event]:
    """The first Ctrl-C only sets the event, so that the caller can stop between batches.

    A second one calls `save` and ends the process, since native code cannot be interrupted.
    """
    requested = threading.Event()

    def request(*_: object) -> None:
        requested.set()
        signal.signal(signal.SIGINT, end_now)

    def end_now(*_: object) -> None:
        try:
            if sys.stderr.isatty():
                os.write(sys.stderr.fileno(), b"\x1b[?25h\n")  # the bar hides the cursor
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # a third must not cut the saving short
            save()
        finally:
            os._exit(128 + signal.SIGINT)

    ours = threading.current_thread() is threading.main_thread()
    ours = ours and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if ours:
        signal.signal(signal.SIGINT, request)
    try:
        yield requested
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
