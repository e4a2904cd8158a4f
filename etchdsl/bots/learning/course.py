"""Play, fit and play again, until the effort is spent or nothing improves. The clock has no say in it."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from etchdsl.bots.learning.curiosity import ALWAYS
from etchdsl.bots.learning.lore import Lore
from etchdsl.bots.learning.network import Network
from etchdsl.bots.learning.results import results, stakes
from etchdsl.bots.learning.school import EARLIER, LEARNT, UNTAUGHT, Manner, Played, School, Trail
from etchdsl.game.game import Game
from etchdsl.machine.instructions import mix


class Course(NamedTuple):
    """It ends when either the work or the games are used up."""

    work: int  # in the school's units
    games: int
    rate: float  # of the fitting, at the start. It falls to a fifth
    whim: int  # the chance of a random answer, at the start. It falls to nothing
    watching: float  # the share of it that passes before the first fitting. A bot that knows nothing plays at random

    def times(self, factor: float) -> "Course":
        return self._replace(work=math.ceil(self.work * factor), games=math.ceil(self.games * factor))


A_MINUTE = Course(work=10**12, games=10_000, rate=0.003, whim=20, watching=0.02)  # on two cores
FIRST = A_MINUTE.times(1.7)  # which leaves time for compiling and for the tests
ADAPTING = A_MINUTE.times(0.1)._replace(rate=0.0005, whim=5, watching=0.25)

_ROUNDS, _FEWEST, _MOST = 100, 16, 200  # a round is about such a part of a course, and has so many games
_REUSE, _LEAST_REUSE = 25, 4  # how often a position is fitted. It is less often where new games cost less than that
_LOOKS = 2  # positions that are given a target, for the cost of fitting one
_MOST_NEW = 0.1  # of the features. One new card with an ability brings about a thirtieth
_MANY_FEATURES = 400  # with fewer, fewer games are needed
_FEATURE_WORK = 80  # what it costs to fit one feature of one position, as instructions
_REMEMBERED = 80_000_000  # numbers, in the positions that are fitted
# Rough games teach the first lessons soonest, but a bot that is to weigh risks must learn from one that does. So its
# haste falls at each stage, as a share both of its first course and of so many games.
_STAGES, _SEASONED = (1 / 16, 1 / 4, 1 / 2), 16_000
_TESTS = ((1 / 16, 1 / 4), (1 / 2, 1))  # points in a course. At the second of a pair, the lore meets that of the first
_TEST_SHARE, _TEST_GAMES = 0.03, (12, 36, 100, 200, 400)
_SMALL_GAIN, _FAST_GAIN = 0.08, 0.25  # where a win is about 1 and a loss -1


class Gain(NamedTuple):
    mean: float
    error: float

    @property
    def low(self) -> float:
        return self.mean - 2 * self.error

    @property
    def high(self) -> float:
        return self.mean + 2 * self.error


class Learner:
    """One bot for all the schools, which are versions of one game. `advance` hears how much of a course is done."""

    def __init__(self, schools: Sequence[School], lore: Lore, pool: Executor, advance: Callable[[float], None]) -> None:
        self.schools, self.pool, self.advance = schools, pool, advance
        self._columns = _columns([school.features.names for school in schools])
        self._places = {each: np.array([self._columns[name] for name in each.features.names]) for each in schools}
        self._network = Network(self._columns, lore, [name for school in schools for name in school.features.details])
        self.lore = self._network.told(lore) if lore.weights else lore
        self._is_taught = bool(lore.weights)
        self._trails: list[Trail] = []
        self._unfitted: list[Played] = []
        self._work = self._games = 0
        # A new feature that only tells the versions apart, such as a counter that never changes, would give each a
        # bot of its own. So where their features differ, one without a weight must first vary within a version.
        are_alike = all(len(places) == self._network.features for places in self._places.values())
        self._heeded = np.array([are_alike or row.any() for row in self._network.weights[2:]], bool)
        self._first_positions: dict[Game, NDArray[np.int16]] = {}

    def meets_much_that_is_new(self) -> bool:
        """Whether many of the features that vary in some random games have no weight, as with several new cards."""
        games = self._play(self.lore, _FEWEST, Manner(whim=ALWAYS))
        varying = np.zeros(self._network.features, bool)
        for trail in (trail for game in games for trail in game.trails):
            varying |= (trail.positions != trail.positions[0]).any(axis=0)
        return bool((varying & ~self._network.weights[2:].any(axis=1)).sum() > _MOST_NEW * varying.sum())

    def adapt(self, course: Course) -> Lore:
        """Go on from what is known, gently unless the course is long beside the games that taught it."""
        rate = max(ADAPTING.rate, course.rate * min(0.5, course.games / (self.lore.games + 1)))
        course = course._replace(rate=rate, watching=max(course.watching, 0.1))
        earlier = self._study(course, 1 / 2)
        self._study(course, 1)
        if self.lore.improving and course.work >= A_MINUTE.work:
            return self._marked(self._test(course, EARLIER, earlier))
        return self.lore

    def _marked(self, gain: Gain) -> Lore:
        return self.lore.model_copy(update={"improving": gain.low > 0 and gain.mean > _FAST_GAIN})

    def learn(self, course: Course) -> Lore:
        """From nothing. The result has no weights unless they beat random playouts."""
        is_better = False
        for before, point in _TESTS:
            earlier = self._study(course, before)
            if not self._study(course, point).weights:
                break
            if point < 1 and 2 * self._games < point * self._most_games(course):
                continue  # games are dear here, and too few have been played to give up
            lead = Gain(1, 0) if is_better else self._test(course, UNTAUGHT, self.lore)
            gain, is_better = self._test(course, EARLIER, earlier), lead.low > 0
            is_hopeless = lead.high < 0 and gain.mean < _FAST_GAIN
            if point == 1 or gain.high < _SMALL_GAIN or is_hopeless:
                if lead.mean <= lead.error:
                    break
                return earlier if gain.high < 0 else self._marked(gain)  # self-play can go astray
        return Lore(games=self.lore.games)

    def _study(self, course: Course, until: float) -> Lore:
        """Each round is played while those before it are fitted, so that no core waits."""
        while (done := self._done(course)) < until:
            affordable = course.work * self._games // (_ROUNDS * self._work) if self._work else 0
            count = max(_FEWEST, min(affordable, self._most_games(course) // _ROUNDS, _MOST))
            lore, rate = self.lore, course.rate * (1 - 0.8 * done)
            haste = 1 + sum(min(done + self._is_taught, lore.games / _SEASONED) < stage for stage in _STAGES)
            whim = round(course.whim * (1 - done)) if lore.weights else ALWAYS
            fitting = self.pool.submit(self._fit, rate) if done >= course.watching else None
            games = self._play(lore, count, Manner(haste=haste, whim=whim, curiosity=course.whim))
            if fitting:
                fitting.result()
            self._remember(games)
            self.advance(done)
            if not any(game.trails for game in games):  # the rules stop every game at a fault
                self._games = course.games
        self._fit(course.rate * (1 - 0.8 * until))
        return self.lore

    def _done(self, course: Course) -> float:
        return max(self._work / course.work, self._games / self._most_games(course))

    def _most_games(self, course: Course) -> int:
        return math.ceil(course.games * min(1, len(self._columns) / _MANY_FEATURES))

    def _play(self, lore: Lore, count: int, manner: Manner) -> list[Played]:
        seated = {school: school.seated([lore]) for school in set(self.schools)}

        def play(number: int) -> Played:
            school = self._school_for(number)
            game = seated[school](manner, number)
            return game._replace(trails=[self._widened(trail, school) for trail in game.trails if len(trail.positions)])

        return list(self.pool.map(play, range(lore.games, lore.games + count)))

    def _school_for(self, number: int) -> School:
        return self.schools[mix(number, 0) % len(self.schools)]

    def _widened(self, trail: Trail, school: School) -> Trail:
        """From the features of one version to those of all."""
        positions = np.zeros((len(trail.positions), self._network.features), np.int16)
        positions[:, self._places[school]] = trail.positions
        return trail._replace(positions=positions)

    def _remember(self, games: list[Played]) -> None:
        """A bot that starts from nothing soon outgrows its early games."""
        for number, game in enumerate(games, self.lore.games):
            for trail in game.trails:
                first = self._first_positions.setdefault(self._school_for(number).game, trail.positions[0])
                self._heeded |= (trail.positions != first).any(axis=0)
        fresh = [trail for game in games for trail in game.trails]
        self._work += sum(game.work for game in games)
        self._games += len(games)
        self._unfitted += games
        self.lore = self.lore.model_copy(update={"games": self.lore.games + len(games)})
        trails = self._trails + fresh
        most = max(3 * len(fresh), len(trails) - len(fresh) // 2) if self._network.fits else len(trails)
        fitting = int(np.cumsum([trail.positions.size for trail in reversed(trails)]).searchsorted(_REMEMBERED))
        self._trails = trails[-max(1, min(most, fitting)) :]

    def _fit(self, rate: float) -> None:
        trails, school, games, self._unfitted = self._trails, self.schools[0], self._unfitted, []
        fresh, played = (
            sum(len(each.positions) for game in games for each in game.trails),
            sum(game.work for game in games),
        )
        if not fresh:
            return
        win, span = stakes(trails, school)
        positions = [trail.positions for trail in trails]
        ends = results(trails, win, span, school.has_rivals)
        affordable = played // max(1, self._network.varying * _FEATURE_WORK)
        samples = max(_LEAST_REUSE * fresh, min(_REUSE * fresh, affordable))
        self._network.fit(positions, ends, samples, rate, self._heeded)
        self._work += (samples + sum(map(len, positions)) // _LOOKS) * self._network.varying * _FEATURE_WORK
        self.lore = self._network.told(self.lore.model_copy(update={"win": win, "span": span}))

    def _test(self, course: Course, other: int, its_lore: Lore) -> Gain:
        """What the lore gains on another bot: across the table, or else on the same deals."""
        school, gain, work = self.schools[0], Gain(0, math.inf), 0
        play = school.seated([self.lore, its_lore])
        pairs: list[tuple[Trail, Trail]] = []
        for first, end in zip((0, *_TEST_GAMES), _TEST_GAMES, strict=False):
            numbers = range(-end, -first)  # deals that have taught it nothing
            games = list(self.pool.map(partial(play, Manner(LEARNT, other)), numbers))
            others = games if school.has_rivals else list(self.pool.map(partial(play, Manner(other, other)), numbers))
            work += sum(game.work for game in [*games, *others]) // (1 + school.has_rivals)
            both = zip(games, others, strict=True)
            pairs += [(own.trails[0], its.trails[school.has_rivals]) for own, its in both if own.trails and its.trails]
            if len(pairs) > 1:
                trails = [trail for pair in pairs for trail in pair]
                ends = results(trails, *stakes(trails, school), school.has_rivals)
                gaps = ((ends[0::2] - ends[1::2]) / (1 + school.has_rivals)).tolist()
                # One more game might go the other way, however alike the first few were.
                gain = Gain(fmean(gaps), stdev(gaps) / math.sqrt(len(gaps)) + 0.5 / len(gaps))
            if 2 * work > _TEST_SHARE * course.work or abs(gain.mean) > 4 * gain.error or gain.error < 0.02:
                break
        return gain


def _columns(versions: Sequence[Sequence[str]]) -> dict[str, int]:
    """A number for each feature. Where a version only has other names, they share the numbers of the first's."""
    columns = {name: number for number, name in enumerate(versions[0])}
    for names in versions[1:]:
        own = set(names)
        gone, new = [name for name in versions[0] if name not in own], [name for name in names if name not in columns]
        free = max(columns.values()) + 1
        numbers = [columns[name] for name in gone] if len(gone) == len(new) else range(free, free + len(new))
        columns |= zip(new, numbers, strict=True)
    return columns
