"""Find texts and lists that do what the manual says, but hardly what their writer meant."""

import re

from etchdsl.diagnostics import Fix, nearest
from etchdsl.language import checked
from etchdsl.language.checker.flows import Flows
from etchdsl.language.checker.scope import World
from etchdsl.language.effects import variables_in
from etchdsl.language.formulas import holder_of, origins
from etchdsl.language.types import Base
from etchdsl.language.walk import reach


def check_misreadings(flows: Flows) -> None:
    for part in flows.in_rules:
        if isinstance(part, checked.Apply) and part.operator in ("is", "is in"):
            one, other = part.arguments
            for text in reach([other], origins) if one.type.base is Base.TEXT else []:
                _texts(flows.world, one, text)
                _texts(flows.world, text, one)
    if any(card.copies > 1 for card in flows.world.cards.values()):
        _lists_of_ids(flows)


def _texts(world: World, figure: checked.Expr, text: checked.Expr) -> None:
    """`card.kind is "Spell"`, where the sheet says "spell". A text that is like none may be of cards that were cut."""
    if text.type.base is not Base.TEXT or not isinstance(text, checked.Const) or text.value is None:
        return
    match figure:
        case checked.Figure(field=field) if field not in world.rules.changed_fields:
            what, known = field.name, world.texts_on_cards.get(field, [])
        case checked.Apply(operator="name", arguments=[card]):
            what, known = "name", world.texts_on_cards.get(card.type.name, [])
        case _:
            return
    words = list(world.rules.texts)[text.value]
    others = [each for each in dict.fromkeys(known) if each != words]
    twin = next((each for each in others if _letters(each) == _letters(words)), None)
    if words in known and twin and twin not in world.rules.texts and what != "name":
        message = f'some cards have the {what} "{twin}", which does not match "{words}"'
        world.doubt(text, message, "Spell it one way on all the cards, or make it a `kind`, which ignores letter case.")
    elif words and words not in known:
        message, close = f'no card\'s {what} is "{words}"', twin or nearest(words, others)
        hint = Fix(f'Did you mean "{close}"?', f'"{close}"') if close else "A text must match to the letter."
        if twin or (close and _is_slip(words, close)):
            world.doubt(text, message, hint)
        else:
            world.report.warning(text.place, message, hint)


def _letters(text: str) -> str:
    return re.sub(r"(?<=\w)[\s_-]+(?=[^\W\d])", "", text.strip()).casefold()


def _is_slip(written: str, known: str) -> bool:
    """One letter also tells "ice" from "ace", and "Tier 2" from "Tier 3"."""
    pairs = zip(written.casefold().split(), known.casefold().split(), strict=False)
    return all(one == other or (len(one) > 4 and one.isalpha() and one[0] == other[0]) for one, other in pairs)


def _lists_of_ids(flows: Flows) -> None:
    """`item([wolf, drake], 2)` is the second wolf, and a wolf that is rolled from that list is just one of them."""
    world, calls = flows.world, [part for part in flows.in_rules if isinstance(part, checked.Apply)]
    brought_in = variables_in([call.arguments[0] for call in calls if call.operator == "spare"])  # as in `new kind`
    sought = {holder_of(side) for call in calls if call.operator in ("is", "is in") for side in call.arguments}
    moves = (part for part in flows.in_rules if isinstance(part, checked.Put | checked.Turn | checked.Remove))
    sought -= flows.feeding([cards for move in moves for cards in move.cards], lambda cards: reach([cards], origins))
    for part in flows.in_rules:
        match part:
            case checked.Apply(operator="item", arguments=[cards, _]):
                pass
            case checked.Roll(source=cards) | checked.ForEach(source=cards) if part.variable in brought_in:
                pass
            case checked.Roll(source=cards) | checked.Over(operator="all", source=cards) if part.variable in sought:
                pass
            case _:
                continue
        lists = reach([cards], lambda expr: _handed(flows, expr))
        written = (item for each in lists if isinstance(each, checked.Apply) for item in each.arguments)
        if design := next(filter(None, map(_design_of, written)), None):
            message = f"this list holds all {design.copies} copies of `{world.quote(design)}`, and each counts here"
            words = world.quote(cards)
            hint = f"For one of each card, write `one_of_each({words})`. "
            hint += f"For every copy, write `every {cards.type.name} where it is in {words}`."
            world.doubt(cards, message, hint)


def _handed(flows: Flows, cards: checked.Expr) -> list[checked.Expr]:
    """The lists that a name or a value stands for."""
    holder = holder_of(cards)
    return flows.given.get(holder, []) if holder and cards.type.many else []


def _design_of(item: checked.Expr) -> checked.Design | None:
    """The id that has brought its copies into a list."""
    match item:
        case checked.Over(item=checked.Apply(operator="copy of", arguments=[_, checked.Design() as design])):
            return design if design.place == item.place else None
    return None
