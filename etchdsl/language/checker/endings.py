"""Check `win`, `lose` and `tie`, and let equals share a win.

`with highest` gives one item. Wherever that may go on to a `win for`, a twin goes beside it: a
number with a bit for each seat that would win by an equal item. Names, parameters and values get twins.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from etchdsl.language import checked, syntax
from etchdsl.language.checker import moves, rankings
from etchdsl.language.checker.expressions import text
from etchdsl.language.checker.flows import Flows
from etchdsl.language.checker.scope import Scope
from etchdsl.language.formulas import alternatives, holder_of, negated
from etchdsl.language.types import FLAG, NUMBER, Presence
from etchdsl.language.walk import blocks_in

# The steps from an item to its player, such as `.owner`, innermost first.
Route: TypeAlias = tuple[checked.Expr, ...]
_LONGEST_ROUTE = 4  # `set card to card.next` in a loop would make one without end


def ending(scope: Scope, source: syntax.Ending) -> checked.Statement:
    winners = moves.players(scope, source.winners) if source.winners else None
    rules = scope.world.rules
    if not winners and source.verb != "tie" and rules.seats[-1] > 1 and not rules.together:
        who = "player" if source.verb == "win" else "every Player where it is not player"
        hint = f"Say who wins: `win for {who} ...`. If all play on one side, end the `game` line with `together`."
        scope.world.error(source, f"this would make every player {source.verb}", hint)
    return checked.Ending(source.place, source.verb, winners, text(scope, source.reason))


def share_wins(flows: Flows) -> None:
    if flows.world.report.failed:
        return
    twins = _Twins(flows)
    for part in twins.parts:
        if isinstance(part, checked.Ending) and part.winners and twins.may_tie(part.winners):
            part.equals = twins.equals(part.winners, ())
    twins.finish()


def _is_best(expr: checked.Expr) -> bool:
    return isinstance(expr, checked.Over) and expr.operator in ("highest", "lowest")


def _before_dot(expr: checked.Expr) -> checked.Expr | None:
    match expr:
        case checked.Apply(operator="owner" | "first_owner"):
            return expr.arguments[0]
        case checked.Held(holding=checked.Counter()):
            return expr.owner
        case checked.Figure():
            return expr.base
        case checked.Use():
            return expr.player
    return None


def _after_dot(step: checked.Expr, base: checked.Expr) -> checked.Expr:
    """The same step, from another thing."""
    type = step.type.being(Presence.USUAL)
    if isinstance(step, checked.Apply):
        return replace(step, type=type, arguments=[base])
    if isinstance(step, checked.Held):
        return replace(step, type=type, owner=base)
    if isinstance(step, checked.Use):
        return replace(step, type=type, player=base)
    assert isinstance(step, checked.Figure)
    return replace(step, type=type, base=base)


def _sources(expr: checked.Expr) -> Iterator[checked.Expr]:
    if expr.type.many:
        return
    inner = [base] if (base := _before_dot(expr)) else alternatives(expr)
    if isinstance(expr, checked.Use) or not (inner or isinstance(expr, checked.Held)):
        yield expr
    for each in inner:
        yield from _sources(each)


def _equals_of_best(best: checked.Over, route: Route) -> checked.Expr:
    place, variable, items, measure = best.place, best.variable, best.source, best.item
    extreme = "max" if best.operator == "highest" else "min"
    figure = checked.Over(place, measure.type.being(Presence.SURE), extreme, variable, items, measure)
    tied = checked.Over(place, items.type, "where", variable, items, rankings.compared(best, "is", measure, figure))
    if not route:
        return checked.Apply(place, NUMBER, "seats", [tied])
    item: checked.Expr = checked.Local(place, variable.type, variable)
    player = item
    for step in route:
        player = _after_dot(step, player)
    side = checked.Variable("it", player.type.item)
    # The best item itself may change hands before the game ends.
    is_other = negated(checked.Apply(place, FLAG, "is", [item, best]))
    is_theirs = checked.Apply(place, FLAG, "is", [player, checked.Local(place, side.type, side)])
    has_one = checked.Over(place, FLAG, "any", variable, tied, checked.Apply(place, FLAG, "and", [is_theirs, is_other]))
    sides = checked.Apply(place, side.type.listed, "every", [])
    return checked.Apply(place, NUMBER, "seats", [checked.Over(place, sides.type, "where", side, sides, has_one)])


def _key(route: Route) -> tuple[object, ...]:
    return tuple(step.operator if isinstance(step, checked.Apply) else holder_of(step) for step in route)


class _Twins:
    def __init__(self, flows: Flows) -> None:
        self.world, self.parts = flows.world, flows.parts
        self.tied = flows.spread(lambda source, _: _is_best(source), _sources)
        self.variables: dict[tuple[checked.Variable, object], checked.Variable] = {}
        self.values: dict[tuple[checked.Value, object], checked.Value] = {}
        # For the twin of a value: which argument each of its further parameters is the twin of.
        self.further: dict[checked.Value, list[tuple[int, Route]]] = {}
        self.open_values: list[checked.Value] = []
        self.before: dict[checked.Statement, checked.Block] = {}
        self.pending: list[tuple[checked.Variable, checked.Variable, Route]] = []

    def may_tie(self, expr: checked.Expr) -> bool:
        return any(_is_best(source) or holder_of(source) in self.tied for source in _sources(expr))

    def equals(self, expr: checked.Expr, route: Route) -> checked.Expr:
        place = expr.place
        if not self.may_tie(expr) or len(route) > _LONGEST_ROUTE:
            return checked.Const(place, NUMBER, 0)
        if (base := _before_dot(expr)) and self.may_tie(base):
            return self.equals(base, (expr, *route))
        match expr:
            case checked.Over():
                return _equals_of_best(expr, route)
            case checked.Apply():
                first, *_ = expr.arguments
                condition = first if expr.operator == "if" else checked.Apply(place, FLAG, "exists", [first])
                sides = [self.equals(side, route) for side in alternatives(expr)]
                return checked.Apply(place, NUMBER, "if", [condition, *sides])
            case checked.Use():
                twin = self._of_value(expr.value, route)
                further = [self.equals(expr.arguments[at], its_route) for at, its_route in self.further[twin]]
                use = checked.Use(place, NUMBER.being(Presence.USUAL), twin, [*expr.arguments, *further], expr.player)
                return checked.Apply(place, NUMBER, "otherwise", [use, checked.Const(place, NUMBER, 0)])
            case checked.Local() if variable := self._of_variable(expr.variable, route):
                return checked.Local(place, NUMBER, variable)
        return checked.Const(place, NUMBER, 0)

    def _of_value(self, value: checked.Value, route: Route) -> checked.Value:
        if known := self.values.get((value, _key(route))):
            return known
        twin = checked.Value(f"the equals of {value.name} ({len(self.values) + 1})", value.place, [*value.parameters])
        self.values[value, _key(route)], self.further[twin] = twin, []
        self.open_values.append(twin)
        twin.formula, twin.settled = self.equals(value.formula, route), value.settled
        amounts = [self.equals(change.assign.amount, route) for change in value.changes]
        self.open_values.pop()
        further = twin.parameters[len(value.parameters) :]
        for change, amount in zip(value.changes, amounts, strict=True):
            assign = replace(change.assign, amount=amount)
            twin.changes.append(replace(change, assign=assign, parameters=[*change.parameters, *further]))
        for part in self.parts:
            if isinstance(part, checked.Settle) and part.value is value:
                self.before.setdefault(part, []).append(replace(part, value=twin))
        self.world.rules.values[twin.name] = twin
        self.world.bodies.append(twin)
        return twin

    def _of_variable(self, variable: checked.Variable, route: Route) -> checked.Variable | None:
        """None in a value's change. Elsewhere, all that may tie comes by a `let`, a call or a moment."""
        twin = checked.Variable(f"the equals of {variable.name}", NUMBER, assignable=True)
        if self.open_values:
            value = self.open_values[-1]
            if variable not in value.parameters:
                return None
            self.further[value].append((value.parameters.index(variable), route))
            value.parameters.append(twin)
            return twin
        if (variable, _key(route)) not in self.variables:
            self.variables[variable, _key(route)] = twin
            self.pending.append((variable, twin, route))
        return self.variables[variable, _key(route)]

    def finish(self) -> None:
        """Give each twin what goes with all that its name is given."""
        while self.pending:
            self._supply(*self.pending.pop())
        blocks = blocks_in([*self.world.bodies, *self.parts] if self.before else [])
        for block in {id(each): each for each in blocks}.values():
            block[:] = [each for step in block for each in [*self.before.get(step, []), step]]

    def _supply(self, variable: checked.Variable, twin: checked.Variable, route: Route) -> None:
        rules = self.world.rules
        for routine in rules.routines.values():
            if variable in routine.parameters:
                self._pass_to_routine(routine, routine.parameters.index(variable), twin, route)
        for reaction in rules.all_reactions:
            if variable in reaction.parameters[: reaction.brought]:
                self._bring_to(reaction, reaction.parameters.index(variable), twin, route)
        for part in self.parts:
            match part:
                case checked.Let() if part.variable is variable:
                    step = checked.Let(part.place, twin, self.equals(part.value, route))
                    self.before.setdefault(part, []).append(step)
                case checked.Assign() if holder_of(part.target) is variable:
                    target = checked.Local(part.place, NUMBER, twin)
                    change = checked.Assign(part.place, "set", target, self.equals(part.amount, route))
                    self.before.setdefault(part, []).append(change)
                case checked.NextTime() if variable in part.reaction.parameters[part.reaction.brought :]:
                    self._take_along(part, variable, twin, route)

    def _take_along(self, step: checked.NextTime, own: checked.Variable, twin: checked.Variable, route: Route) -> None:
        """A lasting effect has its own names for what it takes along."""
        reaction = step.reaction
        outer = step.taken[reaction.parameters.index(own) - reaction.brought]
        taken = self._of_variable(outer, route)
        assert taken
        step.taken, reaction.parameters = [*step.taken, taken], [*reaction.parameters, twin]
        if reaction.effect:
            reaction.effect.parameters.append(twin)

    def _pass_to_routine(self, routine: checked.Routine, at: int, twin: checked.Variable, route: Route) -> None:
        """The reactions to a phase or a `to` block are brought all its single arguments."""
        routine.parameters = [*routine.parameters, twin]
        for part in self.parts:
            if isinstance(part, checked.Invoke) and part.routine is routine:
                part.arguments = [*part.arguments, self.equals(part.arguments[at], route)]
        self._bring_one_more(routine.name, is_edge=True)

    def _bring_to(self, reaction: checked.Reaction, at: int, twin: checked.Variable, route: Route) -> None:
        name, _, edge = reaction.moment.partition(" ")
        if edge:
            routine = self.world.rules.routines[name]
            self._pass_to_routine(routine, routine.parameters.index(routine.singles[at]), replace(twin), route)
        else:
            for part in self.parts:
                if isinstance(part, checked.Announce) and part.moment == name:
                    part.arguments = [*part.arguments, self.equals(part.arguments[at], route)]
                    part.types = [*part.types, NUMBER]
            self._bring_one_more(name, is_edge=False)
        reaction.parameters[reaction.brought - 1] = twin

    def _bring_one_more(self, name: str, is_edge: bool) -> None:
        for reaction in self.world.rules.all_reactions:
            if reaction.moment.startswith(f"{name} ") if is_edge else reaction.moment == name:
                reaction.parameters.insert(reaction.brought, checked.Variable("equals", NUMBER))
                reaction.brought += 1
