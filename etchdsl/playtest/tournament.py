"""Play strategies and bots against one another on the same deals, and see whether one beats all the rest."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from etchdsl.playtest.estimates import RISK, Column, Estimate, mean_share
from etchdsl.playtest.outcomes import Outcomes
from etchdsl.playtest.wording import listed, roughly, swing

Seating = tuple[str, ...]


class Tournament(NamedTuple):
    players: list[str]  # the best first
    rivals: bool
    # Among rivals, the one's share of the wins against the other. Otherwise, its win rate less the other's.
    results: dict[tuple[str, str], Estimate]
    win_rates: dict[str, Estimate]  # where there are no rivals
    dominant: str | None


def seatings(players: Sequence[str], seats: int, rivals: bool) -> list[Seating]:
    """Two rivals take every other seat, and then change places. That also keeps partners together."""
    if not rivals:
        return [(player,) * seats for player in players]
    return [_alternate(pair, seats) for pair in permutations(players, 2)]


def _alternate(pair: Sequence[str], seats: int) -> Seating:
    return tuple(pair[seat % 2] for seat in range(seats))


def judge(
    players: Sequence[str], runs: Mapping[Seating, Outcomes], rivals: bool, claim_risk: float = RISK
) -> Tournament:
    """`claim_risk` is the chance that one of equal players is said to dominate."""
    seats = len(next(iter(runs)))

    def result(one: str, other: str, risk: float = RISK) -> Estimate:
        pairs = ((one, other), (other, one)) if rivals else ((one, one), (other, other))
        ours, theirs = (runs[_alternate(pair, seats)] for pair in pairs)
        if not rivals:
            return ours.gain_over(theirs, risk)
        if not len(both := ours.shared_deals(theirs)):
            return Estimate(0.5, 0, 1)
        return mean_share((_odd_seats_share(ours)[both] + 1 - _odd_seats_share(theirs)[both]) / 2, risk)

    results = {(one, other): result(one, other) for one, other in permutations(players, 2)}
    ranked = sorted(players, key=lambda one: -sum(results[one, other].value for other in players if other != one))
    # It must win every match, so they need not share the risk. But any player might have come out on top.
    wins_all = all(result(ranked[0], other, 2 * claim_risk / len(players)).low > rivals / 2 for other in ranked[1:])
    win_rates = {} if rivals else {player: runs[(player,) * seats].win_rate() for player in players}
    return Tournament(ranked, rivals, results, win_rates, ranked[0] if wins_all else None)


def _odd_seats_share(run: Outcomes) -> Column:
    """Of each game's win. Where nobody wins, it is half."""
    odd, every = (sum(run.won(seat).astype(float) for seat in seats) for seats in (run.seats[::2], run.seats))
    return np.where(every, odd / np.maximum(every, 1), 0.5)


def verdict(tournament: Tournament) -> str:
    best, *rest = tournament.players
    if tournament.dominant:
        return f"{best} dominates: it {'beats' if tournament.rivals else 'wins more than'} {listed(rest, 8)}."
    even = tournament.rivals / 2
    unbeaten = [other for other in rest if tournament.results[best, other].low <= even]
    return f"None clearly dominates: {best} does best, but is not clearly ahead of {listed(unbeaten or rest[:1], 8)}."


def key(tournament: Tournament) -> str:
    if tournament.rivals:
        return "Each figure is the row's share of the wins against the column, from both seatings. A draw counts half."
    return "Under each name is how many points more the row wins than that column, on the same deals."


def cells(tournament: Tournament) -> list[list[str]]:
    def cell(result: Estimate | None) -> str:
        return "" if result is None else roughly(result) if tournament.rivals else swing(result)

    rows = [["", *(["Wins"] if tournament.win_rates else []), *tournament.players]]
    for one in tournament.players:
        wins = [roughly(tournament.win_rates[one])] if tournament.win_rates else []
        rows.append([one, *wins, *(cell(tournament.results.get((one, other))) for other in tournament.players)])
    return rows


def summary(tournament: Tournament) -> dict[str, Any]:
    return {
        "players": tournament.players,
        "dominant": tournament.dominant,
        "results": [
            {"player": one, "against": other, **result._asdict()} for (one, other), result in tournament.results.items()
        ],
        "win_rates": {player: rate._asdict() for player, rate in tournament.win_rates.items()},
    }
