"""The page's script must tell each seat just what the terminal does, and its bots must answer alike.

With ETCH_TEST_EVERY_PAGE=1, every shipped game is played to its end.
"""

import os
import shutil

import pytest
from hand_over_games import game_with, long_exchange
from shipped_games import shipped_game
from web_kit import assert_alike, in_node, in_python

import etchdsl
from etchdsl import shipped

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


@pytest.mark.parametrize(("name", "screens"), [("etchinstone", 14), ("hanabi", 8), ("midnight", 14), ("marches", 6)])
def test_the_opening_of_a_shipped_game_reads_as_in_the_terminal(name, screens):
    game = shipped_game(name)
    seats = ["human", "human", "random", "human", "random", "random"][: game.players()]
    assert assert_alike(game, [in_python(game, 1, seats, screens, previewing=0.1)]) == screens


def test_a_game_that_does_not_ship_reads_alike_for_every_seat_and_its_bots_agree(bazaar):
    game = etchdsl.load(bazaar)
    tables = [["human", "quick"], ["quick", "human", "random"], ["human"] * 3]
    games = [in_python(game, seed, seats, 50, previewing=1) for seed, seats in enumerate(tables)]
    assert all("verdict" in screens[-1] for _, screens in games)
    assert_alike(game, games)


def test_the_device_goes_round_as_the_keyboard_does(tmp_path):
    game = etchdsl.load(game_with("one that would show itself", tmp_path))
    deals = [{"shield_with": shield, "spear_with": spear} for shield, spear in ((0, 0), (2, 3), (3, 1))]
    assert_alike(game, [in_python(game, seed, ["human"] * 3, 20, 0, deal) for seed, deal in enumerate(deals)])


def test_the_device_goes_on_in_rounds_and_is_handed_back_as_the_keyboard_is(tmp_path):
    game = etchdsl.load(long_exchange(tmp_path))
    deals = [{"shield_with": shield} for shield in (0, 2, 3)]
    assert_alike(game, [in_python(game, 1, ["human"] * 3, 30, 0, deal, undoing=0.3) for deal in deals])


def test_the_page_pauses_for_a_bot_whatever_it_holds(tmp_path):
    rules = game_with("in their turn", tmp_path)
    sure = 'as opponent:\n        choose n from 1 to 2 "Flee?":\n            require n is 1 or armed "Too weak."\n'
    rules.write_text(rules.read_text().replace("as opponent:\n", sure))
    setups = [{"seed": 1, "options": {"shield_with": seat}, "seats": ["human", "random", "random"]} for seat in (0, 2)]
    results = in_node(etchdsl.load(rules), [{"setup": setup, "turns": [{"answer": "1"}] * 2} for setup in setups])
    assert [len(result["save"]["choices"]) for result in results] == [2, 4]
    assert [[screen["pauses"] for screen in result["screens"]] for result in results] == [[0, 1], [0, 1]]


def test_a_save_that_an_edit_stops_stays_whole_until_a_person_plays_on(bazaar):
    game, setup = etchdsl.load(bazaar), {"seed": 1, "options": {}, "seats": ["human", "random"]}
    choices = [{"seat": seat, "by": "human", "answer": bid, "asked": True} for seat, bid in ((1, "0"), (2, "9"))]
    plays = [{"setup": setup | {"choices": choices}, "turns": [{"answer": answer}]} for answer in (None, "undo")]
    assert [result["save"]["choices"] for result in in_node(game, plays)] == [choices, []]


@pytest.mark.skipif(not os.environ.get("ETCH_TEST_EVERY_PAGE"), reason="takes minutes")
@pytest.mark.parametrize("name", shipped.games())
def test_every_shipped_game_reads_alike_to_its_end(name):
    game = etchdsl.load(name, engine="native")
    players = game.players()
    tables = [["human"] * players, [*["random"] * (players - 1), "human"]]
    games = [in_python(game, seed, seats, 20_000, previewing=0.01) for seed, seats in enumerate(tables)]
    assert_alike(game, [*games, in_python(game, 2, ["human", *["quick"] * (players - 1)], 10, previewing=0.2)])
