"""Warn of a clause that speaks of whoever is acting, where the card surely means its own player.

`player`, and a bare `hand` or `opponent`, are the acting player's. That is harmless where the card can only be theirs,
and it is meant where the clause asks whether it is, or says `acting_player`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from etchdsl.diagnostics import Place
from etchdsl.language import checked
from etchdsl.language.checker.flows import Flows
from etchdsl.language.checker.scope import quote
from etchdsl.language.effects import variables_in
from etchdsl.language.formulas import Holder, holder_of, is_player, origins
from etchdsl.language.types import FLAG, PLAYER, Base
from etchdsl.language.walk import Part, children, walk

_YOU = re.compile(r"\byour?\b", re.IGNORECASE)
_WHEN_YOU = re.compile(
    r"\b(when|whenever|after|time|(?<!until the )(start|beginning|end) of)( \w+ of)? your?\b", re.IGNORECASE
)
Slip: TypeAlias = checked.Expr | checked.Statement | checked.Branch | checked.Require


class Clause(NamedTuple):
    place: Place
    trait: checked.Trait | None  # None for a `next time` block
    parameters: list[checked.Variable]
    subjects: list[checked.Variable]  # what those stand for, where the rules declare them
    parts: list[object]  # that are worked out as whoever is acting
    reaction: checked.Reaction | None = None


def warn_of_sides(flows: Flows) -> None:
    if flows.world.rules.seats[-1] > 1:
        _Sides(flows).warn()


class _Sides:
    def __init__(self, flows: Flows) -> None:
        self.flows, self.world, self.rules = flows, flows.world, flows.world.rules
        self._personal: dict[checked.Body, bool] = {}
        # Under `as other:`, what was another's may be the acting player's.
        self.handed_over = set(walk([part.body for part in flows.parts if isinstance(part, checked.AsPlayer)]))

    def warn(self) -> None:
        clauses = list({clause.place: clause for clause in self._clauses()}.values())
        sizes = Counter(clause.trait for clause in clauses)
        sizes.update(offer.trait for offer in self.rules.all_offers)
        for clause in clauses:
            if not self._may_be_anothers(clause) or any(self._takes_sides(clause, part) for part in walk(clause.parts)):
                continue
            if slip := next((each for each in self._bare(clause.parts) if not _goes_ahead(clause, each)), None):
                self._warn_of_name(clause, slip)
            elif _says_you(clause, sizes[clause.trait] == 1) and not self.rules.together:
                self._warn_of_text(clause)

    def _clauses(self) -> Iterator[Clause]:
        rules = self.rules
        for value in rules.all_values:
            for change in value.changes:
                assign, declared = change.assign, value.parameters if value.name in rules.values else []
                parts: list[object] = [change.condition, assign.amount, assign.floor, assign.ceiling]
                yield Clause(assign.place, change.trait, change.parameters, declared, parts)
        for permit in rules.all_permits:
            if not permit.subject or permit.subject is not permit.trait.this:
                yield Clause(permit.place, permit.trait, [], [], [permit.condition])
        for each in rules.all_reactions:
            parts = [each.condition, each.statements if each.replaces else None]
            trait = each.effect if each.waits else each.trait
            if not each.yours:
                yield Clause(each.place, trait, each.parameters, self.flows.brought_to(each), parts, each)

    # Whose card it is

    def _may_be_anothers(self, clause: Clause) -> bool:
        """Whether the clause can come up while its own player is not the acting one."""
        trait, rules = clause.trait, self.rules
        if not trait or trait.lasting:
            return bool(trait or clause.reaction and clause.reaction.trait and clause.reaction.trait.this)
        if not trait.this:
            return False
        for own, subject in zip(clause.parameters, clause.subjects, strict=False):
            if own is trait.this:
                return self._is_anothers(self.flows.given.get(subject, []))
        forces = [force.formula for force in rules.standing_forces if rules.covers(force, trait)]
        forces += [force.carrier for force in rules.phase_forces if rules.covers(force, trait)]
        is_held = any(each.owner == PLAYER and each.type.name == trait.this.type.name for each in rules.holdings)
        return self._is_anothers(forces, wherever=is_held)

    def _is_anothers(self, exprs: Iterable[checked.Expr], wherever: bool = False) -> bool:
        """Whether one may give a player who is not acting, or their card. `wherever` answers for `every Card`."""
        waiting, seen = list(exprs), set[Holder]()
        while waiting:
            match expr := waiting.pop():
                case _ if expr in self.handed_over or is_player(expr):
                    pass
                case checked.Held(holding=checked.Holding(owner=owner)) if owner == PLAYER:
                    if not expr.owner or expr.type.base is Base.PLAYER:
                        return True
                    waiting.append(expr.owner)
                case checked.Apply(operator="owner"):
                    waiting += expr.arguments
                case _ if inner := origins(expr):
                    waiting += inner
                case checked.Apply(operator=operator):
                    if expr.type.base is Base.PLAYER or (wherever and operator == "every"):
                        return True
                case _ if (holder := holder_of(expr)) and holder not in seen:
                    seen.add(holder)
                    waiting += self.flows.given.get(holder, [])
        return False

    def _takes_sides(self, clause: Clause, test: Part) -> bool:
        """Whether it compares the clause's own player or card with the acting player or theirs."""
        trait = clause.trait
        taken = clause.parameters[clause.reaction.brought :] if clause.reaction else []
        ours = [trait.this] if trait and trait.this else trait.parameters if trait else taken
        players = {name for name in ours if name and name.type.base is Base.PLAYER}
        if isinstance(test, checked.Use) and test.type == FLAG:
            return not variables_in(test.arguments).isdisjoint(ours) and self._is_personal(test.value)
        if not isinstance(test, checked.Apply) or test.operator not in ("is", "is in"):
            return False
        if test.arguments[0].type.base not in (Base.PLAYER, Base.CARD):
            return False
        pairs = zip(clause.parameters, clause.subjects, strict=False)
        actors = {own for own, subject in pairs if not self._is_anothers(self.flows.given.get(subject, []))}
        for own, other in (test.arguments, test.arguments[::-1]):
            names = variables_in(own)
            if names.isdisjoint(ours):
                continue
            is_a_side = names & players or _asks_for_an_owner(own)
            inside = (part for part in walk(other) if isinstance(part, checked.Expr))
            if any(is_player(part) or self._is_bare(part) for part in inside) or (
                is_a_side and variables_in(other) & actors
            ):
                return True
        return False

    # What is the acting player's

    def _bare(self, parts: Iterable[object]) -> Iterator[Slip]:
        for part in parts:
            match part:
                case list():
                    yield from self._bare(part)
                case checked.AsPlayer():
                    yield from self._bare([part.player])
                case checked.Turns() | checked.Record() | checked.Text() | checked.Pass():
                    pass
                case checked.Expr() | checked.Statement() | checked.Branch() | checked.Require():
                    yield from [part] if self._is_bare(part) else self._bare(children(part))

    def _is_bare(self, part: Slip) -> bool:
        match part:
            case checked.Held(owner=checked.Expr() as owner) if owner.place == part.place:
                return is_player(owner)
            case checked.Apply():
                return is_player(part) and part not in self.world.meant_as_acting
            case checked.Use():
                return not part.player and not part.arguments and self._is_personal(part.value)
            case checked.Invoke():
                return self._is_personal(part.routine)
        return isinstance(part, checked.Menu)

    def _is_personal(self, body: checked.Body) -> bool:
        if body not in self._personal:
            parts = [body.formula, *map(children, body.changes)] if isinstance(body, checked.Value) else body.statements
            self._personal[body] = any(self._bare(parts))
        return self._personal[body]

    # The messages

    def _warn_of_name(self, clause: Clause, slip: Slip) -> None:
        own, whose = _own_player(clause)
        words, place = quote(self.world.report, slip.place), slip.place
        if isinstance(slip, checked.Statement):
            message = f"this is done by whoever is acting, who may not be {whose}"
            hint = f"Put it under `as {own}:`. If you do mean whoever is acting, put it under `as acting_player:`."
        elif isinstance(slip, checked.Use) and slip.type.many:
            message = f"`{words}` here is that of whoever is acting, who may not be {whose}"
            hint = f"Give the value a parameter for the player, and write `{words}({own})` or `{words}(acting_player)`."
        else:
            part = "" if words == "player" else f".{words}"
            message = f"`{words}` here is {'that of ' if part else ''}whoever is acting, who may not be {whose}"
            hint = f"Write `{own}{part}`. If you do mean whoever is acting, write `acting_player{part}`."
        if not clause.trait:
            hint = f"Above the block, write `let me = player`. {hint}"
        self.world.report.warning(place, message, hint)

    def _warn_of_text(self, clause: Clause) -> None:
        message = 'the text says "you" or "your", but this holds for every player'
        hint = "Add `if this.owner is player`."
        for name in clause.parameters:
            if name.type.base in (Base.CARD, Base.PLAYER):
                hint = f"Add `if {name.name}{'.owner' if name.type.base is Base.CARD else ''} is this.owner`."
                break
        self.world.report.warning(clause.place, message, f"{hint} For the other side, write `is not`.")


