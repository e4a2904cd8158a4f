"""The abilities that the rules write for single cards. They join the cards' faces, and stay out of card files."""

from dataclasses import replace

from etchdsl.cards.model import Card, CardSet, TraitUse
from etchdsl.language.schema import OWN_FAMILY, Field, Schema
from etchdsl.language.types import Base, Presence, Type

FIELD = "own ability"  # no field of a designer's has a space in its name
_TYPE = Type(Base.TRAIT, OWN_FAMILY, presence=Presence.USUAL)


def add_abilities(schema: Schema, cards: CardSet) -> None:
    """A card type gets a field for them if one of its cards has one."""
    forms = {form.card: form for form in schema.traits.values() if form.card}
    for type, listed in cards.by_type.items():
        uses = {card.id: TraitUse(forms[card.id].name) for card in listed if card.id in forms}
        if not uses:
            continue
        schema.card_types[type].fields[FIELD] = Field(FIELD, _TYPE, forms[next(iter(uses))].place)
        for card in listed:
            for face in card.faces.values():
                face[FIELD] = uses.get(card.id)


def without_abilities(schema: Schema, cards: CardSet) -> tuple[Schema, CardSet]:
    """Only what card files hold."""
    types = {
        name: replace(type, fields={key: field for key, field in type.fields.items() if key != FIELD})
        for name, type in schema.card_types.items()
    }
    by_type = {name: list(map(_as_written, listed)) for name, listed in cards.by_type.items()}
    return replace(schema, card_types=types), cards._replace(by_type=by_type)


def _as_written(card: Card) -> Card:
    faces = {
        level: {name: figure for name, figure in face.items() if name != FIELD} for level, face in card.faces.items()
    }
    return card._replace(faces=faces)
