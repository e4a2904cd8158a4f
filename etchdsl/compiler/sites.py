"""What each NOTE and CHECK of a program means. Sites are plain data, so any host can be given them.

A docstring lists the words that come with the note. Seats count from 0, and `dark` has a bit for
each seat that may not know the thing. `hearers` has one for each that is told, or is -1 for all.
"""

from typing import NamedTuple, TypeAlias

from etchdsl import limits
from etchdsl.diagnostics import Place, Sort
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import NOTHING

# Where play stops


class Fault(NamedTuple):
    """In the message, WORDS stands for the rules' own words at the place."""

    place: Place
    message: str
    hint: str
    culprit: Type | None  # of the card that comes with the fault
    sort: Sort | None


class Ending(NamedTuple):
    place: Place
    reason: str  # as written


# Texts. Each hole is an Opened, its Items and a Filled. A Text or a Record then takes its holes.


class Opened(NamedTuple):
    type: Type
    in_text: bool  # or else it is an entry of a record
    counted_openly: bool = False  # everyone knows how many items it has


class Item(NamedTuple):
    """(cell, level, dark)"""


class Filled(NamedTuple):
    """(whether it could be worked out, dark)"""


class Text(NamedTuple):
    """It belongs to the next Record, Reason, Label, Refused or Prompt."""

    place: Place
    parts: tuple[str | Place, ...]  # the rules' own words, and the place of each hole


# Events


class Record(NamedTuple):
    """(the hearers of its text)"""

    place: Place
    name: str  # empty for `say`
    entries: tuple[tuple[str, Type], ...]
    has_text: bool
    refusal: bool = False  # it says why the answer just given is not allowed


class Began(NamedTuple):
    """(dark)"""

    place: Place
    phase: str


class Ended(NamedTuple):
    """(dark)"""

    place: Place
    phase: str


class Acted(NamedTuple):
    """(the card that carries the trait)"""

    place: Place
    trait: str
    carrier: Type | None


class Rolled(NamedTuple):
    """(the result, the same as `given rolls` writes it, the hearers)"""

    place: Place
    name: str
    type: Type
    narrated: bool  # a text of the rules tells it straight away


class Revealed(NamedTuple):
    """(what a name holds, the hearers)"""

    place: Place
    name: str
    type: Type


class Reason(NamedTuple):
    """(the hearers of why the game ends)"""


class Over(NamedTuple):
    """(players, winners, a score for each seat)"""

    place: Place


class Line(NamedTuple):
    """Play has come to a statement, an answer or a clause."""

    place: Place


class Leg(NamedTuple):
    goes_round: bool  # from its seat on, to every player
    waits: bool  # until the reactions in the queue run
    prompts: tuple[str, ...]  # as written


class Fork(NamedTuple):
    """(dark, the seat of each leg or below 0 if it has none) A secret decides who is asked next."""

    place: Place
    number: int
    legs: tuple[Leg, ...]


class Join(NamedTuple):
    """The ways from these forks have met, or everyone can see which was taken."""

    place: Place
    forks: tuple[int, ...]


# Choices

SUBJECT, CARRIER, FIRST_PART = range(3)  # the roles of the things in an answer


class Option(NamedTuple):
    """A branch of a choice. It stands for one answer, or for one with each subject and carrier."""

    text: str  # as written
    key: tuple[str | int, ...]  # the same, with a role in place of each thing that it is about
    role: str | None  # the name that the rules give it
    subject: Type | None
    named: bool  # the subject is a card that is named rather than taken from its place
    trait: str | None  # that offers it
    carrier: Type | None
    by_place: bool  # the answer holds the place of its card in a list, and notes give the card
    bare: bool  # no text of the rules tells that it was chosen
    parts: tuple[Type, ...]  # in place of a subject, where it is about several things. Notes give them
    parts_named: tuple[bool, ...]


