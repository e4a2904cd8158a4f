"""Find, read and place the pictures that cards name. Only printing reads them, so a game plays without."""

import hashlib
import io
import posixpath
import struct
import warnings
from typing import NamedTuple

from PIL import Image, ImageOps
from reportlab.lib.units import inch
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from etchdsl import limits
from etchdsl.diagnostics import Place, Report
from etchdsl.printing.boxes import Box, placed, within
from etchdsl.sources import Sources

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")  # not all that Pillow knows: for EPS it runs a program
_LARGEST_ICON = (30, 30)  # in points


class BadPicture(Exception):
    def __init__(self, problem: str, hint: str) -> None:
        self.problem, self.hint = problem, hint


class Files:
    """The picture files of a version of a game. Those that it lacks come from a later one: art may not be in git."""

    def __init__(self, *versions: Sources) -> None:
        self._versions = [each.afresh() for each in versions]
        self._digests: dict[str, str] = {}

    @property
    def named(self) -> set[str]:
        return {name for name, digest in self._digests.items() if digest}

    def find(self, path: str, *namers: str) -> str:
        """Beside the first of the files that may have named it."""
        names = [Sources.beside(file, path) for file in namers]
        return next((name for name in names if self.digest(name)), names[0])

    def digest(self, name: str) -> str:
        """Empty if there is no such file."""
        if name not in self._digests:
            found = (each.files.pop(name) for each in self._versions if each.exists(name))
            self._digests[name] = next((hashlib.sha256(data).hexdigest() for data in found), "")
        return self._digests[name]


class _Picture(NamedTuple):
    width: int
    height: int
    packed: bytes  # unpacked, a few hundred would fill the memory

    def box(self, scale: float) -> Box:
        width, height = self.width * scale, self.height * scale

        def draw(canvas: Canvas, x: float, top: float) -> None:
            canvas.drawImage(ImageReader(io.BytesIO(self.packed)), x, top - height, width, height, mask="auto")

        return Box(width, height, draw)


class Gallery:
    """Its methods raise BadPicture. A picture keeps its shape, and no more pixels than a whole card needs."""

    def __init__(self, sources: Sources, card: tuple[float, float], dpi: int) -> None:
        self._sources, self._card, self._dpi = sources, card, dpi
        self._kept: dict[tuple[str, tuple[float, float]], _Picture] = {}

    def inside(self, name: str, width: float, height: float) -> Box:
        """All of it, as large as fits."""
        picture = self._picture(name, self._card)
        return within(picture.box(min(width / picture.width, height / picture.height)), width, height)

    def covering(self, name: str, width: float, height: float) -> Box:
        """It may run over two of the edges, for the card's own drawing to trim."""
        picture = self._picture(name, self._card)
        box = picture.box(max(width / picture.width, height / picture.height))
        return placed(width, height, [((width - box.width) / 2, (height - box.height) / 2, box)])

    def icon(self, name: str, height: float) -> Box:
        picture = self._picture(name, _LARGEST_ICON)
        return picture.box(height / max(picture.height, picture.width / 4))

    def _picture(self, name: str, room: tuple[float, float]) -> _Picture:
        if (name, room) not in self._kept:
            image = _decoded(name, self._read(name))
            self._kept[name, room] = _packed(image, *(side / inch * self._dpi for side in room))
        return self._kept[name, room]

    def _read(self, name: str) -> bytes:
        sources, report = self._sources.afresh(), Report()
        if sources.exists(name) and len(sources.files[name]) > limits.FILE_BYTES:
            raise BadPicture(f"{name} is over the limit of {limits.FILE_BYTES:,} bytes", "Save it smaller, or as JPEG.")
        if (data := sources.read(name, Place(name), report)) is None:
            raise BadPicture(report.diagnostics[0].message, report.diagnostics[0].hint)
        return data


def _decoded(name: str, data: bytes) -> Image.Image:
    too_large = BadPicture(f"{name} is over the limit of {limits.PIXELS:,} pixels", "Save it smaller.")
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's are for programmers
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > limits.PIXELS:
                raise too_large
            image.load()
            ImageOps.exif_transpose(image, in_place=True)  # a phone saves a photograph lying on its side
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error):
        what = f"{posixpath.basename(name)} is damaged, or is no picture that Etch can read"
        raise BadPicture(what, "Save it again as PNG or JPEG.") from None
    return image


def _packed(image: Image.Image, width: float, height: float) -> _Picture:
    """With just enough pixels to cover so many."""
    is_photograph = image.format in ("JPEG", "MPO")
    if image.mode.startswith("I"):  # sixteen bits of grey, which Pillow would cut off at eight
        image = image.convert("I").point(lambda grey: grey / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    scale = max(width / image.width, height / image.height)
    image.thumbnail((image.width * scale + 1, image.height * scale + 1), Image.Resampling.LANCZOS)
    file = io.BytesIO()
    if is_photograph:
        image.save(file, "JPEG", quality=92)
    else:
        image.save(file, "PNG", compress_level=1)
    return _Picture(image.width, image.height, file.getvalue())
