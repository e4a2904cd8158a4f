"""Make a program count the instructions that it runs. Unlike the clock, the count is the same on every machine."""

import copy

from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Function, Instruction, Op, Reg, Region
from etchdsl.machine.program import Program

_COPIED_AT_ONCE = 2  # as a power of two: cells that a COPY moves in the time of one instruction


def meter(program: Program, count: Region) -> None:
    """Replace every function with one that adds its instructions to a scratch cell."""
    program.functions = {name: _metered(function, count) for name, function in program.functions.items()}


def _metered(function: Function, count: Region) -> Function:
    """It counts in a register, which costs little, and adds that up as it returns. So a fault loses its count."""
    metered = copy.copy(function)
    own, spare = (Reg(Builder(function.name), function.registers + n) for n in range(2))
    metered.registers += 2
    metered.blocks = []
    for block in function.blocks:
        steps = [Instruction(Op.ADD, own.number, (own, len(block)))] if block else []
        for instruction in block:
            if instruction.op is Op.COPY:
                steps.append(Instruction(Op.SHR, spare.number, (instruction.operands[2], _COPIED_AT_ONCE)))
                steps.append(Instruction(Op.ADD, own.number, (own, spare)))
            elif instruction.op is Op.RETURN:
                steps.append(Instruction(Op.LOAD, spare.number, (0,), count))
                steps.append(Instruction(Op.ADD, spare.number, (spare, own)))
                steps.append(Instruction(Op.STORE, -1, (0, spare), count))
            steps.append(instruction)
        metered.blocks.append(steps)
    return metered
