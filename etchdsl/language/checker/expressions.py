"""Check expressions and texts."""

import re

from etchdsl.diagnostics import suggest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import functions, grids, idioms, names, rankings
from etchdsl.language.checker.copies import all_copies, holds_first_copies, is_design, names_cards, single, some_copy_in
from etchdsl.language.checker.mentions import mentioned
from etchdsl.language.checker.mismatches import fit, hint_for_list
from etchdsl.language.checker.presence import ANYTHING, shown_present
from etchdsl.language.checker.scope import Scope, World
from etchdsl.language.formulas import identity, negated
from etchdsl.language.types import FLAG, NUMBER, Base, Presence, Type

_GATHERERS = {"sum": NUMBER, "min": NUMBER, "max": NUMBER, "any": FLAG, "all": FLAG}


def expression(scope: Scope, source: syntax.Expr, wanted: Type | None = None) -> checked.Expr:
    """`wanted` only settles what a bare name means; `expect` also demands the type."""
    return single(scope, any_copy(scope, source, wanted))


def any_copy(scope: Scope, source: syntax.Expr, wanted: Type | None = None) -> checked.Expr:
    """An expression in a place where a card's id stands for each of its copies."""
    return _flat(scope.world, _resolved(scope, source, wanted))


def anything(scope: Scope, source: syntax.Expr, wanted: Type | None = None) -> checked.Expr:
    """It may also be a list of lists."""
    return single(scope, _resolved(scope, source, wanted))


def _resolved(scope: Scope, source: syntax.Expr, wanted: Type | None) -> checked.Expr:
    return _as_shown(scope, mentioned(scope.world, source, _expression(scope, source, wanted)))


def _flat(world: World, expr: checked.Expr) -> checked.Expr:
    if expr.type.many < 2 or expr.type.base is Base.UNKNOWN:
        return expr
    hint = "Take them one at a time with `for each`, or single one out with `first`, `with highest` or `choose`."
    return world.error(expr, f"`{world.quote(expr)}` gives several lists, which cannot be used here", hint)


def _as_shown(scope: Scope, expr: checked.Expr) -> checked.Expr:
    """No longer optional, if a condition has shown that it exists."""
    if expr.type.optional and scope.present and not scope.present.isdisjoint([identity(expr), ANYTHING]):
        expr.type = expr.type.being(Presence.USUAL)
    return expr


def expect(scope: Scope, source: syntax.Expr, wanted: Type) -> checked.Expr:
    return fit(scope.world, (anything if wanted.many > 1 else expression)(scope, source, wanted), wanted)


def one(scope: Scope, source: syntax.Expr, wanted: Type | None = None) -> checked.Expr:
    """A single thing of any type, which may be missing."""
    expr = expression(scope, source, wanted)
    return fit(scope.world, expr, expr.type.item.being(Presence.OPTIONAL))


def several(scope: Scope, source: syntax.Expr, name: syntax.Name | None = None) -> checked.Expr:
    """A list of single things."""
    return _flat(scope.world, any_list(scope, source, name))


def any_list(
    scope: Scope, source: syntax.Expr, name: syntax.Name | None = None, test: syntax.Binary | None = None
) -> checked.Expr:
    """In its `where`, `name` stands for the item as well as `it`. `test` is the `is in` that it ends."""
    match source:
        case syntax.Binary(operator="where"):
            items = any_list(scope, source.left, name)
            inner, variable = _with_item(scope, items, source.left, name)
            return checked.Over(source.place, items.type, "where", variable, items, expect(inner, source.right, FLAG))
        case syntax.Ranked(only_best=False):
            return _ranked(scope, source, name)
        case syntax.Dot() if not source.arguments and not names.is_kind(scope, source.base):
            base = any_copy(scope, source.base)
            fault = idioms.figures_of_list(scope.world, source, base, test)
            expr = _as_shown(scope, fault or mentioned(scope.world, source, names.resolve_dot(scope, source, base)))
        case _:
            expr = anything(scope, source)
    if expr.type.many or expr.type.base is Base.UNKNOWN:
        return expr
    message = f"`{scope.world.quote(source)}` is {expr.type}, where a list is needed"
    hint = "Use a zone, `every ...`, a range such as `1 to 6`, or a list such as [a, b]."
    return scope.world.error(source, message, hint_for_list(expr, hint))


