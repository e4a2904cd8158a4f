"""Small games whose best play can be worked out on paper."""

import pytest
from bot_kit import games
from small_games import HEAD, load_rules

from etchdsl import bots, load
from etchdsl.bots.searcher import Searcher
from etchdsl.diagnostics import UsageFault
from etchdsl.game import PlayFault

SOLO = HEAD.replace("2 players", "1 player") + "the table has:\n    gold: number\n"


@pytest.fixture
def solo(tmp_path):
    return lambda rules: load_rules(tmp_path, rules, SOLO)


def test_a_bot_cannot_name_a_hidden_card(solo):
    game = solo("""
phase game:
    put every Card in deck
    shuffle deck
    choose named from 1 to 6 "Which rank is on top?"
    if (top of deck).rank is named:
        win "Right."
    lose "Wrong."
""")
    assert 30 <= sum(games(game, 300).winners) <= 70  # 50, give or take three standard deviations


def test_bets_that_fare_alike_on_one_guess_are_still_told_apart(solo):
    game = solo("""
phase game:
    choose bet from 1 to 12 "Bet on which number?"
    set gold to bet
    roll die from 1 to 24
    if min(die, 12) is bet:
        win "Right."
    lose "Wrong."
score gold if won else 0
""")
    batch = games(game, 60)
    assert {score for score in batch.scores[0] if score} == {12}
    assert sum(batch.winners) > 20  # 13 in 24 would be 32


def test_a_small_gain_does_not_hide_a_rare_disaster(solo):
    game = solo("""
phase game:
    play gamble
    choose n from 1 to 2 "Wait?"
    win "Over."
phase gamble:
    choose "Gamble?":
        "Yes":
            roll die from 1 to 5
            increase gold by -100 if die is 1 else 1
        "No"
score gold
bots look ahead to the end of gamble
bots aim for gold
""")
    assert set(games(game, 50).scores[0]) == {0}


def test_a_win_outranks_any_aim_and_any_aim_outranks_a_loss(solo):
    game = solo("""
phase game:
    play first_turn, second_turn
    lose "Too late."
phase first_turn:
    choose "First?":
        "Grab":
            set gold to 1000000000
            lose "Greedy."
        "Pay": set gold to -1000000000
phase second_turn:
    choose "Second?":
        "Grab": set gold to 1000000000
        "Leave": win "Out."
bots look ahead to the end of first_turn, second_turn
bots aim for gold
""")
    assert list(games(game, 1).winners) == [1]


def test_a_tree_too_large_to_walk_is_climbed(solo):
    """One of 10 ** 8 plans wins, and the aim tells how near the others come."""
    game = solo("""
the table has:
    code: number
phase game:
    for each place in 1 to 8:
        choose digit from 0 to 9 "Which digit?"
        set code to code * 10 + digit
        increase gold by 1 if digit is 9 - place else 0
    if gold is 8:
        win "Open."
    lose "Shut."
bots aim for gold
""")
    assert list(games(game, 3).winners) == [1, 1, 1]


@pytest.mark.parametrize("hints", ["", "bots aim for gold"])
def test_a_bot_leaves_a_loop_that_gains_nothing(solo, hints):
    game = solo(f"""
the table has:
    fidgets: number
phase game:
    repeat:
        choose "What now?":
            "Wait"
            "Fidget": increase fidgets by 1
            "Roll": roll die from 1 to 6
            "Go": stop
    win "Done."
{hints}
""")
    assert list(games(game, 3).choices) == [1, 1, 1]


def test_the_bots_do_not_steer_round_a_fault_in_the_rules(solo):
    game = solo("""
phase game:
    choose "Which?":
        "Give up": lose "Gave up."
        "Divide": set gold to 1 / gold
    win "Over."
""")
    assert list(games(game, 1).faults) == [0]


def test_a_fault_in_the_aim_names_its_line_and_spoils_no_other_game(tmp_path):
    rules = """
the table has:
    gold: number
phase game:
    roll die from 0 to 1
    set gold to die
    each player in turn:
        choose n from 1 to 2 "Which?"
    tie "Over."
bots aim for 1 / gold
"""
    game = load_rules(tmp_path, rules)
    batch = games(game, 20, "quick", "random")
    assert 0 < len(batch.faults) == 20 - sum(batch.drawn) < 20
    assert {fault.source for fault in batch.faults.values()} == {"bots aim for 1 / gold"}
    with pytest.raises(PlayFault):
        Searcher(game, "interpreter").decide(game.start(number=min(batch.faults)), "quick", 0)


HIGH_CARD = """
phase game:
    put every Card in deck
    shuffle deck
    put top of deck in hand
    choose "Is the next card higher or lower?":
        "Higher": set gold to 1
        "Lower": set gold to -1
    if ((top of deck).rank - first(hand).rank) * gold > 0:
        win "Right."
    lose "Wrong."
"""


def test_both_engines_search_alike(solo):
    game = solo(HIGH_CARD)
    assert games(game, 8, engine="interpreter") == games(game, 8)


def test_a_hint_gives_the_odds_best_first(solo):
    example = 'example "Two":\n    given hand is b\n    given deck is a, c, d, e, f\n'
    game = solo(HIGH_CARD + example + HIGH_CARD[HIGH_CARD.index("    choose") :])
    higher, lower = bots.hint(game.start_example("Two"), 0)
    assert (higher.choice.label, lower.choice.label) == ("Higher", "Lower")
    assert 72 <= int(higher.text.removeprefix("wins ").removesuffix("%")) <= 88  # four cards of five are higher
    with pytest.raises(UsageFault, match="quick"):
        bots.choose(game.start(), "quik", 0)


def test_a_hint_does_not_lead_or_trail_by_nothing(tmp_path):
    (tmp_path / "even.rules").write_text("""
game "Even" for 2 players
each Player has:
    points: number
phase game:
    choose "Take one?":
        "Yes": increase points by 1
        "No"
score points, highest wins
""")
    assert [each.text for each in bots.hint(load(tmp_path / "even.rules").start(), 0)] == [
        "leads by 1.0",
        "about level",
    ]
