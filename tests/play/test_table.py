import json
import re
import subprocess
import sys

import pytest

from etchdsl import shipped
from etchdsl.bots import batches
from etchdsl.session.session import Session

BOTH = "duel.rules --bot human --seed 1"


def plain(output):
    return " ".join(output.split())


def after(output, answer):
    return plain(output.rpartition(f"> {answer}\n")[2])


def screens(output):
    """Each picture of the table, from its heading to its last line."""
    return [found.splitlines() for found in re.findall(r"^──.*?(?=^>|\Z)", output, re.MULTILINE | re.DOTALL)]


def test_an_answer_goes_by_number_name_or_part_of_it(duel, play):
    output = play(BOTH, "2", "FOX", "lk")
    assert re.findall(r"sends (\w+)", output) == ["Cat", "Fox", "Elk"]


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("9", "There is no answer 9. Type 1, 2 or 3, or help."),
        ("yak", '"yak" is not an answer here.'),
        ("t", "Which one? 1 Ant; 2 Cat"),
        ("gnu", "Gnu is not allowed. The strongest may not go first."),
        ("unod", "Did you mean undo?"),
        ("undo", "There is nothing to undo."),
        ("undo lots", "Type undo alone"),
        ("look yak", 'There is no card, zone or trait called "yak".'),
        ("auto yak", 'There is no phase, card or trait called "yak".'),
        ("why strenght", "Did you mean `strength`?"),
    ],
)
def test_a_wrong_answer_asks_again(duel, play, answer, reply):
    output = play(BOTH, answer, "ant")
    assert reply in after(output, answer)
    assert "Player 1 sends Ant" in output


def test_a_pipe_that_never_answers_is_given_up_on(duel, play):
    assert "did not fit" in play(BOTH, *["yak"] * 150, status=2)


def test_numbers_answer_for_themselves(duel, play, edit):
    asking = 'choose luck from 2 to 4 "How lucky?" or "Not at all"\n    say "Luck is {luck otherwise 0}."'
    edit(duel, "roll luck from 1 to 6 without looking", asking)()
    edit(duel, "+ luck", "")()
    output = play(BOTH, "ant", "1", "2", "bee", "a")
    assert "There is no answer 1" in output
    assert re.findall(r"Luck is (\d)", output) == ["2", "0"]


def test_previews_leave_out_what_every_answer_shares(duel, play, edit):
    edit(duel, "score points", 'show "Round one"\nscore points')()
    menu = play(BOTH).partition("Send which unit?")[2]
    assert plain(menu) == "1 Ant Strength 1, of 20 2 Cat Strength 5, of 20 3 Elk Strength 5, of 20"


def test_a_person_never_sees_a_bots_hand(duel, play):
    shuffled = duel.read_text().replace("put every Unit where", "put deck where")
    duel.write_text(shuffled.replace("phase game:\n", "phase game:\n    put every Unit in deck\n    shuffle deck\n"))
    output = play("duel.rules --bot random --seed 1", "look hand", "look all", "why not")
    assert "Player 2's hand: 3 cards, face down" in output
    assert not {"Bee", "Dog", "Fox"} & set(re.findall(r"\w+", output))


def test_why_names_each_figure_and_change_with_its_line(duel, play):
    told = after(play(BOTH, "cat", "dog", "why strength"), "why strength")
    assert "strength = 9 duel.rules:16" in told
    assert "Cat.power = 3 units.yaml:3" in told
    assert "fierce makes it 5 duel.rules:22 │ │ increase might(this) by amount" in told.replace("│ │ │", "│ │")


def test_why_not_cites_the_rule(duel, play):
    assert "Gnu: The strongest may not go first. duel.rules:33 require" in after(
        play(BOTH, "why not gnu"), "why not gnu"
    )


def test_look_shows_every_level_and_the_text_of_traits(play):
    told = after(play("etchinstone --seed 1", "look blue destruction"), "look blue destruction")
    assert "attack 6 red ││ attack 8 red ││ attack 10 red ││ attack 13 red" in told.replace("red│", "red │")
    assert "hazardous environment: Lose 1 time for each hit you take." in told