def _with_item(
    scope: Scope, items: checked.Expr, source: syntax.Expr, name: syntax.Name | None = None
) -> tuple[Scope, checked.Variable]:
    inner = scope.inner()
    variable = inner.variables["it"] = checked.Variable("it", items.type.element, named=names_cards(items))
    variable.first_copy = holds_first_copies(items)
    for word in filter(None, [name, _own_name(source)]):
        inner.variables[word.text], variable.place = variable, word.place
        scope.world.mention(word, variable)
    return inner, variable


def _own_name(items: syntax.Expr) -> syntax.Name | None:
    """The name in `each NAME in LIST`, which holds until the items are grouped."""
    match items:
        case syntax.Named():
            return items.name
        case syntax.Binary(operator="where"):
            return _own_name(items.left)
        case syntax.Ranked(only_best=False):
            return _own_name(items.source)
    return None


def _ranked(scope: Scope, source: syntax.Ranked, name: syntax.Name | None = None) -> checked.Expr:
    items = any_list(scope, source.source, name)
    inner, variable = _with_item(scope, items, source.source, name)
    measures = [rankings.measure(scope.world, expression(inner, each, NUMBER)) for each in source.measures]
    operator, type, upward = "sorted", items.type, False
    if source.only_best:
        upward, type = source.highest[0], items.type.element.being(Presence.USUAL)
        operator = "highest" if upward else "lowest"
    key = rankings.key([(each, highest != upward) for each, highest in zip(measures, source.highest, strict=True)])
    return checked.Over(source.place, type, operator, variable, items, key)


def each(scope: Scope, source: syntax.Each) -> tuple[Scope, checked.Variable, checked.Expr]:
    """The scope inside `for each NAME in LIST`, the variable and the list."""
    items = any_list(scope, source.source, source.name)
    inner = scope.inner()
    variable = inner.bind(source.name, items.type.element, named=names_cards(items))
    variable.first_copy = holds_first_copies(items)
    filtered = items
    # What `where` showed to exist holds for the variable too.
    while isinstance(filtered, checked.Over) and filtered.operator in ("where", "sorted"):
        inner.present |= {_renamed(fact, filtered.variable, variable) for fact in shown_present(filtered.item)}
        filtered = filtered.source
    return inner, variable, items


def eaches(scope: Scope, sources: list[syntax.Each]) -> tuple[Scope, list[tuple[checked.Variable, checked.Expr]]]:
    """Each list may use the names before it."""
    ranges = []
    for source in sources:
        scope, variable, items = each(scope, source)
        ranges.append((variable, items))
    return scope, ranges


def _renamed(fact: object, old: checked.Variable, new: checked.Variable) -> object:
    if isinstance(fact, tuple):
        return tuple(_renamed(part, old, new) for part in fact)
    return new if fact is old else fact


def arguments(
    scope: Scope, at: syntax.Node, name: str, parameters: list[checked.Variable], given: list[syntax.Expr]
) -> list[checked.Expr]:
    if len(given) != len(parameters):
        return [names.wrong_count(scope.world, at, name, parameters)] * len(parameters)
    return [expect(scope, source, parameter.type) for source, parameter in zip(given, parameters, strict=True)]


def text(scope: Scope, source: syntax.Text) -> checked.Text:
    parts = [part if isinstance(part, str) else any_copy(scope, part) for part in source.parts]
    return checked.Text(source.place, source.raw, parts)


