"""Guesses keep to what the conditions of an answer have proved, and to nothing more."""

import pytest
from small_games import HEAD, cards_in, load_rules

import etchdsl
from tests.secrets import leaks

RULES = """
value is_odd(card: Card) = remainder(card.rank, 2) is 1
value odd_ones = hand where is_odd(it)
phase game:
    put every Card in deck
    shuffle deck
    each player in turn:
        put top 2 of deck in hand
{choice}
    as seat(2):
        choose n from 1 to 2 "Wait?"
    win "Over."
"""
PLAYED = "\n    put card in row"
ODD_IF_ABLE = '    choose card from hand "Which?":\n        require is_odd(card) if able "Odd first."'
ODD, EVEN = set("ace"), set("bdf")
WAYS_TO_SAY_IT = [
    ODD_IF_ABLE,
    '    choose card from hand "Which?":\n        require is_odd(card) if any(is_odd(c) for each c in hand) "Odd."',
    '    choose card from hand "Which?":\n        require is_odd(card) or count(odd_ones) is 0 "Odd first."',
    '    choose card from (odd_ones if first(odd_ones) exists else hand) "Which?"',
]


def guessed_hands(game, answer_is, count=30):
    """Seat 1's hand in seat 2's guesses, in the first deal where it can give such an answer."""
    for seed in range(100):
        state = game.start(seed)
        if state.question.seat == 1 and (given := [each for each in state.choices if answer_is(each)]):
            state.choose(given[0])
            own = set(cards_in(state.view(2), "hand", 2))
            hands = [set(cards_in(state.guess(2, number).view(None), "hand", 1)) for number in range(count)]
            unseen = set("abcdef") - own - set(cards_in(state.view(2), "row"))
            if unseen & ODD and unseen & EVEN:
                return hands, unseen
    raise AssertionError("no such deal")


def is_even(choice):
    return choice.key in EVEN


@pytest.mark.parametrize("choice", WAYS_TO_SAY_IT)
def test_a_player_who_did_not_follow_is_dealt_no_such_card(tmp_path, choice):
    hands, unseen = guessed_hands(load_rules(tmp_path, RULES.format(choice=choice + PLAYED)), is_even, 12)
    assert set().union(*hands) == unseen & EVEN


def test_a_card_that_comes_later_may_be_any(tmp_path):
    game = load_rules(tmp_path, RULES.format(choice=ODD_IF_ABLE + PLAYED + "\n    put top of deck in hand"))
    hands, unseen = guessed_hands(game, is_even)
    assert set().union(*hands) == unseen
    assert all(hand & EVEN for hand in hands)


def test_a_player_is_dealt_what_their_answer_needed(tmp_path):
    choice = '    choose "Odd?":\n        "Yes":\n            require count(odd_ones) > 0 "None."\n        "No"'
    hands, _ = guessed_hands(load_rules(tmp_path, RULES.format(choice=choice)), lambda each: each.key == "Yes")
    assert all(hand & ODD for hand in hands)


@pytest.mark.parametrize(
    "choice",
    [
        ODD_IF_ABLE + PLAYED,
        ODD_IF_ABLE + "\n    put card under deck",  # nobody sees whether it was odd
        ODD_IF_ABLE.replace('"Which?"', 'in secret "Which?"'),
        ODD_IF_ABLE.replace("is_odd(card)", "card.rank is max(c.rank for each c in hand)") + PLAYED,
        '    if any(is_odd(c) for each c in seat(2).hand):\n        ask\n    choose m from 1 to 2 "So?"',
    ],
)
def test_a_proof_tells_nothing_that_the_seat_could_not_know(tmp_path, choice):
    ask = (
        '\nto ask:\n    choose "Odd?":\n        "Yes":\n            require count(odd_ones) > 0 "None."\n        "No"\n'
    )
    game = load_rules(tmp_path, RULES.format(choice=choice) + ask, HEAD)
    groups = leaks.look_alikes(leaks.stops_of_deals(game, 40 * leaks.EFFORT))
    assert groups
    for first, *others in groups:
        assert all(
            leaks.guesses(each.state, each.seat) == leaks.guesses(first.state, first.seat) for each in others[:2]
        )


def test_in_hearts_no_guess_has_a_player_hold_a_suit_that_they_failed_to_follow():
    state = etchdsl.load("hearts").start(1)
    events = list(state.events)
    for _ in range(26):
        events += state.choose(state.choices[0])
    plays = [(each.fields["player"], each.fields["card"].split("_")[-1]) for each in events if each.name == "played"]
    void = {(seat, led) for turn, (seat, suit) in enumerate(plays) if suit != (led := plays[turn - turn % 4][1])}
    assert len(void) > 2
    for number in range(8):
        view = state.guess(1 + number % 4, number).view(None)
        assert not [card for seat, suit in void for card in cards_in(view, "hand", seat) if card.endswith(suit)]
