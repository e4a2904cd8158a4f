"""Compare a designer's words, and show them in messages."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import count

_GAPS = re.compile(r"[\s_-]+")


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """The form in which words are compared: letter case and the kind of gap between words do not matter."""
    return _GAPS.sub("_", unicodedata.normalize("NFKC", word).strip()).casefold()


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."


def quote(text: str) -> str:
    """A designer's text inside a message."""
    return f"`{shortened(' '.join(text[:200].split()))}`"


def claim(name: str, taken: set[str]) -> str:
    """The name, with a number after it if need be. It joins `taken`, which holds folded names."""
    free = next(one for number in count(1) if fold(one := name if number == 1 else f"{name}_{number}") not in taken)
    taken.add(fold(free))
    return free


def few(words: Sequence[str], most: int) -> str:
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def is_plural_of(word: str, type: str) -> bool:
    """Whether a tab or a key is named after a card type."""
    stem = fold(type).replace("_", "")
    return fold(word).replace("_", "") in (stem, f"{stem}s", f"{stem}es", f"{stem[:-1]}ies")


def snake(name: str) -> str:
    """ActionCard gives action_card."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
