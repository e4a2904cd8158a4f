"""The first step of checking: give everything its name and type, and build the cards' schema."""

from functools import cache, partial

from etchdsl import limits
from etchdsl.diagnostics import Report, nearest
from etchdsl.language import checked, notation, syntax, types
from etchdsl.language.checker import additions, card_types, grids, if_used
from etchdsl.language.checker.card_types import resolve_type
from etchdsl.language.checker.scope import World
from etchdsl.language.formulas import acting_player
from etchdsl.language.types import Base, Presence, Type

_REPLACE = "Keep one, or rename one. To take the place of one in a used file, start the line with `replace`."
_CARD_WORDS = ("id", "name", "level", "owner")
_PLAIN = (Base.NUMBER, Base.FLAG, Base.TEXT, Base.KIND, Base.CARD, Base.PLAYER, Base.GROUP, Base.UNKNOWN)


def declare(main: str, declarations: list[syntax.Node], report: Report) -> World:
    declarations, offered = if_used.set_aside(declarations, main)
    world = World(main, declarations, report)
    world.offered, world.schema.unknown_words = offered, cache(partial(if_used.unknown_words, world))
    _title(world, world.declared(syntax.Title))
    card_types.declare_types(world)
    added = additions.by_routine(world)
    for declaration in declarations:
        match declaration:
            case syntax.Kind(teams=True):
                _teams(world, declaration)
            case syntax.Holdings():
                _holdings(world, declaration)
            case syntax.Option():
                _option(world, declaration.field)
            case syntax.Value():
                _named_value(world, declaration)
            case syntax.Score():
                world.rules.best = declaration.best
                name = syntax.Name(declaration.place, "score")
                _value(world, name, checked.Value("score", declaration.place), declaration)
            case syntax.Routine():
                _routine(world, declaration, added.pop(declaration.name.text, []))
            case syntax.Moment():
                parameters = _parameters(world, declaration.parameters, lists=False)
                world.enter(world.moments, declaration.name, parameters)
            case syntax.Trait():
                _trait(world, declaration)
            case syntax.Ability():
                _ability(world, declaration)
    return world


def declare_with_cards(world: World) -> None:
    """What cannot be declared until the cards are known."""
    for source, trait in list(world.sources):
        if isinstance(source, syntax.Trait) and isinstance(trait, checked.Trait) and source.word == "ability":
            id = syntax.Name(trait.place, world.schema.traits[trait.name].card)
            card = world.find(world.cards, id, "card", "Use a card's id.")
            _equip(world, source, trait, world.types[card.type] if card else types.UNKNOWN)
    for declaration in if_used.take_up(world, world.offered):
        if isinstance(declaration, syntax.Holdings):
            _holdings(world, declaration)
        else:
            _named_value(world, declaration)


def _title(world: World, titles: list[syntax.Title]) -> None:
    if not titles:
        hint = 'Begin the file with a line such as: game "My Game" for 2 players'
        world.report.error(world.rules.place, "the rules do not name the game", hint)
        return
    own = [title for title in titles if title.place.file == world.rules.place.file]
    for extra in own[1:]:
        world.error(extra, "the game is named twice", "Keep one `game` line.")
    title = (own or titles)[-1]
    world.rules.title, world.rules.place = title.title.raw, title.place
    world.rules.together = title.together
    if 1 <= title.fewest <= title.most <= limits.SEATS:
        world.rules.seats = range(title.fewest, title.most + 1)
    else:
        message = f"a game is for 1 to {limits.SEATS} players"
        world.error(title, message, "Write the smaller number first.")
    world.rules.usual_players = title.usual.number if title.usual else world.rules.seats[-1]
    if title.usual and title.usual.number not in range(title.fewest, title.most + 1):
        world.error(title.usual, "the game is not for so many players", "Give one of the numbers that it is for.")


def _teams(world: World, source: syntax.Kind) -> None:
    """The value `team` is the acting player's."""
    place, rules = source.place, world.rules
    if not 2 <= rules.teams <= rules.seats[0] or rules.together:
        message = "teams need at least two sides, with a player for each"
        hint = "Name two teams or more, and seat enough players in the `game` line, without `together`."
        world.error(source, message, hint)
    team = checked.Value("team", place)
    team.formula = checked.Apply(place, world.types["Team"], "team", [acting_player(place)])
    if world.enter(world.names, syntax.Name(place, "team"), team):
        rules.values["team"] = team
        world.bodies.append(team)


def _parameters(world: World, fields: list[syntax.Field], lists: bool = True) -> list[checked.Variable]:
    variables: dict[str, checked.Variable] = {}
    for field in fields:
        type = resolve_type(world, field.type, is_parameter=True)
        if type.base not in _PLAIN or field.type.is_place or (type.many and not lists):
            hint = "Use a number, a flag, a kind, a card or a Player" + (", or a list of them." if lists else ".")
            message = f"`{world.quote(field.type)}` cannot be passed here"
            type = world.error(field.type, message, hint).type
        world.reserved(field.name)
        world.enter(variables, field.name, checked.Variable(field.name.text, type, place=field.name.place))
    return list(variables.values())


