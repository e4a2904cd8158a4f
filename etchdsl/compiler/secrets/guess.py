"""Lower `guess`: a position that a seat cannot tell from this one, and that owes nothing to its secrets.

Mostly a seat has nothing to wonder about but which cards lie where, and a fresh deal will do.
Where the rules have kept or done something hidden, the game is played again. Should that find
nothing in time, the guess is a rough one: a fresh deal, with each secret made up on its own.
"""

from etchdsl.compiler import entries
from etchdsl.compiler.layout import UNSETTLED, Cell
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import deals, replay, wondering
from etchdsl.compiler.secrets.diary import GIVEN_UP, Diaries
from etchdsl.language.checked import Counter
from etchdsl.language.secrecy import QUEUE
from etchdsl.language.types import Base
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reach, Reg
from etchdsl.machine.program import PLAYERS, QUEUE_USED, STATUS, Status

GUESS, LAID_OUT, TAKE_OVER = "guess", "laid out", "take over"
TOO_ROUGH = "too rough"  # (seat) whether a rough guess would keep one of the secrets


def write(plan: Plan) -> None:
    b = Builder(GUESS, 3)
    seat, seed, thorough = b.parameters
    if plan.secrecy.needs_replay:
        with b.when(b.call(wondering.who(plan)) >> seat & 1):
            replay.clear_samples(plan, b)
            is_asking = b.eq(b.load(STATUS), Status.ASKING.value)
            with b.when(is_asking), b.when(b.call(replay.search(plan), seat, seed, thorough)):
                b.give(1)
            b.call(deals.deal_afresh(plan), seat, seed, Reach.SECRET_LIST.value)
            b.call(_make_up(plan), seat, seed)
            b.give(0)
        _write_too_rough(plan)
        _write_laid_out(plan)
        _write_take_over(plan)
    b.call(deals.deal_afresh(plan), seat, seed, Reach.SECRET.value)
    plan.program.add(b.finish(1))


def _write_too_rough(plan: Plan) -> None:
    b = Builder(TOO_ROUGH, 1)
    plan.program.add(b.finish(b.call(wondering.of_the_course(plan)) >> b.parameters[0] & 1))


def _write_laid_out(plan: Plan) -> None:
    """What an example gives was never dealt, so a replay deals it here."""
    b, diaries = Builder(LAID_OUT), Diaries.of(plan)
    b.call(replay.restart(plan))
    with b.when(guesser := b.load(diaries.guesser)):
        seed = b.hash(b.load(diaries.seed), 1)
        b.call(deals.deal_afresh(plan), guesser - 1, seed, Reach.SECRET.value)
        replay.clear_samples(plan, b)
        b.call(_make_up(plan), guesser - 1, seed)
    plan.program.add(b.finish())


def _write_take_over(plan: Plan) -> None:
    """The game goes on from a guess, which only the diary of the seat that guessed still fits."""
    b = Builder(TAKE_OVER, 1)
    with b.count(0, plan.layout.seats) as (seat, _), b.when(b.ne(seat, b.parameters[0])):
        b.store(Diaries.of(plan).lengths, seat, GIVEN_UP)
    plan.program.add(b.finish())


@routine(2)
def _make_up(plan: Plan, b: Builder, seat: Reg, seed: Reg) -> None:
    """Each secret becomes what it was in the best replay, or else any value that it could hold."""
    layout = plan.layout

    def is_unknown(word: Operand) -> Operand:
        return b.call(wondering.doubters(plan), word) >> seat & 1

    def sample(slot: Operand, otherwise: Operand) -> Operand:
        kept = b.load(plan.samples, slot)
        return b.select(b.eq(kept, UNSETTLED), otherwise, kept)

    for counter in layout.shown_to:
        cells = layout.counters[counter]
        with b.count(0, cells.size) as (owner, _):
            slot = owner + layout.slot(counter)
            with b.when(is_unknown(b.load(layout.slots, slot))):
                made_up = _any_value(plan, b, counter, b.hash(seed, -2 - cells.start - owner))
                b.store(cells, owner, sample(slot, made_up))
    for cells, tag in plan.program.card_cells:
        if tag.slot >= 0:
            with b.when(is_unknown(b.load(layout.slots, tag.slot))), b.count(0, cells.size) as (index, _):
                cell = b.load(cells, index)
                with b.when(b.ne(cell, UNSETTLED) & (b.ne(cell, NOTHING) | int(cells.size == 1))):
                    b.store(cells, index, sample(tag.slot, 0))
    with b.count(0, b.load(QUEUE_USED)) as (index, _), b.when(is_unknown(b.load(layout.queue_words, index))):
        b.store(layout.queue, index, 0)
    b.call(entries.find_affected(plan))
    for waiting in (QUEUE, *((QUEUE, reaction.moment) for reaction in plan.rules.waiting)):
        if plan.secrecy.is_secret(waiting):  # even that a reaction waits would tell something
            with b.when(is_unknown(b.load(layout.slots, layout.slot(waiting)))):
                lasts = plan.program.constants([each.effect is not None for each in layout.reactions])
                with entries.each_entry(b, plan) as (entry, other):
                    b.jump_if(b.load(lasts, b.load(layout.queue, entry + Cell.REACTION)), other)
                    b.jump_if(b.eq(b.load(layout.queue, entry + Cell.STATE), entries.RUNNING), other)
                    b.store(layout.queue, entry + Cell.STATE, entries.SPENT)
                b.call(entries.drop(plan), entries.SPENT, 0)


def _any_value(plan: Plan, b: Builder, counter: Counter, dice: Reg) -> Operand:
    low, high = counter.least or 0, counter.most or 0
    match counter.type.base:
        case Base.FLAG:
            return dice & 1
        case Base.PLAYER:
            return dice % b.load(PLAYERS)
        case Base.KIND:
            return dice % plan.tables.size(counter.type)
    return dice % (high - low + 1) + low
