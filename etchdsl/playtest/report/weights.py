"""Weigh all cards at once, by the wins that go when a game is played without them.

Each deal is played four times, and each card is out of one of the four, picked by lot. So every
game bears on every card. The luck that the four share drops out, and as the lots are independent,
the other cards' absences are only noise. Where each seat can go without, each draws a lot.

A card of a supply is pressed on a seat in some deals, and denied to it in the others.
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
from etchdsl.playtest.report.factors import WHOEVER, Factor, order, taking_orders, with_pressed
from etchdsl.playtest.report.runs import Player, Run

PLAYS = 4  # of each deal. With fewer, so many cards would be out at once that it would be another game
NO_PLAY = -1
CARDS_RISK = 0.02  # of the report's 1 in 20: the chance that any card stands out by luck
FEWEST = 20  # games in which a seat held a card, for its worth to mean anything
ROUNDS, SMALLEST_ROUND = 6, 200  # for a supply. After each, the games go to those of its cards still in doubt
STAPLE = 0.1  # a card that is surely worth this much is left alone, as its loss drowns all else
WORTH_PRESSING = 0.02  # a card is pressed while this is within a standard error of its gain
MOST_STUCK = 0.05  # of the games. With more, no card is pressed: one that is free and stays put is taken for ever
MOST_PRESSED = 0.75  # of a card's deals


class Weight(NamedTuple):
    factor: Factor
    worth: Estimate
    sure: Estimate  # the same, with an interval that allows for how many were weighed
    stands_out: bool = False  # it lies surely beyond both nothing and the middle card of its kind


class _Lot(NamedTuple):
    """One seat's part in a factor. It travels with the job, so it is plain data."""

    place: int  # of the factor
    seat: int
    card: str
    type: str
    fields: tuple[str, ...]
    copies: tuple[int, ...]
    lenders: tuple[int, ...]
    is_pressed: bool


