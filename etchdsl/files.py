"""The one way to write a file: whole, or not at all."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

_DRAFT = ".etch-{}.part"
_ABANDONED_SECONDS = 3600


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Yields a draft, which takes the file's place only if the block ends well."""
    with _draft(path) as draft:
        yield draft
        _commit([(path, draft)])


def write(path: Path, content: bytes) -> None:
    with writing(path) as draft:
        draft.write(content)


def write_all(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Files that belong together: none takes its place until all are written. Makes the folder if need be."""
    folder.mkdir(parents=True, exist_ok=True)

    def drafts() -> Generator[tuple[Path, IO[bytes]], None, None]:
        """One at a time, since a system lets a program keep only a few hundred files open."""
        for name, content in contents.items():
            with _draft(folder / name) as draft:
                draft.write(content)
                yield folder / name, draft

    with closing(drafts()) as each:
        _commit(each)


def write_cache(path: Path, content: bytes) -> None:
    """Whatever lies there gives way, so that a link or a pipe is not written through."""
    if path.is_absolute():  # otherwise there is no home, and it would land among the designer's files
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if path.is_symlink() or _is_device(path):
            path.unlink()
        write(path, content)


@contextmanager
def _draft(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not os.access(path, os.W_OK):  # a rename would replace it all the same
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    try:
        with path.open("wb") if _is_device(path) else _nameless(_target(path).parent) as draft:
            yield draft
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


def _is_device(path: Path) -> bool:
    """Or a pipe. These can only be written as they are."""
    return path.exists() and not path.is_file()


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))  # so that a link stays a link


def _nameless(folder: Path) -> IO[bytes]:
    """The system takes it away when the process ends, even by a kill."""
    if sys.platform == "linux":
        with suppress(OSError):  # not every file system has these
            return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "r+b")
    import tempfile

    return tempfile.TemporaryFile()


def _commit(drafts: Iterable[tuple[Path, IO[bytes]]]) -> None:
    """Only a file with a name can replace another, so each draft gets one for the last moment."""
    names: dict[Path, Path] = {}
    try:
        for path, draft in drafts:
            if not _is_device(path):
                names[path] = _target(path).with_name(_DRAFT.format(os.urandom(6).hex()))
                with _blaming(path):
                    draft.flush()
                    os.fsync(draft.fileno())
                    _give_name(draft, names[path])
                    if path.exists():
                        shutil.copymode(path, names[path])
        for path, name in names.items():
            with _blaming(path):
                name.replace(_target(path))
    finally:
        for name in names.values():
            with suppress(OSError):
                name.unlink()
    for folder in {name.parent for name in names.values()}:
        _sweep(folder)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = ". If another program has it open, close it there" if isinstance(error, PermissionError) else ""
        raise OSError(error.errno, f"{error.strerror}{advice}", str(path)) from None


def _give_name(draft: IO[bytes], name: Path) -> None:
    if sys.platform == "linux":
        with suppress(OSError):  # with any src_dir_fd, Python follows the link in /proc
            return os.link(f"/proc/self/fd/{draft.fileno()}", name, src_dir_fd=draft.fileno())
    draft.seek(0)
    with name.open("xb") as copy:
        shutil.copyfileobj(draft, copy)
        copy.flush()
        return os.fsync(copy.fileno())


def _sweep(folder: Path) -> None:
    """A kill or a power cut in that last moment leaves a draft behind."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFT.format("[0-9a-f]" * 12)):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
