"""Ask the machine's search about one position."""

from etchdsl.game.parts import Choice
from etchdsl.game.state import State
from etchdsl.machine.instructions import mix
from etchdsl.machine.program import AUTO, CHOICES, DICE, SEAT, WINNERS, Channel


def seed_for(seed: int, number: int = 0) -> int:
    """The bots' seed in game `number` of a simulation."""
    return mix(mix(seed, number), -1)


def at_random(state: State, seed: int) -> Choice:
    """The answer that the machine's own dice would give."""
    roll = mix(seed + state.cells[CHOICES.start] + 1, 0) & 2**32 - 1
    return state.choices[roll * len(state.choices) >> 32]


def wins(state: State, choice: Choice, seed: int, playouts: int = 8) -> float:
    seat, won = state.cells[SEAT.start], 0
    for number in range(playouts):
        cells, scratch = list(state.cells), state.prepare(Channel(0))
        scratch[AUTO.start], scratch[DICE.start] = -1, mix(seed, number)
        state.game.interpreter.call("guess", cells, scratch, seat, mix(seed, number))
        state.game.interpreter.call("run", cells, scratch, choice.answer)
        won += cells[WINNERS.start] >> seat & 1
    return won / playouts
