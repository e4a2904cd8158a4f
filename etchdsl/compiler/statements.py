"""Lower statements."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from etchdsl import limits
from etchdsl.compiler import moves, reactions, sites, zones
from etchdsl.compiler.choices import Asking, Picking
from etchdsl.compiler.code import HIGHEST, Buffer, Fault, Mask
from etchdsl.compiler.expressions import Expressions, function_of
from etchdsl.compiler.layout import UNSETTLED, owned_by_player, start_of
from etchdsl.compiler.lists import zone_of
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.tables import name_key
from etchdsl.compiler.texts import fill, tell
from etchdsl.compiler.traits import acted
from etchdsl.diagnostics import Diagnostic, Faults
from etchdsl.language import checked
from etchdsl.language.checked import Apply, Counter, Expr, Held, Local
from etchdsl.language.types import Base
from etchdsl.machine.instructions import NOTHING, Op, Operand, Reg, Region
from etchdsl.machine.program import ASKED, BLIND, DRAWN, SEAT, SEED, SURPRISE, WINNERS, Channel

NO_LEVEL = Fault("the card has no such level", "First ask what its level is.")
OUT_OF_BOUNDS = Fault("this takes the counter past its bounds", "Add `, not below ...` or `, not above ...`.")
NOTHING_TO_ROLL = Fault("there is nothing to roll from", "First ask whether the list is empty.")


def routine_function(routine: checked.Routine) -> str:
    return f"do {routine.name}"


def offer_function(plan: Plan, offer: checked.Offer) -> str:
    return f"offer {[each for offers in plan.rules.offers.values() for each in offers].index(offer)}"


class Statements(Expressions):
    def __init__(self, plan: Plan, name: str, body: checked.Body, parameters: int) -> None:
        super().__init__(plan, name, parameters, body.pauses)
        self.body = body
        self.at_end: list[Callable[[], None]] = []  # what lasts until the body ends
        self._tidying: list[Callable[[], None]] = []  # what the open blocks must do when they are left
        self._exits: list[tuple[int, int]] = []  # the body's end, then each loop's, with the length of `_tidying`

    def run(self, statements: checked.Block) -> None:
        with self.b.block() as end, self._exit(end):
            self.block(statements)

    @contextmanager
    def _exit(self, label: int) -> Iterator[None]:
        self._exits.append((label, len(self._tidying)))
        yield
        self._exits.pop()

    @contextmanager
    def _scope(self) -> Iterator[None]:
        depth = len(self._tidying)
        with self.binding(None, 0):
            yield
        self._tidy(depth)
        del self._tidying[depth:]

    def _tidy(self, depth: int) -> None:
        for tidy in reversed(self._tidying[depth:]):
            tidy()

    def block(self, statements: checked.Block) -> None:
        with self._scope():
            line = 0
            for statement in statements:
                if line != (line := statement.place.line):  # `play a, b` is one statement to its writer
                    self.note(Channel.LINES, sites.Line(statement.place))
                self._statement(statement)
                if len(self.names) * len(self.b.function.blocks) > limits.CARRIED:
                    message = f"`{self.body.name}` is too long to keep {len(self.names):,} names at once"
                    raise Faults([Diagnostic(statement.place, message, "Split it into shorter phases.")])

    def _statement(self, statement: checked.Statement) -> None:
        b = self.b
        match statement:
            case checked.Let(variable=variable, value=value) if value.type.many:
                self.names[variable] = self._snapshot(value, not variable.named)
            case checked.Let(variable=variable, value=value):
                self.names[variable] = self.keep(self.maybe(value), variable.type)
            case checked.Assign():
                self._assign(statement)
            case checked.Reset():
                for counter in statement.counters:
                    self._fill_cells(self.layout.counters[counter], start_of(counter))
                    if counter in self.layout.shown_to:
                        self._fill_cells(self.layout.shown_to[counter], 0)
            case checked.Put():
                moves.put(self, statement)
            case checked.Pass():
                moves.pass_on(self, statement)
            case checked.Shuffle():
                self._shuffle(statement.zone)
            case checked.Reveal():
                viewers = 1 << self.get(statement.viewer) if statement.viewer else self.layout.everyone
                for thing in statement.things:
                    self._reveal(thing, viewers)
            case checked.Roll():
                self._roll(statement)
            case checked.Invoke():
                self.call(routine_function(statement.routine), *self.arguments(statement.routine, statement.arguments))
            case checked.Leave():
                label, depth = self._exits[0 if statement.whole else -1]
                self._tidy(depth)
                b.jump(label)
            case checked.Record():
                self._record(statement)
            case checked.Announce():
                given = zip(statement.arguments, statement.types, strict=True)
                reactions.announce(self, statement.moment, [self.pass_as(expr, type) for expr, type in given])
            case checked.Resolve():
                reactions.resolve(self)
            case checked.NextTime():
                reactions.enqueue(self, statement.reaction, b.load(SEAT), later=True)
            case checked.Force():
                self._force(statement)
            case checked.Settle(value=value):
                unsettle = partial(b.store, self.layout.settled[value], 0, UNSETTLED)
                unsettle()
                self.note(Channel.LINES, sites.Settling(value.name))
                b.store(self.layout.settled[value], 0, self.call(function_of(value)))
                self.at_end.append(unsettle)
            case checked.Ending():
                self._ending(statement)
            case checked.If():
                with b.block() as end:
                    with b.block() as otherwise:
                        self.unless(statement.condition, otherwise)
                        self.block(statement.then)
                        b.jump(end)
                    self.block(statement.otherwise)
            case checked.Repeat():
                self._repeat(statement)
            case checked.ForEach():
                self._for_each(statement)
            case checked.Turns():
                self._turns(statement)
            case checked.AsPlayer():
                with self._acting():
                    b.store(SEAT, 0, self.get(statement.player))
                    self.block(statement.body)
            case checked.Menu():
                self._menu(statement)
            case checked.Pick():
                self._pick(statement)
            case _:
                raise AssertionError(f"no lowering for {statement.__class__.__name__}")

    # Counters and lists

    def _fill_cells(self, region: Region, value: int) -> None:
        if region.size <= 4:
            for index in range(region.size):
                self.b.store(region, index, value)
        else:
            self.b.copy(region, 0, self.plan.program.constants([value] * region.size), 0, region.size)

    def clear(self, buffer: Buffer) -> None:
        """A list that is no longer needed must not make equal positions differ."""
        if self.pauses:
            with self.b.count(0, self.b.load(buffer.length)) as (index, _):
                self.b.store(buffer.items, index, NOTHING)
            self.b.store(buffer.length, 0, 0)

    def _snapshot(self, items: Expr, by_place: bool) -> Mask | Buffer:
        kept = self.hold(items, self.pauses)
        if isinstance(kept, Mask):
            return Mask(self.keep(kept.bits, items.type, is_mask=True) if by_place else self.b.variable(kept.bits))
        self._tidying.append(partial(self.clear, kept))
        return kept

    def _assign(self, assign: checked.Assign) -> None:
        b, target = self.b, assign.target

        def new(old: Callable[[], Operand]) -> Operand:
            if assign.verb == "set":
                return self.pass_as(assign.amount, target.type.item if isinstance(target, Apply) else target.type)
            return self.changed(old(), assign)

        match target:
            case Local():
                register = self.scalar(target.variable)
                assert isinstance(register, Reg)
                register.set(new(lambda: self.get(target)))
            case Held(holding=Counter() as counter):
                owner, value = self.owner(target), new(lambda: self.get(target))
                if counter.least is not None or counter.most is not None:
                    low, high = -HIGHEST if counter.least is None else counter.least, counter.most
                    with b.when(b.ne(value, NOTHING)):
                        self.check(value, low, HIGHEST if high is None else high, assign.place, OUT_OF_BOUNDS)
                b.store(self.layout.counters[counter], owner, value)
                if counter in self.layout.shown_to:
                    b.store(self.layout.shown_to[counter], owner, 0)
            case Apply(operator="level", arguments=[card_expr]):
                card, levels = self.get(card_expr), self.tables.levels(card_expr.type.name)
                assert levels
                level = new(lambda: self.level(card, card_expr.type))
                self.check(level, levels[0], levels[-1], assign.place, NO_LEVEL)
                b.store(self.layout.faces[card_expr.type.name], card, card * len(levels) + level - levels[0])
            case _:
                b.store(SEAT, 0, self.get(assign.amount))

    # Cards

    def _chance(self, name: str, owners: int, owner: Operand) -> Reg:
        """A hash of the seed, the names of this body and of the zone or roll, and how often they have met."""
        b, key = self.b, f"{self.body.name}/{name}"
        tally = self.layout.tally(key, owners)
        b.store(tally, owner, (count := b.load(tally, owner)) + 1)
        return b.hash(b.hash(b.load(SEED), owner + name_key(key)), count)

    def _shuffle(self, held: Held) -> None:
        zone, owner = zone_of(held), self.owner(held)
        assert zone
        stock = self.layout.stocks[zone.type.name]
        self.tick(held.place, 1 + stock.size // 4)
        seed = self._chance(f"{zone.owner.name if zone.owner else ''}.{zone.name}", self.layout.owners(zone), owner)
        self.b.call(zones.shuffle(self.plan, stock), owner + stock.first_spot[zone], seed)

    def _roll(self, roll: checked.Roll) -> None:
        b, source = self.b, roll.source
        low: Operand | None = None
        if isinstance(source, Apply) and source.operator == "to":
            low = self.get(source.arguments[0])
            count = self.get(source.arguments[1]) - low + 1
        else:
            count = self.count(source)
        self.check(count, 1, HIGHEST, source.place, NOTHING_TO_ROLL)
        offset = b.variable(self._chance(roll.variable.name, 1, 0) % count)
        if any(example.rolls for example in self.rules.examples):
            place = b.load(self.layout.forced_roll)
            with b.when(b.ne(forced := b.load(self.tables.rolls, place), NOTHING)):
                offset.set(forced - (1 if low is None else low))
                self.check(
                    offset, 0, count - 1, source.place, Fault("the given roll is not in `WORDS`", "Mend the example.")
                )
                b.store(self.layout.forced_roll, 0, place + 1)
        result = self.item(source, offset + 1) if low is None else low + offset
        self.names[roll.variable] = self.keep(result, roll.variable.type)
        b.store(SURPRISE, 0, self.layout.everyone)
        if stock := self.layout.stocks.get(source.type.name):  # a card from outside the game is drawn face down
            with b.when((b.load(stock.where, result) < 0) & b.eq(b.load(BLIND), 0)):
                b.call(zones.blur(self.plan, stock), NOTHING, self.layout.everyone)
        told = result, offset + 1 if low is None else result  # the second as `given rolls` writes it
        self.note(Channel.CHOICES, sites.Rolled(roll.place, roll.variable.name, roll.variable.type), *told)

    def _reveal(self, thing: Expr, viewers: Operand) -> None:
        b, layout = self.b, self.layout

        def show_counter(counter: Counter, owner: Operand) -> None:
            before = b.load(layout.shown_to[counter], owner)
            b.store(layout.shown_to[counter], owner, before | viewers)
            known = before | 1 << owner if counter.visibility == "owner" and owned_by_player(counter) else before
            b.store(SURPRISE, 0, b.load(SURPRISE) | viewers & ~known)

        def show_card(card: Operand) -> None:
            if stock := layout.stocks.get(thing.type.name):
                zones.see(b, stock, card, viewers)
            for counter in layout.card_counters(thing.type.name):
                if counter in layout.shown_to:
                    show_counter(counter, card)

        with b.block() as absent:
            if isinstance(thing, Held) and isinstance(thing.holding, Counter) and thing.holding in layout.shown_to:
                show_counter(thing.holding, self.owner(thing, absent))
            elif thing.type.many:
                with self.each(thing) as (card, _):
                    show_card(card)
            elif thing.type.base is Base.CARD:
                show_card(self.get(thing, absent))

    def _force(self, force: checked.Force) -> None:
        b, type = self.b, force.carrier.type
        card_cell, face_cell = self.layout.forces[force]
        traits = [trait for trait in self.rules.traits.values() if trait.this and trait.this.type.name == type.name]

        def lift() -> None:
            with b.when((card := b.load(card_cell)) >= 0):
                for counter in (counter for trait in traits for counter in trait.counters.values()):
                    b.store(self.layout.counters[counter], card, start_of(counter))
                b.store(card_cell, 0, NOTHING)
                b.store(face_cell, 0, NOTHING)

        lift()
        with b.block() as absent:
            b.store(card_cell, 0, card := self.get(force.carrier, absent))
            b.store(face_cell, 0, self.face(card, type))
        self.at_end.append(lift)

    # Telling and ending

    def _record(self, record: checked.Record) -> None:
        channels = Channel.RECORDS | Channel.TEXT if record.name else Channel.TEXT
        with self.if_listening(channels):
            for entry in record.entries.values():
                fill(self, entry, channels)
            if record.text:
                with self.if_listening(Channel.TEXT):
                    tell(self, record.text)
            entries = tuple((name, entry.type) for name, entry in record.entries.items())
            site = sites.Record(record.place, record.name, entries, record.text is not None)
            self.note(channels, site, self._hearers(record.hearer))

    def _hearers(self, hearer: Expr | None) -> Operand:
        b = self.b
        seats = b.select(b.load(self.layout.secret), 1 << b.load(SEAT), -1)
        if hearer is None:
            return seats
        seat = self.maybe(hearer)
        return seats & b.select(seat >= 0, 1 << seat, 0)

    def _ending(self, ending: checked.Ending) -> None:
        b, winners = self.b, self.b.variable(0)
        if ending.winners and ending.winners.type.many:
            with self.each(ending.winners) as (seat, _):
                winners.set(winners | 1 << seat)
        elif ending.verb == "win":
            winners.set(1 << self.get(ending.winners) if ending.winners else (1 << self.players()) - 1)
        b.store(WINNERS, 0, winners)
        b.store(DRAWN, 0, int(ending.verb == "tie"))
        b.store(ASKED, 0, self.plan.site(sites.Ending(ending.place, ending.reason.raw)))
        with self.if_listening(Channel.TEXT):
            tell(self, ending.reason)
            self.note(Channel.TEXT, sites.Reason(), self._hearers(None))
        b.call("end", 0)
        b.give()

    # Loops and turns

    def _repeat(self, repeat: checked.Repeat) -> None:
        b = self.b
        left = b.variable(self.get(repeat.times)) if repeat.times else None
        with b.loop() as loop, self._exit(loop.done):
            if left is not None:
                b.jump_unless(left > 0, loop.done)
                left.set(left - 1)
            if repeat.condition:
                self.unless(repeat.condition, loop.done)
            self.tick(repeat.place)
            self.block(repeat.body)

    def _for_each(self, loop: checked.ForEach) -> None:
        source, variable = loop.source, loop.variable
        steady = isinstance(source, checked.Figure) or (
            isinstance(source, Apply) and source.operator in ("every", "to")
        )
        with self._scope():
            if steady:
                walk = self.each(source)
            else:
                kept = self.hold(source) if isinstance(source, Local) else self._snapshot(source, not variable.named)
                walk = self.each_kept(kept, source, not variable.named)
            with walk as (item, labels), self._exit(labels.done):
                self._bind(variable, item)
                self.block(loop.body)

    def _bind(self, variable: checked.Variable, value: Operand) -> None:
        self.names[variable] = self.b.variable(value) if variable.named else self.keep(value, variable.type)

    @contextmanager
    def _acting(self) -> Iterator[None]:
        with self._scope():
            self._tidying.append(partial(self.b.store, SEAT, 0, self.b.load(SEAT)))
            yield

    def _turns(self, turns: checked.Turns) -> None:
        b, seat = self.b, self.b.variable(self.get(turns.first))
        with self._acting():
            if turns.secret:
                for counter in turns.secret.secrets:  # or it would show which of them a player has set
                    self._fill_cells(self.layout.shown_to[counter], 0)
                self._tidying.append(partial(b.store, self.layout.secret, 0, b.load(self.layout.secret)))
                b.store(self.layout.secret, 0, 1)
            with b.count(0, self.players()) as (_, loop):
                b.store(SEAT, 0, seat)
                self.tick(turns.place)
                if turns.secret:  # `finish` ends only one player's part
                    exits, self._exits = self._exits, []
                    self.run(turns.body)
                    self._exits = exits
                else:
                    with self._exit(loop.done):
                        self.block(turns.body)
                seat.set(b.select(b.eq(seat + 1, self.players()), 0, seat + 1))

    # Choices

    def _menu(self, menu: checked.Menu) -> None:
        b, asking = self.b, Asking(self, menu)
        answer, coding = asking.ask(), asking.coding
        chosen = b.compute(Op.MOD, answer, len(coding.entries))
        with b.block() as end:
            for number, (branch, offer) in enumerate(coding.entries):
                with b.when(b.eq(chosen, number) if number + 1 < len(coding.entries) else 1), self._scope():
                    self.note(Channel.LINES, sites.Line(branch.place))
                    subject = coding.subject(number, answer) if branch.variable else 0
                    if offer:
                        card, use = coding.carrier(answer)
                        acted(self, offer.trait, card)
                        b.call(offer_function(self.plan, offer), card, use, subject)
                    else:
                        if branch.variable:
                            self._bind(branch.variable, subject)
                        self.block(branch.body)
                    b.jump(end)

    def _pick(self, pick: checked.Pick) -> None:
        b, source = self.b, pick.menu.branches[0].source
        assert source
        if pick.amount is None:
            self._bind(pick.result, self._one_pick(Asking(self, pick.menu)))
            return
        amount = b.variable(self.get(pick.amount))
        room = self.room(source)
        if isinstance(pick.amount, checked.Const) and pick.amount.value is not None:
            room = max(0, min(room, pick.amount.value))
        taken = self.names[pick.result] = self.buffer(source.type, room, lasting=True)
        self._tidying.append(partial(self.clear, taken))
        with b.loop() as loop:
            b.jump_unless(b.load(taken.length) < amount, loop.done)
            self.tick(pick.place, 1 + room // 16)
            item = self._one_pick(Asking(self, pick.menu, Picking(taken, amount, len(pick.menu.branches) == 1)))
            b.jump_if(b.eq(item, NOTHING), loop.done)
            length = b.load(taken.length)
            self.push(taken, length, item, source)
            b.store(taken.length, 0, length)

    def _one_pick(self, asking: Asking) -> Operand:
        answer = asking.ask()
        subject = asking.coding.subject(0, answer)
        declines = len(asking.coding.entries) > 1
        return self.b.select(answer & 1, NOTHING, subject) if declines else subject
