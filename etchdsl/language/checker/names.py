"""Resolve a name on its own, or after a dot."""

from etchdsl import limits
from etchdsl.diagnostics import Fix, Suggestion, suggest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import grids, numbering
from etchdsl.language.checker.copies import single
from etchdsl.language.checker.scope import BUILT_IN_NAMES, Scope, World
from etchdsl.language.formulas import acting_player
from etchdsl.language.types import Base, Presence, Type

_BUILT_IN_TYPES = {"player": types.PLAYER, "players": types.NUMBER, "game_over": types.FLAG}
_HABITS = {"yes": "true", "no": "false", "none": "nothing", "null": "nothing", "self": "this", "me": "player"}
_MISPLACED = {
    "it": ("`it` stands for nothing here", "`it` follows `where` or `with`: hand where it.cost > 2"),
    "this": ("`this` stands for nothing here", "`this` is the card that carries a trait, so it needs a `trait` block."),
}


def resolve_name(scope: Scope, source: syntax.Name, wanted: Type | None) -> checked.Expr:
    """A local name comes first, then a member or card of the wanted type, then everything else."""
    world, name, place = scope.world, source.text, source.place
    if variable := scope.variables.get(name):
        scope.used[variable] = None
        return checked.Local(place, variable.type, variable)
    if scope.trait and (counter := scope.trait.counters.get(name)):
        this = resolve_name(scope, syntax.Name(place, "this"), None) if counter.owner else None
        return checked.Held(place, counter.type, counter, this)
    if wanted and world.member(name, wanted) is not None:
        return grids.member(world, source, name, wanted)
    thing = world.names.get(name)
    may_be_number = (wanted and wanted.base is Base.NUMBER) or (name not in world.cards and name not in world.members)
    if not thing and may_be_number and (number := numbering.named_number(world, source, wanted)):
        return number
    if name in world.cards and (not thing or (wanted and wanted.name == world.cards[name].type)):
        return card_constant(world, source, name, None)
    if isinstance(thing, checked.Value):
        return use_value(scope, source, thing, [])
    if thing:
        return checked.Held(place, thing.type, thing, acting_player(source.place) if thing.owner else None)
    if name in BUILT_IN_NAMES:
        return _built_in(world, source)
    if kinds := list(world.members.get(name, {})):
        if len(kinds) > 1 and not (wanted and wanted.base is Base.UNKNOWN):
            message = f"`{name}` is in both {kinds[0]} and {kinds[1]}"
            return world.error(source, message, f"Write {kinds[0]}.{name}.")
        return grids.member(world, source, name, world.types[kinds[0]])
    if name == "acting_player":
        world.meant_as_acting.add(player := acting_player(source.place))
        return player
    return _unknown(scope, source, wanted)


def _built_in(world: World, source: syntax.Name) -> checked.Expr:
    name, place = source.text, source.place
    if name in ("true", "false"):
        return checked.Const(place, types.FLAG, int(name == "true"))
    if name == "nothing":
        return checked.Const(place, types.NOTHING, None)
    if name == "won":
        return checked.Apply(place, types.FLAG, "won", [acting_player(source.place)])
    if name in _MISPLACED:
        return world.error(source, *_MISPLACED[name])
    return checked.Apply(place, _BUILT_IN_TYPES[name], name, [])


