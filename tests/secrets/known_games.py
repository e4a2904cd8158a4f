"""Small games about one secret each, with the best chance that a fair player has in them."""

from fractions import Fraction
from typing import NamedTuple

from small_games import load_rules

HEAD = """
game "Known" for {players}
kind Color: red, blue
card Card from "cards.yaml":
    copies from quantity
    rank: number
    color: Color
the table has:
    deck: pile of Card
    bag: zone of Card
    shelf: line of Card
    row: line of Card, visible
each Player has:
    hand: zone of Card, visible to owner
value on_top = (top of deck).rank
to mix:
    put every Card in deck
    shuffle deck
to judge(right: flag):
    if right: win for seat(1) "Right."
    {otherwise} "Wrong."
"""
FOUR = """
- {id: ash, rank: 1, color: red, quantity: 1}
- {id: birch, rank: 2, color: red, quantity: 1}
- {id: cedar, rank: 3, color: blue, quantity: 1}
- {id: dogwood, rank: 4, color: blue, quantity: 1}
"""
TWINS = """
- {id: ash, rank: 1, color: red, quantity: 2}
- {id: birch, rank: 2, color: red, quantity: 1}
"""


class Known(NamedTuple):
    chance: str  # that seat 1 wins when all play their best
    rules: str
    players: int = 1
    cards: str = FOUR

    @property
    def odds(self):
        return float(Fraction(self.chance))

    def load(self, folder, **how):
        alone = self.players == 1
        players = "1 player" if alone else f"{self.players} players"
        head = HEAD.format(players=players, otherwise="lose" if alone else "win for seat(2)")
        return load_rules(folder, self.rules, head, self.cards, **how)


