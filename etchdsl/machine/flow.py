"""Facts about control flow that the passes and the back ends share."""

from collections.abc import Iterable, Mapping

from etchdsl.machine.instructions import Function, Instruction, Op

Block = list[Instruction]
_MAY_BE_MUTED = {Op.LISTEN, Op.BRANCH, Op.NOTE, Op.ASIDE}


def successors(block: Block) -> tuple[int, ...]:
    last = block[-1]
    return (last.extra,) if last.op is Op.JUMP else last.extra if last.op is Op.BRANCH else ()


def reached_blocks(blocks: list[Block]) -> list[int]:
    """The blocks within reach, each before its successors unless it loops back to them."""
    order = []
    seen = {0}
    path = [(0, list(successors(blocks[0])))]
    while path:
        number, waiting = path[-1]
        if not waiting:
            order.append(number)
            path.pop()
        elif (onward := waiting.pop()) not in seen:
            seen.add(onward)
            path.append((onward, list(successors(blocks[onward]))))
    return order[::-1]


def muted(block: Block, channels: int) -> Block:
    """A block without what only other channels than these need."""
    kept: Block = []
    for instruction in block:
        op, result, operands, extra = instruction
        if op not in _MAY_BE_MUTED:
            kept.append(instruction)
        elif op is Op.LISTEN and not extra & channels:
            kept.append(Instruction(Op.MOVE, result, (0,)))
        elif op is Op.BRANCH and kept and kept[-1] == (Op.MOVE, getattr(operands[0], "number", None), (0,), None):
            kept.append(Instruction(Op.JUMP, -1, (), extra[1]))
        elif op not in (Op.NOTE, Op.ASIDE) or extra[0] & channels:
            kept.append(instruction)
    return kept


def callees(function: Function) -> list[str]:
    """But for asides."""
    calls = (Op.CALL, Op.TRY)
    return list(dict.fromkeys(extra for block in function.blocks for op, _, _, extra in block if op in calls))


def reached_functions(functions: Mapping[str, Function], entries: Iterable[str]) -> list[str]:
    """The entries and all that they call, each after its callees."""
    order: dict[str, None] = {}

    def visit(name: str) -> None:
        if name not in order:
            for callee in callees(functions[name]):
                visit(callee)
            order[name] = None

    for entry in entries:
        visit(entry)
    return list(order)


def step_back(instruction: Instruction, live: set[int]) -> None:
    """Turn the registers that are live after an instruction into those that are live before it."""
    live.discard(instruction.result)
    for operand in instruction.operands:
        if not isinstance(operand, int):
            live.add(operand.number)


class Liveness:
    """For each block in `order`, the registers that may be read before they are next written."""

    def __init__(self, blocks: list[Block], order: list[int]) -> None:
        self.at_start: dict[int, set[int]] = {number: set() for number in order}
        self.at_end: dict[int, set[int]] = {number: set() for number in order}
        ways_in: dict[int, list[int]] = {number: [] for number in order}
        for number in order:
            for instruction in reversed(blocks[number]):
                step_back(instruction, self.at_start[number])
            for onward in successors(blocks[number]):
                ways_in[onward].append(number)
        written = {number: {instruction.result for instruction in blocks[number]} for number in order}
        news = [(number, set(self.at_start[number])) for number in order if self.at_start[number]]
        while news:
            number, registers = news.pop()
            for earlier in ways_in[number]:
                self.at_end[earlier] |= registers
                if passing := registers - written[earlier] - self.at_start[earlier]:
                    self.at_start[earlier] |= passing
                    news.append((earlier, passing))
