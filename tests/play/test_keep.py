import shutil
from pathlib import Path

import pytest

import etchdsl
from etchdsl import shipped
from etchdsl.examples import run_example
from etchdsl.session import start
from etchdsl.session.scribe import listing

BOTH = "duel.rules --bot human --seed 1"


def failures(game, name):
    return run_example(etchdsl.load(game, examples=True), name).failures


def test_keep_writes_the_position_the_answers_and_what_came_of_them(duel, play, edit):
    play(BOTH, "ant", "dog", "cat", "keep Cats are fierce")
    lines = duel.with_suffix(".examples").read_text().splitlines()
    assert lines[:3] == [
        'example "Cats are fierce":',
        "    given arena is ant, dog",
        "    given seat(1).hand is cat, elk, gnu",
    ]
    assert {"    play turn", "    answer cat", "    expect strength is 10"} <= set(lines)
    assert failures(duel, "Cats are fierce") == []
    edit(duel.with_name("units.yaml"), "fierce 2", "fierce 1")()
    assert failures(duel, "Cats are fierce") != []


def test_keep_appends_and_refuses_a_name_in_use(duel, play):
    examples = duel.with_suffix(".examples")
    examples.write_bytes(b"# Mine\r\n# no line end")
    output = play(BOTH, "ant", "keep One", "keep one", "keep", 'keep a "{b}"', "bee", "keep Two")
    assert 'already an example called "one"' in output and output.count("Give the example a name") == 2
    assert examples.read_bytes().startswith(b"# Mine\r\n# no line end\r\n")
    assert list(etchdsl.load(duel, examples=True).examples) == ["One", "Two"]


def test_what_no_position_can_say_is_played_from_the_seed(duel, play, edit):
    edit(duel, "play turn", "play turn(1)")()
    edit(duel, "phase turn:", "phase turn(number: number):")()
    play("duel.rules --bot human --seed 8 --game 3", "ant", "dog", "keep Whole")
    kept = duel.with_suffix(".examples").read_text()
    assert "given seed is 8\n    given game_number is 3\n    play game\n    answer ant, dog\n" in kept
    assert failures(duel, "Whole") == []


def test_an_example_that_would_fail_is_not_written(duel, play):
    assert "Nothing was kept" in play(f"{BOTH} --set ant.power=3", "ant", "keep Changed")
    assert not duel.with_suffix(".examples").exists()


@pytest.fixture
def installed(tmp_path, monkeypatch):
    for folder in ("rules", "cards"):
        shutil.copytree(
            shipped.ROOT / folder, tmp_path / "package" / folder, ignore=shutil.ignore_patterns("*.examples")
        )
    monkeypatch.setattr(shipped, "INSTALLED", True)
    monkeypatch.setattr(shipped, "ROOT", tmp_path / "package")
    monkeypatch.setattr(shipped, "RULES", tmp_path / "package" / "rules")
    return tmp_path / "package"


@pytest.mark.parametrize(("name", "phase"), [("etchinstone", "encounter"), ("eternia", "turn"), ("ice_etin", "turn")])
def test_an_installed_game_gets_its_examples_in_the_present_folder(installed, play, monkeypatch, name, phase):
    monkeypatch.setattr(start, "look_ahead", lambda session: None)  # it would play the whole game first
    play(f"{name} --seed 1 --game 0 --bot random", *[""] * 14, "keep Mine")
    assert list(installed.rglob("*.examples")) == []
    assert f"\n    play {phase}\n" in Path(f"my_{name}.examples").read_text()
    assert failures(f"my_{name}.rules", "Mine") == []


def test_a_keep_that_cannot_be_written_leaves_no_files(installed, play):
    Path("my_kuhn.examples").symlink_to("gone/my_kuhn.examples")
    assert "Nothing was kept: my_kuhn.examples" in play("kuhn --seed 1 --bot human", "1", "keep Mine")
    assert not Path("my_kuhn.rules").exists() and not list(Path().glob("*.part"))


def test_a_long_list_goes_on_after_a_comma_but_never_within_quotes():
    items = [f'"{letter * 20}, {letter * 20}"' for letter in "abc"]
    assert listing("answer ", items) == [f"answer {items[0]}, {items[1]},\n    {items[2]}"]
