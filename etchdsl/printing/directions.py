"""Order text that runs from right to left, with the numbers and Latin words in it, by Unicode's algorithm."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import bidi

_BACKWARDS = ("R", "AL")


class Stretch(NamedTuple):
    """All or part of a text, which runs one way."""

    at: int  # which text of its line
    text: str
    level: int  # how many changes of direction it lies within

    @property
    def is_backwards(self) -> bool:
        return self.level % 2 == 1


def has_backwards(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(character) in _BACKWARDS for character in text)


def starts_at_right(paragraph: str) -> bool:
    """By its first word, as in Unicode; or by most of them, since a label or a trait's name may stand before it."""
    initials = (next(filter(str.isalpha, word), "") for word in paragraph.split())
    words = [has_backwards(letter) for letter in initials if letter]
    return any(words[:1]) or 2 * sum(words) > len(words)


def left_to_right(lines: Sequence[Sequence[str]]) -> Iterator[list[Stretch]]:
    """Each line of a paragraph is a row of texts."""
    levels = _levels(" ".join(map("".join, lines)))
    for line in lines:
        stretches = []
        for at, text in enumerate(line):
            for level, run in groupby(text, lambda _: next(levels)):
                stretches.append(Stretch(at, "".join(run), level))
        next(levels, None)
        yield _reordered(stretches, 0)


def _levels(paragraph: str) -> Iterator[int]:
    """python-bidi gives them only in its report, with one for each byte."""
    report = bidi.get_display(paragraph, base_dir="R" if starts_at_right(paragraph) else "L", debug=True)
    of_bytes = re.findall(r"Level\(\n\s*(\d+)", report)
    return (int(of_bytes[end - 1]) for end in accumulate(len(character.encode()) for character in paragraph))


def _reordered(stretches: list[Stretch], level: int) -> list[Stretch]:
    """All that lies deeper than `level` keeps together, in an order of its own."""
    parts: list[list[Stretch]] = []
    for is_deeper, group in groupby(stretches, lambda stretch: stretch.level > level):
        run = list(group)
        parts += [_reordered(run, level + 1)] if is_deeper else [[stretch] for stretch in run]
    return [stretch for part in (parts[::-1] if level % 2 else parts) for stretch in part]
