"""Keep the results of slow, repeatable work in the user's own cache folder."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable
from typing import Any

import platformdirs


def cached(name: str, inputs: bytes, make: Callable[[], Any]) -> Any:
    """The JSON data that `make` gives for these inputs. Without a usable cache, Etch is only slower."""
    path = platformdirs.user_cache_path("etch") / f"{name}-{hashlib.sha256(inputs).hexdigest()[:32]}.json"
    with contextlib.suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    text = json.dumps(make(), separators=(",", ":"))
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(text, encoding="ascii")
        draft.replace(path)
    return json.loads(text)
