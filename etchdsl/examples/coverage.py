"""Find the rules that no example reaches."""

from etchdsl.diagnostics import Place
from etchdsl.game import Game


def unreached(game: Game, reached: set[Place]) -> list[tuple[Place, str]]:
    """The statements, answers, refusals, values and clauses of traits in the game's own file, one to a line."""
    missed: dict[int, tuple[Place, str]] = {}
    for place, owner in game.rule_places():
        if place not in reached and place.file == game.sources.main:
            missed.setdefault(place.line, (place, owner))
    return sorted(missed.values())
