"""Play a step again slowly, to see the positions that it passed through and the choices that it made unasked."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, NamedTuple

from etchdsl.compiler.choices import Coding
from etchdsl.game import questions
from etchdsl.game.notes import Notes, Told, Words, unpack
from etchdsl.game.parts import Event, Question
from etchdsl.game.views import Viewer
from etchdsl.language.types import Base
from etchdsl.machine.instructions import NOTHING
from etchdsl.machine.program import ASKED, PLAYERS, SEAT, STATUS, Channel, Status
from etchdsl.session.relevance import relevance

if TYPE_CHECKING:
    from etchdsl.game.state import State

_MOST_GLIMPSES = 500  # of the positions between the events of one step


class Moment(NamedTuple):
    cells: list[int]
    event: Event | None = None
    question: Question | None = None  # of a forced choice that rests on a secret
    words: tuple[str, ...] = ()  # of a choice, for an onlooker and each seat: empty for those who may not be told
    bare: bool = False  # of a choice: it only names a player, a number or a kind, of which no text tells


class _Retracer(Notes):
    def __init__(self, state: State, cells: list[int], scratch: list[int]) -> None:
        super().__init__(state.game, cells, scratch)
        self.moments = [Moment(list(cells))]
        self.unasked: list[tuple[int, Notes, int]] = []  # of a forced choice: its moment, its notes and its answer
        self._glimpses = 0
        self._described: dict[int, Told] = {}  # a menu is listed again once it is answered, without its labels
        stocks = self.game.plan.layout.stocks.values()
        self._cards = [slice(part.start, part.start + part.size) for s in stocks for part in (s.where, s.seen)]

    def position(self) -> list[int]:
        last = self.moments[-1].cells
        return last if last == self.cells else list(self.cells)

    def __call__(self, number: int, words: Words) -> None:
        kind, heard = self.sites[number].kind, len(self.events)
        super().__call__(number, words)
        if kind == "prompt":
            self._described = self.labels
        elif kind == "chose":
            self.moments.append(self._choice(number, words[0]))
        elif len(self.events) > heard and kind != "acted":
            self.moments.append(Moment(self.position(), self.events[-1]))
        elif kind == "line" and self._glimpses < _MOST_GLIMPSES:
            last = self.moments[-1].cells
            if any(last[part] != self.cells[part] for part in self._cards):
                self._glimpses += 1
                self.moments.append(Moment(list(self.cells)))

    def _choice(self, site: int, answer: int) -> Moment:
        cells, event, coding = list(self.cells), self.events[-1], self.sites[site].about
        cells[ASKED.start], cells[STATUS.start] = site, Status.ASKING.value
        if event.fields["forced"] and event.dark:
            self.unasked.append((len(self.moments), copy.copy(self), answer))
        words = tuple(
            self._in_words(answer, seat) if self._is_public(coding, answer, event, seat) else ""
            for seat in range(cells[PLAYERS.start] + 1)
        )
        branch = unpack(coding, answer)[0]
        variable = None if branch.body else branch.variable
        bare = variable and variable.type.base is not Base.CARD and variable not in relevance(self.game).narrated
        return Moment(cells, event, None, words, bool(bare))

    def _is_public(self, coding: Coding, answer: int, event: Event, seat: int) -> bool:
        """Not if the menu or the answer could tell of a hidden card, or if a hidden counter might take the answer."""
        layout = self.game.plan.layout
        if seat in event.dark or (event.dark and not seat) or self.cells[layout.secret.start] or layout.shown_to:
            return False
        branch, offer, subject, carrier = unpack(coding, answer)
        for variable, card in ((branch.variable, subject), (offer.trait.this if offer else None, carrier)):
            if variable and variable.type.base is Base.CARD and not variable.named:
                stock = layout.stocks.get(variable.type.name)
                spot = self.cells[stock.where.start + card] if stock and card >= 0 else NOTHING
                if stock and spot >= 0 and stock.spots[spot][0].visibility != "visible":
                    return False
        return True

    def _in_words(self, answer: int, seat: int) -> str:
        assert self.prompt
        prompt, label = self.render(self.prompt[0], seat).rstrip(":. "), self.render(self._described[answer], seat)
        return f'Player {self.cells[SEAT.start] + 1} answers "{prompt}" with {label.removesuffix(".")}.'


def retrace(state: State, answer: str | None) -> list[Moment]:
    """The step that an answer leads to or, for None, the step with which the game began."""
    cells = list(state.opening if answer is None else state.cells)
    scratch = state.prepare(Channel.RECORDS | Channel.CHOICES | Channel.TEXT | Channel.LINES)
    notes = _Retracer(state, cells, scratch)
    state.game.interpreter.call("run", cells, scratch, NOTHING, listener=notes)
    if answer is not None:  # that only put the question again, for its words
        del notes.moments[1:]
        state.game.interpreter.call("run", cells, scratch, state.find(answer).answer, listener=notes)
    for place, heard, forced in notes.unasked:  # only now, since viewing a card runs the machine too
        moment = notes.moments[place]
        viewer = Viewer(state.game, moment.cells, moment.cells[SEAT.start] + 1)
        notes.moments[place] = moment._replace(question=questions.question(viewer, heard, [forced]))
    return [*notes.moments, Moment(notes.position())]


def halted(state: State, moment: Moment, choices: int) -> State:
    """The game as it stood at a forced choice of its latest step, after so many others. It is only to be looked at."""
    earlier = state.copy()
    earlier.cells, earlier.question, earlier.halt = moment.cells, moment.question, choices
    return earlier
