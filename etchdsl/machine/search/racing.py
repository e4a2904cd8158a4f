"""Compare the listed plans over fresh guesses. All meet the same guesses, and those that fall behind drop out."""

from etchdsl.machine.builder import Builder, Reg
from etchdsl.machine.instructions import Operand
from etchdsl.machine.program import CHOICES
from etchdsl.machine.search.budgets import MOST_GUESSES, MOST_PLANS
from etchdsl.machine.search.plans import Shortlist
from etchdsl.machine.search.workspace import Workspace

_GUESS_STEPS = 8  # about what a guess costs
_GAP_BITS = 16  # gaps are scaled down to this, so that their squares can be added up
_ROUNDS = 4  # by the end of the budget, the field has been halved so many times


class Race:
    """Adds `race(seat, seed, to_the_end)`, which gives the best plan. It starts from `real` and a shortlist.

    It stops once the plans that are left agree on their first answer, unless `to_the_end`.
    """

    def __init__(self, space: Workspace, plans: Shortlist) -> None:
        self.space, self.plans, scratch = space, plans, space.program.scratch
        self.real, self._guessed = space.shelf(), space.shelf()
        self.samples = scratch(MOST_PLANS * MOST_GUESSES)  # for each plan, its worth on each guess
        self.guesses = scratch()
        self._field, self._totals = scratch(MOST_PLANS), scratch(MOST_PLANS)  # the field is kept best first
        with space.function("guess", 3) as b:
            self._guess(b)
        with space.function("follow", 2) as b:
            self._follow(b)
        with space.function("rank", 1) as b:
            self._rank(b)
        with space.function("is behind", 3) as b:
            self._is_behind(b)
        with space.function("race", 3) as b:
            self._race(b)

    def _guess(self, b: Builder) -> None:
        """The only reader of the real position. Even the count of choices goes, as it tells who had no choice."""
        seat, seed, number = b.parameters
        self.space.restore(b, self.real)
        b.call("guess", seat, b.hash(seed, number))
        b.store(CHOICES, 0, 0)
        self.space.spend(b, _GUESS_STEPS)

    def _follow(self, b: Builder) -> None:
        """Play a plan for as long as this guess allows it, and judge where it leads."""
        space, (seat, plan) = self.space, b.parameters
        length = b.load(self.plans.lengths, plan)
        space.restore(b, self._guessed)
        with b.count(0, length) as (index, loop):
            answer = b.load(self.plans.paths, plan * space.depth + index)
            with b.when(index):
                b.jump_unless(space.asks(b, seat) & space.call(b, "offered", answer), loop.done)
            space.call(b, "step", answer)
        b.give(space.call(b, "judge", seat, space.allowed(b, "beyond")) - length)

    def _rank(self, b: Builder) -> None:
        with b.count(1, b.parameters[0]) as (index, _):
            plan, place = b.load(self._field, index), b.variable(index)
            with b.loop() as loop:
                b.jump_unless(place, loop.done)
                ahead = b.load(self._field, place - 1)
                b.jump_unless(b.load(self._totals, ahead) < b.load(self._totals, plan), loop.done)
                b.store(self._field, place, ahead)
                place.set(place - 1)
            b.store(self._field, place, plan)

    def _is_behind(self, b: Builder) -> None:
        """A paired t-test, in whole numbers. A plan that always equals the leader is behind it too."""
        plan, leader, guesses = b.parameters

        def gap(guess: Reg) -> Operand:
            ahead, behind = (b.load(self.samples, each * MOST_GUESSES + guess) for each in (leader, plan))
            return ahead - behind

        widest, total, squares = b.variable(0), b.variable(0), b.variable(0)
        with b.count(0, guesses) as (guess, _):
            widest.set(b.max(widest, b.max(each := gap(guess), 0 - each)))
        scale = (widest >> _GAP_BITS) + 1
        with b.count(0, guesses) as (guess, _):
            total.set(total + (each := gap(guess) // scale))
            squares.set(squares + each * each)
        spread = squares * guesses - total * total
        b.give(total * total * (guesses - 1) >= spread * self.space.allowed(b, "certainty"))

    def _race(self, b: Builder) -> None:
        space, plans, (seat, seed, to_the_end) = self.space, self.plans, b.parameters
        left, start, steps = b.variable(0), b.load(space.spent), space.allowed(b, "race")
        with b.count(0, plans.places(b)) as (plan, _), b.when(b.load(plans.lengths, plan)):
            b.store(self._field, left, plan)
            b.store(self._totals, plan, b.load(plans.worths, plan))
            left.set(left + 1)
        space.call(b, "rank", left)
        entered = b.variable(left)
        with b.count(0, left) as (index, _):
            b.store(self._totals, b.load(self._field, index), 0)
        with b.count(0, MOST_GUESSES) as (guess, guesses):
            b.jump_unless(to_the_end | self._disagree(b, left), guesses.done)
            space.call(b, "guess", seat, seed, guess)
            space.save(b, self._guessed)
            with b.count(0, left) as (index, _):
                worth = space.call(b, "follow", seat, plan := b.load(self._field, index))
                b.store(self.samples, plan * MOST_GUESSES + guess, worth)
                b.store(self._totals, plan, b.load(self._totals, plan) + worth)
            b.store(self.guesses, 0, done := guess + 1)
            space.call(b, "rank", left)
            used = b.load(space.spent) - start
            b.jump_if((used >= steps) & (done >= 2), guesses.done)
            b.jump_if(done < 2, guesses.again)
            left.set(b.min(left, b.max(2, entered >> used * _ROUNDS // steps)))
            with b.when(self._may_test(b, done, used)):
                self._drop_stragglers(b, left, done)
        b.give(b.load(self._field))

    def _may_test(self, b: Builder, guesses: Operand, used: Operand) -> Operand:
        """Cheap guesses are tested less often. Random playouts are so coarse that a few prove nothing."""
        least = self.space.allowed(b, "least_guesses") * (1 if self.space.program.has_aim else 8)
        return (guesses >= least) & b.eq(guesses % ((guesses >> 3) + 1), 0)

    def _disagree(self, b: Builder, left: Reg) -> Operand:
        first, differs = self.plans.first_answer(b, b.load(self._field)), b.variable(0)
        with b.count(1, left) as (index, _):
            differs.set(differs | b.ne(self.plans.first_answer(b, b.load(self._field, index)), first))
        return differs

    def _drop_stragglers(self, b: Builder, left: Reg, guesses: Operand) -> None:
        kept = b.variable(1)
        with b.count(1, left) as (index, loop):
            plan = b.load(self._field, index)
            b.jump_if(self.space.call(b, "is behind", plan, b.load(self._field), guesses), loop.again)
            b.store(self._field, kept, plan)
            kept.set(kept + 1)
        left.set(kept)
