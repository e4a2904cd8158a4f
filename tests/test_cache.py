"""The cache may only ever save time."""

import pytest

from etchdsl import shipped
from etchdsl.cache import Entry
from etchdsl.game.loading import check, locate

RULES = """game "Cached" for 1 player
kind Color: red, blue
card Gem from "gems.yaml":
    color: Color
    worth: number = 1
score sum(gem.worth for each gem in every Gem where gem.color is red)
phase game:
    finish
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "etch"


def test_an_entry_is_found_by_its_inputs(folder):
    Entry("n", [b"a", b"b"]).save([1])
    assert Entry("n", [b"a", b"b"]).load() == [1]
    assert Entry("n", [b"ab", b""]).load() is None


@pytest.mark.parametrize("damage", ["", '{"a', "[]", '{"another key": [2]}'])
def test_a_damaged_entry_is_not_used(folder, damage):
    Entry("n", []).save([1])
    (file,) = folder.iterdir()
    file.write_text(damage)
    assert Entry("n", []).load() is None


def test_an_unusable_folder_does_no_harm(folder):
    folder.write_text("a file in the folder's place")
    assert not check(locate("etchinstone")).report.failed


@pytest.mark.parametrize("game", shipped.games())
def test_remembered_cards_are_the_cards_as_read(game, monkeypatch):
    first, again = locate(game), locate(game)
    read = check(first, examples=False)
    monkeypatch.delattr("etchdsl.cards.reading.read_cards")
    remembered = check(again, examples=False)
    assert repr(remembered.cards) == repr(read.cards)
    assert (remembered.report.lines, again.bundle()) == (read.report.lines, first.bundle())


def test_every_edit_shows(tmp_path):
    def gem(rules=RULES, cards="- {id: ruby, color: red}", changes=()):
        (tmp_path / "game.rules").write_text(rules)
        (tmp_path / "gems.yaml").write_text(cards)
        checked = check(locate(tmp_path / "game.rules"), changes)
        return None if checked.report.failed else checked.cards.by_type["Gem"][0].faces[None]

    assert gem() == {"color": "red", "worth": 1}
    assert gem(cards="- {id: ruby, color: blue}")["color"] == "blue"
    assert gem(RULES.replace("= 1", "= 2"))["worth"] == 2
    assert gem(changes=["ruby.worth=3"])["worth"] == 3
    for _ in range(2):
        assert gem(RULES.replace("red", "pink")) is None
    assert gem() == {"color": "red", "worth": 1}
