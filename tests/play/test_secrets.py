"""What people at one keyboard learn of each other, and what is told of a game that has no words of its own."""

import random

import pytest

import etchdsl
from etchdsl.session import narration, save_format
from etchdsl.session.history import History, Setup
from etchdsl.session.rota import START

RULES = """\
game "Follow" for 3 players

card Unit from "units.yaml":
    power: number

the table has:
    deck: pile of Unit
    arena: line of Unit, visible

each Player has:
    hand: zone of Unit, visible to owner
    points: number

phase game:
    put every Unit in deck
    shuffle deck
    each player in turn:
        put deck where remainder(it.power, 3) is remainder(position(player), 3) in hand
    each player in turn:
        play turn

phase turn:
    choose unit from hand "Send which unit?":
        require unit.power <= 6 "Too strong."
    put unit in arena
    increase points by unit.power
    say "{player} sends {unit}."

score points, highest wins
"""
UNITS = "".join(
    f"- {{id: {name}, power: {power}}}\n" for power, name in enumerate(["ant", "bee", "cat", "dog", "elk", "fox"], 1)
)
PEOPLE = "follow.rules --bot human --seed 1"
FORCED = "--set elk.power=8"  # Player 2 holds the Bee and the Elk, and may now send only the Bee


@pytest.fixture
def follow(tmp_path):
    (tmp_path / "units.yaml").write_text(UNITS, encoding="utf-8")
    (tmp_path / "follow.rules").write_text(RULES, encoding="utf-8")
    return tmp_path / "follow.rules"


def for_others(pages):
    return [page for page in pages if "Player 2 (you)" not in page]


def test_a_forced_choice_names_the_seats_that_could_not_have_listed_it(follow):
    state = etchdsl.load(str(follow), changes=["elk.power=8"]).start(1)
    asked, forced = (event for event in state.choose("ant") if event.kind == "chose")
    assert (asked.fields["forced"], asked.dark) == (False, (2, 3))
    assert (forced.fields["forced"], forced.dark) == (True, (1, 3))


@pytest.mark.parametrize("rest", [["cat"], ["undo", "redo", "cat"], ["undo 2", "auto", "auto"], ["reload"]])
@pytest.mark.parametrize("narrated", [True, False])
def test_the_others_see_the_same_whether_or_not_a_choice_was_forced(follow, keyboard, edit, rest, narrated):
    if not narrated:
        edit(follow, '    say "{player} sends {unit}."\n', "")()
    edit(follow, "increase points by unit.power", "increase points by 10 - unit.power")()
    free, forced = keyboard(PEOPLE, "ant", "bee", *rest), keyboard(f"{PEOPLE} {FORCED}", "ant", "", *rest)
    assert for_others(free) == for_others(forced)
    assert sum("Pass the keyboard" in page for page in forced) >= 3
    own = next(page for page in forced if "Player 2 (you)" in page)
    assert own.endswith("Send which unit? ›1 Bee") and "Elk" in own


@pytest.mark.parametrize(
    ("before", "afterwards"),
    [(["ant"], ["bee"]), (["ant", "bee"], ["undo"]), (["ant", "bee", "undo"], ["redo"]), (["auto end"], ["undo"])],
)
def test_a_resumed_game_does_not_tell_that_a_choice_was_forced(follow, keyboard, edit, before, afterwards):
    edit(follow, "increase points by unit.power", "increase points by 10 - unit.power")()
    seen = []
    for change in ("", FORCED):
        keyboard(f"{PEOPLE} {change} --save s", *before)
        seen.append(for_others(keyboard("--resume s", *afterwards)))
    assert seen[0] == seen[1]
    assert any("Pass the keyboard" in page for page in seen[1])


def test_a_game_that_waits_at_a_forced_last_choice_is_not_saved_as_over(follow, keyboard, data_folder):
    keyboard(f"{PEOPLE} --set fox.power=9", "ant", "bee")
    assert [save_format.heading(path)["over"] for path in data_folder.iterdir()] == [False]
    assert "Pass the keyboard to Player 3" in keyboard("--resume", "")[1]
    assert [save_format.heading(path)["over"] for path in data_folder.iterdir()] == [True]


