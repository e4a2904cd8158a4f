"""What the table tells of things that are worked out from a secret, and when."""

import random

import pytest
from small_games import DEAL, HEAD, WAIT, cards_in, load_rules

import etchdsl

POT = "the table has:\n    pot: number\n"
GIFTED = HEAD.replace("rank: number", "rank: number\n    gifts: list of Gift")
GIFTED_CARDS = "- {id: a, rank: 1, gifts: [lucky]}\n" + "".join(f"- {{id: {id}, rank: 2}}\n" for id in "bcdef")
LUCKY = """
value power = 0
trait lucky: Gift
    text "Lucky."
    increase power by 1
"""


def told(state, seat):
    return [text for event in state.events if (text := event.text(seat))]


def ranks(state, *place):
    return ["abcdef".index(card) + 1 for card in cards_in(state.view(None), *place)]


def test_a_figure_from_two_cards_is_told_once_both_are_played(tmp_path):
    rules = """
    let mine = first(hand)
    let theirs = first(seat(2).hand)
    let gap = mine.rank - theirs.rank
    put mine in row
    say "{gap}"
    put theirs in row
    say "{gap}"
"""
    state = load_rules(tmp_path, DEAL + rules + WAIT).start(1)
    mine, theirs = ranks(state, "row")
    assert told(state, 1) == ["?", str(mine - theirs)]


def test_a_card_that_all_saw_an_effect_take_along_is_no_secret_after_a_shuffle(tmp_path):
    rules = """
    choose card from hand "Play which?"
    if players is 2:
        put card in row
    from now on: increase power by card.rank
    put row in deck
    shuffle deck
    say "{power}"
"""
    state = load_rules(tmp_path, "value power = 0\n" + DEAL + rules + WAIT).start(1)
    rank = ranks(state, "hand", 1)[0]
    state.choose(state.question.choices[0])
    assert told(state, 2)[-1] == str(rank)


@pytest.mark.parametrize(("limit", "is_told"), [("", True), (", not above 1", False)])
def test_a_figure_is_told_once_it_can_be_read_off_a_counter(tmp_path, limit, is_told):
    rules = f'    let gain = (top of deck).rank\n    increase pot by gain{limit}\n    say "{{gain}}"'
    state = load_rules(tmp_path, POT + DEAL + rules + WAIT).start(1)
    assert told(state, 2) == [str(ranks(state, "deck")[0]) if is_told else "?"]


def test_a_preview_does_not_show_whether_a_hidden_reaction_waits(tmp_path):
    rules = """
    announce peeked((top of deck).rank)
    choose n from 1 to 2 "Go on?"
    play last_part
phase last_part:
    say "The last part."
    win "Over."
moment peeked(rank: number)
rule spy:
    when peeked(rank) if rank > 3:
        roll die from 1 to 2 without looking
"""
    game = load_rules(tmp_path, DEAL + rules)
    states = [game.start(seed) for seed in range(8)]
    assert {ranks(state, "deck")[0] > 3 for state in states} == {True, False}
    assert all(state.preview("1").told == [] for state in states)


def test_the_last_preview_in_a_secret_block_shows_only_ones_own_move(tmp_path):
    rules = """
    each player in secret:
        choose "Hide them?":
            "Yes": put hand in sleeve
            "No"
"""
    head = HEAD + '    sleeve: zone of Card, visible to owner\nshow "{count(hand)} {count(seat(1).hand)}"\n'
    game = load_rules(tmp_path, DEAL + rules + WAIT, head)
    for first_answer in ("Yes", "No"):
        state = game.start(1)
        state.choose(first_answer)
        assert state.preview("Yes").shown == ["0 ?"]


def test_a_guess_replaces_the_traits_of_a_hidden_card_in_force(tmp_path):
    rules = "    in force: traits of top of deck" + WAIT + LUCKY
    state = load_rules(tmp_path, DEAL + rules, GIFTED, GIFTED_CARDS).start(1)
    seat = 2 if "a" in cards_in(state.view(1), "hand", 1) else 1
    guesses = [state.guess(seat, seed) for seed in range(30)]
    found = {(cards_in(guess.view(None), "deck")[0] == "a", guess.why("power", None).result) for guess in guesses}
    assert found == {(True, "1"), (False, "0")}


def test_a_trait_that_is_in_force_for_a_hidden_reason_is_not_listed(tmp_path):
    rules = """
    put a, b in row
    in force: traits of (a if (top of deck) is c else b)
"""
    game = load_rules(tmp_path, DEAL + rules + WAIT + LUCKY, GIFTED, GIFTED_CARDS)
    states = [game.start(seed) for seed in range(12)]
    assert any(state.view(None).in_force for state in states)
    assert not any(state.view(1).in_force for state in states)


