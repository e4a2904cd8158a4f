"""Weigh each card: weaken it, play the same deals again, and see how many wins go with it.

Every card is tried on a few deals. The heaviest are then weighed again on more deals, and fresh
ones, since the heaviest of many noisy figures is partly luck.
"""

import math
from statistics import median
from typing import NamedTuple

import numpy as np

from etchdsl.bots.batches import Job, job_for
from etchdsl.game import Game
from etchdsl.playtest.estimates import RISK, Column, Estimate, paired_rate, share
from etchdsl.playtest.report.inventory import Inventory
from etchdsl.playtest.report.runs import Player, Run

FIRST_SHARE = 0.6  # of the games, for the round in which every card is tried
FINALISTS = 5
FEWEST = 20  # deals for a card; with fewer, even a great weight would not show
UNCHOSEN_FROM = 300  # deals a card, from which the cards that nobody chooses are weighed too: they tend to weigh less
MOST_CARDS = 120  # each needs the game loaded again
# A card towers if it swings the win rate by this much, and surely by that; and by so many times
# the usual weight.
TOWERING_SWING, TOWERING_SURELY = 0.3, 0.12
TOWERING_TIMES, TOWERING_TIMES_A_COPY = 3, 2


class Weight(NamedTuple):
    card: str
    changes: list[str]
    deals: int  # those that count: among rivals, the ones in which the card was offered
    with_it: float  # the win rate as the card stands
    weakened_wins: float
    worth: Estimate  # the one less the other
    sure: Estimate  # the same, with an interval that allows for the other cards of its round
    fresh: bool
    example: int | None  # a deal that the weakening turns the way of `worth`
    weakened: Job


class Weighing(NamedTuple):
    """Which cards, and on how many deals."""

    changes: dict[str, list[str]]
    deals: int
    finalists: int
    fresh_deals: int


def plan(changes: dict[str, list[str]], main: Run, rivals: bool, games: float) -> Weighing:
    """The suspect comes first, then the cards that players pick most.

    Among rivals, a card that no seat is offered has no one to help, and is left out.
    """
    offered = (card for holders in main.counts.holders for card in holders)
    picks = {card: 0 for card in offered if card in changes}
    for (_, card), count in main.counts.each("picked"):
        if card in picks:
            picks[card] += count.games
    suspect = _suspect(main, list(picks))
    cards = sorted(picks, key=lambda card: (card != suspect, -picks[card], card))
    first = games * FIRST_SHARE
    if not rivals and (not cards or min(main.games, first / len(changes)) >= UNCHOSEN_FROM):
        cards += [card for card in changes if card not in picks]
    cards = cards[: max(1, min(MOST_CARDS, int(first / min(FEWEST, main.games))))]
    if not cards:
        return Weighing({}, 0, 0, 0)
    finalists = min(FINALISTS, len(cards), 1 + math.ceil(len(cards) / 6))
    deals = max(1, min(main.games, int(first / len(cards))))
    fresh = max(deals, min(2 * main.games, int((games - deals * len(cards)) / (finalists + 1))))
    return Weighing({card: changes[card] for card in cards}, deals, finalists, fresh)


def _suspect(main: Run, cards: list[str]) -> str | None:
    """The card that goes most surely with winning. That proves nothing, but earns a closer look."""
    wins = {seat: main.won(seat) for seat in main.seats}
    luck = {seat: (won - won.mean()).tolist() for seat, won in wins.items()}
    gains: dict[str, list[float]] = {card: [] for card in cards}
    for game, holders in enumerate(main.counts.holders):
        for card in holders.keys() & gains.keys():
            gains[card].append(luck[holders[card]][game])
    return max(cards, key=lambda card: sum(gains[card]) / math.sqrt(len(gains[card])), default=None)


