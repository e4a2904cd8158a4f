"""Find the cards, zones or trait that someone asks to look at, as far as their seat knows them."""

from typing import NamedTuple

from etchdsl.cards.wording import words
from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game.parts import CardView, Choice, View, ZoneView
from etchdsl.language.checked import Trait
from etchdsl.session.session import Session
from etchdsl.session.short_names import short_names

_MOST_LISTED = 12


class Design(NamedTuple):
    id: str
    in_sight: CardView | None  # the card as it is now, if just one copy is meant


def look_up(session: Session, name: str) -> View | Trait | list[ZoneView | Design]:
    """The name `all` gives the whole view, and an answer's number gives its card."""
    game, view, menu = session.game, session.state.view(session.viewer), session.menu
    wanted = _plain(name).removeprefix("at ").strip()
    if wanted in ("all", "table"):
        return view
    if menu and (choice := menu.items.get(wanted)):
        if not isinstance(choice, Choice) or choice.card is None:
            raise UsageFault(f"Answer {wanted} is not about a card that you know.")
        return [Design(choice.card.id, choice.card)]
    shown = [(label, card) for label, card in view.shown if isinstance(card, CardView)]
    in_sight = [card for _, card in shown]
    in_sight += [card for zone in view.zones for card in zone.cards if card]
    if labelled := [card for label, card in shown if _plain(label) == wanted]:
        return [_design(card.id, in_sight) for card in labelled]
    own = {member for member, square in game.naming.own_squares.items() if square == (view.seat, wanted)}
    if zones := [z for z in view.zones if wanted in (_plain(z.name), _plain(str(z.owner))) or z.owner in own]:
        return [*zones]
    names = {id: [_plain(id), title.casefold()] for id, title in game.naming.titles.items()}
    for id, short in short_names(game).items():
        names[id] += [short.code.casefold()] if short.code and id in names else []
    traits = {_plain(trait.name): trait for trait in game.rules.traits.values()}
    found = [id for id in names if wanted in names[id]]
    if not found and wanted in traits:
        return traits[wanted]
    if not found:
        partly = [id for id in names if any(wanted in each for each in names[id])]
        found = [id for id in partly if any(card.id == id for card in in_sight)] or partly
    if len(found) > 1:
        titles = ", ".join(game.naming.titles[id] for id in found[:_MOST_LISTED])
        raise UsageFault(f"Which one? {titles}{', and more' if found[_MOST_LISTED:] else ''}")
    if not found:
        known = [each for spellings in names.values() for each in spellings]
        hint = suggest(wanted, [*known, *traits, *(zone.name for zone in view.zones)], " ")
        raise UsageFault(f'There is no card, zone or trait called "{name}". {hint}'.strip())
    return [_design(found[0], in_sight)]


def _plain(name: str) -> str:
    return words(name).casefold()


def _design(card_id: str, in_sight: list[CardView]) -> Design:
    copies = [card for card in in_sight if card.id == card_id]
    return Design(card_id, copies[0] if len({card.key for card in copies}) == 1 else None)
