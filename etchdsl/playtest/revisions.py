"""Read a game's files as they were at a git revision. The working folder is never touched."""

import subprocess
from pathlib import Path

from etchdsl import limits, shipped
from etchdsl.diagnostics import UsageFault
from etchdsl.game.loading import Findable, locate
from etchdsl.sources import Sources, read_disk


def at_revision(game: Findable, revision: str) -> Sources:
    """The game as of a commit, branch or tag. Files outside its repository, like Etch's own, are read as they are."""
    now = locate(game)
    main = Path(now.main).resolve()
    top = _git(main.parent, "rev-parse", "--show-toplevel")
    if top is None:
        raise UsageFault(f"{now.main} is not in a git repository, so it has no revision `{revision}`.")
    root, library = Path(top.decode().rstrip("\r\n")).resolve(), shipped.ROOT.resolve()
    commit = _commit(root, revision)

    def fetch(name: str) -> bytes:
        path = Path(name).resolve()
        is_etchs_own = path.is_relative_to(library) and not main.is_relative_to(library)
        if is_etchs_own or not path.is_relative_to(root):
            return read_disk(name)
        data = _git(root, "cat-file", "blob", f"{commit}:{path.relative_to(root).as_posix()}")
        if data is None:
            raise FileNotFoundError(name)
        return data

    sources = Sources(now.main, fetch, now.library)
    if not sources.exists(now.main):
        raise UsageFault(f"{now.main} was not in git at the revision `{revision}`. Commit it, or name a later one.")
    return sources


def _commit(root: Path, revision: str) -> str:
    """Its hash, which git cannot take for anything else."""
    if revision.isprintable() and not revision.startswith("-"):
        named = _git(root, "rev-parse", "--verify", "--quiet", revision)
        if named:
            peeled = named.decode().strip() + "^{commit}"
            if commit := _git(root, "rev-parse", "--verify", "--quiet", peeled):
                return commit.decode().strip()
    raise UsageFault(f"git knows no revision `{revision}`. Give a commit, a branch or a tag; HEAD is the last commit.")


def _git(folder: Path, *arguments: str) -> bytes | None:
    """What git writes, up to just past the limit on files; None if it fails."""
    command = ["git", "-C", str(folder), *arguments]
    try:
        git = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    except FileNotFoundError:
        raise UsageFault("reading a revision needs git, which is not installed.") from None
    with git:
        assert git.stdout
        data = git.stdout.read(limits.FILE_BYTES + 1)
    return data if git.returncode == 0 or len(data) > limits.FILE_BYTES else None
