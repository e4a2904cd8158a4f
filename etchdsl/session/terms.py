"""Tell how well some typed words name an answer. They may come in any order, and be cut short."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from etchdsl.compiler import sites
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.phrases import Phrase, Span, phrase
from etchdsl.session.short_names import NUMERALS, code_of

WORD = re.compile(r"[#-]?\w+(?:[~'’-]\w+)*")
NUMBER = re.compile(r"-?\d+")
_ENDING = re.compile(r"['’]?\w+")


class Fit(NamedTuple):
    """The lower, the better."""

    cut_short: int  # words that are only begun
    half_named: int  # things of whose name only a part is given
    named: tuple[int, ...]  # the places of the things among the label's spans, in the order typed


class _Term(NamedTuple):
    span: int
    words: frozenset[int]  # the places of those words of the label that it stands for
    whole_only: bool


class Terms:
    """The words by which one label can be typed."""

    def __init__(self, game: CompiledGame, label: Phrase) -> None:
        self.label, self._words_of = label, list[range]()
        self._terms: list[tuple[str, _Term]] = []
        for at, span in enumerate(label.spans):
            words, aliases = _spellings(game, span)
            start = self._words_of[-1].stop if at else 0
            self._words_of.append(places := range(start, start + len(words)))
            for place, word in zip(places, words, strict=True):
                spellings = {word, NUMERALS.get(word, word)} if span.kind == "card" else {word}
                self._terms += [(each, _Term(at, frozenset([place]), each[-1].isdecimal())) for each in spellings]
            following = label.spans[at + 1].text if label.spans[at + 1 :] else ""
            if words and span.kind != "words" and (ending := _ENDING.match(following)):  # as in "{rank}s"
                self._terms.append((words[-1] + ending[0].casefold(), _Term(at, frozenset(places[-1:]), True)))
            self._terms += [(alias, _Term(at, frozenset(places), True)) for alias in aliases]

    def fit(self, typed: Sequence[str]) -> Fit | None:
        """Each of the label's words serves once. A word is sought from the last one on, so that names stay together."""
        used, named, cut_short, last = set[int](), dict[int, None](), 0, 0
        for word in typed:
            fitting = [
                (word != spelling, min(term.words) < last, min(term.words), term)
                for spelling, term in self._terms
                if (word == spelling or (spelling.startswith(word) and not term.whole_only))
                and used.isdisjoint(term.words)
            ]
            if not fitting:
                return None
            is_short, _, last, term = min(fitting)
            used |= term.words
            cut_short += is_short
            if self.label.spans[term.span].kind != "words":
                named[term.span] = None
        half_named = sum(not used.issuperset(self._words_of[span]) for span in named)
        return Fit(cut_short, half_named, tuple(named))


@lru_cache(maxsize=4096)
def _spellings(game: CompiledGame, span: Span) -> tuple[list[str], set[str]]:
    """Its words, and the single words that stand for all of it, such as "7h" or "p2"."""
    words, aliases = WORD.findall(span.text.casefold()), set()
    if span.kind == "card" and span.key:
        code = code_of(game, span).casefold()
        aliases = {span.key.partition("~")[0].casefold(), code, code.replace("10", "t"), code[-1:] + code[:-1]}
    elif span.kind == "thing" and len(words) == 2 and words[1].isdecimal():
        aliases = {words[0][0] + words[1]}
    return words, aliases - {""} if words else set()


@lru_cache(maxsize=4)
def every_card(game: CompiledGame) -> list[Terms]:
    return [Terms(game, phrase(Span(title, "card", id))) for id, title in game.naming.titles.items()]


def is_in_the_game(game: CompiledGame, word: str) -> bool:
    """Whether it could begin an answer to any of the game's questions."""
    options = (option for site in game.plan.sites if isinstance(site, sites.Choice) for option in site.options)
    members = (member.replace("_", " ") for members in game.schema.kinds.values() for member in members)
    said = " ".join([*(option.text for option in options), *members, *game.naming.texts, "player hidden yes no"])
    return (
        bool(re.fullmatch(r"\w?-?\d+|\w", word))
        or any(each.startswith(word) for each in WORD.findall(said.casefold()))
        or any(card.fit([word]) for card in every_card(game))
    )
