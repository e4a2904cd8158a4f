"""What the parts of the lowering share: the program so far, and what its notes and faults mean."""

from collections.abc import Callable

from etchdsl import limits
from etchdsl.cards.model import CardSet
from etchdsl.compiler.layout import Layout
from etchdsl.compiler.sites import Site
from etchdsl.compiler.tables import Tables
from etchdsl.diagnostics import Diagnostic, Faults
from etchdsl.language.checked import Local, Pick, Record, Rules, Variable
from etchdsl.language.walk import walk, walk_rules
from etchdsl.machine.instructions import Function, Region
from etchdsl.machine.program import Program


class Plan:
    def __init__(self, rules: Rules, cards: CardSet) -> None:
        self.rules, self.program = rules, Program()
        self.tables = Tables(self.program, rules, cards)
        self.layout = Layout(self.program, rules, self.tables)
        self.sites: list[Site] = []
        self.narrated = _narrated(rules)
        self.parameter_buffers: dict[Variable, tuple[Region, Region]] = {}
        self._asked: set[str] = set()
        self._wanted: list[tuple[str, Callable[[str], Function]]] = []
        self._scratch: dict[object, Region] = {}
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

    def scratch(self, key: object, size: int) -> Region:
        if key not in self._scratch:
            self._scratch[key] = self.program.scratch(size)
        return self._scratch[key]


def _narrated(rules: Rules) -> set[Variable]:
    """The names of which some text tells."""
    parts = list(walk_rules(rules))
    texts = [part.text for part in parts if isinstance(part, Record)]
    told = {part.variable for part in walk(texts) if isinstance(part, Local)}
    picks = [part for part in parts if isinstance(part, Pick) and part.result in told]
    return told | {branch.variable for pick in picks for branch in pick.menu.branches if branch.variable}
