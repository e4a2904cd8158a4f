"""Keep to the plan that won a race, so that a turn of many choices costs one search."""

from etchdsl.bots.search.guesses import Guesses
from etchdsl.bots.search.plans import Shortlist
from etchdsl.bots.search.workspace import Memo, Workspace
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reg
from etchdsl.machine.program import SEED


class Intentions:
    """An answer is kept under the guess at which the plan gives it. So it serves only while all goes as foreseen."""

    def __init__(self, space: Workspace, plans: Shortlist, guesses: Guesses) -> None:
        self.space, self.plans, self.guesses = space, plans, guesses
        self.memo = Memo(space.program, 10, 2)  # the answer, and whether its search was `telling`

    def _key(self, b: Builder, bot: Operand, asked: Operand) -> Reg:
        return b.hash(b.hash(b.hash(self.space.call(b, "fingerprint"), b.load(SEED)), bot), asked)

    def form(self, b: Builder, bot: Operand, asked: Operand, plan: Operand) -> None:
        """The latest guess must be the one on which the plan was listed."""
        space = self.space
        self.guesses.again(b)
        with b.count(1, b.load(self.plans.lengths, plan)) as (index, _):
            space.call(b, "step", self.plans.answer(b, plan, index - 1))
            key = self._key(b, bot, asked + index)
            self.memo.write(b, self.memo.find(b, key)[0], key, self.plans.answer(b, plan, index), b.load(space.telling))

    def recall(self, b: Builder, bot: Operand, asked: Operand) -> Operand:
        """The answer that is meant for the guess in the state, or NOTHING."""
        entry, is_known = self.memo.find(b, self._key(b, bot, asked))
        answer = b.variable(NOTHING)
        with b.when(is_known), b.when(self.space.call(b, "offered", meant := self.memo.read(b, entry))):
            answer.set(meant)
            b.store(self.space.telling, 0, self.memo.read(b, entry, 1))
        return answer
