"""etch tournament: play a game's strategies against one another and the bots."""

from typing import Any

import click

from etchdsl.commands import shared
from etchdsl.diagnostics import UsageFault, counted, printable


@click.command("tournament")
@shared.game_argument
@shared.playtest_options("How many deals for each seating.", games=200)
def command(game: str, games: int, **given: Any) -> None:
    """Play strategies and bots against one another.

    All the game's strategies and the quick bot take part, or those that --bot names, with commas between. Each pair
    plays the same deals in both seatings. In a solo or co-operative game, each plays the same deals alone.

    \b
    Examples:
      etch tournament deckbuilder
      etch tournament deckbuilder --bot money,money_and_sawmill,strong
    """
    from etchdsl.bots.batches import job_for
    from etchdsl.playtest import tournament
    from etchdsl.playtest.outcomes import Outcomes
    from etchdsl.playtest.progress import progress
    from etchdsl.playtest.teaching import taught
    from etchdsl.playtest.totals import are_rivals, merged, whole
    from etchdsl.playtest.wording import bold, folded, wrapped
    from etchdsl.playtest.workers import open_workers

    flags = shared.Playtest(**given)
    loaded = shared.load(game, changes=flags.changes)
    options = loaded.options_from(flags.options)
    players = list(dict.fromkeys(flags.bots))
    if len(players) == 1:
        players = list(dict.fromkeys([*loaded.rules.strategies, *players]))
    if len(players) == 1:
        raise UsageFault("a tournament needs two players. Write a `strategy`, or name bots: --bot random,quick,strong")
    seats = loaded.players(options)
    rivals = are_rivals(loaded, seats)
    seatings = tournament.seatings(players, seats, rivals)
    jobs = [job_for(loaded, options, flags.seed, bots, flags.engine, games=games) for bots in seatings]
    jobs = taught(flags.jobs, [(loaded, job) for job in jobs])
    with open_workers(flags.jobs, flags.cluster) as workers, progress(games * len(jobs)) as advance:
        runs = {job.bots: Outcomes(loaded, job, list(workers.play(job, games, whole, 0, advance))) for job in jobs}
    found = tournament.judge(players, runs, rivals)
    if flags.as_json:
        shared.echo_json(tournament.summary(found) | {"games": games})
    else:
        heading = bold(printable(f"{loaded.title}: {counted(games, 'deal')} in each seating (seed {flags.seed})"))
        notes = wrapped(f"{tournament.key(found)} The 95% intervals are in brackets.")
        verdict, table = wrapped(tournament.verdict(found)), folded(tournament.cells(found))
        click.echo("\n".join([heading, "", *verdict, "", *table, "", *notes]))
    faults = merged(fault for run in runs.values() for fault in run.faults)
    shared.echo_faults(faults, game)
    raise SystemExit(1 if faults else 0)
