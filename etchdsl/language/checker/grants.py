"""Check `give`, `take` and `make`, and turn them into changes to the values in `checked.Grants`."""

from etchdsl.language import checked, syntax, types
from etchdsl.language.checked import Basis
from etchdsl.language.checker import names, patterns
from etchdsl.language.checker.copies import single
from etchdsl.language.checker.expressions import any_copy, expect, expression
from etchdsl.language.checker.mismatches import fit
from etchdsl.language.checker.scope import Scope, World, scope_of
from etchdsl.language.schema import Field
from etchdsl.language.types import FLAG, NUMBER, Base, Type


def check(world: World, source: syntax.Grant, trait: checked.Trait) -> None:
    place, scope = source.place, scope_of(world, checked.Body(trait.name, source.place), trait)
    word = card_name(world, source)
    meant = None if word is source.card else expression(scope, source.card)
    known = meant or scope.variables.get(word.text)
    type = _card_type(scope, source, word, known.type if known else None)
    if type.base is not Base.CARD:
        return
    grants = world.rules.grants.setdefault(type.name, checked.Grants())
    about = source.trait.text if source.trait else ""
    if source.verb == "make":
        _model(world, type)
        value = grants.step
    elif source.verb == "take":
        value = grants.keeps.get(about) or _value(world, f"still has {about or 'traits'}", type, FLAG, 1)
        grants.keeps[about] = value
    else:
        key = about, _figures(scope, source)
        name = " ".join(["is given", about, *map(str, key[1])])
        value = grants.given[key] = grants.given.get(key) or _value(world, name, type, NUMBER, 0)
        if trait.lasting and (card := scope.variables.get(word.text)) in trait.parameters and card:
            given = world.trait_for(world.rules.traits[about], type)  # it comes with fresh counters
            trait.lasting.renews += ((given, trait.parameters.index(card)),)
    assert value
    scope.body = value
    parameters = patterns.pattern(scope, source, source.verb, value.parameters, [word])
    if meant:
        sides = [checked.Local(place, type, parameters[0]), single(scope, meant)]
        scope.singled_out.append(checked.Apply(place, FLAG, "is in" if meant.type.many else "is", sides))
    scope, condition = patterns.guarded(scope, source.condition)
    amount: checked.Expr = checked.Const(place, value.formula.type, int(source.verb == "give"))
    if source.verb == "make" and source.arguments:
        model = fit(world, any_copy(scope, source.arguments[0], type), type.being(types.Presence.OPTIONAL))
        face = checked.Apply(place, model.type, "face of", [model])
        amount = checked.Apply(place, type, "otherwise", [face, checked.Local(place, type, parameters[0])])
    assign = checked.Assign(place, "increase" if source.verb == "give" else "set", value.formula, amount)
    basis = {"make": Basis.PRINTED, "take": Basis.COPIED}.get(source.verb, Basis.CHANGED)
    value.changes.append(checked.Change(trait, assign, parameters, condition, basis))


def card_name(world: World, source: syntax.Grant) -> syntax.Name:
    """A formula, such as `first(army)`, goes by its own words."""
    card = source.card
    return card if isinstance(card, syntax.Name) else syntax.Name(card.place, world.quote(card))


def _card_type(scope: Scope, source: syntax.Grant, word: syntax.Name, known: Type | None) -> Type:
    world = scope.world
    traits = [trait for trait in world.rules.traits.values() if trait.this]
    if source.trait:
        if not world.find({trait.name: trait for trait in traits}, source.trait, "trait of cards"):
            return types.UNKNOWN
        traits = [trait for trait in traits if trait.name == source.trait.text]
    possible = list(dict.fromkeys(trait.this.type for trait in traits if trait.this))
    if source.verb == "make":
        possible = [world.types[name] for name in world.schema.card_types]
    if known:
        if known.item in possible or known.base is Base.UNKNOWN:
            return known.item
        what = f"`{source.trait.text}`" if source.trait else "traits"
        hint = "Name one card. For a player, write what holds under `until ...:` or `from now on:`."
        return world.error(word, f"`{word.text}` is {known}, which cannot carry {what}", hint).type
    possible = [type for type in possible if type.name.lower() == word.text.lower()] or possible
    if len(possible) != 1:
        message = f"this does not say which type of card `{word.text}` is"
        return world.error(word, message, "Name it after its type, in small letters.").type
    return possible[0]


