"""Connect what happens at once to the reactions that hear it.

A reaction that runs at once may lead back to itself, as when a card plays its own copy. A compiled
body has one place for its names, so the bodies in such a circle are copied, once for each depth.
"""

from collections import defaultdict
from copy import copy
from typing import Any

from etchdsl import limits
from etchdsl.language import checked
from etchdsl.language.checker.scope import World
from etchdsl.language.effects import reached
from etchdsl.language.walk import Part, reach, steps_in


def connect(world: World) -> None:
    rules = world.rules
    hearing: dict[str, list[checked.Reaction]] = {}
    for reaction in rules.all_reactions:
        if not reaction.effect:
            hearing.setdefault(reaction.moment, []).append(reaction)
    for routine in rules.routines.values():
        if f"{routine.name} instead" in hearing:
            routine.statements.insert(0, _chance_to_replace(routine))
    announcers = []
    for body in world.bodies:
        for step in _at_once(body):
            step.reactions = {reaction: reaction for reaction in hearing.get(step.moment, [])}
            body.needs |= dict.fromkeys(step.reactions, step.place)
            announcers.append(body)
    _unroll(world, _in_circles(world, announcers))


def _at_once(body: checked.Body) -> list[checked.AnnounceNow]:
    return [part for part in steps_in(body.statements) if isinstance(part, checked.AnnounceNow)]


def _chance_to_replace(routine: checked.Routine) -> checked.Statement:
    place, singles = routine.place, routine.singles
    given: list[checked.Expr] = [checked.Local(place, each.type, each) for each in singles]
    moment, types = f"{routine.name} instead", [each.type for each in singles]
    return checked.AnnounceNow(place, moment, given, types, replaced=[checked.Leave(place, True)])


def _in_circles(world: World, announcers: list[checked.Body]) -> list[checked.Body]:
    needed_by: dict[checked.Body, list[checked.Body]] = defaultdict(list)
    for body in world.bodies:
        for other in body.needs:
            needed_by[other].append(body)
    circling: set[checked.Body] = set()
    for start in announcers:
        if start not in circling and start in (below := set(reached(start.needs))):
            circling |= below.intersection(reach([start], needed_by.__getitem__))
    return [body for body in world.bodies if body in circling]


def _unroll(world: World, circling: list[checked.Body]) -> None:
    for body in circling:
        if not isinstance(body, checked.Routine | checked.Reaction):
            hint = "Announce the moment without `now`, or move this out of the circle."
            world.report.error(body.place, "this could start again at once, while it is still going on", hint)
            for each in circling:
                each.needs.clear()
            return
    levels: list[dict[Any, Any]] = [{body: body for body in circling}]
    levels += [_copies(world, circling, depth) for depth in range(1, limits.AT_ONCE if circling else 0)]
    too_deep: dict[Any, Any] = dict.fromkeys(circling)
    for level, deeper in zip(levels, [*levels[1:], too_deep], strict=True):
        for body in level.values():
            for step in _at_once(body):
                step.reactions = {each: deeper.get(each, each) for each in step.reactions}
            needs, body.needs = body.needs, {}
            for other, place in needs.items():
                if twin := (deeper if isinstance(other, checked.Reaction) else level).get(other, other):
                    body.needs[twin] = place


def _copies(world: World, bodies: list[checked.Body], depth: int) -> dict[checked.Body, checked.Body]:
    made: dict[Any, Any] = {body: copy(body) for body in bodies}
    for body in bodies:  # a trait's own names are given by whoever runs the reaction
        if isinstance(body, checked.Reaction) and body.trait:
            made |= {name: name for name in [body.trait.this, *body.trait.parameters] if name}

    def again(thing: Any) -> Any:
        if isinstance(thing, list):
            return [again(item) for item in thing]
        if isinstance(thing, checked.Routine):
            return made.get(thing, thing)
        if isinstance(thing, Part | checked.Variable) and thing not in made:
            twin = made[thing] = copy(thing)
            vars(twin).update({name: again(part) for name, part in vars(thing).items()})
            if isinstance(twin, checked.Record):
                twin.entries = {name: again(entry) for name, entry in twin.entries.items()}
            elif isinstance(twin, checked.Force):
                world.rules.phase_forces.append(twin)
        return made[thing] if isinstance(thing, Part | checked.Variable) else thing

    for body in bodies:
        twin = made[body]
        twin.depth, twin.parameters, twin.statements = depth, again(body.parameters), again(body.statements)
        if isinstance(body, checked.Reaction):
            twin.condition = None
        world.rules.nested.append(twin)
        world.bodies.append(twin)
    return {body: made[body] for body in bodies}
