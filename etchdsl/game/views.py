"""Put what the program shows to one seat into plain records."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, cast

from etchdsl.cards.model import Face, TraitUse, traits_on
from etchdsl.cards.wording import trait_text
from etchdsl.compiler import sites, views
from etchdsl.compiler.secrets import masks
from etchdsl.compiler.secrets.masks import HIDDEN
from etchdsl.diagnostics import printable
from etchdsl.game.compiled import CompiledGame, Run
from etchdsl.game.events import Reader
from etchdsl.game.parts import Back, CardView, CounterView, GridView, Plain, View, ZoneView
from etchdsl.game.phrases import Phrase
from etchdsl.game.texts import Text, eyes
from etchdsl.language import checked
from etchdsl.language.checked import Routine
from etchdsl.language.grids import DIRECTION, letters
from etchdsl.language.schema import Field
from etchdsl.language.types import Base, Type
from etchdsl.machine.backend import Listener, Words
from etchdsl.machine.instructions import NOTHING
from etchdsl.machine.program import ASKED, DARK, PHASE, PLAYERS, SEAT, STATUS, Channel, Status

Shown: TypeAlias = list[tuple[str, Phrase | CardView]]
Notes: TypeAlias = list[tuple[sites.Site, Words]]


class Spot(NamedTuple):
    """One owner's zone."""

    zone: sites.Zone
    owner: int
    cards: list[int]  # hidden ones too, from the top or the front
    known: list[int]
    facing: dict[int, int]  # above 0 for a card that was turned face down, and below 0 for face up


def is_long(field: Field) -> bool:
    """A list or a group, which a copy of a card takes from that card's face. The program gives the other figures."""
    is_plain = not field.type.many and field.type.base is not Base.GROUP
    return not (is_plain or field.levelled or field.type.base is Base.TRAIT)


def trait_use(game: CompiledGame, type: Type, number: int) -> TraitUse:
    tables = game.plan.tables
    use = tables.uses[type.name][number]
    if number not in tables.given[type.name].values():
        return use
    pairs = zip(use.arguments, game.schema.traits[use.name].parameters, strict=True)
    return TraitUse(use.name, tuple(cast(int, game.naming.plain(int(cell), each.type)) for cell, each in pairs))


