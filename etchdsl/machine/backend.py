"""What the interpreter and the native back end have in common."""

from collections.abc import Callable, Iterable, MutableSequence
from enum import IntEnum
from typing import Protocol, TypeAlias

from etchdsl.machine.program import Channel

ALL = sum(Channel)

Memory: TypeAlias = MutableSequence[int]
Words: TypeAlias = tuple[int, ...]
Listener: TypeAlias = Callable[[int, Words], None]  # hears a NOTE's site and words


class Effort(IntEnum):
    """How long to spend on compiling. Each step takes about four times as long, and none changes a result."""

    HASTY = 0  # the code runs at about a fifth of full speed
    PLAIN = 1  # at about three quarters
    THOROUGH = 2


class Backend(Protocol):
    def memory(self, cells: Iterable[int]) -> Memory:
        """A state or a scratch space with these contents, in the form that `call` needs."""

    def zeros(self, size: int) -> Memory:
        """Like `memory`, but quick for a large one."""

    def call(self, name: str, state: Memory, scratch: Memory, *arguments: int, listener: Listener | None = None) -> int:
        """Run a function, changing the memories in place. After a fault it gives FAULTED.

        The listener hears every NOTE in order. The interpreter and `live` native code tell it at once,
        while the memories are as the NOTE found them. It must not change them.
        """
