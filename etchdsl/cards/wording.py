"""Put the names, figures and traits of cards into words."""

import re
from collections import Counter
from collections.abc import Sequence

from etchdsl.cards.model import Card, Figure, TraitUse
from etchdsl.diagnostics import printable
from etchdsl.language.schema import Field, Schema
from etchdsl.language.types import Base

_COUNTED = re.compile(r"\b(\d+)((?: [^\W\d]+){1,4})\(s\)")


def titles(cards: Sequence[Card]) -> dict[str, str]:
    """What each card is called, by its id."""
    shared = Counter(card.name for card in cards)
    return {card.id: printable(card.name if shared[card.name] == 1 else _by_id(card)) for card in cards}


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
