"""Keep what play has proved of hidden places, and make each fresh deal fit it.

It is all known to everyone, and lies beyond the position, as only a guess reads it. Each place has a
row. That it has none of some cards holds for all but as many cards as have come in since. That it has
one of some cards holds until one leaves that may have been it.
"""

from collections.abc import Callable

from etchdsl.compiler.layout import Stock
from etchdsl.compiler.plan import Plan
from etchdsl.language import checked
from etchdsl.language.checked import Holding
from etchdsl.language.proofs import Proof, find_proofs
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand, Reg, Region
from etchdsl.machine.program import BLIND

# The cells of a row. After them, by card: one more than ARRIVED when the place last proved not to have it; and
# again by card, a bit for each claim that it would meet.
_ARRIVED = 0  # how many cards have come in
_CLAIMS = 1  # a bit for each proof that it has one of some cards, while that holds
_LATEST = 2  # the number of the latest claim's bit
_HEAD = 3
_KEPT_CLAIMS = 16
_MENDING_ROUNDS = 30  # a few nearly always do
_STIRS = 2  # swaps tried for each place after mending, which would otherwise favour some deals
_FREE, _FIXED = -1, -2  # in place of a row: it takes any card, or keeps the one that it has


def proofs_of(plan: Plan) -> dict[checked.Branch, list[Proof]]:
    return plan.once(find_proofs, lambda: find_proofs(plan.secrecy))


class Proven:
    """Of one type's cards."""

    def __init__(self, plan: Plan, stock: Stock) -> None:
        self.stock, self.cells = stock, plan.layout.proven
        proofs = [proof for each in proofs_of(plan).values() for proof in each if proof.place.holding in stock.zones]
        self.zones, self.has_claims = {proof.place.holding for proof in proofs}, any(proof.has for proof in proofs)
        self._is_used, rows = self.cells.size, []
        self.cells.size += bool(proofs)
        for zone, _ in stock.spots:
            rows.append(self.cells.size if zone in self.zones else _FREE)
            if zone in self.zones:
                self.cells.size += _HEAD + stock.size * (1 + self.has_claims)
        self.rows = plan.program.constants(rows if proofs else [])

    @staticmethod
    def of(plan: Plan, stock: Stock) -> "Proven":
        return plan.once((Proven, stock.name), lambda: Proven(plan, stock))

    def row(self, b: Builder, zone: Holding, owner: Operand) -> Reg:
        assert isinstance(zone, checked.Zone)
        return b.load(self.rows, owner + self.stock.first_spot[zone])

    def is_used(self, b: Builder) -> Reg:
        return b.load(self.cells, self._is_used)

    def claims_met(self, b: Builder, row: Operand, card: Operand) -> Operand:
        return b.load(self.cells, row + card + (_HEAD + self.stock.size)) if self.has_claims else 0

    def room_for(self, b: Builder, row: Operand, card: Operand) -> Operand:
        """A card can only be among so many of the latest to arrive."""
        return b.load(self.cells, row + _ARRIVED) + 1 - b.load(self.cells, row + card + _HEAD)

    def begin(self, b: Builder, row: Operand, has: bool) -> None:
        """A proof, whose cards are then marked."""
        b.store(self.cells, self._is_used, 1)
        if has:
            b.store(self.cells, row + _LATEST, latest := (b.load(self.cells, row + _LATEST) + 1) % _KEPT_CLAIMS)
            b.include(self.cells, row + _CLAIMS, 1 << latest)

    def mark(self, b: Builder, row: Operand, card: Operand, is_meant: Operand, has: bool) -> None:
        if has:
            latest = b.load(self.cells, row + _LATEST)
            met = self.claims_met(b, row, card) & ~(1 << latest) | is_meant << latest
            b.store(self.cells, row + card + (_HEAD + self.stock.size), met)
        else:
            with b.when(is_meant):
                b.store(self.cells, row + card + _HEAD, b.load(self.cells, row + _ARRIVED) + 1)

    def follow(self, b: Builder, card: Operand, source: Operand, zone: Holding | None, everyone: int) -> None:
        """After a card has moved from a spot to a zone, or out of the game."""
        if zone not in self.zones and not self.has_claims:
            return
        with b.when(b.eq(b.load(BLIND), 0)):
            if zone in self.zones:
                row = b.load(self.rows, b.load(self.stock.where, card))
                b.increase(self.cells, row + _ARRIVED, 1)
            if self.has_claims:
                with b.when(source >= 0), b.when((row := b.load(self.rows, source)) >= 0):
                    in_sight = b.eq(b.load(self.stock.seen, card) & everyone, everyone)
                    ended = b.select(in_sight, self.claims_met(b, row, card), -1)
                    b.store(self.cells, row + _CLAIMS, b.load(self.cells, row + _CLAIMS) & ~ended)


