"""Read files out of a git repository, which may be a stranger's. Nothing that its settings name is run."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from etchdsl import limits
from etchdsl.diagnostics import UsageFault

_LFS_POINTER = b"version https://git-lfs."
_NO_LFS = re.compile("git-lfs: (command )?not found")


class GitFault(UsageFault):
    """Git itself failed, so nothing is known of the revision."""


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        found = os.fsdecode(_git(root, "rev-parse", "--show-object-format", "--git-common-dir"))
        self._hash, folder = found.removesuffix("\n").split("\n", 1)
        self._folder = root / folder

    @staticmethod
    def around(file: Path) -> "Repository | None":
        try:
            top = _git(file.parent, "rev-parse", "--show-toplevel")
        except GitFault as fault:
            if "not a git repository (or any" in str(fault):
                return None
            raise
        return Repository(Path(os.fsdecode(top).removesuffix("\n")).resolve())

    def commit(self, revision: str) -> str | None:
        """Its hash, which git cannot take for anything else."""
        if not revision.isprintable() or revision.startswith(("-", "^")):
            return None
        named = self._verified(revision)
        peeled = named and self._verified(named + "^{}")  # a tag gives way to what it marks
        return peeled if peeled and _git(self.root, "cat-file", "-t", peeled).strip() == b"commit" else None

    def _verified(self, name: str) -> str | None:
        return _git(self.root, "rev-parse", "--verify", "--quiet", name, if_silent=b"").decode().strip() or None

    def read(self, commit: str, path: str) -> bytes:
        """The file as a checkout would write it, up to just past the limit on files.

        A repository's own settings can name any program as a filter. So git works in an empty one that borrows the
        objects, where only the user's settings hold.
        """
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            empty = Path(name)
            own = {"GIT_DIR": f"{name}/.git", "GIT_WORK_TREE": name, "GIT_INDEX_FILE": f"{name}/.git/index"}
            _git(empty, "init", "--template=", f"--object-format={self._hash}", env=own)
            own["GIT_OBJECT_DIRECTORY"] = str(self._folder / "objects")
            _git(empty, "read-tree", commit, env=own)  # for the .gitattributes of that time
            if not _git(empty, "rev-parse", "--verify", "--quiet", f":0:{path}", env=own, if_silent=b""):
                raise FileNotFoundError(path)
            # With that address, LFS asks no server that the repository names.
            lfs = "-c", f"lfs.storage={self._folder / 'lfs'}", "-c", f"lfs.url={empty.as_uri()}"
            try:
                data = _git(empty, *lfs, "cat-file", "--filters", f":0:{path}", env=own)
            except GitFault as fault:
                if "smudge filter lfs failed" not in str(fault) or _NO_LFS.search(str(fault)):
                    raise
                hint = f"Etch downloads nothing, so try: git lfs fetch origin {commit}"
                raise GitFault(f"Git LFS could not give {path} as it was then. {hint}") from None
        if data.startswith(_LFS_POINTER):
            raise GitFault(f"{path} is kept with Git LFS. Install that, and then run: git lfs install")
        return data


def _git(folder: Path, *arguments: str, env: Mapping[str, str] = {}, if_silent: bytes | None = None) -> bytes:
    """What git writes. `if_silent` stands for a failure without a message, which is how git says "no such thing"."""
    if sys.platform == "win32":
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"  # or a git.exe in the game's folder would come first
    # A repository could name a program to watch its files, or to fetch what it lacks. The messages are read in English.
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=", *arguments]
    env = {**os.environ, **env, "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
    with tempfile.TemporaryFile() as errors:
        try:
            git = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, env=env)
        except FileNotFoundError:
            raise GitFault("reading a revision needs git, which is not installed.") from None
        with git:
            assert git.stdout
            data = git.stdout.read(limits.FILE_BYTES + 1)
        errors.seek(0)
        message = errors.read(2000).decode(errors="replace").strip()
    if git.returncode == 0 or len(data) > limits.FILE_BYTES:
        return data
    if not message and if_silent is not None:
        return if_silent
    raise GitFault(f"git could not read the game's history. It says: {' '.join(message.split())}")
