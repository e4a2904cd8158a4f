"""Find a font for each character, and keep a note of those that cannot be printed."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from etchdsl.diagnostics import UsageFault
from etchdsl.printing.directions import has_backwards

# For each weight, the DejaVu fonts that are tried in turn.
_DEJAVU = {
    "plain": ["Sans"],
    "bold": ["Sans-Bold", "Sans"],
    "italic": ["Sans-Oblique", "Sans"],
    "bold italic": ["Sans-BoldOblique", "Sans-Bold", "Sans"],
    "title": ["Serif-Bold", "Sans-Bold", "Sans"],
}
STAND_IN = "\ufffd"  # printed in place of a character that cannot be
# Soft hyphens, variation selectors and marks of direction: hints that have no ink of their own.
_INKLESS = re.compile("[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]")
_JOINERS = "\u200c\u200d"  # they tell letters to join or not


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
        found: list[tuple[TTFont, str]] = []
        text = unicodedata.normalize("NFC", _INKLESS.sub("", text))
        for at, character in enumerate(text):
            if character not in _JOINERS:
                font, character = self._glyph(character, weight)
            elif needs_shaping(beside := text[:at].rstrip(_JOINERS)[-1:] or text.lstrip(_JOINERS)[:1] or " "):
                font, _ = self._glyph(beside, weight)
            else:
                continue
            before = found.pop()[1] if found and found[-1][0] is font else ""
            found.append((font, before + character))
        return found

    def _glyph(self, character: str, weight: str) -> tuple[TTFont, str]:
        # Icon fonts use the private codes, for which DejaVu has unrelated shapes.
        for font in self.given if unicodedata.category(character) == "Co" else self._chains[weight]:
            if font.face.charToGlyph.get(ord(character)):
                return font, character
        self.lacking[character] = None
        return self._chains[weight][-1], STAND_IN


@cache
def needs_shaping(character: str) -> bool:
    """It may change its shape or its place by the letters beside it."""
    return has_backwards(character) or unicodedata.category(character).startswith("M")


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
