"""Choose what runs a program."""

from collections.abc import Sequence

from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.machine import ENGINES
from etchdsl.machine.backend import Backend, Effort
from etchdsl.machine.interpreter import Interpreter
from etchdsl.machine.program import Program


def backend(
    program: Program,
    engine: str,
    entries: Sequence[str],
    channels: int = 0,
    effort: Effort = Effort.PLAIN,
    live: bool = False,
) -> Backend:
    """Only the entries may be called. `live` is for listeners that look at the memories."""
    if engine not in ENGINES:
        raise UsageFault(f"there is no engine `{engine}`. {suggest(engine, ENGINES)}")
    if engine == "interpreter":
        return Interpreter(program, channels)
    from etchdsl.machine.native import Native  # LLVM is slow to load, and most commands never need it

    return Native(program, entries, channels, effort, live)
