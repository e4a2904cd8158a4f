"""A loaded game: its cards, its options, and fresh positions."""

import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from etchdsl import limits
from etchdsl.compiler import Plan, lower
from etchdsl.diagnostics import Diagnostic, Place, UsageFault, suggest
from etchdsl.game.loading import Findable, check, locate
from etchdsl.game.naming import Naming
from etchdsl.game.parts import OptionInfo
from etchdsl.game.recursion import room_to_recurse
from etchdsl.game.state import State
from etchdsl.language.checked import Body, Example, Trait
from etchdsl.language.checker import graph
from etchdsl.language.checker.scope import quote
from etchdsl.language.types import Base
from etchdsl.machine.instructions import MACHINE_SITE, NOTHING, mix
from etchdsl.machine.interpreter import Interpreter
from etchdsl.machine.program import PLAYERS, SEED, Program

Options = Mapping[str, int | bool | str]
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def load(game: Findable, *, changes: Sequence[str] = (), examples: bool = False) -> "Game":
    """Load a rules file, or a shipped game by name. `changes` are such as "wolf.attack=5". Raises Faults."""
    return Game(game, changes, examples)


class Game:
    def __init__(self, game: Findable, changes: Sequence[str] = (), examples: bool = False) -> None:
        self.sources, self.changes = locate(game), tuple(changes)
        self.report, rules, self.cards = check(self.sources, changes, examples)
        self.report.raise_if_failed()
        assert rules
        self.rules, self.schema, self.title = rules, rules.schema, rules.title
        self.examples = {example.name: example for example in rules.examples}
        self._local = threading.local()

    def changed(self, changes: Sequence[str]) -> "Game":
        """This game with more changes to its cards. The files are not read again."""
        return Game(self.sources.bundle(), (*self.changes, *changes)) if changes else self

    @cached_property
    def plan(self) -> Plan:
        with room_to_recurse():
            return lower(self.rules, self.cards)

    @property
    def program(self) -> Program:
        return self.plan.program

    @cached_property
    def naming(self) -> Naming:
        return Naming(self.plan)

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(self.program)

    def scratch(self) -> list[int]:
        """This thread's scratch space for the interpreter."""
        if len(getattr(self._local, "scratch", ())) < self.program.scratch_cells:
            self._local.scratch = [0] * self.program.scratch_cells
        scratch: list[int] = self._local.scratch
        return scratch

    def quote(self, place: Place) -> str:
        return quote(self.report, place)

    # Options

    @cached_property
    def options(self) -> dict[str, OptionInfo]:
        """`players` is among them if the number can vary."""
        seats, found = self.rules.seats, {}
        if len(seats) > 1:
            found["players"] = OptionInfo("players", seats[-1], list(seats), "How many play.")
        for name, counter in self.rules.options.items():
            type = counter.type
            cells: Iterable[int] = ()
            if type.base is Base.FLAG:
                cells = (0, 1)
            elif type.base is not Base.NUMBER:
                cells = range(self.plan.tables.size(type))
            elif counter.least is not None and counter.most is not None and counter.most - counter.least < 50:
                cells = range(counter.least, counter.most + 1)
            values = list(dict.fromkeys(self.naming.option(cell, type) for cell in cells))
            found[name] = OptionInfo(name, self.naming.option(counter.start or 0, type), values, counter.help)
        return found

    def options_from(self, settings: Iterable[str]) -> dict[str, int | bool | str]:
        """Read settings such as "difficulty=hard". A flag's name alone turns it on."""
        pairs = (setting.partition("=") for setting in settings)
        return self.tidy_options({name: value if equals else "true" for name, equals, value in pairs})

    def option_named(self, word: str) -> str | None:
        return _spelt_like(word, self.options)

    def tidy_options(self, options: Options) -> dict[str, int | bool | str]:
        tidy = {}
        for word, value in options.items():
            name = self.option_named(word)
            if name is None:
                hint = suggest(word, self.options) if self.options else "It has none."
                raise UsageFault(f"{self.title} has no option `{word}`. {hint}")
            tidy[name] = self._option_value(self.options[name], str(value).strip())
        return tidy

    def _option_value(self, option: OptionInfo, word: str) -> int | bool | str:
        hint = ""
        if isinstance(option.default, bool):
            if word.lower() in _FLAGS:
                return _FLAGS[word.lower()]
        elif isinstance(option.default, int):
            counter = self.rules.options.get(option.name)
            low, high = (counter.least, counter.most) if counter else (self.rules.seats[0], self.rules.seats[-1])
            low, high = -limits.NUMBER if low is None else low, limits.NUMBER if high is None else high
            if word.removeprefix("-").isdecimal() and len(word) < 12 and low <= int(word) <= high:
                return int(word)
            hint = f"Use a whole number from {low:,} to {high:,}."
        elif (member := _spelt_like(word, map(str, option.values))) is not None:
            return member
        hint = hint or suggest(word, [str(value).lower() for value in option.values])
        raise UsageFault(f"the option {option.name} cannot be `{word}`. {hint}")

    def players(self, options: Options | None = None) -> int:
        return int(self.tidy_options(options or {}).get("players", self.rules.seats[-1]))

    # Starting

    def opening(self, seed: int = 0, options: Options | None = None, number: int = 0) -> list[int]:
        """The cells of game `number` of a seed, before its first step. Only SEED depends on those two."""
        cells = list(self.program.opening)
        cells[SEED.start], cells[PLAYERS.start] = mix(seed, number), self.players(options)
        for name, value in self.tidy_options(options or {}).items():
            if counter := self.rules.options.get(name):
                cells[self.plan.layout.counters[counter].start] = self.plan.tables.encode(value, counter.type)
        return cells

    def start(self, seed: int = 0, options: Options | None = None, number: int = 0) -> State:
        """Play up to the first choice."""
        return State(self, self.opening(seed, options, number))

    def example(self, name: str) -> Example:
        found = _spelt_like(name, self.examples)
        if found is None:
            hint = suggest(name, self.examples, "`etch test` lists them.")
            raise UsageFault(f'{self.title} has no example called "{name}". {hint}')
        return self.examples[found]

    def start_example(self, name: str, options: Options | None = None, reached: set[Place] | None = None) -> State:
        """Lay out an example's position. `reached` gathers the places of the rules that play comes to."""
        example = self.example(name)
        given: dict[str, int | bool | str] = {}
        for option, cell in example.options.items():
            counter = self.rules.options.get(option)
            if counter or len(self.rules.seats) > 1:
                given[option] = self.naming.option(cell or 0, counter.type) if counter else cell or 0
        given |= self.tidy_options(options or {})
        cells, layout = self.opening(example.seed, given, example.game_number), self.plan.layout
        cells[layout.entry.start] = self.rules.examples.index(example) + 1
        cells[layout.forced_roll.start] = self.plan.tables.first_roll[example]
        return State(self, cells, reached)

    # What the machine's sites mean

    def fault(self, site: int, culprit: int = NOTHING) -> Diagnostic:
        if site == MACHINE_SITE:
            hint = "This is a fault in Etch rather than in the rules. Please report it."
            return Diagnostic(self.rules.place, "the machine stopped a step that was out of bounds", hint)
        _, place, _, type, (message, hint) = self.plan.sites[site]
        message = message.replace("WORDS", self.quote(place))
        if type and 0 <= culprit < self.plan.tables.size(type):
            message += f" (the card is {self.naming.key(culprit, type)})"
        return Diagnostic(place, message, hint, "error", self.report.source(place))

    def rule_places(self) -> Iterator[tuple[Place, str]]:
        """Each place that play can reach, with the name of the phase, value or trait in which it stands."""
        rules = self.rules
        things: list[Body | Trait] = [*rules.routines.values(), *rules.values.values(), *rules.traits.values()]
        starts = sorted((thing.place, thing.name, isinstance(thing, Example)) for thing in things + rules.examples)
        played: list[Body] = [*rules.routines.values(), *rules.reactions, *rules.waiting]
        played += [value for value in rules.values.values() if value.name == "score"]
        values = set(rules.values.values()) & set(graph.reached(played))  # not those for `show` or the bots alone
        for site in self.plan.sites:
            if site.kind == "line" or (site.kind == "value" and site.about in values):
                _, name, is_example = starts[bisect_right(starts, site.place, key=lambda start: start[0]) - 1]
                if not is_example:
                    yield site.place, name

    def ending(self, site: int) -> str:
        """Why a game ended, as the rules write it."""
        return self.plan.sites[site].name if site >= 0 else "The example is over."


def _spelt_like(word: str, known: Iterable[str]) -> str | None:
    """Letter case does not matter, and nor does a space or a dash for an underscore."""

    def plain(text: str) -> str:
        return text.strip().casefold().replace(" ", "_").replace("-", "_")

    names = list(known)
    return word if word in names else next((name for name in names if plain(name) == plain(word)), None)
