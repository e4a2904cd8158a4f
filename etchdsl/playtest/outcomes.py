"""How each of a run's games ended, in columns that line up deal by deal with another run's."""

from collections.abc import Sequence

import numpy as np

from etchdsl.bots.batches import Batch, Job
from etchdsl.diagnostics import printable
from etchdsl.game import Game
from etchdsl.playtest.estimates import RISK, Column, Estimate, paired_rate
from etchdsl.playtest.totals import Totals


class Outcomes(Totals):
    """An unfinished game has no winner, no ending and scores of 0."""

    def __init__(self, game: Game, job: Job, batches: Sequence[Batch]) -> None:
        super().__init__(job)
        for batch in batches:
            self.add_batch(batch)
        self.first = batches[0].first
        self.winners = np.concatenate([batch.winners for batch in batches])
        self.drawn = np.concatenate([batch.drawn for batch in batches]) != 0
        self.choices = np.concatenate([batch.choices for batch in batches])
        self.scores = np.concatenate([batch.scores for batch in batches], axis=1)
        self.finished = np.ones(self.games, bool)
        self.finished[[number - self.first for batch in batches for number in batch.faults]] = False
        sites = np.concatenate([batch.endings for batch in batches])
        self.endings: dict[str, Column] = {}  # by the reason, as the rules write it
        for site in np.unique(sites[self.finished]):
            reason = printable(game.ending(int(site)))
            self.endings[reason] = self.ended(reason) | (self.finished & (sites == site))

    def won(self, seat: int) -> Column:
        return np.asarray(self.winners >> (seat - 1) & 1, bool)

    def score(self, seat: int) -> Column:
        return np.asarray(self.scores[seat - 1])

    def ended(self, reason: str) -> Column:
        return self.endings.get(reason, np.zeros(self.games, bool))

    def shared_deals(self, other: "Outcomes") -> Column:
        """The rows that both runs played and finished."""
        return np.flatnonzero(self.finished[: other.games] & other.finished[: self.games])

    def gain_over(self, other: "Outcomes", risk: float = RISK) -> Estimate:
        """Seat 1's win rate, less that in the other run."""
        both = self.shared_deals(other)
        return paired_rate(other.won(1)[both], self.won(1)[both], risk)

    def example(self, which: Column) -> int | None:
        """The number of the first of these games."""
        return self.first + int(which.argmax()) if which.any() else None
