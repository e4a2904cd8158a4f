"""Find, without playing, what may rest on something hidden.

The program works out in play who is really in the dark. This tells the compiler where that is
needed, so that the rest of a game runs at full speed. Too high a level only costs time.
"""

from enum import IntEnum
from typing import TypeAlias, TypeGuard

from etchdsl.language import checked
from etchdsl.language.effects import Effects, bodies_of, last_use, variables_in, variables_set
from etchdsl.language.formulas import is_found_by_place, is_player, must_be_known, unfiltered
from etchdsl.language.publicity import Publicity
from etchdsl.language.schema import Field
from etchdsl.language.timing import Timing
from etchdsl.language.types import Base
from etchdsl.language.walk import Part, children, steps_in

QUEUE = "queue"  # which reactions are waiting
SKIPPED = "skipped"  # whether play has passed by a choice, so that the next may not be what it seems
LEVELS = "levels"  # of cards that not everyone knows
PAST = "past"  # what is remembered of cards that have left


_PAUSING = (checked.Menu, checked.Resolve)


class Level(IntEnum):
    PUBLIC = 0
    ADRIFT = 1  # hidden only if a known card has since been shuffled away
    OWN = 2  # the acting player knows it
    DARK = 3


Names: TypeAlias = dict[checked.Variable, Level]


def _for_another(level: Level) -> Level:
    return Level.DARK if level is Level.OWN else level


