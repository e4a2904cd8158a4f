"""Let bots play numbered games. Game N of a job is the same in whichever batch, thread or process it is played."""

import threading
from array import array
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeVar

from etchdsl.bots.batch_kernel import GAME_ENDED, ROWS, BatchKernel, extendable
from etchdsl.bots.catalog import check_name
from etchdsl.bots.learning.lore import Lore, lore_of
from etchdsl.bots.loops import fault_at
from etchdsl.bots.searcher import Choosers, Searches
from etchdsl.compiler import sites
from etchdsl.compiler.tables import Loan
from etchdsl.diagnostics import Diagnostic, Place, UsageFault, counted
from etchdsl.game.events import Reader
from etchdsl.game.game import Game
from etchdsl.game.options import Options
from etchdsl.game.parts import Event
from etchdsl.machine.backend import Backend, Effort, Listener, Memory, Words
from etchdsl.machine.engines import backend
from etchdsl.machine.instructions import CHANNELS, FAULT_CULPRIT, FAULT_SITE, FAULTED, Region, signed
from etchdsl.machine.metering import meter
from etchdsl.machine.program import Channel
from etchdsl.sources import Bundle

T = TypeVar("T")

RECORDS = Channel.RECORDS.value  # the events `record`
CHOICES = Channel.CHOICES.value  # the events `began`, `ended`, `chose`, `acted` and `rolled`
LINES = Channel.LINES.value  # no events, but `Batch.reached`
_PAYS_FROM = {Effort.HASTY: 0, Effort.PLAIN: 10_000, Effort.THOROUGH: 200_000}  # in random games
_KEPT = 3  # games and runners in one process


class Variation(NamedTuple):
    """How one game differs from the rest of its job."""

    deal: int
    options: dict[str, int | bool | str]
    loans: list[Loan]


class Job(NamedTuple):
    """All that decides a run of games. It can be pickled, and needs no files."""

    bundle: Bundle
    changes: tuple[str, ...]
    options: dict[str, int | bool | str]
    seed: int
    bots: tuple[str, ...]  # one a seat
    engine: str = "native"
    channels: int = 0  # any of RECORDS, CHOICES and LINES
    effort: Effort = Effort.PLAIN
    metered: bool = False
    at_random: int = 0  # a bit for each seat that plays at random in place of its bot. It needs no compiling
    muted: int = 0  # those of the channels that are off for now. Nor does this
    haste: int = 0  # how many times the bots' steps for a choice are halved. Nor does this
    vary: Callable[[Game, int], Variation] | None = None  # by a game's number. Nor does this, but it must be native
    lore: Lore | None = None  # what the bots have learnt, in place of the game's own file
    lore_file: str = ""  # where that is kept

    def taught_as(self, other: "Job") -> "Job":
        return self._replace(lore=other.lore, lore_file=other.lore_file)

    @property
    def is_random(self) -> bool:
        return set(self.bots) == {"random"}

    def for_metering(self) -> "Job":
        """The same games, played more slowly, with their work counted."""
        return self._replace(metered=True, engine="native", effort=Effort.PLAIN)


class Batch(NamedTuple):
    """The outcomes of games `first` onward, in columns. An unfinished game has no winner, no draw and scores of 0."""

    first: int
    winners: "array[int]"  # bit 0 for seat 1, and so on
    drawn: "array[int]"
    scores: list["array[int]"]  # a column for each seat
    choices: "array[int]"  # how many were asked
    endings: "array[int]"  # for `Game.ending`; it means nothing for an unfinished game
    faults: dict[int, Diagnostic]  # the unfinished games, by number
    events: list[list[Event]]  # a list for each game, if the job has channels
    reached: dict[Place, list[int]]  # with LINES, each statement that ran, and the games in which it did
    work: int = 0  # the instructions run in all, if the job is metered
    searches: Searches = Searches()

    @property
    def games(self) -> int:
        return len(self.winners)