# A player learns nothing in these, though the rules know the answer.
UNTOLD = {
    "sorted": Known("1/2", """
phase game:
    mix
    let ranks = [card.rank for each card in top 2 of deck] sorted by it
    choose n from 1 to 4 "The lower rank?"
    judge(n is first(ranks))
"""),
    "groups": Known("2/3", """
phase game:
    mix
    let groups = top 2 of deck grouped by it.color
    choose n from 1 to 2 "How many colors?"
    judge(n is count(groups))
"""),
    "loop of pairs": Known("1/4", """
phase game:
    mix
    for each pair in combinations(top 3 of deck, 2):
        choose n from 1 to 4 "Which rank?"
        judge(n is last(pair).rank)
"""),
    "combination": Known("1/4", """
phase game:
    mix
    put top 3 of deck in seat(2).hand
    set player to seat(2)
    choose cards from combinations(hand, 2) "Set which aside?"
    set player to seat(1)
    choose n from 1 to 4 "Which rank is left?"
    judge(n is first(seat(2).hand where it is not in cards).rank)
""", players=2),
    "phase": Known("1/2", """
show "Aim high." if during high
phase game:
    mix
    if on_top > 2: play high
    play low
phase high:
    choose n from 1 to 2 "Low or high?"
    judge(n is 2)
phase low:
    choose n from 1 to 2 "Low or high?"
    judge(n is 1)
"""),
    "turned in the deck": Known("1/2", """
phase game:
    mix
    if on_top > 2: turn top of deck face down
    choose n from 1 to 2 "Low or high?"
    judge(n is (2 if on_top > 2 else 1))
"""),
    "first owner": Known("1/4", """
phase game:
    put ash in hand
    mix
    choose n from 1 to 4 "Where is it?"
    judge(item(deck, n).first_owner exists or item(deck, n) is ash)
"""),
    "a bonus shuffled in": Known("1/4", """
moment dawn
phase game:
    put every Card in row
    let hero = first(row)
    from now on: increase hero.rank by 4
    next time dawn: record fits(kept: hero.rank, now: 5)
    mix
    choose n from 1 to 4 "Where is it?"
    announce dawn now
    judge(item(deck, n) is ash)
"""),
    "ruled out, then shuffled": Known("1/4", """
phase game:
    mix
    for each card in deck: reveal whether card.color is red
    shuffle deck
    choose n from 1 to 4 "Which rank?"
    judge(n is on_top)
"""),
    "let": Known("1/4", """
phase game:
    mix
    let secret = on_top
    choose n from 1 to 4 "Which rank?"
    judge(n is secret)
"""),
    "settle": Known("1/4", """
phase game:
    mix
    settle on_top
    shuffle deck
    choose n from 1 to 4 "Which rank?"
    judge(n is on_top)
"""),
    "argument": Known("1/4", """
phase game:
    mix
    play riddle(on_top)
phase riddle(secret: number):
    choose n from 1 to 4 "Which rank?"
    judge(n is secret)
"""),
    "branch": Known("1/2", """
phase game:
    mix
    if on_top > 2:
        choose n from 1 to 2 "Low or high?"
        judge(n is 2)
    choose n from 1 to 2 "Low or high?"
    judge(n is 1)
"""),
    "round of a loop": Known("1/4", """
phase game:
    mix
    for each rank in 1 to 4:
        if on_top is rank:
            choose n from 1 to 4 "Which rank?"
            judge(n is rank)
"""),
    "changed in a loop": Known("1/4", """
phase game:
    mix
    let secret = 0
    reveal secret
    for each round in 1 to 2:
        choose n from 1 to 4 "Which rank?"
        if round is 2: judge(n is secret)
        shuffle deck
        set secret to on_top
"""),
    "waiting reaction": Known("1/4", """
the table has:
    said: number
phase game:
    mix
    let secret = on_top
    next time verdict begins: judge(said is secret)
    choose n from 1 to 4 "Which rank?"
    set said to n
    play verdict
phase verdict:
    say "Let us see."
"""),
    "a die for a hidden counter": Known("1/4", """
the table has:
    dial: number, at least 0, at most 4, hidden
phase game:
    roll die from 1 to 4
    set dial to die
    choose n from 1 to 4 "What is the dial set to?"
    say "It was {die}."
    judge(n is dial)
"""),
    "covered die": Known("1/4", """
phase game:
    roll die from 1 to 4 without looking
    choose n from 1 to 4 "What is under the cup?"
    judge(n is die)
"""),
    # The card is in their hand half the time, and the preview must not say when.
    "preview": Known("1/2", """
show "They hold {count(seat(2).hand)}."
phase game:
    mix
    put top 2 of deck in seat(2).hand
    choose named from every Card "Which card goes?"
    put named in bag
    choose n from 1 to 2 "Ready?"
    judge(count(seat(2).hand) is 1)
""", 2),
    "sizes in secret": Known("1/2", """
each Player has:
    sleeve: zone of Card, visible to owner
phase game:
    mix
    each player in turn: put top of deck in hand
    each player in secret:
        choose "Hide your card?":
            "Yes": put hand in sleeve
            "No"
    judge(count(sleeve) is not count(seat(2).sleeve))
""", 2),
    # They show an Ash, draw the other Ash or the Birch, and lay down an Ash.
    "which copy": Known("1/2", """
phase game:
    mix
    as seat(2):
        put first(deck where it is ash) in hand
        reveal hand
        shuffle deck
        put top of deck in hand
        choose card from hand where it is ash "Lay which?"
        put card in row
    choose n from 1 to 2 "Which rank is left?"
    judge(first(seat(2).hand).rank is n)
""", 2, TWINS),
    "item of a bag": Known("1/4", """
phase game:
    put every Card in bag
    choose n from 1 to 4 "Which one?"
    judge(item(bag, n) is dogwood)
"""),
    "a bag laid in a line": Known("1/4", """
phase game:
    mix
    put deck in bag
    put bag in shelf
    choose n from 1 to 4 "Which one?"
    judge(item(shelf, n) is dogwood)
"""),
    # Ash is known to be among the two, but not to be the first or the second.
    "a known card in a mixed hand": Known("1/2", """
phase game:
    mix
    put ash in seat(2).hand
    reveal seat(2).hand
    put top of deck in seat(2).hand
    put seat(2).hand in shelf
    choose n from 1 to 2 "Where is Ash?"
    judge(item(shelf, n) is ash)
""", 2),
    "blind pick": Known("1/4", """
phase game:
    put every Card in seat(2).hand
    choose card from seat(2).hand without looking "Take which?"
    judge(card is dogwood)
""", 2),
    "tie in a bag": Known("1/4", """
phase game:
    mix
    put deck in bag
    choose n from 1 to 4 "Which rank?"
    judge((bag with highest it.rank * 0).rank is n)
"""),
    "loop over a bag": Known("1/4", """
phase game:
    mix
    put deck in bag
    for each card in bag:
        choose n from 1 to 4 "Which rank?"
        judge(card.rank is n)
"""),
    # A wrong answer is refused, so it is the first that counts.
    "menu": Known("1/2", """
phase game:
    mix
    put top 2 of deck in seat(2).hand
    choose hunch from 1 to 4 "Which do they hold?"
    choose n from 1 to 4 "Ask for which?":
        require any(card.rank is n for each card in seat(2).hand) "They have none."
    judge(any(card.rank is hunch for each card in seat(2).hand))
""", 2),
    "a changed value": Known("1/2", """
value power = 0
rule plain:
    increase power by 1 if on_top > 2
phase game:
    mix
    choose n from 0 to 1 "How much power?"
    judge(n is power)
"""),
    "tokens face down": Known("1/3", """
each Card has:
    tokens: number
show "The second has {item(shelf, 2).tokens}."
phase game:
    mix
    put top 3 of deck in shelf
    choose n from 1 to 3 "Mark which?"
    increase item(shelf, n).tokens by 1
    choose pause from 1 to 2 "Ready?"
    judge((shelf with highest it.rank).tokens is 1)
"""),
}  # fmt: skip

