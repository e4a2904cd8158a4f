"""The one rule for what a command may replace.

Unasked, only a file that the same command wrote and that has not changed since. With --force, any file but a game's.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

import platformdirs

from etchdsl import files
from etchdsl.diagnostics import UsageFault
from etchdsl.sources import Sources, read_disk


class Output(NamedTuple):
    what: str  # such as "report"
    force: bool
    game_files: Iterable[str]

    def check(self, path: Path) -> None:
        """Raises UsageFault unless the file may be written. Call it before long work, so that none is lost."""
        refuse_game_file(path, self.game_files)
        if not path.parent.is_dir():
            raise UsageFault(f"there is no folder {path.parent} to write the {self.what} in.")
        needed = [path] if path.exists() else []
        if path.is_file() or not path.exists():
            needed.append(Path(os.path.realpath(path)).parent)  # a draft is written beside it
        if not all(os.access(each, os.W_OK) for each in needed):
            raise UsageFault(f"{path} cannot be written. Choose another place for the {self.what}.")
        is_taken = path.is_file() and path.stat().st_size > 0 if path.exists() else path.is_symlink()
        if is_taken and not self.force and not self._is_as_written(path):
            raise UsageFault(
                f"{path} is already there, and is not an earlier {self.what} as Etch left it. "
                "Nothing was written. Choose another name, or add --force to replace it."
            )

    @contextmanager
    def writing(self, path: Path) -> Iterator[IO[bytes]]:
        self.check(path)
        with files.writing(path) as draft:
            yield draft
        self._note(path)

    def write(self, path: Path, content: bytes) -> None:
        with self.writing(path) as draft:
            draft.write(content)

    def write_all(self, folder: Path, contents: Mapping[str, bytes]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in contents:
            self.check(folder / name)
        files.write_all(folder, contents)
        for name in contents:
            self._note(folder / name)

    def _checksum(self, path: Path) -> bytes:
        with path.open("rb") as file:
            return f"{self.what} {hashlib.file_digest(file, 'sha256').hexdigest()}".encode()

    def _is_as_written(self, path: Path) -> bool:
        try:
            return read_disk(str(_receipt(path))) == self._checksum(path)
        except OSError:
            return False

    def _note(self, path: Path) -> None:
        """A receipt that is lost costs only a --force."""
        if path.is_file():
            with suppress(OSError):
                files.write_cache(_receipt(path), self._checksum(path))


def _receipt(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()
    return platformdirs.user_cache_path("etch") / "written" / name


def refuse_game_file(path: Path, game_files: Iterable[str]) -> None:
    """Raises UsageFault for rules, examples and cards, whether of this game or of another."""
    real = Path(os.path.realpath(path))
    is_rules = {path.suffix.lower(), real.suffix.lower()} & {".rules", ".examples"}
    if is_rules or (path.is_file() and any(_is_same(path, name) for name in [*game_files, *_named_nearby(real)])):
        raise UsageFault(f"{path} is one of a game's own files, so nothing was written. Choose another name.")


def _is_same(path: Path, name: str) -> bool:
    try:
        return path.samefile(name)
    except (OSError, ValueError):
        return False


def _named_nearby(file: Path) -> Iterator[str]:
    """The files of this name that are quoted by the rules of any project that the file lies in."""
    quoted = re.compile(rf'["“]([^"“”\n]*{re.escape(file.name)})["”]', re.IGNORECASE)
    for folder in file.parents:
        for rules in map(Path.as_posix, [*folder.glob("*.rules"), *folder.glob("rules/*.rules")]):
            with suppress(OSError):
                for path in quoted.findall(read_disk(rules).decode(errors="replace")):
                    if not Sources(rules).is_outside(name := Sources.beside(rules, path)):
                        yield name
