"""Check the clauses of traits, variants and standing rules."""

from etchdsl.diagnostics import suggest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import assignments, names, patterns, statements
from etchdsl.language.checker.expressions import expect, text
from etchdsl.language.checker.presence import shown_present
from etchdsl.language.checker.scope import Scope, World, scope_of
from etchdsl.language.types import FLAG, Base


def check_clauses(world: World, source: syntax.Trait, trait: checked.Trait) -> None:
    """All but `forbid` and `allow`, which wait until every named choice is known."""
    for clause in source.clauses:
        match clause:
            case syntax.Text():
                _printed_text(world, clause, trait)
            case syntax.Change():
                _change(world, clause, trait)
            case syntax.Reaction():
                _reaction(world, clause, trait)
            case syntax.Offer():
                for branch in clause.branches:
                    _offer(world, clause.label.text, branch, trait)


def check_labels(world: World, source: syntax.Trait, trait: checked.Trait) -> None:
    for clause in source.clauses:
        if isinstance(clause, syntax.Permit):
            _permit(world, clause, trait)
        elif isinstance(clause, syntax.Offer):
            hint = f'Name a choice that has branches: choose "..." as {clause.label.text}:'
            world.find(dict.fromkeys(sorted(world.menu_labels)), clause.label, "choice with branches", hint)


def _printed_text(world: World, source: syntax.Text, trait: checked.Trait) -> None:
    known = [parameter.name for parameter in trait.parameters]
    for part in source.parts:
        if isinstance(part, syntax.Expr) and not (isinstance(part, syntax.Name) and part.text in known):
            hint = suggest(world.quote(part), known, "Use a name from the brackets after the trait's name.")
            message = "a trait's text is printed on cards, so only its own figures can be filled in"
            world.error(part, message, hint)


def _guarded(scope: Scope, source: syntax.Expr | None) -> tuple[Scope, checked.Expr | None]:
    condition = expect(scope, source, FLAG) if source else None
    return scope.inner(shown_present(condition)), condition


def _change(world: World, source: syntax.Change, trait: checked.Trait) -> None:
    value, given = _changed_value(world, source.target, trait)
    scope = scope_of(world, checked.Body(trait.name, source.place), trait)
    scope.body = value or scope.body
    declared = value.parameters if value else None
    parameters = patterns.pattern(scope, source.target, scope.body.name, declared, given)
    type = names.value_type(world, value, source) if value else types.UNKNOWN
    if type.many or type.base is Base.NOTHING:
        hint = "Change a flag that the list's `where` asks about."
        type = world.error(source.target, f"a trait cannot change {type}", hint).type
    scope, condition = _guarded(scope, source.condition)
    assign = assignments.assignment(scope, source, checked.Const(source.target.place, type, None))
    if value:
        value.changes.append(checked.Change(trait, assign, parameters, condition))


def _changed_value(
    world: World, target: syntax.Expr, trait: checked.Trait
) -> tuple[checked.Value | None, list[syntax.Name]]:
    match target:
        case syntax.Name():
            name, given = target, []
        case syntax.Call() if all(isinstance(argument, syntax.Name) for argument in target.arguments):
            name, given = target.name, [argument for argument in target.arguments if isinstance(argument, syntax.Name)]
        case syntax.Dot(base=syntax.Name() as card):
            return _changed_field(world, target, card, trait), [card]
        case _:
            hint = "Write a value such as `cost(card)`, or a figure such as `card.cost`, and single it out with `if`."
            world.error(target, "a trait cannot change this", hint)
            return None, []
    if name.text in trait.counters or isinstance(world.names.get(name.text), checked.Holding):
        message = f"`{name.text}` is not a value"
        world.error(name, message, "Change a counter at some moment, under a `when` line.")
        return None, given
    return world.find(world.rules.values, name, "value"), given


