"""The syntax tree, as the parser builds it: names are not yet resolved."""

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
class Node:
    place: Place  # the whole node, cut off at the end of its first line


# Expressions


class Expr(Node):
    pass


@node
class Name(Expr):
    """Any identifier, `true`, `false` and `nothing` included."""

    text: str


@node
class Number(Expr):
    number: int


@node
class Text(Expr):
    parts: list[str | Expr]  # escapes are undone; an expression stood between braces
    raw: str  # the same with the braces and their contents as written


@node
class CardName(Expr):
    id: str
    copy: int | None
    level: int | None


@node
class Dot(Expr):
    base: Expr
    name: Name


@node
class Call(Expr):
    name: Name
    arguments: list[Expr]


@node
class Each(Node):
    name: Name
    source: Expr


@node
class Gather(Expr):
    """sum(card.level for each card in hand)"""

    name: Name
    item: Expr
    each: Each


@node
class Items(Expr):
    items: list[Expr]


@node
class Unary(Expr):
    operator: str  # not, -, printed, exists
    operand: Expr


@node
class Binary(Expr):
    operator: str  # or, and, is, is not, is in, is not in, <, <=, >, >=, to, +, -, *, /, otherwise, where
    left: Expr
    right: Expr


@node
class Has(Expr):
    card: Expr
    trait: Name


@node
class Best(Expr):
    source: Expr
    highest: bool
    measure: Expr


@node
class Conditional(Expr):
    """Also a value written as a block of cases."""

    condition: Expr
    then: Expr
    otherwise: Expr


@node
class Top(Expr):
    count: Expr | None
    pile: Expr


@node
class Spare(Expr):
    """put 7 copper in deck"""

    count: Expr
    design: Name


@node
class Every(Expr):
    name: Name


@node
class During(Expr):
    phase: Name


# Statements


class Statement(Node):
    pass


Block = list[Statement]


@node
class Let(Statement):
    name: Name
    value: Expr


@node
class Change(Statement):
    """A statement, or a clause of a trait. Only a trait has the later verbs and a condition."""

    verb: str  # set, increase, reduce; multiply, divide, at least, at most
    target: Expr
    amount: Expr
    floor: Expr | None  # not below
    ceiling: Expr | None  # not above
    condition: Expr | None


@node
class Reset(Statement):
    names: list[Name]


@node
class Put(Statement):
    cards: list[Expr]
    under: bool
    zone: Expr
    if_able: bool


@node
class Pass(Statement):
    zone: Name
    receiver: Expr


@node
class Shuffle(Statement):
    zone: Expr


@node
class Reveal(Statement):
    things: list[Expr]
    viewer: Expr | None


@node
class Roll(Statement):
    name: Name
    source: Expr


@node
class Invoke(Statement):
    """`play a, b` gives two of these."""

    verb: str  # play, announce, or "" for a procedure
    name: Name
    arguments: list[Expr]


@node
class Leave(Statement):
    word: str  # stop, finish


@node
class Entry(Node):
    """`record done(total)` is short for `record done(total: total)`."""

    name: Name
    value: Expr


@node
class Record(Statement):
    name: Name | None  # `say` has none
    entries: list[Entry]
    text: Text | None
    hearer: Expr | None


class Resolve(Statement):
    pass


@node
class Force(Statement):
    """A statement, or a declaration."""

    carriers: list[Expr]


@node
class Settle(Statement):
    names: list[Name]


@node
class Ending(Statement):
    verb: str  # win, lose, tie
    winners: Expr | None
    reason: Text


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
    each: Each
    body: Block


@node
class Turns(Statement):
    first: Expr | None
    secret: bool
    body: Block


@node
class AsPlayer(Statement):
    player: Expr
    body: Block


@node
class Occasion(Node):
    name: Name
    arguments: list[Name]
    edge: str  # begins, ends, or "" for a moment


@node
class NextTime(Statement):
    occasion: Occasion
    body: Block


@node
class Require(Node):
    condition: Expr
    if_able: bool
    reason: Text


@node
class Pick(Statement):
    amount: Expr | None
    up_to: bool
    each: Each
    prompt: Text
    decline: Text | None
    label: Name | None
    requirements: list[Require]


@node
class Branch(Node):
    text: Text
    each: Each | None
    label: Name | None
    requirements: list[Require]
    body: Block


@node
class Menu(Statement):
    prompt: Text
    label: Name | None
    branches: list[Branch]


# Declarations


@node
class TypeName(Node):
    form: str  # "", optional, list, zone, pile, line
    name: Name


@node
class Field(Node):
    """A line of a card type, a group, a `has` block or a trait; also an option or a parameter."""

    name: Name
    type: TypeName
    default: Expr | None
    least: Expr | None
    most: Expr | None
    visibility: str  # "", visible, owner, top, hidden
    help: Text | None


@node
class Title(Node):
    title: Text
    fewest: int
    most: int
    together: bool


@node
class Use(Node):
    target: Name | Text


@node
class Kind(Node):
    name: Name
    extend: bool
    ring: bool
    members: list[Name]


@node
class Group(Node):
    name: Name
    fields: list[Field]


@node
class Levels(Node):
    first: int
    last: int
    fields: list[Field]


@node
class Copies(Node):
    column: str | None
    each: int | None


@node
class Card(Node):
    name: Name
    mode: str  # "", extend, change
    path: Text | None
    tab: Text | None
    lines: list[Field | Levels | Copies]


@node
class Holdings(Node):
    owner: Name | None  # None for the table
    fields: list[Field]


@node
class Option(Node):
    field: Field


@node
class Value(Node):
    name: Name
    parameters: list[Field]
    formula: Expr


@node
class Routine(Node):
    name: Name
    word: str  # phase, to
    parameters: list[Field]
    body: Block


@node
class Moment(Node):
    name: Name
    parameters: list[Field]


@node
class Permit(Node):
    label: Name
    arguments: list[Name]
    condition: Expr | None
    reason: Text | None  # None for `allow`


@node
class Offer(Node):
    label: Name
    branches: list[Branch]


@node
class Reaction(Node):
    occasion: Occasion
    condition: Expr | None
    body: Block


@node
class Trait(Node):
    name: Name
    word: str  # trait, variant, rule
    parameters: list[Field]
    family: Name | None
    clauses: list[Text | Field | Change | Permit | Offer | Reaction]


@node
class Show(Node):
    thing: Expr
    condition: Expr | None


@node
class Score(Node):
    formula: Expr
    best: str  # highest, lowest, ""


@node
class Horizon(Node):
    phases: list[Name]


@node
class Aim(Node):
    formula: Expr


@node
class Replace(Node):
    declaration: Node


# Examples


@node
class Given(Node):
    target: Expr
    values: list[Expr]


@node
class Answer(Node):
    """`answer a, b` gives two of these."""

    reply: str  # as written, without quotes


@node
class ExpectTrue(Node):
    condition: Expr


@node
class ExpectRecord(Node):
    name: Name
    entries: list[Entry]
    absent: bool


@node
class ExpectChoice(Node):
    reply: str
    offered: bool


@node
class Example(Node):
    title: Text
    givens: list[Given]
    body: Block
    script: list[Answer | ExpectTrue | ExpectRecord | ExpectChoice]
