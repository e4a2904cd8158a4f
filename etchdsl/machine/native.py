"""The fast back end: LLVM compiles the program in memory, with every check left on."""

import copy
import ctypes
import threading
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache

import llvmlite.binding as llvm

from etchdsl.machine.backend import Effort, Listener, Memory
from etchdsl.machine.instructions import Space
from etchdsl.machine.llvm import NOTES_FLUSH, NOTES_ROOM, NOTES_START, NOTES_USED, Module
from etchdsl.machine.program import Program

_Entry = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 5)
_Flush = ctypes.CFUNCTYPE(None)
compiling = threading.Lock()  # LLVM's global context serves one thread at a time
# On Arm, LLVM gives hasty code to GlobalISel, which takes half as long again and makes it no faster.
llvm.set_option("etch", "-global-isel=false")
_TELL = """
define internal void @tell(ptr %N) nounwind {
  %function = load ptr, ptr %N
  call void %function()
  ret void
}
"""


@lru_cache(maxsize=4)  # card figures are not in the text, so versions that differ only in them share their code
def _compiled(text: str, effort: Effort) -> llvm.ExecutionEngine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=min(effort.value, 1),
        jit=True,
    )
    engine = llvm.create_mcjit_compiler(optimised(text + _TELL, target, effort), target)
    engine.finalize_object()
    return engine


def optimised(text: str, target: llvm.TargetMachine, effort: Effort) -> llvm.ModuleRef:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = tuning.slp_vectorization = False
    builder = llvm.create_pass_builder(target, tuning)
    if effort is Effort.THOROUGH:
        passes = builder.getModulePassManager()
    else:
        passes = llvm.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
    if effort is Effort.PLAIN:
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
    passes.run(module, builder)
    return module


class Native:
    """Compiles the entries and what they reach.

    Calls release the GIL, and threads may make them at once on memories of their own. Ctrl-C waits for a call to end.
    """

    def __init__(
        self,
        program: Program,
        entries: Sequence[str],
        channels: int = 0,
        effort: Effort = Effort.PLAIN,
        live: bool = False,
    ) -> None:
        module = Module(program.functions, entries, int(channels), live)
        with compiling:
            self._engine = _compiled(module.text, effort)  # it owns the code
        self._entries = {
            name: (_Entry(self._engine.get_function_address(f"entry{number}")), program.functions[name].parameters)
            for number, name in enumerate(entries)
        }
        self._table = array("q", program.table)
        self._cells = module.cells
        self._note_cells = NOTES_START + NOTES_ROOM + module.longest_note if module.longest_note else 0

    def fork(self) -> tuple["Native", "array[int]"]:
        """The same code with a table of its own, which may be rewritten."""
        twin = copy.copy(self)
        twin._table = self._table[:]
        return twin, twin._table

    def memory(self, cells: Iterable[int]) -> "array[int]":
        return array("q", cells)

    def zeros(self, size: int) -> "array[int]":
        return array("q", [0]) * size

    def call(self, name: str, state: Memory, scratch: Memory, *arguments: int, listener: Listener | None = None) -> int:
        entry, parameters = self._entries[name]
        if len(arguments) != parameters:
            raise TypeError(f"{name} takes {parameters} arguments")
        memories = (
            _pinned(state, self._cells[Space.STATE]),
            _pinned(scratch, self._cells[Space.SCRATCH]),
            _pinned(self._table, self._cells[Space.TABLE]),
        )
        words = (ctypes.c_int64 * parameters)(*arguments)
        if not self._note_cells:
            return int(entry(*memories, None, words))
        notes = _Notes(self._note_cells, listener)
        flush = _Flush(notes.flush)
        notes.cells[NOTES_FLUSH] = ctypes.c_void_p.from_buffer(flush).value or 0  # `cast` would make a cycle
        result = int(entry(*memories, _pinned(notes.cells, self._note_cells), words))
        notes.flush()
        if notes.error:
            raise notes.error
        return result


def _pinned(memory: Memory, cells: int) -> "ctypes.Array[ctypes.c_int64]":
    """A view that refuses a memory that is too short, and keeps it from being resized."""
    if not isinstance(memory, array):
        raise TypeError("native code needs memories made by `memory`")
    return (ctypes.c_int64 * cells).from_buffer(memory)


class _Notes:
    def __init__(self, cells: int, listener: Listener | None) -> None:
        self.cells = array("q", [0]) * cells
        self.listener = listener
        self.error: BaseException | None = None  # it cannot pass through native code, so it waits for the call's end

    def flush(self) -> None:
        if self.listener is None or self.error:
            return
        try:
            cells, at = tuple(self.cells[NOTES_START : NOTES_START + self.cells[NOTES_USED]]), 0
            while at < len(cells):
                end = at + 2 + cells[at + 1]
                self.listener(cells[at], cells[at + 2 : end])
                at = end
        except BaseException as error:
            self.error = error
