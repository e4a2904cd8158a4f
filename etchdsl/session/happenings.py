"""Say plainly what a seat saw happen, where the rules have no words of their own for it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from etchdsl.cards.wording import words
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.moments import Moment
from etchdsl.game.parts import CounterView
from etchdsl.game.views import Viewer

_MOST_NAMED = 6
_MOST_NAMED_FACE_DOWN = 2


class _Sighting(NamedTuple):
    spot: int  # its place among the viewer's
    card: int
    moved: bool  # or else it only turned up
    new: bool  # to the seat


def _steps(game: CompiledGame, moments: Sequence[Moment], seat: int) -> Iterator[tuple[Viewer, Viewer]]:
    """The seat's view before and after each moment but the first."""
    viewers: list[Viewer] = []
    for moment in moments:
        same = viewers and viewers[-1].cells is moment.cells
        viewers.append(viewers[-1] if same else Viewer(game, moment.cells, seat))
    return pairwise(viewers)


def happenings(game: CompiledGame, moments: Sequence[Moment], seat: int) -> list[str]:
    """The cards that the seat saw move or turn up, the others' open choices, and what else changed."""
    lines: list[str] = []
    start, seen = Viewer(game, moments[0].cells, seat), list[_Sighting]()
    for (was, now), moment in zip(_steps(game, moments, seat), moments[1:], strict=True):
        seen += _sightings(was, now)
        said = open_choice(moment, seat) or _roll(moment, seat)
        if said or moment is moments[-1] or (moment.event and moment.event.kind in ("began", "ended")):
            lines += [*_moves(now, seen), *_sizes(start, now, seen), *_counters(start, now), said]
            start, seen = now, []
    return [line for line in lines if line]


def card_moves(game: CompiledGame, moments: Sequence[Moment], seat: int) -> list[str]:
    """Only what the seat saw of the cards. Unseen moves are told before a later one can hide the count."""
    lines: list[str] = []
    start = now = Viewer(game, moments[0].cells, seat)
    seen: list[_Sighting] = []
    for was, now in _steps(game, moments, seat):
        sighted = _sightings(was, now)
        if sighted and not seen and not was.cells[game.plan.layout.secret.start]:
            lines += _sizes(start, was, [])
            start = was
        seen += sighted
    return [*lines, *_moves(now, seen), *_sizes(start, now, seen)]


def saw_cards(game: CompiledGame, moments: Sequence[Moment], seat: int) -> bool:
    return any(_sightings(was, now) for was, now in _steps(game, moments, seat))


def open_choice(moment: Moment, seat: int) -> str:
    """Another player's choice, if the seat may be told of it."""
    return moment.words[seat] if moment.event and moment.words and moment.event.fields["seat"] != seat else ""


def confidences(game: CompiledGame, moments: Sequence[Moment], seat: int) -> list[str]:
    """The cards and counters that became known to the seat, and not to all."""
    seen = []
    for (was, now), (_, onlooker) in zip(_steps(game, moments, seat), _steps(game, moments, 0), strict=True):
        new = (each for each in _sightings(was, now) if each.new)
        seen += [each for each in new if each.card not in onlooker.spots[each.spot].known]
    was, now = Viewer(game, moments[0].cells, seat), Viewer(game, moments[-1].cells, seat)
    counters = zip(was.counters, now.counters, Viewer(game, now.cells, 0).counters, strict=True)
    learnt = [new for old, new, public in counters if old.text == public.text == "?" != new.text]
    told = (f"{_capital(_owned(now, each.owner, each.name))}: {each.text}." for each in learnt)
    return [*_moves(now, seen), *told]


def _sightings(was: Viewer, now: Viewer) -> list[_Sighting]:
    if was is now:
        return []
    found = []
    for number, (before, after) in enumerate(zip(was.spots, now.spots, strict=True)):
        for card in sorted(set(after.known) - set(before.known)):
            new = not was.knows(card, after.zone.type)
            # A card that turns up in a place which has not grown may have lain there all along.
            found.append(_Sighting(number, card, not new or len(after.cards) > len(before.cards), new))
    return found


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _owned(viewer: Viewer, owner: str | int | None, name: str) -> str:
    if owner is None or isinstance(owner, str):
        return f"{words(owner or 'the')} {words(name)}"
    return f"your {words(name)}" if owner == viewer.seat else f"Player {owner}'s {words(name)}"


def _place(viewer: Viewer, number: int) -> str:
    spot = viewer.spots[number]
    return _owned(viewer, viewer.owner(spot.zone.owner, spot.owner), spot.zone.name)


def _moves(viewer: Viewer, seen: Sequence[_Sighting]) -> Iterator[str]:
    for (spot, moved), run in groupby(seen, lambda each: (each.spot, each.moved)):
        zone = viewer.spots[spot].zone
        names = Counter(viewer.naming.text(each.card, zone.type) for each in run)
        listed = ", ".join(f"{name} ×{copies}" if copies > 1 else name for name, copies in names.items())
        if len(names) > (_MOST_NAMED_FACE_DOWN if moved and zone.visibility == "hidden" else _MOST_NAMED):
            listed = f"{names.total()} cards"
        if moved:
            yield f"{listed} {'goes' if names.total() == 1 else 'go'} to {_place(viewer, spot)}."
        else:
            yield f"Seen in {_place(viewer, spot)}: {listed}."


def _sizes(was: Viewer, now: Viewer, seen: Sequence[_Sighting]) -> Iterator[str]:
    """Of the places that have grown by cards which the seat did not see."""
    told = {each.spot for each in seen}
    for spot, (before, after) in enumerate(zip(was.spots, now.spots, strict=True)):
        more = len(after.cards) - len(before.cards)
        if more > 0 and spot not in told:
            yield f"{'A card goes' if more == 1 else f'{more} cards go'} to {_place(now, spot)}."


def _counters(was: Viewer, now: Viewer) -> Iterator[str]:
    for old, new in zip(was.counters, now.counters, strict=True):
        if old.text != new.text and new.text != "?":
            yield _counter(now, old, new)


def _counter(viewer: Viewer, old: CounterView, new: CounterView) -> str:
    name = new.name.rpartition(".")[2]
    if new.type == "flag" and isinstance(new.owner, int):
        return f"Player {new.owner}: {'' if new.value else 'not '}{words(name)}."
    change = new.text if old.text == "?" else f"{new.text}, from {old.text}"
    return f"{_capital(_owned(viewer, new.owner, name))}: {change}."


def _roll(moment: Moment, seat: int) -> str:
    return moment.event.text(seat) if moment.event and moment.event.kind == "rolled" else ""
