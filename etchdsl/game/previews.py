"""What a choice would lead to, up to the first thing that its seat does not know yet."""

from collections.abc import Sequence
from contextlib import suppress

from etchdsl.compiler import sites
from etchdsl.game.compiled import CompiledGame, Run
from etchdsl.game.events import TELLING, Reader
from etchdsl.game.parts import Preview
from etchdsl.game.phrases import Phrase, phrase
from etchdsl.game.texts import eyes
from etchdsl.game.views import Shown, Viewer
from etchdsl.machine.backend import Words
from etchdsl.machine.instructions import FAULTED
from etchdsl.machine.program import PLAYERS, SEAT, SURPRISE, UNFORESEEN, Channel

_RESTING = (sites.Line, sites.Brink, sites.Listing, sites.Ended, sites.Over)  # no statement is half done


class _Unknown(Exception):
    """Play has come to something that the seat cannot foresee."""


class _Foresight(Reader):
    """Keeps the last position that the seat could foresee, within the present phase."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.game, run.cells[PLAYERS.start])
        self.run, self.seat, self.position = run, run.cells[SEAT.start] + 1, list(run.cells)
        self._answered = self._phase_over = False

    def is_blind(self) -> bool:
        scratch = self.run.scratch
        return bool((scratch[SURPRISE.start] | scratch[UNFORESEEN.start]) & eyes(self.seat))

    def __call__(self, number: int, words: Words) -> None:
        site = self.sites[number]
        if self._answered and not self._in_hole and self.is_blind():
            raise _Unknown
        super().__call__(number, words)
        self._answered |= isinstance(site, sites.Choice)
        if isinstance(site, _RESTING) and not self._phase_over:
            self.position, self._phase_over = list(self.run.cells), isinstance(site, sites.Ended)
        if isinstance(site, sites.Listing) and self.run.cells[SEAT.start] + 1 != self.seat:
            raise _Unknown


def preview(game: CompiledGame, cells: Sequence[int], answer: int) -> Preview:
    run = Run(game, cells, TELLING | Channel.LINES)
    foresight = _Foresight(run)
    with suppress(_Unknown):
        if run.call("run", answer, listener=foresight) == FAULTED and not foresight.is_blind():
            return Preview([], [], [])
    before, after = Viewer(game, cells, foresight.seat), Viewer(game, foresight.position, foresight.seat)
    shows = [after.show(number) for number in range(len(game.rules.shows))]
    gone = [text for number, show in enumerate(shows) if show == [] for text in _texts(before.show(number))]
    if gone and any(_texts(show) and not before.show(number) for number, show in enumerate(shows)):
        gone = []
    told = [text for event in foresight.events if (text := event.text(foresight.seat))]
    return Preview([text for show in shows for text in _texts(show)], told, gone)


def _texts(show: Shown | None) -> list[Phrase]:
    texts = ((label, thing) for label, thing in show or [] if isinstance(thing, Phrase))
    return [phrase(f"{label}: ", text) if label else text for label, text in texts]
