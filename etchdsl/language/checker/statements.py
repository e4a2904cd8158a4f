"""Check statements. Those that hold no block are partly in `assignments` and `moves`."""

from etchdsl.diagnostics import Fix, suggest
from etchdsl.language import checked, syntax
from etchdsl.language.checker import assignments, endings, idioms, lasting, loans, moves, patterns
from etchdsl.language.checker.copies import to_name
from etchdsl.language.checker.expressions import any_copy, arguments, each, expect, expression, several, text
from etchdsl.language.checker.presence import shown_present
from etchdsl.language.checker.scope import Scope, World
from etchdsl.language.formulas import acting_player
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
    inner.steps = sources
    return [step for source in sources for step in _statement(inner, source)]


def _loop(scope: Scope, sources: syntax.Block) -> checked.Block:
    inner = scope.inner()
    inner.in_loop = True
    return block(inner, sources)


def _statement(scope: Scope, source: syntax.Statement) -> checked.Block:
    world, place = scope.world, source.place
    match source:
        case syntax.Let():
            return [assignments.let(scope, source)]
        case syntax.Change():
            target = assignments.changeable(scope, source.target)
            return [assignments.assignment(scope, source, target)]
        case syntax.Reset():
            counters = [one for name in source.names for one in assignments.reset(scope, name)]
            return [checked.Reset(place, counters)]
        case syntax.Put(until=syntax.Node() as until):
            return _lend(scope.inner(), source, until)
        case syntax.Put():
            return moves.put(scope, source)
        case syntax.Pass():
            return moves.pass_on(scope, source)
        case syntax.Turn():
            return [moves.turn(scope, source)]
        case syntax.Shuffle():
            return moves.shuffle(scope, source)
        case syntax.Reveal():
            return [moves.reveal(scope, source)]
        case syntax.Whether():
            return [moves.whether(scope, source)]
        case syntax.Roll():
            items = several(scope, source.source, source.name)
            variable = scope.bind(source.name, items.type.item)
            return [checked.Roll(place, variable, items, bool(source.secret), bool(source.blind))]
        case syntax.Invoke(verb="announce"):
            return _announce(scope, source)
        case syntax.Invoke():
            return _invoke(scope, source)
        case syntax.Leave():
            if source.word == "stop" and not scope.in_loop:
                message = "there is no loop here to stop"
                world.error(source, message, "To leave the whole phase, write `finish`.")
            return [checked.Leave(place, source.word == "finish")]
        case syntax.Record():
            return [_record(scope, source)]
        case syntax.Resolve():
            return [checked.Resolve(place)]
        case syntax.Force():
            return [_force(scope, carrier) for carrier in source.carriers]
        case syntax.Settle():
            return [settle for name in source.names for settle in assignments.settle(scope, name)]
        case syntax.Ending():
            return [endings.ending(scope, source)]
        case syntax.If():
            return [_if(scope, source)]
        case syntax.Repeat():
            times = expect(scope, source.times, NUMBER) if source.times else None
            condition = expect(scope, source.condition, FLAG) if source.condition else None
            steps = _loop(scope.inner(shown_present(condition)), source.body)
            return [checked.Repeat(place, times, condition, steps)]
        case syntax.ForEach():
            inner, variable, items = each(scope, source.each)
            return [checked.ForEach(place, variable, items, _loop(inner, source.body))]
        case syntax.Turns():
            return [_turns(scope, source)]
        case syntax.AsPlayer():
            player = expect(scope, source.player, PLAYER)
            return [checked.AsPlayer(place, player, block(scope, source.body))]
        case syntax.NextTime():
            return [_next_time(scope, source)]
        case syntax.Lasting():
            return lasting.lasting(scope, source)
        case syntax.Grant():
            return lasting.grant(scope, source)
        case syntax.Remove():
            return [moves.remove(scope, source)]
        case syntax.Pick():
            return [_pick(scope, source)]
        case syntax.Menu():
            return [_menu(scope, source)]
    raise AssertionError(f"no check for {type(source).__name__}")


def _lend(scope: Scope, source: syntax.Put, until: syntax.Awaited | syntax.Expr) -> checked.Block:
    first = source.cards[0]
    name = syntax.Name(first.place, "what is borrowed")
    cards = syntax.Items(first.place, source.cards) if source.cards[1:] else first
    return [
        assignments.let(scope, syntax.Let(first.place, name, cards)),
        *block(scope, loans.steps(scope, source, until, name)),
    ]


