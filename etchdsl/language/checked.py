"""The checked rules: every name resolved and every expression typed.

The lowering reads nothing else.
"""

from dataclasses import field
from enum import IntEnum
from typing import TypeAlias

from etchdsl.diagnostics import Place
from etchdsl.language.grids import Grid
from etchdsl.language.schema import Field, Schema
from etchdsl.language.syntax import node
from etchdsl.language.types import Type

# What names stand for


@node
class Variable:
    name: str
    type: Type
    assignable: bool = False
    # It runs over `every` card of a type, so it says which card it is without showing its place.
    named: bool = False
    any_copy: bool = False  # it stands for a design, whichever copy it holds
    first_copy: bool = False  # it comes from `one_of_each`
    one_of_several: bool = False  # in the conditions of a choice that takes several things in turn
    place: Place | None = None  # where the rules give it its name


@node
class Holding:
    name: str
    type: Type
    owner: Type | None  # None for the table
    visibility: str  # visible, owner, others, team, top or hidden
    place: Place


@node
class Zone(Holding):
    shape: str  # zone, pile, line


@node
class Counter(Holding):
    start: int | None = None
    least: int | None = None
    most: int | None = None
    is_option: bool = False
    help: str = ""
    stays: bool = False  # on a card that moves
    any_copy: bool = False  # it holds the names of cards


class Body:
    """Rules that run as one piece. `checker.graph` finds what they may do, through the bodies that they need too."""

    def __init__(self, name: str, place: Place, parameters: list[Variable] | None = None) -> None:
        self.name, self.place, self.parameters = name, place, parameters or []
        self.chance_name = name  # its shuffles and rolls depend on this
        self.statements: list[Statement] = []
        self.needs: dict[Body, Place] = {}
        self.pauses = False
        self.resolves: Place | None = None  # where it lets reactions run
        self.public: Place | None = None  # where it does something that every player sees
        self.depth = 0  # above 0, it is a copy that runs inside the one before; see `checker.nesting`

    @property
    def parts(self) -> list[object]:
        """All that it holds, for a `walk`."""
        return [self.statements]


class Value(Body):
    def __init__(self, name: str, place: Place, parameters: list[Variable] | None = None) -> None:
        super().__init__(name, place, parameters)
        self.formula: Expr
        self.changes: list[Change] = []
        self.settled = False
        self.any_copy = False  # it gives the name of a card

    @property
    def parts(self) -> list[object]:
        return [self.formula, self.changes]


class StandingForce(Value):
    family = ""  # or all of them


class Routine(Body):
    is_phase = False
    is_part = False  # of another, which has steps added before or after its own

    @property
    def singles(self) -> list[Variable]:
        """The parameters that are no lists. Its reactions are brought these."""
        return [each for each in self.parameters if not each.type.many]


@node
class Trait:
    """A trait has a carrier, `this`. A variant has an option instead, and a rule has neither.

    The clauses of an `until` or `while` block are a trait too, with the names that it takes along as parameters.
    """

    name: str
    place: Place
    text: str
    parameters: list[Variable]
    this: Variable | None = None
    option: Counter | None = None
    counters: dict[str, Counter] = field(default_factory=dict)
    lasting: "Reaction | None" = None


# Expressions


@node
class Expr:
    place: Place
    type: Type


@node
class Const(Expr):
    value: int | None  # a number, or the index of a member, card, seat or text


@node
class Design(Const):
    """A card with several copies, named without saying which. The value is its first."""

    copies: int


@node
class Local(Expr):
    variable: Variable


@node
class Held(Expr):
    """A counter's value, or a zone's cards.

    A zone with owners but no `owner` stands for all of theirs.
    """

    holding: Holding
    owner: Expr | None


@node
class Figure(Expr):
    base: Expr
    field: Field
    printed: bool
    of_a_name: bool = False  # see `Rules.figures_by_name`


@node
class Use(Expr):
    value: Value
    arguments: list[Expr]
    player: Expr | None = None  # work it out with this player acting


@node
class Apply(Expr):
    """An operator or a built-in, by its name in the rules."""

    operator: str
    arguments: list[Expr]
    any_copy: bool = False  # of combinations: leave out those that differ only in which copies they take


@node
class Over(Expr):
    """`item` is worked out for each of `source`."""

    operator: str  # where, sorted, grouped, highest, lowest; sum, min, max, any, all; each, for a list of them all
    variable: Variable
    source: Expr
    item: Expr

    @property
    def origin(self) -> Expr:
        """Where the things that it gives come from."""
        return self.item if self.operator == "each" else self.source


