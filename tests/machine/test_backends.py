"""Both back ends, against worked values and against each other."""

import random

import pytest

from etchdsl.machine.backend import ALL, Effort
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import CHANNELS, FAULT_CULPRIT, FAULT_SITE, FAULTED, MACHINE_SITE, Op
from etchdsl.machine.interpreter import Interpreter
from etchdsl.machine.native import Native
from etchdsl.machine.program import Channel, Program

LOW, HIGH = -(2**63), 2**63 - 1
EDGES = [0, 1, -1, 2, -2, 3, 7, -7, 8, 63, 64, 65, 2**31, -(2**31), 2**62, HIGH, HIGH - 1, LOW, LOW + 1]
ARITY = dict.fromkeys(map(Op, range(Op.ADD, Op.HASH + 1)), 2) | {Op.SELECT: 3, Op.COUNT_BITS: 1, Op.LOW_BIT: 1}


def backends(program, channels=ALL):
    entries = list(program.functions)
    return [
        Interpreter(program, channels),
        *(Native(program, entries, channels, effort) for effort in Effort),
    ]


def run(backend, program, name, *arguments, channels=0):
    state, scratch, heard = backend.memory(program.opening), backend.memory([0] * program.scratch_cells), []
    scratch[CHANNELS.start] = channels
    result = backend.call(name, state, scratch, *arguments, listener=lambda *note: heard.append(note))
    return result, list(state), list(scratch[:3]) + list(scratch[-8:]), heard


WORKED = [
    (Op.ADD, (HIGH, 2), LOW + 1),
    (Op.SUB, (LOW, 1), HIGH),
    (Op.MUL, (2**62 + 1, 4), 4),
    (Op.DIV, (-7, 2), -4),
    (Op.DIV, (7, -2), -4),
    (Op.DIV, (-7, -3), 2),
    (Op.DIV, (LOW, -1), LOW),
    (Op.MOD, (-7, 2), 1),
    (Op.MOD, (7, -3), -2),
    (Op.MOD, (LOW, -1), 0),
    (Op.SHL, (3, 63), LOW),
    (Op.SHL, (3, 65), 6),
    (Op.SHR, (-8, 66), -2),
    (Op.LT, (LOW, HIGH), 1),
    (Op.MIN, (-1, 1), -1),
    (Op.COUNT_BITS, (-1,), 64),
    (Op.LOW_BIT, (0,), 64),
    (Op.LOW_BIT, (LOW,), 63),
    (Op.HASH, (0, 0), 0xE220A8397B1DCDAF >> 2),  # SplitMix64's first output for the seed 0
]


def test_arithmetic_at_its_edges_with_registers_and_with_constants():
    program = Program()
    results = program.state(2)
    for number, (op, operands, _) in enumerate(WORKED):
        code = Builder(str(number), len(operands))
        code.store(results, 0, code.result(op, tuple(code.parameters)))
        code.store(results, 1, code.result(op, operands))
        program.add(code.finish())
    for backend in backends(program):
        for number, (op, operands, expected) in enumerate(WORKED):
            assert run(backend, program, str(number), *operands)[1][-2:] == [expected] * 2, (op, operands)


def test_faults_name_their_site_and_touch_nothing():
    program = Program()
    cells, _neighbour = program.state(4, 5), program.state(4, 6)
    bodies = {
        "store": lambda code, x: code.store(cells, x, 9),
        "load": lambda code, x: code.load(cells, x),
        "copy_to": lambda code, x: code.copy(cells, x, cells, 0, 1),
        "copy_from": lambda code, x: code.copy(cells, 0, cells, x, 1),
        "copy_count": lambda code, x: code.copy(cells, 1, cells, 0, x),
        "divide": lambda code, x: 1 // (x - x),
        "check": lambda code, x: code.emit(Op.CHECK, -1, (x, 0, 3, 77), 12),
        "call": lambda code, x: [code.call("check", x), code.store(cells, 0, 9)],
    }
    for name, body in bodies.items():
        code = Builder(name, 1)
        body(code, code.parameters[0])
        program.add(code.finish())
    for backend in backends(program):
        for name in bodies:
            for index in -1, 4, HIGH, LOW, 2**61:
                result, state, scratch, _ = run(backend, program, name, index)
                assert (result, state) == (FAULTED, program.opening)
                expected = [12, 77] if name in ("check", "call") else [MACHINE_SITE, 0]
                assert [scratch[FAULT_SITE.start], scratch[FAULT_CULPRIT.start]] == expected


def counting_program():
    program = Program()
    code = Builder("count", 1)
    with code.count(0, code.parameters[0]) as (index, _):
        code.note(Channel.RECORDS, 3, index, index * 2)
        code.note(Channel.TEXT, 4)
    program.add(code.finish(code.listening(Channel.TEXT)))
    return program


def test_more_notes_than_the_buffer_holds_arrive_in_order_and_only_on_their_channels():
    program = counting_program()
    for backend in backends(program, Channel.RECORDS):
        result, _, _, heard = run(backend, program, "count", 20_000, channels=ALL)
        assert (result, heard) == (0, [(3, (index, index * 2)) for index in range(20_000)])
        assert run(backend, program, "count", 5)[3] == []


