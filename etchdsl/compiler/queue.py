"""The queue in the state. Its entries are reactions that wait to run, and effects that last."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from etchdsl import limits
from etchdsl.compiler.code import Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import AS_IT_WAS, JUST_LEFT, MOVED, Cell, marked_cards
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.texts import hear
from etchdsl.language import checked
from etchdsl.language.secrecy import waiting
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Function, Operand, Reg
from etchdsl.machine.program import QUEUE_USED, SEAT

CROWDED = Fault(
    f"more than {limits.WAITING} reactions and lasting effects are waiting",
    "Look for reactions that set each other off, or let them run sooner with `resolve reactions`.",
)
# In an entry's STATE. Above 0 is the number of the moment that it waits for, and below RUNNING
# that of the statement which is about to run it at once.
READY, SPENT, RUNNING = 0, -1, -2


def moment_number(plan: Plan, moment: str) -> int:
    return 1 + [reaction.moment for reaction in plan.rules.waiting].index(moment)


def add(
    code: Expressions,
    reaction: checked.Reaction,
    names: Sequence[checked.Variable | None],
    state: Operand,
    owner: Operand,
    source: Operand = 0,
) -> None:
    """`names` give what the reaction keeps. Those that its moment has yet to bring are None."""
    b, layout = code.b, code.layout
    used = b.load(QUEUE_USED)
    code.check(used, 0, layout.queue.size - 1, reaction.place, CROWDED)
    kept = [code.scalar(name) if name else -1 for name in names]
    cells: list[Operand] = [
        state,
        layout.reaction_numbers[reaction],
        owner,
        source,
        marks(code, reaction, names),
        *kept,
    ]
    for offset in range(layout.queue_stride):
        b.store(layout.queue, used + offset, cells[offset] if offset < len(cells) else 0)
    b.store(QUEUE_USED, 0, used + layout.queue_stride)
    if code.secrecy.needs_replay:
        slots = {offset: code.slots.get(name, -1) for offset, name in enumerate(names, Cell.NAMES) if name}
        for offset in range(layout.queue_stride):
            code.track(masks.stash, used + offset, slots.get(offset, -1))


def marks(code: Expressions, reaction: checked.Reaction, names: Sequence[checked.Variable | None]) -> Operand:
    """Two bits for each card that an entry keeps: whether it has MOVED, and whether it is seen AS_IT_WAS."""
    word: Operand = 0
    for position, _ in marked_cards(code.layout, reaction):
        if name := names[position]:
            flags = code.flags_of(code.scalar(name), name.type)
            bits = code.b.select(flags & code.looking_back(), AS_IT_WAS, 0) | code.marks.get(name, 0)
            if name in code.plan.timing.loose and name not in code.marks:
                bits = bits | flags & MOVED
            word = word | bits << 2 * position
    return word


def leave_for_later(code: Expressions, step: checked.NextTime) -> None:
    b, reaction, serial = code.b, step.reaction, code.b.variable(0)
    if reaction.effect:
        hear(code, code.layout.everyone, code.layout.reaction_numbers[reaction])
        serial.set(1)
        sweep(code)
        with each_entry(b, code.plan) as (entry, _):
            serial.set(b.max(serial, b.load(code.layout.queue, entry + Cell.SOURCE) + 1))
    names = [*[None] * reaction.brought, *step.taken]
    add(code, reaction, names, moment_number(code.plan, reaction.moment), b.load(SEAT), serial)


@contextmanager
def each_entry(b: Builder, plan: Plan) -> Iterator[tuple[Reg, int]]:
    """Yields where each starts, and a label that skips it."""
    with b.count(0, b.load(QUEUE_USED), plan.layout.queue_stride) as (entry, loop):
        yield entry, loop.again


@contextmanager
def if_waiting(code: Expressions, reaction: checked.Reaction, entry: Operand) -> Iterator[int]:
    """If the entry is of this block, and has not ended: inside, the names that it took along have their meaning."""
    b, queue = code.b, code.layout.queue
    is_it = b.eq(b.load(queue, entry + Cell.REACTION), code.layout.reaction_numbers[reaction])
    with b.when(is_it & (b.load(queue, entry + Cell.STATE) > READY)) as end, opened(code, reaction, entry):
        yield end


@contextmanager
def opened(code: Expressions, reaction: checked.Reaction, entry: Operand) -> Iterator[None]:
    b, layout, outer = code.b, code.layout, code.marks
    with code.binding(None, 0):
        for offset, name in list(enumerate(reaction.parameters, Cell.NAMES))[reaction.brought :]:
            code.slots[name] = layout.slot((reaction, name, "kept"), False) if code.secrecy.is_secret(name) else -1
            code.names[name] = code.keep(b.load(layout.queue, entry + offset), name)
            if code.slots[name] >= 0:
                code.track(masks.unstash, code.slots[name], entry + offset)
        code.marks = dict(outer)
        for position, name in marked_cards(layout, reaction):
            if position >= reaction.brought:
                bits = b.load(layout.queue, entry + Cell.MARKS) >> 2 * position & (MOVED | AS_IT_WAS)
                # A card that is announced just after it left is still the one that was meant.
                is_fresh = code.flags_of(code.scalar(name), name.type) & code.looking_back() & JUST_LEFT
                code.marks[name] = b.select(is_fresh, AS_IT_WAS, bits)
        yield
    code.marks = outer


def recall_waiting(code: Expressions, reactions: Iterable[checked.Reaction]) -> None:
    """The result depends on which of these blocks are in the queue."""
    for key in filter(code.secrecy.is_secret, dict.fromkeys(map(waiting, reactions))):
        code.track(masks.recall, code.layout.slot(key))


def darken_waiting(code: Expressions, reaction: checked.Reaction) -> None:
    """Whether this block is still in the queue depends on what was just read."""
    if code.secrecy.is_secret(waiting(reaction)):
        code.track(masks.add_to, code.layout.slot(waiting(reaction)))


def sweep(code: Expressions) -> None:
    """Take out the lasting effects that are over."""
    if any(reaction.effect for reaction in code.rules.waiting):
        with code.b.when(code.b.load(QUEUE_USED)):
            code.call(code.plan.want("sweep", partial(_write_sweep, code.plan)))


def _write_sweep(plan: Plan, function: str) -> Function:
    code = Expressions(plan, function)
    b, queue = code.b, plan.layout.queue
    with each_entry(b, plan) as (entry, _):
        for reaction in (each for each in plan.rules.waiting if each.subjects or each.so_long_as):
            with if_waiting(code, reaction, entry) as end:
                with b.block() as over:
                    for name in (name for name in reaction.parameters if name in reaction.subjects):
                        b.jump_if(code.marks.get(name, 0) & MOVED, over)
                    if reaction.so_long_as:
                        code.track(masks.begin)
                        holds = code.get(reaction.so_long_as)
                        darken_waiting(code, reaction)
                        b.jump_unless(holds, over)
                    b.jump(end)
                b.store(queue, entry + Cell.STATE, SPENT)
    b.call(drop(plan), SPENT, 0)
    return b.finish()


@routine(2)
def drop(plan: Plan, b: Builder, state: Reg, start: Reg) -> None:
    """Take out the entries in a state, from one on."""
    stride = plan.layout.queue_stride
    with b.count(b.load(QUEUE_USED) - stride, start - 1, -stride) as (entry, loop):
        b.jump_if(b.ne(b.load(plan.layout.queue, entry + Cell.STATE), state), loop.again)
        b.call(remove(plan), entry)


@routine(1)
def remove(plan: Plan, b: Builder, entry: Reg) -> None:
    layout, stride = plan.layout, plan.layout.queue_stride
    b.store(QUEUE_USED, 0, used := b.load(QUEUE_USED) - stride)
    for cells in [layout.queue, layout.queue_words] if plan.secrecy.needs_replay else [layout.queue]:
        b.copy(cells, entry, cells, entry + stride, used - entry)


@routine(2)
def sink(plan: Plan, b: Builder, start: Reg, rank: Reg) -> None:
    """Move the newest entry forward, past those from `start` on that rank after it."""
    layout, stride, ranks = plan.layout, plan.layout.queue_stride, plan.scratch("ranks", limits.WAITING)
    entry = b.variable(b.load(QUEUE_USED) - stride)
    with b.loop() as loop:
        b.jump_unless(entry > start, loop.done)
        b.jump_unless((earlier := b.load(ranks, entry // stride - 1)) > rank, loop.done)
        b.store(ranks, entry // stride, earlier)
        for cells in [layout.queue, layout.queue_words] if plan.secrecy.needs_replay else [layout.queue]:
            with b.count(entry, entry + stride) as (cell, _):
                own, other = b.load(cells, cell), b.load(cells, cell - stride)
                b.store(cells, cell, other)
                b.store(cells, cell - stride, own)
        entry.set(entry - stride)
    b.store(ranks, entry // stride, rank)
