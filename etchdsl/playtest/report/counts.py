"""Count what happened in games, from their events. This runs beside them, perhaps on a cluster.

A count's key is its sort and then what it is about:

    reached, asked   a menu's place; a choice with one answer is reached but not asked
    contested        a menu's place, when its answers differed in more than the card that they name
    answered         a menu's place, trait, branch and subject, in a contested choice
    listed           a menu's place, trait and branch, even where it was the only answer
    open, taken      the same, in a choice that was asked
    offered, picked  a Role and a card's id, in a choice that was asked
    acted            a trait
    began            a phase
    had, took        a card's id, once for each seat that was offered it or picked it, in the role that it first had
                     in that game; `won with` goes before either to count the seats that won
    lost at          a record's name and a card: the last that any named, in a phase that a lost game never left
    seen             a card's id
    ran              a statement's place; only its first game is known
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from etchdsl.bots.batches import Batch
from etchdsl.diagnostics import Place
from etchdsl.game.parts import Event
from etchdsl.playtest.breakdown import Breakdown, digest
from etchdsl.playtest.estimates import RISK, Estimate, rate
from etchdsl.playtest.usage import Role, uses

A_CARD = ""  # the subject of an answer that names a card, whichever it is
Key = tuple[Hashable, ...]
Stack = tuple[tuple[str, int], ...]  # the phases in progress, outermost first, and how often each has begun


class Count(NamedTuple):
    times: int = 0
    games: int = 0
    first: int = 0  # the number of the first of those games

    def out_of(self, chances: "Count", risk: float = RISK) -> Estimate:
        """A game's choices are alike, so the interval counts games."""
        return rate(round(self.times * chances.games / max(1, chances.times)), chances.games, risk)


class Use(NamedTuple):
    """Of one card in one role."""

    offered: Count
    picked: Count

    @property
    def rate(self) -> float:
        return self.picked.times / self.offered.times


class Favourite(NamedTuple):
    """A menu's commonest answer."""

    trait: str | None
    branch: str
    subject: object
    times: int


def usual_rate(cards: dict[str, Use]) -> float:
    picked = sum(use.picked.times for use in cards.values())
    return picked / sum(use.offered.times for use in cards.values())


class Counts:
    def __init__(self) -> None:
        self._counts: dict[Key, Count] = {}
        self.holders: list[dict[str, int]] = []  # for each game, the seat that was first offered each card
        self.stacks: list[Stack] = []  # for each game, where it ended
        self.phases: list[Counter[str]] = []  # and how often each phase began

    def of(self, *key: Hashable) -> Count:
        return self._counts.get(key, Count())

    def each(self, sort: str) -> Iterator[tuple[Any, Count]]:
        return ((key[1:], count) for key, count in self._counts.items() if key[0] == sort)

    def roles(self) -> dict[Role, dict[str, Use]]:
        """In the order of the rules, and within each by card."""
        found: dict[Role, dict[str, Use]] = {}
        offers = dict(self.each("offered"))
        for role, card in sorted(offers, key=lambda key: (key[0].place, str(key))):
            use = Use(offers[role, card], self.of("picked", role, card))
            found.setdefault(role, {})[card] = use
        return found

    def favourite(self, menu: Place) -> Favourite | None:
        times = {key[1:]: count.times for key, count in self.each("answered") if key[0] == menu}
        if not times:
            return None
        trait, branch, subject = answer = max(times, key=lambda each: (times[each], str(each)))
        return Favourite(trait, branch, subject, times[answer])

    def note(self, key: Key, later: Count) -> None:
        if so_far := self._counts.get(key):
            later = Count(so_far.times + later.times, so_far.games + later.games, so_far.first)
        self._counts[key] = later

    def add(self, later: "Counts") -> None:
        for key, count in later._counts.items():
            self.note(key, count)
        self.holders += later.holders
        self.stacks += later.stacks
        self.phases += later.phases


