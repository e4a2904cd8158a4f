"""Find and read the pictures that cards name. Only prints and pages show them, so a game plays without."""

import hashlib
import io
import posixpath
import struct
import warnings
from collections.abc import Iterator

from PIL import Image, ImageOps

from etchdsl import limits
from etchdsl.cards.model import Card
from etchdsl.diagnostics import Place, Report
from etchdsl.language.schema import CardType
from etchdsl.sources import Sources

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")  # not all that Pillow knows: for EPS it runs a program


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

    def on(self, type: CardType, card: Card, level: int | None, side: str) -> Iterator[str]:
        """Those on one side of a card."""
        for field in type.fields.values():
            if field.is_picture and side in field.sides:
                figure = card.faces[level][field.name]
                for path in filter(None, figure if isinstance(figure, list) else [figure]):
                    changers = (source.file for source in type.sources if source.changes)
                    namers = [] if path == field.default else [card.place.file, *changers]
                    if changer := card.repictured.get((level, field.name, str(path))):
                        namers.insert(0, changer)
                    yield self.find(str(path), *namers, field.place.file, self._versions[0].main)

    def digest(self, name: str) -> str:
        """Empty if there is no such file."""
        if name not in self._digests:
            found = (each.files.pop(name) for each in self._versions if each.exists(name))
            self._digests[name] = next((hashlib.sha256(data).hexdigest() for data in found), "")
        return self._digests[name]


def opened(name: str, game: Sources) -> Image.Image:
    """Raises BadPicture."""
    sources, report = game.afresh(), Report()
    if sources.exists(name) and len(sources.files[name]) > limits.FILE_BYTES:
        raise BadPicture(f"{name} is over the limit of {limits.FILE_BYTES:,} bytes", "Save it smaller, or as JPEG.")
    if (data := sources.read(name, Place(name), report)) is None:
        raise BadPicture(report.diagnostics[0].message, report.diagnostics[0].hint)
    return _decoded(name, data)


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


def with_eight_bits(image: Image.Image) -> Image.Image:
    """In RGB or RGBA."""
    if image.mode.startswith("I"):  # sixteen bits of grey, which Pillow would cut off at eight
        image = image.convert("I").point(lambda grey: grey / 256)
    return image.convert("RGBA" if image.has_transparency_data else "RGB")
