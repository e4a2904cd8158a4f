import re
from collections.abc import Hashable

from etchdsl.game import State
from etchdsl.game.parts import CardView, Choice

from .driver import Lockstep, Setup, Theirs, cards_in, cards_named, rank_and_suit

_WORDS = {"Take": "Draw upcard", "Draw": "Draw stock", "End": "Pass", "Done": "Pass"}
_RANKS = "A23456789TJQK"


class Adapter(Lockstep):
    setups = (Setup({}, "gin_rummy"), Setup({}, "gin_rummy"), Setup({"knock_limit": 5}, "gin_rummy(knock_card=5)"))

    def deal(self, ours: State) -> list[str]:
        view = ours.view(None)
        places = ("hand", 1), ("hand", 2), ("discards", None), ("stock", None)
        return [f"Chance outcome: {_word(card)}" for place in places for card in cards_in(view, *place)]

    def our_move(self, ours: State, choices: list[Choice]) -> Hashable:
        """OpenSpiel lays a card off without saying where."""
        (choice,) = choices
        word, cards = choice.key.split()[0], [rank + suit.lower() for rank, suit in cards_named(choice)]
        if word == "Take" and len(cards_in(ours.view(None), "stock")) == 2:
            return "Knock"
        return "".join(sorted(cards[:1] if word == "Add" else cards)) or _WORDS.get(word, word)

    def their_move(self, theirs: Theirs, actions: list[str]) -> Hashable:
        words = actions[0].partition("Action: ")[2]
        return "".join(sorted(re.findall("..", words))) if re.fullmatch("(.[cdhs])+", words) else words

    def sensible(self, ours: State, moves: list[Hashable]) -> list[Hashable]:
        """Random players hardly ever knock, so these throw away their loneliest cards."""
        hand = [str(move) for move in moves if len(str(move)) == 2]

        def company(card: str) -> tuple[int, int]:
            gaps = [(abs(_RANKS.index(card[0]) - _RANKS.index(other[0])), card[1] == other[1]) for other in hand]
            return sum(gap == 0 or (gap == 1 and same_suit) for gap, same_suit in gaps), -_RANKS.index(card[0])

        if "Draw stock" in moves:
            return moves
        if len(hand) == 11:
            return ["Knock" if "Knock" in moves else min(hand, key=company)]
        return [move for move in moves if move != "Pass"] * 3 + moves


def _word(card: CardView) -> str:
    rank, suit = rank_and_suit(card)
    return rank + suit.lower()
