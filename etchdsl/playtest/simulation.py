"""Play a job's games, and add up what happened."""

import json
import time
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import IO, Any, NamedTuple

from etchdsl.bots.batches import CHOICES, RECORDS, Batch, Job, play
from etchdsl.diagnostics import Diagnostic, Sort
from etchdsl.playtest.progress import Advance
from etchdsl.playtest.totals import Totals
from etchdsl.playtest.usage import phases_begun
from etchdsl.playtest.workers import Workers

_ENOUGH = 10  # games without an end, to give up on the rest
TIMED = 200  # games whose phases are counted. Reading their events takes time


class Simulation(NamedTuple):
    totals: Totals
    wanted: int  # games
    seconds: float  # spent playing, without loading and compiling
    phases: list[Counter[str]]  # how often each began, in each finished game of those that were timed

    @property
    def interrupted(self) -> bool:
        return self.totals.games < self.wanted


def simulate(
    workers: Workers,
    job: Job,
    games: int,
    log: IO[bytes] | None = None,
    advance: Advance | None = None,
    stopping: Callable[[], bool] = lambda: False,
    may_give_up: bool = False,
    timed: int = 0,
) -> Simulation:
    """Play so many games, or until `stopping` says so. The log gets a line of JSON a record."""
    muted, timed = CHOICES if timed else 0, min(timed, games)
    job = job._replace(channels=(RECORDS if log else 0) | muted, muted=muted)
    workers.prepare(job)
    totals, start, phases = Totals(job), time.perf_counter(), []

    def play_all() -> Generator[tuple[Totals, bytes, list[Counter[str]]], None, None]:
        yield from workers.play(job._replace(muted=0), timed, partial(_digest, job), 0, advance, stopping)
        if not stopping():
            yield from workers.play(job, games - timed, partial(_digest, job), timed, advance, stopping)

    with closing(play_all()) as results:
        for part, lines, begun in results:
            if may_give_up and not totals.games and games > _ENOUGH and _runs_away(job, part):
                return simulate(workers, job, _ENOUGH, log, advance, stopping)
            totals.add(part)
            phases += begun
            if log:
                log.write(lines)
                log.flush()
            if stopping():
                break
        if stopping() and not totals.games:  # there is nothing to sum up
            raise KeyboardInterrupt
        return Simulation(totals, games, time.perf_counter() - start, phases)


def _runs_away(job: Job, opening: Totals) -> bool:
    """Whether the first games all have to be stopped. Each takes as long as thousands that end."""
    if not any(_is_endless(fault.diagnostic) for fault in opening.faults):
        return False
    faults = play(job._replace(muted=job.channels), 0, _ENOUGH).faults.values()
    return sum(map(_is_endless, faults)) == _ENOUGH


def _is_endless(fault: Diagnostic) -> bool:
    return fault.sort in (Sort.RUNAWAY, Sort.REPEATED)


def _digest(job: Job, batch: Batch) -> tuple[Totals, bytes, list[Counter[str]]]:
    """Summed beside the games, so that a cluster has little to send."""
    totals = Totals(job)
    totals.add_batch(batch)
    finished = (events for number, events in enumerate(batch.events, batch.first) if number not in batch.faults)
    return totals, log_lines(batch), list(filter(None, map(phases_begun, finished)))


def log_lines(batch: Batch) -> bytes:
    lines: list[dict[str, Any]] = []
    for number, events in enumerate(batch.events, batch.first):
        records = (event for event in events if event.kind == "record" and event.name)
        lines += [{"game": number, "event": event.name, **event.fields} for event in records]
        if fault := batch.faults.get(number):
            fields = {"place": str(fault.place), "message": fault.message}
            lines.append({"game": number, "event": "fault", **fields})
    return "".join(json.dumps(line) + "\n" for line in lines).encode()
