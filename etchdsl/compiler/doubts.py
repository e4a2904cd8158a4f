"""A menu never tells the chooser a secret by leaving an answer out.

An answer that is refused for a reason which they do not know is offered all the same. If they
give it, they hear the reason and are asked again, as they would be at a real table.
"""

from etchdsl import limits
from etchdsl.compiler import sites
from etchdsl.compiler.code import Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.texts import channels_for_telling, tell
from etchdsl.language import checked
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import DARK, MENU, SEAT, Channel

TOO_MANY = Fault(
    f"this choice has more than {limits.MENU:,} answers", "Split it, or let the player pick one thing at a time."
)
_NO_REASON = "That is not allowed."


class Doubts:
    def __init__(self, code: Expressions, menu: checked.Menu, room: int) -> None:
        self.code, self.b, self.place = code, code.b, menu.place
        code.plan.program.to_play = Channel.SECRETS
        self.tried = code.buffer(min(room, limits.MENU), lasting=True)
        self.given = self.b.variable(NOTHING)  # the answer, once there is one
        self.is_wrong = self.b.variable(0)
        self.to_explain = self.b.variable(NOTHING)  # the answer that was just found wrong
        self.hearers = self.b.variable(0)  # of that answer
        self._slot = code.layout.slot((menu, "refused"))
        self._candidates = code.plan.scratch("candidates", limits.MENU)
        self._count, self._dark, self._in_sight = (self.b.variable() for _ in range(3))

    def ask_again(self) -> None:
        """The answer was wrong for a hidden reason, which a guess must keep true."""
        b, length = self.b, self.b.load(self.tried.length)
        b.store(self.tried.items, length, self.given)
        b.store(self.tried.length, 0, length + 1)
        self.to_explain.set(self.given)
        self.code.track(masks.keep_from_all, self._slot)

    def end(self) -> None:
        self.code.clear(self.tried)
        self.code.track(masks.forget, self._slot, 1)

    def begin(self) -> None:
        for register in (self.is_wrong, self._count, self._dark):
            register.set(0)

    def set_aside(self) -> None:
        """Begin DARK afresh, and keep what it held for the end."""
        self._dark.set(self._dark | self.b.load(DARK) & masks.SEATS)
        self.b.store(DARK, 0, 0)

    def consider(self, answer: Operand, in_sight: Operand, is_covered: Operand) -> None:
        b = self.b
        self.code.check(self._count, 0, limits.MENU - 1, self.place, TOO_MANY)
        b.store(self._candidates, self._count, answer)
        self._count.set(self._count + 1)
        self._in_sight.set(in_sight)
        self.set_aside()
        b.store(DARK, 0, masks.both(is_covered << b.load(SEAT)))

    def consider_all(self) -> None:
        """Under `if able`, whether one answer is allowed depends on all the others."""
        self.set_aside()
        self.b.store(DARK, 0, self._dark)
        self._in_sight.set(1)

    def refuse(self, answer: Operand, reason: checked.Text | None, if_doubtful: int) -> None:
        """Go on only if the chooser may know that the answer is refused."""
        code, b = self.code, self.b
        self.is_wrong.set(self.is_wrong | b.eq(answer, self.given))
        with b.when(b.eq(answer, self.to_explain)), code.if_listening(channels_for_telling(code)):
            tell(code, reason or checked.Text(self.place, _NO_REASON, [_NO_REASON]), self.hearers)
            site = sites.Record(reason.place if reason else self.place, "", (), True, refusal=True)
            code.note(Channel.TEXT, site, self.hearers)
        with b.when(masks.unknown(b.load(DARK)) >> b.load(SEAT) & self._in_sight) as known:
            with self.tried.each(b) as (tried, _):
                b.jump_if(b.eq(tried, answer), known)
            b.jump(if_doubtful)
        with b.count(self._count - 1, -1, -1) as (index, loop):
            b.jump_if(b.ne(b.load(self._candidates, index), answer), loop.again)
            b.store(self._candidates, index, NOTHING)
            b.jump(loop.done)

    def finish(self) -> Operand:
        """Fill MENU with the answers that are left, and give their number."""
        b, size = self.b, self.b.variable(0)
        with b.count(0, self._count) as (index, loop):
            b.jump_if(b.eq(answer := b.load(self._candidates, index), NOTHING), loop.again)
            b.store(MENU, size, answer)
            size.set(size + 1)
        self.set_aside()
        b.store(DARK, 0, self._dark)
        self.to_explain.set(NOTHING)
        return size
