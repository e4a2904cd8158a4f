"""Say how well each game went, from -1 to 1, in a way that gives bots something to climb before their first win."""

from collections.abc import Sequence

import numpy as np

from etchdsl.bots.goals import Goal, goal_of
from etchdsl.bots.learning.lore import ONE
from etchdsl.bots.learning.network import Floats
from etchdsl.bots.learning.school import School, Trail

_SURE = 0.9  # a result stays within this, since a forecast reaches 1 only with endless weights
_NEAR_MISS, _BEFORE_A_WIN = 0.3, 1.5  # how far the best loss stands above the worst, with wins and without
_AMONG_RIVALS = 0.5  # a lead in score teaches in fewer games than who won
_WIN_SHARES = {Goal.WIN: 0.8, Goal.LEAD: 0.3, Goal.SCORE: 0.0}


def stakes(trails: Sequence[Trail], school: School) -> tuple[int, int]:
    """A lore's `win` and `span`. While wins are rare, the score must show the way."""
    span, share = max(1, *(abs(trail.standing) for trail in trails)), _WIN_SHARES[goal_of(school.game)]
    if school.has_rivals:
        share = min(share, _AMONG_RIVALS)
    if not any(trail.standing for trail in trails if trail.outcome < 1):
        share = max(share, 0.95)
    else:
        share = min(share, 0.1 + 4 * _wins(trails))
    return round(share * ONE), span


def results(trails: Sequence[Trail], win: int, span: int, has_rivals: bool) -> Floats:
    outcomes = np.array([trail.outcome for trail in trails], float)
    standings = np.array([trail.standing for trail in trails], float)
    if not has_rivals:
        lost = [trail for trail in trails if trail.outcome < 0]
        if lost:
            outcomes[outcomes < 0] += _nearness(lost) * max(_NEAR_MISS, _BEFORE_A_WIN * (1 - 2 * _wins(trails)))
    blended: Floats = (outcomes * win + (standings / span).clip(-1, 1) * (ONE - win)) / ONE
    return _SURE * blended


def _wins(trails: Sequence[Trail]) -> float:
    return sum(trail.outcome > 0 for trail in trails) / len(trails)


def _nearness(lost: Sequence[Trail]) -> Floats:
    """From 0 to 1. It is better to last long, to reach an ending that comes late, and to miss by little."""
    lengths = np.array([trail.length * (trail.ending >= 0) for trail in lost], float)
    endings, margins = np.array([trail.ending for trail in lost]), np.array([trail.margin for trail in lost], float)
    reached = np.zeros(len(lost))
    for place, ending in enumerate(sorted(np.unique(endings), key=lambda ending: lengths[endings == ending].mean())):
        reached[endings == ending] = place + _ranks(margins[endings == ending])
    return (_ranks(lengths) + _ranks(reached)) / 2


def _ranks(numbers: Floats) -> Floats:
    ordered = np.sort(numbers)
    return (ordered.searchsorted(numbers, "left") + ordered.searchsorted(numbers, "right")) / (2 * len(numbers))
