"""Lower lists. None is built unless it must be kept: a list is a loop, or a mask where its items fit in one."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from etchdsl.compiler import sites, zones
from etchdsl.compiler.bit_sets import BitSet, cells_for, each_member, each_word
from etchdsl.compiler.code import Buffer, Mask
from etchdsl.compiler.rooms import OPEN_LENGTH, TOO_REPEATED
from etchdsl.compiler.secrets import knowledge, masks
from etchdsl.compiler.sieves import Sieve, Sifting, mentions, treats_copies_alike
from etchdsl.compiler.stocks import sorting_space
from etchdsl.compiler.tables import INDEXED
from etchdsl.language import checked
from etchdsl.language.checked import Apply, Expr, Figure, Held, Local, Over, Use, Variable, Zone
from etchdsl.language.formulas import identity, is_player, opened, origins, spelt_out
from etchdsl.language.types import Base, Type
from etchdsl.machine.builder import Loop
from etchdsl.machine.instructions import NOTHING, Op, Operand, Reg, Tag
from etchdsl.machine.program import SEAT, Channel

Walk = Iterator[tuple[Operand, Loop]]


def zone_of(expr: Expr) -> Zone | None:
    """The zone, if the expression is one owner's zone and nothing else."""
    if isinstance(expr, Held) and isinstance(expr.holding, Zone) and (expr.owner or not expr.holding.owner):
        return expr.holding
    return None


def _one_of_each_in_zone(expr: Expr) -> Expr | None:
    if isinstance(expr, Apply) and expr.operator == "one_of_each" and (zone := zone_of(expr.arguments[0])):
        return expr.arguments[0] if zone.shape == "zone" else None
    return None


