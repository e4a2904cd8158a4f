"""The bots in the shipped games: they do not peek, they repeat, and they beat chance."""

import pytest
from bot_kit import hasty
from shipped_games import shipped_game

from etchdsl import bots, shipped
from etchdsl.bots.batches import RECORDS, answers, play
from etchdsl.bots.searcher import Searcher
from etchdsl.machine.backend import Effort


def positions(game, count):
    """Spread over one random game."""
    states = [game.start(3)]
    while not states[-1].result:
        states.append(states[-1].copy())
        states[-1].choose(bots.choose(states[-1], "random", 1))
    return states[: -1 : max(1, len(states) // count)]


@pytest.mark.parametrize("name", list(shipped.games()))
def test_positions_that_a_seat_cannot_tell_apart_get_one_answer(name):
    game = shipped_game(name)
    searcher, states, differed = Searcher(game, effort=Effort.HASTY), positions(game, 5)[:5], 0
    for bot, state in [*(("quick", state) for state in states), ("strong", states[-1])]:
        seat = state.question.seat
        twin = state.guess(seat, 99)
        assert twin.view(seat) == state.view(seat)
        differed += twin.cells != state.cells
        assert searcher.decide(twin, bot, 5).choice.key == searcher.decide(state, bot, 5).choice.key
    assert differed


def test_the_table_answers_as_a_batch_does():
    game, names = shipped_game("hearts"), ("quick", "random", "strong", "random")
    state = game.start(4, number=2)
    while state.question:
        state.choose(bots.choose(state, names[state.question.seat - 1], bots.seed_for(4, 2)))
    assert [choice.answer for choice in state.history] == answers(hasty(game, *names, seed=4), 2)


def test_a_game_is_the_same_whatever_was_searched_before_it():
    job = hasty(shipped_game("etchinstone"), "quick", channels=RECORDS)
    together = play(job, 0, 2).events
    assert play(job, 1, 1).events == together[1:]
    at_random = play(hasty(shipped_game("etchinstone"), "random", channels=RECORDS), 1, 1).events
    deals = [next(event.fields for event in game if event.name == "region_began") for game in (together[1], *at_random)]
    assert deals[0] == deals[1]


def test_quick_takes_few_points_in_hearts():
    """Random players take 6.6 each, with a spread of about 6."""
    batch = play(hasty(shipped_game("hearts"), "quick", "random", "random", "random"), 0, 100)
    assert sum(batch.scores[0]) / 100 < 4


def test_quick_slays_the_dragon_that_random_play_never_does():
    assert sum(play(hasty(shipped_game("etchinstone"), "quick"), 0, 20).winners) >= 10
