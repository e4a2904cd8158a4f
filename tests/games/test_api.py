import pytest
from small_games import CARDS, cards_in, load_rules

import etchdsl

DEAL = """
phase game:
    put every Card in deck
    shuffle deck
    choose card from 1 to 2 "Which?"
    win "Over."
"""


def test_a_shuffle_keeps_its_order_when_a_card_is_taken_out_or_the_file_is_reordered(tmp_path):
    def deck(cards, rules=DEAL):
        return cards_in(load_rules(tmp_path, rules, cards=cards).start(3).view(None), "deck")

    lines = CARDS.splitlines(keepends=True)
    whole = deck(CARDS)
    assert deck("".join(lines[1:])) == [card for card in whole if card != "a"]
    assert deck("".join(reversed(lines))) == whole
    assert deck(CARDS, "\n\n# moved down\n" + DEAL) == whole


def test_shuffles_are_even(tmp_path):
    game = load_rules(tmp_path, DEAL)
    tops = [cards_in(game.start(1, number=number).view(None), "deck")[0] for number in range(1200)]
    assert all(150 < tops.count(card) < 250 for card in "abcdef")  # 200 expected, with a deviation of 13


def test_options_forgive_case_and_spaces_and_name_the_nearest():
    game = etchdsl.load("etchinstone")
    assert game.options_from(["Difficulty=Dont Even-Try_it", "glass cannon", "dragon=Helsang"]) == {
        "difficulty": "dont_even_try_it",
        "glass_cannon": True,
        "dragon": "helsang",
    }
    for setting, hint in [("dragn=helsang", "`dragon`"), ("dragon=helsing", "`helsang`"), ("cavalier=2", "true")]:
        with pytest.raises(etchdsl.UsageFault, match=hint):
            game.options_from([setting])


def test_a_changed_figure_changes_the_table_and_not_the_state():
    plain, changed = etchdsl.load("etchinstone"), etchdsl.load("etchinstone", changes=["enemy_1_1.hp=3"])
    assert plain.program.opening == changed.program.opening
    assert [(a, b) for a, b in zip(plain.program.table, changed.program.table, strict=True) if a != b] == [(7, 3)]


def test_a_wrong_answer_cites_its_rule_and_leaves_the_state_alone():
    state = etchdsl.load("hearts", examples=True).start_example("Hearts are not led until broken")
    cells = state.cells
    with pytest.raises(etchdsl.UsageFault, match=r"Hearts are not broken yet\. \(.*hearts\.rules:\d+"):
        state.choose("two_of_hearts")
    assert state.cells == cells


def test_why_shows_each_change_even_after_the_value_is_settled():
    state = etchdsl.load("etchinstone", examples=True).start_example("Ambush doubles only the Initial Damage")
    for answer in ("Face it", "blue_destruction", "yellow_adapt", "gray_determined_march, on the"):
        state.choose(answer)
    damage = state.why("damage", 1)
    initial, combat = damage.steps
    assert (damage.kind, damage.result, initial.result, combat.result) == ("settled", "6", "4", "2")
    change = initial.steps[-1]
    assert (change.kind, change.label, change.source) == ("change", "ambush", "multiply initial_damage by 2")


def test_a_bundle_loads_without_its_files(tmp_path):
    bundle = load_rules(tmp_path, DEAL).sources.bundle()
    for file in tmp_path.iterdir():
        file.unlink()
    assert etchdsl.load(bundle).start().question.prompt == "Which?"


def test_the_rules_must_say_which_copy_they_move(tmp_path):
    rules, cards = 'phase game:\n    put a in deck\n    win "Over."\n', "- {id: a, rank: 1}\n"
    with pytest.raises(etchdsl.Faults, match=r"2 copies of `a`(.|\n)*every Card where it is a"):
        load_rules(tmp_path, "extend card Card:\n    2 copies of each\n" + rules, cards=cards)


def test_rivals_must_say_who_wins(tmp_path):
    with pytest.raises(etchdsl.Faults, match="would make every player win(.|\\n)*win for player"):
        load_rules(tmp_path, 'game "Duel" for 2 players\nphase game:\n    win "Mine."\n', head="")
