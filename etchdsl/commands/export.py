"""`etch export`: write a game's cards as sheets, YAML or JSON Schema."""

from pathlib import Path

import click

from etchdsl.commands.shared import changes_option, force_option, game_argument
from etchdsl.diagnostics import counted, printable


@click.command()
@game_argument
@click.option(
    "--to",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where the files go. It is made if need be.",
)
@click.option(
    "--format",
    "format",
    type=click.Choice(("csv", "xlsx", "yaml", "schema"), case_sensitive=False),
    default="csv",
    show_default=True,
    help="xlsx is one workbook with a tab for each card type; the others are a file for each.",
)
@changes_option
@force_option
def command(game: str, folder: Path, format: str, changes: tuple[str, ...], force: bool) -> None:
    """Write a game's cards as spreadsheets or YAML.

    Read back, the files give the same cards. The format `schema` writes JSON Schema instead, with which an editor
    completes and checks a YAML card file as you type.

    \b
    Example:
      etch export etchinstone --to sheets --format xlsx
    """
    from etchdsl.cards.export import export_files
    from etchdsl.game import load
    from etchdsl.outputs import Output

    loaded = load(game, changes=changes)
    files, listing = export_files(loaded.schema, loaded.cards, format)
    if not listing:
        click.echo("This game has no card types, so there is nothing to write.")
        return
    Output("export", force, loaded.sources.files).write_all(folder, files)
    for done in listing:
        what = "the schema" if format == "schema" else counted(done.cards, "card")
        tab = f', tab "{done.tab}"' if done.tab else ""
        click.echo(printable(f"{done.type}: wrote {what} to {folder / done.file}{tab}"))
    first = listing[0]
    path = (folder / first.file).as_posix()
    if format == "schema":
        click.echo("\nTo use one, start the card file with this line, giving the path from that file:")
        click.echo(printable(f"  # yaml-language-server: $schema={path}"))
    else:
        click.echo("\nTo make these the master copy, name them in the rules, giving the path from the rules file:")
        tab = f' tab "{first.tab}"' if first.tab else ""
        click.echo(printable(f'  card {first.type} from "{path}"{tab}:'))
