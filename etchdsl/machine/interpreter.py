"""The back end that starts at once: each function becomes Python source when it is first called.

Only integers go into that source. In it, S is the state, T the table, X the scratch space and L the listener.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from etchdsl.machine.backend import ALL, Listener, Memory
from etchdsl.machine.flow import Liveness, muted, reached_blocks, successors
from etchdsl.machine.instructions import (
    CHANNELS,
    FAULT_CULPRIT,
    FAULT_SITE,
    FAULTED,
    MACHINE_SITE,
    Function,
    Instruction,
    Op,
    Operand,
    Region,
    Space,
    mix,
    signed,
)
from etchdsl.machine.program import Program

_MEMORIES = {Space.STATE: "S", Space.TABLE: "T", Space.SCRATCH: "X"}
_COMPARISONS = {Op.EQ: "{0}=={1}", Op.NE: "{0}!={1}", Op.LT: "{0}<{1}", Op.LE: "{0}<={1}"}
_EXACT = {op: f"1 if {test} else 0" for op, test in _COMPARISONS.items()} | {
    Op.MOVE: "{0}",
    Op.AND: "{0}&{1}",
    Op.OR: "{0}|{1}",
    Op.XOR: "{0}^{1}",
    Op.SHR: "{0}>>({1}&63)",
    Op.MOD: "{0}%({1} or fault(X))",
    Op.MIN: "{0} if {0}<{1} else {1}",
    Op.MAX: "{0} if {0}>{1} else {1}",
    Op.SELECT: "{1} if {0} else {2}",
    Op.COUNT_BITS: f"({{0}}&{2**64 - 1}).bit_count()",
    Op.LOW_BIT: "({0}&-{0}).bit_length()-1 if {0} else 64",
    Op.HASH: "mix({0},{1})",
}
_WRAPPING = {
    Op.ADD: "{0}+{1}",
    Op.SUB: "{0}-{1}",
    Op.MUL: "{0}*{1}",
    Op.SHL: "{0}<<({1}&63)",
    Op.DIV: "{0}//({1} or fault(X))",
}
_DEEPEST = 40  # Python refuses source that is indented 100 times


class _Fault(Exception):
    pass


def _fault(scratch: Memory, site: int = MACHINE_SITE, culprit: int = 0) -> NoReturn:
    scratch[FAULT_SITE.start], scratch[FAULT_CULPRIT.start] = site, culprit
    raise _Fault


def _attempt(function: Callable[..., int], *arguments: object) -> int:
    try:
        return function(*arguments)
    except _Fault:
        return FAULTED


def _ignore(site: int, words: tuple[int, ...]) -> None:
    pass


class Interpreter:
    """`channels` are those that can ever be on; the code for the others is left out."""

    def __init__(self, program: Program, channels: int = ALL) -> None:
        self.program, self.channels = program, int(channels)
        self._symbols: dict[str, str] = {}
        self._globals: dict[str, Any] = {
            "T": program.table, "fault": _fault, "attempt": _attempt, "wrap": signed, "mix": mix, "__builtins__": {},
        }  # fmt: skip

    def memory(self, cells: Iterable[int]) -> list[int]:
        return list(cells)

    def zeros(self, size: int) -> list[int]:
        return [0] * size

    def call(self, name: str, state: Memory, scratch: Memory, *arguments: int, listener: Listener | None = None) -> int:
        return _attempt(self._globals[self._symbol(name)], state, scratch, listener or _ignore, *arguments)

    def _symbol(self, name: str) -> str:
        """A function's name in the source. Until its first call, the name stands for a stub that translates it."""
        if name not in self._symbols:
            symbol = f"f{len(self._symbols)}"

            def translate(*arguments: object) -> Any:
                source = _Translator(self.program.functions[name], self.channels, self._symbol).source(symbol)
                exec(compile(source, "<rules>", "exec"), self._globals)
                return self._globals[symbol](*arguments)

            self._globals[symbol] = translate
            self._symbols[name] = symbol
        return self._symbols[name]


def _text(operand: Operand) -> str:
    if isinstance(operand, int):
        return f"{operand:d}" if operand >= 0 else f"({operand:d})"
    return f"r{operand.number}"


