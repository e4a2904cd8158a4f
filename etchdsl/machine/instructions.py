"""The instruction set: all that a back end must know.

Registers and memory cells hold signed 64-bit integers. A function's first registers are its parameters, and any
register may be written many times. There are three memories: the state of one game, the read-only table of card
figures, and one worker's scratch space.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple, Protocol, TypeAlias

NOTHING = -(2**31)  # an absent value of any type
FAULTED = -(2**63)  # what TRY, and a call from Python, give after a fault; no function may return it
MACHINE_SITE = -1  # the site of a fault that no CHECK foresaw: a cell out of bounds, or a division by zero


class Op(IntEnum):
    MOVE = 0
    ADD = 1  # ADD, SUB, MUL and SHL wrap round
    SUB = 2
    MUL = 3
    DIV = 4  # DIV and MOD round down, as in Python
    MOD = 5
    AND = 6
    OR = 7
    XOR = 8
    SHL = 9  # shifts use the low six bits of the count; SHR keeps the sign
    SHR = 10
    EQ = 11
    NE = 12
    LT = 13
    LE = 14
    MIN = 15
    MAX = 16
    SELECT = 17  # (condition, if not zero, if zero)
    COUNT_BITS = 18
    LOW_BIT = 19  # the number of the lowest bit set; 64 for zero
    HASH = 20  # mix(a, b)
    LOAD = 21  # (index); extra: the Region, which bounds the index
    STORE = 22  # (index, value); extra: the Region
    COPY = 23  # (to index, from index, count); extra: (to Region, from Region); the stretches may overlap
    CHECK = 24  # (value, low, high, culprit); extra: the site. Faults unless low <= value <= high
    CALL = 25  # (arguments); extra: the function's name. A fault in the callee is a fault in the caller
    TRY = 26  # as CALL, but a fault gives FAULTED
    LISTEN = 27  # extra: channels. Gives 1 if one of them is on
    NOTE = 28  # (words); extra: (channels, site). Tells the host, if one of the channels is on
    ASIDE = 29  # (arguments); extra: (channels, name). A CALL with no result, if one of the channels is on
    PAUSE = 30  # gives the answer that resumes the game. pausing.py removes it, so no back end meets it
    JUMP = 31  # extra: a block's number. Every block ends with one of these last three
    BRANCH = 32  # (condition); extra: (block if not zero, block if zero)
    RETURN = 33  # (value)


class Space(IntEnum):
    STATE = 0
    TABLE = 1
    SCRATCH = 2


class Region:
    """A stretch of one memory."""

    __slots__ = ("size", "space", "start")

    def __init__(self, space: Space, start: int, size: int = 1) -> None:
        self.space, self.start, self.size = space, start, size


# The scratch cells that the back ends use themselves. A fault leaves its site and its culprit in the last two.
CHANNELS = Region(Space.SCRATCH, 0)
FAULT_SITE = Region(Space.SCRATCH, 1)
FAULT_CULPRIT = Region(Space.SCRATCH, 2)


class Emitter(Protocol):
    """What a register needs of its builder."""

    def compute(self, op: Op, *operands: Operand) -> Operand: ...

    def emit(self, op: Op, result: int, operands: tuple[Operand, ...]) -> None: ...


def _forward(op: Op) -> Callable[[Reg, Operand], Operand]:
    return lambda self, other: self.builder.compute(op, self, other)


def _backward(op: Op) -> Callable[[Reg, Operand], Operand]:
    return lambda self, other: self.builder.compute(op, other, self)


class Reg:
    """A register. Its operators write instructions; for equality, use the builder's `eq` and `ne`."""

    __slots__ = ("builder", "number")

    def __init__(self, builder: Emitter, number: int) -> None:
        self.builder, self.number = builder, number

    __add__ = __radd__ = _forward(Op.ADD)
    __mul__ = __rmul__ = _forward(Op.MUL)
    __and__ = __rand__ = _forward(Op.AND)
    __or__ = __ror__ = _forward(Op.OR)
    __xor__ = __rxor__ = _forward(Op.XOR)
    __sub__, __rsub__ = _forward(Op.SUB), _backward(Op.SUB)
    __floordiv__, __rfloordiv__ = _forward(Op.DIV), _backward(Op.DIV)
    __mod__, __rmod__ = _forward(Op.MOD), _backward(Op.MOD)
    __lshift__, __rlshift__ = _forward(Op.SHL), _backward(Op.SHL)
    __rshift__, __rrshift__ = _forward(Op.SHR), _backward(Op.SHR)
    __lt__, __gt__ = _forward(Op.LT), _backward(Op.LT)
    __le__, __ge__ = _forward(Op.LE), _backward(Op.LE)

    def __invert__(self) -> Operand:
        return self ^ -1

    def __bool__(self) -> bool:
        raise TypeError("a register has no value until the program runs")

    def set(self, value: Operand) -> None:
        self.builder.emit(Op.MOVE, self.number, (value,))


Operand: TypeAlias = Reg | int


class Instruction(NamedTuple):
    op: Op
    result: int  # a register's number, or -1
    operands: tuple[Operand, ...]
    extra: Any = None


class Reach(IntEnum):
    """Which references to cards follow when a guess swaps the cards. Each takes in those before it."""

    SECRET = 0  # a card that some seat knows only by its place
    SECRET_LIST = 1
    KNOWN = 2  # a card that everyone knew when it was kept


class Tag(NamedTuple):
    """Marks a register or a cell that a guess may have to change."""

    card_type: str  # empty if it holds no card
    is_mask: bool = False  # one bit a card, rather than one card's number
    reach: Reach = Reach.SECRET
    slot: int = -1  # of the mask that says who is in the dark about it


class Function:
    def __init__(self, name: str, parameters: int) -> None:
        self.name, self.parameters = name, parameters
        self.registers = parameters  # the others start at zero
        self.blocks: list[list[Instruction]] = [[]]  # it starts in the first; some may be out of reach, or empty
        self.tags: dict[int, Tag] = {}
        self.rounds: list[int] = []  # the registers that count a loop's turns


def signed(number: int) -> int:
    """Any number, wrapped round into the machine's 64 bits."""
    return (number + 2**63) % 2**64 - 2**63


def mix(a: int, b: int) -> int:
    """A hash of two integers, from 0 to 2**62 - 1. The constants are SplitMix64's."""
    word = 2**64 - 1
    z = (a + (b + 1) * 0x9E3779B97F4A7C15) & word
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & word
    z = (z ^ z >> 27) * 0x94D049BB133111EB & word
    return (z ^ z >> 31) >> 2
