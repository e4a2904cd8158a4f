"""A game in progress."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.compiler import sites
from etchdsl.compiler.secrets import wondering
from etchdsl.compiler.secrets.guess import GUESS, TOO_ROUGH
from etchdsl.diagnostics import Diagnostic, Faults, Place, UsageFault
from etchdsl.game import answers, explanations, previews, questions
from etchdsl.game.compiled import CompiledGame, Run
from etchdsl.game.events import TELLING, Reader, seats_in
from etchdsl.game.parts import Choice, Event, Explanation, Preview, Question, Result, View
from etchdsl.game.past import Stretch, write_diary
from etchdsl.game.views import Viewer
from etchdsl.machine.backend import Words
from etchdsl.machine.instructions import FAULTED, NOTHING
from etchdsl.machine.program import (
    ASKED,
    DRAWN,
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


class PlayFault(Faults):
    """The rules could not go on. Its diagnostics are fit for any player, and `in_full` names hidden cards too.

    `events` holds what happened in the step before the rules stopped.
    """

    def __init__(
        self, diagnostics: list[Diagnostic], in_full: Diagnostic | None = None, events: Sequence[Event] = ()
    ) -> None:
        super().__init__(diagnostics)
        self.in_full, self.events = in_full or diagnostics[0], list(events)


def play_fault(run: Run, events: Sequence[Event] = ()) -> PlayFault:
    in_full = run.fault(in_full=True)
    return PlayFault([run.fault()], in_full, events)


class Answered(NamedTuple):
    seat: int
    site: int  # of the choice
    answer: int


class State:
    """Stands at a choice, or at the end. `cells` is the whole position, and never changes in place."""

    def __init__(self, game: CompiledGame, opening: list[int], reached: set[Place] | None = None) -> None:
        self.game, self.cells, self.opening, self.reached = game, opening, opening, reached
        self.history: tuple[Choice, ...] = ()
        self.answered: tuple[Answered, ...] = ()  # unlike the history, it goes back past a guess
        self.events: list[Event] = []  # of the latest step
        self.surprised: list[int] = []  # the seats that saw something new in the latest step
        self.question: Question | None = None
        self.halt: int | None = None  # see `moments.halted`
        self._earlier: tuple[Stretch, ...] = ()
        self._guesser: int | None = None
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
        first_score = self.game.program.scores.start
        return Result(
            winners=list(seats_in(cells[WINNERS.start])),
            scores=cells[first_score : first_score + self.players],
            drawn=bool(cells[DRAWN.start]),
            reason=self.game.ending(cells[ASKED.start]),
        )

    def find(self, choice: Choice | str) -> Choice:
        """The choice that a key, a label, a card's id, or the start of one of them means."""
        if self.question is None:
            raise UsageFault("the game is over, so there is nothing to answer")
        return answers.find(self.question, choice if isinstance(choice, str) else choice.key)

    def choose(self, choice: Choice | str) -> list[Event]:
        """Play on to the next choice. After a PlayFault the state is as it was."""
        chosen = self.find(choice)
        answered = Answered(self.cells[SEAT.start] + 1, self.cells[ASKED.start], chosen.answer)
        self._step(chosen.answer)
        self.answered += (answered,)
        self.history += (chosen,)
        return self.events

    def copy(self) -> State:
        return copy.copy(self)

    def view(self, seat: int | None) -> View:
        """What a seat knows. Seat 0 is an onlooker, and None sees everything."""
        if seat is not None and not 0 <= seat <= self.players:
            raise UsageFault(f"there is no seat {seat}")
        return Viewer(self.game, self.cells, seat).view()

    def preview(self, choice: Choice | str, ahead: int = 0) -> Preview:
        """With `ahead`, so many further answers are tried, to see how a play that is made in steps can end."""
        return previews.preview(self.game, self.cells, self.find(choice), ahead)

    def why(self, value: str, seat: int | None) -> Explanation:
        """Explain such as "damage", "boost(first_set)" or "wolf.attack", as far as a seat may know."""
        return explanations.explain(Viewer(self.game, self.cells, seat), value, self._settlings)

    def guess(self, seat: int, seed: int) -> State:
        """A position that the seat cannot tell from this one. Its history starts here."""
        if not 1 <= seat <= self.players:
            raise UsageFault(f"there is no seat {seat}")
        run = Run(self.game, self.cells, Channel(0))
        keeps_diary = self.game.program.to_guess & Channel.DIARY
        if keeps_diary and seat in seats_in(run.call(wondering.who(self.game.plan))):
            write_diary(self.game.program, self.game.backend, run.scratch, self.past)
        must_fit = keeps_diary and run.call(TOO_ROUGH, seat - 1)
        if (fits := run.call(GUESS, seat - 1, seed % 2**62, 1)) == FAULTED:
            raise play_fault(run)
        if must_fit and not fits:
            raise UsageFault("no game that fits was found, and a rough guess would keep a secret")
        guessed = State(self.game, list(run.cells))
        guessed.answered, guessed._earlier, guessed._guesser = self.answered, self.past, seat - 1
        return guessed

    @property
    def past(self) -> tuple[Stretch, ...]:
        """All the play that has led here, through any guesses."""
        given = tuple(choice.answer for choice in self.history)
        return (*self._earlier, Stretch(self.opening, given, self._guesser))

    def _settlings(self) -> dict[str, list[int]]:
        """The position just before each value was last settled, found by playing the game again."""
        run, found, choices = Run(self.game, self.opening, Channel.LINES), {}, 0

        def listen(number: int, words: Words) -> None:
            nonlocal choices
            site = self.game.plan.sites[number]
            choices += isinstance(site, sites.Choice)
            if isinstance(site, sites.Settling) and (self.halt is None or choices <= self.halt):
                found[site.name] = list(run.cells)

        *earlier, last = (NOTHING, *(choice.answer for choice in self.history))
        for answer in earlier:
            run.call("run", answer, listener=listen)
        run.channels |= Channel.CHOICES
        run.call("run", last, listener=listen)
        return found

    def _step(self, answer: int) -> None:
        covering = Channel(0) if self.reached is None else Channel.LINES | Channel.READS
        run, reader = Run(self.game, self.cells, TELLING | covering), Reader(self.game, self.players)
        reader.reached = self.reached
        status = run.call("run", answer, listener=reader)
        if status == FAULTED:
            raise play_fault(run, reader.events)
        self.cells, self.events, self.question = list(run.cells), reader.events, None
        self.surprised = list(seats_in(run.scratch[SURPRISE.start] & (1 << self.players) - 1))
        if status == Status.ASKING:
            menu = run.scratch[MENU.start : MENU.start + run.scratch[MENU_SIZE.start]]
            viewer = Viewer(self.game, self.cells, self.cells[SEAT.start] + 1)
            self.question = questions.question(viewer, reader.wording, menu)