def job_for(
    game: Game,
    options: Options | None = None,
    seed: int = 0,
    bots: Sequence[str] = ("random",),
    engine: str = "native",
    channels: int = 0,
    games: int = 0,
) -> Job:
    """`bots` has one name for all seats, or one a seat. `games` is about how many will be played."""
    tidy, players = game.tidy_options(options or {}), game.players(options)
    for bot in bots:
        check_name(bot, game.rules.strategies)
    if len(bots) not in (1, players):
        message = f"{len(bots)} bots were named, and the game has {counted(players, 'seat')}."
        raise UsageFault(f"{message} Name one for all, or one a seat.")
    seated = tuple(bots) * (players // len(bots))
    work = games if set(bots) == {"random"} else max(games, 10) * 1000  # a search costs a thousand games or more
    effort = max(effort for effort, least in _PAYS_FROM.items() if work >= least)
    job = Job(game.sources.bundle(), game.changes, tidy, seed, seated, engine, channels, effort)
    if not game.examples:  # with them, its sites would not be those of another process
        _recall(_games, _version(job), lambda: game)
    return job


def play(job: Job, first: int, count: int) -> Batch:
    """Play games `first` to `first + count - 1`. Threads may call this at once."""
    return runner(job).play(job, first, count)


def answers(job: Job, number: int) -> list[int]:
    """What the bots answered in one game, up to its end or its fault: each is the `answer` of a Choice.

    Start with `game.start(job.seed, job.options, number)` to play them again.
    """
    playing, given = runner(job._replace(channels=CHOICES)), []
    meanings = playing.game.plan.sites

    def listen(site: int, words: Words) -> None:
        if site != GAME_ENDED and isinstance(meanings[site], sites.Choice) and words[3] != 1:
            given.append(words[0])

    playing.call(job, number, 1, listen)
    return given


class Runner:
    """A game made ready for random play, or for any bots. It serves every seed and every setting of the options."""

    def __init__(self, game: Game, job: Job) -> None:
        needed = game.program.to_play if job.is_random else game.program.to_guess
        self.game, self.channels = game, job.channels | needed.value
        self.program = extendable(game.program)
        self.searches = self.program.scratch(len(Searches._fields))
        self.choosers = (
            None if job.is_random else Choosers(self.program, game, job.lore or lore_of(game), self.searches)
        )
        self.kernel = BatchKernel(self.program, self.choosers.by_seat if self.choosers else {})
        self.work = self.program.scratch()
        if job.metered:
            meter(self.program, self.work)
        self.backend = backend(self.program, job.engine, ["batch"], self.channels, job.effort)
        self._fault = cache(partial(fault_at, game))
        self._local = threading.local()

    def call(self, job: Job, first: int, count: int, listener: Listener | None) -> tuple[Memory, int]:
        """Run the kernel, and give this thread's scratch space and the number of faults."""
        if not hasattr(self._local, "scratch"):
            self._local.scratch = self.backend.zeros(self.program.scratch_cells)
        machine, options = self.backend, job.options
        if job.vary:
            first, more_options, loans = job.vary(self.game, first)
            machine, options = self._lent(loans), options | more_options
        state, scratch = machine.memory(self.game.opening(options=options)), self._local.scratch
        opening = self.kernel.opening
        scratch[opening.start : opening.start + opening.size] = state[: opening.size]
        scratch[CHANNELS.start], scratch[self.work.start] = self.channels & ~job.muted, 0
        random_seats = sum(1 << seat for seat, bot in enumerate(job.bots) if bot == "random")
        scratch[self.kernel.at_random.start] = job.at_random | random_seats
        if self.choosers:
            self.choosers.seat(scratch, job.bots, job.haste)
        scratch[self.searches.start : self.searches.start + self.searches.size] = self.backend.zeros(self.searches.size)
        arguments = signed(job.seed), signed(first), count
        faults = machine.call("batch", state, scratch, *arguments, listener=listener)
        if faults == FAULTED:
            raise RuntimeError(self.game.fault(scratch[FAULT_SITE.start], scratch[FAULT_CULPRIT.start]).message)
        return scratch, faults

    def _lent(self, loans: list[Loan]) -> Backend:
        from etchdsl.machine.native import Native

        assert isinstance(self.backend, Native)
        machine, table = self.backend.fork()
        self.game.plan.tables.lend(self.program, table, loans)
        return machine

    def play(self, job: Job, first: int, count: int) -> Batch:
        kernel, chronicle = self.kernel, _Chronicle(self.game, first)
        scores = [array("q") for _ in job.bots]
        batch = Batch(
            first, array("q"), array("q"), scores, array("q"), array("q"), {}, chronicle.games, chronicle.reached
        )
        columns: list[tuple[array[int], Region]] = [
            (batch.winners, kernel.winners), (batch.drawn, kernel.drawn), (batch.choices, kernel.choices),
            (batch.endings, kernel.sites), *zip(scores, kernel.scores, strict=False),
        ]  # fmt: skip
        at_once = 1 if job.vary else ROWS
        for start in range(first, first + count, at_once):
            rows = min(at_once, first + count - start)
            scratch, faults = self.call(job, start, rows, chronicle)
            searches = Searches(*scratch[self.searches.start : self.searches.start + self.searches.size])
            batch = batch._replace(work=batch.work + scratch[self.work.start], searches=batch.searches.plus(searches))
            for column, region in columns:
                column.extend(scratch[region.start : region.start + rows])
            for fault in range(faults):
                row, culprit = scratch[kernel.faulted_rows.start + fault], scratch[kernel.culprits.start + fault]
                batch.faults[start + row] = self._fault(scratch[kernel.sites.start + row], culprit)
        return batch


class _Chronicle:
    """A listener that sorts events into games."""

    def __init__(self, game: Game, first: int) -> None:
        self.game, self.reader, self.first = game, Reader(game), first
        self.games: list[list[Event]] = []
        self.reached: dict[Place, list[int]] = {}

    def __call__(self, site: int, words: Words) -> None:
        if site != GAME_ENDED:
            if isinstance(about := self.reader.sites[site], sites.Line):
                games, number = self.reached.setdefault(about.place, []), self.first + len(self.games)
                if games[-1:] != [number]:
                    games.append(number)
            else:
                self.reader(site, words)
            return
        self.games.append(self.reader.events)
        self.reader.events = []
        if words[0]:  # a fault may have cut a record short
            self.reader = Reader(self.game)


_games: dict[Hashable, Game] = {}
_runners: dict[Hashable, Runner] = {}
_preparing = threading.RLock()


def runner(job: Job) -> Runner:
    """Load and compile, unless this process has just done so for a like job."""

    def prepare() -> Runner:
        return Runner(_recall(_games, _version(job), lambda: Game(job.bundle, job.changes)), job)

    how = job.is_random, job.engine, job.channels, job.effort, job.metered, job.lore
    return _recall(_runners, (_version(job), how), prepare)


def _version(job: Job) -> Hashable:
    return job.bundle.main, job.bundle.library, tuple(job.bundle.files.items()), job.changes


def _recall(kept: dict[Hashable, T], key: Hashable, make: Callable[[], T]) -> T:
    with _preparing:
        kept[key] = kept.pop(key) if key in kept else make()
        if len(kept) > _KEPT:
            del kept[next(iter(kept))]
        return kept[key]
