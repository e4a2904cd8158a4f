"""What the parts of the lowering share: the program so far, and what its notes and faults mean."""

from collections.abc import Callable
from typing import Any, NamedTuple

from etchdsl import limits
from etchdsl.cards.model import CardSet
from etchdsl.compiler.layout import Layout
from etchdsl.compiler.tables import Tables
from etchdsl.diagnostics import Diagnostic, Faults, Place
from etchdsl.language.checked import Rules, Variable
from etchdsl.language.types import Type
from etchdsl.machine.instructions import Function, Region
from etchdsl.machine.program import Program


class Site(NamedTuple):
    """The meaning of a NOTE or a CHECK. `etchdsl.game.notes` lists the kinds."""

    kind: str
    place: Place
    name: str = ""
    type: Type | None = None
    about: Any = None


class Plan:
    def __init__(self, rules: Rules, cards: CardSet) -> None:
        self.rules, self.program = rules, Program()
        self.tables = Tables(self.program, rules, cards)
        self.layout = Layout(self.program, rules, self.tables)
        self.sites: list[Site] = []
        self.parameter_buffers: dict[Variable, tuple[Region, Region]] = {}
        self._asked: set[str] = set()
        self._wanted: list[tuple[str, Callable[[str], Function]]] = []
        self._scratch: dict[object, Region] = {}
        self._registers = 0

    def site(self, kind: str, place: Place, name: str = "", type: Type | None = None, about: Any = None) -> int:
        self.sites.append(Site(kind, place, name, type, about))
        self.check_size(len(self.sites))
        return len(self.sites) - 1

    def check_size(self, growth: int) -> None:
        if self._registers + growth > limits.INSTRUCTIONS or self.program.scratch_cells > 8 * limits.STATE_CELLS:
            message = f"these rules grow past the limit of {limits.INSTRUCTIONS:,} instructions"
            hint = "A value that is a list is written out wherever it is used. Keep long ones with `let`."
            raise Faults([Diagnostic(self.rules.place, message, hint)])

    def want(self, name: str, write: Callable[[str], Function]) -> str:
        """Have a function written once, and give its name."""
        if name not in self._asked:
            self._asked.add(name)
            self._wanted.append((name, write))
        return name

    def write_wanted(self) -> None:
        while self._wanted:
            name, write = self._wanted.pop()
            self.program.add(function := write(name))
            self._registers += function.registers

    def scratch(self, key: object, size: int) -> Region:
        if key not in self._scratch:
            self._scratch[key] = self.program.scratch(size)
        return self._scratch[key]
