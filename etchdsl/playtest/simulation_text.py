"""A simulation as people read it, and as JSON."""

from collections.abc import Iterator
from typing import Any

from etchdsl.diagnostics import counted, printable
from etchdsl.game import Game
from etchdsl.playtest.replays import replay_command, settings
from etchdsl.playtest.simulation import Simulation
from etchdsl.playtest.totals import Fault, Totals
from etchdsl.playtest.usage import lengths
from etchdsl.playtest.wording import about, bold, figures, plain, span, table


def result(simulation: Simulation, game: Game) -> Iterator[str]:
    totals, job = simulation.totals, simulation.totals.job
    played = counted(simulation.wanted, "game")
    if simulation.interrupted:
        played = f"stopped after {totals.games:,} of {played}"
    given = ", ".join([f"seed {job.seed}", *settings(job.options), *job.changes])
    yield bold(printable(f"{game.title}: {played} ({given})"))
    yield ""
    facts = {
        "Draws": _share(totals.draws, totals.finished_games),
        "Unfinished": _share(totals.unfinished_games, totals.games),
    }
    if totals.finished_games:
        yield from _seats(totals, scored="score" in game.rules.values)
        yield ""
        facts["Length"] = f"{about(totals.mean_length())} choices a game"
        if len(totals.lengths) > 1:
            facts["Length"] += f", from {min(totals.lengths):,} to {max(totals.lengths):,}"
        for clock, length in lengths(simulation.phases).items():
            facts[f"{plain(clock).capitalize()}s"] = f"{about(length)} a game, in {len(simulation.phases):,} of them"
        if totals.unfinished_games:
            facts["Unfinished"] += ", left out of the other figures"
    speed = totals.games / simulation.seconds
    digits = 0 if speed >= 10 else 1
    facts["Time"] = f"{simulation.seconds:,.2f} s, at {speed:,.{digits}f} games a second"
    yield from (f"{name:<11} {fact}" for name, fact in facts.items())


def _share(count: int, total: int) -> str:
    return f"{count:,} ({count / total:.1%})" if count else "0"


def _seats(totals: Totals, scored: bool) -> list[str]:
    rows = [["Seat", "Bot", "Wins", "Win rate", "95% interval", "Mean score"]]
    for seat, bot in enumerate(totals.job.bots, 1):
        rate = totals.win_rate(seat)
        width = rate.high - rate.low
        digits = 1 if width > 0.003 else 2 if width > 0.0003 else 3
        wins = [f"{totals.wins[seat]:,}", f"{rate.value:.{digits}%}", span(rate, digits)]
        rows.append([str(seat), bot, *wins, about(totals.mean_score(seat), 2)])
    return table(rows if scored else [row[:-1] for row in rows], labels=2, gap=3)


def summary(simulation: Simulation, name: str) -> dict[str, Any]:
    """`name` is the game's, as `etch play` takes it."""
    totals, job = simulation.totals, simulation.totals.job
    return {
        "games": totals.games,
        "unfinished": totals.unfinished_games,
        "draws": totals.draws,
        "seconds": simulation.seconds,
        "games_per_second": totals.games / simulation.seconds,
        "seats": [_seat(totals, seat) for seat in totals.seats],
        "choices": {
            **figures("mean", totals.mean_length()),
            "fewest": min(totals.lengths, default=None),
            "most": max(totals.lengths, default=None),
        },
        "phases": {clock: figures("mean", length) for clock, length in lengths(simulation.phases).items()},
        "aimless": totals.aimless,
        "random_answers": totals.searches.stumped,
        "seed": job.seed,
        "options": job.options,
        "changes": job.changes,
        "interrupted": simulation.interrupted,
        "faults": [_fault(fault, name) for fault in totals.faults],
    }


def _seat(totals: Totals, seat: int) -> dict[str, Any]:
    rate = totals.win_rate(seat)
    return {
        "bot": totals.job.bots[seat - 1],
        "wins": totals.wins[seat],
        "win_rate": rate.value if totals.finished_games else None,
        "low": rate.low,
        "high": rate.high,
        **figures("mean_score", totals.mean_score(seat)),
    }


def _fault(fault: Fault, name: str) -> dict[str, Any]:
    return fault.diagnostic.place._asdict() | {
        "message": fault.diagnostic.message,
        "hint": fault.diagnostic.hint,
        "games": fault.games,
        "first": fault.first,
        "replay": replay_command(name, fault.job, fault.first),
    }
