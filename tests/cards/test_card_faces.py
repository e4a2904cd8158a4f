import json

import pytest

import etchdsl
from etchdsl.cards.faces import Faces
from etchdsl.cards.model import TraitUse

RULES = """
game "Faces" for 1 player
kind Color: red, dark_green
kind Good: gold, wood, stone
group Step:
    cost: number
    gain: optional number
group Blow:
    value: number
    color: optional Color
card Unit from "units.yaml":
    good: optional Good
    color: optional Color
    flying: flag
    blow: optional Blow
    steps: list of Step
    friend: optional Unit
    walls: list of number
    walls_color: optional Color
    abilities: list of Ability
    for each level from 1 to 2:
        bonus: number = 0
        armor: optional number
        armor_color: optional Color
trait ward(color: Color, amount: number): Ability
    text "Stop {amount} {color} hit(s)."
phase game:
    say "Ready."
"""
UNITS = """
- id: imp
  good: gold
  color: dark green
  flying: yes
  blow: 6 red
  steps: [{cost: 1}, 2 3]
  friend: old_ogre
  walls: [1, 2]
  walls_color: red
  abilities: [ward dark_green 1]
  levels: {1: {}, 2: {bonus: 2, armor: 3, armor_color: red}}
- {id: old_ogre, levels: {1: {}, 2: {}}}
"""


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faces")
    (folder / "units.yaml").write_text(UNITS, encoding="utf-8")
    (folder / "faces.rules").write_text(RULES, encoding="utf-8")
    game = etchdsl.load(folder / "faces.rules")
    return Faces(game.schema, game.cards)


def texts(faces, card, level, changed=None):
    return {slot.label: slot.text for slot in faces.panel(faces.cards[card], level, changed).slots}


def test_every_sort_of_figure_is_worded(faces):
    assert texts(faces, "imp", 2) == {
        "good": "gold",
        "color": "dark green",
        "flying": "flying",
        "blow": "6 red",
        "steps": "cost 1, cost 2 gain 3",
        "friend": "Old Ogre",
        "walls": "1, 2",
        "walls color": "red",
        "abilities": "ward dark green 1",
        "bonus": "2",
        "armor": "3 red",
    }


def test_what_says_nothing_at_any_level_is_left_out(faces):
    assert texts(faces, "old_ogre", 1) == {}


def test_a_number_that_one_level_has_keeps_its_place_at_the_others(faces):
    first = texts(faces, "imp", 1)
    assert (first["bonus"], first["armor"]) == ("0", "")


def test_a_changed_figure_says_what_it_was(faces):
    now = texts(faces, "imp", 2, {"armor": 1, "flying": False, "color": None})
    assert now["armor"] == "1 (-2) red"
    assert now["flying"] == "no (was yes)"
    assert now["color"] == "none (was dark green)"


def test_a_card_goes_by_its_colour_before_another_kind(faces):
    panel = faces.panel(faces.cards["imp"], 1)
    assert (panel.emblem.text, panel.look.color) == ("dark green", "#006400")  # as CSS has it


def test_a_trait_in_general_keeps_the_figures_on_which_its_uses_agree(faces):
    uses = [TraitUse("ward", ("red", 1)), TraitUse("ward", ("red", 2))]
    assert faces.trait_in_general("ward", uses).text == "Stop X red hit(s)."
    assert faces.trait_in_general("ward", uses[:1]).text == "Stop 1 red hit."
    assert faces.trait_in_general("ward").title == "ward COLOR X"


def test_a_face_can_be_written_as_json(faces):
    assert "Stop 1 dark green hit." in json.dumps(faces.panel(faces.cards["imp"], 2))
