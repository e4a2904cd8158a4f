"""What the checker knows: of the whole game, and at one point of the rules."""

from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from etchdsl import limits
from etchdsl.diagnostics import Place, Report, suggest
from etchdsl.language import checked, syntax, types
from etchdsl.language.layers import examples_file
from etchdsl.language.schema import Field, Numbering, Schema
from etchdsl.language.syntax import node
from etchdsl.language.types import Type

T = TypeVar("T")

BUILT_IN_NAMES = ("true", "false", "nothing", "player", "players", "won", "game_over", "it", "this")
BUILT_IN = "built in"  # the home of a name that no game declares
_BUILT_IN_TYPES = (types.NUMBER, types.FLAG, types.TEXT, types.PLAYER)

Named = checked.Variable | checked.Holding | checked.Body | checked.Trait | Field


class TooManyFaults(Exception):
    """More messages would not help, and finding a suggestion for each would take long."""


class CardIds(NamedTuple):
    """Where one design's copies stand among the cards of its type."""

    type: str
    first: int
    copies: int


class World:
    def __init__(self, main: str, declarations: list[syntax.Node], report: Report) -> None:
        self.main, self.declarations, self.report = main, declarations, report
        self.is_saved = False
        self.examples_file = examples_file(main)
        self.schema = Schema({}, {}, {}, {})
        self.rules = checked.Rules(self.schema, Place(main))
        self.types: dict[str, Type] = {type.name: type for type in _BUILT_IN_TYPES}
        self.group_depths: dict[str, int] = {}  # how many groups lie one inside another in each
        # A member's name, then each kind that has it, with its index.
        self.members: dict[str, dict[str, int]] = {}
        self.numberings: dict[str, Numbering] = {}
        self.names: dict[str, checked.Value | checked.Holding] = {}
        self.owned: dict[str, dict[str, checked.Holding]] = {}  # by the owner's type
        self.moments: dict[str, list[checked.Variable]] = {}
        self.cards: dict[str, CardIds] = {}
        # Each declaration that holds rules, and what it declares.
        self.sources: list[tuple[syntax.Node, object]] = []
        # Named choices and branches, with the type of what they are about.
        self.labels: dict[str, Type | None] = {}
        self.menu_labels: set[str] = set()
        self.records: dict[str, dict[str, Type]] = {
            "game_over": {"winners": types.PLAYER.listed, "scores": types.NUMBER.listed}
        }
        # Those that count only if they are used, by name.
        self.offered: dict[str, syntax.Holdings | syntax.Value] = {}
        self.examples: dict[str, checked.Example] = {}
        self.bodies: list[checked.Body] = []
        # For `card_names`: the cards that are asked for singly, the names of those that are brought
        # in from outside the game, and the fields in which some card names one that has copies.
        self.single_cards: set[checked.Expr] = set()
        self.brought_in: list[checked.Expr] = []
        self.compared: list[tuple[checked.Expr, checked.Expr]] = []  # a card, and what it is matched against
        self.naming_fields: set[Field] = set()
        self.texts_on_cards: dict[Field | str, list[str]] = {}  # by field, and the cards' names by their type
        self.lasting: list[tuple[syntax.Lasting, checked.Trait]] = []  # their clauses are checked last
        self.names_around: dict[checked.Trait, list[str]] = {}  # where each of those stands
        self.meant_as_acting: set[checked.Expr] = set()  # where the rules say `acting_player`
        self.fields_read: set[Field] = set()
        self.unchecked: dict[checked.Value, Callable[[], None]] = {}
        self.checking: list[checked.Value] = []
        self._faults = 0
        self._places: dict[tuple[int, str], Place] = {}

    def error(self, at: syntax.Node | checked.Expr, message: str, hint: str, *notes: tuple[Place, str]) -> checked.Expr:
        """Report a fault, and give an expression that causes no more of them."""
        self.report.error(at.place, message, hint, *notes)
        self._faults += 1
        if self._faults == limits.RULES_FAULTS:
            message = f"Etch stopped checking here, after {limits.RULES_FAULTS} faults in the rules"
            self.report.error(at.place, message, "Mend the others, and check again.")
            raise TooManyFaults
        return checked.Const(at.place, types.UNKNOWN, 0)

    def doubt(self, at: syntax.Node | checked.Expr, message: str, hint: str, *notes: tuple[Place, str]) -> None:
        """Refuse words that can be played, but hardly as they were meant. A saved game goes on as it began."""
        if not self.is_saved:
            self.error(at, message, hint, *notes)

    def quote(self, at: syntax.Node | checked.Expr) -> str:
        return quote(self.report, at.place)

    def enter(self, table: dict[str, T], name: syntax.Name, thing: T, hint: str = "Rename one of them.") -> bool:
        """Give a thing its name, unless the name is taken."""
        key = id(table), name.text
        if name.text in table:
            notes = [(self._places[key], "the first one is here")] if key in self._places else []
            self.error(name, f"the name `{name.text}` is already taken", hint, *notes)
            return False
        table[name.text], self._places[key] = thing, name.place
        self._mention_found(table, name)
        return True

    def place_of(self, table: dict[str, T], name: str) -> Place:
        return self._places.get((id(table), name), self.rules.place)

    def find(self, table: dict[str, T], name: syntax.Name, what: str, hint: str = "") -> T | None:
        if name.text not in table:
            message = f"there is no {what} called `{name.text}`"
            self.error(name, message, suggest(name.text, table, hint))
        self._mention_found(table, name)
        return table.get(name.text)

    def mention(self, name: syntax.Name, meant: Named | str, type: Type | None = None) -> None:
        """Say what a name stands for: a thing that knows where it is declared, or a sort such as "moment"."""
        home = meant if isinstance(meant, str) else meant.place or BUILT_IN
        self.report.mention(name.place, name.text, home, type or getattr(meant, "type", None))
        if not isinstance(meant, checked.Body) or meant.place.file != self.examples_file:
            return
        if name.place.file != self.examples_file and name not in self._in_examples:
            message = f"`{name.text}` is declared in the examples file, which play does not read"
            self.error(name, message, "Move it to the rules file, or rename it.", (meant.place, "it is declared here"))

    @cached_property
    def _in_examples(self) -> set[syntax.Node]:
        return set(syntax.walk(self.declared(syntax.Example)))

    def declared(self, sort: type[T]) -> list[T]:
        return [each for each in self.declarations if isinstance(each, sort)]

    def _mention_found(self, table: Mapping[str, object], name: syntax.Name) -> None:
        thing = table.get(name.text)
        if isinstance(thing, Named):
            self.mention(name, thing)
        elif thing is None:
            return
        elif table is self.cards:
            self.mention(name, "card")
        elif table is self.moments:
            self.mention(name, "moment")
        elif table is self.types or table is self.schema.kinds or table is self.schema.card_types:
            is_declared = (id(self.types), name.text) in self._places  # a kind of numbers is a number too
            self.mention(name, BUILT_IN if thing in _BUILT_IN_TYPES and not is_declared else "type")

    def reserved(self, name: syntax.Name) -> bool:
        if name.text in BUILT_IN_NAMES:
            hint = "Choose another name."
            if name.text == "player":
                hint = "Choose another name, such as `other`. To let every player act, write `each player in turn:`."
            self.error(name, f"`{name.text}` is a reserved word", hint)
        return name.text in BUILT_IN_NAMES

    @property
    def number_names(self) -> list[str]:
        return [name for each in self.numberings.values() for name, _ in each.type.names]

    def fields_of(self, type: Type) -> dict[str, Field]:
        if type.name in self.schema.card_types:
            return self.schema.card_types[type.name].fields
        return self.schema.groups.get(type.name, {})

    def trait_for(self, trait: checked.Trait, card: Type) -> checked.Trait:
        """Of a trait whose family several card types share, the version for this one."""
        return self.rules.traits.get(f"{trait.name} of {card.name}", trait)

    def member(self, name: str, kind: Type) -> int | None:
        return self.members.get(name, {}).get(kind.name)


