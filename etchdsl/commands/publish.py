"""`etch publish`: write a game as one web page."""

from pathlib import Path

import click

from etchdsl.commands.shared import changes_option, force_option, game_argument, load, options_option, styled
from etchdsl.diagnostics import Place, Report, UsageFault, printable


@click.command()
@game_argument
@click.option(
    "--to",
    "file",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="The page.",
)
@click.option(
    "--intro",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Your words for the start screen, as plain text or Markdown: how to play, and where to send a game.",
)
@click.option("--undo", is_flag=True, help="Let players take back an answer, even after it has shown them something.")
@click.option("--hints", is_flag=True, help="Let players ask what a bot would answer.")
@options_option
@changes_option
@force_option
def command(
    game: str,
    file: Path,
    intro: Path | None,
    undo: bool,
    hints: bool,
    options: tuple[str, ...],
    changes: tuple[str, ...],
    force: bool,
) -> None:
    """Write a game as one web page, for playtesters.

    The page plays in any browser, against bots or round one device, and needs no server. A tester can comment and send
    the game back as a small file, which `etch play --resume` opens. -o sets what the start screen begins with.

    \b
    Examples:
      etch publish etchinstone --to etchinstone.html
      etch publish my_game.rules --to index.html --intro how_to_play.md --undo --hints
    """
    from etchdsl.outputs import Output
    from etchdsl.session import editions
    from etchdsl.session.start import origin_of
    from etchdsl.web.page import Settings, page

    if file.suffix.lower() not in (".html", ".htm"):
        raise UsageFault(f"the name after --to must end in .html, and {file} does not.")
    loaded = load(game, changes=changes)
    settings = Settings(loaded.options_from(options), _text(intro) if intro else "", undo, hints)
    output = Output("page", force, [*loaded.sources.files, str(intro or "")])
    output.check(file)
    version = editions.keep(loaded, origin_of(loaded))
    content = page(loaded, version, settings, report := Report())
    for warning in report.in_order():
        click.echo(f"{styled(warning)}\n", err=True)
    output.write(file, content)
    click.echo(printable(f"Wrote {loaded.title}, version {version}, to {file} ({len(content) // 1000:,} KB)."))
    click.echo(
        "Send it to your testers, or put it on any web host. To open a game that comes back: etch play --resume FILE"
    )


def _text(path: Path) -> str:
    from etchdsl.sources import Sources

    name, report = path.resolve().as_posix(), Report()
    text = Sources(name).text(name, Place(name), report)
    report.raise_if_failed()
    return text or ""
