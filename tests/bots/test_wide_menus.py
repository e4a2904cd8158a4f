"""One answer in thousands wins, and the bots find it."""

import pytest
from bot_kit import games, rules_of

from etchdsl import bots
from etchdsl.bots.answers import MOST_HINTS

NEEDLE = """
game "Needle" for 2 players
the table has:
    picked: number
phase game:
    roll target from 1 to {width}
    {before}
    choose n from 1 to {width} "Which number?"
    set picked to n
    {after}
    if picked is target: win for player "Found."
    win for seat(2) "Missed."
{hints}
"""
PLAIN = {"width": 3000, "before": "", "after": "", "hints": ""}
CONFIRM = 'choose m from 1 to 3 "Sure?"\n    if m < 3: set picked to 0'
ANSWERED = 'as seat(2): \n        choose m from 1 to 2 "Wait?"'


@pytest.mark.parametrize(
    "how",
    [
        {"after": CONFIRM},
        {"after": CONFIRM, "hints": "bots aim for 0"},
        {"after": ANSWERED},
        {"width": 20_000, "before": 'choose "Try?":\n        "No": tie "Left."\n        "Yes"'},
    ],
)
def test_the_one_winning_answer_is_found(tmp_path, how):
    assert list(games(rules_of(tmp_path, NEEDLE.format(**PLAIN | how)), 3, "quick", "strong").winners) == [1] * 3


def test_a_hint_leads_with_it(tmp_path):
    best, *others = bots.hint(rules_of(tmp_path, NEEDLE.format(**PLAIN)).start(), 0, "strong")
    assert (best.text, {each.text for each in others}) == ("wins 100%", {"wins 0%"})
    assert len(others) <= MOST_HINTS
