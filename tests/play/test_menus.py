"""What a menu says of its answers, and what stays in sight beside it."""

import re
from pathlib import Path

import pytest

from etchdsl.terminal.cards import abbreviated

BOTH = "duel.rules --bot human --seed 1"
SCOUTING = """\
phase turn:
    choose 2 scouts from hand "Which scout?"
    put scouts in arena
"""
SETS = """\
game "Sets" for 1 player
use playing_cards

phase game:
    choose pair from combinations(every PlayingCard where it.suit is hearts or it.rank is 7, 2) "Which pair?":
        require count(pair grouped by it.rank) is 1 "They differ."
"""


def after(output, answer):
    return " ".join(output.rpartition(f"> {answer}\n")[2].split())


@pytest.fixture
def scouting(duel):
    """Player 1 sends two of the Ant, Cat, Elk and Gnu, whose might is 1, 5, 5 and 7."""
    rules = duel.read_text()
    duel.write_text(re.sub(r"phase turn:\n(    .*\n)+", SCOUTING, rules))
    return duel


def test_a_play_in_steps_is_previewed_by_how_it_can_end(scouting, play):
    assert "1 Ant Strength 6–8, of 20 2 Cat Strength 6–12, of 20" in " ".join(play(BOTH).split())


def test_an_answer_that_only_draws_is_not_set_against_how_the_others_can_end(scouting, play, edit):
    branches = 'choose "Now?":\n        "Roll":\n            roll luck from 1 to 6\n        "Scout"\n'
    edit(scouting, "    choose 2 scouts", f"    {branches}    choose 2 scouts")()
    output = " ".join(play(BOTH).split())
    assert "So far: Strength 0" in output and "1 Roll 2 Scout Strength 6–12" in output


def test_the_rules_may_say_which_end_is_best(scouting, play, edit):
    edit(scouting, "score points", "previews aim for 0 - strength\nscore points")()
    output = play(BOTH, "gnu")
    assert "3 Elk at best Strength 6, of 20 4 Gnu at best Strength 8, of 20" in " ".join(output.split())
    assert "1 Ant Strength 8, of 20 2 Cat Strength 12" in after(output, "gnu")


@pytest.mark.parametrize("aim", ["strength", "(top of deck).power otherwise 0"])
def test_looking_ahead_does_not_peek(scouting, edit, load, aim):
    dealing = "put bee, dog, fox in deck\n    shuffle deck\n    put ant, cat, elk, gnu in hand\n    play turn"
    scouting.write_text(re.sub(r"phase game:\n(    .*\n)+", f"phase game:\n    {dealing}\n", scouting.read_text()))
    drawing = 'choose "Draw?":\n        "Yes": put top of deck in arena\n        "No"\n'
    edit(scouting, "put scouts in arena\n", f'put scouts in arena\n    {drawing}    choose n from 1 to 2 "Rest?"\n')()
    edit(scouting, "score points", f"previews aim for {aim}\nscore points")()
    states = [load("duel.rules").start(seed) for seed in range(6)]
    assert len({state.view(None).zones[0].cards[0].id for state in states}) > 1
    (preview,) = {repr(state.preview("ant", ahead=100)) for state in states}
    assert "Strength 8" in preview or "Strength 6–8" in preview


def test_etchinstone_shows_the_only_way_to_win_and_what_a_level_gives(play):
    """Burning Bridges moves 5 with a red Element, and Brute Force boosts it by 3."""
    output = play("etchinstone --seed 11", "face", "no", "brute mot rain")
    assert re.search(r"enemies: Jade Mountains.*journeys: .*\n.*hp.*\n 1  7 .*\n 2  11 .*›2  8 ", output)
    assert "2 Fuse at best Move 7 against MP 8: narrow victory" in after(output, "face")
    assert re.findall(r"\d (\w+ \w+) at best [^:]*: complete", after(output, "no")) == ["Burning Bridges"]
    upgrading = after(output, "brute mot rain")
    assert "You lose 1 time." in upgrading and re.search("reference card: Gray River Swiftness", upgrading)
    assert "boost neutral ether armor 1 Brute Force, for 3 XP +1 +1 +1 +2 +4 → 2 gray" in upgrading


def test_a_market_shows_its_cards_and_how_many_are_left(play):
    market = " ".join(play("deckbuilder --seed 1 --bot random -o players=2").split())
    assert re.search(r"Joiner for 3 \D*10\D.*Gain a card that costs 4 or less\.", market)
    assert re.search(r"Shilling for 3 \D*40\D.*coins 2", market)


def test_a_long_market_keeps_its_figures_on_a_small_screen(play):
    market = play("deckbuilder --seed 3 --bot random")
    assert re.search(r"13 Sawmill for 4 ×10  cards 3", market) and "You may scrap money in your hand" in market


