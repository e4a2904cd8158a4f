"""How many games fit a run's time. Counted instructions stand in for the clock, so that a default
run is the same size everywhere. The clock only ends one that runs far behind."""

import os
import time
from collections.abc import Callable

from etchdsl.bots.batches import Batch, Job
from etchdsl.game import Game
from etchdsl.machine.backend import Effort
from etchdsl.playtest.workers import Workers

WORK_A_SECOND = 10_000_000_000  # on one core; the shipped games all come within a third of this
PLAIN_TIMES = 1.4  # so much slower is code that was compiled with less effort
WORK_A_GAME = 20_000  # for adding it up
WORK_AN_EVENT = 150_000  # for reading it in Python
COMPILED_A_SECOND = 10_000  # instructions
PILOT_GAMES, PILOT_SECONDS = 64, 1  # the trial ends at either
GRACE_SECONDS = 45
OVERRUN = 1.3
MANY = 100_000  # the most games in a default run; they fix a win rate to a third of a point


class Deadline:
    """When a run of so many seconds of one core should be over, with time to compile."""

    def __init__(self, workers: Workers, core_seconds: float) -> None:
        cores = min(2, workers.size, os.cpu_count() or 1)
        self.end = time.monotonic() + core_seconds / cores + GRACE_SECONDS

    def has_passed(self) -> bool:
        return time.monotonic() > self.end

    def for_part(self, share: float, spare_seconds: float = 0) -> Callable[[], bool]:
        """Gives a test of whether a part that starts now has run far over its share of the time left."""
        end = (now := time.monotonic()) + OVERRUN * share * (self.end - now) + spare_seconds
        return lambda: self.has_passed() or time.monotonic() > end


def seconds_a_game(workers: Workers, job: Job) -> float:
    """What one game costs a core, by the work in the first few."""
    games = work = 0
    while games < PILOT_GAMES and work < PILOT_SECONDS * WORK_A_SECOND:
        more = max(2, games)
        work += sum(workers.play(job.for_metering(), more, _work, games))
        games += more
    return work / games / WORK_A_SECOND * (1 if job.effort is Effort.THOROUGH else PLAIN_TIMES)


def seconds_to_compile(game: Game) -> float:
    functions = game.program.functions.values()
    return 1 + sum(len(block) for function in functions for block in function.blocks) / COMPILED_A_SECOND


def _work(batch: Batch) -> int:
    return batch.work + WORK_A_GAME * batch.games + WORK_AN_EVENT * sum(map(len, batch.events))


def round_games(games: float, least: int = 1, most: int = MANY) -> int:
    """The nearest number that is easy to say."""
    power = 10 ** (len(str(int(games))) - 1)
    steps = (int(step * power) for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return max(least, min(most, min(steps, key=lambda step: abs(step - games))))
