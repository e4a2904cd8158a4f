"""How the table shows the secrets of small real games, and that it tells a seat all that it saw and no more."""

import shutil
from pathlib import Path

import pytest

import etchdsl
from etchdsl.examples import run_example

GAMES = Path(__file__).parent / "games"
SMALL = """\
game "Small" for 2 players

kind Color: red, blue

card Beast from "cards.yaml":
    2 copies of each
    color: Color
    rank: number

the table has:
    deck: pile of Beast
    heap: pile of Beast, top card visible
    row: line of Beast

each Player has:
    hand: zone of Beast, visible to owner
    bet: number, at least 0, at most 3, hidden

phase spy:
    choose n from 1 to 2 "How long?"

phase game:
    put every Beast in deck
    shuffle deck
    put first(deck where it is {held}) in seat(2).hand
    shuffle deck
    put top of deck in seat(1).hand
    choose first_step from 1 to 2 "Ready?"
    say "Player 1 is ready, with {{seat(1).hand}}."
    {steps}
    choose last_step from 1 to 2 "Done?"
    choose very_last from 1 to 2 "Really?"
    tie "The end."
"""


@pytest.fixture(autouse=True)
def games(tmp_path):
    shutil.copytree(GAMES, tmp_path, dirs_exist_ok=True)


def small(*steps, held="wolf"):
    """Player 2 holds one card."""
    rules = SMALL.format(steps="\n    ".join(steps), held=held)
    Path("small.rules").write_text(rules, encoding="utf-8")
    return "small.rules --seed 1"


def dealt(game, zone, owner=None):
    """The cards that seed 1 lays in a place."""
    zones = etchdsl.load(game).start(1).view(None).zones
    return next(each.cards for each in zones if (each.name, each.owner) == (zone, owner))


def after(output, answer):
    return " ".join(output.rpartition(f"> {answer}\n")[2].split())


@pytest.mark.parametrize("game", sorted(path.name for path in GAMES.glob("*.rules")))
def test_each_game_fits_the_screen_and_can_be_kept_and_played_out(play, game):
    output = play(f"{game} --seed 1 --bot random", "auto", "keep A turn", "auto end")
    first_screen = output.partition("\n> ")[0].splitlines()
    assert len(first_screen) <= 23 and all(len(line) <= 80 for line in first_screen)
    assert 'Kept "A turn"' in output and "is saved" not in output
    assert not run_example(etchdsl.load(game, examples=True), "A turn").failures


def test_a_face_down_card_has_its_place_and_its_tokens(play):
    first, second, _ = dealt("golf.rules", "row", 1)
    answers = "Put a coin on hidden card 3", "look row", "Peek at hidden card 2", "Turn up hidden card 2"
    output = play("golf.rules --seed 1 --bot human", *answers)
    opening = output.partition("\n> ")[0]
    assert f"1st {first.name} " in opening and "2nd face down" in opening and "╰ face down" in opening
    assert "3rd face down coins 1" in after(output, "look row")
    assert f"Turned face up in Player 1's row: 2nd {second.name}." in output


def test_a_card_turned_up_in_a_hidden_line_is_laid_out(play):
    game = small("put top 6 of deck in row", "put first(seat(2).hand) in row face up")
    assert "1st-6th face down › 7th Wolf" in after(play(game, "1"), "1").replace("╮╭", "›").replace("─", "")


def test_the_owner_of_a_hand_sees_only_its_clues(play):
    second = dealt("sparks.rules", "hand", 2)[1]
    clue = f"Tell the rank of {second.name}"
    seen = after(play("sparks.rules --seed 1 --bot human", "6"), "6")
    assert clue in play("sparks.rules --seed 1 --bot human")
    assert f"hand 1st hidden › 2nd hidden (rank {second.printed['rank']}) › 3rd hidden" in seen
    assert f"The rank of the 2nd card in your hand: {second.printed['rank']}." in seen


def test_the_giver_of_a_clue_sees_that_it_was_told(play):
    assert "rank told" in after(play("sparks.rules --seed 1 --bot human", "6", "2", "look hand"), "look hand")


def test_a_blind_pick_names_no_card(play):
    menu = play("maid.rules --seed 1 --bot random", "look 1").partition("Take which card?")[2]
    assert menu.split()[:8] == ["1", "hidden", "card", "1", "2", "hidden", "card", "2"]
    assert "not about a card that you know" in menu


def test_partners_see_each_others_hands_and_win_as_a_team(play):
    output = play("partners.rules --seed 1 --bot random", "look hand", "auto end")
    hands = after(output, "look hand")
    assert "Player 1 (you, team sun)" in output and "Player 4 (random, team moon)" in output
    assert "Player 2's hand: 2 cards, face down" in hands and "Player 3's hand: 2 cards rank" in hands
    verdicts = ("Team sun wins: you and Player 3.", "Team moon wins: Player 2 and Player 4.")
    assert any(verdict in output for verdict in verdicts) and "Scores  sun: " in output


def rolls():
    return [counter.value for counter in etchdsl.load("liar.rules").start(3).view(None).counters[1:]]


def test_each_person_is_told_only_their_own_roll(keyboard):
    pages = keyboard("liar.rules --seed 3 --bot human", "3")
    for seat, roll in enumerate(rolls(), 1):
        (page,) = (page for page in pages if f"The roll for pips is {roll}." in page)
        assert f"Player {seat} (you)" in page


