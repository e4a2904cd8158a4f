"""`etch export`: write a game's cards as sheets, YAML or JSON Schema."""

from pathlib import Path

import click

from etchdsl.commands.shared import changes_option, force_option, game_argument, load
from etchdsl.diagnostics import counted, printable


@click.command()
@game_argument
@click.option(
    "--to",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where the files go. It is made if need be. With --switch, beside the rules by default.",
)
@click.option(
    "--format",
    type=click.Choice(("csv", "xlsx", "yaml", "schema"), case_sensitive=False),
    default="csv",
    show_default=True,
    help="xlsx is one workbook with a tab for each card type; the others are a file for each.",
)
@click.option("--switch", is_flag=True, help="Also change the rules to read these files. The old card files stay.")
@changes_option
@force_option
def command(game: str, folder: Path | None, format: str, switch: bool, changes: tuple[str, ...], force: bool) -> None:
    """Write a game's cards as spreadsheets or YAML.

    Read back, the files give the same cards. The format `schema` writes JSON Schema instead, with which an editor
    completes and checks a YAML card file as you type.

    \b
    Examples:
      etch export etchinstone --to sheets --format xlsx
      etch export my_game --format xlsx --switch
    """
    from etchdsl.cards.export import export_files
    from etchdsl.commands.switching import Switch
    from etchdsl.files import write_all
    from etchdsl.outputs import Output

    if folder is None and not switch:
        raise click.UsageError("Missing option '--to'.")
    if switch and format == "schema":
        raise click.UsageError("A schema holds no cards to switch to.")
    loaded = load(game, changes=changes)
    if not loaded.schema.card_types:
        click.echo("This game has no card types, so there is nothing to write.")
        return
    folder = folder or Path(loaded.sources.main).parent
    plan = Switch(loaded, folder) if switch else None
    files, listing = export_files(plan.schema if plan else loaded.schema, loaded.cards, format)
    rules = plan.rules(files, listing) if plan else {}
    Output("export", force, loaded.sources.files).write_all(folder, files)
    write_all(Path(), rules)
    for done in listing:
        what = "the schema" if format == "schema" else counted(done.cards, "card")
        tab = f', tab "{done.tab}"' if done.tab else ""
        click.echo(printable(f"{done.type}: wrote {what} to {folder / done.file}{tab}"))
    if plan:
        changed = printable(", ".join(rules))
        click.echo(f"\nChanged {changed} to read from there. The old card files are no longer read.")
        if shared := [name for name in loaded.schema.card_types if name not in plan.declarations]:
            click.echo(printable(f"Not switched, since other rules files share them: {', '.join(shared)}."))
    elif format == "schema":
        click.echo("\nTo use one, start the card file with this line, giving the path from that file:")
        click.echo(printable(f"  # yaml-language-server: $schema={(folder / listing[0].file).as_posix()}"))
    else:
        click.echo("\nTo have a game of your own read its cards from these files, add --switch.")