def test_undo_goes_back_past_the_bots_and_redo_returns(duel, play):
    output = play("duel.rules --bot random --seed 1 --save s", "ant", "undo", "redo")
    first, second, undone, redone = ([line for line in lines if "│" in line] for lines in screens(output))
    assert (undone, redone) == (first, second)
    assert first != second
    with open("s", encoding="utf-8") as file:
        assert json.load(file)["undos_past_a_reveal"] == [{"after_choice": 2, "back_to_choice": 0}]


def test_undo_is_exact_in_a_long_game(play):
    drawn = screens(play("etchinstone --seed 2", *"1" * 28, "undo 6", "redo 6"))
    cards = [[line for line in lines if "│" in line][-6:] for lines in drawn]
    assert (cards[29], cards[30]) == (cards[22], cards[28])


def test_auto_plays_to_the_end_of_the_phase_or_until_something_comes_up(duel, play):
    assert play("duel.rules --bot human,random --seed 1", "auto").count(" sends ") == 2
    told = after(play("duel.rules --bot human,random --seed 1", "ant", "auto ant"), "auto ant")
    assert "Played on for 1 choice, and ant never came up" in told
    last = screens(play("etchinstone --seed 2 --bot random", "auto poison"))[-1]
    assert "challenge" in last[0] and "poison: For each hit" in plain("".join(last))
    last = screens(play("etchinstone --seed 1 --bot random", "auto dragon era"))[-1]
    assert last[0].startswith("── dragon era")


def test_reload_says_what_changed_and_plays_the_same_choices(duel, play, edit):
    output = play(BOTH, "cat", edit(duel.with_name("units.yaml"), "fierce 2", "fierce 4"), "reload")
    told = after(output, "reload")
    assert "Cat: tricks went from fierce 2 to fierce 4." in told
    assert "was: Player 1 sends Cat, with might 5. now: Player 1 sends Cat, with might 7." in told
    assert "Player 2: Send which unit?" in told


def test_a_broken_edit_leaves_the_game_as_it_was(duel, play, edit):
    output = play(BOTH, "cat", edit(duel, "put unit in arena", "put unit in arna"), "reload", "dog")
    assert "duel.rules:34:17: error:" in output
    assert "Strength 9" in after(output, "dog")


def test_a_choice_that_no_longer_fits_is_named_and_can_be_won_back(duel, play, edit):
    output = play(BOTH, "elk", "dog", edit(duel, "< 7", "< 5"), "reload", edit(duel, "< 5", "< 6"), "reload")
    assert 'after 0 of its 2 choices, where the next no longer fits: "Elk" is now refused.' in plain(output)
    assert "Strength 9" in after(output, "reload")


def test_a_fault_shows_its_line_and_a_command_that_replays_it(duel, play, edit):
    edit(duel, "might(unit) + luck", "10 / (unit.power - 4)")()
    output = play(BOTH, "ant", "dog", status=1)
    assert "duel.rules:36:" in output
    command = re.search(r"To replay it: etch play (.*)", output)[1]
    assert "duel.rules:36:" in play(command, status=1)
    assert "Player 2 sends Dog" in play(command, edit(duel, "- 4", "+ 4"), "reload")


def test_a_fault_before_the_first_choice_gives_its_command(duel, play, edit):
    edit(duel, "phase game:\n", "phase game:\n    put top of deck in arena\n")()
    assert "To replay it: etch play duel.rules --seed 1\n" in play(BOTH, status=1)


@pytest.mark.parametrize(("name", "bot"), [("hearts", "random"), ("kuhn", "quick")])
def test_a_simulated_game_opens_with_the_same_answers(play, load, name, bot):
    game = load(name)
    state = game.start(5, number=17)
    for answer in batches.answers(batches.job_for(game, seed=5, bots=[bot], engine="interpreter"), 17):
        state.choose(next(choice for choice in state.choices if choice.answer == answer))
    play(f"{name} --seed 5 --game 17 --bot {bot} --save s", "", "auto end")
    with open("s", encoding="utf-8") as file:
        assert [step["answer"] for step in json.load(file)["choices"]] == [choice.key for choice in state.history]


def test_a_simulated_game_that_faulted_opens_at_its_fault(duel, play, edit):
    edit(duel, "might(unit) + luck", "10 / (count(arena) - 3)")()
    output = play("duel.rules --seed 1 --game 2 --bot random", status=1)
    assert "duel.rules:36:" in output
    assert output.count(" sends ") == 2