def test_from_a_pipe_a_secret_waits_for_its_own_seat(play):
    assert f"The roll for pips is {rolls()[1]}." in after(play("liar.rules --seed 3 --bot human", "3"), "3")


@pytest.mark.parametrize(
    ("steps", "told"),
    [
        (["reveal seat(2).hand", "put seat(2).hand in deck", "shuffle deck"], "Seen in Player 2's hand: Wolf."),
        (["put seat(2).hand in heap", "put first(deck where it is fox) in heap"], "Wolf goes to the heap."),
        (["reveal first(seat(2).hand).rank", "put seat(2).hand in deck"], "rank of a card in Player 2's hand: 4."),
        (["set seat(2).bet to 3", "reveal seat(2).bet", "set seat(2).bet to 0"], "Player 2's bet: 3."),
        (["reveal seat(2).bet"], "Player 2's bet: 0."),
        (["roll die from 5 to 5"], "The roll for die is 5."),
    ],
)
def test_what_came_and_went_is_told_though_the_rules_have_words_for_cards(play, steps, told):
    assert told in after(play(f"{small(*steps)} --bot random", "1"), "1")


def test_a_refused_answer_is_told_to_all_with_its_reason(play, edit):
    game = small('choose rank from 2 to 4 "Which rank?":', '    require rank is first(seat(2).hand).rank "Not that."')
    assert "Refused: Not that. Which rank? 2 4" in after(play(f"{game} --bot random", "1", "3"), "3")
    edit(Path("small.rules"), "2 to 4", "4 to 40")()
    assert '"Which rank?" with ' in play(f"{game} --bot random,human").partition("Refused: Not that.")[0]


def test_what_is_told_does_not_depend_on_which_copy_was_shown(play):
    steps = (
        "reveal seat(2).hand",
        "put top 3 of deck in seat(2).hand",
        "as seat(2):",
        '    choose shown from one_of_each(hand) where it is wolf "Show which?"',
        "    reveal shown",
        "    put shown in heap",
    )
    small(*steps)
    told = set()
    for seed in range(12):
        lines = play(f"small.rules --seed {seed} --bot random", "1").partition("Player 1 is ready")[2].splitlines()
        told.add(tuple(lines[1:]))
    assert len(told) == 1 and "Seen in Player 2's hand: Wolf." in told.pop()


def test_an_unused_hidden_counter_changes_nothing(play, edit):
    before = play("partners.rules --seed 1 --bot random", "auto end")
    edit(Path("partners.rules"), "    points: number\n", "    points: number\n    spare: flag, hidden\n")()
    assert play("partners.rules --seed 1 --bot random", "auto end") == before


def test_a_choice_that_sets_a_hidden_counter_wipes_the_screen(keyboard):
    Path("bets.rules").write_text(
        'game "Bets" for 2 players\neach Player has:\n    bet: number, at least 0, at most 3, hidden\n'
        'phase game:\n    each player in turn:\n        choose n from 1 to 3 "Bet?"\n        set bet to n\n'
        '    tie "Done."\n'
    )
    assert any("Pass the keyboard to Player 2" in page for page in keyboard("bets.rules --bot human", "1"))


def test_the_keyboard_goes_round_in_secret_whoever_is_asked(keyboard):
    steps = "each player in secret:", "    if position(player) is 2 and wolf is in hand:"
    covers = []
    for held, answers in (("wolf", ["1", "2"]), ("fox", ["1"])):
        game = small(*steps, '        choose n from 1 to 2 "Howl?"', held=held)
        pages = keyboard(f"{game} --bot human", *answers)
        assert any("Howl?" in page for page in pages) == (held == "wolf")
        covers.append([page for page in pages if "Pass the keyboard" in page])
    assert covers[0] == covers[1] and "Pass the keyboard to Player 2" in covers[0][-2]


def test_auto_does_not_stop_for_a_phase_that_came_up_in_secret(play):
    for held in ("wolf", "fox"):
        game = small("as seat(2):", "    if wolf is in hand:", "        play spy", held=held)
        assert "spy never came up" in after(play(f"{game} --bot random", "auto spy"), "auto spy")


def test_a_stored_answer_is_not_given_to_a_question_that_refuses_it(play, edit):
    steps = 'choose rank from 3 to 4 "Which rank?":', '    require rank < first(seat(2).hand).rank "Not that."'
    play(f"{small(*steps)} --bot random --save s", "1", "4", "3")
    assert "no longer fits" not in play("--resume s")
    edit(Path("s"), ',\n      "refused": true', "")()
    assert '"Which rank?" was not asked then' in " ".join(play("--resume s").split())


def open_places(game):
    with Path("small.rules").open("a", encoding="utf-8") as rules:
        rules.write("the table has:\n    shown: line of Beast, visible\n    used: zone of Beast, visible\n")
    return game


def test_cards_that_pass_through_the_open_to_a_heap_are_named(play):
    game = open_places(small("put first(seat(2).hand) in shown", "put shown in used"))
    assert "Wolf goes to" in after(play(game, "1"), "1")


def test_a_card_that_lay_face_up_is_not_turned_again(play):
    steps = "put seat(1).hand in shown", "put seat(2).hand in shown face down", "turn shown face up"
    assert "Turned face up in the shown: 2nd Wolf." in after(play(open_places(small(*steps)), "1"), "1")
