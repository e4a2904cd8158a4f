"""A few games beside OpenSpiel's. `python benchmarks/run.py lockstep` plays a thousand of each."""

import pytest
from shipped_games import shipped_game

import etchdsl
from benchmarks.lockstep import adapters
from benchmarks.lockstep.driver import Mismatch

pytest.importorskip("pyspiel")


@pytest.mark.parametrize("name", adapters())
def test_the_legal_moves_and_the_scores_are_open_spiels(name):
    adapter = adapters()[name]
    game = shipped_game(adapter.rules)
    assert all(adapter.play(game, number).compared for number in range(max(2, len(adapter.setups))))


@pytest.mark.parametrize(
    ("line", "what"),
    [
        ("replace value is_trump(card: PlayingCard) = card.suit is trumps", "legal moves|players to move"),
        ("replace score team.points + 1", "scores"),
    ],
)
def test_a_wrong_rule_is_found(tmp_path, line, what):
    (tmp_path / "wrong.rules").write_text(f"use euchre\n{line}\n")
    with pytest.raises(Mismatch, match=f"the ({what}) differ"):
        adapters()["euchre"].play(etchdsl.load(tmp_path / "wrong.rules"), 1)
