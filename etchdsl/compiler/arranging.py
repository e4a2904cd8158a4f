"""Lower the lists that are sorted, grouped, combined or compared.

A list of lists is walked one list at a time. Where it is kept, its items lie in a row, with a mark after each list.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from etchdsl import limits
from etchdsl.compiler.code import HIGHEST, Buffer, Fault
from etchdsl.compiler.layout import ZONE
from etchdsl.compiler.lists import Lists, Walk
from etchdsl.compiler.rooms import NESTED_LENGTH
from etchdsl.compiler.sieves import Sieve
from etchdsl.compiler.stocks import at_spot
from etchdsl.language.checked import Apply, Expr, Over, Use
from etchdsl.language.types import Type
from etchdsl.machine.builder import Builder, Loop
from etchdsl.machine.instructions import NOTHING, Operand, Reg, Region
from etchdsl.machine.program import SEAT

Item = Operand | Buffer
ListWalk = Iterator[tuple[Buffer, Loop]]

TOO_MANY_WAYS = Fault(
    f"the rules ask for too much work: with `WORDS` they pass the limit of {limits.STEPS:,} steps without a choice",
    "Give fewer sizes, or fewer cards at a time, as with `grouped by`. Ask `splits(melds, 3)` for just so many melds.",
)
TOO_MANY_SPLITS = Fault(
    f"the rules ask for too much work: `WORDS` passes the limit of {limits.SPLITS:,} tries", TOO_MANY_WAYS.hint
)
# They stop this many steps early, so that the fault is theirs and not that of some small value inside them.
_RESERVE = limits.STEPS // 100
_FEW = limits.STEPS.bit_length() - 1  # so many items have fewer combinations than there are steps

# A row of a sort has where its item starts, where it ends, and then its key.
_START, _END, _KEY = range(3)


def mark_after(type: Type) -> int:
    """What follows a list of this type inside another. It is less than any item, and so no card."""
    return NOTHING + type.many


class Arranging(Lists):
    @contextmanager
    def each_item(self, expr: Expr, sieves: tuple[Sieve, ...] = ()) -> Iterator[tuple[Item, Loop]]:
        """Of any list, also one of lists."""
        with self._each_list(expr) if expr.type.many > 1 else self.each(expr, sieves) as step:
            yield step

    @contextmanager
    def each_made(self, expr: Over) -> Walk:
        with self.each_as_seen(expr.source) as (item, outer):
            if expr.item.type.many:
                with self.binding(expr.variable, item), self.each(expr.item) as (made, inner):
                    yield made, Loop(inner.again, outer.done)
                return
            with self.binding(expr.variable, item):
                made = self.get(expr.item, outer.again)
                self.locate(made, expr.item)
            yield made, outer

    @contextmanager
    def _each_list(self, expr: Expr) -> ListWalk:
        match expr:
            case Over(operator="where"):
                with self._each_list(expr.source) as (items, loop):
                    with self.binding(expr.variable, items):
                        self.unless(expr.item, loop.again)
                    yield items, loop
            case Over(operator="each"):
                with (
                    self.each_as_seen(expr.source) as (item, outer),
                    self.binding(expr.variable, item),
                    self._each_list(expr.item) as (items, inner),
                ):
                    yield items, Loop(inner.again, outer.done)
            case Use(player=None):
                with self._inside(expr), self._each_list(expr.value.formula) as step:
                    yield step
            case Apply(operator="combinations"):
                with self._each_combination(expr) as step:
                    yield step
            case Apply(operator="splits"):
                with self._each_split(expr) as step:
                    yield step
            case _:
                with self.each_kept_list(self.in_a_row(expr), expr, self.buffer(self.room_for_one(expr))) as step:
                    yield step

    @contextmanager
    def each_kept_list(self, kept: Buffer, expr: Expr, one: Buffer) -> ListWalk:
        """Each is laid out in `one`."""
        b, at = self.b, self.b.variable(0)
        with self._walking(expr, 0), b.loop() as loop:
            b.jump_unless(at < b.load(kept.length), loop.done)
            end = self._end_of_list(kept, at, expr.type.element)
            self.tick(expr.place)
            self.clear(one)
            self._copy(one, b.variable(0), kept.items, at, end - at, expr)
            b.store(one.length, 0, end - at)
            at.set(end + 1)
            yield one, loop

    def _end_of_list(self, kept: Buffer, start: Operand, type: Type) -> Reg:
        b, end = self.b, self.b.variable(start)
        with b.loop() as loop:
            b.jump_if(b.eq(b.load(kept.items, end), mark_after(type)), loop.done)
            end.set(end + 1)
        return end

    def in_a_row(self, expr: Expr) -> Buffer:
        """The list as it is now, and never as a mask."""
        if not self.is_mask(expr):
            kept = self.hold(expr)
            assert isinstance(kept, Buffer)
            return kept
        self.fill(kept := self.buffer(self.room(expr)), expr)
        return kept

    # Keeping

    def append_arranged(self, buffer: Buffer, length: Reg, expr: Expr) -> bool:
        match expr:
            case Over(operator="sorted" | "grouped"):
                self._append_sorted(buffer, length, expr)
            case Over(operator="highest" | "lowest" | "max" | "min"):
                self._add(buffer, length, self.best(expr), expr)
            case Apply(operator="first" | "last" | "item"):
                self._add(buffer, length, self._nth_list(expr), expr)
            case _ if expr.type.many > 1:
                with self._each_list(expr) as (items, _):
                    self._add(buffer, length, items, expr)
                    self.push(buffer, length, mark_after(expr.type.element), expr)
            case _:
                return False
        return True

    def _add(self, buffer: Buffer, length: Reg, item: Item, expr: Expr) -> None:
        if isinstance(item, Buffer):
            self._copy(buffer, length, item.items, 0, self.b.load(item.length), expr)
        else:
            self.push(buffer, length, item, expr)

    def _copy(self, buffer: Buffer, length: Reg, items: Region, start: Operand, count: Operand, expr: Expr) -> None:
        self.check_room(buffer, length + count, expr)
        self.b.copy(buffer.items, length, items, start, count)
        length.set(length + count)

    def replace(self, buffer: Buffer, item: Item, expr: Expr) -> None:
        with self.filling(buffer) as length:
            self._add(buffer, length, item, expr)

    def _nth_list(self, expr: Apply) -> Buffer:
        """It is empty if there is none."""
        b, found = self.b, self.buffer(self.room(expr))
        b.store(found.length, 0, 0)
        left = b.variable(self.get(expr.arguments[1]) if expr.operator == "item" else 1)
        with self._each_list(expr.arguments[0]) as (items, loop):
            if expr.operator != "last":
                left.set(left - 1)
                b.jump_if(left, loop.again)
            self.replace(found, items, expr)
            b.jump(loop.again if expr.operator == "last" else loop.done)
        return found

    # Combinations

    @contextmanager
    def _each_combination(self, expr: Apply) -> ListWalk:
        """From the smallest. Each size begins with the first items, and moves its last one on first."""
        b, items = self.b, expr.arguments[0]
        is_mixed = self.is_unordered(items, for_the_player=True)
        pool = self.arranged(items, 1 << b.load(SEAT)) if is_mixed else self.in_a_row(items)
        taken, total = self.buffer(self.room_for_one(expr)), b.load(pool.length)
        places = self.plan.program.scratch(taken.items.size)
        stock = self.layout.stocks.get(expr.type.name)
        any_copy = expr.any_copy and stock is not None and stock.has_copies
        if not any_copy and pool.items.size > _FEW:
            self._refuse_too_many(expr, total)
        with self._each_size(expr, total) as (size, next_size), self._walking(expr, 0):
            self.check_room(taken, size, expr)
            b.store(taken.length, 0, size)
            moved, to = b.variable(0), b.variable(0)
            with b.loop() as loop:
                self.tick(expr.place, 1, _RESERVE, TOO_MANY_WAYS)
                with b.count(moved, size) as (index, _):
                    b.store(places, index, place := to + index - moved)
                    b.store(taken.items, index, b.load(pool.items, place))
                with b.block() as onward:
                    yield taken, Loop(onward, next_size.done)
                with b.count(size - 1, -1, -1) as (index, _):
                    moved.set(index)
                    place = b.load(places, index)
                    to.set(self._next_unlike(pool, place, expr.type) if any_copy else place + 1)
                    b.jump_if(to + size - index <= total, loop.again)
                b.jump(loop.done)

    @contextmanager
    def _each_size(self, expr: Apply, total: Operand) -> Walk:
        with self.each(expr.arguments[1]) if expr.arguments[1:] else self.b.count(1, total + 1) as (size, loop):
            self.b.jump_unless((size >= 0) & (size <= total), loop.again)
            yield size, loop

    def _refuse_too_many(self, expr: Apply, total: Operand) -> None:
        """At once, where the table would take a minute to use up its steps."""
        b, ways = self.b, self.b.variable(0)
        with b.when(total > _FEW), self._each_size(expr, total) as (size, _):
            of_this_size = b.variable(1)
            with b.count(0, b.min(size, total - size)) as (taken, _):
                of_this_size.set(of_this_size * (total - taken) // (taken + 1))
                self.check(ways + of_this_size, 0, limits.STEPS, expr.place, TOO_MANY_WAYS)
            ways.set(ways + of_this_size)

    def _next_unlike(self, pool: Buffer, place: Operand, type: Type) -> Operand:
        """The next place, past the copies of a card that lie with it in a zone."""
        b, stock = self.b, self.layout.stocks[type.name]
        card, originals, to = b.load(pool.items, place), self.tables.originals(stock.name), b.variable(place + 1)
        with b.when(b.eq(at_spot(b, stock, stock.shapes, card, -1), ZONE)), b.loop() as loop:
            b.jump_unless(to < b.load(pool.length), loop.done)
            other = b.load(pool.items, to)
            for column in (originals, stock.where):
                b.jump_if(b.ne(b.load(column, other), b.load(column, card)), loop.done)
            to.set(to + 1)
        return to

    @contextmanager
    def _each_split(self, expr: Apply) -> ListWalk:
        """It begins with none of the lists. Each step adds a later one that fits, or else takes the last back."""
        b, (lists, *size) = self.b, expr.arguments
        deepest = b.variable(self.get(size[0]) if size else HIGHEST)
        pool, split = self.in_a_row(lists), self.buffer(self.room_for_one(expr))
        # Where the lists start in the pool. Those from `at` to `stop` still fit, and each depth has its own stretch.
        fitting = self.plan.program.scratch(min(pool.items.size**2, 4 * NESTED_LENGTH))
        at, stop, length, depth, tries = (b.variable(0) for _ in range(5))
        trail = {register: self.plan.program.scratch(split.items.size) for register in (at, stop, length)}

        def count_a_try() -> None:
            self.tick(expr.place, 1, 2 * _RESERVE, TOO_MANY_WAYS)
            tries.set(tries + 1)
            self.check(tries, 0, limits.SPLITS, expr.place, TOO_MANY_SPLITS)

        def fits(start: Operand) -> None:
            self.check(stop, 0, fitting.size - 1, expr.place, TOO_MANY_WAYS)
            b.store(fitting, stop, start)
            stop.set(stop + 1)

        with b.count(0, b.load(pool.length)) as (start, _):
            with b.when((end := self._end_of_list(pool, start, lists.type.element)) > start):
                fits(start)
            start.set(end)
        with self._walking(expr, 0), b.loop() as loop:
            b.store(split.length, 0, length)
            with b.when(b.eq(depth, deepest) if size else 1) as onward:
                yield split, Loop(onward, loop.done)
            with b.loop() as back:
                b.jump_if((at < stop) & (depth < deepest), back.done)
                b.jump_unless(depth, loop.done)
                depth.set(depth - 1)
                for register, cells in trail.items():
                    register.set(b.load(cells, depth))
            count_a_try()
            start = b.load(fitting, at)
            end = self._end_of_list(pool, start, lists.type.element)
            self.check_room(split, length + end + 1 - start, expr)
            at.set(at + 1)
            for register, cells in trail.items():
                b.store(cells, depth, register)
            depth.set(depth + 1)
            self._copy(split, length, pool.items, start, end + 1 - start, expr)
            later = b.variable(at)
            at.set(stop)
            with b.when(depth < deepest), b.count(later, at) as (index, others):
                count_a_try()
                with b.count(other := b.load(fitting, index), HIGHEST) as (cell, items):
                    b.jump_if(b.eq(item := b.load(pool.items, cell), mark_after(lists.type.element)), items.done)
                    with b.count(start, end) as (taken, _):
                        b.jump_if(b.eq(b.load(pool.items, taken), item), others.again)
                fits(other)

    # Comparing. A key is a number or a list of them, with NOTHING after it.

    def _append_key(self, keys: Buffer, length: Reg, key: Expr) -> None:
        if key.type.many:
            self._append(keys, length, key)
        else:
            self.push(keys, length, self.get(key), key)
        self.push(keys, length, NOTHING, key)

    def _room_for_key(self, key: Expr) -> int:
        return self.room(key) + 1 if key.type.many else 2

    def _key(self, key: Expr) -> Buffer:
        with self.filling(buffer := self.buffer(self._room_for_key(key))) as length:
            self._append_key(buffer, length, key)
        return buffer

    def _difference(self, one: Region, at: Operand, other: Region, other_at: Operand) -> Reg:
        """Of two keys, at the first place where they differ."""
        b, offset, gap = self.b, self.b.variable(0), self.b.variable()
        with b.loop() as loop:
            gap.set((number := b.load(one, offset + at)) - b.load(other, offset + other_at))
            b.jump_if(gap | b.eq(number, NOTHING), loop.done)
            offset.set(offset + 1)
        return gap

    def difference(self, one: Expr, other: Expr) -> Reg:
        return self._difference(self._key(one).items, 0, self._key(other).items, 0)

    @contextmanager
    def each_as_seen(self, items: Expr) -> Iterator[tuple[Item, Loop]]:
        """In an order that tells the acting player nothing of cards that they do not know."""
        if self.is_unordered(items, for_the_player=True):
            with self.each_kept(self.arranged(items, 1 << self.b.load(SEAT)), items) as step:
                yield step
        else:
            with self.each_item(items) as step_of_any:
                yield step_of_any

    def best(self, expr: Over) -> Buffer:
        """The best item or, for `max` and `min`, its key. It is empty if there is none."""
        b, gives_key = self.b, expr.operator in ("max", "min")
        found = self.buffer(self.room(expr) if expr.type.many else 1)
        leading, is_first = self.buffer(self._room_for_key(expr.item)), b.variable(1)
        b.store(found.length, 0, 0)
        with (self.each_item if gives_key else self.each_as_seen)(expr.source) as (item, loop):
            with self.binding(expr.variable, item):
                key = self._key(expr.item)
            with b.when(b.eq(is_first, 0)):
                gap = self._difference(key.items, 0, leading.items, 0)
                b.jump_unless(gap > 0 if expr.operator in ("max", "highest") else gap < 0, loop.again)
            is_first.set(0)
            self.replace(leading, key, expr.item)
            b.increase(key.length, 0, -1)
            self.replace(found, key if gives_key else item, expr)
        return found

    def _append_sorted(self, buffer: Buffer, length: Reg, expr: Over) -> None:
        """Groups are sorted by their key too, with a mark wherever it changes."""
        b, room = self.b, self.room(expr.source)
        items, order = self.buffer(room), self.plan.program.scratch(2 * room)
        rows = self.buffer(min(room * (_KEY + self._room_for_key(expr.item)), max(NESTED_LENGTH, 8 * room)))
        count, filled, end = b.variable(0), b.variable(0), b.variable(0)
        with self.each_as_seen(expr.source) as (item, _):
            start = b.variable(filled)
            self._add(items, filled, item, expr.source)
            if isinstance(item, Buffer):
                self.push(items, filled, mark_after(expr.type.element), expr.source)
            b.store(order, count, end)
            count.set(count + 1)
            for cell in (start, filled):
                self.push(rows, end, cell, expr.item)
            with self.binding(expr.variable, item):
                self._append_key(rows, end, expr.item)
        merge_sort(
            b, order, count, lambda one, other: self._difference(rows.items, one + _KEY, rows.items, other + _KEY)
        )
        with b.count(0, count) as (index, loop):
            start = b.load(rows.items, (row := b.load(order, index)) + _START)
            self._copy(buffer, length, items.items, start, b.load(rows.items, row + _END) - start, expr)
            if expr.operator == "grouped":
                with b.when(index + 1 < count):
                    following = b.load(order, index + 1)
                    b.jump_unless(self._difference(rows.items, row + _KEY, rows.items, following + _KEY), loop.again)
                self.push(buffer, length, mark_after(expr.type.element), expr)


def merge_sort(b: Builder, order: Region, count: Reg, difference: Callable[[Reg, Reg], Operand]) -> None:
    """Equal items keep their order. `order` has room for as many again."""
    width = b.variable(1)
    with b.loop() as passes:
        b.jump_unless(width < count, passes.done)
        left, middle, right, end = (b.variable(0) for _ in range(4))
        with b.count(0, count) as (index, loop):
            with b.when(b.eq(index, end)):
                left.set(index)
                middle.set(b.min(index + width, count))
                right.set(middle)
                end.set(b.min(middle + width, count))
            with b.when(left < middle) as from_the_right:
                with b.when(right < end):
                    b.jump_if(difference(b.load(order, left), b.load(order, right)) > 0, from_the_right)
                b.store(order, count + index, b.load(order, left))
                left.set(left + 1)
                b.jump(loop.again)
            b.store(order, count + index, b.load(order, right))
            right.set(right + 1)
        b.copy(order, 0, order, count, count)
        width.set(width * 2)
