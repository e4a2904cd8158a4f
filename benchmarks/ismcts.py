"""`strong` against OpenSpiel's information-set Monte Carlo tree search, at Hearts, with equal time for each."""

import statistics
import time
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

from lockstep import adapters
from lockstep.driver import Theirs

from etchdsl import bots
from etchdsl.game import State, load
from etchdsl.playtest.estimates import deviations

EXPLORATION = 10.0  # of UCT, for returns from 0 to 26
TRIAL_DEALS, TRIAL_SIMULATIONS = 5, 100


class Match:
    """Two seats each. Every deal is played twice, with the seats exchanged."""

    def __init__(self, simulations: int) -> None:
        import pyspiel

        self.adapter, self.game, self.spent = adapters()["hearts"], load("hearts", engine="native"), Counter[str]()
        evaluator, policy = pyspiel.RandomRolloutEvaluator(1, 0), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        self.rival: Any = pyspiel.ISMCTSBot(0, evaluator, EXPLORATION, simulations, -1, policy, False, False)
        bots.choose(self.game.start(), "strong", 0)  # which compiles it

    def _pick(self, side: int, seed: int, ours: State, theirs: Theirs) -> Hashable:
        start, is_ours = time.process_time_ns(), theirs.current_player() % 2 == side
        if is_ours:
            move = self.adapter.our_move(ours, [bots.choose(ours, "strong", seed)])
        else:
            move = theirs.action_to_string(self.rival.step(theirs))
        self.spent["Etch" if is_ours else "ISMCTS"] += time.process_time_ns() - start
        return move

    def points(self, number: int) -> tuple[float, float]:
        """For a seat of each, on one deal."""
        played = [self.adapter.play(self.game, number, partial(self._pick, side, number)) for side in range(2)]
        own = sum(sum(each.scores[side::2]) for side, each in enumerate(played))
        return own / 4, (sum(sum(each.scores) for each in played) - own) / 4


def table(deals: int = 1000) -> Iterator[tuple[str, ...]]:
    yield "hands of Hearts", "points of `strong`", "of ISMCTS", "the gap", "its simulations", "its time, beside ours"
    if not find_spec("pyspiel"):
        yield "install the benchmark extra", "", "", "", "", ""
        return
    trial = Match(TRIAL_SIMULATIONS)
    for number in range(TRIAL_DEALS):
        trial.points(deals + number)
    match = Match(simulations := TRIAL_SIMULATIONS * trial.spent["Etch"] // trial.spent["ISMCTS"])
    own, other = zip(*map(match.points, range(deals)), strict=True)
    gaps = [ours - theirs for ours, theirs in zip(own, other, strict=True)]
    yield (
        f"{2 * deals:,}",
        f"{statistics.mean(own):.2f}",
        f"{statistics.mean(other):.2f}",
        f"{statistics.mean(gaps):.2f} ± {deviations() * statistics.stdev(gaps) / deals**0.5:.2f}",
        f"{simulations:,}",
        f"{match.spent['ISMCTS'] / match.spent['Etch']:.2f}",
    )
