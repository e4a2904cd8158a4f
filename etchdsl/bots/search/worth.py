"""What a position is worth to a seat and its partners, as one number.

A win adds WON and a loss takes it away, so that either outranks any aim. Next comes the aim or the
score, in POINTs. Last, each answer on the way costs 1, so that a bot never goes round a loop for
nothing. Where the goal is not the win, only the score counts at the end.

A learnt aim is a forecast of the result, so it is on one scale with the endings, from -WON to WON. Its
POINTs are too fine to matter, so an ending keeps a mark in the lowest of them.
"""

from collections.abc import Callable
from typing import Protocol

from etchdsl.bots.goals import Goal
from etchdsl.bots.search.workspace import STUCK, Workspace
from etchdsl.compiler import Plan, sites
from etchdsl.compiler.bodies import margin_function
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import FAULTED, Op, Operand
from etchdsl.machine.program import ASKED, CHOICES, DRAWN, PLAYERS, STATUS, WINNERS, Status

POINT_BITS = 10
POINT = 1 << POINT_BITS
WON = 2**44
_MOST_POINTS = 2**31
MARKS, DRAW_MARK = 4, 2  # a loss has 1 less and a win 1 more. A game that goes on has 0
_WIDEST = 2**20  # margin
_MOST_DELAY = POINT // 2


def points(worth: Operand) -> Operand:
    """The worth without the cost of its answers."""
    return worth + (POINT - 1) >> POINT_BITS


def is_ending(space: Workspace, b: Builder, worth: Operand) -> Operand:
    """Where there is an aim, whether the game was decided."""
    if space.is_learnt:
        return b.ne(points(worth) % MARKS, 0)
    return b.max(worth, 0 - worth) > WON // 2 if space.has_aim else 0


class Forecast(Protocol):
    """What bots have learnt. A result is from -WON to WON, and a multiple of MARKS POINTs."""

    def start(self, b: Builder) -> None:
        """Before each search, since the weights may have been replaced."""

    def of_position(self, b: Builder, seat: Operand) -> Operand: ...

    def of_ending(self, b: Builder, outcome: Operand, standing: Operand) -> Operand: ...


