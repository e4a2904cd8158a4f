"""The search's entries: decide a choice, or appraise one answer."""

from itertools import chain

from etchdsl.bots.batch_kernel import driving_aside
from etchdsl.bots.catalog import BUDGETS, DEFAULT, STEPS, Budget
from etchdsl.bots.goals import goal_of, ways_to_give_up
from etchdsl.bots.search.candidates import Candidates
from etchdsl.bots.search.guesses import FIRST, Guesses
from etchdsl.bots.search.intentions import Intentions
from etchdsl.bots.search.plans import Shortlist
from etchdsl.bots.search.race import Race
from etchdsl.bots.search.rollouts import write_judge
from etchdsl.bots.search.workspace import WIDE, Workspace
from etchdsl.bots.search.worth import Forecast, Worth
from etchdsl.compiler import strategies
from etchdsl.game.compiled import CompiledGame
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import CHOICES, MENU, MENU_SIZE, SEAT, STOP_AT_HORIZON, STRATEGY, Program

_SAME_GUESSES = 32  # choices in a row


class SearchKernel:
    """Adds these functions. The state must stand at a choice with MENU filled, and is left as it was.

    decide(bot, seed, asked)    Gives an answer.
    appraise(bot, seed, asked)  For a MENU of one answer, gives its best plan: a row of `race.samples`.

    A bot is known by its place in `bots`. `asked` is how many answers
    the seat has given before. A fault in the bots' hints or in a strategy ends the search, and leaves
    any position in the state.
    """

    def __init__(self, program: Program, game: CompiledGame, forecast: Forecast | None = None) -> None:
        plan, self._forecast = game.plan, forecast
        self.space = space = Workspace(program, plan, forecast is not None)
        # By bot: who settles what is left open.
        rests = {bot: bot for bot in BUDGETS} | {
            name: each.rest or DEFAULT for name, each in plan.rules.strategies.items()
        }
        self.bots, self._has_strategies = list(rests), bool(plan.rules.strategies)
        budgets = [BUDGETS.get(bot, BUDGETS[DEFAULT]) for bot in rests.values()]
        self._budgets = program.constants(list(chain(*budgets)))
        self._searches = program.constants([int(bot in BUDGETS) for bot in rests.values()])
        self._last = program.scratch(2)  # the seed and the count of choices in the latest search
        self.haste = program.scratch()  # how many times the budget's steps are halved
        Worth(space, plan, goal_of(game), forecast)
        write_judge(space, ways_to_give_up(game))
        self.guesses = Guesses(space)
        self.candidates = Candidates(space, self.guesses)
        self.plans = Shortlist(space)
        self.race = Race(space, self.plans, self.guesses)
        self.intentions = Intentions(space, self.plans, self.guesses)
        space.define("search", 5, self._search)
        space.define("decide", 3, lambda b: self._enter(b, appraising=False))
        space.define("appraise", 3, lambda b: self._enter(b, appraising=True))

    def _enter(self, b: Builder, appraising: bool) -> None:
        space, (bot, seed, asked) = self.space, b.parameters
        b.copy(space.budget, 0, self._budgets, bot * len(Budget._fields), len(Budget._fields))
        for part, halving in STEPS.items():
            steps = space.allowed(b, part)
            fewer = steps >> b.load(self.haste) // halving
            b.store(space.budget, Budget._fields.index(part), b.max(b.min(steps, 4), fewer))
        b.store(space.spent, 0, 0)
        b.store(space.telling, 0, 0)
        if self._forecast:
            self._forecast.start(b)
        new_game = b.ne(seed, b.load(self._last, 0)) | (b.load(CHOICES) <= b.load(self._last, 1))
        with b.when(new_game):  # Its metered work must not depend on the games before it.
            space.rollouts.clear(b)
        b.store(self._last, 0, seed)
        b.store(self._last, 1, b.load(CHOICES))
        self.guesses.save_real(b)
        with driving_aside(b):
            b.store(STOP_AT_HORIZON, 0, int(space.has_horizon))
            result = space.call(b, "search", bot, b.load(SEAT), seed, asked, int(appraising))
        self.guesses.restore_real(b)
        b.give(result)

    def _search(self, b: Builder) -> None:
        space, (bot, seat, game_seed, asked, appraising) = self.space, b.parameters
        own_seed = b.hash(game_seed, seat)
        seed = b.hash(own_seed, self._freshness(b, asked))
        self.guesses.make(b, seat, seed, FIRST)
        stumped = b.load(self.guesses.stumped)
        if self._has_strategies:
            with b.when((bot >= len(BUDGETS)) & b.eq(stumped, 0)):
                b.store(STRATEGY, 0, strategies.setting(bot - len(BUDGETS) + 1, seat))
                self.candidates.follow_strategy(b)
        space.call(b, "shuffle", b.hash(own_seed, ~asked))
        settled = b.eq(b.load(MENU_SIZE), 1) | b.eq(b.load(self._searches, bot), 0)
        with b.when(stumped | settled & b.eq(appraising, 0)):
            b.store(space.telling, 0, settled)
            b.give(b.load(MENU))
        is_resolute = space.allowed(b, "resolute") & b.eq(appraising, 0) if space.has_aim else 0
        with b.when(is_resolute), b.when(b.ne(meant := self.intentions.recall(b, bot, asked), NOTHING)):
            b.give(meant)
        with b.when(b.load(MENU_SIZE) > WIDE):
            space.call(b, "sift", seat, seed)
        space.call(b, "list plans", seat)
        best = space.call(b, "race", seat, seed, appraising)
        with b.when(is_resolute & (b.load(self.plans.lengths, best) > 1)):
            self.guesses.make(b, seat, seed, FIRST)
            self.intentions.form(b, bot, asked, best)
        b.give(b.select(appraising, best, self.plans.answer(b, best)))

    def _freshness(self, b: Builder, asked: Operand) -> Operand:
        """The same guesses would always break a near tie the same way, as in rock, paper, scissors.

        But the choices of one turn recall each other's rollouts, and that needs the same guesses.
        """
        if not self.space.has_aim:
            return asked
        return b.select(b.load(self.space.secret), asked, asked // _SAME_GUESSES)