def quote(report: Report, place: Place) -> str:
    """The words of the rules at a place."""
    return report.source(place)[place.column - 1 : place.column - 1 + place.length].strip()


@node
class Scope:
    world: World
    body: checked.Body
    # A map for each block, so that opening one copies no names.
    variables: ChainMap[str, checked.Variable]
    # Optional things that a condition has shown to exist.
    present: frozenset[Hashable] = frozenset()
    trait: checked.Trait | None = None
    steps: syntax.Block = field(default_factory=list)  # of the innermost block
    in_loop: bool = False
    in_example: bool = False
    # From before a secret or `next time` block.
    outside: Mapping[str, checked.Variable] = field(default_factory=dict)
    used: dict[checked.Variable, None] = field(default_factory=dict)
    singled_out: list[checked.Expr] = field(default_factory=list)  # what a clause's brackets ask, as conditions

    def inner(self, present: Iterable[Hashable] = ()) -> "Scope":
        variables = ChainMap({}, *filter(None, self.variables.maps))
        known = self.present.union(present) if present else self.present
        return replace(self, variables=variables, present=known)

    def is_outside(self, variable: checked.Variable) -> bool:
        return self.outside.get(variable.name) is variable

    def bind(self, name: syntax.Name, type: Type, assignable: bool = False, named: bool = False) -> checked.Variable:
        variable = checked.Variable(name.text, type, assignable, named, place=name.place)
        self.world.mention(name, variable)
        if not self.world.reserved(name):
            self.variables[name.text] = variable
        return variable


def scope_of(world: World, body: checked.Body, trait: checked.Trait | None = None) -> Scope:
    """The scope at the start of a body: its parameters, and those of its trait."""
    own = [*trait.parameters, *filter(None, [trait.this])] if trait else []
    variables = ChainMap({variable.name: variable for variable in [*own, *body.parameters]})
    taken = {each.name: each for each in trait.parameters} if trait and trait.lasting else {}
    return Scope(world, body, variables, trait=trait, outside=taken)
