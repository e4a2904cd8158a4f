"""What a stretch of the rules may do, through the blocks that it calls too."""

from collections.abc import Iterable, Iterator

from etchdsl.language import checked
from etchdsl.language.walk import Part, reach, steps_in, walk, walk_into


class Effects:
    def __init__(self, rules: checked.Rules) -> None:
        self.rules = rules
        self._of_body: dict[tuple[checked.Body, bool], frozenset[checked.Statement]] = {}
        self._unsettled: dict[str, list[checked.Routine]] = {}

    def statements(self, *roots: object, phases: bool = True) -> set[checked.Statement]:
        """The statements that may run. Without `phases`, it stops at phases and reactions."""
        found: set[checked.Statement] = set()
        for step in steps_in(*roots):
            found.add(step)
            for body in self._called(step, phases):
                found |= self._in_body(body, phases)
        return found

    def _in_body(self, body: checked.Body, phases: bool) -> frozenset[checked.Statement]:
        if (body, phases) not in self._of_body:
            self._of_body[body, phases] = frozenset(self.statements(body.statements, phases=phases))
        return self._of_body[body, phases]

    def _called(self, statement: Part, phases: bool) -> Iterator[checked.Body]:
        rules = self.rules
        if isinstance(statement, checked.Invoke) and (phases or not statement.routine.is_phase):
            yield statement.routine
        if isinstance(statement, checked.AnnounceNow):
            yield from filter(None, statement.reactions.values())
        if isinstance(statement, checked.Menu):
            yield from rules.offers.get(statement.label or "", [])
        if phases and resolves(statement):
            yield from rules.all_reactions

    def unsettled_phases(self, prompt: str) -> list[checked.Routine]:
        """Those that may or may not be in progress, for all that the words of a choice say."""
        if prompt not in self._unsettled:
            routines = self.rules.routines
            around = [each for each in routines.values() if each.is_phase and self._asks(prompt, each)]
            self._unsettled[prompt] = [phase for phase in around if self._asks(prompt, routines["game"], phase)]
        return self._unsettled[prompt]

    def _asks(self, prompt: str, phase: checked.Routine, avoided: checked.Routine | None = None) -> bool:
        def onward(part: Part) -> Iterator[checked.Block]:
            return (body.statements for body in self._called(part, True) if body is not avoided)

        parts = walk_into([checked.Invoke(phase.place, phase, [])], onward, steps_in)
        return any(isinstance(part, checked.Menu) and part.prompt.raw == prompt for part in parts)

    def shows_order(self, loop: checked.ForEach) -> bool:
        """Whether a loop may ask or end before it has gone through its whole list."""
        leaves = any(isinstance(part, checked.Leave) for part in steps_in(loop.body))
        return leaves or any(isinstance(step, checked.Menu) for step in self.statements(loop.body))

    def hidden_counters(self, *roots: object, phases: bool = True) -> list[checked.Counter]:
        """Those that may be set, in the order of their declarations."""
        changed: set[object] = set()
        for statement in self.statements(*roots, phases=phases):
            if isinstance(statement, checked.Assign) and isinstance(statement.target, checked.Held):
                changed.add(statement.target.holding)
            elif isinstance(statement, checked.Reset):
                changed.update(statement.counters)
        return [counter for counter in self.rules.counters if counter in changed and counter.visibility != "visible"]


def resolves(step: Part) -> bool:
    """Whether the waiting reactions run there."""
    return isinstance(step, checked.Resolve) or (isinstance(step, checked.Invoke) and step.routine.is_phase)


def own_steps(*roots: object, formulas: bool = False) -> Iterator[Part]:
    """The statements, with those of the `to` blocks that are done, and perhaps all that is inside them."""

    def onward(part: Part) -> list[checked.Block]:
        return [part.routine.statements] if isinstance(part, checked.Invoke) and not part.routine.is_phase else []

    return walk_into(roots, onward, walk if formulas else steps_in)


def with_values(*roots: object, changes: bool = False) -> Iterator[Part]:
    """A walk that also steps into the formula of each value that is used, and perhaps its `changes`."""

    def onward(part: Part) -> list[object]:
        if not isinstance(part, checked.Use):
            return []
        return part.value.parts if changes else [part.value.formula]

    return walk_into(roots, onward)


def bodies_of(rules: checked.Rules) -> list[checked.Body]:
    """All that hold statements."""
    return [*rules.routines.values(), *rules.all_reactions, *rules.nested, *rules.all_offers, *rules.examples]


def blocks_of(rules: checked.Rules) -> Iterator[checked.Block]:
    for body in bodies_of(rules):
        yield body.statements
        for step in steps_in(body.statements):
            match step:
                case checked.If():
                    yield from (step.then, step.otherwise)
                case checked.Menu():
                    yield from (branch.body for branch in step.branches)
                case checked.Repeat() | checked.ForEach() | checked.Turns() | checked.AsPlayer():
                    yield step.body


def reached(start: Iterable[checked.Body]) -> list[checked.Body]:
    """These bodies, and all that they need."""
    return reach(start, lambda body: body.needs)


def variables_in(*roots: object) -> set[checked.Variable]:
    found: set[checked.Variable] = set()
    for part in walk(*roots):
        if isinstance(part, checked.Local):
            found.add(part.variable)
        elif isinstance(part, checked.NextTime):
            found.update(part.taken)
    return found


def variables_set(step: checked.Statement) -> list[checked.Variable]:
    targets = (each.target for each in steps_in(step) if isinstance(each, checked.Assign))
    return [target.variable for target in targets if isinstance(target, checked.Local)]


def last_use(block: checked.Block) -> dict[checked.Variable, int]:
    """For each name, the place in the block of the last statement that uses it."""
    return {variable: number for number, step in enumerate(block) for variable in variables_in(step)}
