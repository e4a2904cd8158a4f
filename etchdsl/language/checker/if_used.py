"""Counters that are marked `if used`, and the values of their file that read them.

They exist only if another file uses their names without declaring them. So a shared file can gain such a counter,
and a game that has a thing of that name, or no need of it, stays as it was.
"""

import posixpath
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from etchdsl.language import syntax
from etchdsl.language.checker.scope import World
from etchdsl.language.walk import reach

# Each by its name. A counter stands alone in a `has` block.
Offered = dict[str, syntax.Holdings | syntax.Value]


def set_aside(declarations: list[syntax.Node], main: str) -> tuple[list[syntax.Node], Offered]:
    """The declarations that always count, and the others. All those of the game's own file count."""
    offered: Offered = {}
    kept: list[syntax.Node] = []
    for declaration in declarations:
        if isinstance(declaration, syntax.Holdings) and declaration.place.file != main:
            marked = [field for field in declaration.fields if field.if_used]
            offered |= {field.name.text: replace(declaration, fields=[field]) for field in marked}
            declaration = replace(declaration, fields=[field for field in declaration.fields if not field.if_used])
        kept.append(declaration)
    files = {declaration.place.file for declaration in offered.values()}
    values = [each for each in kept if isinstance(each, syntax.Value) and each.place.file in files]
    while readers := [each for each in values if each.name.text not in offered and _words(each) & offered.keys()]:
        offered |= {value.name.text: value for value in readers}
    return [each for each in kept if each not in offered.values()], offered


def take_up(world: World, offered: Offered) -> list[syntax.Holdings | syntax.Value]:
    """The ones that are used. The steps that serve the others are taken out of their files."""
    if not offered:
        return []
    files = {declaration.place.file for declaration in offered.values()}
    others = [declaration for declaration in world.declarations if declaration.place.file not in files]
    used = offered.keys() & {name for declaration in others for name in _undeclared(world, declaration)}
    used = set(reach(used, lambda name: offered.keys() & _words(offered[name])))
    _warn_of_namesakes(world, offered, files)
    own = [source for source, _ in world.sources if source.place.file in files]
    for node in syntax.walk(own):
        for block in vars(node).values():
            if isinstance(block, list):
                block[:] = _without(block, offered.keys() - used)
    return [declaration for name, declaration in offered.items() if name in used]


def _warn_of_namesakes(world: World, offered: Offered, files: set[str]) -> None:
    """A game that declares `out` for its players may well expect `use turns` to heed it."""
    for own in (each for each in world.declared(syntax.Holdings) if each.place.file not in files):
        for name in (field.name for field in own.fields):
            shared = offered.get(name.text)
            if isinstance(shared, syntax.Holdings) and _words(shared.owner) == _words(own.owner):
                file = posixpath.basename(shared.place.file)
                message = f"this `{name.text}` is the game's own, so {file} takes no notice of it"
                world.report.warning(name.place, message, f"To use the one from {file}, take this out. Or rename it.")


def _words(source: object) -> set[str]:
    return {node.text for node in syntax.walk(source) if isinstance(node, syntax.Name)}


def _undeclared(world: World, declaration: syntax.Node) -> Iterator[str]:
    """The names that it uses for things, and that stand for nothing so far."""
    nodes = list(syntax.walk(declaration))
    local: set[str] = set()
    labels: set[object] = set()  # they name a phase, a trait, an entry or the like
    for node in nodes:
        labels.update(getattr(node, role, None) for role in ("name", "label", "trait"))
        if isinstance(node, syntax.Let | syntax.Each | syntax.Roll | syntax.Field):
            local.add(node.name.text)
        elif isinstance(node, syntax.Occasion | syntax.Permit):
            local |= _words(node.arguments)
    owners: list[Collection[str]] = [*world.owned.values(), *map(world.fields_of, world.types.values())]
    known: list[Collection[str]]
    for node in nodes:
        if isinstance(node, syntax.Name) and node not in labels:
            name, known = node.text, [local, world.members, world.cards, world.rules.routines]
        elif isinstance(node, syntax.Dot):
            name, known = node.name.text, [*owners, world.members]
        else:
            continue
        if not any(name in names for names in [world.names, *known]):
            yield name


def _without(block: Iterable[object], unused: set[str]) -> Iterator[object]:
    """An unused counter stays at false or 0."""
    for step in block:
        match step:
            case (
                syntax.If(condition=syntax.Name(text=name))
                | syntax.If(condition=syntax.Binary(left=syntax.Name(text=name), operator=">", right=syntax.Number()))
            ) if name in unused:
                yield from _without(step.otherwise, unused)
            case syntax.Change(target=syntax.Name(text=name)) if name in unused:
                pass
            case _:
                yield step
