"""Find reasons not to trust the bots' play. Every command that reports their figures tells them."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean, pvariance
from typing import NamedTuple

from etchdsl.bots.goals import Goal, goal_of
from etchdsl.bots.searcher import Searches
from etchdsl.diagnostics import counted
from etchdsl.game import Game
from etchdsl.playtest.progress import progress
from etchdsl.playtest.totals import Totals, whole
from etchdsl.playtest.workers import Workers

AIMLESS = 0.6  # bots to which this share of the choices look alike are close to random players
LITTLE = 0.2  # a gain on random play, in standard deviations of one game. It turns 50% of wins into 60%
FEWEST_DEALS = 20  # a shorter run is too short to judge the bots by
DEALS = (8, 20, 50, 150, 400)  # the trial stops at the first of these that clears the bot


class Doubts(NamedTuple):
    """A few sentences for each, or none."""

    random_answers: str = ""
    weakness: str = ""

    @property
    def said(self) -> list[str]:
        return [doubt for doubt in self if doubt]


def doubts(workers: Workers, game: Game, runs: Sequence[Totals], try_them: bool = True) -> Doubts:
    """To `try_them`, the first run's bots are set against random play."""
    first, pooled = runs[0], Totals(runs[0].job)
    for run in runs:
        pooled.add(run)
    if not pooled.finished_games or not pooled.searches.made:
        return Doubts()
    bots = [bot for bot in dict.fromkeys(first.job.bots) if bot != "random"]
    is_long_enough = try_them and first.finished_games >= FEWEST_DEALS
    signs = [sign for bot in bots if is_long_enough and (sign := _trial(workers, game, first, bot))]
    if (pooled.aimless or 0) >= AIMLESS:
        sign = f"in {pooled.aimless:.0%} of their choices, all answers looked alike"
        signs.insert(0, f"The bots cannot tell good play from bad here: {sign}.")
    if first.job.lore and first.job.lore.improving:
        signs.append("The bots were still improving fast when their learning stopped.")
    return Doubts(_random_answers(pooled.searches), " ".join([*signs, advice(game)]) if signs else "")


def _random_answers(searches: Searches) -> str:
    if not searches.stumped:
        return ""
    return (
        f"The bots answered {searches.stumped:,} of their {counted(searches.made, 'choice')} at random. They found"
        " no way that the hidden things could be. docs/secrets.md says when that happens."
    )


def _trial(workers: Workers, game: Game, run: Totals, bot: str) -> str:
    """Set a bot against random play in its seat, on the same deals, with any rivals playing at random.

    Gives words only if it does little better. It takes no more deals than the run did.
    """
    seat, most = run.job.bots.index(bot), min(run.games, DEALS[-1])
    rivals = 0 if game.rules.together else ~game.plan.layout.team(seat)
    own, random = (Totals(run.job._replace(at_random=seats, muted=run.job.channels)) for seats in (rivals, -1))
    with progress(2 * most, "Checking") as advance:
        for deals in sorted({min(deals, most) for deals in DEALS}):
            for side in own, random:
                for batch in workers.play(side.job, deals - side.games, whole, side.games, advance):
                    side.add_batch(batch)
            gain = _gain(game, own, random, seat + 1) if own.finished_games and random.finished_games else math.inf
            if gain - 2 * math.sqrt(2 / deals) > LITTLE:  # by two standard errors
                return ""
    if gain >= LITTLE:
        return ""
    figures = f"it {_in_words(game, own, seat + 1)}, and random play in its place {_in_words(game, random, seat + 1)}"
    return f"The {bot} bot is little better than random here: on {most:,} deals {figures}."


def _gain(game: Game, own: Totals, random: Totals, seat: int) -> float:
    """In score, or in wins if that is more and the bots play to win."""

    def by(figure: Callable[[Totals], Counter[int]]) -> float:
        ours, theirs = (list(figure(side).elements()) for side in (own, random))
        gap, spread = fmean(ours) - fmean(theirs), math.sqrt((pvariance(ours) + pvariance(theirs)) / 2)
        return gap / max(spread, 1e-9)

    def results(side: Totals) -> Counter[int]:
        return Counter({1: side.wins[seat], 0: side.draws, -1: side.finished_games - side.wins[seat] - side.draws})

    by_score = by(lambda side: side.scores_by_seat[seat]) * (-1 if game.rules.best == "lowest" else 1)
    return by_score if goal_of(game) is Goal.SCORE else max(by_score, by(results))


def _in_words(game: Game, side: Totals, seat: int) -> str:
    wins, score = f"wins {side.win_rate(seat).value:.0%}", side.mean_score(seat)
    return f"{wins} and scores {score.value:z,.1f}" if score and "score" in game.rules.values else wins


def advice(game: Game) -> str:
    if game.rules.aim:
        remedy = "Let `bots aim for` count more of what a good player wants, or let the bots look further ahead."
    else:
        remedy = (
            "Let the bots learn for longer, with `etch train --minutes N`, or give them hints in the rules:"
            " `bots aim for FORMULA` and `bots look ahead to the end of PHASE`."
        )
    verdict = "Unless luck decides this game, these figures say little about how people would fare."
    return f"{verdict} {remedy} docs/bots.md explains the hints."
