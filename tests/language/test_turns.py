"""`use turns`: who plays when."""

import pytest
from small_games import load_rules

from etchdsl.diagnostics import Faults

HEAD = """
game "Turns" for 4 players
use turns
card Card from "cards.yaml":
    rank: number
phase game:
    play take_turns
    tie "Nobody is left."
"""


def play(folder, steps, more="", cards="[{id: a, rank: 1}]"):
    """The game, and the seats of its first eight turns."""
    lines = ["record took(seat: position(player))", *steps, 'if turns_taken is 7: tie "Enough."']
    game = load_rules(folder, more + "\nphase turn:\n" + "".join(f"    {line}\n" for line in lines), HEAD, cards)
    state = game.start(seed=1)
    return state, "".join(str(event.fields["seat"]) for event in state.events if event.name == "took")


@pytest.mark.parametrize(
    "steps, seats",
    [
        ([], "12341234"),
        (["if turns_taken is 1: increase extra_turns by 2"], "12223412"),
        (["if turns_taken is 0: increase seat(3).extra_turns by 1"], "12334123"),
        (["if turns_taken is 0: increase opponent.turns_to_skip by 2"], "13413412"),
        (["if turns_taken is 2 or turns_taken is 6: set order_reversed to not order_reversed"], "12321434"),
        (["if turns_taken is 0: set seat(2).out to true"], "13413413"),
        (["set out to true", "increase extra_turns by 1"], "1234"),
        (["if turns_taken is 0:", "    increase extra_turns by 1", "    increase turns_to_skip by 1"], "12341234"),
        (["if count(players_in) > 2: set next_player.out to true"], "13131313"),
        (["set order_reversed to true", "if turns_taken < 2: set next_player.out to true"], "13131313"),
        (["set order_reversed to true", "if turns_taken is 0: increase next_player.turns_to_skip by 1"], "13214321"),
    ],
)
def test_the_order_of_turns(tmp_path, steps, seats):
    assert play(tmp_path, steps)[1] == seats


def counters(state):
    return {counter.name for counter in state.view(1).counters}


def test_only_the_counters_that_a_game_uses_are_on_the_table(tmp_path):
    assert counters(play(tmp_path, [])[0]) == {"turns_taken"}
    assert counters(play(tmp_path, ["reset extra_turns"])[0]) == {"turns_taken", "extra_turns"}


@pytest.mark.parametrize(
    "more, steps",
    [
        ("each Player has:\n    out: flag\n    extra_turns: number", ["set out to true", "set extra_turns to 3"]),
        ("value next_player = before(player)\nvalue order_reversed = true", ['say "{next_player} {order_reversed}"']),
        ("kind Call: safe, out", ["let call = out"]),
        ("each Card has:\n    out: flag", ["set a.out to true"]),
        ("to out:\n    let extra_turns = 1\n    increase extra_turns by 1", ["out", "record left(out: 1)"]),
        ("", ["let card = turns_to_skip", 'say "{card.rank}"']),
    ],
)
def test_a_games_own_names_keep_their_meaning(tmp_path, more, steps):
    state, seats = play(tmp_path, steps, more, "[{id: a, rank: 1}, {id: turns_to_skip, rank: 2}]")
    assert seats == "12341234"
    assert counters(state) <= {"turns_taken", *more.replace(":", " ").split()}


@pytest.mark.parametrize("step", ["increase extra_turns by 1", 'say "{players_in}"'])
def test_a_game_cannot_count_on_the_turns_and_have_its_own_out(tmp_path, step):
    with pytest.raises(Faults, match="this `out` is the game's own"):
        play(tmp_path, ["set out to true", step], "each Player has:\n    out: flag")


def test_a_game_cannot_leave_it_to_the_tricks_to_change_its_own_counter(tmp_path):
    rules = (
        "use tricks\neach Player has:\n    tricks_won: number\nphase game: play trick\nscore tricks_won, highest wins"
    )
    with pytest.raises(Faults, match="this `tricks_won` is the game's own"):
        load_rules(tmp_path, rules, 'game "Tricks" for 2 players\n')


def test_a_game_that_declares_out_is_told_that_the_turns_ignore_it(tmp_path):
    state, _ = play(tmp_path, ["set out to true"], "each Player has:\n    out: flag")
    said = [each.message for each in state.game.report.diagnostics]
    assert "this `out` is the game's own, so turns.rules takes no notice of it" in said


def test_a_block_can_wait_for_the_extra_turn_that_it_gave(tmp_path):
    more = """
to take_another(number: number):
    let waiting = extra_turns
    increase extra_turns by 1
    next time your turn begins if extra_turns is waiting:
        record paid(number, turns_taken)
"""
    state, _ = play(tmp_path, ["if turns_taken is 0:", "    take_another(1)", "    take_another(2)"], more)
    paid = [tuple(event.fields.values()) for event in state.events if event.name == "paid"]
    assert paid == [(2, 1), (1, 2)]  # the latest extra turn is taken first
