"""Say what the name in an expression stands for, going by what it was checked into."""

from etchdsl.language import checked, syntax
from etchdsl.language.checker.scope import BUILT_IN, BUILT_IN_NAMES, World
from etchdsl.language.formulas import holder_of
from etchdsl.language.types import Base


def mentioned(world: World, source: syntax.Expr, expr: checked.Expr) -> checked.Expr:
    """Gives `expr` back. The names of cards are left to `World.find`."""
    name = source if isinstance(source, syntax.Name) else getattr(source, "name", None)
    if not isinstance(name, syntax.Name) or isinstance(source, syntax.Named):  # that name is for its items
        return expr
    is_charted = isinstance(expr, checked.Figure) and expr.field not in world.fields_read
    if is_charted or (name.text in BUILT_IN_NAMES and name is source):
        world.mention(name, BUILT_IN, expr.type)
    elif holder := holder_of(expr):
        world.mention(name, holder, expr.type if isinstance(holder, checked.Value) else None)
    elif isinstance(expr, checked.Has) and expr.figure is not None:
        world.mention(name, expr.trait if name.text == expr.trait.name else expr.trait.parameters[expr.figure])
    elif isinstance(expr, checked.Const) and (expr.type.base is Base.KIND or expr.type.names):
        world.mention(name, expr.type.home, expr.type)
    elif isinstance(source, syntax.Every) and name.text in world.types:
        world.find(world.types, name, "type")
    elif not isinstance(expr, checked.Const):
        world.mention(name, BUILT_IN, expr.type)
    return expr
