"""`check` refuses rules that take one copy for all, or misspell a card's text. Such lines end in `# here`."""

import pytest
from small_games import load_rules

import etchdsl
from etchdsl.diagnostics import Faults
from etchdsl.sources import Bundle

HEAD = """
game "Misread" for 2 players together
card Card from "cards.yaml":
    copies from quantity
    rank: number
    sort: text
the table has:
    row: line of Card, visible
    asked: Card
    bin: pile of Card, visible
each Player has:
    hand: zone of Card, visible to owner
    army: zone of Card, visible
value opponent = after(player)
"""
CARDS = """
- {id: wolf, quantity: 3, rank: 1, sort: beast}
- {id: owl, quantity: 1, rank: 2, sort: bird}
- {id: imp, quantity: 1, rank: 2, sort: Tier 1}
- {id: elf, quantity: 1, rank: 2, sort: folk}
- {id: man, quantity: 1, rank: 2, sort: Folk}
- {id: ug, quantity: 1, rank: 2, sort: orc}
- {id: og, quantity: 1, rank: 2, sort: Orc}
"""
PLACES = """
value kinds = one_of_each(hand)
value is_built(card: Card) = card is in army  # here
to show_off(card: Card): say "{card}"
value is_shown(card: Card) = card is in row
phase game:
    choose card from hand "Ask for which?"
    choose target from every Player where it is not player "Ask whom?"
    if card is in target.hand: say "Yes."  # here
    as target:
        if card is in hand: say "Yes."  # here
    let alike = opponent.hand where it.name is card.name
    put opponent.hand where it is card in bin  # here
    if card is in opponent.hand: say "It has not gone there."  # here
    if card is top of bin: say "It may have gone here."
    say "{hand where it is in row}"  # here
    say "{first(hand) is top of bin}"  # here
    say "{is_built(card)} {is_shown(card)} {is_shown(top of bin)}"
    for each held in hand:
        put opponent.hand where it is held in hand  # here
    for each unit in army:
        if unit is not in bin: put first(army) in bin
    for each other in every Player:
        say "{other.army where it is in army}"
    set asked to card
    say "{asked is in army}"  # here
    if card.rank > 1: set asked to first(army)
    say "{asked is in army}"
    choose card from hand "And now?"
    show_off(card)
    if card is not in army: say "An expansion may have moved it."
    choose kind from kinds "Which?"
    say "{count(hand where it is kind)}"  # here
    let copy = kind
    say "{count(hand where it is copy)} {hand where it is not kind}"
    repeat while kind is not in row: put first(hand) in row
    set player to opponent
    say "{kind is in opponent.hand}"
"""
LISTS = """
value prizes = [wolf, owl]
phase game:
    say "{item(prizes, 2)}"  # here
    say "{item(one_of_each(prizes), 2)} {item(every Card where it is in prizes, 2)}"
    roll prize from [wolf, owl]  # here
    put new prize in row
    roll called from prizes  # here
    say "{called is in hand} {all(kind is in hand for each kind in one_of_each(prizes))}"
    say "{all(kind is in hand for each kind in prizes)}"  # here
    roll drawn from prizes
    if drawn is in hand: put drawn in row
    for each beast in [wolf, owl]: put beast in row
"""
TEXTS = """
phase game:
    let card = first(hand)
    if card.sort is "Beast": say "Never."  # here
    if card.sort is in ["bird", "beasts"]: say "Never a beast."  # here
    if "wolf" is card.name: say "Never."  # here
    if card.sort is "folk": say "Never a man."  # here
    if card.sort is "bird" or card.name is "Wolf": say "Sometimes."
    if card.sort is in ["orc", "Orc"]: say "Either."
    if card.sort is in ["bard", "Tier 2"]: say "There may be some one day."
"""
FIGURES = """
value size(card: Card) = card.rank  # here
value base(card: Card) = printed card.rank
rule marching:
    increase card.rank by 1 if card is in row
phase game:
    say "{size(wolf)} {size(first(hand))} {base(wolf)} {base(first(hand))}"
"""


@pytest.mark.parametrize("rules", [PLACES, LISTS, TEXTS, FIGURES], ids=["places", "lists", "texts", "figures"])
def test_each_misreading_is_refused_and_nothing_else(tmp_path, rules):
    with pytest.raises(Faults) as caught:
        load_rules(tmp_path, rules, HEAD, CARDS)
    refused = [fault.source for fault in caught.value.diagnostics if fault.severity == "error"]
    assert refused == [line for line in rules.splitlines() if line.endswith("# here")]


def test_a_text_that_is_like_none_on_the_cards_is_warned_of(tmp_path):
    game = load_rules(
        tmp_path, 'phase game:\n    say "{hand where it.rank > 0}"\n    if wolf.sort is "fish": win "?"', HEAD, CARDS
    )
    assert [warning.message for warning in game.report.diagnostics] == ['no card\'s sort is "fish"']


def test_a_saved_game_goes_on_as_it_began():
    rules = HEAD + 'phase game:\n    put item([wolf, owl], 2) in row\n    if wolf~2 is in row: win "As it was."'
    files = {"game.rules": rules.encode(), "cards.yaml": CARDS.encode()}
    state = etchdsl.load(Bundle("game.rules", "", files, {}, is_saved=True)).start()
    assert state.result.reason == "As it was."
