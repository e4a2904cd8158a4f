"""Check statements."""

from collections.abc import Iterable, Mapping

from etchdsl.diagnostics import Suggestion, suggest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import idioms, names
from etchdsl.language.checker.copies import names_cards, to_name
from etchdsl.language.checker.expressions import (
    any_copy,
    arguments,
    each,
    expect,
    expression,
    find_phase,
    fit,
    several,
    text,
)
from etchdsl.language.checker.presence import shown_present
from etchdsl.language.checker.scope import Scope, World
from etchdsl.language.types import FLAG, NUMBER, PLAYER, Base, Presence, Type

_HABITS = {  # steps of other languages, which read as procedures here
    "break": "To leave a loop, write `stop`.",
    "continue": "To skip the rest of a loop's turn, put the rest under an `if`.",
    "return": "To leave a phase or procedure early, write `finish`.",
    "end": "A block needs no end mark. To leave a phase early, write `finish`; to end the game, `win` or `lose`.",
    "print": 'To tell the players something, write `say "Text."`.',
    **{word: f'Give the reason: {word} "Why."' for word in ("win", "lose", "tie")},
}


def block(scope: Scope, sources: syntax.Block) -> checked.Block:
    """The names that the block gives last until its end."""
    inner = scope.inner()
    return [checked_statement for source in sources for checked_statement in _statement(inner, source)]


def _loop(scope: Scope, sources: syntax.Block) -> checked.Block:
    inner = scope.inner()
    inner.in_loop = True
    return block(inner, sources)


def _statement(scope: Scope, source: syntax.Statement) -> checked.Block:
    world, place, body = scope.world, source.place, scope.body
    match source:
        case syntax.Let():
            return [_let(scope, source)]
        case syntax.Change():
            return [assignment(scope, source, _target(scope, source.target))]
        case syntax.Reset():
            return [checked.Reset(place, [counter for name in source.names for counter in _reset(scope, name)])]
        case syntax.Put():
            return _put(scope, source)
        case syntax.Pass():
            return _pass(scope, source)
        case syntax.Shuffle():
            return _shuffle(scope, source)
        case syntax.Reveal():
            return [_reveal(scope, source)]
        case syntax.Roll():
            items = several(scope, source.source, source.name)
            return [checked.Roll(place, scope.bind(source.name, items.type.item), items)]
        case syntax.Invoke(verb="announce"):
            return _announce(scope, source)
        case syntax.Invoke():
            return _invoke(scope, source)
        case syntax.Leave():
            if source.word == "stop" and not scope.in_loop:
                world.error(source, "there is no loop here to stop", "To leave the whole phase, write `finish`.")
            return [checked.Leave(place, source.word == "finish")]
        case syntax.Record():
            return [_record(scope, source)]
        case syntax.Resolve():
            body.resolves, body.pauses = body.resolves or place, True
            return [checked.Resolve(place)]
        case syntax.Force():
            return [_force(scope, carrier) for carrier in source.carriers]
        case syntax.Settle():
            return [settle for name in source.names for settle in _settle(scope, name)]
        case syntax.Ending():
            return [_ending(scope, source)]
        case syntax.If():
            return [_if(scope, source)]
        case syntax.Repeat():
            times = expect(scope, source.times, NUMBER) if source.times else None
            condition = expect(scope, source.condition, FLAG) if source.condition else None
            return [checked.Repeat(place, times, condition, _loop(scope.inner(shown_present(condition)), source.body))]
        case syntax.ForEach():
            inner, variable, items = each(scope, source.each)
            return [checked.ForEach(place, variable, items, _loop(inner, source.body))]
        case syntax.Turns():
            return [_turns(scope, source)]
        case syntax.AsPlayer():
            return [checked.AsPlayer(place, expect(scope, source.player, PLAYER), block(scope, source.body))]
        case syntax.NextTime():
            return [_next_time(scope, source)]
        case syntax.Pick():
            return [_pick(scope, source)]
        case syntax.Menu():
            return [_menu(scope, source)]
    raise AssertionError(f"no check for {type(source).__name__}")


