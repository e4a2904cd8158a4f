"""The syntax tree, as the parser builds it: names are not yet resolved."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

from etchdsl.diagnostics import Place

T = TypeVar("T")


@dataclass_transform(eq_default=False)
def node(cls: type[T]) -> type[T]:
    """A dataclass that compares by identity. Leaving out the other methods also keeps start-up short."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or dataclass would work one out from the signature
    return dataclass(eq=False, repr=False, match_args=False)(cls)


@node
@dataclass_transform(eq_default=False)
class Node:
    """Each subclass becomes a `node` too."""

    place: Place  # the whole node, cut off at the end of its first line

    def __init_subclass__(cls) -> None:
        node(cls)


def walk(*roots: object) -> Iterator[Node]:
    """The nodes among the roots, which may be lists, and all the nodes inside them, in the order written."""
    waiting = list(roots)[::-1]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Node):
            yield part
            waiting += reversed(vars(part).values())
        elif isinstance(part, list):
            waiting += reversed(part)


# Expressions


class Expr(Node):
    pass


class Name(Expr):
    """Any identifier, `true`, `false` and `nothing` included."""

    text: str


class Number(Expr):
    number: int


class Text(Expr):
    parts: list[str | Expr]  # escapes are undone; an expression stood between braces
    raw: str  # the same with the braces and their contents as written


class CardName(Expr):
    id: str
    copy: int | None
    level: int | None


class Dot(Expr):
    base: Expr
    name: Name
    arguments: list[Expr] | None = None  # of a value that is asked of a player


class Call(Expr):
    name: Name
    arguments: list[Expr]


class Each(Node):
    name: Name
    source: Expr


class Gather(Expr):
    """sum(card.level for each card in hand)"""

    name: Name
    item: Expr
    eaches: list[Each]


class Made(Expr):
    """[card.level for each card in hand]"""

    item: Expr
    eaches: list[Each]


class Named(Expr):
    """each card in hand"""

    name: Name
    source: Expr


class Items(Expr):
    items: list[Expr]


class Unary(Expr):
    operator: str  # not, -, printed, exists, face up
    operand: Expr


class Binary(Expr):
    operator: str  # or, and, is, is not, is in, is not in, <, <=, >, >=, to, +, -, *, /, otherwise, where
    left: Expr
    right: Expr


class Has(Expr):
    card: Expr
    trait: Name


class Ranked(Expr):
    """`with highest`, or `sorted by`."""

    source: Expr
    only_best: bool
    measures: list[Expr]
    highest: list[bool]  # for each, whether the highest comes first


class Grouped(Expr):
    source: Expr
    measure: Expr


class Conditional(Expr):
    """Also a value written as a block of cases."""

    condition: Expr
    then: Expr
    otherwise: Expr


class Top(Expr):
    count: Expr | None
    pile: Expr


class Spare(Expr):
    """put 7 copper in deck"""

    count: Expr
    design: Name


class Every(Expr):
    name: Name


class New(Expr):
    design: Name


class During(Expr):
    phase: Name


# Statements


class Statement(Node):
    pass


Block = list[Statement]


class Let(Statement):
    name: Name
    value: Expr


class Change(Statement):
    """A statement, or a clause of a trait. Only a trait has the later verbs and a condition."""

    verb: str  # set, increase, reduce; multiply, divide, at least, at most
    target: Expr
    amount: Expr
    floor: Expr | None = None  # not below
    ceiling: Expr | None = None  # not above
    condition: Expr | None = None


class Reset(Statement):
    names: list[Name]


class Put(Statement):
    cards: list[Expr]
    under: bool
    zone: Expr
    if_able: bool
    facing: str = ""
    as_it_is: bool = False
    until: "Awaited | Expr | None" = None  # a condition follows `while`


class Remove(Statement):
    cards: list[Expr]


class Turn(Statement):
    cards: list[Expr]
    facing: str  # up or down