class Viewer:
    def __init__(self, game: CompiledGame, cells: Sequence[int], seat: int | None) -> None:
        self.game, self.cells, self.seat, self.eyes = game, cells, seat, eyes(seat)
        self.naming = game.naming
        self._run = Run(game, cells, Channel.TEXT | Channel.SECRETS)
        self._run.call(views.VEIL, self.eyes)
        self._veiled_phases = self._phases_in_doubt()
        layout = game.plan.layout
        for phase in self._veiled_phases:
            self._run.cells[layout.slots.start + layout.phase_slots[phase]] = masks.SEATS

    def _phases_in_doubt(self) -> list[Routine]:
        """A seat that does not know how play came here has only the words of its choice to go by."""
        plan = self.game.plan
        if not self._run.call(views.LOST, self.eyes):
            return []
        if self.cells[STATUS.start] == Status.ASKING and self.cells[SEAT.start] + 1 == self.seat:
            assert isinstance(site := plan.sites[self.cells[ASKED.start]], sites.Choice)
            return plan.secrecy.effects.unsettled_phases(site.prompt)
        return [phase for phase in plan.layout.during if phase.name != "game"]

    def call(self, function: str, *arguments: int, listener: Listener | None = None) -> int:
        """Call a function that changes nothing, with this seat acting."""
        self._run.cells[SEAT.start] = self.seat - 1 if self.seat else self.cells[SEAT.start]
        return self._run.call(function, *arguments, listener=listener)

    def _notes(self, function: str, *arguments: int) -> Notes:
        notes: Notes = []
        meanings = self.game.plan.sites
        self.call(function, self.eyes, *arguments, listener=lambda site, words: notes.append((meanings[site], words)))
        return notes

    def view(self) -> View:
        return View(
            seat=self.seat,
            acting=self.cells[SEAT.start] + 1,
            phases=self._phases(),
            zones=[self._zone(spot) for spot in self.spots],
            counters=self.counters,
            rings=self.rings(),
            shown=[each for show in self.shows() for each in show or []],
            in_force=self._in_force(),
            teams=self._teams(),
            grids=list(self.grids()),
        )

    def rings(self) -> dict[str, list[str]]:
        rules = self.game.rules
        return {kind: rules.schema.kinds[kind] for kind in rules.rings if not (rules.grids and kind == DIRECTION)}

    def grids(self) -> Iterator[GridView]:
        for kind, grid in self.game.rules.grids.items():
            members, columns = self.game.schema.kinds[kind], [letters(column) for column in range(grid.columns)]
            for seat in range(self.cells[PLAYERS.start] if grid.seats else 1):
                starts = range(seat * grid.size, (seat + 1) * grid.size, grid.columns)
                rows = [members[start : start + grid.columns] for start in starts]
                yield GridView(kind, seat + 1 if grid.seats else None, rows, columns)

    def _teams(self) -> dict[str, list[int]]:
        rules, seats = self.game.rules, range(1, self.cells[PLAYERS.start] + 1)
        names = rules.schema.kinds["Team"] if rules.teams else []
        return {name: list(seats[number :: rules.teams]) for number, name in enumerate(names)}

    # Cards

    @cached_property
    def spots(self) -> list[Spot]:
        spots: list[Spot] = []
        for site, words in self._notes(views.ZONES):
            if isinstance(site, sites.Zone):
                spots.append(Spot(site, words[0], [], [], {}))
            else:
                spots[-1].cards.append(words[0])
                spots[-1].facing[words[0]] = words[2]
                if words[1]:
                    spots[-1].known.append(words[0])
        for spot in spots:
            if spot.zone.shape == "zone":  # the gaps in its order would hint at the hidden cards
                known = set(spot.known)
                spot.cards.sort(key=lambda card: (max(spot.facing[card], 0), card not in known))  # noqa: B023
        return spots

    @cached_property
    def _places(self) -> dict[tuple[str, int], tuple[Spot, bool]]:
        places = {(spot.zone.type.name, card): (spot, False) for spot in self.spots for card in spot.cards}
        return places | {(spot.zone.type.name, card): (spot, True) for spot in self.spots for card in spot.known}

    def spot_of(self, card: int, type: Type) -> Spot | None:
        """Where a card lies, if the seat knows it there."""
        spot, known = self._places.get((type.name, card), (None, False))
        return spot if known else None

    def knows(self, card: int, type: Type) -> bool:
        if type.name not in self.game.plan.layout.stocks or card < 0:
            return True
        return bool(self.call(views.knows_function(type.name), self.eyes, card))

    def owner(self, type: Type | None, owner: int) -> str | int | None:
        return self.naming.option(owner, type) if type and type.base is not Base.CARD else None

    def _zone(self, spot: Spot) -> ZoneView:
        zone, known = spot.zone, set(spot.known)
        cards = [self.card(card, zone.type) if card in known else None for card in spot.cards]
        backs = [
            self.back(card, zone.type)._replace(turned=zone.visibility != "visible" and spot.facing[card] > 0)
            for card in spot.cards
            if card not in known
        ]
        if zone.shape == "zone" and zone.visibility != "visible":
            backs.sort(key=repr)
        return ZoneView(zone.name, self.owner(zone.owner, spot.owner), zone.shape, zone.visibility, cards, backs)

    def back(self, card: int, type: Type) -> Back:
        back, layout = Back({}, []), self.game.plan.layout
        if layout.stocks[type.name].told or layout.card_counters(type.name):
            for site, words in self._notes(views.back_function(type.name), card):
                if isinstance(site, sites.Figure):
                    back.figures[site.field] = self.naming.plain(words[0], site.type)
                elif isinstance(site, sites.RuledOut) and site.field not in back.figures:
                    denial = site.field, self.naming.text(words[0], site.type)
                    back = back._replace(ruled_out=(*back.ruled_out, denial))
                elif isinstance(site, sites.Counter):
                    back.counters.append(self._counter(site, *words))
        return back

    def card(self, card: int, type: Type) -> CardView:
        """A card that the seat can name but not see is given as printed."""
        piece = self.game.plan.tables.pieces[type.name][card]
        level, facing = next(iter(piece.card.faces)), 0
        changed: dict[str, Plain] = {}
        counters, model, uses = [], NOTHING, []
        for site, words in self._notes(views.card_function(type.name), card):
            match site:
                case sites.Face():
                    level, facing = None if level is None else words[0], words[1]
                case sites.Changed():
                    figure = self.naming.plain(words[0], site.type)
                    if figure != piece.card.faces[level][site.field]:
                        changed[site.field] = figure
                case sites.Model():
                    model = words[0]
                case sites.Carried():
                    uses.append(trait_use(self.game, type, words[0]))
                case sites.Counter():
                    counters.append(self._counter(site, *words))
        id, printed = piece.card.id, piece.card.faces[level]
        if model != NOTHING:
            long_figures = self._long_figures(type, model, uses, printed)
            changed |= {name: now for name, now in long_figures if now != printed[name]}
        stock = self.game.plan.layout.stocks.get(type.name)
        back = self.back(card, type) if stock and stock.told and self.knows(card, type) else Back({}, [])
        copy_of = "" if model in (NOTHING, card) else self.naming.text(model, type)
        marks = facing > 0, facing < 0, tuple(back.figures), back.ruled_out, copy_of
        return CardView(piece.key, id, self.naming.titles[id], type.name, level, printed, changed, counters, *marks)

    def _long_figures(self, type: Type, model: int, uses: list[TraitUse], printed: Face) -> Iterator[tuple[str, Any]]:
        """The traits that a card has now, and the lists and groups of the card that it copies."""
        schema, faces = self.game.schema, self.game.plan.tables.pieces[type.name][model].card.faces
        has_changed = uses != traits_on(printed)
        for name, field in schema.card_types[type.name].fields.items():
            if field.type.base is Base.TRAIT and has_changed:
                fitting = [use for use in uses if schema.traits[use.name].family == field.type.name]
                uses = [use for use in uses if use not in fitting]
                if fitting != traits_on({name: printed[name]}):
                    yield name, fitting
            elif is_long(field):
                yield name, next(iter(faces.values()))[name]

    # Counters and `show` lines

    @cached_property
    def counters(self) -> list[CounterView]:
        """All but the options and those on cards."""
        notes = self._notes(views.COUNTERS)
        return [self._counter(site, *words) for site, words in notes if isinstance(site, sites.Counter)]

    def counter(self, counter: checked.Counter, owner: int) -> CounterView:
        """Its owner is named, so nothing shows of one on a hidden card."""
        ((site, words),) = self._notes(views.counter_function(counter), owner)
        assert isinstance(site, sites.Counter)
        if counter.owner and not self.knows(owner, counter.owner):
            return self._counter(site, owner, NOTHING, hidden=1, hidden_card=0)
        return self._counter(site, *words)

    def _counter(self, site: sites.Counter, owner: int, cell: int, hidden: int, hidden_card: int) -> CounterView:
        whose = self.owner(site.owner, owner)
        if hidden or hidden_card:
            return CounterView(site.name, whose, site.type.name, None, "?" if hidden else "a hidden card", False)
        value, text = self.naming.plain(cell, site.type), self.naming.text(cell, site.type)
        return CounterView(site.name, whose, site.type.name, value, text, cell == site.start)

    def shows(self) -> list[Shown | None]:
        """What each `show` line gives: nothing while a part is missing. None if the seat cannot tell."""
        return [self._show(number) for number, show in enumerate(self.game.rules.shows) if not show.is_aim]

    def saying(self, number: int) -> Text | None:
        """The text of a `show` line, if it applies and the seat can tell."""
        reader = Reader(self.game)
        applies = self.call(f"show {number}", listener=reader) == 1
        return reader.text if applies and not self._was_dark() else None

    def _was_dark(self) -> bool:
        return bool(self._run.scratch[DARK.start] & HIDDEN & self.eyes)

    def merit(self) -> int | None:
        """By the last `previews aim for` line that applies, and that the seat can work out."""
        aims = (self.saying(number) for number, show in reversed(list(enumerate(self.game.rules.shows))) if show.is_aim)
        return next((merit for text in aims if text for merit in text.holes[0].known(self.seat)), None)

    def _show(self, number: int) -> Shown | None:
        thing, text = self.game.rules.shows[number].thing, self.saying(number)
        if not text:
            return None if self._was_dark() else []
        plain = [hole for hole in text.holes if not hole.dark & self.eyes]
        if not all(hole.whole and (hole.items or hole.type.many or hole.type.optional) for hole in plain):
            return []
        words = text.words(self.naming, self.seat)
        if isinstance(thing, checked.Text):
            return [("", words)]
        if not plain:
            return None
        label = self.game.quote(thing.place)
        if thing.type.base is Base.CARD:
            return [(label, self.card(card, thing.type)) for card in plain[0].known(self.seat)]
        return [(label, words)]

    def _phases(self) -> list[str]:
        phases: list[str] = []
        phase, during = self.cells[PHASE.start], list(self.game.plan.layout.during.values())
        while phase >= 0:
            phases.insert(0, self.game.program.phases[phase])
            phase = self.cells[during[phase].start] - 2
        return [name for name in phases if self.game.rules.routines[name] not in self._veiled_phases]

    def _in_force(self) -> list[tuple[str, str]]:
        reader, schema, found = Reader(self.game), self.game.schema, list[tuple[str, str]]()

        def listen(number: int, words: Words) -> None:
            reader(number, words)
            site = self.game.plan.sites[number]
            if isinstance(site, sites.InForce) and reader.text:
                found.append((site.name, reader.text.words(self.naming, self.seat)))
            elif isinstance(site, sites.Forced):
                faces = list(self.game.plan.tables.pieces[site.type.name][words[0]].card.faces.values())
                for use in traits_on(faces[words[1] % len(faces)]):
                    if site.family in ("", schema.traits[use.name].family):
                        found.append((use.name, printable(trait_text(schema, use, self.naming.titles))))

        self.call(views.IN_FORCE, self.eyes, listener=listen)
        return found
