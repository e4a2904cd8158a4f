"""Put a choice and its answers into words."""

from functools import partial

from etchdsl.compiler import sites
from etchdsl.compiler.code import Buffer
from etchdsl.compiler.subjects import Picking, Subjects
from etchdsl.compiler.texts import tell
from etchdsl.machine.instructions import Operand
from etchdsl.machine.program import SEAT, Channel


def describe(choice: Subjects) -> None:
    code, picking = choice.code, choice.picking
    choice.each_entry(partial(_label, choice))
    progress: tuple[Operand, ...] = ()
    if picking:
        _taken_so_far(choice, picking)
        progress = code.b.load(picking.taken.length) + 1, picking.amount
    tell(code, choice.menu.prompt)
    code.note(Channel.TEXT, sites.Prompt(bool(picking and picking.exact)), *progress)


def _label(choice: Subjects, entry: int, card: Operand, use: Operand) -> None:
    with choice.each_subject(entry) as (item, subject, _):
        tell(choice.code, choice.branches[entry].text)
        answer = choice.coding.pack(entry, subject, card, use)
        if entry in choice.compounds:
            choice.compounds[entry].note(Channel.TEXT, answer)
        item = subject if isinstance(item, Buffer) else item
        known = _is_known(choice, entry, item) if entry in choice.places else 1
        choice.code.note(Channel.TEXT, sites.Label(), answer, item, known)


def _taken_so_far(choice: Subjects, picking: Picking) -> None:
    source = choice.branches[0].source
    assert source
    with choice.code.each_kept(picking.taken, source) as (taken, loop):
        choice.b.jump_unless(_is_known(choice, 0, taken), loop.again)
        choice.code.note(Channel.TEXT, sites.Picked(source.type.item), taken)


def _is_known(choice: Subjects, entry: int, item: Operand) -> Operand:
    b, source = choice.b, choice.branches[entry].source
    if not source or not (stock := choice.code.hideable(source.type)):
        return 1
    return b.eq(choice.is_covered(entry, item), 0) & b.load(stock.seen, item) >> b.load(SEAT)
