"""Put the real position aside, and guesses in its place. No other part of the search reads it."""

from etchdsl.bots.search.workspace import LOWEST, Workspace
from etchdsl.compiler.secrets.guess import GUESS, TOO_ROUGH
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Region, Space
from etchdsl.machine.program import CHOICES, QUEUE_USED

FIRST = -1  # the number of the guess on which a search begins
_MOST_ROUGH = 3  # a replay that fails takes long, and the next would most likely fail too
_GUESS_STEPS = 8  # about what a guess costs


class Guesses:
    """Adds `guess(seat, seed, number)`. The latest guess can be taken up again with `again`."""

    def __init__(self, space: Workspace) -> None:
        self.space, scratch = space, space.program.scratch
        self._state = Region(Space.STATE, 0, len(space.program.opening))
        self._real, self._latest = scratch(self._state.size), space.shelf()
        self._rough = scratch()  # how many guesses have come out rough in this search
        self.stumped = scratch()  # 1 if the FIRST found no fair guess, so that there is nothing to search
        space.define("guess", 3, self._guess)

    def save_real(self, b: Builder) -> None:
        self._copy(b, self._real, self._state)

    def restore_real(self, b: Builder) -> None:
        self._copy(b, self._state, self._real)

    def make(self, b: Builder, seat: Operand, seed: Operand, number: Operand) -> None:
        self.space.call(b, "guess", seat, seed, number)

    def again(self, b: Builder) -> None:
        self.space.restore(b, self._latest)

    def _copy(self, b: Builder, to: Region, source: Region) -> None:
        """The position, and the cells beyond it, which only a guess reads."""
        program = self.space.program
        b.copy(to, 0, source, 0, b.load(source, QUEUE_USED.start) + program.fixed_cells)
        end = to.size if program.to_guess else program.proven_cells
        b.copy(to, program.position_cells, source, program.position_cells, end - program.position_cells)

    def _guess(self, b: Builder) -> None:
        seat, seed, number = b.parameters
        is_first = b.eq(number, FIRST)
        self.restore_real(b)
        rough = b.select(is_first, 0, b.load(self._rough))
        is_unfair = b.call(TOO_ROUGH, seat) if TOO_ROUGH in self.space.program.functions else None
        fits = b.call(GUESS, seat, b.hash(seed, number), rough < _MOST_ROUGH)
        b.store(self._rough, 0, rough + 1 - fits)
        b.store(self.stumped, 0, 0)
        if is_unfair is not None:  # in place of such a rough guess, the first serves again
            with b.when(is_unfair > fits):
                self.restore_real(b)
                b.store(self.stumped, 0, is_first)
                with b.when(b.eq(is_first, 0)):
                    b.call(GUESS, seat, b.hash(seed, FIRST), 1)
        b.store(CHOICES, 0, 0)  # even this count would tell who had no choice
        b.store(self.space.first_points, 0, LOWEST)
        self.space.save(b, self._latest)
        self.space.spend(b, _GUESS_STEPS)
