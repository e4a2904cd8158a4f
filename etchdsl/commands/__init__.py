"""The `etch` command. Each subcommand is the `command` of a module here, imported only when it is needed."""

import atexit
import gc
import importlib
import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from etchdsl import shipped
from etchdsl.commands import streams
from etchdsl.commands.shared import INTERRUPTED, PIPE_CLOSED, styled
from etchdsl.diagnostics import Faults, UsageFault, printable, suggest

COMMANDS = (
    "new",
    "check",
    "play",
    "test",
    "simulate",
    "compare",
    "sweep",
    "breakdown",
    "tournament",
    "report",
    "train",
    "print",
    "publish",
    "export",
    "lsp",
)


class Etch(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        command.name = cmd_name
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in COMMANDS and not ctx.resilient_parsing:
            is_game = name in shipped.games() or name.endswith(".rules")
            hint = f"To play it: {ctx.command_path} play {name}" if is_game else suggest(name, COMMANDS)
            ctx.fail(printable(f"There is no command `{name}`. {hint}"))
        return super().resolve_command(ctx, args)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        streams.prepare()
        # Nearly all that start-up makes stays in use, so seeking garbage early, or at exit, is time lost.
        gc.set_threshold(700_000)
        atexit.register(gc.freeze)
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it searches every installed package for them
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more only spin, on matrices as small as ours
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()  # so that a closed pipe shows here, and not as Python shuts down
        except Faults as faults:
            click.echo("\n\n".join(styled(diagnostic) for diagnostic in faults.diagnostics), err=True)
            ctx.exit(1)
        except UsageFault as fault:
            raise click.UsageError(printable(str(fault)), self._subcontext(ctx)) from None
        except KeyboardInterrupt:
            click.echo(err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)
        except OSError as fault:  # a full disk, or a folder that cannot be written to
            where = f"{fault.filename}: " if fault.filename else ""
            click.echo(printable(f"Error: {where}{fault.strerror or fault}"), err=True)
            ctx.exit(2)  # 1 would blame the game's files

    def _subcontext(self, ctx: click.Context) -> click.Context:
        command = self.get_command(ctx, ctx.invoked_subcommand or "")
        return click.Context(command, ctx, ctx.invoked_subcommand) if command else ctx


@click.group("etch", cls=Etch, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="etchdsl", prog_name="etch", message="%(prog)s %(version)s")
@click.pass_context
def main(ctx: click.Context) -> None:
    """A rules language and workbench for card games.

    GAME is the path of a .rules file, or the name of a game that ships with Etch. Run `etch` alone to list those.

    \b
    To complete commands and games with the Tab key, add one line to your shell's start-up file:
      bash:  eval "$(_ETCH_COMPLETE=bash_source etch)"
      zsh:   eval "$(_ETCH_COMPLETE=zsh_source etch)"
      fish:  _ETCH_COMPLETE=fish_source etch | source
    """
    if os.environ.get("NO_COLOR"):
        ctx.color = False
    if ctx.invoked_subcommand is None:
        click.echo(_welcome(ctx.command_path))


def _welcome(etch: str) -> str:
    import tomllib

    games = shipped.games()
    sections = {
        heading: {name: f"{_players(games[name]):<9}{sort}" for name, sort in listed.items() if name in games}
        for heading, listed in tomllib.loads(shipped.CATALOG.read_text(encoding="utf-8")).items()
    }
    game = "etchinstone"
    tries = {
        f"{etch} play {game}": "Play a game in the terminal",
        f"{etch} simulate {game}": "Let bots play it many times",
        f"{etch} new my_game": "Start a game of your own",
        f"{etch} --help": "List every command",
    }
    page = click.HelpFormatter()
    page.write_text("Etch is a rules language and workbench for card games.")
    width = max(map(len, games), default=0)
    for heading, rows in sections.items():
        with page.section(heading):
            page.write_dl([(name.ljust(width), about) for name, about in rows.items()])
    with page.section("Try"):
        page.write_dl(list(tries.items()), col_max=40)
    return page.getvalue().rstrip()


def _players(rules: Path) -> str:
    counts = re.search(r'^game ".*" for (\d+)(?: to (\d+))?', rules.read_text(encoding="utf-8"), re.MULTILINE)
    return f"for {'-'.join(filter(None, counts.groups()))}" if counts else ""
