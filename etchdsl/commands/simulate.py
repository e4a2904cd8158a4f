"""etch simulate: let bots play many games, and sum them up."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from etchdsl.commands import shared


@click.command("simulate")
@shared.game_argument
@shared.playtest_options("How many games to play.", games=1000)
@click.option(
    "--log",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write all that the rules record, as one line of JSON for each event.",
)
@shared.force_option
def command(game: str, games: int, log: Path | None, force: bool, **given: Any) -> None:
    """Let bots play many games, and sum up who wins.

    Games are numbered from 0, and a seed always gives the same ones. Ctrl-C stops early and sums up the games so far.
    If the rules cannot go on in a game, it counts as unfinished and the exit status is 1.

    \b
    Examples:
      etch simulate etchinstone -o difficulty=easy
      etch simulate hearts --bot random --games 100000 --json
    """
    from etchdsl.bots.batches import job_for
    from etchdsl.outputs import Output
    from etchdsl.playtest import simulation_text
    from etchdsl.playtest.doubts import doubts
    from etchdsl.playtest.jackpots import scout
    from etchdsl.playtest.progress import progress, stop_requests
    from etchdsl.playtest.simulation import TIMED, simulate
    from etchdsl.playtest.teaching import taught
    from etchdsl.playtest.workers import open_workers

    flags = shared.Playtest(**given)
    loaded = shared.load(game, changes=flags.changes)
    options = loaded.options_from(flags.options)
    job = job_for(loaded, options, flags.seed, flags.bots, flags.engine, games=games)
    timed = 0 if job.is_random else TIMED  # even unheard, events would slow random play
    with ExitStack() as outputs:
        file = outputs.enter_context(Output("log", force, loaded.sources.files).writing(log)) if log else None
        (job,) = taught(flags.jobs, [(loaded, job)])
        with (
            open_workers(flags.jobs, flags.cluster) as workers,
            stop_requests(save=outputs.close) as stop,
            progress(games) as advance,
        ):
            simulation = simulate(workers, job, games, file, advance, stop.is_set, may_give_up=True, timed=timed)
            totals = simulation.totals
            if not simulation.interrupted:
                scout(workers, loaded, totals)
        doubted = doubts(workers, loaded, [totals], try_them=not simulation.interrupted).said
    shared.echo_faults(totals.faults, game)
    if simulation.wanted < games:
        click.echo(f"Etch gave up after {simulation.wanted} games, as none of them came to an end.", err=True)
    if flags.as_json:
        shared.echo_json(simulation_text.summary(simulation, game) | {"doubts": doubted})
    else:
        click.echo("\n".join(simulation_text.result(simulation, loaded)))
    shared.echo_doubts(doubted, aside=flags.as_json)
    if simulation.interrupted:
        raise SystemExit(shared.INTERRUPTED)
    raise SystemExit(1 if totals.faults else 0)
