from collections.abc import Hashable

from etchdsl.game import State
from etchdsl.game.parts import Choice

from .driver import Lockstep, Setup, Theirs, cards_in, cards_named, rank_and_suit


class Adapter(Lockstep):
    setups = tuple(Setup({"players": n}, f"cribbage(players={n},winner_bonus_reward=0.0)") for n in (2, 3, 4))

    def deal(self, ours: State) -> list[str]:
        view = ours.view(None)
        hands = [card for seat in range(1, ours.players + 1) for card in cards_in(view, "hand", seat)]
        cards = cards_in(view, "starter") or hands + cards_in(view, "crib")
        return ["Deal " + "".join(rank_and_suit(card)) for card in cards]

    def our_move(self, ours: State, choices: list[Choice]) -> Hashable:
        return tuple(sorted(map("".join, cards_named(*choices))))

    def their_move(self, theirs: Theirs, actions: list[str]) -> Hashable:
        return tuple(sorted(actions[0].split()[1:]))
