"""The queue in the state. Its entries are reactions that wait to run, and effects that last."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from etchdsl import limits
from etchdsl.compiler import entries
from etchdsl.compiler.code import Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import Cell, marked_cards, start_of
from etchdsl.compiler.pasts import AS_IT_WAS, GONE, IN_THE_BLOW, JUST_LEFT, MARK_BITS, MOVED, NAMED
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.stocks import at_spot
from etchdsl.compiler.texts import hear
from etchdsl.language import checked
from etchdsl.language.secrecy import waiting
from etchdsl.language.types import Base
from etchdsl.machine.instructions import Function, Operand, Reg
from etchdsl.machine.program import QUEUE_USED, SEAT

CROWDED = Fault(
    f"more than {limits.WAITING} reactions and lasting effects are waiting",
    "Look for reactions that set each other off, or let them run sooner with `resolve reactions`.",
)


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
    cells = [state, layout.reaction_numbers[reaction], owner, source, marks(code, reaction, names), *kept]
    for offset in range(layout.own_pasts_start):
        b.store(layout.queue, used + offset, cells[offset] if offset < len(cells) else 0)
    if rest := layout.queue_stride - layout.own_pasts_start:
        b.copy(layout.queue, used + layout.own_pasts_start, code.plan.program.constants([0] * rest), 0, rest)
    b.store(QUEUE_USED, 0, used + layout.queue_stride)
    if code.secrecy.needs_replay:
        slots = {offset: code.slots.get(name, -1) for offset, name in enumerate(names, Cell.NAMES) if name}
        for offset in range(layout.own_pasts_start):
            code.track(masks.stash, used + offset, slots.get(offset, -1))


def marks(code: Expressions, reaction: checked.Reaction, names: Sequence[checked.Variable | None]) -> Operand:
    """The MARKS of an entry that is new, or whose moment has come."""
    word: Operand = 0
    for position, _ in marked_cards(code.layout, reaction):
        if name := names[position]:
            flags = code.flags_of(code.scalar(name), name.type)
            bits = code.b.select(flags & code.looking_back(), AS_IT_WAS, 0) | code.marks.get(name, 0)
            if not reaction.waits:  # it is ready to run
                bits = bits | code.b.select(flags & JUST_LEFT, GONE, 0)
            elif name in code.plan.timing.loose and name not in code.marks:  # the running reaction may have let go
                bits = bits | flags & MOVED
            word = word | bits << MARK_BITS * position
    return word


def leave_for_later(code: Expressions, step: checked.NextTime) -> None:
    b, reaction, serial = code.b, step.reaction, code.b.variable(0)
    if reaction.effect:
        listed = 0 if code.secrecy.is_secret(waiting(reaction)) else code.layout.everyone
        hear(code, listed, code.layout.reaction_numbers[reaction])
        for name in (name for name in step.taken if code.slots.get(name, -1) < 0):
            kept = code.scalar(name)
            if name.type.base is Base.CARD:  # nobody is told which copy
                kept = b.select(kept >= 0, b.load(code.tables.originals(name.type.name), b.max(kept, 0)), kept)
            hear(code, listed, kept)
        serial.set(1)
        sweep(code)
        with entries.each_entry(b, code.plan) as (entry, _):
            serial.set(b.max(serial, b.load(code.layout.queue, entry + Cell.SOURCE) + 1))
    for trait, card in reaction.renews:
        with b.when((carrier := code.scalar(step.taken[card])) >= 0):
            for counter in trait.counters.values():
                b.store(code.layout.counters[counter], carrier, start_of(counter))
    names = [*[None] * reaction.brought, *step.taken]
    add(code, reaction, names, moment_number(code.plan, reaction.moment), b.load(SEAT), serial)
    if reaction.effect:
        b.call(entries.find_affected(code.plan))


def each_waiting(code: Expressions, blocks: Sequence[tuple[checked.Reaction, Callable[[Reg, int], None]]]) -> None:
    """From the oldest entry on, write what is done for each of these blocks that has not ended.

    It gets the entry and a label to jump to when done. The names that the block took along have their meaning.
    """
    b, queue = code.b, code.layout.queue
    with entries.each_entry(b, code.plan) as (entry, ended):
        b.jump_unless(b.load(queue, entry + Cell.STATE) > entries.READY, ended)
        number = b.load(queue, entry + Cell.REACTION)
        for reaction, write in blocks:
            with b.when(b.eq(number, code.layout.reaction_numbers[reaction])) as end, opened(code, reaction, entry):
                write(entry, end)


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
                bits = entries.marks(b, code.plan, entry, position)
                code.marks[name] = b.select(_is_announced_as_it_left(code, reaction, name, bits), AS_IT_WAS, bits)
        yield
    code.marks = outer


def _is_announced_as_it_left(
    code: Expressions, reaction: checked.Reaction, name: checked.Variable, marks: Operand
) -> Operand:
    """Such a card is still the one that was meant. To a lasting effect, so are the others of its blow."""
    b, flags = code.b, code.flags_of(code.scalar(name), name.type)
    has_just_left = flags & code.looking_back() & JUST_LEFT
    meant = NAMED | IN_THE_BLOW if reaction.effect else NAMED
    return b.ne(marks & AS_IT_WAS, 0) & b.ne(flags & meant, 0) & b.ne(has_just_left, 0)


def recall_waiting(code: Expressions, reactions: Iterable[checked.Reaction]) -> None:
    """The result depends on which of these blocks are in the queue."""
    for key in filter(code.secrecy.is_secret, dict.fromkeys(map(waiting, reactions))):
        code.track(masks.recall, code.layout.slot(key))


def darken_waiting(code: Expressions, reaction: checked.Reaction) -> None:
    """Whether this block is still in the queue depends on what was just read."""
    if code.secrecy.is_secret(waiting(reaction)):
        code.track(masks.add_to, code.layout.slot(waiting(reaction)))


def still_holds(code: Expressions, condition: checked.Expr, entry: Operand) -> Operand:
    """That of a `while` block is asked of the player who set it going."""
    with code.asking(code.b.load(code.layout.queue, entry + Cell.OWNER)):
        return code.get(condition)


def after_a_move(code: Expressions) -> None:
    """What lasts while something is so does not come back when the card does."""
    if any(reaction.so_long_as for reaction in code.rules.waiting):
        sweep(code)


def in_a_blow(code: Expressions) -> Operand:
    depths = [code.b.load(past.blows) for past in code.layout.pasts.values() if past.blows]
    return code.b.ne(sum(depths), 0)


def sweep(code: Expressions) -> None:
    """Take out the lasting effects that are over, and ready the steps that end a loan."""
    if any(reaction.subjects or reaction.so_long_as for reaction in code.rules.waiting):
        with code.b.when(code.b.load(QUEUE_USED)), code.unnoticed():
            code.call(code.plan.want("sweep", partial(_write_sweep, code.plan)))


def _write_sweep(plan: Plan, function: str) -> Function:
    code = Expressions(plan, function)
    b = code.b

    def end_if_over(reaction: checked.Reaction, entry: Reg, end: int) -> None:
        with b.block() as over:
            for name in (name for name in reaction.parameters if name in reaction.subjects):
                b.jump_if(_is_gone(code, name), over)
            if reaction.so_long_as:
                code.track(masks.begin)
                holds = still_holds(code, reaction.so_long_as, entry)
                darken_waiting(code, reaction)
                b.jump_unless(holds, over)
            b.jump(end)
        b.store(plan.layout.queue, entry + Cell.STATE, entries.SPENT if reaction.effect else entries.READY)

    with b.when(in_a_blow(code)):
        b.give()
    ending = [each for each in plan.rules.waiting if each.subjects or each.so_long_as]
    each_waiting(code, [(each, partial(end_if_over, each)) for each in ending])
    b.call(entries.drop(plan), entries.SPENT, 0)
    return b.finish()


def _is_gone(code: Expressions, name: checked.Variable) -> Operand:
    """Everyone saw the card move, and it will not be announced as it was."""
    if name not in code.marks:
        return 0
    b, card, marks, stock = code.b, code.scalar(name), code.marks[name], code.layout.stocks[name.type.name]
    is_seen = b.ne(marks & AS_IT_WAS, 0) | at_spot(b, stock, stock.face_up, b.max(card, 0), 1)
    return marks & MOVED & is_seen & b.eq(code.flags_of(card, name.type) & JUST_LEFT, 0)
