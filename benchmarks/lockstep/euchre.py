from collections.abc import Sequence

from etchdsl.game import State
from etchdsl.game.parts import CardView, Choice

from .driver import Lockstep, Setup, cards_in, counter, rank_and_suit

_WORDS = {"Pass": "Pass", "Alone": "Alone", "With my partner": "Partner"}


class Adapter(Lockstep):
    setups = (
        Setup({"target": 1}, "euchre"),
        Setup({}, "euchre"),
        Setup({"target": 5, "stick_the_dealer": False}, "euchre(stick_the_dealer=False)"),
    )
    several_hands = True

    def deal(self, ours: State) -> list[str]:
        view = ours.view(None)
        dealer = counter(view, "dealer") - 1
        hands = [cards_in(view, "hand", (dealer + step) % 4 + 1) for step in range(4)]
        cards = [card for one_each in zip(*hands, strict=True) for card in one_each]
        return ["NESW"[dealer], *map(_word, cards + cards_in(view, "upcard"))]

    def our_move(self, ours: State, choices: list[Choice]) -> str:
        (choice,) = choices
        if choice.key == "Order it up":
            return str(cards_in(ours.view(None), "upcard")[0].printed["suit"]).title()
        return _word(choice.card) if choice.card else _WORDS.get(choice.key) or str(choice.subject).title()

    def their_scores(self, returns: list[list[float]]) -> Sequence[float]:
        """It also takes from one team what the other scores."""
        return [sum(max(points, 0) for points in seat) for seat in zip(*returns, strict=True)]


def _word(card: CardView) -> str:
    return "".join(reversed(rank_and_suit(card)))
