"""A card's name means any copy wherever it goes. In each game the second wolf is in hand, and the first is hidden."""

import pytest
from small_games import DEAL, cards_in, load_rules

import etchdsl
from etchdsl.diagnostics import Faults

HEAD = """
game "Names" for 2 players together
card Card from "cards.yaml":
    copies from quantity
    cost: number
    prey: optional Card
    pack: list of Card
    powers: list of Power
the table has:
    deck: pile of Card
    hand: zone of Card, visible
    army: zone of Card, visible
    claim: Card
    usual: Card = wolf
option hero: Card = wolf "Who leads."
kind Color: red, blue
moment called(card: Card)
trait burning(amount: number, color: Color): Power
    text "Burns."
value favourite = wolf
value holds(card: Card) = card is in hand
value price(card: Card) = card.cost
to ask(card: Card):
    say "{card} {card.cost} {card is in hand} {first(hand) is card} {count([card])}"
rule hearing:
    when called(card): ask(card)
"""
CARDS = """
- {id: wolf, quantity: 4, cost: 1}
- {id: drake, quantity: 2, cost: 5, prey: wolf, pack: [wolf, wolf]}
- {id: owl, quantity: 1, cost: 2, powers: [burning 2 blue, burning 3 red]}
"""


def start(folder, steps, more=""):
    lines = ["put wolf~1, drake~1 in deck", "shuffle deck", "put wolf~2 in hand", *steps.split("; ")]
    lines += ["resolve reactions", 'win "End."']
    rules = more + "\nphase game:\n" + "".join(f"    {line}\n" for line in lines)
    return load_rules(folder, rules, HEAD, CARDS).start()


def told(folder, steps, more=""):
    return told_from(start(folder, steps, more))


def told_from(state):
    events = list(state.events)
    while state.result is None:
        events += state.choose(state.choices[0])
    return [event.text(2) for event in events if event.kind == "record" and not event.name]


@pytest.mark.parametrize(
    "steps",
    [
        "ask(wolf)",
        "let x = wolf; ask(x)",
        "let x = owl; set x to wolf; ask(x)",
        "ask(favourite)",
        "ask(usual)",
        "ask(hero)",
        "set claim to wolf; ask(claim)",
        'choose x from [wolf, drake] in secret "Which?"; reveal x; ask(x)',
        "ask(wolf if count(hand) > 0 else drake)",
        "ask(drake.prey otherwise owl)",
        "ask(first(drake.pack))",
        "announce called(wolf)",
        "let x = wolf; next time called: ask(x); announce called(wolf)",
        'choose x from [wolf, drake] "Which?"; ask(x)',
        "ask(first(every Card where it is wolf))",
        'let all = every Card where it.cost < 9; choose x from all "Which?"; ask(x)',
        'choose x from every Card where it.cost <= first(hand).cost "Which?"; ask(x)',
        'choose x from every Card where it is not in army "Which?"; ask(x)',
        'choose x from ([wolf, drake] if hand exists else [owl]) "Which?"; ask(x)',
        'choose 2 xs from every Card "Which?"; ask(first(xs))',
        "ask(every Card with lowest it.cost)",
        "for each x in one_of_each([wolf]): ask(x)",
    ],
)
def test_a_name_means_any_copy(tmp_path, steps):
    assert set(told(tmp_path, steps)) == {"Wolf 1 yes yes 4"}


@pytest.mark.parametrize("name", ["favourite", "usual", "hero", "(wolf if true else drake)", "first(drake.pack)"])
def test_a_name_is_compared_and_told_where_it_stands(tmp_path, name):
    steps = f'say "{{{name}}} {{{name}.cost}} {{{name} is in hand}} {{first(hand) is in drake.pack}}"'
    assert told(tmp_path, steps) == ["Wolf 1 yes yes"]


def test_a_secret_name_stays_secret(tmp_path):
    steps = 'choose x from [wolf, drake] in secret "Which?"; let y = x; say "{y.cost} {y is in hand}"'
    assert told(tmp_path, steps) == ["? ?"]


def test_a_guess_at_the_hidden_cards_leaves_a_name_alone(tmp_path):
    state = start(tmp_path, 'let x = wolf; set claim to x; choose n from 1 to 2 "?"; ask(x); ask(claim)')
    for seed in range(12):
        assert told_from(state.guess(2, seed)) == ["Wolf 1 yes yes 4"] * 2


