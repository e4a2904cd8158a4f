"""Find, without playing, what the rules of timing need kept: for how long, for whom, and of which cards."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from etchdsl.language import checked
from etchdsl.language.effects import Effects, own_steps, reached, resolves, with_values
from etchdsl.language.formulas import is_player, names_behind
from etchdsl.language.schema import Field
from etchdsl.language.types import PLAYER, Base
from etchdsl.language.walk import Part, children, reach, walk, walk_rules

OWNER = PLAYER.name
WHERE = "where"  # the spot in which it lies; no type can have this name
# About a card: a figure, a counter, whether it has a trait or one of that trait's figures; or
# the name of a type, for the player or the member in whose place it lies.
Fact: TypeAlias = Field | checked.Counter | tuple[checked.Trait, int | None] | str
Handings: TypeAlias = dict[checked.Variable, list[checked.Variable]]  # by name, those that it gives its card to


class Timing:
    def __init__(self, rules: checked.Rules, effects: Effects, parts: list[Part]) -> None:
        """`parts` are all those of the bodies' statements."""
        self.rules, self.effects = rules, effects
        self._reactions = rules.all_reactions
        self._parts = parts
        reacting = effects.statements([reaction.statements for reaction in self._reactions])
        self.hands_over = any(isinstance(step, checked.Assign) and is_player(step.target) for step in reacting)
        self.holding = self._holding(reacting)
        named = with_values([force.formula for force in rules.standing_forces])
        self.in_play = {part.holding for part in named if isinstance(part, checked.Held)}
        self.together = {part for part in self._parts if isinstance(part, checked.ForEach) and self._is_one_blow(part)}
        figures = walk([body.parts for body in reached(rules.changed_fields.values())])
        self.behind_figures = {part.holding for part in figures if isinstance(part, checked.Held)}
        # The names through which a card is seen as it last was, and those of them that let go of it.
        changing = (change.trait for value in rules.all_values for change in value.changes)
        carriers = {trait.this for trait in changing if trait.this and self.together}
        self.everything = {*parts, *walk_rules(rules)}
        self.onward = onward = _handings(self.everything)
        kept = (name for each in self._reactions for name in kept_by(each))
        self.looking_back = _passed_on([*carriers, *kept], onward)
        taken = [name for each in rules.waiting for name in each.parameters[each.brought :]]
        handled = {name for step in reacting for name in _handled_by(step)}
        heard = (name for each in self._reactions if not each.replaces for name in kept_by(each))
        following = [name for name in heard if not handled.isdisjoint(_passed_on([name], onward))]
        letting_go = [*taken, *following]
        self.loose = _passed_on(letting_go, onward)
        self.remembered = self._remembered(letting_go, following)

    # How long

    def _holding(self, reacting: set[checked.Statement]) -> dict[checked.Routine | None, list[checked.Statement]]:
        """For each phase, the `settle` and `in force` lines that may last until it ends.

        A phase comes before any that plays it. The last, None, is an example outside its phases.
        """

        def holds(steps: set[checked.Statement]) -> list[checked.Statement]:
            found = (step for step in steps if isinstance(step, checked.Settle | checked.Force))
            return sorted(found, key=lambda step: step.place)

        phases = [routine for routine in self.rules.routines.values() if routine.is_phase]
        if not any(isinstance(part, checked.Settle | checked.Force) for part in self._parts):
            return {}
        phases.sort(key=lambda phase: len(reached([phase])))
        bodies: dict[checked.Routine | None, object] = {phase: phase.statements for phase in phases}
        bodies[None] = [example.statements for example in self.rules.examples]
        return {key: holds(self.effects.statements(steps, phases=False) | reacting) for key, steps in bodies.items()}

    def is_personal(self, value: checked.Value) -> bool:
        """Whether it may differ with the player of whom it is asked."""
        return any(map(is_player, reach(self._rests_on(value), self._rests_on)))

    def _rests_on(self, part: Part | checked.Value) -> Sequence[Part | checked.Value]:
        match part:
            case checked.Value():
                return [part.formula, *part.changes]
            case checked.Use(player=checked.Expr() as player):
                return [player]
            case checked.Change():
                forces = [force for force in self.rules.standing_forces if self.rules.covers(force, part.trait)]
                return [*children(part), *forces, *self.rules.deciding(part.trait, part.basis)]
        return [*children(part), *self.rules.values_behind(part)]

    # Cards that move

    def _is_one_blow(self, loop: checked.ForEach) -> bool:
        """Whether it announces and moves each of its cards, with no choice or phase in between."""
        if loop.variable.type.base is not Base.CARD or not self._reactions:
            return False
        steps = list(own_steps(loop.body, formulas=True))
        if any(isinstance(step, checked.Menu) or resolves(step) for step in steps):
            return False
        names = _passed_on([loop.variable], _handings(steps))

        def is_about_it(things: list[checked.Expr]) -> bool:
            return any(not names.isdisjoint(names_behind(thing)) for thing in things)

        moves = any(isinstance(step, checked.Put | checked.Remove) and is_about_it(step.cards) for step in steps)
        return moves and any(isinstance(step, checked.Announce) and is_about_it(step.arguments) for step in steps)

    def _remembered(
        self, letting_go: list[checked.Variable], following: list[checked.Variable]
    ) -> dict[str, list[Fact]]:
        """For each card type whose moves matter to reactions: what they may ask about a card that has left."""
        held = {name.type.name for each in self._reactions for name in kept_by(each) if is_one_card(name)}
        found: dict[str, dict[Fact, None]] = {name.type.name: {} for name in letting_go if is_one_card(name)}
        found |= {loop.variable.type.name: {OWNER: None} for loop in self.together}
        for name in filter(is_one_card, following):
            found[name.type.name][WHERE] = None
        bodies = sorted(reached(self._reactions), key=lambda body: body.place)
        for part in walk([body.parts for body in bodies]):
            match part:
                case checked.Figure(base=card) if not part.printed and part.field in self.rules.changed_fields:
                    fact: Fact = part.field
                case checked.Held(holding=checked.Counter() as counter, owner=checked.Expr() as card):
                    fact = counter
                case checked.Has(card=card) if self.rules.deciding(part.trait):
                    fact = part.trait, part.figure
                case checked.Apply(operator="owner", arguments=[card]):
                    fact = part.type.name
                case _:
                    continue
            if card.type.name in held:
                found.setdefault(card.type.name, {})[fact] = None
        return {name: list(facts) for name, facts in found.items()}


