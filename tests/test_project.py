"""A game reads only its own project."""

import os

import pytest

from etchdsl import load
from etchdsl.diagnostics import Faults

RULES = 'game "Mine" for 1 player\n{}\nphase game:\n    finish\n'
CARDS = 'card Gem from "{}":\n    worth: number'
OUTSIDE = "leads outside this game's project"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("ETCH_ALLOW_FOLDERS", raising=False)
    for folder in ("game/rules", "game/drafts", "game_2"):
        (tmp_path / folder).mkdir(parents=True)
    for folder in ("game", "game_2"):
        (tmp_path / folder / "gems.csv").write_text("name,worth\nRuby,3\n")
    (tmp_path / "game_2/base.rules").write_text("value base = 1\n")
    return tmp_path


def game(folder, line):
    (folder / "mine.rules").write_text(RULES.format(line))
    return load(folder / "mine.rules", examples=True)


def worth(loaded):
    return loaded.cards.by_type["Gem"][0].faces[None]["worth"]


def test_only_a_folder_called_rules_reaches_the_one_above(home):
    assert worth(game(home / "game/rules", CARDS.format("../gems.csv"))) == 3
    with pytest.raises(Faults, match=OUTSIDE):
        game(home / "game/drafts", CARDS.format("../gems.csv"))


def test_a_file_outside_is_refused_alike_whether_or_not_it_exists(home):
    paths = ["../game_2/gems.csv", "../game_2/gem.csv", (home / "game_2/gems.csv").as_posix()]
    for line in [*map(CARDS.format, paths), 'use "../game_2/base.rules"']:
        with pytest.raises(Faults, match=OUTSIDE) as refusal:
            game(home / "game", line)
        assert "ETCH_ALLOW_FOLDERS" in refusal.value.diagnostics[0].hint


def test_links_are_followed(home):
    (home / "shortcut").symlink_to(home / "game")
    assert worth(game(home / "shortcut", CARDS.format("gems.csv"))) == 3
    (home / "game/file.csv").symlink_to(home / "game_2/gems.csv")
    (home / "game/folder").symlink_to(home / "game_2")
    for path in ("file.csv", "folder/gems.csv"):
        with pytest.raises(Faults, match=OUTSIDE):
            game(home / "game", CARDS.format(path))
    (home / "game/mine.examples").symlink_to(home / "game_2/gems.csv")
    with pytest.raises(Faults, match=OUTSIDE):
        game(home / "game", "")


def test_a_circle_of_links_is_no_readable_file(home):
    (home / "game/loop.csv").symlink_to("loop.csv")
    with pytest.raises(Faults, match="no readable file"):
        game(home / "game", CARDS.format("loop.csv"))


def test_shipped_files_still_load(home):
    assert len(game(home / "game", "use playing_cards").cards.by_type["PlayingCard"]) == 52


def test_the_user_may_allow_a_folder_and_a_saved_bundle_needs_no_leave(home, monkeypatch):
    monkeypatch.setenv("ETCH_ALLOW_FOLDERS", os.pathsep.join([str(home / "absent"), str(home / "game_2")]))
    loaded = game(home / "game", CARDS.format("../game_2/gems.csv"))
    monkeypatch.setenv("ETCH_ALLOW_FOLDERS", os.pathsep)
    monkeypatch.chdir(home)
    assert worth(load(loaded.sources.bundle())) == 3
    with pytest.raises(Faults, match=OUTSIDE):
        load(home / "game/mine.rules")
