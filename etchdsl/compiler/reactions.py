"""Announce moments, and run the reactions that wait in the queue."""

from functools import partial

from etchdsl import limits
from etchdsl.compiler import guard
from etchdsl.compiler.code import Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import QUEUE_ARGUMENTS, QUEUE_OWNER, QUEUE_REACTION, QUEUE_WAITING, queued
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.traits import acted, carried_by, each_use, wherever_in_force
from etchdsl.language import checked
from etchdsl.language.secrecy import QUEUE
from etchdsl.language.types import Type
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Function, Operand
from etchdsl.machine.program import QUEUE_USED, SEAT

CROWDED = Fault(
    f"more than {limits.WAITING} reactions are waiting",
    "Look for reactions that set each other off, or let them run sooner with `resolve reactions`.",
)


def function_of(plan: Plan, reaction: checked.Reaction) -> str:
    return f"reaction {plan.layout.reactions.index(reaction)}"


def _moment_number(plan: Plan, moment: str) -> int:
    return 1 + [reaction.moment for reaction in plan.rules.waiting].index(moment)


def enqueue(code: Expressions, reaction: checked.Reaction, owner: Operand, later: bool = False) -> None:
    """One that is for `later` waits until its moment is announced, which also brings the first of its arguments."""
    b, layout = code.b, code.layout
    used = b.load(QUEUE_USED)
    code.check(used, 0, layout.queue.size - 1, reaction.place, CROWDED)
    cells: list[Operand] = [0] * layout.queue_stride
    cells[QUEUE_WAITING] = _moment_number(code.plan, reaction.moment) if later else 0
    cells[QUEUE_REACTION], cells[QUEUE_OWNER] = layout.reactions.index(reaction), owner
    for offset, variable in enumerate(queued(reaction), QUEUE_ARGUMENTS):
        cells[offset] = code.scalar(variable) if variable in code.names else -1
    for offset, cell in enumerate(cells):
        b.store(layout.queue, used + offset, cell)
    b.store(QUEUE_USED, 0, used + layout.queue_stride)
    if code.secrecy.needs_replay:
        slots = [-1] * layout.queue_stride
        for offset, variable in enumerate(queued(reaction), QUEUE_ARGUMENTS):
            slots[offset] = code.slots.get(variable, -1)
        for offset, slot in enumerate(slots):
            code.track(masks.stash, used + offset, slot)


def _slot(plan: Plan, thing: object) -> int:
    """Of one of a moment's arguments, while it is announced."""
    return plan.layout.slot(thing, lasting=False) if plan.secrecy.is_secret(thing) else -1


def is_heard(plan: Plan, moment: str) -> bool:
    return any(reaction.moment == moment for reaction in plan.layout.reactions)


def announce(code: Expressions, moment: str, given: list[checked.Expr], types: list[Type]) -> None:
    arguments = []
    for position, (expr, type) in enumerate(zip(given, types, strict=True)):
        code.track(masks.begin)
        arguments.append(code.pass_as(expr, type))
        code.remember(_slot(code.plan, (moment, position)), arguments[-1], type, expr)
    if is_heard(code.plan, moment):
        write = partial(_write_announcement, code.plan, moment, len(arguments))
        code.call(code.plan.want(f"announce {moment}", write), *arguments)


def _write_announcement(plan: Plan, moment: str, parameters: int, name: str) -> Function:
    code = Expressions(plan, name, parameters)
    b, layout = code.b, plan.layout
    code.track(masks.begin)
    if plan.secrecy.is_secret((QUEUE, moment)):
        code.track(masks.recall, layout.slot((QUEUE, moment)))
        code.track(masks.forget, layout.slot((QUEUE, moment)), 1)
    if any(reaction.moment == moment for reaction in plan.rules.waiting):
        with b.count(0, b.load(QUEUE_USED), layout.queue_stride) as (entry, loop):
            b.jump_if(b.ne(b.load(layout.queue, entry + QUEUE_WAITING), _moment_number(plan, moment)), loop.again)
            b.store(layout.queue, entry + QUEUE_WAITING, 0)
            for offset, argument in enumerate(b.parameters, QUEUE_ARGUMENTS):
                b.store(layout.queue, entry + offset, argument)
                if (slot := _slot(plan, (moment, offset - QUEUE_ARGUMENTS))) >= 0:
                    code.track(masks.stash, entry + offset, slot)
    hearing = [reaction for reaction in plan.rules.reactions if reaction.moment == moment]
    for position in range(parameters):
        if own := [reaction for reaction in hearing if reaction.own == position]:
            _collect_own(code, own, b.parameters[position], _slot(plan, (moment, position)))
    for reaction in hearing:
        if reaction.own is None and reaction.trait:
            wherever_in_force(code, reaction.trait, partial(_collect, code, reaction))
    if plan.secrecy.is_secret(QUEUE):
        code.track(masks.add_to, layout.slot(QUEUE))
    return b.finish()


