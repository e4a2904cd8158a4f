"""etch breakdown: sum up one of the rules' records, by one of its fields."""

from functools import partial
from typing import Any

import click

from etchdsl.commands import shared
from etchdsl.diagnostics import counted, printable


@click.command("breakdown")
@shared.game_argument
@click.argument("subject", metavar="RECORD[.FIELD]")
@shared.playtest_options("How many games to play.", games=1000)
@shared.csv_option
def command(game: str, subject: str, games: int, as_csv: bool, **given: Any) -> None:
    """Break down what the rules record, such as damage by enemy.

    For each value of the field: how often it comes up, the means of the record's numbers, the win rate of the games
    that have it and of those in which it came first, and the share of lost games in which it came last.

    \b
    Examples:
      etch breakdown etchinstone encounter.foe
      etch breakdown etchinstone upgraded.card --csv > upgrades.csv
    """
    from etchdsl.bots.batches import RECORDS, job_for
    from etchdsl.playtest import breakdown_text
    from etchdsl.playtest.breakdown import Breakdown, digest, read_subject, shapes_of
    from etchdsl.playtest.doubts import doubts
    from etchdsl.playtest.progress import progress
    from etchdsl.playtest.teaching import taught
    from etchdsl.playtest.totals import Totals, are_rivals
    from etchdsl.playtest.wording import bold, conditions, folded
    from etchdsl.playtest.workers import open_workers

    flags = shared.Playtest(**given)
    flags.check_format(as_csv)
    loaded = shared.load(game, changes=flags.changes)
    job = job_for(loaded, loaded.options_from(flags.options), flags.seed, flags.bots, flags.engine, RECORDS, games)
    shapes = shapes_of(loaded)
    record, field = read_subject(shapes, subject)
    (job,) = taught(flags.jobs, [(loaded, job)])
    found, totals = Breakdown({record: shapes[record]}, are_rivals(loaded, len(job.bots)), field), Totals(job)
    with open_workers(flags.jobs, flags.cluster) as workers:
        with progress(games) as advance:
            for batch, more in workers.play(job, games, partial(digest, found.blank()), advance=advance):
                totals.add_batch(batch)
                found.add(more)
        doubted = doubts(workers, loaded, [totals]).said
    entries = breakdown_text.entries(found, record, field)
    if flags.as_json:
        about = {"record": record, "field": field, "games": found.games, "wins_of": breakdown_text.whose(found, record)}
        shared.echo_json(about | {"rows": entries, "doubts": doubted})
    elif as_csv:
        headings = [field or "record", *list(entries[0])[1:]] if entries else [field or "record"]
        shared.echo_csv([headings, *(list(entry.values()) for entry in entries)])
    else:
        heading = f"{loaded.title}: {subject} in {counted(found.games, 'game')} ({conditions(job)})"
        lines = folded(breakdown_text.cells(found, record, field, loaded.naming.titles))
        lines = [*lines, "", "The 95% intervals are in brackets."] if entries else ["It never came up."]
        click.echo("\n".join([bold(printable(heading)), "", *lines]))
    shared.echo_doubts(doubted, aside=flags.as_json or as_csv)
    shared.echo_faults(totals.faults, game)
    raise SystemExit(1 if totals.faults else 0)
