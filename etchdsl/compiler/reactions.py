"""Announce moments: put the reactions that hear one in the queue, in the order in which they act."""

from functools import partial

from etchdsl import limits
from etchdsl.compiler import entries, forking, orders, queue
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.layout import Cell
from etchdsl.compiler.pasts import JUST_LEFT, NAMED
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.stocks import CARD_BITS
from etchdsl.compiler.traits import acted, carried_by, owner_of_effect, wherever_in_force
from etchdsl.compiler.uses import each_use
from etchdsl.language import checked
from etchdsl.language.secrecy import QUEUE
from etchdsl.language.timing import kept_by
from etchdsl.language.types import Type
from etchdsl.machine.instructions import Function, Operand
from etchdsl.machine.program import QUEUE_USED, SEAT


def _slot(plan: Plan, thing: object) -> int:
    """Of one of a moment's arguments, while it is announced."""
    return plan.layout.slot(thing, lasting=False) if plan.secrecy.is_secret(thing) else -1


def is_heard(plan: Plan, moment: str) -> bool:
    return any(reaction.moment == moment for reaction in plan.layout.reactions)


def announce(
    code: Expressions, moment: str, given: list[checked.Expr], types: list[Type], state: int = entries.READY
) -> None:
    """The reactions get this `state`. Afterwards, DARK holds who does not know which they are."""
    arguments = []
    with code.b.block() as let_go:
        for position, (expr, type) in enumerate(zip(given, types, strict=True)):
            code.track(masks.begin)
            arguments.append(code.pass_as(expr, type))
            code.skip_if_let_go(arguments[-1], expr, let_go)
            code.remember(_slot(code.plan, (moment, position)), arguments[-1], type, expr)
        if is_heard(code.plan, moment):
            write = partial(_Announcement.write, code.plan, moment, len(arguments))
            _flag_named(code, arguments, types, NAMED)
            code.call(code.plan.want(f"announce {moment}", write), state, *arguments)
            _flag_named(code, arguments, types, 0)
            if state == entries.READY and code.secrecy.is_secret(QUEUE):
                code.track(masks.add_to, code.layout.slot(QUEUE))
                forking.queued(code, moment, given)


def _flag_named(code: Expressions, arguments: list[Operand], types: list[Type], flag: int) -> None:
    for card, type in zip(arguments, types, strict=True):
        if code.rules.waiting and (past := code.layout.pasts.get(type.name)):
            with code.b.when(card >= 0):
                past.change(code.b, card, NAMED, flag)


