"""Refuse a comparison that takes one copy for all of them, as where a card of one hand is sought in another.

The walk knows for each name where its card was found, until a step may have changed what that place means.
"""

from dataclasses import replace
from typing import NamedTuple, TypeAlias

from etchdsl.language import checked
from etchdsl.language.checker.copies import holds_first_copies, refuse_first_copy
from etchdsl.language.checker.flows import Flows
from etchdsl.language.effects import Effects, resolves, variables_in
from etchdsl.language.formulas import Holder, holder_of, identity, is_player, origins
from etchdsl.language.types import Base
from etchdsl.language.walk import Part, reach, roots_of


class Found(NamedTuple):
    place: checked.Held
    since_filled: frozenset[checked.Holding] = frozenset()  # the card may have gone to these


Known: TypeAlias = dict[Holder, Found]


def refuse_missed_copies(flows: Flows) -> None:
    if copied := {card.type for card in flows.world.cards.values() if card.copies > 1}:
        _Walk(flows, copied).look(roots_of(flows.world.rules), {})


class _Walk:
    def __init__(self, flows: Flows, copied: set[str]) -> None:
        self.flows, self.world, self.copied = flows, flows.world, copied
        self.effects = Effects(self.world.rules)

    def look(self, thing: object, known: Known) -> None:
        match thing:
            case list():
                for each in thing:
                    self.look(each, known)
                    if isinstance(each, checked.Statement):
                        known = self._after(each, known)
            case checked.Over():
                self.look(thing.source, known)
                self.look(thing.item, self._with(known, thing.variable, thing.source))
                self._check_search(thing, known)
            case checked.Branch():
                for variable, items in zip(thing.variables, thing.sources, strict=True):
                    self.look(items, known)
                    known = self._with(known, variable, items)
                self.look([thing.text, thing.requirements, thing.body], known)
            case checked.ForEach():
                self.look(thing.source, known)
                self.look(thing.body, self._after(thing, self._with(known, thing.variable, thing.source)))
            case checked.Repeat():
                self.look([thing.times, thing.condition, thing.body], self._after(thing, known))
            case checked.Turns():
                self.look(thing.body, {})
            case checked.AsPlayer():
                self.look(thing.body, _as_another(known))
            case checked.Const() | checked.Local():
                pass
            case _ if isinstance(thing, Part):
                for each in vars(thing).values():
                    if isinstance(each, list | Part):
                        self.look(each, known)
                self._check(thing, known)

    def _with(self, known: Known, name: checked.Variable, cards: checked.Expr) -> Known:
        found = name.type.name in self.copied and _found(cards, known)
        return known | {name: found} if found else known

    def _after(self, step: checked.Statement, known: Known) -> Known:
        match step:
            case checked.Let():
                return self._with(known, step.variable, step.value)
            case checked.Roll():
                return self._with(known, step.variable, step.source)
            case checked.Pick():
                return self._with(known, step.result, step.menu.branches[0].sources[0])
            case checked.Assign(target=checked.Local() | checked.Held(owner=None)) if (
                step.target.type.base is Base.CARD and (name := holder_of(step.target))
            ):
                others = {other: found for other, found in known.items() if other is not name}
                return others | {name: found} if (found := _found(step.amount, known)) else others
        steps = self.effects.statements(step, phases=False) if known else set()
        if any(resolves(each) or _may_rename(each) for each in steps):
            return {}
        is_one_player = not any(isinstance(each, checked.Turns | checked.AsPlayer | checked.Pass) for each in steps)
        filled = [each.zone for each in steps if isinstance(each, checked.Put | checked.Pass)]

        def later(found: Found) -> Found:
            others = (zone for zone in filled if not is_one_player or identity(zone) != identity(found.place))
            return Found(found.place, found.since_filled | {zone.holding for zone in others})

        # Rules may well allow for a block or a trait that moves the card, though none does so yet.
        handed = variables_in([each.arguments for each in steps if isinstance(each, checked.Invoke | checked.Announce)])
        return {name: later(found) for name, found in known.items() if name not in handed}

    def _check(self, part: Part, known: Known) -> None:
        match part:
            case checked.Apply(operator="is" | "is in", arguments=[one, other]) if one.type.name in self.copied:
                here, there = _found(one, known), _found(other, known)
                if here and there and _are_apart(here, there):
                    self._refuse(part, one, other, here.place)
            case checked.Use(player=None):
                self._follow(part.value.parameters, part.arguments, part.value.formula, known)
            case checked.Invoke() if not part.routine.is_phase:
                self._follow(part.routine.parameters, part.arguments, part.routine.statements, known)

    def _follow(self, names: list[checked.Variable], given: list[checked.Expr], body: object, known: Known) -> None:
        """Into a value or a block that is given its cards only here. Any other may well ask where they lie."""
        for name, cards in zip(names, given, strict=True):
            if self.flows.given.get(name) == [cards]:
                known = self._with(known, name, cards)
        inside: Known = {name: known[name] for name in names if name in known}
        if inside:
            self.look(body, inside)

    def _check_search(self, search: checked.Over, known: Known) -> None:
        """`hand where it is kind`, where `one_of_each` has come through a name. `let` asks for the very copy."""

        def handed(expr: checked.Expr) -> list[checked.Expr]:
            holder = holder_of(expr)
            is_let = isinstance(holder, checked.Variable) and holder.assignable and not holder.type.many
            return self.flows.given.get(holder, []) if holder and not is_let else []

        match search.item:
            case checked.Apply(operator="is", arguments=[checked.Local() as one, checked.Local() as other]):
                card = other if one.variable is search.variable else one
                found = known.get(card.variable)
                if found and not found.since_filled and any(map(holds_first_copies, reach(handed(card), handed))):
                    refuse_first_copy(self.world, card)

    def _refuse(self, test: checked.Expr, one: checked.Expr, other: checked.Expr, place: checked.Held) -> None:
        card, others = self.world.quote(one), self.world.quote(other)
        alike, what = f"{card}.name is {others}.name", f"`{others}`"
        if other.type.many:
            alike, what = f"any(other.name is {card}.name for each other in {others})", f"in {what}"
        message = f"`{card}` is one particular card that lies elsewhere, so it is never {what}"
        hint = f"To match any copy of it, compare names: `{alike}`."
        self.world.doubt(test, message, hint, (place.place, "it is taken from here"))