def _expression(scope: Scope, source: syntax.Expr, wanted: Type | None) -> checked.Expr:
    world, place = scope.world, source.place
    match source:
        case syntax.Name():
            return names.resolve_name(scope, source, wanted)
        case syntax.Number():
            means_a_seat = scope.in_example and wanted and wanted.base is Base.PLAYER
            if means_a_seat and 1 <= source.number <= world.rules.seats[-1]:
                return checked.Const(place, types.PLAYER, source.number - 1)
            return checked.Const(place, NUMBER, source.number)
        case syntax.Text():
            return names.text_constant(world, source, wanted)
        case syntax.CardName():
            if source.level is not None:
                message = "only `given` and `expect record` name a level"
                return world.error(source, message, f"Use {source.id}.level.")
            return names.card_constant(world, source, source.id, source.copy)
        case syntax.Dot(arguments=list(given)):
            return _asked(scope, source, given)
        case syntax.Dot(base=syntax.Name() as kind) if names.is_kind(scope, kind):
            return names.member_of(world, source, kind)
        case syntax.Dot():
            return names.resolve_dot(scope, source, any_copy(scope, source.base))
        case syntax.Call():
            return _call(scope, source)
        case syntax.Gather():
            return _gather(scope, source)
        case syntax.Items():
            return _items(scope, source, wanted)
        case syntax.Spare() if idioms.is_word(scope, source.design, "card", "cards"):
            hint = f"Write `top {world.quote(source.count)} of PILE`, or let a player `choose` them first."
            return world.error(source, "this does not say which cards", hint)
        case syntax.Spare():
            return _spare(scope, source, expect(scope, source.count, NUMBER), wanted)
        case syntax.New():
            cards = _spare(scope, source, checked.Const(place, NUMBER, 1), wanted)
            return checked.Apply(place, cards.type.item.being(Presence.USUAL), "first", [cards])
        case syntax.Unary():
            return _unary(scope, source)
        case syntax.Binary():
            return _binary(scope, source, wanted)
        case syntax.Has():
            return _has(scope, source)
        case syntax.Ranked():
            return _ranked(scope, source)
        case syntax.Grouped():
            items = several(scope, source.source)
            inner, variable = _with_item(scope, items, source.source)
            groups = rankings.grouped(world, items, variable, expression(inner, source.measure))
            groups.place = place
            return groups
        case syntax.Named():
            world.reserved(source.name)
            return any_list(scope, source.source)
        case syntax.Made():
            inner, ranges = eaches(scope, source.eaches)
            return _made(world, source, ranges, anything(inner, source.item, wanted))
        case syntax.Conditional():
            return _conditional(scope, source, wanted)
        case syntax.Top():
            return _top(scope, source)
        case syntax.Every():
            return names.every(world, source)
        case syntax.During():
            phase = names.find_phase(world, source.phase)
            return checked.During(place, FLAG, phase) if phase else checked.Const(place, FLAG, 0)
    raise AssertionError(f"no check for {source.__class__.__name__}")


def _asked(scope: Scope, source: syntax.Dot, given: list[syntax.Expr]) -> checked.Expr:
    """`other.price(card)`"""
    world, name = scope.world, source.name.text
    player = expression(scope, source.base, types.PLAYER)
    if player.type.many or player.type.base not in (Base.PLAYER, Base.UNKNOWN):
        message = f"`{world.quote(player)}` is {player.type}, and only a player can be asked for a value"
        return world.error(source, message, f"Write `{name}(...)`, with all that it takes in the brackets.")
    if not (value := world.find(world.rules.values, source.name, "value")):
        return checked.Const(source.place, types.UNKNOWN, 0)
    return names.ask(scope, source, player, value, arguments(scope, source, name, value.parameters, given))


def _spare(scope: Scope, source: syntax.Spare | syntax.New, count: checked.Expr, wanted: Type | None) -> checked.Expr:
    """So many copies of a card, from outside the game."""
    design = any_copy(scope, source.design, wanted)
    if design.type.base is Base.UNKNOWN:
        return design
    if design.type.base is not Base.CARD or design.type.many:
        if isinstance(source, syntax.New):
            return scope.world.error(source.design, "`new` goes before a card's id", "Write it as `new wolf`.")
        message = "a number in `put` goes before a card's id"
        return scope.world.error(source.design, message, "Or write `top 3 of deck`.")
    if isinstance(source, syntax.Spare):  # `put 2 card in ...` may well mean two of the cards
        scope.world.brought_in.append(design)
    copies = all_copies(fit(scope.world, design, design.type.item))
    return checked.Apply(source.place, design.type.listed, "spare", [copies, count])


def _items(scope: Scope, source: syntax.Items, wanted: Type | None) -> checked.Expr:
    """Lists among the items are joined in, and so are all the copies of a card."""
    head = _resolved(scope, source.items[0], wanted)
    if head.type.base is Base.NOTHING:
        return scope.world.error(source, "a list cannot begin with nothing", "Take it out.")
    items = [head, *(_resolved(scope, item, head.type) for item in source.items[1:])]
    several = head.type if head.type.many else head.type.listed
    one = several if several.many > 1 else head.type.item.being(Presence.OPTIONAL)
    if head.type.base is Base.KIND and any(item.type.base is Base.NUMBER for item in items):
        hint = f"For a list of numbers to compare, write `position({scope.world.quote(head)})`."
        return scope.world.error(source, f"this list mixes {head.type.item} with numbers", hint)
    items = [fit(scope.world, item, several if item.type.many else one) for item in items]
    longest = scope.world.rules.longest
    longest[head.type.name] = max(len(items), longest.get(head.type.name, 0))
    items = [all_copies(item) if is_design(item) else item for item in items]
    if any(item.type.names != several.names for item in items):
        several = several._replace(names=())
    return checked.Apply(source.place, several, "items", items)


