"""Check the moment that a clause waits for, and the names that it gives in brackets."""

from etchdsl.diagnostics import Suggestion, nearest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import names
from etchdsl.language.checker.copies import is_design
from etchdsl.language.checker.expressions import expect
from etchdsl.language.checker.mismatches import fit
from etchdsl.language.checker.presence import shown_present
from etchdsl.language.checker.scope import Scope, World
from etchdsl.language.types import FLAG, Base, Presence, Type


def occasion(scope: Scope, source: syntax.Occasion, reaction: checked.Reaction) -> None:
    """Set a reaction's moment, and name the moment's arguments in its scope."""
    world, name = scope.world, source.name.text
    reaction.moment = f"{name} {source.edge}".strip()
    if source.edge == "instead":
        declared = _replaceable(world, source.name)
    elif source.edge:
        phase = names.find_phase(world, source.name)
        declared = phase.singles if phase else None
    elif name in world.rules.routines and name not in world.moments:
        message = f"`{name}` is not a moment"
        world.error(source.name, message, f"Write `{name} begins` or `{name} ends`.")
        declared = None
    else:
        declared = world.find(world.moments, source.name, "moment", f"Declare it: moment {name}")
    reaction.parameters = pattern(scope, source, name, declared, source.arguments)
    reaction.brought = len(reaction.parameters)
    for position, parameter in enumerate(reaction.parameters):
        if scope.trait and parameter is scope.trait.this:
            reaction.own = position


def awaited(scope: Scope, source: syntax.Awaited, reaction: checked.Reaction) -> Scope:
    reaction.waits, reaction.yours, scope.singled_out = True, bool(source.yours), []
    occasion(scope, source.occasion, reaction)
    scope, reaction.condition = guarded(scope, source.condition)
    return scope


def _replaceable(world: World, name: syntax.Name) -> list[checked.Variable] | None:
    steps = {routine.name: routine for routine in world.rules.routines.values() if not routine.is_phase}
    if name.text not in steps and name.text in {*world.rules.routines, *world.moments, *world.rules.values}:
        hint = "Put the steps that may be replaced in a `to` block, and name that. A value is changed with `set`."
        world.error(name, f"`{name.text}` is not a `to` block", hint)
        return None
    routine = world.find(steps, name, "`to` block", f"Put the steps that may be replaced under `to {name.text}:`.")
    return routine.singles if routine else None


def guarded(scope: Scope, source: syntax.Expr | None) -> tuple[Scope, checked.Expr | None]:
    """The scope in which a clause's condition holds, and all of that condition."""
    condition = expect(scope, source, FLAG) if source else None
    return scope.inner(shown_present(condition)), all_of(*scope.singled_out, condition)


def all_of(*conditions: checked.Expr | None) -> checked.Expr | None:
    whole: checked.Expr | None = None
    for each in filter(None, conditions):
        whole = checked.Apply(each.place, FLAG, "and", [whole, each]) if whole else each
    return whole


def pattern(
    scope: Scope, at: syntax.Node, name: str, declared: list[checked.Variable] | None, given: list[syntax.Name]
) -> list[checked.Variable]:
    """A clause's own names for some parameters.

    It may leave them all out, and `this` means the trait's card. In a lasting effect, each name
    that it took along stands for its own thing too.
    """
    if declared is not None and not given:
        return [checked.Variable(parameter.name, parameter.type) for parameter in declared]
    if declared is not None and len(given) != len(declared):
        names.wrong_count(scope.world, at, name, declared)
        declared = None
    variables = []
    for position, word in enumerate(given):
        type = declared[position].type if declared else types.UNKNOWN
        known, effect = scope.variables.get(word.text), scope.trait if scope.trait and scope.trait.lasting else None
        waits = isinstance(scope.body, checked.Reaction) and scope.body.waits
        if known and (known in effect.parameters if effect else waits and word.text == "this"):
            variables.append(_single_out(scope, word, known, type))
            continue
        if word.text not in ("this", "_") and word.text in [each.text for each in given[:position]]:
            hint = "Give each its own name. To ask if they are the same, add a condition with `is`."
            scope.world.report.warning(word.place, f"`{word.text}` is already a name in these brackets", hint)
        elif not effect and ((known and waits) or (not known and _names_one(scope.world, word.text, type))):
            hint = f"For that one only, write another name here, and add: if that_name is {word.text}"
            scope.world.report.warning(word.place, f"here `{word.text}` is a new name, for anything", hint)
        if effect and (meant := _slip_for(word.text, scope.world.names_around[effect])):
            scope.world.error(word, f"`{word.text}` would stand for anything here", Suggestion(word.text, meant))
        if word.text == "this" and (this := scope.variables.get("this")):
            fit(scope.world, checked.Local(word.place, this.type, this), type)
            variables.append(this)
            continue
        if type.name in scope.world.members.get(word.text, {}) or word.text in scope.world.cards:
            message = f"here the brackets give a name, so they cannot single out `{word.text}`"
            hint = f"Write a new name in the brackets, and add a condition: if that_name is {word.text}"
            scope.world.error(word, message, hint)
        elif "this" in scope.variables and type.base is Base.CARD and _nearly_this(word.text):
            message = f"`{word.text}` would stand for any card here"
            scope.world.error(word, message, Suggestion(word.text, "this"))
        variables.append(scope.bind(word, type))
    return variables


def _single_out(scope: Scope, word: syntax.Name, known: checked.Variable, type: Type) -> checked.Variable:
    place, variable = word.place, checked.Variable(word.text, type)
    scope.used[known] = None
    scope.world.mention(word, known)
    meant = fit(scope.world, checked.Local(place, known.type, known), type.being(Presence.OPTIONAL))
    operator = "copy of" if is_design(meant) else "is"
    scope.singled_out.append(checked.Apply(place, FLAG, operator, [checked.Local(place, type, variable), meant]))
    return variable


def _names_one(world: World, word: str, type: Type) -> bool:
    """Whether the rules have a counter of this name for such a card or player."""
    thing = world.names.get(word)
    return isinstance(thing, checked.Counter) and type.base in (Base.CARD, Base.PLAYER) and thing.type.name == type.name


def _slip_for(word: str, names: list[str]) -> str | None:
    """Short names, and numbered ones, are near each other on purpose."""
    return nearest(word, names) if len(word) > 3 and not word[-1].isdigit() else None


def _nearly_this(word: str) -> bool:
    """One slip away.

    Any new name is legal in a pattern, so the slip would silently spread a trait to every card.
    """
    shorter = {word[:at] + word[at + 1 :] for at in range(len(word))} if len(word) in (4, 5) else set()
    return word != "this" and not {word, *shorter}.isdisjoint({"this", "his", "tis", "ths", "thi"})
