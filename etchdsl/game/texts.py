"""Gather the program's texts from its notes, and put them into words for one seat."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from etchdsl.compiler import sites
from etchdsl.diagnostics import printable
from etchdsl.game.names import Naming
from etchdsl.game.parts import Plain
from etchdsl.game.phrases import Phrase, Span, phrase, with_plurals
from etchdsl.language.types import Base, Type

# The numbers that tell copies apart, by the card's type and cell.
CopyNumbers: TypeAlias = Mapping[tuple[str, int], int]


def eyes(seat: int | None) -> int:
    """A seat's bit. An onlooker, seat 0, knows only what all know; None knows everything."""
    if seat is None:
        return 0
    return 1 << seat - 1 if seat else -1


def hidden_cards(count: int) -> Span:
    return Span("a hidden card" if count == 1 else f"{count} hidden cards", "hidden")


class Item(NamedTuple):
    cell: int
    level: int
    dark: int


@dataclass
class Hole:
    type: Type
    items: list[Item] = field(default_factory=list)
    whole: bool = True  # it could be worked out
    dark: int = 0
    counted_openly: bool = False

    def plain(self, naming: Naming) -> Plain:
        """With nothing hidden."""
        values = [naming.plain(item.cell, self.type, item.level) for item in self.items]
        if self.whole and self.type.many:
            return values
        return values[0] if self.whole and values else None

    def known(self, seat: int | None) -> list[int]:
        if self.dark & eyes(seat):
            return []
        return [item.cell for item in self.items if not item.dark & eyes(seat)]

    def words(self, naming: Naming, seat: int | None, numbers: CopyNumbers | None = None) -> Phrase:
        is_dark, is_card = self.dark & eyes(seat), self.type.base is Base.CARD
        if is_dark and is_card and not self.type.many:
            return phrase(hidden_cards(1))
        if not self.whole or (is_dark and not (is_card and self.counted_openly)):
            return phrase(Span("?", "hidden"))
        items = [self._item(naming, cell, numbers or {}) for cell in self.known(seat)]
        if hidden := len(self.items) - len(items):
            items.append(phrase(hidden_cards(hidden)))
        listed = [piece for item in items for piece in (Span(", ", "thing"), item)][1:]
        return phrase(*listed or [Span("nothing", "thing")])

    def _item(self, naming: Naming, cell: int, numbers: CopyNumbers) -> Phrase:
        text, key = naming.short_text(cell, self.type), naming.key(cell, self.type)
        if self.type.base is not Base.CARD:
            return phrase(Span(text, "number" if self.type.base is Base.NUMBER else "thing", key))
        number = numbers.get((self.type.name, cell))
        return phrase(Span(text, "card", key), Span(f" #{number}", "copy", key) if number else "")


class Text(NamedTuple):
    site: sites.Text
    holes: list[Hole]

    def words(self, naming: Naming, seat: int | None, numbers: CopyNumbers | None = None) -> Phrase:
        holes, spans = iter(self.holes), list[Span]()
        for part in self.site.parts:
            if isinstance(part, str):
                spans.append(Span(printable(part)))
            else:
                spans += next(holes).words(naming, seat, numbers).spans
        return with_plurals(spans)

    def without(self, option: sites.Option, told: dict[object, Span]) -> Phrase:
        """An answer's label for a seat that does not know its card, and is only `told` some holes, by their roles."""
        parts = zip(self.site.parts, option.key, strict=True)
        return with_plurals(
            Span(printable(part)) if isinstance(part, str) else told.get(role, Span("?", "hidden"))
            for part, role in parts
        )

    def names_its_card(self, option: sites.Option, seat: int) -> bool:
        roles = [role for part, role in zip(self.site.parts, option.key, strict=True) if not isinstance(part, str)]
        return all(hole.known(seat) for hole, role in zip(self.holes, roles, strict=True) if role == 0)
