"""Say a scene in the words of an example: its position, and what came of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from etchdsl.compiler import sites
from etchdsl.compiler.code import function_of
from etchdsl.compiler.layout import start_of
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.parts import Event, Plain
from etchdsl.game.views import Viewer
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import FAULTED, NOTHING
from etchdsl.machine.program import PLAYERS, SEAT
from etchdsl.session.relevance import Relevance
from etchdsl.session.scenes import Scene

_WORD = re.compile(r"[^\W\d]\w*")
_RESERVED = {"true", "false", "nothing", "player", "players", "won", "it", "this", "not", "top", "every", "during"}
_DEEP = 16  # of a deeper pile, a brief example gives only the top
_SPARE = 4  # cards under those that were drawn, for whoever plays the position another way
_MOST_EXPECTED = 8  # of each sort of line
_WIDTH = 112  # of a line, without its indent


def quoted(words: str) -> str:
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'


def listing(lead: str, items: Sequence[object], end: str = "") -> list[str]:
    """A line, unless there are no items. If long, it goes on after a comma, as the language allows."""
    if not items:
        return []
    first, *pieces = [f"{item}, " for item in items[:-1]] + [f"{items[-1]}{end}"]
    rows = [lead + first]
    for piece in pieces:
        if len(rows[-1] + piece) > _WIDTH:
            rows.append("    ")
        rows[-1] += piece
    return ["\n".join(map(str.rstrip, rows))]


def _plain(value: Plain) -> str:
    if value is None or value == []:
        return "nothing"
    if isinstance(value, list):
        return f"[{', '.join(map(_plain, value))}]"
    if isinstance(value, int):
        return str(value).lower()  # a flag is one too
    return str(value) if _WORD.fullmatch(str(value).partition("@")[0]) else quoted(str(value))


def _record(event: Event, types: dict[str, Type]) -> str:
    entries = [
        f"{name}: {written}"
        for name, type in types.items()
        if type.base not in (Base.TEXT, Base.GROUP) and (not type.many or type.base is Base.PLAYER)
        if not (written := _plain(event.fields[name])).startswith("-")
    ]
    lead = f"expect record {event.name}"
    return listing(f"{lead}(", entries, ")")[0] if entries else lead


def _wanted(zone: sites.Zone, cards: list[int], later: list[int], relevance: Relevance) -> int:
    """How many of a zone's cards a brief example gives."""
    gone, counted = len(set(cards) - set(later)), zone.name in relevance.counted
    if zone.shape == "pile" and (len(cards) > _DEEP or not counted):
        return min(len(cards), gone + _SPARE)
    return 0 if zone.name in relevance.heaps and not counted and not gone else len(cards)


