"""How a game was set up, and the choices made and taken back."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from etchdsl import bots
from etchdsl.bots.catalog import check_name
from etchdsl.compiler import sites
from etchdsl.diagnostics import UsageFault, counted
from etchdsl.game import Game, PlayFault, State
from etchdsl.game.moments import Moment, halted, retrace
from etchdsl.game.parts import Choice, Event
from etchdsl.game.phrases import Phrase
from etchdsl.session.rota import START, Mark, Rota

HUMAN = "human"
_CHECKPOINT = 25  # one position in so many is kept, and the others are played again


class Setup(NamedTuple):
    seed: int
    number: int  # which game of the seed
    example: str | None  # if it starts at an example's position
    options: dict[str, int | bool | str]
    seats: tuple[str, ...]  # "human" or a bot, for each seat
    helper: str = bots.DEFAULT  # the bot that plays a person's seat in `auto`

    def start(self, game: Game) -> State:
        if self.example is None:
            return game.start(self.seed, self.options, self.number)
        return game.start_example(self.example, self.options)


class Step(NamedTuple):
    seat: int
    by: str  # "human" or a bot
    answer: str  # the choice's key
    asked: bool  # the table stood here and waited, so `undo` comes back here
    refused: bool = False  # the rules gave their reason, and asked again
    question: str = ""  # its prompt as the rules wrote it


class Peek(NamedTuple):
    """An undo that went back past a reveal or a roll."""

    after_choice: int
    back_to_choice: int


class Undo(NamedTuple):
    after_choice: int
    back_to_choice: int
    phase: str = ""  # that it went back to. The choices may be taken back further, and cannot tell


class Comment(NamedTuple):
    """A playtester's words for the designer."""

    after_choice: int
    text: str
    phase: str = ""


