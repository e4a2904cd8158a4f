"""etch train: let the bots learn a game, and keep that beside its rules."""

import math
from collections.abc import Sequence
from pathlib import Path

import click

from etchdsl.commands import shared
from etchdsl.diagnostics import UsageFault, printable


@click.command("train")
@shared.game_argument
@click.option(
    "--minutes",
    type=click.FloatRange(0, 1440, min_open=True),
    metavar="N",
    help="Learn for about so long on two cores, going on from what the game's file holds.",
)
@click.option("--all-options", is_flag=True, help="Learn under all values of the options that -o does not set.")
@shared.options_option
@shared.jobs_option
def command(game: str, minutes: float | None, all_options: bool, options: Sequence[str], jobs: int) -> None:
    """Let the bots learn a game, and keep what they learn beside its rules.

    It goes in a .bots file, which belongs with the game. The table's bots then play by it, and after an edit they
    adapt in seconds. To start afresh, delete the file.

    \b
    Examples:
      etch train my_game
      etch train my_game --minutes 20
    """
    from etchdsl import files, shipped
    from etchdsl.game.loading import learnt_file
    from etchdsl.playtest.teaching import trained

    loaded = shared.load(game)
    path = Path(learnt_file(loaded.sources.main))
    if minutes and math.isnan(minutes):
        raise UsageFault("--minutes takes a number.")
    if loaded.rules.aim:
        raise UsageFault("these rules tell the bots what to aim for. Take out `bots aim for`, and they will learn.")
    if shipped.is_installed(path):
        raise UsageFault(f"{game} ships with Etch. Train a copy of it: etch new my_game --from {game}")
    if path.is_symlink():
        raise UsageFault(f"{path} is a link to another file, so nothing was written.")
    lore = trained(jobs, loaded, loaded.options_from(options), minutes, all_options)
    # Without weights, a file keeps the bots from learning by themselves. Only their usual course can justify that.
    if not lore.weights and (minutes or all_options or not lore.games):
        cause = "In that time the bots learnt nothing that beats playing on at random."
        if not lore.games:
            cause = "The bots have nothing to learn: this game has only a few choices, or it stops at a fault."
        click.echo(f"{cause} Nothing was written.")
        return
    files.write(path, lore.written())
    said = f"The bots have learnt from {lore.games:,} games."
    if not lore.weights:
        said = "The bots do as well here by playing on at random, so they will keep to that."
    elif lore.improving:
        said += " They were still improving fast, so more --minutes would pay."
    click.echo(printable(f"{said} Wrote {path}."))
