"""Add the steps of `before NAME:` and `after NAME:` to a phase or a `to` block."""

from etchdsl.diagnostics import suggest
from etchdsl.language import syntax
from etchdsl.language.checker.scope import World


def by_routine(world: World) -> dict[str, list[syntax.Addition]]:
    found: dict[str, list[syntax.Addition]] = {each.name.text: [] for each in world.declared(syntax.Routine)}
    for addition in world.declared(syntax.Addition):
        name = addition.name.text
        if name in found:
            found[name].append(addition)
        else:
            hint = suggest(name, found, f"To act at a moment, write `when {name}:` in a `rule`.")
            world.error(addition.name, f"there is no phase or `to` block called `{name}`", hint)
    return found


def split(source: syntax.Routine, additions: list[syntax.Addition]) -> tuple[syntax.Routine, list[syntax.Routine]]:
    """The routine as one that only does its parts in order, and those parts.

    Each part is a `to` block, so that `finish` leaves only that part and no names are shared. No rule can
    spell their names.
    """

    def part(name: str, at: syntax.Name, steps: syntax.Block) -> syntax.Routine:
        return syntax.Routine(at.place, syntax.Name(at.place, name), "to", source.parameters, steps)

    sides: dict[str, list[syntax.Routine]] = {"before": [], "after": []}
    for addition in additions:
        side = sides[addition.side.text]
        number = f" ({len(side) + 1})" if side else ""
        side.append(part(f"{addition.side.text} {source.name.text}{number}", addition.name, addition.body))
    parts = [*sides["before"], part(own_steps(source.name.text), source.name, source.body), *sides["after"]]
    arguments: list[syntax.Expr] = [parameter.name for parameter in source.parameters]
    steps: syntax.Block = [syntax.Invoke(each.place, "", each.name, arguments) for each in parts]
    return syntax.Routine(source.place, source.name, source.word, source.parameters, steps), parts


def own_steps(routine: str) -> str:
    return f"the steps of {routine}"
