"""Games whose odds are worked out by hand: a bot uses what it was told, and nothing else."""

import math

import pytest
from small_games import load_rules

from etchdsl.bots import hint
from etchdsl.bots.batches import job_for, play
from etchdsl.diagnostics import UsageFault
from etchdsl.machine.backend import Effort
from etchdsl.playtest.doubts import doubts
from etchdsl.playtest.simulation import simulate
from etchdsl.playtest.workers import Workers
from tests.secrets import leaks
from tests.secrets.known_games import TOLD, UNTOLD

KNOWN = UNTOLD | TOLD
NAMING_ALL = ("preview", "which copy", "item of a bag", "blind pick")  # seat 1 knows of every card
GAMES = 300 * leaks.EFFORT


def assert_near(wins, games, odds):
    assert abs(wins / games - odds) <= 3.5 * math.sqrt(odds * (1 - odds) / games)


@pytest.mark.parametrize("name", KNOWN)
def test_a_bot_wins_as_often_as_a_fair_player_can(name, tmp_path):
    known = KNOWN[name]
    batch = play(job_for(known.load(tmp_path), bots=["quick"])._replace(effort=Effort.HASTY), 0, GAMES)
    assert not batch.faults
    assert_near(sum(winners & 1 for winners in batch.winners), GAMES, known.odds)


@pytest.mark.parametrize("name", [name for name in UNTOLD if "bag" in name or name == "blind pick"])
def test_no_habit_beats_the_odds(name, tmp_path):
    """A person could learn an order that no bot looks for."""
    game, deals = UNTOLD[name].load(tmp_path), range(60 * leaks.EFFORT)
    for habit in (0, -1):
        states = [game.start(deal) for deal in deals]
        for state in states:
            state.choose(state.choices[habit])
        assert_near(sum(1 in state.result.winners for state in states), len(deals), UNTOLD[name].odds)


@pytest.mark.parametrize("name", KNOWN)
def test_positions_that_look_alike_are_treated_alike(name, tmp_path):
    game = KNOWN[name].load(tmp_path)
    stops = leaks.stops_of_deals(game, 12 * leaks.EFFORT)
    with_bots = name in ("let", "branch", "menu") or leaks.EFFORT > 1
    assert leaks.assert_look_alikes_agree(stops, with_bots)
    leaks.assert_guesses_fit(stops[:6])


@pytest.mark.parametrize("name", [name for name in UNTOLD if name not in NAMING_ALL])
def test_a_change_to_an_unseen_card_changes_nothing(name, tmp_path):
    game = UNTOLD[name].load(tmp_path)
    assert leaks.assert_unseen_change_is_not_shown(game, "dogwood", "rank=1", range(4), 1)


# One game in a million fits the pot, so no replay is found.
BEYOND_REPLAY = """
the table has:
    pot: number
phase game:
    roll n from 1 to 1000000000 without looking
    set pot to n / 1000
"""
LAST_DIGIT_DECIDES = {
    "branch": """
    if remainder(n, 2) is 0:
        choose x from 1 to 2 "Pick."
        if x is 1: win "Right."
    else:
        choose y from 1 to 2 "Pick."
        if y is 2: win "Right."
    lose "Wrong."
""",
    "list": """
    let steps = 1 to 1 + remainder(n, 2)
    choose x from 1 to 2 "Pick."
    if x is count(steps): win "Right."
    lose "Wrong."
""",
}


@pytest.mark.parametrize("name", LAST_DIGIT_DECIDES)
def test_a_bot_that_finds_no_fitting_game_learns_nothing(name, tmp_path):
    game = load_rules(tmp_path, BEYOND_REPLAY + LAST_DIGIT_DECIDES[name], 'game "Digits" for 1 player\n')
    totals = simulate(Workers(), job_for(game, bots=["quick"])._replace(effort=Effort.HASTY), 100).totals
    assert_near(totals.wins[1], 100, 0.5)
    assert "100 of their 100 choices at random" in doubts(Workers(), game, [totals], try_them=False).random_answers
    with pytest.raises(UsageFault, match="cannot judge"):
        hint(game.start(), 0)
    with pytest.raises(UsageFault, match="would keep a secret"):
        game.start().guess(1, 0)


def test_a_chooser_sees_only_the_phases_that_the_words_settle(tmp_path):
    game = UNTOLD["phase"].load(tmp_path)
    states = [game.start(deal) for deal in range(6)]
    assert {state.view(None).phases[-1] for state in states} == {"high", "low"}
    assert all((state.view(1).phases, state.view(1).shown) == (["game"], []) for state in states)
