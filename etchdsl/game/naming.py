"""Turn the machine's numbers into names: for the log, for saves and for people."""

import re
from collections import Counter

from etchdsl.cards.model import Card, Figure, TraitUse
from etchdsl.compiler import Plan
from etchdsl.diagnostics import printable
from etchdsl.game.parts import Plain
from etchdsl.language.schema import Field, Schema
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import NOTHING

_COUNTED = re.compile(r"\b(\d+)((?: [^\W\d]+){1,4})\(s\)")


class Naming:
    def __init__(self, plan: Plan) -> None:
        self.tables, self.kinds, self.texts = plan.tables, plan.rules.schema.kinds, list(plan.tables.texts)
        cards = {piece.card.id: piece.card for pieces in plan.tables.pieces.values() for piece in pieces}
        shared = Counter(card.name for card in cards.values())
        self.titles = {
            id: printable(card.name if shared[card.name] == 1 else _by_id(card)) for id, card in cards.items()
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
            case Base.KIND:
                return words(str(value))
        return printable(str(value))

    def cell(self, word: str, type: Type) -> int | None:
        """The thing of a type that a key or a name stands for."""
        if type.base is Base.NUMBER:
            return int(word) if word.removeprefix("-").isdecimal() and len(word) < 10 else None
        if word == "nothing" and type.optional:
            return NOTHING
        size = {Base.FLAG: 2, Base.TEXT: 0, Base.GROUP: 0}.get(type.base)
        for cell in range(self.tables.size(type) if size is None else size):
            if word.casefold() in (self.key(cell, type).casefold(), self.text(cell, type).casefold()):
                return cell
        return None


def _by_id(card: Card) -> str:
    """Where several designs share a name, the id tells them apart: red_ice_wall is the Red Ice Wall."""
    rest = words(card.id).casefold().removesuffix(card.name.casefold()).strip()
    return f"{card.name} ({card.id})" if rest == words(card.id).casefold() else f"{rest.title()} {card.name}".strip()


def words(name: str) -> str:
    return name.replace("_", " ")


def agreeing(text: str) -> str:
    """Settle each "(s)" by the number up to four words before it: "1 card(s)" is "1 card"."""
    return _COUNTED.sub(lambda match: match[1] + match[2] + ("" if match[1] == "1" else "s"), text)


def figure_text(figure: Figure) -> str:
    """A card's figure in short, such as "attack 6 red"."""
    match figure:
        case None:
            return "nothing"
        case bool():
            return "yes" if figure else "no"
        case TraitUse():
            return " ".join([words(figure.name), *map(figure_text, figure.arguments)])
        case dict():
            return " ".join(figure_text(part) for part in figure.values() if part is not None)
        case list():
            return ", ".join(map(figure_text, figure))
    return printable(str(figure))


def named_for_kind(field: Field) -> bool:
    """Such a figure needs no label: "red" says as much as "color red"."""
    return field.type.base is Base.KIND and field.name.replace("_", "") == field.type.name.lower()


def is_idle(field: Field, figure: Figure) -> bool:
    """A number that only holds its declared default of 0 says nothing about a card."""
    return field.type.base is Base.NUMBER and not field.type.optional and figure == field.default == 0


def qualifies(field: Field, earlier: Field) -> bool:
    """`armor_color`, a Color, only says more of the `armor` before it."""
    return field.name == f"{earlier.name}_{field.type.name.lower()}"


def trait_text(schema: Schema, use: TraitUse) -> str:
    return printable(trait_wording(schema, use))


def trait_wording(schema: Schema, use: TraitUse) -> str:
    """A trait's text, with a card's figures filled in. It is not yet safe for a terminal."""
    form = schema.traits[use.name]
    text = form.text
    for parameter, argument in zip(form.parameters, use.arguments, strict=True):
        text = text.replace(f"{{{parameter.name}}}", words(figure_text(argument)))
    return agreeing(text)
