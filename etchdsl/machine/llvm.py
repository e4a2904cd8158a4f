"""Write a program as LLVM's text. As in the interpreter, only integers go into it.

Each entry becomes `entryN(state, scratch, table, notes, arguments)`. The notes are a buffer: a cell for the back
end's own use, how many cells are in use, and then for each NOTE its site, its number of words and the words.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from etchdsl.machine.flow import Liveness, muted, reached_blocks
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
)

NOTES_FLUSH, NOTES_USED, NOTES_START = 0, 1, 2
NOTES_ROOM = 1 << 14  # it is flushed once it holds this many cells, and has space for one more NOTE

_FAULTS_TO_A_BLOCK = 32  # LLVM's time grows with the square of the ways into a block
_MEMORIES = {Space.STATE: "%S", Space.SCRATCH: "%X", Space.TABLE: "%T"}
_UNSHARED = "ptr noalias %S, ptr noalias %X, ptr noalias %T, ptr %N"
_PASSED = "ptr %S, ptr %X, ptr %T, ptr %N"
_PLAIN = {Op.ADD: "add", Op.SUB: "sub", Op.MUL: "mul", Op.AND: "and", Op.OR: "or", Op.XOR: "xor"}
_COMPARISONS = {Op.EQ: "eq", Op.NE: "ne", Op.LT: "slt", Op.LE: "sle"}
_CALLS = {
    Op.MIN: "@llvm.smin.i64(i64 {0}, i64 {1})",
    Op.MAX: "@llvm.smax.i64(i64 {0}, i64 {1})",
    Op.COUNT_BITS: "@llvm.ctpop.i64(i64 {0})",
    Op.LOW_BIT: "@llvm.cttz.i64(i64 {0}, i1 false)",
    Op.HASH: "@mix(i64 {0}, i64 {1})",
}
_PRELUDE = f"""
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
!0 = !{{!"branch_weights", i32 100000, i32 1}}

define internal i64 @mix(i64 %a, i64 %b) alwaysinline nounwind {{
  %1 = add i64 %b, 1
  %2 = mul i64 %1, u0x9E3779B97F4A7C15
  %3 = add i64 %a, %2
  %4 = lshr i64 %3, 30
  %5 = xor i64 %3, %4
  %6 = mul i64 %5, u0xBF58476D1CE4E5B9
  %7 = lshr i64 %6, 27
  %8 = xor i64 %6, %7
  %9 = mul i64 %8, u0x94D049BB133111EB
  %10 = lshr i64 %9, 31
  %11 = xor i64 %9, %10
  %12 = lshr i64 %11, 2
  ret i64 %12
}}

; LLVM rounds towards zero, and leaves the lowest number divided by -1 undefined.
define internal i64 @divide(i64 %a, i64 %b) alwaysinline nounwind {{
  %negates = icmp eq i64 %b, -1
  %divisor = select i1 %negates, i64 1, i64 %b
  %quotient = sdiv i64 %a, %divisor
  %rest = srem i64 %a, %divisor
  %signs = xor i64 %rest, %divisor
  %borrow = ashr i64 %signs, 63
  %exact = icmp eq i64 %rest, 0
  %step = select i1 %exact, i64 0, i64 %borrow
  %floor = add i64 %quotient, %step
  %negated = sub i64 0, %a
  %result = select i1 %negates, i64 %negated, i64 %floor
  ret i64 %result
}}

define internal void @flush(ptr %N) noinline nounwind {{
  call void @tell(ptr %N)
  %count = getelementptr i64, ptr %N, i64 {NOTES_USED}
  store i64 0, ptr %count
  ret void
}}

