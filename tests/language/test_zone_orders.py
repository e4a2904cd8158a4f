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
        "put [a, hand where it is not a] in deck; put top of deck in row",
        "let cards = [row, hand]; bury(cards); put top of deck in row",
        "hand_on(those([row, hand])); put top of deck in row",
        "put (hand if hand exists else row) in deck; put top of deck in row",
        "put [other.hand for each other in every Player] in deck; put top of deck in row",
        "put hand sorted by 0 * it.rank in deck; put top of deck in row",
        "as after(player): put first([row, after(player).hand]) in row",
        "put hand in deck; put top of deck in row; shuffle deck",
        "put hand in stock; shuffle after(player).stock; put top of stock in row",
    ],
)
def test_any_card_of_a_hand_may_end_on_top(tmp_path, steps):
    game = load_rules(tmp_path, BLOCKS + "".join(f"    {step}\n" for step in [*steps.split("; "), 'win "Over."']))
    assert len({cards_in(game.start(seed).view(0), "row")[0] for seed in range(8)}) > 2


def test_the_parts_of_a_list_keep_their_places(tmp_path):
    def laid(step):
        steps = ["put a, b in row", "put c in after(player).hand", step, "put deck in row", 'win "Over."']
        game = load_rules(tmp_path, BLOCKS + "".join(f"    {step}\n" for step in steps))
        return [cards_in(game.start(seed).view(0), "row") for seed in range(4)]

    expected = laid("put b, hand, a, after(player).hand under deck")
    assert {(row[0], *row[4:]) for row in expected} == {("b", "a", "c")}
    assert laid("put [b, hand, a, after(player).hand] under deck") == expected
