"""Lower named values, with the changes that traits make to them."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from etchdsl.compiler import holds, sites
from etchdsl.compiler.code import function_of
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.lists import singles
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.traits import acted, reach_of, wherever_in_force, while_lasting
from etchdsl.language import checked
from etchdsl.language.effects import variables_in
from etchdsl.language.walk import Part, children
from etchdsl.machine.instructions import NOTHING, Function, Operand, Reg
from etchdsl.machine.program import Channel

_STAGES = ("set", "increase", "reduce", "multiply", "divide", "at least", "at most")


def write_all(plan: Plan) -> None:
    for value in plan.rules.all_values:
        if not value.formula.type.many or value in plan.rules.changed_fields.values():
            plan.want(holds.afresh(value), partial(_write, plan, value))
        if value.settled:
            plan.want(function_of(value), partial(_write_settled, plan, value))


def _write_settled(plan: Plan, value: checked.Value, name: str) -> Function:
    code = Expressions(plan, name)
    holds.give_if_settled(code, value)
    return code.b.finish(code.call(holds.afresh(value)))


def _write(plan: Plan, value: checked.Value, name: str) -> Function:
    code = Expressions(plan, name, singles(value.parameters))
    b = code.b
    code.receive(value.parameters, value)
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
    for (_, is_lasting), changes in groupby(_in_order(plan.rules, value.changes), key=_stage):
        clauses = {change: partial(_change, code, value, change, result) for change in changes}
        if is_lasting:
            reach = reach_of(code, clauses)
            with b.when(reach if isinstance(reach, int) else reach >> code.scalar(value.parameters[0]) & 1):
                while_lasting(code, [(change.trait, clause) for change, clause in clauses.items()])
            continue
        for change, clause in clauses.items():
            pairs = zip(change.parameters, value.parameters, strict=True)
            only = next((code.scalar(parameter) for own, parameter in pairs if own is change.trait.this), None)
            wherever_in_force(code, change.trait, clause, change.basis, _depends_on_order(change), only=only)
    is_figure = value in plan.rules.changed_fields.values()
    code.note(Channel.READS, sites.Result(value.place, value.formula.type, is_figure), result)
    return b.finish(result)


def _stage(change: checked.Change) -> tuple[int, bool]:
    """Lasting effects close each stage. Traits are given and taken in the same one, so that the later prevails."""
    is_taking = change.basis is checked.Basis.COPIED
    return _STAGES.index("increase" if is_taking else change.assign.verb), change.trait.lasting is not None


def _depends_on_order(change: checked.Change) -> bool:
    """Whether it matters which of two cards with this trait acts first."""
    assign, trait = change.assign, change.trait
    deciding = [assign.amount] if assign.verb == "set" else [assign.floor, assign.ceiling]
    return (
        not variables_in(deciding).isdisjoint([trait.this, *trait.parameters]) and trait.this not in change.parameters
    )


def _in_order(rules: checked.Rules, changes: list[checked.Change]) -> list[checked.Change]:
    """A trait that `in order` puts after others waits for their last change."""
    ordered = sorted(changes, key=lambda change: (_stage(change), change.basis is checked.Basis.COPIED))
    for trait, earlier in rules.follows.items():
        last = max((at for at, change in enumerate(ordered) if change.trait.name in earlier), default=0)
        early = [change for change in ordered[:last] if change.trait.name == trait]
        ordered = [*(change for change in ordered[: last + 1] if change not in early), *early, *ordered[last + 1 :]]
    return ordered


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
