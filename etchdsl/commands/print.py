"""`etch print`: make a PDF of a game's cards."""

import re
from pathlib import Path

import click

from etchdsl.commands.shared import changes_option, complete_game, force_option, game_argument
from etchdsl.diagnostics import UsageFault, printable

SIZES = {"poker": (63, 88), "bridge": (57, 89), "mini": (44, 68), "square": (70, 70), "tarot": (70, 120)}
SMALLEST_SIDE = 30
_FILE = click.Path(dir_okay=False, path_type=Path)


def _size(ctx: click.Context, param: click.Parameter, given: str) -> tuple[float, float]:
    word, length = given.strip().lower(), r"(\d{1,3}(?:\.\d+)?)"
    if word in SIZES:
        return SIZES[word]
    match = re.fullmatch(rf"{length}\s*[x×]\s*{length}\s*(?:mm)?", word)
    if not match or min(map(float, match.groups())) < SMALLEST_SIDE:
        measured = f"a width and a height of {SMALLEST_SIDE} mm or more, such as 59x92"
        raise click.BadParameter(f"use one of {', '.join(SIZES)}, or {measured}.")
    return float(match[1]), float(match[2])


@click.command()
@game_argument
@click.option("--to", "file", required=True, type=_FILE, metavar="FILE.pdf", help="The PDF.")
@click.option(
    "--paper",
    type=click.Choice(("a4", "letter"), case_sensitive=False),
    default="a4",
    show_default=True,
    help="The paper in the printer.",
)
@click.option(
    "--size",
    default="poker",
    show_default=True,
    callback=_size,
    shell_complete=lambda ctx, param, start: [name for name in SIZES if name.startswith(start)],
    metavar="SIZE",
    help=f"The cards' size: {', '.join(SIZES)}, or millimetres such as 59x92.",
)
@click.option("--backs", is_flag=True, help="Print backs, even if no card has levels there.")
@click.option("--fold", is_flag=True, help="Put each back beside its front, to fold over. For one-sided printers.")
@click.option(
    "--only", multiple=True, metavar="TYPE|ID", help="Print only these, with commas between. May be repeated."
)
@click.option(
    "--changed-since",
    "since",
    shell_complete=complete_game,
    metavar="REVISION|GAME",
    help="Print only the cards that differ from a git revision, or from another rules file.",
)
@changes_option
@click.option(
    "--font",
    "fonts",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE.ttf",
    help="Use this font for every character that it has. May be repeated.",
)
@force_option
def command(
    game: str,
    file: Path,
    paper: str,
    size: tuple[float, float],
    backs: bool,
    fold: bool,
    only: tuple[str, ...],
    since: str | None,
    changes: tuple[str, ...],
    fonts: tuple[Path, ...],
    force: bool,
) -> None:
    """Make a PDF of a game's cards, to cut out and play.

    The cards come from the data that the bots play, and need no layout work. Cards with levels have two a side, one
    upside down. A last page lists the traits and the options.

    \b
    Examples:
      etch print etchinstone --to cards.pdf
      etch print etchinstone --to cards.pdf --paper letter --fold --only ActionCard
      etch print duel.rules --to new.pdf --changed-since HEAD
    """
    from etchdsl.cards.wording import agreeing
    from etchdsl.game import load
    from etchdsl.outputs import Output
    from etchdsl.printing.document import Settings, document
    from etchdsl.printing.selection import select

    if file.suffix.lower() != ".pdf":
        raise UsageFault(f"the name after --to must end in .pdf, and {file} does not.")
    if since is None:
        earlier, loaded = None, load(game, changes=changes)
    else:
        from etchdsl.playtest.versions import versions

        earlier, loaded = (version.game for version in versions(since, game, changes))
    output = Output("print", force, loaded.sources.files)
    if file.exists():
        output.check(file)
    selection = select(loaded, only, earlier)
    if selection.wanted:
        done = document(loaded, selection, Settings(paper, size, backs, fold, fonts))
        output.write_all(file.parent, {file.name: done.pdf})
        for warning in done.warnings:
            click.echo(f"{warning.render()}\n", err=True)
        what = agreeing(f"{done.cards} card(s) on {done.sheets} sheet(s) of {paper.title()}")
        click.echo(printable(f"Wrote {what}, and a last page of traits and options, to {file}."))
        click.echo(done.advice)
    else:
        why = "There are no cards" if since is None else f"No card is new or has changed since {since}"
        click.echo(printable(f"{why}, so nothing was written."))
    if selection.withdrawn:
        lines = ["\nTake these out of the earlier print:", *selection.withdrawn]
        click.echo(printable("\n  ".join(lines)))
