"""What the bots of a game play for: the win, the score, or a lead in score.

The rules may say, but seldom do. Where they keep a score and also declare winners, a few random
games show how the two go together.
"""

from enum import Enum, auto
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from etchdsl.bots.batch_kernel import BatchKernel, extendable
from etchdsl.game.compiled import CompiledGame
from etchdsl.language import checked
from etchdsl.language.walk import walk, walk_rules
from etchdsl.machine.backend import Effort
from etchdsl.machine.engines import backend
from etchdsl.machine.instructions import CHANNELS
from etchdsl.machine.program import PLAYERS

_GAMES = 60
_MOST_FAULTS = 2  # a game that runs away takes as long as thousands that end
_ODD_SHARE = 0.1  # of the games, in which a stake may disagree with the win, as a side pot can


class Goal(Enum):
    WIN = auto()  # the score only ranks two wins, or two losses
    SCORE = auto()  # it is the stake, so a small loss beats the risk of a large one
    LEAD = auto()  # the best score wins, and the lead tells more than who came first


class Ended(NamedTuple):
    """The scores of one game."""

    winners: list[int]
    others: list[int]


_goals: "WeakKeyDictionary[CompiledGame, Goal]" = WeakKeyDictionary()


def goal_of(game: CompiledGame, engine: str = "native") -> Goal:
    if game not in _goals:
        _goals[game] = _goal(game, engine)
    return _goals[game]


def _goal(game: CompiledGame, engine: str) -> Goal:
    rules, score = game.rules, game.rules.values.get("score")
    has_rivals = rules.seats[-1] > 1 and not rules.together
    if rules.goal:
        return Goal.SCORE if rules.goal == "score" else Goal.WIN
    if rules.aim or not score or score.parameters:
        return Goal.WIN
    if not any(isinstance(part, checked.Ending) for part in walk_rules(rules)):
        return Goal.LEAD if has_rivals else Goal.SCORE
    turns_on_the_win = any(isinstance(part, checked.Apply) and part.operator == "won" for part in walk(score.formula))
    if not has_rivals and not turns_on_the_win:
        return Goal.WIN
    games = _random_games(game, engine)
    if is_a_stake(games, turns_on_the_win):
        return Goal.SCORE
    return Goal.LEAD if rules.best and has_rivals and not any(map(_is_upset, games)) else Goal.WIN


def is_a_stake(games: list[Ended], turns_on_the_win: bool) -> bool:
    """Losers pay, some more than others: either to the winners, or because they lost."""
    losses = {score for game in games if game.winners or len(game.others) == 1 for score in game.others}
    if len(losses) < 2 or sum(map(_is_upset, games)) > _ODD_SHARE * len(games):
        return False
    changes_hands = len({sum(game.winners) + sum(game.others) for game in games}) == 1
    return changes_hands or (turns_on_the_win and max(losses) <= 0)


def _is_upset(game: Ended) -> bool:
    return bool(game.winners and game.others) and max(game.others) > max(game.winners)


def _random_games(game: CompiledGame, engine: str) -> list[Ended]:
    """With the default options, and with signs such that a higher score is better."""
    program, sign = extendable(game.program), -1 if game.program.lowest_wins else 1
    kernel = BatchKernel(program, {})
    machine = backend(program, engine, ["batch"], program.to_play, Effort.HASTY)
    state, scratch = machine.memory(program.opening), machine.zeros(program.scratch_cells)
    state[PLAYERS.start] = game.rules.seats[-1]
    scratch[kernel.opening.start : kernel.opening.start + kernel.opening.size] = state[: kernel.opening.size]
    scratch[CHANNELS.start] = program.to_play.value
    play = partial(machine.call, "batch", state, scratch)
    games: list[Ended] = []
    for number in range(_GAMES):
        if number - len(games) == _MOST_FAULTS:
            break
        if not play(0, number, 1):
            games.append(ended := Ended([], []))
            for seat, column in enumerate(kernel.scores):
                side = ended.winners if scratch[kernel.winners.start] >> seat & 1 else ended.others
                side.append(sign * scratch[column.start])
    return games
