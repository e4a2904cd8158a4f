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
    _check_namesakes(world, offered, used, others)
    own = [source for source, _ in world.sources if source.place.file in files]
    for node in syntax.walk(own):
        for block in vars(node).values():
            if isinstance(block, list):
                block[:] = _without(block, offered.keys() - used)
    return [declaration for name, declaration in offered.items() if name in used]


def _check_namesakes(world: World, offered: Offered, used: set[str], others: list[syntax.Node]) -> None:
    """A game that declares `out` for its players may well expect `use turns` to heed it.

    That is past doubt if the game uses the file's other offers, or leaves it to the file to change the counter.
    """
    for own in (each for each in others if isinstance(each, syntax.Holdings)):
        for name in (field.name for field in own.fields):
            shared = offered.get(name.text)
            if not isinstance(shared, syntax.Holdings) or _words(shared.owner) != _words(own.owner):
                continue
            file = posixpath.basename(shared.place.file)
            message = f"this `{name.text}` is the game's own, so {file} takes no notice of it"
            hint = f"To use the one from {file}, take this out. Or rename it."
            changed = [node.target for node in syntax.walk(others) if isinstance(node, syntax.Change)]
            is_only_read = name.text in _words([each for each in others if each is not own]) - _words(changed)
            if is_only_read or any(offered[each].place.file == shared.place.file for each in used):
                world.doubt(name, message, hint)
            else:
                world.report.warning(name.place, message, hint)


def unknown_words(world: World) -> set[str]:
    """Before the cards are read, these may be their ids. Examples are left out, since play does not read them."""
    rules = (each for each in world.declarations if not isinstance(each, syntax.Example))
    rules = (each for each in rules if each.place.file != world.examples_file)
    return {name for declaration in rules for name in _undeclared(world, declaration)}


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