def test_from_starts_at_an_example(duel, play):
    duel.with_suffix(".examples").write_text(
        'example "Late":\n    given hand is gnu, bee\n    given arena is fox\n    play turn\n'
    )
    assert "Strength 13" in after(play("duel.rules --from late", "gnu"), "gnu")


def test_users_text_stays_text(duel, play, edit):
    edit(duel.with_name("units.yaml"), "id: ant,", 'id: ant, name: "[red]A[/] :smile: \\e[2J",')()
    output = play(BOTH, "look ant", "\x1b[31m", "1")
    assert "sends [red]A[/] :smile: ?[2J" in output
    assert "\x1b" not in output


@pytest.mark.parametrize("name", shipped.games())
def test_every_game_fits_the_screen_to_its_end(play, monkeypatch, name):
    monkeypatch.setattr(Session, "save", lambda self: None)
    output = play(f"{name} --seed 1 --game 0 --bot random", *["", "", "auto"] * 6, "auto end")
    assert re.search(r"wins?[.!:]|lose\.|a draw", " ".join(screens(output)[-1][-2:]))  # the scores may wrap
    assert max(map(len, screens(output))) <= 23
    assert max(map(len, output.splitlines())) <= 80


def test_etchinstone_shows_hand_foe_and_reference_as_cards(play):
    for lines in screens(play("etchinstone --seed 1", *"1" * 15)):
        assert len(lines) <= 24
        assert re.search(r"(foe|path): .*reference card: .*\nhand .*ether ", "\n".join(lines), re.DOTALL)


def test_a_ring_is_drawn_round_with_the_players_at_their_places(play):
    lines = screens(play("ice_etin --seed 1 -o players=2 --bot human", "cavern 5"))[-1]
    assert [re.findall(r"╭ cavern (\d)", line) for line in lines if "╭" in line] == [list("123"), list("654")]
    assert [line.index("P") // 27 for line in lines if re.search(r"╰ P\d", line)] == [0, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no C locale")
def test_without_bots_in_an_ascii_locale(duel, tmp_path):
    script = "import sys; from etchdsl.commands import main\ntry: main()\nfinally: print('llvmlite' in sys.modules)"
    setting = {"LC_ALL": "C", "HOME": str(tmp_path), "PYTHONPATH": str(shipped.ROOT)}
    command = [sys.executable, "-c", script, "play", *BOTH.split(), "--save", "s"]
    done = subprocess.run(command, input=b"cat\nwhy strength\nlook cat\nundo\n", capture_output=True, env=setting)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.isascii() and b"+ Cat" in done.stdout and b"??" not in done.stdout
    assert done.stdout.endswith(b"False\n")


def test_answers_that_end_in_a_number_go_by_it(duel, play, edit):
    asking = 'choose "Which door?":\n        "Door {door}" for each door in [2, 3, 5]: say "Through {door}."'
    edit(duel, "put unit in arena", f"put unit in arena\n    {asking}")()
    output = play(BOTH, "ant", "3", "bee", "1", "2", "cat", "4", "5")
    assert "2 Door 2 3 Door 3 5 Door 5" in plain(output)
    assert "There is no answer 1" in output
    assert re.findall(r"Through (\d)", output) == ["3", "2", "5"]


@pytest.mark.parametrize(
    ("last", "menu"),
    [("Stay", "2 Door 2 3 Door 3 a Stay"), ("Window 2", "a Door 2 b Door 3 c Window 2")],
)
def test_answers_that_cannot_have_their_own_number_go_by_letters(duel, play, edit, last, menu):
    asking = f'choose "Which way?":\n        "Door {{door}}" for each door in [2, 3]\n        "{last}"'
    edit(duel, "put unit in arena", f"put unit in arena\n    {asking}")()
    assert after(play(BOTH, "ant"), "ant").partition("Which way? ")[2].startswith(menu)


def test_why_gives_a_value_as_it_went_into_a_settled_one(duel, play, edit):
    edit(duel, "in force:", "value doubled = 2 * strength\nin force:")()
    edit(duel, "put unit in arena", 'settle doubled\n    put unit in arena\n    choose n from 1 to 2 "Again?"')()
    told = after(play(BOTH, "ant", "1", "dog", "why strength"), "why strength")
    assert "strength = 1, as it was settled" in told
    assert "it would now be 5" in told
