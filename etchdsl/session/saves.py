"""Where games are saved, and how they are found again."""

import hashlib
import re
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PureWindowsPath

import platformdirs

from etchdsl import files, shell
from etchdsl.diagnostics import UsageFault
from etchdsl.game import locate
from etchdsl.outputs import refuse_game_file
from etchdsl.session.history import History
from etchdsl.session.save_format import encode, heading
from etchdsl.sources import read_disk

SUFFIX = ".etchsave"


def folder() -> Path:
    return platformdirs.user_data_path("etch", appauthor=False) / "saves"


def fresh_path(title: str, subfolder: str = "") -> Path:
    name = "_".join(re.findall(r"[a-z0-9]+", title.lower()))[:40] or "game"
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    return folder() / subfolder / f"{name}-{stamp}{SUFFIX}"


def _newest_first() -> list[Path]:
    paths = [path for path in folder().glob(f"*{SUFFIX}") if path.is_file()]
    return sorted(paths, key=lambda path: -path.stat().st_mtime_ns)


def latest(title: str | None = None) -> Path:
    """The last unfinished game in the data folder, or else the last finished one."""
    paths = [path for path in _newest_first() if title in (None, heading(path).get("title"))]
    if not paths:
        raise UsageFault(f"there is no saved game{f' of {title}' if title else ''} in {folder()}")
    return next((path for path in paths if not heading(path).get("over")), paths[0])


def resume_command(path: Path) -> str:
    return shell.command(["etch", "play", "--resume", str(path)])


def _note_of(key: str) -> Path:
    return folder().with_name("origins") / key


def _alias(origin: str) -> str:
    """What a save says for a path: the file's name, and the key to a note that stays on this computer."""
    path = PureWindowsPath(origin)  # it takes both kinds of slash
    if not path.anchor:
        return origin
    content = origin.encode(errors="surrogatepass")
    note = _note_of(hashlib.sha256(content).hexdigest()[:16])
    with suppress(OSError):  # without the note, the game's files must be named again
        if not note.is_file():
            files.write_cache(note, content)
    return f"{path.name}#{note.name}"


def _unaliased(origin: str) -> str:
    if alias := re.fullmatch(r"(.*)#([0-9a-f]{16})", origin):
        try:
            return read_disk(str(_note_of(alias[2]))).decode(errors="surrogatepass")
        except (OSError, ValueError):
            return alias[1]
    return origin


def _write(path: Path, data: bytes) -> Path:
    if path.is_relative_to(folder()):
        path.parent.mkdir(parents=True, exist_ok=True)
    files.write(path, data)
    return path


class SaveFile:
    """The file in which one game is saved. It writes only over what it has written or read."""

    def __init__(self, path: Path, origin: str, found: bytes | None = None) -> None:
        self.path, self._last = path, found
        self.origin = origin  # of the game's files: a shipped game's name, a whole path, or its alias
        self.displaced: Path | None = None  # where the game that was in the file is now

    @classmethod
    def claim(cls, path: Path | None, origin: str, title: str) -> "SaveFile":
        """A new file, or the named one. An earlier save in that is copied to the data folder."""
        if path is None:
            return cls(fresh_path(title), origin)
        refuse_game_file(path, ())
        free = not path.exists() or (path.is_file() and not path.stat().st_size)
        if not free and not (path.is_file() and heading(path).get("title") == title):
            advice = "Give --save another name."
            raise UsageFault(f"{path} is not a save of {title}, so it stays as it is. {advice}")
        if not path.absolute().parent.is_dir():
            raise UsageFault(f"there is no folder {path.parent} to save in")
        file = cls(path, origin, path.read_bytes() if path.exists() else None)
        file.displaced = file.set_aside(title)
        return file

    @property
    def used(self) -> bool:
        return self._last is not None

    def game_files(self) -> str:
        """The origin, if it is still there. A save outlives the files that it was played from."""
        origin = _unaliased(self.origin)
        try:
            locate(origin)
        except UsageFault:
            raise UsageFault(
                f"The game's files are not at {origin}. If they have moved, quit and name them: "
                f"etch play GAME --resume {shell.command([str(self.path)])}"
            ) from None
        return origin

    def save(self, history: History) -> None:
        """If something else has written to the file, the game moves to a new one."""
        data, path = encode(history, _alias(self.origin)), self.path
        if path.exists() and not (path.is_file() and path.read_bytes() == self._last):
            self.path = fresh_path(history.game.title)
        _write(self.path, data)
        self._last = data

    def set_aside(self, title: str) -> Path | None:
        """Keep a copy of the file as it is now."""
        return _write(fresh_path(title, "earlier"), self._last) if self._last else None

    def save_fault(self, history: History) -> Path:
        data = encode(history, _alias(self.origin), with_fault=True)
        return _write(fresh_path(history.game.title, "faults"), data)

    def resume_command(self) -> str:
        is_latest = self.path.parent == folder() and latest() == self.path
        return "etch play --resume" if is_latest else resume_command(self.path)
