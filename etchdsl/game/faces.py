"""Put a card's face into few words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple, cast

from etchdsl.cards.model import Face, Figure, TraitUse, traits_on
from etchdsl.cards.wording import figure_text, is_idle, named_for_kind, qualifies, trait_text, words
from etchdsl.game.parts import CardView, Plain
from etchdsl.language.schema import Field
from etchdsl.language.types import Base, Type

if TYPE_CHECKING:
    from etchdsl.game.game import Game

_SORTS = {Base.TRAIT: "traits", Base.TEXT: "prose"}


class Entry(NamedTuple):
    """A figure, with those that only qualify it: `armor` and `armor_color`, a Color, give "armor 2 red"."""

    field: Field
    label: str
    text: str
    sort: str  # figure; tag, if it needs no label; traits; or prose


class Power(NamedTuple):
    """A trait as one card carries it."""

    field: Field
    name: str
    title: str  # with its figures
    text: str
    arguments: tuple[Figure, ...]


def entries(game: Game, card_type: str, face: Face, changed: dict[str, Plain] | None = None) -> list[Entry]:
    """Missing figures, empty lists, flags that are off and numbers at a default of 0 are left out."""
    found: list[Entry] = []
    for name, field in game.schema.card_types[card_type].fields.items():
        text = "" if is_idle(field, face[name]) else _text(game, face[name], field.type)
        if changed and name in changed:
            text = _changed(game, face[name], cast(Figure, changed[name]), field.type)
        if not text:
            continue
        if found and qualifies(field, found[-1].field):
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {text}")
        elif field.type.base is Base.FLAG and text == "yes":
            found.append(Entry(field, words(name), words(name), "tag"))
        else:
            sort = "tag" if named_for_kind(field) else _SORTS.get(field.type.base, "figure")
            found.append(Entry(field, words(name), text, sort))
    return found


def wordy(game: Game, longest: int) -> set[Field]:
    """The text fields that are longer than this on some card."""
    return {
        field
        for name, card_type in game.schema.card_types.items()
        for field in card_type.fields.values()
        if field.type.base is Base.TEXT
        for card in game.cards.by_type[name]
        if any(len(figure_text(face[field.name])) > longest for face in card.faces.values())
    }


def powers(game: Game, card_type: str, face: Face) -> list[Power]:
    return [
        Power(field, use.name, figure_text(use), trait_text(game.schema, use), use.arguments)
        for name, field in game.schema.card_types[card_type].fields.items()
        for use in traits_on({name: face[name]})
    ]


def one_of_each(game: Game, carried: Sequence[Power]) -> list[Power]:
    """Each trait once, with a letter for any figure in which its uses differ."""
    found = []
    for name, power in {power.name: power for power in carried}.items():
        letters, columns = cycle("XYZUVW"), zip(*(each.arguments for each in carried if each.name == name), strict=True)
        use = TraitUse(name, tuple(one if all(o == one for o in others) else next(letters) for one, *others in columns))
        found.append(power._replace(title=figure_text(use), text=trait_text(game.schema, use), arguments=use.arguments))
    return found


def as_printed(game: Game, card_id: str) -> list[CardView]:
    """A card at each of its levels, with nothing of where it lies."""
    card = next(card for cards in game.cards.by_type.values() for card in cards if card.id == card_id)
    name = game.naming.titles.get(card.id, card.name)
    return [CardView(card.id, card.id, name, card.type, level, face, {}, []) for level, face in card.faces.items()]


def _changed(game: Game, printed: Figure, now: Figure, type: Type) -> str:
    if type.base is Base.NUMBER and isinstance(printed, int) and isinstance(now, int):
        return f"{now} ({now - printed:+})"
    return f"{_text(game, now, type) or 'none'} (was {_text(game, printed, type) or 'none'})"


def _text(game: Game, figure: Figure, type: Type) -> str:
    match figure:
        case None | False if type.base is not Base.NUMBER or figure is None:
            return ""
        case list():
            return ", ".join(_text(game, item, type.item) for item in figure)
        case dict():
            fields = game.schema.groups[type.name]
            parts = {name: text for name, part in figure.items() if (text := _text(game, part, fields[name].type))}
            if sum(fields[name].type.base is Base.NUMBER for name in parts) < 2:
                return " ".join(parts.values())
            return " ".join(f"{words(name)} {text}" for name, text in parts.items())
        case str() if type.base is Base.CARD:
            return game.naming.titles.get(figure, figure)
        case str() if type.base is Base.KIND:
            return words(figure)
        case TraitUse():
            return words(figure_text(figure))
    return figure_text(figure)
