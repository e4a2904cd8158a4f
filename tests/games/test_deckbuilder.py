"""The deck-builder comes out as the figures known for Dominion say."""

from statistics import mean

import pytest

import etchdsl
from etchdsl.bots.batches import RECORDS, job_for, play

MONEY = ["shire", "guinea", "shilling"]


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


def turns_to_four_shires(game, seed, sawmills):
    """Seat 1 buys the best of its wishes, and seat 2 buys nothing."""
    state, bought = game.start(seed, {"players": 2}), []
    while True:
        offered = {choice.label.split()[0].lower(): choice for choice in state.choices}
        wishes = list(MONEY)
        if state.question.prompt.startswith("Play") or bought.count("sawmill") < sawmills:
            wishes.insert(2, "sawmill")
        wanted = [offered[wish] for wish in wishes if wish in offered and state.question.seat == 1]
        for event in state.choose(wanted[0] if wanted else "Nothing"):
            if event.name == "bought":
                bought.append(event.fields["card"].split("~")[0])
                if bought.count("shire") == 4:
                    return event.fields["turn"]


@pytest.mark.parametrize(("sawmills", "turns"), [(0, 17), (1, 14.5)])
def test_money_takes_its_known_turns_to_four_shires(game, sawmills, turns):
    played = [turns_to_four_shires(game, seed, sawmills) for seed in range(25)]
    assert mean(played) == pytest.approx(turns, abs=1)  # some three standard errors


@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_games_finish_in_any_kingdom(game, players):
    batch = play(job_for(game, {"players": players, "kingdom": "drawn"}, seed=1), 0, 200)
    assert (batch.games, batch.faults) == (200, {})
