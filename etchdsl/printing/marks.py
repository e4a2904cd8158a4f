"""Set card text that has bold, italic, icons and line breaks."""

import unicodedata
from collections.abc import Sequence

from etchdsl.language.notation import Run
from etchdsl.printing import lettering
from etchdsl.printing.boxes import Box, row, spaced
from etchdsl.printing.fonts import Fonts
from etchdsl.printing.lettering import SPACE, Style
from etchdsl.printing.pictures import Gallery

_WEIGHTS = {(False, False): "plain", (True, False): "bold", (False, True): "italic", (True, True): "bold italic"}
_JOINER = "\u200d"


def paragraphs(fonts: Fonts, gallery: Gallery, runs: Sequence[Run], style: Style, widest: float) -> list[list[Box]]:
    """The words between line breaks, for `flow`."""
    found: list[list[Box]] = [[]]
    for run in _joined_up(runs):
        if run.picture:
            _add(found[-1], [gallery.icon(run.picture, 1.15 * style.size)], widest)
            continue
        for at, line in enumerate(f"{run.text}\n".splitlines()):
            if at:
                found.append([])
            if line[:1].isspace():
                found[-1] = spaced(found[-1], SPACE * style.size)
            words = lettering.words(fonts, line, style._replace(weight=_WEIGHTS[run.bold, run.italic]), widest)
            _add(found[-1], words, widest)
    return [words for words in found if words]


def _joined_up(runs: Sequence[Run]) -> list[Run]:
    """Each run is shaped alone, so an Arabic word whose style changes needs a joiner on either side of the change."""
    found = list(runs[:1])
    for run in runs[1:]:
        last = next((each for each in reversed(found[-1].text) if not unicodedata.combining(each)), " ")
        if _has_form(last, "INITIAL") and _has_form(run.text[:1] or " ", "FINAL"):
            found[-1] = found[-1]._replace(text=found[-1].text + _JOINER)
            run = run._replace(text=_JOINER + run.text)
        found.append(run)
    return found


def _has_form(letter: str, form: str) -> bool:
    try:
        return bool(unicodedata.lookup(f"{unicodedata.name(letter, '')} {form} FORM"))
    except KeyError:
        return False


def _add(words: list[Box], more: list[Box], widest: float) -> None:
    """A line does not break just because the style changes, as between a bold word and its comma."""
    if words and more and not words[-1].space and words[-1].width + more[0].width <= widest:
        more = [row([words.pop(), more[0]])._replace(space=more[0].space), *more[1:]]
    words += more
