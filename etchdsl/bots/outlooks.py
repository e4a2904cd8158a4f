"""Turn the worths that an answer reached on many guesses into figures and words."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from etchdsl.bots.goals import Goal, goal_of
from etchdsl.bots.learning.lore import lore_of
from etchdsl.bots.search.worth import DRAW_MARK, MARKS, POINT, WON
from etchdsl.game.state import State

_MANY_GUESSES = 30
_LEARNT_AIM = 1000  # about that of a sure win


class Outlook(NamedTuple):
    """How the best plan that starts with some choice fared over the guesses."""

    worth: float  # higher is better
    won: float  # the shares of the guesses in which the game ended so
    lost: float
    aim: float | None = None  # the mean, over the guesses in which it went on
    lead: float | None = None  # where the bots play for a lead: its mean, or
    score: float | None = None  # where they play for the score: its mean
    prize: float | None = None  # where they play to win: the mean score of a win


def outlook_of(state: State, worths: Sequence[int]) -> Outlook:
    rules, goal = state.game.rules, goal_of(state.game)
    if (lore := lore_of(state.game)) and lore.weights:  # its forecasts and the endings are on one scale
        won, lost = (fmean(_points(worth) % MARKS == DRAW_MARK + outcome for worth in worths) for outcome in (1, -1))
        return Outlook(fmean(worths), won, lost, aim=_LEARNT_AIM * fmean(worths) / WON)
    wins = [_points(worth - WON) for worth in worths if worth > WON / 2]
    rest = [_points(worth) for worth in worths if abs(worth) < WON / 2]
    lost = len(worths) - len(wins) - len(rest)
    outlook = Outlook(fmean(worths), len(wins) / len(worths), lost / len(worths))
    sign = -1 if rules.best == "lowest" else 1
    if goal is Goal.WIN or not rest:
        prize = sign * fmean(wins) if wins and goal is Goal.WIN else None
        return outlook._replace(aim=fmean(rest) if rest and rules.aim else None, prize=prize)
    if goal is Goal.SCORE:
        return outlook._replace(score=sign * fmean(rest))
    partners = state.players // (rules.teams or state.players)
    return outlook._replace(lead=fmean(rest) / max(1, state.players - partners))


def is_behind(worths: Sequence[int], best: Sequence[int]) -> bool:
    """Whether the gap is more than the luck of the guesses. Of a few guesses, less proof is asked."""
    gaps = [_points(ahead) - _points(worth) for worth, ahead in zip(worths, best, strict=False)]
    errors = 3 if len(gaps) >= _MANY_GUESSES else 1
    return fmean(gaps) > errors * stdev(gaps) / math.sqrt(len(gaps))


def in_words(outlooks: Sequence[Outlook]) -> list[str]:
    """Of the answers to one choice. Draws and the size of a win are told only where they set answers apart."""
    has_draws = any(round(each.won + each.lost, 2) < 1 for each in outlooks)
    prizes_differ = len({round(each.prize) for each in outlooks if each.prize is not None}) > 1
    return [_in_words(each, has_draws, prizes_differ) for each in outlooks]


def _in_words(outlook: Outlook, has_draws: bool, prizes_differ: bool) -> str:
    shares = {"wins": outlook.won, "loses": outlook.lost}
    ends = [f"{word} {max(share, 0.01):.0%}" for word, share in shares.items() if share]
    if outlook.lead is not None:
        gap = f"{'trails' if outlook.lead < 0 else 'leads'} by {abs(outlook.lead):,.1f}"
        return ", ".join([gap if round(outlook.lead, 1) else "about level", *ends])
    if outlook.score is not None:
        return f"scores {outlook.score:z,.1f}"
    if outlook.aim is not None:
        return ", ".join([f"aim {outlook.aim:z,.0f}", *ends])
    words = f"wins {outlook.won:.0%}"
    if prizes_differ and outlook.prize is not None:
        words += f" with a score of {outlook.prize:,.0f}"
    return f"{words}, loses {outlook.lost:.0%}" if has_draws else words


def _points(worth: int) -> int:
    return math.ceil(worth / POINT)
