"""Lower `choose`: list the answers, then take the only one, pick one at random, or pause to ask."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from etchdsl import limits
from etchdsl.compiler import masks, sites
from etchdsl.compiler.code import HIGHEST, Buffer, Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.routines import routine
from etchdsl.compiler.texts import tell
from etchdsl.compiler.traits import acted, if_carried, wherever_in_force
from etchdsl.diagnostics import Diagnostic, Faults
from etchdsl.language import checked
from etchdsl.language.checked import Branch, Expr, Require
from etchdsl.language.types import Base
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Op, Operand, Reg
from etchdsl.machine.program import (
    ASKED,
    AUTO,
    CHOICES,
    DARK,
    DICE,
    FUEL,
    MENU,
    MENU_SIZE,
    SEAT,
    STATUS,
    Channel,
    Status,
)

NO_ANSWER = Fault("this choice has no answer", 'Ask first whether there is one, or add a way out, such as or "Pass".')
TOO_MANY = Fault(f"this choice has more than {limits.MENU:,} answers", "Split it into two choices.")
TOO_LONG = Fault(f"the game has gone on for {limits.CHOICES:,} choices", "Add a rule that ends a game which drags on.")
UNSEEN = Fault(
    "the player would choose among cards that they cannot see",
    "First `reveal` them `to player`. For a blind pick, use `roll`, or choose a number and use item(line, number).",
)


class Entry(NamedTuple):
    branch: Branch
    offer: checked.Offer | None = None


class Coding(NamedTuple):
    """An answer packs its subject, an offering card, the trait's use on that card and the entry into one number."""

    menu: checked.Menu
    entries: list[Entry]
    cards: int
    uses: int

    def _bias(self, entry: int) -> int:
        variable = self.entries[entry].branch.variable
        return sites.bias(variable.type if variable else None)

    def pack(self, entry: int, subject: Operand, card: Operand, use: Operand) -> Operand:
        return (((subject + self._bias(entry)) * self.cards + card) * self.uses + use) * len(self.entries) + entry

    def subject(self, entry: int, answer: Operand) -> Operand:
        return answer // (len(self.entries) * self.uses * self.cards) - self._bias(entry)

    def carrier(self, answer: Operand) -> tuple[Operand, Operand]:
        rest = answer // len(self.entries)
        return rest // self.uses % self.cards, rest % self.uses


def coding_of(plan: Plan, menu: checked.Menu) -> Coding:
    offers = plan.rules.offers.get(menu.label or "", [])
    entries = [Entry(offer.branch, offer) for offer in offers]
    # What traits offer comes after the menu's lists, and before a closing plain answer such as "Pass".
    last = len(menu.branches) - (len(menu.branches) > 1 and menu.branches[-1].variable is None)
    entries = [*map(Entry, menu.branches[:last]), *entries, *map(Entry, menu.branches[last:])]
    carriers = [offer.trait.this.type for offer in offers if offer.trait.this]
    cards = max([1, *map(plan.tables.size, carriers)])
    uses = max([1, *(len(plan.tables.uses[type.name]) for type in carriers)])
    if cards * uses * len(entries) > 2**31:
        raise Faults([Diagnostic(menu.place, "too many cards offer answers to this choice", "Use fewer cards.")])
    return Coding(menu, entries, cards, uses)


def _site(plan: Plan, coding: Coding) -> sites.Choice:
    options = tuple(_option(plan, branch, offer) for branch, offer in coding.entries)
    return sites.Choice(coding.menu.place, coding.menu.prompt.raw, options, coding.cards, coding.uses)


