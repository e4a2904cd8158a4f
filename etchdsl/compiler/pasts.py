"""What the state keeps about cards that move, for the reactions and lasting effects that name them.

Each entry of the queue has its own view of a card, in its *marks*. `departures` sets them at each move:

    MOVED       The entry has let go: it is no longer the same card, so steps and effects pass it by.
    AS_IT_WAS   It left a visible place, so the entry reads its figures, counters and owner from `Past.last`.
    GONE        It left while the entry was ready to run. Such an entry follows the card until it comes back.

Each card also has *flags*. While a reaction runs, the first two are that reaction's marks, so that
the blocks and values which it calls see the card as it does; `looking` reads them. The others are:

    JUST_LEFT      It has left play since reactions last ran. A moment that is announced now sees it as it was.
    NAMED          By the moment that is being announced.
    FROZEN         It is about to leave with others, and its last figures were taken while all were there.
    IN_THE_BLOW    A *blow* is a loop that announces and moves its cards as if at once. It is one of them.
    WAS_IN_FORCE   As the blow began. There is a bit for each `in force` line, from this one up.
"""

from typing import NamedTuple

from etchdsl.compiler.bit_sets import BitSet
from etchdsl.language.timing import Fact
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Region

MOVED, AS_IT_WAS, GONE = 1, 2, 4
MARK_BITS = 3
JUST_LEFT, FROZEN, IN_THE_BLOW, NAMED, WAS_IN_FORCE = 4, 8, 16, 32, 64


class Past(NamedTuple):
    """Of one type's cards."""

    flags: Region  # by card
    has_left: Region  # 1 if some card may have JUST_LEFT
    last: dict[Fact, Region]  # by card
    in_play: Region  # by spot
    blows: Region | None  # how many are in progress
    struck: Region  # 1 if they have any card
    flagged: BitSet  # every card that has JUST_LEFT or is IN_THE_BLOW, so that none need be sought

    def has(self, b: Builder, card: Operand, any_of: Operand) -> Operand:
        return b.load(self.flags, card) & any_of

    def change(self, b: Builder, card: Operand, lowered: Operand = 0, raised: Operand = 0) -> None:
        b.store(self.flags, card, b.load(self.flags, card) & ~lowered | raised)

    def reindex(self, b: Builder, card: Operand) -> None:
        """Make `flagged` agree with a card's flags."""
        self.flagged.put(b, card, b.ne(self.has(b, card, JUST_LEFT | IN_THE_BLOW), 0))
