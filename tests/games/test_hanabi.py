"""What a hint tells, and what it rules out."""

import etchdsl

POSITION = """
use hanabi
example "Hints":
    given players is 2
    given seat(1).hand is green_1, green_2
    given seat(2).hand is red_1, blue_2, white_3
    given deck is red_2, red_3, red_4, blue_1, yellow_1, yellow_4, white_2, green_5
    play turn, turn, turn
"""


def hand_of_2(state, seat):
    return next(zone for zone in state.view(seat).zones if (zone.name, zone.owner) == ("hand", 2))


def test_a_seat_sees_what_hints_ruled_out_and_its_guesses_keep_to_that(tmp_path):
    (tmp_path / "mine.rules").write_text(POSITION)
    state = etchdsl.load(tmp_path / "mine.rules", examples=True).start_example("Hints")
    state.choose("Tell Player 2 about red")
    state.choose("Tell Player 2 about 2s")
    assert [(back.figures, back.ruled_out) for back in hand_of_2(state, 2).backs] == [
        ({"color": "red"}, (("number", "2"),)),
        ({"number": 2}, (("color", "red"),)),
        ({}, (("color", "red"), ("number", "2"))),
    ]
    guesses = [hand_of_2(state.guess(2, seed), None).cards for seed in range(80)]
    assert [{cards[place].id for cards in guesses} for place in range(3)] == [
        {"red_1", "red_3", "red_4"},
        {"blue_2", "white_2"},
        {"white_3", "blue_1", "yellow_1", "yellow_4", "green_5"},
    ]
