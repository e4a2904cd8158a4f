"""`game_over` holds when the rules end the game, and not when an example merely runs out of statements."""

import pytest

import etchdsl
from etchdsl.examples import run_example

RULES = """\
game "Short" for 1 player
phase game:
    play rest
    lose "Time is up."
phase rest:
    say "Nothing happens."
example "ended":
    play game
    expect game_over
example "stopped":
    play rest
    expect not game_over
"""


@pytest.mark.parametrize("name", ["ended", "stopped"])
def test_only_an_ending_makes_the_game_over(tmp_path, name):
    (tmp_path / "short.rules").write_text(RULES)
    assert run_example(etchdsl.load(tmp_path / "short.rules", examples=True), name).failures == []
