"""The order in which people take a shared screen. It depends on nothing that one of them does not know.

From a fork that a secret decides, the screen follows a route that serves for every way: see `language/forks.py`.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.game.parts import Event, Leg
from etchdsl.language.forks import QUEUING, RESOLVING


class Mark(NamedTuple):
    """A point of the game: after so many steps, or just before a choice within the last of them."""

    steps: int
    choice: int = sys.maxsize
    fork: int = sys.maxsize  # or earlier still, at this one of the step's forks and joins


START = Mark(0, -1)


class Visit(NamedTuple):
    """The screen goes to a seat, whether or not it is asked. Seat 0 stands for everyone."""

    seat: int
    since: Mark  # all may read what has happened between these two
    until: Mark


class Stop(NamedTuple):
    """The table waits for a person."""

    mark: Mark
    seat: int
    visit: int
    is_open: bool  # everyone knows that it does
    asked: bool  # or else `auto` was under way
    by_auto: bool  # it answered. If the person was asked, it began here


class Rota:
    """It is told of the forks, the joins and the stops in the order of play."""

    def __init__(self, people: Sequence[int]) -> None:
        self.people = people
        self.visits: list[Visit] = []
        self.stops: list[Stop] = []
        self.joins: list[Mark] = []
        self._fork: int | None = None  # its route serves for the forks on its ways too
        self._route: list[Leg] = []  # what is left of it
        self._forked_at = self._told = START
        self._waiting: list[Leg] = []  # for the reactions in the queue
        self._wait_in_the_dark = False

    def hear(self, event: Event, mark: Mark) -> None:
        if event.kind == "join" and self._fork in event.forks:
            self._end_route(mark)
        if self._fork is None and event.kind == "fork":
            self._begin_route(event, mark)
        elif self._fork is None and QUEUING in event.forks:
            self._waiting, self._wait_in_the_dark = [], False

    def _begin_route(self, event: Event, mark: Mark) -> None:
        (fork,), is_dark = event.forks, event.is_dark_for(0)
        legs = [leg for leg in event.legs if leg.seat in self.people and (is_dark or fork == QUEUING)]
        route = [leg for leg in legs if not leg.waits]
        self._waiting += [leg for leg in legs if leg.waits]
        self._wait_in_the_dark |= is_dark and len(route) < len(legs)
        if fork == RESOLVING:
            is_dark = self._wait_in_the_dark
            self._waiting = self._waiting if is_dark else []
            route = list(self._waiting)
        if is_dark and fork != QUEUING:
            self._fork, self._route, self._forked_at = fork, route, mark

    def stop(self, mark: Mark, seat: int, prompt: str, asked: bool = True, by_auto: bool = False) -> None:
        is_open = self._fork is None or not seat
        if is_open:
            self._end_route(mark)
            self._visit(seat, mark)
            self._told = mark
        else:
            self._go_to(seat, prompt)
        self.stops.append(Stop(mark, seat, len(self.visits) - 1, is_open, asked, by_auto))

    def _go_to(self, seat: int, prompt: str) -> None:
        """Where the route runs out, a whole round is added. That shows that more is asked, but not of whom."""
        place = next((at for at, leg in enumerate(self._route) if leg.is_for(seat, prompt)), None)
        if place is None:
            self._follow(self._route)
            holder = self.visits[-1].seat if self.visits else 0
            seats = sorted(self.people, key=lambda each: each <= holder)
            self._route, place = [Leg(each, (), False) for each in seats], seats.index(seat)
        self._follow(self._route[: place + 1])
        del self._route[:place]

    def _end_route(self, mark: Mark) -> None:
        self._follow(self._route)
        self._fork, self._route = None, []
        self.joins.append(mark)

    def _follow(self, legs: list[Leg]) -> None:
        for leg in legs:
            self._visit(leg.seat, self._forked_at)

    def _visit(self, seat: int, mark: Mark) -> None:
        if not self.visits or self.visits[-1].seat != seat:
            self.visits.append(Visit(seat, self._told, mark))
            self._told = mark

    # What follows from it. The last stop is the present one.

    def visits_since(self, seen: Mark) -> list[Visit]:
        """Those that are due, if the table was last drawn there. None is made up for before an open stop."""
        made = [stop.visit for stop in self.stops if stop.mark <= seen or (stop.is_open and stop != self.stops[-1])]
        return self.visits[max(made, default=-1) + 1 :]

    def has_moved(self, since: Mark) -> bool:
        return any(stop.visit != self.stops[-1].visit for stop in self.stops if stop.mark >= since)

    def last_open_stops(self) -> list[Mark]:
        """Of each person who has had one."""
        return list({stop.seat: stop.mark for stop in self.stops if stop.is_open and stop.seat}.values())

    def way_to_hand_back(self) -> Mark | None:
        """At the start of a visit: the last stop of the one before or, if it had none, the present."""
        *earlier, now = self.stops
        if not now.visit or any(stop.visit == now.visit or stop.by_auto for stop in self._known()[-1:]):
            return None
        return earlier[-1].mark if earlier and earlier[-1].visit == now.visit - 1 else now.mark

    def ways_back(self) -> list[Mark]:
        """Where `undo` may go. It must not show whether another person was asked, or how often."""
        seat = self.stops[-1].seat
        marks = {stop.mark if stop.seat == seat else stop.visit: stop.mark for stop in self._known() if stop.asked}
        return list(marks.values())

    def _known(self) -> list[Stop]:
        """The earlier stops that the present person knows of. Everyone sees `auto` begin."""
        *earlier, now = self.stops
        return [stop for stop in earlier if stop.is_open or stop.seat == now.seat or (stop.asked and stop.by_auto)]
