"""How cards, previews, explanations and hints read."""

import re

import pytest

from etchdsl.terminal.screen import Screen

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


def test_the_cards_picked_so_far_are_marked(duel, play, edit):
    edit(duel, "phase turn:\n", 'phase turn:\n    choose 3 scouts from hand "Which scout?"\n')()
    output = play(BOTH, "gnu", "cat", "undo", "redo", "ant")
    marked = [re.findall(r"╰ ?(picked)?─* ?─*╯", drawn) for drawn in output.split("\n>")]
    one, two, none = ["", "", "", "picked"], ["", "picked", "", "picked"], [""] * 4
    assert [each[-4:] for each in marked] == [none, one, two, one, two, none]


def test_the_legend_has_one_line_for_a_trait(duel, play, edit):
    assert "\nfierce 2: Has 2 more might.\n" in play(BOTH)
    edit(duel.with_name("units.yaml"), "power: 5", "power: 5, tricks: [fierce 4]")()
    output = play(BOTH)
    assert re.findall("^fierce.*", output, re.MULTILINE) == ["fierce X: Has X more might."]
    assert "fierce 2" in output and "fierce 4" in output


@pytest.fixture
def twins(duel, edit):
    """Player 1 has three Ants, and scars one of them first."""
    edit(duel.with_name("units.yaml"), "id: ant,", "id: ant, quantity: 3,")()
    edit(duel, "    power: number\n", "    copies from quantity\n    power: number\n")()
    edit(duel, "value might(", "each Unit has:\n    scars: number\n\nvalue might(")()
    steps = (
        'choose hurt from hand "Scar which?"\n    increase hurt.scars by 7\n    choose n from 1 to 2 "{hurt} howls."'
    )
    edit(duel, "phase turn:\n", f"phase turn:\n    {steps}\n")()
    return duel


def test_copies_have_the_same_numbers_in_the_menu_and_on_the_board(twins, play, monkeypatch):
    monkeypatch.setenv("LINES", "14")
    alike, howling, scarred, unclear = (" ".join(d.split()) for d in play(BOTH, "ant #2", "1", "ant").split("\n>"))
    assert "Ant ×3" in alike and "1 Ant 2 Cat" in alike and "#" not in alike
    assert "Ant #2 howls." in howling
    assert re.search(r"Ant #1 1 .*Ant #2 1 \(?scars 7.*Ant #3 1 .*Send which unit", scarred)
    assert "Which one? 1 Ant #1; 2 Ant #2" in unclear and "#3" not in unclear


def test_copies_in_a_line_are_not_folded(twins, play, edit):
    edit(twins, "hand: zone of", "hand: line of")()
    assert "1 Ant #1 2 Ant #2 3 Ant #3" in " ".join(play(BOTH).split())


def test_a_number_at_its_default_of_zero_is_left_out(duel, play, edit):
    edit(duel, "    power: number\n", "    power: number\n    bounty: number = 0\n")()
    edit(duel.with_name("units.yaml"), "id: bee,", "id: bee, bounty: 9,")()
    assert "bounty" not in after(play(BOTH, "look ant"), "look ant")
    assert "bounty 9" in after(play(BOTH, "look bee"), "look bee")


ASKING = """\
game "Asking" for 3 players
use playing_cards
the table has:
    middle: zone of PlayingCard, visible
each Player has:
    hand: zone of PlayingCard, visible to owner
    sets: zone of PlayingCard, visible
phase game:
    put ace_of_spades in middle
    put king_of_clubs, king_of_hearts in seat(2).hand
    put king_of_spades, king_of_diamonds, two_of_clubs in seat(3).hand
    choose ready from 1 to 2 "Ready?"
    as seat(2):
        choose rival from [seat(3)] "Ask whom?"
        choose rank from [13] "For what?"
        say "{player} asks {rival} for {rank}s."
        put rival.hand where it.rank is rank in hand
        put hand in sets
    choose again from 1 to 2 "Again?"
    tie "Done."
"""


@pytest.fixture
def asked(tmp_path, play):
    (tmp_path / "asking.rules").write_text(ASKING)
    return after(play("asking.rules --bot human,random,random --seed 1", "1"), "1")


def test_a_choice_that_a_later_text_tells_of_is_told_once(asked):
    assert "Player 2 asks Player 3 for 13s." in asked and "Ask whom?" not in asked


def test_moves_are_told_where_no_text_speaks_of_a_card(asked):
    assert re.search(r"13s\. 2 cards go to Player 2's hand\. (King of \w+,? (and )?){4}go to Player 2's sets\.", asked)
    assert "Two of" not in asked and "goes to the middle" not in asked


def test_a_counted_open_zone_names_a_few_cards_or_its_sets(asked):
    assert "middle 1 (Ace of Spades)" in asked and "sets 4 (King ×4)" in asked


def test_two_players_lines_of_one_name_stand_front_to_front(duel, play, edit):
    edit(duel, "    arena: line of Unit, visible\n", "")()
    edit(duel, "    points: number\n", "    points: number\n    arena: line of Unit, visible\n")()
    drawn = after(play(BOTH, "ant", "bee", "elk", "dog"), "dog")
    assert "P1 2nd Elk 5 P1 1st Ant 1 ── fronts ── P2 1st Bee 2 P2 2nd Dog 4 Player 2" in drawn
    assert drawn.count("1st Ant") == 1


