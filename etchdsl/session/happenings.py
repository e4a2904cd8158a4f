"""Say plainly what a seat saw happen, where the rules have no words of their own for it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from etchdsl.cards.wording import sentence_case
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.moments import Moment
from etchdsl.game.names import counter_words, zone_words
from etchdsl.game.parts import CounterView
from etchdsl.game.phrases import phrase
from etchdsl.game.views import Viewer
from etchdsl.machine.program import SEAT
from etchdsl.session.relevance import relevance
from etchdsl.session.sightings import Clue, Sighting, clues, names, revealed_counters, sightings, viewers

_MOST_NAMED = 6
_MOST_NAMED_FACE_DOWN = 2
_LEADS = {"seen": "Seen", "up": "Turned face up", "down": "Turned face down"}


def ordinal(place: int) -> str:
    if 11 <= place % 100 <= 13:
        return f"{place}th"
    return f"{place}" + {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")


def open_choice(moment: Moment, seat: int) -> str:
    """Another player's choice, if the seat may be told of it."""
    if moment.event and moment.words and moment.event.fields["seat"] != seat:
        return moment.words[seat]
    return ""


def unasked_choice(moment: Moment, seat: int) -> str:
    """The seat's own, if it had only one answer."""
    return moment.words[seat] if moment.forced and moment.forced.seat == seat else ""


class Account:
    """Of some moments, for one seat."""

    def __init__(self, game: CompiledGame, moments: Sequence[Moment], seat: int) -> None:
        self.moments, self.seat = moments, seat
        self.viewers = viewers(game, moments, seat)
        self.steps = list(pairwise([self.viewers[0], *self.viewers]))  # the view before and after each moment
        self.seen = [sightings(was, now) for was, now in self.steps]
        self.end, self.recorded = self.viewers[-1], relevance(game).recorded

    def text(self, at: int) -> str:
        """What the rules say at a moment."""
        event = self.moments[at].event
        said = event.text(self.seat) if event else ""
        return phrase("Refused: ", said) if said and self.is_refusal(at) else said

    def is_refusal(self, at: int) -> bool:
        event = self.moments[at].event
        return event is not None and event.refusal

    def in_full(self, start: int) -> list[str]:
        """The cards that moved or turned up, the others' open choices, and what else changed."""
        lines: list[str] = []
        earlier, seen = self.viewers[start - 1], list[Sighting]()
        for at in range(start, len(self.moments)):
            moment, now = self.moments[at], self.viewers[at]
            seen += self.seen[at]
            chosen = open_choice(moment, self.seat) or unasked_choice(moment, self.seat)
            said = [*(line for _, line in self.revelations(at)), chosen, self.text(at)]
            event = moment.event
            is_boundary = event and event.kind in ("began", "ended") and not event.is_dark_for(self.seat)
            if any(said) or is_boundary or at == len(self.moments) - 1:
                lines += [*self.moves(seen), *_sizes(earlier, now, seen), *_counters(earlier, now), *said]
                earlier, seen = now, []
        return [line for line in lines if line]

    def card_moves(self, start: int, stop: int) -> list[str]:
        """Only what the seat saw of the cards. Unseen moves are told before a later one can hide the count."""
        lines: list[str] = []
        earlier = now = self.viewers[start]
        seen: list[Sighting] = []
        for at in range(start + 1, stop + 1):
            was, now = self.steps[at]
            if self.seen[at] and not seen and not was.cells[was.game.plan.layout.secret.start]:
                lines += _sizes(earlier, was, [])
                earlier = was
            seen += self.seen[at]
        return [*lines, *self.moves(seen), *_sizes(earlier, now, seen)]

    def revelations(self, at: int) -> list[tuple[Clue | CounterView, str]]:
        """The counters and figures that a moment revealed, with their words."""
        was, now = self.steps[at]
        counters = [(counter, _counter(now, counter)) for counter in revealed_counters(was, now)]
        return [*counters, *((clue, _clue(now, clue)) for clue in clues(was, now))]

    def overlooked(self, at: int, with_cards: bool) -> tuple[list[Sighting], list[str]]:
        """What the seat saw at a moment, and could find neither in the texts nor on the table."""
        revelations = self.revelations(at)
        if not revelations and not (with_cards and self.seen[at]):
            return [], []
        around = self._between_choices(at)
        said = " ".join(filter(None, map(self.text, around)))
        is_silent = not said and bool(self.moments[around.start].words)  # after a choice
        cards, stop = [], self._next_look(at)
        for each in self.seen[at] if with_cards else []:
            if _mentions(said, each.name):
                continue
            is_top = self.end.spots[each.spot].zone.visibility == "top"
            came = each.how == "moved" or (each.how == "seen" and is_top)
            last, when = self._last_seen(each, at, stop)
            is_lost = self._is_lost(last, when, stop) or (self._is_heaped(last) and not self._is_heaped(each))
            if not came or ((each.new or (is_silent and when == at)) and is_lost):
                cards.append(each)
        lines = []
        for revealed, line in revelations:
            is_told = _mentions(said, revealed.text)
            if isinstance(revealed, Clue) and revealed.card and revealed.name in self.recorded:
                is_told = is_told or _mentions(said, revealed.card)
            if not is_told and not self._stays(revealed):
                lines.append(line)
        return cards, lines

    def _stays(self, revealed: Clue | CounterView) -> bool:
        """Whether the table still shows it. It leaves out a counter that is as it started."""
        if isinstance(revealed, CounterView):
            return revealed in self.end.counters and not revealed.at_start
        spot = self.end.spots[revealed.spot]
        counters = (counter for card in spot.cards for counter in self.end.back(card, spot.zone.type).counters)
        return any((counter.name, counter.text) == (revealed.name, revealed.text) for counter in counters)

    def _between_choices(self, at: int) -> range:
        """The moments around one, as far as the choices that the seat hears of."""
        heard = [n for n, moment in enumerate(self.moments) if moment.words and moment.words[self.seat]]
        first = max((n for n in heard if n < at), default=0)
        return range(first, min((n for n in heard if n >= at), default=len(self.moments)))

    def _next_look(self, at: int) -> int:
        """When the seat next has the table before it: at the end, or where a bot answered for it."""
        for later, moment in enumerate(self.moments[at:], at):
            if moment.words and moment.cells[SEAT.start] + 1 == self.seat and not moment.forced:
                return later
        return len(self.moments) - 1

    def _last_seen(self, card: Sighting, at: int, stop: int) -> tuple[Sighting, int]:
        for later in range(at + 1, stop + 1):
            for each in self.seen[later]:
                in_sight = self.end.spots[card.spot].zone.visibility == "visible"
                if each.name == card.name and (in_sight or not each.new):
                    card, at = each, later
        return card, at

    def _is_heaped(self, card: Sighting) -> bool:
        """Whether it lies where the table only counts the cards."""
        return self.end.spots[card.spot].zone.name in relevance(self.end.game).heaps

    def _is_lost(self, card: Sighting, at: int, stop: int) -> bool:
        """Whether the table does not show where it has gone."""
        end = self.viewers[stop]
        spot = end.spots[card.spot]
        if card.name not in names(end, spot):
            # It is no news that a card was shuffled into the only place that hides any.
            spots = self.viewers[at].spots
            others = (each for each in spots if each.zone.type == spot.zone.type and each is not spots[card.spot])
            return any(len(each.known) < len(each.cards) for each in others)
        if spot.zone.visibility == "top":
            return card.name not in names(end, spot._replace(known=spot.known[:1]))
        return spot.zone.visibility == "hidden"

    def moves(self, seen: Iterable[Sighting]) -> Iterator[str]:
        for (number, how), run in groupby(seen, lambda each: (each.spot, each.how)):
            cards, spot, place = list(run), self.end.spots[number], _place(self.end, number)
            if how != "moved":
                titles = (f"{ordinal(each.place)} {each.name}" if each.place else each.name for each in cards)
                yield f"{_LEADS[how]} in {place}: {_listed(titles)}."
                continue
            most = _MOST_NAMED_FACE_DOWN if spot.zone.visibility == "hidden" else _MOST_NAMED
            listed, still_known = _listed(each.name for each in cards), names(self.end, spot)
            only_here = any(each.new and each.name not in still_known for each in cards)
            if len({each.name for each in cards}) > most and not only_here:
                listed = f"{len(cards)} cards"
            yield f"{listed} {'goes' if len(cards) == 1 else 'go'} to {place}."


