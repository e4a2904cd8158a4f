"""Answer `look` and `hint`. Neither changes the game, or tells a seat what it cannot know."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from etchdsl.diagnostics import UsageFault, counted, suggest
from etchdsl.game import State
from etchdsl.game.faces import as_printed
from etchdsl.game.parts import CardView, View, ZoneView
from etchdsl.terminal import cards
from etchdsl.terminal.cards import Painter, counter_name
from etchdsl.terminal.lettering import (
    ACCENT,
    DOT,
    MARK,
    QUIET,
    STRONG,
    Lines,
    beside,
    headed,
    labelled,
    spoken,
    text,
    tinted,
    wrap,
)
from etchdsl.terminal.menu import Menu
from etchdsl.terminal.reasons import where

if TYPE_CHECKING:
    from etchdsl.bots import Estimate


def look(painter: Painter, state: State, seat: int, words: str, menu: Menu | None, width: int) -> Lines:
    game, view, wanted = state.game, state.view(seat), spoken(words.casefold()).removeprefix("at ").strip()
    if wanted in ("all", "table"):
        return _everything(painter, view, width)
    in_sight = [(spoken(label).casefold(), card) for label, card in view.shown if isinstance(card, CardView)]
    in_sight += [("", card) for zone in view.zones for card in zone.cards if card]
    if menu and (choice := menu.keys.get(wanted)):
        if choice.card is None:
            raise UsageFault(f"Answer {wanted} is not about a card.")
        return _card(painter, choice.card.id, [choice.card], width)
    zones = [zone for zone in view.zones if wanted in (spoken(zone.name).casefold(), spoken(zone.owner).casefold())]
    labelled_cards = [card for label, card in in_sight if label == wanted]
    if zones and not labelled_cards:
        return [line for zone in zones for line in _zone(painter, zone, state.players, width)]
    every = [card for listed in game.cards.by_type.values() for card in listed if card.copies]
    names = {card.id: [spoken(card.id).casefold(), game.naming.titles[card.id].casefold()] for card in every}
    traits = {spoken(name).casefold(): trait for name, trait in game.rules.traits.items()}
    found = [card.id for card in labelled_cards] or [id for id in names if wanted in names[id]]
    if not found and wanted in traits:
        trait = traits[wanted]
        return cards.trait_lines(trait.name, trait.text, width) + [text(f"  {where(trait.place)}", QUIET)]
    if not found:
        partly = [id for id in names if any(wanted in name for name in names[id])]
        found = [id for id in partly if any(card.id == id for _, card in in_sight)] or partly
    if len(found) > 1 and not labelled_cards:
        titles = [game.naming.titles[id] for id in found]
        raise UsageFault("Which one? " + ", ".join(titles[:12]) + (", and more" if titles[12:] else ""))
    if not found:
        known = [*(name for each in names.values() for name in each), *traits, *(zone.name for zone in view.zones)]
        raise UsageFault(f'There is no card, zone or trait called "{words}". {suggest(wanted, known, " ")}'.strip())
    return [line for id in found for line in _card(painter, id, [c for _, c in in_sight if c.id == id], width)]


def _card(painter: Painter, card_id: str, in_sight: list[CardView], width: int) -> Lines:
    faces = as_printed(painter.game, card_id)
    now = in_sight[0] if len({card.key for card in in_sight}) == 1 else None
    pictures = [painter.whole(now if now and now.level == face.level else face) for face in faces]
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
    texts = cards.power_lines([power for picture in pictures for power in picture.powers], width)
    return [*wrap(tinted(faces[0].name, STRONG) + text(f"  {card_id}", QUIET), width), *drawn, *texts]


def _owned(owner: str | int | None, name: str, players: int) -> str:
    if owner is None or (isinstance(owner, int) and players == 1):
        return spoken(name)
    return f"Player {owner}'s {spoken(name)}" if isinstance(owner, int) else f"{spoken(owner)} {spoken(name)}"


def _pictures(painter: Painter, zone: ZoneView) -> list[cards.Picture]:
    return cards.stacked([painter.picture(card, on_top=True) for card in zone.cards])


def _zone(painter: Painter, zone: ZoneView, players: int, width: int) -> Lines:
    order = {"pile": ", from the top", "line": ", from the front"}.get(zone.shape, "") * any(zone.cards)
    heading = text(_owned(zone.owner, zone.name, players), STRONG)
    size = text(f": {counted(len(zone.cards), 'card')}{order}")
    if not any(zone.cards):
        return [heading + size + (", face down" if zone.cards else "")]
    pictures = _pictures(painter, zone)
    if not any(picture.entries for picture in pictures):
        return cards.named(heading + size, pictures, width, zone.shape != "zone")
    rows = [line for line in cards.listed(Text(), pictures, width) if line.plain.strip()]
    rows += cards.prose_lines(pictures, width)
    return [heading + size, *rows, *painter.legend(pictures, width)]


def _everything(painter: Painter, view: View, width: int) -> Lines:
    players = max([1, *(thing.owner for thing in [*view.zones, *view.counters] if isinstance(thing.owner, int))])  # type: ignore[attr-defined]
    lines = headed(text("phases", STRONG), [text(spoken(phase)) for phase in view.phases], width, text(" › ", QUIET))
    for zone in view.zones:
        heading = text(_owned(zone.owner, zone.name, players), STRONG) + f" ({len(zone.cards)})"
        lines += cards.named(heading, _pictures(painter, zone), width, zone.shape != "zone") if zone.cards else []
    for owner in dict.fromkeys(counter.owner for counter in view.counters):
        pieces = [labelled(counter_name(each), each.text) for each in view.counters if each.owner == owner]
        lines += headed(text(_owned(owner, "counters", players), STRONG), pieces, width, DOT)
    return lines + [line for name, words in view.in_force for line in cards.trait_lines(name, words, width)]


def hint(menu: Menu, seed: int, bot: str, width: int) -> Lines:
    from etchdsl import bots

    if len(menu.keys) == 1:
        return [text("There is only this one answer.")]
    by_entry: dict[str, Estimate] = {}
    for estimate in bots.hint(menu.state, seed, bot):
        by_entry.setdefault(menu.key(estimate.choice), estimate)
    weighed = list(by_entry.values())
    best = weighed[:3]
    answers = [text(f" {menu.key(each.choice)} ", ACCENT) + tinted(menu.entry(each.choice).label) for each in best]
    standings = [_standing(each, weighed) for each in best]
    rows = beside([answers, [text(words, QUIET if n else MARK) for n, words in enumerate(standings)]], "  ")
    return [text("Best first, from what you can know:"), *(line for row in rows for line in wrap(row, width))]


def _standing(estimate: Estimate, weighed: Sequence[Estimate]) -> str:
    """The bots' aim has no unit, so a gap in it is set against the gap between the best answer and the worst."""
    outlook, best = estimate.outlook, weighed[0].outlook
    aims = [each.outlook.aim for each in weighed if each.outlook.aim is not None]
    if estimate is weighed[0]:
        rank = "the best"
    elif (outlook.won, outlook.lost, outlook.aim, outlook.lead) == (best.won, best.lost, best.aim, best.lead):
        rank = "as good"
    elif outlook.aim is None or best.aim is None or outlook.aim >= best.aim or outlook.lead is not None:
        rank = "worse"
    elif outlook.aim == min(aims):
        rank = "the worst" if len(weighed) > 2 else "worse"
    else:
        share = (best.aim - outlook.aim) / (best.aim - min(aims))
        rank = "nearly as good" if share < 0.1 else "a little worse" if share < 0.35 else "much worse"
    if outlook.aim is None or outlook.lead is not None:
        return f"{rank}: {estimate.text}"
    ends = [f"{word} {share:.0%}" for word, share in (("wins", outlook.won), ("loses", outlook.lost)) if share]
    return ": ".join(filter(None, [rank, ", ".join(ends)]))
