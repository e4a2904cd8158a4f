"""Find everything that each name, counter, value and card figure may be given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from etchdsl.language import checked
from etchdsl.language.checker.scope import World
from etchdsl.language.formulas import Holder, holder_of
from etchdsl.language.walk import Part, reach, walk, walk_rules

Sources: TypeAlias = Callable[[checked.Expr], Iterable[checked.Expr]]
_GIVING_TO_OTHERS = checked.Assign | checked.Invoke | checked.Use | checked.Announce | checked.NextTime


class Flows:
    """What examples give to the rules is left out, so that they never change what the rules mean."""

    def __init__(self, world: World) -> None:
        self.world, rules = world, world.rules
        self.given: dict[Holder, list[checked.Expr]] = {}
        self.matched: list[checked.Variable] = []  # parameters for which some clause writes `this`
        for_bots = rules.aim and rules.aim.formula, [strategy.formulas for strategy in rules.strategies.values()]
        self.in_rules = in_rules = [*walk_rules(rules), *walk(*for_bots)]
        in_examples = list(walk([example.parts for example in rules.examples]))
        self.parts = list(dict.fromkeys([*in_rules, *in_examples]))
        for parameters in [*world.moments.values(), *(body.parameters for body in world.bodies)]:
            self.given |= {parameter: [] for parameter in parameters}
        for part in in_rules:
            self._follow(part)
        for part in in_examples:
            is_plain_name = isinstance(part, checked.Let) and isinstance(part.value, checked.Const)
            if not is_plain_name and not isinstance(part, _GIVING_TO_OTHERS):
                self._follow(part)
        for value in rules.values.values():
            self.give(value, value.formula, *(change.assign.amount for change in value.changes))
            for change in value.changes:
                self._hand_on(value.parameters, change.parameters, change.trait, value)
        for field, value in rules.changed_fields.items():
            self.give(field, *(change.assign.amount for change in value.changes))
        for reaction in rules.all_reactions:
            self._hand_on(self.brought_to(reaction), reaction.parameters, reaction.trait, reaction)

    def give(self, holder: Holder | None, *exprs: checked.Expr) -> None:
        if holder:
            self.given.setdefault(holder, []).extend(exprs)

    def _follow(self, part: Part) -> None:
        match part:
            case checked.Let():
                self.give(part.variable, part.value)
            case checked.Assign(verb="set"):
                self.give(holder_of(part.target), part.amount)
            case checked.Over() | checked.ForEach() | checked.Roll():
                self.give(part.variable, part.source)
            case checked.Branch():
                for variable, items in zip(part.variables, part.sources, strict=True):
                    self.give(None if variable.any_copy else variable, items)
            case checked.Pick():
                (chosen,) = part.menu.branches[0].variables
                self.give(part.result, checked.Local(part.place, chosen.type, chosen))
            case checked.Invoke():
                self._pass(part.routine.parameters, part.arguments)
            case checked.Use():
                self._pass(part.value.parameters, part.arguments)
            case checked.Announce():
                self._pass(self.world.moments.get(part.moment, []), part.arguments)
            case checked.NextTime(taken=[_, *_] as taken):
                self._hand_on(taken, part.reaction.parameters[-len(taken) :], None, part.reaction)

    def _pass(self, parameters: list[checked.Variable], arguments: list[checked.Expr]) -> None:
        for parameter, argument in zip(parameters, arguments, strict=False):
            self.give(parameter, argument)

    def brought_to(self, reaction: checked.Reaction) -> list[checked.Variable]:
        name, _, edge = reaction.moment.partition(" ")
        if edge and (routine := self.world.rules.routines.get(name)):
            return routine.singles
        return self.world.moments.get(name, [])

    def _hand_on(
        self,
        declared: Sequence[checked.Variable],
        own: Sequence[checked.Variable],
        trait: checked.Trait | None,
        body: checked.Body,
    ) -> None:
        """A clause has its own names for the parameters of what it is about."""
        for theirs, ours in zip(declared, own, strict=False):
            if trait and ours is trait.this:
                self.matched.append(theirs)
            elif ours is not theirs:
                self.give(ours, checked.Local(body.place, theirs.type, theirs))

    def spread(self, test: Callable[[checked.Expr, Holder], bool], sources: Sources) -> dict[Holder, checked.Expr]:
        """The holders that may get the result of an expression that passes the test, each with one such."""
        found: dict[Holder, checked.Expr] = {}
        onward: dict[Holder | None, list[Holder]] = {}
        for holder, exprs in self.given.items():
            for source in (source for expr in exprs for source in sources(expr)):
                onward.setdefault(holder_of(source), []).append(holder)
                if test(source, holder):
                    found.setdefault(holder, source)
        waiting = list(found)
        while waiting:
            for holder in onward.get(earlier := waiting.pop(), []):
                if holder not in found:
                    found[holder] = found[earlier]
                    waiting.append(holder)
        return found

    def feeding(self, exprs: Iterable[checked.Expr], sources: Sources) -> set[Holder]:
        """The holders whose contents may end up in these expressions."""

        def holders(exprs: Iterable[checked.Expr]) -> Iterator[Holder]:
            return (holder for expr in exprs for source in sources(expr) if (holder := holder_of(source)))

        return set(reach(holders(exprs), lambda holder: holders(self.given.get(holder, []))))
