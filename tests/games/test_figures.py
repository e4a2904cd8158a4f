"""Many random games: none sticks, and the classics come out as OpenSpiel 2.0.2 measures them."""

from collections import Counter
from math import sqrt

import pytest
from shipped_games import shipped_game

from etchdsl import shipped
from etchdsl.bots.batches import job_for, play


def random_games(name, count):
    return play(job_for(shipped_game(name), seed=1, bots=["random"]), 0, count)


@pytest.mark.parametrize("name", list(shipped.games()))
def test_two_thousand_games_finish(name):
    batch = random_games(name, 2000)
    assert (batch.games, batch.faults) == (2000, {})


def near(count, games, chance):
    return abs(count / games - chance) < 4 * sqrt(chance * (1 - chance) / games)


def test_kuhn():
    scores = Counter(random_games("kuhn", 100_000).scores[0])
    expected = {-2: 3 / 16, -1: 1 / 4, 1: 3 / 8, 2: 3 / 16}
    assert set(scores) == set(expected)
    assert all(near(scores[score], 100_000, chance) for score, chance in expected.items())


def test_hearts():
    seats = random_games("hearts", 50_000).scores
    totals = Counter(map(sum, zip(*seats, strict=True)))
    assert set(totals) == {26, 78}
    assert near(totals[78], 50_000, 0.0108)
    assert [sum(seat) / 50_000 for seat in seats] == pytest.approx([6.64] * 4, abs=0.13)  # four standard errors
