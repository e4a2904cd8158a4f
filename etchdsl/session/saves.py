"""Write a game to a file at every choice, and find it again. docs/playing.md describes the format."""

import base64
import json
import os
import re
import secrets
import shlex
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import platformdirs

from etchdsl.diagnostics import UsageFault
from etchdsl.session.sitting import Sitting

FORMAT = 1
SUFFIX = ".etchsave"
FINISHED_KEPT = 50
_OWN_NAME = re.compile(rf"[a-z0-9_]+-\d{{8}}-\d{{6}}-[0-9a-f]{{4}}{re.escape(SUFFIX)}")
_HEAD = 4_000  # bytes at the top of a save, which say what it is


def folder() -> Path:
    return platformdirs.user_data_path("etch", appauthor=False) / "saves"


def written(sitting: Sitting, origin: str, with_fault: bool = False) -> bytes:
    """JSON, with a line for each choice and for each line of the game's files."""
    game, setup, bundle = sitting.game, sitting.setup, sitting.game.sources.bundle()
    pending, over = int(with_fault), sitting.state.question is None and not sitting.halted
    head = {"etch_save": FORMAT, "title": game.title, "over": over, "origin": origin}
    head |= setup._asdict() | {"changes": game.changes, "main": bundle.main, "library": bundle.library}
    head["halted_at"] = sitting.mark.choice if sitting.halted else None
    lists = {
        "choices": sitting.steps + sitting.ahead[:pending],
        "undone": sitting.ahead[pending:],
        "undos_past_a_reveal": sitting.peeks,
        "halts_passed_by_auto": sorted(sitting.hurried),
    }
    entries = [f"{_json(key)}: {_json(value)}" for key, value in head.items()]
    for key, items in lists.items():
        entries.append(f'"{key}": {_block([_json(item._asdict()) for item in items], "[]", 1)}')  # type: ignore[attr-defined]
    files = [f"{_json(name)}: {_file(data)}" for name, data in bundle.files.items()]
    whole = _block([*entries, f'"files": {_block(files, "{}", 1)}'], "{}", 0)
    return f"{whole}\n".encode("utf-8", "backslashreplace")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _block(items: list[str], brackets: str, depth: int) -> str:
    inside = ",".join(f"\n{'  ' * (depth + 1)}{item}" for item in items)
    return f"{brackets[0]}{inside}\n{'  ' * depth}{brackets[1]}" if items else brackets


def _file(data: bytes) -> str:
    try:
        return json.dumps(data.decode().split("\n"), ensure_ascii=False, separators=(",\n      ", ""))
    except UnicodeDecodeError:
        return _json(base64.b64encode(data).decode())


def heading(path: Path) -> dict[str, object]:
    """The first few entries of a save, or nothing for any other file."""
    try:
        with path.open("rb") as file:
            top = file.read(_HEAD).decode("utf-8-sig", "replace")
        pairs = re.findall(r'"(etch_save|title|over|origin)":\s*("(?:[^"\\]|\\.)*"|\w+)', top)
        found = {key: json.loads(value) for key, value in reversed(pairs)}
    except (OSError, ValueError):
        return {}
    return found if "etch_save" in found and top.lstrip().startswith("{") else {}


def latest(title: str | None = None) -> Path:
    """The game in the data folder that was played last, if it is not over; otherwise the last one that is not."""
    paths = [path for path in folder().glob(f"*{SUFFIX}") if path.is_file()]
    paths.sort(key=lambda path: -path.stat().st_mtime_ns)

    def candidates() -> Iterator[tuple[Path, dict[str, object]]]:
        return ((path, top) for path in paths if title in (None, (top := heading(path)).get("title")))

    found = next((path for path, top in candidates() if not top.get("over")), None)
    if found := found or next((path for path, _ in candidates()), None):
        return found
    raise UsageFault(f"there is no saved game{f' of {title}' if title else ''} in {folder()}")


def prune(in_use: Path) -> None:
    """Delete the older finished games, of those that Etch itself named and put in the data folder."""
    paths = [path for path in folder().glob(f"*{SUFFIX}") if _OWN_NAME.fullmatch(path.name) and not path.is_symlink()]
    tops = {path: heading(path) for path in paths}
    finished = [path for path, top in tops.items() if top.get("etch_save") == FORMAT and top.get("over") is True]
    for path in sorted(finished, key=lambda path: -path.stat().st_mtime_ns)[FINISHED_KEPT:]:
        if path.resolve() != in_use.resolve():
            path.unlink(missing_ok=True)


def resume_command(path: Path | None) -> str:
    return shlex.join(["etch", "play", "--resume", *([str(path)] if path else [])])


def fresh_path(title: str, subfolder: str = "") -> Path:
    name = "_".join(re.findall(r"[a-z0-9]+", title.lower()))[:40] or "game"
    return folder() / subfolder / f"{name}-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}{SUFFIX}"


def write_whole(path: Path, data: bytes) -> None:
    """A reader, or a kill, finds the old file or the new one."""
    if path.is_relative_to(folder()):
        path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".etch-", suffix=".tmp")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise


class Slot:
    """The file in which one game is saved. It writes only over what it has written or read itself."""

    def __init__(self, path: Path, origin: str, found: bytes | None = None) -> None:
        self.path, self.origin, self._last = path, origin, found

    @property
    def used(self) -> bool:
        return self._last is not None

    @classmethod
    def claim(cls, path: Path, origin: str, title: str) -> tuple["Slot", Path | None]:
        """An earlier save of the same game moves to the data folder, and its new place is given too."""
        if path.exists() and (not path.is_file() or (path.stat().st_size and heading(path).get("title") != title)):
            raise UsageFault(f"{path} is not a save of {title}, so it stays as it is. Give --save another name.")
        if not path.absolute().parent.is_dir():
            raise UsageFault(f"there is no folder {path.parent} to save in")
        slot = cls(path, origin, path.read_bytes() if path.exists() else None)
        return slot, slot.set_aside(title)

    def set_aside(self, title: str) -> Path | None:
        """Keep a copy of the file as it is now."""
        if not self._last:
            return None
        write_whole(path := fresh_path(title, "earlier"), self._last)
        return path

    def save(self, sitting: Sitting) -> bool:
        """False if something else has written to the file, so that the game has moved to a new one."""
        data = written(sitting, self.origin)
        ours = not self.path.exists() or (self.path.is_file() and self.path.read_bytes() == self._last)
        if not ours:
            self.path = fresh_path(sitting.game.title)
        write_whole(self.path.resolve() if self.path.is_symlink() else self.path, data)
        self._last = data
        return ours
