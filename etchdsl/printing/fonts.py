"""Find a font for each character, and keep a note of those that cannot be printed."""

import struct
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from etchdsl.diagnostics import UsageFault

# For each weight, the DejaVu fonts that are tried in turn.
_DEJAVU = {
    "plain": ["Sans"],
    "bold": ["Sans-Bold", "Sans"],
    "italic": ["Sans-Oblique", "Sans"],
    "bold italic": ["Sans-BoldOblique", "Sans-Bold", "Sans"],
    "title": ["Serif-Bold", "Sans-Bold", "Sans"],
}
STAND_IN = "\ufffd"  # printed in place of a character that cannot be
# Soft hyphens, joiners and variation selectors: hints that have no ink of their own.
_INKLESS = dict.fromkeys([0xAD, 0x200B, 0x200C, 0x200D, 0x2060, 0xFE0E, 0xFE0F, 0xFEFF])
# The scripts of India and Sri Lanka, Tibetan, Burmese and Khmer.
_SHAPED = (range(0x900, 0xE00), range(0xF00, 0x10A0), range(0x1780, 0x1800))


class Fonts:
    def __init__(self, files: Sequence[Path] = ()) -> None:
        """`files` come first, in order. The DejaVu fonts supply the rest."""
        # Not matplotlib's `findfont`: it may pick the computer's own copy, with other letters and widths.
        folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
        self.given = [_font(file.absolute()) for file in files]
        self._chains = {
            weight: [*self.given, *(_font(folder / f"DejaVu{name}.ttf") for name in names)]
            for weight, names in _DEJAVU.items()
        }
        self._chains["symbol"] = self._chains["plain"][-1:]
        self.usual = self._chains["plain"][-1].fontName
        self.lacking: dict[str, None] = {}  # the characters met so far that cannot be printed

    def runs(self, text: str, weight: str) -> list[tuple[TTFont, str]]:
        by_font = groupby((self._glyph(character, weight) for character in text), lambda glyph: glyph[0])
        return [(font, "".join(character for _, character in run)) for font, run in by_font]

    def _glyph(self, character: str, weight: str) -> tuple[TTFont, str]:
        for font in self._chains[weight]:
            if font.face.charToGlyph.get(ord(character)) and not needs_shaping(character):
                return font, character
        self.lacking[character] = None
        return self._chains[weight][-1], STAND_IN


def tidy(text: str) -> str:
    """An accent typed after its letter joins it."""
    return unicodedata.normalize("NFC", text.translate(_INKLESS))


@cache
def needs_shaping(character: str) -> bool:
    """Set one after another from the left, the letters of its script would read wrongly."""
    right_to_left = unicodedata.bidirectional(character) in ("R", "AL")
    return right_to_left or any(ord(character) in each for each in _SHAPED)


@cache
def _font(path: Path) -> TTFont:
    try:
        pdfmetrics.registerFont(TTFont(str(path), str(path)))
    except (TTFError, struct.error, LookupError, ValueError) as fault:
        hint = "Give a TrueType font, whose file ends in .ttf or .ttc."
        raise UsageFault(f"{path.name} cannot be used as a font ({fault}). {hint}") from None
    font = pdfmetrics.getFont(str(path))
    assert isinstance(font, TTFont)
    return font
