"""Give Etch and OpenSpiel the same deal and the same random moves, and demand the same legal moves and scores.

Etch deals, and OpenSpiel's chance is made to follow. A move may take several steps in either program, so the adapter
names each whole move, in a form that both share. Where a program has only one move it is made unseen, since Etch asks
no such choice. Should the two differ there, the later moves or the scores show it.
"""

import random
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from etchdsl.game import Game, State
from etchdsl.game.options import Options
from etchdsl.game.parts import CardView, Choice, View

Theirs: TypeAlias = Any  # a pyspiel.State
Pick = Callable[[State, Theirs], Hashable]


class Setup(NamedTuple):
    """The same game in both programs."""

    options: Options
    open_spiel: str


class Played(NamedTuple):
    compared: int  # choices of move
    scores: Sequence[int]


class Mismatch(AssertionError):
    pass


class Lockstep(ABC):
    setups: Sequence[Setup]  # the games take these in turn, and the first is the one that is timed
    opening: Sequence[int] = ()  # OpenSpiel's first actions, where it leaves to chance what the setup has settled
    several_hands = False  # whether one of our games may be several of OpenSpiel's

    def __init__(self, name: str) -> None:
        self.name = name
        # Where OpenSpiel departs from the published rules, a file beside the adapter makes Etch follow it.
        layer = Path(__file__).with_name(f"{name}_in_open_spiel.rules")
        self.rules = layer if layer.exists() else name

    @abstractmethod
    def deal(self, ours: State) -> list[str]:
        """OpenSpiel's words for the next things that chance gives. It is asked again when these are used up."""

    @abstractmethod
    def our_move(self, ours: State, choices: list[Choice]) -> Hashable | None:
        """The move that these answers make from a position, or None if it takes more of them."""

    def their_move(self, theirs: Theirs, actions: list[str]) -> Hashable | None:
        """The same for OpenSpiel's actions, in its words."""
        return actions[0]

    def their_scores(self, returns: list[list[float]]) -> Sequence[float]:
        """Our scores, by seat, from the returns of each of OpenSpiel's games."""
        return returns[0]

    def sensible(self, ours: State, moves: list[Hashable]) -> list[Hashable]:
        """About half of the games draw from these, so as to reach the rules that blind play never does."""
        return moves

    def play(self, game: Game, number: int, pick: Pick | None = None) -> Played:
        """The moves are random, unless there is a way to `pick` them."""
        setup = self.setups[number % len(self.setups)]
        ours, chance, compared = game.start(1, setup.options, number), random.Random(number), 0
        rival, is_sensible = _Rival(self, setup), chance.random() < 0.5

        def agree(what: str, mine: object, other: object) -> None:
            if mine != other:
                where = f"{self.name} game {number} with {dict(setup.options)}, after {compared} moves"
                raise Mismatch(f"{where}: the {what} differ.\nEtch: {mine}\nOpenSpiel: {other}\n{rival.state}")

        while True:
            our_moves = self._our_moves(ours, ours, [])
            while len(our_moves) == 1:
                ours = _after(ours, *our_moves.values())
                our_moves = self._our_moves(ours, ours, [])
            their_moves = rival.next_moves(ours)
            agree("legal moves", sorted(our_moves, key=repr), sorted(their_moves, key=repr))
            if ours.question is None:
                assert ours.result
                agree("scores", ours.result.scores, list(self.their_scores(rival.returns)))
                return Played(compared, ours.result.scores)
            agree("players to move", ours.question.seat, rival.state.current_player() + 1)
            move = chance.choice(self.sensible(ours, list(our_moves)) if is_sensible else list(our_moves))
            move = pick(ours, rival.state) if pick else move
            ours, compared = _after(ours, our_moves[move]), compared + 1
            rival.take(their_moves[move])

    def _our_moves(self, start: State, now: State, begun: list[Choice]) -> dict[Hashable, list[Choice]]:
        moves: dict[Hashable, list[Choice]] = {}
        for choice in now.choices:
            if (move := self.our_move(start, [*begun, choice])) is not None:
                moves[move] = [*begun, choice]
            else:
                moves |= self._our_moves(start, _after(now, [choice]), [*begun, choice])
        return moves


def _after(ours: State, choices: list[Choice]) -> State:
    ours = ours.copy()
    for choice in choices:
        ours.choose(choice)
    return ours


class _Rival:
    """OpenSpiel's side of one of our games."""

    def __init__(self, adapter: Lockstep, setup: Setup) -> None:
        import pyspiel

        self.adapter, self.game = adapter, pyspiel.load_game(setup.open_spiel)
        self.returns: list[list[float]] = []
        self._begin()

    def _begin(self) -> None:
        self.state, self.dealt = self.game.new_initial_state(), deque[str]()
        self.take(self.adapter.opening)

    def take(self, actions: Sequence[int]) -> None:
        for action in actions:
            self.state.apply_action(action)

    def next_moves(self, ours: State) -> dict[Hashable, list[int]]:
        """Plays on to a choice between moves. At the end there are none."""
        while True:
            if self.state.is_terminal():
                self.returns.append(self.state.returns())
                if ours.result or not self.adapter.several_hands:
                    return {}
                self._begin()
            elif self.state.is_chance_node():
                self.dealt = self.dealt or deque(self.adapter.deal(ours))
                outcomes, wanted = _actions(self.state), self.dealt.popleft()
                if wanted not in outcomes:
                    raise Mismatch(f"Etch dealt {wanted}, and OpenSpiel only has {list(outcomes)}.\n{self.state}")
                self.take([outcomes[wanted]])
            elif len(moves := self._moves(self.state, [])) == 1:
                self.take(*moves.values())
            else:
                return moves

    def _moves(self, now: Theirs, begun: list[str]) -> dict[Hashable, list[int]]:
        moves: dict[Hashable, list[int]] = {}
        for words, action in _actions(now).items():
            if (move := self.adapter.their_move(self.state, [*begun, words])) is not None:
                moves[move] = [action]
            else:
                further = self._moves(now.child(action), [*begun, words])
                moves |= {move: [action, *rest] for move, rest in further.items()}
        return moves


def _actions(theirs: Theirs) -> dict[str, int]:
    return {theirs.action_to_string(action): action for action in theirs.legal_actions()}


def cards_in(view: View, zone: str, owner: int | str | None = None) -> list[CardView]:
    """In a view that sees everything: from the top of a pile, or the front of a line."""
    (found,) = [each for each in view.zones if (each.name, each.owner) == (zone, owner)]
    return [card for card in found.cards if card]


def counter(view: View, name: str, owner: int | str | None = None) -> Any:
    (found,) = [each.value for each in view.counters if (each.name, each.owner) == (name, owner)]
    return found


def rank_and_suit(card: CardView) -> tuple[str, str]:
    """A playing card's letters, such as T and H, which OpenSpiel's games put in either order and case."""
    return "A23456789TJQK"[int(str(card.printed["rank"])) - 1], str(card.printed["suit"])[0].upper()


def cards_named(choice: Choice) -> list[tuple[str, str]]:
    """The same for each playing card in an answer."""
    ranks = ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"]
    ids = (word.split("_of_") for word in choice.key.split() if "_of_" in word)
    return [("A23456789TJQK"[ranks.index(rank)], suit[0].upper()) for rank, suit in ids]
