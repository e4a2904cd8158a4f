"""Shorter names for cards that spell out a kind, as playing cards do."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from etchdsl.cards.wording import words
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.phrases import Phrase, Span
from etchdsl.language.types import Base
from etchdsl.session.relevance import relevance

NUMERALS = {
    "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8",
    "nine": "9", "ten": "10",
}  # fmt: skip


class ShortName(NamedTuple):
    """Of the Seven of Hearts: "hearts", "7" and "7h"."""

    kind: str
    rest: str
    code: str  # empty if another card would have the same


@lru_cache(maxsize=4)
def short_names(game: CompiledGame) -> dict[str, ShortName]:
    """By id."""
    spelt, found = relevance(game).spelt, {}
    for type, cards in game.cards.by_type.items():
        fields = [f for f in game.schema.card_types[type].fields.values() if f in spelt and f.type.base is Base.KIND]
        for card in cards if fields else []:
            kind = words(str(next(iter(card.faces.values()))[fields[0].name])).casefold()
            name = game.naming.titles.get(card.id, card.name).split()
            rest = [word for word in name if word.casefold() != kind]
            rest = [NUMERALS.get(word.casefold(), word) for word in rest if not word.islower()] or rest
            if len(rest) == 1 < len(name):
                found[card.id] = ShortName(kind, rest[0], (rest[0] if rest[0].isdecimal() else rest[0][0]) + kind[0])
    codes = Counter(each.code.casefold() for each in found.values())
    return {id: each if codes[each.code.casefold()] == 1 else each._replace(code="") for id, each in found.items()}


def code_of(game: CompiledGame, span: Span) -> str:
    short = short_names(game).get((span.key or "").partition("~")[0]) if span.kind == "card" else None
    return short.code if short else ""


def in_short(game: CompiledGame, text: Phrase) -> Phrase:
    """Such as "Meld 7h 8h 9h"."""
    spans: list[Span] = []
    for span in text.spans:
        if spans and span == Span(", ", "thing") and code_of(game, spans[-1]):
            span = span._replace(text=" ")
        spans.append(span._replace(text=code_of(game, span) or span.text))
    return Phrase(spans)
