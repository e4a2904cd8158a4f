"""Where everything lies in the state."""

from etchdsl import limits
from etchdsl.compiler.tables import Tables, words_for
from etchdsl.diagnostics import Diagnostic, Faults
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import NOTHING, Region, Space, Tag
from etchdsl.machine.program import PHASE, Program

UNSETTLED = NOTHING - 1
QUEUE_WAITING, QUEUE_REACTION, QUEUE_OWNER, QUEUE_ARGUMENTS = range(4)  # the cells of a waiting reaction


class Stock:
    """The places of one card type's cards, and who knows them.

    Each owner's zone is a spot with a number. A pile or a line is its length and then its cards, with a pile's top
    last; a zone is a bit for each card. A seat that has not `seen` a card cannot tell it from the other unseen cards
    with the same label for that seat.
    """

    def __init__(self, layout: "Layout", name: str, zones: list[checked.Zone]) -> None:
        self.name, self.zones, self.size = name, zones, len(layout.tables.pieces[name])
        self.words = words_for(self.size)
        self.where = layout.cells(self.size, NOTHING)
        self.seen = layout.cells(self.size, layout.everyone)
        self.labels = layout.cells(self.size * layout.seats)
        self.spots: list[tuple[checked.Zone, int]] = []
        self.first_spot: dict[checked.Zone, int] = {}
        self.regions: dict[checked.Zone, Region] = {}
        for zone in zones:
            self.first_spot[zone] = len(self.spots)
            self.spots += [(zone, owner) for owner in range(layout.owners(zone))]
            region = layout.cells(self.stride(zone) * layout.owners(zone), 0 if zone.shape == "zone" else NOTHING)
            for owner in range(layout.owners(zone)):
                layout.program.opening[region.start + owner * self.stride(zone)] = 0
            self.regions[zone] = region
        start = self.regions[zones[0]].start
        self.all = Region(Space.STATE, start, len(layout.program.opening) - start)
        column = layout.program.constants
        self.offsets = column([self.regions[z].start - start + owner * self.stride(z) for z, owner in self.spots])
        self.shapes = column([("zone", "pile", "line").index(zone.shape) for zone, _ in self.spots])
        self.shows_top = column([zone.visibility == "top" for zone, _ in self.spots])
        self.players = column([owner if owned_by_player(zone) else NOTHING for zone, owner in self.spots])
        viewers = [{"visible": layout.everyone, "owner": 1 << o}.get(zone.visibility, 0) for zone, o in self.spots]
        self.viewers = column(viewers)
        # Everyone can see which card leaves a face-down pile, but not which one leaves a hand.
        handled = [zone.shape == "zone" or zone.visibility == "owner" for zone, _ in self.spots]
        self.unaware = column([layout.everyone & ~v if h else 0 for v, h in zip(viewers, handled, strict=True)])

    def stride(self, zone: checked.Zone) -> int:
        return self.words if zone.shape == "zone" else self.size + 1


def owned_by_player(holding: checked.Holding) -> bool:
    return holding.owner is not None and holding.owner.base is Base.PLAYER


class Layout:
    def __init__(self, program: Program, rules: checked.Rules, tables: Tables) -> None:
        self.program, self.rules, self.tables = program, rules, tables
        self.seats = rules.seats[-1]
        self.everyone = (1 << self.seats) - 1
        program.opening[PHASE.start] = -1
        program.scores = self.cells(self.seats)
        self.entry = self.cells()  # 0 for the game, or an example's number from 1
        self.secret = self.cells()  # 1 inside `each player in secret`
        self.label_count = self.cells()
        self.forced_roll = self.cells()
        zones: dict[str, list[checked.Zone]] = {}
        for holding in rules.holdings:
            if isinstance(holding, checked.Zone):
                zones.setdefault(holding.type.name, []).append(holding)
        self.stocks = {name: Stock(self, name, listed) for name, listed in zones.items()}
        self.faces: dict[str, Region] = {}
        for name, pieces in tables.pieces.items():
            if levels := tables.levels(name):
                self.faces[name] = self.cells(len(pieces))
                program.opening[self.faces[name].start :] = range(0, len(pieces) * len(levels), len(levels))
        self.counters: dict[checked.Counter, Region] = {}
        self.shown_to: dict[checked.Counter, Region] = {}  # for a hidden counter: the seats that it was revealed to
        for counter in (holding for holding in rules.holdings if isinstance(holding, checked.Counter)):
            tag = None if counter.is_option else self.tag(counter.type)
            self.counters[counter] = self.cells(self.owners(counter), start_of(counter), tag)
            if counter.visibility != "visible":
                self.shown_to[counter] = self.cells(self.owners(counter))
        self.settled = {
            value: self.cells(1, UNSETTLED, self.tag(value.formula.type))
            for value in rules.values.values()
            if value.settled
        }
        # A phase in progress holds the number of the phase around it, plus 2.
        self.during = {routine: self.cells() for routine in rules.routines.values() if routine.is_phase}
        program.phases = [routine.name for routine in self.during]
        self.forces = {
            force: (self.cells(1, NOTHING, self.tag(force.carrier.type)), self.cells(1, NOTHING))  # card and face
            for force in rules.phase_forces
        }
        self.reactions = [*rules.reactions, *rules.waiting]
        self.queue_stride = QUEUE_ARGUMENTS + max((len(queued(reaction)) for reaction in self.reactions), default=0)
        self.queue = Region(Space.STATE, 0, self.queue_stride * limits.WAITING if self.reactions else 0)
        self._tallies: dict[str, Region] = {}

    def cells(self, size: int = 1, initial: int = 0, tag: Tag | None = None) -> Region:
        if len(self.program.opening) + size > limits.STATE_CELLS:
            message = f"a position of this game would take more than {limits.STATE_CELLS:,} numbers"
            raise Faults([Diagnostic(self.rules.place, message, "Use fewer cards, piles or lines.")])
        return self.program.state(size, initial, tag)

    def owners(self, holding: checked.Holding) -> int:
        return self.tables.size(holding.owner) if holding.owner else 1

    def tag(self, type: Type, is_mask: bool = False) -> Tag | None:
        return Tag(type.name, is_mask) if type.name in self.stocks else None

    def card_counters(self, card_type: str) -> list[checked.Counter]:
        return [counter for counter in self.counters if counter.owner and counter.owner.name == card_type]

    def tally(self, name: str, size: int) -> Region:
        """Counts the shuffles or rolls of one name."""
        if name not in self._tallies:
            self._tallies[name] = self.cells(size)
        return self._tallies[name]

    def close(self) -> None:
        """The queue comes last, so that a search copies only the part in use."""
        self.program.fixed_cells = self.queue.start = self.cells(self.queue.size).start


def start_of(counter: checked.Counter) -> int:
    return NOTHING if counter.start is None else counter.start


def queued(reaction: checked.Reaction) -> list[checked.Variable]:
    """What a waiting reaction keeps: its arguments, and for a `when` clause its card and the trait's figures."""
    trait = reaction.trait
    if trait is None or trait.this is None or reaction.name == "next time":
        return reaction.parameters
    return [*reaction.parameters, trait.this, *trait.parameters]
