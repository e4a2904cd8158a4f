"""The second step of checking: the rules themselves, once the cards are known."""

import posixpath
from functools import partial

from etchdsl.diagnostics import Suggestion, nearest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import declarations, endings, grants, graph, names, patterns, statements, traits
from etchdsl.language.checker.card_names import follow_names
from etchdsl.language.checker.examples import check_example
from etchdsl.language.checker.expressions import anything, expect, expression, text
from etchdsl.language.checker.file_order import warn_of_file_order
from etchdsl.language.checker.flows import Flows
from etchdsl.language.checker.idle import check_force, warn_of_idle
from etchdsl.language.checker.misreadings import check_misreadings
from etchdsl.language.checker.scope import CardIds, World, scope_of
from etchdsl.language.checker.sides import warn_of_sides
from etchdsl.language.checker.spelling import blame_declarations
from etchdsl.language.checker.strategies import check_strategies
from etchdsl.language.checker.unfolding import check_unfolding
from etchdsl.language.checker.whereabouts import refuse_missed_copies
from etchdsl.language.effects import reached
from etchdsl.language.types import NUMBER, Base


def define(world: World, cards: dict[str, CardIds], carried: set[tuple[str, str]]) -> checked.Rules:
    """`carried` has each trait that the cards have, by its name and their type."""
    world.cards = cards
    declarations.declare_with_cards(world)
    _leave_out_spare_versions(world, carried)
    _values(world)
    for source, thing in world.sources:
        if isinstance(source, syntax.Field) and isinstance(thing, checked.Counter):
            _start(world, source, thing)
        elif isinstance(source, syntax.Routine) and isinstance(thing, checked.Routine):
            thing.statements = statements.block(scope_of(world, thing), source.body)
            world.bodies.append(thing)
        elif isinstance(source, syntax.Trait) and isinstance(thing, checked.Trait):
            traits.check_clauses(world, source, thing)
    for declaration in world.declarations:
        _loose_line(world, declaration)
    traits.check_lasting(world)
    for source, thing in world.sources:
        if isinstance(source, syntax.Trait) and isinstance(thing, checked.Trait):
            traits.check_labels(world, source, thing)
    check_strategies(world)
    flows = Flows(world)
    follow_names(flows)
    endings.share_wins(flows)
    grants.finish(world)
    graph.follow(world)
    _main_phase(world)
    if not world.report.failed:
        check_force(world.rules, world.report)
        check_misreadings(flows)
        refuse_missed_copies(flows)
    blame_declarations(world)
    if not world.report.failed:  # a fault often hides a use
        given = [key for each in world.rules.grants.values() for key in each.given]
        _warn_of_unused(world, {name for name, _ in [*carried, *given]})
        warn_of_idle(world.rules, world.report)
        warn_of_sides(flows)
        warn_of_file_order(flows.in_rules, world.report)
        check_unfolding(world.rules, world.report)
    return world.rules


def _leave_out_spare_versions(world: World, carried: set[tuple[str, str]]) -> None:
    """A trait of a shared family need only make sense for the card types that can come to have it."""
    names = {name for name, _ in carried}

    def is_spare(trait: checked.Trait) -> bool:
        if not trait.this:
            return False
        if trait.name in names:
            return trait.this.type.base is Base.CARD and (trait.name, trait.this.type.name) not in carried
        return trait is not world.rules.traits[trait.name]

    if spare := {thing for _, thing in world.sources if isinstance(thing, checked.Trait) and is_spare(thing)}:
        grants = (node for node in syntax.walk(world.declarations) if isinstance(node, syntax.Grant))
        given = {grant.trait.text for grant in grants if grant.verb == "give" and grant.trait}
        spare = {trait for trait in spare if trait.name not in given}
        world.sources = [(source, thing) for source, thing in world.sources if thing not in spare]


def _values(world: World) -> None:
    def check(value: checked.Value, source: syntax.Value | syntax.Score) -> None:
        scope = scope_of(world, value)
        is_score = value.name == "score" and not value.parameters
        value.formula = expect(scope, source.formula, NUMBER) if is_score else anything(scope, source.formula)
        world.bodies.append(value)

    values = [(value, source) for source, value in world.sources if isinstance(value, checked.Value)]
    for value, source in values:
        assert isinstance(source, syntax.Value | syntax.Score)
        world.unchecked[value] = partial(check, value, source)
    for value, source in values:
        names.value_type(world, value, source)


