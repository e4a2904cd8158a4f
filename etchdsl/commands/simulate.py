"""etch simulate: let bots play many games, and sum them up."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from etchdsl.commands import INTERRUPTED, shared
from etchdsl.diagnostics import printable

if TYPE_CHECKING:
    from etchdsl.game import Game

AIMLESS = 0.6  # bots to which this share of the choices look alike are close to random players
_LOG_START = rb'\A\{"game": 0, "event": '


@click.command("simulate")
@shared.game_argument
@shared.games_option(1000)
@shared.bot_option
@shared.seed_option(0)
@shared.options_option
@shared.changes_option
@click.option(
    "--log",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write all that the rules record, as one line of JSON for each event.",
)
@click.option("--force", is_flag=True, help="Replace the --log file even if it is not an earlier log.")
@shared.jobs_option
@shared.cluster_option
@shared.engine_option
@shared.json_option
def command(
    game: str,
    games: int,
    bots: Sequence[str],
    seed: int,
    options: Sequence[str],
    changes: Sequence[str],
    log: Path | None,
    force: bool,
    jobs: int,
    cluster: str | None,
    engine: str,
    as_json: bool,
) -> None:
    """Let bots play many games, and sum up who wins.

    Games are numbered from 0, and a seed always gives the same ones. Ctrl-C stops early and sums up the games so far.
    If the rules cannot go on in a game, it counts as unfinished and the exit status is 1.

    \b
    Examples:
      etch simulate etchinstone -o difficulty=easy
      etch simulate hearts --bot random --games 100000 --json
    """
    from etchdsl.bots.batches import job_for
    from etchdsl.game import load
    from etchdsl.playtest.progress import progress, stop_requests
    from etchdsl.playtest.replays import Fault, replay_command
    from etchdsl.playtest.simulation import simulate
    from etchdsl.playtest.workers import workers

    loaded = load(game, changes=changes)
    job = job_for(loaded, loaded.options_from(options), seed, bots, engine, games=games)
    if log:
        shared.check_free(log, "log", _LOG_START, force, loaded.sources.files)
    with (
        nullcontext() if cluster is None else workers(jobs, engine, cluster) as far,
        log.open("w", encoding="utf-8", newline="\n") if log else nullcontext() as file,
        stop_requests() as stop,
        progress(games) as advance,
    ):
        simulation = simulate(job, games, jobs, file, advance, stop.is_set, far)
    summary = simulation.summary()
    stoppages = sorted(simulation.tally.stoppages.values(), key=lambda stoppage: -stoppage.games)
    shared.echo_faults([Fault(job, *stoppage) for stoppage in stoppages], game)
    if as_json:
        summary["faults"] = [
            fault.place._asdict()
            | {"message": fault.message, "hint": fault.hint, "games": count, "first": first}
            | {"replay": replay_command(game, job, first)}
            for fault, first, count in stoppages
        ]
        shared.echo_json(summary)
    else:
        _tell(loaded, summary, games)
    if (summary["aimless"] or 0) >= AIMLESS and summary["unfinished"] < summary["games"]:
        _tell_aimless(loaded, summary["aimless"], as_json)
    raise SystemExit(INTERRUPTED if simulation.interrupted else 1 if stoppages else 0)


def _tell(game: "Game", summary: dict[str, Any], wanted: int) -> None:
    from etchdsl.playtest.replays import settings

    games, finished = summary["games"], summary["games"] - summary["unfinished"]
    played = f"stopped after {games:,} of {wanted:,}" if summary["interrupted"] else f"{games:,}"
    given = [f"seed {summary['seed']}", *settings(summary["options"]), *summary["changes"]]
    click.secho(printable(f"{game.title}: {played} game{'s' * (wanted > 1)} ({', '.join(given)})"), bold=True)
    click.echo()
    facts = {"Draws": _share(summary["draws"], finished), "Unfinished": _share(summary["unfinished"], games)}
    if finished:
        _tell_seats(summary["seats"], "score" in game.rules.values)
        mean, fewest, most = summary["choices"].values()
        facts["Length"] = f"{mean:,.1f} choices a game" + f", from {fewest:,} to {most:,}" * (fewest < most)
    if summary["unfinished"] and finished:
        facts["Unfinished"] += ", left out of the other figures"
    speed = summary["games_per_second"]
    facts["Time"] = f"{summary['seconds']:,.2f} s, at {speed:,.{0 if speed >= 10 else 1}f} games a second"
    for name, fact in facts.items():
        click.echo(f"{name:<12}{fact}")


def _tell_aimless(game: "Game", share: float, as_json: bool) -> None:
    advice = (
        "Let `bots aim for` count more of what a good player wants, or let the bots look further ahead."
        if game.rules.aim
        else "Give them hints in the rules: `bots aim for FORMULA` and `bots look ahead to the end of PHASE`."
    )
    click.echo(
        f"\nThe bots cannot tell good play from bad here: in {share:.0%} of their choices, all answers looked alike.\n"
        f"So these figures say little about how people would fare.\n{advice}\ndocs/bots.md explains the hints.",
        err=as_json,
    )


def _share(count: int, total: int) -> str:
    return f"{count:,} ({count / total:.1%})" if count else "0"


def _tell_seats(seats: list[dict[str, Any]], scored: bool) -> None:
    rows = [("Seat", "Bot", "Wins", "Win rate", "95% interval", "Mean score")]
    for number, seat in enumerate(seats, 1):
        digits = 1 if seat["high"] - seat["low"] > 0.003 else 2 if seat["high"] - seat["low"] > 0.0003 else 3
        rate, low, high = (f"{seat[name]:.{digits}%}" for name in ("win_rate", "low", "high"))
        rows.append(
            (str(number), seat["bot"], f"{seat['wins']:,}", rate, f"{low} to {high}", f"{seat['mean_score']:,.2f}")
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = [f"{cell:{side}{width}}" for cell, side, width in zip(row, "<<>>>>", widths, strict=True)]
        click.secho("   ".join(cells if scored else cells[:-1]), bold=row is rows[0])
    click.echo()
