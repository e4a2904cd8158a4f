"""What a position is worth to a seat, as one number.

A win adds WON and a loss takes it away, so that either outranks any aim. Next comes the aim or the
score, in POINTs. Last, each answer on the way costs 1, so that a bot never goes round a loop for
nothing.
"""

from etchdsl.bots.search.workspace import STUCK, Workspace
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import FAULTED, Op, Operand
from etchdsl.machine.program import CHOICES, DRAWN, PLAYERS, STATUS, WINNERS, Status

POINT_BITS = 10
POINT = 1 << POINT_BITS
WON = 2**44
_MOST_POINTS = 2**31
_MOST_DELAY = POINT // 2


def points(worth: Operand) -> Operand:
    """The worth without the cost of its answers."""
    return worth + (POINT - 1) >> POINT_BITS


def write_worth(space: Workspace, by_margin: bool) -> None:
    """Adds `worth(seat)`. `by_margin` goes by the lead in score alone, which tells more than who came first."""
    program = space.program
    with space.function("worth", 1) as b:
        (seat,) = b.parameters
        status, delay = b.load(STATUS), b.min(b.load(CHOICES), _MOST_DELAY)
        over, stuck = b.eq(status, Status.OVER.value), b.eq(status, STUCK)
        if program.has_aim:
            with b.when(b.eq(over | stuck, 0)):
                b.give(_scaled(b, b.call("aim", seat)) - delay)
        score = b.select(over, _margin(space, b, seat) if by_margin else _score(space, b, seat), 0)
        if by_margin:
            b.give(_scaled(b, score))
        with b.when(over & b.load(WINNERS) >> seat):
            b.give(_scaled(b, score) + WON - delay)
        if program.has_aim:  # It still tells a near miss from a rout, unless it has no meaning at the end.
            aim = b.result(Op.TRY, (seat,), "aim")
            score = b.select(b.eq(aim, FAULTED), 0, aim)
        # A fault is no loss: bots that steered round it would hide it from the designer.
        b.give(_scaled(b, score) - b.select(over & b.eq(b.load(DRAWN), 0), WON, delay))


def _scaled(b: Builder, number: Operand) -> Operand:
    return b.max(b.min(number, _MOST_POINTS), -_MOST_POINTS) * POINT


def _score(space: Workspace, b: Builder, seat: Operand) -> Operand:
    return b.load(space.program.scores, seat) * (-1 if space.program.lowest_wins else 1)


def _margin(space: Workspace, b: Builder, seat: Operand) -> Operand:
    """The sum of the seat's leads over the others; alone, its score."""
    own, lead = _score(space, b, seat), b.variable(0)
    with b.count(0, b.load(PLAYERS)) as (other, _):
        lead.set(lead + own - _score(space, b, other))
    return b.select(b.eq(b.load(PLAYERS), 1), own, lead)
