"""Read a game's files, from the disk or from a bundle, and remember what was read."""

import posixpath
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from etchdsl import limits, shipped
from etchdsl.diagnostics import Place, Report, suggest


class Bundle(NamedTuple):
    """Every file of a game by name, so that it loads again after an edit or on another machine."""

    main: str
    library: str  # the folder in which `use NAME` looked
    files: dict[str, bytes]


def read_disk(name: str) -> bytes:
    path = Path(name)
    if not path.is_file():  # a device or a pipe would never end
        raise FileNotFoundError(name)
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)


class Sources:
    """File names use forward slashes. `fetch` gives a file's bytes or raises OSError."""

    def __init__(
        self, main: str, fetch: Callable[[str], bytes] = read_disk, library: str = shipped.RULES.as_posix()
    ) -> None:
        self.main, self.library, self._fetch = main, library, fetch
        self.files: dict[str, bytes] = {}
        self.wanted: set[str] = set()  # read or missed: a change to any of them changes the game

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Sources":
        def fetch(name: str) -> bytes:
            if name not in bundle.files:
                raise FileNotFoundError(name)
            return bundle.files[name]

        return cls(bundle.main, fetch, bundle.library)

    def bundle(self) -> Bundle:
        return Bundle(self.main, self.library, dict(self.files))

    @staticmethod
    def beside(file: str, path: str) -> str:
        """The name of the file that `file` calls `path`."""
        return posixpath.normpath(posixpath.join(posixpath.dirname(file), path.replace("\\", "/")))

    def exists(self, name: str) -> bool:
        self.wanted.add(name)
        if name not in self.files:
            try:
                self.files[name] = self._fetch(name)
            except (OSError, ValueError):
                return False
        return True

    def read(self, name: str, named_at: Place, report: Report) -> bytes | None:
        """The file's bytes, or None after reporting why not."""
        if not self.exists(name):
            try:
                others = [path.name for path in Path(name).parent.iterdir()]
            except (OSError, ValueError):
                others = []
            hint = suggest(posixpath.basename(name), others, "A path starts from the folder of the file that names it.")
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