def _unknown(scope: Scope, source: syntax.Name, wanted: Type | None) -> checked.Expr:
    world, name = scope.world, source.text
    if name in world.types:
        return world.error(source, f"`{name}` is a type", f"For all of them, write `every {name}`.")
    if name in world.rules.routines:
        message = f"`{name}` is something to do, not a value"
        return world.error(source, message, Suggestion(name, f"during {name}"))
    hint = "Declare it with `value`, with `let`, or in a `has` block."
    for type in world.types.values():
        if name in world.fields_of(type) or name in world.owned.get(type.name, {}):
            message = f"`{name}` belongs to {type}"
            return world.error(source, message, f"Say whose it is, such as `it.{name}`.")
    if name.lower() in _HABITS and not (wanted and wanted.base is Base.KIND and not wanted.optional):
        message = f"`{name}` is not a name in these rules"
        word = _HABITS[name.lower()]
        return world.error(source, message, Fix(f"Write `{word}`.", word))
    likely = world.schema.kinds.get(wanted.name, []) if wanted else []
    if wanted and wanted.names:
        hint = f"Write a number, or one of: {', '.join(dict(wanted.names))}."
    if likely and wanted:
        hint = f"The members of {wanted.name} are {', '.join(likely[:12])}{', ...' if likely[12:] else '.'}"
    elif name in ("winner", "winners"):
        hint = "Ask it of a player: `won`, or `seat(2).won`."
    counters = scope.trait.counters if scope.trait else {}
    known = [*likely, *scope.variables, *counters, *world.names, *BUILT_IN_NAMES]
    known += [*world.offered, *world.number_names, *world.members, *world.cards, *world.types]
    return world.error(source, f"`{name}` is not a name in these rules", suggest(name, known, hint))


def small_number(digits: str) -> int | None:
    """The copy or the level in a card's id that is written in quotes."""
    return int(digits) if digits.isdecimal() and len(digits) < 9 else None


def card_constant(world: World, at: syntax.Node, card_id: str, copy: int | None) -> checked.Expr:
    card = world.find(world.cards, syntax.Name(at.place, card_id), "card", "Use a card's id.")
    if card is None:
        return checked.Const(at.place, types.UNKNOWN, 0)
    if copy is None and card.copies > 1:
        return checked.Design(at.place, world.types[card.type], card.first, card.copies)
    copy = 1 if copy is None else copy
    if not 1 <= copy <= card.copies:
        message = f"the game has {card.copies} of `{card_id}`"
        return world.error(at, message, "Give it more copies, or name another card.")
    return checked.Const(at.place, world.types[card.type], card.first + copy - 1)


def value_type(world: World, value: checked.Value, at: syntax.Node) -> Type:
    """A value's type comes from its formula, so the formula is checked when it is first needed."""
    if value in world.unchecked:
        if len(world.checking) >= limits.CHAIN:
            message = f"values here need each other more than {limits.CHAIN} deep"
            return world.error(at, message, "Shorten the chain.").type
        world.checking.append(value)
        world.unchecked.pop(value)()
        world.checking.pop()
    # `graph` reports the circle.
    return types.UNKNOWN if value in world.checking else value.formula.type


def use_value(scope: Scope, at: syntax.Node, value: checked.Value, arguments: list[checked.Expr]) -> checked.Expr:
    if len(arguments) != len(value.parameters):
        return wrong_count(scope.world, at, value.name, value.parameters)
    scope.body.needs.setdefault(value, at.place)  # a use in a circle has no type, and may not reach the tree
    return checked.Use(at.place, value_type(scope.world, value, at), value, arguments)


def wrong_count(world: World, at: syntax.Node, name: str, parameters: list[checked.Variable]) -> checked.Expr:
    count = len(parameters)
    shape = f"{name}({', '.join(parameter.name for parameter in parameters)})" if parameters else name
    takes = {0: "nothing", 1: "one thing"}.get(count, f"{count} things")
    return world.error(at, f"`{name}` takes {takes} in brackets", f"Write it as `{shape}`.")


