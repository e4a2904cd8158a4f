"""Look for scores that a run was too short to show. An interval must leave room for them."""

import time
from collections import defaultdict
from contextlib import closing

from etchdsl.bots.batches import Batch
from etchdsl.game import Game
from etchdsl.language import checked
from etchdsl.language.types import Base
from etchdsl.language.walk import children, walk_rules
from etchdsl.playtest.totals import Totals
from etchdsl.playtest.workers import Workers

TIMES, MOST_GAMES, MOST_CHOICES = 500, 200_000, 500_000  # the scouting games, beside the run's own and in all
MOST_SECONDS = 1  # of processor time. Only rules that do very much between choices come near it


def scout(workers: Workers, game: Game, run: Totals) -> None:
    """Widen the run's bounds to the payoffs that the rules write, and to the scores of many random games."""
    if "score" not in game.rules.values:
        return
    run.bounds = _Payoffs(game).of(game.rules.values["score"])
    job = run.job._replace(at_random=-1, muted=run.job.channels)
    games = min(TIMES * run.games, MOST_GAMES, int(MOST_CHOICES / (1 + max(run.lengths, default=0))))
    if (job.is_random and games <= run.games) or job.engine != "native" or run.unfinished_games:
        return
    end = time.process_time() + MOST_SECONDS
    with closing(workers.play(job, games, _extremes)) as results:
        for scores, faults in results:
            run.bounds = min(*run.bounds, *scores), max(*run.bounds, *scores)
            if faults or time.process_time() > end:  # a game that runs away takes as long as thousands that end
                return


def _extremes(batch: Batch) -> tuple[tuple[int, int], int]:
    return (min(map(min, batch.scores)), max(map(max, batch.scores))), len(batch.faults)


class _Payoffs:
    """The least and the most that one line can put into a figure, whether or not play ever gets there."""

    def __init__(self, game: Game) -> None:
        self.faces = [face for card in game.cards.all for face in card.faces.values()]
        self.faces += [face for group in game.plan.tables.groups.values() for face in group]
        self.known: dict[object, tuple[int, int]] = {}
        self.feeds: dict[object, list[tuple[int, checked.Expr]]] = defaultdict(list)  # each with its sign
        for value in game.rules.values.values():
            self.feeds[value] += [(1, value.formula), *(_signed(change.assign) for change in value.changes)]
        for part in walk_rules(game.rules):
            match part:
                case checked.Let(variable=name, value=amount) | checked.Roll(variable=name, source=amount):
                    self.feeds[name].append((1, amount))
                case checked.Assign(target=checked.Held(holding=named) | checked.Local(variable=named)):
                    self.feeds[named].append(_signed(part))
                case checked.Invoke(routine=body) | checked.Use(value=body):
                    for name, amount in zip(body.parameters, part.arguments, strict=False):
                        self.feeds[name].append((1, amount))

    def of(self, named: object) -> tuple[int, int]:
        """Of a value, a counter or a name."""
        if named not in self.known:
            self.known[named] = 0, 0  # for a counter that feeds itself
            ends = [0, *(sign * end for sign, amount in self.feeds[named] for end in self._ends(amount))]
            self.known[named] = min(ends), max(ends)
        return self.known[named]

    def _ends(self, part: object) -> list[int]:
        if not isinstance(part, checked.Expr) or part.type.base is not Base.NUMBER:
            return []
        match part:
            case checked.Const(value=int(number)):
                ends = [number]
            case checked.Figure(field=field):
                ends = [figure for face in self.faces if isinstance(figure := face.get(field.name), int)]
            case checked.Use(value=named) | checked.Held(holding=named) | checked.Local(variable=named):
                ends = list(self.of(named))
            case checked.Apply(operator="-" | "*" | "/" as sign, arguments=[left, right]):
                lefts, rights = ([end for end in self._ends(side) if end] or [1] for side in (left, right))
                ends = [a * b if sign == "*" else a // b for a in lefts for b in rights]
                ends = [*lefts, *(-b for b in rights)] if sign == "-" else ends
            case _:
                ends = [end for child in children(part) for end in self._ends(child)]
        return [min(ends), max(ends)] if ends else []


def _signed(assign: checked.Assign) -> tuple[int, checked.Expr]:
    return {"reduce": -1, "divide": 0}.get(assign.verb, 1), assign.amount
