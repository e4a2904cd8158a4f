"""Check `until`, `while` and `from now on`: what such a block takes along, and when it ends.

Its clauses are a trait without a card, and `traits` checks them once the bodies are done.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import grants, patterns
from etchdsl.language.checker.expressions import expect, expression
from etchdsl.language.checker.scope import Scope, scope_of
from etchdsl.language.formulas import acting_player
from etchdsl.language.types import FLAG, Base, Presence


def grant(scope: Scope, source: syntax.Grant) -> checked.Block:
    """As a step of its own, it holds from now on."""
    if _moves_a_card(scope, source):
        hint = "To move a card, write `put CARD in ZONE`, as in `put card in other.hand`."
        scope.world.error(source, f"`{source.verb}` is for a card's traits, and this names no trait", hint)
        return []
    scope = scope.inner()
    steps = _name_the_card(scope, source)
    if source.verb == "make" and source.arguments:  # what the other card copies later does not matter
        model = syntax.Name(source.arguments[0].place, "the card that is copied")
        steps.append(_let(scope, model, grants.model_of(scope, source.arguments[0])))
        scope.variables[model.text].any_copy = True  # only its face matters, wherever it goes
        source = replace(source, arguments=[model])
    return [*steps, *lasting(scope, syntax.Lasting(source.place, None, None, [source]))]


def _name_the_card(scope: Scope, source: syntax.Grant) -> checked.Block:
    """The card is found once, as the effect begins."""
    name = grants.card_name(scope.world, source)
    return [] if name.text in scope.variables else [_let(scope, name, expression(scope, source.card))]


def _moves_a_card(scope: Scope, source: syntax.Grant) -> bool:
    """`give card to other`, or `take wolf from deck`."""
    world, word = scope.world, source.trait.text if source.trait else ""
    is_a_thing = word in scope.variables or word in world.cards or word in world.names or word in ("card", "cards")
    return is_a_thing and word not in world.rules.traits


def lasting(scope: Scope, source: syntax.Lasting) -> checked.Block:
    world, scope = scope.world, scope.inner()
    steps = [_let(scope, name, value) for name, value in _implied(scope, source)]
    source = replace(source, clauses=list(source.clauses))
    for at, clause in enumerate(source.clauses):
        if isinstance(clause, syntax.Grant) and not isinstance(clause.card, syntax.Name):
            steps += _name_the_card(scope, clause)
            source.clauses[at] = replace(clause, card=grants.card_name(world, clause))
    taken = _taken(scope, source)
    reaction = checked.Reaction("until", source.place)
    name = scope.trait.name if scope.trait else scope.body.name
    effect = checked.Trait(
        name, source.place, _wording(scope, source), [_kept(scope, each) for each in taken], lasting=reaction
    )
    effect.counters = scope.trait.counters if scope.trait else {}
    reaction.effect, reaction.waits = effect, True
    is_for_good = not source.until and not source.condition
    reaction.shows_on_cards = is_for_good and all(isinstance(each, syntax.Grant) for each in source.clauses)
    world.names_around[effect] = list(scope.variables)
    inner = scope_of(world, reaction, effect)
    if source.until:
        patterns.awaited(inner, source.until, reaction)
    elif source.condition:
        reaction.so_long_as = expect(inner, source.condition, FLAG)
    reaction.parameters = [*reaction.parameters, *effect.parameters]
    world.lasting.append((source, effect))
    world.rules.waiting.append(reaction)
    world.bodies.append(reaction)
    return [*steps, checked.NextTime(source.place, reaction, taken)]


def _wording(scope: Scope, source: syntax.Lasting) -> str:
    """For the table."""
    own_lines = [each for each in source.clauses if each.place.line != source.place.line]
    return " ".join([scope.world.quote(source), "; ".join(map(scope.world.quote, own_lines))]).strip()


def _let(scope: Scope, name: syntax.Name, value: checked.Expr) -> checked.Statement:
    variable = scope.bind(name, value.type)
    return checked.Let(name.place, variable, value)


def _implied(scope: Scope, source: syntax.Lasting) -> Iterator[tuple[syntax.Name, checked.Expr]]:
    """`you`, and a card or a player that a clause singles out by a name of the rules, such as `foe`."""
    world = scope.world
    heads = {source.until and source.until.occasion, *source.clauses}
    for node in syntax.walk(source):
        if isinstance(node, syntax.Name) and node.text == "you" and "you" not in {*scope.variables, *world.names}:
            yield node, acting_player(node.place)
        for word in subjects(node) if node in heads else []:
            thing = world.names.get(word.text)
            is_known = word.text in world.cards or (thing and not getattr(thing, "parameters", None))
            if is_known and word.text not in scope.variables:
                value = expression(scope, word)
                if not value.type.many and value.type.base in (Base.CARD, Base.PLAYER, Base.UNKNOWN):
                    yield word, value


def subjects(node: syntax.Node) -> list[syntax.Name]:
    """The names with which a clause may single things out."""
    words: Sequence[syntax.Expr] = []
    match node:
        case syntax.Grant():
            words = [node.card]
        case syntax.Change(target=syntax.Dot() as target):
            words = [target.base]
        case syntax.Change(target=syntax.Call() as call):
            words = call.arguments
        case syntax.Permit() | syntax.Occasion():
            words = node.arguments
        case syntax.Reaction():
            words = node.occasion.arguments
    return [word for word in words if isinstance(word, syntax.Name)]


def _taken(scope: Scope, source: syntax.Lasting) -> list[checked.Variable]:
    taken: dict[checked.Variable, None] = {}
    nodes = list(syntax.walk(source))
    after_dots = {node.name for node in nodes if isinstance(node, syntax.Dot)}
    for word in (node for node in nodes if isinstance(node, syntax.Name) and node not in after_dots):
        is_counter = scope.trait and word.text in scope.trait.counters
        variable = scope.variables.get(word.text) or (scope.variables.get("this") if is_counter else None)
        if variable and variable.type.many:
            hint = f"Put the block under `for each one in {word.text}:`, and write it for that one."
            scope.world.error(word, "a lasting effect cannot take a list along", hint)
            scope.variables[word.text] = variable = checked.Variable(word.text, types.UNKNOWN)
        if variable:
            taken[variable] = None
    scope.used.update(taken)
    return list(taken)


def _kept(scope: Scope, variable: checked.Variable) -> checked.Variable:
    is_there = variable.type.optional and variable in scope.present
    return replace(variable, assignable=False, type=variable.type.being(Presence.USUAL) if is_there else variable.type)
