"""Demand a type of an expression, and say how to mend one that has another."""

from etchdsl.diagnostics import suggest
from etchdsl.language import checked, types
from etchdsl.language.checker.scope import World
from etchdsl.language.types import FLAG, NUMBER, Base, Type


def hint_for_list(expr: checked.Expr, otherwise: str) -> str:
    if isinstance(expr, checked.Local) and expr.variable.one_of_several:
        form = f"choose {expr.variable.name} from combinations(LIST, 3)"
        return f"They are picked one at a time. For a condition on all, write `{form}`."
    return otherwise


def fit(world: World, expr: checked.Expr, wanted: Type) -> checked.Expr:
    type = expr.type
    if Base.UNKNOWN in (type.base, wanted.base) or (type.base is Base.NOTHING and wanted.optional):
        return expr
    if (type.name, type.many) != (wanted.name, wanted.many):
        words, hint = world.quote(expr), f"Put {wanted} here."
        if wanted.many:
            hint = hint_for_list(expr, hint)
        elif type.many and wanted.base is Base.NUMBER:
            hint = f"For how many there are, write count({words})."
        elif type.many and wanted == FLAG:
            hint = f"To ask if there are any, write count({words}) > 0."
        elif type.many and type.name == wanted.name:
            hint = f"For one of them, use first({words}), `top of` or `choose`."
        elif wanted == FLAG and isinstance(expr, checked.Const) and type.base is not Base.NOTHING:
            hint = f"Say what is compared with it, in full: `... is {words}`."
        elif wanted == FLAG and type == NUMBER:
            hint = f"Compare it with something, such as `{words} > 0`."
        elif wanted == FLAG:
            hint = f"Compare it with something, such as `{words} is ...`, or ask `{words} exists`."
        elif wanted == types.PLAYER and type == NUMBER:
            hint = f"Write seat({words})."
        elif wanted.base is Base.CARD and type == NUMBER and words in world.cards and words.isdecimal():
            hint = f'An id that starts with a digit goes in quotes: `"{words}"`.'
        elif type.base is Base.NOTHING:
            hint = "Only something declared `optional` can be nothing. `reset` puts a counter back to its start."
            return world.error(expr, f"{wanted} is needed here, so it cannot be `nothing`", hint)
        elif wanted.base is Base.KIND and not wanted.many:
            hint = suggest(words, world.schema.kinds[wanted.name])
        return world.error(expr, f"`{words}` is {type}, where {wanted} is needed", hint)
    if type.optional and not wanted.optional:
        words = world.quote(expr)
        hint = f"Say what counts then, with `{words} otherwise ...`, or first ask `if {words} exists`."
        return world.error(expr, f"`{words}` may be missing", hint)
    return expr