def _public(scope: Scope, at: syntax.Node) -> None:
    scope.body.public = scope.body.public or at.place


def _let(scope: Scope, source: syntax.Let) -> checked.Statement:
    value, name = expression(scope, source.value), source.name
    if name.text in scope.variables or isinstance(scope.world.names.get(name.text), checked.Holding):
        hint = f"To change it, write `set {name.text} to ...`. For something new, choose another name."
        scope.world.error(name, f"the name `{name.text}` is already taken", hint)
    if value.type.base is Base.NOTHING:
        value = scope.world.error(value, "`nothing` does not say what this will hold", "Use an optional counter.")
    variable = scope.bind(name, value.type, not value.type.many, value.type.many and names_cards(value))
    return checked.Let(source.place, variable, value)


def _target(scope: Scope, source: syntax.Expr) -> checked.Expr:
    world = scope.world
    target = expression(scope, source)
    words = world.quote(source)
    match target:
        case checked.Local(variable=variable) if variable.assignable:
            if scope.is_outside(variable):
                return world.error(source, f"`{words}` is from outside this block", "Keep the result in a counter.")
            target.type = variable.type
        case checked.Local() if target.type.base is not Base.UNKNOWN and not target.type.many:
            hint = f"Change a copy: write `let new_{words} = {words}`, and then `set new_{words} to ...`."
            return world.error(source, f"`{words}` keeps what it was given, so it cannot be changed", hint)
        case checked.Held(holding=checked.Counter(is_option=False) as counter):
            _note_change(scope, source, counter)
            if target.owner:
                fit(world, target.owner, target.owner.type.item)
            target.type = counter.type
        case checked.Apply(operator="player" | "level"):
            _public(scope, source)
            for card in target.arguments:
                fit(world, card, card.type.item)
        case _ if target.type.base is not Base.UNKNOWN:
            hints: dict[type, str] = {
                checked.Use: "A value is a formula. A trait can change it, or you can use a counter instead.",
                checked.Figure: "A figure is printed. A trait can change it, or the card can have a counter.",
            }
            hint = "Move cards with `put`." if target.type.many else "Only counters and `let` names can be changed."
            return world.error(source, f"`{words}` cannot be changed here", hints.get(type(target), hint))
    return target


def _note_change(scope: Scope, at: syntax.Node, counter: checked.Counter) -> None:
    if counter.visibility == "visible":
        _public(scope, at)
    else:
        scope.body.secrets[counter] = None


def assignment(scope: Scope, source: syntax.Change, target: checked.Expr) -> checked.Assign:
    wanted = target.type
    if source.verb != "set":
        wanted = NUMBER
        if target.type.item != NUMBER or target.type.many:
            fit(scope.world, target, NUMBER)
    floor, ceiling = (expect(scope, side, NUMBER) if side else None for side in (source.floor, source.ceiling))
    return checked.Assign(source.place, source.verb, target, expect(scope, source.amount, wanted), floor, ceiling)


def _reset(scope: Scope, name: syntax.Name) -> list[checked.Counter]:
    world = scope.world
    tables: list[Mapping[str, object]] = [
        world.names,
        *world.owned.values(),
        scope.trait.counters if scope.trait else {},
    ]

    def counters(things: Iterable[object]) -> list[checked.Counter]:
        return [thing for thing in dict.fromkeys(things) if isinstance(thing, checked.Counter) and not thing.is_option]

    found = counters(table.get(name.text) for table in tables)
    if not found:
        every = counters(thing for table in tables for thing in table.values())
        world.find({counter.name: counter for counter in every}, name, "counter")
    _public(scope, name)
    return found


