"""Accents, and the article before a type's name."""

import unicodedata

import pytest

from etchdsl import load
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
