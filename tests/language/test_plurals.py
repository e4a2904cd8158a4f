"""An "(s)" in a text follows the number before it."""

import pytest

import etchdsl
from etchdsl.cards.wording import agreeing


@pytest.mark.parametrize(
    ("written", "told"),
    [
        ("1 card(s)", "1 card"),
        ("0 card(s)", "0 cards"),
        ("21 card(s)", "21 cards"),
        ("Draw 1 more red card(s) and 2 token(s).", "Draw 1 more red card and 2 tokens."),
        ("Player 1 draws 3 card(s)", "Player 1 draws 3 cards"),
        ("Player 1 draws ? card(s)", "Player 1 draws ? card(s)"),
        ("Which card(s)?", "Which card(s)?"),
    ],
)
def test_the_nearest_number_decides(written, told):
    assert agreeing(written) == told


def test_prompts_and_answers_agree_with_their_numbers(tmp_path):
    rules = tmp_path / "coins.rules"
    rules.write_text(
        'game "Coins" for 1 player\n'
        "phase game:\n"
        '    choose "You have {1 + 1} coin(s).":\n'
        '        "Pay {price} coin(s)" for each price in 1 to 2\n'
    )
    question = etchdsl.load(rules).start(0).question
    assert question.prompt == "You have 2 coins."
    assert [choice.label for choice in question.choices] == ["Pay 1 coin", "Pay 2 coins"]
