"""Facts about control flow that the passes and the back ends share."""

from collections.abc import Iterable, Iterator, Mapping

from etchdsl.machine.instructions import Function, Instruction, Op

Block = list[Instruction]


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
        if op is Op.LISTEN and not extra & channels:
            kept.append(Instruction(Op.MOVE, result, (0,)))
        elif op is Op.BRANCH and kept and kept[-1] == (Op.MOVE, getattr(operands[0], "number", None), (0,), None):
            kept.append(Instruction(Op.JUMP, -1, (), extra[1]))
        elif op is not Op.NOTE or extra[0] & channels:
            kept.append(instruction)
    return kept


def callees(function: Function) -> list[str]:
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


def live_before(instruction: Instruction, live: int) -> int:
    """Carry a set of live registers, one bit each, backwards over an instruction."""
    if instruction.result >= 0:
        live &= ~(1 << instruction.result)
    for operand in instruction.operands:
        if not isinstance(operand, int):
            live |= 1 << operand.number
    return live


def live_at_start(block: Block, live: int) -> int:
    for instruction in reversed(block):
        live = live_before(instruction, live)
    return live


def live_at_ends(blocks: list[Block], order: list[int]) -> dict[int, int]:
    """For each block in `order`, the registers that may still be read after it, one bit each."""
    summaries = []
    for number in reversed(order):
        read = written = 0
        for instruction in reversed(blocks[number]):
            read = live_before(instruction, read)
            if instruction.result >= 0:
                written |= 1 << instruction.result
        summaries.append((number, read, ~written, successors(blocks[number])))
    at_start, at_end = dict.fromkeys(order, 0), {}
    changed = True
    while changed:
        changed = False
        for number, read, kept, onward in summaries:
            live = 0
            for successor in onward:
                live |= at_start[successor]
            at_end[number] = live
            live = live & kept | read
            if live != at_start[number]:
                at_start[number], changed = live, True
    return at_end


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
