"""Point a game's rules at its exported cards."""

import codecs
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from etchdsl import shipped
from etchdsl.cards.declaring import quoted
from etchdsl.cards.export import Exported
from etchdsl.cards.model import Card
from etchdsl.cards.pictures import Files
from etchdsl.diagnostics import Faults, Place, Report, UsageFault
from etchdsl.game import Game, load
from etchdsl.language import syntax
from etchdsl.language.layers import gather
from etchdsl.language.schema import Schema
from etchdsl.sources import Sources, project_folder, read_disk


class Switch:
    """Only a type that one of the designer's rules files has to itself can switch: other games may share the rest."""

    def __init__(self, game: Game, folder: Path) -> None:
        self.game, self.folder = game, folder
        found: dict[str, list[syntax.Card]] = defaultdict(list)
        for declaration in gather(game.sources, Report(), False):
            if isinstance(declaration, syntax.Card):
                found[declaration.name.text].append(declaration)
        self.declarations = {name: blocks for name, blocks in found.items() if _is_own(blocks)}
        if not self.declarations:
            raise UsageFault(
                "each of this game's card types ships with Etch or is shared by several rules files, so none can "
                "switch. To have a copy of your own, run: etch new FOLDER --from GAME"
            )
        if game.sources.is_outside(str(folder)):
            raise UsageFault(f"the game could not read its cards in {folder}, which is outside its project.")

    @property
    def schema(self) -> Schema:
        """Of the types that switch."""
        schema = self.game.schema
        return replace(schema, card_types={name: schema.card_types[name] for name in self.declarations})

    def rules(self, files: dict[str, bytes], listing: list[Exported]) -> dict[str, bytes]:
        """The rules files that change, by name. Raises UsageFault unless they give the same cards."""
        bundle = self.game.sources.bundle()
        texts: dict[str, list[str]] = {}
        cards = {}
        for exported in listing:
            blocks = self.declarations[exported.type]
            file = blocks[0].place.file
            path = Path(os.path.relpath(self.folder / exported.file, Path(file).parent)).as_posix()
            cards[Sources.beside(file, path)] = files[exported.file]
            lines = texts.setdefault(file, [line.decode("utf-8-sig") for line in bundle.files[file].splitlines(True)])
            source = f" from {quoted(path)}" + (f" tab {quoted(exported.tab)}" if exported.tab else "")
            has_headings = bool(self.game.schema.card_types[exported.type].headings)
            keeps_headings = has_headings and _is_extended_nearby(exported.type, self.game.sources)
            for block in blocks:
                _repoint(lines, block, "" if block.mode else source, keeps_headings)
        edited = {}
        for file, lines in texts.items():
            mark = codecs.BOM_UTF8 if bundle.files[file].startswith(codecs.BOM_UTF8) else b""
            edited[file] = mark + "".join(lines).encode()
        try:
            switched = load(bundle._replace(files=bundle.files | cards | edited))
        except Faults:
            switched = None
        if not switched or _cards(switched) != _cards(self.game):
            raise UsageFault("the rules would not give the same cards, so nothing was written. Leave out --switch.")
        pictures = Files(self.game.sources)
        for old, new in zip(_pictures(self.game, pictures), _pictures(switched, pictures), strict=True):
            if pictures.digest(old) != pictures.digest(new):
                raise UsageFault(
                    f"from {self.folder} the cards would not find the picture {old}, so nothing was written. "
                    "After --to, name the folder of the card file that names it."
                )
        return edited


def _is_own(blocks: list[syntax.Card]) -> bool:
    files = {block.place.file for block in blocks}
    return len(files) == 1 and not Path(*files).resolve().is_relative_to(shipped.RULES.resolve())


def _is_extended_nearby(type: str, sources: Sources) -> bool:
    """Whether another game in the project adds a file to the type. That file may need the type's headings."""
    line = re.compile(rf"^(extend|change)\s+card\s+{re.escape(type)}\s+from\b", re.MULTILINE)
    own = {Path(name).resolve() for name in sources.files}
    others = (path for path in project_folder(sources.main).rglob("*.rules") if path.is_file())
    return any(line.search(read_disk(str(path)).decode(errors="replace")) for path in others if path not in own)


def _cards(game: Game) -> list[Card]:
    return [card.unplaced for card in game.cards.all]


def _pictures(game: Game, files: Files) -> Iterator[str]:
    for card in game.cards.all:
        for level, side in product(card.faces, ("front", "back")):
            yield from files.on(game.schema.card_types[card.type], card, level, side)


def _repoint(lines: list[str], block: syntax.Card, source: str, keeps_headings: bool) -> None:
    """An exported file has the fields' own names for headings. A line that goes is emptied, so that no place shifts."""

    def put(after: Place, through: Place, text: str) -> None:
        start, end = after.column - 1 + after.length, through.column - 1 + through.length
        lines[after.line - 1] = lines[after.line - 1][:start] + text + lines[after.line - 1][end:]

    put(block.name.place, (block.tab or block.path or block.name).place, source)
    kept = [line for line in block.lines if keeps_headings or not isinstance(line, syntax.Heading)]
    fields = [field for line in kept for field in (line.fields if isinstance(line, syntax.Levels) else [line])]
    for heading in (line for line in block.lines if isinstance(line, syntax.Heading) and not keeps_headings):
        if any(field.place == heading.place for field in fields):
            put(heading.path[0].place, heading.text.place, "")
        else:
            lines[heading.place.line - 1] = lines[heading.text.place.line - 1] = ""
    if not kept:
        at = block.place.line - 1
        lines[at] = re.sub(r'^((?:"[^"]*"|[^":#])*):', r"\1", lines[at]) if source else ""
