"""Text that remembers what it was made of, so that no front end has to take it apart again."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from etchdsl.cards.wording import agreeing

_PUNCTUATION = re.compile(r"[:;,.] +")


class Span(NamedTuple):
    """`words` are the rules' own, `copy` is the " #2" after a card, and the others fill a hole."""

    text: str
    kind: Literal["words", "number", "card", "thing", "hidden", "copy"] = "words"
    key: str | None = None  # of the card


class Phrase(str):
    """A string, and its `spans`."""

    spans: tuple[Span, ...]

    def __new__(cls, spans: Iterable[Span] = ()) -> Self:
        spans = tuple(spans)
        phrase = super().__new__(cls, "".join(span.text for span in spans))
        phrase.spans = spans
        return phrase

    def __getnewargs__(self) -> tuple[tuple[Span, ...]]:  # type: ignore[override]
        return (self.spans,)


def phrase(*pieces: str | Span) -> Phrase:
    """Join spans, phrases and plain words."""
    spans: list[Span] = []
    for piece in pieces:
        if isinstance(piece, Phrase):
            spans += piece.spans
        elif piece:
            spans.append(piece if isinstance(piece, Span) else Span(piece))
    return Phrase(spans)


def with_plurals(spans: Iterable[Span]) -> Phrase:
    """Settle each "(s)" by the number before it, which may stand in an earlier span."""
    settled: list[Span] = []
    for span in spans:
        if "(s)" in span.text:
            before = "".join(earlier.text for earlier in settled)
            span = span._replace(text=agreeing(before + span.text)[len(before) :])
        settled.append(span)
    return Phrase(settled)


def joined(separator: str, pieces: Iterable[str]) -> Phrase:
    """Empty pieces are left out."""
    separated = [part for piece in pieces if piece for part in (separator, piece)]
    return phrase(*separated[1:])


def clauses(whole: Phrase) -> list[Phrase]:
    """Split at the rules' punctuation. A card's name stays whole."""
    found: list[list[Span]] = [[]]
    for span in whole.spans:
        first, *others = [span.text] if span.kind == "card" else _PUNCTUATION.split(span.text)
        found[-1].append(span._replace(text=first))
        found += [[span._replace(text=other)] for other in others]
    return [Phrase(span for span in spans if span.text) for spans in found]


def without_full_stop(whole: Phrase) -> Phrase:
    if not whole.endswith("."):
        return whole
    *spans, last = (span for span in whole.spans if span.text)
    return Phrase([*spans, last._replace(text=last.text[:-1])])
