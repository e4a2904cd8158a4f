"""`etch print`: make a PDF or images of a game's cards."""

import re
from collections.abc import Container
from pathlib import Path

import click

from etchdsl.commands.shared import changes_option, complete_game, force_option, game_argument
from etchdsl.diagnostics import UsageFault, printable

SIZES = {"poker": (63, 88), "bridge": (57, 89), "mini": (44, 68), "square": (70, 70), "tarot": (70, 120)}
SMALLEST_SIDE = 30


def _size(ctx: click.Context, param: click.Parameter, given: str) -> tuple[float, float]:
    word, length = given.strip().lower(), r"(\d{1,3}(?:\.\d+)?)"
    if word in SIZES:
        return SIZES[word]
    match = re.fullmatch(rf"{length}\s*[x×]\s*{length}\s*(?:mm)?", word)
    if not match or min(map(float, match.groups())) < SMALLEST_SIDE:
        measured = f"a width and a height of {SMALLEST_SIDE} mm or more, such as 59x92"
        raise click.BadParameter(f"use one of {', '.join(SIZES)}, or {measured}.")
    return float(match[1]), float(match[2])


def _millimetres(given: object) -> float:
    match = re.fullmatch(r"(\d(?:\.\d+)?)\s*(?:mm)?", str(given).strip().lower())
    if not match:
        raise ValueError("give millimetres, from 0 to 9, such as 3 or 3.175.")
    return float(match[1])


def _refuse_misfits(to: Path, format: str, paper: str, bleed: float, fold: bool) -> None:
    if format == "pdf" and (to.suffix.lower() != ".pdf" or to.is_dir()):
        hint = "For a folder of images, add --format png or --format tts."
        raise UsageFault(f"the name after --to must be a file's and end in .pdf, and {to} does not. {hint}")
    if format != "pdf" and not to.is_dir() and (to.exists() or to.suffix.lower() in (".pdf", ".png", ".json")):
        raise UsageFault(f"--format {format} writes several files, so --to must name a folder, and {to} is none.")
    if fold and (bleed or format != "pdf" or paper == "card"):
        raise UsageFault("--fold is only for a PDF on A4 or Letter, without --bleed.")
    if bleed and format == "tts":
        raise UsageFault("a virtual table would show the bleed. Leave out --bleed.")


def _left_over(folder: Path, written: Container[str]) -> list[str]:
    """They are not deleted, since they may be of another game, or of cards that this print left out."""
    images = (path.name for side in ("front", "back") for path in folder.glob(f"*-{side}*.png"))
    return sorted({name for name in images if name not in written})


@click.command()
@game_argument
@click.option(
    "--to", required=True, type=click.Path(path_type=Path), metavar="FILE.pdf|FOLDER", help="Where it all goes."
)
@click.option(
    "--format",
    type=click.Choice(("pdf", "png", "tts"), case_sensitive=False),
    default="pdf",
    show_default=True,
    help="A PDF, an image of each side, or deck sheets and a saved object for Tabletop Simulator.",
)
@click.option(
    "--paper",
    type=click.Choice(("a4", "letter", "card"), case_sensitive=False),
    default="a4",
    show_default=True,
    help="The paper in the printer. With card, each side has a page of its own size, for a print shop.",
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
@click.option("--bleed", type=_millimetres, default=0, metavar="MM", help="Print so far beyond each edge.")
@click.option("--safe", type=_millimetres, metavar="MM", help="Keep the frame so far inside each edge.")
@click.option(
    "--dpi", type=click.IntRange(30, 1200), default=300, show_default=True, help="Pixels to an inch, in images."
)
@click.option("--backs", is_flag=True, help="Print backs, even if all are plain.")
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
    to: Path,
    format: str,
    paper: str,
    size: tuple[float, float],
    bleed: float,
    safe: float | None,
    dpi: int,
    backs: bool,
    fold: bool,
    only: tuple[str, ...],
    since: str | None,
    changes: tuple[str, ...],
    fonts: tuple[Path, ...],
    force: bool,
) -> None:
    """Make a game's cards: a PDF to cut out, or images for a virtual table.

    The cards come from the data that the bots play, and need no layout work. Cards with levels have two a side, one
    upside down. A last page lists the traits and the options.

    \b
    Examples:
      etch print etchinstone --to cards.pdf
      etch print etchinstone --to cards.pdf --paper letter --fold --only ActionCard
      etch print deckbuilder --to shop --format png --bleed 3
      etch print deckbuilder --to table --format tts
      etch print duel.rules --to new.pdf --changed-since HEAD
    """
    from etchdsl.cards.text import few
    from etchdsl.game import load
    from etchdsl.outputs import Output
    from etchdsl.printing import document, images, tabletop
    from etchdsl.printing.layout import Cut, Layout
    from etchdsl.printing.selection import select

    _refuse_misfits(to, format, paper, bleed, fold)
    if since is None:
        earlier, loaded = None, load(game, changes=changes)
    else:
        from etchdsl.playtest.versions import versions

        earlier, loaded = (version.game for version in versions(since, game, changes))
    selection = select(loaded, only, earlier)
    output = Output("print", force, [*loaded.sources.files, *selection.pictures])
    if to.is_file():
        output.check(to)
    if selection.wanted:
        layout = Layout(loaded, Cut(size, bleed, safe), fonts, dpi)
        if format == "png":
            made = images.each_side(layout, selection)
        elif format == "tts":
            made = tabletop.decks(layout, selection, to)
        elif paper == "card":
            made = document.page_by_page(layout, selection, to.name)
        else:
            made = document.on_sheets(layout, selection, to.name, paper, backs, fold)
        output.write_all(to.parent if format == "pdf" else to, made.files)
        of_cards = [each for each in loaded.report.in_order() if each.place.file not in loaded.sources.rules_files]
        for warning in of_cards + layout.warnings():
            click.echo(f"{warning.render()}\n", err=True)
        click.echo(printable(f"Wrote {made.contents} to {to}.\n{made.advice}"))
        if format != "pdf" and (left := _left_over(to, made.files)):
            click.echo(printable(f"These images in {to} are from an earlier print: {few(left, 8)}."))
    else:
        why = "There are no cards" if since is None else f"No card is new or has changed since {since}"
        click.echo(printable(f"{why}, so nothing was written."))
    if selection.withdrawn:
        lines = ["\nTake these out of the earlier print:", *selection.withdrawn]
        click.echo(printable("\n  ".join(lines)))
