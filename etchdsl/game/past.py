"""Play a game again with a diary, which a guess needs wherever the rules keep a secret."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.compiler.secrets.guess import TAKE_OVER
from etchdsl.machine.backend import Backend, Memory
from etchdsl.machine.instructions import CHANNELS, NOTHING
from etchdsl.machine.program import MENU, Program

ENTRIES = ["run", TAKE_OVER]


class Stretch(NamedTuple):
    """Play from the start of a game, or on from a guess."""

    opening: list[int]
    answers: tuple[int, ...]
    guesser: int | None  # the seat whose guess it starts from, from 0


def write_diary(program: Program, backend: Backend, scratch: Memory, past: Sequence[Stretch]) -> None:
    """Into the scratch space. It clears MENU and the cells before it."""
    scratch[: MENU.start] = backend.zeros(MENU.start)
    scratch[CHANNELS.start] = program.to_guess.value
    for opening, answers, guesser in past:
        cells = backend.memory(opening)
        if guesser is not None:
            backend.call(TAKE_OVER, cells, scratch, guesser)
        for answer in (NOTHING, *answers):
            backend.call("run", cells, scratch, answer)