def _zone(scope: Scope, source: syntax.Expr) -> checked.Held | None:
    zone = expression(scope, source)
    if isinstance(zone, checked.Held) and isinstance(zone.holding, checked.Zone):
        if zone.owner:
            fit(scope.world, zone.owner, zone.owner.type.item)
        if zone.owner or not zone.holding.owner:
            return zone
    if zone.type.base is not Base.UNKNOWN:
        hint = "Name one zone, pile or line from a `has` block."
        owned = scope.world.owned.get(zone.type.name, {}) if not zone.type.many else {}
        if zones := [name for name, holding in owned.items() if isinstance(holding, checked.Zone)]:
            hint = f"Say which of its places, as in `{scope.world.quote(source)}.{zones[0]}`."
        scope.world.error(source, f"`{scope.world.quote(source)}` is not a place for cards", hint)
    return None


def _put(scope: Scope, source: syntax.Put) -> checked.Block:
    zone = _zone(scope, source.zone)
    card_type = zone.type if zone else types.UNKNOWN
    cards = []
    for card_source in source.cards:
        if len(parts := idioms.operands(card_source, "and")) > 1:
            hint = f"Write `put {', '.join(map(scope.world.quote, parts))} in ...`."
            scope.world.error(card_source, "`put` takes commas between its cards, not `and`", hint)
            continue
        expr = expression(scope, card_source, card_type)
        single = card_type.item.being(Presence.OPTIONAL if source.if_able else Presence.SURE)
        cards.append(fit(scope.world, expr, card_type if expr.type.many else single))
    if not zone:
        return []
    if source.under and _shape(zone) != "pile":
        scope.world.error(source.zone, f"`{zone.holding.name}` is not a pile", "Write `in` in place of `under`.")
    if zone.holding.visibility in ("visible", "top"):
        _public(scope, source)
    return [checked.Put(source.place, cards, zone, source.under, source.if_able)]


def _shape(zone: checked.Held) -> str:
    return zone.holding.shape if isinstance(zone.holding, checked.Zone) else ""


def _pass(scope: Scope, source: syntax.Pass) -> checked.Block:
    zone, receiver = _zone(scope, source.zone), expect(scope, source.receiver, PLAYER)
    if zone and not zone.owner:
        scope.world.error(source.zone, "only a place that each player has can be passed", "Use `put` for this one.")
    _public(scope, source)
    return [checked.Pass(source.place, zone, receiver)] if zone else []


def _shuffle(scope: Scope, source: syntax.Shuffle) -> checked.Block:
    zone = _zone(scope, source.zone)
    if zone and _shape(zone) == "zone":
        scope.world.error(source.zone, "the cards of a zone have no order to shuffle", "Declare it as a pile.")
    if not zone:
        return []
    scope.world.rules.shuffles.append(shuffle := checked.Shuffle(source.place, zone))
    return [shuffle]


def _reveal(scope: Scope, source: syntax.Reveal) -> checked.Statement:
    things = [expression(scope, thing) for thing in source.things]
    for thing in things:
        if thing.type.base not in (Base.CARD, Base.UNKNOWN) and not isinstance(thing, checked.Held):
            scope.world.error(thing, f"{thing.type} cannot be revealed", "Reveal cards, a zone or a hidden counter.")
    if not source.viewer:
        _public(scope, source)
    return checked.Reveal(source.place, things, _addressee(scope, source, source.viewer))


def _addressee(scope: Scope, at: syntax.Node, source: syntax.Expr | None) -> checked.Expr | None:
    """The player after `to`. A secret block can address no one but the acting player."""
    player = expect(scope, source, PLAYER) if source else None
    if player and not (isinstance(player, checked.Apply) and player.operator == "player"):
        _public(scope, at)
    return player


