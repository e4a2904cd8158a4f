"""Check the clauses of traits, variants and standing rules."""

from graphlib import CycleError, TopologicalSorter

from etchdsl.diagnostics import suggest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import assignments, grants, lasting, names, patterns, statements
from etchdsl.language.checker.expressions import expect, text
from etchdsl.language.checker.scope import Scope, World, scope_of
from etchdsl.language.effects import with_values
from etchdsl.language.formulas import acting_player, negated
from etchdsl.language.types import FLAG, Base, Presence

_AT_A_MOMENT = "Change a counter at some moment, under a `when` line."
_ONLY_VALUES = (
    "What lasts is a change to a `value` or a card's figure, not to a counter. A loop is `repeat while ...:`."
)


def check_clauses(world: World, source: syntax.Trait | syntax.Lasting, trait: checked.Trait) -> None:
    """All but `forbid` and `allow`, which wait until every named choice is known."""
    for clause in source.clauses:
        match clause:
            case syntax.Text():
                _printed_text(world, clause, trait)
            case syntax.Change():
                _change(world, clause, trait)
            case syntax.Grant():
                grants.check(world, clause, trait)
            case syntax.Reaction():
                _reaction(world, clause, trait)
            case syntax.Offer():
                for branch in clause.branches:
                    _offer(world, clause.label.text, branch, trait)


def check_labels(world: World, source: syntax.Trait | syntax.Lasting, trait: checked.Trait) -> None:
    for clause in source.clauses:
        if isinstance(clause, syntax.Permit):
            _permit(world, clause, trait)
        elif isinstance(clause, syntax.Offer):
            hint = f'Name a choice that has branches: choose "..." as {clause.label.text}:'
            world.find(dict.fromkeys(sorted(world.menu_labels)), clause.label, "choice with branches", hint)
            world.mention(clause.label, "choice")


def check_lasting(world: World) -> None:
    """One may hold another, which joins the list on the way."""
    for source, effect in world.lasting:
        check_clauses(world, source, effect)
    for source, effect in world.lasting:
        check_labels(world, source, effect)
        assert effect.lasting
        cards = [each for each in effect.parameters if each.type.base is Base.CARD and not each.any_copy]
        subjects = [{word.text for word in lasting.subjects(clause)} for clause in source.clauses]
        effect.lasting.subjects = frozenset(each for each in cards if all(each.name in named for named in subjects))


def check_order(world: World, source: syntax.Order) -> None:
    """A card's id stands for its own ability."""
    follows, declared = world.rules.follows, [trait.name for trait in world.rules.traits.values()]
    traits = {name.removeprefix("ability of "): name for name in declared}
    traits |= {name: name for name in declared if " " not in name}
    listed = [found for name in source.traits if (found := world.find(traits, name, "trait"))]
    for word in (word for word in source.traits if word.text in traits):
        world.mention(word, world.rules.traits[word.text] if traits[word.text] == word.text else "card")
    if len(source.traits) < 2:
        world.error(source, "an order needs two traits or more", "Name the first to act first: in order: double, soak")
    for number, name in enumerate(listed):
        follows.setdefault(name, []).extend(listed[:number])
    try:
        world.rules.follows = {name: follows[name] for name in TopologicalSorter(follows).static_order()}
    except CycleError as fault:
        world.error(source, f"`{fault.args[1][0]}` would have to act before itself", "Make the orders agree.")
        follows.clear()


def _printed_text(world: World, source: syntax.Text, trait: checked.Trait) -> None:
    known = {parameter.name: parameter for parameter in trait.parameters}
    for part in source.parts:
        if isinstance(part, syntax.Name) and part.text in known:
            world.mention(part, known[part.text])
        elif isinstance(part, syntax.Expr):
            hint = suggest(world.quote(part), known, "Use a name from the brackets after the trait's name.")
            message = "a trait's text is printed on cards, so only its own figures can be filled in"
            world.error(part, message, hint)


def _change(world: World, source: syntax.Change, trait: checked.Trait) -> None:
    scope = scope_of(world, checked.Body(trait.name, source.place), trait)
    whose, target = _of_a_player(scope, source.target)
    value, given = _changed_value(world, target, trait)
    scope.body = value or scope.body
    declared = value.parameters if value else None
    parameters = patterns.pattern(scope, source.target, scope.body.name, declared, given)
    if whose:
        sides = [acting_player(whose.place), expect(scope, whose, types.PLAYER.being(Presence.OPTIONAL))]
        scope.singled_out.append(checked.Apply(source.target.place, FLAG, "is", sides))
    type = names.value_type(world, value, source) if value else types.UNKNOWN
    if type.many or type.base is Base.NOTHING:
        hint = "Change a flag that the list's `where` asks about."
        type = world.error(source.target, f"a trait cannot change {type}", hint).type
    scope, condition = patterns.guarded(scope, source.condition)
    assign = assignments.assignment(scope, source, checked.Const(source.target.place, type, None))
    if value:
        value.changes.append(checked.Change(trait, assign, parameters, condition))


def _of_a_player(scope: Scope, target: syntax.Expr) -> tuple[syntax.Expr | None, syntax.Expr]:
    """`you.speed` or `this.owner.speed` is the value `speed`, where it is asked of that player."""
    if not isinstance(target, syntax.Dot) or target.name.text not in scope.world.names:
        return None, target
    words = (part.text for part in syntax.walk(target.base) if isinstance(part, syntax.Name))
    # Anything else would be worked out for whoever asks, and never be that player.
    own = [scope.variables[word].type for word in words if word in scope.variables]
    if not own or (isinstance(target.base, syntax.Name) and own[0].base is not Base.PLAYER):
        return None, target
    return target.base, syntax.Call(target.place, target.name, target.arguments) if target.arguments else target.name


