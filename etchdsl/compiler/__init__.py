"""Lower checked rules and their cards to the instruction set.

Zones, lists, traits and knowledge all become loads, stores and jumps here, so a new statement touches no back end.
"""

from etchdsl.cards.model import CardSet
from etchdsl.compiler import bodies, guess, values, views
from etchdsl.compiler.plan import Plan
from etchdsl.language.checked import Rules
from etchdsl.machine.pausing import make_resumable

__all__ = ["Plan", "lower"]


def lower(rules: Rules, cards: CardSet) -> Plan:
    """Raises Faults if the program or its state would pass a limit."""
    plan = Plan(rules, cards)
    values.write_all(plan)
    bodies.write_all(plan)
    views.write_all(plan)
    plan.write_wanted()
    make_resumable(plan.program)
    plan.layout.close()
    guess.write(plan)
    plan.write_wanted()
    return plan
