"""Lower `run`, through which a host or a search plays on."""

from etchdsl.compiler import guard
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import replay
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import ANSWER, CHOICES, MENU, STATUS, UNASKED, Channel, Status


def write(plan: Plan) -> None:
    b = Builder("run", 1)
    (answer,) = b.parameters
    status = b.load(STATUS)
    with b.when(b.ne(status, Status.OVER.value)):
        asking = b.eq(status, Status.ASKING.value)
        b.store(ANSWER, 0, answer)
        guard.refuel(plan, b)
        b.increase(CHOICES, 0, asking & b.ne(answer, NOTHING))
        if plan.secrecy.needs_replay:
            b.aside(Channel.DIARY.value, replay.anchor(plan), b.select(b.eq(status, Status.FRESH.value), -1, 0))
        b.call("start")
        if plan.secrecy.needs_replay:
            with b.when(b.listening(Channel.DIARY.value)):
                _pass_checkpoints(plan, b, b.eq(asking & b.eq(answer, NOTHING), 0))
    plan.program.add(b.finish(b.load(STATUS)))


def _pass_checkpoints(plan: Plan, b: Builder, moved_on: Operand) -> None:
    """With a diary, play also pauses where a secret may begin, and at a choice that is not asked."""
    is_new = b.variable(moved_on)
    with b.loop() as loop:
        asking = b.eq(status := b.load(STATUS), Status.ASKING.value)
        b.jump_unless(asking | b.eq(status, Status.PASSING.value), loop.done)
        b.store(ANSWER, 0, NOTHING)
        with b.when(b.call(replay.align(plan)) & asking):  # the menu may name other copies now
            b.call("start")
        is_asked = asking & (b.load(UNASKED) < 0)
        b.call(replay.checkpoint(plan), is_new & is_asked)
        b.jump_if(is_asked, loop.done)
        with b.when(asking):
            b.store(ANSWER, 0, b.load(MENU, b.load(UNASKED)))
        b.call("start")
        is_new.set(1)
