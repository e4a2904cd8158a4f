"""Say where each entry of a menu would lead, leaving out what none of them changes."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.game.parts import CardView, Preview
from etchdsl.game.phrases import Phrase, clauses, joined, phrase, without_full_stop
from etchdsl.session.folding import MOST_PREVIEWED
from etchdsl.session.menu import Menu

_Texts = list[list[Phrase]]  # for each entry, the pieces of its preview
_EFFORT = 5_000_000  # the cells of all the positions that are tried for one menu
_MOST_LISTED = 10_000  # each preview lists the whole menu again
_FEWEST_CELLS = 1250  # a smaller position is no quicker to play on


class Previews(NamedTuple):
    """What is said of an entry goes by its key in the menu."""

    wordings: list[dict[str, Phrase]]  # ever shorter; none if the entries are all alike
    common: list[Phrase]  # if they are all alike: what each would change
    cards: dict[str, CardView]  # at the level to which an entry would bring its card
    unfinished: set[str]  # the texts on the table that tell of half a play


def compared(menu: Menu) -> Previews:
    state, keys = menu.state, menu.keys
    is_too_wide = len(keys) > MOST_PREVIEWED or len(keys) * len(state.choices) > _MOST_LISTED
    if len(menu.whole.items) == 1 or not keys or is_too_wide:
        return Previews([], [], {}, set())
    ahead = _EFFORT // max(len(state.cells), _FEWEST_CELLS) // len(keys)
    previews = [state.preview(entry, ahead) for entry in keys.values()]
    cards = {key: each.card for key, each in zip(keys, previews, strict=True) if each.card}
    present = [joined(": ", [label, text]) for label, text in menu.view.shown if isinstance(text, Phrase)]
    far = [each for each in previews if each.caveat or each.ends > 1]
    unfinished = {str(line) for each in far for line in present if line not in each.shown}
    if len({(*each.shown, "", *each.gone) for each in previews}) == 1:
        common = [line for line in previews[0].shown if line not in present]
        common[:1] = [_with_caveat(previews[0], line) for line in common[:1]]
        is_whole = len(keys) == len(menu.items) > 1  # or some answers were not previewed
        return Previews([], common if is_whole else [], cards, unfinished)
    # A text as it stands is no rival to a best end if a draw comes first, and no news if most answers leave it so.
    idle = [not each.gone and set(each.shown) <= set(present) for each in previews]
    is_mostly_idle = not unfinished and 2 * sum(idle) > len(idle)
    wordings = [
        {
            key: Phrase()
            if is_idle and (is_mostly_idle or (unfinished and preview.cut_short))
            else _with_caveat(preview, words)
            for key, preview, words, is_idle in zip(keys, previews, wording, idle, strict=True)
        }
        for wording in _wordings(previews, present)
    ]
    return Previews(wordings, [], cards, unfinished)


def _with_caveat(preview: Preview, words: Phrase) -> Phrase:
    return joined(" ", [preview.caveat, words]) if words else words


def _wordings(previews: Sequence[Preview], present: list[Phrase]) -> list[list[Phrase]]:
    """The texts that tell something, the clauses that do, their gist, and a word of each.

    A text that only some answers remove is told of there, and not by those that leave it.
    """
    removed = _telling([preview.gone for preview in previews], present)
    at_stake = {line for lines in removed for line in lines}
    texts = _telling([[line for line in each.shown if line not in at_stake] for each in previews], present)
    as_clauses = [[part for line in lines for part in clauses(line)] for lines in (present, *texts)]
    parts = _telling(as_clauses[1:], as_clauses[0])
    gist = _without_common_tails(parts)
    curt = [list(map(_curt, each)) for each in gist]
    notes = [[phrase('no longer "', without_full_stop(line), '"') for line in each] for each in removed]

    def worded(separator: str, form: _Texts) -> list[Phrase]:
        pairs = zip(form, notes, strict=True)
        return [joined("; ", [joined(separator, pieces), *note]) for pieces, note in pairs]

    wordings = [worded("; ", texts), worded(", ", parts), worded(", ", gist), worded(", ", curt)]
    return [each for each in wordings if len(set(each)) == len(set(wordings[0]))]  # they must tell as many apart


def _telling(texts: _Texts, present: list[Phrase]) -> _Texts:
    """Without what all share with the table as it stands."""
    common = set(present).intersection(*texts)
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
