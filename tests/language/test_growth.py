"""Checking takes work in proportion to the rules. Calls are counted, since a clock would depend on the machine."""

import cProfile
import pstats

from benchmarks.checking import multiplied
from etchdsl.game.loading import check


def calls(times):
    sources = multiplied(times)
    check(sources, examples=False).report.raise_if_failed()
    with cProfile.Profile() as profile:
        check(sources, examples=False)
    return pstats.Stats(profile).total_calls


def test_ten_times_the_rules_take_about_ten_times_the_work():
    assert 7 < calls(10) / calls(1) < 12
