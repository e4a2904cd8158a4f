"""Read the machine's notes into events.

Things are told into slots: `entry` or `hole` opens one, each `item` adds to it, and `blank` says that it could not be
worked out. `text` fills a text's holes from the slots, and `record` takes the rest. The text then belongs to the next
`record`, `reason`, `label`, `refused` or `prompt`. While a hole is worked out, each read of a card or a counter is
noted too, so that a figure which rests on something hidden is hidden as well. So are the reads that list a menu.
"""

from __future__ import annotations

from collections.abc import Mapping, MutableSequence, Sequence
from typing import TYPE_CHECKING, NamedTuple

from etchdsl.compiler import Site
from etchdsl.compiler.choices import Coding
from etchdsl.compiler.layout import owned_by_player
from etchdsl.diagnostics import Place, printable
from etchdsl.game.parts import Event, Plain
from etchdsl.game.phrases import Phrase, Span, phrase, with_plurals
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import CHANNELS, NOTHING
from etchdsl.machine.program import PLAYERS, SEAT, Channel

if TYPE_CHECKING:
    from etchdsl.game.game import Game

Words = tuple[int, ...]
Piece = tuple[str, int]  # a card's type and its cell


def eyes(seat: int | None) -> int:
    """A seat's bit. An onlooker, seat 0, knows only what all know; None knows everything."""
    return 0 if seat is None else -1 if seat == 0 else 1 << seat - 1


class Secrets:
    """Who is in the dark about a card or a counter: a mask of seats."""

    def __init__(self, game: Game, cells: Sequence[int]) -> None:
        self.layout, self.cells = game.plan.layout, cells
        self.everyone = (1 << cells[PLAYERS.start]) - 1

    def card(self, card: int, type: Type) -> int:
        stock = self.layout.stocks.get(type.name)
        return self.everyone & ~self.cells[stock.seen.start + card] if stock and card >= 0 else 0

    def counter(self, counter: checked.Counter, owner: int) -> int:
        dark = self.card(owner, counter.owner) if counter.owner else 0
        if counter not in self.layout.shown_to:
            return dark
        knowing = self.cells[self.layout.shown_to[counter].start + owner]
        if counter.visibility == "owner" and counter.owner:
            seat = owner if owned_by_player(counter) else self.holder(owner, counter.owner)
            knowing |= 0 if seat is None else 1 << seat
        return dark | self.everyone & ~knowing

    def holder(self, card: int, type: Type) -> int | None:
        stock = self.layout.stocks.get(type.name)
        if not stock or (spot := self.cells[stock.where.start + card]) < 0:
            return None
        zone, owner = stock.spots[spot]
        return owner if owned_by_player(zone) else None

    def read(self, site: Site, words: Words) -> int:
        """The seats that could not have made the read that a note tells of."""
        match site.kind, site.type:
            case "counter", _:
                return self.counter(site.about, words[0])
            case "figure", Type() as type:
                return 0 if site.about[1] else self.card(words[0], type)
            case "peeked", Type() as type:
                return self.card(words[0], type)
            case "compared", Type() as type:
                return self.card(words[0], type) & self.card(words[1], type)
            case "peeked at many", Type() as type:
                dark = 0
                for card in range(words[0].bit_length()):
                    dark |= self.card(card, type) if words[0] >> card & 1 else 0
                return dark
        return 0


class Item(NamedTuple):
    cell: int
    level: int
    dark: int


class Slot:
    def __init__(self, type: Type) -> None:
        self.type = type
        self.items: list[Item] = []
        self.blank = False
        self.dark = 0


class Told(NamedTuple):
    source: checked.Text
    slots: list[Slot]


