"""Lower single values and conditions."""

from functools import partial, reduce
from operator import or_

from etchdsl import limits
from etchdsl.compiler import entries, grids, sites, uses, zones
from etchdsl.compiler.arranging import Arranging
from etchdsl.compiler.bit_sets import each_word
from etchdsl.compiler.code import HIGHEST, Buffer, Fault, function_of
from etchdsl.compiler.lists import zone_of
from etchdsl.compiler.secrets import masks
from etchdsl.language import checked
from etchdsl.language.checked import Apply, Const, Counter, Expr, Figure, Held, Local, Over, Use
from etchdsl.language.checker.copies import names_cards
from etchdsl.language.secrecy import LEVELS
from etchdsl.language.types import Base, Presence, Type
from etchdsl.machine.instructions import NOTHING, Op, Operand
from etchdsl.machine.program import ASKED, SEAT, STATUS, WINNERS, Channel, Status

MISSING = Fault("`WORDS` is missing here", "First ask whether it `exists`, or say what counts `otherwise`.")
EMPTY = Fault(
    "there is no `WORDS`: nothing is there to take", "First ask whether it `exists`, or add `if able` to a `put`."
)
NO_ITEM = Fault(
    "there is no `WORDS`: the number is outside the list",
    "Items count from 1. Keep the number between 1 and the list's `count`, or say what counts `otherwise`.",
)
_LACKS = {"item": NO_ITEM, **dict.fromkeys(("first", "last", "highest", "lowest"), EMPTY)}
OVERFLOW = Fault(
    f"`WORDS` is beyond the largest number, {limits.NUMBER:,}", "Look for something that grows without end."
)
BY_ZERO = Fault("`WORDS` divides by zero", "First ask whether the divisor is 0.")
_CONDITIONS = {"and", "or", "not", "exists", "is", "is in", "copy of"}
_ARITHMETIC = {"+": Op.ADD, "-": Op.SUB, "*": Op.MUL, "/": Op.DIV, "remainder": Op.MOD}