def _start(world: World, source: syntax.Field, counter: checked.Counter) -> None:
    if source.default:
        start = expect(scope_of(world, checked.Body(counter.name, counter.place)), source.default, counter.type)
        if not isinstance(start, checked.Const):
            message = "a starting value must be plain"
            world.error(start, message, "Write a number or a name, or `set` it in a phase.")
            return
        counter.start = start.value
    bounds = [bound for bound in (counter.least, counter.start, counter.most) if bound is not None]
    if bounds != sorted(bounds):
        message = f"`{counter.name}` starts outside its bounds"
        world.error(source, message, "Change the bounds or the start.")


def _loose_line(world: World, source: syntax.Node) -> None:
    rules = world.rules
    match source:
        case syntax.Force():
            for carrier in source.carriers:
                force = checked.StandingForce("in force", carrier.cards.place)
                force.formula, force.family = statements.carriers(scope_of(world, force), carrier)
                rules.standing_forces.append(force)
                world.bodies.append(force)
        case syntax.Order():
            traits.check_order(world, source)
        case syntax.Show():
            scope = scope_of(world, checked.Body("show", source.place))
            (scope, condition), thing = patterns.guarded(scope, source.condition), source.thing
            shown: checked.Expr | checked.Text
            if source.is_aim:
                shown = expect(scope, thing, NUMBER)
            else:
                shown = text(scope, thing) if isinstance(thing, syntax.Text) else expression(scope, thing)
            rules.shows.append(checked.Show(source.place, shown, condition, source.is_aim))
        case syntax.Horizon():
            _once(world, source, rules.horizon)
            rules.horizon = [phase for name in source.phases if (phase := names.find_phase(world, name))]
        case syntax.Aim():
            _once(world, source, rules.aim)
            rules.aim = checked.Value("bots aim", source.place)
            rules.aim.formula = expect(scope_of(world, rules.aim), source.formula, NUMBER)
        case syntax.Goal():
            _once(world, source, rules.goal)
            rules.goal = source.word.text
            if rules.goal == "score" and "score" not in rules.values:
                world.error(source, "this game has no score", "Add a line such as: score chips")
        case syntax.Example():
            example = check_example(world, source)
            if world.examples.setdefault(example.name, example) is not example:
                world.error(source.title, "another example has this name", "Rename one of them.")
            rules.examples.append(example)


def _once(world: World, source: syntax.Node, earlier: object) -> None:
    if earlier:
        message = "the bots already have this hint"
        world.error(source, message, "Keep one, or start this line with `replace`.")


def _main_phase(world: World) -> None:
    main = world.rules.routines.get("game")
    if main is None:
        place = world.rules.place
        hint = "Play starts there. Write `phase game:` and indent the steps of the game below it."
        for routine in world.rules.routines.values():
            if nearest(routine.name, ["game"]):
                place, hint = routine.place, Suggestion(routine.name, "game")
                break
        world.report.error(place, "there is no phase called `game`", hint)
    elif main.parameters or not main.is_phase:
        message = "`game` must be a phase with nothing in brackets"
        world.report.error(main.place, message, "Write `phase game:`.")


def _warn_of_unused(world: World, traits_carried: set[str]) -> None:
    rules, report = world.rules, world.report
    for trait in rules.traits.values():
        if trait.this and trait.name not in traits_carried:
            message = f"no card has the trait `{trait.name}`"
            report.spare(trait.place, message, "Give it to a card, or take it out.")
    owners = [*(card.fields for card in rules.schema.card_types.values()), *rules.schema.groups.values()]
    for field in (field for fields in owners for field in fields.values()):
        shared = field.place.file != rules.place.file
        if field not in world.fields_read and field.type.base not in (Base.TRAIT, types.TEXT.base) and not shared:
            message = f"no rule reads the field `{field.name}`"
            report.spare(field.place, message, "Use it in a rule, or take it out.")
    played, tried = set(reached([rules.routines["game"], *rules.all_reactions])), set(reached(rules.examples))
    for routine in rules.routines.values():
        if routine in played or routine.is_part or routine.place.file != rules.place.file:
            continue
        message, hint = f"nothing ever does `{routine.name}`", "Use it in a phase, or take it out."
        if routine.is_phase:
            message = f"the phase `{routine.name}` is never played"
            hint = f"Write `play {routine.name}` in another phase."
        if routine in tried:  # an example that passes would hide that the game lacks it
            message += ", except in examples"
            hint += f" If it only serves them, move it to {posixpath.basename(world.examples_file)}."
        report.warning(routine.place, message, hint)
