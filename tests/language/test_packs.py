"""Numbered cards, ranks, packs, values that are asked of a player, and forced answers."""

import pytest
from small_games import load_rules

from etchdsl.diagnostics import Faults
from etchdsl.examples import run_example

PACK = """
game "Pack" for 2 players
use playing_cards
the table has:
    deck: pile of PlayingCard
each Player has:
    hand: zone of PlayingCard, visible to owner
"""
NUMBERED = """
game "Numbered" for 1 player
kind Color: red, dark_green, blue
kind Face: 0 to 9, skip, draw_two
card Card from "cards.yaml":
    copies from quantity
    color: optional Color
    face: optional Face
    number: number = 0
phase game:
    say "{first(every Card).color} {first(every Card).face} {first(every Card).number}"
"""


def failures(game):
    assert game.examples
    return "\n".join(fault.render() for name in game.examples for fault in run_example(game, name).failures)


def told(state):
    return [str(event.text(1)) for event in state.events if event.texts]


def test_one_line_gives_many_cards(tmp_path):
    cards = """
    - {id: "card_{number}", name: "{number}", number: 1 to 104}
    - {name: "{color} {face}", color: every Color, face: 0}
    - {name: "{color} {face}", color: red to blue, face: [1 to 8, 9 to draw two], quantity: 2}
    """
    listed = {card.id: card for card in load_rules(tmp_path, "", NUMBERED, cards).cards.by_type["Card"]}
    assert sum(card.copies for card in listed.values()) == 104 + 3 + 3 * 11 * 2
    assert listed["card_55"].name == "55"
    assert listed["dark_green_draw_two"].name == "Dark Green Draw Two"
    assert listed["dark_green_draw_two"].faces[None] == {"color": "dark_green", "face": 11, "number": 0}


def test_a_row_of_a_sheet_gives_many_cards(tmp_path):
    (tmp_path / "cards.csv").write_text('Name,Quantity,Color,Number\n{Color} {number},3,"red, blue",2 to 4\n')
    game = load_rules(tmp_path, "", NUMBERED.replace("cards.yaml", "cards.csv"))
    assert [card.id for card in game.cards.by_type["Card"]] == [f"{c}_{n}" for c in ("red", "blue") for n in (2, 3, 4)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{name: "N{number}", number: 1 to 999999999}', "too many cards"),
        ('{name: "N{number}", number: 9 to 1}', "the lowest first"),
        ('{name: "N{number}", number: []}', "the lowest first"),
        ('{name: "N{number}", number: 1 to ten}', "whole number"),
        ('{name: "N{number}", number: 1 to 50, color: pink}', "not a Color"),
        ('{name: "N{face}", face: 5 to 12}', "at most 11"),
        ("{name: N, number: 1 to 9}", "in the name"),
    ],
)
def test_a_wrong_range_is_one_fault(tmp_path, line, message):
    with pytest.raises(Faults) as caught:
        load_rules(tmp_path, "", NUMBERED, f"- {line}")
    (fault,) = caught.value.diagnostics
    assert message in fault.render()


def test_ranks_are_numbers_that_are_told_by_name(tmp_path):
    rules = """
    option wild: Rank = jack
    value capped(card: PlayingCard) = card.rank if card.rank > 10 else 10
    phase game:
        let total = jack_of_clubs.rank
        increase total by 1
        say "{jack_of_clubs.rank}, {ace_of_clubs.rank + 0}, {total}, {capped(king_of_clubs)}, {10 to queen}"
        choose wanted from every Rank "Which rank?"
        record asked(wanted) "{wanted}"
    example "Names":
        play game
        answer queen
        expect record asked(wanted: 12)
        expect king_of_clubs.rank is in [jack, queen, king] and ace + 1 is 2 and Rank.king is 13
    """
    game = load_rules(tmp_path, rules, PACK)
    state = game.start(seed=1)
    assert (game.options["wild"].default, game.tidy_options({"wild": "King"})) == (11, {"wild": 13})
    assert told(state) == ["jack, 1, 12, 13, 10, jack, queen"]
    assert [(each.key, each.label) for each in state.choices[9:11]] == [("10", "10"), ("11", "jack")]
    assert failures(game) == ""