class Pass(Statement):
    zone: Name
    receiver: Expr


class Shuffle(Statement):
    zone: Expr


class Reveal(Statement):
    things: list[Expr]
    viewer: Expr | None


class Whether(Statement):
    """reveal whether card.color is red"""

    figure: Expr
    asked: Expr


class Roll(Statement):
    name: Name
    source: Expr
    secret: bool | None
    blind: bool | None


class Invoke(Statement):
    """`play a, b` gives two of these."""

    verb: str  # play, announce, or "" for a procedure
    name: Name
    arguments: list[Expr]
    now: bool = False


class Leave(Statement):
    word: str  # stop, finish


class Entry(Node):
    """`record done(total)` is short for `record done(total: total)`."""

    name: Name
    value: Expr


class Record(Statement):
    name: Name | None  # `say` has none
    entries: list[Entry]
    text: Text | None
    hearer: Expr | None


class Resolve(Statement):
    pass


class Carrier(Node):
    family: Name | None
    cards: Expr


class Force(Statement):
    """A statement, or a declaration."""

    carriers: list[Carrier]


class Settle(Statement):
    names: list[Name]


class Ending(Statement):
    verb: str  # win, lose, tie
    winners: Expr | None
    reason: Text


class If(Statement):
    condition: Expr
    then: Block
    otherwise: Block


class Repeat(Statement):
    times: Expr | None
    condition: Expr | None
    body: Block


class ForEach(Statement):
    each: Each
    body: Block


class Turns(Statement):
    first: Expr | None
    secret: bool
    body: Block


class AsPlayer(Statement):
    player: Expr
    body: Block


class Occasion(Node):
    name: Name
    arguments: list[Name]
    edge: str  # begins, ends, instead, or "" for a moment


class Awaited(Node):
    yours: Name | None
    occasion: Occasion
    condition: Expr | None


class NextTime(Statement):
    awaited: Awaited | Expr  # a loan may wait for a condition to fail
    body: Block


class Lasting(Statement):
    """Clauses that hold until a moment, while something is so, or for good."""

    until: Awaited | None
    condition: Expr | None
    clauses: list[Node]


class Grant(Statement):
    """Changes which traits a card has. A statement, or a clause, which may have a condition."""

    verb: str  # give, take, make
    card: Expr
    trait: Name | None = None  # `take all traits` has none
    arguments: list[Expr] | None = None  # the trait's, or for `make` the card that is copied
    condition: Expr | None = None


class Require(Node):
    condition: Expr
    if_able: bool
    reason: Text


class Pick(Statement):
    amount: Expr | None
    up_to: bool
    each: Each
    prompt: Text
    decline: Text | None
    label: Name | None
    requirements: list[Require]
    secret: bool
    blind: bool


class Branch(Node):
    text: Text
    eaches: list[Each]
    label: Name | None
    requirements: list[Require]
    body: Block


class Menu(Statement):
    prompt: Text
    secret: bool | None
    label: Name | None
    branches: list[Branch]


# Declarations


class TypeName(Node):
    form: str  # "", optional, list, lists, zone, pile, line
    name: Name

    @property
    def is_place(self) -> bool:
        return self.form in ("zone", "pile", "line")


class Field(Node):
    """A line of a card type, a group, a `has` block or a trait; also an option or a parameter."""

    name: Name
    type: TypeName
    default: Expr | None = None
    least: Expr | None = None
    most: Expr | None = None
    visibility: str = ""  # or visible, owner, team, others, top, hidden
    help: Text | None = None
    stays: bool = False
    if_used: bool = False
    again: Place | None = None  # of a bound or a visibility that a later one contradicts


class Title(Node):
    title: Text
    fewest: int
    most: int
    together: bool
    usual: Number | None


class Use(Node):
    target: Name | Text


class Span(Node):
    """`2 to 10`, or one number."""

    first: int
    last: int


