"""etch play: play a game in the terminal."""

import threading
from collections.abc import Sequence
from pathlib import Path

import click

from etchdsl import shipped
from etchdsl.commands import shared
from etchdsl.diagnostics import UsageFault
from etchdsl.players import PEOPLE

_LATEST = "\0"  # --resume with no file


def _seats(ctx: click.Context, param: click.Parameter, given: str | None) -> tuple[str, ...]:
    names = () if given is None else shared.bot_names(ctx, param, given)
    return tuple("human" if name in PEOPLE else name for name in names)


def _names_a_game(word: str) -> bool:
    return word in shipped.games() or word.endswith(".rules") or Path(word).is_dir()


def _serve(name: str, seed: int | None, options: Sequence[str], changes: Sequence[str], named: Sequence[str]) -> None:
    import webbrowser

    from etchdsl.session.history import History, Setup
    from etchdsl.session.start import seating
    from etchdsl.web.page import Settings
    from etchdsl.web.server import Server, Site

    game = shared.load(name, changes=changes)
    chosen = game.options_from(options)
    seats, _ = seating(named, game.players(chosen), simulated=False)
    History(game, Setup(seed or 0, 0, None, chosen, seats))  # it refuses an unknown bot, and rules that cannot start
    settings = Settings(chosen, undo=True, hints=True, seats=seats, seed=seed)
    with Server(Site(game, settings, click.echo)) as server:
        click.echo(f"The table is at {server.url}\nIt follows each edit that you save. Ctrl-C stops it.")
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()  # a text browser would block
        server.serve_forever()


@click.command("play")
@click.argument("game", required=False, shell_complete=shared.complete_game)
@click.option(
    "--bot",
    "seats",
    callback=_seats,
    shell_complete=shared.complete_bots("human"),
    metavar="WHO",
    help="Who plays in each seat, with commas between: human, random, quick, strong or a strategy. One bot's name "
    "gives you seat 1 against it, and human alone seats people all round.  [default: quick]",
)
@shared.seed_option()
@shared.options_option
@shared.changes_option
@click.option("--from", "example", metavar="EXAMPLE", help="Start at the position of one of the game's examples.")
@click.option(
    "--game",
    "number",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    help="Open game N of the simulation that has this --seed and --bot, to step through it or take over.",
)
@click.option(
    "--learnt",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Let the bots play by this .bots file, in place of the game's own.",
)
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Save here at every choice.  [default: a new file in your data folder]",
)
@click.option(
    "--resume",
    is_flag=False,
    flag_value=_LATEST,
    shell_complete=click.Path().shell_complete,
    metavar="[FILE]",
    help="Go on with the last game, or with a save. With a GAME too, play it again under that game's files.",
)
@click.option(
    "--web", is_flag=True, help="Play in your browser, on the page that `etch publish` writes. It follows your edits."
)
def command(
    game: str | None,
    seats: Sequence[str],
    seed: int | None,
    options: Sequence[str],
    changes: Sequence[str],
    example: str | None,
    number: int | None,
    learnt: Path | None,
    save: Path | None,
    resume: str | None,
    web: bool,
) -> None:
    """Play a game in the terminal, with people and bots.

    Answer by number. At any choice you can also type look, why, why not, hint, undo, redo, auto, keep, reload, help or
    quit. Answers may come from a pipe, one a line.

    \b
    Examples:
      etch play etchinstone -o difficulty=easy
      etch play hearts --bot human,quick,human,strong
      etch play duel --web
      etch play --resume
    """
    from etchdsl.session.start import Request
    from etchdsl.terminal import start

    if resume and not game and _names_a_game(resume):
        game, resume = resume, _LATEST
    request = Request(game, seed, number, example, options, changes, seats, save, learnt)
    if web:
        if game is None or (resume, example, number, save, learnt) != (None,) * 5:
            raise UsageFault("--web needs a game, and takes none of --resume, --from, --game, --save and --learnt")
        return _serve(game, seed, options, changes, seats)
    if resume is not None:
        if options or (seed, number, example) != (None, None, None):
            raise UsageFault("a saved game has its own deal and options, so leave out --seed, --game, --from and -o")
        if learnt:
            raise UsageFault("a saved game holds what its bots have learnt, so leave out --learnt")
        raise SystemExit(start.resume(None if resume == _LATEST else Path(resume), request))
    if game is None:
        raise UsageFault(f"name a game, or give --resume. These ship with Etch: {', '.join(shipped.games())}.")
    if example is not None and (seed, number) != (None, None):
        raise UsageFault("an example has its own deal, so leave out --seed and --game")
    raise SystemExit(start.begin(request))
