"""Read a game's files as they were at a git revision. The working folder is never touched."""

from pathlib import Path

from etchdsl import shipped
from etchdsl.diagnostics import UsageFault
from etchdsl.game.loading import Findable, locate
from etchdsl.playtest.git import Repository
from etchdsl.sources import Sources, read_disk


def at_revision(game: Findable, revision: str) -> Sources:
    """The game as of a commit, branch or tag. Files outside its repository, like Etch's own, are read as they are."""
    now = locate(game)
    main, library = Path(now.main).resolve(), shipped.ROOT.resolve()
    repository = Repository.around(main)
    if repository is None:
        raise UsageFault(f"{now.main} is not in a git repository, so it has no revision `{revision}`.")
    commit = repository.commit(revision)
    if commit is None:
        hint = "Give a commit, a branch or a tag; HEAD is the last commit."
        raise UsageFault(f"git knows no revision `{revision}`. {hint}")

    def fetch(name: str) -> bytes:
        path = Path(name).resolve()
        is_etchs_own = path.is_relative_to(library) and not main.is_relative_to(library)
        if is_etchs_own or not path.is_relative_to(repository.root):
            return read_disk(name)
        return repository.read(commit, path.relative_to(repository.root).as_posix())

    sources = Sources(now.main, fetch, now.library)
    if not sources.exists(now.main):
        raise UsageFault(f"{now.main} was not in git at the revision `{revision}`. Commit it, or name a later one.")
    return sources