@dataclass(frozen=True)
class _Design:
    """Which games go without what."""

    seed: int
    is_whole: bool  # the factors are cards, and not single figures
    lots: list[_Lot]

    def draw(self, deal: int) -> tuple[Column, Column]:
        """For each lot, the play that goes without it or else NO_PLAY, and a number that picks its lender."""
        dice = np.random.default_rng([self.seed, deal])
        plays, picks = dice.integers(PLAYS, size=len(self.lots)), dice.integers(2**62, size=len(self.lots))
        plays[self._sitting_out(dice)] = NO_PLAY
        return plays, picks

    def _sitting_out(self, dice: np.random.Generator) -> list[int]:
        """So that a seat has about one card pressed on it in a game, and never one that it is denied."""
        pressing = [lot for lot in self.lots if lot.is_pressed]
        if not pressing:
            return []
        share = min(MOST_PRESSED, PLAYS / len({lot.card for lot in pressing}))
        presses = {(lot.card, lot.seat): dice.random() < share for lot in pressing}
        return [at for at, lot in enumerate(self.lots) if lot.is_pressed != presses.get((lot.card, lot.seat), False)]

    def __call__(self, game: Game, number: int) -> Variation:
        deal, play = divmod(number, PLAYS)
        (plays, picks), variation = self.draw(deal), Variation(deal, {}, [])
        for at in np.flatnonzero(plays == play).tolist():
            place, seat, _, type, names, copies, lenders, _ = self.lots[at]
            if not lenders:
                variation.options[order(place, seat)] = True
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
    usual_risk, factors = CARDS_RISK / len(factors), with_pressed(factors)
    job = taking_orders(player.game, listening(job, factors), factors)._replace(engine="native")
    lots = list(_lots(player.game, factors))
    rounds = max(1, min(ROUNDS, games // SMALLEST_ROUND)) if any(factor.is_in_supply for factor in factors) else 1
    size = games // rounds // PLAYS * PLAYS
    of_card = Counter(factor.card for factor in factors if factor.card in known)
    risks = [RISK / of_card[each.card] if each.card in known else usual_risk for each in factors]
    sums, found = np.zeros((len(factors), 4)), dict[int, Weight]()

    def play(turn: int) -> tuple[_Design, Run | None]:
        design = _Design(job.seed, not factors[0].figure, _in_doubt(lots, found))
        return design, player.run(job._replace(vary=design), size if design.lots else 0, seconds, first=turn * size)

    for turn in range(rounds):
        design, run = play(turn)
        if run and run.unfinished_games > MOST_STUCK * run.games and any(lot.is_pressed for lot in lots):
            lots = [lot for lot in lots if not lot.is_pressed]
            design, run = play(turn)
        if run:
            sums += _gains(design, factors, run)
        for place, (deals, held, total, squares) in enumerate(sums.tolist()):
            if held and held * PLAYS >= min(FEWEST, deals * PLAYS):
                gains = (mean_gain(deals, total, squares, risk) for risk in (RISK, risks[place]))
                worth, sure = (Estimate(*(each * deals / held for each in gain)).within(-1, 1) for gain in gains)
                found[place] = Weight(factors[place], worth, sure)
    return marked(_at_their_best([found[place] for place in sorted(found)]))


def _in_doubt(lots: list[_Lot], found: dict[int, Weight]) -> list[_Lot]:
    """A card that seems to do harm is pressed to the end, as it can be named only if that does not help either."""
    staples = {each.factor.card for each in found.values() if each.sure.low > STAPLE}
    harmful = {each.factor.card for each in found.values() if not each.factor.is_pressed and each.worth.high < 0}
    no_help = {
        place
        for place, (factor, worth, *_) in found.items()
        if factor.is_pressed and factor.card not in harmful and (worth.value + worth.high) / 2 < WORTH_PRESSING
    }
    return [lot for lot in lots if lot.card not in staples and lot.place not in no_help]


def _at_their_best(weights: list[Weight]) -> list[Weight]:
    """A card of a supply is worth the more of what a seat loses without it, and gains when it is pressed."""
    best = {(each.factor.card, each.factor.figure): each for each in weights if not each.factor.is_pressed}
    for pressed in weights:
        if pressed.factor.is_pressed and (denied := best.get(key := (pressed.factor.card, ""))):
            factor = max(denied, pressed, key=lambda weight: weight.worth.value).factor
            worth, sure = map(max, denied.worth, pressed.worth), map(max, denied.sure, pressed.sure)
            best[key] = Weight(factor, Estimate(*worth), Estimate(*sure))
    return list(best.values())


def _lots(game: Game, factors: Sequence[Factor]) -> Iterator[_Lot]:
    for place, factor in enumerate(factors):
        fields = tuple(field.name for field in factor.fields)
        lenders = tuple(game.plan.tables.numbers[lender.id] for lender in factor.lenders)
        for seat, copies in factor.copies.items():
            yield _Lot(place, seat, factor.card, factor.type, fields, copies, lenders, factor.is_pressed)


def _gains(design: _Design, factors: Sequence[Factor], run: Run) -> Column:
    """For each factor: the deals that bear on it, how many of them a seat held it in, its gains, and their squares.

    A deal's gain is the share of wins in the three plays with it, less the win in the one without. For a card
    that is pressed, it is the other way round.
    """
    sums, every = np.zeros((4, len(factors))), np.arange(len(design.lots))
    places, owners = np.array([(lot.place, lot.seat) for lot in design.lots]).T
    parts, signs = np.bincount(places, minlength=len(factors)), [-1 if lot.is_pressed else 1 for lot in design.lots]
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
        drawn = design.draw((run.first + start) // PLAYS)[0]
        seats[:, drawn == NO_PLAY] = 0
        own = np.take_along_axis(wins[plays], seats, axis=1)
        by_lot = (seats > 0).mean(axis=0), (own - own[drawn, every]).sum(axis=0) * signs / (PLAYS - 1)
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
