"""A study's findings in their order, for the terminal and as JSON."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from etchdsl.diagnostics import printable
from etchdsl.playtest.report import balance_findings, card_findings, rule_findings
from etchdsl.playtest.report.finding import Finding, Rank
from etchdsl.playtest.report.study import Study
from etchdsl.playtest.report.weights import Weight
from etchdsl.playtest.wording import bold, wrapped

MOST_HEADLINES = {Rank.DEAD_RULE: 6, Rank.OPTION: 4, Rank.NO_CHOICE: 3, Rank.CARD_USE: 2}


def findings(study: Study) -> list[Finding]:
    found = list(balance_findings.faults(study))
    if study.main.finished_games:
        found += balance_findings.find(study)
        found += card_findings.find(study)
        found += rule_findings.find(study)
    return sorted(found, key=lambda finding: finding.rank)


def headlines(found: list[Finding]) -> list[Finding]:
    """The findings that open the page. The rest stand in their sections."""
    top = []
    for rank, group in groupby(found, lambda finding: finding.rank):
        if rank < Rank.NOTE:
            top += list(group)[: MOST_HEADLINES.get(rank)]
    return top


def as_text(study: Study, found: list[Finding]) -> Iterator[str]:
    yield bold(printable(f"{study.game.title}: findings from {study.played:,} games"))
    yield ""
    for finding in headlines(found):
        depends = " (depends on the bot)" if finding.opinion and finding.opinion.differs else ""
        yield from wrapped(printable(finding.headline + depends), "- ")


def as_json(study: Study, found: list[Finding]) -> dict[str, Any]:
    top = headlines(found)
    return {
        "games": study.main.games,
        "played": study.played,
        "findings": [_finding(finding) for finding in top],
        "notes": [_finding(finding) for finding in found if finding not in top],
        "weights": [_weight(weight) for weight in study.weights],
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


def _weight(weight: Weight) -> dict[str, Any]:
    return {
        "card": weight.card,
        "weight": weight.worth.value,
        "low": weight.worth.low,
        "high": weight.worth.high,
        "clear": weight.sure.clear,
        "deals": weight.deals,
        "changes": weight.changes,
    }