class Choice(NamedTuple):
    """(answer, card, seat, how many ways were open, dark about the menu, hearers, dark about the card)

    An answer is one number: ((subject * carriers + carrier) * uses + use) * options + option.
    """

    place: Place
    prompt: str  # as written
    options: tuple[Option, ...]
    carriers: int
    uses: int
    secret: bool

    @property
    def span(self) -> int:
        """How many answers there are to each subject."""
        return len(self.options) * self.uses * self.carriers

    def unpack(self, answer: int) -> tuple[Option, int, int]:
        """An answer's option, its subject and its carrier."""
        rest, number = divmod(answer, len(self.options))
        subject, carrier = divmod(rest // self.uses, self.carriers)
        option = self.options[number]
        return option, subject - bias(option.subject) if option.subject else NOTHING, carrier


def bias(subject: Type | None) -> int:
    """What is added to a subject, so that no answer is below zero."""
    return limits.NUMBER if subject and subject.base is Base.NUMBER else 0


class Listing(NamedTuple):
    """The answers of a choice are about to be worked out."""


class Parts(NamedTuple):
    """(an answer that is about several things) A Part follows for each of them."""

    name_count: int


class Part(NamedTuple):
    """(the thing)"""

    name: int  # which of the answer's names holds it


class Label(NamedTuple):
    """(answer, subject, whether the chooser knows which it is)"""


class Refused(NamedTuple):
    """(answer)"""


class Picked(NamedTuple):
    """(a thing that a choice of several has taken so far)"""

    type: Type


class Prompt(NamedTuple):
    """For a choice of several: (which one this is, of how many)"""

    exact: bool


class Offered(NamedTuple):
    """(answer, card)"""


# Views


class Zone(NamedTuple):
    """(owner). Its Cards follow, from the top or the front."""

    name: str
    type: Type
    owner: Type | None
    shape: str
    visibility: str


class Card(NamedTuple):
    """(card, whether the seat knows it, its number among the face-down cards or below 0 if face up)"""


class Counter(NamedTuple):
    """(owner, value, whether the value is hidden, whether it is a card that is hidden)"""

    name: str
    type: Type
    owner: Type | None
    start: int


class Face(NamedTuple):
    """(level, above 0 if it was turned face down and below 0 if face up)"""


class Figure(NamedTuple):
    """(a figure that was revealed of a hidden card)"""

    field: str
    type: Type


class RuledOut(NamedTuple):
    """(what a card's figure was told not to be)"""

    field: str
    type: Type


class Changed(NamedTuple):
    """(a figure as traits have left it)"""

    field: str
    type: Type


class Model(NamedTuple):
    """(the card whose face it has) The traits that it has now follow, in place of the printed ones."""


class Carried(NamedTuple):
    """(a trait's use)"""


class InForce(NamedTuple):
    """A variant or a lasting effect. It takes the latest Text."""

    name: str


class Forced(NamedTuple):
    """(a card whose traits are in force for a phase, its face)"""

    type: Type
    family: str  # of those traits; empty for all


# The steps by which a value is worked out


class Value(NamedTuple):
    """(its arguments, but for lists)"""

    place: Place
    name: str
    parameters: tuple[Type, ...]


class Result(NamedTuple):
    """(the value)"""

    place: Place
    type: Type
    is_figure: bool  # of a card, which traits can change


class Trying(NamedTuple):
    """A trait's change is about to be tested."""


class Applied(NamedTuple):
    """(the value after a trait's change)"""

    place: Place
    trait: str
    type: Type


class Brink(NamedTuple):
    """Some seats cannot foresee what comes next."""


class Settling(NamedTuple):
    name: str


class Settled(NamedTuple):
    """(a settled value that was read)"""

    name: str
    type: Type


class FigureRead(NamedTuple):
    """(card, figure)"""

    card: Type
    field: str
    type: Type


class CounterRead(NamedTuple):
    """(owner, value)"""

    place: Place
    name: str
    type: Type
    owner: Type | None


_Stop: TypeAlias = Fault | Ending
_Texts: TypeAlias = Opened | Item | Filled | Text
_Events: TypeAlias = Record | Began | Ended | Acted | Rolled | Revealed | Reason | Over | Line | Fork | Join
_Choices: TypeAlias = Choice | Listing | Parts | Part | Label | Refused | Picked | Prompt | Offered
_Views: TypeAlias = Zone | Card | Counter | Face | Figure | RuledOut | Changed | Model | Carried | InForce | Forced
_Steps: TypeAlias = Value | Result | Trying | Applied | Settling | Brink | Settled | FigureRead | CounterRead
Site: TypeAlias = _Stop | _Texts | _Events | _Choices | _Views | _Steps


def describe(site: Site) -> str:
    """In one short line."""
    about = [str(part) for part in site if isinstance(part, Place | Type) or (isinstance(part, str) and part)]
    return " ".join([type(site).__name__, *about])
