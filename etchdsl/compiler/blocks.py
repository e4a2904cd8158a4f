"""What the blocks of a body share: the names that they give, the ways out of them, and what decided them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from etchdsl.compiler import forking
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import masks
from etchdsl.language import checked
from etchdsl.language.checked import Expr, Variable
from etchdsl.language.secrecy import LEVELS, QUEUE, SKIPPED, waiting
from etchdsl.language.walk import walk
from etchdsl.machine.instructions import Operand, Reach, Tag
from etchdsl.machine.program import SEAT


class Exit(NamedTuple):
    label: int
    depth: int  # the length of `tidying` outside it
    of: object  # the loop or the body that it leaves


class Blocks(Expressions):
    def __init__(self, plan: Plan, name: str, body: checked.Body, parameters: int) -> None:
        super().__init__(plan, name, parameters, body.pauses)
        self.body = body
        self.tidying: list[Callable[[], None]] = []  # what the open blocks must do when they are left
        self.exits: list[Exit] = []  # the body's end, then each loop's
        self.secret_draws: set[Variable] = set()  # the names that were chosen or rolled in secret
        self.unwatched = -1  # the slot of the innermost branch that one of those decides

    # Ways out

    @contextmanager
    def exit(self, label: int, of: object) -> Iterator[None]:
        self.exits.append(Exit(label, len(self.tidying), of))
        yield
        self.exits.pop()

    def leave(self, whole: bool) -> None:
        label, depth, _ = self.exits[0 if whole else -1]
        self._tidy(depth)
        self.b.jump(label)

    @contextmanager
    def scope(self) -> Iterator[None]:
        depth = len(self.tidying)
        with self.binding(None, 0):
            yield
        self._tidy(depth)
        del self.tidying[depth:]

    def _tidy(self, depth: int) -> None:
        for tidy in reversed(self.tidying[depth:]):
            tidy()

    @contextmanager
    def acting(self) -> Iterator[None]:
        """The player who acts now acts again afterwards."""
        with self.scope():
            self.tidying.append(partial(self.b.store, SEAT, 0, self.b.load(SEAT)))
            if cell := self.layout.handed_over:
                self.tidying.append(partial(self.b.store, cell, 0, self.b.load(cell)))
            yield

    # Names

    def bind(self, variable: Variable, value: Operand, source: Expr | None = None) -> None:
        """DARK holds who is in the dark about the value."""
        slot = self.slot_for(variable, self.body)
        self.remember(slot, value, variable.type, source, variable.named)
        self.slots[variable] = slot
        self.names[variable] = self.keep(value, variable)

    def bind_item(self, variable: Variable, item: Operand, of_list: int) -> None:
        slot, stock = self.slot_for(variable, self.body), self.hideable(variable.type)
        if slot >= 0 and of_list < 0:
            self.track(masks.forget, slot, 1)
        elif slot >= 0 and stock:
            self.track(masks.take_from_list, slot, of_list, item, about=(stock,))
        elif slot >= 0:
            self.track(masks.copy_slot, slot, of_list, item)
        self.slots[variable] = slot
        self.names[variable] = self.keep(item, variable)

    def begin_picks(self, slot: int) -> None:
        if slot >= 0:
            self.track(masks.forget, slot, 1)

    def add_pick(self, slot: int, item: Operand, picks: Variable) -> None:
        if slot >= 0 and (stock := self.hideable(picks.type)):
            self.track(masks.begin_list, slot)
            self.track(masks.add_card, slot, item, about=(stock,))
        elif slot >= 0:
            self.track(masks.add_to, slot)

    def drawn_secretly(self, variable: Variable, secretly: bool) -> None:
        if secretly:
            self.secret_draws.add(variable)

    def holding_secrets(self, variables: Sequence[Variable]) -> list[Variable]:
        """Those that a guess would have to replace. They are let go when the block is left, at the latest."""
        held = [variable for variable in variables if variable in self.secrecy.lasting and self.slots[variable] >= 0]
        self.tidying += [partial(self.track, masks.forget, self.slots[variable], 1) for variable in held]
        return held

    def let_go(self, held: list[Variable], is_done: Callable[[Variable], bool]) -> list[Variable]:
        for variable in filter(is_done, held):
            self.track(masks.forget, self.slots[variable], 1)
        return [variable for variable in held if not is_done(variable)]

    # Branches and loops that something hidden decides

    def _slots(self, step: object) -> tuple[int, int]:
        """For which way it went, and for whether it goes on. Hearing a further choice settles the second."""
        return forking.way_slot(self.plan, step), self.layout.slot((step, "on"), True, self.layout.going_on_slots)

    def tag_for_decision(self, step: checked.Statement) -> Tag | None:
        return Tag("", False, Reach.SECRET, self._slots(step)[0]) if self.secrecy.is_secret(step) else None

    @contextmanager
    def deciding(self, step: object, inside: object = None, unwatched: bool = False) -> Iterator[None]:
        """Afterwards, all that it may have changed is as dark as what decided it."""
        if not self.secrecy.is_secret(step):
            yield
            return
        (way, going_on), outer = self._slots(step), self.unwatched
        changed = self._slots_changed(inside or step)
        if self.secrecy.may_skip_a_choice(step, inside or step):
            changed.append(self.layout.slot(SKIPPED))
        counters = self.secrecy.effects.hidden_counters(inside or step)

        def wind_up() -> None:
            self.track(masks.taint, way, going_on)
            for slot in changed:
                self.track(masks.taint, slot, way)
            for counter in counters:
                self.track(masks.taint_counter, way, 1, about=(counter,))
            self.track(masks.end_decision, way, going_on)
            forking.join(self, self.plan.forks.ended_by.get(step, []))

        self.unwatched = way if unwatched else outer
        with self.scope():
            self.tidying.append(wind_up)
            yield
        self.unwatched = outer

    def decided(self, step: checked.Statement | checked.Body, going_on: bool = False) -> None:
        """DARK holds who does not know what decides it. It also decides whether a loop around it goes on."""
        if self.secrecy.is_secret(step):
            self.track(masks.add_to, self._slots(step)[going_on])
            for whole in sorted({part.whole for part in walk(step) if isinstance(part, checked.Leave)}):
                if self.secrecy.is_secret(left := self.exits[0 if whole else -1].of):
                    is_an_else = whole and len(self.exits) == 1 and self.plan.forks.hides_the_rest(step)
                    self.track(masks.add_to, self._slots(left)[not is_an_else])
            self.fork(step, going_on)

    def fork(self, step: object, going_on: bool = False) -> None:
        """A loop does so again after each time round, which may have shown that there was one."""
        if self.secrecy.is_secret(step):
            forking.fork(self, self.plan.forks.at.get(step), self._slots(step)[going_on])

    def _slots_changed(self, inside: object) -> list[int]:
        things: dict[object, None] = {}
        slots = []
        for part in walk(inside):
            if isinstance(part, checked.Assign) and self.slot_of(part.target) >= 0:
                slots.append(self.slot_of(part.target))
        slots += self.layout.slots_held(self.secrecy.effects.statements(inside, phases=False))
        for step in sorted(self.secrecy.effects.statements(inside), key=lambda step: step.place):
            match step:
                case checked.Announce():
                    things |= {QUEUE: None, (QUEUE, step.moment): None}
                case checked.NextTime():
                    things[waiting(step.reaction)] = None
                case checked.Assign(target=checked.Apply(operator="level")):
                    things[LEVELS] = None
        slots += [self.layout.slot(thing) for thing in things if self.secrecy.is_secret(thing)]
        return list(dict.fromkeys(slots))
