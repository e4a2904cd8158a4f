"""What a typed line means: several answers, the parts of one, and steps back."""

import shutil
from pathlib import Path

import pytest

from etchdsl.diagnostics import UsageFault
from etchdsl.session import start
from etchdsl.session.session import Session

GAMES = Path(__file__).parent / "games"


@pytest.fixture
def begin(load, monkeypatch):
    monkeypatch.setattr(start, "load", load)
    monkeypatch.setattr(Session, "save", lambda self: None)
    shutil.copy(GAMES / "melds.rules", ".")

    def beginning(game, *lines, seed=11, seats=("random",)):
        session = start.begin(start.Request(game, seed=seed, seats=list(seats)))
        session.play_bots()
        for line in lines:
            session.take_line(line)
        return session

    return beginning


def given(session):
    return [step.answer for step in session.history.steps if step.by == "human"]


def listed(session):
    return [session.menu.label(item) for item in session.menu.items.values()]


@pytest.mark.parametrize(
    "line",
    [
        "face no burning motivated brute",
        "1 1 2 2 1",
        "Face it, Do not fuse, Burning Bridges, Motivated Flight, Brute Force, on the move",
        "face it not bridges burning mot force move",
    ],
)
def test_an_encounter_takes_two_lines(begin, line):
    session = begin("etchinstone", line)
    assert "Your move is 8 against 8: a complete victory." in session.catch_up()
    session.take_line("rain")
    assert session.menu.question.prompt.startswith("Face this")


def test_a_step_back_stays_within_the_play(begin):
    session = begin("etchinstone", "face no brute")
    session.step_back()
    assert given(session) == ["Face it", "Do not fuse"] and not session.history.peeks
    session.take_line("brute mot rain")  # time is lost, and a new card shows
    with pytest.raises(UsageFault, match="Type undo"):
        session.step_back()


@pytest.mark.parametrize("rest", ["1", "rain"])
def test_a_line_ends_where_something_new_is_seen(begin, rest):
    session = begin("etchinstone", f"face no brute mot rain {rest}")
    assert len(given(session)) == 5 and f'before "{rest}"' in session.take_notices()[-1]


@pytest.mark.parametrize(("rest", "played"), [("gnu", []), ("1", []), ("cat", ["cat"])])
def test_words_for_a_choice_that_was_made_unasked_do_not_answer_the_next(duel, begin, edit, rest, played):
    choices = 'choose spy from hand "Spy?"\n    choose guard from hand where it.power is 7 "Guard?"'
    edit(duel, "phase turn:\n", f"phase turn:\n    {choices}\n")()
    edit(duel, "unit.power < 7", "unit.power < 8")()
    assert given(begin("duel.rules", f"ant {rest}")) == ["ant", *played]


def test_a_line_ends_with_the_turn(duel, begin):
    session = begin("duel.rules", "ant cat")
    assert given(session) == ["ant"] and 'before "cat"' in session.take_notices()[-1]


def test_numbers_on_one_line_are_those_on_the_screen(duel, begin, edit):
    edit(duel, "phase turn:\n", 'phase turn:\n    choose 3 scouts from hand "Which scout?"\n')()
    assert given(begin("duel.rules", "1 2 4")) == ["ant", "cat", "gnu"]
    with pytest.raises(UsageFault, match="Answer 1, Ant, is no longer on offer"):
        begin("duel.rules", "1 1")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("7h 8h 9h", "Meld Seven of Hearts, Eight of Hearts, Nine of Hearts"),
        ("9H, 7h, 8h", "Meld Seven of Hearts, Eight of Hearts, Nine of Hearts"),
        ("meld king th jh 7h", "Meld Seven of Hearts, Ten of Hearts, Jack of Hearts, King of Hearts"),
        ("north queen", "Send Queen of Hearts to north"),
        ("2c", "Send Two of Clubs to south"),
    ],
)
def test_an_answer_goes_by_its_parts_in_any_order(begin, line, answer):
    assert [choice.label for choice in begin("melds.rules", line).state.history] == [answer]


@pytest.mark.parametrize(
    "line",
    ["2c north", "two of hearts", "two haerts", "7h 8h 9h 2c", "7h 8h 8h", "3h", "17 17", "2c, north", "1, 2, 3"],
)
def test_a_near_miss_plays_nothing(begin, line):
    session = begin("melds.rules")
    with pytest.raises(UsageFault):
        session.take_line(line)
    assert not given(session)


@pytest.mark.parametrize("line", ["send fox", "send cot", "ant hill", "gnu ant"])
def test_a_word_that_does_not_fit_is_not_left_for_the_next_question(duel, begin, edit, line):
    edit(duel, 'choose unit from hand "Send which unit?":', 'let unit = first(hand)\n    choose "What now?":')()
    branches = '"Pass"\n        "Send {sent}" for each sent in hand where it.power is 1 or it.power is 7:\n'
    edit(duel, "require unit.power < 7", f"{branches}            require sent.power < 7")()
    session = begin("duel.rules")
    with pytest.raises(UsageFault):
        session.take_line(line)
    assert not given(session)


def test_some_parts_narrow_the_menu_and_a_step_back_widens_it(begin):
    session = begin("melds.rules")
    whole = listed(session)
    assert {"Meld 7h …", "Send 7h to …", "Send 2c to south", "Pass"} <= set(whole)
    session.take_line("kh qh")
    assert len(listed(session)) == 5 + 10  # one or two more of the five other hearts
    session.take_line("7h")
    assert listed(session)[0] == "Meld 7h Qh Kh"
    session.step_back()
    session.step_back()
    assert listed(session) == whole and not given(session)


def test_every_answer_can_be_reached_part_by_part(begin):
    def reached(menu):
        assert len(menu.items) <= 24
        groups = (menu.narrowed(menu.keyed(key)) for key in menu.items if key not in menu.keys)
        return {choice.key for choice in menu.keys.values()}.union(*map(reached, groups))

    menu = begin("melds.rules").menu
    assert len(reached(menu)) == 35 + 35 + 7 * 4 + 2 + 1


def test_enter_answers_nothing_where_there_is_a_choice(duel, keyboard, edit):
    edit(duel, "phase turn:\n", 'phase turn:\n    choose spy from hand "Spy?" or "Pass"\n')()
    assert "Send which" not in keyboard("duel.rules --bot random --seed 1", "", "")[0]


def test_an_answer_without_words_can_be_given(duel, play, edit):
    edit(duel, "    put unit in arena\n", '    choose "Now?":\n        "Wait"\n        "": put unit in arena\n')()
    assert "Strength 1," in play("duel.rules --bot human --seed 1", "ant", "2").rpartition("> 2")[2]
