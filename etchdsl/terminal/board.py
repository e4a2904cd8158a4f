"""Draw a position as one seat knows it, as fully as the screen allows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import chain, groupby

from rich.text import Text

from etchdsl.cards.model import traits_on
from etchdsl.cards.wording import words
from etchdsl.game.names import counter_words
from etchdsl.game.parts import CardView, CounterView, GridView, ZoneView
from etchdsl.session.relevance import HELD, cards_on_show
from etchdsl.session.session import Session
from etchdsl.terminal import cards, grids, lettering, rings, rosters
from etchdsl.terminal.fitting import Part, part_of
from etchdsl.terminal.lettering import ACCENT, DOT, FRAME, MARK, QUIET, STRONG, Lines, headed, labelled, text
from etchdsl.terminal.pictures import (
    HIDDEN,
    Picture,
    arranged,
    back_marks,
    painter_of,
    stacked,
    worth_showing,
)

Owner = str | int | None
_FEW = 4
_GLANCE = 48  # the most letters in which the cards of a counted zone are named
_FRONTS = HIDDEN._replace(name="── fronts ──", short_name="── fronts ──")
_NAMES_LOST = 14  # the loss in going without those names
_CLUES_LOST = 75
_MOST_DRAWN = 60  # a larger zone is only counted


class Board:
    def __init__(self, session: Session, width: int) -> None:
        menu = session.menu
        view, asked = (menu.view, menu.shown) if menu else (session.state.view(session.viewer), None)
        self.painter, self.view, self.width = painter_of(session.game), view, width
        self.seats = session.history.seats
        choices, picked, self.numbered = (asked.choices, asked.picked, asked.numbered) if asked else ([], [], {})
        offered = [choice.card.key for choice in choices if choice.card]
        offered += [part for choice in choices for part in choice.parts]
        self.focus = {*offered, *picked, *self.numbered}  # the keys of the cards that the menu is about
        self.subjects = {choice.subject for choice in choices if choice.subject} | set(offered)
        self.zones: dict[Owner, list[ZoneView]] = defaultdict(list)
        self.counters: dict[Owner, list[CounterView]] = defaultdict(list)
        self.roles: dict[str, list[str]] = defaultdict(list, {key: ["picked"] for key in picked})
        self.standing: dict[str, list[str]] = defaultdict(list)
        self.drawn: list[Picture] = []
        self.held: list[Picture] = []  # in the seat's hand, or in a zone that the menu is about
        self.untold: list[Picture] = []  # drawn where their own texts have no room
        for zone in view.zones:
            self.zones[self._owner(zone.owner)] += [zone] if zone.cards else []
        laid_out = [zone for zone in view.zones if self._laid_out(zone)]
        zone_names = {words(zone.name) for zone in laid_out}
        singles, lists = cards_on_show(view)
        self.shown = [(words(label), card) for label, card in singles if words(label) not in zone_names]
        self.rosters = {words(label): listed for label, listed in lists.items() if words(label) not in zone_names}
        in_sight = chain(*(zone.cards for zone in laid_out), (card for _, card in singles), *lists.values())
        self._faces = {card.id for card in in_sight if card and card.key in self.focus}
        self._sort_counters([card for zone in laid_out for card in zone.cards if card])

    def _owner(self, owner: Owner) -> Owner:
        """Alone at the table, all that is there is yours."""
        return None if isinstance(owner, int) and len(self.seats) == 1 else owner

    def _sort_counters(self, laid_out: list[CardView]) -> None:
        """A counter that points at a card or at a place of a ring is written there, not by its owner."""
        counters = [counter for counter in self.view.counters if worth_showing(counter)]
        members = {counter.owner for counter in counters if isinstance(counter.owner, str)}
        alike = Counter((counter.type, counter.owner) for counter in counters)
        on_show = [(label, card.id) for label, card in self.shown]
        for counter in counters:
            name, owner = counter_words(counter.name), self._owner(counter.owner)
            targets = [card for card in laid_out if (card.type, card.id) == (counter.type, counter.value)]
            owner_is_plain = owner is None or (isinstance(owner, str) and len(members) == 1)
            if counter.type in self.view.rings or any(counter.type == grid.kind for grid in self.view.grids):
                who = f"P{owner}" if isinstance(owner, int) else words(owner or "")
                alone = who and alike[counter.type, counter.owner] == 1
                self.standing[str(counter.value)].append(who if alone else f"{who} {name}".strip())
            elif (name, counter.value) in on_show:
                continue
            elif len(targets) == 1 and owner_is_plain:
                self.roles[targets[0].key].append(name)
            else:
                self.counters[owner].append(counter)

    def _marked(self, picture: Picture) -> Picture:
        return picture._replace(marks=self.roles.get(picture.key, []) + picture.marks)

    def _pictures(self, zone: ZoneView) -> list[Picture]:
        return [
            picture._replace(numbers=(self.numbered[picture.key],)) if picture.key in self.numbered else picture
            for picture in map(self._marked, self.painter.lying(zone))
        ]

    def _laid_out(self, zone: ZoneView) -> bool:
        if zone.visibility == "visible":
            is_turned = zone.shape != "pile" and bool(zone.backs)
        else:
            is_turned = any(card and card.face_up for card in zone.cards)
        if is_turned or any(map(back_marks, zone.backs)):
            return len(zone.cards) - len(zone.backs) <= _MOST_DRAWN
        if not any(zone.cards) or len(zone.cards) > _MOST_DRAWN:
            return False
        if zone.shape == "pile" and zone.visibility in ("top", "hidden"):
            return self._in_focus(zone.cards[1:])
        heap = zone.name in self.painter.relevance.heaps
        return self._in_focus(zone.cards) or not (heap or zone.visibility == "hidden")

    def _in_focus(self, lying: Sequence[CardView | None]) -> bool:
        return any(card and card.key in self.focus for card in lying)

    def leaves_out(self, card: CardView | None) -> bool:
        """Whether a card of the menu has its face nowhere on the board."""
        return card is not None and card.id not in self._faces

    def in_stock(self, card: CardView | None) -> int:
        """How many of it are left in an open supply of the table's. 0 if it lies in none."""
        for zone in self.view.zones:
            lying = [each for each in zone.cards if each]
            if card in lying and not isinstance(zone.owner, int) and len(lying) == len(zone.cards):
                sizes = Counter(each.id for each in lying)
                return sizes[card.id] if card and len(sizes) < len(lying) else 0
        return 0

    def parts(self, unfinished: Collection[str] = ()) -> list[Part]:
        """`unfinished` has those of the rules' texts that tell of half a play."""
        in_rings = list(chain(*self.view.rings.values()))
        drawn_grids = [self._grids(list(alike)) for _, alike in groupby(self.view.grids, lambda grid: grid.kind)]
        owners = dict.fromkeys([*self.zones, *self.counters])
        members = [owner for owner in owners if isinstance(owner, str) and owner not in in_rings]
        parts = [self._heading(members), *map(self._ring, self.view.rings.values()), *drawn_grids]
        parts += [self._rosters(), self._shown(), self._in_force(), *chain(*map(self._laid, members))]
        parts += self._seats() if len(self.seats) > 1 else self._laid(None)
        return [*parts, self._prose(), self._legend(), self._texts(unfinished)]

    def _seats(self) -> list[Part]:
        """Your seat comes last, next to your menu, and the table's cards lie between it and the others."""
        own, people = self.view.seat or 0, self.seats.count("human")
        if people == 0 or (people > 1 and not self.painter.relevance.secrets):
            own = 0  # several look at one open table, so the seats keep their order
        others = [*range(own + 1, len(self.seats) + 1), *range(1, own)]
        facing = self._facing(others[0], own or 2) if len(self.seats) == 2 else []
        parts = [*self._seat(others[0]), *facing, *chain(*map(self._seat, others[1:]))]
        return parts + self._laid(None) + (self._seat(own) if own else [])

    def _facing(self, upper: int, lower: int) -> list[Part]:
        """Two players' lines of one name are drawn as one file between them, not with their owners."""
        theirs, ours = (
            {zone.name: zone for zone in self.zones[seat] if self._is_a_front(zone)} for seat in (upper, lower)
        )
        shared = [name for name in theirs if name in ours]
        for seat in (upper, lower):
            self.zones[seat] = [zone for zone in self.zones[seat] if zone.name not in shared]
        return [self._file(theirs[name], ours[name]) for name in shared]

    def _is_a_front(self, zone: ZoneView) -> bool:
        is_open = zone.visibility != "others" and not self.painter.relevance.turns_cards
        return zone.shape == "line" and is_open and self._laid_out(zone)

    def _file(self, *zones: ZoneView) -> Part:
        name, width = words(zones[0].name), self.width
        sides, dense, named = [], [], []
        for zone in zones:
            pictures = arranged(zone, self._pictures(zone))
            self.drawn += pictures
            self.untold += pictures
            self.held += [picture for picture in pictures if picture.key in self.focus]
            sides.append([each._replace(prefix=f"P{zone.owner} {each.prefix}") for each in pictures])
            title = text(f"  P{zone.owner} {name}", QUIET)
            dense.append(cards.dense(title, pictures, width, ordered=True) or [])
            named += cards.named(title, pictures, width, ordered=True)
        heading, above, below = text(f"  {name}", QUIET), sides[0][::-1], sides[1]
        return part_of(
            (0, cards.listed(heading, [*above, _FRONTS, *below], width)),
            (36, cards.listed(heading, above + below, width)),
            (50, dense[0] + dense[1] if all(dense) else None),
            (78, named),
        )

    def _seat(self, seat: int) -> list[Part]:
        """A single zone that takes only a few words joins the player's own line."""
        name, summary, zones = self._player(seat), self._summary(seat, naming=True), self._laid(seat)
        if not summary and not zones and any(grid.owner == seat for grid in self.view.grids):
            return []  # the name stands over the grid
        if len(zones) == 1 and len(zones[0]) == 1 and len(lines := zones[0][0].lines) == 1:
            zone = text(" ").join(lines[0][2:].split("  "))
            joined = headed(name, [*summary, zone], self.width, DOT)
            if len(joined) == 1:
                return [part_of((0, joined))]
        brief = headed(name, self._summary(seat), self.width, DOT)
        laid = [zone for zone in self.zones[seat] if self._laid_out(zone)]
        if len(laid) == 1 and seat != self.view.seat and any(card and card.ruled_out for card in laid[0].cards):
            # What the others have been told of their cards gives way before the cards do.
            bare = [picture._replace(marks=[]) for picture in self._pictures(laid[0])]
            forms = [(loss, brief + lines) for loss, lines in zones[0]]
            return [part_of(*forms, (_CLUES_LOST, cards.named(name, bare, self.width, laid[0].shape != "zone")))]
        return [part_of((0, headed(name, summary, self.width, DOT)), (_NAMES_LOST, brief)), *zones]

    def _player(self, seat: int) -> Text:
        who, own = self.seats[seat - 1], seat == self.view.seat
        name = text(f"Player {seat}", ACCENT if own else STRONG)
        notes = [who] if who != "human" else ["you"] if own else []
        notes += [f"team {words(team)}" for team, seats in self.view.teams.items() if seat in seats]
        return name + text(f" ({', '.join(notes)})", QUIET) if notes else name

    def _heading(self, members: list[str]) -> Part:
        alike: dict[tuple[str, str], list[str]] = defaultdict(list)  # members with the same flags go together
        summaries = {member: text(", ").join(self._summary(member)) for member in members}
        for member in filter(summaries.get, members):
            flags = not self.zones[member] and all(each.type == "flag" for each in self.counters[member])
            alike[summaries[member].plain, "" if flags else member].append(member)
        others = []
        for names in alike.values():
            lead = words(", ".join(names)) + (": " if names[1:] else " ")
            others.append(text(lead, QUIET) + summaries[names[0]])
        full, table = self._bar(self._summary(None, naming=True) + others), self._summary(None)
        return part_of((0, full), (_NAMES_LOST, self._bar(table + others)), (70, self._bar(table)))

    def _bar(self, summary: list[Text]) -> Lines:
        innermost = self.view.phases[1:][-2:]
        phases = text(" › ", QUIET).join(text(words(phase), ACCENT) for phase in innermost)
        left = text("──", FRAME) + (text(" ") + phases + " " if phases else "")
        right = text(" ") + DOT.join(summary) + " " if summary else Text()
        if (room := self.width - left.cell_len - right.cell_len - 2) >= 1:
            return [left + text("─" * room, FRAME) + right + text("──", FRAME)]
        bar = left + text("─" * (self.width - left.cell_len), FRAME)
        return [*lettering.wrap(bar, self.width), *lettering.flow(summary, self.width, DOT)]

    def _summary(self, owner: Owner, naming: bool = False) -> list[Text]:
        """Its counters, and the size of each zone that is not laid out."""
        pieces = []
        for counter in self.counters[owner]:
            name = counter_words(counter.name)
            pieces.append(text(name, MARK) if counter.type == "flag" else labelled(name, counter.text))
        stocks = [zone for zone in self.zones[owner] if zone.visibility == "hidden"]
        for zone in self.zones[owner]:
            # Cards set aside unseen, and the many decks of a game that has many, are left for `look`.
            quiet = zone in stocks and owner is None and (zone.shape == "zone" or len(stocks) > 2)
            if not self._laid_out(zone) and (not quiet or self._glimpse(zone, naming and zone.shape == "zone")):
                pieces.append(_size(zone) + self._glimpse(zone, naming))
        return pieces

    def _glimpse(self, zone: ZoneView, naming: bool) -> Text:
        """Its top card, the few hidden ones that the seat has seen or, with `naming`, a few open ones."""
        on_show = {card.key for _, card in self.shown}
        unshown = [card for card in zone.cards if card and card.key not in on_show]
        if zone.visibility == "top" and zone.cards[0] in unshown:
            top = self.painter.lying(zone._replace(cards=zone.cards[:1]))[0]
            return text(", top ", QUIET) + (grids.name(top) if self.view.grids else top.title())
        is_news = naming or (zone.shape != "pile" and zone.name not in self.painter.relevance.heaps)
        names = Text()
        if zone.visibility == "hidden" and is_news and 0 < len(unshown) <= _FEW:
            names = text(", ").join(each.title() for each in arranged(zone, self._pictures(zone)) if each.key)
        elif naming and zone.visibility == "visible" and unshown and len(zone.cards) <= _MOST_DRAWN:
            names = cards.at_a_glance(self._pictures(zone), _FEW)
            names = names if names.cell_len <= _GLANCE else Text()
        return text(" (", QUIET) + names + text(")", QUIET) if names else names

    def _ring(self, members: list[str]) -> Part:
        places: list[rings.Place] = []
        for member in members:
            names, zones = [], self.zones.pop(member, [])
            for zone in zones:
                if self._laid_out(zone) or (zone.visibility == "visible" and len(zone.cards) <= _FEW):
                    names += cards.names(stacked(self._pictures(zone)))
                elif zone.visibility == "top":
                    names += cards.names(self._pictures(zone)[:1])
            counts = [*map(_size, zones), *self._summary(member)]
            standing = text(" ".join(self.standing[member]), MARK)
            places.append(rings.Place(words(member), names, counts, standing))
        return part_of((0, rings.loop(places, self.width)), (90, rings.chain(places, self.width)))

    def _grids(self, alike: list[GridView]) -> Part:
        """What lies on their squares is drawn there, and nowhere else."""
        squares = {}
        for member in (member for grid in alike for row in grid.rows for member in row):
            zones = [(zone, self._pictures(zone)) for zone in self.zones.pop(member, [])]
            self.drawn += [picture for _, pictures in zones for picture in pictures]
            self.untold += [picture for _, pictures in zones for picture in pictures]
            square = grids.Square(zones, self.counters.pop(member, []), " ".join(self.standing[member]))
            if any(square):
                squares[member] = square
        titles = {grid.owner: self._player(grid.owner) for grid in alike if grid.owner}
        return grids.part(alike, titles, squares, self.subjects, self.width)

    def _rosters(self) -> Part:
        """They give way first while the menu is about other cards."""
        lists = {label: list(map(self._on_show, listed)) for label, listed in self.rosters.items()}
        lines = rosters.rosters(lists, {card.key for _, card in self.shown}, self.width)
        if any(map(self._in_focus, self.rosters.values())):
            return part_of((0, lines))
        return part_of((0, lines), (12 if self.focus else 50, []))

    def _on_show(self, card: CardView) -> Picture:
        return self._marked(self.painter.picture(card, on_top=True))

    def _panel(self, card: CardView) -> Picture:
        """A card that is one of a list on show goes without the figures that only place it there."""
        picture = self._on_show(card)
        if not any(card in listed for listed in self.rosters.values()):
            return picture
        return picture._replace(slots=[slot for slot in picture.slots if slot.sort != "key"])

    def _shown(self) -> Part:
        full = [(label, self._panel(card)) for label, card in self.shown]
        brief, width = [(label, self.painter.essence(picture)) for label, picture in full], self.width
        lines = [line for label, picture in brief for line in cards.in_words(picture, width, label)]
        traits = [trait for _, picture in brief for trait in picture.traits]
        return part_of(
            (0, cards.panels(full, width)),
            (15, cards.panels(brief, width)),
            (25, lines + cards.legend(traits, width) + cards.prose_lines([each for _, each in brief], width)),
            (55, lines),
            (85, lettering.flow([cards.captioned(*each) for each in brief], width, DOT)),
        )

    def _in_force(self) -> Part:
        told = {use.name for _, card in self.shown for use in traits_on(card.printed)}
        traits = [(name, wording) for name, wording in self.view.in_force if name not in told]
        lines = [line for name, wording in traits for line in cards.trait_lines(name, wording, self.width)]
        names = Counter("lasting effect" if name == "lasting" else words(name) for name, _ in traits)
        pieces = [text(f"{name} ×{times}" if times > 1 else name) for name, times in names.items()]
        brief = headed(text("in force", QUIET), pieces, self.width, DOT)
        return part_of((0, lines), (30, brief))

    def _laid(self, owner: Owner) -> list[Part]:
        return [self._zone(zone, owner) for zone in self.zones[owner] if self._laid_out(zone)]

    def _zone(self, zone: ZoneView, owner: Owner) -> Part:
        ordered, width = zone.shape != "zone", self.width
        pictures = arranged(zone, self._pictures(zone))
        name = f"{words(owner)} {words(zone.name)}" if isinstance(owner, str) else words(zone.name)
        heading = text(f"  {name}" if isinstance(owner, int) else name, QUIET)
        if owner is None and len(self.seats) > 1:  # or it would pass for a zone of the player above it
            heading = text("Table ", STRONG) + heading
        in_focus, own = self._in_focus(zone.cards), owner in (None, self.view.seat)
        is_held = in_focus or (zone.visibility in HELD and zone.owner == self.view.seat)
        if is_held:
            self.held += pictures
        weight = 30 if in_focus else 20 if own else 10
        by_name = cards.named(heading, pictures, width, ordered)
        dense = cards.dense(heading, pictures, width, ordered)
        slots = [(picture.name.casefold(), slot) for picture in pictures for slot in picture.slots]
        if all(slot.obvious for _, slot in slots) and not any(picture.prose for picture in pictures):
            news = any(slot.text.casefold() not in name for name, slot in slots)
            return part_of((0, dense if news else None), (weight + 10, by_name))
        self.drawn += pictures
        prose = cards.prose_lines(pictures, width)
        listed = None if ordered and dense else cards.listed(heading, pictures, width) + prose
        is_wordy = any(each.prose or each.traits for each in pictures) or any(s.sort == "prose" for _, s in slots)
        rows, clipped = (
            cards.spelt_out(heading, pictures, width, clip) if is_wordy else None for clip in (False, True)
        )
        if zone.visibility == "owner" and zone.shape == "zone" and not own:
            # What is remembered of another player's hand is worth less than what lies open.
            return part_of((0, listed), (2, dense), (29, by_name))
        framed = cards.framed(heading, pictures, width, most_rows=2 if in_focus else 1)
        loss = weight + (22 if ordered and not is_wordy else 10)
        # The abilities of a hand outlast most else.
        tight = 56 if is_held else weight + 24
        return part_of(
            (0, framed and framed + prose),
            (loss, listed),
            (loss + 1, rows),
            (tight, clipped),
            ((80 if is_held else tight + 2) if is_wordy else loss + 2, dense),
            (max(weight + 58, 82 if is_held else 0), by_name),
        )

    def _prose(self) -> Part:
        pressing = [picture for picture in self.untold if picture.key in self.focus]
        full, brief = (cards.prose_lines(each, self.width) for each in (self.untold, pressing))
        return part_of((0, full), (31, brief), (45, []))

    def _legend(self) -> Part:
        """What the traits of the cards on the table do. Those of the menu's cards are the last to go."""
        pressing = sorted(self.held, key=lambda picture: picture.key not in self.focus)
        full, brief = (self.painter.legend(each) for each in (self.drawn, pressing))
        short = [cards.trait_line(trait.title, trait.text, trait.runs) for trait in brief if trait.text]
        short = [lettering.clipped(line, self.width) for line in short]
        fewer = ((54, short[:size]) for size in reversed(range(len(short))))
        return part_of((0, cards.legend(full, self.width)), (31, cards.legend(brief, self.width)), (47, short), *fewer)

    def _texts(self, unfinished: Collection[str]) -> Part:
        texts = [
            labelled(words(label), thing) if label else text(thing, STRONG)
            for label, thing in self.view.shown
            if isinstance(thing, str)
        ]
        for at in [at for at, line in enumerate(texts) if line.plain in unfinished][:1]:
            texts[at] = text("So far: ", QUIET) + texts[at]
        return part_of((0, lettering.flow(texts, self.width, DOT)))


def _size(zone: ZoneView) -> Text:
    return labelled(words(zone.name), str(len(zone.cards)))
