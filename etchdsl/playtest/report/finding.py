"""One thing that a report has to say, and whether the other bots bear it out."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from etchdsl.diagnostics import Place
from etchdsl.playtest.estimates import Estimate
from etchdsl.playtest.report.counts import Key
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study
from etchdsl.playtest.wording import roughly

ENOUGH = 20  # games in which something was possible, before its absence means anything
VAGUE = 0.35  # an interval this wide agrees with anything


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


def opinion_on_share(study: Study, share_in: Callable[[Run], Estimate], words: str = "has it at") -> Opinion | None:
    def judge(bot: str, other: Run) -> Opinion | None:
        theirs = share_in(other)
        if not theirs.overlaps(share_in(study.main)):
            return Opinion(True, f"The {bot} bot {words} {roughly(theirs)}.")
        return agrees(bot) if theirs.high - theirs.low < VAGUE else None

    return second_opinion(study, judge)


def opinion_on_rate(study: Study, hit: Key, chance: Key, does: str) -> Opinion | None:
    return opinion_on_share(study, lambda run: run.counts.of(*hit).out_of(run.counts.of(*chance)), f"{does} in")
