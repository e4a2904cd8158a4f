"""A comparison as people read it, and as JSON."""

import math
import textwrap
from collections.abc import Iterator
from typing import Any

from etchdsl.diagnostics import counted, printable
from etchdsl.game.differences import card_differences, rule_differences
from etchdsl.playtest.comparison import Comparison, Measure
from etchdsl.playtest.replays import replay_command, settings
from etchdsl.playtest.versions import Version
from etchdsl.playtest.wording import bold, conditions, percent, steps, table, unfilled, wrapped

DIFFERENCES_SHOWN, LINES_SHOWN = 20, 4
NAME_WIDTH = 30  # so that the table fits 80 columns
FLAT = 0.02  # win rates this near to never or always leave a change no room to show


def differences(before: Version, after: Version) -> Iterator[str]:
    cards = card_differences(before.game, after.game)
    rules = rule_differences(before.game, after.game)
    yield f"{bold('Before')}  {printable(before.label)}"
    yield f"{bold('After')}   {printable(after.label)}"
    yield ""
    yield bold("What differs") if cards or rules else "Nothing differs in the cards or the rules."
    for card in cards[:DIFFERENCES_SHOWN]:
        yield f"  {card.sentence}"
    for rule in rules[:DIFFERENCES_SHOWN]:
        yield f"  {rule.sentence.removesuffix('.')} ({printable(rule.place.file)}:{rule.place.line})."
        for sign, lines in (("-", rule.old), ("+", rule.new)):
            yield from (f"    {sign} {line}" for line in lines[:LINES_SHOWN])
            if len(lines) > LINES_SHOWN:
                yield f"    {sign} ... and {counted(len(lines) - LINES_SHOWN, 'more line')}"
    if more := len(cards[DIFFERENCES_SHOWN:]) + len(rules[DIFFERENCES_SHOWN:]):
        yield f"  ... and {more:,} more. --json lists them all."
    yield ""


def result(comparison: Comparison, before: Version, after: Version) -> Iterator[str]:
    earlier, later = comparison.before.job, comparison.after.job
    deals = counted(comparison.before.games, "deal")
    given = conditions(later._replace(changes=()))
    yield bold(f"{printable(after.game.title)}: {deals}, each played both ways ({given})")
    for side, one, other in (("before", earlier, later), ("after", later, earlier)):
        if own := [setting for setting in settings(one.options) if setting not in settings(other.options)]:
            yield printable(f"Only the version {side} has {', '.join(own)}.")
    yield ""
    if not comparison.pairs:
        yield "No deal was finished by both versions, so there is nothing to compare."
        return
    yield from (bold(line) for line in wrapped(_verdict(comparison)))
    yield from wrapped(" ".join(_reasons(comparison)))
    yield ""
    yield from _in_play(comparison)
    if comparison.identical:
        return
    yield from _table(comparison)
    yield from _card_use(comparison, before, after)
    turned = [("before", before, comparison.before, comparison.lost)]
    turned += [("after", after, comparison.after, comparison.gained)]
    for side, version, run, which in turned:
        if (number := run.example(which)) is not None and version.revision is None:
            yield f"To see a deal that is won only {side} the change:"
            yield f"  {printable(replay_command(version.name, run.job, number))}"


def _in_play(comparison: Comparison) -> Iterator[str]:
    for place, share in comparison.in_play[:LINES_SHOWN]:
        how_often = f"{percent(share) if share else 'none'} of the first {counted(comparison.watched, 'deal')}"
        yield from wrapped(printable(f"The change at {place.file}:{place.line} came into play in {how_often}."))
    if comparison.in_play:
        yield ""


def _card_use(comparison: Comparison, before: Version, after: Version) -> Iterator[str]:
    """The changed cards, and those whose use clearly moved."""
    changed = {card.id for card in card_differences(before.game, after.game)}
    titles = before.game.naming.titles | after.game.naming.titles
    shown = [use for use in comparison.card_use if use.difference.clear or use.name in changed]
    if shown:
        rows = [[printable(titles[use.name])[:NAME_WIDTH], *_cells(use)] for use in shown[:DIFFERENCES_SHOWN]]
        headings = ["Times picked a game", "Before", "After", "Change", "Interval", ""]
        yield from ["", *table([headings, *rows], notes=1), ""]