def test_a_game_keeps_its_own_ace_king_and_rank(tmp_path):
    rules = """
    kind Rank: private, king
    value ace = 14
    each Player has:
        jack: number = 3
        grade: Rank = king
    phase game:
        say "{grade}"
    example "Own names":
        expect ace is 14 and ace_of_clubs.rank is not ace and jack is 3 and count(every Rank) is 2
        expect grade is king and king_of_clubs.rank is king
    """
    assert failures(load_rules(tmp_path, rules, PACK)) == ""


def test_a_short_double_pack_with_jokers(tmp_path):
    rules = """
    use jokers
    extend card PlayingCard:
        2 copies of each
        without rank 2 to 8, queen
        without suit clubs
    phase game:
        put every PlayingCard in deck
    example "The pack":
        play game
        expect count(deck) is 2 * 3 * 5 + 4 and count(deck where it is joker) is 4
        expect count(deck where it.suit is hearts) is 10
        expect sum(card.rank otherwise 0 for each card in deck) is 2 * 3 * (1 + 9 + 10 + 11 + 13)
    """
    assert failures(load_rules(tmp_path, rules, PACK)) == ""


@pytest.mark.parametrize("copies", [1, 2])  # the larger pack does not fit a mask
def test_any_value_can_be_asked_of_a_player(tmp_path, copies):
    rules = f"""
    extend card PlayingCard:
        {copies} copies of each
    in force: traits of every hand
    value size = count(hand)
    value held(suit: Suit) = count(hand where it.suit is suit)
    value high = hand where it.rank > size
    value above(rank: Rank) = hand where it.rank > rank
    value both = size + size + count(after(player).high)
    ability of king_of_spades:
        increase this.owner.held(suit) by 10 if suit is spades
    phase game:
        for each card in after(player).high:
            put card in hand
    example "Asked":
        given seat(1).hand is two_of_clubs
        given seat(2).hand is two_of_hearts, five_of_hearts, king_of_spades
        expect five_of_hearts.owner.held(hearts) is 2 and held(hearts) is 0
        expect seat(2).held(spades) is 11 and seat(1).held(spades) is 0
        expect count(seat(2).high) is 2 and count(seat(2).above(size)) is 3 and both is 4
        expect sum(size for each card in seat(2).high) is 2
        expect count(ace_of_clubs.owner.high) is 0 and ace_of_clubs.owner.held(clubs) is nothing
    example "The loop's steps are the acting player's":
        given seat(2).hand is ace_of_hearts, five_of_hearts
        play game
        expect five_of_hearts.owner is seat(1) and size is 1
    """
    assert failures(load_rules(tmp_path, rules, PACK)) == ""


def test_an_example_may_answer_a_forced_choice(tmp_path):
    rules = """
    phase game:
        choose card from hand "Which card?"
        choose rank from [jack] "Which rank?"
        choose other from every Player where it is not player "Whom?"
        choose amount from 1 to 3 "How much?"
        record paid(amount)
    """
    for answers in ["3", "two_of_clubs, jack, 2, 3", '"Two of", 11, "Player 2", 3', "2, 3"]:
        rules += f"""
    example "{len(rules)}":
        given hand is two_of_clubs
        play game
        answer {answers}
        expect record paid(amount: 3)
    """
    assert failures(load_rules(tmp_path, rules, PACK)) == ""


def test_an_expansion_of_hearts_may_use_the_names_that_tricks_use(tmp_path):
    rules = """
    use hearts
    the table has:
        taker: number = 7
    value is_trump(card: PlayingCard) = card.suit is spades
    example "Spades are no trumps to Hearts":
        given first_trick is false
        given seat(1).hand is two_of_clubs
        given seat(2).hand is ace_of_spades
        given seat(3).hand is three_of_clubs
        given seat(4).hand is ace_of_diamonds
        play trick
        expect player is 3 and is_trump(ace_of_spades) and taker is 7
    """
    assert failures(load_rules(tmp_path, rules, "")) == ""


def test_a_family_of_traits_may_be_called_rank(tmp_path):
    rules = """
game "Ranks" for 1 player
use playing_cards
card Unit from "cards.yaml":
    ranks: list of Rank
trait boss: Rank
    text "In charge."
phase game:
    if chief has boss and king_of_clubs.rank is 13: win "Both."
"""
    assert load_rules(tmp_path, rules, "", "- {id: chief, ranks: [boss]}").start().result.winners == [1]
