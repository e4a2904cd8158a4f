"""The built-in functions. `expressions` checks what stands in their brackets."""

from etchdsl.diagnostics import suggest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import grids, rankings
from etchdsl.language.checker.scope import World
from etchdsl.language.types import FLAG, NUMBER, Base, Presence

FORMS = {  # how each is written, and how many things it may take
    "count": ("count(hand)", (1,)),
    "first": ("first(hand)", (1,)),
    "last": ("last(deck)", (1,)),
    "item": ("item(row, 3)", (2,)),
    "one_of_each": ("one_of_each(hand)", (1,)),
    "run_from": ("run_from(card)", (1,)),
    "combinations": ("combinations(hand, 2) or combinations(hand, 3 to 5)", (1, 2)),
    "splits": ("splits(melds) or splits(melds, 3)", (1, 2)),
    "position": ("position(card)", (1,)),
    "after": ("after(player) or after(player, 2)", (1, 2)),
    "before": ("before(player) or before(player, 2)", (1, 2)),
    "revealed": ("revealed(card.color)", (1,)),
    "players_after": ("players_after(player)", (1,)),
    "seat": ("seat(1)", (1,)),
    "abs": ("abs(a - b)", (1,)),
    "remainder": ("remainder(round, 2)", (2,)),
    "min": ("min(a, b) or min(card.cost for each card in hand)", range(1, 100)),
    "max": ("max(a, b) or max(card.cost for each card in hand)", range(1, 100)),
    "sum": ("sum(card.cost for each card in hand)", (1,)),
    "any": ("any(card.cost > 2 for each card in hand)", ()),
    "all": ("all(card.cost > 2 for each card in hand)", ()),
    **grids.FUNCTIONS,
}
_OTHER_WORDS = {  # functions of other languages
    "len length size": "For how many there are, write count(...).",
    "random rand randint roll dice": "Chance is a step of its own: `roll NAME from 1 to 6`.",
    "subsets pairs": "Write `combinations(LIST, 2)`.",
    "sort sorted group groups": "Write `LIST sorted by it.rank`, or `LIST grouped by it.rank`.",
}
_NO_CARDS = {
    "one_of_each": ("only cards have copies", "Give it cards."),
    "run_from": ("a run starts at a card", "Give it a card in a line or a pile."),
}


def misused(world: World, source: syntax.Call) -> checked.Expr | None:
    """The faulty expression, if there is no such function or it takes another number of things."""
    name = source.name.text
    if name in FORMS:
        return None if len(source.arguments) in FORMS[name][1] else _not_like_this(world, source)
    known = [*(value.name for value in world.rules.values.values() if value.parameters), *FORMS]
    hint = suggest(name, known, "Declare it with `value`.")
    hint = next((advice for words, advice in _OTHER_WORDS.items() if name in words.split()), hint)
    return world.error(source.name, f"there is no value called `{name}` that takes something in brackets", hint)


def _not_like_this(world: World, source: syntax.Call) -> checked.Expr:
    name = source.name.text
    return world.error(source, f"`{name}` is not used like this", f"Write it as {FORMS[name][0]}.")


def call(world: World, source: syntax.Call, first: checked.Expr, rest: list[checked.Expr]) -> checked.Expr:
    name, type = source.name.text, NUMBER
    match name:
        case "sum" | "min" | "max" if not rest:
            fits = first.type.is_numbers or first.type == types.UNKNOWN
            return of_numbers(source, name, first) if fits else _not_like_this(world, source)
        case "combinations":
            return rankings.combinations(world, source, first, rest)
        case "splits":
            return rankings.splits(world, source, first, rest)
        case "players_after":
            return _players_after(source, first)
        case "position" | "after" | "before":
            return _neighbour(world, source, first, rest)
        case _ if name in grids.FUNCTIONS:
            return grids.call(world, source, first, *rest)
        case "first" | "last" | "item":
            type = first.type.element.being(Presence.USUAL)
        case "seat":
            type = types.PLAYER.being(Presence.USUAL)
        case "one_of_each" | "run_from":
            if first.type.base not in (Base.CARD, Base.UNKNOWN):
                why, hint = _NO_CARDS[name]
                return world.error(first, f"`{world.quote(first)}` is {first.type}, and {why}", hint)
            type = first.type.listed
        case "revealed":
            if not isinstance(first, checked.Figure) or first.base.type.base is not Base.CARD:
                return world.error(first, "`revealed` asks about a card's figure", f"Write it as {FORMS[name][0]}.")
            type = FLAG
    return checked.Apply(source.place, type, name, [first, *rest])


def of_numbers(at: syntax.Node, name: str, numbers: checked.Expr) -> checked.Expr:
    number = checked.Variable("it", NUMBER, named=True)
    type = NUMBER if name == "sum" else numbers.type.item.being(Presence.USUAL)
    return checked.Over(at.place, type, name, number, numbers, checked.Local(at.place, NUMBER, number))


def _players_after(at: syntax.Node, player: checked.Expr) -> checked.Expr:
    place, steps = at.place, checked.Variable("it", NUMBER, named=True)
    ends = [checked.Const(place, NUMBER, 1), checked.Apply(place, NUMBER, "players", [])]
    other = checked.Apply(place, types.PLAYER, "after", [player, checked.Local(place, NUMBER, steps)])
    counting = checked.Apply(place, NUMBER.listed, "to", ends)
    return checked.Over(place, types.PLAYER.listed, "each", steps, counting, other)


def _neighbour(world: World, source: syntax.Call, thing: checked.Expr, steps: list[checked.Expr]) -> checked.Expr:
    name, type = source.name.text, thing.type
    if type.base not in (Base.PLAYER, Base.KIND, Base.CARD, Base.UNKNOWN):
        hint = f"`{name}` takes a Player, a member of a kind, or a card in a line or a pile."
        return world.error(thing, f"{type} has no place in an order", hint)
    if grids.is_personal(world, type):
        hint = "Use its `row` and `column`, or a step such as beside(square, east)."
        return world.error(thing, f"`{name}` does not count through the players' own grids", hint)
    endless = type.base is Base.PLAYER or type.name in world.rules.rings
    sure = type.base is not Base.CARD if name == "position" else endless
    presence = max(type.presence, Presence.SURE if sure else Presence.USUAL)
    if name == "position":
        return checked.Apply(source.place, NUMBER.being(presence), name, [thing])
    steps = steps or [checked.Const(source.place, NUMBER, 1)]
    return checked.Apply(source.place, type.being(presence), name, [thing, *steps])
