import numpy as np
import pytest
from scipy import stats

from etchdsl.playtest.comparison import VERDICT_RISK
from etchdsl.playtest.estimates import deals_to_tell, mean_gain, paired_mean, paired_rate, pairing_gain, swing


@pytest.mark.parametrize("turned", [*range(1, 26), 40, 75])
def test_with_no_true_effect_the_exact_chance_of_a_claim_is_under_1_in_20(turned):
    claims = [up for up in range(turned + 1) if swing(up, turned - up, 500, VERDICT_RISK).clear]
    assert stats.binom.pmf(claims, turned, 0.5).sum() <= VERDICT_RISK


@pytest.mark.parametrize(("up", "down", "deals"), [(0.02, 0.0, 200), (0.2, 0.05, 40), (0.6, 0.3, 80)])
def test_the_interval_holds_the_truth_19_times_in_20(up, down, deals):
    results = [
        (gained, lost, deals - gained - lost) for gained in range(deals + 1) for lost in range(deals + 1 - gained)
    ]
    chances = stats.multinomial.pmf(results, deals, [up, down, 1 - up - down])
    found = [
        (swing(*result[:2], deals), chance) for result, chance in zip(results, chances, strict=True) if chance > 1e-5
    ]
    assert sum(chance for each, chance in found if each.low <= up - down <= each.high) >= 0.95


def test_in_a_large_run_the_interval_is_the_textbook_one():
    reach = 1.96 * np.sqrt((0.2 - 0.04**2) / 100_000)
    assert swing(12_000, 8_000, 100_000) == pytest.approx((0.04, 0.04 - reach, 0.04 + reach), abs=3e-5)


def test_deals_that_all_agree_or_all_turn_still_leave_doubt():
    assert swing(0, 0, 100).low < 0 < swing(0, 0, 100).high < 0.06
    assert 0.5 < swing(30, 0, 30).low < swing(30, 0, 30).high == 1
    assert swing(0, 30, 30).high == -swing(30, 0, 30).low


def test_in_a_large_run_a_mean_follows_students_t_but_three_deals_prove_nothing():
    before, after = np.random.default_rng(2).integers(0, 30, (2, 1_000_000))
    textbook = stats.ttest_rel(after, before).confidence_interval()
    assert paired_mean(before, after)[1:] == pytest.approx(textbook, abs=1e-4)
    assert not paired_mean(np.zeros(3), np.ones(3)).clear


@pytest.mark.parametrize("deals", [2, 5, 14, 20, 100, 400, 2000])
@pytest.mark.parametrize("odds", [1, 3, 25, 300])
def test_a_fair_bet_at_any_odds_is_claimed_as_a_change_at_most_1_time_in_20(deals, odds):
    # A deal gains `odds` one time in `odds + 1`, and otherwise loses 1.
    before = np.full(deals, odds)
    afters = (before + np.where(np.arange(deals) < hits, odds, -1) for hits in range(deals + 1))
    claims = [hits for hits, after in enumerate(afters) if paired_mean(before, after).clear]
    assert stats.binom.pmf(claims, deals, 1 / (odds + 1)).sum() <= 0.05


@pytest.mark.parametrize("deals", [3, 10, 40, 200, 1000])
@pytest.mark.parametrize("risk", [0.05, 0.0004])
def test_a_card_that_does_nothing_seems_to_matter_no_more_often_than_the_risk(deals, risk):
    # The most lopsided case: one play of each deal is won, and by chance it is the one without the card.
    gains = ((hits, (deals - hits) / 3 - hits, (deals - hits) / 9 + hits) for hits in range(deals + 1))
    claims = [hits for hits, total, squares in gains if mean_gain(deals, total, squares, risk).clear]
    assert stats.binom.pmf(claims, deals, 1 / 4).sum() <= risk


def test_a_mean_still_shows_a_plain_change_in_a_short_run():
    before = np.random.default_rng(4).integers(0, 30, 200)
    found = paired_mean(before, before + 2)
    assert 0 < found.low < 2 < found.high


def test_the_advised_number_of_games_usually_finds_the_difference():
    dice = np.random.default_rng(3)

    def deals(count):
        rolls = dice.random(count)
        return rolls < 0.5, (rolls > 0.05) & (rolls < 0.58)

    advised = deals_to_tell(*deals(20_000), 0.03)
    assert 0.7 < np.mean([paired_rate(*deals(advised)).verdict == "higher" for _ in range(150)]) < 0.9
    assert pairing_gain(*deals(100_000)) == pytest.approx((0.25 + 0.53 * 0.47) / (0.13 - 0.03**2), rel=0.03)