def _handings(parts: Iterable[Part]) -> Handings:
    links: list[tuple[checked.Expr, checked.Variable]] = []
    for part in parts:
        if isinstance(part, checked.Let):
            links.append((part.value, part.variable))
        elif isinstance(part, checked.Over | checked.ForEach):
            links.append((part.source, part.variable))
        elif isinstance(part, checked.Invoke):
            links += zip(part.arguments, part.routine.parameters, strict=True)
        elif isinstance(part, checked.Use):
            links += zip(part.arguments, part.value.parameters, strict=True)
            for change in part.value.changes:
                links += zip(part.arguments, change.parameters, strict=False)
    onward: Handings = {}
    for value, name in links:
        for earlier in names_behind(value):
            onward.setdefault(earlier, []).append(name)
    return onward


def _passed_on(names: Iterable[checked.Variable], onward: Handings) -> set[checked.Variable]:
    """These names for cards, and all the names to which they are handed."""
    return set(reach(filter(is_one_card, names), lambda name: onward.get(name, [])))


def _handled_by(step: checked.Statement) -> set[checked.Variable]:
    """The names whose cards a step moves, changes or announces."""
    match step:
        case checked.Put() | checked.Remove() | checked.Turn():
            cards = step.cards
        case checked.Assign(target=checked.Held(owner=checked.Expr() as card) | checked.Apply(arguments=[card])):
            cards = [card]
        case checked.Announce():
            cards = step.arguments
        case checked.NextTime():
            return set(step.taken)
        case _:
            cards = []
    return {name for card in cards for name in names_behind(card)}


def is_one_card(name: checked.Variable) -> bool:
    return name.type.base is Base.CARD and not name.type.many and not name.any_copy


def kept_by(reaction: checked.Reaction) -> list[checked.Variable]:
    """What a reaction keeps while it waits: its arguments, and for a clause its card and the trait's figures."""
    trait = reaction.trait
    if trait is None or reaction.waits:
        return reaction.parameters
    return [*reaction.parameters, *filter(None, [trait.this]), *trait.parameters]
