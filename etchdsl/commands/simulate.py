"""etch simulate: let bots play many games, and sum them up."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from etchdsl import files
from etchdsl.commands import shared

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
    from etchdsl.playtest import simulation_text
    from etchdsl.playtest.progress import progress, stop_requests
    from etchdsl.playtest.simulation import simulate
    from etchdsl.playtest.workers import open_workers

    loaded = load(game, changes=changes)
    job = job_for(loaded, loaded.options_from(options), seed, bots, engine, games=games)
    if log:
        shared.check_free(log, "log", _LOG_START, force, loaded.sources.files)
    with open_workers(jobs, cluster) as workers, ExitStack() as outputs:
        file = outputs.enter_context(files.writing(log)) if log else None
        with stop_requests(save=outputs.close) as stop, progress(games) as advance:
            simulation = simulate(workers, job, games, 0, file, advance, stop.is_set)
    totals = simulation.totals
    shared.echo_faults(totals.faults, game)
    if as_json:
        shared.echo_json(simulation_text.summary(simulation, game))
    else:
        click.echo("\n".join(simulation_text.result(simulation, loaded)))
    for line in simulation_text.aimless_warning(totals, loaded):
        click.echo(line, err=as_json)
    if simulation.interrupted:
        raise SystemExit(shared.INTERRUPTED)
    raise SystemExit(1 if totals.faults else 0)
