"""Draw a position as one seat knows it, as fully as the screen allows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from etchdsl.cards.model import traits_on
from etchdsl.cards.wording import words
from etchdsl.game.parts import CardView, CounterView, Question, View, ZoneView
from etchdsl.terminal import cards, rings
from etchdsl.terminal.lettering import (
    ACCENT,
    DOT,
    FRAME,
    MARK,
    QUIET,
    STRONG,
    Lines,
    flow,
    headed,
    labelled,
    text,
    wrap,
)
from etchdsl.terminal.pictures import HIDDEN, Painter, Picture, counter_name, stacked, worth_showing

Owner = str | int | None
_FEW = 4
_GLANCE = 48  # the most letters in which the cards of a counted zone are named
_FRONTS = "── fronts ──"
_NAMES_LOST = 14  # the loss in going without those names
_MOST_DRAWN = 60  # a larger zone is only counted


class Form(NamedTuple):
    """One way to draw a part of the board."""

    loss: int  # how much it hurts to come down to it from the form before
    lines: Lines


Part = list[Form]  # the fullest first


def _part(*forms: tuple[int, Lines | None]) -> Part:
    kept: Part = []
    for loss, lines in forms:
        if lines is not None and (not kept or len(lines) < len(kept[-1].lines)):
            kept.append(Form(loss, lines))
    return kept


def fitted(parts: Sequence[Part], height: int) -> list[Lines]:
    """Give up what hurts least until the parts fit, and then take back what there is room for after all."""
    parts = [part for part in parts if part]
    chosen = [0] * len(parts)

    def spare() -> int:
        return height - sum(len(part[form].lines) for part, form in zip(parts, chosen, strict=True))

    given_up = []
    while spare() < 0 and (able := [n for n, part in enumerate(parts) if chosen[n] + 1 < len(part)]):
        given_up.append(n := min(able, key=lambda n: parts[n][chosen[n] + 1].loss))
        chosen[n] += 1
    for n in reversed(given_up):
        chosen[n] -= 1
        chosen[n] += spare() < 0
    return [part[form].lines for part, form in zip(parts, chosen, strict=True)]


class Board:
    """`seats` says who plays in each seat. `asked` is the question that the seat has before it."""

    def __init__(self, painter: Painter, view: View, seats: Sequence[str], asked: Question | None, width: int) -> None:
        self.painter, self.view, self.seats, self.width = painter, view, seats, width
        picked, self.numbered = (asked.picked, asked.numbered) if asked else ([], {})
        offered = [choice.card.key for choice in (asked.choices if asked else []) if choice.card]
        self.focus = {*offered, *picked, *self.numbered}  # the keys of the cards that the menu is about
        self.shown = [(words(label), card) for label, card in view.shown if isinstance(card, CardView)]
        self.tops = {top.key for zone in view.zones if zone.visibility == "top" for top in zone.cards[:1] if top}
        self.zones: dict[Owner, list[ZoneView]] = defaultdict(list)
        self.counters: dict[Owner, list[CounterView]] = defaultdict(list)
        self.roles: dict[str, list[str]] = defaultdict(list, {key: ["picked"] for key in picked})
        self.standing: dict[str, list[str]] = defaultdict(list)
        self.drawn: list[Picture] = []
        self.held: list[Picture] = []  # in the seat's hand, or in a zone that the menu is about
        for zone in view.zones:
            self.zones[self._owner(zone.owner)] += [zone] if zone.cards else []
        laid_out = {words(zone.name) for zone in view.zones if self._laid_out(zone)}
        self.shown = [(label, card) for label, card in self.shown if label not in laid_out]
        self._sort_counters([counter for counter in view.counters if worth_showing(counter)])

    def _owner(self, owner: Owner) -> Owner:
        """Alone at the table, all that is there is yours."""
        return None if isinstance(owner, int) and len(self.seats) == 1 else owner

    def _sort_counters(self, counters: list[CounterView]) -> None:
        """A counter that points at a card or at a place of a ring is written there, and not by its owner."""
        laid_out = [
            card for zones in self.zones.values() for z in zones if self._laid_out(z) for card in z.cards if card
        ]
        members = {counter.owner for counter in counters if isinstance(counter.owner, str)}
        for counter in counters:
            name, owner = counter_name(counter), self._owner(counter.owner)
            pointed_at = [card for card in laid_out if (card.type, card.id) == (counter.type, counter.value)]
            if counter.type in self.view.rings:
                alone = sum((c.type, c.owner) == (counter.type, counter.owner) for c in counters) == 1
                who = "" if owner is None else f"P{owner}" if isinstance(owner, int) else words(owner)
                self.standing[str(counter.value)].append(who if who and alone else f"{who} {name}".strip())
            elif any((label, card.id) == (name, counter.value) for label, card in self.shown):
                continue
            elif len(pointed_at) == 1 and not isinstance(owner, int) and (owner is None or len(members) == 1):
                self.roles[pointed_at[0].key].append(name)
            else:
                self.counters[owner].append(counter)

    def _marked(self, card: CardView | None, on_top: bool = False) -> Picture:
        picture = self.painter.picture(card, on_top)
        return picture._replace(marks=self.roles.get(picture.key, []) + picture.marks)

    def _picture(self, card: CardView | None) -> Picture:
        picture = self._marked(card)
        return picture._replace(numbers=(self.numbered[picture.key],)) if picture.key in self.numbered else picture

    def _laid_out(self, zone: ZoneView) -> bool:
        if not any(zone.cards) or len(zone.cards) > _MOST_DRAWN:
            return False
        if zone.shape == "pile" and zone.visibility in ("top", "hidden"):
            return any(card and card.key in self.focus for card in zone.cards[1:])
        in_focus = any(card and card.key in self.focus for card in zone.cards)
        return in_focus or (zone.name not in self.painter.relevance.heaps and zone.visibility != "hidden")

    def parts(self) -> list[Part]:
        view, count = self.view, len(self.seats)
        in_rings = {member for members in view.rings.values() for member in members}
        members = [o for o in dict.fromkeys([*self.zones, *self.counters]) if isinstance(o, str) and o not in in_rings]
        parts = [self._heading(members), *map(self._ring, view.rings.values()), self._shown(), self._in_force()]
        parts += [part for member in members for part in self._laid(member)]
        # Your seat comes last, next to your menu, and the table's cards lie between it and the others.
        # Where several look at one open table, the seats keep their order.
        hidden = self.painter.relevance.secrets and "human" in self.seats
        own = (view.seat or 0) if hidden or self.seats.count("human") == 1 else 0
        others = [*range(own + 1, count + 1), *range(1, own)] if count > 1 else []
        facing = self._facing(*others, *[own] * bool(own)) if count == 2 else []
        for seat in others:
            parts += self._seat(seat) + facing * (seat == others[0])
        parts += self._laid(None) + (self._seat(own) if own and count > 1 else [])
        return [*parts, self._prose(), self._legend(), self._texts()]

    def _facing(self, upper: int, lower: int) -> list[Part]:
        """Two players' lines of one name are drawn between them as one file, and no longer with their owners."""
        theirs, ours = (
            {zone.name: zone for zone in self.zones[seat] if zone.shape == "line" and self._laid_out(zone)}
            for seat in (upper, lower)
        )
        pairs = [(zone, ours[name]) for name, zone in theirs.items() if name in ours]
        for seat, zones in zip((upper, lower), zip(*pairs, strict=True), strict=False):
            self.zones[seat] = [zone for zone in self.zones[seat] if zone not in zones]
        return [self._file(*pair) for pair in pairs]

    def _file(self, *zones: ZoneView) -> Part:
        name, width = words(zones[0].name), self.width
        sides = [self._in_order(zone) for zone in zones]
        self.drawn += [picture for side in sides for picture in side]
        self.held += [picture for side in sides for picture in side if picture.key in self.focus]
        above, below = (
            [each._replace(prefix=f"P{zone.owner} {each.prefix}") for each in side]
            for zone, side in zip(zones, sides, strict=True)
        )
        heading, fronts = text(f"  {name}", QUIET), HIDDEN._replace(name=_FRONTS, short_name=_FRONTS)
        apart = [(text(f"  P{zone.owner} {name}", QUIET), side) for zone, side in zip(zones, sides, strict=True)]
        dense = [cards.dense(title, side, width, ordered=True) for title, side in apart]
        return _part(
            (0, cards.listed(heading, [*reversed(above), fronts, *below], width)),
            (36, cards.listed(heading, [*reversed(above), *below], width)),
            (50, [line for lines in dense for line in lines or []] if all(dense) else None),
            (78, [line for title, side in apart for line in cards.named(title, side, width, ordered=True)]),
        )

    def _in_order(self, zone: ZoneView) -> list[Picture]:
        places = enumerate(zone.cards, 1)
        return [self._picture(card)._replace(prefix=f"{_ordinal(place)} ") for place, card in places]

    def _seat(self, seat: int) -> list[Part]:
        """A single zone that takes only a few words joins the player's own line."""
        name, summary, zones = self._player(seat), self._summary(seat, naming=True), self._laid(seat)
        if len(zones) == 1 and len(zones[0]) == 1 and len(lines := zones[0][0].lines) == 1:
            zone = text(" ").join(lines[0][2:].split("  "))
            joined = headed(name, [*summary, zone], self.width, DOT)
            if len(joined) == 1:
                return [_part((0, joined))]
        full, brief = (headed(name, pieces, self.width, DOT) for pieces in (summary, self._summary(seat)))
        return [_part((0, full), (_NAMES_LOST, brief)), *zones]

    def _player(self, seat: int) -> Text:
        who = "you" if seat == self.view.seat and self.seats[seat - 1] == "human" else self.seats[seat - 1]
        name = text(f"Player {seat}", ACCENT if seat == self.view.seat else STRONG)
        return name + text("" if who == "human" else f" ({who})", QUIET)

    def _heading(self, members: list[str]) -> Part:
        table = self._summary(None)
        alike: dict[tuple[str, str], tuple[list[str], Text]] = {}  # members with the same flags are named together
        for member in members:
            if own := text(", ").join(self._summary(member)):
                only_flags = not self.zones[member] and all(each.type == "flag" for each in self.counters[member])
                alike.setdefault((own.plain, "" if only_flags else member), ([], own))[0].append(words(member))
        others = [text(", ".join(names) + (": " if names[1:] else " "), QUIET) + own for names, own in alike.values()]
        full = self._bar(self._summary(None, naming=True) + others)
        return _part((0, full), (_NAMES_LOST, self._bar(table + others)), (70, self._bar(table)))

    def _bar(self, summary: list[Text]) -> Lines:
        phases = text(" › ", QUIET).join(text(words(phase), ACCENT) for phase in self.view.phases[1:][-2:])
        left = text("──", FRAME) + (text(" ") + phases + " " if phases else "")
        right = text(" ") + DOT.join(summary) + " " if summary else Text()
        if (room := self.width - left.cell_len - right.cell_len - 2) >= 1:
            return [left + text("─" * room, FRAME) + right + text("──", FRAME)]
        bar = left + text("─" * (self.width - left.cell_len), FRAME)
        return [*wrap(bar, self.width), *flow(summary, self.width, DOT)]

    def _summary(self, owner: Owner, naming: bool = False) -> list[Text]:
        """Its counters, and the size of each zone that is not laid out. `naming` adds open cards, if they are few."""
        pieces = [
            text(counter_name(counter), MARK)
            if counter.type == "flag"
            else labelled(counter_name(counter), counter.text)
            for counter in self.counters[owner]
        ]
        on_show = {card.key for _, card in self.shown}
        stocks = [zone for zone in self.zones[owner] if zone.visibility == "hidden"]
        for zone in self.zones[owner]:
            # Cards set aside unseen, and the many decks of a game that has many, are left for `look`.
            quiet = zone in stocks and owner is None and (zone.shape == "zone" or len(stocks) > 2)
            if not quiet and not self._laid_out(zone):
                top = zone.cards[0] if zone.visibility == "top" else None
                piece = labelled(words(zone.name), str(len(zone.cards)))
                if top and top.key not in on_show:
                    piece += text(", top ", QUIET) + self.painter.picture(top).title()
                elif naming and zone.visibility == "visible" and any(c and c.key not in on_show for c in zone.cards):
                    names = cards.at_a_glance([self._picture(card) for card in zone.cards[:_MOST_DRAWN]], _FEW)
                    if names and names.cell_len <= _GLANCE and len(zone.cards) <= _MOST_DRAWN:
                        piece += text(" (", QUIET) + names + text(")", QUIET)
                pieces.append(piece)
        return pieces

    def _ring(self, members: list[str]) -> Part:
        places: list[rings.Place] = []
        for member in members:
            names, counts = [], []
            for zone in self.zones[member]:
                few = zone.visibility == "visible" and len(zone.cards) <= _FEW
                seen = zone.cards if few or self._laid_out(zone) else zone.cards[: zone.visibility == "top"]
                names += cards.names(stacked([self._picture(card) for card in seen]))
                counts.append(labelled(words(zone.name), str(len(zone.cards))))
            self.zones[member] = []
            standing = text(" ".join(self.standing[member]), MARK)
            places.append(rings.Place(words(member), names, counts + self._summary(member), standing))
        worth_a_line_each = len(places) > 2 and any(place.cards or place.counts for place in places)
        unrolled = rings.unrolled(places, self.width) if worth_a_line_each else None
        return _part((0, rings.loop(places, self.width)), (65, unrolled), (90, rings.chain(places, self.width)))

    def _shown(self) -> Part:
        full = [(label, self._marked(card, card.key in self.tops)) for label, card in self.shown]
        brief = [(label, self.painter.essence(picture)) for label, picture in full]
        lines = [line for label, picture in brief for line in cards.in_words(picture, self.width, label)]
        texts = cards.legend([trait for _, picture in brief for trait in picture.traits], self.width)
        names = flow([cards.captioned(label, picture) for label, picture in brief], self.width, DOT)
        forms = cards.panels(full, self.width), cards.panels(brief, self.width), lines + texts, lines, names
        return _part(*zip((0, 15, 35, 55, 85), forms, strict=True))

    def _in_force(self) -> Part:
        told = {use.name for _, card in self.shown for use in traits_on(card.printed)}
        traits = [(name, wording) for name, wording in self.view.in_force if name not in told]
        lines = [line for name, wording in traits for line in cards.trait_lines(name, wording, self.width)]
        brief = headed(text("in force", QUIET), [text(words(name)) for name, _ in traits], self.width, DOT)
        return _part((0, lines), (30, brief))

    def _laid(self, owner: Owner) -> list[Part]:
        return [self._zone(zone, owner) for zone in self.zones[owner] if self._laid_out(zone)]

    def _zone(self, zone: ZoneView, owner: Owner) -> Part:
        ordered, width = zone.shape != "zone", self.width
        pictures = self._in_order(zone) if ordered else stacked([self._picture(card) for card in zone.cards])
        name = f"{words(owner)} {words(zone.name)}" if isinstance(owner, str) else words(zone.name)
        heading = text(f"  {name}" if isinstance(owner, int) else name, QUIET)
        if owner is None and len(self.seats) > 1:  # or it would pass for a zone of the player above it
            heading = text("Table ", STRONG) + heading
        in_focus = any(card and card.key in self.focus for card in zone.cards)
        own = owner in (None, self.view.seat)
        self.held += pictures if in_focus or (zone.visibility == "owner" and zone.owner == self.view.seat) else []
        weight = 30 if in_focus else 20 if own else 10
        by_name = cards.named(heading, pictures, width, ordered)
        if all(slot.obvious for picture in pictures for slot in picture.slots):
            tagged = cards.dense(heading, pictures, width, ordered) if self._has_news(pictures) else None
            return _part((0, tagged), (weight + 10, by_name))
        self.drawn += pictures
        dense = cards.dense(heading, pictures, width, ordered)
        # What is remembered of another player's hand is worth less than what lies open.
        weight = -10 if zone.visibility == "owner" and zone.shape == "zone" and not own else weight
        return _part(
            (0, cards.framed(heading, pictures, width, most_rows=1 + in_focus) if weight > 0 else None),
            (weight + 10 + 12 * ordered, None if ordered and dense else cards.listed(heading, pictures, width)),
            (weight + 12 + 12 * ordered, dense),
            (weight + 58 if weight > 0 else 29, by_name),
        )

    @staticmethod
    def _has_news(pictures: list[Picture]) -> bool:
        return any(slot.text.casefold() not in each.name.casefold() for each in pictures for slot in each.slots)

    def _prose(self) -> Part:
        return _part((0, cards.prose_lines(self.held, self.width)), (44, []))

    def _legend(self) -> Part:
        """What the traits of the cards on the table do."""
        pressing = [picture for picture in self.drawn if picture.key in self.focus]
        full, brief = (cards.legend(self.painter.legend(each), self.width) for each in (self.drawn, pressing))
        return _part((0, full), (31, brief), (45, []))

    def _texts(self) -> Part:
        texts = [
            labelled(words(label), thing) if label else text(thing, STRONG)
            for label, thing in self.view.shown
            if isinstance(thing, str)
        ]
        return _part((0, flow(texts, self.width, DOT)))


def _ordinal(place: int) -> str:
    if 11 <= place % 100 <= 13:
        return f"{place}th"
    return f"{place}" + {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
