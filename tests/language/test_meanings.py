"""A form means the same wherever it stands, and whatever else is declared beside it."""

import pytest
from small_games import load_rules

from etchdsl.diagnostics import Faults
from etchdsl.examples import run_example

HEAD = """
game "Small" for 2 players together
kind Square in a grid: 2 rows, 2 columns
group Strike:
    power: number
card Card from "cards.yaml":
    rank: number
    strike: Strike
the table has:
    deck: pile of Card
    log: number
each Player has:
    army: zone of Card, visible
each Card has:
    marks: number
moment died(card: Card)
"""
CARDS = "[{id: ant, rank: 1, strike: 1}, {id: bee, rank: 2, strike: 2}]"
GAME = 'phase game:\n    tie "Over."\n'


def load(folder, rules):
    return load_rules(folder, f"{rules}\n{GAME}", HEAD, CARDS)


def failures(folder, lines, more=""):
    example = 'example "It":\n' + "".join(f"    {line}\n" for line in lines.split("; "))
    return [each.message for each in run_example(load(folder, f"{more}\n{example}"), "It").failures]


def test_printed_reaches_into_a_group(tmp_path):
    lines = "given army is ant, bee; make ant a copy of bee; expect ant.strike.power is 2"
    assert not failures(tmp_path, f"{lines}; expect printed ant.strike.power is 1")


def test_printed_may_stand_before_any_figure(tmp_path):
    assert not failures(tmp_path, "expect printed b1.column is 2 and printed printed bee.rank is 2")


def test_printed_hides_no_circle_in_the_card_that_it_asks_about(tmp_path):
    with pytest.raises(Faults, match="in a circle"):
        load(tmp_path, "rule r:\n    increase card.rank by printed (every Card with highest it.rank).rank")


def test_every_takes_the_zones_of_all_sorts_of_owner(tmp_path):
    lines = "given army is ant; given a1.army is bee; expect count(every army) is 2"
    assert not failures(tmp_path, lines, "each Square has:\n    army: zone of Card, visible")


@pytest.mark.parametrize("card", ["first([card])", "item([card], 1)", "first(one_of_each([card]))"])
def test_a_card_that_has_left_is_seen_as_it_was_through_any_list(tmp_path, card):
    lines = "given army is bee; given bee.marks is 3; announce died(bee); put bee in deck; resolve reactions"
    rule = f"rule r:\n    when died(card): set log to {card}.marks"
    assert not failures(tmp_path, f"{lines}; expect log is 3", rule)


@pytest.mark.parametrize("use", ["show two", "value four = 2 * two", "to twice:\n    once", "after once:\n    finish"])
def test_only_examples_may_use_what_the_examples_file_declares(tmp_path, use):
    (tmp_path / "small.examples").write_text("value two = 2\nto once:\n    increase log by 1\n")
    assert not failures(tmp_path, "once; once; expect log is two")
    with pytest.raises(Faults, match="declared in the examples file"):
        load(tmp_path, use)


def test_a_phase_that_only_examples_play_is_warned_of_as_such(tmp_path):
    game = load(tmp_path, 'phase duel:\n    finish\nexample "It":\n    play duel')
    (warning,) = [each for each in game.report.diagnostics if "duel" in each.message]
    assert "except in examples" in warning.message and "small.examples" in warning.hint


def test_if_used_takes_nothing_out_of_the_games_own_file(tmp_path):
    more = "each Player has:\n    out: flag, if used\nto leave:\n    set out to true\n    if out: set log to 1"
    assert not failures(tmp_path, "leave; expect log is 1", more)
