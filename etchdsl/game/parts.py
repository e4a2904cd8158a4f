"""The plain records that a game in progress hands out. Seats count from 1, and all text is safe to print."""

from typing import NamedTuple, TypeAlias

from etchdsl.cards.model import Face
from etchdsl.diagnostics import Place
from etchdsl.game.phrases import Phrase

# As in the log: a card is "id" or "id@level", a player is a seat number, a kind's member is its name.
Plain: TypeAlias = "int | bool | str | list[Plain] | dict[str, Plain] | None"


class OptionInfo(NamedTuple):
    name: str
    default: int | bool | str
    values: list[int | bool | str]  # all that it may be; empty for a number without narrow bounds
    help: str


class CounterView(NamedTuple):
    name: str
    owner: str | int | None  # a seat, a member of a kind, or None for the table or a card
    type: str  # number, flag, Player, or the name of a kind or a card type
    value: Plain
    text: str  # the value for people; "?" where it is hidden, and the value is then None
    at_start: bool  # it holds its starting value


class CardView(NamedTuple):
    key: str  # the id, with ~copy from the second copy on
    id: str
    name: str
    type: str
    level: int | None
    printed: Face
    changed: dict[str, Plain]  # the fields that traits have changed, as they are now
    counters: list[CounterView]
    face_down: bool = False
    face_up: bool = False  # it was turned so, and all see it wherever it lies
    told: tuple[str, ...] = ()  # the fields that were revealed of it one by one
    ruled_out: tuple[tuple[str, str], ...] = ()  # as on its back
    copy_of: str = ""  # the name of the card whose face it has now


class Back(NamedTuple):
    """What a seat sees of a card that it does not know."""

    figures: dict[str, Plain]  # those that were revealed
    counters: list[CounterView]
    turned: bool = False  # face down, in a place such as a hand, where the others are not
    ruled_out: tuple[tuple[str, str], ...] = ()  # each field that is not revealed, with words for what it is not


class ZoneView(NamedTuple):
    name: str
    owner: str | int | None  # a seat, a member of a kind, a card's key, or None for the table
    shape: str  # zone, pile (top first) or line
    visibility: str  # as declared: visible, owner, others, team, top or hidden
    cards: list[CardView | None]  # None for a card that the seat does not know
    backs: list[Back]  # one for each None, in the same order


class GridView(NamedTuple):
    """A shared grid, or one player's. Its zones and counters have the squares as their owners."""

    kind: str
    owner: int | None
    rows: list[list[str]]  # the members, from the top left
    letters: list[str]  # of the columns. The rows are numbered from 1

    def label(self, row: int, column: int) -> str:
        """What people call a square. Both count from 0."""
        return self.rows[row][column].rpartition("_")[2]


class View(NamedTuple):
    seat: int | None  # 0 for an onlooker; None sees everything
    acting: int
    phases: list[str]  # those in progress, outermost first
    zones: list[ZoneView]
    counters: list[CounterView]
    rings: dict[str, list[str]]  # each kind declared `in a ring`, with its members
    shown: list[tuple[str, Phrase | CardView]]  # the `show` lines that apply: their wording, and the thing
    in_force: list[tuple[str, str]]  # traits in force for a phase, variants and lasting effects: the name and the text
    teams: dict[str, list[int]]  # each with its seats
    grids: list[GridView]


class Choice(NamedTuple):
    key: str  # for saves and examples: it names cards by id, and survives a change of figures
    label: Phrase  # for people
    subject: str | None  # the key of the card, member, seat or number that it is about
    card: CardView | None
    answer: int  # for the machine
    parts: tuple[str, ...] = ()  # in place of a subject, where it is about several things: their keys


class Refusal(NamedTuple):
    choice: Choice
    reason: Phrase
    place: Place


class Question(NamedTuple):
    """Only for the eyes of its seat."""

    seat: int
    prompt: Phrase
    written: str  # the prompt as the rules write it, with its braces
    choices: list[Choice]
    refusals: list[Refusal]
    secret: bool  # asked `in secret`
    place: Place
    picked: list[str]  # the keys of what a choice of several things has taken so far
    numbered: dict[str, int]  # by key, the copies that the prompt and the labels tell apart as #1, #2


class Leg(NamedTuple):
    """A seat may be asked these questions, for all that some players know."""

    seat: int
    prompts: tuple[str, ...]  # as written. With none, it may be asked anything
    waits: bool  # until the reactions in the queue run

    def is_for(self, seat: int, prompt: str) -> bool:
        return seat == self.seat and (prompt in self.prompts or not self.prompts)


class Event(NamedTuple):
    """Something that happened.

    kind     name               fields
    record   the record's name  its entries; "" and none for `say`. The last of a game is game_over(winners, scores)
    began    the phase
    ended    the phase
    chose    the prompt as written  seat, answer, offered (a list of answers), forced. An answer is a dict of
                                    branch (its text as written), role (the name the rules give it), subject, is_card,
                                    parts (in place of a subject, where it has several), and the trait and carrier
                                    that offer it
    acted    the trait          card
    rolled   the roll's name    value. It has a text if it is open and the rules do not tell it
    fork     none. A secret decides who is asked next: see `session/rota.py`
    join     none. The ways from a fork have met

    The fields hold hidden cards too. Show people only `text(seat)`.
    """

    kind: str
    name: str
    fields: dict[str, Plain]
    place: Place
    texts: tuple[Phrase, ...] = ()  # for an onlooker, then for each seat; empty if there is nothing to tell
    # The seats that could not have listed a choice's answers, or cannot follow a phase or a fork.
    dark: tuple[int, ...] = ()  # the seat after the last is an onlooker. Batches leave it empty
    refusal: bool = False  # of a record: it says why the answer just given is not allowed
    forks: tuple[int, ...] = ()  # the number of a fork, or those that a join ends
    legs: tuple[Leg, ...] = ()  # of a fork

    def is_dark_for(self, seat: int) -> bool:
        return seat in self.dark if seat else bool(self.dark)

    def text(self, seat: int) -> Phrase:
        return self.texts[seat] if self.texts else Phrase()


class Result(NamedTuple):
    winners: list[int]
    scores: list[int]
    drawn: bool
    reason: str  # as the rules write it


class Preview(NamedTuple):
    """What a choice leads to, as far as its seat can know."""

    shown: list[Phrase]  # the `show` texts as they would then stand
    told: list[Phrase]  # the narration up to the next choice, reveal or roll
    gone: list[Phrase]  # the `show` texts that would go, if no other would come in their place
    caveat: str = ""  # of a play that is not finished: "at best", "can reach" or "so far"
    card: CardView | None = None  # the answer's card, if it would then be at another level
    cut_short: bool = False  # by something that the seat cannot foresee
    ends: int = 1  # how many ways for the play to end its texts sum up


class Explanation(NamedTuple):
    """One step of how a value came about."""

    kind: str  # value, settled, figure, counter, change
    label: str  # such as "boost(first set)", "Adapt.boost", or a trait's name
    result: str  # for a change, the value after it; "?" where the seat may not know
    place: Place
    source: str  # the line of the rules
    steps: list["Explanation"]
    is_number: bool = False  # of a counter: whether the result is a number
    changeable: bool = False  # of a value: it stands for a card's figure that traits can change
