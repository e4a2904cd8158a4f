"""How long a list can be, and the buffer that keeps it. The machine sets all room aside in advance."""

from collections.abc import Iterator
from contextlib import contextmanager

from etchdsl import limits
from etchdsl.compiler.code import Buffer, Fault
from etchdsl.compiler.tracking import Tracking
from etchdsl.language.checked import Apply, Const, Expr, Figure, Held, Local, Over, Use
from etchdsl.language.formulas import unfiltered
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import NOTHING, Operand, Reg, Tag

OPEN_LENGTH = 1000  # the room for a kept list whose length the rules do not show
NESTED_LENGTH = 60_000  # and for the items of a list of lists

TOO_LONG = Fault("this list is too long to keep", f"A kept list of numbers holds up to {OPEN_LENGTH:,}.")
TOO_MANY_LISTS = Fault(
    "these lists are too many to keep",
    "Narrow them with `where` first. Or name them with `value`, which goes through them one at a time.",
)
TOO_REPEATED = Fault("this list repeats its items too often to be passed on", "Leave the repeats out.")


class Rooms(Tracking):
    def room(self, expr: Expr) -> int:
        """The most items that a list can have. Of a list of lists, the most cells that they may take."""
        match expr:
            case Over(operator="where" | "sorted"):
                return self.room(expr.source)
            case Over(operator="grouped"):
                return 2 * self.room(expr.source)
            case Over(operator="highest" | "lowest"):
                return self.room_for_one(expr.source)
            case Apply(operator="first" | "last" | "item"):
                return self.room_for_one(expr.arguments[0])
            case Over(operator="max" | "min"):
                return self.room(expr.item)
            case Over():
                each = self.room(expr.item) if expr.item.type.many else 1
                return min(self.room(expr.source) * each, max(self.room_for(expr.type), limits.MENU, each))
            case Local() if isinstance(buffer := self.names.get(expr.variable), Buffer):
                return buffer.items.size
            case Figure():
                return self.tables.longest.get(expr.field, 0)
            case Use():
                return max(min(self.room(expr.value.formula), limits.MENU), self.room_for(expr.type))
            case Apply(operator="items"):
                return sum(self.room(item) if item.type.many else 1 for item in expr.arguments)
            case Apply(operator="if"):
                return max(map(self.room, expr.arguments[1:]))
            case Apply(operator="to", arguments=[Const(value=int(low)), Const(value=int(high))]):
                return max(0, min(high - low + 1, limits.MENU))
        return self.room_for(expr.type)

    def room_for_one(self, lists: Expr) -> int:
        """The room for one list of a list of lists."""
        match lists:
            case Over(operator="where" | "sorted"):
                return self.room_for_one(lists.source)
            case Apply(operator="combinations", arguments=[items, *_]) | Over(operator="grouped", source=items):
                return self.room(items)
            case Use():
                return self.room_for_one(lists.value.formula)
            case Over(operator="each"):
                return self.room_for_one(lists.item)
            case Apply(operator="items" | "if"):
                return max(self.room_for_one(each) for each in lists.arguments if each.type.many)
            case Local() if lists.variable in self.sources:
                return self.room_for_one(self.sources[lists.variable])
        return self.room_for(lists.type.listed) * (lists.type.many - 1)

    def room_for(self, type: Type) -> int:
        if type.many > 1:
            return NESTED_LENGTH
        if type.base in (Base.CARD, Base.KIND, Base.PLAYER):
            on_cards = (length for field, length in self.tables.longest.items() if field.type == type)
            return max(self.tables.size(type), *on_cards, self.rules.longest.get(type.name, 0), 8)
        return OPEN_LENGTH

    def may_repeat(self, expr: Expr) -> bool:
        """Whether an item can stand in a list more than once."""
        match expr:
            case Over(operator="where" | "sorted"):
                return self.may_repeat(expr.source)
            case Use():
                return self.may_repeat(expr.value.formula)
            case Local() if expr.variable in self.sources:
                return self.may_repeat(self.sources[expr.variable])
            case Held() | Apply(operator="every" | "to" | "top" | "one_of_each" | "run_from"):
                return False
        return True

    # Buffers

    def buffer(self, room: int, lasting: bool = False, tag: Tag | None = None) -> Buffer:
        """A lasting one is kept in the state, so that it outlives a pause."""
        if lasting:
            return Buffer(self.layout.cells(), self.layout.cells(room, NOTHING, tag))
        return Buffer(self.plan.program.scratch(), self.plan.program.scratch(room))

    def lasting_buffer(self, items: Expr, tag: Tag | None) -> Buffer:
        """For a name. Search copies the whole position at each step, so lists that multiply get less room there."""
        room, made = self.room(items), unfiltered(items)[0]
        if self.pauses and (items.type.many > 1 or (isinstance(made, Over) and made.operator == "each")):
            room = min(room, max(OPEN_LENGTH, 2 * self.room_for(items.type.listed)))
        return self.buffer(room, self.pauses, tag)

    def clear(self, buffer: Buffer) -> None:
        """A list that is no longer needed must not make equal positions differ."""
        if self.pauses:
            with self.b.count(0, self.b.load(buffer.length)) as (index, _):
                self.b.store(buffer.items, index, NOTHING)
            self.b.store(buffer.length, 0, 0)

    def list_of_one(self, item: Operand) -> Buffer:
        buffer = self.buffer(1)
        self.b.store(buffer.length, 0, 1)
        self.b.store(buffer.items, 0, item)
        return buffer

    @contextmanager
    def filling(self, buffer: Buffer, start: Operand = 0) -> Iterator[Reg]:
        """Yields its length, for `push`."""
        yield (length := self.b.variable(start))
        self.b.store(buffer.length, 0, length)

    def push(self, buffer: Buffer, length: Reg, item: Operand, expr: Expr) -> None:
        self.check_room(buffer, length + 1, expr)
        self.b.store(buffer.items, length, item)
        length.set(length + 1)

    def check_room(self, buffer: Buffer, length: Operand, expr: Expr) -> None:
        fault = TOO_REPEATED if expr.type.base in (Base.CARD, Base.KIND, Base.PLAYER) else TOO_LONG
        self.check(length, 0, buffer.items.size, expr.place, TOO_MANY_LISTS if expr.type.many > 1 else fault)