def _announce(scope: Scope, source: syntax.Invoke) -> checked.Block:
    name = source.name.text
    parameters = scope.world.find(scope.world.moments, source.name, "moment", f"Declare it: moment {name}")
    if parameters is None:
        return []
    given = arguments(scope, source, name, parameters, source.arguments)
    kind = checked.AnnounceNow if source.now else checked.Announce
    return [kind(source.place, name, given, [parameter.type for parameter in parameters])]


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
            message = f"the rules do not say how to `{name}`"
            hint = f"Say how, in a block that begins: to {name}:"
            known += ["stop", "finish"]
        habit = None if source.verb else _HABITS.get(name)
        world.error(source.name, message, habit or suggest(name, known, hint))
        return []
    world.mention(source.name, routine)
    if routine.is_phase and not source.verb:
        world.error(source.name, f"`{name}` is a phase", Fix(f"Write `play {name}`.", "play {}"))
    elif source.verb and not routine.is_phase:
        world.error(source.name, f"`{name}` is not a phase", "Leave out `play`.")
    given = arguments(scope, source, name, routine.parameters, source.arguments)
    return [checked.Invoke(source.place, routine, given)]


def _record(scope: Scope, source: syntax.Record) -> checked.Statement:
    world = scope.world
    entries: dict[str, checked.Expr] = {}
    for entry in source.entries:
        if entry.name.text in ("game", "event"):
            message = f"the log itself writes `{entry.name.text}`"
            world.error(entry.name, message, "Give this entry another name.")
        world.enter(entries, entry.name, any_copy(scope, entry.value))
    if source.name and source.name.text == "game_over":
        world.error(source.name, "every game records `game_over` by itself", "Choose another name.")
    elif source.name:
        declared = world.records.setdefault(source.name.text, {})
        declared.update({name: expr.type for name, expr in entries.items()})
        world.mention(source.name, "record")
        for entry in source.entries:
            world.mention(entry.name, f"entry of {source.name.text}")
    told = text(scope, source.text) if source.text else None
    hearer = moves.players(scope, source.hearer) if source.hearer else None
    return checked.Record(source.place, source.name.text if source.name else "", entries, told, hearer)


def carriers(scope: Scope, source: syntax.Carrier) -> tuple[checked.Expr, str]:
    """The cards, and the family of their traits that is meant."""
    world, cards = scope.world, expression(scope, source.cards)
    if cards.type.base not in (Base.CARD, Base.UNKNOWN):
        return world.error(cards, f"{cards.type} has no traits", "Name a card or a zone."), ""
    if source.family and cards.type.base is Base.CARD:
        types = [field.type for field in world.fields_of(cards.type).values()]
        families = {type.name: type for type in types if type.base is Base.TRAIT}
        world.find(families, source.family, f"family of traits on {cards.type}")
        world.mention(source.family, "type")
    return cards, source.family.text if source.family else ""


def _force(scope: Scope, carrier: syntax.Carrier) -> checked.Statement:
    source = carrier.cards
    force = checked.Force(source.place, *carriers(scope, carrier))
    if force.carrier.type.many:
        hint = "For all the cards of a zone, write the `in force:` line at the left margin, outside any phase."
        scope.world.error(source, "in a phase, `in force` takes one card at a time", hint)
    scope.world.rules.phase_forces.append(force)
    return force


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
        first = expect(scope, source.first, PLAYER) if source.first else acting_player(source.place)
        return checked.Turns(source.place, first, None, _loop(scope, source.body))
    secret = checked.Body("in secret", source.place)
    secret.statements, scope.world.rules.has_secret = block(_apart(scope, secret), source.body), True
    return checked.Turns(source.place, checked.Const(source.place, PLAYER, 0), secret, secret.statements)


def _next_time(scope: Scope, source: syntax.NextTime) -> checked.Statement:
    reaction = checked.Reaction("next time", source.place)
    inner = _apart(scope, reaction)
    # Names keep what they held, so one that exists now will then.
    inner.used, inner.present = {}, frozenset(fact for fact in scope.present if isinstance(fact, checked.Variable))
    if isinstance(source.awaited, syntax.Awaited):
        inner = patterns.awaited(inner, source.awaited, reaction)
    else:
        reaction.waits, reaction.so_long_as = True, expect(inner, source.awaited, FLAG)
    reaction.statements = block(inner, source.body)
    taken = [variable for variable in inner.used if inner.is_outside(variable)]
    if any(variable.type.many for variable in taken):
        hint = "Put the block under a `for each`, or keep several cards in a zone."
        scope.world.error(source, "`next time` cannot take a list along", hint)
    scope.used.update(dict.fromkeys(taken))
    reaction.parameters, reaction.trait = [*reaction.parameters, *taken], scope.trait
    scope.world.rules.waiting.append(reaction)
    return checked.NextTime(source.place, reaction, taken)


