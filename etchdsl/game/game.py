"""A loaded game: its options, its examples, and fresh positions."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from etchdsl.diagnostics import Place, UsageFault, suggest
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.loading import Findable
from etchdsl.game.options import Options, listed, setting, spelt_like
from etchdsl.game.parts import OptionInfo
from etchdsl.game.state import State
from etchdsl.language.checked import Example
from etchdsl.machine.instructions import mix
from etchdsl.machine.program import PLAYERS, SEED


def load(game: Findable, *, changes: Sequence[str] = (), examples: bool = False, engine: str = "interpreter") -> "Game":
    """Load a rules file, or a shipped game by name. `changes` are such as "wolf.attack=5"."""
    return Game(game, changes, examples, engine)


class Game(CompiledGame):
    def changed(self, changes: Sequence[str]) -> "Game":
        """This game with more changes to its cards. The files are not read again."""
        return Game(self.sources.bundle(), (*self.changes, *changes)) if changes else self

    # Options

    @cached_property
    def options(self) -> dict[str, OptionInfo]:
        """`players` is among them if the number can vary."""
        return listed(self.rules, self.naming)

    def options_from(self, settings: Iterable[str]) -> dict[str, int | bool | str]:
        """Read settings such as "difficulty=hard". A flag's name alone turns it on."""
        pairs = (each.partition("=") for each in settings)
        return self.tidy_options({name: value if equals else "true" for name, equals, value in pairs})

    def option_named(self, word: str) -> str | None:
        return spelt_like(word, self.options)

    def tidy_options(self, options: Options) -> dict[str, int | bool | str]:
        tidy = {}
        for word, value in options.items():
            name = self.option_named(word)
            if name is None:
                hint = suggest(word, self.options) if self.options else "It has none."
                raise UsageFault(f"{self.title} has no option `{word}`. {hint}")
            tidy[name] = setting(self.rules, self.options[name], str(value).strip())
        return tidy

    def players(self, options: Options | None = None) -> int:
        return int(self.tidy_options(options or {}).get("players", self.rules.usual_players))

    # Starting

    def opening(self, seed: int = 0, options: Options | None = None, number: int = 0) -> list[int]:
        """The cells of game `number` of a seed, before its first step."""
        cells = list(self.program.opening)
        cells[SEED.start], cells[PLAYERS.start] = mix(seed, number), self.players(options)
        for name, value in self.tidy_options(options or {}).items():
            if counter := self.rules.options.get(name):
                cells[self.plan.layout.counters[counter].start] = self.plan.tables.encode(value, counter.type)
        return cells

    def start(self, seed: int = 0, options: Options | None = None, number: int = 0) -> State:
        """Play up to the first choice."""
        return State(self, self.opening(seed, options, number))

    # Examples

    @cached_property
    def examples(self) -> dict[str, Example]:
        return {example.name: example for example in self.rules.examples}

    def example(self, name: str) -> Example:
        found = spelt_like(name, self.examples)
        if found is None:
            hint = suggest(name, self.examples, "`etch test` lists them.")
            raise UsageFault(f'{self.title} has no example called "{name}". {hint}')
        return self.examples[found]

    def start_example(self, name: str, options: Options | None = None, reached: set[Place] | None = None) -> State:
        """Lay out an example's position. `reached` gathers the places that play comes to."""
        example = self.example(name)
        given: dict[str, int | bool | str] = {}
        for option, cell in example.options.items():
            if counter := self.rules.options.get(option):
                given[option] = self.naming.option(cell or 0, counter.type)
            elif len(self.rules.seats) > 1:
                given[option] = cell or 0
        given |= self.tidy_options(options or {})
        cells, layout = self.opening(example.seed, given, example.game_number), self.plan.layout
        cells[layout.entry.start] = self.rules.examples.index(example) + 1
        cells[layout.forced_roll.start] = self.plan.tables.first_roll[example]
        return State(self, cells, reached)
