"""What a seat knows, and that guesses keep to it."""

import pytest
from small_games import DEAL, WAIT, cards_in, load_rules

import etchdsl


def test_a_seat_sees_its_own_hand_and_only_the_size_of_the_other(tmp_path):
    state = load_rules(tmp_path, DEAL + WAIT).start(1)
    assert cards_in(state.view(1), "hand", 1) == cards_in(state.view(None), "hand", 1)
    assert cards_in(state.view(1), "hand", 2) == cards_in(state.view(1), "deck") == [None, None]
    assert cards_in(state.view(0), "hand", 1) == [None, None]


def test_two_laid_out_positions_that_differ_in_a_hidden_hand_give_one_view_and_one_guess(tmp_path):
    example = """
example "{}":
    given seat(1).hand is a
    given seat(2).hand is {}
    given deck is {}
    choose n from 1 to 2 "Wait?"
"""
    game = load_rules(tmp_path, DEAL + WAIT + example.format("x", "b, c", "d, e") + example.format("y", "e, b", "c, d"))
    one, other = game.start_example("x"), game.start_example("y")
    assert one.view(1) == other.view(1)
    assert one.view(2) != other.view(2)
    assert one.guess(1, 5).view(None) == other.guess(1, 5).view(None)


def test_texts_hide_a_card_and_its_figures_from_those_who_do_not_know_it(tmp_path):
    rules = DEAL + '    say "{first(hand)} has rank {first(hand).rank}; {count(hand)} in {hand}."' + WAIT
    state = load_rules(tmp_path, rules).start(1)
    (event,) = [event for event in state.events if event.texts]
    assert event.text(2) == event.text(0) == "a hidden card has rank ?; 2 in 2 hidden cards."
    assert "hidden" not in event.text(1)
    assert "?" not in event.text(1)


def test_shows_previews_and_why_keep_a_secret(tmp_path):
    rules = """
value theirs = sum(card.rank for each card in after(player).hand)
value mine = sum(card.rank for each card in hand)
show theirs
show mine
"""
    peeking = """
    choose "Look?":
        "Yes":
            if theirs > 4: say "High."
            else: say "Low."
        "No": say "Fine."
"""
    state = load_rules(tmp_path, rules + DEAL + peeking + WAIT).start(1)
    assert [label for label, _ in state.view(1).shown] == ["mine"]
    assert state.why("theirs", 1).result == "?"
    assert state.why("theirs", 1).steps == []
    assert state.why("mine", 1).result == str(sum("abcdef".index(k) + 1 for k in cards_in(state.view(1), "hand", 1)))
    assert state.preview("Yes").told == []
    assert state.preview("No").told == ["Fine."]


def test_a_card_that_was_shown_is_lost_when_a_card_leaves_that_hand_unseen(tmp_path):
    rules = """
    as seat(2): reveal first(hand)
    choose n from 1 to 2 "Seen?"
    as seat(2): put last(hand) under deck
"""
    state = load_rules(tmp_path, DEAL + rules + WAIT).start(1)
    assert cards_in(state.view(1), "hand", 2) == [cards_in(state.view(None), "hand", 2)[0], None]
    state.choose("1")
    assert cards_in(state.view(1), "hand", 2) == [None]


def test_a_secret_choice_is_hidden_until_revealed_and_guessed_at_meanwhile(tmp_path):
    rules = """
each Player has:
    bid: number, at least 0, at most 3, visible to owner
phase game:
    each player in secret:
        choose n from 0 to 3 "Bid?"
        set bid to n
        say "You bid {bid}."
    each player in turn: reveal bid
"""
    state = load_rules(tmp_path, rules + WAIT).start(1)

    def bids(state, seat):
        return [counter.value for counter in state.view(seat).counters]

    (told,) = [event for event in state.choose("3") if event.texts]
    assert (told.text(1), told.text(2), told.text(0)) == ("You bid 3.", "", "")
    assert state.question.secret
    assert bids(state, 2) == [None, 0]
    assert {bids(state.guess(2, seed), None)[0] for seed in range(40)} == {0, 1, 2, 3}
    state.choose("1")
    assert bids(state, 2) == bids(state.guess(2, 1), None) == [3, 1]


