"""Find reasons not to trust the bots' play. Every command that reports their figures tells them."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean, pvariance
from typing import NamedTuple

from etchdsl.bots.batches import Batch
from etchdsl.bots.goals import Goal, goal_of
from etchdsl.bots.searcher import Searches
from etchdsl.diagnostics import counted
from etchdsl.game import Game
from etchdsl.playtest.progress import progress
from etchdsl.playtest.totals import Totals
from etchdsl.playtest.workers import Workers

AIMLESS = 0.6  # bots to which this share of the choices look alike are close to random players
LITTLE = 0.2  # a gain on random play, in standard deviations of one game. It turns 50% of wins into 60%
FEWEST_DEALS = 20  # a shorter run is too short to judge the bots by
DEALS = (8, 20, 50, 150, 400)  # the trial stops at the first of these that clears the bot


class Result(NamedTuple):
    """Of one game, for one seat."""

    won: bool
    drawn: bool
    score: int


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
    return Doubts(_random_answers(pooled.searches), " ".join([*signs, _advice(game)]) if signs else "")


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
    seat, most, played = run.job.bots.index(bot), min(run.games, DEALS[-1]), 0
    rivals = 0 if game.rules.together else ~game.plan.layout.team(seat)
    own: list[Result] = []
    random: list[Result] = []
    with progress(2 * most, "Checking") as advance:
        for deals in sorted({min(deals, most) for deals in DEALS}):
            for results, at_random in (own, rivals), (random, -1):
                job = run.job._replace(at_random=at_random, muted=run.job.channels)
                for more in workers.play(job, deals - played, partial(_results, seat), played, advance):
                    results += more
            played = deals
            gain = _gain(game, own, random) if own and random else math.inf  # faults are told elsewhere
            if gain - 2 * math.sqrt(2 / deals) > LITTLE:  # by two standard errors
                return ""
    if gain >= LITTLE:
        return ""
    figures = f"it {_in_words(game, own)}, and random play in its place {_in_words(game, random)}"
    return f"The {bot} bot is little better than random here: on {played:,} deals {figures}."


def _results(seat: int, batch: Batch) -> list[Result]:
    rows = enumerate(zip(batch.winners, batch.drawn, batch.scores[seat], strict=True), batch.first)
    finished = (row for number, row in rows if number not in batch.faults)
    return [Result(bool(winners >> seat & 1), bool(drawn), score) for winners, drawn, score in finished]


def _gain(game: Game, own: list[Result], random: list[Result]) -> float:
    """In score, or in wins if that is more and the bots play to win."""

    def by(figure: Callable[[Result], float]) -> float:
        ours, theirs = ([float(figure(result)) for result in results] for results in (own, random))
        gap, spread = fmean(ours) - fmean(theirs), math.sqrt((pvariance(ours) + pvariance(theirs)) / 2)
        return gap / max(spread, 1e-9)

    by_score = by(lambda result: -result.score if game.rules.best == "lowest" else result.score)
    if goal_of(game) is Goal.SCORE:
        return by_score
    return max(by_score, by(lambda result: result.won + result.drawn / 2))


def _in_words(game: Game, results: list[Result]) -> str:
    wins = f"wins {fmean(result.won for result in results):.0%}"
    if "score" not in game.rules.values:
        return wins
    return f"{wins} and scores {fmean(result.score for result in results):z,.1f}"


def _advice(game: Game) -> str:
    if game.rules.aim:
        remedy = "Let `bots aim for` count more of what a good player wants, or let the bots look further ahead."
    else:
        remedy = (
            "Let the bots learn for longer, with `etch train --minutes N`, or give them hints in the rules:"
            " `bots aim for FORMULA` and `bots look ahead to the end of PHASE`."
        )
    verdict = "Unless luck decides this game, these figures say little about how people would fare."
    return f"{verdict} {remedy} docs/bots.md explains the hints."
