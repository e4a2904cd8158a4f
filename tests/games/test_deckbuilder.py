"""The deck-builder comes out as the figures known for Dominion say."""

from statistics import mean

import pytest
from bot_kit import games, rules_of

import etchdsl
from etchdsl.bots.batches import RECORDS, job_for, play


@pytest.fixture(scope="module")
def game():
    return etchdsl.load("deckbuilder", engine="native")


def test_one_opening_in_six_splits_five_and_two(game):
    """Of the 252 hands of 5 from 7 pennies and 3 cottages, 21 hold five pennies and 21 hold two."""
    batch = play(job_for(game, seed=1, channels=RECORDS), 0, 500)
    openings = [next(event.fields["coins"] for event in events if event.name == "counted") for events in batch.events]
    assert set(openings) == {2, 3, 4, 5}
    share = mean(coins in (2, 5) for coins in openings)
    assert share == pytest.approx(1 / 6, abs=0.05)  # three standard errors


def test_money_takes_its_known_turns_to_four_shires(tmp_path):
    """Seat 2 buys nothing."""
    rules = 'game "Solo" for 2 players\nuse deckbuilder\nstrategy idle:\n    prefer "Nothing"\n'
    game = rules_of(tmp_path, rules)
    for strategy, turns in ("money", 17), ("money_and_sawmill", 14.5):
        fourth = []
        for events in games(game, 25, strategy, "idle", channels=RECORDS).events:
            bought = [event.fields for event in events if event.name == "bought"]
            fourth.append([each["turn"] for each in bought if each["card"].startswith("shire")][3])
        assert mean(fourth) == pytest.approx(turns, abs=1.2)  # three standard errors


@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_games_finish_in_any_kingdom(game, players):
    batch = play(job_for(game, {"players": players, "kingdom": "drawn"}, seed=1), 0, 200)
    assert (batch.games, batch.faults) == (200, {})
