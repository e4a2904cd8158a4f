"""Lower `choose`: list the answers, then take the only one, pick one at random, or pause to ask."""

from etchdsl import limits
from etchdsl.compiler import guard, sites, strategies
from etchdsl.compiler.answers import site_of
from etchdsl.compiler.code import HIGHEST, Fault
from etchdsl.compiler.doubts import Doubts
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.labels import describe
from etchdsl.compiler.menus import Listing
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.proving import note_proofs
from etchdsl.compiler.routines import routine
from etchdsl.compiler.secrets import diary, hearing, masks
from etchdsl.compiler.subjects import Picking
from etchdsl.language import checked
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Op, Operand, Reg
from etchdsl.machine.program import (
    ASKED,
    AUTO,
    CHOICES,
    DARK,
    DICE,
    MENU,
    MENU_SIZE,
    SEAT,
    STATUS,
    UNASKED,
    UNFORESEEN,
    Channel,
    Status,
)

NO_ANSWER = Fault("this choice has no answer", 'Ask first whether there is one, or add a way out, such as or "Pass".')
TOO_FEW = Fault(
    "this choice takes more things than there are to choose",
    "To take as many as there are, write the number as in `min(2, count(hand))`. Or write `up to`.",
)
TOO_LONG = Fault(f"the game has gone on for {limits.CHOICES:,} choices", "Add a rule that ends a game which drags on.")


