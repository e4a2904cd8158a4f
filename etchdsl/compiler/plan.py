"""What the parts of the lowering share: the program so far, and what its notes and faults mean."""

from collections.abc import Callable
from typing import Any, TypeVar

from etchdsl import limits
from etchdsl.cards.model import CardSet
from etchdsl.compiler.layout import Layout
from etchdsl.compiler.sites import Site
from etchdsl.compiler.tables import Tables
from etchdsl.diagnostics import Diagnostic, Faults
from etchdsl.language.checked import Counter, Rules, Variable
from etchdsl.language.forks import Forks
from etchdsl.language.ordering import Ordering
from etchdsl.language.progress import horizon
from etchdsl.language.secrecy import Secrecy
from etchdsl.machine.instructions import Function, Region, Space
from etchdsl.machine.program import Program

T = TypeVar("T")


class Plan:
    def __init__(self, rules: Rules, cards: CardSet) -> None:
        self.rules, self.program = rules, Program()
        self.tables, self.secrecy = Tables(self.program, rules, cards), Secrecy(rules)
        self.timing, self.horizon = self.secrecy.timing, horizon(rules)
        self.ordering, self.forks = Ordering(self.secrecy.effects, self.timing), Forks(self.secrecy)
        self.layout = Layout(self.program, rules, self.tables, self.secrecy)
        self.samples = Region(Space.SCRATCH, 0, 0)  # by slot, the last thing kept. `close` places it
        self.sites: list[Site] = []
        self.parameter_buffers: dict[Variable, tuple[Region, Region]] = {}
        self._asked: set[str] = set()
        self._wanted: list[tuple[str, Callable[[str], Function]]] = []
        self._made: dict[object, Any] = {}
        self._numbers: dict[object, int] = {}
        self._registers = 0

    def site(self, site: Site) -> int:
        self.sites.append(site)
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

    def once(self, key: object, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def number_of(self, thing: object) -> int:
        """One of its own, for the name of a function."""
        return self._numbers.setdefault(thing, len(self._numbers))

    def scratch(self, key: object, size: int) -> Region:
        return self.once(key, lambda: self.program.scratch(size))

    def has_slots(self, counter: Counter) -> bool:
        return counter in self.layout.shown_to or self.secrecy.is_secret(counter)

    def close(self) -> None:
        """Once no more state is needed."""
        self.layout.close()
        samples = self.program.scratch(self.layout.slots.size)
        self.samples.start, self.samples.size = samples.start, samples.size
