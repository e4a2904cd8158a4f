"""Check examples."""

from collections import Counter

from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import idioms, names, statements
from etchdsl.language.checker.card_types import literal_number
from etchdsl.language.checker.expressions import expect, expression
from etchdsl.language.checker.mismatches import fit
from etchdsl.language.checker.scope import Scope, World, scope_of
from etchdsl.language.types import FLAG, NUMBER, Base, Presence, Type


def check_example(world: World, source: syntax.Example) -> checked.Example:
    example = checked.Example(source.title.raw, source.title.place)
    scope = scope_of(world, example)
    scope.in_example = True
    placed: Counter[str] = Counter()
    for given in source.givens:
        _given(scope, given, example, placed)
    example.statements = statements.block(scope, source.body)
    example.script = [_step(scope, step) for step in source.script]
    world.bodies.append(example)
    return example


def _given(scope: Scope, source: syntax.Given, example: checked.Example, placed: Counter[str]) -> None:
    world, word = scope.world, source.target.text if isinstance(source.target, syntax.Name) else ""
    if word == "rolls" and word not in world.names:
        example.rolls += [literal_number(world, value) or 0 for value in source.values]
        return
    if word in ("seed", "game_number") and word not in world.names:
        for extra in source.values[1:2]:
            world.error(extra, f"`{word}` holds only one thing", "Give it a single value.")
        setattr(example, word, literal_number(world, source.values[0]) or 0)
        return
    target = expression(scope, source.target)
    if isinstance(target, checked.Held) and isinstance(target.holding, checked.Zone):
        _place_cards(scope, source, target, example, placed)
    elif len(source.values) > 1 and target.type.base is not Base.UNKNOWN:
        message = f"`{world.quote(target)}` holds only one thing"
        world.error(source.values[1], message, "Give it a single value.")
    elif word == "players" or word in world.rules.options:
        value = expect(scope, source.values[0], target.type)
        if isinstance(value, checked.Const):
            example.options[word] = value.value
        else:
            message = "an option is given a plain value"
            world.error(value, message, "Write a number, true, false or a name.")
    elif not idioms.said_of_one(scope, source.target, source.values[0], target.type, "given"):
        change = syntax.Change(source.place, "set", source.target, source.values[0], None, None, None)
        example.givens += statements.block(scope, [change])


def _place_cards(
    scope: Scope, source: syntax.Given, zone: checked.Held, example: checked.Example, placed: Counter[str]
) -> None:
    """A card that is named again is its next copy."""
    world = scope.world
    if zone.holding.owner and not zone.owner:
        message = "cards are given to one zone at a time"
        world.error(source.target, message, f"Write seat(1).{zone.holding.name}.")
    if idioms.ids_as_numbers(world, source.values):
        return
    cards = []
    for value in source.values:
        card_id, copy, level = _card_words(value)
        if card_id == "nothing":
            continue
        if idioms.is_word(scope, value, "empty"):
            world.error(value, "in an example, every place starts empty", "Leave out this line.")
            continue
        if card_id is None or card_id in world.names:
            expr = expression(scope, value)
            cards.append(fit(world, expr, zone.type if expr.type.many else zone.type.item))
            continue
        placed[card_id] = placed[card_id] + 1 if copy is None else copy
        card = fit(world, names.card_constant(world, value, card_id, placed[card_id]), zone.type.item)
        cards.append(card)
        if level is not None and card.type.base is Base.CARD:
            if level not in (world.schema.card_types[card.type.name].levels or ()):
                message = f"`{card_id}` has no level {level}"
                world.error(value, message, "Use a level that the card has.")
            target = checked.Apply(value.place, NUMBER, "level", [card])
            number = checked.Const(value.place, NUMBER, level)
            example.givens.append(checked.Assign(value.place, "set", target, number))
    if cards:
        example.stacked.setdefault(zone.holding, source.place)
    is_pile = isinstance(zone.holding, checked.Zone) and zone.holding.shape == "pile"
    example.givens.append(checked.Put(source.place, cards, zone, is_pile, False))


def _card_words(source: syntax.Expr) -> tuple[str | None, int | None, int | None]:
    """A card's id, copy and level. An id that is no plain word is written in quotes."""
    match source:
        case syntax.CardName():
            return source.id, source.copy, source.level
        case syntax.Name():
            return source.text, None, None
        case syntax.Text():
            rest, _, level = source.raw.partition("@")
            card_id, _, copy = rest.partition("~")
            return card_id, names.small_number(copy), names.small_number(level)
    return None, None, None


def _step(scope: Scope, source: syntax.Node) -> checked.Step:
    match source:
        case syntax.Answer():
            return checked.Step(source.place, "answer", source.reply)
        case syntax.ExpectChoice():
            return checked.Step(source.place, "offered" if source.offered else "refused", source.reply)
        case syntax.ExpectTrue():
            return checked.Step(source.place, "true", condition=expect(scope, source.condition, FLAG))
        case syntax.ExpectRecord():
            declared = scope.world.find(scope.world.records, source.name, "record")
            scope.world.mention(source.name, "record")
            step = checked.Step(source.place, "no record" if source.absent else "record", source.name.text)
            for entry in source.entries if declared is not None else []:
                type = scope.world.find(declared or {}, entry.name, f"entry of `{source.name.text}`") or types.UNKNOWN
                scope.world.mention(entry.name, f"entry of {source.name.text}")
                step.entries[entry.name.text] = _logged(scope, entry.value, type)
            return step
    raise AssertionError(f"no check for {source.__class__.__name__}")


def _logged(scope: Scope, source: syntax.Expr, type: Type) -> object:
    """A plain value, as the log would write it."""
    world = scope.world
    card_id, _, level = _card_words(source)
    if card_id == "nothing":
        return [] if type.many else None
    if type.many:
        items = source.items if isinstance(source, syntax.Items) else [source]
        return [_logged(scope, item, type.item) for item in items]
    if type.base is Base.CARD and card_id:
        fit(world, names.card_constant(world, source, card_id, 1), type)
        return card_id if level is None else f"{card_id}@{level}"
    expr = expect(scope, source, type.being(Presence.OPTIONAL))
    if not isinstance(expr, checked.Const) or expr.value is None:
        message = "a record is compared with plain values"
        return world.error(source, message, "Write a number, true, false or a name.")
    match expr.type.base:
        case Base.FLAG:
            return bool(expr.value)
        case Base.PLAYER:
            return expr.value + 1
        case Base.KIND:
            return world.schema.kinds[expr.type.name][expr.value]
        case Base.TEXT:
            return card_id
    return expr.value
