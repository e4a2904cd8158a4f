"""Play a job's games, and add up what happened."""

import json
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import IO, Any, NamedTuple

from etchdsl.bots import loops
from etchdsl.bots.batches import RECORDS, Batch, Job, play
from etchdsl.compiler.guard import RUNAWAYS
from etchdsl.diagnostics import Diagnostic
from etchdsl.playtest.progress import Advance
from etchdsl.playtest.totals import Totals
from etchdsl.playtest.workers import Workers

_ENOUGH = 10  # games without an end, to give up on the rest


class Simulation(NamedTuple):
    totals: Totals
    wanted: int  # games
    seconds: float  # spent playing, without loading and compiling

    @property
    def interrupted(self) -> bool:
        return self.totals.games < self.wanted


def simulate(
    workers: Workers,
    job: Job,
    games: int,
    first: int = 0,
    log: IO[bytes] | None = None,
    advance: Advance | None = None,
    stopping: Callable[[], bool] = lambda: False,
    may_give_up: bool = False,
) -> Simulation:
    """Play so many games, or until `stopping` says so. The log gets a line of JSON a record."""
    job = job._replace(channels=RECORDS if log else 0)
    workers.prepare(job)
    totals, start = Totals(job), time.perf_counter()
    with closing(workers.play(job, games, partial(_digest, job), first, advance, stopping)) as results:
        for part, lines in results:
            if may_give_up and not totals.games and games > _ENOUGH and _runs_away(job, part, first):
                return simulate(workers, job, _ENOUGH, first, log, advance, stopping)
            totals.add(part)
            if log:
                log.write(lines)
                log.flush()
            if stopping():
                break
        if stopping() and not totals.games:  # there is nothing to sum up
            raise KeyboardInterrupt
        return Simulation(totals, games, time.perf_counter() - start)


def _runs_away(job: Job, opening: Totals, first: int) -> bool:
    """Whether the first games all have to be stopped. Each takes as long as thousands that end."""
    if not any(_is_endless(fault.diagnostic) for fault in opening.faults):
        return False
    faults = play(job._replace(channels=0), first, _ENOUGH).faults.values()
    return sum(map(_is_endless, faults)) == _ENOUGH


def _is_endless(fault: Diagnostic) -> bool:
    return fault.message in RUNAWAYS or fault.hint == loops.HINT


def _digest(job: Job, batch: Batch) -> tuple[Totals, bytes]:
    """Summed beside the games, so that a cluster has little to send."""
    totals = Totals(job)
    totals.add_batch(batch)
    return totals, log_lines(batch)


def log_lines(batch: Batch) -> bytes:
    lines: list[dict[str, Any]] = []
    for number, events in enumerate(batch.events, batch.first):
        records = (event for event in events if event.kind == "record" and event.name)
        lines += [{"game": number, "event": event.name, **event.fields} for event in records]
        if fault := batch.faults.get(number):
            fields = {"place": str(fault.place), "message": fault.message}
            lines.append({"game": number, "event": "fault", **fields})
    return "".join(json.dumps(line) + "\n" for line in lines).encode()
