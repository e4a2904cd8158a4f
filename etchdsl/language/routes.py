"""An order of players that serves for every way through some rules: any of those ways asks them in that order."""

from typing import NamedTuple

from etchdsl.language import checked

_MOST_LEGS = 12  # people must not be worn out by an exchange that never began. The table adds rounds to one that did
_ROUND = 3  # legs, as which once round the table counts


class Actor(NamedTuple):
    """One player, or each in turn from that one on."""

    seat: checked.Expr | None = None  # as worked out at the start of the route. None is the acting player
    goes_round: bool = False
    unknown: object = None  # if only one of the round acts: what stands for that player


ACTING = Actor()


def anyone(unknown: object) -> Actor:
    return Actor(None, True, unknown)


class Leg(NamedTuple):
    actor: Actor
    prompts: frozenset[str]  # of the questions that it is for, as written


Legs = tuple[Leg, ...]


class Route(NamedTuple):
    legs: Legs = ()
    later: Legs = ()  # for the reactions that it leaves waiting
    showing: frozenset[checked.Statement] = frozenset()  # a way ends at each, as all can see that play has taken it
    goes_on: bool = True  # some way comes to its end
    stops: bool = False  # some way leaves the loop around it
    finishes: bool = False  # or the body

    def then(self, other: "Route") -> "Route":
        legs, later = chained(self.legs, other.legs), chained(self.later, other.later)
        return self._with(other, legs, later, other.goes_on)

    def or_else(self, other: "Route") -> "Route":
        legs, later = merged(self.legs, other.legs), merged(self.later, other.later)
        return self._with(other, legs, later, self.goes_on or other.goes_on)

    def _with(self, other: "Route", legs: Legs, later: Legs, goes_on: bool) -> "Route":
        stops, finishes = self.stops or other.stops, self.finishes or other.finishes
        return Route(legs, later, self.showing | other.showing, goes_on, stops, finishes)

    def resolved(self) -> "Route":
        return self._replace(legs=chained(self.legs, self.later), later=())

    def repeated(self) -> "Route":
        """That is enough for any number of times only if a single, known player is asked."""
        return self._replace(legs=_twice(self.legs), later=_twice(self.later))

    def going_round(self, each: Actor, first: Actor) -> "Route":
        """Once with every player as `each`."""
        if [leg.actor for leg in self.legs] != [each] or first.goes_round:
            return self.repeated()
        return self._replace(legs=(Leg(Actor(first.seat, True), self.legs[0].prompts),), later=_twice(self.later))

    def out_of_loop(self) -> "Route":
        return self._replace(goes_on=True, stops=False)

    def out_of_body(self) -> "Route":
        return self._replace(goes_on=self.goes_on or self.finishes, finishes=False)


def chained(first: Legs, second: Legs) -> Legs:
    if first and second and (actor := first[-1].actor) == second[0].actor and (actor.unknown or not actor.goes_round):
        first, second = first[:-1], (Leg(actor, first[-1].prompts | second[0].prompts), *second[1:])
    return _cut_short((*first, *second))


def merged(one: Legs, other: Legs) -> Legs:
    """Legs that serve for either."""
    legs, start = list(one), 0
    for leg in other:
        start = next((at for at in range(start, len(legs)) if _can_share(legs[at].actor, leg.actor)), len(legs))
        if start == len(legs):
            legs.append(leg)
        elif (actor := legs[start].actor) == leg.actor:
            legs[start] = Leg(actor, legs[start].prompts | leg.prompts)
        else:
            seat = actor.seat if actor.goes_round else leg.actor.seat
            legs[start] = Leg(Actor(seat, True), legs[start].prompts | leg.prompts)
        start += 1
    return _cut_short(tuple(legs))


def _can_share(one: Actor, other: Actor) -> bool:
    return one.seat is other.seat or one.goes_round != other.goes_round


def _twice(legs: Legs) -> Legs:
    return legs if len(legs) == 1 and not legs[0].actor.goes_round else _cut_short(legs * 2)


def _cut_short(legs: Legs) -> Legs:
    while sum(_ROUND if leg.actor.goes_round else 1 for leg in legs) > _MOST_LEGS:
        legs = legs[:-1]
    return legs
