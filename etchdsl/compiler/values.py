"""Lower named values, with the changes that traits make to them."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from etchdsl.compiler import sites
from etchdsl.compiler.expressions import Expressions, function_of
from etchdsl.compiler.layout import UNSETTLED
from etchdsl.compiler.lists import singles
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.traits import acted, wherever_in_force
from etchdsl.language import checked
from etchdsl.language.walk import Part, children
from etchdsl.machine.instructions import NOTHING, Function, Operand, Reg
from etchdsl.machine.program import Channel

_STAGES = {"set": 0, "increase": 1, "reduce": 1, "multiply": 2, "divide": 2, "at least": 3, "at most": 3}


def write_all(plan: Plan) -> None:
    for value in [*plan.rules.values.values(), *plan.rules.changed_fields.values()]:
        if not value.formula.type.many:
            plan.want(function_of(value), partial(_write, plan, value))


def _write(plan: Plan, value: checked.Value, name: str) -> Function:
    code = Expressions(plan, name, singles(value.parameters))
    b = code.b
    code.receive(value.parameters, value)
    if value.settled:
        settled = b.load(plan.layout.settled[value])
        if plan.secrecy.is_secret(value):
            code.track(
                masks.recall_place if code.hideable(value.formula.type) else masks.recall, plan.layout.slot(value)
            )
        with b.when(b.ne(settled, UNSETTLED)):
            code.note(Channel.READS, sites.Settled(value.name, value.formula.type), settled)
            b.give(settled)
    if value.needs:
        code.tick(value.place)
    types = tuple(parameter.type for parameter in value.parameters if not parameter.type.many)
    code.note(Channel.READS, sites.Value(value.place, value.name, types), *b.parameters)
    # Nothing changes while a value is worked out, so what it needs again and again is worked out once.
    code.memos = {
        used: (b.variable(), b.variable()) for used, count in Counter(_uses(value.formula)).items() if count > 1
    }
    result = b.variable(code.maybe(value.formula))
    if value.changes:  # what is read in the search for traits in force explains nothing
        code.note(Channel.READS, sites.Trying())
    for change in sorted(value.changes, key=lambda change: _STAGES[change.assign.verb]):
        wherever_in_force(code, change.trait, partial(_change, code, value, change, result))
    is_figure = value in plan.rules.changed_fields.values()
    code.note(Channel.READS, sites.Result(value.place, value.formula.type, is_figure), result)
    return b.finish(result)


def _uses(part: Part) -> Iterator[checked.Value]:
    """The values without parameters that a formula names. Those inside a loop count twice."""
    if isinstance(part, checked.Use) and not part.value.parameters and part.player is None:
        yield part.value
    elif isinstance(part, checked.Over):
        yield from _uses(part.source)
        yield from 2 * list(dict.fromkeys(_uses(part.item)))
    else:
        for inner in children(part):
            yield from _uses(inner)


def _change(
    code: Expressions, value: checked.Value, change: checked.Change, result: Reg, card: Operand, _: Operand, end: int
) -> None:
    b, assign = code.b, change.assign
    with code.binding(None, 0):
        for own, parameter in zip(change.parameters, value.parameters, strict=True):
            if own is change.trait.this:
                b.jump_if(b.ne(code.scalar(parameter), card), end)
            else:
                code.names[own], code.slots[own] = code.names[parameter], -1
        code.note(Channel.READS, sites.Trying())
        if change.condition:
            code.unless(change.condition, end)
        if assign.verb == "set":
            result.set(code.pass_as(assign.amount, value.formula.type))
        else:
            b.jump_if(b.eq(result, NOTHING), end)
            result.set(code.changed(result, assign))
    code.note(Channel.READS, sites.Applied(assign.place, change.trait.name, value.formula.type), result)
    code.note(Channel.READS, sites.Trying())
    code.note(Channel.LINES, sites.Line(assign.place))
    acted(code, change.trait, card)