def _option(plan: Plan, branch: Branch, offer: checked.Offer | None) -> sites.Option:
    subject, carrier = branch.variable, offer.trait.this if offer else None

    def in_key(part: str | Expr) -> str | int:
        if isinstance(part, checked.Local) and part.variable in (subject, carrier):
            return (subject, carrier).index(part.variable)
        return part if isinstance(part, str) else "_"

    bare = subject and not branch.body and subject.type.base is not Base.CARD and subject not in plan.narrated
    return sites.Option(
        text=branch.text.raw,
        key=tuple(map(in_key, branch.text.parts)),
        role=subject.name if subject else branch.label,
        subject=subject.type if subject else None,
        named=bool(subject and subject.named),
        trait=offer.trait.name if offer else None,
        carrier=carrier.type if carrier else None,
        bare=bool(bare),
    )


class Picking(NamedTuple):
    """The progress of a choice of several things."""

    taken: Buffer
    amount: Operand
    exact: bool


class Asking:
    def __init__(self, code: Expressions, menu: checked.Menu, picking: Picking | None = None) -> None:
        self.code, self.b, self.menu, self.picking = code, code.b, menu, picking
        self.coding = coding_of(code.plan, menu)
        self.size = code.b.variable()

    def ask(self) -> Reg:
        code, b, place, plan = self.code, self.b, self.menu.place, self.code.plan
        site = plan.site(_site(plan, self.coding))
        answer = b.variable(NOTHING)
        with b.loop() as loop:  # A paused state holds no menu, so it is listed again for whoever needs it.
            code.note(Channel.TEXT, sites.Listing())
            code.track(masks.begin(plan))
            bits = self._list_answers()
            code.check(self.size, 1, HIGHEST, place, NO_ANSWER)
            code.check(b.load(CHOICES), 0, limits.CHOICES, place, TOO_LONG)
            open_ways: Operand = self.size
            if self.picking and self.picking.exact:
                open_ways = b.select(self.size <= self.picking.amount - b.load(self.picking.taken.length), 1, self.size)
            b.jump_if(b.ne(answer, NOTHING), loop.done)
            place_in_menu = b.call(decide(plan), open_ways)
            # Whoever follows every line also hears the words of a choice that is not asked.
            with code.if_listening(Channel.TEXT), b.when((place_in_menu < 0) | b.listening(Channel.LINES.value)):
                self._describe()
            with b.when(place_in_menu >= 0):
                answer.set(b.load(MENU, place_in_menu) if bits is None else b.call(nth_bit(plan), bits, place_in_menu))
                b.jump(loop.done)
            if bits is not None:
                b.call(list_bits(plan), bits)
            b.store(MENU_SIZE, 0, self.size)
            b.store(ASKED, 0, site)
            b.store(STATUS, 0, Status.ASKING.value)
            answer.set(b.result(Op.PAUSE, ()))
            b.jump_if(b.eq(answer, NOTHING) | b.listening(Channel.CHOICES.value), loop.again)
            told = b.label()
            b.jump(told)
        with code.if_listening(Channel.CHOICES):
            if bits is not None:
                b.call(list_bits(plan), bits)
            with b.count(0, self.size) as (index, _):
                code.note(Channel.CHOICES, sites.Offered(), b.load(MENU, index))
            b.note(Channel.CHOICES.value, site, answer, b.load(SEAT), open_ways, b.load(DARK))
        b.place(told)
        code.track(masks.answered(plan))
        return answer

    def _list_answers(self) -> Operand | None:
        """Fill MENU. Where the answers are just the bits of a mask, give that instead."""
        branch = self.coding.entries[0].branch
        if len(self.coding.entries) == 1 and self._by_mask(branch):
            bits = self._allowed_mask(0, 0, 0)
            self.size.set(self.b.result(Op.COUNT_BITS, (bits,)))
            return bits
        self.size.set(0)
        self._each_entry(self._list_entry)
        return None

    def _each_entry(self, write: Callable[[int, Operand, Operand], None]) -> None:
        code, b = self.code, self.b

        def offered(number: int, trait: checked.Trait, card: Operand, use: Operand, end: int) -> None:
            if trait.this:  # a card in a player's zone offers only to that player
                owner = code.owner_of(card, trait.this.type)
                b.jump_if((owner >= 0) & b.ne(owner, b.load(SEAT)), end)
            write(number, card if trait.this else 0, use)

        for number, (_, offer) in enumerate(self.coding.entries):
            if offer:
                wherever_in_force(code, offer.trait, partial(offered, number, offer.trait))
            else:
                write(number, 0, 0)

    def _by_mask(self, branch: Branch) -> bool:
        permits = self.code.rules.permits.get(branch.label or "")
        return branch.source is not None and self.code.is_mask(branch.source) and not permits and not self.picking

    def _allowed_mask(self, entry: int, card: Operand, use: Operand) -> Operand:
        code, b, branch = self.code, self.b, self.coding.entries[entry].branch
        assert branch.source and branch.variable
        bits = code.mask(branch.source)
        for require in sorted(branch.requirements, key=lambda require: require.if_able):
            kept = code.narrow(bits, branch.variable, require.condition)
            kept = b.select(kept, kept, bits) if require.if_able else kept
            with (
                code.if_listening(Channel.TEXT | Channel.LINES),
                b.bits(bits ^ kept) as (item, _),
                code.binding(branch.variable, item),
            ):
                self._refuse(self.coding.pack(entry, item, card, use), require.reason)
            bits = kept
        if self._may_be_unseen(branch):
            with b.bits(bits) as (item, _):
                self._check_seen(branch, item)
        return bits

    @contextmanager
    def _each_subject(self, branch: Branch) -> Iterator[tuple[Operand, int]]:
        if branch.source is None:
            with self.b.block() as end:
                yield 0, end
            return
        with self.code.each(branch.source) as (item, loop), self.code.binding(branch.variable, item):
            if self.picking:
                with self.code.each_kept(self.picking.taken, branch.source) as (taken, _):
                    self.b.jump_if(self.b.eq(taken, item), loop.again)
            yield item, loop.again

    def _list_entry(self, entry: int, card: Operand, use: Operand) -> None:
        code, b, branch = self.code, self.b, self.coding.entries[entry].branch
        if self._by_mask(branch):
            with b.bits(self._allowed_mask(entry, card, use)) as (item, _):
                self._add(self.coding.pack(entry, item, card, use))
            return
        start = b.variable(self.size)
        with self._each_subject(branch) as (subject, skip):
            answer = self.coding.pack(entry, subject, card, use)
            self._permits(branch, subject, False, partial(self._refuse_and_skip, answer, skip))
            with b.block() as accepted:
                self._permits(branch, subject, True, lambda _: b.jump(accepted))
                for require in (require for require in branch.requirements if not require.if_able):
                    with b.block() as holds:
                        with b.block() as fails:
                            code.branch(require.condition, holds, fails)
                        self._refuse_and_skip(answer, skip, require.reason)
            if self._may_be_unseen(branch):
                self._check_seen(branch, subject)
            self._add(answer)
        for require in (require for require in branch.requirements if require.if_able):
            self._prefer(entry, start, require)

    def _add(self, answer: Operand) -> None:
        self.code.check(self.size, 0, limits.MENU - 1, self.menu.place, TOO_MANY)
        self.b.store(MENU, self.size, answer)
        self.size.set(self.size + 1)

    def _permits(self, branch: Branch, subject: Operand, allowing: bool, then: Callable[[checked.Text], None]) -> None:
        code = self.code

        def clause(permit: checked.Permit, card: Operand, _: Operand, end: int) -> None:
            with code.binding(permit.subject, subject):
                if permit.condition:
                    code.unless(permit.condition, end)
                acted(code, permit.trait, card)
                code.note(Channel.LINES, sites.Line(permit.place))
                then(permit.reason or branch.text)

        for permit in code.rules.permits.get(branch.label or "", []):
            if (permit.reason is None) != allowing:
                continue
            if permit.subject and permit.subject is permit.trait.this:  # it speaks for itself, wherever it lies
                if_carried(code, permit.trait, subject, partial(clause, permit))
            else:
                wherever_in_force(code, permit.trait, partial(clause, permit))

    def _prefer(self, entry: int, start: Reg, require: Require) -> None:
        """`if able`: keep the answers that meet a condition, unless none does."""
        code, b, branch = self.code, self.b, self.coding.entries[entry].branch
        meets, some = code.plan.scratch("meets", limits.MENU), b.variable(0)
        with b.count(start, self.size) as (index, loop):
            b.store(meets, index, 0)
            subject = self.coding.subject(entry, b.load(MENU, index))
            with b.block() as accepted, code.binding(branch.variable, subject):
                self._permits(branch, subject, True, lambda _: b.jump(accepted))
                code.unless(require.condition, loop.again)
            b.store(meets, index, 1)
            some.set(1)
        with b.when(some):
            end = b.variable(self.size)
            self.size.set(start)
            with b.count(start, end) as (index, loop):
                answer = b.load(MENU, index)
                with b.when(b.load(meets, index)):
                    self._add(answer)
                    b.jump(loop.again)
                with code.binding(branch.variable, self.coding.subject(entry, answer)):
                    self._refuse(answer, require.reason)

    def _refuse(self, answer: Operand, reason: checked.Text) -> None:
        self.code.note(Channel.LINES, sites.Line(reason.place))
        with self.code.if_listening(Channel.TEXT):
            tell(self.code, reason)
            self.code.note(Channel.TEXT, sites.Refused(), answer)

    def _refuse_and_skip(self, answer: Operand, skip: int, reason: checked.Text) -> None:
        self._refuse(answer, reason)
        self.b.jump(skip)

    def _may_be_unseen(self, branch: Branch) -> bool:
        if not branch.variable or not branch.source or branch.variable.named:
            return False
        stock = self.code.layout.stocks.get(branch.variable.type.name)
        return stock is not None and not _in_plain_sight(branch.source)

    def _check_seen(self, branch: Branch, card: Operand) -> None:
        assert branch.source
        seen = self.b.load(self.code.layout.stocks[branch.source.type.name].seen, card)
        self.code.check(seen >> self.b.load(SEAT) & 1, 1, 1, branch.source.place, UNSEEN)

    def _describe(self) -> None:
        code = self.code

        def label(entry: int, card: Operand, use: Operand) -> None:
            branch = self.coding.entries[entry].branch
            with self._each_subject(branch) as (subject, _):
                tell(code, branch.text)
                code.note(Channel.TEXT, sites.Label(), self.coding.pack(entry, subject, card, use))

        self._each_entry(label)
        if self.picking and (source := self.coding.entries[0].branch.source):
            with code.each_kept(self.picking.taken, source) as (taken, _):
                code.note(Channel.TEXT, sites.Picked(source.type.item), taken)
        tell(code, self.menu.prompt)
        progress = (self.b.load(self.picking.taken.length) + 1, self.picking.amount) if self.picking else ()
        code.note(Channel.TEXT, sites.Prompt(bool(self.picking and self.picking.exact)), *progress)


def _in_plain_sight(cards: Expr) -> bool:
    """Whether the acting player surely sees all of these cards."""
    match cards:
        case checked.Over():
            return _in_plain_sight(cards.source)
        case checked.Use():
            return _in_plain_sight(cards.value.formula)
        case checked.Held(owner=checked.Apply(operator="player")) if cards.holding.visibility == "owner":
            return True
    return isinstance(cards, checked.Held) and cards.holding.visibility == "visible"


@routine(1)
def decide(plan: Plan, b: Builder, ways: Reg) -> Operand:
    """The place in the menu of the answer that is taken without asking, or -1."""
    with b.when(b.eq(ways, 1)):
        b.give(0)
    with b.when(b.eq(b.load(AUTO) >> b.load(SEAT) & 1, 0)):
        b.give(-1)
    b.store(FUEL, 0, limits.STEPS)
    b.store(CHOICES, 0, b.load(CHOICES) + 1)
    b.store(DICE, 0, dice := b.load(DICE) + 1)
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
