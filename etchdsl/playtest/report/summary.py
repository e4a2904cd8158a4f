"""A study's findings in their order, for the terminal and as JSON."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from etchdsl.diagnostics import printable
from etchdsl.playtest import tournament
from etchdsl.playtest.estimates import Estimate, rate
from etchdsl.playtest.report import balance_findings, card_findings, rule_findings
from etchdsl.playtest.report.finding import Finding, Rank
from etchdsl.playtest.report.study import Study
from etchdsl.playtest.report.weights import Weight
from etchdsl.playtest.wording import bold, figures, sentences, wrapped

MOST_HEADLINES = {Rank.DEAD_RULE: 3, Rank.OPTION: 3, Rank.NO_CHOICE: 2, Rank.CARD_USE: 2}


def findings(study: Study) -> list[Finding]:
    found = list(balance_findings.faults(study))
    if study.main.finished_games:
        found += balance_findings.find(study)
        found += card_findings.find(study)
        # `etch check` has told of some already.
        warned = {(each.place.file, each.place.line) for each in study.game.report.diagnostics}
        found += [each for each in rule_findings.find(study) if not each.place or each.place[:2] not in warned]
    return sorted(found, key=lambda finding: finding.rank)


def headlines(found: list[Finding]) -> list[Finding]:
    """The findings that open the page. The rest stand in their sections."""
    top = []
    for rank, group in groupby(found, lambda finding: finding.rank):
        if rank < Rank.NOTE:
            top += list(group)[: MOST_HEADLINES.get(rank)]
    return top


def shortfall(study: Study) -> str:
    effect = "So parts may be missing, and intervals are wider."
    return f"Some games were not played, as {study.cut_short}. {effect}" if study.cut_short else ""


def haste(study: Study) -> str:
    return "To play games enough, the bots that weighed the cards searched less than usual." if study.haste else ""


def as_text(study: Study, found: list[Finding]) -> Iterator[str]:
    yield bold(printable(f"{study.game.title}: findings from {study.played:,} games"))
    yield ""
    if remarks := sentences(shortfall(study), haste(study)):
        yield from [*wrapped(remarks), ""]
    for finding in headlines(found):
        depends = " (depends on the bot)" if finding.opinion and finding.opinion.differs else ""
        worths = f" {finding.detail}" if finding.section == "weights" else ""
        yield from wrapped(printable(finding.headline + depends + worths), "- ")


def as_json(study: Study, found: list[Finding]) -> dict[str, Any]:
    top = headlines(found)
    return {
        "games": study.main.games,
        "played": study.played,
        "findings": [_finding(finding) for finding in top],
        "notes": [_finding(finding) for finding in found if finding not in top],
        "cards": [_card(study, weight) for weight in study.weights],
        "haste": study.haste,
        "unweighed": study.unweighed,
        "strategies": study.tournament and tournament.summary(study.tournament),
        "cut_short": bool(study.cut_short),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "section": finding.section,
        "headline": finding.headline,
        "detail": finding.detail,
        "place": finding.place and str(finding.place),
        "depends_on_bot": finding.opinion and finding.opinion.differs,
        "commands": finding.commands,
    }


def wins_with(study: Study, card: str) -> tuple[Estimate | None, ...]:
    """The win rate of the seats that had a card on offer, and of those that took it."""
    counts = study.main.counts
    cases = {sort: counts.of(sort, card).times for sort in ("had", "took")}
    telling = range(1, study.main.finished_games * len(study.main.seats))  # what every seat always has says nothing
    wins = {sort: counts.of("won with", sort, card).times for sort in cases}
    return tuple(rate(wins[sort], cases[sort]) if cases[sort] in telling else None for sort in cases)


def _card(study: Study, weight: Weight) -> dict[str, Any]:
    card = weight.factor.card
    had, took = wins_with(study, card)
    parts = [each for each in study.figures if each.factor.card == card]
    return {
        "id": card,
        "kind": weight.factor.kind,
        **_worth(weight),
        "stands_out": weight.stands_out,
        "figures": [{"name": each.factor.figure, **_worth(each), "clear": each.sure.clear} for each in parts],
        **figures("win_rate_offered", had),
        **figures("win_rate_taken", took),
    }


def _worth(weight: Weight) -> dict[str, float]:
    return dict(zip(("worth", "low", "high"), weight.worth, strict=True))