def _figures(scope: Scope, source: syntax.Grant) -> tuple[int, ...]:
    world, given = scope.world, source.arguments or []
    assert source.trait
    trait = next(trait for trait in world.rules.traits.values() if trait.name == source.trait.text)
    if len(given) != len(trait.parameters):
        names.wrong_count(world, source.trait, trait.name, trait.parameters)
        return ()
    figures = []
    for argument, parameter in zip(given, trait.parameters, strict=True):
        figure = fit(world, any_copy(scope, argument, parameter.type), parameter.type)
        if not isinstance(figure, checked.Const):
            hint = "Write it as a card would print it. For a formula, write the change itself under `until ...:`."
            figure = world.error(argument, "a trait is given with plain figures", hint)
        figures.append(getattr(figure, "value", 0) or 0)
    return tuple(figures)


def _value(world: World, name: str, card_type: Type, type: Type, start: int | None = None) -> checked.Value:
    """Without a `start`, it gives the card itself."""
    place, card = world.schema.card_types[card_type.name].place, checked.Variable("card", card_type)
    value = checked.Value(f"{card_type.name} {name}", place, [card])
    value.formula = checked.Local(place, card_type, card) if start is None else checked.Const(place, type, start)
    world.bodies.append(value)
    return value


def _model(world: World, type: Type) -> checked.Value:
    grants = world.rules.grants.setdefault(type.name, checked.Grants())
    if not grants.model:
        grants.step, grants.model = _value(world, "copies", type, type), _value(world, "counts as", type, type)
        card = grants.model.formula
        step = checked.Use(card.place, type, grants.step, [card])
        grants.model.formula = checked.Apply(card.place, type, "in the end", [step])
    return grants.model


def model_of(scope: Scope, source: syntax.Expr) -> checked.Expr:
    """The card whose printed face this one has now."""
    card = any_copy(scope, source)
    if card.type.base is not Base.CARD or card.type.many:
        if card.type.base is Base.UNKNOWN:
            return card
        return scope.world.error(source, f"{card.type} cannot be copied", "Name one card.")
    if isinstance(card, checked.Design):
        return checked.Const(card.place, card.type, card.value)
    card = expect(scope, source, card.type.item)
    if card.type.base is Base.UNKNOWN:
        return card
    return names.use_value(scope, source, _model(scope.world, card.type.item), [card])


def figure_value(world: World, card_type: str, field: Field) -> checked.Value:
    """The value that stands in for a card's figure wherever the rules read it."""
    if field not in world.rules.changed_fields:
        variable = checked.Variable("card", world.types[card_type])
        value = world.rules.changed_fields[field] = checked.Value(f"{card_type}.{field.name}", field.place, [variable])
        base = checked.Local(field.place, variable.type, variable)
        value.formula = checked.Figure(field.place, field.type, base, field, True)
        world.bodies.append(value)
    return world.rules.changed_fields[field]


def finish(world: World) -> None:
    """A copy reads its figures from its model, and what takes traits away takes the given ones too."""
    for name, grants in world.rules.grants.items():
        for field in world.schema.card_types[name].fields.values():
            if field.type.base is not Base.TRAIT and grants.model:
                value = figure_value(world, name, field)
                figure = value.formula
                assert isinstance(figure, checked.Figure)
                figure.base = checked.Use(field.place, figure.base.type, grants.model, [figure.base])
        for (trait, _), value in grants.given.items():
            value.changes += [*_takings(grants, trait), *_takings(grants, "")]
        for trait, value in grants.keeps.items():
            value.changes += _takings(grants, "") if trait else []


def _takings(grants: checked.Grants, trait: str) -> list[checked.Change]:
    return grants.keeps[trait].changes if trait in grants.keeps else []
