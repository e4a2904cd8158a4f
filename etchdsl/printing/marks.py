"""Set card text that has bold, italic, icons and line breaks."""

from collections.abc import Sequence

from etchdsl.language.notation import Run
from etchdsl.printing import boxes
from etchdsl.printing.boxes import SPACE, Box, Style, row, spaced
from etchdsl.printing.fonts import Fonts
from etchdsl.printing.pictures import Gallery

_WEIGHTS = {(False, False): "plain", (True, False): "bold", (False, True): "italic", (True, True): "bold italic"}


def paragraphs(fonts: Fonts, gallery: Gallery, runs: Sequence[Run], style: Style, widest: float) -> list[list[Box]]:
    """The words between line breaks, for `flow`."""
    found: list[list[Box]] = [[]]
    for run in runs:
        if run.picture:
            _add(found[-1], [gallery.icon(run.picture, 1.15 * style.size)], widest)
            continue
        for at, line in enumerate(f"{run.text}\n".splitlines()):
            if at:
                found.append([])
            if line[:1].isspace():
                found[-1] = spaced(found[-1], SPACE * style.size)
            words = boxes.words(fonts, line, style._replace(weight=_WEIGHTS[run.bold, run.italic]), widest)
            _add(found[-1], words, widest)
    return [words for words in found if words]


def _add(words: list[Box], more: list[Box], widest: float) -> None:
    """A line does not break just because the style changes, as between a bold word and its comma."""
    if words and more and not words[-1].space and words[-1].width + more[0].width <= widest:
        more = [row([words.pop(), more[0]])._replace(space=more[0].space), *more[1:]]
    words += more