def _label(world: World, name: syntax.Name | None, subject: Type | None) -> str | None:
    if name:
        world.mention(name, "answer")
    if name and world.labels.setdefault(name.text, subject) != subject:
        message = f"another choice called `{name.text}` is about something else"
        world.error(name, message, "Rename one of them.")
    return name.text if name else None


def branch(scope: Scope, source: syntax.Branch, may_name: bool = True, in_turn: bool = False) -> checked.Branch:
    inner, variables, sources = scope.inner(), [], []
    for one in source.eaches:
        inner, variable, items = each(inner, one)
        if items.type.base in (Base.GROUP, Base.TEXT):
            message = f"a player cannot choose from {items.type}"
            scope.world.error(items, message, "Choose a number, and use item(list, number).")
        elif items.type.many > 2:
            hint = "Let them choose one meld at a time, in a `repeat`."
            variable.type = scope.world.error(items, "a player cannot choose a whole split", hint).type
        if may_name and (designs := to_name(scope, items)):
            variable.any_copy, items = True, designs
        variable.one_of_several = in_turn
        variables.append(variable)
        sources.append(items)
    label = _label(scope.world, source.label, variables[0].type if variables else None)
    shown = text(inner, source.text)
    requirements = []
    for require in source.requirements:
        condition = expect(inner, require.condition, FLAG)
        reason = text(inner, require.reason)
        requirements.append(checked.Require(require.place, condition, require.if_able, reason))
        if not require.if_able:
            inner = inner.inner(shown_present(condition))
        elif not variables:
            message = "`if able` narrows a list, and this answer stands alone"
            scope.world.error(require, message, "Leave out `if able`.")
    steps = block(inner, source.body)
    return checked.Branch(source.place, shown, variables, sources, label, requirements, steps)


def _menu(scope: Scope, source: syntax.Menu) -> checked.Statement:
    label = source.label.text if source.label else None
    if source.label:
        scope.world.mention(source.label, "choice")
        scope.world.menu_labels.add(source.label.text)
    prompt = text(scope, source.prompt)
    branches = [branch(scope, answer) for answer in source.branches]
    return checked.Menu(source.place, prompt, label, branches, bool(source.secret))


def _pick(scope: Scope, source: syntax.Pick) -> checked.Statement:
    name, place = source.each.name, source.place
    if source.amount and idioms.is_word(scope, source.amount, "a", "an", "one", "the"):
        message = f"Etch does not say `{scope.world.quote(source.amount)}` here"
        hint = f"Leave it out: `choose {name.text} from ...`."
        scope.world.error(source.amount, message, hint)
        source.amount = None
    amount = expect(scope, source.amount, NUMBER) if source.amount else None
    hole = syntax.Text(name.place, [name], f"{{{name.text}}}")
    each_one = syntax.Branch(place, hole, [source.each], source.label, source.requirements, [])
    branches = [branch(scope, each_one, may_name=not amount and not source.blind, in_turn=bool(amount))]
    (chosen,) = branches[0].variables
    if chosen.type.many and (amount or source.blind):
        message = "a combination is chosen on its own, by a player who sees it"
        scope.world.error(source.each, message, f"Write `choose {name.text} from ...`, and then the prompt.")
    elif source.blind and chosen.type.base is not Base.UNKNOWN:
        branches[0].blind = True
        if chosen.type.base is not Base.CARD or chosen.named:
            message = "only cards that lie somewhere can be chosen without looking"
            scope.world.error(source.each, message, "Name a zone, a pile or a line. To leave it to chance, use `roll`.")
    if source.decline and amount and not source.up_to:
        message = "this choice takes an exact number"
        scope.world.error(source.decline, message, "To let it stop early, write `up to`.")
    if source.decline or source.up_to:
        decline = source.decline or syntax.Text(place, ["Done"], "Done")
        branches.append(branch(scope, syntax.Branch(decline.place, decline, [], None, [], [])))
    menu = checked.Menu(place, text(scope, source.prompt), None, branches, source.secret)
    type = chosen.type
    if amount:
        type = type.listed
    elif source.decline:
        type = type.being(Presence.OPTIONAL)
    result = scope.bind(name, type, named=chosen.named)
    result.any_copy, result.first_copy = chosen.any_copy and not amount, chosen.first_copy
    return checked.Pick(place, menu, result, amount)
