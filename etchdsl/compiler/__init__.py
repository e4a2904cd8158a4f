"""Lower checked rules and their cards to the instruction set.

Zones, lists, traits and knowledge all become loads, stores and jumps here, so a new statement touches no back end.
"""

from etchdsl.cards.model import CardSet
from etchdsl.compiler import bodies, run, values, views
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import guess
from etchdsl.language.checked import Figure, Rules
from etchdsl.language.walk import walk_rules
from etchdsl.machine.pausing import make_resumable
from etchdsl.machine.program import Channel

__all__ = ["Plan", "lower"]


def lower(rules: Rules, cards: CardSet) -> Plan:
    """Raises Faults if the program or its state would pass a limit."""
    plan = Plan(rules, cards)
    values.write_all(plan)
    bodies.write_all(plan)
    views.write_all(plan)
    plan.write_wanted()
    make_resumable(plan.program)
    plan.close()
    run.write(plan)
    guess.write(plan)
    program = plan.program
    program.to_guess = Channel.SECRETS | Channel.DIARY if plan.secrecy.needs_replay else program.to_play
    plan.write_wanted()
    plan.tables.close(dict.fromkeys(part.field for part in walk_rules(rules) if isinstance(part, Figure)))
    return plan
