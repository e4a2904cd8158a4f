"""One harness over every file in rules/."""

import enum
import functools
import json
import random

import pytest
from shipped_games import shipped_game

import etchdsl
from etchdsl import shipped
from etchdsl.examples import run_example, unreached

pytestmark = pytest.mark.parametrize("name", list(shipped.games()))

SLOW_TO_COMPILE = ("deckbuilder", "dungeon_combat", "embers", "eternia")
TOKENS = {"duel": {"wolf", "drake", "reflection"}}  # the cards that may leave a game


@functools.cache
def with_examples(name):
    return etchdsl.load(name, examples=True)


@functools.cache
def random_games(name):
    """Every position of a few random games, each under other options."""
    game, games = shipped_game(name), []
    for number in range(3):
        chance = random.Random(number)
        options = {o.name: chance.choice(o.values) for o in game.options.values() if o.values and number}
        states = [game.start(7, options, number)]
        while not states[-1].result:
            states.append(states[-1].copy())
            states[-1].choose(chance.choice(states[-1].choices))
        games.append((options, states))
    return games


def some_positions(name, each=12):
    for _, states in random_games(name):
        yield from states[: -1 : max(1, len(states) // each)]


def placed(state):
    return [card.key for zone in state.view(None).zones for card in zone.cards]


def test_it_checks_without_a_warning(name):
    assert [diagnostic.render() for diagnostic in with_examples(name).report.diagnostics] == []


def test_its_examples_pass(name):
    game, reached = with_examples(name), set()
    assert game.examples
    assert [f.render() for example in game.examples for f in run_example(game, example, reached).failures] == []
    if name in ("deckbuilder", "duel", "etchinstone", "euchre", "hanabi"):
        assert unreached(game, reached) == []


def test_random_games_end_with_a_result(name):
    for _, states in random_games(name):
        last = states[-1]
        assert last.question is None
        assert last.events[-1].name == "game_over"
        assert last.events[-1].fields == {"winners": last.result.winners, "scores": last.result.scores}


def test_no_card_is_created_or_lost(name):
    copies = sum(card.copies for cards in shipped_game(name).cards.by_type.values() for card in cards)
    for _, states in random_games(name):
        before = set()
        for state in states[:: max(1, len(states) // 25)]:
            now = placed(state)
            assert len(now) == len(set(now)) <= copies
            assert {key.split("~")[0] for key in before - set(now)} <= TOKENS.get(name, set())
            before = set(now)


def test_a_copy_plays_on_by_itself(name):
    for state in some_positions(name):
        cells, question, twin = list(state.cells), state.question, state.copy()
        twin.choose(twin.choices[-1])
        assert (state.cells, state.question) == (cells, question)
        assert len(twin.history) == len(state.history) + 1


def test_the_same_seed_and_answers_give_the_same_game(name):
    options, states = random_games(name)[1]
    again = shipped_game(name).start(7, options, 1)
    for state in states[1:]:
        assert again.choose(state.history[-1].key) == state.events
    assert again.result == states[-1].result


def test_the_answers_in_a_menu_have_distinct_names(name):
    for _, states in random_games(name):
        for state in states[:-1]:
            assert len(state.choices) > 1
            assert len({c.key for c in state.choices}) == len({c.label for c in state.choices}) == len(state.choices)


def test_native_code_drives_a_state_as_the_interpreter_does(name):
    if name in SLOW_TO_COMPILE:
        pytest.skip("the duel and Etchinstone use the same instructions")
    options, states = random_games(name)[1]
    native = etchdsl.load(shipped.games()[name], engine="native").start(7, options, 1)
    for state, choice in zip(states[:30], states[-1].history, strict=False):
        seat = state.question.seat
        assert (native.cells, native.events, native.question) == (state.cells, state.events, state.question)
        assert (native.view(seat), native.preview(choice)) == (state.view(seat), state.preview(choice))
        native.choose(choice)


def test_its_sites_are_plain_data_and_its_program_can_be_read(name):
    game = shipped_game(name)

    def spelt(thing):
        assert isinstance(thing, enum.Enum)
        return thing.name

    assert len(json.loads(json.dumps(game.plan.sites, default=spelt))) == len(game.plan.sites)
    assert "function do game()" in game.dump()