def _changed_value(
    world: World, target: syntax.Expr, trait: checked.Trait
) -> tuple[checked.Value | None, list[syntax.Name]]:
    match target:
        case syntax.Name():
            name, given = target, []
        case syntax.Call() if all(isinstance(argument, syntax.Name) for argument in target.arguments):
            name, given = target.name, [argument for argument in target.arguments if isinstance(argument, syntax.Name)]
        case syntax.Dot(base=syntax.Name() as card, arguments=None):
            return _changed_field(world, target, card, trait), [card]
        case _:
            hint = "Write a value such as `cost(card)`, or a figure such as `card.cost`, and single it out with `if`."
            world.error(target, "a trait cannot change this", hint)
            return None, []
    is_kept = trait.lasting and name.text not in world.rules.values and name.text in world.names_around[trait]
    if is_kept or name.text in trait.counters or isinstance(world.names.get(name.text), checked.Holding):
        message = f"`{name.text}` is not a value"
        world.error(name, message, _ONLY_VALUES if trait.lasting else _AT_A_MOMENT)
        return None, given
    return world.find(world.rules.values, name, "value"), given


def _changed_field(world: World, target: syntax.Dot, card: syntax.Name, trait: checked.Trait) -> checked.Value | None:
    """The value that stands in for a card's figure wherever the rules read it."""
    name, card_types = target.name.text, world.schema.card_types
    owners = [owner for owner in card_types if name in card_types[owner].fields]
    named = [owner for owner in owners if owner.lower() == card.text.lower()]
    if trait.this and trait.this.type.name in owners and (len(owners) > 1 or card.text == "this"):
        owners = [trait.this.type.name]
    taken = [each.type.name for each in trait.parameters if each.name == card.text and each.type.name in owners]
    if len(owners := taken or named or owners) != 1:
        if owners and trait.this and trait.this.type.base is Base.UNKNOWN:
            return None  # the trait's family is at fault, and would have settled it
        if owners:
            hint = f"Name the card after its type: {owners[0].lower()}.{name}"
            world.error(target, f"both {owners[0]} and {owners[1]} have `{name}`", hint)
        else:
            fields = {field: None for card_type in card_types.values() for field in card_type.fields}
            world.find(fields, target.name, "card figure", _ONLY_VALUES if trait.lasting else _AT_A_MOMENT)
        return None
    field = card_types[owners[0]].fields[name]
    world.mention(target.name, field)
    if field.type.base is Base.TRAIT:
        hint = "Write `give TRAIT to CARD`, `take TRAIT from CARD` or `make CARD a copy of OTHER`."
        world.error(target, "a card's traits are not changed like a figure", hint)
        return None
    return grants.figure_value(world, owners[0], field)


def _reaction(world: World, source: syntax.Reaction, trait: checked.Trait) -> None:
    reaction = checked.Reaction(trait.name, source.place)
    scope = scope_of(world, reaction, trait)
    patterns.occasion(scope, source.occasion, reaction)
    scope, reaction.condition = patterns.guarded(scope, source.condition)
    reaction.trait, reaction.statements = trait, statements.block(scope, source.body)
    if source.once and trait.lasting:
        reaction.once = True
    elif source.once:
        _only_once(world, reaction, trait)
    world.rules.reactions.append(reaction)
    world.bodies.append(reaction)


def _only_once(world: World, reaction: checked.Reaction, trait: checked.Trait) -> None:
    """It gets a flag of its own. The block asks again, as the reaction may be waiting twice."""
    place, this = reaction.place, trait.this
    name = f"{trait.name}_used"
    while name in trait.counters:
        name += "_too"
    read = (part.holding for part in with_values(reaction.condition) if isinstance(part, checked.Held))
    seen = "visible" if all(each.visibility == "visible" for each in read) else "hidden"  # or it would tell of them
    counter = trait.counters[name] = checked.Counter(name, FLAG, this.type if this else None, seen, place, 0)
    world.rules.holdings.append(counter)
    used = checked.Held(place, FLAG, counter, checked.Local(place, this.type, this) if this else None)
    reaction.condition = patterns.all_of(negated(used), reaction.condition)
    spend = checked.Assign(place, "set", used, checked.Const(place, FLAG, 1))
    reaction.statements[:0] = [checked.If(place, used, [checked.Leave(place, True)], []), spend]


def _offer(world: World, label: str, source: syntax.Branch, trait: checked.Trait) -> None:
    offer = checked.Offer(trait.name, source.place)
    offer.trait, offer.branch = trait, statements.branch(scope_of(world, offer, trait), source)
    offer.statements = offer.branch.body
    world.rules.offers.setdefault(label, []).append(offer)
    world.bodies.append(offer)


def _permit(world: World, source: syntax.Permit, trait: checked.Trait) -> None:
    label = source.label.text
    scope = scope_of(world, checked.Body(trait.name, source.place), trait)
    declared = None
    if label in world.labels:
        world.mention(source.label, "answer")
        subject = world.labels[label]
        declared = [checked.Variable("answer", subject)] if subject else []
    else:
        world.find(world.labels, source.label, "answer", f'Name a branch or a pick in the rules: "..." as {label}')
    subjects = patterns.pattern(scope, source.label, label, declared, source.arguments)
    scope, condition = patterns.guarded(scope, source.condition)
    reason = text(scope, source.reason) if source.reason else None
    permit = checked.Permit(source.place, trait, subjects[0] if subjects else None, condition, reason)
    world.rules.permits.setdefault(label, []).append(permit)
