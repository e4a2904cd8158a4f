"""Find the rules that no example reaches."""

from bisect import bisect_right
from collections.abc import Iterator

from etchdsl.compiler import sites
from etchdsl.diagnostics import Place
from etchdsl.game import Game
from etchdsl.language.checked import Body, Example, Trait
from etchdsl.language.effects import reached


def unreached(game: Game, reached: set[Place]) -> list[tuple[Place, str]]:
    """The statements, answers, refusals, values and clauses in the game's own file, one to a line."""
    missed: dict[int, tuple[Place, str]] = {}
    for place, owner in _reachable(game):
        if place not in reached and place.file == game.sources.main:
            missed.setdefault(place.line, (place, owner))
    return sorted(missed.values())


def _reachable(game: Game) -> Iterator[tuple[Place, str]]:
    """Each place that play can reach, with the name of the phase, value or trait around it."""
    rules = game.rules
    owners: list[Body | Trait] = [*rules.routines.values(), *rules.values.values(), *rules.traits.values()]
    owners = sorted([*owners, *rules.examples], key=lambda owner: owner.place)
    played: list[Body] = [*rules.routines.values(), *rules.all_reactions]
    played += [value for value in rules.values.values() if value.name == "score"]
    # Not the values that only `show` lines or the bots use.
    values = {value.place for value in set(rules.values.values()) & set(reached(played))}
    for site in game.plan.sites:
        if isinstance(site, sites.Line) or (isinstance(site, sites.Value) and site.place in values):
            owner = owners[bisect_right(owners, site.place, key=lambda owner: owner.place) - 1]
            if not isinstance(owner, Example):
                yield site.place, owner.name
