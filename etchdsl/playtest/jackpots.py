"""Look for scores that a run was too short to show. An interval must leave room for them."""

import time
from contextlib import closing

from etchdsl.bots.batches import Batch
from etchdsl.diagnostics import Place
from etchdsl.game import Game
from etchdsl.language import checked
from etchdsl.language.effects import with_values
from etchdsl.language.walk import walk_rules
from etchdsl.playtest.totals import Totals
from etchdsl.playtest.workers import Workers

TIMES, MOST_GAMES, MOST_CHOICES = 500, 200_000, 500_000  # the scouting games, beside the run's own and in all
MOST_SECONDS = 1  # of processor time. Only rules that do very much between choices come near it


def scout(workers: Workers, game: Game, run: Totals) -> None:
    """Widen the run's bounds to the scores of many random games, which cost next to nothing."""
    job = run.job._replace(at_random=-1, muted=run.job.channels)
    games = min(TIMES * run.games, MOST_GAMES, int(MOST_CHOICES / (1 + max(run.lengths, default=0))))
    is_covered = set(job.bots) == {"random"} and games <= run.games
    if is_covered or "score" not in game.rules.values or job.engine != "native" or run.unfinished_games:
        return
    end = time.process_time() + MOST_SECONDS
    with closing(workers.play(job, games, _extremes)) as results:
        for scores, faults in results:
            run.bounds = min(*run.bounds, *scores), max(*run.bounds, *scores)
            if faults or time.process_time() > end:  # a game that runs away takes as long as thousands that end
                return


def _extremes(batch: Batch) -> tuple[tuple[int, int], int]:
    return (min(map(min, batch.scores)), max(map(max, batch.scores))), len(batch.faults)


def scoring_lines(game: Game) -> set[Place]:
    """The statements that change a counter which the score reads."""
    score = game.rules.values.get("score")
    parts = with_values(score.formula, score.changes, changes=True) if score else ()
    counters = {part.holding for part in parts if isinstance(part, checked.Held)}
    return {
        part.place
        for part in walk_rules(game.rules)
        if isinstance(part, checked.Assign)
        and isinstance(part.target, checked.Held)
        and part.target.holding in counters
    }
