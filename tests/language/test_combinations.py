"""Combinations, splits and sorting against Python's own, and what a choice of several things offers."""

import itertools
import random

import pytest
from small_games import DEAL, HEAD, load_rules

from etchdsl.bots import hint
from etchdsl.game import PlayFault
from etchdsl.game.moments import retrace

THIRTEEN = "".join(f"- {{id: c{rank}, rank: {rank}}}\n" for rank in range(1, 14))
TOTAL = "value total(cards: list of Card) = sum(card.rank for each card in cards)\n"


def recorded(state):
    return [event.fields for event in state.events if event.name == "found"]


@pytest.mark.parametrize("engine", ["interpreter", "native"])
def test_lists_agree_with_python(tmp_path, engine):
    rules = """
phase game:
    put every Card in deck
    shuffle deck
    roll size from 0 to 8
    put top size of deck in row
    record found(row, tens: [total(each) for each each in combinations(row) where remainder(total(it), 10) is 0],
        order: row sorted by remainder(it.rank, 3) then highest remainder(it.rank, 2),
        groups: [total(group) for each group in row grouped by it.rank / 4],
        splits: count(splits(combinations(row, 2 to 3) where remainder(total(it), 3) is 0)))
    win "Done."
"""
    game = load_rules(tmp_path, TOTAL + rules, cards=THIRTEEN, engine=engine)
    for seed in range(25):
        (found,) = recorded(game.start(seed))
        row = [int(card[1:]) for card in found["row"]]
        subsets = [each for size in range(1, 9) for each in itertools.combinations(row, size)]
        assert found["tens"] == [sum(each) for each in subsets if sum(each) % 10 == 0]
        assert found["order"] == [f"c{rank}" for rank in sorted(row, key=lambda rank: (rank % 3, -(rank % 2)))]
        assert found["groups"] == [sum(group) for _, group in itertools.groupby(sorted(row), lambda rank: rank // 4)]
        splits = [set()]
        for meld in (set(each) for each in subsets if len(each) in (2, 3) and sum(each) % 3 == 0):
            splits += [split | meld for split in splits if not split & meld]
        assert found["splits"] == len(splits)


def test_a_bot_finds_the_one_winning_combination(tmp_path):
    secret = sorted(random.Random(1).sample(range(1, 14), 5))
    rules = f"""
phase game:
    put every Card in hand
    choose cards from combinations(hand, 1 to 5) "Which?"
    if [card.rank for each card in cards] is {secret}: win "Right."
    lose "Wrong."
"""
    state = load_rules(tmp_path, rules, cards=THIRTEEN).start()
    assert len(state.choices) == 13 + 78 + 286 + 715 + 1287
    assert hint(state, 0)[0].choice.parts == tuple(f"c{rank}" for rank in secret)


COPIES = "- {id: a, rank: 1, copies: 9}\n- {id: b, rank: 2, copies: 9}\n- {id: c, rank: 3, copies: 2}\n"
COPIES_HEAD = HEAD.replace("    rank: number", "    copies from copies\n    rank: number")


def test_copies_that_nothing_tells_apart_are_offered_once(tmp_path):
    rules = (
        'phase game:\n    put every Card in hand\n    choose cards from combinations(hand, 8) "Pay?"\n    win "Paid."\n'
    )
    state = load_rules(tmp_path, rules, COPIES_HEAD, COPIES).start()
    assert len(state.choices) == 9 + 8 + 7  # with no c, one or two
    assert state.find("b b b a a a a c").parts == ("a", "a~2", "a~3", "a~4", "b", "b~2", "b~3", "c")


def test_a_condition_that_tells_copies_apart_loses_no_answer(tmp_path):
    rules = """
phase game:
    put every Card where it.rank is 3 in hand
    let kept = first(hand)
    choose cards from combinations(hand, 1) "Pay?" or "No":
        require kept is not in cards "It is kept."
    win "Paid."
"""
    assert [choice.key for choice in load_rules(tmp_path, rules, COPIES_HEAD, COPIES).start().choices] == ["c~2", "No"]


def test_others_hear_all_of_an_answer_but_its_hidden_cards(tmp_path):
    rules = """
phase game:
    put every Card in deck
    shuffle deck
    put top 3 of deck in hand
    choose "What now?":
        "Bury {cards} for {n}" for each cards in combinations(hand, 2) for each n in 1 to 2: put cards in deck
    win "Done."
"""
    state = load_rules(tmp_path, rules).start()
    (told,) = [moment.words for moment in retrace(state, state.choices[1].key) if moment.words]
    assert told[2].endswith('"Bury 2 cards for 2".') and "2 cards" not in told[1]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("combinations(deck, 2)", "cards that they cannot see"),
        ("combinations([card.rank for each card in deck], 2)", "would tell the player something hidden"),
        ("combinations(1 to 22, 6)", "more than 30,000 answers"),
        ("combinations(1 to 60) where count(it) is 60", "too much work"),
    ],
)
def test_a_choice_that_cannot_be_put_is_a_fault(tmp_path, choice, message):
    rules = (
        f'phase game:\n    put every Card in deck\n    shuffle deck\n    choose x from {choice} "Which?"\n    win "."\n'
    )
    with pytest.raises(PlayFault, match=message):
        load_rules(tmp_path, rules).start()


