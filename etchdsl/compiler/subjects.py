"""What the answers to a choice are about, and whether the chooser can see it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from etchdsl.compiler.answers import coding_of
from etchdsl.compiler.arranging import Item
from etchdsl.compiler.code import Buffer, Fault
from etchdsl.compiler.compounds import Compound
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.lists import zone_of
from etchdsl.compiler.secrets import hearing
from etchdsl.compiler.traits import owner_of_effect, wherever_in_force
from etchdsl.language import checked
from etchdsl.language.checked import Expr
from etchdsl.language.formulas import is_player, unfiltered
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import SEAT

UNSEEN = Fault(
    "the player would choose among cards that they cannot see",
    "First `reveal` them `to player`. For a blind pick, write `choose NAME from CARDS without looking` as a step.",
)


class Picking(NamedTuple):
    """The progress of a choice of several things."""

    taken: Buffer
    amount: Operand
    exact: bool


class Subjects:
    """An entry is the number of a branch, among those of the menu and those that traits offer."""

    def __init__(self, code: Expressions, menu: checked.Menu, picking: Picking | None) -> None:
        self.code, self.b, self.menu, self.picking = code, code.b, menu, picking
        self.coding = coding_of(code.plan, menu)
        self.branches = [entry.branch for entry in self.coding.entries]
        items = self.branches[0].source
        # In a pick of several: how many items are left out because an equal one is in the menu.
        self.repeats = code.b.variable() if picking and items and code.may_repeat(items) else None
        self.is_doubtful = not code.secrecy.doubtful.isdisjoint(self.branches)
        # They are counted, so that a hand is held out in a new order each time.
        is_blind = any(branch.blind for branch in self.branches)
        self.blind_picks = code.layout.tally("blind picks", 1) if is_blind else None
        # Where cards may be face down, an answer's subject is a place in one of these lists.
        self.places = {
            number: code.buffer(code.room(branch.source))
            for number, (branch, offer) in enumerate(self.coding.entries)
            if branch.source and not offer and code.secrecy.by_place(branch)
        }
        self.compounds = {
            number: Compound(code, branch, self.coding.subjects)
            for number, branch in enumerate(self.branches)
            if branch.is_compound
        }

    def subject(self, entry: int, answer: Operand) -> Operand:
        subject = self.coding.subject(entry, answer)
        return self.b.load(self.places[entry].items, subject) if entry in self.places else subject

    def card_at_place(self, answer: Operand) -> Operand:
        """The card of an answer that goes by place, or else NOTHING."""
        card = self.b.variable(NOTHING)
        for entry in self.places:
            with self.b.when(self.b.eq(answer % len(self.branches), entry)):
                card.set(self.subject(entry, answer))
        return card

    def lay_out(self, entry: int) -> None:
        branch, places = self.branches[entry], self.places[entry]
        assert branch.source
        cards = unfiltered(branch.source)[0]
        with self.code.as_a_whole(cards):
            self.code.fill(places, cards)
        if (zone := zone_of(cards)) and zone.shape != "zone" and not branch.blind:
            return  # its order is there for all to see
        salt = self.b.load(self.blind_picks) + 1 if self.blind_picks and branch.blind else 0
        self.code.arrange(places, cards, 1 << self.b.load(SEAT), salt=salt)

    def each_entry(self, write: Callable[[int, Operand, Operand], None]) -> None:
        code, b = self.code, self.b

        def offered(number: int, trait: checked.Trait, card: Operand, use: Operand, end: int) -> None:
            if trait.this:  # a card in a player's zone offers only to that player
                owner = code.owner_of(card, trait.this.type)
                b.jump_if((owner >= 0) & b.ne(owner, b.load(SEAT)), end)
            if trait.lasting:
                b.jump_if(b.ne(owner_of_effect(code, use), b.load(SEAT)), end)
            write(number, card if trait.this else 0, use)

        for number, (_, offer) in enumerate(self.coding.entries):
            if offer:
                wherever_in_force(code, offer.trait, partial(offered, number, offer.trait), mine=True)
            else:
                write(number, 0, 0)

    def source(self, entry: int) -> tuple[Expr | None, list[checked.Over]]:
        """Where a `where` may rest on a secret, it is tried on each item as a `require` is."""
        sources = self.branches[entry].sources
        if sources and (self.is_doubtful or entry in self.places):
            return unfiltered(sources[-1])
        return sources[-1] if sources else None, []

    @contextmanager
    def each_subject(self, entry: int) -> Iterator[tuple[Item, Operand, int]]:
        """Yields the thing or the last of several, what stands for it in the answer, and the label that skips it."""
        code, b, source = self.code, self.b, self.source(entry)[0]
        if source is None:
            with b.block() as end:
                yield 0, 0, end
            return
        if compound := self.compounds.get(entry):
            with compound.each(source) as step:
                yield step
            return
        by_place = self.places.get(entry)
        met = code.buffer(code.room(source)) if self.repeats is not None else None
        if met:
            b.store(met.length, 0, 0)
        walking = b.count(0, b.load(by_place.length)) if by_place else code.each(source)
        with walking as (subject, loop):
            item = b.load(by_place.items, subject) if by_place else subject
            if self.picking and met:
                self._skip_repeats(self.picking.taken, met, source, item, loop.again)
            elif self.picking:
                with code.each_kept(self.picking.taken, source) as (taken, _):
                    b.jump_if(b.eq(taken, item), loop.again)
            with code.binding(self.branches[entry].variable, item):
                yield item, subject, loop.again

    def _skip_repeats(self, taken: Buffer, met: Buffer, source: Expr, item: Operand, skip: int) -> None:
        """Of equal items, only the first that is not yet taken is an answer."""
        code, b, ahead = self.code, self.b, self.b.variable(0)
        for kept, sign in ((met, 1), (taken, -1)):
            with code.each_kept(kept, source) as (other, _):
                ahead.set(ahead + b.eq(other, item) * sign)
        with code.filling(met, b.load(met.length)) as length:
            code.push(met, length, item, source)
        assert self.repeats is not None
        self.repeats.set(self.repeats + (ahead > 0))
        b.jump_if(ahead, skip)

    # What the chooser must know

    def _each_card_to_see(
        self, entry: int, item: Item, carrier: Operand, visit: Callable[[Operand, str], None]
    ) -> None:
        """The cards of an answer that the acting player may not know, with their types."""
        if self.must_see(entry) and entry in self.compounds:
            self.compounds[entry].each_card(visit)
        elif self.must_see(entry) and not isinstance(item, Buffer):
            visit(item, self.branches[entry].variables[0].type.name)
        if this := self._hidden_carrier(entry):
            visit(carrier, this.type.name)

    def _hidden_carrier(self, entry: int) -> checked.Variable | None:
        offer = self.coding.entries[entry].offer
        return offer.trait.this if offer and self.code.secrecy.may_hide(offer.trait) else None

    def must_see(self, entry: int) -> bool:
        """Whether it is about cards that the acting player may not know."""
        branch = self.branches[entry]
        return not branch.blind and any(
            not variable.named and self.code.hideable(source.type) and not self._in_plain_sight(source)
            for variable, source in zip(branch.variables, branch.sources, strict=True)
        )

    def in_sight(self, entry: int, item: Item, carrier: Operand) -> Operand:
        b, in_sight = self.b, self.b.variable(1)

        def look(card: Operand, type: str) -> None:
            stock = self.code.layout.stocks[type]
            face_down = b.load(stock.facing, card) > 0 if stock.facing and entry in self.places else 0
            for line in self.code.secrecy.held_outward(type) if entry in self.places else []:
                owner = b.load(stock.where, card) - stock.first_spot[line]
                face_down |= (owner >= 0) & (owner < self.code.layout.owners(line))
            in_sight.set(in_sight & (b.load(stock.seen, card) >> b.load(SEAT) | face_down))

        self._each_card_to_see(entry, item, carrier, look)
        return in_sight

    def needs_sight(self, entry: int) -> bool:
        return self.must_see(entry) or self._hidden_carrier(entry) is not None

    def check_seen(self, entry: int, item: Item, carrier: Operand) -> None:
        if self.needs_sight(entry):
            branch = self.branches[entry]
            place = branch.sources[-1].place if branch.sources else branch.place
            self.code.check(self.in_sight(entry, item, carrier), 1, 1, place, UNSEEN)

    def is_covered(self, entry: int, item: Item) -> Operand:
        """Whether the acting player picks it from a hand that they cannot see into."""
        source = self.branches[entry].source
        if entry not in self.places or not source or not (stock := self.code.hideable(source.type)):
            return 0
        assert not isinstance(item, Buffer)
        seats = self.b.call(hearing.covered(self.code.plan, stock), item, 1)
        return seats >> self.b.load(SEAT) & int(self.branches[entry].blind)

    def _in_plain_sight(self, cards: Expr) -> bool:
        """Whether the acting player surely sees all of these cards."""
        cards = unfiltered(cards)[0]
        if isinstance(cards, checked.Apply) and cards.operator in ("one_of_each", "combinations"):
            return self._in_plain_sight(cards.arguments[0])
        if not isinstance(cards, checked.Held) or cards.type.name in self.code.rules.turned:
            return False
        visibility = cards.holding.visibility
        is_own = visibility in ("owner", "team") and is_player(cards.owner)
        return visibility == "visible" or is_own
