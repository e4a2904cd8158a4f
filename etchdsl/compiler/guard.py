"""Stop rules that never come to a choice, and say where they go round.

Every loop turn and call uses FUEL, which is filled again at each choice. Running out shows only
that there is too much work. A loop that the rules may never leave is also watched on its own, so
that it is stopped before the fuel runs out somewhere inside it.
"""

from etchdsl import limits
from etchdsl.compiler.code import HIGHEST, Code, Fault
from etchdsl.compiler.plan import Plan
from etchdsl.diagnostics import Place, Sort
from etchdsl.language import checked
from etchdsl.language.effects import reached
from etchdsl.language.walk import walk
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Region
from etchdsl.machine.program import FUEL

ENDLESS_LOOP = Fault(
    "this loop goes round and round without asking anyone, so it may never end",
    "Make sure that each time round changes something that ends it. A choice with one answer is not asked.",
    Sort.RUNAWAY,
)
ENDLESS_CHAIN = Fault(
    "this reaction is set off again and again, so it may never end",
    "Look for reactions that set each other off, and give one of them an `if` that ends the chain.",
    Sort.RUNAWAY,
)
_UNWATCHED = 10_000  # steps after a choice. Ordinary play takes fewer, and pays nothing for the watch
_FEWEST_TURNS = 10  # before a loop is blamed for the work that is done inside it
_TOLD_COST = 40
_QUIET = (checked.Let, checked.Assign, checked.Leave, checked.Repeat, checked.ForEach)


def refuel(plan: Plan, b: Builder) -> None:
    b.store(FUEL, 0, limits.STEPS)
    b.increase(_fillings(plan), 0, 1)


def _fillings(plan: Plan) -> Region:
    return plan.scratch("fillings", 1)


def cost_of(statements: checked.Block) -> int:
    """In steps. A host keeps each thing that it is told, which takes far longer than arithmetic."""
    return _TOLD_COST if _is_told(statements) else 1


def _is_told(statements: checked.Block) -> bool:
    """Loops are left out, as they pay for their own turns."""
    for statement in statements:
        if isinstance(statement, checked.If):
            if _is_told(statement.then) or _is_told(statement.otherwise):
                return True
        elif not isinstance(statement, _QUIET):
            return True
    return False


def may_set_off_others(reaction: checked.Reaction) -> bool:
    """One that announces nothing only hears a chain, and is not to blame for it."""
    bodies = reached([reaction])
    return any(isinstance(part, checked.Announce) for body in bodies for part in walk(body.statements))


class Watch:
    """Made just before a loop. What it counts is no part of the position, and is void after a choice."""

    def __init__(self, code: Code, fault: Fault) -> None:
        self.code, self.fault = code, fault
        self.filling, self.turns, self.first_fuel = (code.plan.program.scratch() for _ in range(3))
        code.b.store(self.filling, 0, -1)

    def turn(self, place: Place) -> None:
        b = self.code.b
        fuel = b.load(FUEL)
        with b.when(fuel < limits.STEPS - _UNWATCHED):
            filling = b.load(_fillings(self.code.plan))
            with b.when(b.ne(b.load(self.filling), filling)):
                b.store(self.filling, 0, filling)
                b.store(self.turns, 0, 0)
                b.store(self.first_fuel, 0, fuel)
            turns = b.increase(self.turns, 0, 1)
            is_greedy = b.load(self.first_fuel) - fuel > limits.LOOP_STEPS
            most = b.select(is_greedy, _FEWEST_TURNS, limits.LOOP_TURNS)
            self.code.check(turns, -HIGHEST, most, place, self.fault)
