"""Read a game's files, from the disk or from a bundle, and remember what was read."""

import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from etchdsl import limits, shipped
from etchdsl.diagnostics import Place, Report, UsageFault, suggest

ALLOW = "ETCH_ALLOW_FOLDERS"  # the variable in which the user lists further folders, as in PATH
_DRIVE = re.compile(r"[A-Za-z]:/")


class Bundle(NamedTuple):
    """Every file of a game by name, so that it loads again after an edit or on another machine."""

    main: str
    library: str  # the folder in which `use NAME` looked
    files: dict[str, bytes]
    cards: dict[str, str] | None = None  # an exported file for each card type, in place of those that the rules name
    is_saved: bool = False  # it comes from a saved game


def read_disk(name: str) -> bytes:
    path = Path(name)
    if not path.is_file():  # a device or a pipe would never end
        raise FileNotFoundError(name)
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)


def project_folder(main: str) -> Path:
    folder = _real(Path(main).parent)
    return folder.parent if folder.name == "rules" else folder


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a circle of links


def _readable_folders(main: str) -> list[Path]:
    allowed = [os.path.expanduser(name) for name in os.environ.get(ALLOW, "").split(os.pathsep) if name]
    return [project_folder(main), _real(shipped.RULES), _real(shipped.ROOT / "cards"), *map(_real, allowed)]


class Sources:
    """File names use forward slashes. `fetch` gives a file's bytes or raises OSError.

    It is asked only for files in the game's project, in Etch's own games, or in a folder that the user allows.
    """

    def __init__(self, main: str, fetch: Callable[[str], bytes] = read_disk, library: str | None = None) -> None:
        self.main, self._fetch = main, fetch
        self.library = shipped.RULES.as_posix() if library is None else library
        self.files: dict[str, bytes] = {}
        self.cards: dict[str, str] | None = None  # as in a Bundle
        self.is_saved = False  # likewise
        self.wanted: set[str] = set()  # read or missed: a change to any of them changes the game

    @staticmethod
    def from_bundle(bundle: Bundle) -> "Sources":
        return _Bundled(bundle)

    def bundle(self) -> Bundle:
        return Bundle(self.main, self.library, dict(self.files), self.cards, self.is_saved)

    @property
    def rules_files(self) -> list[str]:
        """Those that have been read. Only the main one may have any name."""
        return [name for name in self.files if name == self.main or name.lower().endswith(".rules")]

    def afresh(self) -> "Sources":
        """For files that play does not need, such as pictures. What it reads stays out of saves."""
        return Sources(self.main, self._fetch, self.library)

    @staticmethod
    def beside(file: str, path: str) -> str:
        """The name of the file that `file` calls `path`."""
        path = path.replace("\\", "/")
        return posixpath.normpath(path if _DRIVE.match(path) else posixpath.join(posixpath.dirname(file), path))

    def is_outside(self, name: str) -> bool:
        """Whether the file lies where this game may not read, once links are followed."""
        if "\0" in name:  # no file has such a name
            return False
        if _DRIVE.match(name) and not Path(name).is_absolute():  # written on Windows, and read elsewhere
            return True
        # To follow links on a network share, Windows would sign in to whichever computer the rules name.
        is_share = name.startswith("//") and not self.main.startswith("/".join(name.split("/")[:3]) + "/")
        real = Path(os.path.normpath(name)) if is_share else _real(name)
        return not any(real.is_relative_to(folder) for folder in _readable_folders(self.main))

    def exists(self, name: str) -> bool:
        self.wanted.add(name)
        if name not in self.files:
            if self.is_outside(name):
                return False
            try:
                self.files[name] = self._fetch(name)
            except UsageFault:  # it says more than "no such file" would
                raise
            except (OSError, ValueError):
                return False
        return True

    def _neighbours(self, name: str) -> list[str]:
        folder = Path(name).parent
        try:
            return [] if self.is_outside(str(folder)) else [path.name for path in folder.iterdir()]
        except (OSError, ValueError):
            return []

    def read(self, name: str, named_at: Place, report: Report) -> bytes | None:
        """The file's bytes, or None after reporting why not."""
        if self.is_outside(name):
            hint = (
                f"Move it into {project_folder(self.main)}. Or, if you trust this game, "
                f"set the environment variable {ALLOW} to the file's folder."
            )
            report.error(named_at, f"{name} leads outside this game's project", hint)
        elif not self.exists(name):
            otherwise = "A path starts from the folder of the file that names it."
            hint = suggest(posixpath.basename(name), self._neighbours(name), otherwise)
            report.error(named_at, f"there is no readable file {name}", hint)
        elif len(self.files[name]) > limits.FILE_BYTES:
            report.error(named_at, f"{name} is over the limit of {limits.FILE_BYTES:,} bytes", "Split the file.")
        elif len(self.files) > limits.FILES:
            report.error(named_at, f"a game may have at most {limits.FILES} files", "Join some of them.")
        else:
            return self.files[name]
        return None

    def text(self, name: str, named_at: Place, report: Report) -> str | None:
        """The file's text with plain line ends, or None after reporting why not."""
        data = self.read(name, named_at, report)
        if data is None:
            return None
        try:
            text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError as fault:
            report.error(
                Place(name, data.count(b"\n", 0, fault.start) + 1),
                "this file is not saved as UTF-8 text",
                'Save it again with the encoding UTF-8. In Excel, choose the file type "CSV UTF-8".',
            )
            return None
        report.lines[name] = text.split("\n")
        return text


class _Bundled(Sources):
    """A bundle's names may come from another computer. They never reach the disk."""

    def __init__(self, bundle: Bundle) -> None:
        def fetch(name: str) -> bytes:
            if name not in bundle.files:
                raise FileNotFoundError(name)
            return bundle.files[name]

        super().__init__(bundle.main, fetch, bundle.library)
        self.cards, self.is_saved = bundle.cards, bundle.is_saved

    def is_outside(self, name: str) -> bool:
        return False

    def _neighbours(self, name: str) -> list[str]:
        return []