class Secrecy:
    def __init__(self, rules: checked.Rules) -> None:
        self.rules, self.effects = rules, Effects(rules)
        self.publicity = Publicity(rules, self.effects)
        self.timing = Timing(rules, self.effects, self.publicity.parts)
        self.lasting: set[checked.Variable] = set()  # the names that may hold a secret at a choice
        self.doubtful: set[checked.Branch] = set()  # the chooser may not know what they allow
        self.disclosed: dict[checked.Statement, list[checked.Variable]] = {}  # the names that it gives away
        self.names_at: dict[checked.Menu, Names] = {}  # how hidden each name is as a choice is asked
        self.needs_replay = False  # a secret may be kept in some other form than a card's place
        self._reactions = rules.all_reactions
        self._in_phases = set(steps_in([each.statements for each in rules.routines.values() if each.is_phase]))
        self._own = Level.OWN if rules.seats[-1] > 1 else Level.PUBLIC
        self.hideable = {zone.type.name for zone in rules.zones if not self.in_plain_sight(zone)}
        rolls = [part for part in self.publicity.parts if isinstance(part, checked.Roll)]
        stocked = {zone.type.name for zone in rules.zones}
        outside = (roll.source for roll in rolls if not isinstance(unfiltered(roll.source)[0], checked.Held))
        self.hideable |= {cards.type.name for cards in outside} & stocked  # a card rolled from there is face down
        self.needs_replay |= not self.hideable.isdisjoint(rules.first_owned)
        self._levels: dict[object, Level] = {}
        self._others: set[checked.Variable] = set()  # names that are surely not the acting player's, just now
        self.checkpoints: set[checked.Statement] = set()  # a replay may start just before each of these
        self._settle()
        if self.needs_replay:
            steps = steps_in([body.statements for body in bodies_of(rules) if body.pauses])
            self.checkpoints = {step for step in steps if self._hides(step)}
            self._settle()
        hides_counters = any(counter.visibility != "visible" for counter in rules.counters)
        self.hides = bool(self.hideable or self._levels or hides_counters or rules.has_secret)

    def _settle(self) -> None:
        self._changed = True
        while self._changed:
            self._changed = False
            self._values: dict[checked.Value, Level] = {}
            for body in bodies_of(self.rules):
                self._body(body)
            for fact in (fact for facts in self.timing.remembered.values() for fact in facts):
                if isinstance(fact, Field):
                    self._keep(PAST, self._value(self.rules.changed_fields[fact]))
                elif isinstance(fact, tuple):
                    self._keep(PAST, max(map(self._value, self.rules.deciding(fact[0]))))
                elif isinstance(fact, checked.Counter) and fact.visibility != "visible":
                    self._keep(PAST, Level.DARK)

    def _hides(self, step: checked.Statement) -> bool:
        """Whether a secret may begin here that lasts until a choice."""
        if step in self.publicity.in_secret:
            return False
        match step:
            case checked.Let() | checked.Roll():
                return step.variable in self.lasting or step.variable in self.publicity.feeding
            case checked.Assign(target=checked.Held(holding=counter)):
                return counter.visibility != "visible"
            case checked.Invoke() if step.routine.pauses:
                return not self.lasting.isdisjoint(step.routine.parameters)
            case checked.Invoke():
                return any(
                    self._hides(inner)
                    for inner in self.effects.statements(step)
                    if not isinstance(inner, checked.Invoke)
                )
            case checked.Settle():
                return self.is_secret(step.value)
            case checked.Turns() if step.secret:
                return True
            case checked.If() | checked.Repeat() | checked.ForEach() if self.is_secret(step):
                return any(isinstance(inner, checked.Menu) for inner in self.effects.statements(step))
        return False

    def is_secret(self, thing: object) -> bool:
        """Of a name, a counter, a settled value, or the way that a statement or a body goes."""
        return self._levels.get(thing, Level.PUBLIC) > Level.PUBLIC

    def is_public(self, formula: checked.Expr, hidden: set[checked.Variable]) -> bool:
        """Whether everyone can work it out, who knows all names but these."""
        return self._of(formula, dict.fromkeys(hidden, Level.DARK)) is Level.PUBLIC

    def may_skip_a_choice(self, step: object, inside: object) -> bool:
        """Whether a player may be asked there or not, for a reason that they do not know."""
        steps = self.effects.statements(inside)
        hands_over = any(isinstance(each, checked.Turns | checked.AsPlayer) for each in steps)
        asks = any(isinstance(each, checked.Menu) and each is not step for each in steps)
        return asks and (hands_over or self._level(step) is Level.DARK)

    def in_plain_sight(self, zone: checked.Holding) -> bool:
        alone = zone.visibility in ("owner", "team") and self._own is Level.PUBLIC
        return (zone.visibility == "visible" or alone) and zone.type.name not in self.rules.turned

    def by_place(self, branch: checked.Branch) -> bool:
        """Whether its cards are told apart by where they lie, as some may be face down."""
        if not branch.variable or branch.variable.named or branch.variable.type.base is not Base.CARD:
            return False
        name = branch.variable.type.name
        return branch.blind or name in self.rules.turned or bool(self.held_outward(name))

    def held_outward(self, card_type: str) -> list[checked.Zone]:
        """The lines whose owners see only the backs of their cards."""
        zones = (zone for zone in self.rules.zones if zone.type.name == card_type)
        return [zone for zone in zones if (zone.shape, zone.visibility) == ("line", "others")]

    def may_hide(self, trait: checked.Trait) -> bool:
        """Whether the card that carries it may be one that the acting player does not know."""
        return self._in_force(trait) is Level.DARK

    def _raise(self, thing: object, level: Level) -> Level:
        if level > self._levels.get(thing, Level.PUBLIC):
            self._levels[thing], self._changed = level, True
        return self._level(thing)

    def _level(self, thing: object) -> Level:
        return self._levels.get(thing, Level.PUBLIC)

    def _keep(self, thing: object, level: Level) -> None:
        """In a place that outlives its block."""
        self.needs_replay |= self._raise(thing, _for_another(level)) > Level.PUBLIC

    # Expressions

    def _of(self, part: Part | None, names: Names) -> Level:
        match part:
            case None | checked.Const():
                return Level.PUBLIC
            case checked.Local():
                return names.get(part.variable, Level.PUBLIC)
            case checked.Apply(operator="count", arguments=[checked.Held(holding=checked.Zone() as zone) as held]):
                return self._of(held if zone in self.publicity.secret_zones else held.owner, names)
            case checked.Apply(operator="count", arguments=[checked.Apply(operator="run_from", arguments=[card])]):
                return max(self._of(card, names), self._whereabouts(card, Level.ADRIFT))
            case checked.Apply(
                operator="face up",
                arguments=[checked.Apply(operator="first" | "last", arguments=[checked.Held() as held])],
            ) if is_found_by_place(part.arguments[0]):  # everyone sees which way a card lies
                return self._of(held if held.holding in self.publicity.secret_zones else held.owner, names)
            case checked.Apply(
                operator="first", arguments=[checked.Held(holding=checked.Zone(visibility="top")) as held]
            ):
                return self._of(held if held.type.name in self.rules.turned else held.owner, names)
        return max([self._read(part), *(self._of(child, names) for child in children(part))])

    def _read(self, part: Part) -> Level:
        """Of the step itself, without the parts inside it."""
        match part:
            case checked.Held(holding=checked.Zone() as zone):
                return Level.PUBLIC if self.in_plain_sight(zone) else self._sight(part)
            case checked.Held(holding=counter):
                hidden = Level.PUBLIC if counter.visibility == "visible" else self._sight(part)
                return max(hidden, self._level(counter), self._whereabouts(part.owner, Level.PUBLIC))
            case checked.Use():
                level = self._value(part.value)
                return _for_another(level) if part.player else level
            case checked.Figure() if not part.printed and part.field in self.rules.changed_fields:
                return max(self._value(self.rules.changed_fields[part.field]), self._level(PAST))
            case checked.Has():
                return max(map(self._value, self.rules.deciding(part.trait)), default=Level.PUBLIC)
            case checked.Apply(operator="owner" | "first_owner" | "position" | "after" | "before" | "face up"):
                return self._whereabouts(part.arguments[0], Level.ADRIFT)
            case checked.Apply(operator="run_from"):
                return Level.DARK if part.type.name in self.hideable else Level.PUBLIC
            case checked.Apply(operator="level"):
                return self._level(LEVELS)
        return Level.PUBLIC

    def _sight(self, held: checked.Held) -> Level:
        own = held.holding.visibility in ("owner", "team") and is_player(held.owner)
        if held.holding.visibility == "others" and isinstance(held.owner, checked.Local):
            own = held.owner.variable in self._others
        return self._own if own and held.type.name not in self.rules.turned else Level.DARK

    def _whereabouts(self, card: checked.Expr | None, if_kept: Level) -> Level:
        if card is None or card.type.name not in self.hideable:
            return Level.PUBLIC
        named = (
            card.variable.named if isinstance(card, checked.Local) else isinstance(card, checked.Const | checked.Figure)
        )
        return Level.DARK if named else if_kept

    def _value(self, value: checked.Value) -> Level:
        if value not in self._values:
            self._values[value] = Level.PUBLIC
            levels = [self._of(value.formula, {}), self._level(value)]
            levels += [max(self._of(change, {}), self._in_force(change.trait)) for change in value.changes]
            self._values[value] = max(levels)
        return self._values[value]

    def _in_force(self, trait: checked.Trait | None) -> Level:
        """Of whether a trait is in force, and on which card."""
        if trait and (lasting := trait.lasting):
            return max(map(self._level, [waiting(lasting), *trait.parameters]))
        if not trait or not trait.this:
            return Level.PUBLIC
        type = trait.this.type.name
        levels = [self._level(force) for force in self.rules.phase_forces if force.carrier.type.name == type]
        levels += [self._value(force) for force in self.rules.standing_forces if force.formula.type.name == type]
        return max([*levels, *map(self._value, self.rules.deciding(trait))], default=Level.PUBLIC)

    # Statements

    def _body(self, body: checked.Body) -> None:
        names = {parameter: self._level(parameter) for parameter in body.parameters}
        way = self._level(body)
        if isinstance(body, checked.Reaction | checked.Offer) and body.trait and body.trait.this:
            carrier = self._in_force(body.trait)
            if isinstance(body, checked.Reaction) and body.own is not None:
                carrier = self._level((body.moment, body.own))
            names.setdefault(body.trait.this, self._raise(body.trait.this, carrier))
        if isinstance(body, checked.Reaction | checked.Offer) and body.trait and body.trait.lasting:
            names |= {parameter: self._level(parameter) for parameter in body.trait.parameters}
        if isinstance(body, checked.Reaction):
            for position, parameter in enumerate(body.parameters[: body.brought]):
                names[parameter] = self._raise(parameter, self._level((body.moment, position)))
            hearing = Level.PUBLIC if body.own is not None or body.waits else self._in_force(body.trait)
            if body.trait and not body.waits:
                hearing = max([hearing, *map(self._value, self.rules.deciding(body.trait))])
            own = Level.PUBLIC if body.own is None else self._level((body.moment, body.own))
            self._hear(body, max(hearing, own, self._of(body.condition, names), self._of(body.so_long_as, names)))
        if isinstance(body, checked.Offer):
            names |= {variable: self._level(variable) for variable in body.branch.variables}
        if isinstance(body, checked.Routine) and body.is_phase:
            for edge in "begins", "ends":
                self._announce(f"{body.name} {edge}", [names[each] for each in body.singles])
        if isinstance(body, checked.Example):
            self.needs_replay |= bool(self.effects.hidden_counters(body.givens))
        if self.is_secret(body):
            self._note_effects(self.effects.statements(body.statements))
        ends = [reaction for reaction in self._reactions if reaction.moment == f"{body.name} ends"]
        if isinstance(body, checked.Routine) and body.is_phase and self._reactions:  # they may ask at its start
            self._pause(names, way, set(names) if ends else variables_in(body.statements))
        self._block(body.statements, names, way, set(names) if ends else set(), [body])

    def _hear(self, reaction: checked.Reaction, level: Level) -> None:
        """`level` is of whether it hears its moment."""
        if reaction.waits:
            self._keep(waiting(reaction), level)
        elif reaction.once and reaction.trait and reaction.trait.lasting:
            self._keep(waiting(reaction.trait.lasting), max(level, self._level((QUEUE, "who hears", reaction.moment))))
        if not reaction.effect:
            self._keep((QUEUE, "who hears", reaction.moment), max(level, self._level((QUEUE, reaction.moment))))
        if not reaction.effect and not reaction.replaces:
            self._keep(QUEUE, level)
            if self.is_secret(QUEUE):
                self._note_effects(self.effects.statements(reaction.statements))

    def _at_once(
        self, step: checked.AnnounceNow, names: Names, way: Level, later: set[checked.Variable], exits: list[object]
    ) -> None:
        way = max(way, self._raise(step, self._level((QUEUE, "who hears", step.moment))))
        if self.is_secret(step):
            self._note_effects(self.effects.statements(step))
        if any(reaction.pauses for reaction in step.reactions):
            self._pause(names, way, later)
        if self.timing.hands_over:
            _hand_over(names)
        self._block(step.replaced, names, way, later, exits)

    def _announce(self, moment: str, levels: list[Level]) -> None:
        if any(reaction.moment == moment for reaction in self._reactions):
            for position, level in enumerate(levels):
                self._keep((moment, position), level)

    def _block(
        self, block: checked.Block, names: Names, way: Level, later: set[checked.Variable], exits: list[object]
    ) -> Names:
        """`way` is the level of how play came here. `later` holds the names that are used after the block.

        Gives the names as they are at its end.
        """
        last_uses, sources = last_use(block), dict[checked.Variable, set[checked.Variable]]()
        for number, step in enumerate(block):
            names = {variable: level for variable, level in names.items() if level}
            after = {variable for variable in names if variable in later or last_uses.get(variable, 0) > number}
            if step in self.checkpoints:
                self._pause(names, way, after | variables_in(step))
            if not _is_shown_at_once(block[number : number + 2]):
                self._statement(step, names, way, after, exits)
            self._disclose(step, names, way, sources)
        return names

    def _disclose(
        self, step: checked.Statement, names: Names, way: Level, sources: dict[checked.Variable, set[checked.Variable]]
    ) -> None:
        """A name is no secret once all the names that it came from are shown, or a counter in sight has moved by it."""
        changed = set(variables_set(step) if sources else [])
        for name in [name for name in sources if changed & {name, *sources[name]}]:
            del sources[name]
        if _is_a_figure(step) and any(map(names.get, variables_in(step.value))) and not self._of(step.value, {}):
            sources[step.variable] = variables_in(step.value)
        self.disclosed[step], counted = [], [] if way else _counted_in_sight(step)
        for name in [*counted, *sources]:
            if names.get(name) and (name in counted or not any(map(names.get, sources[name]))):
                names[name] = Level.PUBLIC
                self.disclosed[step].append(name)

    def _pause(self, names: Names, way: Level, live: set[checked.Variable]) -> None:
        held = {variable for variable in live if names.get(variable, Level.PUBLIC) > Level.PUBLIC}
        self.lasting |= held
        self.needs_replay |= bool(held) or way > Level.PUBLIC

    def _statement(
        self, step: checked.Statement, names: Names, way: Level, later: set[checked.Variable], exits: list[object]
    ) -> None:
        match step:
            case checked.Let(variable=variable):
                names[variable] = max(self._level(variable), self._of(step.value, names))
                self._raise(variable, names[variable])
            case checked.Roll(variable=variable):
                level = max(self._of(step.source, names), self._outcome(step))
                if step.blind or variable.type.name in self.hideable:
                    level = Level.DARK
                names[variable] = self._raise(variable, level)
            case checked.Assign():
                self._assign(step, names, way)
            case checked.Put() | checked.Reveal() | checked.Turn():
                self._show(step, names)
            case checked.Invoke():
                for argument, parameter in zip(step.arguments, step.routine.parameters, strict=True):
                    self._raise(parameter, self._of(argument, names))
                if step.routine.pauses:
                    self._pause(names, way, later)
                    _hand_over(names)
            case checked.Resolve():
                self._pause(names, way, later)
                if self.timing.hands_over:
                    _hand_over(names)
            case checked.Announce():
                self._announce(step.moment, [self._of(argument, names) for argument in step.arguments])
                if isinstance(step, checked.AnnounceNow):
                    self._at_once(step, names, way, later, exits)
            case checked.NextTime():
                for variable, kept in zip(step.taken, step.reaction.parameters[step.reaction.brought :], strict=True):
                    self._keep(kept, names.get(variable, Level.PUBLIC))
            case checked.Settle():
                self._keep(step.value, max(way, self._value(step.value)))
            case checked.Force():
                self._keep(step, max(way, self._of(step.carrier, names)))
            case checked.Leave():
                self._raise(exits[0 if step.whole else -1], way)
            case checked.Menu() | checked.Pick():
                self._choice(step, names, way, later, exits)
            case checked.If() | checked.Repeat() | checked.ForEach() | checked.Turns() | checked.AsPlayer():
                self._compound(step, names, way, later, exits)

    def _outcome(self, step: checked.Menu | checked.Roll) -> Level:
        if isinstance(step, checked.Roll) and self.publicity.is_quiet(step):
            return Level.DARK
        hidden = step.secret or step in self.publicity.in_secret or self.publicity.is_quiet(step)
        return self._own if hidden else Level.PUBLIC

    def _assign(self, step: checked.Assign, names: Names, way: Level) -> None:
        level = max(way, self._of(step, names))
        match step.target:
            case checked.Local(variable=variable):
                names[variable] = self._raise(variable, level)
            case checked.Held(holding=counter) if counter.visibility != "visible":
                self.needs_replay = True
            case checked.Held(holding=counter) if counter.type.name in self.hideable:
                self._keep(counter, self._of(step.amount, names))
            case checked.Apply(operator="level", arguments=[card]) if card.type.name in self.hideable:
                self._keep(LEVELS, level)
            case checked.Apply(operator="player"):
                _hand_over(names)

    def _show(self, step: checked.Put | checked.Reveal | checked.Turn, names: Names) -> None:
        if isinstance(step, checked.Reveal):
            shown = Level.PUBLIC if not step.viewer else self._own if is_player(step.viewer) else Level.DARK
        elif (
            isinstance(step, checked.Turn)
            or step.facing
            or (step.as_it_is and step.zone.type.name in self.rules.turned)
        ):
            shown = Level.PUBLIC if step.facing == "up" else Level.DARK
        else:
            shown = Level.PUBLIC if step.zone.holding.visibility == "visible" else self._sight(step.zone)
        for thing in step.things if isinstance(step, checked.Reveal) else step.cards:
            if isinstance(step, checked.Put) and not is_found_by_place(thing):
                found = (
                    thing.arguments[0] if isinstance(thing, checked.Apply) and thing.operator == "run_from" else thing
                )
                sought = Level.PUBLIC if found.type.many else self._whereabouts(found, Level.PUBLIC)
                self.needs_replay |= max(sought, self._of(found, names)) is Level.DARK  # it muddles those around it
            if isinstance(thing, checked.Local) and thing.variable in names:
                names[thing.variable] = min(names[thing.variable], shown)

    def _compound(
        self, step: checked.Statement, names: Names, way: Level, later: set[checked.Variable], exits: list[object]
    ) -> None:
        heading = [child for child in children(step) if isinstance(child, checked.Expr)]
        deciding = max((self._of(expr, names) for expr in heading), default=Level.PUBLIC)
        way = max(way, self._raise(step, deciding))
        inside = self.effects.statements(step) if self.is_secret(step) or Level.OWN in names.values() else set()
        if self.is_secret(step):
            self._note_effects(inside)
        if any(isinstance(each, checked.Assign) and is_player(each.target) for each in inside):
            _hand_over(names)
        inner = dict(names)
        if isinstance(step, checked.Turns | checked.AsPlayer):
            _hand_over(inner)
            self.needs_replay |= isinstance(step, checked.Turns) and step.secret is not None
        if isinstance(step, checked.ForEach):
            inner[step.variable] = self._raise(step.variable, deciding)
            if deciding and any(isinstance(each, _PAUSING) for each in inside):
                self.lasting.add(step.variable)  # and the rest of its list with it
        if isinstance(step, checked.If):
            ends = [self._block(side, inner, way, later, exits) for side in (step.then, step.otherwise)]
            for name in [name for name in names if name.type.base is Base.CARD]:
                if not any(end.get(name) for end in ends):  # it is shown either way
                    names[name] = Level.PUBLIC
        elif isinstance(step, checked.AsPlayer):
            self._block(step.body, inner, way, later, exits)
        elif isinstance(step, checked.Repeat | checked.ForEach | checked.Turns):
            self._take_up_changes(step, inner)  # from the time before
            own: list[object] = [*exits, step]
            if isinstance(step, checked.Turns) and step.secret:
                own, way = [step.secret], max(way, self._level(step.secret))
            self._block(step.body, inner, way, later | (variables_in(step) & inner.keys()), own)
        self._take_up_changes(step, names)

    def _take_up_changes(self, step: checked.Statement, names: Names) -> None:
        names.update({name: _for_another(self._level(name)) for name in variables_set(step)})

    def _note_effects(self, inside: set[checked.Statement]) -> None:
        """Of statements that run, or do not, for a hidden reason."""
        for each in inside:
            if isinstance(each, checked.NextTime) and each.reaction.effect:
                self.needs_replay = True  # everyone sees that it lasts, and a guess must fit that
                continue
            if isinstance(each, checked.NextTime):
                self._keep((QUEUE, each.reaction.moment), Level.DARK)
            if isinstance(each, checked.Announce) and (QUEUE, each.moment) in map(waiting, self.rules.waiting):
                self._keep((QUEUE, each.moment), Level.DARK)
            if isinstance(each, checked.Settle | checked.Force) and each not in self._in_phases:
                self._keep(each.value if isinstance(each, checked.Settle) else each, Level.DARK)
            if isinstance(each, checked.Announce | checked.NextTime) and self._reactions:
                self._keep(QUEUE, Level.DARK)

    def _choice(
        self,
        step: checked.Menu | checked.Pick,
        names: Names,
        way: Level,
        later: set[checked.Variable],
        exits: list[object],
    ) -> None:
        menu = step.menu if isinstance(step, checked.Pick) else step
        offers = self.rules.offers.get(menu.label or "", [])
        self._pause(names, way, later | variables_in(step))
        self.names_at[menu] = dict(names)
        outcome = self._outcome(menu)
        self._raise(menu, max([outcome, *(self._in_force(offer.trait) for offer in offers)]))
        if self.is_secret(menu):
            self._note_effects(self.effects.statements(menu))
        for branch in [*menu.branches, *(offer.branch for offer in offers)]:
            inner = dict(names)
            if self._is_doubtful(branch, names):
                self.doubtful.add(branch)
                self.needs_replay = True  # a guess must fit the refusals that were heard
            for variable, source in zip(branch.variables, branch.sources, strict=True):
                inner[variable] = self._raise(variable, max(outcome, self._chosen(branch, variable, source, inner)))
            if branch in menu.branches:
                self._block(branch.body, inner, max(way, self._level(menu)), later, exits)
        if isinstance(step, checked.Pick):
            names[step.result] = self._raise(step.result, self._level(menu.branches[0].variables[0]))
            if step.amount:
                counting = self._raise(step, self._of(step.amount, names))
                self._pause(names, counting, {step.result})
        self._take_up_changes(step, names)

    def _chosen(self, branch: checked.Branch, variable: checked.Variable, source: checked.Expr, names: Names) -> Level:
        if variable.named or variable.type.name not in self.hideable:
            return Level.PUBLIC
        if self.by_place(branch):
            return Level.DARK
        return min(self._of(unfiltered(source)[0], names), self._own)

    def _is_doubtful(self, branch: checked.Branch, names: Names) -> bool:
        self._others = {
            each for each, source in zip(branch.variables, branch.sources, strict=True) if _lacks_player(source)
        }
        levels = [self._of(require.condition, names) for require in branch.requirements]
        self._others = set()
        for permit in self.rules.permits.get(branch.label or "", []):
            speaks_for_itself = permit.subject is not None and permit.subject is permit.trait.this
            levels.append(self._of(permit.condition, {}))
            levels.append(Level.PUBLIC if speaks_for_itself else self._in_force(permit.trait))
        if branch.source:
            items, filters = unfiltered(branch.source)
            levels += [self._of(each.item, names) for each in filters]
            is_about_it = filters or branch.label or branch.variable in variables_in(branch.requirements)
            if self.by_place(branch) and levels and is_about_it:
                return True
            if must_be_known(items):
                levels.append(self._of(items, names))
        elif branch.sources:
            levels += [self._of(source, names) for source in branch.sources]
        return Level.DARK in levels


