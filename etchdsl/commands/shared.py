"""The argument and the flags that several commands share, so that they all agree.

Each decorator passes the parameter named in its last string.
"""

import json
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from etchdsl import shipped
from etchdsl.bots import DEFAULT as DEFAULT_BOT
from etchdsl.bots import NAMES as BOTS
from etchdsl.diagnostics import Diagnostic, UsageFault, counted, printable
from etchdsl.machine import ENGINES

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from etchdsl.game import Game
    from etchdsl.playtest.totals import Fault

F = TypeVar("F", bound=Callable[..., Any])

FAULTS_SHOWN = 5
INTERRUPTED, PIPE_CLOSED = 130, 141  # what a shell reports after SIGINT and SIGPIPE
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def complete_game(ctx: click.Context, param: click.Parameter, incomplete: str) -> list["CompletionItem"]:
    """Shipped games and nearby rules files; failing those, the shell's own file names."""
    import glob

    from click.shell_completion import CompletionItem

    names = [name for name in shipped.games() if name.startswith(incomplete)]
    for pattern in ("*.rules", "*/*.rules", "*/rules/*.rules"):
        names += sorted(glob.glob(glob.escape(incomplete) + pattern))
    return [CompletionItem(name) for name in names] or [CompletionItem(incomplete, type="file")]


def complete_bots(*others: str) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
        earlier, comma, last = incomplete.rpartition(",")
        return [earlier + comma + name for name in (*others, *BOTS) if name.startswith(last)]

    return complete


def bot_names(ctx: click.Context, param: click.Parameter, given: str) -> tuple[str, ...]:
    """A name may be one of the game's strategies, so it is checked once that is loaded."""
    return tuple(name.strip().lower() for name in given.split(","))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


game_argument = click.argument("game", shell_complete=complete_game)

options_option = click.option(
    "-o",
    "--option",
    "options",
    multiple=True,
    metavar="OPTION=VALUE",
    help="Set one of the game's options; a flag takes true or false. May be repeated.",
)

changes_option = click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="CARD.FIELD=VALUE",
    help="Change a card for this run only; CARD@LEVEL.FIELD changes one level. May be repeated.",
)

bot_option = click.option(
    "--bot",
    "bots",
    default=DEFAULT_BOT,
    show_default=True,
    callback=bot_names,
    shell_complete=complete_bots(),
    metavar="|".join([*BOTS, "STRATEGY"]),
    help="Who plays: one bot or strategy for every seat, or one a seat with commas between.",
)

jobs_option = click.option(
    "--jobs",
    "jobs",
    type=click.IntRange(1, 1024),
    default=_cores,
    metavar="N",
    help="How many games to play at once. The results do not depend on it.  [default: one for each core]",
)

engine_option = click.option(
    "--engine",
    "engine",
    type=click.Choice(ENGINES, case_sensitive=False),
    default="native",
    show_default=True,
    help="What runs the rules. Both play the same games; native is far faster.",
)

cluster_option = click.option(
    "--cluster",
    "cluster",
    metavar="ADDRESS",
    help="Play on the Dask cluster whose scheduler is at this address. The results do not depend on it.",
)

seat_option = click.option(
    "--seat", "seat", type=click.IntRange(min=1), default=1, show_default=True, metavar="N", help="Whose wins count."
)

force_option = click.option(
    "--force",
    "force",
    is_flag=True,
    help="Also replace a file that this command did not write, or that has changed since. Never a game's own.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Write the result as JSON, for other programs.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Write the result as CSV, for a spreadsheet.")


def seed_option(default: int | None = None) -> Callable[[F], F]:
    """Without a default the command gets None, and should pick a seed and say which."""
    return click.option(
        "--seed",
        "seed",
        type=click.IntRange(0, 2**63 - 1),
        default=default,
        show_default=default is not None,
        metavar="N",
        help="Fix the shuffles and rolls: the same seed gives the same deals.",
    )


class Playtest(NamedTuple):
    """The flags of every command that lets bots play many games."""

    bots: Sequence[str]
    seed: int
    options: Sequence[str]
    changes: Sequence[str]
    jobs: int
    cluster: str | None
    engine: str
    as_json: bool

    def check_format(self, as_csv: bool) -> None:
        if as_csv and self.as_json:
            raise UsageFault("give --csv or --json, not both.")


def playtest_options(games_help: str, games: int | None = None) -> Callable[[F], F]:
    """Passes `games`, and the fields of a Playtest by their names."""
    count = click.IntRange(min=1)
    flags = [
        click.option("--games", type=count, default=games, show_default=True, metavar="N", help=games_help),
        bot_option,
        seed_option(0),
        options_option,
        changes_option,
        jobs_option,
        cluster_option,
        engine_option,
        json_option,
    ]

    def decorate(command: F) -> F:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


def load(game: str, changes: Sequence[str] = (), examples: bool = False) -> "Game":
    from etchdsl.game.game import Game

    echo_caution(loaded := Game(game, changes, examples), game)
    return loaded


def echo_caution(loaded: "Game", name: str) -> None:
    if caution := loaded.caution(name):
        click.secho(caution, fg=_COLOURS["warning"], err=True)


def echo_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2))


def echo_csv(rows: Sequence[Sequence[int | float | str | None]]) -> None:
    from etchdsl.cards.writing import as_csv

    def written(cell: int | float | str | None) -> int | float | str:
        return "" if cell is None else round(cell, 5) if isinstance(cell, float) else cell

    click.echo(as_csv([list(map(written, row)) for row in rows]).removeprefix(b"\xef\xbb\xbf"), nl=False)


def echo_doubts(doubts: Sequence[str], aside: bool) -> None:
    """Reasons not to trust the bots. They go `aside` if standard output is for another program."""
    from etchdsl.playtest.wording import wrapped

    for doubt in doubts:
        click.echo("\n".join(["", *wrapped(printable(doubt))]), err=aside)


def echo_faults(faults: Sequence["Fault"], game: str, revision: str | None = None) -> None:
    """Tell why games were left unfinished, and how to see one of them."""
    from etchdsl.playtest.replays import replay_command

    files = "" if revision is None else f", with the files of {revision}"
    for job, diagnostic, first, games in faults[:FAULTS_SHOWN]:
        which = "it" if games == 1 else "the first"
        how = printable(f"To replay {which}{files}: {replay_command(game, job, first)}")
        click.echo(f"{styled(diagnostic)}\nThis stopped {counted(games, 'game')}. {how}\n", err=True)
    if more := len(faults[FAULTS_SHOWN:]):
        click.echo(f"Other faults: {more}. `etch simulate --json` lists them all.\n", err=True)


def styled(diagnostic: Diagnostic) -> str:
    """The rendered diagnostic, in colours that `click.echo` drops where they are not wanted."""
    colour = _COLOURS[diagnostic.severity]
    heading, *rest = diagnostic.render().split("\n")
    place, label, message = heading.partition(f" {diagnostic.severity}:")
    label = click.style(label, fg=colour, bold=True)
    lines = [click.style(place, bold=True) + label + click.style(message, bold=True)]
    for line in rest:
        if set(line.strip()) == {"^"}:
            line = click.style(line, fg=colour, bold=True)
        elif line.startswith("  hint:"):
            line = click.style("  hint:", fg="green") + line.removeprefix("  hint:")
        lines.append(line)
    return "\n".join(lines)