class Lists(Sifting):
    @abstractmethod
    def get(self, expr: Expr, absent: int | None = None) -> Operand: ...

    @abstractmethod
    def pass_as(self, expr: Expr, type: Type) -> Operand: ...

    @abstractmethod
    def unless(self, condition: Expr, label: int) -> None: ...

    @abstractmethod
    def each_made(self, expr: Over) -> AbstractContextManager[tuple[Operand, Loop]]: ...

    @abstractmethod
    def append_arranged(self, buffer: Buffer, length: Reg, expr: Expr) -> bool:
        """Gives False if it is a plain list, to be walked instead."""

    def owner(self, held: Held, absent: int | None = None) -> Operand:
        return self.get(held.owner, absent) if held.owner else 0

    # Masks

    def is_mask(self, expr: Expr) -> bool:
        if not self.tables.fits_mask(expr.type) or expr.type.many > 1 or expr.place in self.to_arrange:
            return False
        match expr:
            case Held():
                zone = zone_of(expr)
                return zone is not None and zone.shape == "zone"
            case Local():
                return isinstance(self.names.get(expr.variable), Mask)
            case Over(operator="where"):
                return self.is_mask(expr.source)
            case Use():
                return self.is_mask(expr.value.formula) and not any(a.type.many for a in expr.arguments)
            case Apply(operator="every"):
                return True
        return False

    def mask(self, expr: Expr, sieves: tuple[Sieve, ...] = ()) -> Operand:
        self.plan.check_size(self.b.function.registers)
        match expr:
            case Held(holding=Zone() as zone):
                bits = self.b.variable(0)
                with self.b.block() as absent:
                    self.survey(expr, owner := self.owner(expr, absent), faces=True)
                    bits.set(self.b.load(self.layout.stocks[zone.type.name].regions[zone], owner))
                return self.sifted(bits, sieves)
            case Local() if isinstance(kept := self.names[expr.variable], Mask):
                self.recall(expr.variable)
                return kept.bits
            case Over():
                return self.narrow(self.mask(expr.source, sieves + self.sieves_by_name(expr)), expr.variable, expr.item)
            case Use():
                bits = self.b.variable(0)
                with self._inside(expr):
                    bits.set(self.mask(expr.value.formula, sieves))
                return bits
        return self.sifted((1 << self.population(expr.type)) - 1, sieves)

    def narrow(self, bits: Operand, variable: Variable, condition: Expr) -> Operand:
        """The items of a mask for which a condition holds."""
        b = self.b
        if not mentions(condition, variable):
            kept = b.variable(0)
            with b.when(bits) as end:
                self.unless(condition, end)
                kept.set(bits)
            return kept
        match condition:
            case Apply(operator="and", arguments=[left, right]):
                return self.narrow(self.narrow(bits, variable, left), variable, right)
            case Apply(operator="or", arguments=[left, right]):
                some = self.narrow(bits, variable, left)
                return some | self.narrow(bits ^ some, variable, right)
            case Apply(operator="not", arguments=[inner]):
                return bits ^ self.narrow(bits, variable, inner)
            case Use() if plain := spelt_out(condition):
                self.note(Channel.READS, sites.Line(condition.value.place))  # for `etch test --coverage`
                return self.narrow(bits, variable, plain)
        if (looked_up := self._look_up(bits, variable, condition)) is not None:
            return looked_up
        kept = b.variable(0)
        with self._walking(condition, 0), b.bits(bits) as (item, loop), self.binding(variable, item):
            self.unless(condition, loop.again)
            kept.set(kept | 1 << item)
        return kept

    def _look_up(self, bits: Operand, variable: Variable, condition: Expr) -> Operand | None:
        """Answer `it is X`, `it.figure is X` or `it is in X` for all of a mask at once."""
        if not isinstance(condition, Apply) or condition.operator not in ("is", "is in"):
            return None
        left, right = condition.arguments
        sets = None
        if isinstance(left, Figure) and variable.type.base is Base.CARD and condition.operator == "is":
            sets = None if left.field in self.rules.changed_fields else self.tables.sets_by_figure(left.field)
            left = left.base if sets else left
        if not (isinstance(left, Local) and left.variable is variable) or mentions(right, variable):
            return None
        if right.type.many and not self.is_mask(right):
            return None
        b, kept = self.b, self.b.variable(0)
        with b.when(bits) as end:
            if (right.type.many or not variable.named) and (stock := self.hideable(variable.type)):
                self.track(masks.look_at_many, bits, about=(stock,))
            if right.type.many:
                kept.set(bits & self.mask(right))
            elif sets:
                figure = self.get(right, end)
                b.jump_unless((figure >= 0) & (figure < INDEXED), end)
                kept.set(bits & b.load(sets, figure))
            else:
                self.skip_if_moved(right, end)
                kept.set(bits & 1 << self.get(right, end))
        return kept

    # Loops

    @contextmanager
    def _walking(self, expr: Expr, room: int) -> Iterator[None]:
        """A short loop on its own is too cheap to count."""
        self.plan.check_size(self.b.function.registers)
        if self.depth or room > 64:
            self.tick(expr.place, 1 + room // 16)
        self.depth += 1
        yield
        self.depth -= 1

    @contextmanager
    def asking(self, player: Operand | None) -> Iterator[None]:
        """Work something out for another player, if one is given."""
        if player is None:
            yield
            return
        memos, self.memos = self.memos, {}
        with self.b.restoring(SEAT):
            self.b.store(SEAT, 0, player)
            yield
        self.memos = memos

    @contextmanager
    def _inside(self, use: Use) -> Iterator[None]:
        """A value that is a list is written out in place. It is passed over if it is asked of a missing player."""
        parameters = use.value.parameters
        given = [
            self.hand_in(argument, parameter) if parameter.type.many else self._show_to_value(argument, parameter)
            for parameter, argument in zip(parameters, use.arguments, strict=True)
        ]
        with (
            self.b.block() as absent,
            self.asking(self.get(use.player, absent) if use.player else None),
            self.binding(None, 0),
        ):
            self.names.update(zip(parameters, given, strict=True))
            self.slots.update(dict.fromkeys(parameters, -1))
            yield

    @contextmanager
    def each(self, expr: Expr, sieves: tuple[Sieve, ...] = ()) -> Walk:
        """Write the body of the `with` once, inside a loop over the list."""
        b = self.b
        if how := self.to_arrange.pop(expr.place, None):
            kept, self.to_arrange[expr.place] = self.arranged(expr, *how), how
            with self.each_kept(kept, expr) as step:
                yield step
        elif self.is_mask(expr):
            with self.each_kept(Mask(self.mask(expr, sieves)), expr) as step:
                yield step
        elif isinstance(expr, Over) and expr.operator == "each":
            with self.each_made(expr) as step:
                yield step
        elif isinstance(expr, Over) and expr.operator == "where":
            sieves += self.sieves_by_name(expr) + self.sieves_by_figure(expr.variable, expr.item)
            with self.each(expr.source, sieves) as (item, loop):
                with self.binding(expr.variable, item):
                    self.unless(expr.item, loop.again)
                yield item, loop
        elif isinstance(expr, Use) and not expr.player:
            with self._inside(expr), self.each(expr.value.formula, sieves) as step:
                yield step
        elif isinstance(expr, Held):
            with self._walking(expr, self.room(expr)), self._each_held(expr, None, sieves) as step:
                yield step
        elif (zone := _one_of_each_in_zone(expr)) is not None:  # in a zone, the copies of a card lie together
            previous, sieves = b.variable(NOTHING), tuple(filter(treats_copies_alike, sieves))
            with self.each(zone, sieves) if self.is_mask(zone) else self._each_design(zone, sieves) as (card, loop):
                design = b.load(self.tables.originals(expr.type.name), card)
                b.jump_if(b.eq(design, previous), loop.again)
                previous.set(design)
                yield card, loop
        elif isinstance(expr, Apply) and expr.operator == "one_of_each":
            is_new = self.first_meetings(expr.type)
            with self.each(expr.arguments[0]) as (card, loop):
                self.peek_at_item(card, expr)
                b.jump_unless(is_new(b.load(self.tables.originals(expr.type.name), card)), loop.again)
                yield card, loop
        elif isinstance(expr, Figure):
            with self._walking(expr, self.room(expr)), b.block() as absent:
                start = self.get_figure(expr, absent) + 1
                with b.count(start, start + b.load(self.tables.lists, start - 1)) as (index, loop):
                    yield b.load(self.tables.lists, index), loop
        elif isinstance(expr, Apply) and expr.operator == "top":
            pile, count = expr.arguments
            assert isinstance(pile, Held)
            with self._walking(expr, 0), self._each_held(pile, self.get(count)) as step:
                yield step
        elif isinstance(expr, Apply) and expr.operator == "spare":  # only `new` comes here, and takes the first
            with self.each(expr.arguments[0]) as (card, loop):
                if stock := self.layout.stocks.get(expr.type.name):
                    b.jump_unless(b.load(stock.where, card) < 0, loop.again)
                yield card, loop
        elif isinstance(expr, Apply) and expr.operator == "run_from":
            with self._walking(expr, self.room(expr)), b.block() as absent:
                self.locate(first := self.get(expr.arguments[0], absent), expr.arguments[0])
                with zones.each_in_run(self.plan, b, expr.type, first) as step:
                    yield step
        elif isinstance(expr, Apply) and expr.operator == "every" and sieves:
            with self._walking(expr, self.tables.size(expr.type)), each_member(b, sieves) as (card, loop):
                b.jump_unless(card < self.tables.size(expr.type), loop.done)  # see `BitSet.besides`
                yield card, loop
        elif isinstance(expr, Apply) and expr.operator == "every":
            with self._walking(expr, self.room(expr)), b.count(0, self.population(expr.type)) as step:
                yield step
        elif isinstance(expr, Apply) and expr.operator == "to":
            low, high = (self.get(end) for end in expr.arguments)
            with self._walking(expr, 0), b.count(low, b.variable(high + 1)) as step:
                b.function.rounds.append(step[0].number)
                self.tick(expr.place)
                yield step
        else:
            with self.each_kept(self.hold(expr), expr) as step:
                yield step

    def first_meetings(self, type: Type) -> Callable[[Operand], Operand]:
        """A test that holds the first time that it is given each card."""
        b, size = self.b, self.tables.size(type)
        met = BitSet(self.plan.program.scratch(cells_for(size)), 0, size)
        met.clear(b)

        def is_new(card: Operand) -> Operand:
            was_met = met.has(b, card)
            met.put(b, card, 1)
            return was_met ^ 1

        return is_new

    @contextmanager
    def _each_design(self, held: Expr, sieves: tuple[Sieve, ...]) -> Walk:
        """The cards of a zone, passing over those that follow a copy in the same cell."""
        assert isinstance(held, Held) and isinstance(zone := held.holding, Zone)
        b, stock = self.b, self.layout.stocks[zone.type.name]
        with self._walking(held, self.room(held)), b.block() as done:
            self.survey(held, owner := self.owner(held, done), faces=True)
            with each_word(b, [stock.set_in(zone, owner), *sieves]) as (first, bits, _):
                rest = b.variable(bits)
                with b.loop() as loop:
                    b.jump_unless(rest, loop.done)
                    card = first + b.result(Op.LOW_BIT, (rest,))
                    rest.set(rest & b.load(self.tables.past_the_copies(stock.name), card))
                    yield card, Loop(loop.again, done)

    @abstractmethod
    def get_figure(self, expr: Figure, absent: int | None) -> Operand: ...

    @contextmanager
    def each_kept(self, kept: Mask | Buffer, expr: Expr, tag: Tag | None = None) -> Walk:
        if isinstance(kept, Buffer):
            with self._walking(expr, kept.items.size), kept.each(self.b) as step:
                yield step
        else:
            with self._walking(expr, 0), self.b.bits(kept.bits, tag) as step:
                yield step

    @contextmanager
    def _each_held(self, expr: Held, most: Operand | None, sieves: tuple[Sieve, ...] = ()) -> Walk:
        b, zone = self.b, expr.holding
        assert isinstance(zone, Zone)
        with b.block() as done:
            if zone.owner and not expr.owner:
                with (
                    b.count(0, self.population(zone.owner)) as (owner, _),
                    self._each_in(expr, owner, most, sieves) as step,
                ):
                    yield step[0], Loop(step[1].again, done)
            else:
                with self._each_in(expr, self.owner(expr, done), most, sieves) as step:
                    yield step[0], Loop(step[1].again, done)

    @contextmanager
    def _each_in(self, held: Held, owner: Operand, most: Operand | None, sieves: tuple[Sieve, ...]) -> Walk:
        zone = held.holding
        assert isinstance(zone, Zone)
        b, stock = self.b, self.layout.stocks[zone.type.name]
        self.survey(held, owner, faces=zone.shape == "zone" or bool(sieves))  # a sieve looks at what it leaves out
        if zone.shape == "zone":
            with each_member(b, [stock.set_in(zone, owner), *sieves]) as step:
                yield step
            return
        region, start = stock.regions[zone], owner * stock.stride(zone)
        end = start + b.load(region, start)
        stop = start if most is None else b.max(start, end - most)
        with b.count(end, stop, -1) if zone.shape == "pile" else b.count(start + 1, end + 1) as (index, loop):
            card = b.load(region, index)
            for sieve in sieves:
                b.jump_unless(sieve.has(b, card), loop.again)
            yield card, loop

    # Kept lists

    def hold(self, expr: Expr) -> Mask | Buffer:
        """The list as it is now."""
        if self.is_mask(expr):
            return Mask(self.mask(expr))
        kept = self.names[expr.variable] if isinstance(expr, Local) and expr.place not in self.to_arrange else None
        if isinstance(expr, Local) and isinstance(kept, Buffer):
            self.recall(expr.variable)
            return kept
        buffer = self.buffer(self.room(expr))
        self.fill(buffer, expr)
        return buffer

    def fill(self, buffer: Buffer, expr: Expr) -> None:
        with self.filling(buffer) as length:
            self._append(buffer, length, expr)

    def _append(self, buffer: Buffer, length: Reg, expr: Expr) -> None:
        b = self.b
        if isinstance(expr, Apply) and expr.operator == "items":
            for item in expr.arguments:
                with b.block() as absent:
                    if item.type.many:
                        self._append(buffer, length, item)
                    else:
                        self.push(buffer, length, self.get(item, absent), expr)
        elif isinstance(expr, Use) and expr.player:
            with self._inside(expr):
                self._append(buffer, length, expr.value.formula)
        elif isinstance(expr, Apply) and expr.operator == "if":
            with b.block() as end:
                with b.block() as otherwise:
                    self.unless(expr.arguments[0], otherwise)
                    self._append(buffer, length, expr.arguments[1])
                    b.jump(end)
                self._append(buffer, length, expr.arguments[2])
        elif not self.append_arranged(buffer, length, expr):
            with self.each(expr) as (value, _):
                self.push(buffer, length, value, expr)

    # The order of a zone

    def is_unordered(self, cards: Expr, for_the_player: bool = False) -> bool:
        """Whether some of these cards are listed in an order that would tell someone about them."""
        return bool(self._unordered_parts(cards, for_the_player))

    def is_joined(self, cards: Expr) -> bool:
        """Whether those are only parts of it, each of which keeps its place among the others."""
        return self._unordered_parts(cards, False) not in ([], [cards])

    def _unordered_parts(self, cards: Expr, for_the_player: bool) -> list[Expr]:
        match cards:
            case Over(operator="where", source=inner) | Apply(operator="one_of_each", arguments=[inner]):
                pass
            case Local() if source := self.sources.get(cards.variable):  # `let` has arranged a joined list
                return [cards] if self._unordered_parts(source, for_the_player) == [source] else []
            case Use() if cards.type.many:  # it may be another player's
                inner, for_the_player = opened(cards), for_the_player and not cards.player
            case Apply(operator="items" | "if") | Over(operator="each" | "sorted") if cards.type.many == 1:
                walked = [cards.source] if isinstance(cards, Over) and not for_the_player else []  # see `each_as_seen`
                lists = [cards.item, *walked] if isinstance(cards, Over) else origins(cards)
                return [part for each in lists for part in self._unordered_parts(each, for_the_player)]
            case Held(holding=Zone(shape="zone") as zone) if not self.secrecy.in_plain_sight(zone):
                own = for_the_player and zone.visibility in ("owner", "team") and is_player(cards.owner)
                is_known = identity(cards) in self.just_shown or (own and zone.type.name not in self.rules.turned)
                return [] if is_known else [cards]
            case _:
                return []
        parts = self._unordered_parts(inner, for_the_player)
        return [cards] if parts == [inner] else parts

    def arranged(self, cards: Expr, seats: Operand, unviewed: bool = False) -> Buffer:
        self.fill_arranged(buffer := self.buffer(self.room(cards)), cards, seats, unviewed)
        return buffer

    def fill_arranged(self, buffer: Buffer, cards: Expr, seats: Operand, unviewed: bool = False) -> Operand:
        """Gives whether the list was mixed as a whole."""
        parts = self._unordered_parts(cards, False) if self.is_joined(cards) else []
        outer = self.to_arrange
        self.to_arrange = outer | {part.place: (seats, unviewed) for part in parts}
        self.fill(buffer, cards)
        self.to_arrange = outer
        return 0 if parts else self.arrange(buffer, cards, seats, unviewed)

    def arrange(
        self, buffer: Buffer, cards: Expr, seats: Operand, unviewed: bool = False, salt: Operand = 0
    ) -> Operand:
        """Into an order that tells these seats nothing. See `knowledge.arrange`."""
        mixed: Operand = 0
        if stock := self.layout.stocks.get(cards.type.name):
            self.plan.program.to_play = Channel.SECRETS
            b, keys, length = self.b, sorting_space(self.plan)[0], self.b.load(buffer.length)
            self.check(length, 0, keys.size, cards.place, TOO_REPEATED)
            b.copy(keys, 0, buffer.items, 0, length)
            mixed = b.call(knowledge.arrange(self.plan, stock), length, seats, int(unviewed), salt)
            b.copy(buffer.items, 0, keys, 0, length)
        return mixed

    # Arguments

    def parameter_buffer(self, parameter: Variable, lasting: bool) -> Buffer:
        """Rules cannot recurse, so each list parameter has one place."""
        room = OPEN_LENGTH if lasting and parameter.type.many > 1 else self.room_for(parameter.type)
        tag = self.layout.tag(parameter.type, parameter, False, self.slot_for(parameter))
        if parameter not in self.plan.parameter_buffers:
            self.plan.parameter_buffers[parameter] = self.buffer(room, lasting, tag)
        return Buffer(*self.plan.parameter_buffers[parameter])

    def _show_to_value(self, expr: Expr, parameter: Variable) -> Operand:
        """A value is taken to look at each card that it is given."""
        value = self.pass_as(expr, parameter.type)
        if self.hideable(expr.type):
            self.peek(value, expr)
        return value

    def hand_in(self, expr: Expr, parameter: Variable) -> Mask | Buffer:
        """A parameter does not show where its list came from, so a zone's cards get their order on the way."""
        if self.is_unordered(expr, for_the_player=True) and self.plan.ordering.is_counted_off(parameter):
            return self.arranged(expr, 1 << self.b.load(SEAT), unviewed=True)
        return self.hold(expr)

    def arguments(self, body: checked.Body, given: list[Expr]) -> list[Operand]:
        """The single things to pass. Lists are put where the callee looks for them, after all are worked out."""
        is_value, singles, lists = isinstance(body, checked.Value), [], []
        for parameter, expr in sorted(zip(body.parameters, given, strict=True), key=lambda pair: pair[0].type.many):
            if (slot := self.slot_for(parameter)) >= 0:
                self.track(masks.begin)
            if parameter.type.many:
                lists.append((parameter, expr, kept := self.hand_in(expr, parameter)))
                self.remember_list(slot, kept, expr)
            else:
                singles.append(self._show_to_value(expr, parameter) if is_value else self.pass_as(expr, parameter.type))
                self.remember(slot, singles[-1], parameter.type, expr)
        for parameter, expr, kept in lists:
            buffer = self.parameter_buffer(parameter, body.pauses)
            with self.filling(buffer) as length, self.each_kept(kept, expr) as (item, _):
                self.push(buffer, length, item, expr)
        return singles

    def receive(self, parameters: list[Variable], body: checked.Body) -> None:
        registers = iter(self.b.parameters)
        for parameter in parameters:
            self.slots[parameter] = self.slot_for(parameter, body)
            if parameter.type.many:
                self.names[parameter] = self.parameter_buffer(parameter, self.pauses)
            else:
                self.names[parameter] = self.keep(next(registers), parameter)


def singles(parameters: list[Variable]) -> int:
    return sum(not parameter.type.many for parameter in parameters)
