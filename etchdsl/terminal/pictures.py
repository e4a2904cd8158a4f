"""Choose what of a card's face to show where the card lies."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, cast

from rich.text import Text

from etchdsl.cards.faces import Faces, Slot, Token, Trait
from etchdsl.cards.model import Face, TraitUse
from etchdsl.cards.wording import figure_text, words
from etchdsl.game import Game
from etchdsl.game.names import counter_words
from etchdsl.game.parts import Back, CardView, CounterView, ZoneView
from etchdsl.language.lookups import lookup_keys
from etchdsl.language.schema import Field
from etchdsl.language.types import Base
from etchdsl.session.happenings import ordinal
from etchdsl.session.relevance import HELD, relevance
from etchdsl.session.short_names import ShortName, short_names
from etchdsl.terminal.lettering import MARK, QUIET, STRONG, marked, text, tinted

_LONGEST_ROW = 6  # in a longer one, blank backs that lie together are drawn as one
_PROSE = 30  # if a field's text is longer on any card, it is told under the cards


class Picture(NamedTuple):
    """A card on the table. A hidden card has no key."""

    key: str
    name: str
    short_name: str
    level: int | None
    fields: dict[str, Field]  # all that its type declares
    slots: list[Slot]
    traits: list[Trait]
    marks: list[str]  # its counters, and the counters that point at it
    prefix: str = ""  # its place in a line
    copies: int = 1
    numbers: tuple[int, ...] = ()  # by which the menu knows these copies
    prose: Text = Text()  # its own abilities, and texts that are too long to stand on the card
    family: ShortName | None = None

    def tally(self) -> str:
        if not self.numbers:
            return f" ×{self.copies}" if self.copies > 1 else ""
        first, last = self.numbers[0], self.numbers[-1]
        return f" #{first}-{last}" if self.copies > 1 else f" #{first}"

    def title(self, level: bool = True, short: bool = False) -> Text:
        name = tinted(self.short_name if short else self.name, STRONG if self.key else QUIET)
        at = f" @{self.level}" if level and self.level is not None else ""
        return Text.assemble(text(self.prefix, QUIET), name, text(at, QUIET), self.tally())

    def marks_in_a_line(self) -> Text:
        return text(", ".join(self.marks), MARK)

    def aside(self) -> Text:
        return text("(") + self.marks_in_a_line() + ")" if self.marks else Text()


HIDDEN = Picture("", "face down", "face down", None, {}, [], [], [])


class Painter:
    def __init__(self, game: Game) -> None:
        self.game, self.relevance = game, relevance(game)
        self.faces = Faces(game.schema, game.cards, lookup_keys(game.rules))
        self._wordy = {
            field
            for card in self.faces.cards.values()
            for name, field in game.schema.card_types[card.type].fields.items()
            if field.type.base is Base.TEXT
            and any(len(figure_text(face[name])) > _PROSE for face in card.faces.values())
        }

    def printed(self, card_id: str, level: int | None, changed: Face | None = None) -> Picture:
        """With nothing of where it lies."""
        card = self.faces.cards[card_id]
        name = self.faces.titles.get(card_id, card.name)
        fields = self.game.schema.card_types[card.type].fields
        slots = [slot for slot in self.faces.panel(card, level, changed).slots if slot.text]
        return Picture(card_id, name, card.name, level, fields, slots, _traits(slots), [])

    def whole(self, card: CardView) -> Picture:
        marks = ["face down"] if card.face_down else []
        marks += [f"copy of {card.copy_of}"] if card.copy_of else []
        printed = self.printed(card.id, card.level, cast(Face, card.changed))
        return printed._replace(key=card.key, marks=marks + _counter_marks(card.counters))

    def lying(self, zone: ZoneView, on_top: bool = False) -> list[Picture]:
        """One for each card. Those that the seat does not know show their backs."""
        backs, pictures = iter(zone.backs), []
        name = "hidden" if zone.visibility in HELD else HIDDEN.name
        for card in zone.cards:
            if card is None:
                pictures.append(HIDDEN._replace(name=name, short_name=name, marks=back_marks(next(backs))))
                continue
            picture, marks = self.picture(card, on_top), []
            if card.face_up and zone.visibility != "visible":
                marks.append("face up")
            elif (card.told or card.ruled_out) and (card.face_down or zone.visibility != "visible"):
                marks += [f"{words('/'.join(card.told))} told"] if card.told else []
                marks += _denials(card.ruled_out)
            pictures.append(picture._replace(marks=picture.marks + marks))
        return pictures

    def picture(self, card: CardView, on_top: bool = False) -> Picture:
        """Only the figures that matter where the card lies."""
        whole, spelt = self.whole(card), self.relevance.spelt
        unwanted = spelt if on_top else spelt | self.relevance.top_only
        wanted = [slot for slot in whole.slots if whole.fields[slot.field] not in unwanted]
        wordy = [slot for slot in wanted if whole.fields[slot.field] in self._wordy]
        own = [trait for trait in _traits(wanted) if trait.is_own and trait.text]
        slots = [_without(slot, own) for slot in wanted if slot not in wordy]
        texts: list[Trait | Slot] = [*own, *wordy]
        return whole._replace(
            slots=[slot for slot in slots if slot.items],
            traits=_traits(slots),
            prose=text(" ").join(marked(text(each.text), each.runs) for each in texts),
            family=short_names(self.game).get(card.id),
        )

    def essence(self, picture: Picture) -> Picture:
        """Of a pile's top card, the figures for which it lies there, if it has such."""
        slots = [slot for slot in picture.slots if picture.fields[slot.field] in self.relevance.top_only]
        return picture._replace(slots=slots or picture.slots)

    def legend(self, pictures: Sequence[Picture]) -> list[Trait]:
        """Each of their traits once."""
        uses: dict[str, list[TraitUse]] = {}
        for picture in pictures:
            for trait in picture.traits:
                uses.setdefault(trait.use.name, []).append(trait.use)
        return [self.faces.trait_in_general(name, uses[name]) for name in uses]


