"""List the answers to a choice, and put them into words."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from etchdsl import limits
from etchdsl.compiler import sites
from etchdsl.compiler.answers import coding_of
from etchdsl.compiler.code import Buffer, Fault
from etchdsl.compiler.doubts import TOO_MANY, Doubts
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.secrets import hearing, masks
from etchdsl.compiler.texts import tell
from etchdsl.compiler.traits import acted, if_carried, wherever_in_force
from etchdsl.language import checked
from etchdsl.language.checked import Branch, Expr, Require
from etchdsl.language.effects import is_player
from etchdsl.language.secrecy import unfiltered
from etchdsl.language.types import Base
from etchdsl.machine.instructions import NOTHING, Op, Operand, Reg
from etchdsl.machine.program import DARK, MENU, SEAT, Channel

UNSEEN = Fault(
    "the player would choose among cards that they cannot see",
    "First `reveal` them `to player`. For a blind pick, write `without looking` after the cards.",
)
UNKNOWN_LIST = Fault(
    "the answers `WORDS` would tell the player something hidden",
    "Offer every answer that could be, and narrow them with `require`. Or `reveal` first what they rest on.",
)


class Picking(NamedTuple):
    """The progress of a choice of several things."""

    taken: Buffer
    amount: Operand
    exact: bool


class Listing:
    def __init__(self, code: Expressions, menu: checked.Menu, picking: Picking | None) -> None:
        self.code, self.b, self.menu, self.picking = code, code.b, menu, picking
        self.coding = coding_of(code.plan, menu)
        self.size = code.b.variable()
        entries = self.coding.entries
        items = entries[0].branch.source
        # In a pick of several: how many items are left out of the menu because an equal one is in it.
        self.repeats = code.b.variable() if picking and items and code.may_repeat(items) else None
        is_doubtful = any(entry.branch in code.secrecy.doubtful for entry in entries)
        self.doubts = Doubts(code, menu, sum(map(self._room, range(len(entries))))) if is_doubtful else None
        # They are counted, so that a hand is held out in a new order each time.
        is_blind = any(entry.branch.blind for entry in entries)
        self.blind_picks = code.layout.tally("blind picks", 1) if is_blind else None
        # Where cards may be face down, an answer's subject is a place in one of these lists.
        self.places = {
            number: code.buffer(code.room(branch.source))
            for number, (branch, offer) in enumerate(entries)
            if branch.source and not offer and code.secrecy.by_place(branch)
        }

    def _room(self, entry: int) -> int:
        branch, offer = self.coding.entries[entry]
        return (self.code.room(branch.source) if branch.source else 1) * (self.coding.cards if offer else 1)

    def subject(self, entry: int, answer: Operand) -> Operand:
        subject = self.coding.subject(entry, answer)
        return self.b.load(self.places[entry].items, subject) if entry in self.places else subject

    def card_at_place(self, answer: Operand) -> Operand:
        """The card of an answer that goes by place, or else NOTHING."""
        card = self.b.variable(NOTHING) if self.places else NOTHING
        for entry in self.places:
            with self.b.when(self.b.eq(answer % len(self.coding.entries), entry)):
                assert isinstance(card, Reg)
                card.set(self.subject(entry, answer))
        return card

    def list_answers(self) -> Operand | None:
        """Fill MENU. Where the answers are just the bits of a mask, give that instead."""
        if len(self.coding.entries) == 1 and self._by_mask(0):
            bits = self._allowed_mask(0, 0, 0)
            self.size.set(self.b.result(Op.COUNT_BITS, (bits,)))
            return bits
        self.size.set(0)
        if self.repeats is not None:
            self.repeats.set(0)
        for entry, places in self.places.items():
            self._lay_out(self.coding.entries[entry].branch, places)
        if self.doubts:
            self.doubts.begin()
        self._each_entry(self._list_entry)
        if self.doubts:
            self.size.set(self.doubts.finish())
        return None

    def _lay_out(self, branch: Branch, places: Buffer) -> None:
        assert branch.source
        cards = unfiltered(branch.source)[0]
        with self.code.as_a_whole(cards):
            self.code.fill(places, cards)
        salt = self.b.load(self.blind_picks) + 1 if self.blind_picks and branch.blind else 0
        self.code.arrange(places, cards, 1 << self.b.load(SEAT), salt=salt)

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

    def _by_mask(self, entry: int) -> bool:
        branch = self.coding.entries[entry].branch
        plain = not (self.code.rules.permits.get(branch.label or "") or self.picking or self.doubts or self.places)
        return plain and branch.source is not None and self.code.is_mask(branch.source)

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
        if self._cards_to_see(entry, 0, card):
            with b.bits(bits) as (item, _):
                self._check_seen(entry, item, card)
        return bits

    def _source(self, entry: int) -> tuple[Expr | None, list[checked.Over]]:
        """Where a `where` may rest on a secret, it is tried on each item as a `require` is."""
        source = self.coding.entries[entry].branch.source
        return unfiltered(source) if source and (self.doubts or entry in self.places) else (source, [])

    @contextmanager
    def _each_subject(self, entry: int) -> Iterator[tuple[Operand, Operand, int]]:
        """Yields the thing, what stands for it in the answer, and the label that skips it."""
        code, b, variable, source = (
            self.code,
            self.b,
            self.coding.entries[entry].branch.variable,
            self._source(entry)[0],
        )
        if source is None:
            with b.block() as end:
                yield 0, 0, end
            return
        by_place = self.places.get(entry)
        met = code.buffer(code.room(source)) if self.repeats is not None else None
        if met:
            b.store(met.length, 0, 0)
        with b.count(0, b.load(by_place.length)) if by_place else code.each(source) as (subject, loop):
            item = b.load(by_place.items, subject) if by_place else subject
            if self.picking and met:
                self._skip_repeats(self.picking.taken, met, source, item, loop.again)
            elif self.picking:
                with code.each_kept(self.picking.taken, source) as (taken, _):
                    b.jump_if(b.eq(taken, item), loop.again)
            with code.binding(variable, item):
                yield item, subject, loop.again

    def _skip_repeats(self, taken: Buffer, met: Buffer, source: Expr, item: Operand, skip: int) -> None:
        """Of equal items, only the first that is not yet taken is an answer."""
        code, b, ahead = self.code, self.b, self.b.variable(0)
        for kept, sign in ((met, 1), (taken, -1)):
            with code.each_kept(kept, source) as (other, _):
                ahead.set(ahead + b.eq(other, item) * sign)
        code.push(met, length := b.variable(b.load(met.length)), item, source)
        b.store(met.length, 0, length)
        assert self.repeats is not None
        self.repeats.set(self.repeats + (ahead > 0))
        b.jump_if(ahead, skip)

    def _list_entry(self, entry: int, card: Operand, use: Operand) -> None:
        code, b, branch = self.code, self.b, self.coding.entries[entry].branch
        if self._by_mask(entry):
            with b.bits(self._allowed_mask(entry, card, use)) as (item, _):
                self._add(self.coding.pack(entry, item, card, use))
            return
        start, (source, filters) = b.variable(self.size), self._source(entry)
        if self.doubts and source and source.type.base is not Base.CARD:
            self._check_known(source)
        with self._each_subject(entry) as (item, subject, skip):
            answer = self.coding.pack(entry, subject, card, use)
            if self.doubts:
                self.doubts.consider(answer, self._in_sight(entry, item, card), self._is_covered(entry, item))
            for each in filters:
                with code.binding(each.variable, item):
                    self._unless(each.item, partial(self._refuse_and_skip, answer, skip, None))
            self._permits(branch, item, False, partial(self._refuse_and_skip, answer, skip))
            with b.block() as accepted:
                self._permits(branch, item, True, lambda _: b.jump(accepted))
                for require in (require for require in branch.requirements if not require.if_able):
                    self._unless(require.condition, partial(self._refuse_and_skip, answer, skip, require.reason))
            self._check_seen(entry, item, card)
            self._add(answer)
        for require in (require for require in branch.requirements if require.if_able):
            self._prefer(entry, start, require)

    def _unless(self, condition: Expr, otherwise: Callable[[], None]) -> None:
        with self.b.block() as holds:
            with self.b.block() as fails:
                self.code.branch(condition, holds, fails)
            otherwise()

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
                if branch.variable:
                    code.peek(subject, checked.Local(branch.place, branch.variable.type, branch.variable))
                if_carried(code, permit.trait, subject, partial(clause, permit))
            else:
                wherever_in_force(code, permit.trait, partial(clause, permit))

    def _prefer(self, entry: int, start: Reg, require: Require) -> None:
        """`if able`: keep the answers that meet a condition, unless none does."""
        code, b, branch = self.code, self.b, self.coding.entries[entry].branch
        meets, some = code.plan.scratch("meets", limits.MENU), b.variable(0)
        if self.doubts:
            self.doubts.consider_all()
        with b.count(start, self.size) as (index, loop):
            b.store(meets, index, 0)
            subject = self.subject(entry, b.load(MENU, index))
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
                with code.binding(branch.variable, self.subject(entry, answer)):
                    self._refuse_and_skip(answer, loop.again, require.reason)

    def _refuse(self, answer: Operand, reason: checked.Text) -> None:
        self.code.note(Channel.LINES, sites.Line(reason.place))
        with self.code.if_listening(Channel.TEXT):
            tell(self.code, reason)
            self.code.note(Channel.TEXT, sites.Refused(), answer)

    def _refuse_and_skip(self, answer: Operand, skip: int, reason: checked.Text | None) -> None:
        if self.doubts:
            self.doubts.refuse(answer, reason, skip)
        if reason:
            self._refuse(answer, reason)
        self.b.jump(skip)

    # What the chooser must know

    def _cards_to_see(
        self, entry: int, item: Operand, carrier: Operand
    ) -> list[tuple[Operand, Expr | checked.Variable]]:
        """The cards of an answer that the acting player may not know."""
        (branch, offer), cards = self.coding.entries[entry], list[tuple[Operand, Expr | checked.Variable]]()
        source = branch.source if branch.variable and not (branch.variable.named or branch.blind) else None
        if source and self.code.hideable(source.type) and not self._in_plain_sight(source):
            cards.append((item, source))
        if offer and offer.trait.this and self.code.secrecy.may_hide(offer.trait):
            cards.append((carrier, offer.trait.this))
        return cards

    def _in_sight(self, entry: int, item: Operand, carrier: Operand) -> Operand:
        b, in_sight = self.b, self.b.variable(1)
        for card, about in self._cards_to_see(entry, item, carrier):
            stock = self.code.layout.stocks[about.type.name]
            face_down = b.load(stock.facing, card) > 0 if stock.facing and entry in self.places else 0
            in_sight.set(in_sight & (b.load(stock.seen, card) >> b.load(SEAT) | face_down))
        return in_sight

    def _check_seen(self, entry: int, item: Operand, carrier: Operand) -> None:
        if self._cards_to_see(entry, item, carrier):
            branch = self.coding.entries[entry].branch
            self.code.check(self._in_sight(entry, item, carrier), 1, 1, (branch.source or branch).place, UNSEEN)

    def _is_covered(self, entry: int, item: Operand) -> Operand:
        """Whether the acting player picks it from a hand that they cannot see into."""
        source = self.coding.entries[entry].branch.source
        if entry not in self.places or not source or not (stock := self.code.hideable(source.type)):
            return 0
        is_blind = int(self.coding.entries[entry].branch.blind)
        return self.b.call(hearing.covered(self.code.plan, stock), item, 1) >> self.b.load(SEAT) & is_blind

    def _check_known(self, source: Expr) -> None:
        with self.code.if_listening(Channel.SECRETS):
            assert self.doubts
            self.doubts.set_aside()
            self.code.count(source)
            self.code.check(masks.unknown(self.b.load(DARK)) >> self.b.load(SEAT) & 1, 0, 0, source.place, UNKNOWN_LIST)

    def _in_plain_sight(self, cards: Expr) -> bool:
        """Whether the acting player surely sees all of these cards."""
        cards = unfiltered(cards)[0]
        if isinstance(cards, checked.Apply) and cards.operator == "one_of_each":
            return self._in_plain_sight(cards.arguments[0])
        if not isinstance(cards, checked.Held) or cards.type.name in self.code.rules.turned:
            return False
        visibility = cards.holding.visibility
        return visibility == "visible" or (visibility in ("owner", "team") and is_player(cards.owner))

    # Words

    def describe(self) -> None:
        code, b = self.code, self.b

        def label(entry: int, card: Operand, use: Operand) -> None:
            branch = self.coding.entries[entry].branch
            with self._each_subject(entry) as (item, subject, _):
                tell(code, branch.text)
                known = b.eq(self._is_covered(entry, item), 0)
                if branch.source and entry in self.places and (stock := code.hideable(branch.source.type)):
                    known &= b.load(stock.seen, item) >> b.load(SEAT)
                code.note(Channel.TEXT, sites.Label(), self.coding.pack(entry, subject, card, use), item, known)

        self._each_entry(label)
        if self.picking and (source := self.coding.entries[0].branch.source):
            with code.each_kept(self.picking.taken, source) as (taken, again):
                if stock := code.hideable(source.type):
                    b.jump_if(self._is_covered(0, taken) | ~b.load(stock.seen, taken) >> b.load(SEAT) & 1, again.again)
                code.note(Channel.TEXT, sites.Picked(source.type.item), taken)
        tell(code, self.menu.prompt)
        progress: tuple[Operand, ...] = ()
        if self.picking:
            progress = b.load(self.picking.taken.length) + 1, self.picking.amount
        code.note(Channel.TEXT, sites.Prompt(bool(self.picking and self.picking.exact)), *progress)
