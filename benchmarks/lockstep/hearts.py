from collections.abc import Sequence

from etchdsl.game import State
from etchdsl.game.parts import CardView, Choice

from .driver import Lockstep, Setup, cards_in, rank_and_suit


class Adapter(Lockstep):
    setups = (Setup({}, "hearts(pass_cards=False)"),)
    opening = (0,)  # it still deals out a passing direction, and 0 is none

    def deal(self, ours: State) -> list[str]:
        """The two of clubs and any forced answers to it are already played."""
        view = ours.view(None)
        cards = {card.id: card for zone in view.zones for card in zone.cards if card}
        played = [event.fields for event in ours.events if event.name == "played"]
        hands = [
            cards_in(view, "hand", seat) + [cards[str(each["card"])] for each in played if each["player"] == seat]
            for seat in (1, 2, 3, 4)
        ]
        return [_word(card) for one_each in zip(*hands, strict=True) for card in one_each]

    def our_move(self, ours: State, choices: list[Choice]) -> str:
        assert choices[0].card
        return _word(choices[0].card)

    def their_scores(self, returns: list[list[float]]) -> Sequence[float]:
        return [26 - points for points in returns[0]]


def _word(card: CardView) -> str:
    return "".join(rank_and_suit(card))
