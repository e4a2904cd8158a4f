"""Declare how cards are printed: the side that each field is on, charts, and the marks in their text."""

from etchdsl.language import syntax
from etchdsl.language.checker.scope import World
from etchdsl.language.notation import Run
from etchdsl.language.schema import CardType
from etchdsl.language.types import Base
from etchdsl.sources import Sources


def declare(world: World) -> None:
    icons: dict[str, Run] = {}
    for source in world.declarations:
        if isinstance(source, syntax.Format | syntax.Icon):
            world.schema.icons = icons
        if isinstance(source, syntax.Icon):
            world.enter(icons, source.name, _icon(source))
        elif isinstance(source, syntax.Card) and (card_type := world.schema.card_types.get(source.name.text)):
            for line in source.lines:
                if isinstance(line, syntax.Sided):
                    _sided(world, card_type, line)
                elif isinstance(line, syntax.Chart):
                    _chart(world, card_type, line)


def _icon(source: syntax.Icon) -> Run:
    if source.path:
        return Run(f"[{source.name.text}]", picture=Sources.beside(source.place.file, source.path.raw))
    assert source.symbol
    return Run(source.symbol.raw)


def _sided(world: World, card_type: CardType, source: syntax.Sided) -> None:
    for name in source.fields:
        if name.text == "levels" and card_type.levels and len(source.sides) == 2:
            card_type.is_flipped = True
            continue
        if not (field := world.find(card_type.fields, name, f"field of {card_type.name}")):
            continue
        if "back" in source.sides and field.levelled:
            message = f"`{field.name}` changes with the level, and the card has only one back"
            world.error(name, message, "Take this line out, or move the field out of `for each level`.")
        field.sides = source.sides
        world.fields_read.add(field)


def _chart(world: World, card_type: CardType, source: syntax.Chart) -> None:
    if card_type.levels:
        message = f"{card_type.name} has levels, so it cannot be printed as a chart"
        world.error(source, message, "Take this line out. A chart has one row for each card.")
    card_type.charted, card_type.chart_by = True, ""
    if source.by and (field := world.find(card_type.fields, source.by, f"field of {card_type.name}")):
        if field.type.many or field.type.optional or field.type.base in (Base.GROUP, Base.TRAIT, Base.FLAG):
            hint = "Name a field in which every card has one number, member, card or text."
            world.error(source.by, f"cards cannot be sorted into charts by their `{field.name}`", hint)
        card_type.chart_by = field.name
        world.fields_read.add(field)
