"""Put the names, figures and traits of cards into words."""

import re
from collections import Counter
from collections.abc import Sequence

from etchdsl.cards.model import Card, Figure, TraitUse
from etchdsl.diagnostics import printable
from etchdsl.language.schema import Schema

_COUNTED = re.compile(r"\b(\d+)((?: [^\W\d]+){1,4})\(s\)")


def titles(cards: Sequence[Card]) -> dict[str, str]:
    """What each card is called, by its id."""
    uses = Counter(card.name for card in cards)
    return {card.id: printable(_by_id(card) if uses[card.name] > 1 else card.name) for card in cards}


def _by_id(card: Card) -> str:
    """Where several designs share a name, the id tells them apart: red_ice_wall is the Red Ice Wall."""
    id = words(card.id).casefold()
    rest = id.removesuffix(card.name.casefold()).strip()
    return f"{card.name} ({card.id})" if rest == id else f"{rest.title()} {card.name}".strip()


def words(name: str) -> str:
    return name.replace("_", " ")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def agreeing(text: str) -> str:
    """Settle each "(s)" by the number up to four words before it: "1 card(s)" is "1 card"."""
    return _COUNTED.sub(lambda match: match[1] + match[2] + ("" if match[1] == "1" else "s"), text)


def figure_text(figure: Figure) -> str:
    """A figure as a card file writes it, such as "attack 6 red". `faces` words it for players."""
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


def trait_text(schema: Schema, use: TraitUse) -> str:
    """A trait's text, with a card's figures filled in. It is not yet safe for a terminal."""
    form = schema.traits[use.name]
    text = form.text
    for parameter, argument in zip(form.parameters, use.arguments, strict=True):
        text = text.replace(f"{{{parameter.name}}}", words(figure_text(argument)))
    return agreeing(text)