def confidences(own: Account, public: Account) -> list[str]:
    """What became known to a seat, and not to an onlooker."""
    seen, lines = [], []
    for at, onlooker in enumerate(public.viewers):
        for each in own.seen[at]:
            mine, open_to_all = (names(viewer, viewer.spots[each.spot]) for viewer in (own.viewers[at], onlooker))
            if each.new and mine[each.name] > open_to_all[each.name]:
                seen.append(each)
        known = [each for each, _ in public.revelations(at)]
        lines += [line for each, line in own.revelations(at) if each not in known]
    return [*own.moves(seen), *lines]


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))


def in_a_list(things: Sequence[str]) -> str:
    *others, last = things
    return f"{', '.join(others)} and {last}" if others else last


def _listed(titles: Iterable[str]) -> str:
    return in_a_list([f"{name} ×{copies}" if copies > 1 else name for name, copies in Counter(titles).items()])


def _place(viewer: Viewer, number: int) -> str:
    zone, owner, *_ = viewer.spots[number]
    return viewer.naming.owned(viewer.owner(zone.owner, owner), zone_words(zone.name), viewer.seat)


def _sizes(was: Viewer, now: Viewer, seen: Sequence[Sighting]) -> Iterator[str]:
    """Of the places that have grown by cards which the seat did not see."""
    told = {each.spot for each in seen}
    for spot, (before, after) in enumerate(zip(was.spots, now.spots, strict=True)):
        more = len(after.cards) - len(before.cards)
        if more > 0 and spot not in told:
            yield f"{'A card goes' if more == 1 else f'{more} cards go'} to {_place(now, spot)}."


def _counters(was: Viewer, now: Viewer) -> Iterator[str]:
    for old, new in zip(was.counters, now.counters, strict=True):
        if old.text != new.text and "?" not in (old.text, new.text):
            yield _counter(now, new, f" (was {old.text})")


def _counter(viewer: Viewer, counter: CounterView, before: str = "") -> str:
    name = counter_words(counter.name)
    if counter.type == "flag" and isinstance(counter.owner, int):
        return f"Player {counter.owner}: {'' if counter.value else 'not '}{name}."
    return f"{sentence_case(viewer.naming.owned(counter.owner, name, viewer.seat))}: {counter.text}{before}."


def _clue(viewer: Viewer, clue: Clue) -> str:
    card = f"the {ordinal(clue.place)} card" if clue.place else clue.card or "a card"
    return f"The {counter_words(clue.name)} of {card} in {_place(viewer, clue.spot)}: {clue.text}."