def _table(comparison: Comparison) -> Iterator[str]:
    rows = [["", "Before", "After", "Change", "Interval", ""]]
    for measure in [comparison.win_rate, *comparison.others]:
        *lines, last = textwrap.wrap(unfilled(measure.name), NAME_WIDTH, subsequent_indent="  ")
        rows += [[line, "", "", "", "", ""] for line in lines]
        rows.append([last, *_cells(measure)])
    yield from table(rows, notes=1)
    yield ""
    if comparison.others:
        note = "The intervals under the first are wider, as so many figures are tested at once."
        moved = any(other.difference.clear for other in comparison.others)
        yield from wrapped(note if moved else f"Nothing else clearly moved. {note}")
    if (gain := comparison.pairing_gain) and gain >= 1.1:
        yield from wrapped(f"On unrelated deals, this precision would take {gain:,.1f} times as many games.")


def _verdict(comparison: Comparison) -> str:
    rate = comparison.win_rate
    subject = "The win rate" if rate.name == "Win rate" else rate.name
    if comparison.identical:
        return "No difference showed: every deal came out the same both ways."
    figures = f"{rate.before:.1%} before and {rate.after:.1%} after"
    if rate.difference.clear:
        return f"{subject} is {rate.difference.verdict}: {figures}."
    return f"Can't tell whether {subject[0].lower()}{subject[1:]} moved: {figures}."


def _reasons(comparison: Comparison) -> Iterator[str]:
    rate = comparison.win_rate
    value, low, high = steps(rate.difference)
    gained, lost = int(comparison.gained.sum()), int(comparison.lost.sum())
    if gained or lost:
        yield f"The change is {value} points, with a 95% interval of {low} to {high}."
        yield f"Of the deals, {gained:,} turned into wins and {lost:,} stopped being wins."
    else:
        if not comparison.identical:
            yield "No deal turned from won to lost, or back."
        most = high.lstrip("+")
        yield f"If the change matters at all, it probably moves the win rate by less than {most} points."
    flat = max(rate.before, rate.after) < FLAT or min(rate.before, rate.after) > 1 - FLAT
    if flat and comparison.pairs >= 1 / FLAT:
        way = "lose" if rate.before < FLAT else "win"
        yield f"The bots nearly always {way} here, which can hide a change:"
        yield "try other options, or another --bot."
    elif advice := comparison.advice:
        points = advice.difference * 100
        size = f"{points:.2g}" if points < 10 else f"{points:.0f}"
        yield f"A true change of {size} {'point' if size == '1' else 'points'} would take about"
        yield f"{advice.games:,} games to show: add --games {advice.games}."
    if left_out := comparison.before.games - comparison.pairs:
        yield f"This leaves out {counted(left_out, 'deal')} that a version could not finish."


def _cells(measure: Measure) -> tuple[str, ...]:
    value, low, high = steps(measure.difference, 100 if measure.is_rate else 1)
    form = ".1%" if measure.is_rate else ",.2f"
    verdict = measure.difference.verdict if measure.difference.clear else ""
    interval = f"{low} to {high}" if math.isfinite(measure.difference.high) else "unknown"
    return f"{measure.before:{form}}", f"{measure.after:{form}}", value, interval, verdict


def summary(comparison: Comparison, before: Version, after: Version) -> dict[str, Any]:
    job, advice = comparison.after.job, comparison.advice
    cards = card_differences(before.game, after.game)
    rules = rule_differences(before.game, after.game)
    return _figures(comparison.win_rate) | {
        "seat": comparison.seat,
        "games": comparison.before.games,
        "unfinished": comparison.before.games - comparison.pairs,
        "won_only_before": int(comparison.lost.sum()),
        "won_only_after": int(comparison.gained.sum()),
        "identical": comparison.identical,
        "games_needed": advice and advice.games,
        "games_needed_for": advice and advice.difference,
        "pairing_gain": comparison.pairing_gain,
        "others": [_figures(other) for other in comparison.others],
        "card_use": [_figures(use) for use in comparison.card_use],
        "in_play": [{"place": str(place), "share": share} for place, share in comparison.in_play],
        "cards": [card._asdict() for card in cards],
        "rules": [rule._asdict() | {"place": str(rule.place)} for rule in rules],
        "versions": [before.label, after.label],
        "seed": job.seed,
        "bots": job.bots,
        "options": comparison.before.job.options | job.options,
    }


def _figures(measure: Measure) -> dict[str, Any]:
    value, low, high = (each if math.isfinite(each) else None for each in measure.difference)
    return {
        "name": measure.name,
        "verdict": measure.difference.verdict,
        "before": measure.before,
        "after": measure.after,
        "difference": value,
        "low": low,
        "high": high,
    }
