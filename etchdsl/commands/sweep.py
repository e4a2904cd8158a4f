"""etch sweep: play a game at each value of a figure or an option."""

from collections.abc import Sequence
from typing import Any

import click

from etchdsl.commands import shared
from etchdsl.diagnostics import UsageFault


@click.command("sweep")
@shared.game_argument
@click.option(
    "--vary",
    "varied",
    multiple=True,
    required=True,
    metavar="WHAT=VALUES",
    help="A card's figure or an option, and its values: 5..9, or 10..50:10 in steps, or 2,4,8. "
    "An option's name alone tries all of its values. Give two for a grid.",
)
@click.option("--together", is_flag=True, help="Move all that is varied in step, from the first values to the last.")
@click.option("--target", metavar="RATE", help="Name the values that come nearest to this win rate, such as 45%.")
@click.option(
    "--search", is_flag=True, help="Reach the --target by halving the range. All that is varied moves in step."
)
@shared.playtest_options("How many deals for each value.  [default: about two minutes' worth in all on two cores]")
@shared.seat_option
@shared.csv_option
def command(
    game: str,
    varied: Sequence[str],
    together: bool,
    target: str | None,
    search: bool,
    games: int | None,
    seat: int,
    as_csv: bool,
    **given: Any,
) -> None:
    """Find the value that gives the win rate you want.

    Bots play every value on the same deals. With --target, the nearest values are played again on fresh deals, and
    the edit is suggested. Your files are never changed.

    \b
    Examples:
      etch sweep etchinstone --vary rodving.enemy_tiers.2.hp=25..31 --target 55%
      etch sweep etchinstone --vary enemy_1_1.hp=1..30 --vary enemy_1_2.hp=5..34 --search --target 50%
      etch sweep etchinstone --vary dragon --vary difficulty --csv > grid.csv
    """
    from etchdsl.bots.batches import job_for
    from etchdsl.playtest import sweep_text
    from etchdsl.playtest.doubts import doubts
    from etchdsl.playtest.sizes import MANY
    from etchdsl.playtest.sweep import read_axes, read_target, sweep
    from etchdsl.playtest.workers import open_workers

    flags = shared.Playtest(**given)
    flags.check_format(as_csv)
    if search and target is None:
        raise UsageFault("--search needs a win rate to look for. Add one, such as --target 45%.")
    together = together or search
    wanted = None if target is None else read_target(target)
    loaded = shared.load(game, changes=flags.changes)
    options = loaded.options_from(flags.options)
    job = job_for(loaded, options, flags.seed, flags.bots, flags.engine, games=5 * (games or MANY))
    axes = read_axes(loaded, job, varied, together, search)
    with open_workers(flags.jobs, flags.cluster) as workers:
        swept = sweep(workers, loaded, job, axes, games, seat, wanted, together, search)
        # Skill has the most room to show where the game is neither always won nor always lost.
        runs = [point.totals for point in sorted(swept.points, key=lambda point: abs(point.win_rate.value - 0.5))]
        doubted = doubts(workers, loaded, runs).said
    if flags.as_json:
        shared.echo_json(sweep_text.summary(swept, loaded) | {"doubts": doubted})
    elif as_csv:
        shared.echo_csv(sweep_text.rows(swept))
    else:
        click.echo("\n".join(sweep_text.result(swept, loaded)))
    shared.echo_doubts(doubted, aside=flags.as_json or as_csv)
    shared.echo_faults(swept.faults, game)
    raise SystemExit(1 if swept.faults else 0)
