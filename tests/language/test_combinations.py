"""Combinations, splits and sorting against Python's own, and what a choice of several things offers."""

import itertools
import random

import pytest
from small_games import HEAD, load_rules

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
    assert told[2].endswith("Bury 2 cards for 2.") and "2 cards" not in told[1]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("combinations(deck, 2)", "cards that they cannot see"),
        ("combinations([card.rank for each card in deck], 2)", "would tell the player something hidden"),
        ("combinations(1 to 40, 5)", "more than 30,000 answers"),
        ("combinations(1 to 60) where count(it) is 60", "too much work"),
    ],
)
def test_a_choice_that_cannot_be_put_is_a_fault(tmp_path, choice, message):
    rules = (
        f'phase game:\n    put every Card in deck\n    shuffle deck\n    choose x from {choice} "Which?"\n    win "."\n'
    )
    with pytest.raises(PlayFault, match=message):
        load_rules(tmp_path, rules, engine="native").start()
