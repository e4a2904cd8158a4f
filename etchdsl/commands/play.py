"""etch play: play a game in the terminal."""

import secrets
from collections.abc import Sequence

import click

from etchdsl.commands import shared


@click.command("play")
@shared.game_argument
@shared.seed_option()
@shared.options_option
@shared.changes_option
@click.option("--from", "example", metavar="EXAMPLE", help="Start at the position of one of the game's examples.")
def command(game: str, seed: int | None, options: Sequence[str], changes: Sequence[str], example: str | None) -> None:
    """Play a game in the terminal, answering for every seat.

    \b
    Example:
      etch play etchinstone --seed 1
    """
    from etchdsl.game import load
    from etchdsl.table.plain import play

    loaded = load(game, changes=changes, examples=example is not None)
    given = loaded.options_from(options)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    play(loaded.start_example(example, given) if example else loaded.start(seed, given))
