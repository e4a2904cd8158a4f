"""Find a game, and check its rules and cards."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from etchdsl import shipped
from etchdsl.cards.abilities import add_abilities
from etchdsl.cards.model import CardSet, Face, traits_on
from etchdsl.cards.reading import read_cards
from etchdsl.compiler import lower
from etchdsl.diagnostics import Faults, Report, UsageFault, suggest
from etchdsl.game.recursion import room_to_recurse
from etchdsl.language.checked import Rules
from etchdsl.language.checker import CardIds, TooManyFaults, declare, define
from etchdsl.language.layers import gather
from etchdsl.language.schema import Field, Schema
from etchdsl.language.syntax import Node
from etchdsl.language.types import Base
from etchdsl.sources import Bundle, Sources

Findable: TypeAlias = str | Path | Bundle | Sources


class Checked(NamedTuple):
    """The rules and cards are whole only if the report has no error."""

    report: Report
    rules: Rules | None
    cards: CardSet

    @property
    def notes(self) -> list[str]:
        return self.cards.notes


def stem_for(folder: Path) -> str:
    """What `etch new` calls the rules in a folder."""
    return re.sub(r"\W+", "_", folder.resolve().name).strip("_") or "game"


def locate(game: Findable) -> Sources:
    """A path to a rules file or its folder, or the name of a game that ships."""
    if isinstance(game, Sources):
        return game
    if isinstance(game, Bundle):
        return Sources.from_bundle(game)
    path, games = Path(game), shipped.games()
    that_ships = games.get(str(game).lower().replace("-", "_"))
    candidates = [path] if path.suffix else [that_ships, Path(f"{path}.rules")]
    if path.is_dir():  # its only rules file, or the one that is named after it
        inside = list(path.glob("*.rules"))
        candidates += [path / f"{path.resolve().name}.rules"]
        candidates.append(inside[0] if len(inside) == 1 else path / f"{stem_for(path)}.rules")
    for candidate in candidates:
        if candidate and candidate.is_file():
            if candidate != path and candidate.is_relative_to(Path.cwd()):
                candidate = candidate.relative_to(Path.cwd())  # for shorter messages
            return Sources(candidate.as_posix())
    near = [str(other) for other in path.parent.glob("*.rules")]
    otherwise = f"Give the path of a .rules file, or one of: {', '.join(games)}."
    hint = suggest(str(game), [*games, *near], otherwise)
    raise UsageFault(f"there is no game called `{game}`. {hint}")


def learnt_file(rules: str) -> str:
    return rules.removesuffix(".rules") + ".bots"


def find_learnt(rules: Rules, sources: Sources) -> str | None:
    """What the bots have learnt lies beside the rules, or beside those that they use. It travels in the bundle."""
    beside = [] if rules.aim else map(learnt_file, sources.rules_files)
    return next(filter(sources.exists, beside), None)


@room_to_recurse()
def check(sources: Sources, changes: Sequence[str] = (), examples: bool = True, build: bool = False) -> Checked:
    """With `build`, the game is also compiled as it is played, which alone shows whether it is too large."""
    report = Report()
    declarations = gather(sources, report, examples)
    if not report.failed:  # what is missing from a broken file would look like many more faults
        with suppress(TooManyFaults):
            return check_gathered(sources, declarations, report, changes, build)
    return Checked(report, None, CardSet({}, []))


def check_gathered(
    sources: Sources, declarations: list[Node], report: Report, changes: Sequence[str], build: bool
) -> Checked:
    world = declare(sources.main, declarations, report)
    world.is_saved = sources.is_saved
    cards = read_cards(world.schema, sources, report, changes)
    add_abilities(world.schema, cards)
    ids: dict[str, CardIds] = {}
    for type, listed in cards.by_type.items():
        first = 0
        for card in listed:
            ids[card.id] = CardIds(type, first, card.copies)
            first += card.copies
    for card in cards.all:
        world.texts_on_cards.setdefault(card.type, []).append(card.name)
    faces = [(card.type, face) for card in cards.all for face in card.faces.values()]
    for type, face in faces:
        for field, words in _words_on(world.schema, world.schema.card_types[type].fields, face):
            if field.type.base is Base.TEXT:
                world.texts_on_cards.setdefault(field, []).append(words)
            elif field.type.base is Base.CARD and words in ids and ids[words].copies > 1:
                world.naming_fields.add(field)
    rules = define(world, ids, {(use.name, type) for type, face in faces for use in traits_on(face)})
    if build and not report.failed:
        try:
            lower(replace(rules, examples=[]), cards)
        except Faults as faults:
            for fault in faults.diagnostics:
                report.error(fault.place, fault.message, fault.hint)
    return Checked(report, rules, cards)


def _words_on(schema: Schema, fields: dict[str, Field], face: Face) -> Iterator[tuple[Field, str]]:
    """The texts, members and ids of a face, each with its field."""
    for name, field in fields.items():
        figure = face.get(name)
        for item in figure if isinstance(figure, list) else [figure]:
            if isinstance(item, dict):
                yield from _words_on(schema, schema.groups.get(field.type.name, {}), item)
            elif isinstance(item, str):
                yield field, item
