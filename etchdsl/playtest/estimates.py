"""Figures with honest intervals. `risk` is the chance that an interval misses the truth."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, stats

Column: TypeAlias = NDArray[Any]  # a figure for each deal

RISK = 0.05
POWER = 0.8  # the chance that a run of the advised size finds a difference that is there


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

    def __neg__(self) -> "Estimate":
        return Estimate(0.0 - self.value, -self.high, -self.low)


def rate(hits: int, games: int, risk: float = RISK) -> Estimate:
    """By Wilson's interval, as `etch simulate` gives it."""
    if not games:
        return Estimate(0.0, 0.0, 1.0)
    low, high = stats.binomtest(hits, games).proportion_ci(1 - risk, "wilson")
    return Estimate(hits / games, float(low), float(high))


def share(flags: Column, risk: float = RISK) -> Estimate:
    return rate(int(flags.sum()), len(flags), risk)


def paired_rate(before: Column, after: Column, risk: float = RISK) -> Estimate:
    """After less before, for something that happens or not in each deal."""
    return swing(int((after & ~before).sum()), int((before & ~after).sum()), len(before), risk)


def swing(gained: int, lost: int, deals: int, risk: float = RISK) -> Estimate:
    """Tango's score interval for paired proportions, with a correction for continuity.

    It leaves out zero just when McNemar's corrected test rejects. The plain interval claims too much when only a few
    deals end differently, which is the usual case for a small change.
    """
    if not deals:
        return Estimate(0.0, -1.0, 1.0)
    z = stats.norm.isf(risk / 2)

    def lowest(up: int, down: int) -> float:
        def excess(truth: float) -> float:
            middle = (2 * deals - up + down) * truth - up - down
            root = math.sqrt(max(0.0, middle**2 + 8 * deals * down * truth * (1 - truth)))
            likeliest_down = (root - middle) / (4 * deals)
            variance = deals * (2 * likeliest_down + truth * (1 - truth))
            return float(up - down - 1 - deals * truth - z * math.sqrt(max(0.0, variance)))

        return -1.0 if excess(-1.0) <= 0 else float(optimize.brentq(excess, -1.0, (up - down) / deals))

    return Estimate((gained - lost) / deals, lowest(gained, lost), -lowest(lost, gained))


def paired_mean(before: Column, after: Column, risk: float = RISK) -> Estimate:
    """After less before, by Student's t. A handful of deals that all moved one way may be luck, so it is widened."""
    steps = after.astype(float) - before
    moved = np.count_nonzero(steps)
    if len(steps) < 2:
        return Estimate(float(steps.sum()), -math.inf, math.inf)
    mean, reach = float(steps.mean()), float(stats.t.isf(risk / 2, len(steps) - 1) * stats.sem(steps))
    if 0.5**moved > risk / 2:
        reach = max(reach, abs(mean))
    return Estimate(mean, mean - reach, mean + reach)


def deals_to_tell(before: Column, after: Column, difference: float, risk: float = RISK) -> int:
    """How many deals would probably show a true difference of this size, in deals as alike as these."""
    size = abs(difference)
    variance = max(float(np.var(after.astype(float) - before)), size * (1 - size))
    deviations = float(stats.norm.isf(risk / 2) + stats.norm.ppf(POWER))
    return math.ceil(variance * (deviations / size) ** 2 + 2 / size)


def pairing_gain(before: Column, after: Column) -> float | None:
    """How many times as many games the same precision would take on unrelated deals."""
    paired = float(np.var(after.astype(float) - before)) if len(before) else 0.0
    return float(np.var(before) + np.var(after)) / paired if paired else None
