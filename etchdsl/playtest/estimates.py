"""Figures with honest intervals. `risk` is the chance that an interval misses the truth."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:  # `simulate` needs no numpy, and starts sooner without it
    from numpy.typing import NDArray

Column: TypeAlias = "NDArray[Any]"  # a figure for each deal
Bounds: TypeAlias = tuple[float, float]  # the least and the most that a figure is known to reach

RISK = 0.05
POWER = 0.8  # the chance that a run of the advised size finds a difference that is there
_GRID = 2**40  # an end of an interval is sought among so many steps


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        return "higher" if self.low > 0 else "lower" if self.high < 0 else "unclear"

    @property
    def clear(self) -> bool:
        return self.verdict != "unclear"

    @property
    def surely(self) -> float:
        """How far the interval lies from nothing; less than 0 if it includes that."""
        return max(self.low, -self.high)

    def holds(self, figure: float) -> bool:
        return self.low <= figure <= self.high

    def overlaps(self, other: "Estimate") -> bool:
        return self.low <= other.high and other.low <= self.high

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(*(float(min(most, max(least, each))) for each in self))


def deviations(risk: float = RISK) -> float:
    """How many standard errors an interval reaches each way."""
    return NormalDist().inv_cdf(1 - risk / 2)


def rate(hits: int, games: int, risk: float = RISK) -> Estimate:
    """By Wilson's interval. Unlike the usual plus or minus, it stays honest near 0% and 100%."""
    if not games:
        return Estimate(0.0, 0.0, 1.0)
    z = deviations(risk)
    middle = (hits + z**2 / 2) / (games + z**2)
    reach = z * math.sqrt(hits * (games - hits) / games + z**2 / 4) / (games + z**2)
    low = middle - reach if hits else 0.0
    high = middle + reach if hits < games else 1.0
    return Estimate(hits / games, low, high)


def paired_rate(before: Column, after: Column, risk: float = RISK) -> Estimate:
    """After less before, for something that happens or not in each deal."""
    return swing(int((after & ~before).sum()), int((before & ~after).sum()), len(before), risk)


def swing(gained: int, lost: int, deals: int, risk: float = RISK) -> Estimate:
    """Tango's score interval for paired proportions, with a correction for continuity.

    It leaves out zero just when McNemar's corrected test rejects. The plain interval claims too
    much when only a few deals end differently, which is the usual case for a small change.
    """
    if not deals:
        return Estimate(0.0, -1.0, 1.0)
    z = deviations(risk)
    low, high = _lowest_swing(gained, lost, deals, z), -_lowest_swing(lost, gained, deals, z)
    return Estimate((gained - lost) / deals, low, high)


def _lowest_swing(up: int, down: int, deals: int, z: float) -> float:
    def swing_at(step: int) -> float:
        return -1 + (1 + (up - down) / deals) * step / _GRID

    def is_plausible(step: int) -> bool:
        truth = swing_at(step)
        middle = (2 * deals - up + down) * truth - up - down
        root = math.sqrt(max(0.0, middle**2 + 8 * deals * down * truth * (1 - truth)))
        likeliest_down = (root - middle) / (4 * deals)
        variance = deals * (2 * likeliest_down + truth * (1 - truth))
        return up - down - 1 - deals * truth <= z * math.sqrt(max(0.0, variance))

    return swing_at(bisect_left(range(_GRID), True, key=is_plausible))


def mean(games: int, value: float, variance: float, bounds: Bounds, risk: float = RISK) -> Estimate:
    """Of a figure such as a score.

    Student's t trusts the spread that it sees, so a payoff too rare to have come up fools it. This
    interval allows for games not yet seen, in which the figure is at either bound.
    """
    least, most = bounds
    slack = max(most, -least) / games  # the same correction as in `swing`
    low = value - _reach(games, variance, value - least, risk) - slack
    high = value + _reach(games, variance, most - value, risk) + slack
    return Estimate(value, max(0.0, low) if least == 0 else low, high)


def _reach(games: int, variance: float, room: float, risk: float) -> float:
    """Wilson's reasoning, for any bounded figure.

    For the true mean to lie `reach` nearer to a bound, a share `reach / room` of all games would
    be at it. That mix has a variance of its own, and `reach` is z of its standard errors: a quadratic.
    """
    if room <= 0:
        return 0.0
    weight = deviations(risk) ** 2 / (games + deviations(risk) ** 2)
    half = weight * (room - variance / room) / 2
    return half + math.sqrt(half**2 + weight * max(0.0, variance))


def mean_of(tally: Mapping[int, int], bounds: Bounds = (0, 0)) -> Estimate:
    """From the number of games with each figure. The bounds grow to hold them all."""
    games = sum(tally.values())
    value = sum(figure * count for figure, count in tally.items()) / games
    variance = sum((figure - value) ** 2 * count for figure, count in sorted(tally.items())) / games
    return mean(games, value, variance, (min(bounds[0], *tally), max(bounds[1], *tally)))


def mean_share(shares: Column, risk: float = RISK) -> Estimate:
    return mean(len(shares), shares.mean(), shares.var(), (0, 1), risk).within(0, 1)


def mean_gain(deals: float, total: float, squares: float, risk: float = RISK) -> Estimate:
    """Of a figure from -1 to 1 that is mostly near 0. Where it has hardly varied, this reaches as far as Wilson's."""
    z = deviations(risk)
    reach = z * math.sqrt(squares - total**2 / deals + z**2) / deals
    return Estimate(total / deals, total / deals - reach, total / deals + reach)


def paired_mean(before: Column, after: Column, risk: float = RISK, bounds: Bounds = (0, 0)) -> Estimate:
    """After less before. An unseen deal may move the figure by its whole range."""
    steps = after.astype(float) - before
    if len(steps) < 2:
        return Estimate(float(steps.sum()) / max(1, len(steps)), -math.inf, math.inf)
    widest = float(max(before.max(), after.max(), bounds[1]) - min(before.min(), after.min(), bounds[0]))
    return mean(len(steps), float(steps.mean()), float(steps.var()), (-widest, widest), risk)


def deals_to_tell(before: Column, after: Column, difference: float, risk: float = RISK) -> int:
    """How many deals, as alike as these, would probably show a true difference of this size."""
    size = abs(difference)
    variance = max(float((after.astype(float) - before).var()), size * (1 - size))
    needed = deviations(risk) + NormalDist().inv_cdf(POWER)
    return math.ceil(variance * (needed / size) ** 2 + 2 / size)


def pairing_gain(before: Column, after: Column) -> float | None:
    """How many times as many games the same precision would take on unrelated deals."""
    paired = float((after.astype(float) - before).var()) if len(before) else 0.0
    return float(before.var() + after.var()) / paired if paired else None
