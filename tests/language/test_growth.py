"""Checking takes work in proportion to the rules. Calls are counted, since a clock would depend on the machine."""

import cProfile
import pstats

import pytest

from benchmarks.checking import multiplied
from etchdsl import limits, load
from etchdsl.diagnostics import Faults
from etchdsl.game.loading import check
from etchdsl.sources import Sources


def calls(times):
    sources = multiplied(times)
    check(sources, examples=False).report.raise_if_failed()
    with cProfile.Profile() as profile:
        check(sources, examples=False)
    return pstats.Stats(profile).total_calls


def test_ten_times_the_rules_take_about_ten_times_the_work():
    assert 7 < calls(10) / calls(1) < 12


def test_the_longest_chain_of_the_deepest_values_is_checked_without_a_traceback():
    longest, padding = limits.CHAIN, " + 1" * limits.CHAIN
    text = 'game "Deep" for 1 player\nphase game:\n    finish\n'
    text += "".join(f"value v{n} = v{n + 1}{padding}\n" for n in range(longest - 1)) + f"value v{longest - 1} = 0\n"
    check(Sources("deep.rules", {"deep.rules": text.encode()}.__getitem__), examples=False).report.raise_if_failed()


def test_a_phase_that_carries_very_many_names_through_very_many_branches_is_refused():
    text = 'game "Long" for 1 player\nthe table has:\n    x: number\nphase game:\n'
    text += "".join(f"    let v{n} = 1 if x > {n} else 2\n" for n in range(700))
    with pytest.raises(Faults, match="`game` is too long to keep"):
        load(Sources("long.rules", {"long.rules": text.encode()}.__getitem__)).start()
