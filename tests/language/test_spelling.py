"""Accents, the article before a type's name, and replacements for misspelt words."""

import unicodedata

import pytest

from etchdsl import load
from etchdsl.diagnostics import Faults
from etchdsl.language.types import Base, Type
from etchdsl.sources import Bundle


def apart(text):
    return unicodedata.normalize("NFD", text)


def test_a_name_is_the_same_with_its_accents_composed_or_apart():
    rules = f"""game "Accents" for 1 player
card Pièce from "{apart("pièces.yaml")}":
    {apart("coût")}: number
phase game:
    let ẹ́ = {apart("épée")}.coût + écu.{apart("coût")}
    win "{{ẹ́}} in all."
"""
    cards = f"- {{id: épée, coût: 3}}\n- {{id: {apart('écu, coût')}: 4}}\n"
    files = {"game.rules": rules.encode(), apart("pièces.yaml"): cards.encode()}
    assert load(Bundle("game.rules", "", files)).start().events[-1].text(1) == "7 in all."


@pytest.mark.parametrize("words", ["a Unit", "an Upgrade", "a Utility", "an Undead", "an Item", "an Hour", "a Hero"])
def test_the_article_follows_the_sound(words):
    assert str(Type(Base.CARD, words.split()[1])) == words


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("+ size", "+ sise"), ("is ruby~2", "is rubi~2"), ('is "ruby"', 'is "rubi"'), ("phase game", "phase gane")],
)
def test_writing_the_replacement_over_its_place_mends_the_slip(right, wrong):
    rules = """game "Slips" for 1 player
card Gem from "gems.yaml":
    2 copies of each
value size = 3
value more = 1 + size
value second(gem: Gem) = gem is ruby~2
value red(gem: Gem) = gem is "ruby"
phase game:
    finish
"""
    slipped = rules.replace(right, wrong)
    with pytest.raises(Faults) as raised:
        load(Bundle("game.rules", "", {"game.rules": slipped.encode(), "gems.yaml": b"- id: ruby"}))
    (fault,) = raised.value.diagnostics
    start = fault.place.column - 1
    mended = fault.source[:start] + fault.replacement + fault.source[start + fault.place.length :]
    assert slipped.replace(fault.source, mended) == rules
