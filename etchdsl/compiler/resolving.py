"""Run the reactions in the queue: those that are ready, or those of a moment that happens at once."""

from collections.abc import Mapping
from functools import partial

from etchdsl import limits
from etchdsl.compiler import departures, entries, forking, guard, own_pasts, queue
from etchdsl.compiler.code import Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import Cell, marked_cards
from etchdsl.compiler.pasts import AS_IT_WAS, MARK_BITS, MOVED
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.traits import acted
from etchdsl.language import checked
from etchdsl.language.secrecy import LEVELS, QUEUE
from etchdsl.language.timing import kept_by
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Function, Operand, Reg, Region
from etchdsl.machine.program import QUEUE_USED, SEAT

TOO_DEEP = Fault(
    f"more than {limits.AT_ONCE} effects are going on, each inside the last",
    "Look for effects that set each other off at once, and give one of them an `if` that ends the chain.",
)


def function_of(plan: Plan, reaction: checked.Reaction) -> str:
    return f"reaction {plan.number_of(reaction)}"


def state_for(plan: Plan, step: checked.AnnounceNow) -> int:
    """That of the entries which this statement is about to run."""
    return entries.RUNNING - 1 - plan.number_of(step)


def resolve(code: Expressions) -> None:
    if not code.layout.reactions:
        return
    if code.secrecy.is_secret(QUEUE):  # a preview must end here, whether or not any is waiting
        code.track(masks.end_preview, code.layout.slot(QUEUE))
    forking.reactions_may_follow(code)
    has_left = sum(code.b.load(past.has_left) for past in code.layout.pasts.values())
    with code.b.when(code.b.load(QUEUE_USED) + has_left):
        code.call(code.plan.want("resolve", partial(_write, code.plan, None)))
    if code.secrecy.is_secret(QUEUE):
        code.track(_after_resolving)
    forking.resolved(code)


def run_now(code: Expressions, step: checked.AnnounceNow) -> Operand:
    """Gives whether any reaction ran."""
    ran = code.b.variable(0)
    if step.reactions:
        with code.b.when(code.b.load(QUEUE_USED)):
            name = f"at once {code.plan.number_of(step)}"
            write = _write_replacing if step.replaced else _write
            code.call(code.plan.want(name, partial(write, code.plan, step)))
            ran.set(code.b.load(_has_run(code.plan)))
        with code.b.when(ran):
            departures.let_settle(code)
    return ran


def _has_run(plan: Plan) -> Region:
    """A function that may pause can give no result of its own."""
    return plan.scratch("has run", 1)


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
    for slot in layout.slots_held(plan.secrecy.effects.statements(steps)):
        b.call(masks.taint(plan), slot, _resolving(plan))
    if plan.secrecy.is_secret(LEVELS):
        b.call(masks.taint(plan), layout.slot(LEVELS), _resolving(plan))
    b.call(masks.end_decision(plan), _resolving(plan), layout.slot(QUEUE))


def _write(plan: Plan, step: checked.AnnounceNow | None, name: str) -> Function:
    code = Expressions(plan, name, pauses=True)
    b, layout = code.b, plan.layout
    state = state_for(plan, step) if step else entries.READY
    queued = [each for each in layout.reactions if not each.effect and not each.replaces]
    bodies = step.reactions if step else {each: each for each in queued}
    acting, entry, ran = b.variable(b.load(SEAT)), b.variable(0), b.variable(0)
    handed_over = b.variable(b.load(layout.handed_over) if layout.handed_over else 0)
    watch = guard.Watch(code, guard.ENDLESS_CHAIN)
    outer = _set_aside(code) if step and layout.set_aside.size else None
    with b.loop() as loop:
        if not step and any(each.so_long_as for each in queued):  # a loan may be over though no card has moved
            with b.when(b.eq(entry, 0)):
                queue.sweep(code)
        b.jump_unless(entry < b.load(QUEUE_USED), loop.done)
        with b.when(b.ne(b.load(layout.queue, entry + Cell.STATE), state)):
            entry.set(entry + layout.queue_stride)
            b.jump(loop.again)
        b.store(SEAT, 0, b.load(layout.queue, entry + Cell.OWNER))
        if layout.handed_over:
            b.store(layout.handed_over, 0, 0)
        if not step and plan.secrecy.is_secret(QUEUE):
            code.track(masks.taint, _resolving(plan), layout.slot(QUEUE))
        _run(code, bodies, entry, None if step else watch)
        if layout.handed_over:
            with b.when(b.load(layout.handed_over)):
                acting.set(b.load(SEAT))
                handed_over.set(1)
        forking.reactions_may_follow(code, step)
        entry.set(0)
        ran.set(int(step is not None))
    b.store(SEAT, 0, acting)
    if layout.handed_over:
        b.store(layout.handed_over, 0, handed_over)
    if outer is not None:
        b.store(layout.set_aside, 0, outer)
    if not step:
        departures.let_settle(code)
        queue.sweep(code)
    b.store(_has_run(plan), 0, ran)
    return b.finish()


