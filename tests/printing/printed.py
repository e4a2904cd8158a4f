"""Run `etch print`, and read the PDF back as one would the paper."""

import math
import re
from typing import NamedTuple

import pdfplumber
from click.testing import CliRunner

from etchdsl.commands import main

MM = 72 / 25.4
STAMP = re.compile(r"([\w.-]+)·v([0-9a-f]{6})")
ART = {"owl.png": (255, 0, 255), "coin.png": (0, 255, 0), "back.png": (0, 0, 255), "cave.jpg": (0, 0, 0)}


class Letter(NamedTuple):
    text: str
    x: float  # in millimetres from the left
    y: float  # from the top
    angle: int  # anticlockwise
    size: float
    font: str


class Side(NamedTuple):
    """What lies within one card's frame. Texts come without spaces, as the PDF holds none."""

    x: float
    y: float
    width: float
    height: float
    letters: list[Letter]

    def text(self, angle=0):
        return "".join(letter.text for letter in self.letters if letter.angle == angle)

    def stamp(self):
        """The id and the version, from the runs of small type."""
        small = "".join(letter.text if letter.size < 5.3 or letter.text == "·" else " " for letter in self.letters)
        found = STAMP.search(re.sub(r"[A-Z]", " ", small))
        return found and found.groups()


class Page(NamedTuple):
    width: float
    height: float
    sides: list[Side]
    letters: list[Letter]
    lines: list[dict]

    def text(self):
        return "".join(letter.text for letter in self.letters)


def etch(*words, input=None):
    return CliRunner().invoke(main, [str(word) for word in words], input=input)


def printed(folder, game, *flags):
    result = etch("print", game, "--to", folder / "out.pdf", "--force", *flags)
    assert result.exit_code == 0, result.output
    with pdfplumber.open(folder / "out.pdf") as pdf:
        return [_page(page) for page in pdf.pages]


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def side_of(pages, card):
    return next(side for page in pages for side in page.sides if side.stamp() and side.stamp()[0] == card)


def ids(pages):
    return [side.stamp()[0] for page in pages for side in page.sides if side.stamp()]


def squeezed(text):
    return "".join(text.split())


def _page(page):
    letters = []
    for char in page.chars:
        if not char["text"].isspace():
            a, b, *_ = char["matrix"]
            angle = round(math.degrees(math.atan2(b, a))) % 360
            x, y = (char["x0"] + char["x1"]) / 2 / MM, (char["top"] + char["bottom"]) / 2 / MM
            size = char["width"] if angle % 180 else char["height"]
            letters.append(Letter(char["text"], x, y, angle, size, char["fontname"]))
    sides = []
    for curve in page.curves:
        if not curve["fill"] and min(curve["width"], curve["height"]) > 24 * MM:
            x, y = (curve["x0"] + curve["x1"]) / 2 / MM, (curve["top"] + curve["bottom"]) / 2 / MM
            width, height = curve["width"] / MM, curve["height"] / MM
            inside = [each for each in letters if abs(each.x - x) < width / 2 and abs(each.y - y) < height / 2]
            sides.append(Side(x, y, width, height, inside))
    return Page(page.width / MM, page.height / MM, sides, letters, page.lines)
