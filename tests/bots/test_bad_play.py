"""Bad play is never passed off as a result."""

import json

import pytest
from bot_kit import games, rules_of
from click.testing import CliRunner

from etchdsl import bots
from etchdsl.commands import main
from etchdsl.game import PlayFault

COINS = """
game "Coins" for 2 players
each Player has:
    gold: number
phase game:
    each player in turn:
        {loop}:
            choose "Now?":
                "Done": stop
                "Work": increase gold by 1
score gold, highest wins
bots aim for gold
"""


def test_an_action_that_can_be_repeated_for_ever_is_named(tmp_path):
    game = rules_of(tmp_path, COINS.format(loop="repeat"))
    (fault,) = games(game, 1).faults.values()
    assert fault.message.startswith('the answer "Work" to "Now?" can be repeated for ever')
    state = game.start()
    for _ in range(2000):
        state.choose("Work")
    with pytest.raises(PlayFault, match="Work"):
        bots.choose(state, "quick", 0)


def test_a_long_game_is_played_well_to_its_end(tmp_path):
    batch = games(rules_of(tmp_path, COINS.format(loop="repeat 2100 times")), 1, "quick", "random")
    assert (batch.faults, batch.scores[0][0]) == ({}, 2100)


def test_a_stand_off_is_unfinished(tmp_path):
    rules = """
    game "Stare" for 2 players
    phase game:
        repeat:
            each player in turn:
                choose "Give up?":
                    "No"
                    "Yes": win for after(player) "Resigned."
    bots aim for 0
    """
    (fault,) = games(rules_of(tmp_path, rules), 1).faults.values()
    assert fault.message.startswith('the answer "No" to "Give up?"')


SUMS = """
game "Sums" for 1 player
option dice: number = 2
the table has:
    gold: number
phase game:
    repeat 3 times:
        choose n from 0 to 4 "Which number?"
        increase gold by n
        roll die from 1 to dice
    if gold is 3 * 4:
        win "Rich."
    lose "Poor."
bots aim for {aim}
"""


def doubts(folder, aim, command, *more):
    rules_of(folder, SUMS.format(aim=aim))
    words = [command, str(folder / "game.rules"), *more, "--jobs", "1", "--engine", "interpreter", "--json"]
    result = CliRunner().invoke(main, words)
    found = json.loads(result.stdout)["doubts"]
    assert " ".join(result.stderr.split()) == " ".join(found)
    return " ".join(found)


def test_bots_that_see_no_difference_are_doubted_after_one_game(tmp_path):
    assert "cannot tell good play from bad" in doubts(tmp_path, "0", "simulate", "--games", "1")


@pytest.mark.parametrize("command", [["simulate"], ["sweep", "--vary", "dice=2,3"], ["compare"]])
def test_every_command_doubts_bots_that_aim_for_the_wrong_thing(tmp_path, command):
    more = [str(tmp_path / "game.rules")] if command == ["compare"] else []
    assert "quick bot is little better than random" in doubts(tmp_path, "0 - gold", *command, *more, "--games", "20")


def test_good_bots_are_not_doubted(tmp_path):
    assert doubts(tmp_path, "gold", "simulate", "--games", "20") == ""
