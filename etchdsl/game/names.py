"""Turn the machine's numbers into names: for the log, for saves and for people."""

import re

from etchdsl.cards.wording import figure_text, titles, words
from etchdsl.compiler import Plan
from etchdsl.diagnostics import printable
from etchdsl.game.parts import Plain
from etchdsl.language import notation
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import NOTHING

_PARTICIPLE = re.compile(
    r"\b(\w\w+[^\We]ed|used|aside|bought|built|caught|chosen|dead|drawn|found|given|held|hidden|kept|known|lost|seen"
    r"|slain|sold|spent|stolen|taken|won)$"
)


def zone_words(name: str) -> str:
    """As it can stand in a sentence: `taken` is "taken cards"."""
    return _PARTICIPLE.sub(r"\1 cards", words(name))


def counter_words(name: str) -> str:
    """Without the trait or the phase that declares it."""
    return words(name.rpartition(".")[2])


class Naming:
    def __init__(self, plan: Plan) -> None:
        self.tables, self.kinds, self.texts = plan.tables, plan.rules.schema.kinds, list(plan.tables.texts)
        cards = {piece.card.id: piece.card for pieces in plan.tables.pieces.values() for piece in pieces}
        self.titles = titles(list(cards.values()))
        # The squares of the players' own grids, each with its seat and its short name.
        self.own_squares: dict[object, tuple[int, str]] = {
            grid.member(square): (grid.seat(square) + 1, grid.label(square))
            for grid in plan.rules.grids.values()
            for square in (grid.squares if grid.seats else [])
        }

    def plain(self, cell: int, type: Type, level: int | None = None) -> Plain:
        if cell == NOTHING:
            return None
        match type.base:
            case Base.FLAG:
                return bool(cell)
            case Base.PLAYER:
                return cell + 1
            case Base.KIND:
                return self.kinds[type.name][cell]
            case Base.TEXT:
                return self.texts[cell]
            case Base.GROUP:
                return figure_text(self.tables.groups[type.name][cell])
            case Base.CARD:
                card_id = self.tables.pieces[type.name][cell].card.id
                return card_id if level is None or not self.tables.levels(type.name) else f"{card_id}@{level}"
        return cell

    def option(self, cell: int, type: Type) -> int | bool | str:
        value = self.plain(cell, type)
        assert isinstance(value, int | str)
        return value

    def key(self, cell: int, type: Type) -> str:
        """As saves and examples write it."""
        if type.base is Base.CARD and cell != NOTHING:
            return self.tables.pieces[type.name][cell].key
        value = self.plain(cell, type)
        return "nothing" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    def text(self, cell: int, type: Type) -> str:
        value = self.plain(cell, type)
        if value is None or isinstance(value, bool):
            return figure_text(value)
        match type.base:
            case Base.PLAYER:
                return f"Player {value}"
            case Base.CARD:
                return self.titles[str(value)]
            case Base.KIND if seat := self.seat_of(cell, type):
                return f"Player {seat}'s {self.short_text(cell, type)}"
            case Base.KIND:
                return words(str(value))
            case Base.NUMBER:
                return words(type.word(cell))
            case Base.TEXT:
                return printable(notation.plain(str(value), self.tables.schema.icons))
        return printable(str(value))

    def owned(self, owner: str | int | None, thing: str, reader: int | None) -> str:
        """Such as "the deck", "your hand", "team sun's tricks" or "cavern 2 loot"."""
        if owner in self.own_squares:
            owner, square = self.own_squares[owner]
            thing = f"{square} {thing}"
        if isinstance(owner, int):
            return f"your {thing}" if owner == reader else f"Player {owner}'s {thing}"
        is_team = self.tables.rules.teams and owner in self.kinds["Team"]
        return words(f"team {owner}'s {thing}" if is_team else f"{owner or 'the'} {thing}")

    def seat_of(self, cell: int, type: Type) -> int:
        """For a square of a player's own grid, that player; otherwise 0."""
        grid = self.tables.rules.grids.get(type.name)
        return grid.seat(cell) + 1 if grid and grid.seats and cell != NOTHING else 0

    def short_text(self, cell: int, type: Type) -> str:
        """For the rules' own texts, which say themselves whose square it is."""
        return self.tables.rules.grids[type.name].label(cell) if self.seat_of(cell, type) else self.text(cell, type)

    def cell(self, word: str, type: Type) -> int | None:
        """The thing of a type that a key or a name stands for."""
        if type.base is Base.NUMBER:
            return int(word) if word.removeprefix("-").isdecimal() and len(word) < 10 else type.number(word)
        if word == "nothing" and type.optional:
            return NOTHING
        size = {Base.FLAG: 2, Base.TEXT: 0, Base.GROUP: 0}.get(type.base)
        for cell in range(self.tables.size(type) if size is None else size):
            if word.casefold() in (self.key(cell, type).casefold(), self.text(cell, type).casefold()):
                return cell
        return None
