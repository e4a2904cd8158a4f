"""Find the sets that let a loop pass over the cards that cannot matter, 64 at a time."""

from abc import ABC, abstractmethod

from etchdsl.compiler.bit_sets import BitSet, cells_for, cells_of
from etchdsl.compiler.rooms import Rooms
from etchdsl.compiler.tables import INDEXED
from etchdsl.language.checked import Apply, Const, Design, Expr, Figure, Held, Local, Over, Variable, Zone
from etchdsl.language.formulas import unfiltered
from etchdsl.language.types import Base, Type
from etchdsl.language.walk import walk
from etchdsl.machine.instructions import Operand, Region, Space

Sieve = BitSet  # a loop may ignore it, so the loop's own test must still be made


def mentions(expr: Expr, variable: Variable) -> bool:
    return any(isinstance(part, Local) and part.variable is variable for part in walk(expr))


def treats_copies_alike(sieve: Sieve) -> bool:
    return sieve.region.space is Space.TABLE and isinstance(sieve.besides, int)


class Sifting(Rooms, ABC):
    @abstractmethod
    def maybe(self, expr: Expr) -> Operand: ...

    def sieve(self, sets: Region, type: Type, number: Operand) -> Sieve:
        """One of some sets, of which the last has every card."""
        return Sieve(sets, number * cells_for(size := self.tables.size(type)), size)

    def sifted(self, bits: Operand, sieves: tuple[Sieve, ...]) -> Operand:
        for sieve in sieves:
            bits = bits & sieve.word(self.b, 0)
        return bits

    def sieves_by_name(self, search: Over) -> tuple[Sieve, ...]:
        """For a search that begins `it is CARD`. Not in a pile or a line, of which it may look at only a part."""
        source, cards = unfiltered(search.source)[0], self._named_by(search.item, search.variable)
        is_zone = isinstance(source, Held) and isinstance(source.holding, Zone) and source.holding.shape == "zone"
        if cards is None or not (is_zone or (isinstance(source, Apply) and source.operator == "every")):
            return ()
        cells = cells_of(cards, self.tables.size(source.type))
        return (self.sieve(self.plan.program.constants(cells), source.type, 0),)

    def _named_by(self, condition: Expr, variable: Variable) -> list[int] | None:
        """The only cards for which a condition can hold, if it names them."""
        match condition:
            case Apply(operator="and", arguments=[left, _]):
                return self._named_by(left, variable)
            case Apply(operator="or"):
                one, other = (self._named_by(side, variable) for side in condition.arguments)
                return None if one is None or other is None else one + other
            case Apply(operator="copy of", arguments=[Local() as it, Design(value=int(first), copies=copies)]):
                return list(range(first, first + copies)) if it.variable is variable else None
        return None

    def sieves_by_figure(self, variable: Variable, condition: Expr) -> tuple[Sieve, ...]:
        """For a filter that begins `it.figure is X`."""
        match condition:
            case Apply(operator="and", arguments=[left, _]):
                return self.sieves_by_figure(variable, left)
            case Apply(
                operator="is", arguments=[Figure(base=Local() as base, field=field), Local() | Const() as wanted]
            ):
                fixed = variable.type.base is Base.CARD and field not in self.rules.changed_fields
                applies = fixed and base.variable is variable and not mentions(wanted, variable)
                if applies and (sets := self.tables.sets_by_figure(field)):
                    figure = self.maybe(wanted)
                    return (self.sieve(sets, variable.type, self.b.min(self.b.max(figure, 0), INDEXED)),)
        return ()
