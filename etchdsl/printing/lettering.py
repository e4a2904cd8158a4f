"""Make boxes of text. It goes to the canvas as plain strings, so nothing in it can be taken for markup."""

import re
import unicodedata
from functools import partial
from typing import NamedTuple

from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from etchdsl.printing.boxes import Box, row
from etchdsl.printing.colors import INK
from etchdsl.printing.directions import has_backwards
from etchdsl.printing.fonts import Fonts, needs_shaping

CAPITAL = 0.73  # the height of a capital letter, in sizes
SPACE = 0.32  # the width between words
# Chinese and Japanese break between any two characters.
_WIDE = "\u2e80-\u2fff\u3001-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING = "、。，．：；！？」』）ー"
_WORD = re.compile(rf"(?:[{_WIDE}][{_CLOSING}]*|(?:[^\s{_WIDE}]|[\xa0\u202f])+)(\s*)")
_FILL_OVERLAPS = 1  # joined letters overlap, and the usual rule would leave holes there
_VIRAMA = 9  # the class of the marks that join two consonants in the scripts of India


class Style(NamedTuple):
    size: float
    weight: str = "plain"  # or bold, italic, bold italic, title or symbol
    color: str = INK


def line(fonts: Fonts, text: str, style: Style, leading: float = 1.22) -> Box:
    """One line, with its capitals midway up the box."""
    box = _one_way(fonts, style, leading, text, False)
    return row([box._replace(has_backwards=True)]) if has_backwards(text) else box


def words(fonts: Fonts, text: str, style: Style, widest: float | None = None) -> list[Box]:
    """For `flow`. With `widest`, a longer word comes in single letters, unless those might have to join."""
    found = []
    for match in _WORD.finditer(text):
        word = match[0].rstrip()
        boxes = [line(fonts, word, style)]
        if widest is not None and boxes[0].width > widest and not boxes[0].has_backwards:
            boxes = [line(fonts, letter, style) for letter in _letters(word)]
        found += [*boxes[:-1], boxes[-1]._replace(space=SPACE * style.size if match[1] else 0)]
    return found


def _letters(word: str) -> list[str]:
    """Each with its marks."""
    found = [word[0]]
    for character in word[1:]:
        if needs_shaping(character) or unicodedata.combining(found[-1][-1]) == _VIRAMA:
            found[-1] += character
        else:
            found.append(character)
    return found


def _one_way(fonts: Fonts, style: Style, leading: float, text: str, backwards: bool) -> Box:
    runs = [_run(font, run, style, backwards, font in fonts.given) for font, run in fonts.runs(text, style.weight)]

    def draw(canvas: Canvas, x: float, top: float) -> None:
        canvas.setFillColor(style.color)
        for run in runs[::-1] if backwards else runs:
            run.draw(canvas, x, top - style.size * (leading + CAPITAL) / 2)
            x += run.width

    again = partial(_one_way, fonts, style, leading)
    return Box(sum(run.width for run in runs), style.size * leading, draw, text=text, set_again=again)


def _run(font: TTFont, text: str, style: Style, backwards: bool, is_given: bool) -> Box:
    """In one font, drawn from its baseline. A font that lacks the weight is thickened or leant."""
    size, weight, color = style
    width = unshaped = font.stringWidth(text, size)
    if is_shaped := backwards or any(map(needs_shaping, text)):
        from etchdsl.printing.shaping import EM, outline  # slow to import

        shaped = outline(font.fontName, text, backwards)
        width = shaped.width * size / EM
    thickened = is_given and weight not in ("plain", "italic")
    leant = "italic" in weight and (is_given or (is_shaped and not font.face.italicAngle))

    def draw(canvas: Canvas, x: float, baseline: float) -> None:
        canvas.setFont(font.fontName, size)
        if not (is_shaped or thickened or leant):
            canvas.drawString(x, baseline, text)
            return
        canvas.saveState()
        canvas.setStrokeColor(color)
        canvas.setLineWidth(size / 32)
        canvas.transform(1, 0, 0.2 if leant else 0, 1, x, baseline)
        if is_shaped:
            unseen = canvas.beginText()  # for a search of the PDF
            unseen.setTextRenderMode(3)
            unseen.setHorizScale(100 * width / unshaped if unshaped else 100)
            unseen.textOut(text[::-1] if backwards else text)
            canvas.drawText(unseen)
            canvas.scale(size / EM, size / EM)
            canvas.setLineWidth(EM / 32)
            canvas.drawPath(shaped.path, stroke=thickened, fill=True, fillMode=_FILL_OVERLAPS)
        else:
            canvas.drawString(0, 0, text, mode=2 if thickened else None)
        canvas.restoreState()

    return Box(width, 0, draw)
