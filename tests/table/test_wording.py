"""How cards, previews, explanations and hints read."""

import pytest

BOTH = "duel.rules --bot human --seed 1"


def after(output, answer):
    return " ".join(output.rpartition(f"> {answer}\n")[2].split())


@pytest.fixture
def shuffled(duel, edit):
    edit(duel, "put every Unit where", "put deck where")()
    edit(duel, "phase game:\n", "phase game:\n    put every Unit in deck\n    shuffle deck\n")()
    values = "value total(units: list of Unit) = sum(unit.power for each unit in units)\nvalue held = total(hand)\n"
    edit(duel, "in force:", f"{values}value lead = first(hand)\nin force:")()
    return duel


def test_a_text_field_is_shown_for_every_card_of_a_hand_alike(duel, play, edit):
    edit(duel, "    power: number\n", '    power: number\n    text: text = "Short."\n')()
    edit(duel.with_name("units.yaml"), "id: ant,", "id: ant, text: Carries fifty times its own weight.,")()
    lines = play(BOTH).splitlines()
    assert {"Ant: Carries fifty times its own weight.", "Elk: Short."} <= set(lines)
    assert not any("│" in line and "Short" in line for line in lines)


def test_a_line_of_the_table_is_the_tables_and_is_in_ordinals(duel, play):
    drawn = after(play(BOTH, "ant", "bee"), "bee")
    assert "Table arena" in drawn and "1st Ant" in drawn and "2nd Bee" in drawn


def test_a_hand_is_listed_by_the_kind_that_its_names_spell(tmp_path, play):
    (tmp_path / "four.rules").write_text(
        'game "Four" for 1 player\nuse playing_cards\n'
        "each Player has:\n    hand: zone of PlayingCard, visible to owner\n"
        "phase game:\n    put four_of_clubs, king_of_clubs, ten_of_spades in hand\n"
        '    choose card from hand "Which?"\n    win "Done."\n'
    )
    assert "hand  clubs: 4 King · spades: 10\n" in play("four.rules")


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("total(hand)", "total(hand) = 15"),
        ("total(arena)", "total(arena) = 3"),
        ("total(seat(2).hand)", "total(seat(2).hand) = ?, since it rests on something hidden"),
        ("seat(1).held", "Player 1.held = 15"),
        ("seat(2).held", "Player 2.held = ?, since"),
        ("seat(2).lead", "Player 2.lead = ?, since"),
        ("points", "Player 1.points = 1 duel.rules:13"),
        ("seat(2).points", "Player 2.points = 2 duel.rules:13"),
        ("seat(3).points", "There is no seat 3"),
        ("total(points)", "`points` is not a zone of Unit"),
    ],
)
def test_why_takes_zones_seats_and_counters(shuffled, play, edit, asked, told):
    edit(shuffled, " + luck", "")()
    assert after(play(BOTH, "ant", "bee", f"why {asked}"), f"why {asked}").startswith(told)


def test_why_keeps_a_hidden_counter(duel, play, edit):
    edit(duel, "    points: number\n", "    points: number\n    sly: flag, visible to owner\n")()
    output = play(BOTH, "why sly", "why seat(2).sly")
    assert "Player 1.sly = no" in output and "Player 2.sly = ?" in output


def test_why_gives_an_unchanged_figure_once(duel, play, edit):
    edit(duel, "increase might(this) by amount", "increase this.power by amount if points > 50")()
    told = after(play(BOTH, "cat", "why strength"), "why strength")
    assert "Cat.power = 3" in told and "Unit.power" not in told


def test_a_result_that_all_answers_share_is_said_once(duel, play, edit):
    edit(duel, "Strength {strength}, of 20", "Sent {count(arena)}")()
    menu = " ".join(play(BOTH).partition("Send which unit?")[2].split())
    assert menu == "Whichever: Sent 1 1 Ant 2 Cat 3 Elk"


def test_a_hidden_part_of_a_text_is_a_question_mark_and_a_missing_one_hides_it(shuffled, play, edit):
    shows = 'show "Yours {held}, theirs {after(player).held}"\nshow "Front {first(arena).power}"\n'
    edit(shuffled, "score points", f"{shows}score points")()
    board = play(BOTH).partition("Send which unit?")[0]
    assert "Yours 16, theirs ?" in board and "Front" not in board


def test_a_hint_sets_each_answer_against_the_best(duel, play, edit):
    edit(duel, "score points", "bots aim for 100 * strength\nbots look ahead to the end of turn\nscore points")()
    edit(duel.with_name("units.yaml"), "fierce 2", "fierce 1")()
    told = after(play(BOTH, "hint"), "hint")
    assert told == "Best first, from what you can know: 3 Elk the best 2 Cat a little worse 1 Ant the worst"
