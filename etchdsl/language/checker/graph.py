"""Follow what needs what: find circles, and what each body does through the others."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from etchdsl import limits
from etchdsl.language import checked
from etchdsl.language.checker import nesting
from etchdsl.language.checker.scope import World
from etchdsl.language.effects import resolves
from etchdsl.language.formulas import is_player
from etchdsl.language.walk import walk

_IN_THE_OPEN = (
    *(checked.Remove, checked.Turn, checked.Pass, checked.Reset, checked.Settle),
    *(checked.Force, checked.Announce, checked.NextTime, checked.Ending),
)


def follow(world: World) -> None:
    for body in world.bodies:
        _survey(world.rules, body)
    depths: dict[checked.Body, int] = {}
    for body in _leaves_first(world):
        depths[body] = 1 + max((depths[other] for other in body.needs), default=0)
        if depths[body] == limits.CHAIN + 1:
            message = f"`{body.name}` starts a chain of more than {limits.CHAIN} phases or values"
            world.report.error(body.place, message, "Shorten the chain.")
    if not depths:  # there are too many circles
        return
    nesting.connect(world)
    for body in _leaves_first(world):
        for other in body.needs:
            body.pauses |= other.pauses
            body.resolves, body.public = body.resolves or other.resolves, body.public or other.public
        if not body.depth:
            _check_effects(world, body)


def _survey(rules: checked.Rules, body: checked.Body) -> None:
    """What it needs and does by itself."""
    body.pauses = isinstance(body, checked.Routine) and body.is_phase
    for part in walk(body.parts):
        needed: list[checked.Body] = []
        match part:
            case checked.Expr():
                needed += rules.values_behind(part)
            case checked.Change(trait=trait):
                needed += [force for force in rules.standing_forces if rules.covers(force, trait)]
                needed += rules.deciding(trait, part.basis)
                needed += [trait.lasting] if trait.lasting and trait.lasting.so_long_as else []
                part = part.assign
            case checked.Statement():
                needed += _run_by(rules, part)
                body.pauses |= isinstance(part, checked.Menu | checked.Ending) or resolves(part)
                body.resolves = body.resolves or (part.place if resolves(part) else None)
                body.public = body.public or (part.place if _is_seen_by_all(part) else None)
        for other in needed:
            body.needs.setdefault(other, part.place)


def _run_by(rules: checked.Rules, step: checked.Statement) -> Sequence[checked.Body]:
    match step:
        case checked.Invoke():
            return [step.routine]
        case checked.Turns(secret=checked.Body() as block):
            return [block]
        case checked.Menu(label=str(label)):
            return rules.offers.get(label, [])
    return []


def _is_seen_by_all(step: checked.Statement) -> bool:
    """Such a step is refused in secret."""
    match step:
        case checked.Assign(target=checked.Held(holding=counter)):
            return counter.visibility == "visible"
        case checked.Assign():
            return isinstance(step.target, checked.Apply)  # `player`, or a card's level
        case checked.Put():
            return step.zone.holding.visibility in ("visible", "top", "others") or step.facing == "up"
        case checked.Reveal():
            return not is_player(step.viewer)
        case checked.Record():
            return step.hearer is not None and not is_player(step.hearer)
    return isinstance(step, _IN_THE_OPEN)


def _leaves_first(world: World) -> list[checked.Body]:
    """Reports each circle and cuts it."""
    for _ in range(20):
        try:
            return list(TopologicalSorter({body: body.needs for body in world.bodies}).static_order())
        except CycleError as fault:
            circle = fault.args[1][::-1]
            path = " -> ".join(body.name for body in circle)
            if isinstance(circle[0], checked.Value):
                message = f"these values need each other in a circle: {path}"
                hint = "Work one of them out without the others. For a figure that traits change, `printed` helps."
                if len(circle) == 2 and circle[0] in world.rules.changed_fields.values():
                    hint += " To copy a card, write `make this a copy of OTHER`."
            else:
                message, hint = f"this leads back to itself: {path}", "To do something again, use `repeat`."
            world.report.error(circle[0].needs.pop(circle[1]), message, hint)
    return []


def _check_effects(world: World, body: checked.Body) -> None:
    if isinstance(body, checked.Reaction) and body.resolves:
        hint = "Use a `to` block that plays no phase. For reactions inside this one, write `announce ... now`."
        message = "a reaction cannot play a phase or resolve reactions"
        world.report.error(body.resolves, message, hint, (body.place, "the reaction is here"))
    if body.name == "in secret" and (place := body.public or body.resolves):
        message = "this would give a secret choice away"
        hint = "In secret, set only hidden counters and move cards only to hidden places. Do the rest afterwards."
        world.report.error(place, message, hint, (body.place, "the secret begins here"))
