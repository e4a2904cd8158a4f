"""Check the moment that a clause waits for, and the names that it gives in brackets."""

from etchdsl.diagnostics import Suggestion
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import names
from etchdsl.language.checker.mismatches import fit
from etchdsl.language.checker.scope import Scope
from etchdsl.language.types import Base


def occasion(scope: Scope, source: syntax.Occasion, reaction: checked.Reaction) -> None:
    """Set a reaction's moment, and name the moment's arguments in its scope."""
    world, name = scope.world, source.name.text
    reaction.moment = f"{name} {source.edge}".strip()
    if source.edge:
        phase = names.find_phase(world, source.name)
        declared = [p for p in phase.parameters if not p.type.many] if phase else None
    elif name in world.rules.routines and name not in world.moments:
        message = f"`{name}` is not a moment"
        world.error(source.name, message, f"Write `{name} begins` or `{name} ends`.")
        declared = None
    else:
        declared = world.find(world.moments, source.name, "moment", f"Declare it: moment {name}")
    reaction.parameters = pattern(scope, source, name, declared, source.arguments)
    for position, parameter in enumerate(reaction.parameters):
        if scope.trait and parameter is scope.trait.this:
            reaction.own = position


def pattern(
    scope: Scope, at: syntax.Node, name: str, declared: list[checked.Variable] | None, given: list[syntax.Name]
) -> list[checked.Variable]:
    """A clause's own names for some parameters.

    It may leave them all out, and `this` means the trait's card.
    """
    if declared is not None and not given:
        return [checked.Variable(parameter.name, parameter.type) for parameter in declared]
    if declared is not None and len(given) != len(declared):
        names.wrong_count(scope.world, at, name, declared)
        declared = None
    variables = []
    for position, word in enumerate(given):
        type = declared[position].type if declared else types.UNKNOWN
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


def _nearly_this(word: str) -> bool:
    """One slip away.

    Any new name is legal in a pattern, so the slip would silently spread a trait to every card.
    """
    shorter = {word[:at] + word[at + 1 :] for at in range(len(word))} if len(word) in (4, 5) else set()
    return word != "this" and not {word, *shorter}.isdisjoint({"this", "his", "tis", "ths", "thi"})