def _found(cards: checked.Expr, known: Known) -> Found | None:
    match cards:
        case checked.Held(holding=checked.Zone()):
            return Found(cards)
        case checked.Local() | checked.Held() if name := holder_of(cards):
            return known.get(name)
        case checked.Use(arguments=[], player=None) if not cards.value.settled and not cards.value.changes:
            return _found(cards.value.formula, {})
    inner = origins(cards)
    return _found(inner[0], known) if len(inner) == 1 else None


def _may_rename(step: checked.Statement) -> bool:
    """Whether a name may stand for another card or another owner after it."""
    types = [each.type for each in step.counters] if isinstance(step, checked.Reset) else []
    types += [step.target.type] if isinstance(step, checked.Assign) else []
    return any(type.base not in (Base.NUMBER, Base.FLAG) for type in types)


def _as_another(known: Known) -> Known:
    """To the one who acts next, the places that were the acting player's are as good as a neighbour's."""
    seen = {name: found for name, found in known.items() if not found.place.owner}
    for name, (place, since_filled) in known.items():
        if place.owner and is_player(place.owner):
            neighbour = checked.Apply(place.place, place.owner.type, "after", [place.owner])
            seen[name] = Found(replace(place, owner=neighbour), since_filled)
    return seen


def _are_apart(one: Found, other: Found) -> bool:
    here, there = one.place, other.place
    if here.holding in other.since_filled or there.holding in one.since_filled:
        return False
    if here.holding is not there.holding:
        return True
    if not here.owner or not there.owner or identity(here) == identity(there):
        return False
    # Of a card from anybody's place, the rules may be asking whose it is.
    return is_player(here.owner) or _is_neighbour(here.owner) or _is_neighbour(there.owner)


def _is_neighbour(owner: checked.Expr) -> bool:
    if isinstance(owner, checked.Use):
        return _is_neighbour(owner.value.formula)
    return isinstance(owner, checked.Apply) and owner.operator in ("after", "before") and is_player(owner.arguments[0])