def test_a_listeners_exception_reaches_the_caller():
    program = counting_program()
    for backend in backends(program):
        memories = backend.memory(program.opening), backend.memory([ALL] * program.scratch_cells)
        with pytest.raises(ZeroDivisionError):
            backend.call("count", *memories, 20_000, listener=lambda *_: 1 // 0)


def test_native_code_refuses_a_memory_that_is_too_short():
    program = Program()
    code = Builder("last")
    program.add(code.finish(code.load(program.state(4), 3)))
    native = Native(program, ["last"])
    with pytest.raises(ValueError, match="too small"):
        native.call("last", native.memory(program.opening[:-1]), native.memory([0] * program.scratch_cells))


def test_branches_nested_deeper_than_python_allows():
    program = Program()
    code = Builder("first_match", 1)
    for number in range(300):
        with code.when(code.eq(code.parameters[0], number)):
            code.give(number * 2)
    program.add(code.finish(-1))
    for backend in backends(program):
        assert [run(backend, program, "first_match", number)[0] for number in (0, 299, 300)] == [0, 598, -1]


class Generator:
    """Writes random functions, each of which may call the earlier ones."""

    def __init__(self, seed, functions):
        self.random = random.Random(seed)
        self.program = Program()
        self.writable = [self.program.state(8, 3), self.program.state(8), self.program.scratch(8)]
        self.regions = [*self.writable, self.program.constants(EDGES[-8:])]
        for number in range(functions):
            self.code = Builder(str(number), 2)
            self.registers = [*self.code.parameters, self.code.variable(), self.code.variable(5)]
            self.statements(12, 3)
            for index, register in enumerate(self.registers[-8:]):
                self.code.store(self.writable[1], index, register)
            self.program.add(self.code.finish(self.registers[-1] | 1))

    def operand(self):
        return self.random.choice(self.registers if self.random.random() < 0.7 else EDGES)

    def index(self, mask=7):
        return self.operand() if self.random.random() < 0.03 else self.operand() & mask

    def statements(self, count, depth):
        for _ in range(count):
            kinds = [self.arithmetic] * 6 + [self.memory] * 3 + [self.other] * 2 + [self.control] * 2 * bool(depth)
            value = self.random.choice(kinds)(depth)
            if value is not None and self.random.random() < 0.4:
                self.random.choice(self.registers).set(value)
            elif value is not None:
                self.registers.append(value)

    def arithmetic(self, _):
        op = self.random.choice(list(ARITY))
        return self.code.result(op, tuple(self.operand() for _ in range(ARITY[op])))

    def memory(self, _):
        to, source = self.random.choice(self.writable), self.random.choice(self.regions)
        if self.random.random() < 0.2:
            return self.code.copy(to, self.index(3), source, self.index(3), self.index(3))
        if self.random.random() < 0.5:
            return self.code.store(to, self.index(), self.operand())
        return self.code.load(source, self.index())

    def other(self, _):
        site, earlier = self.random.randrange(100), list(self.program.functions)[:6]
        match self.random.randrange(5):
            case 0:
                low = self.random.choice([LOW, LOW + 1, -(2**62), self.operand()])
                return self.code.emit(Op.CHECK, -1, (self.operand(), low, HIGH - site % 2, self.operand()), site)
            case 1:
                return self.code.listening(self.random.choice(list(Channel)))
            case 2 | 3 if earlier:
                op = self.random.choice([Op.CALL, Op.TRY, Op.TRY, Op.ASIDE])
                if op is Op.ASIDE:
                    channel = self.random.choice(list(Channel))
                    return self.code.aside(channel, self.random.choice(earlier), self.operand(), self.operand())
                return self.code.result(op, (self.operand(), self.operand()), self.random.choice(earlier))
        return self.code.note(self.random.choice(list(Channel)), site, *(self.operand() for _ in range(site % 4)))

    def control(self, depth):
        if self.random.random() < 0.6:
            with self.code.when(self.random.choice([self.operand, lambda: self.other(0) is None or self.index(1)])()):
                self.statements(3, depth - 1)
                if self.random.random() < 0.1:
                    self.code.give(self.operand() | 1)
        else:
            with self.code.count(0, self.operand() & 3) as (index, loop):
                self.registers.append(self.code.variable(index))
                self.statements(2, depth - 1)
                self.code.jump_if(self.code.result(Op.LT, (self.operand(), self.operand())), self.random.choice(loop))
                self.statements(2, depth - 1)


@pytest.mark.parametrize("seed", range(3))
def test_generated_programs_run_alike(seed):
    generator = Generator(seed, 30)
    program = generator.program
    used = {each.op for function in program.functions.values() for block in function.blocks for each in block}
    assert used == set(Op) - {Op.PAUSE}
    machines = backends(program, ALL - Channel.LINES)
    faulted = []
    for name in program.functions:
        for _ in range(8):
            arguments, channels = generator.random.choices(EDGES, k=2), generator.random.randrange(ALL + 1)
            first, *others = (run(machine, program, name, *arguments, channels=channels) for machine in machines)
            assert others == [first] * len(Effort), (name, arguments)
            faulted.append(first[0] == FAULTED)
    assert 0.05 < sum(faulted) / len(faulted) < 0.7
