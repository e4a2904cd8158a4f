"""Say where each entry of a menu would lead, leaving out what they all share."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.game.parts import Choice, Preview
from etchdsl.session.folding import MOST_PREVIEWED
from etchdsl.session.menu import Menu


class Previews(NamedTuple):
    wordings: list[list[str]]  # ever shorter, each with a text for every entry; none if all are alike
    common: list[str]  # if all are alike: what every one would change


def compared(menu: Menu, entries: Sequence[Choice]) -> Previews:
    if len(menu.keys) == 1 or not 0 < len(entries) <= MOST_PREVIEWED:
        return Previews([], [])
    previews = [menu.state.preview(entry) for entry in entries]
    wordings = _with_removals(previews)
    if any(wordings[0]):
        # A shorter wording must still tell apart the entries that the longest does.
        return Previews([each for each in wordings if len(set(each)) == len(set(wordings[0]))], [])
    shown = menu.state.view(menu.question.seat).shown
    present = [f"{label}: {thing}" if label else thing for label, thing in shown]
    return Previews([], [line for line in previews[0].shown if line not in present])


def _with_removals(previews: Sequence[Preview]) -> list[list[str]]:
    """A text that only some answers remove is told of there, and not by those that leave it."""
    removed = _differing([preview.gone for preview in previews])
    at_stake = {line for lines in removed for line in lines}
    wordings = _wordings([[line for line in preview.shown if line not in at_stake] for preview in previews])
    notes = [[f'no longer "{line.removesuffix(".")}"' for line in lines] for lines in removed]
    return [
        ["; ".join(filter(None, [words, *note])) for words, note in zip(wording, notes, strict=True)]
        for wording in wordings
    ]


def _wordings(shown: Sequence[list[str]]) -> list[list[str]]:
    """The texts that differ, the clauses that differ, and their gist."""
    texts = _differing(shown)
    clauses = _differing([[part for line in lines for part in re.split(r"[:;,.] +", line)] for lines in texts])
    tails = [{clause: _tail(clause) for clause in each} for each in clauses]
    common = set.intersection(*(set(each.values()) for each in tails)) if tails else set()
    gist = [[c.removesuffix(tail) if tail in common else c for c, tail in each.items()] for each in tails]
    curt = [[clause if re.search(r"\d", clause) else clause.split()[0] for clause in each if clause] for each in gist]
    shorter = ([", ".join(each) for each in form] for form in (clauses, gist, curt))
    return [["; ".join(each) for each in texts], *shorter]


def _differing(lists: Sequence[list[str]]) -> list[list[str]]:
    common = set.intersection(*map(set, lists))
    return [[item for item in each if item not in common] for each in lists]


def _tail(clause: str) -> str:
    """Of "Speed 4 against 6", all after the first number."""
    match = re.fullmatch(r"\D+ -?\d+( .*\d.*)", clause)
    return match[1] if match else ""
