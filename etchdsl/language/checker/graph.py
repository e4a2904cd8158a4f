"""Follow what needs what: find circles, and what each body does through the others."""

from graphlib import CycleError, TopologicalSorter

from etchdsl import limits
from etchdsl.language import checked
from etchdsl.language.checker import nesting
from etchdsl.language.checker.scope import World


def follow(world: World) -> None:
    for body in world.bodies:
        _link(world.rules, body)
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
            body.secrets |= other.secrets
        if not body.depth:
            _check_effects(world, body)


def _link(rules: checked.Rules, body: checked.Body) -> None:
    for field, place in body.reads.items():
        if field in rules.changed_fields:
            body.needs.setdefault(rules.changed_fields[field], place)
    for label, place in body.menus.items():
        for offer in rules.offers.get(label, []):
            body.needs.setdefault(offer, place)
    for trait, place in body.asks.items():
        body.needs |= dict.fromkeys(rules.deciding(trait), place)
    for change in body.changes if isinstance(body, checked.Value) else []:
        needed: list[checked.Body] = [force for force in rules.standing_forces if rules.covers(force, change.trait)]
        needed += rules.deciding(change.trait, change.basis)
        if (lasting := change.trait.lasting) and lasting.so_long_as:
            needed.append(lasting)
        for other in needed:
            body.needs.setdefault(other, change.assign.place)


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