class Notes:
    """A listener. Without the memories of an interpreter, it can read only RECORDS and CHOICES."""

    def __init__(
        self, game: Game, cells: Sequence[int] | None = None, scratch: MutableSequence[int] | None = None
    ) -> None:
        self.game, self.sites, self.naming = game, game.plan.sites, game.naming
        self.cells, self.scratch = cells or (), scratch
        self.secrets = Secrets(game, cells) if cells else None
        self.events: list[Event] = []
        self.slots: list[Slot] = []
        self.told: Told | None = None
        self.dark = 0  # the seats that could not have made every read so far, outside holes
        self.labels: dict[int, Told] = {}
        self.refusals: dict[int, Told] = {}
        self.picked: list[str] = []  # the keys of what a choice of several things has taken so far
        self.prompt: tuple[Told, Words, bool] | None = None
        self.reached: set[Place] | None = None
        self._reason: Told | None = None
        self._offered: list[int] = []
        self._channels: int | None = None  # while in a hole: those that were on before
        self._unlisted: int | None = None  # while a menu is listed: the channels that were on before
        self._menu_dark = 0  # the seats that could not have listed it
        self._answers: dict[tuple[checked.Menu, int], Plain] = {}

    def __call__(self, number: int, words: Words) -> None:
        site = self.sites[number]
        match site.kind:
            case "counter" | "figure" | "peeked" | "compared" | "peeked at many" if self.secrets:
                if self._channels is None:
                    self.dark |= (dark := self.secrets.read(site, words))
                    self._menu_dark |= dark
                else:
                    self.slots[-1].dark |= self.secrets.read(site, words)
            case "line" | "value" if self.reached is not None:
                self.reached.add(site.place)
            case "entry" | "hole" if site.type:
                self.slots.append(Slot(site.type))
                if site.kind == "hole" and self._channels is None and self.scratch:
                    self._channels = self.scratch[CHANNELS.start]
                    self.scratch[CHANNELS.start] = self._channels & ~Channel.CHOICES.value | Channel.READS.value
            case "item" if site.type:
                dark = self.secrets.card(words[0], site.type) if self.secrets and not site.about else 0
                self.slots[-1].items.append(Item(words[0], words[1], dark))
            case "blank":
                self.slots[-1].blank = True
            case "text":
                self._text(site.about)
            case "record":
                self._record(site, *words)
            case "menu":
                self._begin_menu()
            case "label" if self.told:
                self.labels[words[0]] = self.told
            case "refused" if self.told:
                self.refusals[words[0]] = self.told
            case "picked" if site.type:
                self.picked.append(self.naming.key(words[0], site.type))
            case "prompt" if self.told:
                self.prompt = self.told, words, site.about
                self._end_menu()
            case "reason":
                self._reason = self.told
            case "offered":
                self._offered.append(words[0])
            case "chose":
                self._chose(site, *words)
            case "began" | "ended":
                self.events.append(Event(site.kind, site.name, {}, site.place))
            case "acted" | "rolled":
                value = self.naming.plain(words[0], site.type) if site.type else None
                self.events.append(
                    Event(site.kind, site.name, {"card" if site.kind == "acted" else "value": value}, site.place)
                )
            case "over":
                players, winners, *scores = words
                seats: list[Plain] = [seat + 1 for seat in range(players) if winners >> seat & 1]
                fields: dict[str, Plain] = {"winners": seats, "scores": list(scores[:players])}
                self.events.append(Event("record", "game_over", fields, site.place, self._for_all(self._reason)))

    def _begin_menu(self) -> None:
        self.labels, self.refusals, self.picked, self._menu_dark = {}, {}, [], 0
        if self.scratch and self.secrets and self.secrets.everyone > 1 and self._unlisted is None:
            self._unlisted = self.scratch[CHANNELS.start]
            self.scratch[CHANNELS.start] |= Channel.READS.value

    def _end_menu(self) -> None:
        if self.scratch and self._unlisted is not None:
            self.scratch[CHANNELS.start], self._unlisted = self._unlisted, None

    def _text(self, source: checked.Text) -> None:
        start = len(self.slots) - sum(not isinstance(part, str) for part in source.parts)
        self.told = Told(source, self.slots[start:])
        del self.slots[start:]
        if self._channels is not None and self.scratch:
            self.scratch[CHANNELS.start], self._channels = self._channels, None

    def _record(self, site: Site, hearer: int | None = None) -> None:
        record: checked.Record = site.about
        fields = {name: self.plain(slot) for name, slot in zip(record.entries, self.slots, strict=True)}
        self.slots = []
        texts = self._for_all(self.told if self.told and self.told.source is record.text else None)
        if hearer is not None:
            texts = tuple(text if seat == hearer + 1 else Phrase() for seat, text in enumerate(texts))
        self.events.append(Event("record", site.name, fields, site.place, texts))

    def _for_all(self, told: Told | None) -> tuple[Phrase, ...]:
        if not told or not self.cells:
            return ()
        seats = range(self.cells[PLAYERS.start] + 1)
        only = self.cells[SEAT.start] + 1 if self.cells[self.game.plan.layout.secret.start] else None
        return tuple(self.render(told, seat) if only in (None, seat) else Phrase() for seat in seats)

    def plain(self, slot: Slot) -> Plain:
        if slot.blank:
            return None
        values = [self.naming.plain(item.cell, slot.type, item.level) for item in slot.items]
        return values if slot.type.many else values[0] if values else None

    def render(self, told: Told, seat: int | None, numbers: Mapping[Piece, int] | None = None) -> Phrase:
        """`numbers` go after the names of those cards."""
        slots, spans = iter(told.slots), list[Span]()
        for part in told.source.parts:
            spans += [Span(printable(part))] if isinstance(part, str) else self.fill(next(slots), seat, numbers).spans
        return with_plurals(spans)

    def fill(self, slot: Slot, seat: int | None, numbers: Mapping[Piece, int] | None = None) -> Phrase:
        is_card = slot.type.base is Base.CARD
        if slot.dark & eyes(seat):
            return phrase(Span("a hidden card" if is_card and not slot.type.many else "?", "hidden"))
        if slot.blank:
            return phrase(Span("?", "hidden"))
        items = []
        for cell in (item.cell for item in slot.items if not item.dark & eyes(seat)):
            text = self.naming.text(cell, slot.type)
            if is_card:
                key, number = self.naming.key(cell, slot.type), (numbers or {}).get((slot.type.name, cell))
                items.append(phrase(Span(text, "card", key), Span(f" #{number}", "copy", key) if number else ""))
            else:
                items.append(phrase(Span(text, "number" if slot.type.base is Base.NUMBER else "thing")))
        if hidden := len(slot.items) - len(items):
            items.append(phrase(Span("a hidden card" if hidden == 1 else f"{hidden} hidden cards", "hidden")))
        listed = [piece for item in items for piece in (Span(", ", "thing"), item)][1:]
        return phrase(*listed or [Span("nothing", "thing")])

    def as_written(self, slot: Slot) -> str:
        """With nothing hidden, and with flags as the rules spell them."""
        told = self.fill(slot, None)
        spelt = {"yes": "true", "no": "false"} if slot.type.base is Base.FLAG else {}
        return ", ".join(spelt.get(each, each) for each in told.split(", "))

    def _chose(self, site: Site, answer: int, seat: int, ways: int) -> None:
        coding: Coding = site.about
        offered = [self._answer(coding, each) for each in self._offered]
        self._offered = []
        fields: dict[str, Plain] = {
            "seat": seat + 1, "answer": self._answer(coding, answer), "offered": offered, "forced": ways == 1,
        }  # fmt: skip
        self._end_menu()
        dark = tuple(other + 1 for other in range(self._menu_dark.bit_length()) if self._menu_dark >> other & 1)
        self.events.append(Event("chose", coding.menu.prompt.raw, fields, site.place, dark=dark))

    def _answer(self, coding: Coding, answer: int) -> Plain:
        if (coding.menu, answer) not in self._answers:
            branch, offer, subject, carrier = unpack(coding, answer)
            variable, this = branch.variable, offer.trait.this if offer else None
            self._answers[coding.menu, answer] = {
                "branch": branch.text.raw,
                "role": variable.name if variable else branch.label,
                "subject": self.naming.plain(subject, variable.type) if variable else None,
                "is_card": bool(variable and variable.type.base is Base.CARD),
                "trait": offer.trait.name if offer else None,
                "carrier": self.naming.plain(carrier, this.type) if this else None,
            }
        return self._answers[coding.menu, answer]


def unpack(coding: Coding, answer: int) -> tuple[checked.Branch, checked.Offer | None, int, int]:
    """An answer's branch, the offer that it came from, its subject and the offering card."""
    entry = answer % len(coding.entries)
    branch, offer = coding.entries[entry]
    subject, carrier = coding.subject(entry, answer), coding.carrier(answer)[0]
    assert isinstance(subject, int) and isinstance(carrier, int)
    return branch, offer, subject if branch.variable else NOTHING, carrier
