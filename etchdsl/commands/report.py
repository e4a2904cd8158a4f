"""etch report: let bots study a game, and write what they found as one page."""

from collections.abc import Sequence
from pathlib import Path

import click

from etchdsl import files
from etchdsl.commands import shared
from etchdsl.diagnostics import UsageFault, printable

_OURS = b'<meta name="generator" content="etch report">'


@click.command("report")
@shared.game_argument
@click.option(
    "--to",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Where the page goes.  [default: GAME-report.html]",
)
@shared.games_option(
    None,
    "How many games to play as the game stands; the other parts grow with it.  "
    "[default: about four minutes' worth in all on two cores]",
)
@shared.bot_option
@shared.seed_option(0)
@shared.options_option
@shared.changes_option
@shared.jobs_option
@shared.cluster_option
@shared.engine_option
@click.option("--force", is_flag=True, help="Replace the file even if it is not an earlier report.")
@shared.json_option
def command(
    game: str,
    file: Path | None,
    games: int | None,
    bots: Sequence[str],
    seed: int,
    options: Sequence[str],
    changes: Sequence[str],
    jobs: int,
    cluster: str | None,
    engine: str,
    force: bool,
    as_json: bool,
) -> None:
    """Write a page about a game's balance.

    It opens with findings that name cards and rules. Then come win rates, endings, what each card weighs, what never
    comes up and how far skill matters. The page is one HTML file that needs no network.

    \b
    Example:
      etch report etchinstone --to report.html
    """
    from etchdsl.game import load
    from etchdsl.playtest.report import summary
    from etchdsl.playtest.report.study import study
    from etchdsl.playtest.workers import open_workers

    if len(set(bots)) > 1:
        raise UsageFault("a report tries the other bots by itself. Name one --bot, for every seat.")
    loaded = load(game, changes=changes)
    given = loaded.options_from(options)
    file = file or Path(f"{Path(loaded.sources.main).stem}-report.html")
    shared.check_free(file, "report", _OURS, force, loaded.sources.files)
    with open_workers(jobs, cluster) as workers:
        studied = study(workers, loaded, game, given, seed, bots[0], engine, games)

    from etchdsl.playtest.report import page  # a refusal should not wait for matplotlib

    found = summary.findings(studied)
    files.write(file, page.page(studied, found).encode())
    if as_json:
        shared.echo_json(summary.as_json(studied, found) | {"file": str(file)})
    else:
        click.echo("\n".join(summary.as_text(studied, found)))
        click.echo(printable(f"\nWrote {file}"))
        click.echo("Open it in a browser for the figures and games behind these.")
    shared.echo_faults(studied.faults(), game)
    raise SystemExit(1 if studied.faults() else 0)
