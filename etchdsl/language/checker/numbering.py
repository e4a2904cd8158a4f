"""Kinds that hold numbers, such as `kind Rank: ace, 2 to 10, jack`."""

from etchdsl.language import checked, syntax
from etchdsl.language.checker.scope import World
from etchdsl.language.schema import Numbering
from etchdsl.language.types import NUMBER, Type


def declare(world: World) -> None:
    """The other types have their names by now. A numbered kind in a used file leaves a name that is taken to them."""
    kinds = world.declared(syntax.Kind)
    for kind in kinds:
        if kind.numbered and not kind.extend:
            name = kind.name.text
            more = [each for each in kinds if each.extend and each.name.text == name and name not in world.types]
            numbering = _count(world, [member for each in [kind, *more] for member in each.members], kind)
            if name not in world.types or world.place_of(world.types, name).file == kind.place.file:
                world.enter(world.types, kind.name, numbering.type)
            world.numberings[name] = numbering
            for word in syntax.walk([each.members for each in [kind, *more]]):
                if isinstance(word, syntax.Name):
                    world.mention(word, numbering.type.home, numbering.type)
            for each in more:
                world.mention(each.name, "type")
            if kind.ring:
                hint = "Take out `in a ring`, and go round with `remainder`."
                world.error(kind, "numbers cannot stand in a ring", hint)


def _count(world: World, members: list[syntax.Name | syntax.Span], kind: syntax.Kind) -> Numbering:
    first = next(member.first - place for place, member in enumerate(members) if isinstance(member, syntax.Span))
    number, names = first, dict[str, int]()
    for member in members:
        if isinstance(member, syntax.Span):
            if member.first != number or member.last < member.first:
                hint = f"Each member is one more than the one before, so this must count up from {number}."
                world.error(member, f"the numbers of {kind.name.text} do not follow on", hint)
            number = max(number, member.last)
        elif not world.reserved(member):
            world.enter(names, member, number, "Take one out.")
        number += 1
    return Numbering(NUMBER._replace(names=tuple(names.items())), range(first, number), kind.place.file)


def meant_by(world: World, name: syntax.Name) -> Numbering | None:
    """The numbered kind that a type's name stands for, in the file where it is written."""
    numbering = world.numberings.get(name.text)
    if numbering and (world.types[name.text] is numbering.type or name.place.file == numbering.file):
        return numbering
    return None


def named_number(world: World, name: syntax.Name, wanted: Type | None = None) -> checked.Expr | None:
    types = [wanted.item] if wanted and wanted.number(name.text) is not None else []
    types = types or [each.type for each in world.numberings.values() if each.type.number(name.text) is not None]
    if len({type.number(name.text) for type in types}) > 1:
        first, second, *_ = (kind for kind, each in world.numberings.items() if each.type in types)
        return world.error(name, f"`{name.text}` is in both {first} and {second}", f"Write {first}.{name.text}.")
    return checked.Const(name.place, types[0], types[0].number(name.text)) if types else None


def every(numbering: Numbering, at: syntax.Node) -> checked.Expr:
    ends: list[checked.Expr] = [checked.Const(at.place, NUMBER, numbering.numbers[end]) for end in (0, -1)]
    return checked.Apply(at.place, numbering.type.listed, "to", ends)
