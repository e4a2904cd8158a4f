"""Find a game that would have shown a seat just what its diary holds.

A try deals the seat's anchor afresh and plays on from it. The answers and rolls that the seat
heard are given again, and the others are made up. Where another card turns up than the one that
it saw, the two are swapped in the deal that they came from, and the try starts over. Any other
difference calls for new genes, and once those seem hopeless, for small changes to the best so far.

A replay reads nothing but the anchor and the diary, so it cannot carry a secret over.
"""

from collections.abc import Callable

from etchdsl.compiler import sites
from etchdsl.compiler.layout import UNSETTLED
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import deals, diary, masks, wondering
from etchdsl.compiler.secrets.diary import DECISIONS, GIVEN_UP, KIND_BITS, ROOM, SWAPS, Diaries, Kind, tag
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import CHANNELS, NOTHING, Op, Operand, Reach, Reg, Region, Space
from etchdsl.machine.program import (
    ASKED,
    AUTO,
    BLIND,
    CHOICES,
    MENU,
    MENU_SIZE,
    PLAYERS,
    SEAT,
    STOP_AT_HORIZON,
    STRATEGY,
    Channel,
    Status,
)

_WORK = 60_000  # for one guess, counted in entries met. It takes a few milliseconds
_HASTY_WORK = 600  # enough to settle the secrets of the opening, such as who has which role
_TRY_WORK, _ANSWER_WORK = 20, 4
_FRESH_SHARE = 3  # for this part of the work, new genes keep the guess free of any bias
_STUBBORN = 8  # swaps in a row that may fail to get further
_ROLLS = 40  # so many times more are allowed to a roll
_LOOK_AHEAD = 16  # entries, for cards that were seen together


def _state(plan: Plan) -> Region:
    return Region(Space.STATE, 0, len(plan.program.opening))


def _anchors(plan: Plan) -> Region:
    return plan.scratch("anchors", _state(plan).size * plan.layout.seats)


def _allowed(plan: Plan) -> Region:
    """The work that is left for this guess."""
    return plan.scratch("work", 1)


def _best_genes(plan: Plan) -> Region:
    return plan.scratch("best genes", Diaries.of(plan).genes.size)


def _of_choice(plan: Plan, b: Builder, figure: Callable[[sites.Choice], int]) -> Reg:
    """Of the one that is asked."""

    def table() -> Region:
        cells = [figure(site) if isinstance(site, sites.Choice) else 0 for site in plan.sites]
        return plan.program.constants(cells)

    return b.load(plan.once(figure, table), b.load(ASKED))


def _topic(choice: sites.Choice) -> int:
    return diary.topic(choice.prompt)


def _options(choice: sites.Choice) -> int:
    return len(choice.options)


def _cycle(choice: sites.Choice) -> int:
    return choice.span * diary.HEARD


def _span(choice: sites.Choice) -> int:
    """0 if its answers go by place."""
    by_place = any(option.by_place for option in choice.options)
    return 0 if by_place else choice.span


# While the game is played


@routine(1)
def anchor(plan: Plan, b: Builder, seats: Reg) -> None:
    diaries, state = Diaries.of(plan), _state(plan)
    with b.when(b.eq(b.load(diaries.guesser), 0)), b.bits(seats & masks.everyone(b)) as (seat, _):
        b.copy(_anchors(plan), seat * state.size, state, 0, state.size)
        b.store(diaries.lengths, seat, 0)


@routine(1)
def checkpoint(plan: Plan, b: Builder, newly_asked: Reg) -> None:
    """At a pause, when all that the rules keep lies in the state."""
    with b.when(newly_asked):
        question = b.variable(b.hash(b.call(diary.digest(plan), b.load(SEAT)), _of_choice(plan, b, _topic)))
        with b.count(0, b.load(MENU_SIZE)) as (index, _):
            question.set(b.hash(question, b.load(MENU, index)))
        b.call(diary.hear(plan), 1 << b.load(SEAT), tag(Kind.VIEW), question)
    with b.when(b.eq(b.load(Diaries.of(plan).guesser), 0)):
        b.call(anchor(plan), ~b.call(wondering.who(plan)))


