"""Find what an answer proves of cards that the others cannot see, such as that a hand has none of the suit led.

An answer that was given has met its conditions. Each is taken apart for as long as the rest of it is
known to all. A proof rests only on what everyone knows, so it can never leak; where that is in doubt,
there is none.
"""

import operator
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from etchdsl.language import checked
from etchdsl.language.checked import Apply, Const, Expr, Held, Local, Over, Use, Variable
from etchdsl.language.effects import bodies_of, variables_set
from etchdsl.language.formulas import negated, opened, put_in
from etchdsl.language.secrecy import LEVELS, Secrecy
from etchdsl.language.types import FLAG
from etchdsl.language.walk import blocks_in, steps_in

_COMPARISONS = {"is": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DEEPEST = 12  # conditions inside conditions. Each may double the work
_MOST = 12  # for one answer, as each is a loop over the cards


class Proof(NamedTuple):
    """If the `cases` hold, a place `has` a card that passes the `tests`, or else it has none."""

    cases: list[Expr]
    place: Held
    has: bool
    card: Variable
    tests: list[Expr]


def find_proofs(secrecy: Secrecy) -> dict[checked.Branch, list[Proof]]:
    if not secrecy.hideable or secrecy.is_secret(LEVELS):
        return {}
    rules, publicity, found = secrecy.rules, secrecy.publicity, {}
    unsure = _perhaps_unnoticed(secrecy)
    for block in [*(body.statements for body in bodies_of(rules)), *blocks_in(publicity.parts)]:
        for index, step in enumerate(block):
            menu = step.menu if isinstance(step, checked.Pick) and not step.amount else step
            if not isinstance(menu, checked.Menu) or menu in unsure or menu not in secrecy.names_at:
                continue
            is_heard = not (menu.secret or publicity.is_quiet(menu))
            if not is_heard or (secrecy.needs_replay and not publicity.is_recognisable(menu)):
                continue
            for branch in menu.branches:
                name, after = branch.variable, branch.body
                if isinstance(step, checked.Pick):
                    name, after = step.result, block[index + 1 :]
                is_shown = name is not None and _is_shown(name, after)
                if proofs := list(islice(_Reasoning(secrecy, menu, branch, block[:index], is_shown).proofs(), _MOST)):
                    found[branch] = proofs
    return found


def _perhaps_unnoticed(secrecy: Secrecy) -> set[checked.Statement]:
    """The statements that may run, or not, without everyone knowing."""
    if not secrecy.needs_replay:
        return set()
    steps = [part for part in secrecy.publicity.parts if secrecy.is_secret(part)]
    blocks = [
        body.statements
        for body in bodies_of(secrecy.rules)
        if secrecy.is_secret(body) or isinstance(body, checked.Reaction | checked.Offer)
    ]
    return secrecy.effects.statements(steps, blocks) | secrecy.publicity.in_secret


def _is_shown(card: Variable, steps: checked.Block) -> bool:
    """Whether everyone sees a chosen card before anything else is asked."""

    def is_it(expr: Expr) -> bool:
        return isinstance(expr, Local) and expr.variable is card

    for index, step in enumerate(steps):
        rest = steps[index + 1 :]
        match step:
            case checked.Put() if any(map(is_it, step.cards)):
                on_top = step.zone.holding.visibility == "top" and not step.under and len(step.cards) == 1
                in_sight = step.zone.holding.visibility == "visible" or on_top
                return step.facing == "up" or (in_sight and not step.facing and not step.as_it_is)
            case checked.Reveal(viewer=None) if any(map(is_it, step.things)):
                return True
            case checked.Invoke() if not step.routine.is_phase:
                given = zip(step.routine.parameters, step.arguments, strict=True)
                return any(is_it(each) and _is_shown(name, step.routine.statements) for name, each in given)
            case checked.If(condition=Apply(operator="exists", arguments=[thing])) if is_it(thing):
                return _is_shown(card, step.then + rest)
            case checked.If(condition=Apply(operator="not", arguments=[Apply(operator="exists") as test])):
                return is_it(test.arguments[0]) and _is_shown(card, step.otherwise + rest)
        harmless = (checked.Let, checked.Record, checked.If, checked.Assign)
        if card in variables_set(step) or not all(isinstance(each, harmless) for each in steps_in(step)):
            return False
    return False


def _said(condition: Expr, truth: bool) -> Expr:
    return condition if truth else negated(condition)


class _Reasoning:
    """About one branch of a choice. `before` are the steps that lead up to it in its block."""

    def __init__(
        self, secrecy: Secrecy, menu: checked.Menu, branch: checked.Branch, before: checked.Block, is_shown: bool
    ) -> None:
        self.secrecy, self.branch = secrecy, branch
        self.hidden = {name for name, level in secrecy.names_at[menu].items() if level}
        self.hidden |= {name for name in branch.variables if secrecy.is_secret(name) and not is_shown}
        self.chosen = Local(branch.place, branch.variable.type, branch.variable) if branch.variable else None
        self.lets: dict[Variable, Expr] = {}  # nothing has changed since these, so their formulas still hold
        for step in reversed(before):
            if not isinstance(step, checked.Let):
                break
            self.lets[step.variable] = step.value

    def proofs(self) -> Iterator[Proof]:
        branch = self.branch
        if branch.is_compound or self.secrecy.by_place(branch):
            return
        permits = self.secrecy.rules.permits.get(branch.label or "", [])
        plain = [require.condition for require in branch.requirements if not require.if_able]
        if branch.source:
            yield from self._offered_from(branch.source, [], 0)
        if all(permit.reason for permit in permits):  # `allow` lifts the conditions
            for condition in plain:
                yield from self._learn(condition, True, [], 0)
        if not permits:
            yield from self._unable(plain, [require.condition for require in branch.requirements if require.if_able])

    def _is_known(self, *formulas: Expr) -> bool:
        return all(self.secrecy.is_public(formula, self.hidden) for formula in formulas)

    def _opened(self, expr: Expr) -> Expr:
        """The formula behind a name."""
        for _ in range(_DEEPEST):
            if isinstance(expr, Local) and expr.variable in self.lets:
                expr = self.lets[expr.variable]
            elif isinstance(expr, Use) and not (expr.player or expr.value.changes or expr.value.settled):
                expr = opened(expr)
        return expr

    def _filters(self, items: Expr, item: Expr) -> tuple[Expr, list[Expr]]:
        """Where a list comes from, and what it asks of an item."""
        tests: list[Expr] = []
        for _ in range(_DEEPEST):
            match items := self._opened(items):
                case Over(operator="where", source=source, variable=name, item=test):
                    items, tests = source, [put_in(test, {name: item}), *tests]
                case Apply(operator="one_of_each") if not tests:
                    items = items.arguments[0]
                case _:
                    break
        return items, tests

    def _about(self, items: Expr, has: bool, cases: list[Expr], name: Variable | None, *more: Expr) -> Iterator[Proof]:
        """That a list has an item for which `more` holds, or has none. There, `name` stands for the item."""
        card = Variable("card", items.type.item, named=True)
        item = Local(items.place, card.type, card)
        place, tests = self._filters(items, item)
        tests += [put_in(test, {name: item} if name else {}) for test in more]
        if not isinstance(place, Held) or not isinstance(zone := place.holding, checked.Zone):
            return
        is_one = self._is_known(place.owner) if place.owner else not zone.owner
        is_fit = not self.secrecy.in_plain_sight(zone) and zone not in self.secrecy.publicity.secret_zones
        if is_one and is_fit and self._is_known(*tests):
            yield Proof(cases, place, has, card, tests)

    def _unable(self, plain: list[Expr], preferred: list[Expr]) -> Iterator[Proof]:
        """An answer that fails an `if able` shows that none was better: as good until that line, and meeting it."""
        name, source, met = self.branch.variable, self.branch.source, list[Expr]()
        if not name or not source or name in self.hidden:
            return
        other = Variable("other", name.type)
        theirs: dict[Variable, Expr] = {name: Local(source.place, name.type, other)}
        for condition in preferred:
            if not self._is_known(condition):
                return
            as_good = [put_in(each, theirs) for each in [*plain, condition]]
            yield from self._about(source, False, [negated(condition)], other, *as_good, *met)
            met.append(Apply(condition.place, FLAG, "or", [negated(condition), as_good[-1]]))

    def _offered_from(self, items: Expr, cases: list[Expr], depth: int) -> Iterator[Proof]:
        """The chosen thing was in a list."""
        assert self.chosen
        items, tests = self._filters(items, self.chosen)
        for test in tests:
            yield from self._learn(test, True, cases, depth + 1)
        if isinstance(items, Apply) and items.operator == "if" and depth < _DEEPEST:
            condition, *sides = items.arguments
            for truth, side in zip((True, False), sides, strict=True):
                if self._is_known(condition):
                    yield from self._offered_from(side, [*cases, _said(condition, truth)], depth + 1)
                    continue
                for test in filter(self._is_known, self._filters(side, self.chosen)[1]):
                    yield from self._learn(condition, not truth, [*cases, negated(test)], depth + 1)

    def _learn(self, condition: Expr, truth: bool, cases: list[Expr], depth: int) -> Iterator[Proof]:
        """What follows, in these cases, from a condition being true or false."""
        if depth > _DEEPEST or self._is_known(condition):
            return
        depth += 1
        match condition := self._opened(condition):
            case Apply(operator="not", arguments=[inner]):
                yield from self._learn(inner, not truth, cases, depth)
            case Apply(operator="and" | "or", arguments=[left, right]):
                for one, other in (left, right), (right, left):
                    if (condition.operator == "and") == truth:
                        yield from self._learn(one, truth, cases, depth)
                    else:
                        for sign in self._signs(other, not truth):
                            yield from self._learn(one, truth, [*cases, sign], depth)
            case Apply(operator="if", arguments=[test, then, otherwise]):
                for way, side, other in (True, then, otherwise), (False, otherwise, then):
                    for sign in self._signs(test, way):
                        yield from self._learn(side, truth, [*cases, sign], depth)
                    for sign in self._signs(other, not truth):
                        yield from self._learn(test, way, [*cases, sign], depth)
            case Over(operator="any" | "all"):
                is_any = condition.operator == "any"
                test = _said(condition.item, is_any)
                yield from self._about(condition.source, truth == is_any, cases, condition.variable, test)
            case Apply(operator="exists", arguments=[thing]):
                if isinstance(first := self._opened(thing), Apply) and first.operator in ("first", "last"):
                    yield from self._about(first.arguments[0], truth, cases, None)
            case Apply(operator="is in", arguments=[Const() as thing, items]):
                name = Variable("card", thing.type)
                test = Apply(thing.place, FLAG, "is", [Local(thing.place, thing.type, name), thing])
                yield from self._about(items, truth, cases, name, test)
            case Apply(arguments=[left, Const(value=int(number))]) if condition.operator in _COMPARISONS:
                if isinstance(count := self._opened(left), Apply) and count.operator == "count":
                    compare, sizes = _COMPARISONS[condition.operator], (0, 1, number - 1, number, number + 1)
                    could_be = {size > 0 for size in sizes if size >= 0 and compare(size, number) == truth}
                    if len(could_be) == 1:
                        yield from self._about(count.arguments[0], could_be.pop(), cases, None)

    def _signs(self, condition: Expr, truth: bool) -> list[Expr]:
        """Things that everyone can tell, each of which shows that a condition is true, or that it is false."""
        if self._is_known(condition):
            return [_said(condition, truth)]
        match condition:
            case Apply(operator="not", arguments=[inner]):
                return self._signs(inner, not truth)
            case Apply(operator="and" | "or") if (condition.operator == "or") == truth:
                return [sign for part in condition.arguments for sign in self._signs(part, truth)]
            case Apply(operator="is in", arguments=[thing, items]) if not truth:
                return [negated(test) for test in self._filters(items, thing)[1] if self._is_known(test)]
        return []