def _changed_field(world: World, target: syntax.Dot, card: syntax.Name, trait: checked.Trait) -> checked.Value | None:
    """The value that stands in for a card's figure wherever the rules read it."""
    name, card_types = target.name.text, world.schema.card_types
    owners = [owner for owner in card_types if name in card_types[owner].fields]
    named = [owner for owner in owners if owner.lower() == card.text.lower()]
    if trait.this and trait.this.type.name in owners and (len(owners) > 1 or card.text == "this"):
        owners = [trait.this.type.name]
    if len(owners := named or owners) != 1:
        if owners and trait.this and trait.this.type.base is Base.UNKNOWN:
            return None  # the trait's family is at fault, and would have settled it
        if owners:
            hint = f"Name the card after its type: {owners[0].lower()}.{name}"
            world.error(target, f"both {owners[0]} and {owners[1]} have `{name}`", hint)
        else:
            fields = {field: None for card_type in card_types.values() for field in card_type.fields}
            world.find(fields, target.name, "card figure", "Change a counter at some moment, under a `when` line.")
        return None
    field = card_types[owners[0]].fields[name]
    if field.type.base is Base.TRAIT:
        message = "a trait cannot change which traits a card has"
        world.error(target, message, "Change what those traits change.")
        return None
    if field not in world.rules.changed_fields:
        variable = checked.Variable("card", world.types[owners[0]])
        value = checked.Value(f"{owners[0]}.{name}", field.place, [variable])
        world.rules.changed_fields[field] = value
        base = checked.Local(field.place, variable.type, variable)
        value.formula = checked.Figure(field.place, field.type, base, field, True)
        world.bodies.append(value)
    return world.rules.changed_fields[field]


def _reaction(world: World, source: syntax.Reaction, trait: checked.Trait) -> None:
    reaction = checked.Reaction(trait.name, source.place)
    scope = scope_of(world, reaction, trait)
    patterns.occasion(scope, source.occasion, reaction)
    scope, reaction.condition = _guarded(scope, source.condition)
    reaction.trait, reaction.statements = trait, statements.block(scope, source.body)
    world.rules.reactions.append(reaction)
    world.bodies.append(reaction)


def _offer(world: World, label: str, source: syntax.Branch, trait: checked.Trait) -> None:
    offer = checked.Offer(trait.name, source.place)
    offer.trait, offer.branch = trait, statements.branch(scope_of(world, offer, trait), source)
    world.rules.offers.setdefault(label, []).append(offer)
    world.bodies.append(offer)


def _permit(world: World, source: syntax.Permit, trait: checked.Trait) -> None:
    label = source.label.text
    scope = scope_of(world, checked.Body(trait.name, source.place), trait)
    declared = None
    if label in world.labels:
        subject = world.labels[label]
        declared = [checked.Variable("answer", subject)] if subject else []
    else:
        world.find(world.labels, source.label, "answer", f'Name a branch or a pick in the rules: "..." as {label}')
    subjects = patterns.pattern(scope, source.label, label, declared, source.arguments)
    scope, condition = _guarded(scope, source.condition)
    reason = text(scope, source.reason) if source.reason else None
    permit = checked.Permit(source.place, trait, subjects[0] if subjects else None, condition, reason)
    world.rules.permits.setdefault(label, []).append(permit)


def check_force(world: World) -> None:
    """A trait that needs to be in force, and never is, would do nothing in silence."""
    rules = world.rules
    forces = [force.carrier for force in rules.phase_forces]
    forces += [force.formula for force in rules.standing_forces]
    permits = [permit for listed in rules.permits.values() for permit in listed]
    values = [*rules.values.values(), *rules.changed_fields.values()]
    needing = [
        *(change.trait for value in values for change in value.changes),
        *(offer.trait for offers in rules.offers.values() for offer in offers),
        *(reaction.trait for reaction in rules.reactions if reaction.own is None),
        *(permit.trait for permit in permits if permit.subject is not permit.trait.this),
    ]
    told = {force.type.name for force in forces}
    for trait in needing:
        if trait and trait.this and (card_type := trait.this.type.name) not in told:
            told.add(card_type)
            message = f"`{trait.name}` can never act: no {card_type}'s traits are in force"
            hint = f"At the margin, say where they count: `in force: traits of hand`, or `of every {card_type}`."
            world.report.error(trait.place, message, hint)