def test_choosing_among_unseen_cards_is_a_fault(tmp_path):
    game = load_rules(tmp_path, DEAL + '    choose card from deck "Which?"' + WAIT)
    with pytest.raises(etchdsl.PlayFault, match="cannot see"):
        game.start()


def test_after_a_regroup_the_six_cards_are_known_to_lie_at_the_bottom():
    state = etchdsl.load("etchinstone", examples=True).start_example("The Dragon Era deals seven cards")
    held = cards_in(state.view(1), "hand")
    state.choose("Regroup")
    state.choose(held[0])
    decks = [cards_in(state.guess(1, seed).view(None), "deck") for seed in range(20)]
    assert all(set(deck[-6:]) == set(held[1:]) for deck in decks)
    assert len({tuple(deck[-6:]) for deck in decks}) > 10
    assert len({deck[0] for deck in decks}) == 1  # the Reference card is face up


def test_a_pack_once_held_bounds_what_the_other_player_drafted(tmp_path):
    rules = """
each Player has:
    picks: line of Card, visible to owner
phase game:
    put every Card in deck
    shuffle deck
    put top 4 of deck in hand
    choose n from 1 to 2 "Seen?"
    put hand in seat(2).hand
    as seat(2):
        choose 2 cards from hand "Which?"
        put cards in picks
"""
    state = load_rules(tmp_path, rules + WAIT).start(1)
    pack = set(cards_in(state.view(1), "hand", 1))
    for _ in range(3):
        state.choose(state.choices[0])
    assert cards_in(state.view(1), "picks", 2) == [None, None]
    lines = {tuple(cards_in(state.guess(1, seed).view(None), "picks", 2)) for seed in range(100)}
    assert lines == {(front, back) for front in pack for back in pack if front != back}


def test_a_card_rolled_from_outside_the_game_is_dealt_face_down(tmp_path):
    rules = """
phase game:
    each player in turn:
        roll card from every Card where it.owner is nothing
        put card in hand
"""
    state = load_rules(tmp_path, rules + WAIT).start(1)
    assert cards_in(state.view(1), "hand", 2) == cards_in(state.view(2), "hand", 1) == [None]
    guessed = {cards_in(state.guess(1, seed).view(None), "hand", 2)[0] for seed in range(60)}
    assert guessed == set("abcdef") - set(cards_in(state.view(1), "hand", 1))


def test_a_named_card_is_told_and_one_found_by_its_place_is_not(tmp_path):
    rules = """
    choose named from every Card "Name one."
    say "Named {named}."
    for each card in every Card where it.owner is seat(2):
        say "Holds {card}."
    say "Psst." to seat(2)
"""
    state = load_rules(tmp_path, DEAL + rules + WAIT).start(1)
    told = [event for event in state.choose("c") if event.texts]
    assert [event.text(1) for event in told] == ["Named C.", "Holds a hidden card.", "Holds a hidden card.", ""]
    assert told[-1].text(2) == "Psst."


@pytest.mark.parametrize("move", ["first(row) in hand", "first(hand) in after(player).hand", "1 f in hand"])
def test_a_secret_move_that_another_player_could_see_is_a_fault(tmp_path, move):
    rules = f"""
phase game:
    put a in row
    put b in hand
    each player in secret:
        put {move}
"""
    with pytest.raises(etchdsl.PlayFault, match="gives a secret choice away"):
        load_rules(tmp_path, rules + WAIT).start()


@pytest.mark.parametrize(
    ("move", "owner", "known"),
    [
        ("pass stack to after(player)", 2, [True, False, False]),
        ("put stack under after(player).stack", 2, [True, False, False]),
        ("put top 2 of deck in after(player).stack", 2, [True, False]),
        ("put top 2 of stack in hand", 1, [True]),
    ],
)
def test_cards_that_move_together_show_only_the_one_left_on_top(tmp_path, move, owner, known):
    rules = f"""
each Player has:
    stack: pile of Card, top card visible
phase game:
    put every Card in deck
    shuffle deck
    put top 3 of deck under stack
    {move}
"""
    view = load_rules(tmp_path, rules + WAIT).start(1).view(2)
    assert [card is not None for card in cards_in(view, "stack", owner)] == known
    assert sum(card is not None for card in cards_in(view, "hand", 1)) <= 1
