"""Open the table in the terminal. Both functions give the exit status."""

import sys
from pathlib import Path

from etchdsl.diagnostics import counted
from etchdsl.game import PlayFault
from etchdsl.session import start
from etchdsl.session.start import Request
from etchdsl.terminal.screen import Screen
from etchdsl.terminal.table import Table


def begin(request: Request) -> int:
    screen, request = Screen(), request.seeded()
    try:
        session = start.begin(request, screen.interactive)
    except PlayFault as fault:
        screen.faults(fault.diagnostics)
        screen.say_command("To replay it:", request.command())
        return 1
    setup = session.history.setup
    if setup.example:
        deal = f'the example "{setup.example}"'
    elif request.number is None:
        deal = f"seed {setup.seed}"
    else:
        deal = f"seed {setup.seed}, game {setup.number}"
    session.notices.insert(0, f"{session.game.title}, {deal}. Type help for what you can do.")
    if caution := session.game.caution(request.game or ""):
        if screen.interactive:  # the table would be drawn over it
            session.notices.append(caution)
        else:
            print(caution, file=sys.stderr)
    if request.number is not None and not session.history.people:
        length = start.look_ahead(session)
        if length is not None:
            made = counted(length, "choice")
            session.notices.append(f"The bots made {made}. Enter steps through them.")
    return Table(session, screen).run()


def resume(path: Path | None, request: Request) -> int:
    screen = Screen()
    return Table(start.resume(path, request, screen.interactive), screen).run()
