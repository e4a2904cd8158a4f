"""Tell a table where a secret decides which way play goes, and who may be asked on the way."""

from collections.abc import Collection

from etchdsl.compiler import sites
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import masks
from etchdsl.language.checked import AnnounceNow, Expr
from etchdsl.language.forks import QUEUING, RESOLVING, Fork
from etchdsl.language.routes import Route
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import DARK, SEAT, Channel


def way_slot(plan: Plan, step: object) -> int:
    return plan.layout.slot((step, "way"), True, plan.layout.branch_slots)


def fork(code: Expressions, found: Fork | None, slot: int) -> None:
    """The slot holds who does not know what decides it."""
    if found:
        b = code.b
        with code.if_listening(Channel.TEXT):
            dark = masks.unknown(b.call(masks.lapsed(code.plan), b.load(code.layout.slots, slot)))
            with b.when(dark):
                _note(code, found.number, found.route, dark)


def queued(code: Expressions, moment: str, given: list[Expr]) -> None:
    """DARK holds who does not know which reactions have heard the moment."""
    if code.plan.forks.in_the_queue and (route := code.plan.forks.of_a_moment(moment, given, code.names)).later:
        with code.if_listening(Channel.TEXT):
            _note(code, QUEUING, route, masks.unknown(code.b.load(DARK)))


def reactions_may_follow(code: Expressions, step: AnnounceNow | None = None) -> None:
    """That one has shown itself says nothing of the next. Without a step, they are those in the queue."""
    forks = code.plan.forks
    if step is None and forks.in_the_queue:
        _note(code, RESOLVING, Route(), 0)
    elif step is not None and step in forks.at and forks.at[step].route.showing:
        fork(code, forks.between_reactions(step), way_slot(code.plan, step))


def resolved(code: Expressions) -> None:
    join(code, [QUEUING, RESOLVING] if code.plan.forks.in_the_queue else [])


def join(code: Expressions, forks: Collection[int]) -> None:
    if forks:
        code.note(Channel.TEXT, sites.Join(code.rules.place, tuple(sorted(forks))))


def _note(code: Expressions, number: int, route: Route, dark: Operand) -> None:
    legs = [(leg, waits) for waits, some in ((False, route.legs), (True, route.later)) for leg in some]
    told = tuple(sites.Leg(leg.actor.goes_round, waits, tuple(sorted(leg.prompts))) for leg, waits in legs)
    seats = [_seat(code, leg.actor.seat) for leg, _ in legs]
    code.note(Channel.TEXT, sites.Fork(code.rules.place, number, told), dark, *seats)


def _seat(code: Expressions, player: Expr | None) -> Operand:
    """It is worked out before the rules would do so. If it cannot be, that is no fault."""
    b = code.b
    acting, seat = b.load(SEAT), b.variable(NOTHING)
    if player is None:
        return acting
    with code.unnoticed():
        with b.block() as code.escape:
            seat.set(code.get(player, code.escape))
        code.escape = None
    b.store(SEAT, 0, acting)
    return seat
