"""What a choice would lead to, up to the first thing that its seat does not know yet."""

from collections.abc import Sequence

from etchdsl.game.compiled import CompiledGame
from etchdsl.game.events import Reader
from etchdsl.game.foresight import foresee
from etchdsl.game.parts import CardView, Choice, Preview
from etchdsl.game.phrases import Phrase, merged, phrase
from etchdsl.game.plays import Step
from etchdsl.game.views import Shown, Viewer
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.program import PLAYERS, SEAT

_DEARER = 4  # to word every end of a play, than to find the best


def preview(game: CompiledGame, cells: Sequence[int], choice: Choice, effort: int) -> Preview:
    """`effort` is how many further answers may be tried."""
    reader, seat = Reader(game, cells[PLAYERS.start]), cells[SEAT.start] + 1
    foreseen = foresee(game, cells, choice.answer, reader)
    if foreseen is None:
        return Preview([], [], [])
    ends, caveat = _ends(Step(game, seat, foreseen), effort)
    before, viewers = Viewer(game, cells, seat), (Viewer(game, end.foreseen.position, seat) for end in ends)
    # For each `show` line, what it gives at each end.
    shows = list(zip(*(viewer.shows() for viewer in viewers), strict=True))
    pairs = list(zip(before.shows(), shows, strict=True))
    gone = [text for now, then in pairs if all(each == [] for each in then) for text in _texts(now)]
    if any(not now and any(map(_texts, then)) for now, then in pairs):
        gone = []
    shown = [text for then in shows for text in _summed_up(then)]
    told = [text for event in reader.events if (text := event.text(seat))]
    card = choice.card and _relevelled(Viewer(game, foreseen.position, seat), choice.card)
    return Preview(shown, told, gone, caveat, card, foreseen.cut_short, len(ends))


def _ends(first: Step, effort: int) -> tuple[list[Step], str]:
    """Those of which the preview speaks, and how it should be taken."""
    shows = first.game.rules.shows
    if effort and any(show.is_aim for show in shows):
        every = first.ends(effort, aiming=True)
        ends = every or first.good_ends(effort)
        if ranked := [end for end in ends if end.merit is not None]:
            best = max(ranked, key=lambda end: end.merit or 0)
            is_sure = every and not any(end.foreseen.cut_short for end in every)
            return [best], "" if every and len(every) == 1 else "at best" if is_sure else "can reach"
    if effort and any(isinstance(show.thing, checked.Text) or show.thing.type.base is not Base.CARD for show in shows):
        every = first.ends(effort // _DEARER)
        return (every, "") if every else ([first], "so far")
    return [first], ""


def _summed_up(ends: Sequence[Shown | None]) -> list[Phrase]:
    texts = [text for end in ends for text in _texts(end)]
    if not texts:
        return []
    return [phrase("" if len(texts) == len(ends) else "perhaps ", merged(texts))]


def _texts(show: Shown | None) -> list[Phrase]:
    texts = ((label, thing) for label, thing in show or [] if isinstance(thing, Phrase))
    return [phrase(f"{label}: ", text) if label else text for label, text in texts]


def _relevelled(after: Viewer, card: CardView) -> CardView | None:
    if card.level is None:
        return None
    type = Type(Base.CARD, card.type)
    cell = [piece.key for piece in after.game.plan.tables.pieces[card.type]].index(card.key)
    then = after.card(cell, type)
    return then if after.knows(cell, type) and then.level != card.level else None
