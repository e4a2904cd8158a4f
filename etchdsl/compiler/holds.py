"""Lower `settle` and `in force`, which last until the phase in progress ends."""

from etchdsl.compiler import sites
from etchdsl.compiler.code import function_of
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import UNSETTLED, Forced, start_of
from etchdsl.compiler.secrets import masks
from etchdsl.language import checked
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import PHASE, SEAT, Channel


def afresh(value: checked.Value) -> str:
    """The function that works a value out, settled or not."""
    return f"{function_of(value)} afresh" if value.settled else function_of(value)


def settle(code: Expressions, step: checked.Settle) -> None:
    b, value, settled = code.b, step.value, code.layout.settled[step.value]
    phases = [None, *code.layout.during]
    layers = [settled.phases.index(phase) if phase in settled.phases else 0 for phase in phases]
    cell = _cell(code, value, b.load(code.plan.program.constants(layers), b.load(PHASE) + 1))
    code.note(Channel.LINES, sites.Settling(value.name))
    b.store(settled.cells, cell, result := code.call(afresh(value)))
    if code.secrecy.is_secret(value):
        passing = code.layout.slot((value, "settling"), lasting=False)
        code.remember(passing, result, value.formula.type)
        code.track(masks.copy_slot, cell + code.layout.slot(value), passing, result)


def _cell(code: Expressions, value: checked.Value, layer: Operand) -> Operand:
    seats = code.layout.settled[value].seats
    return layer * seats + code.b.load(SEAT) if seats > 1 else layer


def give_if_settled(code: Expressions, value: checked.Value) -> None:
    """What the innermost phase settled counts."""
    b, settled = code.b, code.layout.settled[value]
    for layer in range(len(settled.phases)):
        result = b.load(settled.cells, cell := _cell(code, value, layer))
        if code.secrecy.is_secret(value):
            recall = masks.recall_place if code.hideable(value.formula.type) else masks.recall
            code.track(recall, cell + code.layout.slot(value))
        with b.when(b.ne(result, UNSETTLED)):
            code.note(Channel.READS, sites.Settled(value.name, value.formula.type), result)
            b.give(result)


def force(code: Expressions, step: checked.Force) -> None:
    b, held, type = code.b, code.layout.forces[step], step.carrier.type
    with b.block() as absent:
        card = code.get(step.carrier, absent)
        with b.count(0, held.cards.size) as (index, loop):
            with b.when(b.load(held.faces, index) < 0):
                b.store(held.cards, index, card)
                b.store(held.phases, index, b.load(PHASE))
            with b.when(b.eq(b.load(held.cards, index), card)):
                b.store(held.faces, index, code.face(card, type))
                b.jump(loop.done)
    if code.secrecy.is_secret(step) and held.cards.size == 1:
        code.remember(code.layout.slot(step), b.load(held.cards), type, step.carrier)
    elif code.secrecy.is_secret(step):
        with b.block() as absent:
            code.peek(code.get(step.carrier, absent), step.carrier)
        code.track(masks.add_to, code.layout.slot(step))


def end_phase(code: Expressions, phase: checked.Routine) -> None:
    b, layout = code.b, code.layout
    steps = code.plan.timing.holding.get(phase, [])
    for value in dict.fromkeys(step.value for step in steps if isinstance(step, checked.Settle)):
        settled = layout.settled[value]
        first = settled.phases.index(phase) * settled.seats
        for cell in range(first, first + settled.seats):
            b.store(settled.cells, cell, UNSETTLED)
        if code.secrecy.is_secret(value):
            code.track(masks.forget, layout.slot(value) + first, settled.seats)
    for step in (step for step in steps if isinstance(step, checked.Force)):
        _lift(code, step, layout.forces[step], code.plan.program.phases.index(phase.name))


def _lift(code: Expressions, step: checked.Force, held: Forced, phase: int) -> None:
    """The traits' own counters start again."""
    b, layout = code.b, code.layout
    counters = [
        c for trait in code.rules.traits.values() if code.rules.covers(step, trait) for c in trait.counters.values()
    ]
    with b.count(0, held.cards.size) as (index, loop):
        b.jump_if(b.load(held.faces, index) < 0, loop.done)
        b.jump_if(b.ne(b.load(held.phases, index), phase), loop.again)
        for counter in (counter for counter in counters if not counter.stays):
            b.store(layout.counters[counter], b.load(held.cards, index), start_of(counter))
        for cells in held:
            b.store(cells, index, NOTHING)
    if code.secrecy.is_secret(step):
        with b.when(b.load(held.faces) < 0):
            code.track(masks.forget, layout.slot(step), 1)