def test_a_list_that_is_handed_on_offers_each_name_once_also_in_a_guess(tmp_path):
    more = 'to claim_one(cards: list of Card):\n    choose n from 1 to 2 "?"\n    choose x from cards "?"\n    ask(x)'
    state = start(tmp_path, "claim_one([wolf, owl])", more)
    for guess in (state.guess(1, seed) for seed in range(6)):
        guess.choose("1")
        assert [choice.label for choice in guess.choices] == ["Wolf", "Owl"]
        assert told_from(guess) == ["Wolf 1 yes yes 4"]


def test_a_card_that_is_chosen_to_be_moved_stays_one_copy(tmp_path):
    steps = 'choose x from every Card where it.cost <= count(hand) "?"; put x in army; say "{x is in hand}"'
    assert told(tmp_path, steps) == ["no"]


def test_cards_that_are_picked_out_and_moved_in_a_list_are_one_copy_each(tmp_path):
    steps = 'let x = every Card with lowest it.cost; put [x, every Card with highest it.cost] in army; say "{army}"'
    assert told(tmp_path, steps) == ["Wolf, Drake"]


def test_a_player_can_name_a_card_that_they_do_not_hold(tmp_path):
    rules = DEAL + '    choose card from every Card where it is not in hand "Ask for which?"\n    win "Over."'
    state = load_rules(tmp_path, rules).start()
    assert sorted([*cards_in(state.view(1), "hand", 1), *(each.subject for each in state.choices)]) == list("abcdef")


def test_a_name_has_the_figures_that_all_its_copies_share(tmp_path):
    more = "rule prices:\n    increase card.cost by 10\n    increase card.cost by 100 if card is in army"
    steps = 'put wolf~1, owl in army; say "{wolf~1.cost} {[x.cost for each x in one_of_each([wolf, owl])]}"'
    assert told(tmp_path, steps, more) == ["111 11, 112"]


def test_one_of_each_is_matched_against_a_name(tmp_path):
    assert told(tmp_path, 'say "{count(one_of_each(hand) where it is favourite)}"') == ["1"]


def test_a_real_copy_stays_that_copy(tmp_path):
    assert told(tmp_path, 'say "{holds(wolf~2)} {holds(wolf~3)}"') == ["yes no"]


def test_the_first_of_its_name_is_one_copy_once_it_is_moved(tmp_path):
    steps = 'let x = first(every Card where it is wolf); put x in army; say "{x is in hand}"'
    assert told(tmp_path, steps) == ["no"]


def test_a_parameter_takes_names_and_copies_where_they_agree(tmp_path):
    assert told(tmp_path, 'say "{price(drake)} {price(first(hand))}"') == ["5 1"]


def test_copies_are_brought_in_by_a_name(tmp_path):
    more = "to summon(kind: Card):\n    put 2 kind in army"
    assert told(tmp_path, 'summon(wolf); say "{wolf~3 is in army and wolf~4 is in army}"', more) == ["yes"]


def test_new_is_the_first_copy_outside_the_game(tmp_path):
    steps = (
        'let token = new wolf; put token in army; say "{token is wolf~3} {token}"; let kind = wolf; '
        'put new kind in army; say "{count(army)} {new wolf exists}"'
    )
    assert told(tmp_path, steps) == ["yes Wolf", "2 no"]


def test_new_is_a_fault_when_none_is_left(tmp_path):
    with pytest.raises(etchdsl.PlayFault, match="there is no `new drake`"):
        told(tmp_path, "put new drake in army; put new drake in army")


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("let x = wolf; put x in army", "names a card and not one of its copies"),
        ('say "{favourite.owner}"', "names a card and not one of its copies"),
        ("put drake.prey in army if able", "names a card and not one of its copies"),
        ("put drake.pack in army", "names cards and not their copies"),
        ("put wolf if true else owl in army", "names a card and not one of its copies"),
        ('choose x from [favourite, owl] "?"', "names a card and not one of its copies"),
        ('say "{holds(wolf)} {holds(first(hand))}"', "a card's name or one particular copy"),
        ("let x = first(hand); put 1 x in army", "where a card's name is needed"),
    ],
)
def test_what_needs_one_copy_is_refused(tmp_path, steps, message):
    with pytest.raises(Faults, match=message):
        told(tmp_path, steps)


def test_a_card_that_listens_for_itself_needs_one_copy(tmp_path):
    more = 'trait loud: Power\n    when called(this): say "Here."'
    with pytest.raises(Faults, match="there are 4 copies of `wolf`"):
        told(tmp_path, "announce called(wolf)", more)


def test_a_formula_reads_the_figures_of_a_trait(tmp_path):
    steps = 'say "{owl.burning} {owl.burning.amount} {owl.burning.color} {wolf.burning} {wolf.burning.color exists}"'
    assert told(tmp_path, steps) == ["5 5 blue 0 no"]
