"""`check` warns of rules that take one copy for all, or a text that no card has. Such lines end in `# here`."""

from small_games import load_rules

HEAD = """
game "Misread" for 2 players together
card Card from "cards.yaml":
    copies from quantity
    rank: number
    sort: text
the table has:
    row: line of Card, visible
each Player has:
    hand: zone of Card, visible to owner
value kinds = one_of_each(hand)
value prizes = [wolf, owl]
value size(card: Card) = card.rank
rule marching:
    increase card.rank by 1 if card is in row
"""
CARDS = """
- {id: wolf, quantity: 3, rank: 1, sort: beast}
- {id: owl, quantity: 1, rank: 2, sort: bird}
"""
RULES = """
phase game:
    choose card from hand "Ask for which?"
    if card is in after(player).hand: say "Yes."  # here
    let alike = after(player).hand where it.name is card.name
    put after(player).hand where it is card in row  # here
    if card is in row: say "It may have moved by now."
    say "{hand where it is in row}"  # here
    choose kind from kinds "Which?"
    say "{count(hand where it is kind)}"  # here
    say "{item(prizes, 2)}"  # here
    say "{item(one_of_each(prizes), 2)}"
    roll prize from [wolf, owl]  # here
    put new prize in row
    for each beast in [wolf, owl]: put beast in row
    if card.sort is "Beast": say "Never."  # here
    if card.sort is in ["beast", "fish"]: say "Never a fish."  # here
    if card.name is "wolf": say "Never."  # here
    if card.sort is "bird" or card.name is "Wolf": say "Sometimes."
    say "{size(wolf)} {size(card)}"
"""


def test_each_misreading_is_warned_of_and_nothing_else(tmp_path):
    head = HEAD.replace("= card.rank", "= card.rank  # here")
    warnings = load_rules(tmp_path, RULES, head, CARDS).report.in_order()
    marked = [line.strip() for line in (head + RULES).splitlines() if line.endswith("# here")]
    assert [warning.source.strip() for warning in warnings] == marked
    assert 'Did you mean "beast"?' in [warning.hint for warning in warnings]
