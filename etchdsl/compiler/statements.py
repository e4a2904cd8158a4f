"""Lower statements."""

from collections.abc import Callable, Sequence
from functools import partial

from etchdsl import limits
from etchdsl.compiler import (
    chance,
    compounds,
    departures,
    forking,
    guard,
    holds,
    moves,
    orders,
    queue,
    reactions,
    resolving,
    sites,
)
from etchdsl.compiler.blocks import Blocks
from etchdsl.compiler.choices import Asking
from etchdsl.compiler.code import HIGHEST, Buffer, Fault, Mask
from etchdsl.compiler.layout import start_of
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import diary, hearing, knowledge, masks
from etchdsl.compiler.subjects import Picking
from etchdsl.compiler.texts import channels_for_telling, fill, tell
from etchdsl.compiler.traits import acted
from etchdsl.diagnostics import Diagnostic, Faults
from etchdsl.language import checked
from etchdsl.language.checked import Apply, Counter, Expr, Held, Local, Variable
from etchdsl.language.effects import last_use, variables_in
from etchdsl.language.formulas import identity
from etchdsl.language.secrecy import LEVELS
from etchdsl.language.walk import walk
from etchdsl.machine.instructions import NOTHING, Op, Operand, Reg, Region
from etchdsl.machine.program import ASKED, BLIND, DRAWN, SEAT, STATUS, WINNERS, Channel, Status

NO_LEVEL = Fault("the card has no such level", "First ask what its level is.")
UNKNOWN_CARD = Fault(
    "a counter that stays is written on its card, so everyone must know which card this is", "First `reveal` the card."
)
OUT_OF_BOUNDS = Fault("this takes the counter past its bounds", "Add `, not below ...` or `, not above ...`.")


def routine_function(routine: checked.Routine) -> str:
    return f"do {routine.name} {routine.depth}" if routine.depth else f"do {routine.name}"


def _card_of(target: Expr) -> Expr | None:
    if isinstance(target, Apply) and target.arguments:
        return target.arguments[0]
    return target.owner if isinstance(target, Held) else None


def offer_function(plan: Plan, offer: checked.Offer) -> str:
    return f"offer {[each for offers in plan.rules.offers.values() for each in offers].index(offer)}"


