"""Check the statements that give or change a name's value."""

from collections.abc import Iterable, Mapping

from etchdsl.language import checked, syntax
from etchdsl.language.checker import names
from etchdsl.language.checker.copies import names_cards
from etchdsl.language.checker.expressions import anything, expect, expression
from etchdsl.language.checker.mismatches import fit
from etchdsl.language.checker.scope import Scope
from etchdsl.language.types import NUMBER, Base


def let(scope: Scope, source: syntax.Let) -> checked.Statement:
    value, name = anything(scope, source.value), source.name
    holding = scope.world.names.get(name.text)
    # A used file cannot know the counters of the games that use it.
    is_held = isinstance(holding, checked.Holding) and name.place.file in (holding.place.file, scope.world.main)
    if name.text in scope.variables or is_held:
        hint = f"To change it, write `set {name.text} to ...`. For something new, choose another name."
        scope.world.error(name, f"the name `{name.text}` is already taken", hint)
    if value.type.base is Base.NOTHING:
        message = "`nothing` does not say what this will hold"
        value = scope.world.error(value, message, "Use an optional counter.")
    is_list = bool(value.type.many)
    named = is_list and names_cards(value)
    type = value.type
    if type.names and any(_changes(step, name) for step in syntax.walk(scope.steps)):
        type = type._replace(names=())  # a total that starts with a card's rank is never a jack
    variable = scope.bind(name, type, assignable=not is_list, named=named)
    return checked.Let(source.place, variable, value)


def _changes(step: syntax.Node, name: syntax.Name) -> bool:
    if not (isinstance(step, syntax.Change) and isinstance(step.target, syntax.Name)):
        return False
    return step.target.text == name.text and (step.verb != "set" or isinstance(step.amount, syntax.Binary))


def changeable(scope: Scope, source: syntax.Expr) -> checked.Expr:
    world = scope.world
    target = expression(scope, source)
    words = world.quote(source)
    match target:
        case checked.Local(variable=variable) if scope.is_outside(variable):
            message = f"`{words}` is from outside this block"
            return world.error(source, message, "Keep the result in a counter.")
        case checked.Local(variable=variable) if variable.assignable:
            target.type = variable.type
        case checked.Local() if target.type.base is not Base.UNKNOWN and not target.type.many:
            message = f"`{words}` keeps what it was given, so it cannot be changed"
            hint = f"Change a copy: write `let new_{words} = {words}`, and then `set new_{words} to ...`."
            return world.error(source, message, hint)
        case checked.Held(holding=checked.Counter(is_option=False) as counter):
            if target.owner:
                fit(world, target.owner, target.owner.type.item)
            target.type = counter.type
        case checked.Apply(operator="player" | "level"):
            for card in target.arguments:
                fit(world, card, card.type.item)
        case _ if target.type.base is not Base.UNKNOWN:
            hints: dict[type, str] = {
                checked.Use: "A value is a formula. A trait can change it, or you can use a counter instead.",
                checked.Figure: "A figure is printed. A trait can change it, or the card can have a counter.",
            }
            message = f"`{words}` cannot be changed here"
            hint = "Move cards with `put`." if target.type.many else "Only counters and `let` names can be changed."
            return world.error(source, message, hints.get(type(target), hint))
    return target


def assignment(scope: Scope, source: syntax.Change, target: checked.Expr) -> checked.Assign:
    wanted = target.type
    if source.verb != "set" or source.floor or source.ceiling:
        wanted = NUMBER
        if target.type.base is not Base.NUMBER or target.type.many:
            fit(scope.world, target, NUMBER)
    floor = expect(scope, source.floor, NUMBER) if source.floor else None
    ceiling = expect(scope, source.ceiling, NUMBER) if source.ceiling else None
    amount = expect(scope, source.amount, wanted)
    if source.verb == "set" and (bound := floor or ceiling):
        amount = checked.Apply(amount.place, NUMBER, "max" if floor else "min", [amount, bound])
        floor = ceiling = None
    return checked.Assign(source.place, source.verb, target, amount, floor, ceiling)


def reset(scope: Scope, name: syntax.Name) -> list[checked.Counter]:
    world = scope.world
    tables: list[Mapping[str, object]] = [
        world.names,
        *world.owned.values(),
        scope.trait.counters if scope.trait else {},
    ]

    def counters(things: Iterable[object]) -> list[checked.Counter]:
        return [thing for thing in dict.fromkeys(things) if isinstance(thing, checked.Counter) and not thing.is_option]

    found = counters(table.get(name.text) for table in tables)
    for counter in found:
        world.mention(name, counter)
    if not found:
        every = counters(thing for table in tables for thing in table.values())
        world.find({counter.name: counter for counter in every}, name, "counter")
    return found


def settle(scope: Scope, name: syntax.Name) -> checked.Block:
    value = scope.world.find(scope.world.rules.values, name, "value")
    if not value:
        return []
    if value.parameters or names.use_value(scope, name, value, []).type.many:
        message = "only a single value without brackets can be settled"
        scope.world.error(name, message, "Keep it with `let` instead.")
    value.settled = True
    return [checked.Settle(name.place, value)]