def _made(
    world: World, at: syntax.Node, ranges: list[tuple[checked.Variable, checked.Expr]], item: checked.Expr
) -> checked.Expr:
    """As between square brackets, results that are lists are joined."""
    if item.type.base is Base.NOTHING:
        return world.error(item, "a list cannot be made of nothing", "Say what each item is.")
    for variable, items in reversed(ranges):
        item = checked.Over(at.place, item.type if item.type.many else item.type.listed, "each", variable, items, item)
    return item


def _exists(at: syntax.Node, thing: checked.Expr) -> checked.Expr:
    """A list exists if it holds anything."""
    if not thing.type.many:
        return checked.Apply(at.place, FLAG, "exists", [thing])
    if thing.type.many > 1:  # there may be too many to count
        one = checked.Variable("it", thing.type.element)
        return checked.Over(at.place, FLAG, "any", one, thing, checked.Const(at.place, FLAG, 1))
    size = checked.Apply(thing.place, NUMBER, "count", [thing])
    return checked.Apply(at.place, FLAG, ">", [size, checked.Const(at.place, NUMBER, 0)])


def _unary(scope: Scope, source: syntax.Unary) -> checked.Expr:
    place = source.place
    match source.operator, source.operand:
        case "not", _:
            return checked.Apply(place, FLAG, "not", [expect(scope, source.operand, FLAG)])
        case "exists", _:
            return _exists(source, anything(scope, source.operand))
        case "face up", _:
            card = expression(scope, source.operand)
            if card.type.many or card.type.base not in (Base.CARD, Base.UNKNOWN):
                message = f"`{scope.world.quote(card)}` is {card.type}, and only a card lies face up or down"
                return scope.world.error(source, message, "For several, write `CARDS where it is face up`.")
            return checked.Apply(place, FLAG, "face up", [fit(scope.world, card, card.type.item)])
        case "-", syntax.Number(number=size):
            return checked.Const(place, NUMBER, -size)
        case "-", _:
            zero = checked.Const(place, NUMBER, 0)
            return checked.Apply(place, NUMBER, "-", [zero, expect(scope, source.operand, NUMBER)])
    return _printed(scope.world, source, expression(scope, source.operand))


def _printed(world: World, at: syntax.Node, figure: checked.Expr) -> checked.Expr:
    if isinstance(figure, checked.Figure):
        figure.printed = True
        if isinstance(figure.base, checked.Figure) and figure.base.type.base is Base.GROUP:
            _printed(world, at, figure.base)
    elif figure.type.base is not Base.UNKNOWN:
        return world.error(at, "only a card's figure is printed", "Write it as `printed card.cost`.")
    return figure


def _binary(scope: Scope, source: syntax.Binary, wanted: Type | None) -> checked.Expr:
    world, place, operator = scope.world, source.place, source.operator
    if operator == "where":
        return any_list(scope, source)
    if operator in ("and", "or"):
        if fault := idioms.alternatives(scope, source):
            return fault
        left = expression(scope, source.left, FLAG)
        right = expression(scope.inner(shown_present(left, operator == "and")), source.right, FLAG)
        if fault := idioms.joined(world, source, left, right, wanted):
            return fault
        sides = [fit(world, left, FLAG), fit(world, right, FLAG)]
        return checked.Apply(place, FLAG, operator, sides)
    if operator == "otherwise":
        left = one(scope, source.left, wanted)
        right = expect(scope, source.right, left.type.being(Presence.OPTIONAL))
        return checked.Apply(place, left.type.being(right.type.presence), operator, [left, right])
    if operator.startswith("is"):
        test = _membership(scope, source) if operator.endswith("in") else _equality(scope, source)
        return negated(test) if "not" in operator else test
    result = NUMBER.listed if operator == "to" else NUMBER if operator in "+-*/" else FLAG
    left, right = expression(scope, source.left, NUMBER), expression(scope, source.right, NUMBER)
    if result == FLAG and left.type.is_numbers and right.type.is_numbers:
        return rankings.compared(source, operator, left, right)
    if fault := idioms.joined(world, source, left, right, wanted):
        return fault
    sides = [fit(world, left, NUMBER), fit(world, right, NUMBER)]
    if operator == "to":  # `2 to king` lists ranks, and `1 to card.rank` plain numbers
        result = next((end.type.listed for end in sides if isinstance(end, checked.Const) and end.type.names), result)
    return checked.Apply(place, result, operator, sides)