def _collect_own(code: Expressions, reactions: list[checked.Reaction], card: Operand, slot: int) -> None:
    """A card hears a moment that names it wherever it lies, in the order in which it lists its traits."""
    b = code.b
    pairs = [(reaction, reaction.trait) for reaction in reactions if reaction.trait]
    this = pairs[0][1].this
    assert this
    if slot >= 0:
        code.track(masks.recall, slot)
    traits, numbers = frozenset(trait.name for _, trait in pairs), code.tables.trait_numbers(this.type.name)
    with b.when(card >= 0), each_use(code, this.type, code.face(card, this.type), traits) as (use, _):
        number = b.load(numbers, use)
        for reaction, trait in pairs:
            with (
                b.when(b.eq(number, list(code.rules.traits).index(trait.name))) as end,
                carried_by(code, trait, card, use, slot),
            ):
                _collect(code, reaction, card, use, end)


def _collect(code: Expressions, reaction: checked.Reaction, card: Operand, _: Operand, end: int) -> None:
    b, trait = code.b, reaction.trait
    assert trait
    with code.binding(None, 0):
        code.names.update(zip(reaction.parameters, b.parameters, strict=True))
        for position, parameter in enumerate(reaction.parameters):
            code.slots[parameter] = _slot(code.plan, (reaction.moment, position))
        if reaction.condition:
            code.unless(reaction.condition, end)
        owner: Operand = b.load(SEAT)
        if trait.this:
            holder = code.owner_of(card, trait.this.type)
            owner = b.select(holder >= 0, holder, owner)
            if (
                code.slots[trait.this] < 0
                and code.secrecy.is_secret(trait.this)
                and (stock := code.hideable(trait.this.type))
            ):
                code.slots[trait.this] = code.layout.slot((reaction, "carrier"), lasting=False)
                code.track(masks.keep_card, code.slots[trait.this], card, 0, about=(stock,))
        enqueue(code, reaction, owner)
    acted(code, trait, card)


def resolve(code: Expressions) -> None:
    if code.layout.reactions:
        if code.secrecy.is_secret(QUEUE):  # whether or not any is waiting
            code.track(masks.end_preview, code.layout.slot(QUEUE))
        with code.b.when(code.b.load(QUEUE_USED)):
            code.call(code.plan.want("resolve", partial(_write_resolve, code.plan)))
        if code.secrecy.is_secret(QUEUE):
            code.track(_after_resolving)


def _resolving(plan: Plan) -> int:
    """The slot of who does not know which reactions run."""
    return plan.layout.slot((QUEUE, "resolving"), True, plan.layout.branch_slots)


@routine(0)
def _after_resolving(plan: Plan, b: Builder) -> None:
    """Whether or not any ran, all that they may have changed is as dark as the queue was."""
    layout, steps = plan.layout, [reaction.statements for reaction in plan.layout.reactions]
    b.call(masks.taint(plan), _resolving(plan), layout.slot(QUEUE))
    for counter in plan.secrecy.effects.hidden_counters(steps):
        b.call(masks.taint_counter(plan, counter), _resolving(plan), 1)
    for moment in dict.fromkeys(reaction.moment for reaction in plan.rules.waiting):
        if plan.secrecy.is_secret((QUEUE, moment)):
            b.call(masks.taint(plan), layout.slot((QUEUE, moment)), _resolving(plan))
    b.call(masks.end_decision(plan), _resolving(plan), layout.slot(QUEUE))


def _write_resolve(plan: Plan, name: str) -> Function:
    code = Expressions(plan, name, pauses=True)
    b, queue, stride = code.b, plan.layout.queue, plan.layout.queue_stride
    acting, entry = b.load(SEAT), b.variable(0)
    watch = guard.Watch(code, guard.ENDLESS_CHAIN)
    with b.loop() as loop:
        used = b.load(QUEUE_USED)
        b.jump_unless(entry < used, loop.done)
        with b.when(b.load(queue, entry + QUEUE_WAITING)):
            entry.set(entry + stride)
            b.jump(loop.again)
        cells = [b.load(queue, entry + offset) for offset in range(stride)]
        b.copy(queue, entry, queue, entry + stride, used - entry - stride)
        b.store(QUEUE_USED, 0, used - stride)
        b.store(SEAT, 0, cells[QUEUE_OWNER])
        if plan.secrecy.is_secret(QUEUE):
            code.track(masks.taint, _resolving(plan), plan.layout.slot(QUEUE))
        with b.block() as ran:
            for number, reaction in enumerate(plan.layout.reactions):
                with b.when(b.eq(cells[QUEUE_REACTION], number)):
                    if guard.may_set_off_others(reaction):
                        watch.turn(reaction.place)
                    _hand_over_masks(code, reaction, entry)
                    b.call(function_of(plan, reaction), *cells[QUEUE_ARGUMENTS:][: len(queued(reaction))])
                    b.jump(ran)
        entry.set(0)
    b.store(SEAT, 0, acting)
    return b.finish()


def _hand_over_masks(code: Expressions, reaction: checked.Reaction, entry: Operand) -> None:
    if code.secrecy.needs_replay:
        for offset, variable in enumerate(queued(reaction), QUEUE_ARGUMENTS):
            if (slot := code.slot_for(variable, reaction)) >= 0:
                code.track(masks.unstash, slot, entry + offset)
        code.track(masks.close_up, entry)
