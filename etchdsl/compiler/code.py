"""One function as it is written: its names, its faults and its notes."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from etchdsl import limits
from etchdsl.compiler import sites
from etchdsl.compiler.plan import Plan
from etchdsl.diagnostics import Place, Sort
from etchdsl.language.checked import Expr, Value, Variable
from etchdsl.language.types import PLAYER, Base, Type
from etchdsl.machine.builder import Builder, Loop
from etchdsl.machine.instructions import FAULTED, NOTHING, Op, Operand, Reg, Region
from etchdsl.machine.program import FUEL, PLAYERS, Channel

HIGHEST = 2**62
_NEAREST_NAMES = 100  # a fault's card is sought among so many, or a long phase would take quadratic time


class Fault(NamedTuple):
    """In the message, WORDS stands for the rules' own words at the place."""

    message: str
    hint: str
    sort: Sort | None = None


TOO_MUCH = Fault(
    f"the rules ask for too much work: here they pass the limit of {limits.STEPS:,} steps without a choice",
    "Look at the loops and lists around this line, and make them shorter. Keep a result with `let` or `settle`.",
    Sort.RUNAWAY,
)


class Mask(NamedTuple):
    """A list of cards, members or players in their own order: one bit each."""

    bits: Operand


class Buffer(NamedTuple):
    length: Region
    items: Region

    @contextmanager
    def each(self, b: Builder) -> Iterator[tuple[Reg, Loop]]:
        with b.count(0, b.load(self.length)) as (index, loop):
            yield b.load(self.items, index), loop


Binding = Operand | Mask | Buffer


def function_of(value: Value) -> str:
    return f"value {value.name}"


class Code:
    def __init__(self, plan: Plan, name: str, parameters: int = 0, pauses: bool = False) -> None:
        self.plan, self.rules, self.tables, self.layout = plan, plan.rules, plan.tables, plan.layout
        self.secrecy = plan.secrecy
        self.b = Builder(name, parameters)
        self.pauses = pauses  # if so, its lists are kept in the state
        self.names: dict[Variable, Binding] = {}
        # The slot of each name that is kept, or -1 if it holds no secret. Names that run over a list have none.
        self.slots: dict[Variable, int] = {}
        self.sources: dict[Variable, Expr] = {}  # of the lists that `let` names
        self.counted_openly: set[Variable] = set()  # lists of which everyone knows the length
        self.marks: dict[Variable, Operand] = {}  # of the cards that an open entry of the queue took along
        self.copy_of_use: Operand = 0  # from 0, where a trait was given to a card several times
        self.just_shown: set[Hashable] = set()  # the places that were revealed to all, with nothing done since
        self.to_arrange: dict[Place, tuple[Operand, bool]] = {}  # parts of a list; see `Lists.fill_arranged`
        self.whole_place: Expr | None = None  # see `Tracking.as_a_whole`
        self.escape: int | None = None  # in a text, a fault jumps here, so that telling never stops a game
        self.depth = 0  # of loops
        self.memos: dict[Value, tuple[Reg, Reg]] = {}  # whether a value is known yet, and what it is

    @contextmanager
    def binding(self, variable: Variable | None, value: Binding) -> Iterator[None]:
        before = dict(self.names), dict(self.slots)
        if variable:
            self.names[variable] = value
        yield
        self.names, self.slots = before

    def scalar(self, variable: Variable) -> Operand:
        value = self.names[variable]
        assert not isinstance(value, Mask | Buffer)
        return value

    @contextmanager
    def each_thing(self, kept: Binding) -> Iterator[Operand]:
        """Of a list, or just the one. It uses no fuel, or a game could end otherwise when somebody watches."""
        if isinstance(kept, Mask | Buffer):
            with self.b.bits(kept.bits) if isinstance(kept, Mask) else kept.each(self.b) as (thing, _):
                yield thing
        else:
            yield kept

    def _culprit(self) -> tuple[Operand, Type | None]:
        """The card that a fault names. Where play pauses, keeping others alive would make equal positions differ."""
        for variable, value in islice(reversed(self.names.items()), _NEAREST_NAMES):
            is_card = variable.type.base is Base.CARD and isinstance(value, Reg)
            if is_card and (variable.name == "this" or not self.pauses):
                return self.scalar(variable), variable.type
        return NOTHING, None

    def check(self, value: Operand, low: Operand, high: Operand, place: Place, fault: Fault) -> None:
        if isinstance(value, int) and isinstance(low, int) and isinstance(high, int) and low <= value <= high:
            return
        if self.escape is not None:
            self.b.jump_unless((value >= low) & (value <= high), self.escape)
        else:
            culprit, type = self._culprit()
            site = self.plan.site(sites.Fault(place, fault.message, fault.hint, type, fault.sort))
            self.b.emit(Op.CHECK, -1, (value, low, high, culprit), site)

    def fail(self, place: Place, fault: Fault) -> None:
        self.check(0, 1, 0, place, fault)

    def tick(self, place: Place, cost: int = 1, reserve: int = 0, fault: Fault = TOO_MUCH) -> None:
        self.check(self.b.increase(FUEL, 0, -cost), reserve, HIGHEST, place, fault)

    def call(self, name: str, *arguments: Operand) -> Reg:
        if self.escape is None:
            return self.b.call(name, *arguments)
        result = self.b.result(Op.TRY, arguments, name)
        self.b.jump_if(self.b.eq(result, FAULTED), self.escape)
        return result

    def note(self, channel: Channel, site: sites.Site, *words: Operand) -> None:
        self.b.note(channel.value, self.plan.site(site), *words)

    @contextmanager
    def if_listening(self, channel: Channel) -> Iterator[None]:
        with self.b.when(self.b.listening(channel.value)):
            yield

    def players(self) -> Operand:
        return self.b.load(PLAYERS) if len(self.rules.seats) > 1 else self.layout.seats

    def population(self, type: Type) -> Operand:
        if (grid := self.rules.grids.get(type.name)) and grid.seats:
            return self.players() * grid.size
        return self.players() if type.base is Base.PLAYER else self.tables.size(type)

    def face(self, card: Operand, type: Type) -> Operand:
        faces = self.layout.faces.get(type.name)
        return self.b.load(faces, card) if faces else card

    def level(self, card: Operand, type: Type) -> Operand:
        levels = self.tables.levels(type.name)
        assert levels
        return self.face(card, type) - card * len(levels) + levels.start

    def owner_of(self, card: Operand, type: Type, among: str = PLAYER.name) -> Operand:
        """The player, or the member of a kind, in whose zone a card lies; or NOTHING."""
        owner = self.b.variable(NOTHING)
        if stock := self.layout.stocks.get(type.name):
            spot = self.b.load(stock.where, card)
            with self.b.when(spot >= 0):
                owner.set(self.b.load(stock.owners[among], spot))
        return owner