def _subject(scope: Scope, source: syntax.Expr, wanted: Type | None = None) -> checked.Expr:
    expr = any_copy(scope, source, wanted)
    return fit(scope.world, expr, (wanted or expr.type).item.being(Presence.OPTIONAL))


def _equality(scope: Scope, source: syntax.Binary) -> checked.Expr:
    left = _resolved(scope, source.left, None)
    if left.type.many:
        return idioms.said_of_list(scope, source, left) or _list_compared(scope, source, left)
    if fault := idioms.said_of_one(scope, source.left, source.right, left.type, source.operator):
        return fault
    right = any_copy(scope, source.right, left.type)
    if right.type.base is Base.NOTHING:
        return negated(_exists(source, left))
    if right.type.many and right.type.name == left.type.name:
        return scope.world.error(source, "this compares one thing with a list", "Write `is in`.")
    named = any(is_design(side) or isinstance(side, checked.Const) for side in (left, right))
    if source.operator == "is" and not named:
        scope.world.compared += [(left, right), (right, left)]
    right = fit(scope.world, right, left.type.being(Presence.OPTIONAL))
    if is_design(left):
        left, right = right, left
    return checked.Apply(source.place, FLAG, "copy of" if is_design(right) else "is", [left, right])


def _list_compared(scope: Scope, source: syntax.Binary, items: checked.Expr) -> checked.Expr:
    world, other = scope.world, any_copy(scope, source.right, items.type.item)
    words = world.quote(items)
    if other.type.base is Base.UNKNOWN:
        return other
    if other.type.base is Base.NOTHING:
        return negated(_exists(source, items))
    if items.type.is_numbers and other.type.is_numbers:
        return rankings.compared(source, "is", items, other)
    hint = f"Ask about one item with `... is in {words}`, or about how many there are with `count({words})`."
    if other.type.name == items.type.name and not other.type.many:
        hint = f"Write `{world.quote(other)} {source.operator} in {words}`."
    return world.error(source, f"`{words}` is {items.type}, and `is` compares single things", hint)


def _membership(scope: Scope, source: syntax.Binary) -> checked.Expr:
    if isinstance(source.right, syntax.Items):  # the item settles what the names in the list mean
        item = _subject(scope, source.left)
        items = expect(scope, source.right, item.type.listed)
    else:
        items = any_list(scope, source.right, test=source)
        item = _subject(scope, source.left, items.type)
    if is_design(item):
        return some_copy_in(source.place, item, items)
    if not names_cards(items) or not isinstance(source.right, syntax.Items):
        scope.world.compared.append((item, items))
    return checked.Apply(source.place, FLAG, "is in", [item, items])


def _has(scope: Scope, source: syntax.Has) -> checked.Expr:
    world = scope.world
    name = source.trait.text
    if name not in world.rules.traits and (name in scope.variables or name in world.cards):
        holder = expression(scope, source.card)
        zone = world.quote(source.card) + ("" if holder.type.many else ".ZONE")
        message = "`has` asks if a card carries a trait"
        return world.error(source, message, f"Write `{name} is in {zone}`.")
    trait = world.find(world.rules.traits, source.trait, "trait")
    if trait and not trait.this:
        message = f"no card carries `{trait.name}`"
        return world.error(source.trait, message, "A variant is a flag: write its name alone.")
    if not trait or not trait.this:
        expect(scope, source.card, types.UNKNOWN)
        return checked.Const(source.place, FLAG, 0)
    card = expression(scope, source.card, trait.this.type)
    trait = world.trait_for(trait, card.type)
    assert trait.this
    card = fit(world, card, trait.this.type.being(Presence.OPTIONAL))
    return checked.Has(source.place, FLAG, card, trait)


def _conditional(scope: Scope, source: syntax.Conditional, wanted: Type | None) -> checked.Expr:
    condition = expect(scope, source.condition, FLAG)
    then = anything(scope.inner(shown_present(condition)), source.then, wanted)
    lead = wanted if then.type.base is Base.NOTHING else then.type
    otherwise = anything(scope.inner(shown_present(condition, False)), source.otherwise, lead)
    type = otherwise.type if then.type.base is Base.NOTHING else then.type
    then, otherwise = (fit(scope.world, side, type.being(Presence.OPTIONAL)) for side in (then, otherwise))
    presence = max(then.type.presence, otherwise.type.presence)
    if then.type.base is otherwise.type.base and then.type.names != otherwise.type.names:
        type = type._replace(names=())
    return checked.Apply(source.place, type.being(presence), "if", [condition, then, otherwise])