def _set_aside(code: Expressions) -> Operand:
    """Gives how many were set aside before."""
    b, layout, running = code.b, code.layout, code.b.variable(0)
    with entries.each_entry(b, code.plan) as (entry, _):
        running.set(running + b.eq(b.load(layout.queue, entry + Cell.STATE), entries.RUNNING))
    before = b.load(layout.set_aside)
    b.store(layout.set_aside, 0, running)
    return before


def _write_replacing(plan: Plan, step: checked.AnnounceNow, name: str) -> Function:
    """Only the first runs, as the player who was acting. Meanwhile it stays in the queue."""
    code, state = Expressions(plan, name, pauses=True), state_for(plan, step)
    b, cells, first = code.b, plan.layout.queue, code.b.variable(-1)
    with (
        entries.each_entry(b, plan) as (entry, _),
        b.when((first < 0) & b.eq(b.load(cells, entry + Cell.STATE), state)),
    ):
        first.set(entry)
    with b.when(first < 0):
        b.store(_has_run(plan), 0, 0)
        b.give()
    b.store(cells, first + Cell.STATE, entries.RUNNING)
    b.call(entries.drop(plan), state, first)
    _run(code, step.reactions, first)
    b.call(_finish_running(plan))
    b.store(_has_run(plan), 0, 1)
    return b.finish()


def _run(
    code: Expressions,
    bodies: Mapping[checked.Reaction, checked.Reaction | None],
    entry: Reg,
    watch: guard.Watch | None = None,
) -> None:
    b, plan, layout = code.b, code.plan, code.layout
    if layout.queue_stride > layout.own_pasts_start:
        with b.when(b.load(layout.queue, entry + Cell.MARKS)):
            b.call(own_pasts.bring_back(plan), entry)
    cells = [b.load(layout.queue, entry + offset) for offset in range(layout.own_pasts_start)]
    with b.block() as done:
        for reaction, body in bodies.items():
            with b.when(b.eq(cells[Cell.REACTION], layout.reaction_numbers[reaction])):
                if body is None:
                    code.fail(reaction.place, TOO_DEEP)
                    continue
                if watch and guard.may_set_off_others(reaction):
                    watch.turn(reaction.place)
                names = cells[Cell.NAMES :][: len(kept_by(body))]
                _hand_over_masks(code, body, entry)
                if not reaction.replaces:
                    b.call(entries.remove(plan), entry)
                elif reaction.once:
                    b.call(_spend(plan), cells[Cell.SOURCE])
                if reaction.replaces and reaction.trait:
                    acted(code, reaction.trait, names[len(body.parameters)] if reaction.trait.this else -1)
                marked = marked_cards(layout, reaction)
                marks = [cells[Cell.MARKS] >> MARK_BITS * position & (MOVED | AS_IT_WAS) for position, _ in marked]
                with code.seeing(
                    [(names[at], name.type, bits) for (at, name), bits in zip(marked, marks, strict=True)]
                ):
                    b.call(function_of(plan, body), *names)
                b.jump(done)


def _hand_over_masks(code: Expressions, reaction: checked.Reaction, entry: Operand) -> None:
    if code.secrecy.needs_replay:
        for offset, variable in enumerate(kept_by(reaction), Cell.NAMES):
            if (slot := code.slot_for(variable, reaction)) >= 0:
                code.track(masks.unstash, slot, entry + offset)


@routine(1)
def _spend(plan: Plan, b: Builder, serial: Reg) -> None:
    """End a lasting effect."""
    cells = plan.layout.queue
    with entries.each_entry(b, plan) as (entry, other):
        b.jump_unless(b.load(cells, entry + Cell.STATE) > entries.READY, other)
        b.jump_if(b.ne(b.load(cells, entry + Cell.SOURCE), serial), other)
        b.call(entries.remove(plan), entry)
        b.give()


@routine(0)
def _finish_running(plan: Plan, b: Builder) -> None:
    """The innermost `instead` is the last in the queue."""
    last = b.variable(0)
    with entries.each_entry(b, plan) as (entry, _):
        last.set(b.select(b.eq(b.load(plan.layout.queue, entry + Cell.STATE), entries.RUNNING), entry, last))
    b.call(entries.remove(plan), last)
