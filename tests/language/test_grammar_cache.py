"""The saved grammar may only ever save time."""

import pickle
from pathlib import Path

import pytest

from etchdsl.language.parser.grammar import grammar

load_afresh = grammar.__wrapped__


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    small = tmp_path_factory.mktemp("grammar") / "sums.lark"  # the real one takes long to analyse
    small.write_text('start: hole\nhole: N PLUS N -> binary\nN: /[0-9]/\nPLUS: "+"\n%ignore " "\n')
    monkeypatch.setattr("etchdsl.shipped.GRAMMAR", small)
    return tmp_path / "etch"


def reads_a_sum(parser):
    return parser.parse("1 + 2", start="hole").children == ["1", "+", "2"]


def test_the_grammar_is_analysed_only_once(monkeypatch):
    load_afresh()
    monkeypatch.setattr("lark.Lark.__init__", lambda *_, **__: pytest.fail("it was analysed again"))
    assert reads_a_sum(load_afresh())


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: b"",
        lambda saved: saved[: len(saved) // 2],
        lambda saved: saved.replace(b"binary", b"prefix"),
        lambda saved: pickle.dumps([]),
    ],
    ids=["empty", "cut short", "altered", "another pickle"],
)
def test_a_damaged_file_is_replaced_without_being_loaded(folder, damage, monkeypatch):
    load_afresh()
    (file,) = folder.iterdir()
    file.write_bytes(damaged := damage(file.read_bytes()))
    monkeypatch.setattr("lark.Lark.load", lambda *_: pytest.fail("it was loaded"))
    assert reads_a_sum(load_afresh())
    assert file.read_bytes() != damaged


def test_an_unusable_folder_does_no_harm(folder):
    folder.write_text("a file in the folder's place")
    assert reads_a_sum(load_afresh())


def test_without_a_home_nothing_is_kept_beside_the_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: Path("~", ".cache", name))
    assert reads_a_sum(load_afresh())
    assert not list(tmp_path.iterdir())
