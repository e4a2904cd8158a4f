"""Everyone in the room sees who takes the keyboard, so that must not depend on a secret."""

import random
from pathlib import Path

import pytest
from hand_over_games import GAMES, game_with, long_exchange
from web_kit import Unsaved

import etchdsl
from etchdsl.session.history import History, Setup
from etchdsl.session.session import Session

# Whose hand has the Shield, and whose has the Spear. Player 1 holds neither, and so cannot tell these deals apart.
DEALS = [(0, 0), (2, 0), (3, 2), (2, 3), (3, 3)]


def sitting(game, seats=("human",) * 3, options=None):
    return Session(History(game, Setup(1, 0, None, options or {}, seats)), Unsaved(), shared_screen=True)


def seen_by_player_1(session):
    """Until they are asked again. The others give their first answer."""
    seen = []
    while True:
        session.play_bots()
        assert not session.history.fault
        if change := session.hand_over():
            seen += [change.learnt] if change.leaving == 1 else []
            seen += change.passes
        news = session.catch_up()
        if session.viewer < 2:
            return [*seen, (news, session.menu and session.menu.question.prompt, session.is_in_a_play)]
        session.answer(session.menu.choices[0])


def whole_game(game, shield, spear, seats=("human",) * 3):
    session = sitting(game, seats, {"shield_with": shield, "spear_with": spear})
    seen = [seen_by_player_1(session)]
    while session.menu:
        session.answer(session.menu.choices[0])
        seen.append(seen_by_player_1(session))
    return seen, len(session.history.steps)


@pytest.mark.parametrize("name", GAMES)
def test_deals_that_look_alike_give_the_same_hand_overs(name, tmp_path):
    game = etchdsl.load(game_with(name, tmp_path))
    (first, *others), lengths = zip(*(whole_game(game, *deal) for deal in DEALS), strict=True)
    assert others == [first] * len(others)
    assert len(set(lengths)) > 1 or name == "a hidden role"
    assert [each.seat for each in first[1] if hasattr(each, "seat")] == GAMES[name][0]


@pytest.mark.parametrize("announcing", ["announce attacked now", "announce attacked\n    resolve reactions"])
def test_a_reaction_that_has_shown_itself_says_nothing_of_the_next(tmp_path, edit, announcing):
    rules, routes = game_with("one that would show itself", tmp_path), []
    edit(rules, "to attack:\n    announce attacked\n    resolve reactions", f"to attack:\n    {announcing}")()
    for spear in (0, 3):
        session = sitting(etchdsl.load(rules), options={"shield_with": 2, "spear_with": spear})
        for answer in ("1", "2", "1", "1")[: 4 if spear else 3]:  # Player 2 shows the Shield, and Player 3 holds back
            session.take_line(answer)
        routes.append([visit.seat for visit in session.history.rota.visits])
    assert routes[0] == routes[1] and routes[0][-2:] == [3, 1]


@pytest.mark.parametrize(
    "steps", ["if shield is in hand:\n        as opponent: block", "if shield.owner is not player: block"]
)
def test_nor_does_it_show_who_else_knows_where_a_card_lies(tmp_path, edit, steps):
    rules = game_with("in their turn", tmp_path)
    edit(rules, "as opponent:\n        if shield is in hand: block", steps)()
    edit(rules, "for 3 players", "for 2 players")()
    game, seats = etchdsl.load(rules), ("human",) * 2
    assert whole_game(game, 0, 0, seats)[0] == whole_game(game, 2, 0, seats)[0]


def test_a_choice_is_told_after_a_finish_if_play_is_sure_to_show_that_it_went_on(tmp_path, edit):
    rules = game_with("a guard", tmp_path)
    edit(rules, "finish\n        block", 'finish\n        say "A Shield!"\n        block')()
    assert 'Player 2 answers "Block?" with 1.' in whole_game(etchdsl.load(rules), 2, 0)[0][1][-1][0]


def test_a_bot_that_is_asked_in_secret_changes_nothing(tmp_path):
    game, seats = etchdsl.load(game_with("a reaction", tmp_path)), ("human", "random", "human")
    assert whole_game(game, 2, 3, seats)[0] == whole_game(game, 0, 0, seats)[0]


@pytest.mark.parametrize(
    "typed",
    [
        ["undo", "redo", "undo", "redo"],
        ["1", "undo 2", "redo 2"],
        ["auto end", "undo"],
        ["back", "reload"],
        ["undo", "undo", "1 1", "undo", "undo"],
    ],
    ids=" ".join,
)
def test_nothing_that_a_player_types_shows_whether_another_was_asked(keyboard, typed):
    game, seen = game_with("in their turn", Path()).name, []
    for holder in (0, 2):
        pages = keyboard(f"{game} --bot human -o shield_with={holder} --seed 1", "1", *typed, idle=2)
        seen.append([page for page in pages if "Player 2 (you)" not in page and "no choice to make" not in page])
    assert seen[0] == seen[1] and sum("Pass the keyboard to Player 2" in page for page in seen[0])


def test_undo_takes_back_only_the_last_answer_of_a_secret_turn(load):
    session = sitting(load("dragon_line"), ("human",) * 2)
    for viewer in (1, 2, 1, 1):  # each drafts one dragon, and then Player 1 drafts two
        assert session.viewer == viewer
        session.catch_up()
        session.answer(session.menu.choices[0])
    for viewer, steps in ((1, 3), (1, 2), (2, 1), (1, 0)):
        session.catch_up()
        session.undo()
        assert (session.viewer, len(session.history.steps)) == (viewer, steps)
    session.auto(session.goal("line_up"))
    session.undo()
    assert not session.history.steps


def test_an_exchange_that_outlasts_its_route_goes_on_in_whole_rounds(tmp_path):
    game = etchdsl.load(long_exchange(tmp_path))
    one, other = (whole_game(game, *deal)[0] for deal in ((2, 0), (3, 0)))
    assert one == other
    assert [each.seat for seen in one[1:4] for each in seen if hasattr(each, "seat")] == [2, 3, 1] * 3


def test_a_resumed_game_does_not_show_it_either(keyboard):
    game, seen = game_with("in their turn", Path()).name, []
    for holder in (0, 2):
        words = f"{game} --bot human -o shield_with={holder} --seed 1 --save s"
        keyboard(words, "1", idle=2)
        seen.append(keyboard("--resume s"))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("name", ["kuhn", "holdem", "midnight"])
def test_nobody_takes_the_keyboard_for_nothing_where_turns_are_open(load, name):
    game, dice = load(name), random.Random(1)
    session = sitting(game, ("human",) * game.players())
    while session.menu and len(session.history.steps) < 30:
        session.answer(dice.choice(session.menu.choices))
    rota = session.history.rota
    assert {stop.visit for stop in rota.stops} == set(range(len(rota.visits)))
