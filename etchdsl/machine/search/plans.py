"""List a seat's most promising plans, on one guess. A plan is its answers up to the first thing it cannot foresee."""

from etchdsl.machine.builder import Builder, Reg
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import STATUS, Status
from etchdsl.machine.search.budgets import MOST_PLANS
from etchdsl.machine.search.trees import Tree
from etchdsl.machine.search.workspace import LOWEST, Memo, Workspace

_SETTLED, _OPEN = 0, 1
_LEAF_STEPS = 4  # judging the plans may take this many times the steps allowed for finding them
_FEW_ANSWERS = 4  # up to so many first answers, each gets a climb of its own


class Shortlist:
    """Adds `list plans(seat)`, which starts from the state and MENU. A place that stays empty has length 0.

    Settled and open plans have places of their own, since one guess says little about an open plan.
    """

    def __init__(self, space: Workspace) -> None:
        self.space, scratch = space, space.program.scratch
        self.lengths, self.worths, self._keys = scratch(MOST_PLANS), scratch(MOST_PLANS), scratch(MOST_PLANS)
        self.paths = scratch(MOST_PLANS * space.depth)
        self._floors = scratch(2)  # for each kind, the worth to beat
        self._open_met = scratch()
        self._judged = Memo(space.program, 12, 1)
        self._tree = Tree(space, "outer", sees_on=False)
        with space.function("offer", 4) as b:
            self._offer(b)
        with space.function("meet", 2) as b:
            self._meet(b)
        self._tree.write(lambda b, seat, length: space.call(b, "meet", seat, length))
        with space.function("list plans", 1) as b:
            self._list(b)

    def first_answer(self, b: Builder, plan: Operand) -> Reg:
        return b.load(self.paths, plan * self.space.depth)

    def places(self, b: Builder) -> Operand:
        return self._places(b, _OPEN)[1]

    def _places(self, b: Builder, kind: Operand) -> tuple[Operand, Operand]:
        settled = self.space.allowed(b, "settled_plans")
        # One random playout says so little that as many plans as possible should have more.
        end = settled + self.space.allowed(b, "open_plans") if self.space.program.has_aim else MOST_PLANS
        return b.select(kind, settled, 0), b.select(kind, end, settled)

    def _empty(self, b: Builder, kind: int) -> None:
        b.store(self._floors, kind, LOWEST)
        with b.count(*self._places(b, kind)) as (plan, _):
            b.store(self.lengths, plan, 0)
            b.store(self._keys, plan, -1)
            b.store(self.worths, plan, LOWEST)

    def _offer(self, b: Builder) -> None:
        """The tree's path takes the place of a longer way to the same position, or else of the worst plan."""
        kind, key, worth, length = b.parameters
        start, end = self._places(b, kind)
        place = b.variable(start)
        with b.count(start, end) as (plan, loop):
            same = b.eq(b.load(self._keys, plan), key)
            place.set(b.select(same | (b.load(self.worths, plan) < b.load(self.worths, place)), plan, place))
            b.jump_if(same, loop.done)
        with b.when(worth > b.load(self.worths, place)):
            for column, value in ((self._keys, key), (self.worths, worth), (self.lengths, length)):
                b.store(column, place, value)
            b.copy(self.paths, place * self.space.depth, self._tree.path, 0, length)
            floor = b.variable(worth)
            with b.count(start, end) as (plan, _):
                floor.set(b.min(floor, b.load(self.worths, plan)))
            b.store(self._floors, kind, floor)

    def _meet(self, b: Builder) -> None:
        space, (seat, length) = self.space, b.parameters
        status = b.load(STATUS)
        at_rest = b.ne(status, Status.ASKING.value) if space.program.has_aim else b.eq(status, Status.OVER.value)
        with b.when(at_rest & ~space.surprised(b, seat)):
            worth = space.call(b, "judge", seat, 0) - length
            with b.when(worth > b.load(self._floors, _SETTLED)):
                space.call(b, "offer", _SETTLED, space.call(b, "fingerprint"), worth, length)
            b.give(worth)
        key = space.call(b, "fingerprint")
        entry, known = self._judged.find(b, key)
        with b.when(b.eq(known, 0)):
            self._judged.write(b, entry, key, space.call(b, "judge", seat, 0))
            b.store(self._open_met, 0, b.load(self._open_met) + 1)
        worth = self._judged.read(b, entry) - length
        with b.when(worth > b.load(self._floors, _OPEN)):
            space.call(b, "offer", _OPEN, key, worth, length)
        b.give(worth)

    def _any(self, b: Builder) -> Operand:
        """A walk meets no plan if every answer leads round in a circle."""
        return b.ne(b.load(self.lengths) | b.load(self.lengths, self._places(b, _OPEN)[0]), 0)

    def _list(self, b: Builder) -> None:
        space, tree, (seat,) = self.space, self._tree, b.parameters

        def allow(steps: Operand) -> Operand:
            b.store(tree.deadline, 0, b.load(space.spent) + steps * _LEAF_STEPS)
            return steps

        self._empty(b, _SETTLED)
        self._empty(b, _OPEN)
        self._judged.clear(b)
        b.store(self._open_met, 0, 0)
        tree.call(b, "plant")
        answers = tree.root_answers(b)
        walked = tree.call(b, "walk", seat, allow(space.allowed(b, "walk")), space.depth)
        if not space.program.has_aim:  # Playouts cannot sort out many plans, so each first answer stands for its own.
            start, end = self._places(b, _OPEN)
            with b.when(b.eq(walked, 0) | (b.load(self._open_met) > end - start)):
                self._empty(b, _OPEN)
                walked.set(tree.call(b, "walk", seat, allow(space.allowed(b, "walk")), 1))
        with b.when(walked & self._any(b)):
            b.give()
        with b.when(answers > _FEW_ANSWERS):
            b.give(tree.call(b, "climb", seat, allow(space.allowed(b, "climb")), NOTHING))
        with b.count(0, answers) as (place, _):
            tree.call(b, "climb", seat, allow(space.allowed(b, "climb") // answers), b.load(tree.menus, place))
