from etchdsl.game import State
from etchdsl.game.parts import Choice

from .driver import Lockstep, Setup, Theirs, cards_in, rank_and_suit

_WORDS = {"Check": "Call", "Raise": "Bet"}


def _setup(players: int) -> Setup:
    """With a small blind of 60, every pot can be split without odd chips."""
    blinds, first = ("120 60", 2) if players == 2 else ("60 120" + " 0" * (players - 2), 3)
    # A limit game has four stacks and ignores `stack`, so more go into its definition on a line of their own.
    stacks = "\nstack" + " 100000" * players
    return Setup(
        {"players": players, "small_blind": 60},
        f"universal_poker(betting=limit,numPlayers={players},numRounds=4,blind={blinds},raiseSize=120 120 240 240,"
        f"firstPlayer={first} 1 1 1,maxRaises=3 4 4 4,numSuits=4,numRanks=13,numHoleCards=2,"
        f"numBoardCards=0 3 1 1{stacks})",
    )


class Adapter(Lockstep):
    setups = tuple(map(_setup, (6, 2, 3, 4, 5)))

    def deal(self, ours: State) -> list[str]:
        view = ours.view(None)
        cards = [card for seat in range(1, ours.players + 1) for card in cards_in(view, "hand", seat)]
        letters = map(rank_and_suit, cards + cards_in(view, "deck"))
        return [f"player=-1 move=Deal {rank}{suit.lower()}" for rank, suit in letters]

    def our_move(self, ours: State, choices: list[Choice]) -> str:
        word = choices[0].key.split()[0]
        return _WORDS.get(word, word)

    def their_move(self, theirs: Theirs, actions: list[str]) -> str:
        return actions[0].rpartition("=")[2]
