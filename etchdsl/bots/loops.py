"""Catch bots that keep giving answers which the rules would let them give for ever.

A long game is no proof of that. So now and then a copy of such a game goes on with the answers that
were given lately. If it reaches the limit of choices, so would the bots, only far more slowly.
"""

from etchdsl import limits
from etchdsl.bots.batch_kernel import driving_aside
from etchdsl.bots.search.guesses import Guesses
from etchdsl.bots.search.workspace import Workspace, below
from etchdsl.compiler import sites
from etchdsl.diagnostics import Diagnostic, Sort, printable
from etchdsl.game.compiled import CompiledGame
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Op, Operand
from etchdsl.machine.program import ASKED, AUTO, CHOICES, MENU, MENU_SIZE, STATUS, Status

LATELY = 100  # answers
_HINT = (
    "If a player should not be able to do so, give it a cost or a limit, or add a rule that ends a game which drags on."
)
_LONG_GAME = limits.CHOICES // 10
_ENDLESS = -3  # the site of the fault. Its culprit is a branch: its choice's site times _BRANCHES, plus its number
_BRANCHES = 2**20


def fault_at(game: CompiledGame, site: int, culprit: int, names_cards: bool = True) -> Diagnostic:
    """Any fault that a kernel of the bots can meet."""
    if site != _ENDLESS:
        return game.fault(site, culprit if names_cards else NOTHING)
    choice = game.plan.sites[culprit // _BRANCHES]
    assert isinstance(choice, sites.Choice)
    answer = choice.options[culprit % _BRANCHES].text
    message = f'the answer "{answer}" to "{choice.prompt}" can be repeated for ever, and the bots keep giving it'
    return Diagnostic(
        choice.place, printable(message), _HINT, source=game.report.source(choice.place), sort=Sort.REPEATED
    )


class LoopWatch:
    """Adds `watch(asked)`, which faults if the game is endless. `asked` counts the seat's earlier answers.

    It needs the LATELY latest answers of all seats that do not play at random.
    """

    def __init__(self, space: Workspace, guesses: Guesses) -> None:
        self.space, self.guesses, program = space, guesses, space.program
        self.sites, self.answers, self._next = program.scratch(LATELY), program.scratch(LATELY), program.scratch()
        self._menu = program.scratch(MENU.size)
        space.define("answer as lately", 0, self._answer_as_lately)
        space.define("commonest branch", 0, self._commonest_branch)
        space.define("watch", 1, self._watch)

    def note(self, b: Builder, answer: Operand) -> None:
        """Keep the answer to the choice being asked, in place of the oldest."""
        place = b.load(self._next)
        b.store(self._next, 0, (place + 1) % LATELY)
        b.store(self.sites, place, b.load(ASKED))
        b.store(self.answers, place, answer)

    def _watch(self, b: Builder) -> None:
        space, (asked,) = self.space, b.parameters
        with b.when((b.load(CHOICES) < _LONG_GAME) | (asked < LATELY) | b.ne(asked % LATELY, 0)):
            b.give()
        self.guesses.save_real(b)
        b.copy(self._menu, 0, MENU, 0, size := b.load(MENU_SIZE))
        random_seats = b.load(AUTO)
        with driving_aside(b):
            b.store(AUTO, 0, random_seats)
            with b.loop() as loop:
                space.call(b, "step", space.call(b, "answer as lately"))
                b.jump_unless(b.eq(b.load(STATUS), Status.ASKING.value), loop.done)
            is_endless = b.load(CHOICES) > limits.CHOICES
        self.guesses.restore_real(b)
        with b.when(is_endless):
            b.emit(Op.CHECK, -1, (0, 1, 1, space.call(b, "commonest branch")), _ENDLESS)
        b.copy(MENU, 0, self._menu, 0, size)
        b.store(MENU_SIZE, 0, size)

    def _answer_as_lately(self, b: Builder) -> None:
        """One of the late answers to this choice, or else any."""
        dice = b.hash(b.load(CHOICES), 0)
        with b.count(0, LATELY) as (offset, _):
            place = (b.load(self._next) + below(dice, LATELY) + offset) % LATELY
            with b.when(b.eq(b.load(self.sites, place), b.load(ASKED))):
                answer = b.load(self.answers, place)
                with b.when(self.space.call(b, "offered", answer)):
                    b.give(answer)
        b.give(b.load(MENU, below(dice, b.load(MENU_SIZE))))

    def _commonest_branch(self, b: Builder) -> None:
        def branch(place: Operand) -> Operand:
            site = b.load(self.sites, place)
            return site * _BRANCHES + b.load(self.answers, place) % b.load(self.space.branches, site)

        best = b.variable(0)  # how often, and then the branch that stands first in the rules
        with b.count(0, LATELY) as (place, _):
            own, times = branch(place), b.variable(0)
            with b.count(0, LATELY) as (other, _):
                times.set(times + b.eq(branch(other), own))
            best.set(b.max(best, (times << 48) - own))
        b.give(0 - best & 2**48 - 1)
