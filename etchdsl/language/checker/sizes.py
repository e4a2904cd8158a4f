"""Estimate, without building it, how large a game would be."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from etchdsl import limits
from etchdsl.diagnostics import Report
from etchdsl.language import checked
from etchdsl.language.types import Base

_PARTS = {sort for sort in vars(checked).values() if isinstance(sort, type) and issubclass(sort, checked.PARTS)}
_LEAVES = {checked.Const, checked.Design, checked.Local}
# A game takes about 4 instructions a term, and a choice of several cards, the dearest step, 12.
_INSTRUCTIONS_A_TERM = 16
_BRANCHES_A_TERM = 8


class Size(NamedTuple):
    terms: int  # names, numbers, operators and steps
    unfolded: int  # those of them that come from writing out a value that is a list
    names: int  # given by `let` or a choice
    lists: int  # that may be kept, counted in the longest list that there is
    longest: int  # range of numbers


class Sizes:
    def __init__(self, rules: checked.Rules) -> None:
        self.rules = rules
        self._values: dict[checked.Value, Size] = {}
        self._depths: dict[checked.Value, int] = {}
        self._widths: dict[checked.Variable, int] = {}

    def of_value(self, value: checked.Value) -> Size:
        if value not in self._values:
            self._values[value] = self.of([value.formula])
        return self._values[value]

    def of(self, parts: Sequence[object]) -> Size:
        terms = unfolded = names = lists = longest = 0
        waiting = list(reversed(parts))
        while waiting:
            part = waiting.pop()
            if type(part) not in _PARTS:
                if type(part) is list:
                    waiting += reversed(part)
                elif type(part) is dict:
                    waiting += part.values()
                continue
            terms += 1
            if type(part) in _LEAVES:
                continue
            waiting += reversed(vars(part).values())
            match part:
                case checked.Use(value=value) if part.type.many:
                    inner = self.of_value(value)
                    unfolded, longest = unfolded + inner.terms, max(longest, inner.longest)
                case checked.Let(variable=variable):
                    names += 1
                    if variable.type.many:
                        self._widths[variable] = self._width(part.value)
                        lists += self._widths[variable]
                case checked.ForEach():
                    lists += self._width(part.source)
                case checked.Pick() | checked.Roll():
                    names, lists = names + 1, lists + 1
                case checked.Apply(
                    operator="to", arguments=[checked.Const(value=int(low)), checked.Const(value=int(high))]
                ):
                    longest = max(longest, min(high - low + 1, limits.MENU))
        return Size(terms + unfolded, unfolded, names, lists, longest)

    def _width(self, items: checked.Expr) -> int:
        """How many lists are joined in this one."""
        match items:
            case checked.Local():
                return self._widths.get(items.variable, 1)
            case checked.Over():
                return self._width(items.source)
            case checked.Apply(operator="items" | "if"):
                return min(limits.STATE_CELLS, 1 + sum(self._width(each) for each in items.arguments if each.type.many))
        return 1

    def depth(self, items: checked.Expr) -> int:
        """How many steps lie between a list and the furthest one that it is made from."""
        match items:
            case checked.Use(value=value):
                if value not in self._depths:
                    self._depths[value] = self.depth(value.formula)
                return self._depths[value]
            case checked.Over():
                return 1 + self.depth(items.source)
            case checked.Apply():
                return max([1 + self.depth(each) for each in items.arguments if each.type.many], default=0)
        return 0

    def bodies(self) -> list[tuple[checked.Body, Size]]:
        """All that is built. A value that is a list is not: it counts wherever it is used."""
        rules = self.rules
        values = [*rules.values.values(), *rules.changed_fields.values(), *filter(None, [rules.aim])]
        found: list[tuple[checked.Body, Sequence[object]]] = [
            *((value, [value.formula, value.changes]) for value in values if not value.formula.type.many),
            *((force, [force.formula]) for force in rules.standing_forces),
            *((routine, [routine.statements]) for routine in rules.routines.values()),
            *((each, [each.condition, each.statements]) for each in (*rules.reactions, *rules.waiting)),
            *((offer, [offer.branch]) for offers in rules.offers.values() for offer in offers),
            *((each, [each.givens, each.statements, [s.condition for s in each.script]]) for each in rules.examples),
            *((checked.Body("show", show.place), [show]) for show in rules.shows),
            *((checked.Body(name, permits[0].place), [permits]) for name, permits in rules.permits.items() if permits),
        ]
        return [(body, self.of(parts)) for body, parts in found]


def near_a_limit(rules: checked.Rules, cards: dict[str, int], report: Report) -> bool:
    """Whether building the game might pass a limit. `cards` counts them by type. Reports lists that unfold too far."""
    sizes = Sizes(rules)
    for value in rules.values.values():
        if value.formula.type.many and sizes.depth(value.formula) > limits.CHAIN:
            message = f"with the lists that it uses, `{value.name}` is over the limit of {limits.CHAIN} steps in a row"
            report.error(value.place, message, "Join conditions with `and`, or keep a list with `let`.")
            return False
    bodies = sizes.bodies()
    if sum(size.unfolded for _, size in bodies) > limits.UNFOLDED:
        body, _ = max(bodies, key=lambda pair: pair[1].unfolded)
        message = f"with their lists written out, these rules grow past the limit of {limits.UNFOLDED:,} words"
        hint = f"A value that is a list is written out wherever it is used, and `{body.name}` uses the most."
        report.error(body.place, message, f"{hint} Keep long ones with `let`.")
        return False
    terms = sum(size.terms for _, size in bodies) + _repeated(sizes)
    carried = max((size.names * size.terms for _, size in bodies), default=0)
    room = max(1000, *cards.values(), *(size.longest for _, size in bodies))
    cells = _held(rules, cards) + room * sum(size.lists + len(body.parameters) for body, size in bodies)
    return (
        terms * _INSTRUCTIONS_A_TERM > limits.INSTRUCTIONS
        or carried * _BRANCHES_A_TERM > limits.CARRIED
        or cells > limits.STATE_CELLS
    )


def _repeated(sizes: Sizes) -> int:
    """The terms of traits that are written again for each place where they may be in force, or for each choice."""
    rules = sizes.rules
    forces: Counter[str] = Counter()
    for carrier in [*(force.formula for force in rules.standing_forces), *(f.carrier for f in rules.phase_forces)]:
        forces[carrier.type.name] += 1
    menus = Counter(label for routine in rules.routines.values() for label in routine.menus)
    values = [*rules.values.values(), *rules.changed_fields.values()]
    clauses: list[tuple[checked.Trait | None, object, int]] = [
        *((change.trait, change, 1) for value in values for change in value.changes),
        *((reaction.trait, reaction.condition, 1) for reaction in rules.reactions),
        *((permit.trait, permit, 1) for permits in rules.permits.values() for permit in permits),
        *((offer.trait, offer.branch, menus[label]) for label, offers in rules.offers.items() for offer in offers),
    ]
    return sum(
        (1 + sizes.of([clause]).terms) * times * (forces[trait.this.type.name] if trait and trait.this else 1)
        for trait, clause, times in clauses
    )


def _held(rules: checked.Rules, cards: dict[str, int]) -> int:
    """The numbers that zones, counters and the knowledge of cards take."""
    seats = rules.seats[-1]
    cells = sum(cards.values()) * (seats + 3)
    for holding in rules.holdings:
        owners = 1
        if owner := holding.owner:
            members = rules.schema.kinds.get(owner.name, ())
            owners = seats if owner.base is Base.PLAYER else cards.get(owner.name, len(members))
        cells += owners * (cards.get(holding.type.name, 0) + 1 if isinstance(holding, checked.Zone) else 2)
    return cells