def _announce(scope: Scope, source: syntax.Invoke) -> checked.Block:
    name = source.name.text
    parameters = scope.world.find(scope.world.moments, source.name, "moment", f"Declare it: moment {name}")
    if parameters is None:
        return []
    _public(scope, source)
    given = arguments(scope, source, name, parameters, source.arguments)
    return [checked.Announce(source.place, name, given, [parameter.type for parameter in parameters])]


def _invoke(scope: Scope, source: syntax.Invoke) -> checked.Block:
    world, name = scope.world, source.name.text
    routine = world.rules.routines.get(name)
    if not routine:
        known = [r.name for r in world.rules.routines.values()]
        if source.verb:
            message, hint = f"there is no phase called `{name}`", f"Declare it: phase {name}:"
            if name in scope.variables or name in world.cards:
                hint = f"`play` starts a phase. To play a card, move it: `put {name} in ZONE`."
        else:
            message, hint = f"the rules do not say how to `{name}`", f"Say how, in a block that begins: to {name}:"
            known += ["stop", "finish"]
        world.error(source.name, message, (not source.verb and _HABITS.get(name)) or suggest(name, known, hint))
        return []
    if routine.is_phase != bool(source.verb):
        what, hint = ("a phase", f"Write `play {name}`.") if routine.is_phase else ("not a phase", "Leave out `play`.")
        world.error(source.name, f"`{name}` is {what}", hint)
    scope.body.needs.setdefault(routine, source.place)
    if routine.is_phase:
        scope.body.resolves, scope.body.pauses = scope.body.resolves or source.place, True
    return [checked.Invoke(source.place, routine, arguments(scope, source, name, routine.parameters, source.arguments))]


def _record(scope: Scope, source: syntax.Record) -> checked.Statement:
    world = scope.world
    entries: dict[str, checked.Expr] = {}
    for entry in source.entries:
        if entry.name.text in ("game", "event"):
            world.error(entry.name, f"the log itself writes `{entry.name.text}`", "Give this entry another name.")
        world.enter(entries, entry.name, any_copy(scope, entry.value))
    if source.name and source.name.text == "game_over":
        world.error(source.name, "every game records `game_over` by itself", "Choose another name.")
    elif source.name:
        world.records.setdefault(source.name.text, {}).update({name: expr.type for name, expr in entries.items()})
    told = text(scope, source.text) if source.text else None
    hearer = _addressee(scope, source, source.hearer)
    return checked.Record(source.place, source.name.text if source.name else "", entries, told, hearer)


def carriers(scope: Scope, source: syntax.Expr) -> checked.Expr:
    cards = expression(scope, source)
    if cards.type.base in (Base.CARD, Base.UNKNOWN):
        return cards
    return scope.world.error(source, f"{cards.type} has no traits", "Name a card or a zone.")


def _force(scope: Scope, source: syntax.Expr) -> checked.Statement:
    force = checked.Force(source.place, carriers(scope, source))
    if force.carrier.type.many:
        hint = "For all the cards of a zone, write the `in force:` line at the left margin, outside any phase."
        scope.world.error(source, "in a phase, `in force` takes one card at a time", hint)
    _public(scope, source)
    scope.world.rules.phase_forces.append(force)
    return force


def _settle(scope: Scope, name: syntax.Name) -> checked.Block:
    value = scope.world.find(scope.world.rules.values, name, "value")
    if not value:
        return []
    if value.parameters or names.use_value(scope, name, value, []).type.many:
        scope.world.error(name, "only a single value without brackets can be settled", "Keep it with `let` instead.")
    _public(scope, name)
    value.settled = True
    return [checked.Settle(name.place, value)]


