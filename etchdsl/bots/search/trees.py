"""Two ways through the tree of one seat's own answers: try them all, or climb from plan to better plan."""

from collections.abc import Callable

from etchdsl import limits
from etchdsl.bots.search.workspace import LOWEST, WIDE, Memo, Workspace, below
from etchdsl.bots.search.worth import points
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reg
from etchdsl.machine.program import ASKED, MENU, MENU_SIZE, SEED

Leaf = Callable[[Builder, Reg, Operand], Operand]  # (builder, seat, the plan's length) gives the plan's worth

LEAF_STEPS = 4  # judging the plans may take this many times the steps allowed for finding them
_WHOLE = 2**30  # the whole tree, as a share
_LOOK_EVERY = 256  # steps between two looks at how much of the tree is left
_HOPELESS = 16  # merging saves much, so a walk gives up early only if it seems this many times too long
_SLIP = 16  # a climb also changes one answer in so many, besides the one that it meant to
_PATIENCE = 150  # tries without a gain, before a climb starts afresh


class Tree:
    """Adds these functions under a name. They leave any position in the state.

    plant()                          Take the position and MENU as the root.
    walk(seat, steps, deepest)       Reach every position, by its shortest plan. Gives 0 if the steps did not suffice.
    climb(seat, steps, first)        Change one answer of a plan at a time, and keep the change unless it is worse.
                                     All its plans start with `first`, unless that is NOTHING.

    Both stop at a horizon, at another seat's choice, and at a reveal unless `sees_on`. There they
    call the leaf, with the plan in `path`. They also give up once the steps spent, those of the
    leaves included, pass `deadline`. A walk that `widens` gets extra steps for the widest menu on its way.
    """

    def __init__(self, space: Workspace, name: str, sees_on: bool, widens: bool = False) -> None:
        self.space, self.name, self.sees_on, self.widens = space, name, sees_on, widens
        scratch = space.program.scratch
        self.path, self.deadline = scratch(space.depth), scratch()
        self.positions, self.met = space.shelf(space.depth), Memo(space.program, 13, 1)
        self.menus = scratch(2 * limits.MENU)  # those along the path, end to end
        self.ends = scratch(space.depth + 1)  # a menu starts where the last ends
        self.cursors = scratch(space.depth)

    def write(self, leaf: Leaf) -> None:
        define = self.space.define
        define(f"{self.name} plant", 0, lambda b: self._push(b, 0))
        define(f"{self.name} share", 1, lambda b: self._share(b, b.parameters[0]))
        define(f"{self.name} walk", 3, lambda b: self._walk(b, leaf))
        define(f"{self.name} climb", 3, lambda b: self._climb(b, leaf))

    def call(self, b: Builder, function: str, *arguments: Operand) -> Reg:
        return self.space.call(b, f"{self.name} {function}", *arguments)

    def root_answers(self, b: Builder) -> Reg:
        """How many there are. They stand at the start of `menus`."""
        return b.load(self.ends, 1)

    def _push(self, b: Builder, depth: Operand) -> None:
        start, size = b.load(self.ends, depth), b.load(MENU_SIZE)
        self.space.save(b, self.positions, depth)
        b.copy(self.menus, start, MENU, 0, size)
        b.store(self.cursors, depth, start)
        b.store(self.ends, depth + 1, start + size)

    def _goes_on(self, b: Builder, seat: Reg) -> Operand:
        asked = self.space.asks(b, seat)
        return asked if self.sees_on else asked & ~self.space.surprised(b, seat)

    def _late(self, b: Builder) -> Operand:
        return b.load(self.space.spent) > b.load(self.deadline)

    def _share(self, b: Builder, depth: Reg) -> None:
        """How much of the tree lies before the path, if every branch is like its neighbours."""
        done, part = b.variable(0), b.variable(_WHOLE)
        with b.count(0, depth + 1) as (level, _):
            start = b.load(self.ends, level)
            part.set(part // (b.load(self.ends, level + 1) - start))
            done.set(done + part * (b.load(self.cursors, level) - start - 1))
        b.give(done + part)

    def _walk(self, b: Builder, leaf: Leaf) -> None:
        space, (seat, allowed, deepest) = self.space, b.parameters
        depth, steps, in_place, widest = b.variable(0), b.variable(0), b.variable(1), b.variable(WIDE)
        self.met.clear(b)
        space.restore(b, self.positions)
        b.store(self.cursors, 0, 0)
        root = space.call(b, "fingerprint")
        self.met.write(b, self.met.find(b, root)[0], root, 0)
        with b.loop() as loop:
            cursor = b.load(self.cursors, depth)
            with b.when(b.eq(cursor, b.load(self.ends, depth + 1))):
                with b.when(b.eq(depth, 0)):
                    b.give(1)
                depth.set(depth - 1)
                b.jump(loop.again)
            b.store(self.cursors, depth, cursor + 1)
            steps.set(steps + 1)
            b.jump_if((steps > allowed) | self._late(b), loop.done)
            with b.when(b.eq(steps % _LOOK_EVERY, 0)):
                hopeless = steps * _WHOLE > self.call(b, "share", depth) * allowed * _HOPELESS
                b.jump_if(hopeless, loop.done)
            with b.when(b.eq(in_place, 0)):
                space.restore(b, self.positions, depth)
            in_place.set(0)
            b.store(self.path, depth, answer := b.load(self.menus, cursor))
            space.call(b, "step", answer)
            length = depth + 1
            with b.when(b.eq(self._goes_on(b, seat) & (length < deepest), 0)):
                leaf(b, seat, length)
                b.jump(loop.again)
            key = space.call(b, "fingerprint")
            entry, known = self.met.find(b, key)
            b.jump_if(known & (self.met.read(b, entry) <= length), loop.again)
            self.met.write(b, entry, key, length)
            b.jump_if(b.load(self.ends, length) + b.load(MENU_SIZE) > self.menus.size, loop.done)
            if self.widens:
                with b.when((more := b.load(MENU_SIZE) - widest) > 0):
                    widest.set(widest + more)
                    allowed.set(allowed + more)
                    b.store(self.deadline, 0, b.load(self.deadline) + more * LEAF_STEPS)
            self._push(b, length)
            depth.set(length)
            in_place.set(1)

    def _climb(self, b: Builder, leaf: Leaf) -> None:
        space, (seat, steps, first) = self.space, b.parameters
        sites, kept, kept_sites = (space.program.scratch(space.depth) for _ in range(3))
        best, kept_length, stale = b.variable(LOWEST), b.variable(0), b.variable(0)
        dice = b.variable(b.hash(b.load(self.positions, SEED.start), first))
        fixed = b.ne(first, NOTHING)
        with b.loop() as tries:
            space.restore(b, self.positions)
            b.copy(MENU, 0, self.menus, 0, self.root_answers(b))
            b.store(MENU_SIZE, 0, self.root_answers(b))
            dice.set(b.hash(dice, 0))
            changed = fixed + below(dice, kept_length - fixed)
            length, unused = b.variable(0), b.variable(0)
            with b.loop() as answers:
                dice.set(b.hash(dice, 0))
                site, size = b.load(ASKED), b.load(MENU_SIZE)
                answer = b.variable(b.load(MENU, place := below(dice, size)))
                # The kept plan's answer to the same question, even if other questions have come or
                # gone before it.
                with b.count(unused, kept_length) as (old, search), b.when(b.eq(b.load(kept_sites, old), site)):
                    unused.set(old + 1)
                    before = b.load(kept, old)
                    with b.when(b.eq(length, changed)):
                        answer.set(b.select(b.eq(answer, before), b.load(MENU, (place + 1) % size), answer))
                        b.jump(search.done)
                    with b.when((dice >> 40) % _SLIP), b.when(space.call(b, "offered", before)):
                        answer.set(before)
                    b.jump(search.done)
                answer.set(b.select(fixed & b.eq(length, 0), first, answer))
                b.store(self.path, length, answer)
                b.store(sites, length, site)
                space.call(b, "step", answer)
                length.set(length + 1)
                b.jump_unless(self._goes_on(b, seat) & (length < space.depth), answers.done)
            worth = points(leaf(b, seat, length))
            stale.set(b.select(worth > best, 0, stale + 1))
            with b.when(worth >= best):
                best.set(worth)
                kept_length.set(length)
                b.copy(kept, 0, self.path, 0, length)
                b.copy(kept_sites, 0, sites, 0, length)
            with b.when(stale > _PATIENCE):
                best.set(LOWEST)
                kept_length.set(0)
            steps.set(steps - length)
            b.jump_if((steps <= 0) | self._late(b) | fixed & b.eq(length, 1), tries.done)
