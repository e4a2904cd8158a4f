"""A game at the table: how it was set up, and the choices made and taken back."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from etchdsl.diagnostics import UsageFault
from etchdsl.game import Game, PlayFault, State
from etchdsl.game.parts import Choice, Event

HUMAN = "human"
_CHECKPOINT = 25  # one position in so many is kept, and the others are played again


class Setup(NamedTuple):
    seed: int
    number: int  # which game of the seed
    example: str | None  # if it starts at an example's position
    options: dict[str, int | bool | str]
    seats: tuple[str, ...]  # "human" or a bot, for each seat
    helper: str = "quick"  # the bot that plays a person's seat in `auto`


class Step(NamedTuple):
    seat: int
    by: str  # "human" or a bot
    answer: str  # the choice's key
    asked: bool  # the table stood here and waited, so `undo` comes back here


class Peek(NamedTuple):
    """An undo that went back past a reveal or a roll."""

    after_choice: int
    back_to_choice: int


def start(game: Game, setup: Setup) -> State:
    if setup.example is None:
        return game.start(setup.seed, setup.options, setup.number)
    return game.start_example(setup.example, setup.options)


class Sitting:
    def __init__(self, game: Game, setup: Setup) -> None:
        self.game, self.setup, self.state = game, setup, start(game, setup)
        if self.state.players != len(setup.seats):
            raise UsageFault(f"the game was for {len(setup.seats)}, and these rules seat {self.state.players}")
        self.steps: list[Step] = []
        self.ahead: list[Step] = []  # taken back, or left over when the rules changed
        self.peeks: list[Peek] = []
        self.fault: PlayFault | None = None  # raised by the first of `ahead`
        self.unfit = 0  # how many of `ahead` were played under other rules, and do not fit these
        self._told = [_worth_telling(self.state.events)]
        self._surprised: list[list[int]] = []
        self._checkpoints = [self.state.copy()]

    @property
    def seats(self) -> list[str]:
        """Among bots, whoever gives an answer of their own takes over that seat."""
        taken = {step.seat for step in self.steps if step.by == HUMAN and HUMAN not in self.setup.seats}
        return [HUMAN if seat in taken else who for seat, who in enumerate(self.setup.seats, 1)]

    @property
    def people(self) -> list[int]:
        return [seat for seat, who in enumerate(self.seats, 1) if who == HUMAN]

    def tally(self, steps: Iterable[Step]) -> int:
        """How many of these choices may be told of. That a bot was asked at all can give its hand away."""
        people = self.people
        return sum(step.seat in people or not people for step in steps)

    def narration(self, seat: int, since: int = -1) -> list[str]:
        """What a seat was told after so many choices had been made; from the start for -1."""
        return [words for events in self._told[since + 1 :] for event in events if (words := event.text(seat))]

    def play(self, choice: Choice, by: str, asked: bool) -> None:
        """If the rules cannot go on, the position stays and `fault` says why."""
        assert self.state.question
        step = Step(self.state.question.seat, by, choice.key, asked)
        self.ahead = [step, *(self.ahead[1:] if self.ahead and self.ahead[0].answer == step.answer else [])]
        self.unfit = 0
        self._forward()

    def _forward(self) -> bool:
        step, question, self.fault = self.ahead[0], self.state.question, None
        choice = next((choice for choice in self.state.choices if choice.key == step.answer), None)
        if question is None or choice is None or question.seat != step.seat:
            return False
        state = self.state.copy()  # so that Ctrl-C in the middle of a step leaves the position whole
        try:
            state.choose(choice)
        except PlayFault as fault:
            self.fault = fault
            return False
        self.state = state
        self.steps.append(self.ahead.pop(0))
        self._told.append(_worth_telling(self.state.events))
        self._surprised.append(self.state.surprised)
        if len(self.steps) % _CHECKPOINT == 0:
            self._checkpoints.append(self.state.copy())
        return True

    def replay(self, steps: Sequence[Step], undone: Sequence[Step] = ()) -> None:
        """Play as many as fit."""
        self.ahead = [*steps, *undone]
        while len(self.steps) < len(steps) and self._forward():
            pass
        self.unfit = len(steps) - len(self.steps)

    def undo(self, times: int) -> bool:
        """Go back to where the table last waited. True if that unsees something."""
        stops = [number for number, step in enumerate(self.steps) if step.asked]
        if not stops:
            raise UsageFault("There is nothing to undo.")
        stop, people = stops[-min(times, len(stops))], set(self.people)
        peeked = any(people.intersection(seats) for seats in self._surprised[stop:])
        if peeked:
            self.peeks.append(Peek(len(self.steps), stop))
        self.ahead, self.fault, self.unfit = self.steps[stop:] + self.ahead, None, 0
        del self.steps[stop:], self._told[stop + 1 :], self._surprised[stop:]
        del self._checkpoints[stop // _CHECKPOINT + 1 :]
        self.state = self._checkpoints[-1].copy()
        for step in self.steps[stop - stop % _CHECKPOINT :]:
            self.state.choose(step.answer)
        return peeked

    def redo(self, times: int) -> None:
        if not self.ahead:
            raise UsageFault("There is nothing to redo.")
        before = len(self.steps)
        while self.ahead and (times or not self.ahead[0].asked):
            times -= self.ahead[0].asked
            if not self._forward():
                break
        if len(self.steps) == before and not self.fault:
            raise UsageFault("The next choice does not fit the rules as they are now.")


def _worth_telling(events: Iterable[Event]) -> list[Event]:
    return [event for event in events if event.texts]
