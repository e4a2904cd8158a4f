"""Say where each entry of a menu would lead, leaving out what they all share."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.game.parts import Choice, Preview
from etchdsl.game.phrases import Phrase, clauses, joined, phrase, without_full_stop
from etchdsl.session.folding import MOST_PREVIEWED
from etchdsl.session.menu import Menu

Wording = list[Phrase]  # a preview for each entry
_Texts = list[list[Phrase]]  # for each entry, the pieces of its preview


class Previews(NamedTuple):
    wordings: list[Wording]  # ever shorter; none if the entries are all alike
    common: list[Phrase]  # if they are all alike: what each would change


def compared(menu: Menu, entries: Sequence[Choice]) -> Previews:
    if len(menu.keys) == 1 or not 0 < len(entries) <= MOST_PREVIEWED:
        return Previews([], [])
    previews = [menu.state.preview(entry) for entry in entries]
    wordings = _wordings(previews)
    if any(wordings[0]):
        distinct = len(set(wordings[0]))  # a shorter wording must tell as many apart
        return Previews([each for each in wordings if len(set(each)) == distinct], [])
    shown = menu.state.view(menu.question.seat).shown
    present = [f"{label}: {thing}" if label else thing for label, thing in shown]
    return Previews([], [line for line in previews[0].shown if line not in present])


def _wordings(previews: Sequence[Preview]) -> list[Wording]:
    """The texts that differ, the clauses that differ, their gist, and a word of each.

    A text that only some answers remove is told of there, and not by those that leave it.
    """
    removed = _differing([preview.gone for preview in previews])
    at_stake = {line for lines in removed for line in lines}
    texts = _differing([[line for line in each.shown if line not in at_stake] for each in previews])
    parts = _differing([[part for line in lines for part in clauses(line)] for lines in texts])
    gist = _without_common_tails(parts)
    curt = [list(map(_curt, each)) for each in gist]
    notes = [[phrase('no longer "', without_full_stop(line), '"') for line in each] for each in removed]

    def worded(separator: str, form: _Texts) -> Wording:
        pairs = zip(form, notes, strict=True)
        return [joined("; ", [joined(separator, pieces), *note]) for pieces, note in pairs]

    return [worded("; ", texts), worded(", ", parts), worded(", ", gist), worded(", ", curt)]


def _differing(texts: _Texts) -> _Texts:
    common = set.intersection(*map(set, texts))
    return [[piece for piece in each if piece not in common] for each in texts]


def _without_common_tails(texts: _Texts) -> _Texts:
    halves = [{clause: _halves(clause) for clause in each} for each in texts]
    common = set.intersection(*({tail for _, tail in each.values()} for each in halves))
    return [[head if tail in common else c for c, (head, tail) in each.items()] for each in halves]


def _halves(clause: Phrase) -> tuple[Phrase, Phrase]:
    """Of "Speed 4 against 6", "Speed 4" and what that is set against."""
    kinds = [span.kind for span in clause.spans]
    end = kinds.index("number") + 1 if "number" in kinds else 0
    head, tail = Phrase(clause.spans[:end]), Phrase(clause.spans[end:])
    is_comparison = end > 1 and tail.startswith(" ") and _has_digits(tail)
    return (head, tail) if is_comparison else (clause, Phrase())


def _curt(clause: Phrase) -> Phrase:
    return clause if _has_digits(clause) else phrase(*clause.split()[:1])


def _has_digits(words: str) -> bool:
    """The rules may write a number out, as in "Strength {strength} of 20"."""
    return any(letter.isdecimal() for letter in words)
