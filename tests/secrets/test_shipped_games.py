"""The checks of `leaks`, over the games that ship."""

import pytest
from shipped_games import shipped_game

from etchdsl import shipped
from tests.secrets import leaks


def test_kuhn_positions_that_look_alike_are_treated_alike():
    stops = leaks.stops_of_deals(shipped_game("kuhn"), 24 * leaks.EFFORT)
    assert leaks.assert_look_alikes_agree(stops, with_bots=True)


@pytest.mark.parametrize("name", shipped.games())
def test_a_guess_looks_the_same_to_its_seat(name):
    stops = list(leaks.stops(shipped_game(name), 2, most=12 * leaks.EFFORT))
    leaks.assert_guesses_fit(stops[::4])


# Each of the deck-builder's cards lies open in the supply from the start.
@pytest.mark.parametrize("name", [name for name in shipped.games() if name != "deckbuilder"])
def test_a_change_to_an_unseen_card_changes_nothing(name):
    """Larger games never deal a seat the same twice, so the twin is a game with one other card."""
    game, compared = shipped_game(name), 0
    for deal in range(leaks.EFFORT):
        card, change = leaks.change_to_an_unseen_card(game, deal, 1)
        compared += leaks.assert_unseen_change_is_not_shown(game, card, change, [deal], 1)
    assert compared
