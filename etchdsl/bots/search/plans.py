"""List a seat's most promising plans, on one guess. A plan is its answers up to the first thing it cannot foresee."""

from etchdsl.bots.search.trees import LEAF_STEPS, Tree
from etchdsl.bots.search.workspace import LOWEST, Memo, Workspace, below
from etchdsl.bots.search.worth import points
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reg
from etchdsl.machine.program import STATUS, Status

MOST_PLANS = 128  # room for a budget's settled, open and secret plans together
# The parts of the list: the best settled plans, the best open ones, and all the open ones or a fair sample.
_SETTLED, _OPEN, _EVERY = range(3)
_FEW_PLANS = 24  # so many open plans all enter the race
_FEW_FOR_PLAYOUTS = 100  # and so many where there is no aim, since one random playout says even less
_FEW_ANSWERS = 4  # up to so many first answers, each gets a climb of its own


class Shortlist:
    """Adds `list plans(seat)`, which starts from the state and MENU. A place that stays empty has length 0.

    A settled plan reaches the horizon or the end with nothing revealed, and the best of those are
    listed. The others are open. One guess says little about them: two bets that both lose on it
    are not the same bet. So where open plans are few, all are listed. Only where they are many do
    those that end alike merge, and the best on this guess count.
    """

    def __init__(self, space: Workspace) -> None:
        self.space, scratch = space, space.program.scratch
        self.lengths = scratch(MOST_PLANS)
        self.worths = scratch(MOST_PLANS)
        self._keys = scratch(MOST_PLANS)
        self.paths = scratch(MOST_PLANS * space.depth)
        self._starts = scratch(4)  # the first place of each kind, and the end of the last
        self._floors = scratch(2)  # for _SETTLED and _OPEN, the worth to beat
        self._open_met, self._most_open = scratch(), scratch()
        self._hurried = scratch()  # 1 if a walk is of no use once it has met more than a few open plans
        self._judged = Memo(space.program, 12, 1)
        self._tree = Tree(space, "outer", sees_on=False, widens=True)
        space.define("empty", 1, self._empty)
        space.define("offer", 4, self._offer)
        space.define("meet", 2, self._meet)
        self._tree.write(lambda b, seat, length: space.call(b, "meet", seat, length))
        space.define("list plans", 1, self._list)

    def answer(self, b: Builder, plan: Operand, index: Operand = 0) -> Reg:
        return b.load(self.paths, plan * self.space.depth + index)

    def is_open(self, b: Builder, plan: Reg) -> Operand:
        return plan >= b.load(self._starts, _OPEN)

    def _places(self, b: Builder, kind: Operand) -> tuple[Reg, Reg]:
        return b.load(self._starts, kind), b.load(self._starts, kind + 1)

    def _empty(self, b: Builder) -> None:
        (kind,) = b.parameters
        with b.count(*self._places(b, kind)) as (plan, _):
            b.store(self.lengths, plan, 0)
        with b.when(kind < _EVERY):
            b.store(self._floors, kind, LOWEST)
            with b.count(*self._places(b, kind)) as (plan, _):
                b.store(self._keys, plan, -1)
                b.store(self.worths, plan, LOWEST)

    def _enter(self, b: Builder, place: Operand, worth: Operand, length: Operand) -> None:
        b.store(self.worths, place, worth)
        b.store(self.lengths, place, length)
        b.copy(self.paths, place * self.space.depth, self._tree.path, 0, length)

    def _offer(self, b: Builder) -> None:
        """The tree's path takes the place of a longer way to the same position, or else of the worst plan."""
        kind, key, worth, length = b.parameters
        start, end = self._places(b, kind)
        place = b.variable(start)
        with b.count(start, end) as (plan, loop):
            same = b.eq(b.load(self._keys, plan), key)
            worse = b.load(self.worths, plan) < b.load(self.worths, place)
            place.set(b.select(same | worse, plan, place))
            b.jump_if(same, loop.done)
        with b.when(worth > b.load(self.worths, place)):
            b.store(self._keys, place, key)
            self._enter(b, place, worth, length)
            floor = b.variable(worth)
            with b.count(start, end) as (plan, _):
                floor.set(b.min(floor, b.load(self.worths, plan)))
            b.store(self._floors, kind, floor)

    def _meet(self, b: Builder) -> None:
        """Judge the plan that the tree has just reached, and list it where it belongs."""
        space, (seat, length) = self.space, b.parameters
        status, key, worth = b.load(STATUS), b.variable(-1), b.variable()
        over = b.eq(status, Status.OVER.value)
        at_rest = over | (b.eq(status, Status.HORIZON.value) if space.has_aim else 0)
        kind = b.select(at_rest & ~space.surprised(b, seat), _SETTLED, _OPEN)
        with b.block() as judged:
            with b.when(at_rest):
                worth.set(space.call(b, "judge", seat, 0) - length)
                b.jump(judged)
            key.set(space.call(b, "fingerprint"))
            entry, known = self._judged.find(b, key)
            with b.when(b.eq(known, 0)):
                self._judged.write(b, entry, key, space.call(b, "judge", seat, 0))
            worth.set(self._judged.read(b, entry) - length)
        space.contrast(b, points(worth))
        with b.when(worth > b.load(self._floors, kind)):
            with b.when(key < 0):
                key.set(space.call(b, "fingerprint"))
            space.call(b, "offer", kind, key, worth, length)
        with b.when(kind | over):  # a game may end on a hidden card without showing it
            start, end = self._places(b, _EVERY)
            b.store(self._open_met, 0, (met := b.load(self._open_met)) + 1)
            # Once the places are full, they hold a fair sample.
            place = start + b.select(met < end - start, met, below(b.hash(met, 0), met + 1))
            with b.when(place < end):
                self._enter(b, place, worth, length)
            with b.when(b.load(self._hurried) & b.eq(self._few(b), 0)):
                b.store(self._tree.deadline, 0, -1)
        b.give(worth)

    def _few(self, b: Builder) -> Operand:
        return b.load(self._open_met) <= b.load(self._most_open)

    def _allow(self, b: Builder, steps: Operand) -> Operand:
        b.store(self._tree.deadline, 0, b.load(self.space.spent) + steps * LEAF_STEPS)
        return steps

    def _walk(self, b: Builder, seat: Reg, deepest: Operand) -> Operand:
        """Whether it met every plan. It meets none if every answer leads round in a circle."""
        self.space.call(b, "empty", _EVERY)
        b.store(self._open_met, 0, 0)
        steps = self._allow(b, self.space.allowed(b, "walk"))
        walked = self._tree.call(b, "walk", seat, steps, deepest)
        return walked & b.ne(b.load(self.lengths) | b.load(self._open_met), 0)

    def _list(self, b: Builder) -> None:
        space, tree, (seat,) = self.space, self._tree, b.parameters
        b.store(self._starts, _OPEN, settled := space.allowed(b, "settled_plans"))
        b.store(self._starts, _EVERY, settled + space.allowed(b, "open_plans"))
        b.store(self._starts, _EVERY + 1, MOST_PLANS)
        space.call(b, "empty", _SETTLED)
        space.call(b, "empty", _OPEN)
        self._judged.clear(b)
        tree.call(b, "plant")
        answers, in_secret = tree.root_answers(b), b.load(space.secret)
        b.store(self._hurried, 0, in_secret)
        few = _FEW_PLANS if space.has_aim else _FEW_FOR_PLAYOUTS
        most_open = b.select(in_secret, space.allowed(b, "secret_plans"), few)
        b.store(self._most_open, 0, b.max(answers, most_open))
        walked = b.variable(self._walk(b, seat, space.depth))
        with b.when(walked & self._few(b)):
            b.give(space.call(b, "empty", _OPEN))
        # Where one guess cannot sort out the plans, each first answer enters as a plan too. That
        # is so with random playouts. Among secret choices only those enter, so that the last seat
        # fares just as the first does.
        with b.when(in_secret if space.has_aim else 1):
            b.store(self._hurried, 0, 0)
            with b.when(self._walk(b, seat, 1)):
                with b.when(in_secret):
                    space.call(b, "empty", _OPEN)
                b.give()
            walked.set(0)
        with b.when(b.eq(walked, 0)):
            self._climb(b, seat, answers)
        space.call(b, "empty", _EVERY)

    def _climb(self, b: Builder, seat: Reg, answers: Reg) -> None:
        tree, steps = self._tree, self.space.allowed(b, "climb")
        with b.when(answers > _FEW_ANSWERS):
            tree.call(b, "climb", seat, self._allow(b, steps), NOTHING)
        with b.when(answers <= _FEW_ANSWERS), b.count(0, answers) as (place, _):
            tree.call(b, "climb", seat, self._allow(b, steps // answers), b.load(tree.menus, place))
