"""Where everything lies in the state."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from etchdsl import limits
from etchdsl.compiler.bit_sets import BitSet, cells_for
from etchdsl.compiler.pasts import Past
from etchdsl.compiler.tables import Tables
from etchdsl.diagnostics import Diagnostic, Faults
from etchdsl.language import checked
from etchdsl.language.secrecy import Secrecy
from etchdsl.language.timing import is_one_card, kept_by
from etchdsl.language.types import PLAYER, Base, Type
from etchdsl.machine.instructions import NOTHING, Operand, Reach, Region, Space, Tag
from etchdsl.machine.program import PHASE, Program

UNSETTLED = NOTHING - 1
ZONE, PILE, LINE = range(3)  # in `Stock.shapes`

_MARKED = 20  # an entry's MARKS have room for so many names


class Cell:
    """The cells of an entry in the queue."""

    STATE, REACTION, OWNER = range(3)
    SOURCE = 3  # the use of the trait, or the serial number of the lasting effect
    MARKS = 4  # see `pasts`
    NAMES = 5  # and onward


class Settled(NamedTuple):
    """A value has a cell for each phase that may settle it, from the innermost, and in that for each seat."""

    cells: Region
    phases: list[checked.Routine | None]
    seats: int  # 1 if it is the same for all


class Forced(NamedTuple):
    """The cards that one `in force` line holds, with the face that each showed and the phase that was in progress."""

    cards: Region
    faces: Region
    phases: Region


def owned_by_player(holding: checked.Holding) -> bool:
    return holding.owner is not None and holding.owner.base is Base.PLAYER


class Stock:
    """The places of one card type's cards, and who knows them.

    Each owner's zone is a spot with a number. A pile or a line is its length and then its cards,
    with a pile's top last; a zone is a `BitSet`. A seat that has not `seen` a card cannot
    tell it from the other unseen cards with the same label for that seat.
    """

    def __init__(self, layout: "Layout", name: str, zones: list[checked.Zone], first_card: int) -> None:
        pieces, rules = layout.tables.pieces[name], layout.rules
        self.name, self.zones, self.size = name, zones, len(pieces)
        self.first_card = first_card  # its number among the cards of all stocks
        self.has_copies = any(piece.copy > 1 for piece in pieces)
        self.where = layout.cells(self.size, NOTHING)
        self.seen = layout.cells(self.size, layout.everyone)
        self.labels = layout.cells(self.size * layout.seats)
        self.facing = layout.cells(self.size) if name in rules.turned else None
        fields = rules.schema.card_types[name].fields.values()
        # For a figure that is revealed on its own: the seats that know it of each card.
        self.told = {field: layout.cells(self.size) for field in fields if field in rules.revealed}
        # For one that may be ruled out: a bit for each thing that everyone was told that it is not. See `figure_bit`.
        self.ruled_out = {field: layout.cells(self.size) for field in fields if field in rules.ruled_out}
        self.first_owners = layout.cells(self.size, NOTHING) if name in rules.first_owned else None
        # The seats that have lost track of each card among others with another first owner.
        self.mixed_up = layout.cells(self.size) if self.first_owners else None
        optional = [self.facing, self.first_owners, self.mixed_up]
        self.columns = [self.where, self.seen, *filter(None, optional), *self.told.values()]
        self.columns += self.ruled_out.values()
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

        def by_spot(figure: Callable[[checked.Zone, int], int]) -> Region:
            return layout.program.constants([figure(zone, owner) for zone, owner in self.spots])

        self.offsets = by_spot(lambda zone, owner: self.regions[zone].start - start + owner * self.stride(zone))
        self.shapes = by_spot(lambda zone, _: ("zone", "pile", "line").index(zone.shape))
        self.shows_top = by_spot(lambda zone, _: zone.visibility == "top")
        self.face_up = by_spot(lambda zone, _: zone.visibility == "visible")
        self.players = by_spot(layout.seat_of)
        self.owners = {PLAYER.name: self.players}  # by type: the one of them who has each spot
        for kind in dict.fromkeys(zone.owner for zone in zones if zone.owner and zone.owner.base is Base.KIND):
            self.owners[kind.name] = by_spot(lambda zone, owner: owner if zone.owner == kind else NOTHING)  # noqa: B023
        self.viewers = by_spot(layout.viewers_of)
        self.unaware = by_spot(layout.unaware_of)
        self.veiled = by_spot(layout.veiled_from)
        self.has_hands = any(layout.unaware_of(zone, owner) for zone, owner in self.spots)

    def stride(self, zone: checked.Zone) -> int:
        return cells_for(self.size) if zone.shape == "zone" else self.size + 1

    def set_in(self, zone: checked.Zone, owner: Operand) -> BitSet:
        return BitSet(self.regions[zone], owner * self.stride(zone), self.size)


class Layout:
    def __init__(self, program: Program, rules: checked.Rules, tables: Tables, secrecy: Secrecy) -> None:
        self.program, self.rules, self.tables, self.secrecy = program, rules, tables, secrecy
        self.seats = rules.seats[-1]
        self.everyone = (1 << self.seats) - 1
        program.opening[PHASE.start] = -1
        program.scores = self.cells(self.seats)
        self.entry = self.cells()  # 0 for the game, or an example's number from 1
        self.secret = self.cells()  # 1 inside `each player in secret`
        self.label_count = self.cells()
        self.forced_roll = self.cells()
        self.slots = Region(Space.STATE, 0, 0)  # see `_place_masks`
        # Lists of slots, each led by its length.
        self.lasting_slots, self.branch_slots, self.going_on_slots = (Region(Space.TABLE, 0, 0) for _ in range(3))
        self._slots: dict[object, int] = {}
        self._slot_lists: dict[Region, list[int]] = defaultdict(list)
        table_start = len(program.opening)
        self._place_cards()
        self.counters: dict[checked.Counter, Region] = {}
        self.shown_to: dict[checked.Counter, Region] = {}  # for a hidden counter: the seats that it was revealed to
        for counter in rules.counters:
            tag = None if counter.is_option else self.tag(counter.type, counter)
            self.counters[counter] = self.cells(self.owners(counter), start_of(counter), tag)
            if counter.visibility != "visible":
                self.shown_to[counter] = self.cells(self.owners(counter))
        self.trait_counters = {counter for trait in rules.traits.values() for counter in trait.counters.values()}
        self.pasts = {name: self._past(self.stocks[name]) for name in secrecy.timing.remembered if name in self.stocks}
        self.table = Region(Space.STATE, table_start, len(program.opening) - table_start)  # cards and counters
        self.announcing = self.cells(1 if self.pasts else 0)  # JUST_LEFT, while a moment is announced
        # How many of the `instead` clauses that are running began outside the reaction that is.
        self.set_aside = self.cells(int(any(reaction.replaces for reaction in rules.reactions)))
        self.handed_over = self.cells() if secrecy.timing.hands_over else None  # the reaction has set `player`
        self.settled = {value: self._settled(value) for value in rules.values.values() if value.settled}
        # A phase in progress holds the number of the phase around it, plus 2.
        self.during = {routine: self.cells() for routine in rules.routines.values() if routine.is_phase}
        program.phases = [routine.name for routine in self.during]
        self.forces = {force: self._forced(force) for force in rules.phase_forces}
        self.reactions = [*rules.reactions, *rules.waiting]
        self.reaction_numbers = {reaction: number for number, reaction in enumerate(self.reactions)}
        self.own_pasts_start = Cell.NAMES + max((len(kept_by(reaction)) for reaction in self.reactions), default=0)
        self.own_past_size = 1 + max((len(past.last) for past in self.pasts.values()), default=0)  # see `own_pasts`
        own_pasts = max((len(looked_back_on(self, reaction)) for reaction in self.reactions), default=0)
        self.queue_stride = self.own_pasts_start + own_pasts * self.own_past_size
        self.queue = Region(Space.STATE, 0, self.queue_stride * limits.WAITING if self.reactions else 0)
        # A bit for each card that a lasting effect took along, so that others need no search. Cards 64 apart share one.
        self.affected = self.cells() if any(reaction.effect for reaction in rules.waiting) else None
        self._tallies: dict[str, Region] = {}
        self.teams = program.constants([self.team(number) for number in range(rules.teams)])
        self._place_masks()

    def _place_cards(self) -> None:
        zones: dict[str, list[checked.Zone]] = {}
        for holding in self.rules.holdings:
            if isinstance(holding, checked.Zone):
                zones.setdefault(holding.type.name, []).append(holding)
        self.stocks: dict[str, Stock] = {}
        for name, listed in zones.items():
            self.stocks[name] = Stock(self, name, listed, sum(stock.size for stock in self.stocks.values()))
        self.faces: dict[str, Region] = {}
        for name, pieces in self.tables.pieces.items():
            if levels := self.tables.levels(name):
                self.faces[name] = self.cells(len(pieces))
                self.program.opening[self.faces[name].start :] = range(0, len(pieces) * len(levels), len(levels))

    def _past(self, stock: Stock) -> Past:
        timing, last = self.secrecy.timing, {}
        for fact in timing.remembered[stock.name]:
            named = fact.type.name if isinstance(fact, checked.Counter) else ""
            tag = Tag(named, False, Reach.KNOWN) if named in self.stocks else None
            last[fact] = self.cells(stock.size, NOTHING, tag)
        in_play = self.program.constants([zone in timing.in_play for zone, _ in stock.spots])
        has_blows = any(loop.variable.type.name == stock.name for loop in timing.together)
        blows, flagged = self.cells() if has_blows else None, BitSet(self.cells(cells_for(stock.size)), 0, stock.size)
        return Past(self.cells(stock.size), self.cells(), last, in_play, blows, self.cells(), flagged)

    def past_columns(self, stock: Stock) -> list[Region]:
        past = self.pasts.get(stock.name)
        return [past.flags, *past.last.values()] if past else []

    def _settled(self, value: checked.Value) -> Settled:
        timing = self.secrecy.timing
        phases = [
            phase
            for phase, steps in timing.holding.items()
            if any(isinstance(step, checked.Settle) and step.value is value for step in steps)
        ] or [None]
        seats = self.seats if self.seats > 1 and timing.is_personal(value) else 1
        size, start = len(phases) * seats, len(self.program.opening)
        if self.secrecy.is_secret(value):
            self.slot(value, size=size)
        tag = self.tag(value.formula.type, value)
        for cell in range(size):
            self.cells(1, UNSETTLED, tag._replace(slot=tag.slot + cell) if tag and tag.slot >= 0 else tag)
        return Settled(Region(Space.STATE, start, size), phases, seats)

    def _forced(self, force: checked.Force) -> Forced:
        """A line that stands in a phase, outside any loop, holds one card at most."""
        phases = (routine.statements for routine in self.rules.routines.values() if routine.is_phase)
        size = (
            1 if any(_stands_once(force, block) for block in phases) else max(1, self.tables.size(force.carrier.type))
        )
        cards = self.cells(size, NOTHING, self.tag(force.carrier.type, force))
        return Forced(cards, self.cells(size, NOTHING), self.cells(size, NOTHING))

    def slots_held(self, steps: Iterable[checked.Statement]) -> list[int]:
        """Of what the `settle` and `in force` lines among these keep."""
        slots: set[int] = set()
        for step in steps:
            if isinstance(step, checked.Settle) and self.secrecy.is_secret(step.value):
                first = self.slot(step.value)
                slots.update(range(first, first + self.settled[step.value].cells.size))
            elif isinstance(step, checked.Force) and self.secrecy.is_secret(step):
                slots.add(self.slot(step))
        return sorted(slots)

    def _place_masks(self) -> None:
        """What `secrets.masks` keeps. It is no part of the position, and `close` puts it after the queue."""
        self.clock = Region(Space.STATE, 0)
        self.proven = Region(Space.STATE, 0, 0)  # `secrets.proven` gives it its size
        self.origins = Region(Space.STATE, 0, sum(stock.size for stock in self.stocks.values()))
        self.queue_words = Region(Space.STATE, 0, self.queue.size if self.secrecy.needs_replay else 0)
        self.before_secret = Region(Space.STATE, 0, self.table.size if self.rules.has_secret else 0)
        # These are set only in a viewer's copy, for a seat that cannot tell whether the phase is in progress.
        self.phase_slots = {phase: self.slot((phase, "during"), lasting=False) for phase in self.during}
        for counter in self.counters:
            if counter in self.shown_to or self.secrecy.is_secret(counter):
                self.slot(counter)

    def cells(self, size: int = 1, initial: int = 0, tag: Tag | None = None) -> Region:
        if len(self.program.opening) + size > limits.STATE_CELLS:
            message = f"a position of this game would take more than {limits.STATE_CELLS:,} numbers"
            raise Faults([Diagnostic(self.rules.place, message, "Use fewer cards, piles or lines.")])
        return self.program.state(size, initial, tag)

    def slot(self, thing: object, lasting: bool = True, among: Region | None = None, size: int = 1) -> int:
        """The place of a thing's mask, or of the first of a counter's. A `lasting` one may outlive a choice."""
        if thing not in self._slots:
            first = self._slots[thing] = self.slots.size
            self.slots.size += self.owners(thing) if isinstance(thing, checked.Counter) else size
            for listed in filter(None, [self.lasting_slots if lasting else None, among]):
                self._slot_lists[listed] += range(first, self.slots.size)
        return self._slots[thing]

    def list_slots(self) -> list[int]:
        """Those of the lists that may be kept past a choice, with the rest of a loop's."""

        def is_list(thing: object) -> bool:
            if isinstance(thing, tuple):
                return thing[1] == "list" or is_list(thing[1])
            return isinstance(thing, checked.Variable) and thing.type.many > 0

        lasting = set(self._slot_lists[self.lasting_slots])
        return [slot for thing, slot in self._slots.items() if slot in lasting and is_list(thing)]

    def owners(self, holding: checked.Holding) -> int:
        return self.tables.size(holding.owner) if holding.owner else 1

    def team(self, number: int) -> int:
        """The seats in a team. Its number may be that of any of them."""
        teams = self.rules.teams or self.seats
        return sum(1 << seat for seat in range(number % teams, self.seats, teams))

    def seat_of(self, holding: checked.Holding, owner: int) -> int:
        """The player who has it, as their own or on a square of their own grid; or NOTHING."""
        grid = self.rules.grids.get(holding.owner.name) if holding.owner else None
        if grid and grid.seats:
            return grid.seat(owner)
        return owner if owned_by_player(holding) else NOTHING

    def viewers_of(self, holding: checked.Holding, owner: int) -> int:
        """The seats that see what an owner has. For a card's counter, `owner` is its holder."""
        seat = self.seat_of(holding, owner)
        of_a_team = seat == NOTHING and holding.owner and holding.owner.base is Base.KIND
        owner = owner if seat == NOTHING else seat
        own = self.team(owner) if of_a_team or holding.visibility == "team" else 1 << owner
        viewers = {"visible": self.everyone, "owner": own, "team": own, "others": self.everyone & ~own}
        return viewers.get(holding.visibility, 0)

    def viewers(self, counter: checked.Counter) -> Region:
        """By owner; for a card's counter, by holder."""
        owners = self.seats if counter.owner and counter.owner.base is Base.CARD else self.owners(counter)
        return self.program.constants([self.viewers_of(counter, owner) for owner in range(owners)])

    def unaware_of(self, zone: checked.Zone, owner: int) -> int:
        """The seats that cannot tell which card leaves. All can with a face-down pile, but not with a hand."""
        handled = zone.shape == "zone" or zone.visibility in ("owner", "team")
        return self.everyone & ~self.viewers_of(zone, owner) if handled else 0

    def veiled_from(self, zone: checked.Zone, owner: int) -> int:
        """The seats that do not see a place's cards come and go in a secret block."""
        publicity = self.secrecy.publicity
        if zone not in publicity.secret_zones:
            return 0
        seat = self.seat_of(zone, owner)
        alone = seat != NOTHING and (zone.visibility == "owner" or zone not in publicity.shared_in_secret)
        return self.everyone & ~(1 << seat) if alone else self.everyone

    def tag(self, type: Type, keeper: object, is_mask: bool = False, slot: int = -1) -> Tag | None:
        """For the cells in which a name, a counter, a settled value or a force keeps something."""
        card_type = type.name if type.name in self.stocks else ""
        if isinstance(keeper, checked.Variable):
            secret = slot >= 0 and (keeper in self.secrecy.lasting or type.many and not keeper.type.many)
        else:
            secret = self.secrecy.is_secret(keeper)
            slot = self.slot(keeper) if secret and not isinstance(keeper, checked.Counter) else -1
        if not secret or not self.secrecy.needs_replay:
            is_name = isinstance(keeper, checked.Variable | checked.Counter | checked.Value) and keeper.any_copy
            is_name |= isinstance(keeper, checked.Variable) and keeper.named and slot < 0
            return Tag(card_type, is_mask, Reach.KNOWN) if card_type and not is_name else None
        if type.many:  # its cards are swapped, and anything else in it is made up
            return Tag(card_type, is_mask, Reach.SECRET_LIST, -1 if card_type else slot)
        return Tag(card_type, is_mask, Reach.SECRET, slot)

    def card_counters(self, card_type: str) -> list[checked.Counter]:
        return [counter for counter in self.counters if counter.owner and counter.owner.name == card_type]

    def tally(self, name: str, size: int) -> Region:
        """Counts the shuffles or rolls of one name."""
        if name not in self._tallies:
            self._tallies[name] = self.cells(size)
        return self._tallies[name]

    def close(self) -> None:
        """The queue ends the position, so that a search copies only the part in use."""
        self.program.fixed_cells = self.queue.start = self.cells(self.queue.size).start
        self.program.position_cells = len(self.program.opening)
        for region in (self.proven, self.clock, self.origins, self.slots, self.queue_words, self.before_secret):
            region.start = self.cells(region.size).start
        self.program.proven_cells = self.clock.start
        for region in (self.lasting_slots, self.branch_slots, self.going_on_slots):
            table = self.program.constants([len(self._slot_lists[region]), *self._slot_lists[region]])
            region.start, region.size = table.start, table.size


def start_of(counter: checked.Counter) -> int:
    return NOTHING if counter.start is None else counter.start


def _stands_once(step: checked.Statement, block: checked.Block) -> bool:
    branches = (side for each in block if isinstance(each, checked.If) for side in (each.then, each.otherwise))
    return step in block or any(_stands_once(step, side) for side in branches)


def marked_cards(layout: Layout, reaction: checked.Reaction) -> list[tuple[int, checked.Variable]]:
    """The names that an entry keeps for cards whose moves are followed, each with its position."""
    names = enumerate(kept_by(reaction)[:_MARKED])
    return [(position, name) for position, name in names if is_one_card(name) and name.type.name in layout.pasts]


def looked_back_on(layout: Layout, reaction: checked.Reaction) -> list[tuple[int, checked.Variable]]:
    """Those of its `marked_cards` that it may see, when it runs, as they were some moves ago."""
    cards = [] if reaction.effect or reaction.replaces else marked_cards(layout, reaction)
    return [(position, name) for position, name in cards if layout.pasts[name.type.name].last]
