"""The order of the card file never shows in a hidden pile, however the rules take a hand there."""

import pytest
from small_games import cards_in, load_rules

BLOCKS = """
each Player has:
    stock: pile of Card
value those(cards: list of Card) = cards where it.rank > 0
to bury(cards: list of Card):
    put cards in deck
to hand_on(cards: list of Card):
    bury_singly(cards)
to bury_singly(cards: list of Card):
    for each card in cards: put card in deck
phase game:
    put every Card in deck
    shuffle deck
    put deck in hand
"""


@pytest.mark.parametrize(
    "steps",
    [
        "bury(hand); put top of deck in row",
        "hand_on(hand); put top of deck in row",
        "put those(hand) in deck; put top of deck in row",
        "put [hand, after(player).hand] in deck; put top of deck in row",
        "put hand in deck; put top of deck in row; shuffle deck",
        "put hand in stock; shuffle after(player).stock; put top of stock in row",
    ],
)
def test_any_card_of_a_hand_may_end_on_top(tmp_path, steps):
    game = load_rules(tmp_path, BLOCKS + "".join(f"    {step}\n" for step in [*steps.split("; "), 'win "Over."']))
    assert len({cards_in(game.start(seed).view(0), "row")[0] for seed in range(8)}) > 2
