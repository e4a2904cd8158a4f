"""Read a card that has moved as a reaction or a lasting effect sees it. `departures` keeps what this reads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from operator import or_

from etchdsl.compiler.code import Code
from etchdsl.compiler.pasts import AS_IT_WAS, MOVED
from etchdsl.compiler.secrets import masks
from etchdsl.language.checked import Body, Expr, Local
from etchdsl.language.formulas import names_behind
from etchdsl.language.secrecy import PAST
from etchdsl.language.timing import OWNER, Fact
from etchdsl.language.types import Type
from etchdsl.machine.instructions import FAULTED, Operand, Reach, Reg, Tag
from etchdsl.machine.program import Channel


class Looking(Code):
    def flags_of(self, card: Operand, type: Type) -> Operand:
        b = self.b
        return b.select(card >= 0, b.load(self.layout.pasts[type.name].flags, b.max(card, 0)), 0)

    def looking_back(self) -> Operand:
        """The flags for which a card is now seen as it last was."""
        return self.b.load(self.layout.announcing) | AS_IT_WAS

    def as_last_seen(self, card: Operand, named: Expr, fact: Fact, present: Callable[[], Operand]) -> Operand:
        """A card that is found where it lies is seen as it is."""
        if not self.plan.timing.looking_back.isdisjoint(names_behind(named)):
            return self._look_back(card, named.type, fact, present)
        return present()

    def _look_back(self, card: Operand, type: Type, fact: Fact, present: Callable[[], Operand]) -> Operand:
        b, past = self.b, self.layout.pasts.get(type.name)
        if not past or fact not in past.last:
            return present()
        result = b.variable()
        with b.block() as known:
            with b.when(past.has(b, card, self.looking_back())):
                if self.secrecy.is_secret(PAST):
                    b.aside(Channel.SECRETS.value, masks.recall(self.plan), self.layout.slot(PAST))
                result.set(b.load(past.last[fact], card))
                b.jump_if(b.ne(result, FAULTED), known)
            result.set(present())
        return result

    def last_owner(self, card: Operand, type: Type) -> Operand:
        return self._look_back(card, type, OWNER, lambda: self.owner_of(card, type))

    def may_let_go(self, cards: Expr) -> bool:
        """Whether a block that waited may have kept one of these, as opposed to finding it where it lies."""
        return cards.type.name in self.layout.pasts and not self.plan.timing.loose.isdisjoint(names_behind(cards))

    def skip_if_let_go(self, card: Operand, cards: Expr, label: int) -> None:
        """A step of such a block does not act on a card that has moved meanwhile."""
        if self.may_let_go(cards):
            self.b.jump_if(self.flags_of(card, cards.type) & MOVED, label)

    def skip_if_moved(self, card: Expr, label: int) -> None:
        """To a lasting effect, a card that has moved is no longer the one that it took along."""
        if isinstance(card, Local) and card.variable in self.marks:
            b, marks = self.b, self.marks[card.variable]
            if card.type.name in self.secrecy.hideable:  # unless it left in plain sight, it may have moved unseen
                with b.when(b.eq(marks & AS_IT_WAS, 0) & (self.scalar(card.variable) >= 0)):
                    look = masks.look(self.plan, self.layout.stocks[card.type.name])
                    b.aside(Channel.SECRETS.value, look, self.scalar(card.variable))
            b.jump_if(marks & MOVED, label)

    @contextmanager
    def seeing(self, cards: list[tuple[Operand, Type, Operand]]) -> Iterator[None]:
        """Inside, each of these cards has just the given ones of MOVED and AS_IT_WAS."""
        b, both, pasts = self.b, MOVED | AS_IT_WAS, self.layout.pasts

        def change(card: Operand, type: Type, lowered: int, raised: Operand) -> None:
            with b.when(card >= 0):
                pasts[type.name].change(b, card, lowered, raised)

        before = [
            (self.b.variable(card, Tag(type.name, False, Reach.KNOWN)), type, self.flags_of(card, type) & both)
            for card, type, _ in cards
        ]
        matters = reduce(or_, (bits for _, _, bits in [*cards, *before]), 0)  # it seldom does
        with b.when(matters):
            for card, type, _ in cards:
                change(card, type, both, 0)
            for card, type, bits in cards:
                change(card, type, 0, bits)
        yield
        with b.when(matters):
            for card, type, bits in before:
                change(card, type, both, bits)

    def call_with(self, function: str, body: Body, given: list[Expr], singles: list[Operand]) -> Reg:
        """A parameter that elsewhere gets a card from the past sees this one as its caller does."""
        timing, cards = self.plan.timing, []
        pairs = [
            (parameter, expr) for parameter, expr in zip(body.parameters, given, strict=True) if not parameter.type.many
        ]
        for (parameter, expr), card in zip(pairs, singles, strict=True):
            sets = ((AS_IT_WAS, timing.looking_back), (MOVED, timing.loose))
            lost = sum(bit for bit, names in sets if parameter in names and names.isdisjoint(names_behind(expr)))
            if lost and parameter.type.name in self.layout.pasts:
                cards.append((card, parameter.type, self.flags_of(card, parameter.type) & (MOVED | AS_IT_WAS) & ~lost))
        if self.escape is not None:  # a fault would skip the way back
            return self.call(function, *singles)
        with self.seeing(cards):
            return self.call(function, *singles)