; Gives the place for a NOTE of so many cells.
define internal ptr @reserve(ptr %N, i64 %cells) noinline nounwind {{
start:
  %count = getelementptr i64, ptr %N, i64 {NOTES_USED}
  %used = load i64, ptr %count
  %fits = icmp slt i64 %used, {NOTES_ROOM}
  br i1 %fits, label %done, label %full, !prof !0
full:
  call void @flush(ptr %N)
  br label %done
done:
  %at = phi i64 [%used, %start], [0, %full]
  %after = add i64 %at, %cells
  store i64 %after, ptr %count
  %first = getelementptr i64, ptr %N, i64 {NOTES_START}
  %place = getelementptr i64, ptr %first, i64 %at
  ret ptr %place
}}
"""


class Module:
    """The text for some entries and all that they reach, with only these channels' code.

    It lacks `void @tell(ptr notes)`, by which a back end hands the notes to its host.

    If it is `live`, the notes are emptied after each NOTE, while the memories are as it found them.
    """

    def __init__(
        self, functions: Mapping[str, Function], entries: Sequence[str], channels: int, live: bool = False
    ) -> None:
        self.functions, self.channels, self.live = functions, channels, live
        self.pointers = _PASSED if live else _UNSHARED
        self.cells = {Space.STATE: 0, Space.TABLE: 0, Space.SCRATCH: FAULT_CULPRIT.start + 1}  # what the code may touch
        self.longest_note = 0
        self._writers: dict[str, _Writer] = {}
        self._parts = [_PRELUDE]
        for number, name in enumerate(entries):
            self._write_entry(number, self.written(name))
        self.text = "\n".join(self._parts)

    def written(self, name: str) -> "_Writer":
        if name not in self._writers:
            writer = self._writers[name] = _Writer(self, self.functions[name], f"@f{len(self._writers)}")
            self._parts.append(writer.write())
        return self._writers[name]

    def _write_entry(self, number: int, callee: "_Writer") -> None:
        indexes = range(callee.function.parameters)
        self._parts += [
            f"define i64 @entry{number}({self.pointers}, ptr %A) nounwind {{",
            *(
                f"%p{index} = getelementptr i64, ptr %A, i64 {index}\n%a{index} = load i64, ptr %p{index}"
                for index in indexes
            ),
            f"%r = call i64 {callee.symbol}({_PASSED}{''.join(f', i64 %a{index}' for index in indexes)})",
            "ret i64 %r\n}",
        ]


class _Writer:
    """Writes one function. A register that is written once, or lives within a block, is just an LLVM value; the others
    get a slot on the stack, which LLVM then removes."""

    def __init__(self, module: Module, function: Function, symbol: str) -> None:
        self.module, self.function, self.symbol = module, function, symbol
        self.lines: list[str] = []
        self.values: dict[int, str] = {}  # of the registers without a slot
        self.loaded: dict[int, str] = {}  # of those with one, within this block
        self.slots: set[int] = set()
        self.tests: dict[str, str] = {}  # the one-bit value behind each comparison's result
        self.label = "%start"
        self.faults: list[tuple[str, int, str]] = []  # the block, the site and the culprit
        self.can_fault = False

    def write(self) -> str:
        blocks = [muted(block, self.module.channels) for block in self.function.blocks]
        order = reached_blocks(blocks)
        live = Liveness(blocks, order)
        parameters = range(self.function.parameters)
        first = dict.fromkeys(sorted(live.at_start[0]), "0") | {n: f"%a{n}" for n in parameters}
        writes = Counter(instruction.result for number in order for instruction in blocks[number]) + Counter(
            list(first)
        )
        self.slots = {register for register in set().union(*live.at_end.values()) if writes[register] > 1}
        arguments = "".join(f", i64 %a{number}" for number in parameters)
        self.lines += [f"define internal i64 {self.symbol}({self.module.pointers}{arguments}) nounwind {{", "start:"]
        self.lines += [f"%r{register} = alloca i64" for register in sorted(self.slots)]
        for register, value in first.items():
            self.assign(register, value)
        self.lines.append("br label %b0")
        for number in order:
            if number:
                self.loaded = {}
            self.begin(f"b{number}")
            for instruction in blocks[number]:
                value = self.instruction(instruction)
                if instruction.result >= 0:
                    self.assign(instruction.result, value)
        self.write_faults()
        return "\n".join(self.lines) + "\n}"

    def write_faults(self) -> None:
        for start in range(0, len(self.faults), _FAULTS_TO_A_BLOCK):
            faults = self.faults[start : start + _FAULTS_TO_A_BLOCK]
            self.begin(f"fault{start // _FAULTS_TO_A_BLOCK}")
            site = self.value("phi i64 " + ", ".join(f"[{site:d}, {block}]" for block, site, _ in faults))
            culprit = self.value("phi i64 " + ", ".join(f"[{culprit}, {block}]" for block, _, culprit in faults))
            self.lines.append(f"store i64 {site}, ptr {self.address(FAULT_SITE, '0')}")
            self.lines.append(f"store i64 {culprit}, ptr {self.address(FAULT_CULPRIT, '0')}")
            self.lines.append("br label %faulted")
        if self.can_fault:
            self.lines += ["faulted:", f"ret i64 {FAULTED}"]

    def begin(self, label: str) -> None:
        self.label = "%" + label
        self.lines.append(label + ":")

    def value(self, expression: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {expression}")
        return name

    def assign(self, register: int, value: str) -> None:
        if register in self.slots:
            self.lines.append(f"store i64 {value}, ptr %r{register}")
            self.loaded[register] = value
        else:
            self.values[register] = value

    def read(self, operand: Operand) -> str:
        if isinstance(operand, int):
            return f"{operand:d}"
        register = operand.number
        if register not in self.slots:
            return self.values[register]
        if register not in self.loaded:
            self.loaded[register] = self.value(f"load i64, ptr %r{register}")
        return self.loaded[register]

    def test(self, value: str) -> str:
        return self.tests.get(value) or self.value(f"icmp ne i64 {value}, 0")

    def widened(self, test: str) -> str:
        value = self.value(f"zext i1 {test} to i64")
        self.tests[value] = test
        return value

    def go_on_if(self, test: str, otherwise: str) -> None:
        onward = f"c{len(self.lines)}"
        self.lines.append(f"br i1 {test}, label %{onward}, label %{otherwise}, !prof !0")
        self.begin(onward)
        self.can_fault = True

    def require(self, comparison: str, site: int = MACHINE_SITE, culprit: str = "0") -> None:
        block = f"fault{len(self.faults) // _FAULTS_TO_A_BLOCK}"
        self.faults.append((self.label, site, culprit))
        self.go_on_if(self.value(comparison), block)

    def address(self, region: Region, index: str) -> str:
        self.module.cells[region.space] = max(self.module.cells[region.space], region.start + region.size)
        memory = _MEMORIES[region.space]
        if index[0] != "%" and 0 <= int(index) <= region.size:
            return self.value(f"getelementptr inbounds i64, ptr {memory}, i64 {region.start + int(index)}")
        start = self.value(f"getelementptr inbounds i64, ptr {memory}, i64 {region.start}")
        return self.value(f"getelementptr inbounds i64, ptr {start}, i64 {index}")

    def cell(self, region: Region, index: str) -> str:
        if index[0] == "%" or not 0 <= int(index) < region.size:
            self.require(f"icmp ult i64 {index}, {region.size}")
        return self.address(region, index)

    def listening(self, channels: int) -> str:
        on = self.value(f"load i64, ptr {self.address(CHANNELS, '0')}")
        return self.test(self.value(f"and i64 {on}, {channels & self.module.channels:d}"))

    def instruction(self, instruction: Instruction) -> str:
        """Write an instruction, and give its result if it has one."""
        op, _, operands, extra = instruction
        words = [self.read(operand) for operand in operands]
        if op in _PLAIN:
            return self.value(f"{_PLAIN[op]} i64 {words[0]}, {words[1]}")
        if op in _COMPARISONS:
            return self.widened(self.value(f"icmp {_COMPARISONS[op]} i64 {words[0]}, {words[1]}"))
        if op in _CALLS:
            return self.value("call i64 " + _CALLS[op].format(*words))
        match op:
            case Op.MOVE:
                return words[0]
            case Op.LOAD:
                return self.value(f"load i64, ptr {self.cell(extra, words[0])}")
            case Op.STORE:
                self.lines.append(f"store i64 {words[1]}, ptr {self.cell(extra, words[0])}")
            case Op.JUMP:
                self.lines.append(f"br label %b{extra}")
            case Op.BRANCH:
                self.lines.append(f"br i1 {self.test(words[0])}, label %b{extra[0]}, label %b{extra[1]}")
            case Op.RETURN:
                self.lines.append(f"ret i64 {words[0]}")
            case Op.SHL | Op.SHR:
                count = self.value(f"and i64 {words[1]}, 63")
                return self.value(f"{'shl' if op is Op.SHL else 'ashr'} i64 {words[0]}, {count}")
            case Op.DIV | Op.MOD:
                return self.divide(op, *words)
            case Op.SELECT:
                return self.value(f"select i1 {self.test(words[0])}, i64 {words[1]}, i64 {words[2]}")
            case Op.CHECK:
                above = self.value(f"icmp sge i64 {words[0]}, {words[1]}")
                below = self.value(f"icmp sle i64 {words[0]}, {words[2]}")
                self.require(f"and i1 {above}, {below}", extra, words[3])
            case Op.CALL | Op.TRY:
                return self.call(op, extra, words)
            case Op.COPY:
                self.copy(extra, words[:2], words[2])
            case Op.ASIDE:
                with self.if_listening(extra[0]):
                    self.call(Op.CALL, extra[1], words)
            case Op.LISTEN:
                return self.widened(self.listening(extra))
            case Op.NOTE:
                self.note(extra[0], [f"{extra[1]:d}", str(len(words)), *words])
            case _:
                raise ValueError(f"{self.function.name} holds {op.name}, which no back end runs")
        return ""

    def divide(self, op: Op, dividend: str, divisor: str) -> str:
        if divisor.isdigit() and int(divisor).bit_count() == 1:
            if op is Op.DIV:
                return self.value(f"ashr i64 {dividend}, {int(divisor).bit_length() - 1}")
            return self.value(f"and i64 {dividend}, {int(divisor) - 1}")
        if divisor[0] == "%" or divisor == "0":
            self.require(f"icmp ne i64 {divisor}, 0")
        quotient = self.value(f"call i64 @divide(i64 {dividend}, i64 {divisor})")
        if op is Op.DIV:
            return quotient
        return self.value(f"sub i64 {dividend}, {self.value(f'mul i64 {quotient}, {divisor}')}")

    def call(self, op: Op, name: str, words: list[str]) -> str:
        callee = self.module.written(name)
        result = self.value(f"call i64 {callee.symbol}({_PASSED}{''.join(', i64 ' + word for word in words)})")
        if op is Op.CALL and callee.can_fault:
            self.go_on_if(self.value(f"icmp ne i64 {result}, {FAULTED}"), "faulted")
        return result

    def copy(self, regions: tuple[Region, Region], indexes: list[str], count: str) -> None:
        self.require(f"icmp ule i64 {count}, {min(region.size for region in regions)}")
        for region, index in zip(regions, indexes, strict=True):
            self.require(f"icmp ule i64 {index}, {self.value(f'sub i64 {region.size}, {count}')}")
        to, source = map(self.address, regions, indexes)
        size = self.value(f"shl i64 {count}, 3")
        self.lines.append(
            f"call void @llvm.memmove.p0.p0.i64(ptr align 8 {to}, ptr align 8 {source}, i64 {size}, i1 false)"
        )

    @contextmanager
    def if_listening(self, channels: int) -> Iterator[None]:
        test, number = self.listening(channels), len(self.lines)
        self.lines.append(f"br i1 {test}, label %n{number}, label %m{number}")
        self.begin(f"n{number}")
        yield
        self.lines.append(f"br label %m{number}")
        self.begin(f"m{number}")

    def note(self, channels: int, cells: list[str]) -> None:
        self.module.longest_note = max(self.module.longest_note, len(cells))
        with self.if_listening(channels):
            place = self.value(f"call ptr @reserve(ptr %N, i64 {len(cells)})")
            for index, cell in enumerate(cells):
                address = self.value(f"getelementptr i64, ptr {place}, i64 {index}")
                self.lines.append(f"store i64 {cell}, ptr {address}")
            if self.module.live:
                self.lines.append("call void @flush(ptr %N)")
