"""The one way to write a file: whole, or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Yields a draft, which takes the file's place only if the block ends well."""
    if path.exists() and not os.access(path, os.W_OK):  # a rename would replace it all the same
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if path.exists() and not path.is_file():  # a pipe or a device can only be written as it is
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()  # so that a link stays a link
    draft = target.with_name(f".etch-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)  # the person knows nothing of the draft
        raise
    finally:
        draft.unlink(missing_ok=True)


def write(path: Path, content: bytes) -> None:
    with writing(path) as stream:
        stream.write(content)


def write_all(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Files that belong together: none takes its place until all are written. Makes the folder if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as drafts:
        for name, content in contents.items():
            stream = drafts.enter_context(writing(folder / name))
            stream.write(content)
            stream.flush()
