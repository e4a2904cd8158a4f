"""What the rules declare about cards: all that the card readers need to know."""

from collections.abc import Callable

from etchdsl.diagnostics import Place
from etchdsl.language.notation import Icons
from etchdsl.language.syntax import node
from etchdsl.language.types import Presence, Type

OWN_FAMILY = "own"  # of the abilities that are written for single cards


@node
class Field:
    """A figure of a card or a group, or a parameter of a trait.

    It is required unless it is optional, a list (then empty), a flag (then false) or has a default.
    """

    name: str
    type: Type
    place: Place
    levelled: bool = False  # it has a value at each level
    least: int | None = None
    most: int | None = None
    default: int | bool | str | None = None  # a kind's member is its name
    optional_in: str = ""  # the file whose `change card` made it optional
    is_picture: bool = False  # a text that names a file
    sides: tuple[str, ...] = ("front",)  # those of the card on which it is printed: front, back, both or none

    def type_in(self, file: str) -> Type:
        """The other files were written for a figure that is always there, so they may count on it."""
        if self.optional_in not in ("", file):
            return self.type.being(Presence.USUAL)
        return self.type


@node
class Numbering:
    """A kind that holds numbers."""

    type: Type
    numbers: range
    file: str


@node
class TraitForm:
    name: str
    family: str
    parameters: list[Field]  # numbers, flags, kinds and cards
    text: str  # may hold {parameter}
    place: Place
    card: str = ""  # the id of the one card that it is written for


@node
class CardSource:
    file: str  # its name for Sources
    tab: str | None
    # It gives new figures to cards that exist, and need only list the figures that differ.
    changes: bool
    place: Place


@node
class Heading:
    """A column or a key in a card file, and what the rules say that it holds."""

    text: str
    path: tuple[str, ...]  # id, name, level, or a field and any parts of it; empty for one to ignore
    place: Place


@node
class CardType:
    """Every card also has an `id` and a `name`, which are not among the fields."""

    name: str
    place: Place
    fields: dict[str, Field]
    sources: list[CardSource]
    levels: range | None = None
    copies_column: str | None = None
    copies_each: int = 1  # multiplies the column
    copies_if_blank: int | None = None
    headings: tuple[Heading, ...] = ()
    # A card with one of these figures in one of these fields has no copies.
    left_out: tuple[tuple[str, range | list[str]], ...] = ()
    is_flipped: bool = False  # its levels go on to its back, even if the rules hide it
    charted: bool = False  # its cards are printed as the rows of a chart
    chart_by: str = ""  # the field for each of whose figures there is a chart


@node
class Schema:
    kinds: dict[str, list[str]]
    groups: dict[str, dict[str, Field]]
    traits: dict[str, TraitForm]
    card_types: dict[str, CardType]
    icons: Icons = None
    unknown_words: Callable[[], set[str]] = set  # gives the names that the rules use and do not declare
