"""Compare the listed plans over fresh guesses. All meet the same guesses, and those that fall behind drop out."""

from etchdsl.bots.search.plans import MOST_PLANS, Shortlist
from etchdsl.bots.search.workspace import LOWEST, Workspace
from etchdsl.bots.search.worth import points
from etchdsl.compiler.secrets.guess import TOO_ROUGH
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg, Region, Space
from etchdsl.machine.program import CHOICES, QUEUE_USED

MOST_GUESSES = 1024  # in one heat; each plan's worth on each is kept
_MOST_ROUGH = 3  # a replay that fails takes long, and the next would most likely fail too
_GUESS_STEPS = 8  # about what a guess costs
_GAP_BITS = 16  # gaps are scaled down to this, so that their squares can be added up
_ROUNDS = 4  # by the end of the budget, the field has been halved so many times
_CROWD, _CROWD_STEPS = 16, 3000  # a race of random playouts gets so many more steps for so many plans
_ENOUGH_GUESSES = 32  # to have met the rare outcomes of a gamble


class Race:
    """Adds `race(seat, seed, to_the_end)`, which gives the best plan. It starts from the real state and a shortlist.

    It stops once the plans that are left agree on their first answer, unless `to_the_end`.
    """

    def __init__(self, space: Workspace, plans: Shortlist) -> None:
        self.space, self.plans, scratch = space, plans, space.program.scratch
        self._state = Region(Space.STATE, 0, len(space.program.opening))
        self._real, self._guessed = scratch(self._state.size), space.shelf()
        self._rough = scratch()  # how many guesses have come out rough in this search
        self.stumped = scratch()  # 1 if no fair guess was found, so that there is nothing to search
        self.samples = scratch(MOST_PLANS * MOST_GUESSES)  # for each plan, its worth on each guess
        self.guesses = scratch()
        self._field = scratch(MOST_PLANS)  # the plans still in the race, best first
        self._left = scratch()
        self._totals = scratch(MOST_PLANS)
        self._traces = scratch(MOST_PLANS)  # a hash of where each plan has led, on all the guesses
        for name, parameters, write in (
            ("guess", 3, self._guess), ("follow", 3, self._follow), ("rank", 0, self._rank),
            ("is behind", 3, self._is_behind), ("heat", 6, self._heat), ("race", 3, self._race),
        ):  # fmt: skip
            with space.function(name, parameters) as b:
                write(b)

    def save_real(self, b: Builder) -> None:
        self._copy_real(b, self._real, self._state)

    def restore_real(self, b: Builder) -> None:
        self._copy_real(b, self._state, self._real)

    def _copy_real(self, b: Builder, to: Region, source: Region) -> None:
        """The position, and the masks beyond it, which only a guess reads."""
        program = self.space.program
        b.copy(to, 0, source, 0, b.load(source, QUEUE_USED.start) + program.fixed_cells)
        if program.to_guess:
            b.copy(to, program.position_cells, source, program.position_cells, to.size - program.position_cells)

    def _guess(self, b: Builder) -> None:
        """The only reader of the real position. Even the count of choices goes, as it tells who had no choice."""
        seat, seed, number = b.parameters
        self.restore_real(b)
        rough = b.select(number < 0, 0, b.load(self._rough))
        is_unfair = b.call(TOO_ROUGH, seat) if TOO_ROUGH in self.space.program.functions else None
        fits = b.call("guess", seat, b.hash(seed, number), rough < _MOST_ROUGH)
        b.store(self._rough, 0, rough + 1 - fits)
        b.store(self.stumped, 0, 0)
        if is_unfair is not None:  # in place of such a rough guess, the search's first serves again
            with b.when(is_unfair > fits):
                self.restore_real(b)
                b.store(self.stumped, 0, number < 0)
                with b.when(number >= 0):
                    b.call("guess", seat, b.hash(seed, -1), 1)
        b.store(CHOICES, 0, 0)
        b.store(self.space.first_points, 0, LOWEST)
        self.space.spend(b, _GUESS_STEPS)

    def _follow(self, b: Builder) -> None:
        """Play a plan for as long as this guess allows it, and judge where it leads."""
        space, (seat, plan, beyond) = self.space, b.parameters
        length = b.load(self.plans.lengths, plan)
        space.restore(b, self._guessed)
        with b.count(0, length) as (index, loop):
            answer = b.load(self.plans.paths, plan * space.depth + index)
            with b.when(index):
                b.jump_unless(space.asks(b, seat) & space.call(b, "offered", answer), loop.done)
            space.call(b, "step", answer)
        with b.when(space.allowed(b, "finalists")):
            trace = b.hash(b.load(self._traces, plan), space.call(b, "fingerprint"))
            b.store(self._traces, plan, trace)
        b.give(space.call(b, "judge", seat, beyond) - length)

    def _rank(self, b: Builder) -> None:
        with b.count(1, b.load(self._left)) as (index, _):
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
            ahead = b.load(self.samples, leader * MOST_GUESSES + guess)
            return ahead - b.load(self.samples, plan * MOST_GUESSES + guess)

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
        left = b.variable(0)
        with b.count(0, MOST_PLANS) as (plan, _), b.when(b.load(plans.lengths, plan)):
            b.store(self._field, left, plan)
            b.store(self._totals, plan, b.load(plans.worths, plan))
            b.store(self._traces, plan, 0)
            left.set(left + 1)
        b.store(self._left, 0, left)
        space.call(b, "rank")
        finalists = space.allowed(b, "finalists") if space.program.has_aim else 0
        with b.when(finalists):
            space.call(b, "heat", seat, seed, to_the_end, 0, space.allowed(b, "race"), 0)
            self._pick_finalists(b, finalists)
            beyond, final = space.allowed(b, "beyond"), space.allowed(b, "final")
            space.call(b, "heat", seat, seed, to_the_end, beyond, final, 1)
            b.give(b.load(self._field))
        steps = space.allowed(b, "race") + space.allowed(b, "final")
        if not space.program.has_aim:
            steps += left // _CROWD * _CROWD_STEPS
        space.call(b, "heat", seat, seed, to_the_end, 0, steps, 1)
        b.give(b.load(self._field))

    def _pick_finalists(self, b: Builder, finalists: Operand) -> None:
        """The best plans, but only one of those that have always led to the same position."""
        kept = b.variable(1)
        with b.count(1, b.load(self._left)) as (index, loop):
            b.jump_if(kept >= finalists, loop.done)
            plan = b.load(self._field, index)
            with b.count(0, kept) as (earlier, _):
                trace = b.load(self._traces, b.load(self._field, earlier))
                b.jump_if(b.eq(trace, b.load(self._traces, plan)), loop.again)
            b.store(self._field, kept, plan)
            kept.set(kept + 1)
        b.store(self._left, 0, kept)

    def _heat(self, b: Builder) -> None:
        """Rank the field. If the heat is `decisive`, thin it out as well."""
        space, (seat, seed, to_the_end, beyond, steps, decisive) = self.space, b.parameters
        entered, start, gamble = b.load(self._left), b.load(space.spent), b.variable(0)
        with b.count(0, entered) as (index, _):
            b.store(self._totals, plan := b.load(self._field, index), 0)
            gamble.set(gamble | self.plans.is_open(b, plan))
        with b.count(0, MOST_GUESSES) as (guess, guesses):
            b.jump_unless(to_the_end | self._disagree(b), guesses.done)
            space.call(b, "guess", seat, seed, guess)
            space.save(b, self._guessed)
            with b.count(0, b.load(self._left)) as (index, _):
                worth = space.call(b, "follow", seat, plan := b.load(self._field, index), beyond)
                space.contrast(b, points(worth))
                b.store(self.samples, plan * MOST_GUESSES + guess, worth)
                b.store(self._totals, plan, b.load(self._totals, plan) + worth)
            b.store(self.guesses, 0, done := guess + 1)
            space.call(b, "rank")
            used = b.load(space.spent) - start
            b.jump_if(done < 2, guesses.again)
            b.jump_if(used >= steps, guesses.done)
            with b.when(b.eq(decisive, 0)):
                b.jump_if(done >= b.select(gamble, _ENOUGH_GUESSES, 2), guesses.done)
                b.jump(guesses.again)
            round = used * _ROUNDS // steps
            b.store(self._left, 0, b.min(b.load(self._left), b.max(2, entered >> round)))
            enough = b.eq(gamble, 0) | (round > 0) | (done >= _ENOUGH_GUESSES)
            due = b.eq(done % ((done >> 3) + 1), 0)  # a test reads every sample, so they grow rarer
            with b.when(enough & due & (done >= space.allowed(b, "least_guesses"))):
                self._drop_stragglers(b, done)

    def _disagree(self, b: Builder) -> Operand:
        first, differs = self.plans.first_answer(b, b.load(self._field)), b.variable(0)
        with b.count(1, b.load(self._left)) as (index, _):
            answer = self.plans.first_answer(b, b.load(self._field, index))
            differs.set(differs | b.ne(answer, first))
        return differs

    def _drop_stragglers(self, b: Builder, guesses: Operand) -> None:
        kept = b.variable(1)
        with b.count(1, b.load(self._left)) as (index, loop):
            plan = b.load(self._field, index)
            is_behind = self.space.call(b, "is behind", plan, b.load(self._field), guesses)
            b.jump_if(is_behind, loop.again)
            b.store(self._field, kept, plan)
            kept.set(kept + 1)
        b.store(self._left, 0, kept)
