"""What cards say, as examples in `effects/`. Neither the order of the card file nor the number of cards may matter."""

import shutil
from pathlib import Path

import pytest

import etchdsl
from etchdsl.examples import run_example

FOLDER = Path(__file__).parent / "effects"


@pytest.mark.parametrize("rearranged", [False, True])
@pytest.mark.parametrize("name", [path.name for path in sorted(FOLDER.glob("*.rules")) if path.stem != "base"])
def test_effects(tmp_path, name, rearranged):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    if rearranged:
        cards = tmp_path / "cards.yaml"
        lines = cards.read_text().splitlines(keepends=True)
        cards.write_text("".join(["- {id: padding, quantity: 90}\n", *reversed(lines)]))
    game = etchdsl.load(tmp_path / name, examples=True)
    assert game.examples
    assert "\n".join(f.render() for example in game.examples for f in run_example(game, example).failures) == ""
