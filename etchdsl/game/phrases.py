"""Text that remembers what it was made of, so that no front end has to take it apart again."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self

from etchdsl.cards.wording import agreeing

_PUNCTUATION = re.compile(r"[:;,.] +")
_NUMBER = re.compile(r"-?\d+")
_MOST_WAYS = 3


class Span(NamedTuple):
    """`words` are the rules' own, `copy` is the " #2" after a card, and the others fill a hole."""

    text: str
    kind: Literal["words", "number", "card", "thing", "hidden", "copy"] = "words"
    key: str | None = None  # of what fills the hole, as saves write it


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


def merged(versions: Sequence[Phrase]) -> Phrase:
    """One text for several fillings of it, such as "Attack 3–9: loss or victory"."""
    first, *others = distinct = list(dict.fromkeys(versions))
    if any(len(other.spans) != len(first.spans) for other in others):  # it holds a list
        return _either(distinct)
    return phrase(*map(_merged_span, zip(*(each.spans for each in distinct), strict=True)))


def _merged_span(spans: Sequence[Span]) -> Phrase:
    if all(span.kind == "words" for span in spans):  # they differ at most in a plural
        return phrase(max(spans, key=lambda span: len(span.text)))
    distinct = list({span.text: span for span in spans}.values())
    if distinct[1:] and all(span.kind == "number" and _NUMBER.fullmatch(span.text) for span in distinct):
        numbers = [int(span.text) for span in distinct]
        return phrase(Span(f"{min(numbers)}{' to ' if min(numbers) < 0 else '–'}{max(numbers)}", "number"))
    return _either([phrase(span) for span in distinct])


def _either(ways: Sequence[Phrase]) -> Phrase:
    return joined(" or ", ways if len(ways) <= _MOST_WAYS else [ways[0], f"{len(ways) - 1} other ways"])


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
