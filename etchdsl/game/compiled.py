"""A game's rules and cards, compiled, and the way to call their program."""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePath

from etchdsl import limits, shell
from etchdsl.compiler import Plan, lower, sites
from etchdsl.compiler.secrets.masks import HIDDEN
from etchdsl.compiler.views import knows_function
from etchdsl.diagnostics import Diagnostic, Place, Sort, printable
from etchdsl.game.loading import Findable, check, find_learnt, locate
from etchdsl.game.names import Naming
from etchdsl.game.recursion import room_to_recurse
from etchdsl.language.checker.scope import quote
from etchdsl.machine.backend import ALL, Backend, Effort, Listener, Memory
from etchdsl.machine.dump import dump
from etchdsl.machine.engines import backend
from etchdsl.machine.instructions import CHANNELS, FAULT_CULPRIT, FAULT_SITE, MACHINE_SITE, NOTHING
from etchdsl.machine.program import DARK, FUEL, MENU, Channel, Program


class CompiledGame:
    """All that a position needs of its game. `Game` adds the ways to start one."""

    def __init__(
        self, game: Findable, changes: Sequence[str] = (), examples: bool = False, engine: str = "interpreter"
    ) -> None:
        self.sources, self.changes, self.engine = locate(game), tuple(changes), engine
        self.report, rules, self.cards = check(self.sources, changes, examples)
        self.report.raise_if_failed()
        assert rules
        self.rules, self.schema, self.title = rules, rules.schema, rules.title
        self._local = threading.local()
        self.learnt = find_learnt(rules, self.sources)

    @cached_property
    def plan(self) -> Plan:
        with room_to_recurse():
            return lower(self.rules, self.cards)

    @property
    def program(self) -> Program:
        return self.plan.program

    @cached_property
    def naming(self) -> Naming:
        return Naming(self.plan)

    @cached_property
    def backend(self) -> Backend:
        return backend(self.program, self.engine, list(self.program.functions), ALL, Effort.HASTY, live=True)

    def scratch(self) -> Memory:
        """This thread's scratch space."""
        if not hasattr(self._local, "scratch"):
            self._local.scratch = self.backend.zeros(self.program.scratch_cells)
        scratch: Memory = self._local.scratch
        return scratch

    def dump(self) -> str:
        """The program, for people to read."""
        return dump(self.program, lambda number: sites.describe(self.plan.sites[number]))

    def caution(self, name: str) -> str:
        """One line for whoever has not run `etch check`, if that warns of anything that may change a result."""
        places = [each.place for each in self.report.in_order() if each.sort is not Sort.SPARE]
        if not places:
            return ""
        where = f"{PurePath(places[0].file).name}:{places[0].line}"
        where += f" and {len(places) - 1} more" if places[1:] else ""
        return printable(f"Warning: {where} may not play as you meant. See: {shell.command(['etch', 'check', name])}")

    def quote(self, place: Place) -> str:
        return quote(self.report, place)

    def fault(self, number: int, culprit: int = NOTHING) -> Diagnostic:
        if number == MACHINE_SITE:
            hint = "This is a fault in Etch rather than in the rules. Please report it."
            return Diagnostic(self.rules.place, "the machine stopped a step that was out of bounds", hint)
        site = self.plan.sites[number]
        assert isinstance(site, sites.Fault)
        message = site.message.replace("WORDS", self.quote(site.place))
        if site.culprit and 0 <= culprit < self.plan.tables.size(site.culprit):
            message += f" (the card is {self.naming.key(culprit, site.culprit)})"
        return Diagnostic(site.place, message, site.hint, source=self.report.source(site.place), sort=site.sort)

    def ending(self, number: int) -> str:
        """Why a game ended, as the rules write it."""
        if number < 0:
            return "The example is over."
        site = self.plan.sites[number]
        assert isinstance(site, sites.Ending)
        return site.reason


class Run:
    """Calls the program on a copy of a position. A listener may look at `cells`, but make no call."""

    def __init__(self, game: CompiledGame, cells: Sequence[int], channels: Channel) -> None:
        self.game, self.channels = game, channels
        self.cells, self.scratch = game.backend.memory(cells), game.scratch()

    def call(self, name: str, *arguments: int, listener: Listener | None = None) -> int:
        """Gives FAULTED after a fault."""
        self.scratch[: MENU.start] = self.game.backend.zeros(MENU.start)
        self.scratch[CHANNELS.start], self.scratch[FUEL.start] = self.channels.value, limits.STEPS
        return self.game.backend.call(name, self.cells, self.scratch, *arguments, listener=listener)

    def fault(self, in_full: bool = False) -> Diagnostic:
        """Of the latest call. Unless `in_full`, it names its card only if every player may know it."""
        number, culprit = self.scratch[FAULT_SITE.start], self.scratch[FAULT_CULPRIT.start]
        site = self.game.plan.sites[number]
        if not in_full and isinstance(site, sites.Fault) and site.culprit and culprit >= 0:
            looking, knows = Run(self.game, self.cells, Channel(0)), knows_function(site.culprit.name)
            if self.scratch[DARK.start] & HIDDEN or not looking.call(knows, -1, culprit):
                culprit = NOTHING
        return self.game.fault(number, culprit)
