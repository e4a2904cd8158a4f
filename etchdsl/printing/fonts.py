"""Find a font for each character, and keep a note of those that cannot be printed."""

import struct
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from etchdsl.diagnostics import UsageFault

_FILES = {"plain": "DejaVuSans.ttf", "bold": "DejaVuSans-Bold.ttf", "title": "DejaVuSerif-Bold.ttf"}
# Soft hyphens, joiners and variation selectors: hints that have no ink of their own.
_INKLESS = dict.fromkeys([0xAD, 0x200B, 0x200C, 0x200D, 0x2060, 0xFE0E, 0xFE0F, 0xFEFF])
# The scripts of India and Sri Lanka, Tibetan, Burmese and Khmer.
_SHAPED = (range(0x900, 0xE00), range(0xF00, 0x10A0), range(0x1780, 0x1800))


class Fonts:
    def __init__(self, files: Sequence[Path] = ()) -> None:
        """`files` come first, in order. The DejaVu fonts that matplotlib carries supply the rest."""
        matplotlib = find_spec("matplotlib")
        assert matplotlib and matplotlib.origin
        folder = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
        self.given = [_font(file.absolute()) for file in files]
        own = {weight: _font(folder / file) for weight, file in _FILES.items()}
        self._chains = {weight: [*self.given, font, own["bold"], own["plain"]] for weight, font in own.items()}
        self._chains["plain"] = [*self.given, own["plain"]]
        self._chains["symbol"] = [own["plain"]]
        self.usual = own["plain"].fontName
        self._found: dict[tuple[str, str], TTFont | None] = {}
        self.lacking: dict[str, None] = {}  # the characters met so far that cannot be printed

    def runs(self, text: str, weight: str) -> list[tuple[TTFont, str]]:
        return [(font, "".join(run)) for font, run in groupby(text, lambda each: self._for(each, weight))]

    def _for(self, character: str, weight: str) -> TTFont:
        chain = self._chains[weight]
        if (character, weight) not in self._found:
            able = (font for font in chain if font.face.charToGlyph.get(ord(character)))
            self._found[character, weight] = None if needs_shaping(character) else next(able, None)
        if (font := self._found[character, weight]) is None:
            self.lacking[character] = None
        return font or chain[-1]


def tidy(text: str) -> str:
    """An accent typed after its letter joins it."""
    return unicodedata.normalize("NFC", text.translate(_INKLESS))


def needs_shaping(character: str) -> bool:
    """Set one after another from the left, the letters of its script would read wrongly."""
    return unicodedata.bidirectional(character) in ("R", "AL") or any(ord(character) in each for each in _SHAPED)


@cache
def _font(path: Path) -> TTFont:
    try:
        pdfmetrics.registerFont(TTFont(str(path), str(path)))
    except (TTFError, struct.error, LookupError, ValueError) as fault:
        raise UsageFault(
            f"{path.name} cannot be used as a font ({fault}). Give a TrueType font, whose file ends in .ttf or .ttc."
        ) from None
    font = pdfmetrics.getFont(str(path))
    assert isinstance(font, TTFont)
    return font