@routine(0)
def align(plan: Plan, b: Builder) -> Operand:
    """In a replay, make each card that was seen the very copy that it was. Gives whether any changed."""
    diaries, changed = Diaries.of(plan), b.variable(0)
    with b.when(b.load(diaries.guesser)):
        for stock in (stock for stock in plan.layout.stocks.values() if stock.has_copies):
            (moved, becomes), count = deals.swap_space(plan), b.variable(0)
            with b.count(0, stock.size) as (card, _):
                b.store(becomes, card, new := b.load(diaries.becomes, card + stock.first_card))
                b.store(diaries.becomes, card + stock.first_card, card)
                b.store(moved, count, card)
                count.set(count + b.ne(new, card))
            with b.when(count):
                b.call(deals.swap(plan, stock), count, Reach.KNOWN.value)
                for column in (diaries.dealt, diaries.dealt_as):
                    deals.swap_column(plan, b, stock, count, column, stock.first_card)
                changed.set(1)
    return changed


# Guessing


@routine(3)
def search(plan: Plan, b: Builder, seat: Reg, seed: Reg, thorough: Reg) -> Operand:
    """Gives 1 with the state at the end of a game that fits.

    After 0 the state is as it was, and the samples are those of the game that fitted longest.
    """
    diaries, state = Diaries.of(plan), _state(plan)
    length = b.load(diaries.lengths, seat)
    with b.when(b.eq(length, GIVEN_UP)):
        b.give(0)
    real, driving = plan.scratch("real", state.size), Region(Space.SCRATCH, 0, MENU.start + MENU.size)
    kept, in_use = plan.scratch("driving", driving.size), b.load(MENU_SIZE) + MENU.start
    b.copy(real, 0, state, 0, state.size)
    b.copy(kept, 0, driving, 0, in_use)
    with b.when(b.ne(b.load(SEAT), seat)):  # the diary does not end with the present table
        b.store(diaries.tags, seat * ROOM + length, tag(Kind.LAST_VIEW))
        b.store(diaries.values, seat * ROOM + length, b.call(diary.digest(plan), seat))
        b.store(diaries.lengths, seat, length + 1)
    for cell in (AUTO, BLIND, STOP_AT_HORIZON, STRATEGY):
        b.store(cell, 0, 0)
    b.store(CHANNELS, 0, (Channel.SECRETS | Channel.DIARY).value)
    b.store(diaries.guesser, 0, seat + 1)
    b.store(_allowed(plan), 0, b.select(thorough, _WORK, _HASTY_WORK))
    found = b.call(_evolve(plan), seat, seed)
    with b.when(b.eq(found, 0)):
        b.call(_take_samples(plan), seat)
    b.store(diaries.guesser, 0, 0)
    b.store(diaries.lengths, seat, length)
    b.copy(driving, 0, kept, 0, in_use)
    b.store(CHOICES, 0, b.load(real, CHOICES.start))
    with b.when(b.eq(found, 0)):
        b.copy(state, 0, real, 0, state.size)
    return found


@routine(2)
def _evolve(plan: Plan, b: Builder, seat: Reg, seed: Reg) -> Operand:
    diaries, work, best_genes = Diaries.of(plan), _allowed(plan), _best_genes(plan)
    dice, best, reached, stuck = b.variable(seed), b.variable(-1), b.variable(-1), b.variable(0)
    whole = b.load(work)
    b.call(_new_genes(plan), dice)
    with b.loop() as tries:
        with b.when(b.call(_try(plan), seat)):
            b.give(1)
        cursor = b.load(diaries.cursor)
        with b.when(cursor >= best):
            best.set(cursor)
            b.copy(best_genes, 0, diaries.genes, 0, best_genes.size)
        b.store(work, 0, left := b.load(work) - cursor - _TRY_WORK)
        b.jump_if(left < 0, tries.done)
        dice.set(b.hash(dice, 0))
        stuck.set(b.select(cursor > reached, 0, stuck + 1))
        reached.set(b.max(reached, cursor))
        with b.when(stuck < _STUBBORN * _ROLLS):
            steered = b.call(_steer(plan), dice, stuck)
            b.jump_if(b.eq(steered, 2) | b.ne(steered, 0) & (stuck < _STUBBORN), tries.again)
        reached.set(-1)
        with b.when(((whole - left) * _FRESH_SHARE < whole) | (b.load(best_genes, 1) + 2 >= SWAPS)):
            b.call(_new_genes(plan), dice)
            b.jump(tries.again)
        b.copy(diaries.genes, 0, best_genes, 0, best_genes.size)
        b.call(_mutate(plan), dice)
        with b.when(dice >> 50 & 1):
            b.call(_mutate(plan), b.hash(dice, 1))
    return 0


