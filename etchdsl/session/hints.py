"""Rank the answers of a menu as a bot does, from what the seat can know."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.bots.answers import Estimate, hint
from etchdsl.game.parts import Choice
from etchdsl.session.menu import Menu


class Hint(NamedTuple):
    entry: Choice
    standing: str  # against the best answer


def ranked(menu: Menu, seed: int, bot: str) -> list[Hint]:
    """Best first. Nothing if there is only one answer."""
    if len(menu.whole.shown.choices) == 1:
        return []
    by_entry: dict[str, Estimate] = {}
    for estimate in hint(menu.state, seed, bot):
        by_entry.setdefault(menu.entry(estimate.choice).key, estimate)
    weighed = list(by_entry.values())
    return [Hint(menu.entry(each.choice), _standing(each, weighed)) for each in weighed]


def _standing(estimate: Estimate, weighed: Sequence[Estimate]) -> str:
    outlook, rank = estimate.outlook, _rank(estimate, weighed)
    if outlook.aim is None:
        return f"{rank}: {estimate.text}"
    shares = {"wins": outlook.won, "loses": outlook.lost}
    ends = ", ".join(f"{word} {share:.0%}" for word, share in shares.items() if share)
    return f"{rank}: {ends}" if ends else rank


def _rank(estimate: Estimate, weighed: Sequence[Estimate]) -> str:
    """The bots' aim has no unit, so a gap in it is set against the gap from best to worst."""
    this, best = estimate.outlook, weighed[0].outlook
    if estimate.is_best:
        return "equal best" if sum(each.is_best for each in weighed) > 1 else "the best"
    if this.aim is None or best.aim is None or this.aim >= best.aim:
        return "worse"
    worst = min(each.outlook.aim for each in weighed if each.outlook.aim is not None)
    if this.aim == worst:
        return "the worst" if len(weighed) > 2 else "worse"
    share = (best.aim - this.aim) / (best.aim - worst)
    return "nearly as good" if share < 0.1 else "a little worse" if share < 0.35 else "much worse"