class Grid(Node):
    rows: int
    columns: int
    personal: bool  # each player has one


class Kind(Node):
    name: Name
    extend: bool
    ring: bool
    members: list[Name | Span]
    teams: bool = False
    grid: Grid | None = None

    @property
    def numbered(self) -> bool:
        return any(isinstance(member, Span) for member in self.members)


class Group(Node):
    name: Name
    fields: list[Field]


class Levels(Node):
    first: int
    last: int
    fields: list[Field]


class Copies(Node):
    column: str | None
    each: int | None
    otherwise: int | None = None


class Heading(Node):
    """`hp from "Health"`. With no path, it is a heading to `ignore`."""

    path: list[Name]
    text: Text


class Without(Node):
    field: Name
    figures: list[Name | Span]


class Sided(Node):
    fields: list[Name]
    sides: tuple[str, ...]  # as a Field of the schema has them


class Chart(Node):
    by: Name | None


class Format(Node):
    """`format card text`"""


class Icon(Node):
    name: Name
    symbol: Text | None
    path: Text | None = None


class Card(Node):
    name: Name
    mode: str  # "", extend, change
    path: Text | None
    tab: Text | None
    lines: list[Field | Heading | Levels | Copies | Without | Sided | Chart]


class Holdings(Node):
    owner: Name | None  # None for the table
    fields: list[Field]


class Option(Node):
    field: Field

    @property
    def name(self) -> Name:
        return self.field.name


class Value(Node):
    name: Name
    parameters: list[Field]
    formula: Expr


class Addition(Node):
    """Steps before or after those of a phase or a `to` block."""

    side: Name
    name: Name
    body: Block


class Order(Node):
    traits: list[Name]


class Ability(Node):
    """A trait that is written for one card."""

    card: Name
    clauses: list[Node]

    @property
    def name(self) -> Name:
        return Name(self.card.place, f"ability of {self.card.text}")


class Routine(Node):
    name: Name
    word: str  # phase, to
    parameters: list[Field]
    body: Block


class Moment(Node):
    name: Name
    parameters: list[Field]


class Permit(Node):
    label: Name
    arguments: list[Name]
    condition: Expr | None
    reason: Text | None  # None for `allow`


class Offer(Node):
    label: Name
    branches: list[Branch]


class Reaction(Node):
    occasion: Occasion
    once: Name | None
    condition: Expr | None
    body: Block


class Trait(Node):
    name: Name
    word: str  # trait, variant, rule
    parameters: list[Field]
    family: Name | None
    clauses: list[Node]


class Show(Node):
    thing: Expr
    condition: Expr | None
    is_aim: bool = False  # `previews aim for`


class Score(Node):
    formula: Expr
    best: str  # highest, lowest, ""


class Horizon(Node):
    phases: list[Name]


class Aim(Node):
    formula: Expr


class Goal(Node):
    word: Name  # score, win


class Wish(Node):
    """`prefer a, then b` gives two of these."""

    best: str  # highest, lowest, ""
    target: Expr
    condition: Expr | None
    never: bool = False


class WhenAsked(Node):
    choice: Name | Text
    wishes: list[Wish]


class Rest(Node):
    bot: Name


class Strategy(Node):
    name: Name
    lines: list[Wish | WhenAsked | Rest]


class Replace(Node):
    declaration: Node


# Examples


class Given(Node):
    target: Expr
    values: list[Expr]


class Answer(Node):
    """`answer a, b` gives two of these."""

    reply: str  # as written, without quotes


class ExpectTrue(Node):
    condition: Expr


class ExpectRecord(Node):
    name: Name
    entries: list[Entry]
    absent: bool


class ExpectChoice(Node):
    reply: str
    offered: bool


class Example(Node):
    title: Text
    givens: list[Given]
    body: Block
    script: list[Answer | ExpectTrue | ExpectRecord | ExpectChoice]
