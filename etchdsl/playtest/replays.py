"""Commands that open a simulated game at the table."""

import shlex
from typing import NamedTuple

from etchdsl.bots.batches import Job
from etchdsl.diagnostics import Diagnostic


class Fault(NamedTuple):
    """The games of a job that one line of the rules left unfinished."""

    job: Job
    diagnostic: Diagnostic
    first: int
    games: int


def replay_command(game: str, job: Job, number: int) -> str:
    """The command that opens one of a job's games at the table."""
    bots = job.bots[0] if len(set(job.bots)) == 1 else ",".join(job.bots)
    words = ["etch", "play", game, "--seed", str(job.seed), "--game", str(number), "--bot", bots]
    words += [word for setting in settings(job.options) for word in ("-o", setting)]
    words += [word for change in job.changes for word in ("--set", change)]
    return shlex.join(words)


def settings(options: dict[str, int | bool | str]) -> list[str]:
    return [f"{name}={str(value).lower() if isinstance(value, bool) else value}" for name, value in options.items()]
