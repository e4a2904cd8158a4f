"""etch new: start a game of your own."""

from pathlib import Path

import click

from etchdsl import shell, shipped
from etchdsl.commands.shared import complete_game, styled
from etchdsl.diagnostics import printable
from etchdsl.files import write_all
from etchdsl.sources import read_disk


@click.command("new")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--from", "original", metavar="GAME", shell_complete=complete_game, help="Copy this game and its cards.")
@click.option(
    "--cards",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Use your own cards, from a sheet, a workbook, YAML or JSON.",
)
def command(folder: Path, original: str | None, cards: Path | None) -> None:
    """Make a folder with a small game that already works, or with a copy of another game.

    The folder must be new or empty. With --cards, the game declares the figures that your cards have. Their file is
    copied into the folder, unless it is there already.

    \b
    Examples:
      etch new my_game
      etch new my_game --cards cards.xlsx
      etch new my_dragons --from etchinstone
    """
    from etchdsl.game import load
    from etchdsl.game.copying import copied_files
    from etchdsl.game.loading import check, locate, stem_for

    if original and cards:
        raise click.UsageError("Give either --from or --cards.")
    stem = stem_for(folder)
    main, title = f"{stem}.rules", stem.replace("_", " ").title()
    in_place = bool(cards and cards.resolve().is_relative_to(folder.resolve()))
    advice: list[str] = []
    if cards:
        from etchdsl.commands.first_game import first_game

        name = cards.resolve().relative_to(folder.resolve()).as_posix() if in_place else cards.name
        content = read_disk(str(cards))
        files, advice = first_game(stem, title, name, content)
        if not in_place:
            files[name] = content
            advice.append(f"The game reads {folder / name}, which is a copy. Edit that one from now on.")
    else:
        files = copied_files(load(original or shipped.STARTER, examples=True), stem)
    if not original and not cards:
        files[main] = files[main].replace(b'"Starter"', f'"{title}"'.encode())
    try:
        present = [path.name for path in folder.iterdir()] if folder.is_dir() else []
        taken = set(map(str.lower, files))  # Windows and macOS take `Duel.rules` for `duel.rules`
        if any(name.lower() in taken or not (in_place or name.startswith(".")) for name in present):
            raise click.UsageError(f"{folder} already holds files. Name a new folder.")
        write_all(folder, files)
    except OSError as fault:
        raise click.UsageError(f"{folder} cannot be written: {fault.strerror}") from None
    rules = shell.command([(folder / main).as_posix()])
    steps = "".join(f"\n  etch {step} {rules}" for step in ("play", "check", "test", "simulate"))
    if cards:
        checked = check(locate(folder / main))
        for diagnostic in checked.report.in_order():
            click.echo(f"{styled(diagnostic)}\n", err=True)
        click.echo(printable("\n".join([*checked.notes, *advice, ""])))
        if checked.report.failed:
            click.echo(
                printable(f"Made {', '.join(files)} in {folder}. Mend the faults above, then: etch check {rules}")
            )
            raise SystemExit(1)
        steps += f"\n  etch print {rules} --to cards.pdf"
    click.echo(printable(f"Made {', '.join(files)} in {folder}. Edit them, and try:{steps}"))
