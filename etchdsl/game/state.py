"""A game in progress."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING

from etchdsl import limits
from etchdsl.diagnostics import Faults, Place, UsageFault
from etchdsl.game import explaining, previews, questions
from etchdsl.game.notes import Notes, Words
from etchdsl.game.parts import Choice, Event, Explanation, Preview, Question, Result, View
from etchdsl.game.views import Viewer
from etchdsl.language.checked import Value
from etchdsl.machine.backend import Listener
from etchdsl.machine.instructions import CHANNELS, FAULT_CULPRIT, FAULT_SITE, FAULTED, NOTHING
from etchdsl.machine.program import (
    ASKED,
    DRAWN,
    FUEL,
    MENU,
    MENU_SIZE,
    PLAYERS,
    SEAT,
    STATUS,
    SURPRISE,
    WINNERS,
    Channel,
    Status,
)

if TYPE_CHECKING:
    from etchdsl.game.game import Game

_TELLING = Channel.RECORDS | Channel.CHOICES | Channel.TEXT


class PlayFault(Faults):
    """The rules could not go on. `events` holds what happened in the step before they stopped."""

    events: list[Event]


class State:
    """Stands at a choice, or at the end. `cells` is the whole position, and is never changed in place."""

    def __init__(self, game: Game, opening: list[int], reached: set[Place] | None = None) -> None:
        self.game, self.cells, self.opening, self._reached = game, opening, opening, reached
        self.history: tuple[Choice, ...] = ()
        self.events: list[Event] = []  # of the latest step
        self.surprised: list[int] = []  # the seats that saw something new in the latest step
        self.question: Question | None = None
        self.halt: int | None = None  # see `retracing.halted`
        self._step(NOTHING)

    @property
    def players(self) -> int:
        return self.cells[PLAYERS.start]

    @property
    def choices(self) -> list[Choice]:
        return self.question.choices if self.question else []

    @property
    def result(self) -> Result | None:
        cells = self.cells
        if cells[STATUS.start] != Status.OVER:
            return None
        winners = [seat + 1 for seat in range(self.players) if cells[WINNERS.start] >> seat & 1]
        scores = cells[self.game.program.scores.start :][: self.players]
        return Result(winners, scores, bool(cells[DRAWN.start]), self.game.ending(cells[ASKED.start]))

    def find(self, choice: Choice | str) -> Choice:
        """The choice that a key, a label, a card's id, or the start of one of them means."""
        if self.question is None:
            raise UsageFault("the game is over, so there is nothing to answer")
        return questions.find(self.question, choice if isinstance(choice, str) else choice.key)

    def choose(self, choice: Choice | str) -> list[Event]:
        """Play on to the next choice. After a PlayFault the state is as it was."""
        chosen = self.find(choice)
        self._step(chosen.answer)
        self.history += (chosen,)
        return self.events

    def copy(self) -> State:
        return copy.copy(self)

    def view(self, seat: int | None) -> View:
        """What a seat knows. Seat 0 is an onlooker, and None sees everything."""
        if seat is not None and not 0 <= seat <= self.players:
            raise UsageFault(f"there is no seat {seat}")
        return Viewer(self.game, self.cells, seat).view()

    def preview(self, choice: Choice | str) -> Preview:
        return previews.preview(self, self.find(choice).answer)

    def why(self, value: str, seat: int | None) -> Explanation:
        """Explain such as "damage", "boost(first_set)" or "wolf.attack", as far as a seat may know."""
        return explaining.explain(self, value, seat)

    def guess(self, seat: int, seed: int) -> State:
        """A position that the seat cannot tell from this one. Its history starts here."""
        cells = list(self.cells)
        self._call("guess", cells, self.prepare(Channel(0)), seat - 1, seed % 2**62)
        return State(self.game, cells)

    def meets(self, example: str, line: int) -> tuple[bool, list[tuple[str, str]]]:
        """Whether an `expect` line of an example's script holds now, and the words and value of what it compares."""
        number, cells = self.game.rules.examples.index(self.game.example(example)), list(self.cells)
        scratch = self.prepare(Channel.TEXT | Channel.READS | Channel.LINES)
        notes = Notes(self.game, cells, scratch)
        notes.reached = self._reached
        holds = self._call(f"expect {number} {line}", cells, scratch, listener=notes)
        assert notes.told
        sides = [part.place for part in notes.told.source.parts if not isinstance(part, str)]
        values = [notes.as_written(slot) for slot in notes.told.slots]
        return bool(holds), list(zip(map(self.game.quote, sides), values, strict=True))

    def settlings(self) -> dict[Value, list[int]]:
        """The position just before each value was last settled, found by playing the game again."""
        cells, found, sites = list(self.opening), {}, self.game.plan.sites

        choices = 0

        def listen(site: int, words: Words) -> None:
            nonlocal choices
            choices += sites[site].kind == "chose"
            if sites[site].kind == "settling" and (self.halt is None or choices <= self.halt):
                found[sites[site].about] = list(cells)

        *earlier, last = (NOTHING, *(choice.answer for choice in self.history))
        for answer in earlier:
            self._call("run", cells, self.prepare(Channel.LINES), answer, listener=listen)
        self._call("run", cells, self.prepare(Channel.LINES | Channel.CHOICES), last, listener=listen)
        return found

    def prepare(self, channels: Channel) -> list[int]:
        """The scratch space, set for play that stops at every choice."""
        scratch = self.game.scratch()
        scratch[: MENU.start] = [0] * MENU.start
        scratch[CHANNELS.start], scratch[FUEL.start] = channels.value, limits.STEPS
        return scratch

    def _call(
        self, name: str, cells: list[int], scratch: list[int], *words: int, listener: Listener | None = None
    ) -> int:
        result = self.game.interpreter.call(name, cells, scratch, *words, listener=listener)
        if result == FAULTED:
            fault = PlayFault([self.game.fault(scratch[FAULT_SITE.start], scratch[FAULT_CULPRIT.start])])
            fault.events = listener.events if isinstance(listener, Notes) else []
            raise fault
        return result

    def _step(self, answer: int) -> None:
        cells = list(self.cells)
        scratch = self.prepare(_TELLING if self._reached is None else _TELLING | Channel.LINES | Channel.READS)
        notes = Notes(self.game, cells, scratch)
        notes.reached = self._reached
        status = self._call("run", cells, scratch, answer, listener=notes)
        self.cells, self.events, self.question = cells, notes.events, None
        self.surprised = [seat + 1 for seat in range(self.players) if scratch[SURPRISE.start] >> seat & 1]
        if status == Status.ASKING:
            answers = scratch[MENU.start : MENU.start + scratch[MENU_SIZE.start]]
            self.question = questions.question(Viewer(self.game, cells, cells[SEAT.start] + 1), notes, answers)