def _ending(scope: Scope, source: syntax.Ending) -> checked.Statement:
    winners = expression(scope, source.winners, PLAYER) if source.winners else None
    if isinstance(winners, checked.Over) and winners.operator in ("highest", "lowest"):  # equals share the win
        place, variable, items, measure = winners.place, winners.variable, winners.source, winners.item
        best = checked.Over(place, NUMBER, "max" if winners.operator == "highest" else "min", variable, items, measure)
        winners = checked.Over(
            place, items.type, "where", variable, items, checked.Apply(place, FLAG, "is", [measure, best])
        )
    if winners:
        winners = fit(scope.world, winners, PLAYER.listed if winners.type.many else PLAYER)
    rules = scope.world.rules
    if not winners and source.verb != "tie" and rules.seats[-1] > 1 and not rules.together:
        who = "player" if source.verb == "win" else "every Player where it is not player"
        hint = f"Say who wins: `win for {who} ...`. If all play on one side, end the `game` line with `together`."
        scope.world.error(source, f"this would make every player {source.verb}", hint)
    _public(scope, source)
    scope.body.pauses = True
    return checked.Ending(source.place, source.verb, winners, text(scope, source.reason))


def _if(scope: Scope, source: syntax.If) -> checked.Statement:
    condition = expect(scope, source.condition, FLAG)
    then = block(scope.inner(shown_present(condition)), source.then)
    otherwise = block(scope.inner(shown_present(condition, False)), source.otherwise)
    for side, holds in ((then, False), (otherwise, True)):
        if side and isinstance(side[-1], checked.Leave | checked.Ending):
            scope.present = scope.present.union(shown_present(condition, holds))
    return checked.If(source.place, condition, then, otherwise)


def _apart(scope: Scope, body: checked.Body) -> Scope:
    """The scope of a block that may read the names around it, and not change them."""
    inner = scope.inner()
    inner.body, inner.in_loop, inner.outside = body, False, scope.variables
    scope.world.bodies.append(body)
    return inner


def _turns(scope: Scope, source: syntax.Turns) -> checked.Statement:
    if not source.secret:
        first = expect(scope, source.first, PLAYER) if source.first else names.acting_player(source)
        return checked.Turns(source.place, first, None, _loop(scope, source.body))
    secret = checked.Body("in secret", source.place)
    scope.body.needs[secret], scope.world.rules.has_secret = source.place, True
    body = block(_apart(scope, secret), source.body)
    return checked.Turns(source.place, checked.Const(source.place, PLAYER, 0), secret, body)


def occasion(scope: Scope, source: syntax.Occasion, reaction: checked.Reaction) -> None:
    """Set a reaction's moment, and name the moment's arguments in its scope."""
    world, name = scope.world, source.name.text
    reaction.moment = f"{name} {source.edge}".strip()
    if source.edge:
        phase = find_phase(world, source.name)
        declared = [p for p in phase.parameters if not p.type.many] if phase else None
    elif name in world.rules.routines and name not in world.moments:
        world.error(source.name, f"`{name}` is not a moment", f"Write `{name} begins` or `{name} ends`.")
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
    """A clause's own names for some parameters. It may leave them all out, and `this` means the trait's card."""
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
            hint = f"Write a new name in the brackets, and add a condition: if that_name is {word.text}"
            scope.world.error(word, f"here the brackets give a name, so they cannot single out `{word.text}`", hint)
        elif "this" in scope.variables and type.base is Base.CARD and _nearly_this(word.text):
            message = f"`{word.text}` would stand for any card here"
            scope.world.error(word, message, Suggestion(word.text, "this"))
        variables.append(scope.bind(word, type))
    return variables


def _nearly_this(word: str) -> bool:
    """One slip away. Any new name is legal in a pattern, so the slip would silently spread a trait to every card."""
    shorter = {word[:at] + word[at + 1 :] for at in range(len(word))} if len(word) in (4, 5) else set()
    return word != "this" and not {word, *shorter}.isdisjoint({"this", "his", "tis", "ths", "thi"})