def clear_samples(plan: Plan, b: Builder) -> None:
    with b.count(0, plan.samples.size) as (slot, _):
        b.store(plan.samples, slot, UNSETTLED)


@routine(1)
def _take_samples(plan: Plan, b: Builder, seat: Reg) -> None:
    layout, genes = plan.layout, Diaries.of(plan).genes
    b.copy(genes, 0, _best_genes(plan), 0, genes.size)
    b.call(_try(plan), seat)
    for counter in layout.shown_to:
        with b.count(0, layout.owners(counter)) as (owner, _):
            slot, value = owner + layout.slot(counter), b.load(layout.counters[counter], owner)
            b.store(plan.samples, slot, b.select(b.load(layout.slots, slot), value, UNSETTLED))


@routine(1)
def _new_genes(plan: Plan, b: Builder, dice: Reg) -> None:
    diaries = Diaries.of(plan)
    b.store(diaries.seed, 0, b.hash(dice, 2))
    b.store(diaries.swap_count, 0, 0)
    b.copy(diaries.salts, 0, plan.program.constants([0] * DECISIONS), 0, DECISIONS)


@routine(1)
def _try(plan: Plan, b: Builder, seat: Reg) -> Operand:
    diaries, state, work = Diaries.of(plan), _state(plan), _allowed(plan)
    b.copy(state, 0, _anchors(plan), seat * state.size, state.size)
    for cell in (diaries.cursor, diaries.differs, diaries.decisions, diaries.deals):
        b.store(cell, 0, 0)
    for stock in plan.layout.stocks.values():
        with b.count(stock.first_card, stock.first_card + stock.size) as (card, _):
            b.store(masks.looked_at(plan), card, 0)
            b.store(diaries.dealt, card, 0)
            b.store(diaries.dealt_as, card, card)
            b.store(diaries.becomes, card, card - stock.first_card)
    b.call(deals.deal_afresh(plan), seat, b.load(diaries.seed), Reach.SECRET.value)
    answer = b.variable(NOTHING)
    with b.loop() as loop:
        status = b.result(Op.TRY, (answer,), "run")
        b.jump_if(b.ne(status, Status.ASKING.value) | b.load(diaries.differs), loop.done)
        b.increase(work, 0, -_ANSWER_WORK)
        expected, value = diaries.next_entry(b)
        with b.when(b.eq(expected, tag(Kind.LAST_VIEW))) as earlier:
            b.jump_if(b.ne(b.call(diary.digest(plan), seat), value), earlier)
            b.give(1)
        with b.when(expected < 0):
            b.give(b.eq(b.load(SEAT), seat))
        b.jump_if(b.load(diaries.decisions) > ROOM, loop.done)  # unheard choices might go on for ever
        answer.set(b.call(_answer(plan)))
    return 0


