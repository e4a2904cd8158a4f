"""Settle which answers a search starts from, and in what order."""

from etchdsl import limits
from etchdsl.bots.search.guesses import FIRST, Guesses
from etchdsl.bots.search.workspace import LOWEST, Workspace, below
from etchdsl.bots.search.worth import points
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import MENU, MENU_SIZE, Channel

SIFTED = 32  # the answers of a wide menu that are left for the search


class Candidates:
    """Adds these functions, which change MENU.

    shuffle(seed)     Among equals, every later step keeps the first. So this is what picks between them.
    sift(seat, seed)  Judge every answer on a guess, keep the better half, and do so again on fresh
                      guesses. Equals stay or go together, so an answer that seldom wins has many tries.
    """

    def __init__(self, space: Workspace, guesses: Guesses) -> None:
        self.space, self.guesses, scratch = space, guesses, space.program.scratch
        self.answers, self.totals, self.left = scratch(limits.MENU), scratch(limits.MENU), scratch()
        space.define("shuffle", 1, self._shuffle)
        space.define("keep best", 1, self._keep_best)
        space.define("sift", 2, self._sift)

    def follow_strategy(self, b: Builder) -> None:
        """Have the rules list the answers again on the latest guess, now narrowed by STRATEGY.

        Where they keep secrets, a guess may allow other answers than the real position does.
        """
        b.copy(self.answers, 0, MENU, 0, real := b.load(MENU_SIZE))
        b.call("run", NOTHING)
        self.guesses.again(b)
        if self.space.program.to_guess & Channel.DIARY:
            kept = b.variable(0)
            with b.count(0, real) as (place, _):
                answer = b.load(self.answers, place)
                with b.when(self.space.call(b, "offered", answer)):
                    b.store(self.answers, kept, answer)
                    kept.set(kept + 1)
            b.store(MENU_SIZE, 0, size := b.select(kept, kept, real))
            b.copy(MENU, 0, self.answers, 0, size)

    def _shuffle(self, b: Builder) -> None:
        with b.count(1, b.load(MENU_SIZE)) as (place, _):
            other = below(b.hash(b.parameters[0], place), place + 1)
            answer = b.load(MENU, place)
            b.store(MENU, place, b.load(MENU, other))
            b.store(MENU, other, answer)

    def _sift(self, b: Builder) -> None:
        space, (seat, seed) = self.space, b.parameters
        b.store(self.left, 0, size := b.load(MENU_SIZE))
        b.copy(self.answers, 0, MENU, 0, size)
        with b.count(0, size) as (place, _):
            b.store(self.totals, place, 0)
        with b.count(0, space.allowed(b, "sift_guesses")) as (number, rounds):
            self.guesses.make(b, seat, seed, FIRST - 1 - number)
            with b.count(0, left := b.load(self.left)) as (place, _):
                worth = points(self._try(b, seat, b.load(self.answers, place)))
                space.contrast(b, worth)
                b.store(self.totals, place, b.load(self.totals, place) + worth)
            space.call(b, "keep best", b.max(left >> 1, SIFTED))
            b.jump_if((b.load(self.left) <= SIFTED) | (b.load(space.spent) > space.allowed(b, "sift")), rounds.done)
        space.call(b, "keep best", SIFTED)
        self.guesses.make(b, seat, seed, FIRST)
        b.store(MENU_SIZE, 0, kept := b.min(b.load(self.left), SIFTED))
        b.copy(MENU, 0, self.answers, 0, kept)

    def _try(self, b: Builder, seat: Operand, answer: Operand) -> Operand:
        space = self.space
        self.guesses.again(b)
        space.call(b, "step", answer)
        if space.has_aim and not space.has_horizon:  # `judge` would leave the turn unfinished
            with b.when(space.asks(b, seat) & ~space.surprised(b, seat)):
                space.call(b, "greedy")
        return space.call(b, "judge", seat, 0)

    def _keep_best(self, b: Builder) -> None:
        """So many of the highest totals, and after them any that equal the last."""
        (wanted,), left = b.parameters, b.load(self.left)
        low, high = b.variable(LOWEST), b.variable(-LOWEST)  # enough totals reach `low`, and too few reach `high`
        with b.loop() as halving:
            b.jump_unless(low + 1 < high, halving.done)
            middle, reaching = low + high >> 1, b.variable(0)
            with b.count(0, left) as (place, _):
                reaching.set(reaching + (b.load(self.totals, place) >= middle))
            low.set(b.select(reaching >= wanted, middle, low))
            high.set(b.select(reaching >= wanted, high, middle))
        kept = b.variable(0)
        for least in (low + 1, low):
            with b.count(kept, left) as (place, _), b.when(b.load(self.totals, place) >= least):
                for column in (self.answers, self.totals):
                    moved = b.load(column, place)
                    b.store(column, place, b.load(column, kept))
                    b.store(column, kept, moved)
                kept.set(kept + 1)
        b.store(self.left, 0, kept)