@node
class Has(Expr):
    card: Expr
    trait: Trait
    figure: int | None = None  # gives this one of the trait's figures instead


@node
class During(Expr):
    phase: Routine


@node
class Text:
    place: Place
    raw: str
    parts: list[str | Expr]


# Statements


@node
class Statement:
    place: Place


Block = list[Statement]


@node
class Let(Statement):
    variable: Variable
    value: Expr


@node
class Assign(Statement):
    """The target is a Local, a Held counter, `player` or a card's level."""

    verb: str
    target: Expr
    amount: Expr
    floor: Expr | None = None
    ceiling: Expr | None = None


@node
class Reset(Statement):
    counters: list[Counter]


@node
class Put(Statement):
    cards: list[Expr]
    zone: Held
    under: bool
    if_able: bool
    facing: str = ""  # up or down; otherwise the cards lie as their new place has them
    as_it_is: bool = False  # they stay the same cards


@node
class Remove(Statement):
    cards: list[Expr]


@node
class Turn(Statement):
    cards: list[Expr]
    facing: str  # up or down


@node
class Pass(Statement):
    """Both are worked out for each player in turn."""

    zone: Held
    receiver: Expr


@node
class Shuffle(Statement):
    zone: Held


@node
class Reveal(Statement):
    things: list[Expr]  # cards, hidden counters, names, or figures of cards
    viewer: Expr | None  # a player, or a list of them
    asked: Expr | None = None  # for `reveal whether`: a figure that is not this is only told not to be


@node
class Roll(Statement):
    variable: Variable
    source: Expr
    secret: bool = False  # only the acting player sees it
    blind: bool = False  # nobody does


@node
class Invoke(Statement):
    routine: Routine
    arguments: list[Expr]


@node
class Leave(Statement):
    whole: bool  # the routine, rather than the loop


@node
class Record(Statement):
    name: str
    entries: dict[str, Expr]
    text: Text | None
    hearer: Expr | None  # the only player who is told


@node
class Announce(Statement):
    moment: str
    arguments: list[Expr]
    types: list[Type]


@node
class AnnounceNow(Announce):
    """`reactions` gives the body that runs for each one that may hear it, or None where nesting goes too deep."""

    reactions: "dict[Reaction, Reaction | None]" = field(default_factory=dict)
    replaced: Block = field(default_factory=list)  # if given, only the first reaction runs, and then this


class Resolve(Statement):
    pass


@node
class Force(Statement):
    carrier: Expr
    family: str = ""  # or all of them


@node
class Settle(Statement):
    value: Value


@node
class Ending(Statement):
    verb: str
    winners: Expr | None
    reason: Text
    equals: Expr | None = None  # a bit for each seat that shares the win; see `checker.endings`


@node
class If(Statement):
    condition: Expr
    then: Block
    otherwise: Block


@node
class Repeat(Statement):
    times: Expr | None
    condition: Expr | None
    body: Block


@node
class ForEach(Statement):
    variable: Variable
    source: Expr
    body: Block


@node
class Turns(Statement):
    first: Expr
    secret: Body | None
    body: Block


@node
class AsPlayer(Statement):
    player: Expr
    body: Block


@node
class Require:
    place: Place
    condition: Expr
    if_able: bool
    reason: Text


@node
class Branch:
    place: Place
    text: Text
    variables: list[Variable]  # one for each `for each`
    sources: list[Expr]
    label: str | None
    requirements: list[Require]
    body: Block
    blind: bool = False  # its cards are chosen without looking at them

    @property
    def key(self) -> tuple[Place, str]:
        """It is the same in each copy of a body."""
        return self.place, self.text.raw

    @property
    def is_compound(self) -> bool:
        """Whether an answer is about several things."""
        return len(self.variables) > 1 or any(variable.type.many for variable in self.variables)

    @property
    def variable(self) -> Variable | None:
        """The name of the one thing that an answer is about."""
        return self.variables[0] if self.variables and not self.is_compound else None

    @property
    def source(self) -> Expr | None:
        return self.sources[0] if self.variable else None


@node
class Menu(Statement):
    prompt: Text
    label: str | None
    branches: list[Branch]
    secret: bool = False


@node
class Pick(Statement):
    """The first branch gives the result, and a second one declines."""

    menu: Menu
    result: Variable
    amount: Expr | None


# Two of the names that the end of a loan takes along, and the operator that finds a card's latest borrower among them.
BORROWED, BORROWER, LENT_TO = "the borrowed card", "the borrower", "lent to"


