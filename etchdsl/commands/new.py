"""etch new: start a game of your own."""

import re
import shlex
from pathlib import Path

import click

from etchdsl import shipped
from etchdsl.commands.shared import complete_game
from etchdsl.diagnostics import printable
from etchdsl.files import write_all


@click.command("new")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--from", "original", metavar="GAME", shell_complete=complete_game, help="Copy this game and its cards.")
def command(folder: Path, original: str | None) -> None:
    """Make a folder with a small game that already works, or with a copy of another game.

    The folder must be new or empty.

    \b
    Examples:
      etch new my_game
      etch new my_dragons --from etchinstone
    """
    from etchdsl.commands.copying import copied_files
    from etchdsl.game import load

    stem = re.sub(r"\W+", "_", folder.resolve().name).strip("_") or "game"
    files = copied_files(load(original or shipped.STARTER, examples=True), stem)
    main = f"{stem}.rules"
    if not original:
        title = stem.replace("_", " ").title()
        files[main] = files[main].replace(b'"Starter"', f'"{title}"'.encode())
    try:
        present = [path.name for path in folder.iterdir()] if folder.is_dir() else []
        if any(name in files or not name.startswith(".") for name in present):
            raise click.UsageError(f"{folder} already holds files. Name a new folder.")
        write_all(folder, files)
    except OSError as fault:
        raise click.UsageError(f"{folder} cannot be written: {fault.strerror}") from None
    rules = shlex.quote((folder / main).as_posix())
    steps = "".join(f"\n  etch {step} {rules}" for step in ("play", "check", "test", "simulate"))
    click.echo(printable(f"Made {', '.join(files)} in {folder}. Edit them, and try:{steps}"))