def _next_time(scope: Scope, source: syntax.NextTime) -> checked.Statement:
    reaction = checked.Reaction("next time", source.place)
    inner = _apart(scope, reaction)
    inner.used, inner.present = {}, frozenset()
    occasion(inner, source.occasion, reaction)
    reaction.statements = block(inner, source.body)
    taken = [variable for variable in inner.used if inner.is_outside(variable)]
    if reaction.own is not None or any(variable.type.many for variable in taken):
        hint = "Use `if` to ask which card it is, and keep several cards in a zone."
        scope.world.error(source, "`next time` cannot wait for `this`, or take a list along", hint)
    scope.used.update(dict.fromkeys(taken))
    reaction.parameters, reaction.trait = [*reaction.parameters, *taken], scope.trait
    scope.world.rules.waiting.append(reaction)
    _public(scope, source)
    return checked.NextTime(source.place, reaction, taken)


def _label(world: World, name: syntax.Name | None, subject: Type | None) -> str | None:
    if name and world.labels.setdefault(name.text, subject) != subject:
        world.error(name, f"another choice called `{name.text}` is about something else", "Rename one of them.")
    return name.text if name else None


def branch(scope: Scope, source: syntax.Branch, may_name: bool = True) -> checked.Branch:
    inner, variable, items = each(scope, source.each) if source.each else (scope.inner(), None, None)
    if items and items.type.base in (Base.GROUP, Base.TEXT):
        scope.world.error(
            items, f"a player cannot choose from {items.type}", "Choose a number, and use item(list, number)."
        )
    if may_name and variable and items and (designs := to_name(scope, items)):
        variable.any_copy, items = True, designs
    label = _label(scope.world, source.label, variable.type if variable else None)
    shown = text(inner, source.text)
    requirements = []
    for require in source.requirements:
        condition = expect(inner, require.condition, FLAG)
        requirements.append(checked.Require(require.place, condition, require.if_able, text(inner, require.reason)))
        if not require.if_able:
            inner = inner.inner(shown_present(condition))
        elif not variable:
            scope.world.error(require, "`if able` narrows a list, and this answer stands alone", "Leave out `if able`.")
    return checked.Branch(source.place, shown, variable, items, label, requirements, block(inner, source.body))


def _menu(scope: Scope, source: syntax.Menu) -> checked.Statement:
    scope.body.pauses = True
    label = source.label.text if source.label else None
    if label:
        scope.world.menu_labels.add(label)
        scope.body.menus.setdefault(label, source.place)
    return checked.Menu(source.place, text(scope, source.prompt), label, [branch(scope, b) for b in source.branches])


def _pick(scope: Scope, source: syntax.Pick) -> checked.Statement:
    scope.body.pauses = True
    name, place = source.each.name, source.place
    if source.amount and idioms.is_word(scope, source.amount, "a", "an", "one", "the"):
        hint = f"Leave it out: `choose {name.text} from ...`."
        scope.world.error(source.amount, f"Etch does not say `{scope.world.quote(source.amount)}` here", hint)
        source.amount = None
    amount = expect(scope, source.amount, NUMBER) if source.amount else None
    hole = syntax.Text(name.place, [name], f"{{{name.text}}}")
    each_one = syntax.Branch(place, hole, source.each, source.label, source.requirements, [])
    branches = [branch(scope, each_one, may_name=not amount)]
    if source.decline and amount and not source.up_to:
        scope.world.error(source.decline, "this choice takes an exact number", "To let it stop early, write `up to`.")
    if source.decline or source.up_to:
        decline = source.decline or syntax.Text(place, ["Done"], "Done")
        branches.append(branch(scope, syntax.Branch(decline.place, decline, None, None, [], [])))
    menu = checked.Menu(place, text(scope, source.prompt), None, branches)
    one = branches[0].variable
    assert one
    type = one.type.listed if amount else one.type.being(Presence.OPTIONAL) if source.decline else one.type
    result = scope.bind(name, type, named=one.named and not amount)
    result.any_copy, result.first_copy = one.any_copy and not amount, one.first_copy
    return checked.Pick(place, menu, result, amount)
