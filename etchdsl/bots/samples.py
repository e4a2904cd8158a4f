"""A few random games, from which the bots find out what the rules do not say. They are the same every time."""

from typing import NamedTuple

from etchdsl.bots.batch_kernel import GAME_ENDED, BatchKernel, extendable
from etchdsl.compiler import sites
from etchdsl.game.compiled import CompiledGame
from etchdsl.machine.backend import Effort, Words
from etchdsl.machine.engines import backend
from etchdsl.machine.instructions import CHANNELS
from etchdsl.machine.program import PLAYERS, Channel

_FEWEST_GAMES, _MOST_GAMES = 60, 400
_ENOUGH_ANSWERS = 3000  # each is read in Python
_MOST_FAULTS = 2  # a game that runs away takes as long as thousands that end


class Given(NamedTuple):
    """An answer."""

    site: int
    branch: int
    seat: int


class Sample(NamedTuple):
    """One game. Its scores have signs such that higher is better."""

    winners: dict[int, int]  # the scores, by seat
    others: dict[int, int]
    answers: tuple[Given, ...] = ()  # only the first games have them


def random_games(game: CompiledGame) -> list[Sample]:
    """With the default options, and the most players."""
    program, sign = extendable(game.program), -1 if game.program.lowest_wins else 1
    kernel, listening = BatchKernel(program, {}), program.to_play | Channel.CHOICES
    machine = backend(program, "native", ["batch"], listening, Effort.HASTY)
    state, scratch = machine.memory(program.opening), machine.zeros(program.scratch_cells)
    state[PLAYERS.start] = game.rules.seats[-1]
    scratch[kernel.opening.start : kernel.opening.start + kernel.opening.size] = state[: kernel.opening.size]
    games: list[Sample] = []
    answers: list[Given] = []

    def listen(number: int, words: Words) -> None:
        if number != GAME_ENDED and isinstance(site := game.plan.sites[number], sites.Choice) and words[3] > 1:
            answers.append(Given(number, words[0] % len(site.options), words[2]))

    for number in range(_MOST_GAMES):
        has_enough, before = len(answers) >= _ENOUGH_ANSWERS, len(answers)
        if number - len(games) == _MOST_FAULTS or (has_enough and number >= _FEWEST_GAMES):
            break
        scratch[CHANNELS.start] = (program.to_play if has_enough else listening).value
        if not machine.call("batch", state, scratch, 0, number, 1, listener=listen):
            games.append(sample := Sample({}, {}, tuple(answers[before:])))
            for seat, column in enumerate(kernel.scores):
                side = sample.winners if scratch[kernel.winners.start] >> seat & 1 else sample.others
                side[seat] = sign * scratch[column.start]
    return games