@routine(0)
def _answer(plan: Plan, b: Builder) -> Operand:
    """The one that the guesser heard, or else a made-up one that fits what it heard next."""
    diaries = Diaries.of(plan)
    topic, options, span = (_of_choice(plan, b, figure) for figure in (_topic, _options, _span))
    about = topic + b.load(SEAT)
    expected, value = diaries.next_entry(b)
    heard_branch = b.eq(expected, tag(Kind.BRANCH, about))
    with b.when(b.eq(expected, tag(Kind.ANSWER, about))), b.count(0, b.load(MENU_SIZE)) as (index, loop):
        b.jump_if(b.ne(b.load(MENU, index), value), loop.again)
        b.give(value)
    dice, chosen, best = b.call(diary.dice(plan)), b.variable(b.load(MENU)), b.variable(-1)
    cycle = b.select(value < options, options, _of_choice(plan, b, _cycle))
    following, card = diaries.next_entry(b, heard_branch)
    # A card that is seen straight after a choice is most likely the one that was chosen.
    led = b.eq(following & (1 << KIND_BITS) - 1, Kind.CARD.value) & b.ne(dice >> 40 & 15, 0)
    with b.count(0, b.load(MENU_SIZE)) as (index, loop):
        answer = b.load(MENU, index)
        b.jump_if(heard_branch & b.ne(answer % cycle, value % cycle), loop.again)
        luck = b.variable(b.hash(dice, answer) >> 1)
        with b.when(led):
            subject = b.select(span, answer // b.max(span, 1), b.load(diary.menu_cards(plan), index))
            with b.when(b.eq(subject, card)):
                b.give(answer)
            # Failing that, one from the same deal can be swapped for it without undoing what was seen.
            first = following >> KIND_BITS
            with b.when((subject >= 0) & (subject + first < diaries.dealt.size)):
                same_deal = b.eq(b.load(diaries.dealt, subject + first), b.load(diaries.dealt, card + first))
                luck.set(luck + (same_deal << 61))
        with b.when(luck > best):
            best.set(luck)
            chosen.set(answer)
    return chosen


def _add_swap(plan: Plan, b: Builder, one: Operand, other: Operand) -> None:
    """In the latest deal that both cards can have been in."""
    diaries = Diaries.of(plan)
    with b.when((count := b.load(diaries.swap_count)) < SWAPS):
        deal = b.max(b.min(b.load(diaries.dealt, one), b.load(diaries.dealt, other)), 0)
        for side, cell in enumerate((deal, b.load(diaries.dealt_as, one), b.load(diaries.dealt_as, other))):
            b.store(diaries.swaps, count * 3 + side, cell)
        b.store(diaries.swap_count, 0, count + 1)


def _salt(plan: Plan, b: Builder, decision: Operand, dice: Operand) -> None:
    b.store(Diaries.of(plan).salts, decision % DECISIONS, dice)


@routine(2)
def _steer(plan: Plan, b: Builder, dice: Reg, stuck: Reg) -> Operand:
    """If the wrong card turned up, change what led to it.

    Gives 0 if not, and 2 if many tries may be needed.
    """
    diaries = Diaries.of(plan)
    expected, wanted = diaries.next_entry(b)
    is_card = b.eq(expected & (1 << KIND_BITS) - 1, Kind.CARD.value)
    with b.when(b.eq(b.load(diaries.differs) & is_card & (b.load(diaries.got) >= 0), 0)):
        b.give(0)
    first_card = expected >> KIND_BITS
    got = b.load(diaries.got) + first_card
    with b.when((deal := b.load(diaries.dealt, got)) < 0):  # it was rolled, which only luck can mend
        _salt(plan, b, -1 - deal, dice)
        b.give(2)
    with b.when(stuck):
        with b.when(b.ne(b.load(diaries.decisions), 0) & dice >> 41):
            _salt(plan, b, b.load(diaries.decisions) - 1, dice)
            b.give(1)
        # Perhaps the card is there, and what is missing is one that was seen with it.
        with b.count(1, _LOOK_AHEAD) as (ahead, loop):
            later, card = diaries.next_entry(b, ahead)
            b.jump_if(b.ne(later, expected), loop.done)
            wanted.set(b.select(b.hash(dice, ahead) % (ahead + 1), wanted, card))
    _add_swap(plan, b, got, wanted + first_card)
    return 1


@routine(1)
def _mutate(plan: Plan, b: Builder, dice: Reg) -> None:
    """Make one hidden decision again, or swap a hidden card that the rules have looked at."""
    diaries, chosen, candidates = Diaries.of(plan), b.variable(-1), b.variable(0)
    with b.count(0, diaries.dealt.size) as (card, _), b.when(b.load(masks.looked_at(plan), card)):
        candidates.set(candidates + 1)
        chosen.set(b.select(b.hash(dice, card) % candidates, chosen, card))
    decisions = b.load(diaries.decisions)
    with b.when(b.ne(decisions, 0) & ((chosen < 0) | dice >> 42)):
        back = b.select(dice >> 43 & 1, b.min(decisions, 3), decisions)  # the latest are the likeliest
        _salt(plan, b, decisions - 1 - dice % back, dice)
        b.give()
    for stock in (stock for stock in plan.layout.stocks.values() if stock.size):
        with b.when((chosen >= stock.first_card) & (chosen < stock.first_card + stock.size)):
            _add_swap(plan, b, chosen, dice % stock.size + stock.first_card)


@routine(0)
def restart(plan: Plan, b: Builder) -> None:
    """Once an example has laid out its position, nothing that came before counts as shown."""
    diaries = Diaries.of(plan)
    for cell in (diaries.cursor, diaries.differs):
        b.store(cell, 0, 0)
    with b.when(b.eq(b.load(diaries.guesser), 0)), b.count(0, b.load(PLAYERS)) as (seat, _):
        b.store(diaries.lengths, seat, 0)
