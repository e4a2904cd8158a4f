"""The types of the language."""

import re
from enum import Enum, IntEnum
from typing import NamedTuple

# An Item, an Upgrade, an Unknown and an Hour, but a Unit, a Utility and a Euro.
_VOWEL_SOUND = r"(?!uni[^mn]|u[b-df-hj-mp-tv-z][aeiou]|eu|one(?![a-z]))[aeiou]|h(?:our|onou?r|eir)"


class Base(Enum):
    NUMBER = "number"
    FLAG = "flag"
    TEXT = "text"
    PLAYER = "Player"
    KIND = "kind"
    CARD = "card"
    GROUP = "group"
    TRAIT = "trait"
    NOTHING = "nothing"
    UNKNOWN = "unknown"  # of an expression whose fault is already reported; it fits everywhere


class Presence(IntEnum):
    SURE = 0
    # Such as the top of a pile: the rules may count on it, and play stops with a fault if it is
    # missing.
    USUAL = 1
    OPTIONAL = 2  # the rules must say what happens without it


class Type(NamedTuple):
    base: Base
    name: str  # as the rules write it: number, Player, Color, or a family of traits
    many: int = 0  # 1 for a list or a zone of them, 2 for a list of lists
    presence: Presence = Presence.SURE
    names: tuple[tuple[str, int], ...] = ()  # of some numbers, such as a jack's. They change only how those are told

    @property
    def item(self) -> "Type":
        """One of them, surely there."""
        return Type(self.base, self.name, names=self.names)

    @property
    def listed(self) -> "Type":
        return Type(self.base, self.name, many=1, names=self.names)

    @property
    def element(self) -> "Type":
        """What a list holds, which may be lists."""
        return self.item._replace(many=max(self.many - 1, 0))

    @property
    def in_a_list(self) -> "Type":
        return self.item._replace(many=self.many + 1)

    @property
    def is_numbers(self) -> bool:
        """Such lists can be compared."""
        return self.base is Base.NUMBER and self.many == 1

    @property
    def home(self) -> str:
        """Of its members, for `Report.mention`. Numbered kinds are all called number, so they go by a member."""
        return f"member of {self.names[0][0] if self.names else self.name}"

    @property
    def optional(self) -> bool:
        return self.presence is Presence.OPTIONAL

    @property
    def lower_name(self) -> str:
        """Its name as a thing's would be written: BoardSquare is board_square."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.name).lower()

    def being(self, presence: Presence) -> "Type":
        return self if self.many else Type(self.base, self.name, 0, presence, self.names)

    def word(self, number: int) -> str:
        return next((name for name, named in self.names if named == number), str(number))

    def number(self, word: str) -> int | None:
        return dict(self.names).get(word)

    def __str__(self) -> str:
        if self.many:
            return f"a list of {'lists of ' * (self.many - 1)}{self.name}"
        if self.base is Base.FLAG:
            return "a flag (true or false)"
        if self.base in (Base.TEXT, Base.NOTHING):
            return self.name
        return f"{'an' if re.match(_VOWEL_SOUND, self.name.lower()) else 'a'} {self.name}"


NUMBER = Type(Base.NUMBER, "number")
FLAG = Type(Base.FLAG, "flag")
TEXT = Type(Base.TEXT, "text")
PLAYER = Type(Base.PLAYER, "Player")
NOTHING = Type(Base.NOTHING, "nothing", presence=Presence.OPTIONAL)
UNKNOWN = Type(Base.UNKNOWN, "unknown")
