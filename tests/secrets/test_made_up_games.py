"""The checks of `leaks`, over games that are written at random."""

import pytest
from small_games import load_rules

from tests.secrets import leaks
from tests.secrets.made_up_games import made_up


def load(folder, seed, sealed=False, **how):
    rules, cards = made_up(seed, sealed)
    return load_rules(folder, rules, "", cards, **how)


@pytest.mark.parametrize("seed", range(16 * leaks.EFFORT))
def test_a_seat_from_which_all_is_kept_is_told_the_same_in_every_deal(seed, tmp_path):
    game = load(tmp_path, seed, sealed=True)
    plays = [list(leaks.stops(game, deal, leaks.varying_only_secrets(deal), [1])) for deal in range(6)]
    assert plays[0][-1].state.result
    for play in plays[1:]:
        leaks.assert_told_the_same(plays[0], play)
    assert leaks.assert_look_alikes_agree([stop for play in plays for stop in play], most=3)
    leaks.assert_guesses_fit(plays[0])


@pytest.mark.parametrize("seed", range(10 * leaks.EFFORT))
def test_positions_that_look_alike_are_treated_alike(seed, tmp_path):
    stops = leaks.stops_of_deals(load(tmp_path, seed), 16)
    assert any(stop.state.result for stop in stops)
    leaks.assert_look_alikes_agree(stops, most=3)
    leaks.assert_guesses_fit(stops[:10])


@pytest.mark.parametrize("seed", range(leaks.EFFORT))
def test_bots_batches_and_engines_agree(seed, tmp_path):
    game = load(tmp_path, seed)
    leaks.assert_look_alikes_agree(leaks.stops_of_deals(game, 12), with_bots=True, most=2)
    for bot in ("random", "quick"):
        leaks.assert_batches_play_as_the_api(game, bot)
    leaks.assert_engines_agree(game, load(tmp_path, seed, engine="native"), seed)
