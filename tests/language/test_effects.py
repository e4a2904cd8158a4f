"""What cards say, as examples in `effects/`. Neither the order of the card file nor the number of cards may matter."""

import shutil
import textwrap
from pathlib import Path

import pytest

import etchdsl
from etchdsl.examples import run_example

FOLDER = Path(__file__).parent / "effects"


@pytest.mark.parametrize("rearranged", [False, True])
@pytest.mark.parametrize("name", [path.name for path in sorted(FOLDER.glob("*.rules")) if path.stem != "base"])
def test_effects(tmp_path, name, rearranged):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    if rearranged:
        cards = tmp_path / "cards.yaml"
        lines = cards.read_text().splitlines(keepends=True)
        cards.write_text("".join(["- {id: padding, quantity: 90}\n", *reversed(lines)]))
    game = etchdsl.load(tmp_path / name, examples=True)
    assert game.examples
    assert "\n".join(f.render() for example in game.examples for f in run_example(game, example).failures) == ""


def table(tmp_path, steps):
    """The state at a choice that follows some steps."""
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    rules = f"""
use "base.rules"
the table has:
    deck: pile of Unit
    heap: pile of Unit, top card visible
replace phase game:
    put rat, bomb in army
{textwrap.indent(textwrap.dedent(steps), "    ")}
    choose step from 1 to 2 "Go on?"
    tie "Over."
"""
    (tmp_path / "table.rules").write_text(rules)
    return etchdsl.load(tmp_path / "table.rules").start()


def changes(state, seat):
    army = next(zone for zone in state.view(seat).zones if zone.name == "army" and zone.owner == 1)
    return {card.id: card.changed for card in army.cards}


def test_the_table_shows_the_traits_that_a_card_has_now(tmp_path):
    state = table(tmp_path, "take blast from bomb\ngive soak(4) to rat")
    assert changes(state, 2) == {"rat": {"powers": [("soak", (4,))]}, "bomb": {"powers": []}}


def test_a_copy_is_known_after_its_model_is_shuffled_away(tmp_path):
    state = table(tmp_path, "put giant in army\nmake rat a copy of giant\nput giant, bat, lord in deck\nshuffle deck")
    copied = {"attack": 7, "colors": ["red", "blue"], "powers": [("tithe", (1,))]}
    for position in [state, *(state.guess(2, seed) for seed in range(8))]:
        assert changes(position, 2)["rat"] == copied


def test_a_copy_of_a_hidden_card_gives_nothing_away(tmp_path):
    steps = "put giant, bat, lord in deck\nshuffle deck\nput top of deck in hand\nmake rat a copy of first(hand)"
    state = table(tmp_path, steps)
    assert changes(state, 2)["rat"] == {}
    guessed = {str(changes(state.guess(2, seed), 1)["rat"]) for seed in range(40)}
    assert len(guessed) == 3


def test_an_effect_that_a_secret_began_is_there_for_all_to_see(tmp_path):
    steps = """
        put giant, bat, lord in deck
        shuffle deck
        put top 2 of deck in hand
        if sum(unit.attack for each unit in hand) > 1:
            until dawn: increase rat.attack by 2
    """
    state = table(tmp_path, steps)
    assert changes(state, 2)["rat"] == {"attack": 3}
    assert state.view(2).in_force == [("lasting", "Until dawn: increase Rat's attack by 2")]


def test_a_face_down_card_that_is_taken_as_it_is_stays_hidden(tmp_path):
    steps = """
        put giant, bat, lord in deck
        shuffle deck
        let mystery = top of deck
        put mystery in enemy.army face down
        put mystery in seat(3).army as it is
    """
    zones = table(tmp_path, steps).view(3).zones
    assert [zone.cards for zone in zones if zone.name == "army" and zone.owner == 3] == [[None]]


def test_a_card_that_is_covered_in_the_same_move_is_not_shown(tmp_path):
    steps = """
        put giant, bat, lord in deck
        shuffle deck
        put top of deck in hand
        put hand, army in heap
    """
    heap = next(zone for zone in table(tmp_path, steps).view(2).zones if zone.name == "heap")
    assert heap.cards[0].id in ("rat", "bomb") and heap.cards[-1] is None


def test_a_guess_keeps_a_lasting_effect_on_its_card(tmp_path):
    steps = """
        put giant, bat, lord in deck
        shuffle deck
        put top of deck in hand
        let kept = sum(printed unit.attack for each unit in hand)
        if kept > 0:
            choose target from army "Which?"
            from now on: increase target.attack by 5
        choose pause from 1 to 2 "Wait?"
        increase gold by kept
    """
    state = table(tmp_path, steps)
    state.choose("rat")
    for seed in range(10):
        assert changes(state.guess(2, seed), 2) == {"rat": {"attack": 6}, "bomb": {}}


def test_a_new_copy_of_a_hidden_card_is_not_told(tmp_path):
    steps = """
        put 1 wolf, 1 coin in deck
        shuffle deck
        let mystery = top of deck
        let twin = new mystery
        say "It is {twin}."
    """
    told = " ".join(event.text(2) or "" for event in table(tmp_path, steps).events)
    assert "It is" in told and "Wolf" not in told and "Coin" not in told
