"""Write instructions with Python's operators and `with` blocks."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from etchdsl.machine.instructions import Function, Instruction, Op, Operand, Reg, Region, Tag

_FOLD: dict[Op, Callable[..., int]] = {
    Op.ADD: operator.add, Op.SUB: operator.sub, Op.MUL: operator.mul, Op.AND: operator.and_, Op.OR: operator.or_,
    Op.EQ: operator.eq, Op.NE: operator.ne, Op.LT: operator.lt, Op.LE: operator.le, Op.MIN: min, Op.MAX: max,
}  # fmt: skip
_NEUTRAL = {Op.ADD: 0, Op.SUB: 0, Op.MUL: 1, Op.DIV: 1, Op.OR: 0, Op.SHL: 0, Op.SHR: 0}


class Loop(NamedTuple):
    """Where to jump for the next turn, and to leave."""

    again: int
    done: int


class Builder:
    def __init__(self, name: str, parameters: int = 0) -> None:
        self.function = Function(name, parameters)
        self.parameters = [Reg(self, number) for number in range(parameters)]
        self._block: list[Instruction] | None = self.function.blocks[0]  # None where no path leads
        self._reached = {0}

    def emit(self, op: Op, result: int, operands: tuple[Operand, ...], extra: Any = None) -> None:
        if self._block is not None:
            self._block.append(Instruction(op, result, operands, extra))

    def variable(self, value: Operand | None = None, tag: Tag | None = None) -> Reg:
        """With a tag, a guess at the position will keep it true."""
        register = Reg(self, self.function.registers)
        self.function.registers += 1
        if value is not None:
            register.set(value)
        if tag:
            self.function.tags[register.number] = tag
        return register

    def result(self, op: Op, operands: tuple[Operand, ...], extra: Any = None) -> Reg:
        register = self.variable()
        self.emit(op, register.number, operands, extra)
        return register

    def compute(self, op: Op, *operands: Operand) -> Operand:
        """The result may be one of the operands: copy it with `variable` before that operand changes."""
        last = operands[-1]
        if isinstance(last, int):
            if op in _FOLD and isinstance(operands[0], int):
                return int(_FOLD[op](*operands))
            if _NEUTRAL.get(op) == last:
                return operands[0]
        return self.result(op, operands)

    def eq(self, a: Operand, b: Operand) -> Operand:
        return self.compute(Op.EQ, a, b)

    def ne(self, a: Operand, b: Operand) -> Operand:
        return self.compute(Op.NE, a, b)

    def min(self, a: Operand, b: Operand) -> Operand:
        return self.compute(Op.MIN, a, b)

    def max(self, a: Operand, b: Operand) -> Operand:
        return self.compute(Op.MAX, a, b)

    def hash(self, a: Operand, b: Operand) -> Reg:
        return self.result(Op.HASH, (a, b))

    def select(self, condition: Operand, then: Operand, otherwise: Operand) -> Operand:
        if isinstance(condition, int):
            return then if condition else otherwise
        return self.result(Op.SELECT, (condition, then, otherwise))

    def load(self, region: Region, index: Operand = 0) -> Reg:
        return self.result(Op.LOAD, (index,), region)

    def store(self, region: Region, index: Operand, value: Operand) -> None:
        self.emit(Op.STORE, -1, (index, value), region)

    def increase(self, region: Region, index: Operand, amount: Operand) -> Operand:
        """Gives the cell's new value."""
        self.store(region, index, value := self.load(region, index) + amount)
        return value

    def include(self, region: Region, index: Operand, bits: Operand) -> None:
        self.store(region, index, self.load(region, index) | bits)

    @contextmanager
    def restoring(self, *cells: Region) -> Iterator[None]:
        """Afterwards, these cells are as they were. No jump may leave it."""
        before = [self.load(cell) for cell in cells]
        yield
        for cell, value in zip(cells, before, strict=True):
            self.store(cell, 0, value)

    def copy(self, to: Region, to_index: Operand, source: Region, source_index: Operand, count: Operand) -> None:
        self.emit(Op.COPY, -1, (to_index, source_index, count), (to, source))

    def call(self, name: str, *arguments: Operand) -> Reg:
        return self.result(Op.CALL, arguments, name)

    def aside(self, channels: int, name: str, *arguments: Operand) -> None:
        self.emit(Op.ASIDE, -1, arguments, (channels, name))

    def note(self, channels: int, site: int, *words: Operand) -> None:
        self.emit(Op.NOTE, -1, words, (channels, site))

    def listening(self, channels: int) -> Reg:
        return self.result(Op.LISTEN, (), channels)

    # Control

    def label(self) -> int:
        self.function.blocks.append([])
        return len(self.function.blocks) - 1

    def place(self, label: int) -> None:
        """Go on at a label. The code before it falls through, and must hold every jump that leads here first."""
        self.jump(label)
        self._block = self.function.blocks[label] if label in self._reached else None

    def _end(self, op: Op, operands: tuple[Operand, ...], extra: Any, *targets: int) -> None:
        if self._block is not None:
            self.emit(op, -1, operands, extra)
            self._reached.update(targets)
            self._block = None

    def jump(self, label: int) -> None:
        self._end(Op.JUMP, (), label, label)

    def branch(self, condition: Operand, then: int, otherwise: int) -> None:
        if isinstance(condition, int):
            self.jump(then if condition else otherwise)
        else:
            self._end(Op.BRANCH, (condition,), (then, otherwise), then, otherwise)

    def jump_if(self, condition: Operand, label: int) -> None:
        onward = self.label()
        self.branch(condition, label, onward)
        self.place(onward)

    def jump_unless(self, condition: Operand, label: int) -> None:
        onward = self.label()
        self.branch(condition, onward, label)
        self.place(onward)

    def give(self, value: Operand = 0) -> None:
        self._end(Op.RETURN, (value,), None)

    def finish(self, value: Operand = 0) -> Function:
        self.give(value)
        return self.function

    @contextmanager
    def block(self) -> Iterator[int]:
        """Yields the label of the block's end, to leave it early."""
        end = self.label()
        yield end
        self.place(end)

    @contextmanager
    def when(self, condition: Operand) -> Iterator[int]:
        with self.block() as end:
            self.jump_unless(condition, end)
            yield end

    @contextmanager
    def loop(self) -> Iterator[Loop]:
        loop = Loop(self.label(), self.label())
        self.place(loop.again)
        yield loop
        self.jump(loop.again)
        self.place(loop.done)

    @contextmanager
    def count(self, start: Operand, stop: Operand, step: int = 1) -> Iterator[tuple[Reg, Loop]]:
        """Like Python's `for index in range(start, stop, step)`."""
        index = self.variable(start)
        with self.loop() as loop:
            self.jump_unless(index < stop if step > 0 else index > stop, loop.done)
            with self.block() as onward:
                yield index, Loop(onward, loop.done)
            index.set(index + step)

    @contextmanager
    def bits(self, mask: Operand, tag: Tag | None = None) -> Iterator[tuple[Reg, Loop]]:
        """Loop over the numbers of the bits that are set, lowest first. The tag is for those still to come."""
        rest = self.variable(mask, tag)
        with self.loop() as loop:
            self.jump_unless(rest, loop.done)
            number = self.result(Op.LOW_BIT, (rest,))
            rest.set(rest & (rest - 1))
            yield number, loop
