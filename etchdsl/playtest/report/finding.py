"""One thing that a report has to say, and whether the other bots bear it out."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from etchdsl.diagnostics import Place
from etchdsl.playtest.estimates import rate
from etchdsl.playtest.report.counts import Key
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study
from etchdsl.playtest.wording import percent

ENOUGH = 20  # games in which something was possible, before its absence means anything
CLAIM_RISK = 0.0075  # for each of seats, skill, options and picks. With the cards' risk, they make 1 in 20
ALIKE = 0.05  # two bots whose rates lie this close agree


class Rank(IntEnum):
    """The order of the findings. Those from NOTE on stand only in their own section."""

    FAULT = 0
    NO_SKILL = 1
    LOPSIDED = 2
    STANDS_OUT = 3
    DEAD_RULE = 4
    OVERVIEW = 5
    STRATEGY = 6
    OPTION = 7
    LOSSES = 8
    NO_CHOICE = 9
    CARD_USE = 10
    NOTE = 11


class Opinion(NamedTuple):
    """What another bot makes of a finding."""

    differs: bool
    text: str


class Finding(NamedTuple):
    rank: Rank
    section: str
    headline: str
    detail: str = ""
    commands: tuple[str, ...] = ()  # they open a game that shows it
    place: Place | None = None
    opinion: Opinion | None = None

    @property
    def is_warning(self) -> bool:
        return self.rank <= Rank.DEAD_RULE


Judge = Callable[[str, Run], Opinion | None]  # gives None where a bot's games are too few to say


def second_opinion(study: Study, judge: Judge, random_too: bool = False) -> Opinion | None:
    """One bot that differs outweighs one that agrees."""
    left_out = {study.bot} if random_too else {study.bot, "random"}
    bots = [bot for bot in reversed(study.by_bot) if bot not in left_out]
    opinions = [opinion for bot in bots if (opinion := judge(bot, study.by_bot[bot]))]
    return max(opinions, key=lambda opinion: opinion.differs, default=None)


def agrees(bot: str) -> Opinion:
    return Opinion(False, f"The {bot} bot agrees.")


def opinion_on_rate(study: Study, hit: Key, chance: Key, does: str) -> Opinion | None:
    """For a rate near never or always. A game's choices are alike, so the interval counts games."""
    ours = study.main.counts.of(*hit).times / study.main.counts.of(*chance).times

    def judge(bot: str, run: Run) -> Opinion | None:
        chances = run.counts.of(*chance)
        if chances.games < ENOUGH / 2:
            return None
        theirs = run.counts.of(*hit).times / chances.times
        if abs(theirs - ours) <= ALIKE:
            return agrees(bot)
        if rate(round(theirs * chances.games), chances.games).holds(ours):
            return None
        return Opinion(True, f"The {bot} bot {does} {percent(theirs)} of the time.")

    return second_opinion(study, judge)