def test_a_preview_tells_of_a_text_that_would_go_unless_another_comes(duel, play, edit):
    edit(duel, 'show "Strength {strength}, of 20"', 'show "You are weak." if strength < 5')()
    menu = " ".join(play(BOTH).partition("Send which unit?")[2].split())
    assert menu == '1 Ant 2 Cat no longer "You are weak" 3 Elk no longer "You are weak"'
    edit(duel, "score points", 'show "Strong." if strength >= 5\nscore points')()
    menu = " ".join(play(BOTH).partition("Send which unit?")[2].split())
    assert menu == "1 Ant You are weak. 2 Cat Strong. 3 Elk Strong."


def test_narration_has_a_line_for_each_happening_while_there_is_room(duel, play, edit, monkeypatch):
    steps = 'for each n in 1 to 6:\n        say "Step {n}."\n    repeat 2 times:\n        say "Rest."\n    roll luck'
    edit(duel, "roll luck", steps)()
    told = [*(f"Step {n}." for n in range(1, 7)), "Rest (×2)."]
    monkeypatch.setenv("LINES", "30")
    assert "\n".join(told) in play(BOTH, "ant")
    monkeypatch.setenv("LINES", "18")
    assert " ".join(told) in play(BOTH, "ant")


def test_members_of_which_the_same_holds_are_named_together(duel, play, edit):
    edit(duel, "value might(", "kind Gate: east, west, north\neach Gate has:\n    open: flag\n\nvalue might(")()
    edit(duel, "phase game:\n", "phase game:\n    set east.open to true\n    set north.open to true\n")()
    assert " east, north: open ──" in play(BOTH)


def test_a_hint_sets_each_answer_against_the_best(duel, play, edit):
    edit(duel, "score points", "bots aim for 100 * strength\nbots look ahead to the end of turn\nscore points")()
    edit(duel.with_name("units.yaml"), "fierce 2", "fierce 1")()
    told = after(play(BOTH, "hint"), "hint")
    assert told == "Best first, from what you can know: 3 Elk the best 2 Cat a little worse 1 Ant the worst"


def test_bold_and_italic_show_in_a_cards_text_and_in_its_traits(duel, play, edit, monkeypatch):
    edit(duel, "    power: number\n", "    power: number\n    text: optional text\n")()
    edit(duel, "card Unit", "format card text\ncard Unit")()
    edit(duel, "Has {amount} more", "Has **{amount}** more")()
    edit(duel.with_name("units.yaml"), "id: ant,", "id: ant, text: 'It digs, *and digs*, and is never seen again.',")()
    lines = []
    monkeypatch.setattr(Screen, "write", lambda self, written: lines.extend(written))
    play(BOTH)
    spans = [(line.plain[start:end], str(style)) for line in lines for start, end, style in line.spans]
    assert [words for words, style in spans if style == "italic"] == ["and", "digs"]
    assert ("2", "bold") in spans and not any("*" in line.plain for line in lines)


def test_an_only_answer_is_told_and_so_is_a_place_that_is_named_for_what_befell_its_cards(duel, play, edit):
    edit(duel, "    points: number\n", "    points: number\n    taken: zone of Unit, visible\n")()
    steps = 'choose best from [gnu] "Which is best?"\n    put best, elk in taken\n    choose n from 1 to 2 "Again?"'
    duel.write_text(re.sub(r"    put unit in arena\n(    .*\n)+", f"    {steps}\n", duel.read_text()))
    told = after(play("duel.rules --bot random --seed 1", "ant"), "ant")
    assert "Which is best? Your only choice: Gnu. Elk and Gnu go to your taken cards." in told


def test_hidden_cards_are_counted_only_if_all_saw_how_many_were_chosen(shuffled, load, edit):
    steps = """choose 2 pair from hand "Which two?"
    say "{pair}; {hand where it.power > 2}"
    choose up to 2 some from hand in secret "Which?"
    say "{some}"
    choose unit"""
    edit(shuffled, "choose unit", steps)()
    state, told = load("duel.rules").start(1), []
    while state.question.prompt != "Send which unit?":
        told += [text for event in state.choose(state.choices[0]) if (text := event.text(2))]
    assert told == ["2 hidden cards; ?", "?"]


@pytest.mark.parametrize(
    ("steps", "own", "others"),
    [
        ("until turn ends: increase unit.power by 2", *["Until the turn ends: increase Ant's power by 2"] * 2),
        (
            "let pet = first(hand)\n    let gain = pet.power\n    from now on: increase pet.power by gain",
            "From now on: increase Cat's power by 3",
            "From now on: increase a hidden card's power by ?",
        ),
    ],
)
def test_a_lasting_effect_names_what_it_took_along_as_far_as_a_seat_knows(shuffled, load, edit, steps, own, others):
    edit(shuffled, "    roll luck", f'    {steps}\n    choose n from 1 to 2 "Again?"\n    roll luck')()
    state = load("duel.rules").start(1)
    state.choose("ant")
    pet = state.view(1).in_force[0][1]
    assert others == state.view(2).in_force[0][1]
    assert pet in (own, own.replace("Cat", "Elk").replace("3", "5"), own.replace("Cat", "Gnu").replace("3", "7"))
