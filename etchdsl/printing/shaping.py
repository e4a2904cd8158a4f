"""Draw letters that join, or that carry marks, as outlines.

matplotlib shapes them, with HarfBuzz. ReportLab could too, but through a library with no build for Windows on Arm.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from reportlab.pdfgen.pathobject import PDFPathObject

EM = 1000  # the size at which outlines are taken
_FROM_LEFT, _FROM_RIGHT, _END = "\u200e", "\u202e", "\u202c"


class Outline(NamedTuple):
    width: float
    path: PDFPathObject


@lru_cache(maxsize=4096)
def outline(font_file: str, text: str, backwards: bool) -> Outline:
    # The space comes last, so it stands at the text's width.
    line = f"{_FROM_LEFT}{_FROM_RIGHT}{text}{_END} " if backwards else f"{_FROM_LEFT}{text} "
    glyphs, shapes, _ = text_to_path.get_glyphs_with_font(_font(font_file), line)
    path = PDFPathObject()
    path.moveTo(0, 0)
    for name, x, y, _ in glyphs:
        points, codes = shapes[name]
        if len(points):
            _trace(Path(points + (x, y), codes), path)
    return Outline(glyphs[-1][1], path)


def _trace(glyph: Path, path: PDFPathObject) -> None:
    last = np.zeros(2)
    for points, code in glyph.iter_segments(simplify=False):
        end = points[-2:]
        if code == Path.MOVETO:
            path.moveTo(*end.round())
        elif code == Path.CURVE3:  # a PDF has only cubic curves
            path.curveTo(*(np.array([last + 2 * points[:2], end + 2 * points[:2], 3 * end]) / 3).round().flat)
        elif code == Path.CLOSEPOLY:
            path.close()
        else:
            path.lineTo(*end.round())
        last = end


@cache
def _font(file: str) -> FT2Font:
    font = FT2Font(file)
    font.set_size(EM, 72)
    return font