def _top(scope: Scope, source: syntax.Top) -> checked.Expr:
    pile = expression(scope, source.pile)
    if isinstance(source.count, syntax.Name) and source.count.text == "card":
        hint = f"Write `top of {scope.world.quote(source.pile)}`."
        if idioms.is_word(scope, source.count, "card") or expression(scope, source.count).type.base is Base.CARD:
            return scope.world.error(source.count, "`top` needs no word for the card", hint)
    count = expect(scope, source.count, NUMBER) if source.count else None
    if pile.type.base is Base.UNKNOWN:
        return pile
    holding = pile.holding if isinstance(pile, checked.Held) else None
    if not (isinstance(holding, checked.Zone) and holding.shape == "pile"):
        words = scope.world.quote(source.pile)
        hint = f"Declare it as `pile of ...`, or write first({words})."
        if not isinstance(pile, checked.Held):
            hint = f"For one of them, write first({words})."
        if source.count and not isinstance(pile, checked.Held):
            hint = f"To bring in copies of a card, write {_copies_put(scope.world, source.count, pile)}."
            hint += " Otherwise `put` the cards in a pile first."
        return scope.world.error(source.pile, f"`{words}` is not a pile, so it has no top", hint)
    if count:
        return checked.Apply(source.place, pile.type, "top", [pile, count])
    return checked.Apply(source.place, pile.type.item.being(Presence.USUAL), "first", [pile])


def _copies_put(world: World, count: syntax.Expr, cards: checked.Expr) -> str:
    """The `put` that brings in so many copies of the card that a list singles out."""
    named = [word for word in re.findall(r"\w+", world.quote(cards)) if word in world.cards]
    number = world.quote(count) if isinstance(count, syntax.Number) else f"({world.quote(count)})"
    return f"`put {number} {named[-1] if named else 'CARD'} in ...`"


def _gather(scope: Scope, source: syntax.Gather) -> checked.Expr:
    name = source.name.text
    inner, ranges = eaches(scope, source.eaches)
    if name not in _GATHERERS:
        counting = "Write count(hand where ...), or count(each card in hand where ...)."
        hint = counting if name == "count" else suggest(name, _GATHERERS)
        return scope.world.error(source.name, f"`{name}` cannot gather with `for each`", hint)
    item = expression(inner, source.item, _GATHERERS[name])
    if name not in ("min", "max"):
        item = fit(scope.world, item, _GATHERERS[name])
        for variable, items in reversed(ranges):
            item = checked.Over(source.place, _GATHERERS[name], name, variable, items, item)
        return item
    if ranges[1:]:  # an inner list may be empty, and have no least
        return functions.of_numbers(source, name, _made(scope.world, source, ranges, fit(scope.world, item, NUMBER)))
    item = item if item.type.is_numbers else fit(scope.world, item, NUMBER)
    return checked.Over(source.place, item.type.being(Presence.USUAL), name, *ranges[0], item)


def _call(scope: Scope, source: syntax.Call) -> checked.Expr:
    world, name = scope.world, source.name.text
    value = world.rules.values.get(name)
    if value and (value.parameters or name not in functions.FORMS):
        given = arguments(scope, source, name, value.parameters, source.arguments)
        return names.use_value(scope, source, value, given)
    if fault := functions.misused(world, source):
        return fault
    head, *rest = source.arguments
    if name in ("sum", "min", "max") and not rest:
        first = anything(scope, head)
    elif name in ("count", "first", "last", "item", "splits"):
        first = any_list(scope, head)
    elif name in ("one_of_each", "combinations"):
        first = several(scope, head)
    elif name in ("min", "max", "abs", "remainder", "seat", "players_after"):
        first = expect(scope, head, types.PLAYER if name == "players_after" else NUMBER)
    else:
        first = one(scope, head)
    wanted = grids.second_type(world, name, first) if name in grids.FUNCTIONS else NUMBER
    others = [expression(scope, each) if name == "combinations" else expect(scope, each, wanted) for each in rest]
    return functions.call(world, source, first, others)