class Scribe:
    """Writes one example, beginning with its position.

    Given the relevance, it is brief: it leaves out idle zones and the depths of piles, and numbers copies afresh.
    """

    def __init__(self, game: CompiledGame, brief: Relevance | None = None) -> None:
        self._brief, self._keys, self._cut = brief, dict[str, str](), set[str]()
        self.game, self.layout, self.naming, rules = game, game.plan.layout, game.naming, game.rules
        self._members = Counter(member for members in rules.schema.kinds.values() for member in members)
        self._members.update(label for _, label in game.naming.own_squares.values())
        self._taken = {*_RESERVED, *self._members, *rules.values, *rules.routines, *rules.traits}
        self._taken |= {holding.name for holding in rules.holdings}

    def card(self, key: str, level: int | None = None, numbered: bool = False) -> str:
        card_id, tilde, _ = key.partition("~")
        if not tilde and (numbered or card_id in self._taken):
            key += "~1"
        if level is not None:
            key += f"@{level}"
        return key if _WORD.fullmatch(card_id) else quoted(key)

    def reworded(self, answer: str) -> str:
        """With the copies that it names numbered as in this example."""
        return re.sub(r"\w+(~\d+)?", lambda word: self._keys.get(word[0], word[0]), answer)

    def thing(self, cell: int, type: Type) -> str:
        key = self.naming.key(cell, type)
        if cell == NOTHING:
            return key
        match type.base:
            case Base.CARD:
                return self.card(self._keys.get(key, key))
            case Base.PLAYER:
                return f"seat({key})"
            case Base.KIND if self._members[key] > 1 or key in self.game.rules.values:
                return f"{type.name}.{key}"
            case Base.TEXT:
                return quoted(key)
        return key

    def _held(self, holding: checked.Counter | sites.Zone, owner: int, cells: list[int]) -> str:
        if holding.owner is None or (holding.owner.base is Base.PLAYER and cells[PLAYERS.start] == 1):
            return holding.name
        return f"{self.thing(owner, holding.owner)}.{holding.name}"

    def _counters(self, cells: list[int]) -> Iterator[tuple[checked.Counter, str, int]]:
        for counter, region in self.layout.counters.items():
            by_player = counter.owner and counter.owner.base is Base.PLAYER
            for owner in range(cells[PLAYERS.start] if by_player else region.size):
                yield counter, self._held(counter, owner, cells), cells[region.start + owner]

    def _zones(self, cells: list[int]) -> Iterator[tuple[sites.Zone, str, list[int]]]:
        for spot in Viewer(self.game, cells, None).spots:
            yield spot.zone, self._held(spot.zone, spot.owner, cells), spot.cards

    def _levels(self, cells: list[int]) -> dict[tuple[str, int], int]:
        tables = self.game.plan.tables
        return {
            (type, card): levels[cells[region.start + card] % len(levels)]
            for type, region in self.layout.faces.items()
            if (levels := tables.levels(type))
            for card in range(region.size)
        }

    def options(self, cells: list[int]) -> list[str]:
        usual = self.game.rules.usual_players
        lines = [] if cells[PLAYERS.start] == usual else [f"given players is {cells[PLAYERS.start]}"]
        return lines + [
            f"given {name} is {self.thing(cell, counter.type)}"
            for counter, name, cell in self._counters(cells)
            if counter.is_option and cell != start_of(counter)
        ]

    def position(self, scene: Scene) -> list[str]:
        cells, tables, brief = scene.start, self.game.plan.tables, self._brief
        levels, later = self._levels(cells), {name: cards for _, name, cards in self._zones(scene.end)}
        lines, named, placed = [], set(), dict[str, int]()
        for zone, name, cards in self._zones(cells):
            wanted = _wanted(zone, cards, later[name], brief) if brief else len(cards)
            if wanted < len(cards):
                self._cut.add(name)
            written = []
            for card in cards[:wanted]:
                piece = tables.pieces[zone.type.name][card]
                following = placed.get(piece.card.id, 0) + 1
                copy = placed[piece.card.id] = following if brief else int(piece.key.partition("~")[2] or 1)
                plain = piece.card.id not in self._taken  # else it is read as a formula, which takes no level
                level = levels.pop((zone.type.name, card), None) if plain else None
                self._keys[piece.key] = f"{piece.card.id}~{copy}" if copy > 1 else piece.card.id
                follows = plain and copy == following
                written.append(self.card(piece.card.id if follows else self._keys[piece.key], level, not follows))
                named.add((zone.type.name, card))
            lines += listing(f"given {name} is ", written)
        for counter, name, cell in self._counters(cells):
            if not counter.is_option and cell != start_of(counter):
                lines.append(f"given {name} is {self.thing(cell, counter.type)}")
                named.add((counter.type.name, cell))
        for (type, card), level in levels.items():
            if level != (tables.levels(type) or [level])[0] and (not brief or (type, card) in named):
                lines.append(f"given {self.thing(card, Type(Base.CARD, type))}.level is {level}")
        if cells[SEAT.start]:
            lines.append(f"given player is seat({cells[SEAT.start] + 1})")
        return lines

    def expectations(self, scene: Scene) -> list[str]:
        """The latest records, the values on show, and what differs from the start."""
        before = {name: cell for _, name, cell in self._counters(scene.start)}
        sizes = {name: len(cards) for _, name, cards in self._zones(scene.start)}
        changed = [
            f"expect {name} is {self.thing(cell, counter.type)}"
            for counter, name, cell in self._counters(scene.end)
            if cell not in (before[name], NOTHING) and _WORD.fullmatch(counter.name)
        ]
        levels = self._levels(scene.start)
        levelled = [
            f"expect {self.thing(card, Type(Base.CARD, type))}.level is {level}"
            for (type, card), level in self._levels(scene.end).items()
            if level != levels[type, card] and scene.phases
        ]
        counts = [
            f"expect count({name}) is {len(cards)}"
            for _, name, cards in self._zones(scene.end)
            if len(cards) != sizes[name] and name not in self._cut
        ]
        records = [_record(event, types) for event, types in scene.records][-_MOST_EXPECTED:]
        sorts = [records, self._on_show(scene.end), changed, levelled, counts]
        return list(dict.fromkeys(line for lines in sorts for line in lines[:_MOST_EXPECTED]))

    def _on_show(self, cells: list[int]) -> list[str]:
        viewer, lines = Viewer(self.game, cells, None), []
        for number, show in enumerate(self.game.rules.shows):
            text = None if show.is_aim else viewer.saying(number)
            if not text or not all(hole.whole and hole.items for hole in text.holes):
                continue
            for part in show.thing.parts if isinstance(show.thing, checked.Text) else [show.thing]:
                if not isinstance(part, checked.Use) or part.value.parameters or part.player or part.type.many:
                    continue
                cell = viewer.call(function_of(part.value))
                if part.type.base in (Base.NUMBER, Base.FLAG, Base.KIND) and cell not in (FAULTED, NOTHING):
                    lines.append(f"expect {part.value.name} is {self.thing(cell, part.type)}")
        return lines
