"""Warn of rules that do what the manual says, but hardly what their writer meant.

Most take one copy of a card for all of them, or all for one.
"""

from collections.abc import Iterator

from etchdsl.diagnostics import nearest
from etchdsl.language import checked
from etchdsl.language.checker.copies import holds_first_copies
from etchdsl.language.checker.flows import Flows
from etchdsl.language.checker.scope import World
from etchdsl.language.effects import blocks_of, variables_in
from etchdsl.language.formulas import holder_of, identity, origins, unfiltered
from etchdsl.language.types import Base
from etchdsl.language.walk import Part, children, reach, walk

_BY_NAME = "To match any copy, compare names: `other.name is {}.name`."
# After one of these, each card is where it was.
_STILL = checked.Let | checked.If | checked.Record | checked.Reveal | checked.Pick | checked.Roll | checked.Ending


def warn_of_misreadings(flows: Flows) -> None:
    world = flows.world
    copied = {card.type for card in world.cards.values() if card.copies > 1}
    for part in flows.in_rules:
        if isinstance(part, checked.Apply) and part.operator == "is":
            _texts(world, *part.arguments)
            _texts(world, *reversed(part.arguments))
        elif isinstance(part, checked.Apply) and part.operator == "is in" and part.arguments[0].type.base is Base.TEXT:
            for text in origins(part.arguments[1]):
                _texts(world, part.arguments[0], text)
    if copied:
        _lists_of_ids(flows)
        for card, cards, later in _items_of_lists(flows):
            if card.type.name in copied and not card.any_copy:
                _first_copy(flows, card, cards, later)
                _two_places(world, card, cards, later)


def _texts(world: World, figure: checked.Expr, text: checked.Expr) -> None:
    """`card.kind is "Spell"`, where the sheet says "spell"."""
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
    if words and words not in known:
        close = nearest(words, known)
        hint = f'Did you mean "{close}"?' if close else "A text must match to the letter."
        world.report.warning(text.place, f'no card\'s {what} is "{words}"', hint)


def _lists_of_ids(flows: Flows) -> None:
    """`item([wolf, drake], 2)` is the second wolf."""
    world = flows.world
    spares = (
        part.arguments[0] for part in flows.in_rules if isinstance(part, checked.Apply) and part.operator == "spare"
    )
    for_their_names = variables_in(list(spares))  # as in `new kind`
    for part in flows.in_rules:
        match part:
            case checked.Apply(operator="item", arguments=[cards, _]):
                pass
            case checked.Roll(source=cards) | checked.ForEach(source=cards) if part.variable in for_their_names:
                pass
            case _:
                continue
        lists = reach([cards], lambda expr: _handed(flows, expr))
        written = (item for each in lists if isinstance(each, checked.Apply) for item in each.arguments)
        if design := next(filter(None, map(_design_of, written)), None):
            message = f"this list holds all {design.copies} copies of `{world.quote(design)}`, and each counts here"
            hint = f"For one of each card, write `one_of_each({world.quote(cards)})`."
            world.report.warning(cards.place, message, hint)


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


def _first_copy(flows: Flows, card: checked.Variable, cards: checked.Expr, later: object) -> None:
    """Such a comparison is refused where `one_of_each` stands in sight. Here the list has come through a name."""
    lists = reach([cards], lambda expr: [expr.origin] if isinstance(expr, checked.Over) else _handed(flows, expr))
    if card.first_copy or not any(map(holds_first_copies, lists)):
        return
    for part in walk(later):
        if isinstance(part, checked.Expr) and _place_sought(part, card):
            message = f"`{card.name}` comes from `one_of_each`, so this misses its other copies"
            flows.world.report.warning(part.place, message, _BY_NAME.format(card.name))


def _items_of_lists(flows: Flows) -> Iterator[tuple[checked.Variable, checked.Expr, object]]:
    """Each name for an item of a list, with that list and with the rules that follow."""
    for part in flows.in_rules:
        match part:
            case checked.Over():
                yield part.variable, part.source, part.item
            case checked.ForEach():
                yield part.variable, part.source, part.body
            case checked.Branch(variables=[card], sources=[cards]):
                yield card, cards, [part.requirements, part.body]
    for block in blocks_of(flows.world.rules):
        for at, step in enumerate(block):
            if isinstance(step, checked.Pick) and not step.amount:
                yield step.result, step.menu.branches[0].sources[0], block[at + 1 :]


def _two_places(world: World, card: checked.Variable, cards: checked.Expr, later: object) -> None:
    """`choose card from hand`, and then `card is in opponent.hand`, asks for one card in two places."""
    place = unfiltered(cards)[0]
    if not isinstance(place, checked.Held):
        return
    for part in _before_any_move(later):
        other = _place_sought(part, card)
        if isinstance(part, checked.Expr) and isinstance(other, checked.Held) and _are_apart(place, other):
            here, there = world.quote(place), world.quote(other)
            message = f"`{card.name}` is one particular card in `{here}`, so this misses its copies in `{there}`"
            world.report.warning(part.place, message, _BY_NAME.format(card.name))


def _before_any_move(later: object) -> Iterator[Part]:
    for part in walk(later):
        is_counter = isinstance(part, checked.Assign) and part.target.type.base in (Base.NUMBER, Base.FLAG)
        asks = isinstance(part, checked.Menu) and not part.label  # an answer that a trait offers may do anything
        if isinstance(part, checked.Statement) and not (isinstance(part, _STILL) or is_counter or asks):
            yield from walk([each for each in children(part) if isinstance(each, checked.Expr)])
            return
        yield part


def _place_sought(part: Part, card: checked.Variable) -> checked.Expr | None:
    """The list in `card is in LIST`, or in `LIST where it is card`."""
    match part:
        case checked.Apply(operator="is in", arguments=[checked.Local() as sought, cards]) if sought.variable is card:
            return cards
        case checked.Over(
            item=checked.Apply(operator="is", arguments=[checked.Local() as one, checked.Local() as other])
        ):
            return part.source if {one.variable, other.variable} == {card, part.variable} else None
    return None


def _are_apart(one: checked.Held, other: checked.Held) -> bool:
    if one.holding is not other.holding:
        return True
    return bool(one.owner and other.owner) and identity(one) != identity(other)
