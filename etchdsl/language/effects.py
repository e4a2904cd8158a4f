"""What a stretch of the rules may do, through the blocks that it calls too."""

from collections.abc import Iterator
from dataclasses import replace

from etchdsl.language import checked
from etchdsl.language.types import Presence
from etchdsl.language.walk import Part, walk

_LOGIC = ("is", "and", "or", "not")


class Effects:
    def __init__(self, rules: checked.Rules) -> None:
        self.rules = rules
        self._of_body: dict[tuple[checked.Body, bool], frozenset[checked.Statement]] = {}
        self._unsettled: dict[str, list[checked.Routine]] = {}

    def statements(self, *roots: object, phases: bool = True) -> set[checked.Statement]:
        """The statements that may run. Without `phases`, it stops at phases and reactions."""
        found: set[checked.Statement] = set()
        for part in walk(*roots):
            if isinstance(part, checked.Statement):
                found.add(part)
                for body in self._called(part, phases):
                    found |= self._in_body(body, phases)
        return found

    def _in_body(self, body: checked.Body, phases: bool) -> frozenset[checked.Statement]:
        if (body, phases) not in self._of_body:
            self._of_body[body, phases] = frozenset(self.statements(steps_of(body), phases=phases))
        return self._of_body[body, phases]

    def _called(self, statement: checked.Statement, phases: bool) -> Iterator[checked.Body]:
        rules = self.rules
        plays = isinstance(statement, checked.Invoke) and statement.routine.is_phase
        if isinstance(statement, checked.Invoke) and (phases or not plays):
            yield statement.routine
        if isinstance(statement, checked.AnnounceNow):
            yield from filter(None, statement.reactions.values())
        if isinstance(statement, checked.Menu):
            yield from rules.offers.get(statement.label or "", [])
        if phases and (plays or isinstance(statement, checked.Resolve)):
            yield from [*rules.reactions, *rules.waiting]

    def unsettled_phases(self, prompt: str) -> list[checked.Routine]:
        """Those that may or may not be in progress, for all that the words of a choice say."""
        if prompt not in self._unsettled:
            routines = self.rules.routines
            around = [each for each in routines.values() if each.is_phase and self._asks(prompt, each)]
            self._unsettled[prompt] = [phase for phase in around if self._asks(prompt, routines["game"], phase)]
        return self._unsettled[prompt]

    def _asks(self, prompt: str, phase: checked.Routine, avoided: checked.Routine | None = None) -> bool:
        waiting: list[checked.Block] = [[checked.Invoke(phase.place, phase, [])]]
        seen: set[checked.Body | None] = {avoided}
        for step in (part for steps in waiting for part in walk(steps) if isinstance(part, checked.Statement)):
            if isinstance(step, checked.Menu) and step.prompt.raw == prompt:
                return True
            waiting += [steps_of(body) for body in self._called(step, True) if body not in seen]
            seen.update(self._called(step, True))
        return False

    def shows_order(self, loop: checked.ForEach) -> bool:
        """Whether a loop may ask or end before it has gone through its whole list."""
        leaves = any(isinstance(part, checked.Leave) for part in walk(loop.body))
        return leaves or any(isinstance(step, checked.Menu) for step in self.statements(loop.body))

    def hidden_counters(self, *roots: object, phases: bool = True) -> list[checked.Counter]:
        """Those that may be set, in the order of their declarations."""
        changed: set[object] = set()
        for statement in self.statements(*roots, phases=phases):
            if isinstance(statement, checked.Assign) and isinstance(statement.target, checked.Held):
                changed.add(statement.target.holding)
            elif isinstance(statement, checked.Reset):
                changed.update(statement.counters)
        counters = (each for each in self.rules.holdings if isinstance(each, checked.Counter))
        return [counter for counter in counters if counter in changed and counter.visibility != "visible"]


def steps_of(body: checked.Body) -> checked.Block:
    return body.branch.body if isinstance(body, checked.Offer) else body.statements


def own_steps(block: checked.Block) -> Iterator[Part]:
    """With those of the `to` blocks that it does."""
    waiting, seen = [block], set()
    while waiting:
        for part in walk(waiting.pop()):
            yield part
            if isinstance(part, checked.Invoke) and not part.routine.is_phase and part.routine not in seen:
                seen.add(part.routine)
                waiting.append(part.routine.statements)


def bodies_of(rules: checked.Rules) -> list[checked.Body]:
    """All that hold statements."""
    offers = [offer for listed in rules.offers.values() for offer in listed]
    return [*rules.routines.values(), *rules.reactions, *rules.waiting, *rules.nested, *offers, *rules.examples]


def reached(start: list[checked.Body]) -> Iterator[checked.Body]:
    """These bodies, and all that they need."""
    seen, waiting = set(start), list(start)
    while waiting:
        yield (body := waiting.pop())
        waiting += [other for other in body.needs if other not in seen]
        seen.update(body.needs)


def variables_in(*roots: object) -> set[checked.Variable]:
    found: set[checked.Variable] = set()
    for part in walk(*roots):
        if isinstance(part, checked.Local):
            found.add(part.variable)
        elif isinstance(part, checked.NextTime):
            found.update(part.taken)
    return found


def last_use(block: checked.Block) -> dict[checked.Variable, int]:
    """For each name, the place in the block of the last statement that uses it."""
    return {variable: number for number, step in enumerate(block) for variable in variables_in(step)}


def with_values(*roots: object, changes: bool = False) -> Iterator[Part]:
    """A walk that also steps into the formula of each value that is used, once, and perhaps its `changes`."""
    waiting, followed = list(roots), set()
    while waiting:
        for part in walk(waiting.pop()):
            yield part
            if isinstance(part, checked.Use) and part.value not in followed:
                followed.add(part.value)
                waiting += [part.value.formula, part.value.changes if changes else []]


def spelt_out(use: checked.Use) -> checked.Expr | None:
    """The formula of a value with its arguments put in, if it only compares figures and nothing changes it."""
    value, simple = use.value, (checked.Local, checked.Const)
    is_plain = all(
        isinstance(part, (*simple, checked.Figure)) or isinstance(part, checked.Apply) and part.operator in _LOGIC
        for part in walk(value.formula)
    )
    are_sure = all(isinstance(each, simple) and each.type.presence is Presence.SURE for each in use.arguments)
    if value.changes or use.player or not is_plain or not are_sure:
        return None
    given = dict(zip(value.parameters, use.arguments, strict=True))

    def put_in(expr: checked.Expr) -> checked.Expr:
        match expr:
            case checked.Local():
                return given[expr.variable]
            case checked.Figure():
                return replace(expr, base=put_in(expr.base))
            case checked.Apply():
                return replace(expr, arguments=list(map(put_in, expr.arguments)))
        return expr

    return put_in(value.formula)


def is_player(expr: checked.Expr | None) -> bool:
    """Whether it is just `player`."""
    return isinstance(expr, checked.Apply) and expr.operator == "player"