def test_a_forced_choice_that_all_could_foresee_is_not_handed_over(follow, keyboard, edit):
    edit(
        follow,
        "    put unit in arena\n",
        '    as after(player):\n        choose n from 1 to 1 "One?"\n    put unit in arena\n',
    )()
    assert not any("One?" in page and "›1" in page for page in keyboard(PEOPLE, "ant", "bee", "cat"))


def test_nobody_is_halted_for_the_sake_of_bots(follow, keyboard):
    pages = keyboard(f"follow.rules --bot random,human,random --seed 1 {FORCED}")
    assert "Send which unit? Your only choice: Bee. Player 2 sends Bee." in pages[0] and "Pass the" not in pages[0]


def test_a_player_sees_what_they_learnt_before_handing_over(follow, keyboard, edit):
    edit(follow, "    put unit in arena\n", "    put unit in arena\n    reveal after(player).hand to player\n")()
    _, _, first, between, *_ = keyboard(PEOPLE, "ant")
    assert first.endswith("Only for Player 1: Seen in Player 2's hand: Bee and Elk. Enter hides this.")
    assert "Bee" not in between and "Pass the keyboard to Player 2" in between


def test_without_private_news_the_hand_over_comes_at_once(follow, keyboard):
    assert not any("Only for" in page for page in keyboard(PEOPLE, "ant", "bee", "cat"))


def test_a_game_without_words_is_told_plainly(follow, play, edit):
    steps = 'choose rival from every Player where it is after(player) "Glare at whom?"\n    put arena in deck'
    edit(follow, 'say "{player} sends {unit}."', f"{steps}\n    shuffle deck")()
    told = " ".join(
        play(f"follow.rules --bot human,random,human --seed 1 {FORCED}", "ant").partition("> ant")[2].split()
    )
    assert (
        "Bee goes to the arena. Player 2's points: 2 (was 0). "
        'Player 2 answers "Glare at whom?" with Player 3. Bee goes to the deck.'
    ) in told
    assert 'answers "Send' not in told and "Elk" not in told


def test_the_others_turns_are_told_plainly_if_the_rules_said_nothing_of_them(follow, play, edit):
    edit(follow, 'say "{player} sends {unit}."', 'choose "Boast?":\n        "Yes": say "Ha!"\n        "No"')()
    edit(follow, '"Yes": say "Ha!"', '"Yes":\n            require points > 5 "Too few."\n            say "Ha!"')()
    told = " ".join(play(f"follow.rules --bot human,random,human --seed 1 {FORCED}", "ant").split())
    assert "Bee goes to the arena. Player 2's points: 2 (was 0)." in told


def test_a_choice_that_no_text_tells_of_is_told(follow, play, edit):
    edit(
        follow, '{unit}."', '{unit}."\n    choose rival from every Player where it is after(player) "Glare at whom?"'
    )()
    told = " ".join(play(f"follow.rules --bot human,random,human --seed 1 {FORCED}", "ant").split())
    assert 'Player 2 sends Bee. Player 2 answers "Glare at whom?" with Player 3.' in told
    assert "goes to" not in told


def test_the_log_of_a_long_game_still_has_the_card_that_was_shown_first(follow, play, edit):
    steps = ['choose n from 1 to 2 "Peek?"', "reveal seat(2).hand to player", "put seat(2).hand in deck"]
    steps += ["shuffle deck", 'repeat 120 times:\n        choose m from 1 to 2 "On?"']
    edit(follow, "each player in turn:\n        play turn", "\n    ".join(steps))()
    log = " ".join(
        play("follow.rules --bot random --seed 1", "1", " ".join("1" * 110), "log").rpartition("> log")[2].split()
    )
    assert "Seen in Player 2's hand: Bee and Elk." in log


@pytest.mark.parametrize("name", ["dragon_line", "eternia", "hearts", "ice_etin", "kuhn"])
def test_a_shipped_game_is_told_only_in_its_own_words(load, name):
    game, dice = load(name), random.Random(1)
    history, since = History(game, Setup(1, 0, None, {}, ("human",) * game.players())), START
    history.discreet = True
    for _ in range(60):
        if not (question := history.now.question):
            break
        if question.seat == 1:
            told = [line for line in narration.news(history, 1, since) if "Your only choice" not in line]
            assert told == history.texts(1, since)
            since = history.mark
        history.pass_halt() if history.halted else history.play(dice.choice(question.choices), "human", True)
    assert history.texts(1)
