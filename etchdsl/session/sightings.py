"""Find what a seat came to see from one position to the next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from etchdsl.cards.model import Face
from etchdsl.cards.wording import figure_text
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.moments import Moment
from etchdsl.game.parts import CounterView
from etchdsl.game.views import Spot, Viewer


class Sighting(NamedTuple):
    """A card goes by its name, since nothing that is told may depend on which copy it is."""

    spot: int  # its place among the viewer's
    name: str
    how: Literal["moved", "seen", "up", "down"]  # the last two: it was turned
    new: bool  # to the seat
    place: int  # from 1, or 0 where the order does not show


@dataclass
class Clue:
    """A figure or a hidden counter of a card, which was revealed."""

    spot: int
    place: int
    name: str
    text: str
    card: str = field(compare=False)  # empty if the seat does not know it


def viewers(game: CompiledGame, moments: Sequence[Moment], seat: int) -> list[Viewer]:
    found: list[Viewer] = []
    for moment in moments:
        same = found and found[-1].cells is moment.cells
        found.append(found[-1] if same else Viewer(game, moment.cells, seat))
    return found


def names(viewer: Viewer, spot: Spot) -> Counter[str]:
    """Of the cards that the seat knows there."""
    return Counter(viewer.naming.text(card, spot.zone.type) for card in spot.known)


def _place(spot: Spot, card: int) -> int:
    zone = spot.zone
    if zone.shape == "zone":
        has_places = zone.visibility == "visible" and card not in spot.known
    else:
        has_places = zone.visibility != "top"
    return spot.cards.index(card) + 1 if has_places else 0


def sightings(was: Viewer, now: Viewer) -> list[Sighting]:
    if was is now:
        return []
    changed = [(n, old, new) for n, (old, new) in enumerate(zip(was.spots, now.spots, strict=True)) if old != new]
    before = sum((names(was, old) for _, old, _ in changed), Counter[str]())
    in_play = {(old.zone.type.name, card) for _, old, _ in changed for card in old.cards}
    for _, _, new in changed:
        type = new.zone.type
        from_outside = (card for card in new.known if (type.name, card) not in in_play)
        before.update(now.naming.text(card, type) for card in from_outside if was.knows(card, type))
    learnt = sum((names(now, new) for _, _, new in changed), Counter[str]()) - before
    found = []
    for number, old, new in changed:
        arrived, left = names(now, new) - names(was, old), names(was, old) - names(now, new)
        grown = len(new.cards) + bool(left) > len(old.cards)  # or refilled
        # Those that were not known there come first, so that each place is that of the right copy.
        for card in sorted(new.known, key=lambda card: (card in old.known, card if grown else 0)):  # noqa: B023
            name, place = now.naming.text(card, new.zone.type), _place(new, card)
            facing = new.facing[card]
            lay_open = facing < 0 and not old.facing.get(card) and new.zone.visibility == "visible"
            if card in old.facing and facing and facing * old.facing[card] <= 0 and not lay_open:
                found.append(Sighting(number, name, "down" if facing > 0 else "up", name in learnt, place))
            elif arrived[name] > 0:
                # A card that turns up in a place which has not grown may have lain there all along.
                moved = grown or name not in learnt
                found.append(Sighting(number, name, "moved" if moved else "seen", name in learnt, place))
            else:
                continue
            arrived[name] -= 1
    return found


def revealed_counters(was: Viewer, now: Viewer) -> list[CounterView]:
    if was is now or not now.game.plan.layout.shown_to:
        return []
    return [new for old, new in zip(was.counters, now.counters, strict=True) if old.text == "?" != new.text]


def clues(was: Viewer, now: Viewer) -> list[Clue]:
    """Sorted, since the order of the cards in a hand is a secret."""
    return [] if was is now else sorted(_clues(was, now), key=repr)


def _clues(was: Viewer, now: Viewer) -> Iterator[Clue]:
    layout = now.game.plan.layout
    for number, spot in enumerate(now.spots):
        type = spot.zone.type
        hides_counters = any(counter in layout.shown_to for counter in layout.card_counters(type.name))
        if not layout.stocks[type.name].told and not hides_counters:
            continue
        for card in spot.cards:
            old, new = was.back(card, type), now.back(card, type)
            told = {
                key: figure_text(figure) for key, figure in cast(Face, new.figures).items() if key not in old.figures
            }
            for earlier, counter in zip(old.counters, new.counters, strict=True):
                if earlier.text == "?" != counter.text and not counter.at_start:
                    told[counter.name] = counter.text
            name = now.naming.text(card, type) if card in spot.known else ""
            yield from (Clue(number, _place(spot, card), *each, name) for each in told.items())