def _named_value(world: World, source: syntax.Value) -> None:
    name, parameters = source.name, _parameters(world, source.parameters)
    _value(world, name, checked.Value(name.text, name.place, parameters), source)


def _value(world: World, name: syntax.Name, value: checked.Value, source: syntax.Node) -> None:
    if not world.reserved(name) and world.enter(world.names, name, value, _REPLACE):
        world.rules.values[value.name] = value
        world.sources.append((source, value))


def _routine(world: World, source: syntax.Routine, added: list[syntax.Addition]) -> None:
    source, parts = additions.split(source, added) if added else (source, [])
    whole = _enter_routine(world, source)
    for addition in added:
        world.mention(addition.name, whole)
    for part in parts:
        routine = _enter_routine(world, part)
        routine.is_part = True
        if routine.name == additions.own_steps(whole.name):  # so that a seed keeps its deals
            routine.chance_name = whole.name


def _enter_routine(world: World, source: syntax.Routine) -> checked.Routine:
    routine = checked.Routine(source.name.text, source.name.place, _parameters(world, source.parameters))
    routine.is_phase = source.word == "phase"
    world.enter(world.rules.routines, source.name, routine, _REPLACE)
    world.sources.append((source, routine))
    return routine


def _holdings(world: World, source: syntax.Holdings) -> None:
    owner = None
    if source.owner:
        world.find(world.types, source.owner, "type")
        # Going on with the likeliest type spares a message for every use of what it has.
        word = source.owner.text
        owner = world.types.get(word) or world.types.get(nearest(word, world.types) or "", types.UNKNOWN)
        if owner.base not in (Base.PLAYER, Base.KIND, Base.CARD, Base.UNKNOWN):
            hint = "Write `each Player has:`, or name a kind or a card type."
            if owner.base is Base.NUMBER:
                hint = "Give the kind names in place of numbers, as in `kind Slot: first, second, third`."
            owner = world.error(source.owner, f"{owner} cannot have zones or counters", hint).type
    for field in source.fields:
        holding = _holding(world, field, owner)
        name = field.name
        built_in = _CARD_WORDS if owner and owner.base is Base.CARD else ()
        if owner and (name.text in world.fields_of(owner) or name.text in built_in):
            world.error(name, f"{owner} already has `{name.text}`", "Choose another name.")
        elif owner and not world.enter(world.owned.setdefault(owner.name, {}), name, holding):
            continue
        elif owner in (None, types.PLAYER) and not world.reserved(name):
            world.enter(world.names, name, holding)


def _holding(world: World, field: syntax.Field, owner: Type | None) -> checked.Holding:
    type, name = card_types.type_of(world, field), field.name.text
    holding: checked.Holding
    if field.if_used and (field.default or type.base not in (Base.NUMBER, Base.FLAG, Base.UNKNOWN)):
        message = "only a counter that starts at 0 or false can be left out"
        world.error(field, message, "Take out `if used`.")
    if field.type.is_place:
        if type.base not in (Base.CARD, Base.UNKNOWN):
            message = f"a {field.type.form} holds cards"
            type = world.error(field.type.name, message, "Name a card type here.").type
        if field.default or field.least or field.most:
            message = f"a {field.type.form} starts empty and has no bounds"
            world.error(field, message, "Fill it with `put` in a phase.")
        if owner and owner.base is Base.CARD:
            message = "a card cannot have a zone of its own"
            world.error(field, message, "Give the other cards a counter that names it.")
        holding = checked.Zone(name, type, owner, field.visibility or "hidden", field.name.place, field.type.form)
    else:
        holding = _counter(world, field, type, owner)
    if field.stays and not (owner and owner.base in (Base.CARD, Base.UNKNOWN) and holding.visibility == "visible"):
        world.error(field, "only a card's visible counter can stay as it moves", "Leave out `stays`.")
    if holding.visibility == "top" and field.type.form != "pile":
        world.error(field, "only a pile has a top card", f"Write `{name}: pile of ...`.")
    of_a_team = owner and owner.name == "Team" and world.rules.teams
    has_a_player = of_a_team or (owner and owner.base in (Base.PLAYER, Base.CARD, Base.UNKNOWN))
    has_a_player = has_a_player or (owner and grids.is_personal(world, owner))
    if holding.visibility == "team" and not world.rules.teams:
        world.error(field, "this game has no teams", "Name them at the margin: teams: north_south, east_west")
    elif holding.visibility in ("owner", "team", "others") and not has_a_player:
        world.error(field, f"no player owns `{name}`", "Declare it under `each Player has:`.")
    elif holding.visibility == "owner" and of_a_team:
        holding.visibility = "team"
    world.rules.holdings.append(holding)
    return holding


