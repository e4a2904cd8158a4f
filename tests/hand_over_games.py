"""Small games in which Player 1 attacks, and the others are asked something only because of what they hold."""

import textwrap

RULES = """\
game "Ambush" for 3 players
option shield_with: number = 0, at least 0, at most 3
option spear_with: number = 0, at least 0, at most 3
card Card from "cards.yaml":
    copies from quantity
    rank: number
    tricks: list of Trick
the table has:
    deck: pile of Card
    box: zone of Card
each Player has:
    hand: zone of Card, visible to owner
value opponent = after(player)
value armed = any(card.rank > 0 for each card in hand)
moment attacked
moment provoked
rule temper:
    when provoked: announce attacked
in force: traits of every hand
phase game:
    put every Card in deck
    shuffle deck
    put deck in box
    put first(box where it.rank is 0) in deck
    each player in turn:
        deal(shield, shield_with)
        deal(spear, spear_with)
    repeat 2 times:
        choose n from 1 to 2 "How hard?"
        attack
        put top of deck in hand if able
        say "The dust settles."
    tie "Peace."
to deal(card: Card, holder: number):
    put first(box where it.rank is (card.rank if position(player) is holder else 0)) in hand
to block:
    choose n from 1 to 2 "Block?"
to suffer:
    choose n from 1 to 2 "Lose how much?"
trait wary: Trick
    text "It may answer an attack."
{trait}
to attack:
{attack}
"""
CARDS = """\
- {id: shield, rank: 1, tricks: [wary], quantity: 1}
- {id: spear, rank: 2, tricks: [wary], quantity: 1}
- {id: straw, rank: 0, quantity: 8}
"""
REACTS = "when attacked: block"
SHOWS_ITSELF = """\
when attacked:
    choose n from 1 to 2 "Block?"
    if n is 2:
        reveal this
        as seat(1): suffer"""

# Where the keyboard goes after an attack, the attack's steps, and what the Shield and the Spear do.
GAMES = {
    "in their turn": ([2, 1], "as opponent:\n    if shield is in hand: block", ""),
    "about their hand": ([2, 1], "if shield is in opponent.hand:\n    as opponent: block", ""),
    "a guard": ([2, 1], "as opponent:\n    if shield is not in hand: finish\n    block", ""),
    "for each card": ([2, 1], "as opponent:\n    for each card in hand where it.rank > 0: block", ""),
    "the first who can": ([2, 3, 1], "each player in turn:\n    if armed:\n        block\n        stop", ""),
    "all at once": ([2, 3, 1], "each player in secret:\n    if armed: block", ""),
    "a hidden role": ([2, 3, 1], "as (shield.owner otherwise seat(2)): block", ""),
    "several of them": ([2, 3, 1], "for each guard in every Player where it.armed:\n    as guard: block", ""),
    "an exchange": (
        [2, 3, 2, 1],
        "as opponent:\n    if armed:\n        block\n        as opponent:\n            if armed: block\n        suffer",
        "",
    ),
    "the attacker is asked afterwards": (
        [2, 1],
        "if count(hand) > 0 and (opponent.armed or not opponent.armed):\n"
        "    as opponent:\n        if armed: block\n    suffer",
        "",
    ),
    "the same words either way": (
        [2, 1],
        'if opponent.armed:\n    say "Hm."\n    as opponent: block\nelse:\n    say "Hm."',
        "",
    ),
    "a reaction": ([2, 3, 1], "announce attacked\nresolve reactions", REACTS),
    "two of them": ([2, 3, 1, 2, 3, 1], "announce attacked\nannounce attacked\nresolve reactions", REACTS),
    "one that another sets off": ([2, 3, 1], "announce provoked\nresolve reactions", REACTS),
    "one that would show itself": ([2, 3, 1], "announce attacked\nresolve reactions", SHOWS_ITSELF),
    "one at once": ([2, 3, 1], "announce attacked now", REACTS),
    "instead": (
        [2, 1],
        "as opponent: suffer",
        "instead of suffer if this is first(hand where it.rank > 0):\n    block\n    suffer",
    ),
}


def game_with(name, folder):
    return _written(folder, *GAMES[name][1:])


def long_exchange(folder):
    """Whoever holds the Shield and Player 1 are asked three times each."""
    loop = "repeat 3 * count(every hand where it.rank is 1) times:"
    return _written(folder, f"{loop}\n    as shield.owner: block\n    suffer", "")


def _written(folder, *parts):
    attack, trait = (textwrap.indent(lines, "    ") for lines in parts)
    (folder / "cards.yaml").write_text(CARDS, encoding="utf-8")
    (folder / "ambush.rules").write_text(RULES.format(attack=attack, trait=trait), encoding="utf-8")
    return folder / "ambush.rules"
