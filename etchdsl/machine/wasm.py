"""The back end for browsers: LLVM compiles the same text to WebAssembly.

The object needs no linker. It keeps nothing of its own in memory, and imports only that and `env.tell`.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import llvmlite.binding as llvm

from etchdsl.machine.backend import Effort
from etchdsl.machine.llvm import NOTES_ROOM, NOTES_START, Module
from etchdsl.machine.native import compiling, optimised
from etchdsl.machine.program import Program


class Wasm(NamedTuple):
    code: bytes
    entries: list[str]  # each is exported under its place in this list
    note_cells: int


def compiled(program: Program, entries: Sequence[str], channels: int = 0, live: bool = False) -> Wasm:
    module = Module(program.functions, entries, int(channels), live)
    text = module.text + "\ndeclare void @tell(ptr)"
    for number in range(len(entries)):
        head = f"@entry{number}({module.pointers}, ptr %A) nounwind"
        text = text.replace(head, f'{head} "wasm-export-name"="{number}"')
    return Wasm(_object(text), list(entries), NOTES_START + NOTES_ROOM + module.longest_note)


@lru_cache(maxsize=2)  # a page has two, and an edit to a figure changes neither
def _object(text: str) -> bytes:
    with compiling:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        target = llvm.Target.from_triple("wasm32-unknown-unknown").create_target_machine(
            cpu="mvp", features="+bulk-memory", opt=1, codemodel="default"
        )
        return bytes(target.emit_object(optimised(text, target, Effort.PLAIN)))