class Asking(Listing):
    """Afterwards, DARK holds the seats that do not know which branch was taken."""

    def __init__(self, code: Expressions, menu: checked.Menu, picking: Picking | None = None) -> None:
        super().__init__(code, menu, picking)
        self._covered = hearing.latest_covered(code.plan)

    def ask(self) -> Reg:
        b = self.b
        answer = self._ask_until_right(self.doubts) if self.doubts else self._ask_once(b.variable(NOTHING))
        note_proofs(self, answer)
        if self.blind_picks:
            b.increase(self.blind_picks, 0, 1)
        return answer

    def _ask_until_right(self, doubts: Doubts) -> Reg:
        b = self.b
        with b.loop() as loop:
            doubts.given.set(NOTHING)
            self._ask_once(doubts.given)
            b.jump_unless(doubts.is_wrong, loop.done)
            doubts.ask_again()
        doubts.end()
        return doubts.given

    def pick(self) -> Operand:
        """The thing chosen, or NOTHING if the player declines."""
        answer, subject = self.ask(), self.b.variable(NOTHING)
        with self.b.when(self.b.eq(answer & 1, 0) if len(self.coding.entries) > 1 else 1):
            subject.set(self.subject(0, answer))
        self.cover_subject()
        return subject

    def cover_subject(self) -> None:
        """Add to DARK the seats that do not know what the answer is about."""
        subjects = (variable for branch in self.branches for variable in branch.variables)
        if any(self.code.hideable(subject.type) for subject in subjects):
            self.code.track(hearing.cover)

    def _ask_once(self, answer: Reg) -> Reg:
        code, b, place, plan = self.code, self.b, self.menu.place, self.code.plan
        site = plan.site(site_of(plan, self.coding))
        needs_listing = int(bool(self.doubts or self.places))  # to know what the answer means
        told = b.label()
        with b.loop() as loop:  # A paused state holds no menu, so it is listed again for whoever needs it.
            code.note(Channel.TEXT, sites.Listing())
            code.track(masks.begin)
            bits = self.list_answers()
            code.check(b.load(CHOICES), 0, limits.CHOICES, place, TOO_LONG)
            open_ways = self._open_ways()
            b.jump_if(b.ne(answer, NOTHING), loop.done)
            code.check(self.size, 1, HIGHEST, place, TOO_FEW if self.picking else NO_ANSWER)
            place_in_menu = b.call(decide(plan), open_ways)
            # Whoever follows every line also hears the words of a choice that is not asked.
            with code.if_listening(Channel.TEXT), b.block() as silent:
                b.jump_unless((place_in_menu < 0) | b.listening(Channel.LINES.value), silent)
                describe(self)
            with b.when(place_in_menu >= 0) as pausing:
                if code.secrecy.needs_replay:
                    b.jump_if(b.listening(Channel.DIARY.value), pausing)
                if bits is None:
                    answer.set(b.load(MENU, place_in_menu))
                else:
                    answer.set(b.call(nth_bit(plan), bits, place_in_menu))
                b.jump(loop.again if needs_listing else loop.done)
            answer.set(self._pause(site, bits, place_in_menu))
            wants_menu = b.eq(answer, NOTHING) | b.listening(Channel.CHOICES.value)
            b.jump_if(wants_menu | needs_listing, loop.again)
            if code.secrecy.needs_replay:
                # It may have been forced, which matters to those who do not know how play came here.
                with code.if_listening(Channel.DIARY):
                    b.jump_if(b.call(masks.lost(plan), 0), loop.again)
            self._find_parts(answer)
            with code.if_listening(Channel.SECRETS):
                self._publish(answer, 0)
            b.jump(told)
        self._find_parts(answer)
        self._report(site, bits, answer, open_ways)
        b.place(told)
        return answer

    def _find_parts(self, answer: Reg) -> None:
        b = self.b

        def find(entry: int, card: Operand, use: Operand) -> None:
            if compound := self.compounds.get(entry):
                subject = self.coding.subject(entry, answer)
                with b.when(b.eq(self.coding.pack(entry, subject, card, use), answer)):
                    compound.find(subject)

        if self.compounds:
            with self.code.unnoticed():
                self.each_entry(find)

    def _pause(self, site: int, bits: Operand | None, unasked: Operand) -> Reg:
        code, b = self.code, self.b
        if bits is not None:
            b.call(list_bits(code.plan), bits)
        if code.secrecy.needs_replay:
            b.store(UNASKED, 0, unasked)
        if code.secrecy.needs_replay and self.places:
            with code.if_listening(Channel.DIARY), b.count(0, self.size) as (index, _):
                b.store(diary.menu_cards(code.plan), index, self.card_at_place(b.load(MENU, index)))
        strategies.narrow(self, self.size)
        b.store(MENU_SIZE, 0, self.size)
        b.store(ASKED, 0, site)
        b.store(STATUS, 0, Status.ASKING.value)
        return b.result(Op.PAUSE, ())

    def _report(self, site: int, bits: Operand | None, answer: Reg, open_ways: Operand) -> None:
        """Of an answer whose menu has just been listed."""
        code, b, plan = self.code, self.b, self.code.plan
        hearers, unlisted = b.variable(-1), b.variable(0)
        with code.if_listening(Channel.SECRETS):
            unlisted.set(masks.unknown(b.load(DARK)))
            hearers.set(self._publish(answer, b.eq(open_ways, 1)))
            if self.doubts:
                self.doubts.hearers.set(hearers)
                b.include(UNFORESEEN, 0, unlisted)
        with code.if_listening(Channel.CHOICES):
            if bits is not None:
                b.call(list_bits(plan), bits)
            with b.count(0, self.size) as (index, _):
                offered = b.load(MENU, index)
                code.note(Channel.CHOICES, sites.Offered(), offered, self.card_at_place(offered))
            given = answer, self.card_at_place(answer), b.load(SEAT), open_ways
            b.note(Channel.CHOICES.value, site, *given, unlisted, hearers, b.load(self._covered))

    def _open_ways(self) -> Operand:
        """1 if all that is left must be taken, so that there is nothing to ask."""
        if not self.picking or not self.picking.exact:
            return self.size
        left = self.size if self.repeats is None else self.size + self.repeats
        wanted = self.picking.amount - self.b.load(self.picking.taken.length)
        return self.b.select(left <= wanted, 1, self.size)

    def _publish(self, answer: Reg, forced: Operand) -> Operand:
        """Work out who hears of the answer, and give them."""
        code, b, plan, entries = self.code, self.b, self.code.plan, self.coding.entries
        covered, unheard = b.variable(0), b.variable(0)

        def cover(card: Operand, type: str) -> None:
            covered.set(covered | b.call(hearing.covered(plan, code.layout.stocks[type]), card, 0) & masks.others(b))

        for entry, (branch, offer) in enumerate(entries):
            subject, carrier = branch.variable, offer.trait.this if offer else None
            with b.when(b.eq(answer % len(entries), entry)):
                if subject and not subject.named and (stock := code.hideable(subject.type)):
                    card, by_place = self.subject(entry, answer), int(entry in self.places)
                    seats = b.call(hearing.covered(plan, stock), card, by_place)
                    covered.set(seats & (-1 if branch.blind else masks.others(b)))
                if compound := self.compounds.get(entry):
                    compound.each_card(cover, of_chosen=True)
                if carrier and (stock := code.hideable(carrier.type)):
                    unheard.set(b.call(hearing.covered(plan, stock), self.coding.carrier(answer)[0], 0))
        b.store(self._covered, 0, covered)
        publicity = code.secrecy.publicity
        traits = self.menu.secret, publicity.is_quiet(self.menu), publicity.is_recognisable(self.menu)
        hearers = b.call(hearing.answered(plan), *map(int, traits), unheard, forced)
        if code.secrecy.needs_replay:
            with code.if_listening(Channel.DIARY):
                self._write_down(answer, hearers, covered)
        return hearers

    def _write_down(self, answer: Reg, hearers: Operand, covered: Operand) -> None:
        """The place of a blind pick from a hand tells nothing, but the hand's owner sees the card."""
        b, plan, entries = self.b, self.code.plan, self.coding.entries
        about, is_blind = b.load(SEAT) + diary.topic(self.menu.prompt.raw), covered >> b.load(SEAT) & 1
        branch, cycle = answer % len(entries), self.coding.span * diary.HEARD
        for entry in self.compounds:  # the cycle is added, so that a replay can tell it from a plain branch
            branch = b.select(b.eq(branch, entry), answer % cycle + cycle, branch)
        b.call(diary.answer(plan), hearers, b.select(is_blind, -1, covered), about, answer, branch)
        for entry in self.places:
            picked = entries[entry].branch
            if picked.blind and picked.variable and (stock := self.code.hideable(picked.variable.type)):
                with b.when(is_blind & b.eq(answer % len(entries), entry)):
                    b.call(diary.sight(plan, stock), self.subject(entry, answer), hearers & ~covered)


@routine(1)
def decide(plan: Plan, b: Builder, ways: Reg) -> Operand:
    """The place in the menu of the answer that is taken without asking, or -1."""
    with b.when(b.eq(ways, 1)):
        b.give(0)
    with b.when(b.eq(b.load(AUTO) >> b.load(SEAT) & 1, 0)):
        b.give(-1)
    guard.refuel(plan, b)
    b.increase(CHOICES, 0, 1)
    dice = b.increase(DICE, 0, 1)
    return (b.hash(dice, 0) & 2**32 - 1) * ways >> 32


@routine(2)
def nth_bit(plan: Plan, b: Builder, bits: Reg, place: Reg) -> Operand:
    with b.count(0, place):
        bits.set(bits & (bits - 1))
    return b.result(Op.LOW_BIT, (bits,))


@routine(1)
def list_bits(plan: Plan, b: Builder, bits: Reg) -> None:
    size = b.variable(0)
    with b.bits(bits) as (bit, _):
        b.store(MENU, size, bit)
        size.set(size + 1)
