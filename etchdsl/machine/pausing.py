"""Replace PAUSE with ordinary instructions, so that the back ends know nothing of pausing.

A function that pauses saves its live registers in the state, with the number of the point where it stopped, and gives
1. Its callers do the same, up to `run`. To resume, `run` calls down again, and each function reloads its registers
and jumps to its point. Reloading clears the cells, so equal positions have equal cells, and functions that are never
paused at the same time can share them.
"""

from collections import Counter
from typing import NamedTuple

from etchdsl.machine.builder import Builder
from etchdsl.machine.flow import Block, Liveness, reached_blocks, reached_functions, step_back
from etchdsl.machine.instructions import NOTHING, Function, Instruction, Op, Operand, Reg, Region, Tag
from etchdsl.machine.program import ANSWER, Program

_MAY_PAUSE = {Op.PAUSE, Op.CALL}


class _Point(NamedTuple):
    """A PAUSE, or a CALL of a function that can pause."""

    block: int
    offset: int
    live: list[int]


class _Cells:
    """The cells for saved registers: a stack for each tag."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._cells: dict[tuple[Tag | None, int], Region] = {}

    def at(self, tag: Tag | None, depth: int) -> Region:
        if (tag, depth) not in self._cells:
            self._cells[tag, depth] = self._program.state(1, _cleared(tag), tag)
        return self._cells[tag, depth]

    def for_round(self, name: str) -> Region:
        """A cell of its own, since bots learn from it."""
        if name not in self._program.rounds:
            self._program.rounds[name] = self._program.state()
        return self._program.rounds[name]


def _cleared(tag: Tag | None) -> int:
    return NOTHING if tag and tag.card_type and not tag.is_mask else 0


def make_resumable(program: Program) -> None:
    pausing: dict[str, list[_Point]] = {}
    for name in reached_functions(program.functions, program.functions):
        if name != "run" and (points := _points(program.functions[name], pausing)):
            pausing[name] = points
    cells = _Cells(program)
    depths: dict[str, Counter[Tag | None]] = {name: Counter() for name in pausing}
    for name in reversed(pausing):  # callers first, as a function's cells lie beyond those of all its callers
        _Rewriter(program.functions[name], cells, depths).rewrite(pausing[name])


def _points(function: Function, pausing: dict[str, list[_Point]]) -> list[_Point]:
    """Where a function can pause. Within a block, later points come first."""
    places = {
        (number, index)
        for number, block in enumerate(function.blocks)
        for index, (op, _, _, extra) in enumerate(block)
        if op in _MAY_PAUSE and (op is Op.PAUSE or extra in pausing)
    }
    if not places:
        return []
    order, holders, points = reached_blocks(function.blocks), {number for number, _ in places}, []
    at_ends = Liveness(function.blocks, order).at_end
    for number in (number for number in order if number in holders):
        live = at_ends[number]
        for index, instruction in reversed(list(enumerate(function.blocks[number]))):
            if (number, index) in places:
                points.append(_Point(number, index, sorted(live - {instruction.result})))
            step_back(instruction, live)
    return points


class _Rewriter:
    def __init__(self, function: Function, cells: _Cells, depths: dict[str, Counter[Tag | None]]) -> None:
        self.function, self.cells, self.depths = function, cells, depths
        self.resume_cell = cells.at(None, depths[function.name][None])
        self.owner = Builder(function.name)

    def register(self) -> Reg:
        self.function.registers += 1
        return Reg(self.owner, self.function.registers - 1)

    def add(self, block: Block) -> int:
        self.function.blocks.append(block)
        return len(self.function.blocks) - 1

    def rewrite(self, points: list[_Point]) -> None:
        blocks = self.function.blocks
        reached = set(reached_blocks(blocks))
        for number, block in enumerate(blocks):
            if number not in reached:
                block.clear()
            elif block[-1].op is Op.RETURN:
                block[-1] = _give(0)
        reloads = [self.split(point, number) for number, point in enumerate(points, 1)]
        where = self.register()
        resume = self.add([_store(self.resume_cell, 0), _jump(self.dispatch(where, reloads, 1))])
        start = self.add(blocks[0])  # no jump leads to the first block, as the builder gives it no label
        blocks[0] = [Instruction(Op.LOAD, where.number, (0,), self.resume_cell), _branch(where, resume, start)]

    def split(self, point: _Point, number: int) -> int:
        """Cut a block at a point, and give the block that resumes there."""
        depth = self.depths[self.function.name] + Counter([None])
        save, reload = [_store(self.resume_cell, number)], []
        for register in point.live:
            tag = self.function.tags.get(register)
            if register in self.function.rounds and not tag:
                cell = self.cells.for_round(f"{self.function.name}, loop {self.function.rounds.index(register) + 1}")
            else:
                cell = self.cells.at(tag, depth[tag])
                depth[tag] += 1
            save.append(_store(cell, Reg(self.owner, register)))
            reload += [Instruction(Op.LOAD, register, (0,), cell), _store(cell, _cleared(tag))]
        block = self.function.blocks[point.block]
        instruction = block[point.offset]
        leave, onward = self.add([*save, _give(1)]), self.add(block[point.offset + 1 :])
        if instruction.op is Op.PAUSE:
            block[point.offset :] = [_jump(leave)]
            if instruction.result >= 0:
                reload.append(Instruction(Op.LOAD, instruction.result, (0,), ANSWER))
            return self.add([*reload, _jump(onward)])
        self.depths[instruction.extra] |= depth
        paused = self.register()
        call = self.add([instruction._replace(result=paused.number), _branch(paused, leave, onward)])
        block[point.offset :] = [_jump(call)]
        return self.add([*reload, _jump(call)])  # the callee reloads what it needs, so the arguments do not matter

    def dispatch(self, where: Reg, reloads: list[int], first: int) -> int:
        if len(reloads) == 1:
            return reloads[0]
        half, below = len(reloads) // 2, self.register()
        low, high = self.dispatch(where, reloads[:half], first), self.dispatch(where, reloads[half:], first + half)
        return self.add([Instruction(Op.LT, below.number, (where, first + half)), _branch(below, low, high)])


def _store(cell: Region, value: Operand) -> Instruction:
    return Instruction(Op.STORE, -1, (0, value), cell)


def _jump(block: int) -> Instruction:
    return Instruction(Op.JUMP, -1, (), block)


def _branch(condition: Reg, then: int, otherwise: int) -> Instruction:
    return Instruction(Op.BRANCH, -1, (condition,), (then, otherwise))


def _give(value: int) -> Instruction:
    return Instruction(Op.RETURN, -1, (value,))
