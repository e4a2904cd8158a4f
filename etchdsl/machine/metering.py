"""Make a program count the instructions that it runs. Unlike the clock, the count is the same on every machine."""

import copy

from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Function, Instruction, Op, Reg, Region
from etchdsl.machine.program import Program

_COPIED_AT_ONCE = 2  # as a power of two: cells that a COPY moves in the time of one instruction


def meter(program: Program) -> Region:
    """Replace every function with a slower one that counts. Gives the scratch cell that holds the count."""
    count = program.scratch()
    program.functions = {name: _metered(function, count) for name, function in program.functions.items()}
    return count


def _metered(function: Function, count: Region) -> Function:
    metered = copy.copy(function)
    total, cells = (Reg(Builder(function.name), function.registers + n) for n in range(2))
    metered.registers += 2
    metered.blocks = []
    for block in function.blocks:
        tally = [
            Instruction(Op.LOAD, total.number, (0,), count),
            Instruction(Op.ADD, total.number, (total, len(block))),
            Instruction(Op.STORE, -1, (0, total), count),
        ]
        steps = tally[:] if block else []
        for instruction in block:
            if instruction.op is Op.COPY:
                steps.append(Instruction(Op.SHR, cells.number, (instruction.operands[2], _COPIED_AT_ONCE)))
                steps += [tally[0], Instruction(Op.ADD, total.number, (total, cells)), tally[2]]
            steps.append(instruction)
        metered.blocks.append(steps)
    return metered
