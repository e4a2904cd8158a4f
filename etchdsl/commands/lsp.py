"""etch lsp: serve an editor."""

import sys

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing. Many editors add it.")
def command() -> None:
    """Help an editor with rules, examples and cards.

    This is a language server on standard input and output, for your editor to start. It shows faults as you type,
    completes and explains names, and renames them across a game's files.

    \b
    Examples:
      etch lsp --stdio
    """
    from etchdsl.editor.server import server

    # pygls closes the stream that it is given, and Etch flushes its own afterwards.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)
