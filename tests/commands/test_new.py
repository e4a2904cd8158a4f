import json

import pytest
from click.testing import CliRunner

from etchdsl import shipped
from etchdsl.commands import main


def etch(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


def test_a_new_game_checks_tests_plays_and_simulates(tmp_path):
    folder = tmp_path / "My game"
    assert etch("new", folder).exit_code == 0
    assert 'game "My Game"' in (folder / "My_game.rules").read_text()
    assert "Found no faults" in etch("check", folder).output
    assert "2 passed, 0 failed" in etch("test", folder).output
    played = json.loads(etch("simulate", folder, "--bot", "random", "--games", 20, "--jobs", 1, "--json").stdout)
    assert (played["games"], played["unfinished"]) == (20, 0)


@pytest.mark.parametrize("name", ["embers", "hearts", "dungeon_combat"])
def test_a_copy_stands_by_itself(tmp_path, name):
    from etchdsl import load

    assert etch("new", tmp_path / "mine", "--from", name).exit_code == 0
    copy, original = load(tmp_path / "mine", examples=True), load(name, examples=True)
    assert all(file.startswith(tmp_path.as_posix()) for file in copy.sources.files)
    assert list(copy.examples) == list(original.examples)
    assert copy.start(1).view(None) == original.start(1).view(None)


def test_it_never_writes_into_a_folder_that_holds_files(tmp_path):
    (tmp_path / "cards.yaml").write_text("mine")
    assert etch("new", tmp_path).exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert "starter" not in shipped.games()
