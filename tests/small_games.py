"""Write a few lines of rules to a folder, and load them."""

import textwrap

import etchdsl

CARDS = "".join(f"- {{id: {name}, rank: {rank}}}\n" for rank, name in enumerate("abcdef", 1))
HEAD = """
game "Small" for 2 players together
card Card from "cards.yaml":
    rank: number
the table has:
    deck: pile of Card
    row: line of Card, visible
each Player has:
    hand: zone of Card, visible to owner
"""
DEAL = """
phase game:
    put every Card in deck
    shuffle deck
    each player in turn:
        put top 2 of deck in hand
"""
WAIT = """
    choose n from 1 to 2 "Wait?"
    win "Over."
"""


def load_rules(folder, rules, head=HEAD, cards=CARDS, **how):
    (folder / "cards.yaml").write_text(textwrap.dedent(cards), encoding="utf-8")
    path = folder / "small.rules"
    path.write_text(textwrap.dedent(head) + textwrap.dedent(rules), encoding="utf-8")
    return etchdsl.load(path, examples=True, **how)


def cards_in(view, name, owner=None):
    """The keys of a zone's cards, with None for those that the seat does not know."""
    (zone,) = [zone for zone in view.zones if (zone.name, zone.owner) == (name, owner)]
    return [card and card.key for card in zone.cards]
