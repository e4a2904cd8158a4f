"""A position as one seat knows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from etchdsl import limits
from etchdsl.cards.model import traits_on
from etchdsl.cards.wording import trait_text
from etchdsl.compiler.expressions import function_of
from etchdsl.compiler.layout import Stock, start_of
from etchdsl.diagnostics import printable
from etchdsl.game.notes import Notes, Secrets, eyes
from etchdsl.game.parts import CardView, CounterView, Plain, View, ZoneView
from etchdsl.game.phrases import Phrase
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import CHANNELS, FAULTED, NOTHING
from etchdsl.machine.program import FUEL, PHASE, PLAYERS, SEAT, Channel

if TYPE_CHECKING:
    from etchdsl.game.game import Game


class Viewer:
    def __init__(self, game: Game, cells: list[int], seat: int | None) -> None:
        self.game, self.cells, self.seat, self.eyes = game, cells, seat, eyes(seat)
        self.layout, self.naming, self.secrets = game.plan.layout, game.naming, Secrets(game, cells)

    def work_out(
        self, function: str, *arguments: int, notes: type[Notes] = Notes, acting: int | None = None
    ) -> tuple[int, Notes]:
        """Call a function that changes nothing, and hear all that it reads. This seat acts, unless another is named."""
        cells, scratch = list(self.cells), self.game.scratch()
        if acting := acting or self.seat:
            cells[SEAT.start] = acting - 1
        scratch[CHANNELS.start], scratch[FUEL.start] = (Channel.TEXT | Channel.READS).value, limits.STEPS
        listener = notes(self.game, cells, scratch)
        return self.game.interpreter.call(function, cells, scratch, *arguments, listener=listener), listener

    def view(self) -> View:
        rules, cells = self.game.rules, self.cells
        zones = [self._zone(stock, spot) for stock in self.layout.stocks.values() for spot in self.spots(stock)]
        counters, phases = self.counters(), list[str]()
        phase, during = cells[PHASE.start], list(self.layout.during.values())
        while phase >= 0:
            phases.insert(0, self.game.program.phases[phase])
            phase = cells[during[phase].start] - 2
        rings = {kind: rules.schema.kinds[kind] for kind in rules.rings}
        return View(self.seat, cells[SEAT.start] + 1, phases, zones, counters, rings, self.shown(), self._in_force())

    def counters(self) -> list[CounterView]:
        """All but the options and those on cards."""
        return [
            self.counter(counter, owner)
            for counter in self.layout.counters
            if not counter.is_option and not (counter.owner and counter.owner.base is Base.CARD)
            for owner in self._owners(counter)
        ]

    def _owners(self, holding: checked.Holding) -> range:
        by_player = holding.owner and holding.owner.base is Base.PLAYER
        return range(self.cells[PLAYERS.start] if by_player else self.layout.owners(holding))

    def spots(self, stock: Stock) -> list[int]:
        return [spot for spot, (zone, owner) in enumerate(stock.spots) if owner in self._owners(zone)]

    def owner(self, holding: checked.Holding, owner: int) -> str | int | None:
        return (
            self.naming.option(owner, holding.owner) if holding.owner and holding.owner.base is not Base.CARD else None
        )

    def cards_at(self, stock: Stock, spot: int) -> list[int]:
        """Hidden ones too, from the top or the front."""
        zone, owner = stock.spots[spot]
        if zone.shape == "zone":
            places = self.cells[stock.where.start : stock.where.start + stock.size]
            return [card for card, place in enumerate(places) if place == spot]
        start = stock.regions[zone].start + owner * stock.stride(zone)
        return self.cells[start + 1 : start + 1 + self.cells[start]][:: -1 if zone.shape == "pile" else 1]

    def _zone(self, stock: Stock, spot: int) -> ZoneView:
        (zone, owner), cards = stock.spots[spot], self.cards_at(stock, spot)
        if zone.shape == "zone":
            cards.sort(key=lambda card: not self.knows(card, zone.type))  # or the gaps would hint at who is hidden
        shown = [self.card(card, zone.type) if self.knows(card, zone.type) else None for card in cards]
        return ZoneView(zone.name, self.owner(zone, owner), zone.shape, zone.visibility, shown)

    def knows(self, card: int, type: Type) -> bool:
        return not self.secrets.card(card, type) & self.eyes

    def card(self, card: int, type: Type) -> CardView:
        """A card that the seat can name but not see is given as printed."""
        piece, levels = self.game.plan.tables.pieces[type.name][card], self.game.plan.tables.levels(type.name)
        level = levels[self.cells[self.layout.faces[type.name].start + card] % len(levels)] if levels else None
        face, known = piece.card.faces[level], self.knows(card, type)
        changed: dict[str, Plain] = {}
        for field, value in self.game.rules.changed_fields.items():
            if known and value.parameters[0].type.name == type.name:
                cell, notes = self.work_out(function_of(value), card)
                now = self.naming.plain(cell, field.type) if cell != FAULTED else face[field.name]
                if now != face[field.name] and field.type.base is not Base.GROUP and not notes.dark & self.eyes:
                    changed[field.name] = now  # type: ignore[assignment]
        counters = [self.counter(counter, card) for counter in self.layout.card_counters(type.name) if known]
        return CardView(
            piece.key, piece.card.id, self.naming.titles[piece.card.id], type.name, level, face, changed, counters
        )

    def counter(self, counter: checked.Counter, owner: int) -> CounterView:
        cell, type = self.cells[self.layout.counters[counter].start + owner], counter.type
        value, text, at_start = self.naming.plain(cell, type), self.naming.text(cell, type), cell == start_of(counter)
        if self.secrets.counter(counter, owner) & self.eyes:
            value, text, at_start = None, "?", False
        elif not self.knows(cell, type):
            value, text, at_start = None, "a hidden card", False
        return CounterView(counter.name, self.owner(counter, owner), type.name, value, text, at_start)

    def shown(self) -> list[tuple[str, Phrase | CardView]]:
        """Left out are a line with a missing part or a hidden condition, and a hidden card or value on its own."""
        return [each for number in range(len(self.game.rules.shows)) for each in self.show(number) or []]

    def show(self, number: int) -> list[tuple[str, Phrase | CardView]] | None:
        """What one `show` line gives. None if the seat cannot tell."""
        thing = self.game.rules.shows[number].thing
        applies, notes = self.work_out(f"show {number}")
        if notes.dark & self.eyes:
            return None
        if applies != 1 or not notes.told:
            return []
        slots = notes.told.slots
        plain = [slot for slot in slots if not slot.dark & self.eyes]
        if any(slot.blank or not (slot.items or slot.type.many or slot.type.optional) for slot in plain):
            return []
        if isinstance(thing, checked.Text):
            return [("", notes.render(notes.told, self.seat))]
        if not plain:
            return None
        if thing.type.base is Base.CARD:
            known = [item.cell for item in slots[0].items if not item.dark & self.eyes]
            return [(self.game.quote(thing.place), self.card(card, thing.type)) for card in known]
        return [(self.game.quote(thing.place), notes.render(notes.told, self.seat))]

    def _in_force(self) -> list[tuple[str, str]]:
        rules, cells = self.game.rules, self.cells
        found = [
            (t.name, t.text) for t in rules.traits.values() if t.option and cells[self.layout.counters[t.option].start]
        ]
        for force, (card_cell, face_cell) in self.layout.forces.items():
            card, type = cells[card_cell.start], force.carrier.type
            if card != NOTHING and self.knows(card, type):
                faces = list(self.game.plan.tables.pieces[type.name][card].card.faces.values())
                uses = traits_on(faces[cells[face_cell.start] % len(faces)])
                found += [(use.name, printable(trait_text(rules.schema, use))) for use in uses]
        return found
