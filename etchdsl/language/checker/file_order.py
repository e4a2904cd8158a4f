"""Warn where the order of the card file surely reaches play, since a `zone` lists its cards in that order.

`first` of a zone is left alone: as a rule the zone holds one card then, or only copies of one.
"""

from collections.abc import Iterator

from etchdsl.diagnostics import Report
from etchdsl.language import checked
from etchdsl.language.effects import own_steps
from etchdsl.language.formulas import is_player, unfiltered
from etchdsl.language.types import Base
from etchdsl.language.walk import Part


def warn_of_file_order(parts: list[Part], report: Report) -> None:
    for cards, zone, what in _orders(parts):
        message = f"the order of the card file decides {what}, so reordering it may change the odds"
        hint = f"Declare `{zone.name}` as a `line`, which keeps its cards in the order in which they came."
        report.warning(cards.place, message, hint)


def _orders(parts: list[Part]) -> Iterator[tuple[checked.Expr, checked.Zone, str]]:
    by_place = (part for part in parts if isinstance(part, checked.Apply) and part.operator in ("first", "top"))
    drawn = {held.holding for part in by_place if isinstance(held := part.arguments[0], checked.Held)}
    shuffled = {part.zone.holding for part in parts if isinstance(part, checked.Shuffle)}
    for step in parts:
        if isinstance(step, checked.ForEach) and (zone := _listed_openly(step.source, to_the_player=True)):
            if any(isinstance(each, checked.Menu) for each in own_steps(step.body)):
                yield step.source, zone, "which of these cards is asked about first"
        elif isinstance(step, checked.Put) and isinstance(pile := step.zone.holding, checked.Zone):
            keeps_its_order = pile.shape == "pile" and pile in drawn and (step.under or pile not in shuffled)
            for cards in step.cards if keeps_its_order else []:
                if zone := _listed_openly(cards):
                    yield cards, zone, f"how these cards lie in `{pile.name}`"


def _listed_openly(cards: checked.Expr, to_the_player: bool = False) -> checked.Zone | None:
    """The zone behind a list, unless its cards are taken in a secret order or are all copies of one."""
    held, filters = unfiltered(cards)
    if not cards.type.many or not isinstance(held, checked.Held) or not isinstance(zone := held.holding, checked.Zone):
        return None
    if zone.shape != "zone" or any(_names_a_card(each.item) for each in filters):
        return None
    is_own = to_the_player and zone.visibility in ("owner", "team") and is_player(held.owner)
    return zone if zone.visibility == "visible" or is_own else None


def _names_a_card(test: checked.Expr) -> bool:
    match test:
        case checked.Apply(operator="is" | "copy of", arguments=[checked.Local() as card, _]):
            return card.type.base is Base.CARD
    return False
