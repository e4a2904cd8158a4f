"""The search's entries: decide a choice, or appraise one answer."""

from itertools import chain

from etchdsl import limits
from etchdsl.bots.catalog import BUDGETS, Budget
from etchdsl.bots.search.plans import Shortlist
from etchdsl.bots.search.race import Race
from etchdsl.bots.search.rollouts import write_judge
from etchdsl.bots.search.workspace import Workspace, below
from etchdsl.bots.search.worth import write_worth
from etchdsl.compiler import Plan
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import CHANNELS, FAULTED, MACHINE_SITE, Op, Region
from etchdsl.machine.program import AUTO, BLIND, CHOICES, DICE, MENU, MENU_SIZE, SEAT, STOP_AT_HORIZON, Program

DECIDE, APPRAISE = "search: decide", "search: appraise"
PATIENCE = limits.CHOICES // 10  # choices; then ever more answers are random, to end a deadlock
_DRIVING = (CHANNELS, AUTO, DICE, BLIND, STOP_AT_HORIZON)


class SearchKernel:
    """Adds these functions. The state must stand at a choice with MENU filled, and is left as it was.

    DECIDE(bot, seed)            Gives an answer. A bot is known by its place in BUDGETS.
    APPRAISE(bot, seed, answer)  Gives the best plan that starts with the answer: a row of `race.samples`.
    """

    def __init__(self, program: Program, plan: Plan) -> None:
        self.space = space = Workspace(program, plan.layout.secret)
        self.by_margin = bool(plan.rules.best) and not program.has_aim
        self.budgets = program.constants(list(chain(*BUDGETS.values())))
        self._last = program.scratch(2)  # the seed and the count of choices in the latest search
        write_worth(space, self.by_margin)
        write_judge(space)
        self.plans = Shortlist(space)
        self.race = Race(space, self.plans)
        with space.function("search", 3) as b:
            seat, seed, to_the_end = b.parameters
            space.call(b, "guess", seat, seed, -1)
            with b.when(b.load(self.race.stumped)):
                b.give(0)
            space.call(b, "list plans", seat)
            b.give(space.call(b, "race", seat, seed, to_the_end))
        with space.function("best plan", 3) as b:
            self._best_plan(b)
        with space.function("decide", 2) as b:
            self._decide(b)
        with space.function("appraise", 3) as b:
            bot, seed, answer = b.parameters
            b.store(MENU, 0, answer)
            b.store(MENU_SIZE, 0, 1)
            b.give(space.call(b, "best plan", bot, seed, 1))

    def chooser(self, bot: str, counts: Region) -> str:
        """Adds a chooser for a batch. It counts its choices, and those in which some plan fared better than another.

        It moves DICE on as a random answer does, so that one seed holds for a whole game.
        """
        with self.space.function(bot) as b:
            dice = b.load(DICE)
            b.store(DICE, 0, dice + 1)
            answer = b.call(DECIDE, list(BUDGETS).index(bot), dice - b.load(CHOICES))
            b.store(counts, 0, b.load(counts, 0) + 1)
            b.store(counts, 1, b.load(counts, 1) + b.load(self.space.telling))
            b.give(answer)
        return b.function.name

    def _decide(self, b: Builder) -> None:
        bot, seed = b.parameters
        dice = b.hash(seed, choices := b.load(CHOICES))
        b.store(self.space.telling, 0, 0)
        at_random = b.load(MENU, below(b.hash(dice, 0), b.load(MENU_SIZE)))
        with b.when(below(dice, PATIENCE) < choices - PATIENCE):
            b.give(at_random)
        best = self.space.call(b, "best plan", bot, seed, 0)
        with b.when(b.load(self.race.stumped)):
            b.give(at_random)
        b.give(self.plans.first_answer(b, best))

    def _best_plan(self, b: Builder) -> None:
        space, (bot, seed, to_the_end) = self.space, b.parameters
        seat, driving = b.load(SEAT), [b.load(cell) for cell in _DRIVING]
        for cell in _DRIVING:
            b.store(cell, 0, int(cell is STOP_AT_HORIZON))
        b.copy(space.budget, 0, self.budgets, bot * len(Budget._fields), len(Budget._fields))
        b.store(space.spent, 0, 0)
        new_game = b.ne(seed, b.load(self._last, 0)) | (b.load(CHOICES) <= b.load(self._last, 1))
        with b.when(new_game):  # Its metered work must not depend on the games before it.
            space.rollouts.clear(b)
        b.store(self._last, 0, seed)
        b.store(self._last, 1, b.load(CHOICES))
        self.race.save_real(b)
        best = b.result(Op.TRY, (seat, seed, to_the_end), "search: search")
        for cell, value in zip(_DRIVING, driving, strict=True):
            b.store(cell, 0, value)
        # Only the aim's faults come this far. Meet it again, for the host to hear.
        with b.when(b.eq(best, FAULTED)):
            if space.program.has_aim:
                b.call("aim", b.load(SEAT))
            b.emit(Op.CHECK, -1, (0, 1, 1, 0), MACHINE_SITE)
        self.race.restore_real(b)
        b.give(best)
