"""Place the pictures that cards name."""

import io
from typing import NamedTuple

from PIL import Image
from reportlab.lib.units import inch
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from etchdsl.cards.pictures import opened, with_eight_bits
from etchdsl.printing.boxes import Box, placed, within
from etchdsl.sources import Sources

_LARGEST_ICON = (30, 30)  # in points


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
            image = opened(name, self._sources)
            self._kept[name, room] = _packed(image, *(side / inch * self._dpi for side in room))
        return self._kept[name, room]


def _packed(image: Image.Image, width: float, height: float) -> _Picture:
    """With just enough pixels to cover so many."""
    is_photograph = image.format in ("JPEG", "MPO")
    image = with_eight_bits(image)
    scale = max(width / image.width, height / image.height)
    image.thumbnail((image.width * scale + 1, image.height * scale + 1), Image.Resampling.LANCZOS)
    file = io.BytesIO()
    if is_photograph:
        image.save(file, "JPEG", quality=92)
    else:
        image.save(file, "PNG", compress_level=1)
    return _Picture(image.width, image.height, file.getvalue())
