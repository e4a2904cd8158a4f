"""How often hands come up, against the exact counts."""

import math
from collections import Counter

import etchdsl
from etchdsl.bots.batches import job_for, play

DEALS = 40_000
# Of the 133,784,560 sets of seven cards, from a high card up to a straight flush. From Wikipedia's "Poker probability".
POKER = [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584]


def scores(tmp_path, rules):
    (tmp_path / "deals.rules").write_text(rules, encoding="utf-8")
    job = job_for(etchdsl.load(tmp_path / "deals.rules"), bots=["random"])
    return list(play(job, 0, DEALS).scores[0])


def test_seven_cards_make_each_poker_hand_as_often_as_they_should(tmp_path):
    rules = """
game "Seven cards" for 1 player
use poker
the table has:
    deck: pile of PlayingCard
phase game:
    put every PlayingCard in deck
    shuffle deck
    win "Dealt."
score position(poker_hand(top 7 of deck))
"""
    seen = Counter(scores(tmp_path, rules))
    for hand, count in enumerate(POKER, 1):
        odds = count / sum(POKER)
        assert abs(seen[hand] / DEALS - odds) < 3.5 * math.sqrt(odds / DEALS)


def test_a_cribbage_hand_averages_four_and_three_quarters(tmp_path):
    rules = """
use cribbage
replace phase game:
    put every PlayingCard in deck
    shuffle deck
    put top 4 of deck in played
    put top of deck in starter
    count_up(false)
    tie "Counted."
"""
    points = scores(tmp_path, rules)
    assert abs(sum(points) / DEALS - 4.769) < 0.055  # its standard deviation is 3.13
    assert not {19, 25, 26, 27} & set(points)  # no hand holds these
