"""Compare the listed plans over fresh guesses. All meet the same guesses, and those that fall behind drop out."""

from etchdsl.bots.search.guesses import Guesses
from etchdsl.bots.search.plans import MOST_PLANS, Shortlist
from etchdsl.bots.search.workspace import Workspace
from etchdsl.bots.search.worth import is_ending, points
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Operand, Reg
from etchdsl.machine.program import BLIND

MOST_GUESSES = 1024  # in one heat; each plan's worth on each is kept
_GAP_BITS = 16  # gaps are scaled down to this, so that their squares can be added up
_ROUNDS = 4  # by the end of the budget, the field has been halved so many times
_CROWD, _CROWD_STEPS = 16, 3000  # a race of random playouts gets so many more steps for so many plans
_ENOUGH_GUESSES = 32  # to have met the rare outcomes of a gamble


class Race:
    """Adds `race(seat, seed, to_the_end)`, which gives the best plan. It starts from a shortlist.

    It stops once the plans that are left agree on all that the bot will act on, unless `to_the_end`.
    """

    def __init__(self, space: Workspace, plans: Shortlist, guesses: Guesses) -> None:
        self.space, self.plans, self.guesses, scratch = space, plans, guesses, space.program.scratch
        self.samples = scratch(MOST_PLANS * MOST_GUESSES)  # for each plan, its worth on each guess
        self.sampled = scratch()  # how many guesses the latest heat took
        self._field = scratch(MOST_PLANS)  # the plans still in the race, best first
        self._left = scratch()
        self._totals = scratch(MOST_PLANS)
        self._traces = scratch(MOST_PLANS)  # a hash of where each plan has led, on all the guesses
        space.define("follow", 3, self._follow)
        space.define("rank", 0, self._rank)
        space.define("is behind", 3, self._is_behind)
        space.define("heat", 6, self._heat)
        space.define("race", 3, self._race)

    def _follow(self, b: Builder) -> None:
        """Play a plan for as long as this guess allows it, and judge where it leads."""
        space, (seat, plan, beyond) = self.space, b.parameters
        length = b.load(self.plans.lengths, plan)
        self.guesses.again(b)
        b.store(BLIND, 0, int(space.has_horizon))  # nothing after this heeds who has seen what
        with b.count(0, length) as (index, loop):
            answer = self.plans.answer(b, plan, index)
            with b.when(index):
                b.jump_unless(space.asks(b, seat) & space.call(b, "offered", answer), loop.done)
            space.call(b, "step", answer)
        with b.when(space.allowed(b, "finalists")):
            trace = b.hash(b.load(self._traces, plan), space.call(b, "fingerprint"))
            b.store(self._traces, plan, trace)
        worth = space.call(b, "judge", seat, beyond)
        b.store(BLIND, 0, 0)
        b.give(worth - length)

    def _rank(self, b: Builder) -> None:
        """Sort the field by its totals. Equals keep their order."""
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
        finalists = space.allowed(b, "finalists") if space.has_aim else 0
        with b.when(finalists):
            space.call(b, "heat", seat, seed, to_the_end, 0, space.allowed(b, "race"), 0)
            self._pick_finalists(b, finalists)
            beyond, final = space.allowed(b, "beyond"), space.allowed(b, "final")
            space.call(b, "heat", seat, seed, to_the_end, beyond, final, 1)
            b.give(b.load(self._field))
        steps = space.allowed(b, "race") + space.allowed(b, "final")
        if not space.has_aim:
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
        space, (seat, seed, to_the_end, beyond, usual_steps, decisive) = self.space, b.parameters
        steps = b.variable(usual_steps)
        entered, start, gamble = b.load(self._left), b.load(space.spent), b.variable(0)
        with b.count(0, entered) as (index, _):
            b.store(self._totals, plan := b.load(self._field, index), 0)
            gamble.set(gamble | self.plans.is_open(b, plan))
        with b.count(0, MOST_GUESSES) as (guess, guesses):
            b.jump_unless(to_the_end | self._disagree(b), guesses.done)
            self._sample(b, seat, seed, guess, beyond)
            b.store(self.sampled, 0, done := guess + 1)
            space.call(b, "rank")
            used = b.load(space.spent) - start
            b.jump_if(done < 2, guesses.again)
            # Where the game ends, a plan can win on every guess so far and still be the riskier one.
            ends = is_ending(space, b, b.load(self.samples, b.load(self._field) * MOST_GUESSES + guess))
            steps.set(b.select(gamble & ends, usual_steps * space.allowed(b, "overtime"), steps))
            b.jump_if(used >= steps, guesses.done)
            with b.when(decisive):
                self._thin_out(b, entered, used * _ROUNDS // steps, done, gamble)
                b.jump(guesses.again)
            b.jump_if(done >= b.select(gamble, _ENOUGH_GUESSES, 2), guesses.done)

    def _sample(self, b: Builder, seat: Reg, seed: Reg, guess: Reg, beyond: Reg) -> None:
        """Every plan in the field meets one more guess."""
        self.guesses.make(b, seat, seed, guess)
        with b.count(0, b.load(self._left)) as (index, _):
            worth = self.space.call(b, "follow", seat, plan := b.load(self._field, index), beyond)
            self.space.contrast(b, points(worth))
            b.store(self.samples, plan * MOST_GUESSES + guess, worth)
            b.store(self._totals, plan, b.load(self._totals, plan) + worth)

    def _thin_out(self, b: Builder, entered: Reg, halvings: Operand, done: Operand, gamble: Reg) -> None:
        """The field shrinks as the budget goes, and sooner where plans are clearly behind."""
        b.store(self._left, 0, b.min(b.load(self._left), b.max(2, entered >> halvings)))
        enough = b.eq(gamble, 0) | (halvings > 0) | (done >= _ENOUGH_GUESSES)
        due = b.eq(done % ((done >> 3) + 1), 0)  # a test reads every sample, so they grow rarer
        with b.when(enough & due & (done >= self.space.allowed(b, "least_guesses"))):
            self._drop_stragglers(b, done)

    def _disagree(self, b: Builder) -> Operand:
        first = self.plans.answer(b, b.load(self._field))
        differs = b.variable(self.space.allowed(b, "resolute") & (b.load(self._left) > 1) if self.space.has_aim else 0)
        with b.count(1, b.load(self._left)) as (index, _):
            answer = self.plans.answer(b, b.load(self._field, index))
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
