"""Play an answer as far as its seat can foresee."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.compiler import sites
from etchdsl.game.compiled import CompiledGame, Run
from etchdsl.game.events import TELLING
from etchdsl.game.texts import eyes
from etchdsl.machine.backend import Listener, Words
from etchdsl.machine.instructions import FAULTED
from etchdsl.machine.program import MENU, MENU_SIZE, SEAT, SURPRISE, UNFORESEEN, Channel, Status

_RESTING = (sites.Line, sites.Brink, sites.Listing, sites.Ended, sites.Over)  # no statement is half done


class Foreseen(NamedTuple):
    position: list[int]  # the last that the seat can foresee, within the present phase
    phase_over: bool
    cut_short: bool  # by something that the seat does not know yet
    paused: list[int]  # if the seat is asked next and has learnt nothing: the game at that choice
    answers: list[int]  # to that choice


class _Unknown(Exception):
    """Play has come to something that the seat cannot foresee."""

    def __init__(self, is_blind: bool) -> None:
        self.is_blind = is_blind


class _Foresight:
    def __init__(self, run: Run, listener: Listener | None) -> None:
        self.run, self.listener, self.sites = run, listener, run.game.plan.sites
        self.seat, self.position, self.phase_over = run.cells[SEAT.start], list(run.cells), False
        self._eyes, self._answered, self._in_hole = eyes(self.seat + 1), False, False

    def is_blind(self) -> bool:
        scratch = self.run.scratch
        return bool((scratch[SURPRISE.start] | scratch[UNFORESEEN.start]) & self._eyes)

    def __call__(self, number: int, words: Words) -> None:
        site = self.sites[number]
        if self._answered and not self._in_hole and self.is_blind():
            raise _Unknown(self.is_blind())
        if self.listener:
            self.listener(number, words)
        if isinstance(site, sites.Opened | sites.Filled):
            self._in_hole = isinstance(site, sites.Opened) and site.in_text
        elif isinstance(site, sites.Choice):
            self._answered = True
        elif isinstance(site, _RESTING):
            if not self.phase_over:
                self.position, self.phase_over = list(self.run.cells), isinstance(site, sites.Ended)
            if isinstance(site, sites.Listing) and self.run.cells[SEAT.start] != self.seat:
                raise _Unknown(self.is_blind())


def foresee(game: CompiledGame, cells: Sequence[int], answer: int, listener: Listener | None = None) -> Foreseen | None:
    """None if the seat can tell that the rules would stop at a fault."""
    run = Run(game, cells, TELLING | Channel.LINES)
    foresight, status = _Foresight(run, listener), None
    try:
        status = run.call("run", answer, listener=foresight)
        is_blind = foresight.is_blind()
    except _Unknown as stop:  # native code has run on since, so the scratch space no longer tells
        is_blind = stop.is_blind
    position, phase_over = foresight.position, foresight.phase_over
    if is_blind:
        return Foreseen(position, phase_over, not phase_over, [], [])
    if status == FAULTED:
        return None
    if status != Status.ASKING:
        return Foreseen(position, phase_over, False, [], [])
    menu = run.scratch[MENU.start : MENU.start + run.scratch[MENU_SIZE.start]]
    paused = list(run.cells)
    return Foreseen(position if phase_over else paused, phase_over, False, paused, list(dict.fromkeys(menu)))
