"""The bots play for the right thing, and chance picks between equals."""

from collections import Counter

import pytest
from bot_kit import games, rules_of

import etchdsl
from etchdsl import bots
from etchdsl.bots.batches import RECORDS
from etchdsl.bots.goals import is_a_stake, ways_to_give_up
from etchdsl.bots.samples import Sample
from etchdsl.session.hints import ranked
from etchdsl.session.menu import Menu


def test_in_kuhn_poker_the_lowest_card_folds_and_the_highest_calls():
    """A call with the jack is sure to lose 2, and a fold loses 1."""
    game, answers = etchdsl.load("kuhn"), {}
    for seed in range(12):
        state = game.start(seed)
        state.choose("Bet")
        (card,) = next(zone.cards for zone in state.view(2).zones if (zone.name, zone.owner) == ("hand", 2))
        answers[card.id] = str(bots.choose(state, "quick", seed).label)
    assert (answers["jack"], answers["king"]) == ("Fold", "Call")
    ((site, branches),) = ways_to_give_up(game).items()
    assert (game.plan.sites[site].prompt, branches) == ("Call or fold?", 0b10)


@pytest.mark.parametrize(
    ("ended", "turns_on_the_win", "expected"),
    [
        ([([1], [-1]), ([2], [-2])], False, True),
        ([([101], [99]), ([105], [95])], False, True),  # stacks of chips
        ([([5], []), ([], [-1]), ([], [-5])], True, True),  # against the bank
        ([([7], [-1]), ([3], [-4])], False, False),  # the life that is left
        ([([1], [0]), ([1], [0])], True, False),  # every loss is alike
        ([([3], [7]), ([6], [4])], False, False),  # land is shared out, and something else wins
    ],
)
def test_what_counts_as_a_stake(ended, turns_on_the_win, expected):
    samples = [Sample(dict(enumerate(winners)), dict(enumerate(others, 1))) for winners, others in ended]
    assert is_a_stake(samples, turns_on_the_win) == expected


@pytest.mark.parametrize(
    ("seats", "ending"),
    [
        ("4 players\nteams: sun, moon", "score points, highest wins"),
        ("4 players\nteams: sun, moon", "score points, highest wins\nbots aim for points"),
        ("4 players together", '    win "Over."\nscore points'),
    ],
)
def test_partners_play_for_the_team(tmp_path, seats, ending):
    rules = f"""
game "Gifts" for {seats}
each Player has:
    points: number
phase game:
    each player in turn:
        choose "Who gains?":
            "I gain 1": increase points by 1
            "My partner gains 3": increase after(player, 2).points by 3
    choose n from 1 to 2 "Wait?"
{ending}
"""
    assert games(rules_of(tmp_path, rules), 1).scores[0][0] == (3 if "together" in seats else 6)


def test_a_sudden_win_outranks_a_lead_in_score(tmp_path):
    rules = """
    game "Sudden" for 2 players
    each Player has:
        points: number
    phase game:
        choose n from 1 to 90 "Which?"
        reduce points by n
        if n is 7: win for player "Struck."
        choose m from 1 to 2 "Wait?"
    score points, highest wins
    """
    assert games(rules_of(tmp_path, rules), 1).scores[0][0] == -7


SIGNS = """
game "Signs" for 2 players
kind Sign in a ring: rock, paper, scissors
each Player has:
    sign: Sign, visible to owner
phase game:
    repeat 30 times:
        each player in secret:
            choose shown from every Sign "Which sign?"
            set sign to shown
        reveal seat(1).sign, seat(2).sign
        record shown(sign: seat(1).sign)
    if seat(1).sign is after(seat(2).sign): win for seat(1) "Beaten."
    if seat(2).sign is after(seat(1).sign): win for seat(2) "Beaten."
    tie "Alike."
"""


def test_equal_answers_are_picked_by_chance_even_within_one_game(tmp_path):
    game = rules_of(tmp_path, SIGNS + "bots aim for 0")
    for events in games(game, 3, channels=RECORDS).events:
        shown = Counter(event.fields["sign"] for event in events if event.name == "shown")
        assert len(shown) == 3 and max(shown.values()) <= 18  # 10, give or take three standard deviations


def test_a_hint_calls_equal_answers_equal(tmp_path):
    state = rules_of(tmp_path, SIGNS.replace("30 times", "1 times")).start()
    assert [hint.standing.partition(":")[0] for hint in ranked(Menu(state), 1, "quick")] == ["equal best"] * 3


def test_a_hint_says_what_sets_two_wins_apart(tmp_path):
    rules = """
    game "Prizes" for 1 player
    the table has:
        gold: number
    phase game:
        choose n from 1 to 3 "Which?"
        set gold to min(n, 2)
        if n is 3:
            choose m from 1 to 2 "Wait?"
        win "Over."
    score gold
    """
    assert [hint.standing for hint in ranked(Menu(rules_of(tmp_path, rules).start()), 1, "quick")] == [
        *["equal best: wins 100% with a score of 2"] * 2,
        "worse: wins 100% with a score of 1",
    ]