def _goes_ahead(clause: Clause, step: Slip) -> bool:
    """Whether an `instead` does the very step that it replaces, which is rightly the acting player's."""
    moment = clause.reaction.moment if clause.reaction else ""
    return isinstance(step, checked.Invoke) and moment == f"{step.routine.name} instead"


def _asks_for_an_owner(*parts: object) -> bool:
    return any(isinstance(part, checked.Apply) and part.operator.endswith("owner") for part in walk(*parts))


def _own_player(clause: Clause) -> tuple[str, str]:
    """As the rules write it, and in words."""
    if clause.trait and clause.trait.this:
        return "this.owner", "this card's owner"
    return "you" if clause.trait else "me", "the player who set this going"


def _says_you(clause: Clause, stands_alone: bool) -> bool:
    """Whether the card's text speaks of its player, and the clause has no way to tell that player from the rest."""
    trait, reaction = clause.trait, clause.reaction
    if not trait or not trait.this or not stands_alone or trait.this in clause.parameters:
        return False
    parts = list(walk(clause.parts))
    compared = {
        side for part in parts if isinstance(part, checked.Apply) and part.operator == "is" for side in part.arguments
    }
    if any(isinstance(part, checked.Local) and part.variable is trait.this for part in parts if part not in compared):
        return False
    if any(map(is_player, parts)):
        return False
    if not reaction or reaction.replaces:
        return bool(_YOU.search(trait.text))
    asked = [part.condition for part in walk(reaction.statements) if isinstance(part, checked.If)]
    return bool(_WHEN_YOU.search(trait.text)) and variables_in(asked).isdisjoint(clause.parameters)
