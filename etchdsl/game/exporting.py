"""Write a game's cards to a folder, in another format."""

from pathlib import Path

from etchdsl.cards.exporting import Exported, export_files
from etchdsl.cards.writing import as_csv
from etchdsl.diagnostics import UsageFault
from etchdsl.game import Game

__all__ = ["Exported", "as_csv", "export_cards"]


def export_cards(game: Game, folder: Path, format: str, overwrite: bool = False) -> list[Exported]:
    """`format` is csv, xlsx, yaml or schema. If any of the files exists, none is written unless `overwrite`."""
    files, listing = export_files(game.schema, game.cards, format)
    taken = [name for name in files if (folder / name).exists() or (folder / name).is_symlink()]
    if taken and not overwrite:
        raise UsageFault(
            f"{folder} already holds {', '.join(taken)}, so nothing was written. "
            "Choose another folder, or add --force to replace what is there."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with (folder / name).open("wb" if overwrite else "xb") as file:
            file.write(content)
    return listing
