"""What the bots of a game play for: the win, the score, or a lead in score.

The rules may say, but seldom do. Where they keep a score and also declare winners, a few random
games show how the two go together.
"""

from collections import Counter, defaultdict
from enum import Enum, auto
from weakref import WeakKeyDictionary

from etchdsl.bots.samples import Sample, random_games
from etchdsl.compiler.tables import MASK_BITS
from etchdsl.game.compiled import CompiledGame
from etchdsl.language import checked
from etchdsl.language.effects import own_steps
from etchdsl.language.walk import walk, walk_rules

_ODD_SHARE = 0.1  # of the games, in which a stake may disagree with the win, as a side pot can
_FEW_CHOICES = 8  # in a whole game
_FLUKE = 0.001  # the chance that an answer as good as the others never won


class Goal(Enum):
    WIN = auto()  # the score only ranks two wins, or two losses
    SCORE = auto()  # it is the stake, so a small loss beats the risk of a large one
    LEAD = auto()  # the best score wins, and the lead tells more than who came first


_samples: "WeakKeyDictionary[CompiledGame, list[Sample]]" = WeakKeyDictionary()
_goals: "WeakKeyDictionary[CompiledGame, Goal]" = WeakKeyDictionary()


def goal_of(game: CompiledGame) -> Goal:
    if game not in _goals:
        _goals[game] = _goal(game)
    return _goals[game]


def _sampled(game: CompiledGame) -> list[Sample]:
    if game not in _samples:
        _samples[game] = random_games(game)
    return _samples[game]


def is_long(game: CompiledGame) -> bool:
    """Whether there is anything to learn. Random playouts see through a game of a few choices."""
    loops = (part for part in walk_rules(game.rules) if isinstance(part, checked.Repeat | checked.ForEach))
    repeats = any(isinstance(step, checked.Menu | checked.Invoke) for loop in loops for step in own_steps(loop.body))
    return repeats and any(len(sample.answers) > _FEW_CHOICES for sample in _sampled(game))


def _declares_winners(rules: checked.Rules) -> bool:
    return any(isinstance(part, checked.Ending) for part in walk_rules(rules))


def _goal(game: CompiledGame) -> Goal:
    rules, score = game.rules, game.rules.values.get("score")
    has_rivals = rules.seats[-1] > 1 and not rules.together
    if rules.goal:
        return Goal.SCORE if rules.goal == "score" else Goal.WIN
    if rules.aim or not score or score.parameters:
        return Goal.WIN
    if not has_rivals and not _declares_winners(rules):
        return Goal.SCORE
    turns_on_the_win = any(isinstance(part, checked.Apply) and part.operator == "won" for part in walk(score.formula))
    if not has_rivals and not turns_on_the_win:
        return Goal.WIN
    if _declares_winners(rules) and is_a_stake(_sampled(game), turns_on_the_win):
        return Goal.SCORE
    has_upsets = _declares_winners(rules) and any(map(_is_upset, _sampled(game)))
    return Goal.LEAD if rules.best and has_rivals and not has_upsets else Goal.WIN


def is_a_stake(games: list[Sample], turns_on_the_win: bool) -> bool:
    """Losers pay, some more than others: either to the winners, or because they lost."""
    losses = {score for game in games if game.winners or len(game.others) == 1 for score in game.others.values()}
    if len(losses) < 2 or sum(map(_is_upset, games)) > _ODD_SHARE * len(games):
        return False
    changes_hands = len({sum(game.winners.values()) + sum(game.others.values()) for game in games}) == 1
    return changes_hands or (turns_on_the_win and max(losses) <= 0)


def _is_upset(game: Sample) -> bool:
    return bool(game.winners and game.others) and max(game.others.values()) > max(game.winners.values())


def ways_to_give_up(game: CompiledGame) -> dict[int, int]:
    """By a choice's site, a bit for each branch after which its player never wins, such as a fold.

    Only for bots that play for a score or a lead by playing on at random.
    """
    if goal_of(game) is Goal.WIN or game.rules.aim:
        return {}
    given: dict[int, Counter[int]] = defaultdict(Counter)
    won: dict[int, Counter[int]] = defaultdict(Counter)
    for sample in _sampled(game):
        for site, branch, seat in set(sample.answers):
            given[site][branch] += 1
            won[site][branch] += seat in sample.winners
    found: dict[int, int] = defaultdict(int)
    for site, branches in given.items():
        for branch, times in branches.items():
            others_lost = 1 - won[site].total() / max(1, branches.total() - times)
            if not won[site][branch] and others_lost**times < _FLUKE and branch < MASK_BITS:
                found[site] |= 1 << branch
    return found