def _counter(world: World, field: syntax.Field, type: Type, owner: Type | None) -> checked.Counter:
    if type.many or type.base not in _PLAIN:
        message = f"a counter cannot hold `{world.quote(field.type)}`"
        hint = "Use a number, a flag, a kind, a card or a Player. For several cards, use a zone, a pile or a line."
        type = world.error(field.type, message, hint).type
    counter = checked.Counter(field.name.text, type, owner, field.visibility or "visible", field.name.place)
    counter.least, counter.most = card_types.bounds(world, field, type)
    counter.help, counter.stays = field.help.raw if field.help else "", field.stays
    if not field.default and not type.optional:
        if type.base in (Base.NUMBER, Base.FLAG):
            counter.start = counter.least or 0
        else:
            counter.type = type.being(Presence.USUAL)
    bounded = type.base is Base.NUMBER and counter.least is not None and counter.most is not None
    guessable = bounded or type.base in (Base.FLAG, Base.KIND, Base.PLAYER)
    if counter.visibility != "visible" and not guessable:
        hint = "Use a flag, a kind, a Player, or a number with `at least` and `at most`. Hide a card in a zone."
        world.error(field, "bots must be able to guess at a hidden counter", hint)
    world.sources.append((field, counter))
    return counter


def _option(world: World, field: syntax.Field) -> None:
    type = card_types.type_of(world, field)
    if type.base in (Base.TEXT, Base.PLAYER, Base.GROUP) or type.optional or field.visibility:
        message = "an option is a number, a flag, a kind or a card, and everyone sees it"
        world.error(field, message, "Use one of those.")
    elif field.stays or field.if_used:
        world.error(field, "`stays` and `if used` are for the counters of a `has` block", "Leave it out.")
    elif not field.default and type.base not in (Base.FLAG, Base.UNKNOWN):
        message = "an option needs a default"
        hint = f"Write it after the type: {field.name.text}: {type.name} = ..."
        world.error(field, message, hint)
    _add_option(world, field.name, _counter(world, field, type, None))


def _add_option(world: World, name: syntax.Name, counter: checked.Counter) -> None:
    counter.is_option = True
    if not world.reserved(name) and world.enter(world.names, name, counter, _REPLACE):
        world.rules.options[name.text] = counter
        world.rules.holdings.append(counter)


def _trait(world: World, source: syntax.Trait) -> None:
    """A trait of a shared family is declared once for each card type, since `this` has another type in each."""
    name = source.name
    trait = _new_trait(world, source)
    if not world.enter(world.rules.traits, name, trait, _REPLACE):
        return
    if source.word == "variant":
        trait.option = checked.Counter(name.text, types.FLAG, None, "visible", name.place, 0, help=trait.text)
        _add_option(world, name, trait.option)
    first, *others = card_types.carriers_of(world, source.family) if source.family else [None]
    _equip(world, source, trait, first)
    world.sources.append((source, trait))
    for carrier in filter(None, others):
        again = world.rules.traits[f"{name.text} of {carrier.name}"] = _new_trait(world, source)
        _equip(world, source, again, carrier)
        world.sources.append((source, again))


def _ability(world: World, ability: syntax.Ability) -> None:
    """It takes its place among the traits now, and gets its card type from `declare_with_cards`."""
    source = syntax.Trait(ability.place, ability.name, "ability", [], None, ability.clauses)
    trait = _new_trait(world, source)
    hint = "Put all that the card does in one block. To take the place of one in a used file, start with `replace`."
    if world.enter(world.rules.traits, source.name, trait, hint):
        world.sources.append((source, trait))


def _new_trait(world: World, source: syntax.Trait) -> checked.Trait:
    form = world.schema.traits.get(source.name.text)
    parameters = []
    for field in form.parameters if form else []:
        names_a_card = field.type.base is Base.CARD
        type = field.type.being(Presence.USUAL) if names_a_card else field.type  # it may have no copies
        parameters.append(checked.Variable(field.name, type, any_copy=names_a_card, place=field.place))
    text = notation.plain(card_types.printed_text(source), world.schema.icons)
    return checked.Trait(source.name.text, source.name.place, text, parameters)


def _equip(world: World, source: syntax.Trait, trait: checked.Trait, carrier: Type | None) -> None:
    """Give a trait its `this` and its counters."""
    if carrier:
        trait.this = checked.Variable("this", carrier)
    for clause in source.clauses:
        if isinstance(clause, syntax.Field):
            holding = _holding(world, clause, carrier)
            if clause.if_used:
                world.error(clause, "`if used` is for the counters of a `has` block", "Leave it out.")
            if isinstance(holding, checked.Counter):
                world.enter(trait.counters, clause.name, holding)
            else:
                message = "a trait keeps only counters"
                world.error(clause, message, "Declare the zone under `the table has:`.")
