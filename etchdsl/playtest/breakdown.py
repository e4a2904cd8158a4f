"""Break the rules' records down by their fields: how often, with what numbers, and how those games ended.

A record belongs to the player whom it names, where seats play against each other, and otherwise to
seat 1. A case is one seat's part in one game. The records of one case go together, so the
intervals count cases.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from etchdsl.bots.batches import Batch
from etchdsl.compiler import sites
from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game import Game
from etchdsl.game.parts import Event, Plain
from etchdsl.language.types import Base, Type
from etchdsl.playtest.estimates import Estimate, mean, mean_of, rate

Shapes = dict[str, dict[str, Type]]  # the fields of each record
Value = int | bool | str | None
WHOLE = ""  # in place of a field, for a record as a whole


class Row(NamedTuple):
    """The records in which a field has one value."""

    value: Value
    times: int
    a_game: Estimate
    cases: int
    wins: Estimate
    firsts: int  # the cases in which the first record of its name had this value
    wins_if_first: Estimate
    last_in_losses: Estimate  # the share of the lost cases in which the last one had
    means: dict[str, Estimate]  # of each number
    steady: set[str]  # the numbers that were the same each time, and WHOLE if the times a game were


def shapes_of(game: Game) -> Shapes:
    found: Shapes = {}
    for site in game.plan.sites:
        if isinstance(site, sites.Record) and site.name:
            found.setdefault(site.name, {}).update(site.entries)
    return dict(sorted(found.items()))


def read_subject(shapes: Shapes, text: str) -> tuple[str, str]:
    """RECORD or RECORD.FIELD."""
    record, _, field = text.strip().casefold().replace(" ", "_").partition(".")
    if record not in shapes:
        known = f"It records {', '.join(shapes)}." if shapes else "Add a line such as `record fight(foe, damage)`."
        raise UsageFault(f"the game has no record `{record}`. {suggest(record, shapes, known)}")
    if field and field not in shapes[record]:
        known = f"It has {', '.join(shapes[record]) or 'none'}."
        raise UsageFault(f"the record {record} has no field `{field}`. {suggest(field, shapes[record], known)}")
    return record, field


class Breakdown:
    """Sums, which can be made beside the games and added up. With `only`, other fields are passed over."""

    def __init__(self, shapes: Shapes, rivals: bool, only: str | None = None, stand_in: str = "seat 1") -> None:
        self.stand_in = stand_in  # in words: who has the records that name no player
        self.shapes, self.rivals, self.only, self.games = shapes, rivals, only, 0
        # By record, field and value. A whole number as the key counts the games with so many such records.
        self._sums: dict[tuple[str, str, Value], Counter[object]] = defaultdict(Counter)
        self._losses: Counter[tuple[str, str]] = Counter()  # the lost cases that have the record
        self._figures: dict[tuple[str, str], set[int]] = defaultdict(set)  # the extremes of each number

    def blank(self) -> "Breakdown":
        return Breakdown(self.shapes, self.rivals, self.only)

    def add(self, more: "Breakdown") -> None:
        self.games += more.games
        self._losses.update(more._losses)
        for key, sums in more._sums.items():
            self._sums[key].update(sums)
        for number, figures in more._figures.items():
            figures = figures | self._figures[number]
            self._figures[number] = {min(figures), max(figures)}

    def owner(self, record: str) -> str | None:
        """The field that says whose a record is."""
        players = (name for name, type in self.shapes[record].items() if type.base is Base.PLAYER and not type.many)
        return next(players, None) if self.rivals else None

    def add_game(self, events: Iterable[Event], winners: int, drawn: bool, seat: int = 1) -> None:
        self.games += 1
        cases: dict[tuple[str, int], list[dict[str, Plain]]] = defaultdict(list)
        for event in events:
            if event.kind == "record" and event.name in self.shapes:
                named = event.fields.get(self.owner(event.name) or "")
                cases[event.name, named if isinstance(named, int) else seat].append(event.fields)
        times: Counter[tuple[str, str, Value]] = Counter()
        for (record, owner), records in cases.items():
            won = bool(winners >> (owner - 1) & 1)
            for field in (WHOLE, *self.shapes[record]):
                if self.only in (None, field):
                    for value, count in self._add_case(record, field, records, won, not won and not drawn):
                        times[record, field, value] += count
        for key, count in times.items():
            self._sums[key][count] += 1

    def _add_case(
        self, record: str, field: str, records: Sequence[dict[str, Plain]], won: bool, lost: bool
    ) -> Iterator[tuple[Value, int]]:
        shape, groups = self.shapes[record], defaultdict(list)
        for fields in records:
            for value in _values(fields.get(field), shape.get(field)):
                groups[value].append(fields)
        numbers = [name for name, type in shape.items() if type.base is Base.NUMBER and name != field]
        for value, group in groups.items():
            sums, is_first = self._sums[record, field, value], group[0] is records[0]
            sums["cases"] += 1
            sums["wins"] += won
            sums["firsts"] += is_first
            sums["wins if first"] += is_first and won
            sums["last in losses"] += lost and group[-1] is records[-1]
            for name in numbers:
                if figures := [figure for fields in group if isinstance(figure := fields.get(name), int)]:
                    self._figures[record, name].update(figures)
                    sums[name, "squares"] += sum(figure * figure for figure in figures)
                    total, count = sum(figures), len(figures)
                    for moment, part in enumerate((1, total, count, total * total, total * count, count * count)):
                        sums[name, moment] += part
            yield value, len(group)
        self._losses[record, field] += lost

    def rows(self, record: str, field: str) -> list[Row]:
        """Numbers in order, and other values commonest first."""
        found = []
        for (name, by, value), sums in self._sums.items():
            if (name, by) != (record, field):
                continue
            games = {count: games for count, games in sums.items() if isinstance(count, int)}
            times = sum(count * games for count, games in games.items())
            numbers = [name for name in self.shapes[record] if sums[name, 0]]
            steady = {name for name in numbers if sums[name, "squares"] * sums[name, 2] == sums[name, 1] ** 2}
            row = Row(
                value=value,
                times=times,
                a_game=mean_of({0: self.games - sum(games.values()), **games}),
                cases=sums["cases"],
                wins=rate(sums["wins"], sums["cases"]),
                firsts=sums["firsts"],
                wins_if_first=rate(sums["wins if first"], sums["firsts"]),
                last_in_losses=rate(sums["last in losses"], self._losses[record, field]),
                means={name: self._mean(record, name, sums) for name in numbers},
                steady=steady | {WHOLE} if list(games.values()) == [self.games] else steady,
            )
            found.append(row)
        return sorted(
            found, key=lambda row: (0, row.value, "") if type(row.value) is int else (1, -row.times, str(row.value))
        )

    def _mean(self, record: str, number: str, sums: Counter[object]) -> Estimate:
        """A ratio of two sums over the cases, with the usual first-order variance."""
        cases, total, count, total_squared, product, count_squared = (sums[number, moment] for moment in range(6))
        value, figures = total / count, self._figures[record, number] | {0}
        variance = (total_squared - 2 * value * product + value**2 * count_squared) * cases / count**2
        return mean(cases, value, variance, (min(figures), max(figures)))


def digest(blank: Breakdown, batch: Batch) -> tuple[Batch, Breakdown]:
    """The batch without its events, and the sums of its finished games."""
    found = blank.blank()
    for row, events in enumerate(batch.events):
        if batch.first + row not in batch.faults:
            found.add_game(events, batch.winners[row], bool(batch.drawn[row]))
    return batch._replace(events=[], reached={}), found


def _values(entry: Plain, type: Type | None) -> list[Value]:
    """Each thing of a list counts once, and a card counts at any level."""
    things = [thing for thing in (entry if isinstance(entry, list) else [entry]) if not isinstance(thing, list | dict)]
    if type and type.base is Base.CARD:
        things = [thing.partition("@")[0] if isinstance(thing, str) else thing for thing in things]
    return list(dict.fromkeys(things))
