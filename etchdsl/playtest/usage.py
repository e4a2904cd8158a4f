"""What a game's events say about its cards and its length."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from etchdsl.diagnostics import Place
from etchdsl.game import Game
from etchdsl.game.parts import Event
from etchdsl.playtest.estimates import Estimate, mean_of


class Role(NamedTuple):
    """A way in which a choice uses a card."""

    place: Place
    name: str
    trait: str | None


class Usage(NamedTuple):
    """Of one game."""

    picks: Counter[str]  # by card, in real choices
    phases: Counter[str]  # how often each began, in the order in which they first did


def card_ids(game: Game) -> frozenset[str]:
    return frozenset(card.id for cards in game.cards.by_type.values() for card in cards)


def uses(cards: Collection[str], place: Place, answer: dict[str, Any]) -> Iterator[tuple[Role, str]]:
    """The cards that an answer of a `chose` event is about, or that offer it."""
    if answer["carrier"]:
        yield Role(place, answer["trait"], answer["trait"]), answer["carrier"]
    for thing in dict.fromkeys([answer["subject"]] if answer["is_card"] else answer["parts"]):
        if thing in cards:
            yield Role(place, answer["role"], answer["trait"]), thing


def phases_begun(events: Iterable[Event]) -> Counter[str]:
    return Counter(event.name for event in events if event.kind == "began")


def usage(cards: Collection[str], events: Sequence[Event]) -> Usage:
    found = Usage(Counter(), phases_begun(events))
    for event in events:
        fields: dict[str, Any] = event.fields
        if event.kind == "chose" and not fields["forced"]:
            found.picks.update(card for _, card in uses(cards, event.place, fields["answer"]))
    return found


def clocks(games: Sequence[Counter[str]]) -> list[str]:
    """The phases in which players would count a game's length: turns and rounds, or else the first that repeats."""
    repeated = list(dict.fromkeys(name for phases in games for name, times in phases.items() if times > 1))
    return [name for name in repeated if name in ("turn", "round")] or repeated[:1]


def lengths(games: Sequence[Counter[str]]) -> dict[str, Estimate]:
    """The mean length of a game, by each of its clocks."""
    return {clock: mean_of(Counter(phases[clock] for phases in games)) for clock in clocks(games)}
