"""Draw what `look` finds."""

from functools import partial

from rich.text import Text

from etchdsl.cards.wording import words
from etchdsl.diagnostics import counted
from etchdsl.game.names import counter_words
from etchdsl.game.parts import View, ZoneView
from etchdsl.language import notation
from etchdsl.session.lookup import Design, look_up
from etchdsl.session.session import Session
from etchdsl.terminal import cards
from etchdsl.terminal.lettering import DOT, QUIET, STRONG, Lines, headed, labelled, text, tinted, wrap
from etchdsl.terminal.pictures import Painter, Picture, arranged, back_marks, painter_of, stacked, worth_showing
from etchdsl.terminal.reasons import where

_ORDERS = {"pile": ", from the top", "line": ", from the front"}


def look(session: Session, name: str, width: int) -> Lines:
    found, painter = look_up(session, name), painter_of(session.game)
    if isinstance(found, View):
        return _everything(painter, found, width)
    if not isinstance(found, list):
        place = text(f"  {where(found.place)}", QUIET)
        icons = session.game.schema.icons
        runs = notation.runs(found.text, icons)
        return [*cards.trait_lines(found.name, notation.unmarked(runs, icons), width, runs), place]
    lines = []
    for thing in found:
        if isinstance(thing, Design):
            lines += _card(painter, thing, width)
        else:
            lines += _zone(painter, thing, session.viewer, width)
    return lines


def _card(painter: Painter, design: Design, width: int) -> Lines:
    card_id, now = design
    faces = [painter.printed(card_id, level) for level in painter.faces.cards[card_id].faces]
    pictures = [painter.whole(now) if now and now.level == face.level else face for face in faces]
    if len(faces) == 1:
        return cards.panels([(card_id, pictures[0])], width)
    levels = [
        picture._replace(
            name=f"level {picture.level}",
            short_name=f"level {picture.level}",
            level=None,
            marks=["now", *picture.marks] if now and now.level == picture.level else [],
        )
        for picture in pictures
    ]
    drawn = cards.framed(Text(), levels, width, most_rows=len(levels)) or []
    texts = cards.legend([trait for picture in pictures for trait in picture.traits], width)
    heading = tinted(faces[0].name, STRONG) + text(f"  {card_id}", QUIET)
    return [*wrap(heading, width), *drawn, *texts]


def _pictures(painter: Painter, zone: ZoneView) -> list[Picture]:
    pictures = painter.lying(zone, on_top=True)
    return arranged(zone, pictures) if zone.backs and _has_faces(zone) else stacked(pictures)


def _has_faces(zone: ZoneView) -> bool:
    """Whether there is more to see of it than its size."""
    return any(zone.cards) or any(map(back_marks, zone.backs))


def _zone(painter: Painter, zone: ZoneView, seat: int, width: int) -> Lines:
    order = _ORDERS.get(zone.shape, "") if _has_faces(zone) else ""
    heading = text(painter.game.naming.owned(zone.owner, words(zone.name), seat), STRONG)
    size = text(f": {counted(len(zone.cards), 'card')}{order}")
    if not _has_faces(zone):
        return [heading + size + (", face down" if zone.cards else "")]
    pictures = _pictures(painter, zone)
    if not any(picture.slots or picture.prose for picture in pictures):
        return cards.named(heading + size, pictures, width, zone.shape != "zone")
    rows = [line for line in cards.listed(Text(), pictures, width) if line.plain.strip()]
    rows += cards.prose_lines(pictures, width)
    return [heading + size, *rows, *cards.legend(painter.legend(pictures), width)]


def _everything(painter: Painter, view: View, width: int) -> Lines:
    phases, owned = [text(words(phase)) for phase in view.phases], partial(painter.game.naming.owned, reader=view.seat)
    lines = headed(text("phases", STRONG), phases, width, text(" › ", QUIET))
    for team, seats in view.teams.items():
        members = [text(f"Player {seat}") for seat in seats]
        lines += headed(text(f"team {words(team)}", STRONG), members, width, DOT)
    for zone in view.zones:
        if zone.cards:
            heading = text(owned(zone.owner, words(zone.name)), STRONG) + f" ({len(zone.cards)})"
            lines += cards.named(heading, _pictures(painter, zone), width, zone.shape != "zone")
    squares = {member for grid in view.grids for row in grid.rows for member in row}
    counters = [counter for counter in view.counters if counter.owner not in squares or worth_showing(counter)]
    for owner in dict.fromkeys(counter.owner for counter in counters):
        pieces = [labelled(counter_words(c.name), c.text) for c in counters if c.owner == owner]
        lines += headed(text(owned(owner, "counters"), STRONG), pieces, width, DOT)
    for name, wording in view.in_force:
        lines += cards.trait_lines(name, wording, width)
    return lines
