"""Write the steps that keep the masks true, beside those that work things out.

They are all asides on the channel SECRETS, so a game that nobody watches never runs them.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from etchdsl.compiler.code import Buffer, Mask
from etchdsl.compiler.layout import Stock
from etchdsl.compiler.looking import Looking
from etchdsl.compiler.secrets import masks
from etchdsl.language import checked
from etchdsl.language.checked import Apply, Const, Expr, Figure, Held, Local, Over, Use, Variable
from etchdsl.language.checker.copies import names_cards
from etchdsl.language.types import Type
from etchdsl.machine.instructions import Operand, Reg
from etchdsl.machine.program import DARK, UNFORESEEN, Channel


class Tracking(Looking):
    def track(self, write: Callable[..., str], *arguments: Operand, about: tuple[object, ...] = ()) -> None:
        """Call one of the routines that work out who is in the dark."""
        if self.secrecy.hides:
            self.b.aside(Channel.SECRETS.value, write(self.plan, *about), *arguments)

    @contextmanager
    def unnoticed(self) -> Iterator[None]:
        """What is read inside is only kept. It neither darkens the step in progress nor ends a preview."""
        with self.b.restoring(DARK, UNFORESEEN):
            self.track(masks.begin)
            yield

    def hideable(self, type: Type) -> Stock | None:
        """The stock of a type whose cards may be unknown to someone."""
        return self.layout.stocks[type.name] if type.name in self.secrecy.hideable else None

    def slot_of(self, expr: Expr) -> int:
        return self.slots.get(expr.variable, -1) if isinstance(expr, Local) else -1

    # Reading

    def is_named(self, expr: Expr) -> bool:
        """Whether everyone knows which card this is, wherever it may lie."""
        match expr:
            case Local(variable=variable) if variable in self.slots:
                return self.slots[variable] < 0
            case Local():
                return expr.variable.named
            case Held(holding=checked.Counter() as counter):
                return counter.any_copy or not self.secrecy.is_secret(counter)
            case Use():
                grants = self.rules.grants.get(expr.type.name)  # what a card copies was looked at there
                return expr.value.any_copy or (grants is not None and expr.value is grants.model)
            case Apply(operator="first" | "last" | "item", arguments=[Figure(), *_]):
                return True
            case Apply(operator="if" | "otherwise"):
                return all(map(self.is_named, expr.arguments[-2:]))
        return isinstance(expr, Const | Figure)

    def peek(self, card: Operand, expr: Expr) -> None:
        """The result depends on which card this is."""
        if self.slot_of(expr) >= 0:
            self.track(masks.recall, self.slot_of(expr))
        elif (stock := self.hideable(expr.type)) and not self.is_named(expr):
            self.track(masks.look, card, about=(stock,))

    def peek_at_figure(self, card: Operand, figure: Figure) -> None:
        stock = self.hideable(figure.base.type)
        if stock and figure.field in stock.told and not self.is_named(figure.base):
            self.track(masks.look_at_figure, card, about=(stock, figure.field))
        elif stock:
            self.peek(card, figure.base)

    def is_found(self, expr: Expr) -> bool:
        """Whether a card is come by where it lies, so that its place holds no further secret."""
        match expr:
            case Local():
                return not expr.variable.named and expr.variable not in self.slots
            case Apply(operator="first" | "last" | "item"):
                return not names_cards(expr.arguments[0])
            case Apply(operator="after" | "before"):
                return True
            case Over():
                return not names_cards(expr.source)
            case Use() if not expr.arguments and not expr.value.changes and not expr.value.settled:
                return self.is_found(expr.value.formula)
        return False

    def locate(self, card: Operand, expr: Expr) -> None:
        """The result depends on where a card lies."""
        if (stock := self.hideable(expr.type)) and not self.is_found(expr):
            self.track(masks.locate, card, self.slot_of(expr), about=(stock,))

    def survey(self, held: Held, owner: Operand, faces: bool) -> None:
        """The result depends on how many cards lie in a place and, with `faces`, on which they are."""
        zone = held.holding
        assert isinstance(zone, checked.Zone)
        if self.secrecy.in_plain_sight(zone):
            return
        stock = self.layout.stocks[zone.type.name]
        if faces and held is not self.whole_place:
            self.track(masks.look_through, owner + stock.first_spot[zone], about=(stock,))
        elif zone in self.secrecy.publicity.secret_zones:
            self.track(masks.count_at, owner + stock.first_spot[zone], about=(stock,))

    @contextmanager
    def as_a_whole(self, cards: Expr) -> Iterator[None]:
        """If these are all the cards of a place, nobody needs to know them to take them."""
        outer, self.whole_place = self.whole_place, cards
        yield
        self.whole_place = outer

    def recall(self, variable: Variable) -> None:
        """A name is read. Of a card, that tells only which one is meant, and not its face."""
        slot, kept = self.slots.get(variable, -1), self.names[variable]
        stock = self.hideable(variable.type)
        if slot < 0:
            return
        if stock and isinstance(kept, Mask | Buffer):
            with self.if_listening(Channel.SECRETS):
                word, left = self.b.load(self.layout.slots, slot), self._still_dark(stock, slot, kept)
                with self.b.when((word | left) & masks.IS_CARD):
                    self.track(masks.darken, word & left & masks.SEATS)
        else:
            self.track(masks.recall_place if stock else masks.recall, slot)

    def _still_dark(self, stock: Stock, slot: int, kept: Mask | Buffer) -> Operand:
        b = self.b
        left, empty = b.variable(0), b.variable(1)
        with self.each_thing(kept) as card, b.when(card >= 0):  # not the mark after a list
            left.set(left | b.call(masks.still_dark(self.plan, stock), slot, card))
            empty.set(0)
        return b.select(empty, masks.SEATS, left)

    def peek_at_item(self, card: Operand, cards: Expr) -> None:
        if (stock := self.hideable(cards.type)) and not names_cards(cards):
            self.track(masks.look, card, about=(stock,))

    # Keeping

    def slot_for(self, variable: Variable, keeper: checked.Body | None = None) -> int:
        """-1 for a name that never holds a secret. Reactions and offers share names, so each has its own."""
        if not self.secrecy.is_secret(variable):
            return -1
        shares = isinstance(keeper, checked.Reaction | checked.Offer)
        return self.layout.slot((keeper, variable) if shares else variable, variable in self.secrecy.lasting)

    def keep(self, value: Operand, variable: Variable) -> Reg:
        """A register of a name's own, which a guess will keep true."""
        return self.b.variable(value, self.layout.tag(variable.type, variable, False, self.slots.get(variable, -1)))

    def remember(self, slot: int, value: Operand, type: Type, source: Expr | None = None, named: bool = False) -> None:
        """Move DARK into a slot. `source` is the expression that has just given the value."""
        stock = self.hideable(type)
        if slot < 0:
            return
        if not stock:
            self.track(masks.keep, slot, value)
        elif source and self.slot_of(source) >= 0:
            self.track(masks.copy_slot, slot, self.slot_of(source), value)
        else:
            if source and not self.is_named(source):
                self.locate(value, source)
            named = self.is_named(source) if source else named
            self.track(masks.keep_card, slot, value, int(named), about=(stock,))

    def remember_list(self, slot: int, kept: Mask | Buffer, source: Expr) -> None:
        stock = self.hideable(source.type)
        if slot < 0:
            return
        if not stock:
            self.track(masks.keep, slot, 0)
        elif self.slot_of(source) >= 0:
            self.track(masks.copy_slot, slot, self.slot_of(source), 0)
        else:
            self.track(masks.forget, slot, 1)
            self.track(masks.begin_list, slot)
            if not names_cards(source):
                with self.if_listening(Channel.SECRETS), self.each_thing(kept) as card:
                    self.track(masks.add_card, slot, card, about=(stock,))

    def refresh(self, cards: Expr) -> None:
        """After a named list was moved or shown, those who saw it all are no longer in the dark."""
        slot, stock = self.slot_of(cards), self.hideable(cards.type)
        kept = self.names[cards.variable] if isinstance(cards, Local) else None
        if slot >= 0 and stock and isinstance(kept, Mask | Buffer):
            with self.if_listening(Channel.SECRETS):
                word, left = self.b.load(self.layout.slots, slot), self._still_dark(stock, slot, kept)
                self.b.store(self.layout.slots, slot, word & (left | ~masks.SEATS))