# A player is told something in these, and gains by it.
TOLD = {
    "the open part of an answer": Known("1/2", """
phase game:
    mix
    put top 2 of deck in seat(2).hand
    as seat(2):
        choose "Hide what?":
            "Hide {card} in box {box}" for each card in hand for each box in 1 to 3:
                put card in shelf
                set player to seat(1)
                choose "Guess.":
                    "{color} in {n}" for each color in every Color for each n in 1 to 3:
                        judge(n is box and color is card.color)
""", players=2),
    "whose card was laid down": Known("1/2", """
phase game:
    put ash in hand
    put ash, birch in seat(2).hand
    roll card from seat(2).hand without looking
    put card in shelf
    choose n from 1 to 2 "Whose was it?"
    judge(first(shelf).first_owner is seat(n))
""", players=2),
    "open roll": Known("1", """
phase game:
    roll die from 1 to 4
    choose n from 1 to 4 "What was it?"
    judge(n is die)
"""),
    # Asking about 2 or 3 leaves one rank, or two on one side and one on the other: three of the four.
    "higher or lower": Known("3/4", """
phase game:
    mix
    let secret = on_top
    if secret is 2: say "It is 2."
    else if secret < 2: say "Lower than 2."
    else: say "Higher than 2."
    choose n from 1 to 4 "Which rank?"
    judge(n is secret)
"""),
    "revealed after it was kept": Known("1", """
phase game:
    mix
    let secret = on_top
    choose pause from 1 to 2 "Ready?"
    reveal top of deck
    shuffle deck
    choose n from 1 to 4 "Which rank was it?"
    judge(n is secret)
"""),
    "three doors": Known("2/3", """
phase game:
    roll prize from 1 to 3 without looking
    choose door from 1 to 3 "Which door?"
    roll opened from 1 to 3 where it is not prize and it is not door
    reveal opened
    choose final from 1 to 3 where it is not opened "Stay or switch?"
    judge(final is prize)
"""),
    "revealed color": Known("1/2", """
phase game:
    mix
    reveal (top of deck).color
    choose n from 1 to 4 "Which rank?"
    judge(n is on_top)
"""),
    "a color ruled out": Known("1/2", """
phase game:
    mix
    reveal whether (top of deck).color is red
    choose n from 1 to 4 "Which rank?"
    judge(n is on_top)
"""),
    "a color, then a shuffle": Known("1/2", """
phase game:
    mix
    let secret = on_top
    choose pause from 1 to 2 "Ready?"
    reveal (top of deck).color
    shuffle deck
    choose n from 1 to 4 "Which rank was it?"
    judge(n is secret)
"""),
    "a counter, then reset": Known("1", """
the table has:
    dial: number, at least 0, at most 4, hidden
phase game:
    mix
    let secret = on_top
    choose pause from 1 to 2 "Ready?"
    set dial to secret
    reveal dial
    reset dial
    choose n from 1 to 4 "Which rank?"
    judge(n is secret)
"""),
    "the other cards": Known("1/2", """
phase game:
    mix
    let secret = on_top
    put top of deck in bag
    put top 2 of deck in row
    choose n from 1 to 4 "Which rank?"
    judge(n is secret)
"""),
    "a counter that moved": Known("1/2", """
the table has:
    bell: number
phase game:
    mix
    let secret = on_top
    if secret > 2: increase bell by 1
    choose n from 1 to 4 "Which rank?"
    judge(n is secret)
"""),
    "a whisper": Known("1", """
phase game:
    as seat(2):
        choose secret from 1 to 4 in secret "Think of one."
        say "It is {secret}, you may as well know." to seat(2)
        reveal secret to seat(1)
        as seat(1):
            choose n from 1 to 4 "Which is it?"
            judge(n is secret)
""", 2),
}  # fmt: skip