class _Announcement(Expressions):
    def __init__(self, plan: Plan, moment: str, parameters: int, name: str) -> None:
        super().__init__(plan, name, parameters + 1)
        self.moment, (self.state, *self.given) = moment, self.b.parameters
        self.start = self.b.load(QUEUE_USED)
        self.tiers: dict[str, int] = {}  # by trait: how many must act before it, one after another
        for trait, earlier in plan.rules.follows.items():
            self.tiers[trait] = max((self.tiers[each] + 1 for each in earlier), default=0)

    @classmethod
    def write(cls, plan: Plan, moment: str, parameters: int, name: str) -> Function:
        code = cls(plan, moment, parameters, name)
        b, layout = code.b, plan.layout
        code.track(masks.begin)
        if layout.pasts:
            b.store(layout.announcing, 0, JUST_LEFT)
        waiting = [reaction for reaction in plan.rules.waiting if reaction.moment == moment]
        # What lasts until a phase begins is not there to hear it begin. Otherwise it hears its own end.
        early = [each for each in waiting if not each.effect or moment.endswith(" begins")]
        code.wake(early)
        hearing = [reaction for reaction in plan.rules.reactions if reaction.moment == moment]
        for position in range(parameters):
            if own := [reaction for reaction in hearing if reaction.own == position]:
                code.collect_own(own, code.given[position], _slot(plan, (moment, position)))
        for reaction in hearing:
            if reaction.own is None and reaction.trait:
                wherever_in_force(code, reaction.trait, partial(code.collect, reaction))
        code.wake([each for each in waiting if each not in early])
        choosy = [each for each in waiting if each.yours or each.condition]
        for reaction in choosy:
            queue.darken_waiting(code, reaction)
        if all(each.effect for each in choosy) and plan.secrecy.is_secret((QUEUE, moment)):
            code.track(masks.forget, layout.slot((QUEUE, moment)), 1)
        if layout.pasts:
            b.store(layout.announcing, 0, 0)
        if any(each.effect for each in waiting) or any(each.once for each in hearing):
            b.call(entries.drop(plan), entries.SPENT, 0)
        return b.finish()

    def _name_arguments(self, reaction: checked.Reaction) -> None:
        for position, (parameter, argument) in enumerate(zip(reaction.parameters, self.given, strict=False)):
            self.names[parameter], self.slots[parameter] = argument, _slot(self.plan, (self.moment, position))

    def wake(self, waiting: list[checked.Reaction]) -> None:
        """Ready the `next time` blocks whose moment this is, and end the effects that last until it."""
        if waiting:
            queue.recall_waiting(self, waiting)
            queue.each_waiting(self, [(each, partial(self._wake_one, each)) for each in waiting])

    def _wake_one(self, reaction: checked.Reaction, entry: Operand, end: int) -> None:
        b, cells = self.b, self.layout.queue
        self._name_arguments(reaction)
        if reaction.yours:
            b.jump_if(b.ne(b.load(cells, entry + Cell.OWNER), b.load(SEAT)), end)
        if reaction.condition:
            self.unless(reaction.condition, end)
        b.store(cells, entry + Cell.STATE, entries.SPENT if reaction.effect else self.state)
        b.store(cells, entry + Cell.MARKS, queue.marks(self, reaction, reaction.parameters))
        for position, argument in enumerate(self.given):
            b.store(cells, entry + Cell.NAMES + position, argument)
            if (slot := _slot(self.plan, (self.moment, position))) >= 0:
                self.track(masks.stash, entry + Cell.NAMES + position, slot)

    def collect_own(self, reactions: list[checked.Reaction], card: Operand, slot: int) -> None:
        """A card hears a moment that names it wherever it lies, in the order in which it lists its traits."""
        b = self.b
        pairs = [(reaction, reaction.trait) for reaction in reactions if reaction.trait]
        this = pairs[0][1].this
        assert this
        if slot >= 0:
            self.track(masks.recall, slot)
        traits, numbers = frozenset(trait.name for _, trait in pairs), self.tables.trait_numbers(this.type.name)
        with b.when(card >= 0), each_use(self, this.type, card, traits) as (use, _):
            number = b.load(numbers, use)
            for reaction, trait in pairs:
                with (
                    b.when(b.eq(number, self.tables.trait_number(trait.name))) as end,
                    carried_by(self, trait, card, use, slot),
                ):
                    self.collect(reaction, card, use, end)

    def collect(self, reaction: checked.Reaction, card: Operand, use: Operand, end: int) -> None:
        b, trait, cells = self.b, reaction.trait, self.layout.queue
        assert trait
        owner: Operand = b.load(SEAT)
        source = use + self.copy_of_use * len(self.tables.uses[trait.this.type.name]) if trait.this else use
        if trait.lasting:
            owner, source = owner_of_effect(self, use), b.load(cells, use * self.layout.queue_stride + Cell.SOURCE)
        with self.binding(None, 0):
            self._name_arguments(reaction)
            if reaction.replaces:
                self._skip_if_running(reaction, card, source, end)
            if reaction.condition:
                self.unless(reaction.condition, end)
            if trait.this:
                holder = self.last_owner(card, trait.this.type)
                owner = b.select(holder >= 0, holder, owner)
                stock = self.hideable(trait.this.type)
                if stock and self.slots[trait.this] < 0 and self.secrecy.is_secret(trait.this):
                    self.slots[trait.this] = self.layout.slot((reaction, "carrier"), lasting=False)
                    self.track(masks.keep_card, self.slots[trait.this], card, 0, about=(stock,))
            queue.add(self, reaction, kept_by(reaction), self.state, owner, source)
        b.call(entries.sink(self.plan), self.start, self._rank(reaction, trait, use if trait.lasting else card, owner))
        if reaction.once and not reaction.replaces:
            b.store(cells, use * self.layout.queue_stride + Cell.STATE, entries.SPENT)
            assert trait.lasting
            queue.darken_waiting(self, trait.lasting)
        if not reaction.replaces:  # of those, only one will run
            acted(self, trait, card)

    def _skip_if_running(self, reaction: checked.Reaction, card: Operand, source: Operand, end: int) -> None:
        """An `instead` does not replace what it does itself. What a reaction does meanwhile is another happening."""
        b, cells, running = self.b, self.layout.queue, self.b.variable(0)
        with entries.each_entry(b, self.plan) as (entry, other):
            b.jump_if(b.ne(b.load(cells, entry + Cell.STATE), entries.RUNNING), other)
            running.set(running + 1)
            b.jump_if(running <= b.load(self.layout.set_aside), other)
            pairs = [(Cell.REACTION, self.layout.reaction_numbers[reaction]), (Cell.SOURCE, source)]
            if reaction.trait and reaction.trait.this:
                pairs.append((Cell.NAMES + len(reaction.parameters), card))
            for offset, value in pairs:
                b.jump_if(b.ne(b.load(cells, entry + offset), value), other)
            b.jump(end)

    def _rank(self, reaction: checked.Reaction, trait: checked.Trait, card: Operand, owner: Operand) -> Operand:
        """By `in order`; named cards first; round the table; as the rules have them; as their cards lie."""
        b, tier = self.b, self.tiers.get(trait.name, 0)
        seats = 0 if reaction.own is not None else 1 + (owner - b.load(SEAT)) % self.players()
        rank = (seats + tier * (limits.SEATS + 1)) * (len(self.layout.reactions) + 1)
        if reaction.own is not None:
            return rank << CARD_BITS
        if trait.lasting:  # after the traits, from the oldest on; `card` is its place in the queue
            return (rank + len(self.layout.reactions) << CARD_BITS) + card
        rank = rank + self.layout.reaction_numbers[reaction] << CARD_BITS
        return rank + orders.rank_in_its_place(self, card, trait.this.type) if trait.this else rank
