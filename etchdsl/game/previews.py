"""What a choice would lead to, up to the first thing that its seat does not know yet."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from etchdsl.game.notes import Notes, Words, eyes
from etchdsl.game.parts import CardView, Preview
from etchdsl.game.phrases import Phrase, phrase
from etchdsl.game.views import Viewer
from etchdsl.machine.instructions import FAULTED
from etchdsl.machine.program import SEAT, SURPRISE, Channel

if TYPE_CHECKING:
    from etchdsl.game.state import State


class _Unknown(Exception):
    """Play has come to something that the seat cannot foresee."""


def preview(state: State, answer: int) -> Preview:
    game, cells, seat = state.game, list(state.cells), state.cells[SEAT.start] + 1
    scratch = state.prepare(Channel.RECORDS | Channel.CHOICES | Channel.TEXT | Channel.READS | Channel.LINES)
    notes = Notes(game, cells, scratch)
    foreseen, chosen, phase_over = state.cells, False, False

    def listen(site: int, words: Words) -> None:
        nonlocal foreseen, chosen, phase_over
        kind = game.plan.sites[site].kind
        if chosen and (scratch[SURPRISE.start] | notes.dark) & eyes(seat):
            raise _Unknown
        if kind == "menu" and cells[SEAT.start] + 1 != seat:
            foreseen = foreseen if phase_over else list(cells)
            raise _Unknown
        notes(site, words)
        if kind == "chose" and not chosen:
            chosen, notes.dark = True, 0
        if kind in ("line", "menu", "ended", "over") and not phase_over:
            foreseen, phase_over = list(cells), kind == "ended"

    with suppress(_Unknown):
        if game.interpreter.call("run", cells, scratch, answer, listener=listen) == FAULTED:
            return Preview([], [], [])
    before, after = Viewer(game, state.cells, seat), Viewer(game, foreseen, seat)
    shows = [after.show(number) for number in range(len(game.rules.shows))]
    shown = [text for show in shows for text in _texts(show)]
    gone = [text for number, show in enumerate(shows) if show == [] for text in _texts(before.show(number))]
    if gone and any(_texts(show) and not before.show(number) for number, show in enumerate(shows)):
        gone = []
    return Preview(shown, [text for event in notes.events if (text := event.text(seat))], gone)


def _texts(show: list[tuple[str, Phrase | CardView]] | None) -> list[Phrase]:
    return [phrase(f"{label}: ", thing) if label else thing for label, thing in show or [] if isinstance(thing, str)]
