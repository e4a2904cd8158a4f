"""Weigh all cards at once, by the wins that go when a game is played without them.

Each deal is played four times, and each card is out of one of the four, picked by lot. So every
game bears on every card, and the luck of the deal and the other cards' absences cancel out.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np

from etchdsl.bots.batches import CHOICES, Job, Variation
from etchdsl.compiler.tables import Loan
from etchdsl.game import Game
from etchdsl.language.types import Base
from etchdsl.playtest.estimates import RISK, Column, Estimate, mean
from etchdsl.playtest.report.factors import WHOEVER, Factor, denial, denying
from etchdsl.playtest.report.runs import Player, Run

PLAYS = 4  # of each deal. With fewer, so many cards would be out at once that it would be another game
CARDS_RISK = 0.02  # of the report's 1 in 20: the chance that any card stands out by luck
FEWEST = 20  # games in which a seat held a card, for its worth to mean anything
SECONDS_A_GAME, SECONDS_A_FACTOR = 3e-4, 1e-5  # for setting a game up
MOST_FIGURES = 500


class Weight(NamedTuple):
    factor: Factor
    worth: Estimate
    sure: Estimate  # the same, with an interval that allows for how many were weighed
    stands_out: bool = False  # it is surely neither nothing nor that of the middle card of its kind


@dataclass(frozen=True)
class _Design:
    """Which games go without what. It travels with the job, so it names fields and cards in plain data."""

    seed: int
    is_whole: bool  # the factors are cards, and not single figures
    types: list[str]  # these have an entry for each factor
    fields: list[tuple[str, ...]]
    lenders: list[tuple[int, ...]]
    copies: list[dict[int, tuple[int, ...]]]

    def lots(self, deal: int) -> tuple[Column, Column]:
        """For each factor, the play that goes without it, and a number that picks its lender."""
        dice = np.random.default_rng([self.seed, deal])
        return dice.integers(PLAYS, size=len(self.types)), dice.integers(2**62, size=len(self.types))

    def seat(self, place: int, deal: int) -> int:
        seats = list(self.copies[place])
        return seats[deal % len(seats)]

    def __call__(self, game: Game, number: int) -> Variation:
        deal, play = divmod(number, PLAYS)
        (plays, picks), variation = self.lots(deal), Variation(deal, {}, [])
        for place in np.flatnonzero(plays == play).tolist():
            type, lenders = self.types[place], self.lenders[place]
            if not lenders:
                variation.options[denial(place)] = True
                continue
            copies, lender = self.copies[place][self.seat(place, deal)], lenders[picks[place] % len(lenders)]
            fields = (game.schema.card_types[type].fields[name] for name in self.fields[place])
            for field in dict.fromkeys(None if each.type.base is Base.TRAIT else each for each in fields):
                variation.loans.append(Loan(type, field, copies, lender, self.is_whole))
        return variation


def is_watched(factors: Sequence[Factor]) -> bool:
    """Whether the games' choices must be read, to see who gets which card."""
    return any(WHOEVER in factor.copies for factor in factors)


def weigh(
    player: Player,
    game: Game,
    main: Run,
    factors: Sequence[Factor],
    games: int,
    seconds: float,
    known: Collection[str] = (),
) -> list[Weight]:
    """In the order of the factors, but for those that hardly any seat held.

    The `known` cards have stood out already, so their figures need only allow for one another.
    """
    if not factors or games < PLAYS:
        return []
    design = _Design(
        main.job.seed,
        not factors[0].figure,
        [factor.type for factor in factors],
        [tuple(field.name for field in factor.fields) for factor in factors],
        [tuple(game.plan.tables.numbers[lender.id] for lender in factor.lenders) for factor in factors],
        [factor.copies for factor in factors],
    )
    muted = main.job.channels & ~CHOICES if is_watched(factors) else main.job.channels
    job: Job = denying(game, main.job, factors)._replace(vary=design, engine="native", muted=muted)
    run = player.run(job, games - games % PLAYS, seconds)
    if not run:
        return []
    deals = np.flatnonzero(run.finished[: run.games - run.games % PLAYS].reshape(-1, PLAYS).all(axis=1))
    if not len(deals):
        return []
    results = _without_luck(run)
    sums, squares, held = np.zeros((3, len(factors)))
    for deal in map(int, deals):
        seats = _seats(design, factors, run, deal)
        own = results[np.arange(deal * PLAYS, (deal + 1) * PLAYS)[:, None], seats]
        without = own[design.lots(deal)[0], np.arange(len(factors))]
        gain = (own - without).sum(axis=0) / (PLAYS - 1)
        sums, squares, held = sums + gain, squares + gain**2, held + (seats > 0).sum(axis=0)

    def worth(place: int, risk: float) -> Estimate:
        value, share = sums[place] / len(deals), held[place] / len(deals) / PLAYS
        over_all = mean(len(deals), value, squares[place] / len(deals) - value**2, (-1, 1), risk)
        return Estimate(*(each / share for each in over_all)).within(-1, 1)

    kept = np.flatnonzero(held >= min(FEWEST, len(deals) * PLAYS)).tolist()
    of_card = Counter(factor.card for factor in factors if factor.card in known)
    risks = [RISK / of_card[each.card] if each.card in known else CARDS_RISK / max(1, len(kept)) for each in factors]
    return _marked([Weight(factors[at], worth(at, RISK), worth(at, risks[at])) for at in kept])


def _without_luck(run: Run) -> Column:
    """By game and seat, how much better it went than was to be expected. Seat 0, for nobody, gets 0.

    Anything with a mean of zero in every version of the game may be taken off here, such as what a
    learnt value makes of each shuffle. The luck that a deal's plays share drops out by itself.
    """
    wins = np.stack([np.zeros(run.games), *(run.won(seat) for seat in run.seats)], axis=1)
    return np.asarray(wins - wins[run.finished].mean(axis=0))


def _seats(design: _Design, factors: Sequence[Factor], run: Run, deal: int) -> Column:
    """By play and factor, the seat whose result counts."""
    seats = [design.seat(place, deal) for place in range(len(factors))]
    if WHOEVER not in seats:
        return np.array([seats] * PLAYS)
    plays = run.counts.holders[deal * PLAYS : (deal + 1) * PLAYS]
    pairs = list(zip(seats, factors, strict=True))
    return np.array([[seat or holders.get(factor.card, 0) for seat, factor in pairs] for holders in plays])


def _marked(weights: list[Weight]) -> list[Weight]:
    """Beside one mighty card all the others fall short of the average, and that is no finding about them."""
    kinds: dict[str, list[float]] = {}
    for weight in weights:
        kinds.setdefault(weight.factor.kind, []).append(weight.worth.value)

    def stands_out(weight: Weight) -> bool:
        worths = kinds[weight.factor.kind].copy()
        if len(worths) > 3:  # of fewer, the middle of the others would lie half way to the mighty one
            worths.remove(weight.worth.value)
        return weight.sure.clear and (len(worths) == 1 or not weight.sure.holds(median(worths)))

    return [weight._replace(stands_out=stands_out(weight)) for weight in weights]