class History:
    """The machine makes a forced choice unasked.

    If that would tell one person of another's secret, a discreet history halts there all the same.
    `state` has then run ahead, and `now` is what the people see.
    """

    def __init__(self, game: Game, setup: Setup, discreet: bool = False) -> None:
        self.game, self.setup, self.discreet = game, setup, discreet
        for name in (name for name in (*setup.seats, setup.helper) if name != HUMAN):
            check_name(name, game.rules.strategies)
        self.state = setup.start(game)
        wanted, seated = len(setup.seats), self.state.players
        if wanted != seated:
            raise UsageFault(f"the game was for {wanted}, and these rules seat {seated}")
        self.steps: list[Step] = []
        self.ahead: list[Step] = []  # taken back, or left over when the rules changed
        self.peeks: list[Peek] = []
        self.undos: list[Undo] = []
        self.comments: list[Comment] = []
        self.fault: PlayFault | None = None  # raised by the first of `ahead`
        self.unfit = 0  # how many of `ahead` were played under other rules, and do not fit these
        self.hurried: set[Mark] = set()  # the halts at which nobody was asked
        self._reached = START  # the halts before this have been passed
        self._retraced: dict[int, list[Moment]] = {}
        self._told = [_worth_telling(self.state.events)]
        self._surprised: list[list[int]] = []
        self._checkpoints = [self.state.copy()]
        self._visited = 0, self.state  # the earlier position that was last looked up

    # Who plays

    @property
    def seats(self) -> list[str]:
        """Among bots, whoever gives an answer of their own takes over that seat."""
        seats = list(self.setup.seats)
        if HUMAN not in seats:
            for step in self.steps:
                if step.by == HUMAN:
                    seats[step.seat - 1] = HUMAN
        return seats

    @property
    def people(self) -> list[int]:
        return [seat for seat, who in enumerate(self.seats, 1) if who == HUMAN]

    @property
    def watched(self) -> list[int]:
        """The seats at whose choices play waits: the people's, or all of them among bots."""
        return self.people or list(range(1, self.state.players + 1))

    def tally(self, steps: Iterable[Step]) -> int:
        """How many of these may be told of. That a bot was asked at all can give its hand away."""
        watched = self.watched
        return sum(step.seat in watched for step in steps)

    def how_many(self, steps: Iterable[Step]) -> str:
        """A count would tell the people which of their choices were forced."""
        return "some choices" if self.discreet else counted(self.tally(steps), "choice")

    # Halts

    def _halts(self, steps: int) -> list[Mark]:
        if not self.discreet:
            return []
        people, halts = set(self.people), []
        choices = [event for event in self._told[steps] if event.kind == "chose"]
        for number, event in enumerate(choices):
            seat = event.fields["seat"]
            others_in_the_dark = any(other != seat for other in event.dark)
            if event.fields["forced"] and seat in people and others_in_the_dark:
                halts.append(Mark(steps, number))
        return halts

    @property
    def mark(self) -> Mark:
        coming = (halt for halt in self._halts(len(self.steps)) if halt >= self._reached)
        return next(coming, Mark(len(self.steps)))

    @property
    def halted(self) -> bool:
        return self.mark != Mark(len(self.steps))

    @property
    def now(self) -> State:
        """Its events are those since the last choice or halt."""
        halts = self._halts(len(self.steps))
        if not halts:
            return self.state
        mark, state = self.mark, self.state.copy()
        if self.halted:
            moments = self._moments(mark.steps)
            place = _cut([moment.event for moment in moments], mark)
            state = halted(state, moments[place], mark.choice)
        passed = max((halt for halt in halts if halt < mark), default=START)
        state.events = state.events[_cut(state.events, passed) : _cut(state.events, mark)]
        return state

    def pass_halt(self, asked: bool = True) -> None:
        mark = self.mark
        self.hurried = self.hurried - {mark} if asked else self.hurried | {mark}
        self._reached = Mark(mark.steps, mark.choice + 1)

    @property
    def rota(self) -> Rota:
        """Of a discreet history, up to the present."""
        rota, present = Rota(self.people), self.mark
        for steps, told in enumerate(self._told):
            halts, choices, forks = self._halts(steps), 0, 0
            for event in told:
                if event.forks:
                    rota.hear(event, Mark(steps, choices, forks))
                    forks += 1
                elif event.kind == "chose":
                    if (mark := Mark(steps, choices)) in halts:
                        hurried = mark in self.hurried
                        rota.stop(mark, cast(int, event.fields["seat"]), event.name, not hurried, hurried)
                    if mark == present:
                        return rota
                    choices += 1
            if steps < len(self.steps) and (step := self.steps[steps]).seat in rota.people:
                rota.stop(Mark(steps), step.seat, step.question, step.asked, step.by != HUMAN)
        if (question := self.state.question) and question.seat in rota.people:
            rota.stop(present, question.seat, question.written)
        else:
            rota.stop(present, 0, "")
        return rota

    # What happened

    @property
    def phase(self) -> str:
        """The innermost one in progress, even if it is a secret."""
        return "".join(self.state.view(None).phases[-1:])

    def events(self, since: Mark = START, until: Mark | None = None) -> list[Event]:
        until, found = until or self.mark, []
        for steps in range(since.steps, until.steps + 1):
            told = self._told[steps]
            found += told[_between(told, steps, since, until)]
        return found

    def texts(self, seat: int, since: Mark = START, until: Mark | None = None) -> list[Phrase]:
        """What the rules said to a seat."""
        return [words for event in self.events(since, until) if (words := event.text(seat))]

    def moments(self, since: Mark, until: Mark | None = None) -> list[Moment]:
        """From the position at one mark to that at another, or to the present one."""
        until, found = until or self.mark, []
        first = since.steps + 1 if since == Mark(since.steps) else since.steps
        for steps in range(first, until.steps + 1):
            moments = self._moments(steps)
            found += moments[_between([moment.event for moment in moments], steps, since, until)]
        last = Moment(self._cells_at(until))
        oldest = until.steps - _CHECKPOINT
        self._retraced = {steps: kept for steps, kept in self._retraced.items() if steps > oldest}
        return [Moment((found[0] if found else last).cells), *found, last]

    def _cells_at(self, mark: Mark) -> list[int]:
        moments = self._moments(mark.steps)
        return moments[min(_cut([moment.event for moment in moments], mark), len(moments) - 1)].cells

    def _moments(self, steps: int) -> list[Moment]:
        if steps not in self._retraced:
            answer = self.steps[steps - 1].answer if steps else None
            self._retraced[steps] = retrace(self._after(max(0, steps - 1)), answer)
        return self._retraced[steps]

    def _after(self, steps: int) -> State:
        done, state = steps - steps % _CHECKPOINT, self._checkpoints[steps // _CHECKPOINT]
        if done < self._visited[0] <= steps:
            done, state = self._visited
        state = state.copy()
        for step in self.steps[done:steps]:
            state.choose(step.answer)
        self._visited = steps, state
        return state

    # Forward and back

    def play(self, choice: Choice, by: str, asked: bool) -> None:
        """If the rules cannot go on, the position stays and `fault` says why."""
        assert self.state.question
        step = Step(self.state.question.seat, by, choice.key, asked, question=self.state.question.written)
        as_before = self.ahead and self.ahead[0].answer == step.answer
        self.ahead = [step, *self.ahead[1:]] if as_before else [step]
        self.unfit = 0
        self._forward(afresh=True)

    def _forward(self, afresh: bool = False) -> bool:
        step, question, self.fault = self.ahead[0], self.state.question, None
        choice = next((choice for choice in self.state.choices if choice.key == step.answer), None)
        if question is None or choice is None or question.seat != step.seat:
            return False
        if step.question != question.written and self._still_asks(step.question):
            return False
        state = self.state.copy()  # so that Ctrl-C within a step leaves the position whole
        try:
            state.choose(choice)
        except PlayFault as fault:
            self.fault = fault
            return False
        refused = any(event.refusal for event in state.events)
        if refused and not step.refused and not afresh:  # it may have been meant for another question
            return False
        self.state = state
        self.steps.append(self.ahead.pop(0)._replace(refused=refused, question=question.written))
        self._told.append(_worth_telling(state.events))
        self._surprised.append(state.surprised)
        if len(self.steps) % _CHECKPOINT == 0:
            self._checkpoints.append(state.copy())
        return True

    def _still_asks(self, prompt: str) -> bool:
        """If not, the question has been reworded or taken out, and its answer may serve for another."""
        return bool(prompt) and any(
            isinstance(site, sites.Choice) and site.prompt == prompt for site in self.game.plan.sites
        )

    def replay(self, steps: Sequence[Step], undone: Sequence[Step], mark: Mark) -> None:
        """Play as many as fit. If all do, stand at the mark, which may be a halt in the last."""
        self.ahead = [*steps, *undone]
        while len(self.steps) < len(steps) and self._forward():
            pass
        self.unfit = len(steps) - len(self.steps)
        self._reached = Mark(len(self.steps)) if steps else START
        if mark.steps == len(self.steps) and not self.unfit:
            self._reached = mark

    def stops(self) -> list[Mark]:
        """Where the table has waited for an answer, and may go back to."""
        if self.discreet:
            return self.rota.ways_back()
        return [Mark(number) for number, step in enumerate(self.steps) if step.asked]

    def last_answer(self, seat: int) -> Mark:
        """Where the table last waited for a seat's own choice."""
        own = (Mark(number) for number, step in enumerate(self.steps) if step.asked and step.seat == seat)
        return max(own, default=START)

    def has_learnt(self, seats: Iterable[int], since: Mark) -> bool:
        """Whether any of them has since seen a new card, a hidden counter or a roll."""
        return not set(seats).isdisjoint(seat for seats in self._surprised[since.steps :] for seat in seats)

    def undo(self, times: int) -> bool:
        """Go back to where the table last waited. True if that unsees something."""
        stops = self.stops()
        if not stops:
            raise UsageFault("There is nothing to undo.")
        return self.back_to(stops[-min(times, len(stops))])

    def back_to(self, mark: Mark) -> bool:
        self._reached, stop, peeked = mark, mark.steps, self.has_learnt(self.people, mark)
        if peeked:
            self.peeks.append(Peek(len(self.steps), stop))
        self.ahead = self.steps[stop:] + self.ahead
        self.fault, self.unfit, self._retraced = None, 0, {}
        del self.steps[stop:], self._told[stop + 1 :], self._surprised[stop:]
        del self._checkpoints[stop // _CHECKPOINT + 1 :]
        self.state = self._after(stop)
        return peeked

    def redo(self, times: int) -> None:
        if not self.ahead and not self.halted:
            raise UsageFault("There is nothing to redo.")
        before, first = self.mark, self._hand_overs()
        while self.ahead or self.halted:
            asked = self.mark not in self.hurried if self.halted else self.ahead[0].asked
            if asked:
                passed = self._hand_overs() - first  # another person's turn counts once, whatever was asked in it
                if times < max(1, passed):
                    break
                times -= not passed
            if self.halted:
                self.pass_halt(asked)
            elif not self._forward():
                break
        if self.mark == before and not self.fault:
            raise UsageFault("The next choice does not fit the rules as they are now.")

    def _hand_overs(self) -> int:
        return len(self.rota.visits) if self.discreet else 0


def _worth_telling(events: Iterable[Event]) -> list[Event]:
    """A choice is kept without its menu, which would fill the memory in a long game."""
    kept = []
    for event in events:
        if event.kind == "chose":
            gist = {name: event.fields[name] for name in ("seat", "forced")}
            kept.append(event._replace(fields=gist))
        elif event.texts or event.forks:
            kept.append(event)
    return kept


def _cut(events: Sequence[Event | None], mark: Mark) -> int:
    """Where a mark stands among the events of its step."""
    if mark.choice < 0:
        return 0
    kinds, number = (("chose",), mark.choice) if mark == Mark(*mark[:2]) else (("fork", "join"), mark.fork)
    places = [place for place, event in enumerate(events) if event and event.kind in kinds]
    return places[number] if number < len(places) else len(events)


def _between(events: Sequence[Event | None], steps: int, since: Mark, until: Mark) -> slice:
    first = _cut(events, since) if steps == since.steps else 0
    return slice(first, _cut(events, until) if steps == until.steps else None)