class Worth:
    """Adds `worth(seat)`. With a forecast, it also adds these, for a game that is over.

    outcome(seat)   1 for a win, -1 for a loss, and otherwise 0.
    standing(seat)  The score, such that higher is better. Where there are rivals, the lead over them.
    margin()        Higher for a loss that came nearer to being none.
    """

    def __init__(self, space: Workspace, plan: Plan, goal: Goal, forecast: Forecast | None = None) -> None:
        self.space, self.program, self.rules, self.goal = space, space.program, plan.rules, goal
        self.is_personal = plan.timing.is_personal
        if forecast:
            space.define("outcome", 1, self._outcome)
            space.define("standing", 1, self._standing)
            space.define("margin", 0, lambda b: self._margin(b, plan))
        elif self.program.has_aim:
            space.define("aim", 1, self._aim)
        space.define("worth", 1, (lambda b: self._learnt(b, forecast)) if forecast else self._worth)

    def _learnt(self, b: Builder, forecast: Forecast) -> None:
        space, (seat,) = self.space, b.parameters
        delay = b.min(b.load(CHOICES), _MOST_DELAY)
        with b.when(b.ne(b.load(STATUS), Status.OVER.value)):
            b.give(forecast.of_position(b, seat) - delay)
        outcome, margin = space.call(b, "outcome", seat), b.max(-_WIDEST, b.min(space.call(b, "margin"), _WIDEST))
        result = forecast.of_ending(b, outcome, space.call(b, "standing", seat))
        b.give(result + (margin * MARKS + DRAW_MARK + outcome) * POINT - delay)

    def _outcome(self, b: Builder) -> None:
        b.give(b.select(b.load(WINNERS) >> b.parameters[0] & 1, 1, b.load(DRAWN) - 1))

    def _standing(self, b: Builder) -> None:
        (seat,) = b.parameters
        if self.goal is Goal.SCORE or self.rules.together or self.rules.seats[-1] == 1:
            b.give(self._score(b, seat))
        own, lead = self._own_score(b, seat), b.variable(0)
        with b.count(0, b.load(PLAYERS)) as (other, _):
            lead.set(lead + own - self._own_score(b, other))
        b.give(b.select(b.load(PLAYERS) > 1, lead, own))

    def _margin(self, b: Builder, plan: Plan) -> None:
        for number, site in enumerate(plan.sites):
            if isinstance(site, sites.Ending) and (name := margin_function(site.place)) in self.program.functions:
                with b.when(b.eq(b.load(ASKED), number)):
                    margin = b.result(Op.TRY, (), name)
                    b.give(b.select(b.eq(margin, FAULTED), 0, margin))

    def _worth(self, b: Builder) -> None:
        (seat,) = b.parameters
        status, delay = b.load(STATUS), b.min(b.load(CHOICES), _MOST_DELAY)
        over, stuck = b.eq(status, Status.OVER.value), b.eq(status, STUCK)
        if self.program.has_aim:
            with b.when(b.eq(over | stuck, 0)):
                b.give(_scaled(b, self.space.call(b, "aim", seat)) - delay)
        won, lost = over & b.load(WINNERS) >> seat, over & ~b.load(WINNERS) >> seat & b.eq(b.load(DRAWN), 0)
        if self.goal is Goal.LEAD:
            b.give(b.select(over, self._lead(b, seat, won - lost), 0))
        score = b.select(over, self._score(b, seat), 0)
        if self.goal is Goal.SCORE:
            b.give(_scaled(b, score))
        with b.when(won):
            b.give(_scaled(b, score) + WON - delay)
        if self.program.has_aim:  # It still tells a near miss from a rout, unless it has no meaning at the end.
            aim = b.result(Op.TRY, (seat,), self.space.name("aim"))
            score = b.select(b.eq(aim, FAULTED), 0, aim)
        # A fault is no loss: bots that steered round it would hide it from the designer.
        b.give(_scaled(b, score) - b.select(lost, WON, delay))

    def _aim(self, b: Builder) -> None:
        (seat,), rules = b.parameters, self.rules
        sides = 1 if rules.together else rules.teams
        if sides and rules.aim and self.is_personal(rules.aim):
            b.give(_side_total(b, seat, sides, lambda partner: b.call("aim", partner)))
        b.give(b.call("aim", seat))

    def _score(self, b: Builder, seat: Operand) -> Operand:
        """The rules have already pooled the scores of a team, but not of players who are all together."""
        score = self.rules.values.get("score")
        if self.rules.together and score and self.is_personal(score):
            return _side_total(b, seat, 1, lambda partner: self._own_score(b, partner))
        return self._own_score(b, seat)

    def _own_score(self, b: Builder, seat: Operand) -> Operand:
        return b.load(self.program.scores, seat) * (-1 if self.program.lowest_wins else 1)

    def _lead(self, b: Builder, seat: Operand, result: Operand) -> Operand:
        """The sum of the seat's leads over the others. `result` is 1 for a win and -1 for a loss.

        It breaks a tie, and it outranks the lead where an ending has overruled the scores.
        """
        own, lead, upset = self._own_score(b, seat), b.variable(0), b.variable(0)
        with b.count(0, b.load(PLAYERS)) as (other, _):
            lead.set(lead + (gap := own - self._own_score(b, other)))
            upset.set(upset | (gap * result < 0) & (b.load(WINNERS) >> other ^ b.load(WINNERS) >> seat))
        return _scaled(b, b.select(lead, lead, result)) + upset * result * WON


def _side_total(b: Builder, seat: Operand, sides: int, figure: Callable[[Operand], Operand]) -> Operand:
    """Seats join the sides in turn."""
    total = b.variable(0)
    with b.count(seat % sides, b.load(PLAYERS), sides) as (partner, _):
        total.set(total + figure(partner))
    return total


def _scaled(b: Builder, number: Operand) -> Operand:
    return b.max(b.min(number, _MOST_POINTS), -_MOST_POINTS) * POINT
