"""Write a program out for people to read."""

from collections.abc import Callable, Iterator

from etchdsl.machine.flow import reached_blocks
from etchdsl.machine.instructions import NOTHING, Function, Instruction, Op, Operand, Region
from etchdsl.machine.program import Channel, Program


def dump(program: Program, meaning: Callable[[int], str] = str) -> str:
    """`meaning` describes a site by its number."""
    return "\n".join(line for function in program.functions.values() for line in _function(function, meaning))


def _function(function: Function, meaning: Callable[[int], str]) -> Iterator[str]:
    parameters = ", ".join(f"r{number}" for number in range(function.parameters))
    yield f"function {function.name}({parameters})"
    for number in reached_blocks(function.blocks):
        yield f"  b{number}:"
        for instruction in function.blocks[number]:
            result = f"r{instruction.result} = " if instruction.result >= 0 else ""
            yield f"    {result}{instruction.op.name.lower()} {_arguments(instruction, meaning)}".rstrip()
    yield ""


def _arguments(instruction: Instruction, meaning: Callable[[int], str]) -> str:
    op, _, operands, extra = instruction
    words = [_operand(operand) for operand in operands]
    listed = ", ".join(words)
    match op:
        case Op.LOAD | Op.STORE:
            return ", ".join([_cell(extra, words[0]), *words[1:]])
        case Op.COPY:
            return f"{_cell(extra[0], words[0])}, {_cell(extra[1], words[1])}, {words[2]}"
        case Op.CALL | Op.TRY:
            return f"{extra}({listed})"
        case Op.ASIDE:
            return f"{Channel(extra[0]).name} {extra[1]}({listed})"
        case Op.LISTEN:
            return str(Channel(extra).name)
        case Op.NOTE:
            return f"{Channel(extra[0]).name} ({listed})  # {meaning(extra[1])}"
        case Op.CHECK:
            return f"{listed}  # {meaning(extra)}"
        case Op.JUMP:
            return f"b{extra}"
        case Op.BRANCH:
            return f"{listed}, b{extra[0]}, b{extra[1]}"
    return listed


def _operand(operand: Operand) -> str:
    if isinstance(operand, int):
        return "nothing" if operand == NOTHING else str(operand)
    return f"r{operand.number}"


def _cell(region: Region, index: str) -> str:
    cells = f"{region.start}" if region.size == 1 else f"{region.start}:{region.start + region.size}"
    return f"{region.space.name.lower()}[{cells}]" + ("" if region.size == 1 and index == "0" else f"[{index}]")