class Expressions(Arranging):
    """`absent` is the label to jump to if a thing is missing; with None, that is a fault."""

    def get(self, expr: Expr, absent: int | None = None) -> Operand:
        value, doubtful = self._fetch(expr, absent)
        if doubtful and absent is not None:
            self.b.jump_if(self.b.eq(value, NOTHING), absent)
        elif doubtful:
            fault = _LACKS.get(expr.operator, MISSING) if isinstance(expr, Apply | Over) else MISSING
            self.check(value, NOTHING + 1, HIGHEST, expr.place, fault)
        return value

    def maybe(self, expr: Expr) -> Operand:
        """The value, or NOTHING."""
        if expr.type.presence is Presence.SURE or isinstance(expr, Const | Local):
            return self._fetch(expr, None)[0]
        result = self.b.variable(NOTHING)
        with self.b.block() as absent:
            result.set(self._fetch(expr, absent)[0])
        return result

    def pass_as(self, expr: Expr, type: Type) -> Operand:
        return self.get(expr) if type.presence is Presence.SURE else self.maybe(expr)

    def unless(self, condition: Expr, label: int) -> None:
        with self.b.block() as onward:
            self.branch(condition, onward, label)

    def branch(self, condition: Expr, yes: int, no: int) -> None:
        b = self.b
        match condition:
            case Apply(operator="not", arguments=[inner]):
                self.branch(inner, no, yes)
            case Apply(operator="and" | "or" as operator, arguments=[left, right]):
                with b.block() as onward:
                    self.branch(left, *((onward, no) if operator == "and" else (yes, onward)))
                self.branch(right, yes, no)
            case Apply(operator="exists", arguments=[thing]):
                self.get(thing, no)
                b.jump(yes)
            case Apply(operator="is", arguments=[left, right]):
                first, second = self.get(left, no), self.maybe(right)
                if (stock := self.hideable(left.type)) and not (self.is_named(left) and self.is_named(right)):
                    self.track(masks.compare, first, second, about=(stock,))
                b.jump_unless(b.eq(first, second), no)
                self.skip_if_moved(left, no)
                self.skip_if_moved(right, no)
                b.jump(yes)
            case Apply(operator="copy of", arguments=[thing, design]):
                card, originals = self.get(thing, no), self.tables.originals(design.type.name)
                self.peek(card, thing)
                self.peek(model := self.get(design, no), design)
                b.branch(b.eq(b.load(originals, card), b.load(originals, model)), yes, no)
            case Apply(operator="is in", arguments=[thing, items]):
                self.skip_if_moved(thing, no)
                self._contains(thing, items, yes, no)
            case Over(operator="any" | "all" as operator):
                sieves = self.sieves_by_name(condition) if operator == "any" else ()
                with self.each_item(condition.source, sieves) as (item, loop), self.binding(condition.variable, item):
                    self.branch(condition.item, *((yes, loop.again) if operator == "any" else (loop.again, no)))
                b.jump(no if operator == "any" else yes)
            case checked.Has(figure=None):
                b.branch(self._trait_of(condition, no), yes, no)
            case _:
                b.branch(self.get(condition), yes, no)

    def _contains(self, thing: Expr, items: Expr, yes: int, no: int) -> None:
        b, value = self.b, self.get(thing, no)
        if isinstance(items, Held) and (zone := zone_of(items)):
            stock = self.layout.stocks[zone.type.name]
            spot = self.owner(items, no) + stock.first_spot[zone]
            if not self.secrecy.in_plain_sight(zone) and not self.is_found(thing):
                self.track(masks.seek, value, self.slot_of(thing), spot, about=(stock,))
            b.branch(b.eq(b.load(stock.where, value), spot), yes, no)
            return
        if isinstance(items, Held) and isinstance(every := items.holding, checked.Zone):
            stock = self.layout.stocks[every.type.name]
            self.locate(value, thing)
            owner = b.load(stock.where, value) - stock.first_spot[every]
            b.branch((owner >= 0) & (owner < self.layout.owners(every)), yes, no)
            return
        if self.hideable(thing.type):
            self.peek(value, thing)
            if not names_cards(items):
                self.locate(value, thing)
        if self.is_mask(items):
            b.branch(self.mask(items) >> value & 1, yes, no)
        elif isinstance(items, Apply) and items.operator == "items" and not any(i.type.many for i in items.arguments):
            b.branch(reduce(or_, (b.eq(self.maybe(item), value) for item in items.arguments), 0), yes, no)
        else:
            with self.in_a_row(items).each(b) if items.type.many > 1 else self.each(items) as (item, _):
                b.jump_if(b.eq(item, value), yes)
            b.jump(no)

    def _fetch(self, expr: Expr, absent: int | None) -> tuple[Operand, bool]:
        """The value, and whether it may still be NOTHING."""
        b = self.b
        match expr:
            case Const():
                return (NOTHING, True) if expr.value is None else (expr.value, False)
            case Local():
                self.recall(expr.variable)
                return self.scalar(expr.variable), _doubtful(expr.variable.type)
            case Held(holding=Counter() as counter):
                owner = self.owner(expr, absent)
                present = partial(b.load, self.layout.counters[counter], owner)
                value = self.as_last_seen(owner, expr.owner, counter, present) if expr.owner else present()
                if counter.stays and expr.owner:
                    self.peek(owner, expr.owner)
                if expr.owner:
                    self.locate(owner, expr.owner)
                if counter in self.layout.shown_to or (expr.owner and self.hideable(expr.owner.type)):
                    self.track(masks.read_counter, owner, about=(counter,))
                site = sites.CounterRead(counter.place, counter.name, counter.type, counter.owner)
                self.note(Channel.READS, site, owner, value)
                return value, _doubtful(counter.type)
            case Figure():
                return self.get_figure(expr, absent), _doubtful(expr.field.type) or expr.type.base is Base.CARD
            case Use():
                return self._use(expr, absent), _doubtful(expr.value.formula.type)
            case checked.Has(figure=int()):
                return self._trait_of(expr, absent), expr.type.base is not Base.NUMBER
            case checked.During():
                self.track(masks.recall, self.layout.phase_slots[expr.phase])
                return b.ne(b.load(self.layout.during[expr.phase]), 0), False
            case Apply() if expr.operator not in _CONDITIONS:
                return self._apply(expr, absent)
            case Over() if expr.operator not in ("any", "all"):
                return self._gather(expr), expr.operator != "sum"
        holds = b.variable(0)
        with b.block() as end:
            self.unless(expr, end)
            holds.set(1)
        return holds, False

    def get_figure(self, expr: Figure, absent: int | None) -> Operand:
        base, type = self.get(expr.base, absent), expr.base.type
        self.peek_at_figure(base, expr)
        if not expr.printed and expr.field in self.rules.changed_fields:
            self.peek(base, expr.base)
            present = partial(self._changed_figure, expr, base)
            return self.as_last_seen(base, expr.base, expr.field, present)
        value = self.b.load(self.tables.column(expr.field), self.face(base, type) if expr.field.levelled else base)
        if expr.field.levelled:
            self._read_level()
        if type.base is Base.CARD and not expr.field.type.many:
            self.note(Channel.READS, sites.FigureRead(type.item, expr.field.name, expr.field.type), base, value)
        return value

    def _changed_figure(self, expr: Figure, card: Operand) -> Operand:
        of_the_copy = function_of(self.rules.changed_fields[expr.field])
        if not expr.of_a_name:
            return self.call(of_the_copy, card)
        b, figure = self.b, self.b.variable()
        copies = self.plan.program.constants([each.copies for each, _ in self.tables.pieces[expr.base.type.name]])
        with b.block() as end:
            with b.when(b.load(copies, card) > 1):
                figure.set(self.call(function_of(self.rules.figures_by_name[expr.field]), card))
                b.jump(end)
            figure.set(self.call(of_the_copy, card))  # the only one is the one that is named
        return figure

    def _trait_of(self, expr: checked.Has, absent: int | None) -> Operand:
        self.peek(card := self.get(expr.card, absent), expr.card)
        present = partial(uses.read, self, expr.card.type, card, expr.trait, expr.figure)
        return self.as_last_seen(card, expr.card, (expr.trait, expr.figure), present)

    def _read_level(self) -> None:
        if self.secrecy.is_secret(LEVELS):
            self.track(masks.recall, self.layout.slot(LEVELS))

    def seats(self, players: Expr, sure: bool = False) -> Operand:
        """A bit for each of a player, a team or a list of them. Unless `sure`, a missing one is nobody."""
        b, seats = self.b, self.b.variable(0)

        def add(one: Operand) -> None:
            seats.set(seats | (1 << one if players.type.base is Base.PLAYER else b.load(self.layout.teams, one)))

        with b.block() as absent:
            if players.type.many:
                with self.each(players) as (one, _):
                    add(one)
            else:
                add(self.get(players, None if sure else absent))
        return seats & (1 << self.players()) - 1

    def with_teams(self, seats: Operand) -> Operand:
        b = self.b
        for team in map(self.layout.team, range(self.rules.teams)):
            seats = seats | b.select(seats & team, team & (1 << self.players()) - 1, 0)
        return seats

    def _use(self, expr: Use, absent: int | None) -> Operand:
        if expr.player is None and expr.value in self.memos:
            known, memo = self.memos[expr.value]
            with self.b.when(self.b.eq(known, 0)):
                memo.set(self.call(function_of(expr.value)))
                known.set(self.b.eq(self.b.listening(Channel.READS.value), 0))  # an explanation shows every use
            return memo
        player = self.get(expr.player, absent) if expr.player else None
        given = self.arguments(expr.value, expr.arguments)
        with self.asking(player):
            return self.call_with(function_of(expr.value), expr.value, expr.arguments, given)

    def arithmetic(self, operator: str, left: Operand, right: Operand, at: Expr | checked.Statement) -> Operand:
        divides = operator in ("/", "remainder")
        if divides:
            self.check(self.b.ne(right, 0), 1, 1, at.place, BY_ZERO)
        result = self.b.compute(_ARITHMETIC[operator], left, right)
        if not divides:
            self.check(result, -limits.NUMBER, limits.NUMBER, at.place, OVERFLOW)
        return result

    def _apply(self, expr: Apply, absent: int | None) -> tuple[Operand, bool]:
        b, given = self.b, expr.arguments
        match expr.operator:
            case "if" | "otherwise":
                return self._either(expr, absent), False
            case "count":
                return self.count(given[0]), False
            case "difference":
                return self.difference(*given), False
            case "first" | "last" | "item":
                return self._item(expr), True
            case "position" | "after" | "before":
                return self._neighbour(expr, self.get(given[0], absent)), _doubtful(expr.type)
            case "owner":
                self.locate(card := self.get(given[0], absent), given[0])
                present = partial(self.owner_of, card, given[0].type, expr.type.name)
                return self.as_last_seen(card, given[0], expr.type.name, present), True
            case "heading":
                return grids.heading(*(self.get(each, absent) for each in given)), False
            case "distance":
                squares = [self.get(each, absent) for each in given]
                return grids.distance(b, self.rules.grids[given[0].type.name], *squares), False
            case "first_owner":
                card, stock = self.get(given[0], absent), self.layout.stocks.get(given[0].type.name)
                if self.hideable(given[0].type):  # it tells where the card has been, even of one that is named
                    self.track(masks.look, card, about=(stock,))
                return b.load(stock.first_owners, card) if stock and stock.first_owners else NOTHING, True
            case checked.LENT_TO:
                return entries.latest_borrower(b, self.plan, self.get(given[0], absent), given[0].type), True
            case "face of":
                self.peek(card := self.get(given[0], absent), given[0])
                return card, False
            case "in the end":  # of a chain of copies, which may be a circle
                assert isinstance(step := given[0], Use)
                model = b.variable(self.get(step.arguments[0]))
                with b.count(0, limits.AT_ONCE) as (_, loop):
                    b.jump_if(b.eq(following := self.call(function_of(step.value), model), model), loop.done)
                    model.set(following)
                return model, False
            case "face up":
                stock, card = self.layout.stocks.get(given[0].type.name), self.get(given[0], absent)
                return self.call(zones.is_face_up(self.plan, stock), card) if stock else 0, False
            case "revealed":
                return self._is_revealed(given[0]), False
            case "team":
                return b.compute(Op.MOD, self.get(given[0], absent), self.rules.teams), False
            case "level" | "name":
                card, type = self.get(given[0], absent), given[0].type
                self.peek(card, given[0])
                if expr.operator == "name":
                    return b.load(self.tables.names(type.name), card), False
                self._read_level()
                return self.level(card, type), False
            case "seats":
                return self.seats(given[0]), False
            case "won":
                return b.load(WINNERS) >> self.get(given[0], absent) & 1, False
            case "player":
                return b.load(SEAT) if self.layout.seats > 1 else 0, False
            case "players":
                return self.players(), False
            case "game_over":
                return b.eq(b.load(STATUS), Status.OVER.value) & (b.load(ASKED) >= 0), False
        return self._numbers(expr, [self.get(argument) for argument in given]), expr.operator == "seat"

    def _is_revealed(self, figure: Expr) -> Operand:
        assert isinstance(figure, Figure)
        b, stock, is_so = self.b, self.layout.stocks.get(figure.base.type.name), self.b.variable(0)
        if stock and figure.field in stock.told:
            if stock.has_hands or self.secrecy.needs_replay:  # it is forgotten when the card is lost track of
                self.plan.program.to_play = Channel.SECRETS
            with b.block() as absent:
                self.locate(card := self.get(figure.base, absent), figure.base)
                is_so.set(b.eq(masks.everyone(b) & ~b.load(stock.told[figure.field], card), 0))
        return is_so

    def _numbers(self, expr: Apply, numbers: list[Operand]) -> Operand:
        b, first, last = self.b, numbers[0], numbers[-1]
        match expr.operator:
            case "<" | "<=":
                return b.compute(Op.LT if expr.operator == "<" else Op.LE, first, last)
            case ">" | ">=":
                return b.compute(Op.LT if expr.operator == ">" else Op.LE, last, first)
            case "abs":
                return b.max(first, 0 - first)
            case "seat":
                return b.select((first >= 1) & (first <= self.players()), first - 1, NOTHING)
            case "min" | "max":
                for number in numbers[1:]:
                    first = b.compute(Op.MIN if expr.operator == "min" else Op.MAX, first, number)
                return first
        return self.arithmetic(expr.operator, first, last, expr)

    def _either(self, expr: Apply, absent: int | None) -> Operand:
        b, result = self.b, self.b.variable()
        with b.block() as end:
            with b.block() as otherwise:
                if expr.operator == "if":
                    self.unless(expr.arguments[0], otherwise)
                result.set(self.get(expr.arguments[-2], absent if expr.operator == "if" else otherwise))
                b.jump(end)
            result.set(self.get(expr.arguments[-1], absent))
        return result

    def count(self, items: Expr) -> Operand:
        b = self.b
        if isinstance(items, Local) and items.variable in self.counted_openly:
            kept = self.names[items.variable]
            assert isinstance(kept, Buffer)
            return b.load(kept.length)
        with self.as_a_whole(items):
            return self._count(items)

    def _count(self, items: Expr) -> Operand:
        b = self.b
        if self.is_mask(items):
            return b.result(Op.COUNT_BITS, (self.mask(items),))
        total = b.variable(0)
        if isinstance(items, Held) and (zone := zone_of(items)):
            stock = self.layout.stocks[zone.type.name]
            with b.block() as absent:
                self.survey(items, owner := self.owner(items, absent), faces=False)
                if zone.shape != "zone":
                    total.set(b.load(stock.regions[zone], owner * stock.stride(zone)))
                else:
                    with each_word(b, [stock.set_in(zone, owner)]) as (_, bits, _):
                        total.set(total + b.result(Op.COUNT_BITS, (bits,)))
            return total
        with self.each_item(items):
            total.set(total + 1)
        return total

    def _item(self, expr: Apply) -> Operand:
        items = expr.arguments[0]
        place = self.get(expr.arguments[1]) if expr.operator == "item" else 1 if expr.operator == "first" else None
        if not self.is_unordered(items, for_the_player=True):
            return self.nth(items, place)
        b, found = self.b, self.b.variable(NOTHING)
        cards = self.arranged(items, 1 << b.load(SEAT), unviewed=expr.operator == "item")
        length = b.load(cards.length)
        place = length if place is None else place
        with b.when((place >= 1) & (place <= length)):
            found.set(b.load(cards.items, place - 1))
        if expr.operator == "item" and (stock := self.hideable(items.type)):
            self.track(masks.fish_out, found, about=(stock,))
        return found

    def nth(self, items: Expr, place: Operand | None) -> Operand:
        """The item at a place from 1, or the last for None; NOTHING if there is none."""
        b, found = self.b, self.b.variable(NOTHING)
        if isinstance(items, Held) and (zone := zone_of(items)) and zone.shape != "zone":
            stock = self.layout.stocks[zone.type.name]
            with b.block() as absent:
                self.survey(items, owner := self.owner(items, absent), faces=False)
                start = owner * stock.stride(zone)
                length = b.load(stock.regions[zone], start)
                place = length if place is None else place
                b.jump_unless((place >= 1) & (place <= length), absent)
                found.set(b.load(stock.regions[zone], start + (place if zone.shape == "line" else length + 1 - place)))
            return found
        left = b.variable(place)
        with self.each(items) as (item, loop):
            if place is not None and not (isinstance(place, int) and place == 1):
                left.set(left - 1)
                b.jump_if(left, loop.again)
            found.set(item)
            if place is not None:
                b.jump(loop.done)
        return found

    def _neighbour(self, expr: Apply, thing: Operand) -> Operand:
        b, type = self.b, expr.arguments[0].type
        steps = self.get(expr.arguments[1]) if expr.operator != "position" else 0
        steps = 0 - steps if expr.operator == "before" else steps
        if type.base is Base.CARD:
            if type.name not in self.layout.stocks:
                return NOTHING
            self.locate(thing, expr.arguments[0])
            stock = self.layout.stocks[type.name]
            if expr.operator == "position":
                return self.call(zones.position(self.plan, stock), thing)
            return self.call(zones.neighbour(self.plan, stock), thing, steps)
        if expr.operator == "position":
            return thing + 1
        place, size = thing + steps, self.population(type)
        if type.base is Base.PLAYER or type.name in self.rules.rings:
            return b.compute(Op.MOD, place, size)
        return b.select((place >= 0) & (place < size), place, NOTHING)

    def _gather(self, expr: Over) -> Operand:
        b, operator = self.b, expr.operator
        if expr.item.type.many:
            found = self.best(expr)
            return b.select(b.load(found.length), b.load(found.items), NOTHING)
        result = b.variable(0 if operator == "sum" else NOTHING)
        upward = operator in ("max", "highest")
        best = b.variable(-HIGHEST if upward else HIGHEST)
        walk = self.each_as_seen if operator in ("highest", "lowest") else self.each_item
        with walk(expr.source) as (item, loop), self.binding(expr.variable, item):
            measure = self.get(expr.item)
            if operator == "sum":
                result.set(result + measure)
            else:
                b.jump_unless(measure > best if upward else measure < best, loop.again)
                best.set(measure)
                result.set(measure if operator in ("min", "max") else self.scalar(expr.variable))
        if operator == "sum":
            self.check(result, -limits.NUMBER, limits.NUMBER, expr.place, OVERFLOW)
        return result

    def changed(self, value: Operand, assign: checked.Assign) -> Operand:
        """A number after one step. A floor or a ceiling limits only that step."""
        b, amount = self.b, self.get(assign.amount)
        if assign.verb in ("at least", "at most"):
            return b.max(value, amount) if assign.verb == "at least" else b.min(value, amount)
        operator = {"increase": "+", "reduce": "-", "multiply": "*", "divide": "/"}[assign.verb]
        result = self.arithmetic(operator, value, amount, assign)
        if assign.floor:
            result = b.max(result, b.min(value, self.get(assign.floor)))
        if assign.ceiling:
            result = b.min(result, b.max(value, self.get(assign.ceiling)))
        return result


def _doubtful(type: Type) -> bool:
    return type.presence is not Presence.SURE