class _Fitting:
    """In `deals`, each place is known by the card that really lies there, and `becomes` gives its new card."""

    def __init__(
        self, plan: Plan, b: Builder, stock: Stock, spaces: tuple[Region, Region], seat: Reg, count: Reg
    ) -> None:
        self.b, self.stock, self.proven, self.seat, self.count = b, stock, Proven.of(plan, stock), seat, count
        self.by_place, self.becomes = spaces
        # By index into `by_place`: the place's row, its rank among its likes, the claim that it must meet, its label.
        self.rows, self.ranks, self.claims, self.labels = (plan.program.scratch(stock.size) for _ in range(4))

    def describe(self) -> None:
        b, stock = self.b, self.stock
        with b.count(0, self.count) as (index, _):
            old, row = b.load(self.by_place, index), b.variable(_FREE)
            with b.when((spot := b.load(stock.where, old)) >= 0):
                row.set(b.load(self.proven.rows, spot))
            for told in stock.told.values():  # it already has a card that fits what the seat was told
                row.set(b.select(b.load(told, old) >> self.seat & 1, _FIXED, row))
            b.store(self.rows, index, row)
            b.store(self.labels, index, b.load(stock.labels, self.seat * stock.size + old))
            b.store(self.claims, index, 0)
        if self.proven.has_claims:
            with b.count(0, len(stock.spots)) as (spot, _), b.when((row := b.load(self.proven.rows, spot)) >= 0):
                self._assign_claims(spot, row)
        with b.count(0, self.count) as (index, _), b.when((row := b.load(self.rows, index)) >= 0):
            rank = b.variable(0)
            with b.count(0, b.select(b.load(self.claims, index), 0, index)) as (earlier, _):
                is_like = b.eq(b.load(self.rows, earlier), row) & self._are_alike(earlier, index)
                rank.set(rank + (is_like & b.eq(b.load(self.claims, earlier), 0)))
            b.store(self.ranks, index, rank)

    def _assign_claims(self, spot: Reg, row: Reg) -> None:
        """Each gets a place, unless a card that is known or claimed could meet it, or the places differ."""
        b, stock, proven = self.b, self.stock, self.proven
        unmet, first = b.variable(b.load(proven.cells, row + _CLAIMS)), b.variable(NOTHING)
        with b.count(0, stock.size) as (card, _), b.when(b.load(stock.seen, card) >> self.seat & 1):
            unmet.set(unmet & ~b.select(b.eq(b.load(stock.where, card), spot), proven.claims_met(b, row, card), 0))

        def each_place(visit: Callable[[Reg], None]) -> None:
            with b.count(0, self.count) as (index, loop):
                b.jump_unless(unmet, loop.done)
                with b.when(b.eq(b.load(stock.where, b.load(self.by_place, index)), spot)):
                    visit(index)

        def compare(index: Reg) -> None:
            first.set(b.select(first < 0, index, first))
            unmet.set(b.select(self._are_alike(first, index) & b.eq(b.load(self.rows, index), row), unmet, 0))

        def assign(index: Reg) -> None:
            b.store(self.claims, index, claim := unmet & 0 - unmet)
            with b.count(0, stock.size) as (card, _):
                met = proven.claims_met(b, row, card)
                unmet.set(unmet & ~b.select(met & claim, met, claim))

        each_place(compare)
        each_place(assign)

    def mend(self, dice: Reg) -> None:
        """A place with a wrong card swaps with one whose card it can take: if possible, one that can take its own."""
        b = self.b
        with b.count(0, _MENDING_ROUNDS) as (_, rounds):
            mended = b.variable(0)
            with b.count(0, self.count) as (index, places):
                b.jump_if(b.eq(b.load(self.rows, index), _FIXED) | self._takes(index, index), places.again)
                dice.set(b.hash(dice, 0))
                chosen = b.variable(index)
                with b.count(0, self.count) as (offset, others):
                    b.jump_unless(self._takes(index, other := (dice + offset) % self.count), others.again)
                    chosen.set(other)
                    b.jump_if(self._takes(other, index), others.done)
                self._swap(index, chosen)
                mended.set(mended | b.ne(chosen, index))
            b.jump_unless(mended, rounds.done)

    def stir(self, dice: Reg) -> None:
        b = self.b
        with b.count(0, self.count * _STIRS) as (turn, _):
            index, other = turn % self.count, b.hash(dice, turn + 1) % self.count
            with b.when(self._takes(index, other)), b.when(self._takes(other, index)):
                self._swap(index, other)

    def _are_alike(self, one: Operand, other: Operand) -> Operand:
        return self.b.eq(self.b.load(self.labels, one), self.b.load(self.labels, other))

    def _takes(self, index: Operand, other: Operand) -> Reg:
        """Whether a place could have the card that another has now."""
        b, row = self.b, self.b.load(self.rows, index)
        fits = b.variable(self._are_alike(index, other) & b.ne(b.load(self.rows, other), _FIXED) & b.ne(row, _FIXED))
        with b.when(fits & (row >= 0)):
            card, claim = b.load(self.becomes, b.load(self.by_place, other)), b.load(self.claims, index)
            has_room = self.proven.room_for(b, row, card) > b.load(self.ranks, index)
            fits.set(has_room & b.eq(claim & self.proven.claims_met(b, row, card), claim))
        return fits

    def _swap(self, index: Operand, other: Operand) -> None:
        b = self.b
        one, two = b.load(self.by_place, index), b.load(self.by_place, other)
        card = b.load(self.becomes, one)
        b.store(self.becomes, one, b.load(self.becomes, two))
        b.store(self.becomes, two, card)


def fit_deal(
    plan: Plan, b: Builder, stock: Stock, spaces: tuple[Region, Region], seat: Reg, count: Reg, seed: Reg
) -> None:
    if (proven := Proven.of(plan, stock)).zones:
        with b.when(proven.is_used(b)):
            fitting, dice = _Fitting(plan, b, stock, spaces, seat, count), b.variable(b.hash(seed, -1))
            fitting.describe()
            fitting.mend(dice)
            fitting.stir(dice)
