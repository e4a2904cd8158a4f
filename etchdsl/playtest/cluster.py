"""Play batches on a Dask cluster. A batch carries its game, so the workers need no files."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import etchdsl
from etchdsl import shipped
from etchdsl.diagnostics import UsageFault

T = TypeVar("T")

WAIT_SECONDS = 15  # for the scheduler to answer, for a first worker, and for another once all are gone
_SAME_ETCH = "Install the same Etch, with `cluster`, for the scheduler and every worker."


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int, Callable[[], None]]]:
    """The cluster, its threads, and a check to make while waiting. Dask gives a dead worker's batches to others."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import resolve_address
    except ImportError:
        raise UsageFault("--cluster needs Dask. Install it with: pip install 'dask[distributed]'") from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        try:
            resolve_address(address)  # a client is slow to give up on a misspelt address
            client = Client(address, timeout=WAIT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
            client = stack.enter_context(client)
        except (OSError, ValueError):
            hint = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
            raise UsageFault(f"no Dask scheduler answers at {address}. {hint}") from None
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise UsageFault(f"the cluster has no workers. Start some with: dask worker {address}") from None
        pool = _SameEtch(client.get_executor(pure=False))
        try:
            client.run(_checked, fingerprint(), int)
        except (ImportError, AttributeError):
            raise UsageFault(f"a worker cannot load Etch. {_SAME_ETCH}") from None
        empty_since: float | None = None

        def watch() -> None:
            """Dask would wait for ever for a new worker."""
            nonlocal empty_since
            try:
                empty_since = None if client.nthreads() else empty_since or time.monotonic()
            except OSError:
                raise silent from None
            if empty_since and time.monotonic() - empty_since > WAIT_SECONDS:
                raise UsageFault(f"the cluster's last worker has gone. Start some with: dask worker {address}")

        silent = UsageFault(f"the scheduler at {address} stopped answering.")
        try:
            yield pool, sum(client.nthreads().values()), watch
        except KilledWorker:
            raise UsageFault("worker after worker died on the same batch. Give each one 500 MB or more.") from None
        except Exception:
            if client.status != "running":
                raise silent from None
            raise


class _SameEtch(Executor):
    """Refuses a worker with other code, even one that joins late: it would play other games."""

    def __init__(self, pool: Executor) -> None:
        self._pool = pool

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        # Inside a partial, the arguments are not taken apart as a task graph.
        return self._pool.submit(_checked, fingerprint(), partial(fn, *args, **kwargs))


def _checked(wanted: str, task: Callable[[], T]) -> T:
    if fingerprint() != wanted:
        raise UsageFault(f"a worker runs another version of Etch, so its games could differ. {_SAME_ETCH}")
    return task()


@cache
def fingerprint() -> str:
    sources = sorted(Path(etchdsl.__file__).parent.rglob("*.py"), key=Path.as_posix)
    text = "".join(file.read_text(encoding="utf-8") for file in [*sources, shipped.GRAMMAR])
    return hashlib.sha256(text.encode()).hexdigest()