class Reaction(Body):
    """A `when` or `instead` clause, or a block that waits: its last parameters are the names that it takes along.

    A `next time` block runs at its moment. An `until` block has no statements, and ends then.
    """

    moment = ""  # a moment's name, or a name and " begins", " ends" or " instead"
    trait: Trait | None = None
    condition: Expr | None = None
    own: int | None = None  # the argument that is written `this`
    waits = False
    brought = 0  # how many of the parameters its moment brings
    yours = False  # it waits for a moment of the player who left it
    once = False  # it ends the lasting effect that it belongs to
    effect: Trait | None = None  # what lasts while it waits
    shows_on_cards = False  # all that it does is change their traits for good
    so_long_as: Expr | None = None
    subjects: frozenset[Variable] = frozenset()  # the cards without which the effect is pointless
    renews: tuple[tuple[Trait, int], ...] = ()  # each trait that it gives to a card, and which of its names that is

    @property
    def parts(self) -> list[object]:
        return [self.condition, self.so_long_as, self.statements]

    @property
    def replaces(self) -> bool:
        return self.moment.endswith(" instead")


@node
class NextTime(Statement):
    reaction: Reaction
    taken: list[Variable]


# Clauses of traits


class Basis(IntEnum):
    """Which traits a card counts as having. Those that change this cannot wait for the result."""

    PRINTED = 0
    COPIED = 1
    CHANGED = 2


@node
class Change:
    trait: Trait
    assign: Assign
    # The clause's own names for the value's parameters; `this` must match the carrier.
    parameters: list[Variable]
    condition: Expr | None
    basis: Basis = Basis.CHANGED


@node
class Grants:
    """The values that say which traits the cards of one type have now. Each takes a card."""

    step: Value | None = None  # the card that it copies, which may copy another
    model: Value | None = None  # the last of those
    keeps: dict[str, Value] = field(default_factory=dict)  # by trait; "" is for the rest
    given: dict[tuple[str, tuple[int, ...]], Value] = field(default_factory=dict)  # how often, by trait and figures

    def deciding(self, trait: str, basis: Basis = Basis.CHANGED) -> list[Value]:
        values = [self.model if basis >= Basis.COPIED else None]
        if basis is Basis.CHANGED:
            values.append(self.keeps.get(trait) or self.keeps.get(""))
            values += [value for (name, _), value in self.given.items() if name == trait]
        return [value for value in values if value]

    @property
    def values(self) -> list[Value]:
        return [*filter(None, [self.step, self.model]), *self.keeps.values(), *self.given.values()]


@node
class Permit:
    place: Place
    trait: Trait
    subject: Variable | None
    condition: Expr | None
    reason: Text | None  # None allows


class Offer(Body):
    """Its statements are those of its branch."""

    trait: Trait
    branch: Branch

    @property
    def parts(self) -> list[object]:
        return [self.branch]


@node
class Show:
    place: Place
    thing: Expr | Text
    condition: Expr | None
    is_aim: bool = False  # a number that is not shown. Previews show the play that makes it highest


# Strategies


@node
class Wish:
    """What a strategy says of some answers. It holds for one that passes all the tests."""

    never: bool
    answers: set[tuple[Place, Place, str]]  # the place of each one's choice, and its branch's key
    of_any_part: bool  # `it` is each thing of its type that an answer is about, and not just the first
    it: Variable | None = None
    tests: list[Expr] = field(default_factory=list)
    measure: Expr | None = None
    lowest: bool = False


@node
class Strategy:
    place: Place
    rest: str | None  # the bot that settles what the wishes leave open
    wishes: list[Wish] = field(default_factory=list)  # the weightiest first

    @property
    def formulas(self) -> list[Expr]:
        return [formula for wish in self.wishes for formula in [*wish.tests, wish.measure] if formula]


# Examples


@node
class Step:
    """A line of an example's script: answer, offered, refused, true, record or no record."""

    place: Place
    kind: str
    words: str = ""  # the reply, or the record's name
    condition: Expr | None = None
    entries: dict[str, object] = field(default_factory=dict)


class Example(Body):
    def __init__(self, name: str, place: Place) -> None:
        super().__init__(name, place)
        self.givens: Block = []
        # The zones in which it lays cards, each with its `given`.
        self.stacked: dict[Holding, Place] = {}
        self.options: dict[str, int | None] = {}
        self.seed = self.game_number = 0
        self.rolls: list[int] = []
        self.script: list[Step] = []

    @property
    def parts(self) -> list[object]:
        return [self.givens, self.statements, [step.condition for step in self.script]]


