"""Play a step again slowly, to see the positions on its way and the choices that it made unasked."""

from typing import NamedTuple

from etchdsl.compiler import sites
from etchdsl.game import questions
from etchdsl.game.compiled import CompiledGame, Run
from etchdsl.game.events import TELLING, Reader, Wording
from etchdsl.game.parts import Event
from etchdsl.game.phrases import Phrase, Span
from etchdsl.game.state import State
from etchdsl.game.texts import eyes
from etchdsl.game.views import Viewer
from etchdsl.language.types import Base
from etchdsl.machine.backend import Words
from etchdsl.machine.instructions import NOTHING, Region
from etchdsl.machine.program import ASKED, PLAYERS, SEAT, STATUS, Channel, Status

_MOST_GLIMPSES = 500  # of the positions between the events of one step


class Forced(NamedTuple):
    """A choice that was made unasked."""

    seat: int
    wording: Wording
    answer: int
    label: Phrase  # as that seat would read it


class Moment(NamedTuple):
    cells: list[int]
    event: Event | None = None
    words: tuple[str, ...] = ()  # of a choice, for an onlooker and each seat; "" for those not told
    bare: bool = False  # of a choice: no text of the rules tells of it
    forced: Forced | None = None


def watched(game: CompiledGame) -> list[Region]:
    """The cells whose changes a seat may see happen."""
    layout = game.plan.layout
    regions = [region for stock in layout.stocks.values() for region in stock.columns]
    return [*regions, *layout.shown_to.values(), *([layout.secret] if game.rules.has_secret else [])]


class _Recorder(Reader):
    def __init__(self, run: Run) -> None:
        super().__init__(run.game, run.cells[PLAYERS.start])
        self.cells, self.moments = run.cells, [Moment(list(run.cells))]
        self._glimpses = 0
        self._described = self.wording  # a menu is listed again once it is answered, without its labels
        self._watched = [slice(region.start, region.start + region.size) for region in watched(run.game)]

    def position(self) -> list[int]:
        last, now = self.moments[-1].cells, list(self.cells)
        return last if last == now else now

    def __call__(self, number: int, words: Words) -> None:
        site, heard = self.sites[number], len(self.events)
        super().__call__(number, words)
        if isinstance(site, sites.Prompt):
            self._described = self.wording
        elif isinstance(site, sites.Choice):
            self.moments.append(self._choice(number, site, words))
        elif len(self.events) > heard and not isinstance(site, sites.Acted):
            self.moments.append(Moment(self.position(), self.events[-1]))
        elif isinstance(site, sites.Line) and self._glimpses < _MOST_GLIMPSES:
            last = self.moments[-1].cells
            if any(last[part] != list(self.cells[part]) for part in self._watched):
                self._glimpses += 1
                self.moments.append(Moment(list(self.cells)))

    def _choice(self, number: int, site: sites.Choice, words: Words) -> Moment:
        cells, event = list(self.cells), self.events[-1]
        answer, *_, hearers, covered = words
        cells[ASKED.start], cells[STATUS.start] = number, Status.ASKING.value
        told = tuple(
            "" if eyes(seat) & ~hearers else self._in_words(event, site, answer, seat, bool(covered & eyes(seat)))
            for seat in range(self.players + 1)
        )
        seat, wording, forced = cells[SEAT.start] + 1, self._described, None
        if event.fields["forced"]:
            forced = Forced(seat, wording, answer, wording.labels[answer].words(self.naming, seat))
        return Moment(cells, event, told, site.unpack(answer)[0].bare, forced)

    def _in_words(self, event: Event, site: sites.Choice, answer: int, seat: int, covered: bool) -> str:
        wording, (option, place, _) = self._described, site.unpack(answer)
        assert wording.prompt
        label = wording.labels[answer].words(self.naming, seat)
        if covered and len(site.options) == 1 and not option.parts:
            return ""
        if covered:
            label = wording.labels[answer].without(option, self._covered(option, answer))
        elif option.by_place and not wording.labels[answer].names_its_card(option, seat):
            label = wording.labels[answer].without(option, {sites.SUBJECT: questions.hidden_at(place)})
        prompt = wording.prompt.words(self.naming, seat).rstrip(":. ")
        stop = "" if label.endswith((".", "!", "?")) else "."
        if event.fields["forced"] and event.fields["seat"] == seat:
            asked = prompt if prompt.endswith(("!", "?")) else f"{prompt}."
            is_news = option.subject or option.parts  # the others are mostly such as "Pass"
            return f"{asked} Your only choice: {label}{stop}" if is_news else ""
        is_a_deed = label.spans and label.spans[0].kind == "words" and (label.spans[1:] or label.count(" ") > 1)
        if is_a_deed and not wording.prompt.holes:  # it makes sense without its question
            return f'Player {event.fields["seat"]} chooses "{label}"{stop}'
        return f'Player {event.fields["seat"]} answers "{prompt}" with {label}{stop}'

    def _covered(self, option: sites.Option, answer: int) -> dict[object, Span]:
        """What is told of an answer to those who cannot see its cards. It may be about to show them."""
        told: dict[object, Span] = {sites.SUBJECT: _cards(1)}
        for number, type in enumerate(option.parts):
            cells = self._described.parts[answer][number]
            words = Span(", ".join(self.naming.text(cell, type.item) for cell in cells), "thing")
            is_hidden = type.base is Base.CARD and not option.parts_named[number]
            told[sites.FIRST_PART + number] = _cards(len(cells)) if is_hidden else words
        return told


def _cards(count: int) -> Span:
    return Span("a card" if count == 1 else f"{count} cards", "hidden")


def retrace(state: State, answer: str | None) -> list[Moment]:
    """The step that an answer leads to or, for None, the step with which the game began."""
    run = Run(state.game, state.opening if answer is None else state.cells, TELLING | Channel.LINES)
    recorder = _Recorder(run)
    run.call("run", NOTHING, listener=recorder)
    if answer is not None:  # that only put the question again, for its words
        del recorder.moments[1:]
        run.call("run", state.find(answer).answer, listener=recorder)
    return [*recorder.moments, Moment(recorder.position())]


def halted(state: State, moment: Moment, choices: int) -> State:
    """The game at a forced choice of its latest step, after so many others. It is only to be looked at."""
    assert moment.forced
    (seat, wording, answer, _), earlier = moment.forced, state.copy()
    earlier.cells, earlier.halt = moment.cells, choices
    earlier.question = questions.question(Viewer(state.game, moment.cells, seat), wording, [answer])
    return earlier
