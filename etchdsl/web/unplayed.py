"""Keep off a page the words of the rules that no card in the game brings into play, such as an unreleased card's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from etchdsl.compiler import sites
from etchdsl.compiler.plan import Plan
from etchdsl.diagnostics import Place
from etchdsl.language import checked
from etchdsl.language.walk import Part, walk_into

_Clause = checked.Reaction | checked.Offer | checked.Permit | checked.Change


def playable_sites(plan: Plan) -> Iterator[sites.Site | None]:
    """None stands for one that play never comes to."""
    rules, carried = plan.rules, {use.name for uses in plan.tables.uses.values() for use in uses}
    idle = {trait.name: trait for trait in rules.traits.values() if trait.this and trait.name not in carried}
    others = [None, *(trait for trait in rules.traits.values() if trait.name not in idle)]
    formulas = [value.formula for value in [*rules.values.values(), *rules.standing_forces]]
    played = _parts(rules, others, [rules.routines["game"].statements, rules.shows, formulas])
    unplayed = _parts(rules, idle.values(), [])
    places = _places(unplayed) - _places(played) | {trait.place for trait in idle.values()}
    prompts = {part.prompt.raw for part in played if isinstance(part, checked.Menu)}
    for site in plan.sites:
        if getattr(site, "place", None) in places:
            yield None
        elif isinstance(site, sites.Choice):
            options = (
                each._replace(text="", key=(), trait="") if each.trait in idle else each for each in site.options
            )
            yield site._replace(options=tuple(options))
        elif isinstance(site, sites.Fork):
            legs = (leg._replace(prompts=tuple(filter(prompts.__contains__, leg.prompts))) for leg in site.legs)
            yield site._replace(legs=tuple(legs))
        else:
            yield site


def _parts(rules: checked.Rules, traits: Iterable[checked.Trait | None], roots: list[object]) -> list[Part]:
    """All that these traits and roots lead to."""
    clauses: dict[checked.Trait | None, list[object]] = defaultdict(list)
    changes = (change for value in rules.all_values for change in value.changes)
    every: list[_Clause] = [*rules.reactions, *rules.all_offers, *rules.all_permits, *changes]
    for clause in every:
        clauses[clause.trait].append(clause.parts if isinstance(clause, checked.Body) else clause)

    def onward(part: Part) -> list[object]:
        if isinstance(part, checked.NextTime):
            return [*part.reaction.parts, clauses[part.reaction.effect]]
        return [part.routine.statements] if isinstance(part, checked.Invoke) else []

    return list(walk_into([*roots, *(clauses[trait] for trait in traits)], onward))


def _places(parts: list[Part]) -> set[Place]:
    lasting = (part.reaction.place for part in parts if isinstance(part, checked.NextTime))
    return {*lasting, *(part.place for part in parts if not isinstance(part, checked.Change))}
