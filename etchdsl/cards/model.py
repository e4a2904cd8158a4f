"""Cards as they are once read and validated."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from etchdsl.diagnostics import Place


class TraitUse(NamedTuple):
    name: str
    arguments: tuple[int | bool | str, ...] = ()


# A kind's member, a text and another card's id are all str. A group is a dict with every one of its fields.
Figure: TypeAlias = "int | bool | str | TraitUse | dict[str, Figure] | list[Figure] | None"
Face: TypeAlias = dict[str, Figure]


class Card(NamedTuple):
    id: str  # unique among all of a game's cards
    name: str
    type: str
    copies: int
    faces: dict[int | None, Face]  # by level, lowest first, or under None; each holds every field of the type
    place: Place
    repictured: Mapping[tuple[int | None, str, str], str] = {}  # the file of changes, by level, field and picture

    @property
    def unplaced(self) -> "Card":
        """Without where it is written."""
        return self._replace(place=Place(""), repictured={})


class CardSet(NamedTuple):
    by_type: dict[str, list[Card]]  # every declared type, in the order of the files; cards with 0 copies included
    notes: list[str]  # what each file gave and what was skipped, in sentences for `etch check`

    @property
    def all(self) -> list[Card]:
        return [card for listed in self.by_type.values() for card in listed]


def traits_on(face: Face) -> list[TraitUse]:
    items = (item for figure in face.values() for item in (figure if isinstance(figure, list) else [figure]))
    return [item for item in items if isinstance(item, TraitUse)]