def resolve_dot(scope: Scope, source: syntax.Dot, base: checked.Expr) -> checked.Expr:
    """A part of something that is missing is missing too."""
    world, name, place, owner = scope.world, source.name.text, source.place, base.type

    def within(type: Type) -> Type:
        return type.being(max(type.presence, owner.presence))

    if owner.base is Base.UNKNOWN or name in world.owned.get(types.UNKNOWN.name, {}):  # its fault is told already
        return checked.Const(place, types.UNKNOWN, 0)
    if isinstance(base, checked.Has) and base.figure is not None and _is_bare_trait(source.base, base.trait):
        figures = [parameter.name for parameter in base.trait.parameters]
        if name in figures:
            return _trait_figure(source, base.card, base.trait, figures.index(name))
        if owner.base is not Base.CARD and name not in world.owned.get(owner.name, {}):
            hint = suggest(name, figures, f"It has {', '.join(figures)}.")
            return world.error(source.name, f"the trait has no figure called `{name}`", hint)
    if owner.many:
        hint = f"Take them one by one: sum(one.{name} for each one in {world.quote(base)})"
        if name in ("count", "size", "length") and name not in world.fields_of(owner):
            hint = f"For how many there are, write count({world.quote(base)})."
        elif isinstance(base, checked.Held) and getattr(base.holding, "shape", "") == "pile":
            hint += f". For one card, use brackets: (top of {world.quote(base)}).{name}"
        return world.error(source, f"`{world.quote(base)}` is {owner}, which has no `{name}`", hint)
    fields, holdings = world.fields_of(owner), world.owned.get(owner.name, {})
    if field := fields.get(name):
        if field.type.base is Base.TRAIT:
            message = "traits cannot be read as a figure"
            return world.error(source, message, f"Ask `{world.quote(base)} has ...`.")
        world.fields_read.add(field)
        type = field.type_in(place.file)
        if type.base is Base.CARD:  # the card that it names may have no copies
            type = type.being(max(type.presence, Presence.USUAL))
        return checked.Figure(place, within(type), base, field, False)
    if name != "name" and (name in holdings or name in _extras(world, owner)):
        base = single(scope, base)
    if holding := holdings.get(name):
        return checked.Held(place, within(holding.type), holding, base)
    if name == checked.LENT_TO:
        return checked.Apply(place, types.PLAYER.being(Presence.OPTIONAL), name, [base])
    extras = _extras(world, owner)
    if name in extras:
        world.rules.first_owned.update([owner.name] if name == "first_owner" else [])
        return checked.Apply(place, within(extras[name]), name, [base])
    values = world.rules.values if owner.base is Base.PLAYER else {}
    if name in values:
        return ask(scope, source, base, values[name], [])
    trait = world.trait_for(world.rules.traits[name], owner) if name in world.rules.traits else None
    if trait and trait.this and trait.this.type.name == owner.name:
        if trait.parameters:
            return _trait_figure(source, base, trait, 0)
        message = f"the trait `{name}` has no figure to read"
        return world.error(source.name, message, f"Ask `{world.quote(base)} has {name}`.")
    holders = _holders(world, owner)
    if name in holders:
        return checked.Apply(place, within(holders[name]), "owner", [single(scope, base)])
    if charted := grids.dot(world, source, base):
        return charted
    known = [*fields, *holdings, *extras, *holders, *grids.parts_of(world, owner), *values]
    return world.error(source.name, f"{owner} has no `{name}`", suggest(name, known))


def ask(
    scope: Scope, at: syntax.Node, player: checked.Expr, value: checked.Value, arguments: list[checked.Expr]
) -> checked.Expr:
    """A value as it is for a player. Of a missing player it is missing, or an empty list."""
    use = use_value(scope, at, value, arguments)
    if isinstance(use, checked.Use):
        use.player, use.type = player, use.type.being(max(use.type.presence, player.type.presence))
    return use


def _is_bare_trait(source: syntax.Expr, trait: checked.Trait) -> bool:
    """`card.summon`, and not yet `card.summon.kind`."""
    return isinstance(source, syntax.Dot) and source.name.text == trait.name.partition(" ")[0]


def _trait_figure(at: syntax.Node, card: checked.Expr, trait: checked.Trait, figure: int) -> checked.Expr:
    """A number is summed over the card's uses of the trait. Anything else is that of the first use."""
    type = trait.parameters[figure].type
    presence = max(card.type.presence, Presence.SURE if type.base is Base.NUMBER else Presence.USUAL)
    return checked.Has(at.place, type.being(presence), card, trait, figure)


def _extras(world: World, owner: Type) -> dict[str, Type]:
    if owner.base is Base.PLAYER:
        return {"won": types.FLAG}
    if owner.base is not Base.CARD:
        return {}
    extras = {"name": types.TEXT, **dict.fromkeys(("owner", "first_owner"), types.PLAYER.being(Presence.USUAL))}
    return extras | {"level": types.NUMBER} if world.schema.card_types[owner.name].levels else extras