class _Translator:
    """Python has no jumps. A block with one way in is written where that way leads. The others are heads: the source
    loops over them, and enters the one whose number is in `b`."""

    def __init__(self, function: Function, channels: int, symbol: Callable[[str], str]) -> None:
        self.function, self.channels, self.symbol = function, channels, symbol
        self.blocks = [muted(block, channels) for block in function.blocks]
        self.order = reached_blocks(self.blocks)
        self.live = Liveness(self.blocks, self.order)
        self.lines: list[str] = []
        self.heads = {number: place for place, number in enumerate(self.find_heads())}

    def find_heads(self) -> list[int]:
        ways_in = Counter(onward for number in self.order for onward in successors(self.blocks[number]))
        heads, depths = [], {0: _DEEPEST}
        for number in self.order:
            if ways_in[number] > 1 or depths[number] >= _DEEPEST:
                heads.append(number)
                depths[number] = 0
            for onward in successors(self.blocks[number]):
                depths[onward] = depths[number] + 1
        return heads

    def source(self, symbol: str) -> str:
        parameters = "".join(f",r{number}" for number in range(self.function.parameters))
        self.lines.append(f"def {symbol}(S,X,L{parameters}):")
        self.lines += [f" r{number}=0" for number in self.live.at_start[0] if number >= self.function.parameters]
        self.lines += [" b=0", " while True:"]
        self.write_heads(list(self.heads), "  ")
        return "\n".join(self.lines)

    def write_heads(self, heads: list[int], indent: str) -> None:
        """A search tree without `else`, so that a short jump forward costs a test or two."""
        if len(heads) > 4:
            half = len(heads) // 2
            for test, part in ("<", heads[:half]), (">=", heads[half:]):
                self.lines.append(f"{indent}if b{test}{self.heads[heads[half]]}:")
                self.write_heads(part, indent + " ")
        else:
            for head in heads:
                self.lines.append(f"{indent}while b=={self.heads[head]}:")
                self.write_block(head, indent + " ")

    def write_jump(self, number: int, indent: str) -> None:
        if number in self.heads:
            self.lines.append(f"{indent}b={self.heads[number]}")
        else:
            self.write_block(number, indent)

    def write_block(self, number: int, indent: str) -> None:
        *body, last = self.blocks[number]
        test = _text(last.operands[0]) if last.operands else ""
        if last.op is Op.BRANCH and body and body[-1].op in _COMPARISONS:
            comparison = body[-1]
            if test == f"r{comparison.result}" and comparison.result not in self.live.at_end[number]:
                test = _COMPARISONS[comparison.op].format(*map(_text, body.pop().operands))
        for instruction in body:
            self.lines += [indent + line for line in self.statements(instruction)]
        if last.op is Op.RETURN:
            self.lines.append(f"{indent}return {test}")
        elif last.op is Op.JUMP:
            self.write_jump(last.extra, indent)
        else:
            for line, onward in zip((f"if {test}:", "else:"), last.extra, strict=True):
                self.lines.append(indent + line)
                self.write_jump(onward, indent + " ")

    def statements(self, instruction: Instruction) -> list[str]:
        op, result, operands, extra = instruction
        words = [_text(operand) for operand in operands]
        target = f"r{result}" if result >= 0 else "_"
        if op in _EXACT:
            return [f"{target}={_EXACT[op].format(*words)}"]
        if op in _WRAPPING:
            return [
                f"{target}={_WRAPPING[op].format(*words)}",
                f"if {target}.bit_length()>63:{target}=wrap({target})",
            ]
        match op:
            case Op.LOAD:
                return [f"{target}={_cell(extra, operands[0])}"]
            case Op.STORE:
                return [f"{_cell(extra, operands[0])}={words[1]}"]
            case Op.COPY:
                count, ends = words[2], list(zip(extra, words, strict=False))
                fits = " and ".join(f"0<={index}<={region.size}-{count}" for region, index in ends)
                to, source = (f"{_MEMORIES[r.space]}[{r.start}+{index}:{r.start}+{index}+{count}]" for r, index in ends)
                return [f"if not({count}>=0 and {fits}):fault(X)", f"{to}={source}"]
            case Op.CHECK:
                return [f"if not {words[1]}<={words[0]}<={words[2]}:fault(X,{extra:d},{words[3]})"]
            case Op.CALL:
                return [f"{target}={self.symbol(extra)}(S,X,L,{','.join(words)})"]
            case Op.TRY:
                return [f"{target}=attempt({self.symbol(extra)},S,X,L,{','.join(words)})"]
            case Op.ASIDE:
                call = f"{self.symbol(extra[1])}(S,X,L,{','.join(words)})"
                return [f"if X[{CHANNELS.start}]&{extra[0] & self.channels:d}:{call}"]
            case Op.LISTEN:
                return [f"{target}=1 if X[{CHANNELS.start}]&{extra & self.channels:d} else 0"]
            case Op.NOTE:
                told = "".join(word + "," for word in words)
                return [f"if X[{CHANNELS.start}]&{extra[0] & self.channels:d}:L({extra[1]:d},({told}))"]
        raise ValueError(f"{self.function.name} holds {op.name}, which no back end runs")


def _cell(region: Region, index: Operand) -> str:
    memory = _MEMORIES[region.space]
    if isinstance(index, int):
        return f"{memory}[{region.start + index if 0 <= index < region.size else 'fault(X)'}]"
    return f"{memory}[{region.start}+r{index.number} if 0<=r{index.number}<{region.size} else fault(X)]"
