"""Keep the results of slow, repeatable work as JSON in the user's own cache folder.

Without a folder that it can use, Etch is only slower.
"""

import contextlib
import hashlib
import json
import os
import threading
from collections.abc import Iterable
from typing import Any

import platformdirs


class Entry:
    """The place for one result. `inputs` must hold everything that the result depends on, the code included."""

    def __init__(self, name: str, inputs: Iterable[bytes]) -> None:
        self._key = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in inputs)).hexdigest()
        # A name has only 256 files, which its results take over from one another, so the folder never fills a disk.
        self._path = platformdirs.user_cache_path("etch") / f"{name}-{self._key[:2]}.json"

    def load(self) -> Any:
        """The saved result, or None."""
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            return json.loads(self._path.read_bytes())[self._key]
        return None

    def save(self, result: object) -> None:
        draft = self._path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(json.dumps({self._key: result}, separators=(",", ":")), encoding="ascii")
            draft.replace(self._path)