def counted_batch(
    cards: frozenset[str], records: Breakdown | None, batch: Batch
) -> tuple[Batch, Counts, Breakdown | None]:
    """The batch without its events, their counts, and the sums of their records if those are wanted."""
    counts = Counts()
    for number, events in enumerate(batch.events, batch.first):
        game = _Game(cards)
        for event in events:
            game.hear(event)
        if number not in batch.faults:
            game.end(batch.winners[number - batch.first], bool(batch.drawn[number - batch.first]))
        for key, times in Counter(game.keys).items():
            counts.note(key, Count(times, 1, number))
        counts.holders.append(game.holders)
        counts.stacks.append(tuple(game.stack))
        counts.phases.append(game.begun)
    for place, numbers in batch.reached.items():
        counts.note(("ran", place), Count(len(numbers), len(numbers), numbers[0]))
    return batch._replace(events=[], reached={}), counts, records and digest(records, batch)[1]


class _Game:
    def __init__(self, cards: frozenset[str]) -> None:
        self.cards = cards
        self.keys: list[Key] = []
        self.holders: dict[str, int] = {}
        self.stack: list[tuple[str, int]] = []
        self.begun: Counter[str] = Counter()
        self.first_roles: dict[str, Role] = {}
        self.holdings: set[tuple[str, str, int]] = set()  # had or took, a card, and a seat
        self.latest: tuple[Key, int] | None = None  # a record's name and card, and the depth of its phase

    def end(self, winners: int, drawn: bool) -> None:
        for sort, card, seat in self.holdings:
            self.keys.append((sort, card))
            if winners >> (seat - 1) & 1:
                self.keys.append(("won with", sort, card))
        if self.latest and not winners and not drawn:
            self.keys.append(("lost at", *self.latest[0]))

    def hear(self, event: Event) -> None:
        match event.kind:
            case "began":
                self.begun[event.name] += 1
                self.stack.append((event.name, self.begun[event.name]))
                self.keys.append(("began", event.name))
            case "ended":
                self.stack.pop()
                if self.latest and self.latest[1] > len(self.stack):
                    self.latest = None
            case "acted":
                self.keys.append(("acted", event.name))
            case "record" if event.name not in ("", "game_over"):
                entries = (entry.partition("@")[0] for entry in event.fields.values() if isinstance(entry, str))
                if named := [entry for entry in entries if entry in self.cards]:
                    self.keys += [("seen", card) for card in named]
                    self.latest = (event.name, named[0]), len(self.stack)
            case "chose":
                self._chose(event.place, **event.fields)  # type: ignore[arg-type]

    def _chose(
        self, place: Place, seat: int, answer: dict[str, Any], offered: list[dict[str, Any]], forced: bool
    ) -> None:
        keys = self.keys
        branches = dict.fromkeys((place, each["trait"], each["branch"]) for each in offered)
        offers = dict.fromkeys(use for each in offered for use in uses(self.cards, place, each))
        picks = list(uses(self.cards, place, answer))
        keys.append(("reached", place))
        keys += [("listed", *branch) for branch in branches]
        for role, card in offers:
            if card not in self.holders:
                self.holders[card], self.first_roles[card] = seat, role
                keys.append(("seen", card))
        for sort, some in (("had", offers), ("took", picks)):
            self.holdings.update((sort, card, seat) for role, card in some if self.first_roles.get(card) == role)
        if forced:
            return
        keys += [("asked", place), ("taken", place, answer["trait"], answer["branch"])]
        keys += [("open", *branch) for branch in branches]
        keys += [("offered", *use) for use in offers]
        keys += [("picked", *use) for use in picks]
        if len(set(map(_gist, offered))) > 1:
            keys += [("contested", place), ("answered", place, *_gist(answer))]


def _gist(answer: dict[str, Any]) -> Key:
    return answer["trait"], answer["branch"], A_CARD if answer["is_card"] else answer["subject"]
