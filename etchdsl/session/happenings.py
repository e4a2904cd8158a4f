"""Say plainly what a seat saw happen, where the rules have no words of their own for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from etchdsl.cards.wording import words
from etchdsl.compiler.layout import Stock
from etchdsl.game.parts import CounterView
from etchdsl.game.retracing import Moment
from etchdsl.game.views import Viewer

if TYPE_CHECKING:
    from etchdsl.game.game import Game

_MOST_NAMED = 6
_MOST_NAMED_FACE_DOWN = 2


class _Sighting(NamedTuple):
    stock: Stock
    spot: int
    source: int
    card: int


def happenings(game: Game, moments: Sequence[Moment], seat: int) -> list[str]:
    """The cards that the seat saw move or turn up, the others' open choices, and what else changed in its view."""
    lines: list[str] = []
    start, seen = moments[0].cells, list[_Sighting]()
    for before, moment in pairwise(moments):
        seen += _sightings(game, before.cells, moment.cells, seat)
        said = open_choice(moment, seat) or _roll(game, moment)
        if said or moment is moments[-1] or (moment.event and moment.event.kind in ("began", "ended")):
            was, now = Viewer(game, start, seat), Viewer(game, moment.cells, seat)
            lines += [*_moves(now, seen), *_sizes(was, now, seen), *_counters(was, now), *[said] * bool(said)]
            start, seen = moment.cells, []
    return lines


def card_moves(game: Game, moments: Sequence[Moment], seat: int) -> list[str]:
    """Only what the seat saw of the cards. Those that moved unseen are told before a later move can hide the count."""
    lines: list[str] = []
    start, seen = moments[0].cells, list[_Sighting]()
    for before, moment in pairwise(moments):
        sighted = list(_sightings(game, before.cells, moment.cells, seat))
        if sighted and not seen and not before.cells[game.plan.layout.secret.start]:
            lines += _sizes(Viewer(game, start, seat), Viewer(game, before.cells, seat), [])
            start = before.cells
        seen += sighted
    was, now = Viewer(game, start, seat), Viewer(game, moments[-1].cells, seat)
    return [*lines, *_moves(now, seen), *_sizes(was, now, seen)]


def saw_cards(game: Game, moments: Sequence[Moment], seat: int) -> bool:
    return any(any(_sightings(game, before.cells, after.cells, seat)) for before, after in pairwise(moments))


def open_choice(moment: Moment, seat: int) -> str:
    """Another player's choice, if the seat may be told of it."""
    return moment.words[seat] if moment.event and moment.words and moment.event.fields["seat"] != seat else ""


def confidences(game: Game, moments: Sequence[Moment], seat: int) -> list[str]:
    """The cards and counters that became known to the seat, and not to all."""
    seen = [
        each
        for before, after in pairwise(moments)
        for each in _sightings(game, before.cells, after.cells, seat)
        if not _knows(game, before.cells, seat, each) and not _knows(game, after.cells, 0, each)
    ]
    was, now = Viewer(game, moments[0].cells, seat), Viewer(game, moments[-1].cells, seat)
    counters = zip(was.counters(), now.counters(), Viewer(game, now.cells, 0).counters(), strict=True)
    learnt = [new for old, new, public in counters if old.text == public.text == "?" != new.text]
    return [*_moves(now, seen), *(f"{_owned(now, each.owner, each.name, True)}: {each.text}." for each in learnt)]


def _knows(game: Game, cells: list[int], seat: int, sighting: _Sighting) -> bool:
    return Viewer(game, cells, seat).knows(sighting.card, sighting.stock.zones[0].type)


def _sightings(game: Game, before: list[int], after: list[int], seat: int) -> Iterator[_Sighting]:
    if before is after:
        return
    was, now = Viewer(game, before, seat), Viewer(game, after, seat)
    for stock in game.plan.layout.stocks.values():
        type, found = stock.zones[0].type, []
        for card in range(stock.size):
            source, spot = before[stock.where.start + card], after[stock.where.start + card]
            if spot >= 0 and now.knows(card, type) and (source != spot or not was.knows(card, type)):
                found.append(_Sighting(stock, spot, source, card))
        yield from sorted(found, key=lambda each: each.spot)


def _owned(viewer: Viewer, owner: str | int | None, name: str, capital: bool = False) -> str:
    whose = "the" if owner is None else words(owner) if isinstance(owner, str) else f"Player {owner}'s"
    whose = "your" if owner == viewer.seat else whose
    return f"{whose[0].upper() + whose[1:] if capital else whose} {words(name)}"


def _place(viewer: Viewer, stock: Stock, spot: int, capital: bool = False) -> str:
    zone, owner = stock.spots[spot]
    return _owned(viewer, viewer.owner(zone, owner), zone.name, capital)


def _moves(viewer: Viewer, seen: Sequence[_Sighting]) -> Iterator[str]:
    for (stock, spot, moved), run in groupby(seen, lambda each: (each.stock, each.spot, each.source != each.spot)):
        zone = stock.spots[spot][0]
        names = Counter(viewer.naming.text(each.card, zone.type) for each in run)
        listed = ", ".join(name + f" ×{copies}" * (copies > 1) for name, copies in names.items())
        if len(names) > (_MOST_NAMED_FACE_DOWN if moved and zone.visibility == "hidden" else _MOST_NAMED):
            listed = f"{names.total()} cards"
        place = _place(viewer, stock, spot)
        yield f"{listed} go{'es' * (names.total() == 1)} to {place}." if moved else f"Seen in {place}: {listed}."


def _sizes(was: Viewer, now: Viewer, seen: Sequence[_Sighting]) -> Iterator[str]:
    """Of the places that have grown by cards which the seat did not see."""
    for stock in now.layout.stocks.values():
        told = {each.spot for each in seen if each.stock is stock}
        for spot in now.spots(stock):
            more = len(now.cards_at(stock, spot)) - len(was.cards_at(stock, spot))
            if more > 0 and spot not in told:
                yield f"{'A card goes' if more == 1 else f'{more} cards go'} to {_place(now, stock, spot)}."


def _counters(was: Viewer, now: Viewer) -> Iterator[str]:
    for old, new in zip(was.counters(), now.counters(), strict=True):
        if old.text != new.text and new.text != "?":
            yield _counter(now, old, new)


def _counter(viewer: Viewer, old: CounterView, new: CounterView) -> str:
    name = new.name.rpartition(".")[2]
    if new.type == "flag" and isinstance(new.owner, int):
        return f"Player {new.owner}: {'' if new.value else 'not '}{words(name)}."
    return f"{_owned(viewer, new.owner, name, True)}: {new.text}{f', from {old.text}' * (old.text != '?')}."


def _roll(game: Game, moment: Moment) -> str:
    event, layout = moment.event, game.plan.layout
    if not event or event.kind != "rolled" or layout.shown_to or moment.cells[layout.secret.start]:
        return ""
    return f"The roll for {words(event.name)} is {value}." if isinstance(value := event.fields["value"], int) else ""
