"""List the answers to a choice that its conditions allow."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from etchdsl import limits
from etchdsl.compiler import sites
from etchdsl.compiler.code import Fault
from etchdsl.compiler.doubts import TOO_MANY, Doubts
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.subjects import Picking, Subjects
from etchdsl.compiler.texts import tell
from etchdsl.compiler.traits import acted, if_carried, wherever_in_force
from etchdsl.language import checked
from etchdsl.language.checked import Branch, Expr, Require
from etchdsl.language.formulas import must_be_known
from etchdsl.machine.instructions import Op, Operand, Reg
from etchdsl.machine.program import DARK, MENU, SEAT, Channel

UNKNOWN_LIST = Fault(
    "the answers `WORDS` would tell the player something hidden",
    "Offer every answer that could be, and narrow them with `require`. Or `reveal` first what they rest on.",
)


class Listing(Subjects):
    def __init__(self, code: Expressions, menu: checked.Menu, picking: Picking | None) -> None:
        super().__init__(code, menu, picking)
        self.size = code.b.variable()
        room = sum(map(self._room, range(len(self.branches))))
        self.doubts = Doubts(code, menu, room) if self.is_doubtful else None

    def _room(self, entry: int) -> int:
        branch, offer = self.coding.entries[entry]
        subjects = math.prod(map(self.code.room, branch.sources))
        return subjects * (self.coding.cards if offer else 1)

    def list_answers(self) -> Operand | None:
        """Fill MENU. Where the answers are just the bits of a mask, give that instead."""
        if len(self.branches) == 1 and self._by_mask(0):
            bits = self._allowed_mask(0, 0, 0)
            self.size.set(self.b.result(Op.COUNT_BITS, (bits,)))
            return bits
        self.size.set(0)
        if self.repeats is not None:
            self.repeats.set(0)
        for entry in self.places:
            self.lay_out(entry)
        if self.doubts:
            self.doubts.begin()
        self.each_entry(self._list_entry)
        if self.doubts:
            self.size.set(self.doubts.finish())
        return None

    def _by_mask(self, entry: int) -> bool:
        branch = self.branches[entry]
        permits = self.code.rules.permits.get(branch.label or "")
        plain = not (permits or self.picking or self.doubts or self.places)
        return plain and branch.source is not None and self.code.is_mask(branch.source)

    def _allowed_mask(self, entry: int, card: Operand, use: Operand) -> Operand:
        code, b, branch = self.code, self.b, self.branches[entry]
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
        if self.needs_sight(entry):
            with b.bits(bits) as (item, _):
                self.check_seen(entry, item, card)
        return bits

    def _list_entry(self, entry: int, card: Operand, use: Operand) -> None:
        code, b, branch = self.code, self.b, self.branches[entry]
        if self._by_mask(entry):
            with b.bits(self._allowed_mask(entry, card, use)) as (item, _):
                self._add(self.coding.pack(entry, item, card, use))
            return
        start, (source, filters) = b.variable(self.size), self.source(entry)
        if self.doubts and source and (must_be_known(source) or entry in self.compounds):
            self._check_known(entry, source)
        with self.each_subject(entry) as (item, subject, skip):
            answer = self.coding.pack(entry, subject, card, use)
            refuse = partial(self._refuse_and_skip, answer, skip)
            if self.doubts:
                in_sight = self.in_sight(entry, item, card)
                self.doubts.consider(answer, in_sight, self.is_covered(entry, item))
                self._note_parts(entry, answer)
            for each in filters:
                with code.binding(each.variable, item):
                    self._unless(each.item, partial(refuse, None))
            self._permits(branch, False, refuse)
            with b.block() as accepted:
                self._permits(branch, True, lambda _: b.jump(accepted))
                for require in (require for require in branch.requirements if not require.if_able):
                    self._unless(require.condition, partial(refuse, require.reason))
            self.check_seen(entry, item, card)
            self._add(answer)
            if not self.doubts:
                self._note_parts(entry, answer)
        for require in (require for require in branch.requirements if require.if_able):
            self._prefer(entry, start, require)

    def _note_parts(self, entry: int, answer: Operand) -> None:
        if entry in self.compounds:
            self.compounds[entry].note(Channel.CHOICES, answer)

    def _unless(self, condition: Expr, otherwise: Callable[[], None]) -> None:
        with self.b.block() as holds:
            with self.b.block() as fails:
                self.code.branch(condition, holds, fails)
            otherwise()

    def _add(self, answer: Operand) -> None:
        self.code.check(self.size, 0, limits.MENU - 1, self.menu.place, TOO_MANY)
        self.b.store(MENU, self.size, answer)
        self.size.set(self.size + 1)

    def _permits(self, branch: Branch, allowing: bool, then: Callable[[checked.Text], None]) -> None:
        """They speak of the first thing that an answer is about."""
        code, variable = self.code, branch.variables[0] if branch.variables else None
        subject = code.names[variable] if variable else 0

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
                card = code.scalar(variable) if variable else 0
                if variable:
                    code.peek(card, checked.Local(branch.place, variable.type, variable))
                if_carried(code, permit.trait, card, partial(clause, permit))
            else:
                wherever_in_force(code, permit.trait, partial(clause, permit))

    def _prefer(self, entry: int, start: Reg, require: Require) -> None:
        """`if able`: keep the answers that meet a condition, unless none does."""
        code, b, branch = self.code, self.b, self.branches[entry]
        meets, some = code.plan.scratch("meets", limits.MENU), b.variable(0)
        if self.doubts:
            self.doubts.consider_all()
        with self._each_listed(entry, start, self.size) as (index, skip):
            b.store(meets, index, 0)
            with b.block() as accepted:
                self._permits(branch, True, lambda _: b.jump(accepted))
                code.unless(require.condition, skip)
            b.store(meets, index, 1)
            some.set(1)
        with b.when(some):
            end = b.variable(self.size)
            self.size.set(start)
            with self._each_listed(entry, start, end) as (index, skip):
                answer = b.load(MENU, index)
                with b.when(b.load(meets, index)):
                    self._add(answer)
                    b.jump(skip)
                self._refuse_and_skip(answer, skip, require.reason)

    @contextmanager
    def _each_listed(self, entry: int, start: Reg, end: Reg) -> Iterator[tuple[Reg, int]]:
        """With its names bound. Yields its place in MENU, and the label that skips it."""
        b, branch = self.b, self.branches[entry]
        if entry not in self.compounds:
            with b.count(start, end) as (index, loop):
                subject = self.subject(entry, b.load(MENU, index))
                with self.code.binding(branch.variable, subject):
                    yield index, loop.again
            return
        index = b.variable(start - 1)
        with self.each_subject(entry) as (_, subject, skip):  # they come in the order in which they were listed
            b.jump_unless(index + 1 < end, skip)
            b.jump_if(b.ne(self.subject(entry, b.load(MENU, index + 1)), subject), skip)
            index.set(index + 1)
            yield index, skip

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

    def _check_known(self, entry: int, source: Expr) -> None:
        with self.code.if_listening(Channel.SECRETS):
            assert self.doubts
            self.doubts.set_aside()
            if entry in self.compounds:
                with self.each_subject(entry):
                    pass
            else:
                self.code.count(source)
            is_dark = masks.unknown(self.b.load(DARK)) >> self.b.load(SEAT) & 1
            self.code.check(is_dark, 0, 0, source.place, UNKNOWN_LIST)
