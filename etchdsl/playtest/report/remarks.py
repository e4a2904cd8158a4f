"""What a report has to say, one remark at a time, and whether the other bots bear it out."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from etchdsl.bots.batches import Job
from etchdsl.diagnostics import Place, printable
from etchdsl.playtest.replays import replay_command
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study
from etchdsl.playtest.wording import plain, unfilled


class Rank(IntEnum):
    """The order of the findings. Those from NOTE on stand only in their own section."""

    FAULT = 0
    TOWERING = 1
    NO_SKILL = 2
    LOPSIDED = 3
    DEAD_RULE = 4
    OVERVIEW = 5
    OPTION = 6
    WEIGHT = 7
    LOSSES = 8
    NO_CHOICE = 9
    CARD_USE = 10
    NOTE = 11


class Opinion(NamedTuple):
    """What another bot makes of a remark."""

    differs: bool
    text: str


class Remark(NamedTuple):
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


def opens(study: Study, job: Job, number: int | None) -> tuple[str, ...]:
    return () if number is None else (printable(replay_command(study.name, job, number)),)


def second_opinion(
    study: Study, judge: Callable[[str, Run], Opinion | None], random_too: bool = False
) -> Opinion | None:
    """`judge` gives None where a bot's games are too few to say. One bot that differs outweighs one that agrees."""
    bots = [bot for bot in reversed(study.by_bot) if bot != study.bot and (random_too or bot != "random")]
    opinions = [opinion for bot in bots if (opinion := judge(bot, study.by_bot[bot]))]
    return max(opinions, key=lambda opinion: opinion.differs, default=None)


def agrees(bot: str) -> Opinion:
    return Opinion(False, f"The {bot} bot agrees.")


def quoted(text: str) -> str:
    """A prompt or an answer of the rules."""
    return f"“{unfilled(text)}”"


def value_name(study: Study, value: object) -> str:
    card = study.inventory.cards.get(str(value))
    return card.title if card else plain(value)


def points(difference: float) -> str:
    size = abs(difference) * 100
    text = f"{size:.0f}" if size >= 3 else f"{size:.1f}"
    return f"{text} points"
