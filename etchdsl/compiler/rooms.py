"""How long a list can be. The machine sets all room aside in advance."""

from etchdsl import limits
from etchdsl.compiler.code import Buffer
from etchdsl.compiler.tracking import Tracking
from etchdsl.language.checked import Apply, Const, Expr, Figure, Held, Local, Over, Use
from etchdsl.language.types import Base, Type

OPEN_LENGTH = 1000  # the room for a kept list whose length the rules do not show
NESTED_LENGTH = 60_000  # and for the items of a list of lists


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
