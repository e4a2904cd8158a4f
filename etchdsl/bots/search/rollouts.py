"""Judge the end of a plan, on one guess, by playing on from it."""

from collections.abc import Mapping
from functools import partial

from etchdsl.bots.search.trees import Tree
from etchdsl.bots.search.workspace import LOWEST, STUCK, Workspace, below
from etchdsl.compiler.tables import MASK_BITS
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reg
from etchdsl.machine.program import (
    ASKED,
    AUTO,
    BLIND,
    CHOICES,
    DICE,
    MENU,
    MENU_SIZE,
    PHASE,
    PLAYERS,
    SEAT,
    SEED,
    STATUS,
    STRATEGY,
    Status,
)

_MOST_TURNS = 200  # in one rollout, in case no horizon comes
_MOST_DRAWS = 8  # for an answer that does not give up. There may be none
_AUTO_BITS = 2  # an answer that does not pause costs about a quarter of a step


def write_judge(space: Workspace, ways_to_give_up: Mapping[int, int]) -> None:
    """Adds `judge(seat, beyond)`, which gives a worth. MENU must be filled, and the position is used up."""
    if not space.has_aim:
        space.define("judge", 2, partial(_play_out, space, ways_to_give_up))
        return
    _write_greedy(space)
    space.define("roll out", 2, partial(_roll_out, space))
    space.define("judge", 2, partial(_recall, space))


def _play_out(space: Workspace, ways_to_give_up: Mapping[int, int], b: Builder) -> None:
    """With no aim to go by, everyone answers at random to the end of the game."""
    status = b.load(STATUS)
    b.store(CHOICES, 0, 0)
    with b.when(b.ne(status, STUCK)):
        b.store(DICE, 0, b.load(SEED))
        b.store(AUTO, 0, 0 if ways_to_give_up else -1)
        b.store(BLIND, 0, 1)
        space.call(b, "step", NOTHING)
        if ways_to_give_up:
            _play_on(space, ways_to_give_up, b)
            space.spend(b, 0 - b.load(CHOICES))  # its answers are charged below, or a race would get few guesses
        b.store(AUTO, 0, 0)
        b.store(BLIND, 0, 0)
        space.spend(b, b.load(CHOICES) >> _AUTO_BITS)
    b.give(space.call(b, "worth", b.parameters[0]))


def _play_on(space: Workspace, ways_to_give_up: Mapping[int, int], b: Builder) -> None:
    """But nobody gives up. Against players who fold at random, a raise would pay with any hand."""
    by_site = space.program.constants([ways_to_give_up.get(site, 0) for site in range(space.branches.size)])
    with b.loop() as loop:
        b.jump_unless(b.eq(b.load(STATUS), Status.ASKING.value), loop.done)
        site, answer, dice = b.load(ASKED), b.variable(), b.hash(b.load(SEED), b.load(CHOICES))
        with b.count(0, _MOST_DRAWS) as (draw, draws):
            answer.set(b.load(MENU, below(b.hash(dice, draw), b.load(MENU_SIZE))))
            branch = b.min(answer % b.load(space.branches, site), MASK_BITS)
            b.jump_unless(b.load(by_site, site) >> branch & 1, draws.done)
        space.call(b, "step", answer)


def _write_greedy(space: Workspace) -> None:
    """Adds `greedy()`: the seat that is asked plays its best plan for this guess."""
    tree = Tree(space, "inner", sees_on=space.has_horizon)
    best, position = space.program.scratch(), space.shelf()

    def leaf(b: Builder, seat: Reg, length: Operand) -> Operand:
        worth = space.call(b, "worth", seat)
        with b.when(worth > b.load(best)):
            b.store(best, 0, worth)
            space.save(b, position)
        return worth

    tree.write(leaf)
    with space.function("greedy") as b:
        seat = b.load(SEAT)
        b.store(best, 0, LOWEST)
        b.store(tree.deadline, 0, -LOWEST)
        tree.call(b, "plant")
        walked = tree.call(b, "walk", seat, space.allowed(b, "inner_walk"), space.depth)
        with b.when(b.eq(walked, 0) | b.eq(b.load(best), LOWEST)):
            tree.call(b, "climb", seat, space.allowed(b, "inner_climb"), NOTHING)
        space.restore(b, position)


def _roll_out(space: Workspace, b: Builder) -> None:
    """Everyone plays greedily. Without a horizon, each player's turn counts as one."""
    seat, beyond = b.parameters
    has_horizon, listed = space.has_horizon, b.variable(1)
    era, last_worth = b.variable(NOTHING), b.variable()
    if not has_horizon:
        beyond.set(beyond * b.load(PLAYERS))
    with b.count(0, _MOST_TURNS) as (turn, turns):
        status = b.load(STATUS)
        b.jump_if(b.eq(status, Status.OVER.value) | b.eq(status, STUCK), turns.done)
        with b.when(b.eq(status, Status.HORIZON.value) if has_horizon else 1):
            # A hint may use another scale in another part of the game, so a rollout stays in one.
            if has_horizon and not space.is_learnt:
                with b.when(b.ne(era, NOTHING) & b.ne(era, b.load(PHASE))):
                    b.give(last_worth)
                b.jump_if(b.eq(beyond, 0), turns.done)
                era.set(b.load(PHASE))
                last_worth.set(space.call(b, "worth", seat))
            b.jump_if(b.eq(beyond, 0), turns.done)
            beyond.set(beyond - 1)
        with b.when(b.eq(listed, 0) | b.eq(status, Status.HORIZON.value)):
            space.call(b, "step", NOTHING)
            listed.set(1)
            b.jump_if(b.ne(b.load(STATUS), Status.ASKING.value), turns.again)
        # A search would answer the others' secrets as if it knew them.
        with b.when(b.load(space.secret)):
            place = below(b.hash(b.load(SEED), turn), b.load(MENU_SIZE))
            space.call(b, "step", b.load(MENU, place))
            b.jump(turns.again)
        space.call(b, "greedy")
        listed.set(0)
    b.give(space.call(b, "worth", seat))


def _recall(space: Workspace, b: Builder) -> None:
    """The choices of one turn meet the same rollouts again and again.

    One that is recalled is charged its steps all the same, so that an answer never depends on
    earlier searches.
    """
    (seat, beyond), memo = b.parameters, space.rollouts
    b.store(CHOICES, 0, 0)
    with b.when(b.ne(b.load(STATUS), Status.ASKING.value) & b.eq(beyond, 0)):
        b.give(space.call(b, "worth", seat))
    key = space.call(b, "fingerprint")
    budget = space.allowed(b, "inner_walk"), space.allowed(b, "inner_climb")
    for part in (b.load(SEED), b.load(STRATEGY), seat, beyond, *budget):
        key = b.hash(key, part)
    entry, known = memo.find(b, key)
    with b.when(known):
        space.spend(b, memo.read(b, entry, 1))
        b.give(memo.read(b, entry))
    before = b.load(space.spent)
    b.store(BLIND, 0, int(space.has_horizon))  # such a rollout heeds no reveal
    worth = space.call(b, "roll out", seat, beyond)
    b.store(BLIND, 0, 0)
    memo.write(b, entry, key, worth, b.load(space.spent) - before)
    b.give(worth)