Charted: TypeAlias = int | list[int] | None


@node
class Rules:
    schema: Schema
    place: Place
    title: str = ""
    seats: range = range(1, 2)
    usual_players: int = 1
    together: bool = False
    teams: int = 0  # how many. Seats join them in turn, and they are the members of the kind Team
    has_secret: bool = False  # an `each player in secret` block
    rings: list[str] = field(default_factory=list)
    grids: dict[str, Grid] = field(default_factory=dict)  # by kind
    # What the rules look up about squares, by the type that it is asked of and by name. See `checker.grids`.
    charts: dict[tuple[str, str], tuple[Field, list[Charted]]] = field(default_factory=dict)
    holdings: list[Holding] = field(default_factory=list)
    options: dict[str, Counter] = field(default_factory=dict)
    values: dict[str, Value] = field(default_factory=dict)
    changed_fields: dict[Field, Value] = field(default_factory=dict)
    figures_by_name: dict[Field, Value] = field(default_factory=dict)  # in their place, for a card that has copies
    routines: dict[str, Routine] = field(default_factory=dict)
    traits: dict[str, Trait] = field(default_factory=dict)
    reactions: list[Reaction] = field(default_factory=list)
    waiting: list[Reaction] = field(default_factory=list)  # the `next time`, `until` and `while` blocks
    nested: list[Routine | Reaction] = field(default_factory=list)
    grants: dict[str, Grants] = field(default_factory=dict)  # by card type
    follows: dict[str, list[str]] = field(default_factory=dict)  # by trait, those that `in order` puts before it
    first_owned: set[str] = field(default_factory=set)  # the card types whose `first_owner` is asked for
    offers: dict[str, list[Offer]] = field(default_factory=dict)
    permits: dict[str, list[Permit]] = field(default_factory=dict)
    turned: set[str] = field(default_factory=set)  # the card types that are turned up or down
    revealed: list[Field] = field(default_factory=list)  # the figures that are shown on their own
    ruled_out: list[Field] = field(default_factory=list)  # those of them that may be told not to be something
    phase_forces: list[Force] = field(default_factory=list)
    standing_forces: list[StandingForce] = field(default_factory=list)
    shows: list[Show] = field(default_factory=list)
    best: str = ""  # highest or lowest, if the score decides who wins
    horizon: list[Routine] = field(default_factory=list)
    aim: Value | None = None
    goal: str = ""  # score or win, if the rules tell the bots which to play for
    strategies: dict[str, Strategy] = field(default_factory=dict)  # by name, in lower case
    examples: list[Example] = field(default_factory=list)
    texts: dict[str, int] = field(default_factory=dict)
    # The most items in a `[...]`, by their type.
    longest: dict[str, int] = field(default_factory=dict)

    def covers(self, force: Force | StandingForce, trait: Trait) -> bool:
        cards = force.carrier if isinstance(force, Force) else force.formula
        if not trait.this or cards.type.name != trait.this.type.name:
            return False
        form = self.schema.traits.get(trait.name)
        return not force.family or (form is not None and form.family == force.family)

    def deciding(self, trait: Trait, basis: Basis = Basis.CHANGED) -> list[Value]:
        """The values that decide whether a card has a trait."""
        grants = self.grants.get(trait.this.type.name) if trait.this else None
        return grants.deciding(trait.name, basis) if grants else []

    def values_behind(self, part: object) -> list[Value]:
        """Those that are worked out for it: by name, or in place of a card's figure or trait."""
        if isinstance(part, Use):
            return [part.value]
        if isinstance(part, Figure) and not part.printed and part.field in self.changed_fields:
            return [self.changed_fields[part.field]]
        return self.deciding(part.trait) if isinstance(part, Has) else []

    @property
    def zones(self) -> list[Zone]:
        return [holding for holding in self.holdings if isinstance(holding, Zone)]

    @property
    def counters(self) -> list[Counter]:
        return [holding for holding in self.holdings if isinstance(holding, Counter)]

    @property
    def all_reactions(self) -> list[Reaction]:
        return [*self.reactions, *self.waiting]

    @property
    def all_offers(self) -> list[Offer]:
        return [offer for offers in self.offers.values() for offer in offers]

    @property
    def all_permits(self) -> list[Permit]:
        return [permit for permits in self.permits.values() for permit in permits]

    @property
    def all_values(self) -> list[Value]:
        """With those that stand in for cards' figures and traits."""
        granting = [value for grants in self.grants.values() for value in grants.values]
        return [*self.values.values(), *self.changed_fields.values(), *self.figures_by_name.values(), *granting]
