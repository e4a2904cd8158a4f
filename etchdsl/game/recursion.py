"""Give the checker and the lowering room to recurse, and leave Python's limit as it was afterwards."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from etchdsl import limits

# They follow chains of values, each with a chain of operators in it.
_DEPTH = 20 * limits.CHAIN**2
_turn = threading.RLock()  # the limit is shared, so one thread must not put it back while another is deep down


@contextmanager
def room_to_recurse() -> Iterator[None]:
    with _turn:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(max(before, _DEPTH))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)
