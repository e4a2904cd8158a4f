"""etch report: let bots study a game, and write what they found as one page."""

from pathlib import Path
from typing import Any

import click

from etchdsl.commands import shared
from etchdsl.diagnostics import UsageFault, printable


@click.command("report")
@shared.game_argument
@click.option(
    "--to",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Where the page goes.  [default: GAME-report.html, or GAME-people.html]",
)
@click.option(
    "--saves",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Sum up the playtesters' saves in this folder, in place of bots' games.",
)
@shared.playtest_options(
    "How many games to play as the game stands; the other parts grow with it.  "
    "[default: about four minutes' worth in all on two cores]",
)
@shared.force_option
def command(game: str, file: Path | None, saves: Path | None, games: int | None, force: bool, **given: Any) -> None:
    """Write a page about a game's balance.

    It opens with findings that name cards and rules. Then come win rates, endings, what each card is worth, what never
    comes up and how far skill matters. The page is one HTML file that needs no network. Ctrl-C stops early and
    writes what is known.

    \b
    Examples:
      etch report etchinstone --to report.html
      etch report etchinstone --saves returned/
    """
    from etchdsl.bots.batches import job_for
    from etchdsl.bots.catalog import check_name
    from etchdsl.outputs import Output
    from etchdsl.playtest.progress import stop_requests
    from etchdsl.playtest.report import people, people_text, summary
    from etchdsl.playtest.report.study import study
    from etchdsl.playtest.teaching import taught
    from etchdsl.playtest.workers import open_workers

    flags = shared.Playtest(**given)
    if len(set(flags.bots)) > 1:
        raise UsageFault("a report tries the other bots by itself. Name one --bot, for every seat.")
    loaded = shared.load(game, changes=flags.changes)
    options = loaded.options_from(flags.options)
    file = file or Path(f"{Path(loaded.sources.main).stem}-{'people' if saves else 'report'}.html")
    output = Output("report", force, loaded.sources.files)
    output.check(file)
    if saves:
        check_name(flags.bots[0], ())
        with stop_requests(save=lambda: None) as stop:
            folder = people.read_folder(loaded, saves, flags.bots[0], stop.is_set)
        output.write(file, people_text.page(loaded.title, folder).encode())
        if flags.as_json:
            shared.echo_json(people_text.as_json(folder) | {"file": str(file)})
        else:
            click.echo("\n".join([*people_text.as_text(loaded.title, folder), "", printable(f"Wrote {file}")]))
        raise SystemExit(shared.INTERRUPTED if stop.is_set() else 0)
    (job,) = taught(flags.jobs, [(loaded, job_for(loaded, options, flags.seed, flags.bots[:1], flags.engine))])
    with open_workers(flags.jobs, flags.cluster) as workers, stop_requests(save=lambda: None) as stop:
        studied = study(workers, loaded, game, job, games, stop.is_set)

    from etchdsl.playtest.report import page  # a refusal should not wait for matplotlib

    found = summary.findings(studied)
    output.write(file, page.page(studied, found).encode())
    if flags.as_json:
        shared.echo_json(summary.as_json(studied, found) | {"file": str(file)})
    else:
        click.echo("\n".join(summary.as_text(studied, found)))
        click.echo(printable(f"\nWrote {file}"))
        click.echo("Open it in a browser for the figures and games behind these.")
    shared.echo_faults(studied.faults(), game)
    raise SystemExit(shared.INTERRUPTED if stop.is_set() else 1 if studied.faults() else 0)