def weigh(
    player: Player, game: Game, main: Run, rivals: bool, weighing: Weighing, seconds_a_game: float
) -> list[Weight]:
    """Heaviest first."""

    def round_of(cards: list[str], whole: Run, deals: int) -> dict[str, Weight]:
        risk = RISK / len(cards)
        return {
            card: weight_of(player, game, whole, rivals, card, weighing.changes[card], deals, seconds_a_game, risk)
            for card in cards
        }

    if not weighing.changes:
        return []
    weights = round_of(list(weighing.changes), main, weighing.deals)
    # By the end of the interval nearer to nothing, so that a card which seldom came up does not
    # lead by luck.
    leaders = sorted(weights, key=lambda card: -weights[card].worth.surely)
    first_planned = next(iter(weighing.changes))  # it is sure of a place
    leaders.sort(key=lambda card: card != first_planned)
    fresh = player.run(game, main.job, weighing.fresh_deals, seconds_a_game, first=main.games)
    weights |= round_of(leaders[: weighing.finalists], fresh, weighing.fresh_deals)
    weighed = [weight for weight in weights.values() if weight.deals]
    return sorted(weighed, key=lambda weight: -abs(weight.worth.value))


def weight_of(
    player: Player,
    game: Game,
    whole: Run,
    rivals: bool,
    card: str,
    changes: list[str],
    deals: int,
    seconds_a_game: float,
    risk: float = RISK,
) -> Weight:
    """Set the first deals of a run against the same ones with the card weakened."""
    changed, job = game.changed(changes), whole.job
    job = job_for(changed, job.options, job.seed, job.bots, job.engine, job.channels)
    job = job._replace(effort=whole.job.effort)
    weak = player.run(changed, job, deals, seconds_a_game, whole.first)
    seats = _holders(card, whole, weak) if rivals else np.ones(deals, int)
    counted = (seats > 0) & whole.finished[:deals] & weak.finished
    bits = (1 << seats) >> 1
    won = counted & (whole.winners[:deals] & bits != 0)
    won_weak = counted & (weak.winners & bits != 0)
    worth = paired_rate(won_weak[counted], won[counted])
    return Weight(
        card=card,
        changes=changes,
        deals=int(counted.sum()),
        with_it=share(won[counted]).value,
        weakened_wins=share(won_weak[counted]).value,
        worth=worth,
        sure=paired_rate(won_weak[counted], won[counted], risk),
        fresh=whole.first > 0,
        example=weak.example(won & ~won_weak if worth.value >= 0 else won_weak & ~won),
        weakened=job,
    )


def _holders(card: str, whole: Run, weak: Run) -> Column:
    """Whose card it is in each deal, or 0. Taken from one version, it would favour that one's luck."""
    one = np.array([held.get(card, 0) for held in whole.counts.holders[: weak.games]])
    other = np.array([held.get(card, 0) for held in weak.counts.holders])
    return np.where((one == other) | (one == 0) | (other == 0), np.maximum(one, other), 0)


def peers(weight: Weight, weights: list[Weight], inventory: Inventory) -> list[Weight]:
    type = inventory.cards[weight.card].type
    return [other for other in weights if other is not weight and inventory.cards[other.card].type == type]


def usual_weight(weights: list[Weight]) -> float:
    return median(abs(weight.worth.value) for weight in weights)


def towering(weights: list[Weight], inventory: Inventory, rivals: bool) -> list[Weight]:
    return [weight for weight in weights if _towers(weight, weights, inventory, rivals)]


def _towers(weight: Weight, weights: list[Weight], inventory: Inventory, rivals: bool) -> bool:
    others, surely = peers(weight, weights, inventory), weight.sure.surely
    if not weight.fresh or len(others) < 2 or surely < TOWERING_SURELY:
        return False
    if abs(weight.worth.value) < max(TOWERING_SWING, TOWERING_TIMES * usual_weight(others)):
        return False
    # Over all deals, more copies weigh more. Among rivals only the deals with the card count,
    # which evens that out.
    a_copy = median(abs(other.worth.value) / inventory.cards[other.card].copies for other in others)
    return rivals or surely / inventory.cards[weight.card].copies > TOWERING_TIMES_A_COPY * a_copy
