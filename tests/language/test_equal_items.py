"""In a choice of several, an item can be taken as often as the list holds it, and is offered once."""

import pytest
from small_games import load_rules


def start(folder, choice):
    rules = f"""
kind Color: red, blue
phase game:
    {choice} "Keep which?"
    win "{{kept}}"
"""
    return load_rules(folder, rules).start()


def keys(state):
    return [choice.key for choice in state.choices]


@pytest.mark.parametrize(("twice", "once"), [("3", "5"), ("red", "blue"), ("a", "b")])
def test_both_of_two_equal_items_can_be_kept(tmp_path, twice, once):
    state = start(tmp_path, f"choose 2 kept from [{twice}, {once}, {twice}]")
    assert keys(state) == [twice, once]
    state.choose(twice)
    assert sorted(keys(state)) == sorted([twice, once])
    state.choose(twice)
    assert state.events[-1].text(1).lower() == f"{twice}, {twice}"


def test_an_item_is_gone_once_all_its_equals_are_taken(tmp_path):
    state = start(tmp_path, "let dice = [3, 3, 5, 6]\n    choose up to 4 kept from dice where it < 6")
    state.choose("3")
    state.choose("3")
    assert keys(state) == ["5", "Done"]


def test_nothing_is_asked_if_all_must_be_kept(tmp_path):
    assert start(tmp_path, "choose 3 kept from [3, 3, 5]").events[-1].text(1) == "3, 3, 5"
