from collections.abc import Hashable

from etchdsl.game import State
from etchdsl.game.parts import Choice

from .driver import Lockstep, Setup, cards_in


class Adapter(Lockstep):
    setups = tuple(Setup({"players": count}, f"hanabi(players={count})") for count in (2, 3, 4, 5))

    def deal(self, ours: State) -> list[str]:
        view = ours.view(None)
        hands = [card for seat in range(1, ours.players + 1) for card in cards_in(view, "hand", seat)]
        return [f"(Deal {card.id[0].upper()}{card.id[-1]})" for card in hands + cards_in(view, "deck")]

    def our_move(self, ours: State, choices: list[Choice]) -> str:
        assert ours.question
        match choices[0].label.split():
            case [verb, "hidden", "card", place]:
                return f"({verb} {int(place) - 1})"
            case ["Tell", "Player", seat, "about", what]:
                told = f"rank {what[0]}" if what[0].isdecimal() else f"color {what[0].upper()}"
                return f"(Reveal player +{(int(seat) - ours.question.seat) % ours.players} {told})"
        raise AssertionError(choices[0].label)

    def sensible(self, ours: State, moves: list[Hashable]) -> list[Hashable]:
        """Blind play burns the fuses within a few turns. This peeks, and plays a card whenever one fits."""
        assert ours.question
        view = ours.view(None)
        built = [card.printed["color"] for card in cards_in(view, "fireworks")]
        hand = [card.printed for card in cards_in(view, "hand", ours.question.seat)]
        fitting = [f"(Play {at})" for at, card in enumerate(hand) if card["number"] == built.count(card["color"]) + 1]
        return [move for move in moves if move in fitting] or [move for move in moves if "Play" not in str(move)]
