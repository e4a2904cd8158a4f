"""etch new: start a game of your own."""

import re
import shlex
from pathlib import Path

import click

from etchdsl import shipped
from etchdsl.commands.shared import complete_game
from etchdsl.diagnostics import printable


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
    if not original:
        title = stem.replace("_", " ").title()
        files[f"{stem}.rules"] = files[f"{stem}.rules"].replace(b'"Starter"', f'"{title}"'.encode())
    try:
        if folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise click.UsageError(f"{folder} already holds files. Name a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            with (folder / name).open("xb") as file:
                file.write(data)
    except OSError as fault:
        raise click.UsageError(f"{folder} cannot be written: {fault.strerror}") from None
    rules = shlex.quote((folder / f"{stem}.rules").as_posix())
    steps = "".join(f"\n  etch {step} {rules}" for step in ("play", "check", "test", "simulate"))
    click.echo(printable(f"Made {', '.join(files)} in {folder}. Edit them, and try:{steps}"))
