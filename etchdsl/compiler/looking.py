"""Read a card that has moved as a reaction or a lasting effect sees it. `departures` keeps what this reads."""

from collections.abc import Callable

from etchdsl.compiler.code import Code
from etchdsl.compiler.layout import AS_IT_WAS, MOVED
from etchdsl.compiler.secrets import masks
from etchdsl.language.checked import Expr, Local
from etchdsl.language.secrecy import PAST
from etchdsl.language.timing import OWNER, Fact
from etchdsl.language.types import Type
from etchdsl.machine.instructions import FAULTED, Operand
from etchdsl.machine.program import Channel


class Looking(Code):
    def flags_of(self, card: Operand, type: Type) -> Operand:
        b = self.b
        return b.select(card >= 0, b.load(self.layout.pasts[type.name].flags, b.max(card, 0)), 0)

    def looking_back(self) -> Operand:
        """The flags for which a card is now seen as it last was."""
        return self.b.load(self.layout.announcing) | AS_IT_WAS

    def as_last_seen(self, card: Operand, type: Type, fact: Fact, present: Callable[[], Operand]) -> Operand:
        b, past = self.b, self.layout.pasts.get(type.name)
        if not past or fact not in past.last:
            return present()
        result = b.variable()
        with b.block() as known:
            with b.when(b.load(past.flags, card) & self.looking_back()):
                if self.secrecy.is_secret(PAST):
                    b.aside(Channel.SECRETS.value, masks.recall(self.plan), self.layout.slot(PAST))
                result.set(b.load(past.last[fact], card))
                b.jump_if(b.ne(result, FAULTED), known)
            result.set(present())
        return result

    def last_owner(self, card: Operand, type: Type) -> Operand:
        return self.as_last_seen(card, type, OWNER, lambda: self.owner_of(card, type))

    def skip_if_let_go(self, card: Expr | None, label: int) -> None:
        """A step of a block that waited does not act on a card that has moved meanwhile."""
        if isinstance(card, Local) and card.variable in self.plan.timing.loose and card.type.name in self.layout.pasts:
            self.b.jump_if(self.flags_of(self.scalar(card.variable), card.type) & MOVED, label)

    def skip_if_moved(self, card: Expr, label: int) -> None:
        """To a lasting effect, a card that has moved is no longer the one that it took along."""
        if isinstance(card, Local) and card.variable in self.marks:
            self.b.jump_if(self.marks[card.variable] & MOVED, label)
