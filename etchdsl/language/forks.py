"""Find, without playing, who may be asked where a secret decides which way play goes.

People at one screen all see who takes it. So from such a fork it goes along a route that serves for every way.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from etchdsl.language import checked
from etchdsl.language.effects import bodies_of
from etchdsl.language.routes import Route
from etchdsl.language.secrecy import QUEUE, Secrecy
from etchdsl.language.walk import reach
from etchdsl.language.ways import Around, Tracer

QUEUING, RESOLVING = -1, -2  # the numbers of the forks at which reactions join the queue, and run


class Fork(NamedTuple):
    number: int
    route: Route


class Forks:
    def __init__(self, secrecy: Secrecy) -> None:
        self.secrecy, self._tracer, rules = secrecy, Tracer(secrecy), secrecy.rules
        self.at: dict[object, Fork] = {}
        self.ended_by: dict[object, set[int]] = {}  # the forks whose ways meet at the end of a step or a body
        self.shown_by: dict[object, set[int]] = {}  # and those whose way a step shows to all
        self.in_the_queue = False  # whether a reaction may ask, when it is a secret which are waiting
        if rules.seats[-1] > 1:
            self.in_the_queue = secrecy.is_secret(QUEUE) and any(each.pauses for each in rules.all_reactions)
            for body in _leading_to_questions(secrecy):
                self._search(body, body.statements, [], set(body.parameters))
        for moment in dict.fromkeys(each.moment for each in rules.all_reactions if self.in_the_queue and each.pauses):
            self._show(RESOLVING, self.of_a_moment(moment, [], []))

    def hides_the_rest(self, step: object) -> bool:
        """Whether play may `finish` there or go on to ask, with no sign of which. The rest is like an `else`."""
        return step in self.at and self.at[step].route.finishes and self.at[step].route.goes_on

    def of_a_moment(self, moment: str, given: list[checked.Expr], names: Iterable[checked.Variable]) -> Route:
        """For the reactions that it puts in the queue. `names` have a meaning where it is announced."""
        return self._tracer.from_moment(moment, given, names)

    def between_reactions(self, step: checked.AnnounceNow) -> Fork:
        """For those that may still come. The names at the step have no meaning there."""
        return self.at[step]._replace(route=self._tracer.from_fork(step, [Around(step, [])], [])[0])

    def _search(
        self,
        holder: checked.Statement | checked.Body,
        block: checked.Block,
        outside: list[Around],
        names: set[checked.Variable],
    ) -> None:
        for number, step in enumerate(block):
            if self.secrecy.is_secret(step):
                self._add(step, [*outside, Around(holder, block[number + 1 :])], names)
            for way, given in _blocks_in(step):
                if isinstance(step, checked.Turns) and step.secret:
                    self._search(step.secret, way, [], set(names))
                else:
                    self._search(step, way, [*outside, Around(holder, block[number + 1 :])], {*names, *given})
            if isinstance(step, checked.Let | checked.Roll | checked.Pick):
                names.add(step.result if isinstance(step, checked.Pick) else step.variable)

    def _add(self, step: checked.Statement, around: list[Around], names: set[checked.Variable]) -> None:
        route, end = self._tracer.from_fork(step, around, names)
        if route.legs or route.later:
            fork = self.at[step] = Fork(len(self.at), route)
            self.ended_by.setdefault(end, set()).add(fork.number)
            self._show(fork.number, route)

    def _show(self, fork: int, route: Route) -> None:
        for step in route.showing:
            self.shown_by.setdefault(step, set()).add(fork)


def _leading_to_questions(secrecy: Secrecy) -> list[checked.Body]:
    """At once, or by the reactions that they put in the queue."""
    bodies = bodies_of(secrecy.rules)
    announcing: dict[str, list[checked.Body]] = defaultdict(list)
    for body in (each for each in bodies if not each.pauses):
        for step in secrecy.effects.statements(body.statements):
            if isinstance(step, checked.Announce) and not isinstance(step, checked.AnnounceNow):
                announcing[step.moment].append(body)
    asking = (each for each in bodies if each.pauses)
    return reach(asking, lambda body: announcing[body.moment] if isinstance(body, checked.Reaction) else [])


def _blocks_in(step: checked.Statement) -> list[tuple[checked.Block, list[checked.Variable]]]:
    """Each with the names that the step gives it."""
    match step:
        case checked.If():
            return [(step.then, []), (step.otherwise, [])]
        case checked.Menu():
            return [(branch.body, branch.variables) for branch in step.branches]
        case checked.ForEach():
            return [(step.body, [step.variable])]
        case checked.Repeat() | checked.Turns() | checked.AsPlayer():
            return [(step.body, [])]
    return []