painter_of = lru_cache(maxsize=4)(Painter)


def _without(slot: Slot, traits: list[Trait]) -> Slot:
    titles = [[Token("word", trait.title)] for trait in traits]
    items = [item for item in slot.items if item not in titles]
    return slot._replace(items=items, traits=[trait for trait in slot.traits if trait not in traits])


def _traits(slots: list[Slot]) -> list[Trait]:
    return [trait for slot in slots for trait in slot.traits]


def stacked(pictures: Sequence[Picture]) -> list[Picture]:
    """Copies that nothing tells apart become one."""
    stacks = []
    for _, run in groupby(pictures, lambda each: each._replace(key=each.key.partition("~")[0], numbers=())):
        copies = list(run)
        numbers = tuple(number for copy in copies for number in copy.numbers)
        stacks.append(copies[0]._replace(copies=len(copies), numbers=numbers))
    return stacks


def arranged(zone: ZoneView, pictures: Sequence[Picture]) -> list[Picture]:
    """With the places by which a menu knows the cards. A hand has none."""
    if zone.shape == "zone":
        known = [picture for picture in pictures if picture.key]
        if zone.visibility != "visible" or len(known) == len(pictures):
            return stacked(pictures)
    found = []
    blank = len(pictures) > _LONGEST_ROW
    places = enumerate(pictures, 1)
    for _, together in groupby(places, lambda at: 0 if blank and not at[1].key and not at[1].marks else at[0]):
        (first, picture), *others = together
        last = f"-{ordinal(others[-1][0])}" if others else ""
        found.append(picture._replace(prefix=f"{ordinal(first)}{last} "))
    return found


def back_marks(back: Back) -> list[str]:
    """Its counters show only once they have changed, or every deck would be laid out."""
    figures = [f"{words(field)} {figure_text(figure)}" for field, figure in cast(Face, back.figures).items()]
    turned = ["face down"] if back.turned else []
    counters = _counter_marks([counter for counter in back.counters if not counter.at_start])
    return turned + figures + _denials(back.ruled_out) + counters


def _denials(ruled_out: Sequence[tuple[str, str]]) -> list[str]:
    """Such as "not red/blue/1". Numbers need their labels only if several fields have some."""
    numeric = {field for field, figure in ruled_out if not figure[0].isalpha()}
    labels = {field: f"{words(field)} " for field in numeric} if len(numeric) > 1 else {}
    return ["not " + "/".join(labels.get(field, "") + figure for field, figure in ruled_out)] if ruled_out else []


def _counter_marks(counters: Sequence[CounterView]) -> list[str]:
    return [
        counter_words(counter.name) + ("" if counter.type == "flag" else f" {counter.text}")
        for counter in counters
        if worth_showing(counter)
    ]


def worth_showing(counter: CounterView) -> bool:
    if counter.value is None:
        return not counter.at_start and counter.text not in ("?", "nothing")
    if counter.type == "flag":
        return bool(counter.value) and not counter.at_start
    return not counter.at_start or counter.value != 0