class Statements(Blocks):
    def run(self, statements: checked.Block, own: Sequence[Variable] = (), part: object = None) -> None:
        """All of a body or, in a secret block, one player's `part`."""
        with self.deciding(part or self.body, statements), self.b.block() as end, self.exit(end, part or self.body):
            self.block(statements, own)

    def block(self, statements: checked.Block, own: Sequence[Variable] = ()) -> None:
        """`own` are the names that were given for this block."""
        last_uses, line = last_use(statements), 0
        with self.scope():
            held = self.holding_secrets(own)
            for number, statement in enumerate(statements):
                held = self.let_go(held, lambda variable: last_uses.get(variable, -1) < number)  # noqa: B023
                if line != (line := statement.place.line):  # `play a, b` is one statement to its writer
                    self.note(Channel.LINES, sites.Line(statement.place))
                if statement in self.secrecy.checkpoints:
                    with self.if_listening(Channel.DIARY):
                        self.b.store(STATUS, 0, Status.PASSING.value)
                        self.b.result(Op.PAUSE, ())
                forking.join(self, self.plan.forks.shown_by.get(statement, []))
                self.track(masks.begin)
                if not isinstance(statement, checked.Let | checked.Record | checked.Ending | checked.Reveal):
                    self.just_shown = set()
                if name := self._statement(statement):
                    held += self.holding_secrets([name])
                for name in self.secrecy.disclosed.get(statement, []):
                    self.track(masks.disclose, self.slots[name], -1)
                if isinstance(statement, checked.Put | checked.Remove | checked.Pass):
                    queue.after_a_move(self)
                if len(self.names) * len(self.b.function.blocks) > limits.CARRIED:
                    message = f"`{self.body.name}` is too long to keep {len(self.names):,} names at once"
                    raise Faults([Diagnostic(statement.place, message, "Split it into shorter phases.")])
        self.just_shown = set()

    def _statement(self, statement: checked.Statement) -> Variable | None:
        """Gives the name that it brings in, if any."""
        b = self.b
        match statement:
            case checked.Let(variable=variable, value=value):
                self._let(variable, value)
                return variable
            case checked.Roll(variable=variable):
                self.bind(variable, chance.roll(self, self.body, statement))
                self.drawn_secretly(variable, statement.secret or statement.blind)
                return variable
            case checked.Pick():
                self._pick(statement)
                self.drawn_secretly(statement.result, statement.menu.secret)
                return statement.result
            case checked.Menu():
                self._menu(statement)
            case checked.Assign():
                with b.block() as let_go:
                    if (card := _card_of(statement.target)) and self.may_let_go(card):
                        self.skip_if_let_go(self.maybe(card), card, let_go)
                    self._assign(statement)
            case checked.Reset():
                for counter in statement.counters:
                    self._reset(counter)
            case checked.Put():
                moves.put(self, statement, self.unwatched)
            case checked.Remove():
                moves.remove(self, statement)
            case checked.Pass():
                moves.pass_on(self, statement)
            case checked.Turn():
                moves.turn(self, statement)
            case checked.Reveal():
                moves.reveal(self, statement)
                self.just_shown |= set() if statement.viewer else set(map(identity, statement.things))
            case checked.Shuffle():
                chance.shuffle(self, self.body, statement.zone)
            case checked.Invoke():
                routine, given = statement.routine, statement.arguments
                self.call_with(routine_function(routine), routine, given, self.arguments(routine, given))
            case checked.Leave():
                self.leave(statement.whole)
            case checked.Record():
                self._record(statement)
            case checked.AnnounceNow():
                self._at_once(statement)
            case checked.Announce():
                reactions.announce(self, statement.moment, statement.arguments, statement.types)
            case checked.Resolve():
                resolving.resolve(self)
            case checked.NextTime():
                queue.leave_for_later(self, statement)
            case checked.Force():
                holds.force(self, statement)
            case checked.Settle():
                holds.settle(self, statement)
            case checked.Ending():
                self._ending(statement)
            case checked.If():
                self._if(statement)
            case checked.Repeat():
                self._repeat(statement)
            case checked.ForEach():
                self._for_each(statement)
            case checked.Turns():
                self._turns(statement)
            case checked.AsPlayer():
                with self.deciding(statement), self.acting():
                    seat = self.get(statement.player)
                    self.decided(statement)
                    b.store(SEAT, 0, seat)
                    self.block(statement.body)
            case _:
                raise AssertionError(f"no lowering for {statement.__class__.__name__}")
        return None

    # Names and counters

    def _let(self, variable: Variable, value: Expr) -> None:
        if value.type.many:
            slot = self.slot_for(variable, self.body)
            eyes = self._eyes_for(value, variable) if self.is_joined(value) else None  # later, no parts can be told
            self.names[variable], self.slots[variable] = self._snapshot(value, variable, slot, eyes), slot
            self.sources[variable] = value
        else:
            self.bind(variable, self.maybe(value), value)

    def _eyes_for(self, cards: Expr, name: Variable) -> Operand | None:
        """The seats to whom the order of a list must tell nothing, given what becomes of it."""
        if self.plan.ordering.is_laid(name):
            return self.layout.everyone
        is_shown = self.is_unordered(cards, for_the_player=True) and self.plan.ordering.is_counted_off(name)
        return 1 << self.b.load(SEAT) if is_shown else None

    def _snapshot(
        self, items: Expr, variable: Variable, slot: int, eyes: Operand | None = None, goes_round: bool = False
    ) -> Mask | Buffer:
        """The list as it is now, for a name that holds it or goes through it. It is mixed for any `eyes`."""
        mixed = eyes is not None or goes_round
        tag = self.layout.tag(items.type, variable, self.is_mask(items) and not mixed, slot)
        kept: Mask | Buffer
        if self.is_mask(items) and not mixed:
            kept = Mask(self.b.variable(self.mask(items), tag))
        else:
            kept = self.lasting_buffer(items, tag)
            self.tidying.append(partial(self.clear, kept))
            if eyes is None:
                self.fill(kept, items)
            else:
                self.fill_arranged(kept, items, eyes)
            if goes_round:
                orders.sort(self, kept, items.type, goes_round=True)
        self.remember_list(slot, kept, items)
        return kept

    def _fill_cells(self, region: Region, value: int) -> None:
        if region.size <= 4:
            for index in range(region.size):
                self.b.store(region, index, value)
        else:
            self.b.copy(region, 0, self.plan.program.constants([value] * region.size), 0, region.size)

    def _reset(self, counter: Counter) -> None:
        self._fill_cells(self.layout.counters[counter], start_of(counter))
        if counter in self.layout.shown_to:
            self._fill_cells(self.layout.shown_to[counter], 0)
        if self.plan.has_slots(counter):
            self.track(masks.forget, self.layout.slot(counter), self.layout.owners(counter))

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
                self.remember(self.slot_of(target), register, target.type, assign.amount)
            case Held(holding=Counter() as counter):
                owner = self.owner(target)
                if counter in self.layout.shown_to:  # whose it is may be a secret, and the others' then hold one too
                    self.track(masks.taint_counter, 0, 0, about=(counter,))
                self._set_counter(assign, counter, owner, new(lambda: self._counter_so_far(counter, owner)))
            case Apply(operator="level", arguments=[card_expr]):
                card, levels = self.get(card_expr), self.tables.levels(card_expr.type.name)
                assert levels
                level = new(lambda: self.level(card, card_expr.type))
                self.check(level, levels[0], levels[-1], assign.place, NO_LEVEL)
                b.store(self.layout.faces[card_expr.type.name], card, card * len(levels) + level - levels[0])
                if self.secrecy.is_secret(LEVELS):
                    self.peek(card, card_expr)
                    self.track(masks.add_to, self.layout.slot(LEVELS))
            case _:
                b.store(SEAT, 0, self.get(assign.amount))
                if self.layout.handed_over and not (isinstance(self.body, checked.Routine) and self.body.is_phase):
                    b.store(self.layout.handed_over, 0, 1)

    def _counter_so_far(self, counter: Counter, owner: Operand) -> Operand:
        """A hidden counter that only public steps have changed is no secret from those who followed them."""
        if counter in self.layout.shown_to:
            self.track(masks.recall, owner + self.layout.slot(counter))
        return self.b.load(self.layout.counters[counter], owner)

    def _set_counter(self, assign: checked.Assign, counter: Counter, owner: Operand, value: Operand) -> None:
        b, layout = self.b, self.layout
        if assign.verb != "set" and counter.type.presence:
            self.get(assign.target)  # for its fault, if it is missing
        if counter.least is not None or counter.most is not None:
            low = -HIGHEST if counter.least is None else counter.least
            with b.when(b.ne(value, NOTHING)):
                self.check(value, low, HIGHEST if counter.most is None else counter.most, assign.place, OUT_OF_BOUNDS)
        b.store(layout.counters[counter], owner, value)
        departures.set_counter(self, counter, owner, value)
        if counter.stays and counter.owner and (stock := self.hideable(counter.owner)):
            with b.when(b.eq(b.load(BLIND), 0)):
                self.check(masks.everyone(b) & ~b.load(stock.seen, owner), 0, 0, assign.place, UNKNOWN_CARD)
        if counter in layout.shown_to:
            b.store(layout.shown_to[counter], owner, 0)
            self.track(masks.keep_counter, owner, value, about=(counter,))
        elif self.plan.has_slots(counter):  # everyone sees which card it points at, as far as they know the card
            self.locate(value, assign.amount)
            self.track(masks.point, owner + layout.slot(counter), value, about=(layout.stocks[counter.type.name],))

    def hand_in(self, expr: Expr, parameter: Variable) -> Mask | Buffer:
        ordering = self.plan.ordering
        if self.is_unordered(expr) and ordering.is_laid(parameter):
            return self.arranged(expr, self.layout.everyone)
        if not (orders.has_no_order(self, expr) and ordering.is_swept(parameter)):
            return super().hand_in(expr, parameter)
        self.fill(cards := self.buffer(self.room(expr)), expr)
        orders.sort(self, cards, expr.type, goes_round=True)
        return cards

    def _at_once(self, step: checked.AnnounceNow) -> None:
        with self.deciding(step):
            reactions.announce(self, step.moment, step.arguments, step.types, resolving.state_for(self.plan, step))
            self.decided(step)
            if step.replaced:  # the steps that follow are like the other branch of an `if`
                self.decided(self.body)
            with self.b.when(resolving.run_now(self, step)):
                self.block(step.replaced)

    # Telling and ending

    def _record(self, record: checked.Record) -> None:
        logging = Channel.RECORDS | Channel.TEXT if record.name else Channel.TEXT
        with self.if_listening(logging | channels_for_telling(self)):
            with self.if_listening(logging):
                for entry in record.entries.values():
                    fill(self, entry, logging)
            hearers = hearing.of_a_text(self.plan, self.b) & (self.seats(record.hearer) if record.hearer else -1)
            if record.text:
                with self.if_listening(channels_for_telling(self)):
                    tell(self, record.text, hearers)
            entries = tuple((name, entry.type) for name, entry in record.entries.items())
            self.note(logging, sites.Record(record.place, record.name, entries, record.text is not None), hearers)

    def _ending(self, ending: checked.Ending) -> None:
        b, winners = self.b, self.b.variable(0)
        if ending.winners:
            equals = self.get(ending.equals) if ending.equals else 0
            winners.set(self.with_teams(self.seats(ending.winners, sure=True) | equals))
        elif ending.verb == "win":
            winners.set((1 << self.players()) - 1)
        b.store(WINNERS, 0, winners)
        b.store(DRAWN, 0, int(ending.verb == "tie"))
        b.store(ASKED, 0, self.plan.site(sites.Ending(ending.place, ending.reason.raw)))
        with self.if_listening(Channel.TEXT):
            tell(self, ending.reason)
            self.note(Channel.TEXT, sites.Reason(), hearing.of_a_text(self.plan, b))
        b.call("end", 0)
        b.give()

    # Branches, loops and turns

    def _if(self, step: checked.If) -> None:
        b, is_secretive = self.b, not self.secret_draws.isdisjoint(variables_in(step.condition))
        with self.deciding(step, unwatched=is_secretive), b.block() as end:
            with b.block() as otherwise:
                self.unless(step.condition, otherwise)
                self.decided(step)
                self.block(step.then)
                b.jump(end)
            self.decided(step)
            self.block(step.otherwise)

    def _repeat(self, repeat: checked.Repeat) -> None:
        b = self.b
        with self.deciding(repeat):
            left = self.b.variable(self.get(repeat.times), self.tag_for_decision(repeat)) if repeat.times else None
            b.function.rounds += [] if left is None else [left.number]
            self.decided(repeat)
            watch = None if repeat.times else guard.Watch(self, guard.ENDLESS_LOOP)
            with b.loop() as loop, self.exit(loop.done, repeat):
                if left is not None:
                    b.jump_unless(left > 0, loop.done)
                    left.set(left - 1)
                if repeat.condition:
                    self.track(masks.begin)
                    holds = self.get(repeat.condition)
                    self.decided(repeat, going_on=True)
                    b.jump_unless(holds, loop.done)
                if watch:
                    watch.turn(repeat.place)
                self.tick(repeat.place, guard.cost_of(repeat.body))
                self.block(repeat.body)
                self.fork(repeat)

    def _for_each(self, loop: checked.ForEach) -> None:
        source, variable, is_secret = loop.source, loop.variable, self.secrecy.is_secret(loop.variable)
        steady = isinstance(source, checked.Figure) or (
            isinstance(source, Apply) and source.operator in ("every", "to")
        )
        puts = (part for part in walk(loop.body) if isinstance(part, checked.Put) and variable in variables_in(part))
        mixed = self.is_unordered(source) and any(map(self.plan.ordering.keeps_an_order, puts))
        eyes: Operand = self.layout.everyone  # those to whom the order must tell nothing
        if not mixed and self.is_unordered(source, True) and self.secrecy.effects.shows_order(loop):
            mixed, eyes = True, 1 << self.b.load(SEAT)
        slot = self.layout.slot((loop, "list"), self.pauses) if is_secret else -1
        with self.deciding(loop), self.scope():
            is_blow = loop in self.plan.timing.together and variable.type.name in self.layout.pasts
            goes_round = is_blow and not mixed and orders.has_no_order(self, source)
            if variable.type.many:
                self._for_each_list(loop, slot)
                return
            if steady and not is_secret and not is_blow:
                walking = self.each(source)
            elif isinstance(source, Local) and not mixed and not goes_round:
                kept, slot = self.hold(source), self.slot_of(source)
                walking = self.each_kept(kept, source, self.layout.tag(source.type, variable, True, slot))
            else:
                kept = self._snapshot(source, variable, slot, eyes if mixed else None, goes_round)
                walking = self.each_kept(
                    kept, source, None if variable.named else self.layout.tag(source.type, variable, True, slot)
                )
                if is_secret:
                    self.tidying.append(partial(self.track, masks.forget, slot, 1))
            if not isinstance(source, Held) or source.holding in self.secrecy.publicity.secret_zones:
                self.decided(loop)  # how many cards lie in a place is no secret
            if is_blow:
                departures.begin_blow(self, loop, kept)
                self.tidying.append(partial(departures.end_blow, self, loop))
            with walking as (item, labels), self.exit(labels.done, loop):
                self.bind_item(variable, item, slot)
                if (cost := guard.cost_of(loop.body)) > 1:
                    self.tick(loop.place, cost)
                self.block(loop.body, [variable])
                self.fork(loop)

    def _for_each_list(self, loop: checked.ForEach, slot: int) -> None:
        source, variable = loop.source, loop.variable
        kept = self._snapshot(source, variable, slot)
        assert isinstance(kept, Buffer)
        one = self.buffer(self.room_for_one(source), self.pauses, self.layout.tag(source.type, variable, False, slot))
        self.tidying.append(partial(self.clear, one))
        if slot >= 0:
            self.tidying.append(partial(self.track, masks.forget, slot, 1))
        self.decided(loop)
        with self.each_kept_list(kept, source, one) as (_, labels), self.exit(labels.done, loop):
            self.names[variable], self.slots[variable] = one, slot
            self.tick(loop.place, guard.cost_of(loop.body))
            self.block(loop.body)
            self.fork(loop)

    def _turns(self, turns: checked.Turns) -> None:
        b = self.b
        with self.deciding(turns), self.acting():
            seat = b.variable(self.get(turns.first))
            self.decided(turns)
            if turns.secret:
                self._begin_secret(turns.body)
            with b.count(0, self.players()) as (_, loop):
                b.store(SEAT, 0, seat)
                self.tick(turns.place, guard.cost_of(turns.body))
                if turns.secret:  # `finish` ends only one player's part
                    exits, self.exits = self.exits, []
                    self.run(turns.body, part=turns.secret)
                    self.exits = exits
                    self.track(masks.act_in_secret)
                else:
                    with self.exit(loop.done, turns):
                        self.block(turns.body)
                seat.set(b.select(b.eq(seat + 1, self.players()), 0, seat + 1))

    def _begin_secret(self, block: checked.Block) -> None:
        b, secret = self.b, self.layout.secret
        for counter in self.secrecy.effects.hidden_counters(block):  # or it would show which of them a player has set
            self._fill_cells(self.layout.shown_to[counter], 0)
        within_another = b.load(secret)

        def end() -> None:
            self.track(masks.end_secret, within_another)
            b.store(secret, 0, within_another)

        self.track(knowledge.remember_table)
        b.aside(Channel.DIARY.value, diary.show_table(self.plan))
        self.tidying.append(end)
        b.store(secret, 0, 1)

    # Choices

    def _menu(self, menu: checked.Menu) -> None:
        b, asking = self.b, Asking(self, menu)
        answer, entries = asking.ask(), asking.coding.entries
        chosen = b.compute(Op.MOD, answer, len(entries))
        with self.deciding(menu, unwatched=menu.secret), b.block() as end:
            self.decided(menu)
            for number, (branch, offer) in enumerate(entries):
                with b.when(b.eq(chosen, number) if number + 1 < len(entries) else 1), self.scope():
                    self.note(Channel.LINES, sites.Line(branch.place))
                    subject = asking.subject(number, answer) if branch.variable else 0
                    if branch.is_compound:
                        compounds.remember(self, branch, offer or self.body)
                    asking.cover_subject()
                    if offer:
                        self._take_offer(offer, subject, *asking.coding.carrier(answer))
                    else:
                        if branch.variable:
                            self.bind(branch.variable, subject)
                        self.name_parts(branch, menu)
                        self.block(branch.body, branch.variables)
                    b.jump(end)

    def name_parts(self, branch: checked.Branch, menu: checked.Menu | None = None) -> None:
        """Of a compound answer that was just given."""
        for variable, source in zip(branch.variables, branch.sources, strict=True) if branch.is_compound else ():
            self._name_part(variable, compounds.chosen(self, variable, source), source, menu)

    def _name_part(self, variable: Variable, things: Buffer, source: Expr, menu: checked.Menu | None) -> None:
        self.slots[variable] = slot = self.slot_for(variable, self.body)
        if not variable.type.many:
            self.names[variable] = self.keep(self.b.load(things.items), variable)
            return
        kept = self.buffer(things.items.size, self.pauses, self.layout.tag(variable.type, variable, False, slot))
        self.replace(kept, things, source)
        self.names[variable] = kept
        self.tidying.append(partial(self.clear, kept))
        if menu and not self.secrecy.is_secret(menu):
            self.counted_openly.add(variable)

    def _take_offer(self, offer: checked.Offer, subject: Operand, card: Operand, use: Operand) -> None:
        for variable, value in ((offer.branch.variable, subject), (offer.trait.this, card)):
            if variable:
                self.remember(self.slot_for(variable, offer), value, variable.type, named=variable.named)
        acted(self, offer.trait, card)
        self.b.call(offer_function(self.plan, offer), card, use, subject)

    def _pick(self, pick: checked.Pick) -> None:
        b, (source,), result = self.b, pick.menu.branches[0].sources, pick.result
        if source.type.many > 1:
            things = compounds.chosen(self, pick.menu.branches[0].variables[0], source)
            with b.when(b.eq(Asking(self, pick.menu).pick(), NOTHING)):
                b.store(things.length, 0, 0)
            compounds.remember_part(self, result, things, self.body)
            self._name_part(result, things, source, pick.menu)
            return
        if pick.amount is None:
            self.bind(result, Asking(self, pick.menu).pick())
            return
        room, slot = self.room(source), self.slot_for(result, self.body)
        if isinstance(pick.amount, checked.Const) and pick.amount.value is not None:
            room = max(0, min(room, pick.amount.value))
        taken = self.buffer(room, True, self.layout.tag(result.type, result, False, slot))
        self.names[result], self.slots[result] = taken, slot
        self.tidying.append(partial(self.clear, taken))
        if not self.secrecy.is_secret(pick.menu) and not self.secrecy.is_secret(pick):
            self.counted_openly.add(result)
        with self.deciding(pick):
            amount = self.b.variable(self.get(pick.amount), self.tag_for_decision(pick))
            self.decided(pick)
            self.begin_picks(slot)
            with b.loop() as loop:
                b.jump_unless(b.load(taken.length) < amount, loop.done)
                self.tick(pick.place, 1 + room // 16)
                item = Asking(self, pick.menu, Picking(taken, amount, len(pick.menu.branches) == 1)).pick()
                self.add_pick(slot, item, result)
                b.jump_if(b.eq(item, NOTHING), loop.done)
                with self.filling(taken, b.load(taken.length)) as length:
                    self.push(taken, length, item, source)
