"""What the shape of the rules says about a game's course, for bots that have no hints."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from etchdsl.language import checked
from etchdsl.language.effects import own_steps, variables_in, with_values
from etchdsl.language.schema import Field
from etchdsl.language.types import NUMBER, PLAYER
from etchdsl.language.walk import reach, steps_in, walk_rules

_LOOPS = checked.Repeat, checked.ForEach, checked.Turns
_GREATER = {">": 1, ">=": 1, "<": -1, "<=": -1}

Margin = tuple[checked.Expr, int]  # a number, and 1 if more of it is better or -1 if less is


def horizon(rules: checked.Rules) -> list[checked.Routine]:
    """The phases at whose ends bots judge a position: those that the rules name, or else the turns.

    A turn is the innermost phase that asks something and is played in a loop. What lies outside
    the turns is cut into its phases. A game without turns has no horizon.
    """
    if rules.horizon or rules.aim:
        return rules.horizon

    @cache
    def asks(phase: checked.Routine) -> bool:
        is_asking = any(isinstance(step, checked.Menu) for step in own_steps(phase.statements))
        return is_asking or any(map(asks, _played(phase.statements)))

    @cache
    def looped(phase: checked.Routine) -> list[checked.Routine]:
        loops = (step for step in own_steps(phase.statements) if isinstance(step, _LOOPS))
        return [inner for loop in loops for inner in _played(loop.body)]

    @cache
    def has_turns(phase: checked.Routine) -> bool:
        return any(map(asks, looped(phase))) or any(map(has_turns, _played(phase.statements)))

    @cache
    def ends(phase: checked.Routine) -> list[checked.Routine]:
        inner, found = _played(phase.statements), []
        for each, following in zip(inner, [*inner[1:], None], strict=False):
            has_parts = each not in looped(phase) and sum(map(asks, _played(each.statements))) > 1
            if has_turns(each) or has_parts:
                found += ends(each)
            elif asks(each):  # a phase that only works out what came of it belongs to it
                is_result = following in looped(phase) and each in looped(phase)
                found.append(following if following and is_result and not asks(following) else each)
        return list(dict.fromkeys(found))

    return ends(rules.routines["game"]) if has_turns(rules.routines["game"]) else []


def _played(block: checked.Block) -> list[checked.Routine]:
    return [step.routine for step in own_steps(block) if isinstance(step, checked.Invoke) and step.routine.is_phase]


def margins(rules: checked.Rules) -> dict[checked.Ending, list[Margin]]:
    """For each `lose`, what tells a near miss from a rout: the numbers that it, or one just before it, compared."""
    found: dict[checked.Ending, list[Margin]] = {}
    for routine in rules.routines.values():
        passed: list[Margin] = []
        for step in steps_in(routine.statements):
            if isinstance(step, checked.If):
                for ending in step.then:
                    if isinstance(ending, checked.Ending) and ending.verb == "lose":
                        found[ending] = passed = [*passed, *_towards(step.condition, -1, set())]
    return {ending: numbers for ending, numbers in found.items() if numbers}


def _towards(part: checked.Expr, sign: int, seen: set[checked.Value]) -> Iterator[Margin]:
    """The numbers that help to make something true or present, or with a sign of -1, false or absent."""
    match part:
        case checked.Apply(operator=operator, arguments=[left, right]) if operator in _GREATER:
            for side, way in (left, sign), (right, -sign):
                if side.type.name == NUMBER.name and not variables_in(side) and not isinstance(side, checked.Const):
                    yield side, way * _GREATER[operator]
        case checked.Apply(operator="not", arguments=[inner]):
            yield from _towards(inner, -sign, seen)
        case checked.Apply(operator="is", arguments=[inner, checked.Const(value=None)]):
            yield from _towards(inner, -sign, seen)
        case checked.Apply(operator="and" | "or" | "exists"):
            for inner in part.arguments:
                yield from _towards(inner, sign, seen)
        case checked.Over(operator="where" | "any" | "all"):
            yield from _towards(part.item, sign, seen)
        case checked.Over(operator="highest" | "lowest"):
            yield from _towards(part.source, sign, seen)
        case checked.Use(arguments=[], player=None) if part.value not in seen:
            seen.add(part.value)
            yield from _towards(part.value.formula, sign, seen)


def prices(rules: checked.Rules) -> set[Field]:
    """The figures for which a player must have enough of something, as in `require card.cost <= coins`."""
    branches = [branch for part in walk_rules(rules) if isinstance(part, checked.Menu) for branch in part.branches]
    conditions = [[each.condition for each in branch.requirements] + branch.sources for branch in branches]
    found: set[Field] = set()
    for part in with_values(*conditions):
        if isinstance(part, checked.Apply) and part.operator in _GREATER:
            lesser, greater = part.arguments[:: -_GREATER[part.operator]]
            means = {type(each) for each in with_values(greater)}
            if checked.Held in means and checked.Figure not in means:
                found |= {each.field for each in with_values(lesser) if isinstance(each, checked.Figure)}
    return found


def own_decks(rules: checked.Rules) -> list[list[checked.Zone]]:
    """The decks that players build: each is a shuffled pile of their own, and the zones that are emptied towards it.

    One that is all the places of its cards is left out, as it has nowhere to get others from.
    """
    parts, feeding = list(walk_rules(rules)), dict[checked.Holding, list[checked.Zone]]()
    for put in parts:
        if isinstance(put, checked.Put):
            feeding.setdefault(put.zone.holding, []).extend(_whole_zones(put.cards))

    def sources(zone: checked.Zone) -> list[checked.Zone]:
        return [source for source in feeding.get(zone, []) if source.owner == zone.owner]

    piles = dict.fromkeys(part.zone.holding for part in parts if isinstance(part, checked.Shuffle))
    own = (pile for pile in piles if pile.owner == PLAYER or (pile.owner is None and rules.seats[-1] == 1))
    decks = [reach([pile], sources) for pile in own if isinstance(pile, checked.Zone)]
    places = Counter(zone.type.name for zone in rules.zones)
    return list({frozenset(deck): deck for deck in decks if 1 < len(deck) < places[deck[0].type.name]}.values())


def _whole_zones(lists: list[checked.Expr]) -> Iterator[checked.Zone]:
    for cards in lists:
        match cards:
            case checked.Held(holding=checked.Zone() as zone):
                yield zone
            case checked.Apply(operator="items"):
                yield from _whole_zones(cards.arguments)
            case checked.Use():
                yield from _whole_zones([cards.value.formula])