def test_why_not_takes_short_names_and_keeps_a_long_list_short(play):
    rules = Path("sets.rules")
    rules.write_text(SETS)
    output = play("sets.rules --seed 1", "why not", "why not 7h 8h", "why not 7h 7c")
    assert re.search(r"and [\d,]+ more: They differ\.", after(output, "why not"))
    assert len(output.partition("> why not\n")[2].partition(">")[0].splitlines()) < 8
    assert after(output, "why not 7h 8h").startswith("7h 8h: They differ.")
    assert after(output, "why not 7h 7c").startswith("You can:")


def test_a_crowded_hand_keeps_a_row_and_its_abilities_for_each_card(duel, play, edit, monkeypatch):
    own = "".join(f'ability of {id}:\n    text "The {id} {"goes on and on, " * 3}and wins."\n' for id in ("ant", "gnu"))
    edit(duel, "phase game:", f"{own}phase game:")()
    monkeypatch.setenv("LINES", "17")
    output = play(BOTH)
    assert re.search(r"\n +Ant 1 +The ant goes.*wins\.\n +Cat 3 +fierce 2\n +Elk 5\n +Gnu 7 +The gnu", output)
    assert "fierce 2: Has 2 more might." in output


def test_a_card_that_was_shown_in_a_hidden_place_stays_in_sight(duel, play, edit):
    edit(duel, "    points: number\n", "    points: number\n    role: zone of Unit\n")()
    hiding = "put bee, dog in deck\n    shuffle deck\n    put top of deck in seat(2).role"
    edit(duel, "    repeat 2 times:", f"    {hiding}\n    reveal seat(2).role to player\n    repeat 2 times:")()
    assert re.search(r"role 1 \((Bee|Dog)\)", after(play("duel.rules --bot random --seed 1", "ant"), "ant"))


def test_a_card_is_not_called_hidden_just_before_it_is_named(duel, play):
    turn = 'phase turn:\n    choose "What now?":\n        "Play {unit}" for each unit in hand: put unit in arena\n'
    dealt = duel.read_text().replace("put every Unit where", "put deck where")
    dealt = dealt.replace("phase game:\n", "phase game:\n    put every Unit in deck\n    shuffle deck\n")
    duel.write_text(re.sub(r"phase turn:\n(    .*\n)+", f'{turn}        "Pass"\n', dealt))
    told = after(play(BOTH, "ant"), "ant")
    assert 'Player 1 chooses "Play a card". Ant goes to the arena.' in told


def test_enter_shows_what_a_small_screen_leaves_out(duel, keyboard, monkeypatch):
    monkeypatch.setenv("LINES", "10")
    text = "Has 2 more might."
    assert text not in keyboard("duel.rules --bot random --seed 1")[0]
    assert text in keyboard("duel.rules --bot random --seed 1", "")[0]


def test_log_tells_the_game_so_far(duel, play):
    assert re.findall(r"sends (\w+)", after(play(BOTH, "ant", "bee", "cat", "log"), "log")) == ["Ant", "Bee", "Cat"]


def test_the_widest_region_has_its_enemies_and_journeys_side_by_side(play):
    Path("late.rules").write_text("use etchinstone\nreplace phase region_era:\n    play region(4)\n")
    drawn = play("late.rules --seed 2")
    assert re.search(r"Forest of Gath enemy.*Forest of Gath journey.*\n.*\n.*poison.*treacherous", drawn)


def test_a_letter_never_stands_for_another_answer_than_the_one_of_that_name(duel, play, edit):
    for id, name in (("ant", '"2"'), ("cat", "J"), ("elk", "A")):
        edit(duel.with_name("units.yaml"), f"id: {id},", f"id: {id}, name: {name},")()
    assert "Player 1 sends A," in play(BOTH, "a")


def test_the_keys_stay_numbers_whichever_branches_are_allowed(play):
    menus = re.findall(r"What will you do\?\n +(\w+) ", play("hanabi --seed 1 --bot random", "6", "6"))
    assert menus == ["1"] * 3


def test_a_level_may_change_a_number_to_one_with_a_name(duel, play, edit):
    edit(duel, "card Unit", "kind Die: 1 to 5, skull\ncard Unit")()
    edit(duel, "    power: number\n", "    power: number\n    for each level from 1 to 2:\n        face: Die = 5\n")()
    edit(duel.with_name("units.yaml"), "id: ant,", "id: ant, levels: {1: {face: 4}, 2: {face: skull}},")()
    edit(duel, "put unit in arena", "set unit.level to 2")()
    assert "1 Ant → skull" in " ".join(play(BOTH).split())


def test_fields_whose_short_names_would_read_alike_keep_their_own():
    short = abbreviated(["fire_damage", "ice_damage", "upgrade_cost", "initiative"])
    assert list(short.values()) == ["fire damage", "ice damage", "cost", "init"]
