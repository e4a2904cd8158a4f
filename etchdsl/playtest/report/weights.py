"""Weigh all cards at once, by the wins that go when a game is played without them.

Each deal is played four times, and each card is out of one of the four, picked by lot. So every
game bears on every card. The luck that the four share drops out, and as the lots are independent,
the other cards' absences are only noise. Where each seat can go without, each draws a lot.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np

from etchdsl.bots.batches import CHOICES, Job, Variation
from etchdsl.compiler.tables import Loan
from etchdsl.game import Game
from etchdsl.language.types import Base
from etchdsl.playtest.estimates import RISK, Column, Estimate, mean_gain
from etchdsl.playtest.report.factors import WHOEVER, Factor, denial, denying
from etchdsl.playtest.report.runs import Player, Run

PLAYS = 4  # of each deal. With fewer, so many cards would be out at once that it would be another game
CARDS_RISK = 0.02  # of the report's 1 in 20: the chance that any card stands out by luck
FEWEST = 20  # games in which a seat held a card, for its worth to mean anything
ROUNDS = 4  # for a supply. After each, its staples are denied no more, as their loss drowns all else
STAPLE = 0.1  # the least that one is surely worth


class Weight(NamedTuple):
    factor: Factor
    worth: Estimate
    sure: Estimate  # the same, with an interval that allows for how many were weighed
    stands_out: bool = False  # it lies surely beyond both nothing and the middle card of its kind


class _Lot(NamedTuple):
    """One seat's part in a factor. It travels with the job, so it is plain data."""

    place: int  # of the factor
    seat: int
    type: str
    fields: tuple[str, ...]
    copies: tuple[int, ...]
    lenders: tuple[int, ...]


@dataclass(frozen=True)
class _Design:
    """Which games go without what."""

    seed: int
    is_whole: bool  # the factors are cards, and not single figures
    lots: list[_Lot]

    def draw(self, deal: int) -> tuple[Column, Column]:
        """For each lot, the play that goes without it, and a number that picks its lender."""
        dice = np.random.default_rng([self.seed, deal])
        return dice.integers(PLAYS, size=len(self.lots)), dice.integers(2**62, size=len(self.lots))

    def __call__(self, game: Game, number: int) -> Variation:
        deal, play = divmod(number, PLAYS)
        (plays, picks), variation = self.draw(deal), Variation(deal, {}, [])
        for at in np.flatnonzero(plays == play).tolist():
            place, seat, type, names, copies, lenders = self.lots[at]
            if not lenders:
                variation.options[denial(place, seat)] = True
            fields = (game.schema.card_types[type].fields[name] for name in names)
            for field in dict.fromkeys(None if each.type.base is Base.TRAIT else each for each in fields):
                variation.loans.append(Loan(type, field, copies, lenders[picks[at] % len(lenders)], self.is_whole))
        return variation


def listening(job: Job, factors: Sequence[Factor]) -> Job:
    """The games' choices are read only if they must show who gets which card."""
    is_watched = any(WHOEVER in factor.copies for factor in factors)
    return job._replace(muted=job.channels & ~CHOICES if is_watched else job.channels)


def weigh(
    player: Player, job: Job, factors: Sequence[Factor], games: int, seconds: float, known: Collection[str] = ()
) -> list[Weight]:
    """In the order of the factors, but for those that hardly any seat held.

    The `known` cards have stood out already, so their figures need only allow for one another.
    """
    if not factors:
        return []
    job = denying(player.game, listening(job, factors), factors)._replace(engine="native")
    lots = list(_lots(player.game, factors))
    rounds = ROUNDS if any(factor.is_denied for factor in factors) else 1
    size = games // rounds // PLAYS * PLAYS
    of_card = Counter(factor.card for factor in factors if factor.card in known)
    risks = [RISK / of_card[each.card] if each.card in known else CARDS_RISK / len(factors) for each in factors]
    sums, found = np.zeros((len(factors), 4)), {}
    for turn in range(rounds):
        design = _Design(job.seed, not factors[0].figure, lots)
        if lots and (run := player.run(job._replace(vary=design), size, seconds, first=turn * size)):
            sums += _gains(design, factors, run)
        for place, (deals, held, total, squares) in enumerate(sums.tolist()):
            if held and held * PLAYS >= min(FEWEST, deals * PLAYS):
                gains = (mean_gain(deals, total, squares, risk) for risk in (RISK, risks[place]))
                worth, sure = (Estimate(*(each * deals / held for each in gain)).within(-1, 1) for gain in gains)
                found[place] = Weight(factors[place], worth, sure)
        staples = {place for place, weight in found.items() if weight.factor.is_denied and weight.sure.low > STAPLE}
        lots = [lot for lot in lots if lot.place not in staples]
    return marked([found[place] for place in sorted(found)])


def _lots(game: Game, factors: Sequence[Factor]) -> Iterator[_Lot]:
    for place, factor in enumerate(factors):
        fields = tuple(field.name for field in factor.fields)
        lenders = tuple(game.plan.tables.numbers[lender.id] for lender in factor.lenders)
        yield from (_Lot(place, seat, factor.type, fields, copies, lenders) for seat, copies in factor.copies.items())


def _gains(design: _Design, factors: Sequence[Factor], run: Run) -> Column:
    """For each factor: the deals that bear on it, how many of them a seat held it in, its gains, and their squares.

    A deal's gain is the share of wins in the three plays with it, less the win in the one without.
    """
    sums, every = np.zeros((4, len(factors))), np.arange(len(design.lots))
    places, owners = np.array([(lot.place, lot.seat) for lot in design.lots]).T
    parts = np.bincount(places, minlength=len(factors))
    # Each seat's usual share is taken off, as the holder may differ from play to play. Column 0 is for nobody.
    wins = np.stack([np.zeros(run.games), *(run.won(seat) for seat in run.seats)], axis=1)
    wins -= wins.sum(axis=0) / max(1, run.finished_games)
    for start in range(0, run.games - PLAYS + 1, PLAYS):
        plays = slice(start, start + PLAYS)
        if not run.finished[plays].all():
            continue
        seats = np.tile(owners, (PLAYS, 1))
        for at in np.flatnonzero(owners == WHOEVER):
            seats[:, at] = [holders.get(factors[places[at]].card, 0) for holders in run.counts.holders[plays]]
        own = np.take_along_axis(wins[plays], seats, axis=1)
        without = own[design.draw((run.first + start) // PLAYS)[0], every]
        by_lot = (seats > 0).mean(axis=0), (own - without).sum(axis=0) / (PLAYS - 1)
        held, gain = (np.bincount(places, each, len(factors)) / np.maximum(parts, 1) for each in by_lot)
        sums += parts > 0, held, gain, gain**2
    return sums.T


def marked(weights: list[Weight]) -> list[Weight]:
    """Beside one mighty card all the others fall short of the average, and that is no finding about them."""

    def stands_out(weight: Weight) -> bool:
        worths = [each.worth.value for each in weights if each.factor.kind == weight.factor.kind]
        middle = median(worths) if worths[1:] else 0
        return weight.sure.low > max(0, middle) or weight.sure.high < min(0, middle)

    return [weight._replace(stands_out=stands_out(weight)) for weight in weights]
