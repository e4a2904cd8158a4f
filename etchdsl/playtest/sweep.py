"""Play a game at several values of some figures or options, all on the same deals."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import product
from typing import NamedTuple

from etchdsl import limits
from etchdsl.bots.batches import Job, job_for
from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game import Game
from etchdsl.game.differences import card_differences
from etchdsl.playtest.estimates import Estimate
from etchdsl.playtest.jackpots import scout
from etchdsl.playtest.progress import Advance, progress
from etchdsl.playtest.replays import written
from etchdsl.playtest.sizes import MANY, Deadline, round_games, seconds_a_game
from etchdsl.playtest.teaching import taught
from etchdsl.playtest.totals import Fault, Totals, check_seat, merged, whole
from etchdsl.playtest.workers import Workers

CORE_SECONDS = 200  # a default run
MOST_SEARCHED = 100_000  # values in a range that is searched
ADAPTED = 4  # the settings to which the bots adapt. Each may need compiling
CONFIRMED = 3  # the values nearest to a target that are played again
_RANGE = re.compile(r"(-?\d{1,10})\s*\.\.\s*(-?\d{1,10})(?:\s*(?::|by|step)\s*(\d{1,10}))?")
_FORMS = "Write CARD.FIELD=5..9, or 10..50:10 for steps of 10, or a list such as 2,4,8, or the name of an option."


class Axis(NamedTuple):
    name: str
    is_option: bool
    values: list[str]
    now: str | None  # the one that the game has without the sweep


class Point(NamedTuple):
    values: tuple[str, ...]  # one for each axis
    totals: Totals
    win_rate: Estimate  # these two are the chosen seat's
    mean_score: Estimate | None  # None if the game keeps no score


class Sweep(NamedTuple):
    job: Job
    axes: list[Axis]
    together: bool  # the axes move in step, and make no grid
    seat: int
    points: list[Point]
    target: float | None
    confirmed: list[Point]  # played again on fresh deals, nearest first
    faults: list[Fault]


def read_axes(game: Game, job: Job, texts: Sequence[str], together: bool, search: bool) -> list[Axis]:
    """Every value is tried here, or in a search both ends, so that a wrong one shows before any game is played."""
    if len(texts) > 2 and not together:
        raise UsageFault("a sweep varies one thing, or two as a grid. Leave out a --vary, or add --together.")
    spans = [_span(game, text) for text in texts]
    lengths = [len(values) for _, values in spans]
    size, most = max(lengths) if together else math.prod(lengths), MOST_SEARCHED if search else limits.SWEEP
    if size > most:
        hint = "Take larger steps, such as 10..50:10, or --search for a --target."
        raise UsageFault(f"this sweep has {size:,} settings, and the limit is {most:,}. {hint}")
    axes = [
        _option_axis(game, job, *span) if span[0] in game.options else _card_axis(game, *span, search) for span in spans
    ]
    name, times = Counter(axis.name.casefold() for axis in axes).most_common(1)[0]
    if times > 1:
        raise UsageFault(f"{name} is varied twice. Put all its values in one --vary.")
    return axes


def _span(game: Game, text: str) -> tuple[str, Sequence[object]]:
    name, equals, given = (part.strip() for part in text.partition("="))
    option = game.option_named(name)
    if option is None and "." not in name:
        hint = suggest(name, game.options, _FORMS)
        raise UsageFault(f"--vary {text}: {game.title} has no option `{name}`. {hint}")
    words = given.split(";" if ";" in given else ",")
    values: Sequence[object] = [word.strip() for word in words if word.strip()]
    if option and not equals:
        values = game.options[option].values
    elif (found := _RANGE.fullmatch(given)) and int(found[3] or 1):
        start, end, step = int(found[1]), int(found[2]), int(found[3] or 1)
        values = range(start, end + 1, step) if start <= end else range(start, end - 1, -step)
    elif ".." in given or re.fullmatch(r"\d+\s*(-|–|to)\s*\d+", given):
        values = []
    if not values:
        raise UsageFault(f"--vary {text}: which values should it try? {_FORMS}")
    return option or name, values


def _option_axis(game: Game, job: Job, name: str, values: Sequence[object]) -> Axis:
    words = [written(game.tidy_options({name: str(value)})[name]) for value in values]
    now = job.options.get(name, game.options[name].default)
    return Axis(name, True, list(dict.fromkeys(words)), written(now))


def _card_axis(game: Game, name: str, values: Sequence[object], ends_only: bool) -> Axis:
    words, now = list(dict.fromkeys(map(str, values))), None
    for word in (words[0], words[-1]) if ends_only else words:
        try:
            changed = game.changed([f"{name}={word}"])
        except UsageFault as fault:
            raise UsageFault(str(fault).replace("--set", "--vary", 1)) from None
        now = now if card_differences(game, changed) else word
    return Axis(name, False, words, now)


def read_target(text: str) -> float:
    """45%, 45 and 0.45 all mean the same."""
    try:
        number = float(text.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if number == 1 and "%" not in text:
        raise UsageFault(f"--target {text} could be 1% or 100%. Add the percent sign.")
    if not 0 <= number <= 100:
        raise UsageFault(f"--target {text} is not a win rate. Write one from 0% to 100%, such as 45%.")
    return number / 100 if "%" in text or number > 1 else number


def version(game: Game, job: Job, axes: Sequence[Axis], values: Sequence[str]) -> tuple[Game, Job]:
    """The game and the job for one point of the sweep."""
    given = [(axis, f"{axis.name}={value}") for axis, value in zip(axes, values, strict=True)]
    changed = game.changed([setting for axis, setting in given if not axis.is_option])
    options = job.options | game.options_from(setting for axis, setting in given if axis.is_option)
    bots = job.bots[:1] if len(set(job.bots)) == 1 else job.bots
    own_job = job_for(changed, options, job.seed, bots, job.engine)
    return changed, own_job._replace(effort=job.effort).taught_as(job)


def _in_step(axes: Sequence[Axis]) -> list[tuple[str, ...]]:
    """Each axis goes from its first value to its last. A shorter one repeats some."""
    steps = max(len(axis.values) for axis in axes)
    return [tuple(axis.values[step * len(axis.values) // steps] for axis in axes) for step in range(steps)]


def _bisect(line: list[tuple[str, ...]], measure: Callable[[tuple[str, ...]], Point], target: float) -> list[Point]:
    """Halve the stretch whose ends lie on both sides of the target."""
    low, high = 0, len(line) - 1
    points = {at: measure(line[at]) for at in {low, high}}

    def is_above(at: int) -> bool:
        return points[at].win_rate.value > target

    while high - low > 1 and is_above(low) != is_above(high):
        middle = (low + high) // 2
        points[middle] = measure(line[middle])
        low, high = (middle, high) if is_above(middle) == is_above(low) else (low, middle)
    return [points[at] for at in sorted(points)]


def sweep(
    workers: Workers,
    game: Game,
    job: Job,
    axes: list[Axis],
    deals: int | None,
    seat: int,
    target: float | None,
    together: bool,
    search: bool,
) -> Sweep:
    grid = _in_step(axes) if together else list(product(*(axis.values for axis in axes)))
    again = 0 if target is None else min(CONFIRMED, len(grid))
    runs = again + (min(len(grid), 2 + (len(grid) - 2).bit_length()) if search else len(grid))
    ends = [version(game, job, axes, values)[1] for values in (grid[0], grid[-1])]
    for end in ends:
        check_seat(end, seat)
    if not game.rules.aim and not job.is_random:
        some = dict.fromkeys(grid[at * (len(grid) - 1) // (ADAPTED - 1)] for at in range(ADAPTED))
        job = taught(workers.threads, [(game, job), *(version(game, job, axes, values) for values in some)])[0]
        ends = [end.taught_as(job) for end in ends]
    deadline, runs_left = Deadline(workers, CORE_SECONDS if deals is None else math.inf), iter(range(runs, 0, -1))
    if deals is None:
        seconds = sum(seconds_a_game(workers, end) for end in ends) / 2 * runs
        deals = round_games(CORE_SECONDS / seconds, least=20, most=MANY // 5)

    def measure(values: tuple[str, ...], advance: Advance, first: int = 0) -> Point:
        changed, own_job = version(game, job, axes, values)
        check_seat(own_job, seat)
        workers.prepare(own_job)
        totals, is_late = Totals(own_job), deadline.for_part(1 / next(runs_left))
        with closing(workers.play(own_job, deals, whole, first, advance)) as batches:
            for batch in batches:
                totals.add_batch(batch)
                if is_late():
                    break
        scout(workers, changed, totals)
        score = totals.mean_score(seat) if "score" in game.rules.values else None
        return Point(values, totals, totals.win_rate(seat), score)

    def miss(point: Point) -> tuple[float, int]:
        """Among equals, the fewest edits."""
        edits = sum(value != axis.now for axis, value in zip(axes, point.values, strict=True))
        distance = abs(point.win_rate.value - (target or 0))
        return distance if point.totals.finished_games else math.inf, edits

    with progress(deals * runs) as advance:
        if search and target is not None:
            points = _bisect(grid, partial(measure, advance=advance), target)
        else:
            points = [measure(values, advance) for values in grid]
        # The nearest of many is partly lucky. Deals that had no part in picking it correct that.
        nearest = sorted(points, key=miss)[:again]
        fresh = [measure(point.values, advance, first=deals) for point in nearest]
    confirmed = sorted((point for point in fresh if point.totals.finished_games), key=miss)
    faults = merged(fault for point in points + fresh for fault in point.totals.faults)
    return Sweep(job, axes, together or len(axes) == 1, seat, points, target, confirmed, faults)
