"""The cache may only ever save time."""

import pytest

from etchdsl.cache import Entry
from etchdsl.game.loading import check, locate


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