def _holders(world: World, card: Type) -> dict[str, Type]:
    """The kinds whose members have places for such a card, each by the word that asks for it: `card.square`."""
    zones = (zone for zone in world.rules.zones if zone.type.name == card.name)
    kinds = (zone.owner for zone in zones if zone.owner and zone.owner.base is Base.KIND)
    return {kind.lower_name: kind.being(Presence.USUAL) for kind in kinds}


def is_kind(scope: Scope, source: syntax.Expr) -> bool:
    name = source.text if isinstance(source, syntax.Name) else ""
    known = name in scope.world.schema.kinds or name in scope.world.numberings
    return known and name not in scope.variables and name not in scope.world.names


def member_of(world: World, source: syntax.Dot, kind: syntax.Name) -> checked.Expr:
    """`Element.fire`, or `Rank.jack`."""
    name, numbered = source.name.text, numbering.meant_by(world, kind)
    numbers, type = dict(numbered.type.names) if numbered else {}, world.types[kind.text]
    world.mention(kind, "type")
    if name in numbers:
        return checked.Const(source.place, type, numbers[name])
    if world.member(name, type) is not None:
        return grids.member(world, source, name, type)
    hint = suggest(name, [*numbers, *world.schema.kinds.get(kind.text, [])])
    return world.error(source.name, f"{kind.text} has no member `{name}`", hint)


def find_phase(world: World, name: syntax.Name) -> checked.Routine | None:
    routine = world.rules.routines.get(name.text)
    if routine and routine.is_phase:
        world.mention(name, routine)
        return routine
    return world.find({r.name: r for r in world.rules.routines.values() if r.is_phase}, name, "phase")


def text_constant(world: World, source: syntax.Text, wanted: Type | None) -> checked.Expr:
    if not all(isinstance(part, str) for part in source.parts):
        hint = "Braces work in prompts, reasons, `say`, `record` and `show`."
        return world.error(source, "this text cannot have a value filled in", hint)
    words = "".join(map(str, source.parts))
    if wanted and wanted.base is Base.CARD:
        card_id, _, copy = words.partition("~")
        return card_constant(world, source, card_id, small_number(copy))
    index = world.rules.texts.setdefault(words, len(world.rules.texts))
    return checked.Const(source.place, types.TEXT, index)


def every(world: World, source: syntax.Every) -> checked.Expr:
    name = source.name.text
    type = world.types.get(name)
    if numbered := numbering.meant_by(world, source.name):
        return numbering.every(numbered, source)
    if type and type.base in (Base.PLAYER, Base.KIND, Base.CARD):
        return checked.Apply(source.place, type.listed, "every", [])
    holdings = (holding for owned in world.owned.values() for holding in owned.values())
    zones = [zone for zone in holdings if isinstance(zone, checked.Zone)]
    if named := [zone for zone in zones if zone.name == name]:
        return _all_of_one_name(world, source, named)
    hint = suggest(name, ["Player", *world.schema.kinds, *world.schema.card_types, *(zone.name for zone in zones)])
    message = "`every` needs Player, a kind, a card type, or a zone that has owners"
    return world.error(source.name, message, hint)


def _all_of_one_name(world: World, source: syntax.Every, zones: list[checked.Zone]) -> checked.Expr:
    """Players and squares, say, may each have an `army`."""
    first, *others = zones = sorted(zones, key=lambda zone: str(zone.owner and zone.owner.name))
    for other in (other for other in others if other.type != first.type):
        message = f"{first.owner} and {other.owner} each have a `{first.name}`, for different cards"
        return world.error(source, message, "Rename one of them.")
    for zone in zones:
        world.mention(source.name, zone)
    cards: list[checked.Expr] = [checked.Held(source.place, zone.type, zone, None) for zone in zones]
    return checked.Apply(source.place, first.type, "items", cards) if others else cards[0]
