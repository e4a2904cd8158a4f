"""Put the names, figures and traits of cards into words."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from etchdsl.cards.model import Card, Figure, TraitUse
from etchdsl.diagnostics import printable
from etchdsl.language import notation
from etchdsl.language.schema import Schema
from etchdsl.language.types import Base

_COUNTED = re.compile(r"\b(\d+)((?: [^\W\d]+){1,4})\(s\)")
_REACH = 100  # characters: enough for a number and four words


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


def trait_title(schema: Schema, use: TraitUse, titles: Mapping[str, str]) -> str:
    """`titles` has what each card is called."""
    if card := schema.traits[use.name].card:
        return f"{titles.get(card, words(card))}'s ability"
    return " ".join([words(use.name), *_arguments(schema, use, titles).values()])


def trait_text(schema: Schema, use: TraitUse, titles: Mapping[str, str]) -> str:
    """A trait's text, with a card's figures filled in. It is not yet safe for a terminal."""
    return notation.unmarked(trait_runs(schema, use, titles), schema.icons)


def trait_runs(schema: Schema, use: TraitUse, titles: Mapping[str, str]) -> list[notation.Run]:
    """The marks are read first, so that a star in a card's name stays a star."""
    arguments, before, found = _arguments(schema, use, titles), "", []
    for run in notation.runs(schema.traits[use.name].text, schema.icons):
        filled = re.sub(r"\{(\w+)\}", lambda hole: arguments.get(hole[1], hole[0]), run.text)
        so_far = agreeing(before + filled)  # the number for an "(s)" may stand in an earlier run
        found.append(run._replace(text=so_far[len(agreeing(before)) :]))
        before = (before + filled)[-_REACH:]
    return found


def _arguments(schema: Schema, use: TraitUse, titles: Mapping[str, str]) -> dict[str, str]:
    found = {}
    for parameter, argument in zip(schema.traits[use.name].parameters, use.arguments, strict=True):
        is_card = parameter.type.base is Base.CARD and argument in titles
        found[parameter.name] = titles[str(argument)] if is_card else words(figure_text(argument))
    return found