def test_why_does_not_name_a_card_of_which_one_figure_was_revealed(tmp_path):
    rules = "value on_top = (top of deck).rank\n" + DEAL + "    reveal (top of deck).rank" + WAIT
    state = load_rules(tmp_path, rules).start(1)
    (step,) = state.why("on_top", 1).steps
    assert (step.label, step.result) == ("a hidden card.rank", str(ranks(state, "deck")[0]))
    assert step.place.file.endswith(".rules")


def test_a_value_that_was_settled_before_a_guess_can_be_asked_about(tmp_path):
    rules = "value twice = 2 * count(deck)\n" + DEAL + "    settle twice" + WAIT
    assert load_rules(tmp_path, rules).start(1).guess(1, 1).why("twice", 1).result == "4"


def test_a_guess_keeps_to_a_refusal_that_was_heard(tmp_path):
    rules = """
    choose rank from 1 to 6 "Ask for which?":
        require any(card.rank is rank for each card in seat(2).hand) "They have none."
"""
    state = load_rules(tmp_path, DEAL + rules + WAIT).start(1)
    lacking = ranks(state, "deck")[0]
    assert len(state.choices) == 6
    state.choose(str(lacking))
    assert told(state, 1) == told(state, 2) == ["They have none."]
    assert not any(lacking in ranks(state.guess(1, seed), "hand", 2) for seed in range(20))


def test_a_choice_that_was_not_asked_tells_a_guess_nothing(tmp_path):
    rules = """
    let secret = (top of deck).rank
    repeat secret times:
        choose "Go on?":
            "Yes"
    choose n from 1 to 2 "Wait?"
    win "It was {secret}."
"""
    state = load_rules(tmp_path, DEAL + rules).start(1)
    guessed = {ranks(state.guess(1, seed), "deck")[0] for seed in range(40)}
    assert guessed == set(range(1, 7)) - set(ranks(state, "hand", 1))


def test_a_card_that_is_rolled_unseen_can_be_guessed_at(tmp_path):
    rules = """
    roll card from seat(2).hand
    let secret = card.rank
    choose n from 1 to 2 "Wait?"
    record rolled(secret)
    win "Over."
"""
    state = load_rules(tmp_path, DEAL + rules).start(1)
    for seed in range(10):
        guess = state.guess(1, seed)
        (record,) = [event for event in guess.choose("1") if event.name == "rolled"]
        assert record.fields["secret"] in ranks(guess, "hand", 2)


def test_a_roll_in_a_hidden_branch_surprises_nobody(tmp_path):
    rules = '    choose m from 1 to 2 "Go?"\n    if (top of deck).rank > 0: roll die from 1 to 6' + WAIT
    state = load_rules(tmp_path, DEAL + rules).start(1)
    state.choose("1")
    assert (state.surprised, told(state, 1)) == ([], [])


def test_a_fault_names_no_hidden_card_to_a_player(tmp_path):
    rules = "value share(card: Card) = 1 / (card.rank * 0)\n" + POT + DEAL + "    set pot to share(top of deck)" + WAIT
    with pytest.raises(etchdsl.PlayFault) as caught:
        load_rules(tmp_path, rules).start(1)
    assert "the card is" in caught.value.in_full.message
    assert "the card is" not in caught.value.diagnostics[0].message


def test_public_tokens_on_a_face_down_card_are_shown(tmp_path):
    rules = 'each Card has:\n    tokens: number\nshow "{(top of deck).tokens} token(s)"\n'
    state = load_rules(tmp_path, rules + DEAL + "    increase (top of deck).tokens by 1" + WAIT).start(1)
    assert state.view(2).shown == [("", "1 token")]


def test_a_role_that_was_whispered_is_kept_to_through_a_long_game(tmp_path):
    """The pot says so much of the hands that no replay fits to the end."""
    head = """
game "Long" for 3 players
use playing_cards
the table has:
    deck: pile of PlayingCard
    row: line of PlayingCard, visible
    traitor: optional Player, hidden
    pot: number
each Player has:
    hand: zone of PlayingCard, visible to owner
"""
    rules = """
phase game:
    put every PlayingCard in deck
    shuffle deck
    each player in turn: put top 5 of deck in hand
    roll who from every Player without looking
    set traitor to who
    say "You are the traitor." to who
    repeat:
        each player in turn:
            choose card from hand "Play which?"
            put card in row
            put top of deck in hand
            set pot to sum(held.rank for each held in hand)
"""
    state, chance = load_rules(tmp_path, rules, head, engine="native").start(1), random.Random(1)
    (traitor,) = [seat for seat in (1, 2, 3) if told(state, seat)]
    for _ in range(30):
        state.choose(chance.choice(state.choices))
    for seat in (1, 2, 3):
        guessed = {state.guess(seat, seed).view(None).counters[0].value for seed in range(10)}
        assert guessed == ({seat} if seat == traitor else {1, 2, 3} - {seat})
