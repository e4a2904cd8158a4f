"""Commands that open a simulated game at the table."""

from etchdsl import shell
from etchdsl.bots.batches import Job


def replay_command(game: str, job: Job, number: int) -> str:
    """The command that opens one of a job's games at the table."""
    bots = job.bots[0] if len(set(job.bots)) == 1 else ",".join(job.bots)
    words = ["etch", "play", game, "--seed", str(job.seed), "--game", str(number), "--bot", bots]
    words += [word for setting in settings(job.options) for word in ("-o", setting)]
    words += [word for change in job.changes for word in ("--set", change)]
    words += ["--learnt", job.lore_file] if job.lore_file and not job.is_random else []
    return shell.command(words)


def settings(options: dict[str, int | bool | str]) -> list[str]:
    """As `-o` takes them."""
    return [f"{name}={written(value)}" for name, value in options.items()]


def written(value: int | bool | str) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
