"""Checking takes work in proportion to the rules. Calls are counted, since a clock would depend on the machine."""

import cProfile
import pstats
import sys

import pytest

from benchmarks.checking import multiplied
from etchdsl import limits, load
from etchdsl.diagnostics import Faults
from etchdsl.game.loading import check
from etchdsl.sources import Bundle, Sources, read_disk


def sources_of(text):
    return Sources.from_bundle(Bundle("game.rules", "", {"game.rules": text.encode()}))


def errors(text, build=True):
    return [
        fault.message for fault in check(sources_of(text), build=build).report.diagnostics if fault.severity == "error"
    ]


def calls(times):
    sources = multiplied(times)
    with cProfile.Profile() as profile:
        check(sources, examples=False).report.raise_if_failed()
    return pstats.Stats(profile).total_calls


def test_ten_times_the_rules_take_about_ten_times_the_work():
    check(multiplied(1), examples=False)  # the first check also reads the grammar
    assert 7 < calls(10) / calls(1) < 12


def test_the_longest_chain_of_the_deepest_values_is_checked_without_a_traceback():
    longest, padding = limits.CHAIN, " + 1" * limits.CHAIN
    text = 'game "Deep" for 1 player\nphase game:\n    finish\n'
    text += "".join(f"value v{n} = v{n + 1}{padding}\n" for n in range(longest - 1)) + f"value v{longest - 1} = 0\n"
    before = sys.getrecursionlimit()
    assert load(sources_of(text)).plan.program.functions
    assert sys.getrecursionlimit() == before


def test_a_phase_that_carries_very_many_names_through_very_many_branches_is_refused():
    text = 'game "Long" for 1 player\nthe table has:\n    x: number\nphase game:\n'
    text += "".join(f"    let v{n} = 1 if x > {n} else 2\n" for n in range(700))
    with pytest.raises(Faults, match="`game` is too long to keep"):
        load(sources_of(text)).start()
    assert "`game` is too long to keep" in errors(text)[0]


def test_a_check_reports_a_position_that_is_too_large():
    text = 'game "Wide" for 1 player\nphase game:\n    let a0 = 1 to 5\n'
    text += "".join(f"    let a{n + 1} = [a{n}, a{n}]\n" for n in range(30))
    assert errors(text) == [f"a position of this game would take more than {limits.STATE_CELLS:,} numbers"]


def test_a_check_reports_too_many_instructions(monkeypatch):
    monkeypatch.setattr(limits, "INSTRUCTIONS", 2_000)
    text = 'game "Long" for 1 player\nphase game:\n' + '    choose 2 picks from 1 to 5 "Which?"\n' * 40
    assert errors(text) == ["these rules grow past the limit of 2,000 instructions"]


@pytest.mark.parametrize(
    ("step", "refusal"), [("[LAST, LAST]", "lists written out"), ("LAST" + " where won" * 30, "steps in a row")]
)
def test_lists_that_grow_at_each_step_are_refused_without_being_built(step, refusal):
    text = 'game "Lists" for 1 player\nuse playing_cards\nvalue v0 = every PlayingCard\n'
    text += "".join(f"value v{n + 1} = {step.replace('LAST', f'v{n}')}\n" for n in range(60))
    text += 'phase game:\n    choose card from v60 "Which?"\n'
    files = {"game.rules": text.encode()}
    with pytest.raises(Faults, match=refusal):
        load(Sources("game.rules", lambda name: files.get(name) or read_disk(name)))


def test_groups_nest_only_so_deep():
    def nested(depth):
        text = 'game "Groups" for 1 player\nphase game:\n    finish\ngroup G1:\n    x: number\n'
        return text + "".join(f"group G{n + 1}:\n    inner: G{n}\n" for n in range(1, depth))

    assert errors(nested(limits.NESTING)) == []
    assert errors(nested(limits.NESTING + 1)) == [f"groups are nested deeper than the limit of {limits.NESTING}"]