def waiting(reaction: checked.Reaction) -> object:
    """Stands for whether such a block is in the queue. That an effect has begun is no secret, but its end may be."""
    return QUEUE, reaction if reaction.effect else reaction.moment


def _lacks_player(players: checked.Expr) -> bool:
    """Whether a list has the filter `it is not player`."""
    for each in unfiltered(players)[1]:
        match each.item:
            case checked.Apply(operator="not", arguments=[checked.Apply(operator="is", arguments=[one, other])]):
                if is_player(other) and isinstance(one, checked.Local) and one.variable is each.variable:
                    return True
    return False


def _hand_over(names: Names) -> None:
    """Another player may act from here on."""
    names.update({variable: _for_another(level) for variable, level in names.items()})


def _is_a_figure(step: checked.Statement) -> TypeGuard[checked.Let]:
    return isinstance(step, checked.Let) and step.variable.type.base is not Base.CARD


def _counted_in_sight(step: checked.Statement) -> list[checked.Variable]:
    """The name, if any, that everyone can read off a counter."""
    match step:
        case checked.Assign(target=checked.Held(holding=counter), amount=checked.Local(variable=name)):
            exact = step.verb in ("set", "increase", "reduce") and not (step.floor or step.ceiling)
            on_a_card = counter.owner is not None and counter.owner.base is Base.CARD
            if exact and counter.visibility == "visible" and not on_a_card and name.type.base is not Base.CARD:
                return [name]
    return []


def _is_shown_at_once(steps: checked.Block) -> bool:
    """Whether a table's counter is set to a card, which the next line shows to all."""
    match steps:
        case [checked.Assign(target=checked.Held(owner=None, holding=counter)), checked.Reveal(viewer=None) as reveal]:
            shown = (thing.holding for thing in reveal.things if isinstance(thing, checked.Held))
            return counter.type.base is Base.CARD and counter in shown
    return False
