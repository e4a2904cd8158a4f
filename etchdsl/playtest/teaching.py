"""See that the bots have learnt a game before they play it.

What they know follows from the game's files alone. The cache only spares them from learning it twice.
"""

import hashlib
import json
import math
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path

import platformdirs

from etchdsl import files, shipped
from etchdsl.bots.batches import Job
from etchdsl.bots.goals import is_long
from etchdsl.bots.learning.lore import Lore, lore_of, read
from etchdsl.diagnostics import Faults
from etchdsl.game import Game
from etchdsl.game.loading import learnt_file
from etchdsl.game.options import Options
from etchdsl.machine.instructions import mix
from etchdsl.playtest.progress import progress
from etchdsl.sources import read_disk

Version = tuple[Game, Options]

_MOST_MIXES = 200  # of the options' values
_MOST_LOST = 0.1  # of the weights
_KEEP = "The bots have learnt this game. After `etch train`, they know it at the table too, and adapt to edits."


def taught(threads: int, runs: Sequence[tuple[Game, Job]]) -> list[Job]:
    """The jobs, with one bot for them all. So where two runs differ, the games do, and not the luck of their bots."""
    learning = ((game, job.options) for game, job in runs if not game.rules.aim and not job.is_random)
    pupils = list({_checksum([version]): version for version in learning}.values())
    if not pupils:
        return [job for _, job in runs]
    own = next((lore for game, _ in pupils if (lore := lore_of(game))), None)
    lore, file = _lore_for(threads, pupils, own, _KEEP)
    return [job if game.rules.aim else job._replace(lore=lore, lore_file=file) for game, job in runs]


def trained(threads: int, game: Game, options: Options, minutes: float | None, all_options: bool) -> Lore:
    """Without minutes, what the bots learn by themselves. With `all_options`, those that are not given are mixed."""
    mixed = tuple(
        name for name, option in game.options.items() if all_options and option.values and name not in options
    )
    mixes = _mixes(game, mixed)
    versions = [(game, options)] * (len(mixes) // 2) + [(game, {**options, **each}) for each in mixes]
    own = lore_of(game)
    if minutes is None and not all_options:
        # A file without weights is tried again, since the game may have grown.
        lore = _lore_for(threads, versions, own if own and own.weights else None, "")[0]
        mixed = lore.mixed
    else:
        lore = _study(threads, versions, own or Lore(), minutes)
    version = _checksum([(game, {name: value for name, value in options.items() if name not in mixed})])
    return lore.model_copy(update={"version": version, "mixed": mixed})


def _mixes(game: Game, names: Sequence[str]) -> list[Options]:
    """Every setting of these options, or a sample. What is best with one of them may depend on another."""
    listed = {name: game.options[name].values for name in names}
    if math.prod(map(len, listed.values())) <= _MOST_MIXES:
        return [dict(zip(listed, values, strict=True)) for values in product(*listed.values())]
    return [
        {name: values[mix(number, place) % len(values)] for place, (name, values) in enumerate(listed.items())}
        for number in range(_MOST_MIXES)
    ]


def _lore_for(threads: int, versions: Sequence[Version], lore: Lore | None, when_learnt: str) -> tuple[Lore, str]:
    """It starts from the game's own lore, if there is one. It also gives the cached file, unless that one serves."""
    file = ""
    if lore is None or _is_outgrown(lore, versions):
        first, options = versions[0]
        if not is_long(first):
            return Lore(), ""
        plain = [(Game(first.sources.bundle()) if first.changes else first, options)]
        lore, file = _kept(plain, Lore(), lambda: _study(threads, plain, Lore()), when_learnt)
    if not lore.weights or all(_is_known(lore, version) for version in versions):
        return lore, file if lore.weights else ""
    start = lore
    return _kept(versions, start, lambda: _study(threads, versions, start, adapting=True), "")


def _is_known(lore: Lore, version: Version) -> bool:
    game, options = version
    options = {name: value for name, value in options.items() if name not in lore.mixed}
    main = Path(game.sources.main).resolve()
    if main.parent == shipped.RULES.resolve() and game.learnt == learnt_file(game.sources.main) and not game.changes:
        return _checksum([(game, options)]) == _checksum([(game, {})])  # these never wait for a mended line
    return lore.version == _checksum([(game, options)])


def _is_outgrown(lore: Lore, versions: Sequence[Version]) -> bool:
    """Weights go by name. Once many names have changed, adapting would not make up for those that are lost."""
    if not lore.weights or any(_is_known(lore, version) for version in versions):
        return False
    from etchdsl.bots.learning.features import Features

    names = {name for game in {game for game, _ in versions} for name in Features(game.plan, lore.prices).names}
    return len(lore.weights.keys() - names) > _MOST_LOST * len(lore.weights)


def _study(
    threads: int, versions: Sequence[Version], start: Lore, minutes: float | None = None, adapting: bool = False
) -> Lore:
    # These bring numpy, for which a run that learns nothing should not wait.
    from etchdsl.bots.learning.course import A_MINUTE, ADAPTING, FIRST, Learner
    from etchdsl.bots.learning.school import School

    course = A_MINUTE.times(minutes) if minutes else ADAPTING if adapting else FIRST
    schools: dict[Game, School] = {}
    shown = 0
    with ThreadPoolExecutor(threads) as pool, progress(1000, "Learning", in_games=False) as advance:

        def show(done: float) -> None:
            nonlocal shown
            advance(int(1000 * done) - shown)
            shown = int(1000 * done)

        prices = start.prices
        for game in dict.fromkeys(game for game, _ in versions):
            schools[game] = School(game, prices, not start.weights, is_lasting=course.work >= A_MINUTE.work)
            prices = schools[game].features.prices
        start = start.model_copy(update={"prices": prices})
        classes = [schools[game].under(options) for game, options in versions]
        learner = Learner(classes, start, pool, show)
        if adapting and learner.meets_much_that_is_new():  # then what they knew is only a place to start from
            course, learner = FIRST, Learner(classes, start.model_copy(update={"games": 0}), pool, show)
        return learner.adapt(course) if start.weights else learner.learn(course)


def _kept(versions: Sequence[Version], start: Lore, study: Callable[[], Lore], when_learnt: str) -> tuple[Lore, str]:
    checksum = _checksum(versions)
    name = hashlib.sha256(_own_code() + checksum.encode() + start.written()).hexdigest()[:24]
    path = platformdirs.user_cache_path("etch") / "bots" / f"{name}.bots"
    with suppress(OSError, Faults):
        if path.is_absolute():
            return read(read_disk(str(path)), str(path)), str(path)
    lore = study().model_copy(update={"version": checksum, "mixed": ()})
    with suppress(OSError):
        files.write_cache(path, lore.written())
    if when_learnt and lore.weights:
        print(when_learnt, file=sys.stderr)
    return lore, str(path)


def _checksum(versions: Sequence[Version]) -> str:
    """Of the rules, the cards and the options, wherever the files lie."""
    parts = []
    for game, options in versions:
        rules = game.sources.rules_files
        lines = [line.rstrip() for name, text in game.report.lines.items() if name in rules for line in text]
        cards = [(card.id, card.copies, card.faces) for card in game.cards.all]
        changed = {name: value for name, value in options.items() if value != game.options[name].default}
        parts.append([[line for line in lines if line.strip()[:1] not in ("", "#")], cards, sorted(changed.items())])
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


@cache
def _own_code() -> bytes:
    """Another version of Etch may learn something else."""
    sources = sorted(Path(shipped.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()
