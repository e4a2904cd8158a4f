"""The speed of random play. Each public function yields the rows of a table, headings first."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from lockstep import Lockstep, adapters

from etchdsl import shipped
from etchdsl.bots.batches import Job, job_for, play
from etchdsl.game import load
from etchdsl.game.options import Options
from etchdsl.playtest.simulation import simulate
from etchdsl.playtest.workers import Workers

Table = Iterator[tuple[str, ...]]
Rate = Callable[[], float]

ROUNDS = 5
ETCH = [sys.executable, "-c", "from etchdsl.commands import main; main()"]
IMPORTS = [sys.executable, "-c", "import lark, pydantic, ruamel.yaml, click"]


def _in_turn(*measures: Rate, rounds: int = ROUNDS) -> list[float]:
    """Each one's median. They take turns, so that a change in the machine's load meets them all."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def _ready(name: str, engine: str = "native", planned: int = 10**7, options: Options | None = None) -> Job:
    job = job_for(load(name), options=options or {}, bots=["random"], engine=engine, games=planned)
    play(job, 0, 5)
    return job


def _etch_rate(job: Job, games: int) -> float:
    """All that `etch simulate --jobs 1` does after compiling, for each second of CPU time."""
    start = time.process_time()
    totals = simulate(Workers(), job, games).totals
    assert totals.finished_games == games
    return games / (time.process_time() - start)


def _open_spiel_rate(adapter: Lockstep, seconds: float = 0.5) -> float:
    """Each whole game is played inside its C++."""
    import pyspiel

    game = pyspiel.load_game(adapter.setups[0].open_spiel)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    start, games = time.process_time(), 0
    while games % 50 or time.process_time() - start < seconds:
        state = game.new_initial_state()
        for action in adapter.opening:
            state.apply_action(action)
        pyspiel.evaluate_bots(state, bots, games)
        games += 1
    return games / (time.process_time() - start)


def _reference_rate(command: list[str], bot: str = "random", games: int = 300_000) -> float:
    result = json.loads(subprocess.check_output([*command, "--bot", bot, "--games", str(games)]))
    return games / float(result["cpu_seconds"])


def peers(reference: list[str] | None, names: Sequence[str] = ()) -> Table:
    yield "random games a second, one core", "Etch", "peer", "ratio"
    rivals: list[tuple[str, Options, str, Rate | str]] = []
    for name, adapter in adapters().items():
        theirs = partial(_open_spiel_rate, adapter) if find_spec("pyspiel") else "install the benchmark extra"
        rivals.append((name, adapter.setups[0].options, "OpenSpiel", theirs))
    in_c = partial(_reference_rate, reference) if reference else "give --reference"
    rivals.append(("etchinstone", {}, "C for that game alone", in_c))
    for name, options, peer, rate in (rival for rival in rivals if not names or rival[0] in names):
        job = _ready(name, options=options)
        ours = partial(_etch_rate, job, max(2000, int(_etch_rate(job, 2000) / 2)))
        if isinstance(rate, str):
            yield f"{name}, beside {peer}", f"{_in_turn(ours)[0]:,.0f}", rate, ""
        else:
            etch, other = _in_turn(ours, rate)
            yield f"{name}, beside {peer}", f"{etch:,.0f}", f"{other:,.0f}", f"{etch / other:.2f}"
    if reference and (not names or "etchinstone" in names):
        play(job := job_for(load("etchinstone"), bots=["quick"], games=10**6), 0, 1)
        etch, other = _in_turn(partial(_etch_rate, job, 200), partial(_reference_rate, reference, "greedy", 5000))
        yield (
            "etchinstone by `quick`, beside that program's greedy bot",
            f"{etch:,.0f}",
            f"{other:,.0f}",
            f"1/{other / etch:.0f}",
        )


def in_lockstep(names: Sequence[str] = (), count: int = 1000) -> Table:
    """It stops at the first difference, and says what it is."""
    yield "in lockstep with OpenSpiel", "games that agree", "choices compared"
    if not find_spec("pyspiel"):
        yield "install the benchmark extra", "", ""
        return
    for name, adapter in adapters().items():
        if not names or name in names:
            game = load(adapter.rules, engine="native")
            yield name, f"{count:,}", f"{sum(adapter.play(game, number).compared for number in range(count)):,}"


def games() -> Table:
    yield "random games a second, one core", "choices a game", "native", "interpreter"
    for name in shipped.games():
        native, interpreter = _ready(name), _ready(name, "interpreter")
        play(interpreter, 0, 50)  # so that the rarer functions are translated too
        fast, slow = _in_turn(partial(_etch_rate, native, 30_000), partial(_etch_rate, interpreter, 50), rounds=3)
        yield name, f"{statistics.mean(play(native, 0, 1000).choices):.0f}", f"{fast:,.0f}", f"{slow:,.0f}"


def cores() -> Table:
    yield "random games a second, by the clock", "one core", "two cores", "ratio"

    def rate(job: Job, jobs: int, games: int = 300_000) -> float:
        return games / simulate(Workers(jobs), job, games).seconds

    for name in "hearts", "etchinstone":
        job = _ready(name)
        one, two = _in_turn(partial(rate, job, 1), partial(rate, job, 2), rounds=3)
        yield name, f"{one:,.0f}", f"{two:,.0f}", f"{two / one:.2f}"


def _cpu_seconds(command: list[str], environment: dict[str, str]) -> float:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime


def edit_to_result() -> Table:
    yield "to the result of 1,000 random etchinstone games", "seconds", "the imports", "ratio"
    with tempfile.TemporaryDirectory() as scratch:
        for folder in "rules", "cards":
            shutil.copytree(shipped.ROOT / folder, Path(scratch, folder))
        rules = Path(scratch, "rules", "etchinstone.rules")
        # As in an installed copy, Python keeps its bytecode.
        environment = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": scratch,
            "XDG_CACHE_HOME": scratch,
        }
        command = [*ETCH, "simulate", str(rules), "--bot", "random", "--games", "1000"]
        for first_run in command, IMPORTS:
            _cpu_seconds(first_run, environment)

        def edited(file: Path) -> float:
            with file.open("a", encoding="utf-8") as text:
                text.write("# An edit, as the caches see it.\n")
            return _cpu_seconds(command, environment)

        for title, file in ("rules", rules), ("card", Path(scratch, "cards", "etchinstone", "dragons.yaml")):
            etch, imports = _in_turn(partial(edited, file), partial(_cpu_seconds, IMPORTS, environment))
            yield f"from a {title} edit", f"{etch:.2f}", f"{imports:.2f}", f"{etch / imports:.1f}"


def _peak_megabytes(words: list[str]) -> float:
    """The resident memory of a command and its workers together. Pages that they share count for each."""
    import psutil

    peak = 0
    with psutil.Popen([*ETCH, *words], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            try:
                peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children(recursive=True)]))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.02)
    assert command.returncode == 0
    return peak / 1e6


def memory() -> Table:
    yield "random etchinstone games, two cores", "peak memory"
    if not find_spec("psutil"):
        yield "install the benchmark extra", ""
        return
    for count, log in (1000, False), (10_000_000, False), (1000, True), (20_000, True):
        words = ["simulate", "etchinstone", "--bot", "random", "--jobs", "2", "--games", str(count)]
        peak = _peak_megabytes(words + ["--log", os.devnull] * log)
        yield f"{count:,}{', with --log' * log}", f"{peak:.0f} MB"
