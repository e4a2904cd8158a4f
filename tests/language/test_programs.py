"""The programs state their own expectations, as examples. Each runs with few cards, where a set of them is one mask,
and with many, where it is not."""

import shutil
from pathlib import Path

import pytest

import etchdsl
from etchdsl.examples import run_example

FOLDER = Path(__file__).parent / "programs"


@pytest.mark.parametrize("padding", [0, 90])
@pytest.mark.parametrize("name", [path.name for path in sorted(FOLDER.glob("*.rules")) if path.stem != "base"])
def test_program(tmp_path, name, padding):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    cards = tmp_path / "cards.yaml"
    head, *rest = cards.read_text().splitlines(keepends=True)
    cards.write_text("".join([head, f"- {{id: padding, rank: 0, copies: {padding}}}\n", *rest]))
    game = etchdsl.load(tmp_path / name, examples=True)
    assert game.examples
    assert "\n".join(f.render() for example in game.examples for f in run_example(game, example).failures) == ""