def test_splits_without_end_have_a_limit_of_their_own(tmp_path):
    rules = 'phase game:\n    let ways = count(splits(combinations(every Card, 2)))\n    win "."\n'
    cards = "".join(f"- {{id: c{n}, rank: 1}}\n" for n in range(30))
    with pytest.raises(PlayFault, match="1,000,000 tries"):
        load_rules(tmp_path, rules, cards=cards, engine="native").start()


@pytest.mark.parametrize(
    "cards",
    [
        "hand where it.rank > (top of deck).rank sorted by it.rank",
        "hand sorted by abs(it.rank - (top of deck).rank)",
        "[each for each each in hand where it.rank > (top of deck).rank]",
        "one_of_each(hand where it.rank > (top of deck).rank)",
        "row sorted by it.rank",
    ],
)
def test_a_menu_is_never_sifted_or_sorted_by_a_secret(tmp_path, cards):
    steps = f'    put top of deck in row face down\n    choose card from {cards} "Which?" or "None"\n    win "."\n'
    with pytest.raises(PlayFault, match="would tell the player something hidden"):
        load_rules(tmp_path, DEAL + steps).start()


@pytest.mark.parametrize("cards", ["combinations(theirs, 2)", "theirs grouped by 1"])
def test_a_hidden_hand_has_no_order_to_learn(tmp_path, cards):
    steps = f'    record found(ranks: [each.rank for each each in first({cards})])\n    win "."\n'
    game = load_rules(tmp_path, "value theirs = seat(2).hand" + DEAL + steps)
    pairs = [recorded(game.start(seed))[0]["ranks"] for seed in range(12)]
    assert {one < other for one, other in pairs} == {True, False}


def test_guesses_keep_the_open_part_of_an_answer(tmp_path):
    steps = """
    choose "Bet?":
        "Bet {stake} on {card}" for each card in hand for each stake in 1 to 3:
            as seat(2):
                choose n from 1 to 2 "Call {stake}?"
            reveal card
            win "Done."
"""
    state = load_rules(tmp_path, DEAL + steps).start()
    state.choose(state.choices[0])
    assert {state.guess(2, seed).question.prompt for seed in range(10)} == {"Call 1?"}


def test_a_trait_can_tell_copies_apart(tmp_path):
    rules = """
value price(card: Card) = 1
rule dear:
    increase price(card) by 5 if card is c~2
phase game:
    put every Card where it.rank is 3 in hand
    choose cards from combinations(hand, 1) "Sell?" or "No":
        require price(first(cards)) > 3 "Too cheap."
    win "Sold."
"""
    assert [choice.key for choice in load_rules(tmp_path, rules, COPIES_HEAD, COPIES).start().choices] == ["c~2", "No"]


def test_poker_with_two_packs(tmp_path):
    rules = """
game "Two packs" for 1 player
use poker
extend card PlayingCard:
    2 copies of each
phase game:
    let flush_with_a_pair = [two_of_hearts, five_of_hearts~1, six_of_hearts~1, king_of_hearts~1]
    let ace_flush = [three_of_clubs~1, four_of_clubs~1, six_of_clubs~1, nine_of_clubs~1, ace_of_clubs~1]
    record found(one: poker_hand(flush_with_a_pair), other: poker_hand([two_of_clubs, two_of_hearts, two_of_spades]),
        ace_wins: poker_strength(ace_flush) > poker_strength(flush_with_a_pair))
    win "Done."
"""
    found = recorded(load_rules(tmp_path, rules, head="").start())
    assert found == [{"one": "flush", "other": "five_of_a_kind", "ace_wins": True}]
