"""Text that remembers what it was made of, so that no front end has to take it apart again."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from etchdsl.cards.wording import agreeing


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
